//! Running standard input, each statement as soon as it is whole.

use crate::error::{Error, Kind, Result};
use crate::files::disk;
use crate::interpreter::{Interpreter, output_error};
use crate::limits;
use crate::syntax::tokens::Nesting;
use std::{io, rc::Rc};

pub fn run(oddlot: &mut Interpreter) -> Result<()> {
    let (mut pending, mut nesting) = (Vec::new(), Nesting::default());
    let (mut first_line, mut line) = (1, 0);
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
        if !has_ended && !nesting.may_end(&pending, start) {
            continue;
        }
        let outcome =
            match disk::decode_utf8("<stdin>".into(), std::mem::take(&mut pending), first_line)
                .map(Rc::new)
            {
                Ok(source) => match oddlot.run(&source) {
                    Err(error) if error.awaits_more_of(&source) && !has_ended => {
                        pending = source.text.clone().into_bytes();
                        continue;
                    }
                    outcome => outcome,
                },
                Err(error) => Err(error),
            };
        outcome.or_else(|error| oddlot.go_on_after(error.skipping_statements()))?;
        if has_ended {
            return Ok(());
        }
        (first_line, nesting) = (line + 1, Nesting::default());
    }
}

fn unreadable(line: usize, reason: String) -> Error {
    Error::of_kind(Kind::Syntax, format!("cannot read line {line} of standard input: {reason}"))
}
