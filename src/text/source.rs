//! Text that errors point into.

use std::ops::Range;

/// A range of bytes in a `Source`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    start: u32,
    end: u32,
}

impl Span {
    /// Sources are far below 4 GiB, so the offsets fit.
    pub const fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }

    /// Whether a cursor at this offset is in it or at either end.
    pub fn touches(self, offset: usize) -> bool {
        (self.start as usize..=self.end as usize).contains(&offset)
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A script, or a piece of one that arrived through a pipe or was typed.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// The number of the first line of `text`.
    pub first_line: usize,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into(), first_line: 1 }
    }

    /// The line and column at which `span` starts, from 1, and the bytes of that whole line.
    pub fn locate(&self, span: Span) -> (usize, usize, Range<usize>) {
        let at = self.text.floor_char_boundary(span.range().start);
        let before = &self.text[..at];
        let start = before.rfind(['\r', '\n']).map_or(0, |newline| newline + 1);
        let end = self.text[at..].find(['\r', '\n']).map_or(self.text.len(), |end| at + end);
        let lone_returns =
            before.match_indices('\r').filter(|(at, _)| !self.text[at + 1..].starts_with('\n'));
        let line = self.first_line + before.matches('\n').count() + lone_returns.count();
        (line, before[start..].chars().count() + 1, start..end)
    }
}
