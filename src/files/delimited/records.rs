//! The records of delimited text, each with its line and place.

use super::line_end;
use csv::StringRecord;
use std::borrow::Cow;
use std::io::{Chain, Cursor, Read};

type CsvInput<'a> = Chain<&'static [u8], Cursor<Cow<'a, [u8]>>>;

pub struct Records<'a> {
    reader: csv::Reader<CsvInput<'a>>,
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
    pub(super) fn new(text: Cow<'a, [u8]>, separator: u8) -> Self {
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
