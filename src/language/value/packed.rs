//! Rows that take little memory.
//!
//! Most cells of a real table repeat: makes, colours, dates, blanks. So rows are packed in batches
//! that hold each value once, and a cell is two bytes that say which.

use super::Value;
use std::rc::Rc;

#[derive(Debug)]
pub(super) struct Batch {
    pub values: Box<[Value]>,
    pub cells: Box<[u16]>,
}

#[derive(Clone, Debug)]
pub(super) struct PackedRow {
    pub batch: Rc<Batch>,
    pub first_cell: usize,
}

impl PackedRow {
    #[inline]
    pub fn cell(&self, slot: usize) -> &Value {
        &self.batch.values[usize::from(self.batch.cells[self.first_cell + slot])]
    }
}
