//! Running standard input, each statement as soon as it is whole.

use crate::disk;
use crate::error::{Error, Kind, Result};
use crate::formats::encoding;
use crate::language::syntax::Nesting;
use crate::limits;
use crate::session::{Session, output_error};
use std::{io, rc::Rc};

pub fn run(oddlot: &mut Session) -> Result<()> {
    let mut pending = Vec::new();
    let mut nesting = Nesting::default();
    let mut first_line = 1;
    let mut line = 0;
    loop {
        let start = pending.len();
        line += 1;
        oddlot.console.read_line(&mut pending).map_err(|error| match error.kind() {
            io::ErrorKind::BrokenPipe | io::ErrorKind::StorageFull => output_error(error),
            _ => unreadable(line, disk::explain(&error)),
        })?;
        if pending.len() > limits::STATEMENT {
            return Err(unreadable(
                first_line,
                format!("the statement is longer than {}", limits::size(limits::STATEMENT)),
            ));
        }
        let has_ended = pending.len() == start;
        // Most lines are whole, so a first one is tried before its brackets are counted.
        let is_uncounted = start == 0 && pending.is_ascii();
        if !has_ended && !is_uncounted && !nesting.may_end(&pending, start) {
            continue;
        }
        let source = encoding::lines("<stdin>".into(), std::mem::take(&mut pending), first_line)
            .map(Rc::new);
        let outcome = source.clone().and_then(|source| oddlot.run(&source));
        if let (Ok(source), Err(error)) = (source, &outcome)
            && !has_ended
            && error.is_misreading(&source)
            && ((is_uncounted && !nesting.may_end(source.text.as_bytes(), 0))
                || error.kind == Kind::Unfinished)
        {
            pending = source.text.clone().into_bytes();
            continue;
        }
        outcome.or_else(|error| oddlot.go_on_after(error.skipping_statements()))?;
        if has_ended {
            return Ok(());
        }
        first_line = line + 1;
        nesting = Nesting::default();
    }
}

fn unreadable(line: usize, reason: String) -> Error {
    Error::of_kind(Kind::Syntax, format!("cannot read line {line} of standard input: {reason}"))
}
