//! A list of records that is held by column.

use super::column::{Column, ColumnBuilder, ColumnJoiner};
use super::{Columns, Doubt, Record, Size, Value, check_length};
use crate::error::Result;
use ecow::EcoString;
use std::cell::OnceCell;
use std::rc::Rc;

#[derive(Clone, Debug)]
pub struct Table {
    names: Columns,
    columns: Vec<Column>,
    length: usize,
    /// The rows as records, built the first time that a caller needs them all as a slice.
    rows: OnceCell<Vec<Value>>,
}

impl Table {
    /// Every column must have `length` cells and a distinct name.
    pub fn new(length: usize, columns: impl IntoIterator<Item = (EcoString, Column)>) -> Self {
        let (names, columns): (Vec<_>, _) = columns.into_iter().unzip();
        Self::of_parts(names.into(), columns, length)
    }

    fn of_parts(mut names: Columns, columns: Vec<Column>, length: usize) -> Self {
        let doubt =
            |(name, column): (&EcoString, &Column)| Some((name.clone(), column.doubt.clone()?));
        names.set_doubts(names.iter().zip(&columns).filter_map(doubt).collect());
        Self { names, columns, length, rows: OnceCell::new() }
    }

    /// Builds a table from records that have some or all of these `names`. A missing field becomes
    /// `Nothing`.
    pub(super) fn of_rows(names: Columns, rows: &[Value]) -> Result<Self> {
        let mut table = TableBuilder::new(names.clone());
        for row in rows {
            let Value::Record(row) = row else { continue };
            let is_alike = *row.columns() == names;
            for ((own, name), column) in (0..).zip(names.iter()).zip(&mut table.columns) {
                let slot = if is_alike { Some(own) } else { row.columns().slot(name) };
                column.push(slot.map_or(&Value::Nothing, |slot| row.value(slot)))?;
                column.spell(slot.and_then(|slot| row.spelling(slot)));
            }
            table.length += 1;
        }
        let mut columns: Vec<_> = table.columns.into_iter().map(ColumnBuilder::finish).collect();
        for (name, doubt) in doubts_of(rows) {
            names.slot(&name).inspect(|&slot| columns[slot].doubt = Some(doubt));
        }
        Ok(Self::of_parts(names, columns, table.length))
    }

    pub fn names(&self) -> &Columns {
        &self.names
    }

    pub fn len(&self) -> usize {
        self.length
    }

    pub fn column(&self, name: &str) -> Option<&Column> {
        self.names.slot(name).map(|slot| &self.columns[slot])
    }

    pub fn columns(&self) -> impl Iterator<Item = (EcoString, Column)> {
        self.names.iter().cloned().zip(self.columns.iter().cloned())
    }

    pub fn cells(&self, row: usize) -> Vec<Value> {
        self.columns.iter().map(|column| column.get(row)).collect()
    }

    pub fn row(&self, row: usize) -> Value {
        let mut record = Record::unchecked(self.names.clone(), self.cells(row));
        if self.columns.iter().any(Column::has_spellings) {
            record.spell(self.columns.iter().map(|column| column.view().spelling(row)));
        }
        record.into()
    }

    pub(super) fn rows(&self) -> &[Value] {
        self.rows.get_or_init(|| (0..self.length).map(|row| self.row(row)).collect())
    }

    pub(super) fn into_rows(self: Rc<Self>) -> Vec<Value> {
        self.rows();
        Rc::unwrap_or_clone(self).rows.take().unwrap_or_default()
    }

    /// A table of the rows `picks`, in that order.
    pub fn take(&self, picks: Vec<u32>) -> Self {
        let picks = Rc::new(picks);
        let columns = self.columns.iter().map(|column| column.take(&picks)).collect();
        Self { names: self.names.clone(), columns, length: picks.len(), rows: OnceCell::new() }
    }

    /// A copy in which `column` replaces the column called `name`, or is added last if there is
    /// none.
    pub fn with(&self, name: EcoString, column: Column) -> Self {
        let (mut names, mut columns) = (self.names.clone(), self.columns.clone());
        match names.slot(&name) {
            Some(slot) => columns[slot] = column,
            None => {
                names.push(name);
                columns.push(column);
            }
        }
        Self::of_parts(names, columns, self.length)
    }

    pub(super) fn size(&self) -> Size {
        let names = Size::EMPTY.plus_bytes((self.names.bytes() / 8).saturating_mul(self.length));
        self.columns.iter().fold(names, |size, column| size.holding(column.size(), 1))
    }
}

/// The doubts of the tables that these rows came from, by column name.
pub(super) fn doubts_of(rows: &[Value]) -> Vec<(EcoString, Rc<Doubt>)> {
    let mut doubts: Vec<(EcoString, Rc<Doubt>)> = Vec::new();
    let mut latest: Option<&Columns> = None;
    for row in rows {
        let Value::Record(row) = row else { continue };
        if latest.replace(row.columns()).is_some_and(|latest| latest.ptr_eq(row.columns())) {
            continue;
        }
        for (name, doubt) in row.columns().doubts() {
            match doubts.iter_mut().find(|(known, _)| known == name) {
                Some((_, known)) => *known = known.beside(doubt).map_or(known.clone(), Rc::new),
                None => doubts.push((name.clone(), doubt.clone())),
            }
        }
    }
    doubts
}

/// Joins batches that have the same columns end to end.
#[derive(Default)]
pub struct TableJoiner {
    /// The first batch. If no other batch follows, it becomes the result without being copied.
    first: Option<Table>,
    columns: Vec<ColumnJoiner>,
    length: usize,
    size: usize,
}

impl TableJoiner {
    pub fn add(&mut self, batch: Table) -> Result<()> {
        self.length += batch.len();
        self.size += batch.size().weight as usize;
        check_length(self.length)?;
        Size::EMPTY.plus_bytes(self.size).checked()?;
        let Some(first) = &mut self.first else {
            self.first = Some(batch);
            return Ok(());
        };
        if self.columns.is_empty() {
            self.columns.resize_with(first.columns.len(), ColumnJoiner::default);
            self.columns
                .iter_mut()
                .zip(std::mem::take(&mut first.columns))
                .try_for_each(|(own, part)| own.add(&part))?;
        }
        self.columns.iter_mut().zip(&batch.columns).try_for_each(|(own, part)| own.add(part))
    }

    /// The size of the rows so far in bytes, as the limits count it.
    pub fn weight(&self) -> usize {
        self.size
    }

    pub fn finish(self) -> Table {
        let first = self.first.unwrap_or_else(|| Table::new(0, []));
        match self.columns.is_empty() {
            true => Table { length: self.length, ..first },
            false => Table::of_parts(
                first.names,
                self.columns.into_iter().map(ColumnJoiner::finish).collect(),
                self.length,
            ),
        }
    }
}

/// Builds a table row by row. The table has its columns even if it gets no rows.
pub struct TableBuilder {
    names: Columns,
    columns: Vec<ColumnBuilder>,
    length: usize,
}

impl TableBuilder {
    pub fn new(names: Columns) -> Self {
        Self { columns: names.iter().map(|_| ColumnBuilder::default()).collect(), names, length: 0 }
    }

    /// Appends `row`, which must have a value for each column.
    pub fn push(&mut self, row: impl IntoIterator<Item = Value>) -> Result<()> {
        self.length += 1;
        check_length(self.length)?;
        self.columns.iter_mut().zip(row).try_for_each(|(column, value)| column.push(&value))
    }

    pub fn finish(self) -> Result<Value> {
        let columns = self.columns.into_iter().map(ColumnBuilder::finish).collect();
        Table::of_parts(self.names, columns, self.length).value()
    }
}
