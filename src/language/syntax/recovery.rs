//! Going on after a syntax error, to find the others.

use super::nesting::Nesting;
use super::outline::Outline;
use super::parser::{Context, Parser};
use super::reader::{Arena, Reader};
use crate::error::{Error, Kind};
use std::cell::RefCell;

/// A file that is no script at all has an error on every line.
const ERRORS: usize = 100;

/// The syntax errors of `text`, at most one for a statement.
pub fn errors(text: &str) -> Vec<Error> {
    let reader = Reader::new(text);
    if let Err(error) = reader.check_lines() {
        return vec![error];
    } else if reader.check_rest().is_ok() {
        return Vec::new();
    }
    let outline = RefCell::new(Outline::collecting_errors(text));
    let mut arena = Arena::new();
    let mut start = 0;
    let mut last = None;
    while last.is_none() {
        arena.reset();
        let parser = Parser { outline: Some(&outline), ..Parser::new(&arena, Context::new(text)) };
        let input = parser.between_statements(&text[start..]);
        if input.is_empty() {
            break;
        }
        let outcome = parser.whole_statement(input).map(|(rest, _)| rest);
        match outcome.or_else(|error| parser.recover(input, error)) {
            Ok(rest) => start = text.len() - rest.len(),
            Err(error) => last = Some(error),
        }
    }
    let mut errors = outline.into_inner().errors.unwrap_or_default();
    // The bracket that seems to be missing may have been skipped with an earlier mistake.
    let is_sure = errors.is_empty();
    errors.extend(last.filter(|error| is_sure || error.kind != Kind::Unfinished));
    errors
}

impl<'a> Parser<'a> {
    /// If errors are being collected, notes this one and skips the statement that `input` starts with.
    #[cold]
    pub(super) fn recover(&self, input: &'a str, error: Error) -> Result<&'a str, Error> {
        let Some(mut outline) = self.outline.map(RefCell::borrow_mut) else { return Err(error) };
        let errors = outline.errors.as_mut().filter(|errors| errors.len() + 1 < ERRORS);
        let (Some(errors), Some(span), Kind::Syntax) = (errors, error.span, &error.kind) else {
            return Err(error);
        };
        let fault = span.range().start.saturating_sub(self.span(input, input).range().start);
        let is_in_block = self.context.depth > 0;
        let Some(length) = Nesting::faulty_length(input, fault, is_in_block) else {
            return Err(error);
        };
        errors.push(error);
        Ok(&input[length..])
    }
}
