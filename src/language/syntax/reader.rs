//! Reading a text one statement at a time.

use super::ast::{Arena, Block, Statement};
use super::context::{Context, Unread};
use super::parser::Parser;
use crate::error::{Error, Kind, Result};
use crate::limits;
use crate::source::Span;

#[derive(Clone, Copy, Debug)]
pub struct Reader<'t> {
    rest: &'t str,
    context: Context,
}

impl<'t> Reader<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { rest: text, context: Context::new(text) }
    }

    /// After an error there are no more.
    #[inline]
    pub fn next<'a>(&mut self, arena: &'a Arena) -> Option<Result<Statement<'a>>>
    where
        't: 'a,
    {
        let parser = Parser::new(arena, self.context);
        let text = std::mem::take(&mut self.rest);
        let input = parser.between_statements(text);
        if input.is_empty() {
            return None;
        }
        Some(parser.whole_statement(input).map(|(rest, statement)| {
            self.rest = &text[text.len() - parser.between_statements(rest).len()..];
            statement
        }))
    }

    /// Whether the statement just read was the last.
    pub fn is_finished(&self) -> bool {
        self.rest.is_empty()
    }

    /// The first error in what is left. Trees are dropped as they are made.
    pub fn check_rest(mut self) -> Result<()> {
        let mut arena = Arena::new();
        while let Some(statement) = self.next(&arena) {
            statement?;
            arena.reset();
        }
        Ok(())
    }

    /// Refuses a text with an overlong line. It looks at little of a text that has none.
    pub fn check_lines(&self) -> Result<()> {
        let mut start = 0;
        while let Some(stretch) = self.rest.as_bytes().get(start..=start + limits::LINE) {
            let Some(end) = stretch.iter().rposition(|byte| matches!(byte, b'\n' | b'\r')) else {
                let message = format!("this line is longer than {}", limits::size(limits::LINE));
                return Err(Error::of_kind(Kind::Syntax, message).at(Span::new(start, start + 1)));
            };
            start += end + 1;
        }
        Ok(())
    }
}

/// The first syntax error in `text`.
pub fn check(text: &str) -> Result<()> {
    let reader = Reader::new(text);
    reader.check_lines()?;
    reader.check_rest()
}

impl Block<'_> {
    pub fn visit(&self, visit: &mut dyn FnMut(&Statement)) {
        for statement in self.start {
            visit(statement);
        }
        let Some(&Unread { input, context }) = self.rest else { return };
        let mut reader = Reader { rest: input, context };
        let mut arena = Arena::new();
        while !reader.rest.starts_with('}')
            && let Some(Ok(statement)) = reader.next(&arena)
        {
            visit(&statement);
            arena.reset();
        }
    }
}

impl<'t> Unread<'t> {
    /// What follows the rest of a block's statements, or the first error among them.
    pub(super) fn skip(self) -> Result<&'t str> {
        let mut reader = Reader { rest: self.input, context: self.context };
        let mut arena = Arena::new();
        while !reader.rest.starts_with('}')
            && let Some(statement) = reader.next(&arena)
        {
            statement?;
            arena.reset();
        }
        Ok(reader.rest)
    }
}
