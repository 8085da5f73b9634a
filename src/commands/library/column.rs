//! Naming a table's columns, reading their cells, and telling cells apart.

use crate::error::{Error, Result};
use crate::formats::write;
pub use crate::lang::value::ColumnReader;
use crate::lang::value::{Columns, List, Value};
use crate::session::parameters::Located;
use crate::session::{Argument, Expecting};
use crate::text;
use ecow::EcoString;
use rust_decimal::Decimal;
use std::rc::Rc;

pub struct ColumnName(pub EcoString);

impl Argument for ColumnName {
    const EXPECTING: Expecting = Expecting::Column;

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
        let cells = ColumnReader::named(name);
        cells.check(&self.list, self.columns.as_ref()).map(|()| cells)
    }

    pub fn cells_of(&self, given: &Located<ColumnName>) -> Result<ColumnReader> {
        self.cells(&given.0).map_err(|error| given.blame(error))
    }

    /// For a stage that was given no column, which only a plain list can do without.
    pub fn items(&self) -> Result<ColumnReader> {
        match &self.columns {
            None => Ok(ColumnReader::items()),
            Some(columns) => Err(Error::new("a table needs a COLUMN here")
                .help(format!("the columns are {}", text::some_of(columns, 20, ", ")))),
        }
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
