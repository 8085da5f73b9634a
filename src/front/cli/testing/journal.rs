//! The file through which a script's process reports its results to `oddlot test`.
//!
//! Each outcome is one line of JSON. The line is written at once, so that it survives a crash.
//! Using a file keeps the results apart from the script's own output.

use super::{Failure, TestOutcome, Verdict};
use crate::error::{Error, Result};
use crate::formats::disk;
use crate::lang::value::Value;
use crate::render::diagnostic;
use crate::session::Session;
use crate::{limits, text};
use std::path::{Path, PathBuf};
use std::time::Duration;

#[derive(Clone)]
pub struct TestJournal {
    pub path: PathBuf,
    pub script: PathBuf,
}

impl TestJournal {
    /// Runs the script and its cases, and writes their outcomes to the journal.
    pub fn run(self, oddlot: &mut Session) -> Result<()> {
        let journal = self.clone();
        oddlot.cases = Some(Box::new(move |case| {
            journal.note(Some(case.name), case.time, case.error.as_ref());
        }));
        let outcome = oddlot.run_main(&self.script, Value::list::<Value>([])?);
        oddlot.fail_unreached_cases();
        if let Err(error) = &outcome
            && !error.is_quiet()
        {
            self.note(None, Duration::ZERO, Some(error));
        }
        outcome
    }

    fn note(&self, case: Option<String>, time: Duration, error: Option<&Error>) {
        let verdict = error.map_or(Verdict::Passed, |error| Verdict::Failed(self.failure(error)));
        let outcome = TestOutcome { case, seconds: time.as_secs_f64(), verdict };
        let write =
            || disk::append(&self.path, (serde_json::to_string(&outcome)? + "\n").as_bytes());
        if let Err(error) = write() {
            // Stop here, because a failed case could go unnoticed if it is missing from the
            // journal.
            eprintln!("{}", diagnostic::render(&error, Default::default()));
            std::process::exit(error.status().into());
        }
    }

    fn failure(&self, error: &Error) -> Failure {
        let calls = error.calls.iter().map(|call| (&call.source, Some(call.span)));
        let mut places = [(&error.source, error.span)].into_iter().chain(calls);
        let place = places.find_map(|(source, span)| {
            let source = source.as_ref().filter(|source| Path::new(&source.name) == self.script)?;
            let (line, column, _) = source.locate(span?);
            Some((line, column))
        });
        let message = text::hide_passwords(&error.message).into_owned();
        Failure { message, details: diagnostic::render(error, Default::default()), place }
    }
}

pub(super) fn read(path: &Path) -> Result<Vec<TestOutcome>> {
    let bytes = disk::read(path, limits::FILE)?;
    Ok(serde_json::Deserializer::from_slice(&bytes).into_iter().collect::<Result<_, _>>()?)
}
