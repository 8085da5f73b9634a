//! The records of delimited text, each with its line.

use super::TextPart;
use super::quotes::KEEPS_SPACES;
use crate::formats::{Cell, CellKind};
use crate::text;
use csv::StringRecord;
use std::io::{Chain, Read};

pub struct Records<'a> {
    pub(super) part: TextPart<'a>,
    reader: csv::Reader<Chain<&'static [u8], &'a [u8]>>,
    pub(super) record: StringRecord,
    /// Where the record starts, and on which line.
    start: usize,
    pub line: usize,
}

impl<'a> TextPart<'a> {
    pub fn records(self) -> Records<'a> {
        let mut builder = csv::ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(self.file.separator);
        // The crate skips a byte order mark, so it must not meet one that is a cell's own.
        let reader = builder.from_reader(b"\n".chain(self.text.as_bytes()));
        Records { part: self, reader, record: StringRecord::new(), start: 0, line: self.first_line }
    }
}

impl Records<'_> {
    /// Goes to the next record that is not empty. A lone `""` is not.
    #[inline]
    pub fn advance(&mut self) -> Option<()> {
        loop {
            let end = (self.reader.position().byte() as usize).saturating_sub(1) - self.start;
            // Text in memory, split at ASCII bytes, with rows of any length: reading cannot fail.
            self.reader.read_record(&mut self.record).ok().filter(|&more| more)?;
            let rest = &self.part.text.as_bytes()[self.start..];
            let length =
                end + rest[end..].iter().take_while(|b| matches!(b, b'\r' | b'\n')).count();
            // Unless a cell has several lines, a record's line ends are its last bytes.
            let skipped = if self.part.file.tall_cells.is_empty() {
                rest[..end].iter().rposition(|b| !matches!(b, b'\r' | b'\n'))
            } else {
                None
            };
            let ends = &rest[skipped.unwrap_or(0)..length];
            self.line += ends.iter().filter(|&&byte| byte == self.part.file.line_end).count();
            self.start += length;
            let is_filled = |c: char| !c.is_whitespace() && c != KEEPS_SPACES;
            if self.record.as_slice().contains(is_filled) || self.is_lone_quoted() {
                return Some(());
            }
        }
    }

    #[inline]
    pub fn width(&self) -> usize {
        self.record.len()
    }

    #[inline]
    pub fn cell(&self, column: usize) -> Cell<'_> {
        let text = self.record.get(column).unwrap_or("");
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
