//! What all parts of the grammar share: positions, errors and the smallest tokens.

use super::ast::{Name, Spanned};
use crate::error::{Error, Kind};
use crate::source::Span;
use crate::{limits, text};
use nom::Parser as _;
use nom::bytes::complete::{tag, take_till, take_while, take_while1};
use nom::combinator::{opt, verify};
use nom::sequence::preceded;

pub type Parsed<'a, T> = nom::IResult<&'a str, T, Fault>;

/// `None` is nom's "this alternative does not match"; anything else ends the parse.
#[derive(Debug)]
pub struct Fault(pub Option<Error>);

impl nom::error::ParseError<&str> for Fault {
    fn from_error_kind(_: &str, _: nom::error::ErrorKind) -> Self {
        Self(None)
    }

    fn append(_: &str, _: nom::error::ErrorKind, other: Self) -> Self {
        other
    }
}

impl From<Error> for nom::Err<Fault> {
    fn from(error: Error) -> Self {
        Self::Failure(Fault(Some(error)))
    }
}

/// Where the parser is, besides its place in the text. Nested parts get a changed copy.
#[derive(Clone, Copy, Default)]
pub struct Parser {
    pub length: u32,
    pub depth: u8,
    /// Inside `( )`, where a line end is only a space.
    pub in_parentheses: bool,
    /// Inside `[ ]`, where a space may separate items.
    pub in_list: bool,
    /// Inside `where`, where bare words are columns.
    pub in_where: bool,
    pub in_loop: bool,
    pub in_def: bool,
}

impl Parser {
    pub fn new(text: &str) -> Self {
        Self { length: text.len() as u32, ..Self::default() }
    }

    /// The span of what was consumed between two remainders of the text.
    pub fn span(self, from: &str, to: &str) -> Span {
        Span::new(self.length as usize - from.len(), self.length as usize - to.len())
    }

    pub fn spanned<'a, T>(self, from: &str, to: &'a str, node: T) -> Parsed<'a, Spanned<T>> {
        Ok((to, Spanned { node, span: self.span(from, to) }))
    }

    /// The parser for what is inside the bracket that `input` starts with.
    pub fn nested(self, input: &str) -> Result<Self, Error> {
        if usize::from(self.depth) >= limits::NESTING {
            let message = format!("this is nested more than {} levels deep", limits::NESTING);
            return Err(self.error(input, message).help("move the inner part to a `let` or `def`"));
        }
        Ok(Self { depth: self.depth + 1, in_parentheses: false, in_list: false, ..self })
    }

    /// An error about the token that `input` starts with.
    pub fn error(self, input: &str, message: impl std::fmt::Display) -> Error {
        Error::of_kind(Kind::Syntax, message).at(self.span(input, &input[token(input).len()..]))
    }

    pub fn expected(self, input: &str, what: &str) -> Error {
        let found = match token(input) {
            "" => "the end of the line".into(),
            token => text::quoted(token),
        };
        self.error(input, format!("expected {what}, found {found}"))
    }

    /// The error for text that ends while the token at `opener` waits for more.
    pub fn unfinished(self, opener: &str, message: &str) -> Error {
        Error::of_kind(Kind::Unfinished, message).at(self.span(opener, &opener[1..]))
    }

    /// Skips the bracket that closes the one at `opener`.
    pub fn close<'a>(self, opener: &str, input: &'a str, bracket: char) -> Parsed<'a, ()> {
        let message = || format!("this `{}` is never closed", &opener[..1]);
        match input.strip_prefix(bracket) {
            Some(rest) => Ok((rest, ())),
            None if input.is_empty() => {
                Err(self.unfinished(opener, &message()).help(format!("add a `{bracket}`")).into())
            }
            None => Err(self.expected(input, &format!("`{bracket}`")).into()),
        }
    }

    /// Skips what does not end a statement here.
    pub fn space(self, input: &str) -> &str {
        if self.in_parentheses { blank_lines(input) } else { blanks(input) }
    }

    pub fn name<'a>(self, input: &'a str, what: &str) -> Parsed<'a, Name<'a>> {
        let (rest, name) = identifier(input).map_err(|_| self.expected(input, what))?;
        self.spanned(input, rest, name)
    }
}

/// Skips spaces and a comment, up to the end of the line.
fn blanks(input: &str) -> &str {
    let rest = input.trim_start_matches(|c| c != '\n' && is_space(c));
    if !rest.starts_with('#') {
        return rest;
    }
    let comment: Parsed<_> = preceded(tag("#"), take_till(|c| c == '\n')).parse(rest);
    comment.map_or(rest, |(rest, _)| rest)
}

/// Skips spaces, comments and line ends.
pub fn blank_lines(mut input: &str) -> &str {
    loop {
        input = blanks(input);
        match input.strip_prefix('\n') {
            Some(rest) => input = rest,
            None => return input,
        }
    }
}

/// A byte order mark counts, since joining files puts one in the middle.
pub fn is_space(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}

pub fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub fn starts_name(c: char) -> bool {
    c.is_alphabetic() || c == '_'
}

/// Whether `c` ends a bare word among a command's arguments.
#[inline]
pub fn ends_word(c: char) -> bool {
    matches!(c, ';' | '|' | '(' | ')' | '{' | '}') || is_space(c)
}

pub fn identifier(input: &str) -> Parsed<'_, &str> {
    verify(take_while1(is_name_char), |name: &str| name.starts_with(starts_name)).parse(input)
}

/// The name of a command or procedure, which may have hyphens.
pub fn command_name(input: &str) -> Parsed<'_, &str> {
    take_while(|c| is_name_char(c) || c == '-').parse(input)
}

/// What follows `word`, if `input` starts with it as a whole word.
pub fn keyword<'a>(input: &'a str, word: &str) -> Option<&'a str> {
    input.strip_prefix(word).filter(|rest| !rest.starts_with(|c| is_name_char(c) || c == '-'))
}

/// What follows an optional comma and any blank lines.
pub fn separator(input: &str) -> &str {
    let comma: Parsed<_> = opt(tag(",")).parse(blank_lines(input));
    comma.map_or(input, |(rest, _)| blank_lines(rest))
}

/// Whether the statement or pipeline stage is over.
pub fn at_end(input: &str) -> bool {
    matches!(input.as_bytes(), [] | [b'\n' | b';' | b'|' | b')' | b'}', ..])
}

/// The word or punctuation mark that `input` starts with; empty at the end of a line.
fn token(input: &str) -> &str {
    match input.find(ends_word) {
        Some(0) if !input.starts_with(is_space) => &input[..1],
        end => &input[..end.unwrap_or(input.len())],
    }
}
