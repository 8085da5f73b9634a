//! Delimited text, made fit for the csv crate, which takes the separator as given and reads
//! any slip with a quote as data.

mod quotes;
mod records;
mod separator;

pub(super) use quotes::unclosed_quote;
pub(super) use records::Records;

use crate::error::{Error, Result};
use crate::limits;
use quotes::mend_quotes;
use separator::{guess_separator, take_declared_separator};
use std::borrow::Cow;

pub struct Delimited {
    text: String,
    separator: u8,
}

impl Delimited {
    pub(super) fn new(mut text: String, separator: Option<u8>) -> Result<Self> {
        // The end-of-file mark of DOS.
        text.truncate(text.trim_end_matches('\x1a').len());
        let declared = take_declared_separator(&mut text);
        let separator = separator.or(declared).unwrap_or_else(|| guess_separator(&text));
        check_cells_in_a_line(&text, separator)?;
        Ok(Self { text: mend_quotes(text, separator)?, separator })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn separator(&self) -> char {
        self.separator.into()
    }

    /// Each line that is not empty, trimmed, with its number.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        let lines = self.text.split(char::from(line_end(&self.text))).map(str::trim);
        (1..).zip(lines).filter(|(_, line)| !line.is_empty())
    }

    /// Not misled by a great many empty lines.
    pub(super) fn likely_rows(&self) -> usize {
        count_line_ends(&self.text).min(self.text.len() / 32)
    }

    pub(super) fn records(&self) -> Records<'_> {
        Records::new(Cow::Borrowed(self.text.as_bytes()), self.separator)
    }

    pub(super) fn drain(&mut self) -> Records<'static> {
        Records::new(Cow::Owned(std::mem::take(&mut self.text).into_bytes()), self.separator)
    }
}

/// A record takes eight bytes for each cell, however empty.
fn check_cells_in_a_line(text: &str, separator: u8) -> Result<()> {
    const MOST: usize = limits::REPEATED_NAMES / 2;
    let count = |text: &str| memchr::memchr_iter(separator, text.as_bytes()).count();
    if count(text) > MOST && text.split(char::from(line_end(text))).any(|line| count(line) > MOST) {
        return Err(Error::new(format!("a line has more than {MOST} cells")));
    }
    Ok(())
}

/// LF, CRLF, a lone CR, and the `\r\r\n` of a file converted twice each end one line.
fn line_end(text: impl AsRef<[u8]>) -> u8 {
    if text.as_ref().contains(&b'\n') { b'\n' } else { b'\r' }
}

fn count_line_ends(text: &str) -> usize {
    memchr::memchr_iter(line_end(text), text.as_bytes()).count()
}
