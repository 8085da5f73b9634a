//! A fast tokenizer for a statement that is only a call with literal arguments, as most lines of a
//! command file are. It yields the words one by one and builds no tree, which takes a third of the
//! parser's time.
//!
//! It gives the same words as the parser would, or gives up. So it handles only simple cases, and
//! has no errors of its own.

use super::statement::is_keyword;
use super::tokens;
use crate::text::source::Span;

#[derive(Clone, Copy)]
pub enum SimpleWord<'a> {
    Bare(&'a str),
    /// The text between quotes, which contains no escape and no variable.
    Quoted(&'a str),
    /// `--name`, without its hyphens.
    Flag(&'a str),
    /// The statement is over.
    End,
}

/// Skips spaces, comments, line ends and `;` from the offset `start`, and returns the new offset.
#[inline]
pub fn next_statement_at(text: &str, mut start: usize) -> usize {
    while !text.as_bytes().get(start).is_none_or(u8::is_ascii_alphabetic) {
        let rest = tokens::blank_lines(&text[start..]).map_or("", |(rest, _)| rest);
        start = text.len() - rest.len();
        if !rest.starts_with(';') {
            break;
        }
        start += 1;
    }
    start
}

#[derive(Clone)]
pub struct SimpleCall<'a> {
    text: &'a str,
    start: usize,
    /// The end of the latest word.
    end: usize,
}

impl<'a> SimpleCall<'a> {
    /// Starts at the offset `start`, where a statement must begin, and also returns the first word.
    /// Returns None unless that word starts with an ASCII letter and is not a keyword.
    #[inline]
    pub fn new(text: &'a str, start: usize) -> Option<(Self, &'a str)> {
        text.as_bytes().get(start).filter(|first| first.is_ascii_alphabetic())?;
        let mut call = Self { text, start, end: start };
        let name = call.bare(start).filter(|name| !is_keyword(name))?;
        Some((call, name))
    }

    /// The span from the first word to the latest word.
    pub fn span(&self) -> Span {
        Span::new(self.start, self.end)
    }

    /// The next word and its span. Returns None if the statement turns out not to be simple.
    #[inline(always)]
    pub fn next(&mut self) -> Option<(SimpleWord<'a>, Span)> {
        let bytes = self.text.as_bytes();
        let mut start = self.end;
        while let Some(b' ' | b'\t') = bytes.get(start) {
            start += 1;
        }
        let word = match bytes[start..] {
            [] | [b';', ..] | [b'\n', b'a'..=b'z', ..] | [b'\n'] => SimpleWord::End,
            // A `|` on a later line would continue this statement.
            [b'\n' | b'\r' | b'#', ..] if self.is_piped_on(start) => return None,
            [b'\n' | b'\r', ..] => SimpleWord::End,
            _ if start == self.end => return None,
            [b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z', ..] => SimpleWord::Bare(self.bare(start)?),
            [quote @ (b'"' | b'\''), ..] => SimpleWord::Quoted(self.quoted(start, quote)?),
            _ => self.rarer(start)?,
        };
        Some((word, Span::new(start, self.end)))
    }

    /// The offset at which the next statement may begin, once `next` has returned `End`.
    #[inline]
    pub fn after(&self) -> usize {
        self.end + usize::from(self.text.as_bytes().get(self.end) == Some(&b'\n'))
    }

    fn is_piped_on(&self, start: usize) -> bool {
        tokens::blank_lines(&self.text[start..]).is_ok_and(|(next, _)| next.starts_with('|'))
    }

    fn rarer(&mut self, start: usize) -> Option<SimpleWord<'a>> {
        let rest = &self.text[start..];
        match rest.as_bytes() {
            [b'#', ..] => Some(SimpleWord::End),
            [b'-', b'-', ..] => {
                let (after, name) = tokens::flag(rest).ok()?;
                self.end = self.text.len() - after.len();
                Some(SimpleWord::Flag(name))
            }
            [b'$' | b'-', b'0'..=b'9', ..] => {
                self.bare(start + 1).map(|_| SimpleWord::Bare(&self.text[start..self.end]))
            }
            _ if rest.starts_with(char::is_alphabetic) => self.bare(start).map(SimpleWord::Bare),
            _ => None,
        }
    }

    #[inline(always)]
    fn bare(&mut self, start: usize) -> Option<&'a str> {
        let (_, word) = tokens::plain_word(self.text.get(start..)?).ok()?;
        self.end = start + word.len();
        Some(word)
    }

    #[inline]
    fn quoted(&mut self, start: usize, quote: u8) -> Option<&'a str> {
        let inside = self.text.get(start + 1..)?;
        let length = inside
            .bytes()
            .position(|byte| byte == quote || matches!(byte, b'\\' | b'$' | b'\n'))?;
        self.end = start + length + 2;
        inside.get(..length).filter(|_| inside.as_bytes()[length] == quote)
    }
}
