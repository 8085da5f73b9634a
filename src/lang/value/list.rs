use super::{Bulk, Columns, Value};
use crate::error::{Error, Result};
use crate::limits;
use ecow::EcoString;
use indexmap::IndexSet;
use std::ops::Range;
use std::rc::Rc;

#[derive(Clone, Debug)]
pub struct List {
    /// Whoever changes these keeps `bulk` true.
    pub(super) items: Vec<Value>,
    /// The columns to assume when there are no rows to read them from.
    heading: Option<Columns>,
    pub(super) bulk: Bulk,
}

impl List {
    pub fn new(items: impl IntoIterator<Item = Value>) -> Result<Self> {
        let mut list = Self { items: Vec::new(), heading: None, bulk: Bulk::EMPTY };
        list.extend(items)?;
        Ok(list)
    }

    /// A table without rows.
    pub(super) fn headed(columns: Columns) -> Self {
        Self { items: Vec::new(), heading: Some(columns), bulk: Bulk::EMPTY }
    }

    /// Other rows of the same table.
    pub fn with_items(&self, items: impl IntoIterator<Item = Value>) -> Result<Value> {
        let mut list = Self::new(items)?;
        if list.items.is_empty() {
            list.heading = self.columns();
        }
        Ok(list.into())
    }

    #[inline]
    pub fn items(&self) -> &[Value] {
        &self.items
    }

    #[inline]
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
        let items = items.into_iter();
        let length = self.items.len();
        let expected = items.size_hint().0;
        if length.saturating_add(expected) > limits::LIST {
            return Err(too_long());
        }
        if length == 0 {
            self.items.reserve_exact(expected);
        } else {
            self.items.reserve(expected);
        }
        if items.size_hint().1 == Some(expected) {
            self.items.extend(items);
        } else {
            self.items.extend(items.take(limits::LIST + 1 - length));
        }
        let mut bulk = self.bulk;
        for item in &self.items[length..] {
            bulk = bulk.holding(Bulk::of(item), 1);
        }
        let checked =
            if self.items.len() > limits::LIST { Err(too_long()) } else { bulk.checked() };
        self.bulk = checked.inspect_err(|_| self.items.truncate(length))?;
        Ok(())
    }

    /// Keeps only the items in `range`. If nothing else holds the list, the cost follows what is
    /// dropped; otherwise, what is kept.
    pub fn narrow(self: &mut Rc<Self>, range: Range<usize>) -> Result<()> {
        let is_mostly_kept = range.len() > self.items.len() / 2;
        let Some(list) = Rc::get_mut(self).filter(|_| is_mostly_kept) else {
            let mut kept = Self::new(self.items[range].iter().cloned())?;
            if kept.items.is_empty() {
                kept.heading = self.columns();
            }
            *self = Rc::new(kept);
            return Ok(());
        };
        for dropped in list.items[..range.start].iter().chain(&list.items[range.end..]) {
            list.bulk = list.bulk.without(Bulk::of(dropped));
        }
        list.items.truncate(range.end);
        list.items.drain(..range.start);
        let mut depth = 1;
        for item in &list.items {
            depth = depth.max(Bulk::of(item).depth + 1);
            if depth == list.bulk.depth {
                break;
            }
        }
        list.bulk.depth = depth;
        Ok(())
    }

    /// Every column that a row has, if this is a table.
    pub fn columns(&self) -> Option<Columns> {
        let Some(first) = self.items.first() else { return self.heading.clone() };
        let Value::Record(first) = first else { return None };
        let mut columns = IndexSet::<&EcoString, foldhash::fast::RandomState>::default();
        let mut latest = first.columns();
        for item in &self.items {
            let Value::Record(row) = item else { return None };
            if row.columns() != latest {
                if columns.is_empty() {
                    columns.extend(latest.iter());
                }
                latest = row.columns();
                columns.extend(latest.iter());
            }
        }
        Some(if columns.is_empty() {
            latest.clone()
        } else {
            columns.into_iter().cloned().collect()
        })
    }
}

#[cold]
fn too_long() -> Error {
    Error::new(format!("a list cannot have more than {} items", limits::LIST))
}
