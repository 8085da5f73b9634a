//! Reading a column of a table by its name, and adding one.

use super::{Column, Columns, Hint, List, Record, Table, Value, path};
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

    pub fn name(&self) -> &EcoString {
        &self.name
    }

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
        if has(&self.name) || (columns.is_none() && rows.len() == 0) {
            return Ok(());
        } else if !self.name.split_once('.').is_some_and(|(first, _)| has(first)) {
            return Err(Record::unknown("column", &self.name, names));
        }
        let mut miss = None;
        for row in rows.iter() {
            match self.follow(&row) {
                Ok(_) => return Ok(()),
                // A sample has one item for all of a list's.
                Err((Value::List(_), step)) if step.parse::<usize>().is_ok() => return Ok(()),
                Err((Value::Nothing, _)) => {}
                Err((whole, step)) => miss = miss.or(Some((whole.clone(), step))),
            }
        }
        miss.map_or(Ok(()), |(whole, step)| Err(path::missing(&whole, &step.into())))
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

    /// Adds to an error of `check_word` in a pipeline that stands inside `where` or `with`.
    pub fn suggest_outer(&self, error: Error) -> Error {
        error.more_help(&format!(
            "for a cell of the row outside this pipeline, write `outer.{}`",
            crate::text::quote_column(&self.name)
        ))
    }

    /// Whether it may need more of a row than the column of its own name.
    pub fn is_path(&self) -> bool {
        self.is_path
    }

    pub fn column(&self, rows: &List) -> Result<Column> {
        match rows.table().and_then(|table| table.column(&self.name)) {
            Some(column) => Ok(column.clone()),
            None => {
                let mut column = Column::of(self.cells(rows))?;
                column.doubt = rows.doubt(&self.name);
                Ok(column)
            }
        }
    }

    /// The cells of `column`, made one at a time.
    pub fn cells(&self, rows: &List) -> impl ExactSizeIterator<Item = Value> {
        let packed = rows.table().and_then(|table| table.column(&self.name));
        (0..rows.len()).map(move |row| match (packed, rows.ready(row)) {
            (Some(column), _) => column.get(row),
            (None, Some(row)) => self.of(row).clone(),
            (None, None) => self.of(&rows.get(row).unwrap_or_default()).clone(),
        })
    }
}

/// The items of a plain list become the column `it`.
pub fn with_column(rows: &Value, name: EcoString, cells: Column) -> Result<Value> {
    let list = rows.as_list()?;
    match list.to_table()? {
        Some(table) => table.with(name, cells).value(),
        None if list.len() == 0 => Ok(rows.clone()),
        None if list.items().iter().any(|row| matches!(row, Value::Record(_))) => {
            Err(Error::new("`with` cannot take a list that mixes records with other values"))
        }
        None => Table::new(list.len(), [(ITEM.into(), Column::of(list.iter())?)])
            .with(name, cells)
            .value(),
    }
}
