//! Delimited text, made fit for the csv crate, which takes the separator as given, reads any mistake
//! with a quote as data, and does not tell which cells were quoted.

mod quotes;
mod records;
mod separator;
mod swallowed;

pub(super) use records::Records;
pub(super) use swallowed::Swallowed;

use super::grid::too_large;
use crate::error::{Error, Result};
use crate::limits;
use quotes::{KEEPS_SPACES, mend_quotes};
use separator::{guess_separator, take_declared_separator};
use std::borrow::Cow;
use std::ops::Range;

pub struct Delimited {
    text: String,
    separator: u8,
    line_end: u8,
    /// The cells with several lines, in order.
    tall_cells: Vec<Range<usize>>,
}

/// Some whole records.
#[derive(Clone, Copy)]
pub(super) struct TextPart<'a> {
    file: &'a Delimited,
    text: &'a str,
    first_line: usize,
}

impl Delimited {
    /// `usual` is the separator to expect of such a file, if it has any.
    pub(super) fn new(mut text: String, given: Option<u8>, usual: u8) -> Result<Self> {
        // The end-of-file mark of DOS.
        text.truncate(text.trim_end_matches('\x1a').len());
        let declared = take_declared_separator(&mut text);
        let separator = given.or(declared).unwrap_or_else(|| guess_separator(&text, usual));
        check_cells_in_a_line(&text, separator)?;
        let (text, tall_cells) = mend_quotes(text, separator)?;
        let file = Self { line_end: line_end(&text), text, separator, tall_cells };
        // A batch counts its text in 29 bits, and a column in 32.
        let is_too_long = |part: &TextPart| part.text.len() > limits::TEXT / 2;
        if file.text.len() > limits::FILE
            && (file.text.len() > limits::TABLE_FILE || file.parts(1 << 20).iter().any(is_too_long))
        {
            return Err(too_large());
        }
        Ok(file)
    }

    pub fn separator(&self) -> char {
        self.separator.into()
    }

    /// Each line that is not empty, trimmed, with its number.
    pub fn lines(&self) -> impl Iterator<Item = (usize, Cow<'_, str>)> {
        let lines = self.text.split(char::from(self.line_end)).map(str::trim);
        (1..).zip(lines).filter(|(_, line)| !line.is_empty()).map(|(number, line)| {
            let is_marked = line.contains(KEEPS_SPACES);
            (number, if is_marked { line.replace(KEEPS_SPACES, "").into() } else { line.into() })
        })
    }

    pub(super) fn exceeds(&self, lines: usize) -> bool {
        self.text.len() > 2 * lines
            && count_line_ends(&self.text) > lines
            && self.lines().nth(lines).is_some()
    }

    pub(super) fn parts(&self, size: usize) -> Vec<TextPart<'_>> {
        let mut parts = Vec::new();
        let (mut start, mut first_line) = (0usize, 1);
        loop {
            let end = self.record_end(start.saturating_add(size));
            let text = &self.text[start..end];
            parts.push(TextPart { file: self, text, first_line });
            if end == self.text.len() {
                return parts;
            }
            first_line += memchr::memchr_iter(self.line_end, text.as_bytes()).count();
            start = end;
        }
    }

    fn record_end(&self, mut from: usize) -> usize {
        let bytes = self.text.as_bytes();
        while let Some(at) = bytes.get(from..).and_then(|it| memchr::memchr(self.line_end, it)) {
            let at = from + at;
            let cell = self.tall_cells.get(self.tall_cells.partition_point(|cell| cell.end <= at));
            match cell.filter(|cell| cell.contains(&at)) {
                Some(cell) => from = cell.end,
                None => return at + 1,
            }
        }
        bytes.len()
    }
}

/// A record takes eight bytes for each cell, however empty.
fn check_cells_in_a_line(text: &str, separator: u8) -> Result<()> {
    const MOST: usize = limits::REPEATED_NAMES / 2;
    let count = |text: &str| memchr::memchr_iter(separator, text.as_bytes()).count();
    let end = line_end(text);
    let may_be_long = text.as_bytes().chunks_exact(MOST / 2).any(|part| !part.contains(&end));
    if may_be_long && text.split(char::from(end)).any(|line| count(line) > MOST) {
        return Err(Error::new(format!("a line has more than {MOST} cells")));
    }
    Ok(())
}

/// LF, CRLF, a lone CR, and the `\r\r\n` of a file converted twice each end one line.
fn line_end(text: &str) -> u8 {
    if text.contains('\n') { b'\n' } else { b'\r' }
}

fn count_line_ends(text: &str) -> usize {
    memchr::memchr_iter(line_end(text), text.as_bytes()).count()
}
