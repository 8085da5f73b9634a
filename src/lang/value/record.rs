//! A record, which shares its list of field names with the other rows of its table.

use super::{Columns, Hint, Size, Value};
use crate::error::{Error, Result};
use crate::text;
use ecow::EcoString;

/// Named values in a fixed order.
#[derive(Clone, Debug)]
pub struct Record {
    columns: Columns,
    /// One value for each name. A row of a file may have a second run of the same length, with the
    /// file's spelling of each value, or `Nothing` where the value prints as it was spelt.
    values: Vec<Value>,
    pub(super) size: Size,
}

impl Record {
    pub fn new(columns: Columns, values: Vec<Value>) -> Result<Self> {
        let record = Self::unchecked(columns, values);
        record.size.checked()?;
        Ok(record)
    }

    /// Makes a record without checking the limits on size. Use it only for a part of a value that
    /// is already within them.
    pub(super) fn unchecked(columns: Columns, values: Vec<Value>) -> Self {
        Self { size: Self::measure(&columns, &values), columns, values }
    }

    pub(super) fn spell<'a>(&mut self, spellings: impl Iterator<Item = Option<&'a str>>) {
        self.values.extend(spellings.map(Value::from));
    }

    fn measure(columns: &Columns, values: &[Value]) -> Size {
        assert_eq!(columns.len(), values.len());
        let mut size = Size::EMPTY;
        for value in values {
            size = size.holding(Size::of(value), 1);
        }
        size.plus_bytes(columns.bytes())
    }

    pub fn columns(&self) -> &Columns {
        &self.columns
    }

    pub fn values(&self) -> impl ExactSizeIterator<Item = &Value> {
        self.values[..self.columns.len()].iter()
    }

    pub fn fields(&self) -> impl Iterator<Item = (&EcoString, &Value)> {
        self.columns.iter().zip(self.values())
    }

    /// The fields as a table with the columns `key` and `value`.
    pub fn pairs(&self) -> Result<Value> {
        let pair = |(key, value): (&EcoString, &Value)| vec![key.clone().into(), value.clone()];
        Value::table(&["key", "value"], self.fields().map(pair))
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.columns.slot(name).map(|slot| self.value(slot))
    }

    pub fn get_by_hint(&self, name: &EcoString, hint: &Hint) -> Option<&Value> {
        self.columns.slot_by_hint(name, hint).map(|slot| self.value(slot))
    }

    pub fn value(&self, slot: usize) -> &Value {
        &self.values[slot]
    }

    /// How the file spelt the value at `slot`, if that differs from how the value prints.
    pub fn spelling(&self, slot: usize) -> Option<&str> {
        if let Value::Text(text) = self.values.get(self.columns.len() + slot)? {
            Some(text)
        } else {
            None
        }
    }

    /// The values, for changing. Any spellings are dropped. The caller must update `size`.
    pub(super) fn values_mut(&mut self) -> &mut Vec<Value> {
        if self.values.len() > self.columns.len() {
            self.forget_spellings();
        }
        &mut self.values
    }

    #[cold]
    fn forget_spellings(&mut self) {
        self.values.truncate(self.columns.len());
    }

    /// Adds a field that the record lacks. The caller must update `size`.
    pub(super) fn push(&mut self, name: EcoString, value: Value) {
        self.values_mut().push(value);
        self.columns.push(name);
    }

    pub fn remove(&mut self, slot: usize) -> Result<()> {
        let removed = self.values_mut().remove(slot);
        let field = Size::of(&removed).plus_bytes(self.columns[slot].len());
        self.columns.remove(slot);
        self.size = match field.depth {
            0 => self.size.without(field),
            _ => Self::measure(&self.columns, &self.values),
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
