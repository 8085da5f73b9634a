use super::packed::PackedRow;
use super::{Bulk, Columns, Hint, Value};
use crate::error::{Error, Result};
use crate::text;
use ecow::EcoString;

/// Named values in a fixed order.
#[derive(Clone, Debug)]
pub struct Record {
    columns: Columns,
    cells: Storage,
    pub(super) bulk: Bulk,
}

#[derive(Clone, Debug)]
enum Storage {
    Own(Vec<Value>),
    /// Kept with the neighbouring rows of its table, until it is changed.
    Packed(PackedRow),
}

impl Record {
    #[inline]
    pub fn new(columns: Columns, values: Vec<Value>) -> Result<Self> {
        let bulk = Self::measure(&columns, &values)?;
        Ok(Self { columns, cells: Storage::Own(values), bulk })
    }

    pub(super) fn packed(columns: Columns, row: PackedRow, bulk: Bulk) -> Self {
        Self { columns, cells: Storage::Packed(row), bulk }
    }

    pub(super) fn packed_row(&self) -> Option<&PackedRow> {
        if let Storage::Packed(row) = &self.cells { Some(row) } else { None }
    }

    #[inline]
    fn measure(columns: &Columns, values: &[Value]) -> Result<Bulk> {
        debug_assert_eq!(columns.len(), values.len());
        let mut bulk = Bulk::EMPTY;
        for value in values {
            bulk = bulk.holding(Bulk::of(value), 1);
        }
        Ok(bulk.checked()?.plus_bytes(columns.bytes()))
    }

    pub fn columns(&self) -> &Columns {
        &self.columns
    }

    pub fn values(&self) -> impl ExactSizeIterator<Item = &Value> {
        (0..self.columns.len()).map(|slot| self.value(slot))
    }

    pub fn fields(&self) -> impl Iterator<Item = (&EcoString, &Value)> {
        self.columns.iter().zip(self.values())
    }

    /// Its fields as rows of `key` and `value`.
    pub fn pairs(&self) -> Result<Value> {
        let pair = |(key, value): (&EcoString, &Value)| vec![key.clone().into(), value.clone()];
        Value::table(&["key", "value"], self.fields().map(pair))
    }

    #[inline]
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.columns.slot(name).map(|slot| self.value(slot))
    }

    #[inline]
    pub fn get_by_hint(&self, name: &EcoString, hint: &Hint) -> Option<&Value> {
        self.columns.slot_by_hint(name, hint).map(|slot| self.value(slot))
    }

    /// The value of the column at `slot`.
    #[inline]
    pub fn value(&self, slot: usize) -> &Value {
        match &self.cells {
            Storage::Own(values) => &values[slot],
            Storage::Packed(row) => row.cell(slot),
        }
    }

    /// How a file spelt the value at `slot`, if it prints otherwise.
    #[inline]
    pub fn spelling(&self, slot: usize) -> Option<&str> {
        let row = self.packed_row()?;
        row.batch.spelling(row.batch.cells[row.first_cell + slot])
    }

    /// The caller keeps `bulk` true.
    #[inline]
    pub(super) fn values_mut(&mut self) -> &mut Vec<Value> {
        if let Storage::Packed(_) = self.cells {
            self.unpack();
        }
        match &mut self.cells {
            Storage::Own(values) => values,
            Storage::Packed(_) => unreachable!("the row was just unpacked"),
        }
    }

    #[cold]
    fn unpack(&mut self) {
        self.cells = Storage::Own(self.values().cloned().collect());
    }

    /// Adds a field that the record lacks. The caller keeps `bulk` true.
    pub(super) fn push(&mut self, name: EcoString, value: Value) {
        self.values_mut().push(value);
        self.columns.push(name);
    }

    pub fn remove(&mut self, slot: usize) -> Result<()> {
        let removed = self.values_mut().remove(slot);
        let field = Bulk::of(&removed).plus_bytes(self.columns[slot].len());
        self.columns.remove(slot);
        self.bulk = match field.depth {
            0 => self.bulk.without(field),
            _ => Self::measure(&self.columns.clone(), self.values_mut())?,
        };
        Ok(())
    }

    /// The error for a `name` that is not among `columns`; `noun` is "column" or "field".
    pub fn unknown(noun: &str, name: &str, columns: &[EcoString]) -> Error {
        Error::new(format!("there is no {noun} {}", text::quoted(name)))
            .maybe_help(text::did_you_mean(name, columns))
            .maybe_help(
                (!columns.is_empty())
                    .then(|| format!("the {noun}s are {}", text::some_of(columns, 20, ", "))),
            )
    }
}

/// The order of the fields makes no difference.
impl PartialEq for Record {
    fn eq(&self, other: &Self) -> bool {
        if self.columns == other.columns {
            return self.values().eq(other.values());
        }
        self.columns.len() == other.columns.len()
            && self.fields().all(|(name, value)| other.get(name) == Some(value))
    }
}
