//! Reading a column of a table by its name, and adding one.

use super::{Columns, Hint, List, Record, Resemblance, TableBuilder, Value, path};
use crate::error::{Error, Result};
use ecow::EcoString;

/// The whole row, or the item of a plain list, unless a column has this name.
const ITEM: &str = "it";

/// Reads `price`, a nested field such as `address.country`, or `it`.
pub struct ColumnReader {
    name: EcoString,
    hint: Hint,
    /// Whether a row that lacks the name may have the cell all the same.
    is_path: bool,
}

impl ColumnReader {
    pub fn named(name: &str) -> Self {
        Self {
            name: name.into(),
            hint: Hint::default(),
            is_path: name == ITEM || name.contains('.'),
        }
    }

    pub fn items() -> Self {
        Self::named(ITEM)
    }

    pub fn name(&self) -> &EcoString {
        &self.name
    }

    #[inline]
    pub fn find<'a>(&self, row: &'a Value) -> Option<&'a Value> {
        if let Value::Record(record) = row
            && let Some(cell) = record.get_by_hint(&self.name, &self.hint)
        {
            Some(cell)
        } else if self.is_path {
            self.follow(row).ok()
        } else {
            None
        }
    }

    #[inline]
    pub fn of<'a>(&self, row: &'a Value) -> &'a Value {
        self.find(row).unwrap_or(&Value::Nothing)
    }

    /// Fails with the value that lacks a step, and that step.
    fn follow<'a, 'n>(&'n self, row: &'a Value) -> Result<&'a Value, (&'a Value, &'n str)> {
        if self.name == ITEM {
            return Ok(row);
        }
        let mut inner = row;
        for (index, step) in self.name.split('.').enumerate() {
            let part = match inner {
                Value::Record(record) => record.get(step),
                _ => step.parse().ok().and_then(|index: usize| inner.items().get(index)),
            };
            inner = part.or((index == 0 && step == ITEM).then_some(row)).ok_or((inner, step))?;
        }
        Ok(inner)
    }

    /// Fails unless the rows, which have these `columns`, have this one. An empty list has any.
    pub fn check(&self, rows: &List, columns: Option<&Columns>) -> Result<()> {
        let plain = [ITEM.into()];
        let names = columns.map_or(&plain[..], |columns| columns);
        let has =
            |name| name == ITEM || columns.is_some_and(|columns| columns.slot(name).is_some());
        if has(&self.name) || (columns.is_none() && rows.items().is_empty()) {
            return Ok(());
        } else if !self.name.split_once('.').is_some_and(|(first, _)| has(first)) {
            return Err(Record::unknown("column", &self.name, names));
        }
        let mut miss = None;
        for row in rows.items() {
            match self.follow(row) {
                Ok(_) => return Ok(()),
                // A sample has one item for all of a list's.
                Err((Value::List(_), step)) if step.parse::<usize>().is_ok() => return Ok(()),
                Err((Value::Nothing, _)) => {}
                Err(lack) => miss = miss.or(Some(lack)),
            }
        }
        miss.map_or(Ok(()), |(whole, step)| Err(path::missing(whole, &step.into())))
    }

    /// The same, for a bare word in `where` or `with`.
    pub fn check_word(&self, rows: &List, columns: Option<&Columns>) -> Result<()> {
        let help = || {
            format!(
                "in `where` and `with`, a bare word is a column; for text, write \"{}\"",
                self.name
            )
        };
        self.check(rows, columns).map_err(|error| error.more_help(&help()))
    }

    #[inline]
    pub fn copy(&self, row: &Value, to: &mut TableBuilder) {
        match row {
            Value::Record(record) if !self.is_path => {
                to.add_cell(record, record.columns().slot_by_hint(&self.name, &self.hint))
            }
            _ => to.add(self.of(row).clone()),
        }
    }

    pub fn resemblance(&self, rows: &[Value]) -> Option<Resemblance> {
        Resemblance::of(rows.iter().map(|row| self.of(row)))
    }
}

pub fn with_column(rows: &Value, name: EcoString, cells: &[Value]) -> Result<Value> {
    let old: Columns = match rows.as_list()?.columns() {
        Some(columns) => columns,
        None if cells.is_empty() => return Ok(rows.clone()),
        None if rows.items().iter().any(|row| matches!(row, Value::Record(_))) => {
            return Err(Error::new(
                "`with` cannot take a list that mixes records with other values",
            ));
        }
        None => vec![ITEM.into()].into(),
    };
    let replaced = old.slot(&name);
    let added = replaced.is_none().then_some(name);
    let mut table = TableBuilder::new(old.iter().cloned().chain(added).collect());
    for (row, cell) in rows.items().iter().zip(cells) {
        let last = replaced.is_none().then(|| cell.clone());
        match row {
            Value::Record(row) if replaced.is_none() && *row.columns() == old => {
                table.push_extended(row, last)?;
                continue;
            }
            Value::Record(row) => {
                let is_alike = *row.columns() == old;
                for (slot, name) in old.iter().enumerate() {
                    if replaced == Some(slot) {
                        table.add(cell.clone());
                    } else {
                        table.add_cell(
                            row,
                            if is_alike { Some(slot) } else { row.columns().slot(name) },
                        );
                    }
                }
            }
            item => table.add(if replaced.is_some() { cell.clone() } else { item.clone() }),
        }
        table.push(last)?;
    }
    table.finish()
}
