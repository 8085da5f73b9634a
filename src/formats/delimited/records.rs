//! The records of delimited text, each with its line.

use super::TextPart;
use super::quotes::KEEPS_SPACES;
use crate::formats::{Cell, CellKind};
use crate::text;
use csv::StringRecord;
use std::io::{Chain, Read};

pub struct Records<'a> {
    pub(super) part: TextPart<'a>,
    /// Only text with quotes needs one. Other text is split where it lies, which takes half the time.
    reader: Option<csv::Reader<Chain<&'static [u8], &'a [u8]>>>,
    pub(super) record: StringRecord,
    unquoted: Vec<&'a str>,
    /// Where the record starts, and on which line.
    start: usize,
    pub line: usize,
    /// Where unquoted text goes on.
    next: usize,
}

impl<'a> TextPart<'a> {
    pub fn records(self) -> Records<'a> {
        let mut builder = csv::ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(self.file.separator);
        // The crate skips a byte order mark, so it must not meet one that is a cell's own.
        let reader = memchr::memchr(b'"', self.text.as_bytes())
            .map(|_| builder.from_reader(b"\n".chain(self.text.as_bytes())));
        let (record, unquoted) = Default::default();
        Records { part: self, reader, record, unquoted, start: 0, line: self.first_line, next: 0 }
    }
}

impl Records<'_> {
    /// Goes to the next record that is not empty. A lone `""` is not.
    pub fn advance(&mut self) -> Option<()> {
        loop {
            if self.reader.is_some() {
                self.read()?
            } else {
                self.split()?
            }
            let is_filled = |c: char| !c.is_whitespace() && c != KEEPS_SPACES;
            if (0..self.width()).any(|at| self.text(at).contains(is_filled))
                || self.is_lone_quoted()
            {
                return Some(());
            }
        }
    }

    fn split(&mut self) -> Option<()> {
        let TextPart { text, file, .. } = self.part;
        let rest = text.get(self.next..)?;
        self.line += usize::from(text.as_bytes()[..self.next].last() == Some(&file.line_end));
        self.unquoted.clear();
        let mut from = 0;
        for at in
            memchr::memchr3_iter(file.separator, b'\r', b'\n', rest.as_bytes()).chain([rest.len()])
        {
            self.unquoted.push(&rest[from..at]);
            from = at + 1;
            if rest.as_bytes().get(at) != Some(&file.separator) {
                break;
            }
        }
        (self.start, self.next) = (self.next, self.next + from);
        Some(())
    }

    fn read(&mut self) -> Option<()> {
        let reader = self.reader.as_mut()?;
        let end = (reader.position().byte() as usize).saturating_sub(1) - self.start;
        // Text in memory, split at ASCII bytes, with rows of any length: reading cannot fail.
        reader.read_record(&mut self.record).ok().filter(|&more| more)?;
        let rest = &self.part.text.as_bytes()[self.start..];
        let length = end + rest[end..].iter().take_while(|b| matches!(b, b'\r' | b'\n')).count();
        // Unless a cell has several lines, a record's line ends are its last bytes.
        let skipped = if self.part.file.tall_cells.is_empty() {
            rest[..end].iter().rposition(|b| !matches!(b, b'\r' | b'\n'))
        } else {
            None
        };
        let ends = &rest[skipped.unwrap_or(0)..length];
        self.line += ends.iter().filter(|&&byte| byte == self.part.file.line_end).count();
        self.start += length;
        Some(())
    }

    #[inline(always)]
    fn text(&self, column: usize) -> &str {
        self.unquoted.get(column).copied().or_else(|| self.record.get(column)).unwrap_or("")
    }

    pub fn width(&self) -> usize {
        self.record.len() + self.unquoted.len()
    }

    #[inline(always)]
    pub fn cell(&self, column: usize) -> Cell<'_> {
        let text = self.text(column);
        match text.strip_prefix(KEEPS_SPACES).map(Cell::delimited) {
            Some(Cell { kind: CellKind::Text, shown, .. }) => Cell::spaced(CellKind::Text, shown),
            Some(guarded) => guarded,
            None => Cell::delimited(text::trim(text)),
        }
    }

    pub fn starts_quoted(&self) -> bool {
        self.part.text[self.start..].starts_with('"')
    }

    fn is_lone_quoted(&self) -> bool {
        self.width() == 1 && self.starts_quoted()
    }
}
