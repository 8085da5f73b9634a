//! What all parts of the grammar share: positions, errors and the smallest tokens.

use super::ast::{Arena, Name, Spanned};
use super::characters::*;
use super::context::Context;
use super::outline::{Class, Outline};
use crate::error::{Error, Kind};
use crate::source::Span;
use crate::{limits, text};
use std::cell::RefCell;

pub type Parsed<'a, T> = nom::IResult<&'a str, T, Mismatch>;

/// `None` is nom's "this alternative does not match"; anything else ends the parse.
#[derive(Debug)]
pub struct Mismatch(pub Option<Error>);

impl nom::error::ParseError<&str> for Mismatch {
    fn from_error_kind(_: &str, _: nom::error::ErrorKind) -> Self {
        Self(None)
    }

    fn append(_: &str, _: nom::error::ErrorKind, other: Self) -> Self {
        other
    }
}

impl From<Error> for nom::Err<Mismatch> {
    fn from(error: Error) -> Self {
        Self::Failure(Mismatch(Some(error)))
    }
}

#[derive(Clone, Copy)]
pub struct Parser<'a> {
    pub arena: &'a Arena,
    /// Present if an editor is asking.
    pub outline: Option<&'a RefCell<Outline>>,
    pub context: Context,
}

impl<'a> Parser<'a> {
    pub fn new(arena: &'a Arena, context: Context) -> Self {
        Self { arena, outline: None, context }
    }

    pub fn with(&self, context: Context) -> Self {
        Self { context, ..*self }
    }

    pub fn keep<T: Copy>(&self, part: T) -> &'a T {
        self.arena.alloc(part)
    }

    #[inline]
    pub fn keep_all<T: Copy>(&self, parts: &[T]) -> &'a [T] {
        self.arena.alloc_slice_copy(parts)
    }

    /// The span of what was consumed between two remainders of the text.
    #[inline]
    pub fn span(&self, from: &str, to: &str) -> Span {
        let length = self.context.length as usize;
        Span::new(length - from.len(), length - to.len())
    }

    #[inline]
    pub fn spanned<T>(&self, from: &str, to: &'a str, node: T) -> Parsed<'a, Spanned<T>> {
        Ok((to, Spanned { node, span: self.span(from, to) }))
    }

    /// The parser for what is inside the bracket that `input` starts with.
    pub fn nested(&self, input: &str) -> Result<Self, Error> {
        if usize::from(self.context.depth) >= limits::NESTING {
            let message = format!("this is nested more than {} levels deep", limits::NESTING);
            return Err(self.error(input, message).help("move the inner part to a `let` or `def`"));
        }
        let depth = self.context.depth + 1;
        Ok(self.with(Context {
            depth,
            in_parentheses: false,
            in_list: false,
            in_quotes: false,
            ..self.context
        }))
    }

    /// An error about the token that `input` starts with.
    #[cold]
    pub fn error(&self, input: &str, message: impl std::fmt::Display) -> Error {
        Error::of_kind(Kind::Syntax, message).at(self.span(input, &input[token(input).len()..]))
    }

    #[cold]
    pub fn expected(&self, input: &str, what: &str) -> Error {
        let found = match token(input) {
            "" => "the end of the line".into(),
            token => text::quoted(token),
        };
        self.error(input, format!("expected {what}, found {found}"))
    }

    /// The error for text that ends while the token at `opener` waits for more.
    pub fn unfinished(&self, opener: &str, message: &str) -> Error {
        Error::of_kind(Kind::Unfinished, message).at(self.span(opener, &opener[1..]))
    }

    /// Skips the bracket that closes the one at `opener`.
    pub fn close(&self, opener: &str, input: &'a str, bracket: char) -> Parsed<'a, ()> {
        let message = || format!("this `{}` is never closed", &opener[..1]);
        match input.strip_prefix(bracket) {
            Some(rest) => Ok((rest, ())),
            None if input.is_empty() => {
                Err(self.unfinished(opener, &message()).help(format!("add a `{bracket}`")).into())
            }
            None => Err(self.expected(input, &format!("`{bracket}`")).into()),
        }
    }

    /// Skips what does not end a statement here. Usually that is one space or none.
    #[inline(always)]
    pub fn space(&self, input: &'a str) -> &'a str {
        match input.as_bytes() {
            [b' ', b'!' | b'"' | b'$'..=b'~', ..] => &input[1..],
            [b'\n', ..] if !self.context.in_parentheses => input,
            [b'!' | b'"' | b'$'..=b'~', ..] => input,
            _ if self.context.in_parentheses => self.blank_lines(input),
            _ => self.blanks(input),
        }
    }

    /// Skips spaces and a comment, up to the end of the line.
    fn blanks(&self, input: &'a str) -> &'a str {
        let start = BLANKS.take(input).0;
        if !start.starts_with('#') {
            return start;
        }
        let rest = start.trim_start_matches(|c| !is_line_end(c));
        self.note_class(start, rest, Class::Comment);
        rest
    }

    /// Skips spaces, comments and line ends.
    pub fn blank_lines(&self, mut input: &'a str) -> &'a str {
        loop {
            input = self.blanks(input);
            match input.as_bytes() {
                [b'\n' | b'\r', ..] => input = &input[1..],
                _ => return input,
            }
        }
    }

    #[inline]
    pub fn between_statements(&self, mut input: &'a str) -> &'a str {
        loop {
            input = match input.as_bytes() {
                [b'\n' | b'\r' | b';', ..] => &input[1..],
                [b'$'..=b'~', ..] => return input,
                _ => match self.blanks(input) {
                    rest if rest.len() == input.len() => return input,
                    rest => rest,
                },
            };
        }
    }

    /// What follows an optional comma and any blank lines.
    pub fn separator(&self, input: &'a str) -> &'a str {
        let rest = self.blank_lines(input);
        rest.strip_prefix(',').map_or(rest, |rest| self.blank_lines(rest))
    }

    /// What follows `word`, if `input` starts with it as a whole word.
    pub fn keyword(&self, input: &'a str, word: &str) -> Option<&'a str> {
        after_keyword(input, word).inspect(|rest| self.note_class(input, rest, Class::Keyword))
    }

    pub fn name(&self, input: &'a str, what: &str) -> Parsed<'a, Name<'a>> {
        let (rest, name) = identifier(input).map_err(|_| self.expected(input, what))?;
        self.spanned(input, rest, name)
    }
}

pub fn identifier(input: &str) -> Parsed<'_, &str> {
    if input.starts_with(starts_name) {
        Ok(NAME.take(input))
    } else {
        Err(nom::Err::Error(Mismatch(None)))
    }
}

pub fn after_keyword<'a>(input: &'a str, word: &str) -> Option<&'a str> {
    input.strip_prefix(word).filter(|rest| !rest.starts_with(|c| is_name_char(c) || c == '-'))
}

/// Whether the statement or pipeline stage is over.
#[inline]
pub fn at_end(input: &str) -> bool {
    matches!(input.as_bytes(), [] | [b'\n' | b'\r' | b';' | b'|' | b')' | b'}', ..])
}

/// The word or punctuation mark that `input` starts with; empty at the end of a line.
fn token(input: &str) -> &str {
    match input.find(ends_word) {
        Some(0) if !input.starts_with(is_space) => &input[..1],
        end => &input[..end.unwrap_or(input.len())],
    }
}
