//! `oddlot test`. Each script gets a process and a folder of its own, so none can affect another.

use crate::error::{Error, Kind, Result};
use crate::files::disk;
use crate::session::{Console, output_error};
use crate::{limits, text};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::Duration;

pub fn run(
    paths: &[PathBuf],
    bless: bool,
    options: &[String],
    console: &mut dyn Console,
) -> Result<u8> {
    let mut scripts = Vec::new();
    for path in paths {
        path.metadata().map_err(|error| {
            Error::of_kind(Kind::Syntax, &disk::cannot("read", path, &error).message)
        })?;
        if path.is_dir() { search(path, &mut scripts)? } else { scripts.push(path.clone()) }
    }
    if scripts.is_empty() {
        let error = Error::of_kind(Kind::Syntax, "found no .cmd files to test");
        return Err(error.help("name a script, or a folder that holds some"));
    }
    let (screen, mut failed) = (console.screen(), 0);
    // A reader that has gone must not turn a failure into a success.
    let mut print = |line: String| match console
        .print(&line)
        .and_then(|()| console.flush())
        .map_err(output_error)
    {
        Err(error) if !error.is_quiet() => Err(error),
        _ => Ok(()),
    };
    for script in &scripts {
        let name = text::visible(&script.strip_prefix(".").unwrap_or(script).to_string_lossy())
            .into_owned();
        match test(script, bless, options) {
            Ok(verdict) => print(format!("{} {name}", screen.paint("32", verdict)))?,
            Err(error) => {
                failed += 1;
                print(format!(
                    "{} {name}: {}",
                    screen.paint("1;31", "FAIL"),
                    text::visible_lines(error.message.trim_end())
                ))?;
            }
        }
    }
    print(format!("{} passed, {failed} failed", scripts.len() - failed))?;
    Ok((failed > 0).into())
}

/// Leaves out hidden folders, Cargo's `target`, and links to folders, which could loop.
fn search(folder: &Path, scripts: &mut Vec<PathBuf>) -> Result<()> {
    let entries = folder.read_dir().and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
    let mut entries = entries.map_err(|error| disk::cannot("read", folder, &error))?;
    entries.sort_by_key(|entry| entry.file_name());
    for entry in
        entries.iter().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'))
    {
        let path = entry.path();
        if !entry.file_type()?.is_dir() {
            scripts.extend(path.extension().is_some_and(|ending| ending == "cmd").then_some(path));
        } else if !path.join("CACHEDIR.TAG").exists() {
            search(&path, scripts)?;
        }
    }
    Ok(())
}

/// The word for a pass, or why the script failed.
fn test(script: &Path, bless: bool, options: &[String]) -> Result<&'static str> {
    let folder = tempfile::tempdir()?;
    let Output { status, stdout, stderr } = Command::new(std::env::current_exe()?)
        .args(options)
        .arg("run")
        .arg(std::path::absolute(script)?)
        .current_dir(folder.path())
        .env_remove("ODDLOT_STORE")
        .stdin(Stdio::null())
        .output()?;
    if !status.success() {
        let ending = status.code().map_or(status.to_string(), |code| format!("exit status {code}"));
        return Err(Error::new(format!("{ending}\n{}", String::from_utf8_lossy(&stderr))));
    }
    let (path, printed) = (script.with_extension("out"), String::from_utf8_lossy(&stdout));
    let expected = match path.exists() {
        true => {
            disk::decode_source(path.display().to_string(), disk::read(&path, limits::FILE)?)?.text
        }
        false if bless => String::new(),
        false => return Ok("ok"),
    };
    // Git and editors on Windows change the line ends of a file.
    if printed == expected || printed == expected.replace("\r\n", "\n") {
        return Ok("ok");
    } else if bless {
        return disk::replace(&path, &stdout).map(|()| "blessed");
    }
    let expected = expected.replace("\r\n", "\n");
    let diff = similar::TextDiff::configure()
        .timeout(Duration::from_secs(2))
        .diff_lines(&*expected, &*printed);
    let diff = diff.unified_diff().header(&path.to_string_lossy(), "printed").to_string();
    Err(Error::new(format!("the output differs; if it is right, --bless keeps it\n{diff}")))
}
