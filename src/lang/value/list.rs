//! A list of values, held either item by item or, for a table, by column.

use super::size::too_many_items;
use super::{Columns, Doubt, Size, Table, Value, check_length};
use crate::error::Result;
use crate::limits;
use ecow::EcoString;
use indexmap::IndexSet;
use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

#[derive(Clone, Debug)]
pub struct List {
    /// The items, or empty while the list is held as a `table`. Code that changes the items must
    /// update `size`.
    pub(super) items: Vec<Value>,
    /// The records held by column, until the list is changed. A table without rows is always held
    /// this way, so that it keeps its column names.
    table: Option<Rc<Table>>,
    pub(super) size: Size,
}

impl Default for List {
    fn default() -> Self {
        Self { items: Vec::new(), table: None, size: Size::EMPTY }
    }
}

impl PartialEq for List {
    fn eq(&self, other: &Self) -> bool {
        match self.table.as_ref().or(other.table.as_ref()) {
            None => self.items == other.items,
            Some(_) => self.len() == other.len() && self.iter().eq(other.iter()),
        }
    }
}

impl List {
    pub fn new(items: impl IntoIterator<Item = Value>) -> Result<Self> {
        let mut list = Self::default();
        list.extend(items)?;
        Ok(list)
    }

    pub(super) fn of_table(table: Table) -> Result<Self> {
        check_length(table.len())?;
        Ok(Self { items: Vec::new(), size: table.size().checked()?, table: Some(table.into()) })
    }

    /// A new list of `items`, which are rows of this list. If there are none, the result keeps this
    /// list's column names.
    pub fn with_items(&self, items: impl IntoIterator<Item = Value>) -> Result<Value> {
        let list = Self::new(items)?;
        match list.items.is_empty().then(|| self.columns()).flatten() {
            Some(columns) => Table::of_rows(columns, &[])?.value(),
            None => Ok(list.into()),
        }
    }

    /// A list of the items at the indexes `picks`, in that order.
    pub fn take(&self, picks: Vec<u32>) -> Result<Value> {
        match &self.table {
            Some(table) => table.take(picks).value(),
            None => {
                self.with_items(picks.into_iter().map(|pick| self.items[pick as usize].clone()))
            }
        }
    }

    /// The table, if the list is held by column.
    pub fn table(&self) -> Option<&Table> {
        self.table.as_deref()
    }

    /// The list as a table, converted if necessary. Returns None unless it is held by column or is
    /// a non-empty list of records.
    pub fn to_table(&self) -> Result<Option<Cow<'_, Table>>> {
        Ok(match (self.table(), self.columns()) {
            (Some(table), _) => Some(Cow::Borrowed(table)),
            (None, Some(names)) => Some(Cow::Owned(Table::of_rows(names, &self.items)?)),
            (None, None) => None,
        })
    }

    pub fn len(&self) -> usize {
        self.table().map_or(self.items.len(), Table::len)
    }

    pub fn get(&self, index: usize) -> Option<Value> {
        match self.table() {
            Some(table) => (index < table.len()).then(|| table.row(index)),
            None => self.items.get(index).cloned(),
        }
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Value> {
        (0..self.len()).map(|index| self.get(index).unwrap_or_default())
    }

    /// The items as a slice. For a table this builds a record for every row and caches them all,
    /// which `iter` avoids.
    pub fn items(&self) -> &[Value] {
        self.table().map_or(&self.items, Table::rows)
    }

    /// The item at `index`, for fast paths. Always None for a list that is held by column.
    #[inline(always)]
    pub fn ready(&self, index: usize) -> Option<&Value> {
        self.items.get(index)
    }

    pub(super) fn items_mut(&mut self) -> &mut Vec<Value> {
        if self.table.is_some() {
            self.give_up_table();
        }
        &mut self.items
    }

    #[cold]
    fn give_up_table(&mut self) {
        self.items = self.table.take().map(Table::into_rows).unwrap_or_default();
    }

    pub fn push(&mut self, item: Value) -> Result<()> {
        check_length(self.items_mut().len() + 1)?;
        self.size = self.size.with(&item)?;
        self.items.push(item);
        Ok(())
    }

    /// A fast `push` for an item that owns no memory. Returns None, and does nothing, if the list
    /// has no spare capacity or would exceed a limit.
    #[inline(always)]
    pub fn push_plain(&mut self, item: impl FnOnce() -> Value) -> Option<()> {
        let size = self.size.holding(Size::PLAIN, 0);
        // A list held by column has no capacity in `items`, so it never has room.
        let has_room = self.items.len() < self.items.capacity().min(limits::LIST);
        (has_room && size.fits()).then(|| {
            self.size = size;
            self.items.extend(std::iter::once_with(item));
        })
    }

    /// Appends all of `items`. On failure, the items are left as they were.
    pub fn extend(&mut self, items: impl IntoIterator<Item = Value>) -> Result<()> {
        let items = items.into_iter();
        let length = self.items_mut().len();
        let expected = items.size_hint().0;
        if length.saturating_add(expected) > limits::LIST {
            return Err(too_many_items());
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
        let mut size = self.size;
        for item in &self.items[length..] {
            size = size.holding(Size::of(item), 1);
        }
        let checked =
            if self.items.len() > limits::LIST { Err(too_many_items()) } else { size.checked() };
        self.size = checked.inspect_err(|_| self.items.truncate(length))?;
        Ok(())
    }

    /// Keeps only the items in `range`. If the list is unshared and mostly kept, it is changed in
    /// place. Otherwise the kept items are copied.
    pub fn narrow(self: &mut Rc<Self>, range: Range<usize>) -> Result<()> {
        // A table that loses just one row is probably used as a queue, and a queue is best held by
        // row.
        let most_dropped = if self.table.is_some() { 1 } else { self.len() / 2 };
        let is_mostly_kept = !range.is_empty() && self.len() - range.len() <= most_dropped;
        let Some(list) = Rc::get_mut(self).filter(|_| is_mostly_kept) else {
            let kept = match self.table {
                Some(_) => self.take((range.start as u32..range.end as u32).collect())?,
                None => self.with_items(self.items[range].iter().cloned())?,
            };
            *self = kept.as_list()?.clone();
            return Ok(());
        };
        list.items_mut();
        for dropped in list.items[..range.start].iter().chain(&list.items[range.end..]) {
            list.size = list.size.without(Size::of(dropped));
        }
        list.items.truncate(range.end);
        list.items.drain(..range.start);
        let mut depth = 1;
        for item in &list.items {
            depth = depth.max(Size::of(item).depth + 1);
            if depth == list.size.depth {
                break;
            }
        }
        list.size.depth = depth;
        Ok(())
    }

    pub fn has_doubts(&self) -> bool {
        let has_some =
            |row: &Value| matches!(row, Value::Record(row) if !row.columns().doubts().is_empty());
        self.table().is_some_and(|table| !table.names().doubts().is_empty())
            || self.items.iter().any(has_some)
    }

    /// Why the reader left this column as text, if it resembles numbers or dates.
    pub fn doubt(&self, column: &str) -> Option<Rc<Doubt>> {
        match self.table() {
            Some(table) => table.column(column)?.doubt.clone(),
            None if !self.has_doubts() => None,
            None => super::table::doubts_of(&self.items)
                .into_iter()
                .find(|it| it.0 == column)
                .map(|it| it.1),
        }
    }

    /// The names of all the columns that any row has. Returns None if the list is not a table.
    pub fn columns(&self) -> Option<Columns> {
        let Some(first) = self.items.first() else { return Some(self.table()?.names().clone()) };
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

impl Table {
    /// Wraps the table as a value. Fails if it exceeds the limits on size.
    pub fn value(self) -> Result<Value> {
        List::of_table(self).map(Into::into)
    }
}
