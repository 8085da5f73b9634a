//! Source text, and the spans by which errors point into it.

use std::ops::Range;
use std::sync::OnceLock;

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

    /// Whether a cursor at `offset` is inside the span or at either end of it.
    pub fn touches(self, offset: usize) -> bool {
        (self.start as usize..=self.end as usize).contains(&offset)
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A script, or a piece of a script that was piped in or typed.
#[derive(Debug, Default)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// The number of the first line of `text`.
    pub first_line: usize,
    /// The offset at which each line after the first starts. The first error fills this in, so that
    /// a run with many errors counts the lines only once.
    line_starts: OnceLock<Vec<u32>>,
}

/// The offset just past each line end in `text`. A line ends in LF, CR or CRLF.
pub fn line_ends(text: &[u8]) -> impl Iterator<Item = usize> {
    let ends = memchr::memchr2_iter(b'\n', b'\r', text);
    ends.filter(|&at| !text[at..].starts_with(b"\r\n")).map(|at| at + 1)
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self::from_line(1, name, text)
    }

    /// Makes a source for a piece of a longer text. The piece starts at line `first_line`.
    pub fn from_line(first_line: usize, name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into(), first_line, line_starts: OnceLock::new() }
    }

    /// Returns the line and column at which `span` starts, both counted from 1, and the byte range
    /// of that whole line.
    pub fn locate(&self, span: Span) -> (usize, usize, Range<usize>) {
        let at = self.text.floor_char_boundary(span.range().start);
        let before = &self.text[..at];
        let start = before.rfind(['\r', '\n']).map_or(0, |newline| newline + 1);
        let end = self.text[at..].find(['\r', '\n']).map_or(self.text.len(), |end| at + end);
        let starts = || line_ends(self.text.as_bytes()).map(|end| end as u32).collect();
        let earlier =
            self.line_starts.get_or_init(starts).partition_point(|&start| start as usize <= at);
        (self.first_line + earlier, before[start..].chars().count() + 1, start..end)
    }
}
