//! The parser's state, and what all parts of the grammar share: skipping space, matching brackets,
//! and reporting and recovering from errors.

use super::ast::{Arena, Binding, Name, Spanned};
use super::tokens::{self, ends_word, is_line_end, is_space};
use crate::error::{Error, FailureKind, Result};
use crate::text::source::Span;
use crate::{limits, text};

/// The most errors that are kept. A file that is not a script at all has an error on every line.
const ERRORS: usize = 100;

/// The class of a token, for an editor's colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Comment,
    Keyword,
    /// The parser never gives this class, since it knows no command.
    Command,
    Flag,
    Number,
    Quoted,
    Variable,
}

/// A callback that appends the next line to an empty buffer. At the end of the input, it leaves the
/// buffer empty.
pub type MoreLines<'m> = &'m mut dyn FnMut(&mut String);

pub struct Parser<'a, 'm> {
    pub(super) arena: &'a Arena,
    pub(super) rest: &'a str,
    /// The offset of the end of `rest`.
    end: usize,
    /// The offset of the end of the latest token.
    pub(super) token_end: usize,
    /// The offset of the end of the latest operator, if that is a `*`.
    pub(super) latest_star: Option<usize>,
    pub(super) context: Context,
    /// Whether the current statement already has an error. Only the first is reported.
    pub(super) is_failing: bool,
    pub more: Option<MoreLines<'m>>,
    pub errors: Vec<Error>,
    /// The classified tokens, collected only if an editor sets this to `Some`. A token comes after
    /// the tokens inside it.
    pub tokens: Option<Vec<(Span, Class)>>,
    /// Whether the text ended in the middle of a statement.
    pub is_unfinished: bool,
    /// Whether the parser stopped at a limit, and so cannot tell where the statement ends.
    pub has_given_up: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Context {
    pub depth: usize,
    /// Inside `( )`, where a line end is only a space.
    pub in_parentheses: bool,
    /// Inside `[ ]`, where a space may separate items.
    pub in_list: bool,
    /// Inside `where` and `with`, where bare words are columns.
    pub in_rows: bool,
    /// Inside `" "`, where a `(` after a variable is only text.
    pub in_quotes: bool,
    pub in_loop: bool,
    pub in_def: bool,
    /// Inside text that is skipped after a mistake. No errors are reported there, since the text
    /// may have lost its context.
    pub is_skipping: bool,
}

impl<'a> Parser<'a, '_> {
    /// A parser that reads `text` from the offset `start`.
    pub fn new(arena: &'a Arena, text: &'a str, start: usize) -> Self {
        Self {
            arena,
            rest: &text[start..],
            end: text.len(),
            token_end: start,
            latest_star: None,
            context: Context::default(),
            is_failing: false,
            more: None,
            errors: Vec::new(),
            tokens: None,
            is_unfinished: false,
            has_given_up: false,
        }
    }

    pub fn offset(&self) -> usize {
        self.end - self.rest.len()
    }

    #[inline(always)]
    pub(super) fn take<T>(
        &mut self,
        mut token: impl nom::Parser<&'a str, Output = T, Error = ()>,
    ) -> Option<T> {
        self.take_with(|rest| token.parse(rest))
    }

    /// Like `take`, for a token parser that is a plain function. Calling it through nom's trait
    /// would prevent inlining.
    #[inline(always)]
    pub(super) fn take_with<T>(
        &mut self,
        token: impl FnOnce(&'a str) -> tokens::Token<'a, T>,
    ) -> Option<T> {
        let (rest, output) = token(self.rest).ok()?;
        self.rest = rest;
        self.token_end = self.offset();
        Some(output)
    }

    #[inline]
    pub(super) fn sign(&mut self, sign: &'static str) -> bool {
        self.take_with(|rest| Ok((rest.strip_prefix(sign).ok_or(nom::Err::Error(()))?, ())))
            .is_some()
    }

    pub(super) fn keyword(&mut self, word: &'static str) -> bool {
        let start = self.offset();
        self.take(tokens::keyword(word)).inspect(|_| self.classify(start, Class::Keyword)).is_some()
    }

    /// Whether there is any space between the latest token and the current position.
    pub(super) fn is_spaced(&self) -> bool {
        self.offset() > self.token_end
    }

    /// The span from `start` to the end of the latest token.
    pub(super) fn span_from(&self, start: usize) -> Span {
        Span::new(start, self.token_end.max(start))
    }

    pub(super) fn spanned<T>(&self, start: usize, node: T) -> Spanned<T> {
        Spanned { node, span: self.span_from(start) }
    }

    pub(super) fn name_from(&self, start: usize, text: &'a str) -> Name<'a> {
        Name { text, span: self.span_from(start), binding: Binding::None }
    }

    pub(super) fn keep<T>(
        &self,
        parts: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>,
    ) -> &'a mut [T] {
        self.arena.alloc_slice_fill_iter(parts)
    }

    pub(super) fn classify(&mut self, start: usize, class: Class) {
        let span = Span::new(start, self.offset());
        if let Some(tokens) = &mut self.tokens {
            tokens.push((span, class));
        }
    }

    /// Skips spaces and comments. Inside `( )`, it also skips line ends.
    #[inline]
    pub(super) fn skip_space(&mut self) {
        match self.rest.as_bytes() {
            [b' ', b'$'..=b'~' | b'"', ..] => self.rest = &self.rest[1..],
            [b'$'..=b'~' | b'"', ..] => {}
            _ if self.context.in_parentheses => self.skip_lines(),
            [b'\n', ..] => {}
            _ => self.skip_blanks(),
        }
    }

    /// Skips spaces and a comment, up to the end of the line.
    pub(super) fn skip_blanks(&mut self) {
        self.rest = tokens::blanks(self.rest).map_or(self.rest, |(rest, _)| rest);
        if let Ok((rest, _)) = tokens::comment(self.rest) {
            let start = self.offset();
            self.rest = rest;
            self.classify(start, Class::Comment);
        }
    }

    /// Skips spaces, comments and line ends, in a place where the statement must continue. It
    /// fetches more lines from a pipe as needed.
    pub(super) fn skip_lines(&mut self) {
        loop {
            self.skip_blanks();
            if self.rest.starts_with(is_line_end) {
                self.rest = &self.rest[1..];
            } else if !self.rest.is_empty() {
                return;
            } else if !self.fetch() {
                return self.is_unfinished = true;
            }
        }
    }

    /// Replaces `rest` with a line end and the pipe's next line, so the position is just before the
    /// end of the current line. Returns false if there is no next line.
    pub(super) fn fetch(&mut self) -> bool {
        let Some(more) = self.more.as_mut().filter(|_| !self.has_given_up) else { return false };
        let mut line = String::new();
        more(&mut line);
        if !line.is_empty() {
            self.end += line.len();
            line.insert(0, '\n');
            self.rest = self.arena.alloc_str(&line);
        }
        !line.is_empty()
    }

    /// Skips to `token` if it comes next, even on a later line, and returns whether it does. It
    /// waits for a pipe only inside brackets, where the statement must continue anyway.
    pub(super) fn reach(&mut self, token: impl Fn(&str) -> bool) -> bool {
        self.skip_space();
        while self.rest.starts_with(is_line_end) {
            let next = match self.rest.as_bytes() {
                [_, b'$'..=b'~', ..] => &self.rest[1..],
                _ => tokens::blank_lines(self.rest).map_or("", |(next, _)| next),
            };
            if token(next) {
                self.skip_lines();
            } else if !(next.is_empty() && self.context.depth > 0 && self.fetch()) {
                break;
            }
        }
        token(self.rest)
    }

    /// Runs `read` under `context`, and then restores the previous context.
    pub(super) fn within<T>(&mut self, context: Context, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.context, context);
        let part = read(self);
        self.context = outer;
        part
    }

    /// The context one level deeper. The parser gives up if that exceeds the limit on nesting.
    pub(super) fn deeper(&mut self) -> Context {
        if self.context.depth >= limits::NESTING {
            let error =
                self.error(format!("this is nested more than {} levels deep", limits::NESTING));
            self.give_up(error.help("move the inner part to a `let` or `def`"));
        }
        Context { depth: self.context.depth + 1, ..self.context }
    }

    /// Parses an opening bracket, its contents with `read`, and `closer`.
    pub(super) fn bracketed<T>(
        &mut self,
        closer: &'static str,
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let opener = Span::new(self.offset(), self.offset() + 1);
        let (in_parentheses, in_list) = (closer == ")", closer == "]");
        let context = Context { in_parentheses, in_list, in_quotes: false, ..self.deeper() };
        self.take(nom::character::complete::anychar);
        self.within(context, |this| {
            this.skip_lines();
            let inside = read(this);
            this.close(opener, closer);
            inside
        })
    }

    fn close(&mut self, opener: Span, closer: &'static str) {
        self.skip_lines();
        if self.rest.is_empty() {
            let bracket = if closer == ")" {
                '('
            } else if closer == "]" {
                '['
            } else {
                '{'
            };
            self.unfinished(
                opener,
                format!("this `{bracket}` is never closed"),
                Some(format!("add a `{closer}`")),
            );
        } else if !self.rest.starts_with(closer) {
            self.stray(&format!("`{closer}`"));
            self.skip_to_closer(closer);
        }
        self.sign(closer);
    }

    /// Skips to `closer` after a mistake. It stops before a line that starts with a keyword such as
    /// `let`, which shows that the bracket was never closed.
    fn skip_to_closer(&mut self, closer: &str) {
        loop {
            self.skip_rest_of_line(closer);
            let is_statement = |next: &str| {
                ["let", "def", "if", "for", "while", "test"]
                    .iter()
                    .any(|it| nom::Parser::parse(&mut tokens::keyword(it), next).is_ok())
            };
            let next = tokens::blank_lines(self.rest).map_or("", |(next, _)| next);
            if !self.rest.starts_with(is_line_end) || is_statement(next) {
                return;
            }
            self.skip_lines();
        }
    }

    /// After a mistake, skips to the end of the line, a `}`, or one of `stops`. Any block, bracket
    /// or quote that opens on the way is skipped whole, so that no line of a faulty block is left
    /// to run by itself.
    pub(super) fn skip_rest_of_line(&mut self, stops: &str) {
        let context = Context { is_skipping: true, in_parentheses: false, ..self.context };
        self.within(context, |this| {
            loop {
                this.skip_blanks();
                match this.rest.chars().next() {
                    None | Some('\n' | '\r' | '}') => return,
                    Some(c) if stops.contains(c) => return,
                    Some('{') => drop(this.block()),
                    Some('(') => this.bracketed(")", |_| ()),
                    Some('[') => this.bracketed("]", |_| ()),
                    Some(c) if tokens::opens_text(c) => drop(this.string()),
                    Some(c) if tokens::is_name_char(c) => drop(this.take(tokens::value_word)),
                    Some(_) => drop(this.take(nom::character::complete::anychar)),
                }
            }
        });
    }

    /// An error about the next token.
    #[cold]
    pub(super) fn error(&self, message: impl std::fmt::Display) -> Error {
        let start = self.offset();
        Error::of_kind(FailureKind::Syntax, message)
            .at(Span::new(start, start + self.next_token().len()))
    }

    #[cold]
    pub(super) fn expected(&self, what: &str) -> Error {
        let found = match self.next_token() {
            "" => "the end of the line".into(),
            token => text::quoted(token),
        };
        self.error(format!("expected {what}, found {found}"))
    }

    /// The next word or punctuation mark, or an empty string at the end of a line.
    fn next_token(&self) -> &'a str {
        let start = &self.rest[..self.rest.floor_char_boundary(200)];
        match start.find(ends_word) {
            Some(0) if !start.starts_with(is_space) => &start[..1],
            end => &start[..end.unwrap_or(start.len())],
        }
    }

    /// Records `error` if it is the first in its statement, and returns a placeholder.
    #[cold]
    pub(super) fn fail<T: Default>(&mut self, error: Error) -> T {
        let is_first = !std::mem::replace(&mut self.is_failing, true);
        if is_first && !self.context.is_skipping && !self.has_given_up && self.errors.len() < ERRORS
        {
            self.errors.push(error);
        }
        T::default()
    }

    #[cold]
    pub(super) fn fail_at<T: Default>(
        &mut self,
        span: Span,
        message: impl std::fmt::Display,
        help: &str,
    ) -> T {
        self.fail(Error::of_kind(FailureKind::Syntax, message).at(span).help(help))
    }

    /// Reports that the text ends in the middle of a statement. The error is dropped if there was
    /// an earlier one, because the missing bracket may have been skipped during recovery.
    pub(super) fn unfinished(&mut self, span: Span, message: String, help: Option<String>) {
        self.is_unfinished = true;
        self.is_failing |= !self.errors.is_empty();
        self.fail(Error::of_kind(FailureKind::Syntax, message).at(span).maybe_help(help))
    }

    pub(super) fn give_up(&mut self, error: Error) {
        self.fail::<()>(error);
        self.has_given_up = true;
        self.rest = "";
    }

    fn starts_in_any_case(&self, words: &str) -> bool {
        self.rest.get(..words.len()).is_some_and(|start| start.eq_ignore_ascii_case(words))
    }

    /// Reports that the next token is not the `wanted` one, with help for the likeliest reason.
    #[cold]
    pub(super) fn stray(&mut self, wanted: &str) {
        let help = match self.rest.as_bytes() {
            [b'=', b'~', ..] => None,
            [b'=', ..] => Some("to compare, write `==`"),
            [b'&', b'&', ..] => Some("write `and`"),
            [b'|', b'|', ..] => Some("write `or` to join conditions, or `+` to join text"),
            [b'^', ..] => Some("for a power, write `(pow $x 2)`"),
            [b'|', ..] => Some("put the pipeline in ( ), as in `if ($rows | count) > 2`"),
            [b')' | b']', ..] => Some("this bracket closes nothing"),
            [b',', ..] => Some("arguments are separated by spaces, without commas"),
            [b'[', ..] if !self.is_spaced() => Some("an item is `$list.0`, or `$list.$i`"),
            [b'(', ..] if !self.is_spaced() => Some("a call is written `(name a b)`"),
            [b'.', b'-', ..] => Some("items are numbered from 0; the last is `($list | last)`"),
            [b'?', ..] => Some("write `(if CONDITION { A } else { B })`"),
            _ if self.rest.starts_with("elif") || self.rest.starts_with("elsif") => {
                Some("write `else if`")
            }
            _ if ["is not null", "is not none", "is not nothing"]
                .iter()
                .any(|it| self.starts_in_any_case(it)) =>
            {
                Some("write `!= nothing`")
            }
            _ if ["is null", "is none", "is nothing"]
                .iter()
                .any(|it| self.starts_in_any_case(it)) =>
            {
                Some("write `== nothing`")
            }
            _ if self.rest.starts_with("is ") => Some("to compare, write `==`"),
            _ if tokens::at_end(self.rest) => None,
            _ => Some("put a command in ( ) to use its result, and text with spaces in quotes"),
        };
        let is_for_block = wanted == "`{`" && !self.rest.starts_with(['=', '&', '|', ',']);
        let block = is_for_block
            .then_some("a block is in braces, and opens on the same line, as in `if $n > 0 {`");
        let error = self.expected(wanted).maybe_help(
            block
                .filter(|_| tokens::at_end(self.rest) || self.rest.starts_with(':'))
                .or(help)
                .map(String::from),
        );
        self.fail(error)
    }
}

/// Fails if `text` has a line longer than the limit. It jumps ahead by up to that limit at a time,
/// so it reads little of a text whose lines are short.
pub fn check_lines(text: &str) -> Result<()> {
    let mut start = 0;
    while let Some(window) = text.as_bytes().get(start..=start + limits::LINE) {
        let Some(end) = window.iter().rposition(|byte| matches!(byte, b'\n' | b'\r')) else {
            let message = format!("this line is longer than {}", limits::size(limits::LINE));
            return Err(
                Error::of_kind(FailureKind::Syntax, message).at(Span::new(start, start + 1))
            );
        };
        start += end + 1;
    }
    Ok(())
}
