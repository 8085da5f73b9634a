//! Building a table whose rows take little memory.
//!
//! Most cells of a real table repeat: makes, colours, dates, blanks. So rows are packed in batches
//! that hold each value once, and a cell is two bytes that say which.

use super::{Bulk, Columns, List, Record, Value};
use crate::error::Result;
use std::hash::BuildHasher;
use std::rc::Rc;

/// One row keeps its whole batch alive, so batches are small.
const CELLS_IN_BATCH: usize = 1 << 13;
/// How many values of a batch are remembered, to notice when one comes again.
const REMEMBERED: usize = 1 << 10;

#[derive(Debug)]
struct Batch {
    values: Box<[Value]>,
    cells: Box<[u16]>,
}

#[derive(Clone, Debug)]
pub(super) struct Row {
    batch: Rc<Batch>,
    first_cell: usize,
}

impl Row {
    #[inline]
    pub fn cell(&self, slot: usize) -> &Value {
        &self.batch.values[usize::from(self.batch.cells[self.first_cell + slot])]
    }
}

/// A table in the making. It has its columns whether or not it gets rows.
pub struct TableBuilder {
    table: List,
    columns: Columns,
    values: Vec<Value>,
    cells: Vec<u16>,
    /// One for each row of the batch.
    bulks: Vec<Bulk>,
    /// By hash, a place in `values` that may hold an equal value.
    recent: [u16; REMEMBERED],
}

impl TableBuilder {
    pub fn new(columns: Columns) -> Self {
        Self {
            table: List::headed(columns.clone()),
            columns,
            values: Vec::new(),
            cells: Vec::new(),
            bulks: Vec::new(),
            recent: [0; REMEMBERED],
        }
    }

    /// `row` has a value for each column.
    pub fn push(&mut self, row: Vec<Value>) -> Result<()> {
        if !(1..=CELLS_IN_BATCH).contains(&self.columns.len()) {
            return self.table.push(Record::new(self.columns.clone(), row)?.into());
        }
        self.bulks.push(Record::measure(&self.columns, &row)?);
        for value in row {
            let place = self.place_of(value);
            self.cells.push(place);
        }
        if self.cells.len() >= CELLS_IN_BATCH { self.end_batch() } else { Ok(()) }
    }

    pub fn finish(mut self) -> Result<Value> {
        self.end_batch()?;
        Ok(self.table.into())
    }

    fn place_of(&mut self, value: Value) -> u16 {
        let hasher = foldhash::fast::FixedState::default();
        let hash = match &value {
            Value::Text(text) => hasher.hash_one(text.as_str()),
            Value::Int(int) => hasher.hash_one(int),
            Value::Decimal(decimal) => hasher.hash_one(decimal.mantissa()),
            Value::Bool(truth) => 1 + u64::from(*truth),
            Value::Nothing | Value::List(_) | Value::Record(_) => 0,
        };
        let place = &mut self.recent[hash as usize % REMEMBERED];
        if !self.values.get(usize::from(*place)).is_some_and(|known| is_copy(known, &value)) {
            *place = self.values.len() as u16;
            self.values.push(value);
        }
        *place
    }

    fn end_batch(&mut self) -> Result<()> {
        let values = self.values.drain(..).collect();
        let cells = self.cells.drain(..).collect();
        let batch = Rc::new(Batch { values, cells });
        for (index, bulk) in self.bulks.drain(..).enumerate() {
            let row = Row { batch: batch.clone(), first_cell: index * self.columns.len() };
            self.table.push(Record::packed(self.columns.clone(), row, bulk).into())?;
        }
        Ok(())
    }
}

/// Stricter than `==`, for which `1` and `1.0` are the same although they print differently.
fn is_copy(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Decimal(a), Value::Decimal(b)) => a.serialize() == b.serialize(),
        (Value::Decimal(_) | Value::List(_) | Value::Record(_), _) | (_, Value::Decimal(_)) => {
            false
        }
        _ => a == b,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::value::{number, path};

    #[test]
    fn packed_rows_hold_and_change_as_other_records_do() {
        let row = |n: usize| {
            let one = number::parse(["1", "1.0", "1.00"][n % 3]).unwrap();
            vec![n.into(), one, format!("text {}", n % 700).into(), Value::list([n % 2]).unwrap()]
        };
        let names = ["n", "one", "text", "list"];
        let records = (0..9000).map(|n| Value::record(names.into_iter().zip(row(n))).unwrap());
        let mut tables = [Value::table(&names, (0..9000).map(row)), Value::list(records)];
        for table in tables.iter_mut().flatten() {
            path::set(table, &[Value::Int(5), "text".into()], "changed".into()).unwrap();
            path::set(table, &[Value::Int(6), "new".into()], true.into()).unwrap();
        }
        let [packed, plain] = tables.map(Result::unwrap);
        assert_eq!(packed.to_string(), plain.to_string());
        assert_eq!(Bulk::of(&packed).weight, Bulk::of(&plain).weight);
    }
}
