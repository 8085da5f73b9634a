use super::{Bulk, Value};
use crate::error::{Error, Result};
use crate::text;
use ecow::EcoString;
use std::rc::Rc;

/// Field names, shared by the rows of a table.
pub type Columns = Rc<[EcoString]>;

/// Named values in a fixed order.
#[derive(Clone, Debug)]
pub struct Record {
    columns: Columns,
    values: Vec<Value>,
    pub(super) bulk: Bulk,
}

impl Record {
    pub fn new(columns: Columns, values: Vec<Value>) -> Result<Self> {
        debug_assert_eq!(columns.len(), values.len());
        let mut bulk = values.iter().try_fold(Bulk::EMPTY, Bulk::with)?;
        bulk.weight += columns.iter().map(EcoString::len).sum::<usize>();
        Ok(Self { columns, values, bulk })
    }

    pub fn columns(&self) -> &Columns {
        &self.columns
    }

    pub fn fields(&self) -> impl Iterator<Item = (&EcoString, &Value)> {
        self.columns.iter().zip(&self.values)
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.fields().find(|(column, _)| *column == name).map(|(_, value)| value)
    }

    /// Changes a field, or adds it at the end.
    pub fn set(&mut self, name: &str, value: Value) -> Result<()> {
        match self.columns.iter().position(|column| column == name) {
            Some(index) => {
                self.bulk = self.bulk.without(&self.values[index]).with(&value)?;
                self.values[index] = value;
            }
            None => {
                self.bulk = self.bulk.with(&value)?.with(&name.into())?;
                self.columns = self.columns.iter().cloned().chain([name.into()]).collect();
                self.values.push(value);
            }
        }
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
            return self.values == other.values;
        }
        self.values.len() == other.values.len()
            && self.fields().all(|(name, value)| other.get(name) == Some(value))
    }
}
