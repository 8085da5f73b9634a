//! Running standard input, each statement as soon as it is whole.

use crate::error::{Error, Kind, Result};
use crate::formats::disk;
use crate::formats::encoding;
use crate::lang::syntax::{Arena, Parser};
use crate::limits;
use crate::session::{Console, Session, output_error};
use crate::text::source::Source;
use smallvec::SmallVec;
use std::{io, iter, mem, rc::Rc};

const NAME: &str = "<stdin>";

#[derive(Default)]
struct Input {
    bytes: Vec<u8>,
    /// How many lines have been read.
    lines: usize,
    /// The lines of the statements in hand.
    text: String,
    /// A fault of theirs that leaves the later lines readable, and one that does not.
    mistake: Option<Error>,
    failure: Option<Error>,
}

impl Input {
    /// Gives the next line; nothing at the end, or after a failure.
    fn read(&mut self, console: &mut dyn Console) -> &str {
        let start = self.text.len();
        self.bytes.clear();
        self.lines += 1;
        let unreadable = |reason| {
            Error::of_kind(
                Kind::Syntax,
                format!("cannot read line {} of standard input: {reason}", self.lines),
            )
        };
        if start > limits::STATEMENT {
            self.failure.get_or_insert(unreadable(format!(
                "the statement is longer than {}",
                limits::size(limits::STATEMENT)
            )));
        } else if let Err(error) = console.read_line(&mut self.bytes) {
            self.failure.get_or_insert(match error.kind() {
                io::ErrorKind::BrokenPipe | io::ErrorKind::StorageFull => output_error(error),
                _ => unreadable(disk::explain(&error)),
            });
        } else if let Ok(line) = str::from_utf8(&self.bytes) {
            self.text += line;
        } else {
            self.text += &String::from_utf8_lossy(&self.bytes);
            self.mistake = self.mistake.take().or(encoding::lines(
                NAME.into(),
                mem::take(&mut self.bytes),
                self.lines,
            )
            .err());
        }
        &self.text[start..]
    }
}

pub fn run(oddlot: &mut Session) -> Result<()> {
    let mut input = Input::default();
    let mut arena = Arena::new();
    loop {
        arena.reset();
        let line = arena.alloc_str(input.read(&mut *oddlot.console));
        if line.is_empty() {
            return input.failure.map_or(Ok(()), Err);
        }
        let first_line = input.lines;
        let mut more = |next: &mut String| next.push_str(input.read(&mut *oddlot.console));
        let mut parser = Parser::new(&arena, line, 0);
        parser.more = Some(&mut more);
        let mut statements: SmallVec<[_; 1]> = iter::from_fn(|| parser.next_statement()).collect();
        let Parser { errors, has_given_up, .. } = parser;
        input.failure.take().map_or(Ok(()), Err)?;
        let source =
            Rc::new(Source { name: NAME.into(), text: mem::take(&mut input.text), first_line });
        let outcome = match input.mistake.take().or(errors.into_iter().next()) {
            Some(error) if has_given_up => return Err(error.within(&source)),
            Some(error) => Err(error.within(&source)),
            None => oddlot.run_parsed(&source, &arena, &mut statements),
        };
        outcome.or_else(|error| oddlot.go_on_after(error.skipping_statements()))?;
    }
}
