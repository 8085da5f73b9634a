//! Runs one script as a test, and decides whether it passed.

use super::{Failure, TestOutcome, Verdict, journal};
use crate::error::Result;
use crate::formats::disk;
use crate::formats::encoding;
use crate::front::cli::options::Options;
use crate::limits;
use crate::render::Format;
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

/// Returns an outcome for each of the script's cases. The script as a whole gets an outcome too,
/// unless it passed and has cases.
pub fn test(script: &Path, bless: bool, options: &Options) -> Vec<TestOutcome> {
    let start = Instant::now();
    let mut outcomes = Vec::new();
    let verdict = judge(script, bless, options, &mut outcomes).unwrap_or_else(|error| {
        let message = error.message.clone();
        Verdict::Failed(Failure { details: message.clone(), message, place: None })
    });
    if outcomes.is_empty() || !matches!(verdict, Verdict::Passed) {
        outcomes.push(TestOutcome { case: None, seconds: start.elapsed().as_secs_f64(), verdict });
    }
    outcomes
}

fn judge(
    script: &Path,
    bless: bool,
    options: &Options,
    cases: &mut Vec<TestOutcome>,
) -> Result<Verdict> {
    // `--format json` is meant for the test report, and must not fail a script whose `.out` file is
    // text. So the script runs with text output first, and with JSON only if the text differs.
    let format = if options.format == Format::Json { Format::Text } else { options.format };
    let output;
    (output, *cases) = run(script, &options.for_tests(format))?;
    let end = cases.pop_if(|last| last.case.is_none());
    if !output.status.success() {
        return Ok(Verdict::Failed(ending(&output, end.as_ref().and_then(TestOutcome::failure))));
    }
    // A failed case has cut the output short, so comparing the output is pointless. That case
    // already counts as a failure.
    if cases.iter().any(|case| case.failure().is_some()) {
        return Ok(Verdict::Passed);
    }

    let path = script.with_extension("out");
    let expected = if path.exists() {
        encoding::script(path.display().to_string(), disk::read(&path, limits::FILE)?)?.text
    } else if bless {
        String::new()
    } else {
        return Ok(Verdict::Passed);
    };
    // On Windows, Git and editors may have changed the `.out` file's line ends to CRLF.
    let with_line_feeds = expected.replace("\r\n", "\n");
    let is_expected = |output: &Output| {
        output.status.success()
            && [&expected, &with_line_feeds].iter().any(|text| text.as_bytes() == output.stdout)
    };
    if is_expected(&output)
        || (format != options.format
            && is_expected(&run(script, &options.for_tests(options.format))?.0))
    {
        return Ok(Verdict::Passed);
    } else if bless {
        super::refuse_store(&path, options)?;
        return disk::replace(&path, &output.stdout).map(|()| Verdict::Blessed);
    }
    let printed = String::from_utf8_lossy(&output.stdout);
    Ok(Verdict::Failed(difference(&path, &with_line_feeds, &printed)))
}

fn run(script: &Path, options: &[String]) -> Result<(Output, Vec<TestOutcome>)> {
    let folder = tempfile::tempdir()?;
    let journal = tempfile::NamedTempFile::new()?.into_temp_path();
    let output = Command::new(std::env::current_exe()?)
        .args(options)
        .arg("--journal")
        .arg(&journal)
        .arg("run")
        .arg(std::path::absolute(script)?)
        .current_dir(folder.path())
        .env_remove("ODDLOT_STORE")
        .stdin(Stdio::null())
        .output()?;
    Ok((output, journal::read(&journal)?))
}

/// Describes a process that did not exit with success. `cause` is the error that ended the script,
/// if an error ended it.
fn ending(Output { status, stderr, .. }: &Output, cause: Option<&Failure>) -> Failure {
    let ending = status.code().map_or(status.to_string(), |code| format!("exit status {code}"));
    Failure {
        details: format!("{ending}\n{}", String::from_utf8_lossy(stderr)).trim_end().into(),
        message: cause.map_or(ending, |cause| cause.message.clone()),
        place: cause.and_then(|cause| cause.place),
    }
}

fn difference(path: &Path, expected: &str, printed: &str) -> Failure {
    let message = "the output differs; if it is right, --bless keeps it";
    let diff = similar::TextDiff::configure()
        .timeout(Duration::from_secs(2))
        .diff_lines(expected, printed);
    let diff = diff.unified_diff().header(&path.to_string_lossy(), "printed").to_string();
    Failure {
        message: message.into(),
        details: format!("{message}\n{}", diff.trim_end()),
        place: None,
    }
}
