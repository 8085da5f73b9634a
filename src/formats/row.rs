//! Going through the rows of a source.

use super::cell::Cell;
use super::delimited::Records;
use super::grid::Grid;
use std::ops::Range;

/// Where a row is, as a person would look for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub number: usize,
    /// `line`, `record` or `row`.
    pub noun: &'static str,
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} {}", self.noun, self.number)
    }
}

pub enum Cursor<'a> {
    Text(Box<Records<'a>>),
    Grid { grid: &'a Grid, rows: Range<usize>, cells: Vec<Cell<'a>> },
}

impl Cursor<'_> {
    /// The next row that is not empty.
    pub fn next(&mut self) -> Option<SourceRow<'_>> {
        match self {
            Self::Text(records) => {
                records.advance()?;
                Some(SourceRow { number: records.line, cells: Cells::Text(records) })
            }
            Self::Grid { grid, rows, cells } => loop {
                let number = grid.load(rows.next()?, cells);
                if cells.iter().any(|cell| !cell.stored.is_empty()) {
                    return Some(SourceRow { number, cells: Cells::Typed(cells) });
                }
            },
        }
    }
}

pub struct SourceRow<'a> {
    pub number: usize,
    cells: Cells<'a>,
}

#[derive(Clone, Copy)]
enum Cells<'a> {
    Text(&'a Records<'a>),
    Typed(&'a [Cell<'a>]),
}

impl<'a> SourceRow<'a> {
    /// Blank past the end of the row.
    pub fn cell(&self, column: usize) -> Cell<'a> {
        match self.cells {
            Cells::Text(records) => records.cell(column),
            Cells::Typed(cells) => cells.get(column).copied().unwrap_or_default(),
        }
    }

    pub fn texts(&self) -> impl Iterator<Item = &'a str> {
        (0..self.width()).map(|column| self.cell(column).trimmed())
    }

    pub fn filled(&self) -> impl Iterator<Item = &'a str> {
        self.texts().filter(|cell| !cell.is_empty())
    }

    pub fn width(&self) -> usize {
        match self.cells {
            Cells::Text(records) => records.width(),
            Cells::Typed(cells) => cells.len(),
        }
    }

    pub fn starts_quoted(&self) -> bool {
        self.record().is_some_and(Records::starts_quoted)
    }

    pub(super) fn record(&self) -> Option<&'a Records<'a>> {
        if let Cells::Text(records) = self.cells { Some(records) } else { None }
    }
}
