//! Builds batches from cells that come with a row and a column, as in a workbook, JSON or a
//! pipeline.

use super::batch::{Batch, CellSpan, Exact, Packed, RowEntry};
use super::cell::{BETWEEN, RawCell};
use crate::error::{Error, Result};
use crate::limits;
use std::collections::BTreeMap;

/// About how many bytes of cells go into one batch.
const BATCH_BYTES: usize = 1 << 20;
/// A new batch starts with at least this many rows, so that the last batch shows how the table
/// ends.
const LEAST_ROWS: usize = 200;

#[derive(Clone, Default)]
pub struct Grid {
    pub batches: Vec<Batch>,
    /// The number of cells in the widest row.
    pub width: usize,
    /// The names of the columns, for JSON and pipelines, where the names are not in a row.
    pub names: Option<Vec<String>>,
    /// Whether the sheet has rows or columns that a spreadsheet does not show.
    pub has_hidden_cells: bool,
}

/// A cell that is merged with the cells below it.
struct Carried {
    /// The text and the tag that `RawCell::pack` gave the cell.
    text: String,
    tag: u8,
    last_row: usize,
}

pub struct GridBuilder {
    grid: Grid,
    noun: &'static str,
    cells: Packed,
    entries: Vec<RowEntry>,
    /// The number of bytes in the finished batches.
    size: usize,
    /// The merged cells that reach down into later rows, by column.
    carried: BTreeMap<usize, Carried>,
}

impl Default for GridBuilder {
    fn default() -> Self {
        Self::new("line")
    }
}

impl GridBuilder {
    /// `noun` is what a message calls a row.
    pub fn new(noun: &'static str) -> Self {
        let (grid, cells, entries, carried) = Default::default();
        Self { grid, noun, cells, entries, size: 0, carried }
    }

    /// Adds a cell. Cells must be added in reading order.
    pub fn push(&mut self, row: usize, column: usize, cell: RawCell) -> Result<()> {
        self.push_merged(row, column, cell, row)
    }

    /// Adds a cell that is not blank, with the value that it stands for.
    pub fn push_exact(
        &mut self,
        row: usize,
        column: usize,
        cell: RawCell,
        value: Exact,
    ) -> Result<()> {
        self.push(row, column, cell)?;
        self.cells.values.resize(self.cells.spans.len() - 1, Exact::None);
        self.cells.values.push(value);
        Ok(())
    }

    /// Adds a cell that is merged down to `last_row`. The cell is repeated in each of those rows
    /// that has some cell of its own. It is not repeated sideways, because that would make a title
    /// look like a row of the table.
    pub fn push_merged(
        &mut self,
        row: usize,
        column: usize,
        cell: RawCell,
        last_row: usize,
    ) -> Result<()> {
        if cell.stored.is_empty() {
            return Ok(());
        }
        if column >= limits::COLUMNS + limits::ADDED_COLUMNS {
            return Err(too_wide(format_args!("row {row}")));
        }
        if cell.shown.contains(BETWEEN) || cell.stored.contains(BETWEEN) {
            let column = column + 1;
            return Err(Error::new(format!("row {row} has a NUL character in column {column}")));
        }
        self.begin_row(row)?;
        if column < self.next_column() {
            return Err(Error::new(format!("the cells of row {row} are out of order")));
        }
        self.carry_up_to(column)?;
        if self.carried.contains_key(&column) {
            // Ignore a cell that is hidden under a merged cell.
            return Ok(());
        }
        if last_row > row {
            let mut text = String::new();
            let tag = RawCell { stored: "", ..cell }.pack(&mut text);
            self.carried.insert(column, Carried { text, tag, last_row });
        }
        let start = self.cells.text.len();
        let tag = cell.pack(&mut self.cells.text);
        self.end_cell(column, start, tag)
    }

    pub fn finish(mut self) -> Result<Grid> {
        self.carry_up_to(usize::MAX)?;
        self.grid.batches.push(Batch::new(self.cells, self.entries, self.noun));
        Ok(self.grid)
    }

    fn next_column(&self) -> usize {
        self.entries.last().map_or(0, |entry| entry.width as usize)
    }

    fn open_bytes(&self) -> usize {
        self.cells.text.len() + size_of_val(&self.cells.spans[..])
    }

    fn begin_row(&mut self, row: usize) -> Result<()> {
        let number = u32::try_from(row).map_err(|_| too_large())?;
        let latest = self.entries.last().map(|entry| entry.number);
        if latest != Some(number) {
            self.carry_up_to(usize::MAX)?;
            self.carried.retain(|_, carried| carried.last_row >= row);
            if self.open_bytes() > BATCH_BYTES && self.entries.len() > 2 * LEAST_ROWS {
                self.close_batch();
            }
            let follows_gap = latest.is_some_and(|latest| number > latest + 1);
            let first = self.cells.spans.len() as u32;
            self.entries.push(RowEntry { number, first, follows_gap, ..RowEntry::default() });
        }
        Ok(())
    }

    /// Makes a batch of all but the last few rows, which start the next one.
    fn close_batch(&mut self) {
        let mut entries = self.entries.split_off(self.entries.len() - LEAST_ROWS);
        let first = entries[0].first;
        let mut spans = self.cells.spans.split_off(first as usize);
        let start = spans[0].start;
        spans.iter_mut().for_each(|span| span.start -= start);
        entries.iter_mut().for_each(|entry| entry.first -= first);
        let values = self.cells.values.split_off(self.cells.values.len().min(first as usize));
        let cells = Packed { text: self.cells.text.split_off(start as usize), spans, values };
        self.size += self.open_bytes();
        let mut full = std::mem::replace(&mut self.cells, cells);
        full.text.shrink_to_fit();
        full.spans.shrink_to_fit();
        self.grid.batches.push(Batch::new(
            full,
            std::mem::replace(&mut self.entries, entries),
            self.noun,
        ));
    }

    fn carry_up_to(&mut self, end: usize) -> Result<()> {
        while let Some((&column, carried)) = self.carried.range(self.next_column()..end).next() {
            let start = self.cells.text.len();
            self.cells.text += &carried.text;
            self.end_cell(column, start, carried.tag)?;
        }
        Ok(())
    }

    fn end_cell(&mut self, column: usize, start: usize, tag: u8) -> Result<()> {
        let end = self.cells.text.len();
        if self.size + self.open_bytes() > limits::FILE || end - start >= limits::TEXT {
            return Err(too_large());
        }
        let blanks =
            std::iter::repeat_n(CellSpan::new(start, start, 0), column - self.next_column());
        self.cells.spans.extend(blanks.chain([CellSpan::new(start, end, tag)]));
        self.grid.width = self.grid.width.max(column + 1);
        if let Some(entry) = self.entries.last_mut() {
            entry.width = column as u32 + 1;
        }
        Ok(())
    }
}

pub fn too_large() -> Error {
    Error::new(format!("it unpacks to more than the limit of {}", limits::size(limits::FILE)))
        .help("split it into smaller files")
}

pub fn too_wide(place: impl std::fmt::Display) -> Error {
    Error::new(format!("{place} has more than {} columns", limits::COLUMNS))
        .help("delete the columns that you do not need")
}
