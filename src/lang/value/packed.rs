//! Rows that take little memory.
//!
//! Most cells of a real table repeat: makes, colours, dates, blanks. So rows are packed in batches
//! that hold each value once, and a cell is two bytes that say which.

use super::Value;
use ecow::EcoString;
use std::rc::Rc;

#[derive(Debug)]
pub(super) struct Batch {
    pub values: Box<[Value]>,
    pub cells: Box<[u16]>,
    /// How a file spelt those values that print otherwise, such as `$900`; sorted by place.
    pub spellings: Box<[(u16, EcoString)]>,
}

impl Batch {
    #[inline]
    pub fn spelling(&self, place: u16) -> Option<&str> {
        let index = self.spellings.binary_search_by_key(&place, |(place, _)| *place).ok()?;
        Some(&self.spellings[index].1)
    }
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
