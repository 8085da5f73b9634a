//! Runs the statements on standard input, each one as soon as its last line has arrived.

use crate::error::{Error, FailureKind, Result};
use crate::formats::disk;
use crate::front::input::{LineReader, NAME};
use crate::lang::syntax::{Arena, Parser};
use crate::limits;
use crate::session::{Console, Session, output_error};
use crate::text::source::Source;
use smallvec::SmallVec;
use std::cell::RefCell;
use std::io;
use std::ops::Range;
use std::sync::Arc;

pub fn run(oddlot: &mut Session, lines: &RefCell<LineReader>) -> Result<()> {
    let mut arena = Arena::new();
    let mut chunk = Arc::<Source>::default();
    loop {
        // The reader is borrowed only briefly, because a command that asks a question reads lines
        // too.
        let mut input = lines.borrow_mut();
        let line = next_line(&mut input, &mut *oddlot.console)?;
        if line.is_empty() {
            return Ok(());
        } else if !Arc::ptr_eq(&chunk, input.chunk()) {
            chunk = input.chunk().clone();
        }
        let is_text = input.misencoded.is_none();
        drop(input);
        let outcome = match is_text.then(|| oddlot.run_prepared(&chunk, line.clone())).flatten() {
            Some(outcome) => outcome,
            None => parse_and_run(oddlot, lines, &chunk, line, &mut arena)?,
        };
        outcome.or_else(|error| oddlot.go_on_after(error.skipping_statements()))?;
    }
}

/// Parses and runs the statements that start on `line`. The outer error ends the input. The inner
/// error is a failure of these statements, after which later lines can still run.
fn parse_and_run(
    oddlot: &mut Session,
    lines: &RefCell<LineReader>,
    chunk: &Arc<Source>,
    line: Range<usize>,
    arena: &mut Arena,
) -> Result<Result<()>> {
    arena.reset();
    let mut input = lines.borrow_mut();
    let mistake = input.misencoded.take();
    let mut rest =
        Continuation { chunk, length: line.len(), longer_text: None, mistake, failure: None };
    let mut more = |next: &mut String| rest.read(&mut input, &mut *oddlot.console, next);
    let mut parser = Parser::new(arena, &chunk.text[..line.end], line.start);
    parser.more = Some(&mut more);
    let mut statements = SmallVec::<[_; 1]>::new();
    while let Some(statement) = parser.next_statement() {
        statements.push(statement);
    }
    let Parser { errors, has_given_up, .. } = parser;
    drop(input);
    let Continuation { longer_text, mistake, failure, .. } = rest;
    failure.map_or(Ok(()), Err)?;
    let longer = longer_text.map(|text| Arc::new(Source::from_line(chunk.first_line, NAME, text)));
    let source = longer.as_ref().unwrap_or(chunk);
    if mistake.is_none() && errors.is_empty() {
        return Ok(oddlot.run_parsed(source, arena, &mut statements));
    }
    let outcome =
        mistake.into_iter().chain(errors).next().map_or(Ok(()), |error| Err(error.within(source)));
    if has_given_up { outcome.map(Ok) } else { Ok(outcome) }
}

#[inline]
fn next_line(lines: &mut LineReader, console: &mut dyn Console) -> Result<Range<usize>> {
    lines.next(&mut || console.flush()).map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe | io::ErrorKind::StorageFull => output_error(error),
        _ => unreadable(lines, &disk::explain(&error)),
    })
}

#[cold]
fn unreadable(lines: &LineReader, reason: &str) -> Error {
    let problem = format!("cannot read line {} of standard input: {reason}", lines.number());
    Error::of_kind(FailureKind::Syntax, problem)
}

/// Reads the further lines of a statement that does not end on its first line.
struct Continuation<'a> {
    /// The chunk of input that contains the statement's first line.
    chunk: &'a Arc<Source>,
    /// The total length in bytes of the statement's lines so far.
    length: usize,
    /// A copy of `chunk` with the later lines appended, if the statement runs past the end of
    /// `chunk`.
    longer_text: Option<String>,
    /// An error in this statement; later lines can still run.
    mistake: Option<Error>,
    /// An error that ends the input.
    failure: Option<Error>,
}

impl Continuation<'_> {
    /// Appends the next line of input to `next`. Appends nothing if the input has ended or the read
    /// fails.
    fn read(&mut self, lines: &mut LineReader, console: &mut dyn Console, next: &mut String) {
        let line = if self.length > limits::STATEMENT {
            let limit = limits::size(limits::STATEMENT);
            Err(unreadable(lines, &format!("the statement is longer than {limit}")))
        } else {
            next_line(lines, console)
        };
        match line {
            Ok(line) => *next += &lines.chunk().text[line],
            Err(error) => self.failure = self.failure.take().or(Some(error)),
        }
        self.length += next.len();
        self.mistake = self.mistake.take().or(lines.misencoded.take());
        if !Arc::ptr_eq(self.chunk, lines.chunk()) {
            *self.longer_text.get_or_insert_with(|| self.chunk.text.clone()) += next;
        }
    }
}
