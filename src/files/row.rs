//! Going through the rows of a table.

use super::cell::{Cell, Entry};
use super::delimited::{self, Records};
use super::grid::Grid;
use super::write;
use crate::error::Result;
use crate::text;
use csv::StringRecord;

pub struct Rows<'a>(Source<'a>);

enum Source<'a> {
    Text(Box<Records<'a>>),
    Grid { grid: &'a Grid, next: usize, entries: Vec<Entry<'a>> },
}

impl<'a> Rows<'a> {
    pub(super) fn of_text(records: Records<'a>) -> Self {
        Self(Source::Text(Box::new(records)))
    }

    pub(super) fn of_grid(grid: &'a Grid) -> Self {
        Self(Source::Grid { grid, next: 0, entries: Vec::new() })
    }

    pub fn next(&mut self) -> Option<Row<'_>> {
        match &mut self.0 {
            Source::Text(records) => {
                records.advance()?;
                Some(Row {
                    line: records.line,
                    offset: records.start,
                    starts_quoted: records.starts_quoted(),
                    cells: Cells::Text(&records.record, records.separator),
                })
            }
            Source::Grid { grid, next, entries } => loop {
                let line = grid.load(*next, entries)?;
                *next += 1;
                if entries.iter().any(|entry| !entry.shown.is_empty()) {
                    let cells = Cells::Typed(entries);
                    return Some(Row { line, offset: *next, starts_quoted: false, cells });
                }
            },
        }
    }
}

pub struct Row<'a> {
    pub line: usize,
    /// How far into the table's `extent` it lies.
    pub offset: usize,
    pub starts_quoted: bool,
    cells: Cells<'a>,
}

#[derive(Clone, Copy)]
enum Cells<'a> {
    /// With the separator.
    Text(&'a StringRecord, u8),
    Typed(&'a [Entry<'a>]),
}

impl<'a> Row<'a> {
    /// Blank past the end of the row.
    #[inline]
    pub fn cell(&self, column: usize) -> Cell<'a> {
        match self.cells {
            Cells::Text(record, _) => match text::trim(record.get(column).unwrap_or("")) {
                "" => Cell::Blank,
                text => Cell::of_failure(text).unwrap_or_else(|| Cell::Text(write::unguard(text))),
            },
            Cells::Typed(entries) => entries.get(column).map_or(Cell::Blank, |entry| entry.cell()),
        }
    }

    /// A cell as it is shown, without outer spaces or formula guard; empty past the end of the row.
    #[inline]
    pub fn get(&self, column: usize) -> &'a str {
        match self.cells {
            Cells::Text(record, _) => write::unguard(text::trim(record.get(column).unwrap_or(""))),
            Cells::Typed(entries) => entries.get(column).map_or("", |entry| entry.shown),
        }
    }

    /// What the file holds in this very cell: without its format, and nothing under a merged one.
    pub fn stored(&self, column: usize) -> &'a str {
        match self.cells {
            Cells::Text(..) => self.get(column),
            Cells::Typed(entries) => {
                entries.get(column).filter(|entry| !entry.is_carried).map_or("", |own| own.stored)
            }
        }
    }

    pub fn cells(&self) -> impl Iterator<Item = &'a str> {
        (0..self.width()).map(|column| self.get(column))
    }

    pub fn filled(&self) -> impl Iterator<Item = &'a str> {
        self.cells().filter(|cell| !cell.is_empty())
    }

    pub fn width(&self) -> usize {
        match self.cells {
            Cells::Text(record, _) => record.len(),
            Cells::Typed(entries) => entries.len(),
        }
    }

    /// Refuses a row in which two stray quotes have made a cell of the rows between them. If a
    /// line in a cell only may be a row, that line is returned.
    #[inline]
    pub fn check_for_swallowed_rows(&self) -> Result<Option<&'a str>> {
        let has_lines = |text: &str| memchr::memchr2(b'\n', b'\r', text.as_bytes()).is_some();
        match self.cells {
            Cells::Text(record, separator) if record.len() >= 3 && has_lines(record.as_slice()) => {
                delimited::check_for_swallowed_rows(self, separator.into())
            }
            _ => Ok(None),
        }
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
