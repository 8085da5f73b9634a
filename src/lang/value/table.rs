//! Building a table of packed rows.

use super::packed::{Batch, PackedRow};
use super::{Bulk, Columns, List, Record, Value};
use crate::error::Result;
use crate::text::same_word;
use ecow::EcoString;
use std::hash::{BuildHasher, Hash};
use std::rc::Rc;

/// One row keeps its whole batch alive, so batches are small.
const CELLS_IN_BATCH: usize = 1 << 13;
/// How many values of a batch are remembered, to notice when one comes again.
const REMEMBERED: usize = 1 << 10;

/// Where the values of another table's batch were put, so that each is looked at only once.
#[derive(Default)]
struct Copies {
    source: Option<Rc<Batch>>,
    /// By a value's place in the source: the round in which it was copied, and its new place.
    places: Vec<(u32, u16)>,
    /// A sorted table changes its source with every row, so forgetting must cost nothing.
    round: u32,
}

impl Copies {
    /// Whether it was the source already.
    #[inline]
    fn take_from(&mut self, batch: &Rc<Batch>) -> bool {
        let is_same = self.source.as_ref().is_some_and(|source| Rc::ptr_eq(source, batch));
        if !is_same {
            self.source = Some(batch.clone());
            self.round += 1;
            self.places.resize(self.places.len().max(batch.values.len()), (0, 0));
        }
        is_same
    }

    #[inline]
    fn get(&self, old: u16) -> Option<u16> {
        let (round, place) = self.places[usize::from(old)];
        (round == self.round).then_some(place)
    }

    fn set(&mut self, old: u16, place: u16) {
        self.places[usize::from(old)] = (self.round, place);
    }
}

/// A place in the batch, and part of the hash of what was put there.
#[derive(Clone, Copy, Default)]
struct Recent {
    mark: u16,
    place: u16,
}

/// A table in the making. It has its columns whether or not it gets rows.
pub struct TableBuilder {
    table: List,
    columns: Columns,
    values: Vec<Value>,
    cells: Vec<u16>,
    spellings: Vec<(u16, EcoString)>,
    /// One for each finished row of the batch.
    bulks: Vec<Bulk>,
    /// Of the row in the making, without its names.
    bulk: Bulk,
    /// By hash, where an equal value may be.
    recent: [Recent; REMEMBERED],
    copies: Copies,
}

impl TableBuilder {
    pub fn new(columns: Columns) -> Self {
        Self {
            table: List::headed(columns.clone()),
            columns,
            values: Vec::new(),
            cells: Vec::new(),
            spellings: Vec::new(),
            bulks: Vec::new(),
            bulk: Bulk::EMPTY,
            recent: [Recent::default(); REMEMBERED],
            copies: Copies::default(),
        }
    }

    /// `row` has a value for each column.
    #[inline]
    pub fn push(&mut self, row: impl IntoIterator<Item = Value>) -> Result<()> {
        for value in row {
            self.add(value);
        }
        self.end_row()
    }

    /// Like `push`, for a row whose first columns are all those of `start`, in their order.
    pub fn push_extended(
        &mut self,
        start: &Record,
        rest: impl IntoIterator<Item = Value>,
    ) -> Result<()> {
        let Some(row) = start.packed_row().filter(|_| self.packs()) else {
            return self.push(start.values().cloned().chain(rest));
        };
        // Within a run of rows from one batch, equal values have one place already.
        let is_in_run = self.copies.take_from(&row.batch);
        for &old in &row.batch.cells[row.first_cell..][..start.columns().len()] {
            let place = self.copies.get(old).unwrap_or_else(|| {
                let value = row.batch.values[usize::from(old)].clone();
                let place = match row.batch.spelling(old) {
                    Some(spelling) => self.spelt_place(value, spelling),
                    None if is_in_run => self.new_place(value),
                    None => self.place_of(value),
                };
                self.copies.set(old, place);
                place
            });
            self.cells.push(place);
        }
        self.bulk = start.bulk.without(Bulk { depth: 0, weight: start.columns().bytes() as u32 });
        self.push(rest)
    }

    /// Gives the row in the making its next cell.
    #[inline]
    pub fn add(&mut self, value: Value) {
        if !self.packs() {
            return self.values.push(value);
        }
        self.bulk = self.bulk.holding(Bulk::of(&value), 1);
        let place = self.place_of(value);
        self.cells.push(place);
    }

    /// Like `add`, for a value that a file spelt otherwise than it prints.
    pub fn add_spelt(&mut self, value: Value, spelling: &str) {
        if !self.packs() {
            return self.add(value);
        }
        self.bulk = self.bulk.holding(Bulk::of(&value), 1);
        let place = self.spelt_place(value, spelling);
        self.cells.push(place);
    }

    /// Like `add`, for a cell of another row, which keeps its spelling.
    #[inline]
    pub fn add_cell(&mut self, row: &Record, slot: Option<usize>) {
        let value = slot.map(|slot| row.value(slot).clone()).unwrap_or_default();
        match slot.and_then(|slot| row.spelling(slot)) {
            Some(spelling) => self.add_spelt(value, spelling),
            None => self.add(value),
        }
    }

    /// Like `add`, but text that came lately is not copied again.
    #[inline]
    pub fn add_text(&mut self, text: &str) {
        if !self.packs() {
            return self.add(text.into());
        }
        self.bulk = self.bulk.holding(Bulk::PLAIN.plus_bytes(text.len()), 1);
        let is_it = |known: &Value| matches!(known, Value::Text(known) if same_word(known, text));
        let place = self.recall(hash(text), is_it).unwrap_or_else(|| self.new_place(text.into()));
        self.cells.push(place);
    }

    #[inline]
    pub fn end_row(&mut self) -> Result<()> {
        if !self.packs() {
            let record = Record::new(self.columns.clone(), std::mem::take(&mut self.values))?;
            return self.table.push(record.into());
        }
        let bulk = std::mem::replace(&mut self.bulk, Bulk::EMPTY);
        self.bulks.push(bulk.checked()?.plus_bytes(self.columns.bytes()));
        debug_assert_eq!(self.cells.len(), self.bulks.len() * self.columns.len());
        if self.cells.len() >= CELLS_IN_BATCH { self.end_batch() } else { Ok(()) }
    }

    pub fn finish(mut self) -> Result<Value> {
        self.end_batch()?;
        Ok(self.table.into())
    }

    #[inline]
    fn packs(&self) -> bool {
        (1..=CELLS_IN_BATCH).contains(&self.columns.len())
    }

    #[inline]
    fn place_of(&mut self, value: Value) -> u16 {
        let hash = match &value {
            Value::Text(text) => hash(text.as_str()),
            Value::Int(int) => hash(int),
            Value::Decimal(decimal) => hash(decimal.mantissa()),
            Value::Bool(truth) => 1 + u64::from(*truth),
            Value::Nothing | Value::List(_) | Value::Record(_) => 0,
        };
        self.recall(hash, |known| is_copy(known, &value)).unwrap_or_else(|| self.new_place(value))
    }

    fn spelt_place(&mut self, value: Value, spelling: &str) -> u16 {
        self.recall(!hash(spelling), |known| is_copy(known, &value)).unwrap_or_else(|| {
            self.spellings.push((self.values.len() as u16, spelling.into()));
            self.new_place(value)
        })
    }

    /// If the value is not found, the next place is remembered for it.
    #[inline]
    fn recall(&mut self, hash: u64, is_it: impl Fn(&Value) -> bool) -> Option<u16> {
        let mark = (hash >> 48) as u16;
        let recent = &mut self.recent[hash as usize % REMEMBERED];
        if recent.mark == mark && self.values.get(usize::from(recent.place)).is_some_and(is_it) {
            return Some(recent.place);
        }
        *recent = Recent { mark, place: self.values.len() as u16 };
        None
    }

    #[inline]
    fn new_place(&mut self, value: Value) -> u16 {
        self.values.push(value);
        (self.values.len() - 1) as u16
    }

    fn end_batch(&mut self) -> Result<()> {
        self.copies.source = None;
        let values = self.values.drain(..).collect();
        let cells = self.cells.drain(..).collect();
        let spellings = self.spellings.drain(..).collect();
        let batch = Rc::new(Batch { values, cells, spellings });
        for (index, bulk) in self.bulks.drain(..).enumerate() {
            let row = PackedRow { batch: batch.clone(), first_cell: index * self.columns.len() };
            self.table.push(Record::packed(self.columns.clone(), row, bulk).into())?;
        }
        Ok(())
    }
}

#[inline]
fn hash(value: impl Hash) -> u64 {
    foldhash::fast::FixedState::default().hash_one(value)
}

/// Stricter than `==`, for which `1` and `1.0` are the same although they print differently.
#[inline]
fn is_copy(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => a == b,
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
    use crate::lang::value::{number, path};

    #[test]
    fn an_extended_row_is_the_same_as_one_made_whole() {
        let row = |n: usize| vec![n.into(), format!("text {}", n % 70).into()];
        let source = Value::table(&["n", "text"], (0..9000).map(row)).unwrap();
        let mut extended =
            TableBuilder::new(["n", "text", "more"].into_iter().map(Into::into).collect());
        let order = || (0..9000).chain((0..9000).map(|n| n * 4001 % 9000));
        for n in order() {
            let Value::Record(start) = &source.items()[n] else { unreachable!() };
            extended.push_extended(start, [(n % 3).into()]).unwrap();
        }
        let extended = extended.finish().unwrap();
        let rows = order().map(|n| [row(n), vec![(n % 3).into()]].concat());
        let whole = Value::table(&["n", "text", "more"], rows).unwrap();
        assert_eq!(extended, whole);
        assert_eq!(Bulk::of(&extended).weight, Bulk::of(&whole).weight);
    }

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
