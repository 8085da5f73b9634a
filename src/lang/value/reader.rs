//! Reading a column of a table by its name, and adding one.

use super::{Column, Columns, Hint, List, Record, Table, Value, path};
use crate::error::{Error, Result};
use ecow::EcoString;

/// The name for the whole row, or for the item of a plain list. A real column of this name takes
/// precedence.
const ITEM: &str = "it";

/// Reads `price`, a nested field such as `address.country`, or `it`.
pub struct ColumnReader {
    name: EcoString,
    hint: Hint,
    /// Whether the name is `it` or has a dot, so that a row without a field of that name may still
    /// have the cell.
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

    /// Follows the name as a dotted path. The error holds the value that lacks a step, and that
    /// step.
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

    /// Fails unless `rows`, whose column names are `columns`, have this column. An empty list
    /// without column names passes for any name.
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
                // The checker's sample of a list has only one item, so accept any index.
                Err((Value::List(_), step)) if step.parse::<usize>().is_ok() => return Ok(()),
                Err((Value::Nothing, _)) => {}
                Err((whole, step)) => miss = miss.or(Some((whole.clone(), step))),
            }
        }
        miss.map_or(Ok(()), |(whole, step)| Err(path::missing(&whole, &step.into())))
    }

    /// Like `check`, with extra help for a bare word in `where` or `with`.
    pub fn check_word(&self, rows: &List, columns: Option<&Columns>) -> Result<()> {
        let help = || {
            format!(
                "in `where` and `with`, a bare word is a column; for text, write \"{}\"",
                self.name
            )
        };
        self.check(rows, columns).map_err(|error| error.more_help(&help()))
    }

    /// Adds advice about `outer` to an error from `check_word`, for a pipeline that is nested in
    /// `where` or `with`.
    pub fn suggest_outer(&self, error: Error) -> Error {
        error.more_help(&format!(
            "for a cell of the row outside this pipeline, write `outer.{}`",
            crate::text::quote_column(&self.name)
        ))
    }

    /// Whether reading may need more of a row than the column with this exact name.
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

    /// Iterates over the cells that `column` would return, without building a column.
    pub fn cells(&self, rows: &List) -> impl ExactSizeIterator<Item = Value> {
        let packed = rows.table().and_then(|table| table.column(&self.name));
        (0..rows.len()).map(move |row| match (packed, rows.ready(row)) {
            (Some(column), _) => column.get(row),
            (None, Some(row)) => self.of(row).clone(),
            (None, None) => self.of(&rows.get(row).unwrap_or_default()).clone(),
        })
    }
}

/// Adds or replaces the column `name` in `rows`. A plain list first becomes a table whose column
/// `it` has the items.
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
