use super::{Bulk, Columns, Value};
use crate::error::{Error, Result};
use crate::limits;
use ecow::EcoString;
use indexmap::IndexSet;

#[derive(Clone, Debug)]
pub struct List {
    items: Vec<Value>,
    /// The columns to assume when there are no rows to read them from.
    heading: Option<Columns>,
    pub(super) bulk: Bulk,
}

impl List {
    pub fn new(heading: Option<Columns>, items: impl IntoIterator<Item = Value>) -> Result<Self> {
        let mut list = Self { items: Vec::new(), heading, bulk: Bulk::EMPTY };
        list.extend(items)?;
        Ok(list)
    }

    /// Other rows of the same table.
    pub fn with_items(&self, items: impl IntoIterator<Item = Value>) -> Result<Value> {
        let mut list = Self::new(None, items)?;
        if list.items.is_empty() {
            list.heading = self.columns();
        }
        Ok(list.into())
    }

    pub fn items(&self) -> &[Value] {
        &self.items
    }

    pub fn push(&mut self, item: Value) -> Result<()> {
        if self.items.len() >= limits::LIST {
            return Err(too_long());
        }
        self.bulk = self.bulk.with(&item)?;
        self.items.push(item);
        Ok(())
    }

    /// Adds all of `items`, or none.
    pub fn extend(&mut self, items: impl IntoIterator<Item = Value>) -> Result<()> {
        let (mut items, length, bulk) = (items.into_iter(), self.items.len(), self.bulk);
        if length.saturating_add(items.size_hint().0) > limits::LIST {
            return Err(too_long());
        }
        self.items.reserve(items.size_hint().0);
        items.try_for_each(|item| self.push(item)).inspect_err(|_| {
            self.items.truncate(length);
            self.bulk = bulk;
        })
    }

    pub fn replace(&mut self, index: usize, item: Value) -> Result<()> {
        self.bulk = self.bulk.without(&self.items[index]).with(&item)?;
        self.items[index] = item;
        Ok(())
    }

    /// Every column that a row has, if this is a table.
    pub fn columns(&self) -> Option<Columns> {
        let Some(first) = self.items.first() else { return self.heading.clone() };
        let Value::Record(first) = first else { return None };
        let mut columns: IndexSet<&EcoString> = first.columns().iter().collect();
        for item in &self.items {
            let Value::Record(row) = item else { return None };
            if !Columns::ptr_eq(row.columns(), first.columns()) {
                columns.extend(row.columns().iter());
            }
        }
        Some(columns.into_iter().cloned().collect())
    }
}

fn too_long() -> Error {
    Error::new(format!("a list cannot have more than {} items", limits::LIST))
}
