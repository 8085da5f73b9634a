//! Delimited text, made fit for the csv crate, which takes the separator as given and reads
//! any slip with a quote as data.

use super::Row;
use crate::error::{Error, Result};
use crate::{limits, text};
use csv::StringRecord;
use std::borrow::Cow;
use std::io::{Chain, Cursor, Read};

const SEPARATORS: [u8; 4] = *b",;\t|";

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

pub(super) fn check_for_swallowed_rows<'a>(
    row: &Row<'a>,
    separator: char,
) -> Result<Option<&'a str>> {
    let mut doubt = None;
    for (column, cell) in row.cells().enumerate() {
        let mut lines = cell.split(['\r', '\n']).skip(1).filter(|line| !line.is_empty()).peekable();
        while let Some(line) = lines.next() {
            let width = line.split(separator).count();
            // The rest of the last such row lies after the closing quote.
            let is_last_part = lines.peek().is_none() && width == column + 1 && width >= 3;
            if (width == row.width() || is_last_part)
                && resembles(line.split(separator), row, column)
            {
                return Err(unclosed_quote(row.line).more_help(&format!(
                    "as it is, one cell holds the row {}",
                    text::quoted(line)
                )));
            } else if width == row.width() {
                doubt.get_or_insert(line);
            }
        }
    }
    Ok(doubt)
}

/// Whether `line` has figures where the row has them, as prose with some commas does not.
fn resembles<'a>(line: impl Iterator<Item = &'a str>, row: &Row, quoted_column: usize) -> bool {
    let has_digit = |cell: &str| cell.contains(|c: char| c.is_ascii_digit());
    let mut shared_figures = 0;
    let mut differences = 0;
    for (column, (inner, own)) in line.zip(row.cells()).enumerate() {
        if column != quoted_column && !inner.is_empty() && !own.is_empty() {
            let is_prose = inner.starts_with(' ');
            shared_figures += usize::from(has_digit(inner) && has_digit(own));
            differences += usize::from(is_prose || has_digit(inner) != has_digit(own));
        }
    }
    shared_figures > 2 * differences
}

type Input<'a> = Chain<&'static [u8], Cursor<Cow<'a, [u8]>>>;

pub(super) struct Records<'a> {
    reader: csv::Reader<Input<'a>>,
    pub record: StringRecord,
    pub separator: u8,
    /// Where the record starts, and on which line.
    pub start: usize,
    pub line: usize,
    line_end: u8,
    /// How many bytes have been let go from the front of the text.
    freed: usize,
}

impl<'a> Records<'a> {
    fn new(text: Cow<'a, [u8]>, separator: u8) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(separator);
        Self {
            line_end: line_end(&text),
            // The crate skips a byte order mark, so it must not meet one that is a cell's own.
            reader: builder.from_reader(b"\n".chain(Cursor::new(text))),
            record: StringRecord::new(),
            separator,
            start: 0,
            line: 1,
            freed: 0,
        }
    }

    /// Goes to the next record that is not empty.
    pub fn advance(&mut self) -> Option<()> {
        loop {
            self.free_what_was_read();
            let end = (self.reader.position().byte() as usize).saturating_sub(1) - self.start;
            // Text in memory, split at ASCII bytes, with rows of any length: reading cannot fail.
            self.reader.read_record(&mut self.record).ok().filter(|&more| more)?;
            let rest = self.rest();
            let length =
                end + rest[end..].iter().take_while(|b| matches!(b, b'\r' | b'\n')).count();
            self.line += memchr::memchr_iter(self.line_end, &rest[..length]).count();
            self.start += length;
            if !self.record.as_slice().trim_start().is_empty() {
                return Some(());
            }
        }
    }

    pub fn starts_quoted(&self) -> bool {
        self.rest().starts_with(b"\"")
    }

    /// The text from the start of the record on.
    fn rest(&self) -> &[u8] {
        &self.reader.get_ref().get_ref().1.get_ref()[self.start - self.freed..]
    }

    /// Halves text that is its own each time that half has been read, so that moving the rest
    /// costs no more in all than one copy.
    fn free_what_was_read(&mut self) {
        let read = self.start - self.freed;
        let cursor = self.reader.get_mut().get_mut().1;
        if let Cow::Owned(text) = cursor.get_mut()
            && read > text.len() / 2
        {
            text.drain(..read);
            text.shrink_to_fit();
            cursor.set_position(cursor.position() - read as u64);
            self.freed = self.start;
        }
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

/// Removes a first line such as `sep=;`, leaving its line end, and returns the separator.
fn take_declared_separator(text: &mut String) -> Option<u8> {
    let line = text.split(['\r', '\n']).next()?;
    let [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', separator] =
        *line.trim_matches('"').as_bytes()
    else {
        return None;
    };
    // In quotes and with no table after it, it is an item of that name.
    if line.starts_with('"') && text.trim_end() == line {
        return None;
    }
    text.drain(..line.len());
    Some(separator)
}

/// The separator that splits most of the first lines evenly, and then into most cells.
fn guess_separator(text: &str) -> u8 {
    let bytes = text.as_bytes();
    let mut lines = Vec::new();
    let mut counts = [0usize; 4];
    let mut at = 0;
    let mut cell_is_empty = true;
    while at < bytes.len() && lines.len() < 100 {
        match (bytes[at], SEPARATORS.iter().position(|&separator| separator == bytes[at])) {
            (b'"', _) if cell_is_empty => at = closing_quote(text, at).unwrap_or(at),
            (b'\r' | b'\n', _) if counts != [0; 4] => lines.push(std::mem::take(&mut counts)),
            (_, Some(which)) => counts[which] += 1,
            _ => {}
        }
        cell_is_empty = b",;\t|\r\n".contains(&bytes[at]) || (cell_is_empty && bytes[at] == b' ');
        at += 1;
    }
    lines.push(counts);
    let evenness = |which: usize| {
        let alike = |count| lines.iter().filter(|line| line[which] == count).count();
        lines
            .iter()
            .map(|line| line[which])
            .filter(|&count| count > 0)
            .map(|count| (alike(count), count))
            .max()
    };
    // Reversed, so that the earlier separator wins a tie.
    SEPARATORS[(0..4).rev().max_by_key(|&which| evenness(which)).unwrap_or(0)]
}

fn closing_quote(text: &str, opening: usize) -> Option<usize> {
    let mut from = opening + 1;
    loop {
        let quote = from + text[from..].find('"')?;
        if text.as_bytes().get(quote + 1) != Some(&b'"') {
            return Some(quote);
        }
        from = quote + 2;
    }
}

/// Drops spaces before an opening quote, and protects the quotes of a cell like `"Lucky" mace`.
/// Refuses a quote that would swallow the lines after it.
fn mend_quotes(text: String, separator: u8) -> Result<String> {
    let ends_cell = |c: char| c == char::from(separator) || c == '\r' || c == '\n';
    let mut mended = String::new();
    let mut copied = 0;
    let mut from = 0;
    while let Some(opening) = text[from..].find('"').map(|quote| from + quote) {
        from = opening + 1;
        let start = text[..opening].trim_end_matches(' ').len();
        if start > 0 && !text[..start].ends_with(ends_cell) {
            continue;
        }
        let unclosed = || unclosed_quote(1 + count_line_ends(&text[..opening]));
        let closing = closing_quote(&text, opening).ok_or_else(unclosed)?;
        from = text[closing..].find(ends_cell).map_or(text.len(), |end| closing + end);
        let cell = &text[opening..from];
        let is_quoted = text[closing + 1..from].trim().is_empty();
        if !is_quoted && cell.contains(['\r', '\n']) {
            return Err(unclosed());
        } else if !is_quoted || start < opening {
            mended += &text[copied..start];
            mended +=
                &if is_quoted { cell.into() } else { format!("\"{}\"", cell.replace('"', "\"\"")) };
            copied = from;
        }
    }
    Ok(if copied == 0 { text } else { mended + &text[copied..] })
}

fn unclosed_quote(line: usize) -> Error {
    Error::new(format!("line {line} has an unclosed quote"))
        .help("close it; a quote inside a quoted cell is written twice")
}

/// LF, CRLF, a lone CR, and the `\r\r\n` of a file converted twice each end one line.
fn line_end(text: impl AsRef<[u8]>) -> u8 {
    if text.as_ref().contains(&b'\n') { b'\n' } else { b'\r' }
}

fn count_line_ends(text: &str) -> usize {
    memchr::memchr_iter(line_end(text), text.as_bytes()).count()
}
