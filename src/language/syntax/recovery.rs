//! Going on after a syntax error, to find the others and to outline the rest of the text.

use super::ast::Arena;
use super::characters::is_line_end;
use super::context::Context;
use super::nesting::Nesting;
use super::outline::Outline;
use super::parser::Parser;
use super::reader::Reader;
use crate::error::{Error, Kind};
use std::cell::RefCell;

/// A file that is no script at all has an error on every line.
const ERRORS: usize = 100;

/// The syntax errors of `text`, at most one for a statement.
pub fn errors(text: &str) -> Vec<Error> {
    let reader = Reader::new(text);
    if let Err(error) = reader.check_lines() {
        vec![error]
    } else if reader.check_rest().is_ok() {
        Vec::new()
    } else {
        Outline::of(text).errors
    }
}

impl Outline {
    pub fn of(text: &str) -> Self {
        let outline = RefCell::new(Self { classes: vec![None; text.len()], ..Self::default() });
        let mut arena = Arena::new();
        let mut start = 0;
        loop {
            arena.reset();
            let parser =
                Parser { outline: Some(&outline), ..Parser::new(&arena, Context::new(text)) };
            let input = parser.between_statements(&text[start..]);
            if input.is_empty() {
                break;
            }
            let outcome = parser.whole_statement(input).map(|(rest, _)| rest);
            match outcome.or_else(|error| parser.recover(input, error)) {
                Ok(rest) => start = text.len() - rest.len(),
                Err(error) => {
                    parser.skim(parser.after_line_of(input, &error), "");
                    let errors = &mut outline.borrow_mut().errors;
                    // A bracket that seems to be missing may have been skipped with an earlier mistake.
                    if errors.is_empty() || error.kind != Kind::Unfinished {
                        errors.push(error);
                    }
                    break;
                }
            }
        }
        outline.into_inner()
    }
}

impl<'a> Parser<'a> {
    /// If there is an outline, notes the error and skips the statement that `input` starts with.
    #[cold]
    pub(super) fn recover(&self, input: &'a str, error: Error) -> Result<&'a str, Error> {
        let Some(outline) = self.outline else { return Err(error) };
        let has_room = !self.context.is_skimming && outline.borrow().errors.len() + 1 < ERRORS;
        if !has_room || error.kind != Kind::Syntax {
            return Err(error);
        }
        let is_in_block = self.context.depth > 0;
        let Some(length) = Nesting::faulty_length(input, self.fault(input, &error), is_in_block)
        else {
            return Err(error);
        };
        self.skim(self.after_line_of(input, &error), &input[length..]);
        outline.borrow_mut().errors.push(error);
        Ok(&input[length..])
    }

    /// Outlines the lines between two remainders. After a mistake they may be out of their
    /// setting, so what seems wrong with them is not noted.
    fn skim(&self, mut from: &'a str, to: &str) {
        let context = Context { is_skimming: true, in_def: true, in_loop: true, ..self.context };
        let parser = self.with(context);
        loop {
            let input = parser.between_statements(from);
            if input.len() <= to.len() {
                return;
            }
            from = match parser.whole_statement(input) {
                Ok((rest, _)) => rest,
                Err(error) => self.after_line_of(input, &error),
            };
        }
    }

    /// How far into `input` the error is.
    fn fault(&self, input: &str, error: &Error) -> usize {
        let start = self.span(input, input).range().start;
        error.span.map_or(0, |span| span.range().start.saturating_sub(start))
    }

    /// An unfinished statement has been read to the end of the text.
    fn after_line_of(&self, input: &'a str, error: &Error) -> &'a str {
        let next_line = input[self.fault(input, error)..].split_once(is_line_end);
        next_line.filter(|_| error.kind != Kind::Unfinished).map_or("", |(_, rest)| rest)
    }
}
