//! Going through the rows of a table.

use super::cell::{GridCell, TableCell};
use super::delimited::Records;
use super::grid::Grid;
use super::guard::unguard;
use crate::text;
use csv::StringRecord;

pub struct RowCursor<'a>(RowSource<'a>);

enum RowSource<'a> {
    Text(Box<Records<'a>>),
    Grid { grid: &'a Grid, next: usize, entries: Vec<GridCell<'a>> },
}

impl<'a> RowCursor<'a> {
    pub(super) fn of_text(records: Records<'a>) -> Self {
        Self(RowSource::Text(Box::new(records)))
    }

    pub(super) fn of_grid(grid: &'a Grid) -> Self {
        Self(RowSource::Grid { grid, next: 0, entries: Vec::new() })
    }

    pub fn next(&mut self) -> Option<Row<'_>> {
        match &mut self.0 {
            RowSource::Text(records) => {
                records.advance()?;
                Some(Row {
                    line: records.line,
                    offset: records.start,
                    starts_quoted: records.starts_quoted(),
                    cells: RowCells::Text(&records.record, records.separator),
                })
            }
            RowSource::Grid { grid, next, entries } => loop {
                let line = grid.load(*next, entries)?;
                *next += 1;
                if entries.iter().any(|entry| !entry.shown.is_empty()) {
                    let cells = RowCells::Typed(entries);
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
    cells: RowCells<'a>,
}

#[derive(Clone, Copy)]
enum RowCells<'a> {
    /// With the separator.
    Text(&'a StringRecord, u8),
    Typed(&'a [GridCell<'a>]),
}

impl<'a> Row<'a> {
    /// Blank past the end of the row.
    #[inline]
    pub fn cell(&self, column: usize) -> TableCell<'a> {
        match self.cells {
            RowCells::Text(record, _) => match text::trim(record.get(column).unwrap_or("")) {
                "" => TableCell::Blank,
                text => {
                    TableCell::of_failure(text).unwrap_or_else(|| TableCell::Text(unguard(text)))
                }
            },
            RowCells::Typed(entries) => {
                entries.get(column).map_or(TableCell::Blank, |entry| entry.cell())
            }
        }
    }

    /// A cell as it is shown, without outer spaces or formula guard; empty past the end of the row.
    #[inline]
    pub fn get(&self, column: usize) -> &'a str {
        match self.cells {
            RowCells::Text(record, _) => unguard(text::trim(record.get(column).unwrap_or(""))),
            RowCells::Typed(entries) => entries.get(column).map_or("", |entry| entry.shown),
        }
    }

    /// What the file holds in this very cell: without its format, and nothing under a merged one.
    pub fn stored(&self, column: usize) -> &'a str {
        match self.cells {
            RowCells::Text(..) => self.get(column),
            RowCells::Typed(entries) => {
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
            RowCells::Text(record, _) => record.len(),
            RowCells::Typed(entries) => entries.len(),
        }
    }

    /// The record and its separator, if the row is of delimited text.
    #[inline]
    pub(super) fn delimited(&self) -> Option<(&'a StringRecord, u8)> {
        match self.cells {
            RowCells::Text(record, separator) => Some((record, separator)),
            RowCells::Typed(_) => None,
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
        if !LABELS.iter().any(|label| label.as_bytes()[..3].eq_ignore_ascii_case(start)) {
            return false;
        }
        let label = cell.split(['(', ':']).next().unwrap_or(cell);
        LABELS.contains(&super::plain_header(label).as_str())
    }
}
