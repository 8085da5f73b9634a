//! Naming a table's columns, reading their cells, and telling cells apart.

use crate::error::{Error, Result};
use crate::formats::write;
use crate::language::value::{Columns, Hint, List, Record, Resemblance, TableBuilder, Value, path};
use crate::session::parameters::Located;
use crate::session::{Argument, Completion};
use crate::text;
use ecow::EcoString;
use rust_decimal::Decimal;
use std::rc::Rc;

pub struct ColumnName(pub EcoString);

impl Argument for ColumnName {
    const COMPLETION: Completion = Completion::Column;

    fn from_value(value: &Value) -> Result<Self> {
        EcoString::from_value(value).map(Self)
    }
}

/// Rows with their columns, which take a pass over all of them to find.
pub struct RowSet {
    pub list: Rc<List>,
    /// `None` for a plain list.
    pub columns: Option<Columns>,
}

impl RowSet {
    pub fn new(list: Rc<List>) -> Self {
        Self { columns: list.columns(), list }
    }

    pub fn rows(&self) -> &[Value] {
        self.list.items()
    }

    pub fn has(&self, name: &str) -> bool {
        self.columns.as_ref().is_some_and(|columns| columns.slot(name).is_some())
    }

    /// An empty list has every column.
    pub fn cells(&self, name: &EcoString) -> Result<ColumnReader> {
        match &self.columns {
            Some(columns) if columns.slot(name).is_none() => {
                return Err(Record::unknown("column", name, columns));
            }
            Some(_) => {}
            None => drop(path::member(&Value::List(self.list.clone()), &name.clone().into())?),
        }
        Ok(ColumnReader::named(name))
    }

    pub fn cells_of(&self, given: &Located<ColumnName>) -> Result<ColumnReader> {
        self.cells(&given.0).map_err(|error| given.blame(error))
    }

    /// For a stage that was given no column, which only a plain list can do without.
    pub fn items(&self) -> Result<ColumnReader> {
        match &self.columns {
            None => Ok(ColumnReader { name: None, hint: Hint::default() }),
            Some(columns) => Err(Error::new("a table needs a COLUMN here")
                .help(format!("the columns are {}", text::some_of(columns, 20, ", ")))),
        }
    }
}

/// Reads one column, or each item of a plain list.
pub struct ColumnReader {
    name: Option<EcoString>,
    hint: Hint,
}

impl ColumnReader {
    pub fn named(name: &EcoString) -> Self {
        Self { name: Some(name.clone()), hint: Hint::default() }
    }

    #[inline]
    pub fn of<'a>(&self, row: &'a Value) -> &'a Value {
        let cell = match (&self.name, row) {
            (None, item) => Some(item),
            (Some(name), Value::Record(record)) => record.get_by_hint(name, &self.hint),
            (Some(_), _) => None,
        };
        cell.unwrap_or(&Value::Nothing)
    }

    #[inline]
    pub fn copy(&self, row: &Value, to: &mut TableBuilder) {
        match (&self.name, row) {
            (Some(name), Value::Record(record)) => {
                to.add_cell(record, record.columns().slot_by_hint(name, &self.hint));
            }
            _ => to.add(self.of(row).clone()),
        }
    }

    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or("it")
    }

    pub fn resemblance(&self, rows: &[Value]) -> Option<Resemblance> {
        Resemblance::of(rows.iter().map(|row| self.of(row)))
    }
}

/// A cell as it is hashed: `1` and `1.0` are one key.
#[derive(PartialEq, Eq, Hash)]
pub enum CellKey<'a> {
    Nothing,
    Bool(bool),
    Int(i64),
    Fraction(Decimal),
    Text(&'a str),
    /// A list or record, as JSON.
    Nested(Box<str>),
}

impl<'a> CellKey<'a> {
    #[inline]
    pub fn of(cell: &'a Value) -> Self {
        match cell {
            Value::Nothing => Self::Nothing,
            Value::Bool(truth) => Self::Bool(*truth),
            Value::Int(int) => Self::Int(*int),
            Value::Text(text) => Self::Text(text),
            Value::Decimal(decimal) => match Value::from(*decimal) {
                Value::Int(int) => Self::Int(int),
                _ => Self::Fraction(*decimal),
            },
            Value::List(_) | Value::Record(_) => Self::Nested(write::json(cell).into()),
        }
    }
}
