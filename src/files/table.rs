//! Any table file as rows of trimmed text.

use super::grid::{self, Grid};
use super::{delimited, disk, encoding, write};
use crate::error::{Error, Result};
use crate::{limits, text};
use csv::StringRecord;
use std::path::Path;

/// What the user said about a file; the rest is worked out.
#[derive(Default)]
pub struct Reading {
    pub encoding: Option<String>,
    pub separator: Option<u8>,
    pub sheet: Option<String>,
}

pub struct Table {
    text: String,
    separator: u8,
    /// For a workbook or JSON, the number of each row.
    row_numbers: Option<Vec<usize>>,
    /// What had to be assumed.
    pub note: Option<String>,
}

impl Table {
    pub fn open(path: &Path, reading: &Reading) -> Result<Self> {
        let is_json = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("json"));
        Self::new(disk::read(path, limits::FILE)?, is_json, reading).map_err(|error| {
            error.context(format!("cannot read {}", text::visible(&path.to_string_lossy())))
        })
    }

    pub fn new(bytes: Vec<u8>, is_json: bool, reading: &Reading) -> Result<Self> {
        let from_grid = |Grid { text, row_numbers, .. }| Self {
            text,
            separator: b',',
            row_numbers: Some(row_numbers),
            note: None,
        };
        if bytes.starts_with(b"PK\x03\x04") {
            return grid::from_workbook(&bytes, reading.sheet.as_deref()).map(from_grid);
        } else if bytes.starts_with(b"\xD0\xCF\x11\xE0") {
            return Err(Error::new("it is an old .xls workbook, or has a password")
                .help("save it as .xlsx or .csv, without a password"));
        }
        let (mut text, note) = encoding::decode(bytes, reading.encoding.as_deref())?;
        if is_json {
            return grid::from_json(&text).map(from_grid);
        }
        // The end-of-file mark of DOS.
        text.truncate(text.trim_end_matches('\x1a').len());
        let declared = delimited::take_declared_separator(&mut text);
        let separator =
            reading.separator.or(declared).unwrap_or_else(|| delimited::guess_separator(&text));
        Ok(Self {
            text: delimited::mend_quotes(text, separator)?,
            separator,
            row_numbers: None,
            note,
        })
    }

    /// Whether a row's cells were counted off by separators, so that a slip shifts them.
    pub fn is_delimited(&self) -> bool {
        self.row_numbers.is_none()
    }

    /// A line inside one of the row's cells that has as many separators as the row itself.
    pub fn row_inside<'a>(&self, row: &Row<'a>) -> Option<&'a str> {
        if !self.is_delimited() || row.width() < 3 || !row.record.as_slice().contains('\n') {
            return None;
        }
        let mut lines = row.record.iter().flat_map(|cell| cell.lines().skip(1));
        lines.find(|line| line.split(char::from(self.separator)).count() == row.width())
    }

    /// The size that `Row::offset` counts towards.
    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    /// Roughly how many rows there are, not misled by a great many empty lines.
    pub fn likely_rows(&self) -> usize {
        delimited::count_line_ends(&self.text).min(self.text.len() / 32)
    }

    /// Every row that is not empty, from the top.
    pub fn rows(&self) -> Rows<'_> {
        let mut builder = csv::ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(self.separator);
        // The crate skips a byte order mark, so it must not meet one that is a cell's own.
        let reader = builder.from_reader(std::io::Read::chain(&b"\n"[..], self.text.as_bytes()));
        let line_end = if self.text.contains('\n') { b'\n' } else { b'\r' };
        Rows {
            table: self,
            reader,
            record: StringRecord::new(),
            read: 0,
            start: 0,
            line: 1,
            line_end,
        }
    }
}

pub struct Rows<'a> {
    table: &'a Table,
    reader: csv::Reader<std::io::Chain<&'a [u8], &'a [u8]>>,
    record: StringRecord,
    read: usize,
    /// Where the latest row starts, and on which line.
    start: usize,
    line: usize,
    line_end: u8,
}

impl Rows<'_> {
    pub fn next(&mut self) -> Option<Row<'_>> {
        let text = self.table.text.as_bytes();
        loop {
            let from = (self.reader.position().byte() as usize).saturating_sub(1);
            // Text in memory, split at ASCII bytes, with rows of any length: reading cannot fail.
            self.reader.read_record(&mut self.record).ok().filter(|&more| more)?;
            let start =
                from + text[from..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
            self.line +=
                text[self.start..start].iter().filter(|&&byte| byte == self.line_end).count();
            (self.start, self.read) = (start, self.read + 1);
            if self.record.iter().any(|cell| !cell.trim().is_empty()) {
                let numbers = self.table.row_numbers.as_ref();
                return Some(Row {
                    line: numbers
                        .and_then(|numbers| numbers.get(self.read - 1).copied())
                        .unwrap_or(self.line),
                    offset: start,
                    starts_quoted: numbers.is_none() && text.get(start) == Some(&b'"'),
                    record: &self.record,
                });
            }
        }
    }
}

pub struct Row<'a> {
    pub line: usize,
    pub offset: usize,
    pub starts_quoted: bool,
    record: &'a StringRecord,
}

impl<'a> Row<'a> {
    /// A cell without outer spaces or formula guard; empty past the end of the row.
    pub fn get(&self, column: usize) -> &'a str {
        write::unguard(text::trim(self.record.get(column).unwrap_or("")))
    }

    pub fn cells(&self) -> impl Iterator<Item = &'a str> {
        (0..self.width()).map(|column| self.get(column))
    }

    pub fn filled(&self) -> impl Iterator<Item = &'a str> {
        self.cells().filter(|cell| !cell.is_empty())
    }

    pub fn width(&self) -> usize {
        self.record.len()
    }

    /// Whether the first words in the row are a label such as `Total:`.
    pub fn is_labelled_total(&self) -> bool {
        self.filled()
            .find(|cell| cell.contains(char::is_alphabetic))
            .is_some_and(Self::is_total_label)
    }

    pub fn is_total_label(cell: &str) -> bool {
        const LABELS: [&str; 14] = [
            "total",
            "totals",
            "grandtotal",
            "subtotal",
            "sum",
            "summe",
            "gesamt",
            "totalvalue",
            "totalitems",
            "totalnumberofitems",
            "totalcars",
            "totalvehicles",
            "totalunits",
            "totalprice",
        ];
        // Every row is asked, so most are turned away by their first three letters.
        let start = cell.as_bytes().get(..3).unwrap_or(b"   ");
        LABELS.iter().any(|label| label.as_bytes()[..3].eq_ignore_ascii_case(start))
            && LABELS.contains(
                &super::plain_header(cell.split(['(', ':']).next().unwrap_or(cell)).as_str(),
            )
    }
}
