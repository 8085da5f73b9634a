//! The typed cells of a workbook or of JSON, packed: all their text in one string, and eight bytes
//! more for each that is filled.

use super::cell::{BETWEEN, Cell};
use crate::error::{Error, Result};
use crate::limits;
use std::collections::BTreeMap;
use std::ops::Range;

#[derive(Default)]
pub struct Grid {
    text: String,
    slots: Vec<PackedCell>,
    lines: Vec<GridRow>,
    width: usize,
}

#[derive(Clone, Copy)]
struct PackedCell {
    /// Its text runs from the end of the slot before it to here.
    end: u32,
    column: u16,
    tag: u8,
    /// Whether it belongs to a cell further up, which is merged with this one.
    is_carried: bool,
}

struct GridRow {
    /// What a person knows the row by.
    number: u32,
    slots: Range<u32>,
}

impl Grid {
    pub fn len(&self) -> usize {
        self.lines.len()
    }

    pub fn width(&self) -> usize {
        self.width
    }

    /// Puts a row's cells in `cells`, with blanks in the gaps, and returns its number.
    pub fn load<'a>(&'a self, index: usize, cells: &mut Vec<Cell<'a>>) -> usize {
        let line = &self.lines[index];
        cells.clear();
        for at in line.slots.start as usize..line.slots.end as usize {
            let PackedCell { column, tag, is_carried, .. } = self.slots[at];
            let cell = Cell::unpack(tag, &self.text[self.span(at)]);
            cells.resize(column.into(), Cell::default());
            cells.push(if is_carried { Cell { stored: "", ..cell } } else { cell });
        }
        line.number as usize
    }

    fn span(&self, at: usize) -> Range<usize> {
        let start = at.checked_sub(1).map_or(0, |before| self.slots[before].end);
        start as usize..self.slots[at].end as usize
    }

    /// For a header that is only known once every row has been read.
    pub fn move_last_row_to_top(&mut self) {
        let moved = self.lines.len().min(1);
        self.lines.rotate_right(moved);
    }
}

/// A cell that is merged with those below it.
#[derive(Clone, Copy)]
struct Carried {
    slot: usize,
    last_row: usize,
}

#[derive(Default)]
pub struct GridBuilder {
    grid: Grid,
    /// By column.
    carried: BTreeMap<usize, Carried>,
    /// The first column of the latest row that is still free.
    next_column: usize,
    /// The empty cells between filled ones, which take time to read though no room.
    gaps: usize,
}

impl GridBuilder {
    /// Cells must come in reading order.
    pub fn push(&mut self, row: usize, column: usize, cell: Cell) -> Result<()> {
        self.push_merged(row, column, cell, row)
    }

    /// A cell that reaches down to `last_row` is in each of those rows that has a cell of its own.
    /// It is not repeated sideways, where it would make a title look like a row of the table.
    pub fn push_merged(
        &mut self,
        row: usize,
        column: usize,
        cell: Cell,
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
        if column < self.next_column {
            return Err(Error::new(format!("the cells of row {row} are out of order")));
        }
        self.carry_up_to(column)?;
        if self.carried.contains_key(&column) {
            // What lies hidden under a merged cell does not count.
            return Ok(());
        }
        let tag = cell.pack(&mut self.grid.text);
        if last_row > row {
            self.carried.insert(column, Carried { slot: self.grid.slots.len(), last_row });
        }
        self.end_cell(column, tag, false)
    }

    pub fn finish(mut self) -> Result<Grid> {
        self.carry_up_to(usize::MAX)?;
        self.grid.text.shrink_to_fit();
        self.grid.slots.shrink_to_fit();
        Ok(self.grid)
    }

    fn begin_row(&mut self, row: usize) -> Result<()> {
        let number = u32::try_from(row).map_err(|_| too_large())?;
        if self.grid.lines.last().is_none_or(|line| line.number != number) {
            self.carry_up_to(usize::MAX)?;
            self.carried.retain(|_, carried| carried.last_row >= row);
            let start = self.grid.slots.len() as u32;
            self.grid.lines.push(GridRow { number, slots: start..start });
            self.next_column = 0;
        }
        Ok(())
    }

    fn carry_up_to(&mut self, end: usize) -> Result<()> {
        while let Some((&column, carried)) = self.carried.range(self.next_column..end).next() {
            let tag = self.grid.slots[carried.slot].tag;
            let span = self.grid.span(carried.slot);
            self.grid.text.extend_from_within(span);
            self.end_cell(column, tag, true)?;
        }
        Ok(())
    }

    fn end_cell(&mut self, column: usize, tag: u8, is_carried: bool) -> Result<()> {
        let Grid { text, slots, lines, width } = &mut self.grid;
        *width = (*width).max(column + 1);
        self.gaps += column - self.next_column;
        self.next_column = column + 1;
        if text.len() + size_of_val(&slots[..]) + size_of_val(&lines[..]) + self.gaps > limits::FILE
        {
            return Err(too_large());
        }
        slots.push(PackedCell { end: text.len() as u32, column: column as u16, tag, is_carried });
        if let Some(line) = lines.last_mut() {
            line.slots.end += 1;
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
