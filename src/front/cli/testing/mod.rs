//! `oddlot test`, which finds test scripts, runs them and reports the results.
//!
//! These must stay true:
//!
//! - Each script runs in its own process and folder, so that no script can affect another.
//! - Neither a JUnit report nor a rewritten `.out` file ever replaces a store.

pub mod journal;
mod junit;
mod script;

use super::options::{Options, Testing};
use super::{print_json, print_line};
use crate::error::{Error, FailureKind, Result};
use crate::formats::disk;
use crate::lang::syntax::{Arena, Parser, ast::StatementKind};
use crate::render::Format;
use crate::session::{self, Console};
use crate::text;
use crate::text::source::Source;
use anstyle::{AnsiColor, Style};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use walkdir::{DirEntry, WalkDir};

const GOOD: Style = AnsiColor::Green.on_default();
const BAD: Style = AnsiColor::Red.on_default().bold();

/// The result of one case, or of a script as a whole.
#[derive(Deserialize, Serialize)]
struct TestOutcome {
    /// The name of the case, or `None` for the script as a whole.
    case: Option<String>,
    seconds: f64,
    verdict: Verdict,
}

#[derive(Deserialize, Serialize)]
enum Verdict {
    Passed,
    Blessed,
    Failed(Failure),
}

#[derive(Deserialize, Serialize)]
struct Failure {
    message: String,
    /// The full report of the failure, as a person sees it.
    details: String,
    /// The line and column in the script.
    place: Option<(usize, usize)>,
}

impl TestOutcome {
    fn failure(&self) -> Option<&Failure> {
        if let Verdict::Failed(failure) = &self.verdict { Some(failure) } else { None }
    }
}

/// One script's outcomes.
struct Suite {
    file: String,
    outcomes: Vec<TestOutcome>,
}

pub fn run(testing: &Testing, options: &Options, console: &mut dyn Console) -> Result<u8> {
    if let Some(path) = &testing.junit {
        refuse_store(path, options)?;
    }
    let mut suites = Vec::new();
    for path in scripts(&testing.paths)? {
        let file = path.strip_prefix(".").unwrap_or(&path).to_string_lossy().into_owned();
        let outcomes = script::test(&path, testing.bless, options);
        for outcome in &outcomes {
            match options.format {
                Format::Json => print_json(console, &JsonLine::of(&file, outcome))?,
                Format::Text | Format::Csv => show(&file, outcome, console)?,
            }
        }
        suites.push(Suite { file, outcomes });
    }
    let outcomes = || suites.iter().flat_map(|suite| &suite.outcomes);
    let failed = outcomes().filter_map(TestOutcome::failure).count();
    let total = format!("{} passed, {failed} failed", outcomes().count() - failed);
    match options.format {
        Format::Json => console.note(&total),
        Format::Text | Format::Csv => print_line(console, &total)?,
    }
    if let Some(path) = &testing.junit {
        junit::save(&suites, path)?;
    }
    Ok((failed > 0).into())
}

/// Fails if writing `file` would replace a store. The store that the options name is protected even
/// if it does not exist yet.
fn refuse_store(file: &Path, options: &Options) -> Result<()> {
    if !crate::store::is_file_of(options.store(), file) {
        return disk::stores::refuse(file);
    }
    let file = text::quoted(&file.to_string_lossy());
    Err(Error::new(format!("{file} is the store, or one of its files")).help("choose another name"))
}

fn scripts(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut scripts = Vec::new();
    for path in paths {
        path.metadata()
            .map_err(|error| disk::cannot("read", path, &error).with_kind(FailureKind::Syntax))?;
        if path.is_dir() { search(path, &mut scripts)? } else { scripts.push(path.clone()) }
    }
    if scripts.is_empty() {
        let error = Error::of_kind(FailureKind::Syntax, "found no .cmd files to test");
        return Err(error.help(
            "under a folder, a script needs a `test` block or a .out file, and a name that does not \
             start with _; any other runs only if it is named",
        ));
    }
    Ok(scripts)
}

/// Adds the test scripts under `folder` to `scripts`. Skips helpers (whose names start with `_`),
/// hidden files and folders, and caches such as Cargo's `target`. Links to folders are not
/// followed, because they could form a loop.
fn search(folder: &Path, scripts: &mut Vec<PathBuf>) -> Result<()> {
    let is_left_out = |entry: &DirEntry| {
        entry.file_name().to_string_lossy().starts_with(['.', '_'])
            || (entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists())
    };
    let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(|entry| !is_left_out(entry)) {
        let entry = entry.map_err(|error| {
            let path = error.path().unwrap_or(folder).to_owned();
            disk::cannot("read", &path, &error.into())
        })?;
        if !entry.file_type().is_dir()
            && entry.path().extension() == Some("cmd".as_ref())
            && is_test(entry.path())
        {
            scripts.push(entry.into_path());
        }
    }
    Ok(())
}

/// Whether the script has a case or a `.out` file. Other scripts do real work, so a search must not
/// run them. A script that cannot be read or parsed counts as a test, so that its error is
/// reported.
fn is_test(script: &Path) -> bool {
    let has_case = |source: Arc<Source>| {
        let arena = Arena::new();
        let mut parser = Parser::new(&arena, &source.text, 0);
        let mut is_found = false;
        while !is_found && let Some(statement) = parser.next_statement() {
            statement.walk(&mut |inner| is_found |= matches!(inner.node, StatementKind::Case(..)));
        }
        is_found || !parser.errors.is_empty()
    };
    script.with_extension("out").exists() || session::load_ahead(script).map_or(true, has_case)
}

fn show(file: &str, outcome: &TestOutcome, console: &mut dyn Console) -> Result<()> {
    let name = outcome.case.as_ref().map_or(file.into(), |case| format!("{file} > {case}"));
    let name = text::visible(&name);
    let screen = console.screen();
    let line = match &outcome.verdict {
        Verdict::Passed => format!("{} {name}", screen.styled(GOOD, "ok")),
        Verdict::Blessed => format!("{} {name}", screen.styled(GOOD, "blessed")),
        Verdict::Failed(Failure { details, .. }) => {
            format!("{} {name}: {}", screen.styled(BAD, "FAIL"), text::visible_lines(details))
        }
    };
    print_line(console, &line)
}

#[derive(Serialize)]
struct JsonLine<'a> {
    file: &'a str,
    name: &'a str,
    status: &'static str,
    seconds: f64,
    line: Option<usize>,
    column: Option<usize>,
    message: Option<&'a str>,
    details: Option<&'a str>,
}

impl<'a> JsonLine<'a> {
    fn of(file: &'a str, outcome: &'a TestOutcome) -> Self {
        let failure = outcome.failure();
        let (line, column) = failure.and_then(|failure| failure.place).unzip();
        Self {
            file,
            name: outcome.case.as_deref().unwrap_or(file),
            status: match outcome.verdict {
                Verdict::Passed => "passed",
                Verdict::Blessed => "blessed",
                Verdict::Failed(_) => "failed",
            },
            seconds: (outcome.seconds * 1000.0).round() / 1000.0,
            line,
            column,
            message: failure.map(|failure| failure.message.as_str()),
            details: failure.map(|failure| failure.details.as_str()),
        }
    }
}
