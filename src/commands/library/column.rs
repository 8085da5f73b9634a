//! The arguments that name a table's columns, and the reading of those columns.

use crate::error::{Error, Result};
use crate::lang::value::{Column, ColumnReader, Columns, List, Table, Value};
use crate::session::parameters::Located;
use crate::session::{Argument, Expecting};
use crate::text;
use ecow::EcoString;
use std::borrow::Cow;
use std::rc::Rc;

pub struct ColumnName(pub EcoString);

impl Argument for ColumnName {
    const EXPECTING: Expecting = Expecting::Column;

    fn from_value(value: &Value) -> Result<Self> {
        EcoString::from_value(value).map(Self)
    }
}

/// Rows together with their columns, for a stage that takes column names. Finding the columns may
/// take a pass over all the rows, so other stages take `Rows` instead.
pub struct RowSet {
    pub list: Rc<List>,
    /// `None` for a plain list.
    pub columns: Option<Columns>,
}

impl Argument for RowSet {
    const EXPECTING: Expecting = Expecting::Rows;

    fn from_value(value: &Value) -> Result<Self> {
        value.to_rows().map(Self::new)
    }
}

impl RowSet {
    pub fn new(list: Rc<List>) -> Self {
        Self { columns: list.columns(), list }
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn has(&self, name: &str) -> bool {
        self.columns.as_ref().is_some_and(|columns| columns.slot(name).is_some())
    }

    /// Reads a column by name. An empty list counts as having every column.
    pub fn column(&self, name: &str) -> Result<Column> {
        let reader = ColumnReader::named(name);
        reader.check(&self.list, self.columns.as_ref())?;
        reader.column(&self.list)
    }

    pub fn given(&self, given: &Located<ColumnName>) -> Result<Column> {
        self.column(&given.0).map_err(|error| given.blame(error))
    }

    pub fn all_given(&self, given: &[Located<ColumnName>]) -> Result<Vec<Column>> {
        given.iter().map(|name| self.given(name)).collect()
    }

    /// The items of a plain list as a column, for a stage that was given no column name. Fails for
    /// a table.
    pub fn items(&self) -> Result<Column> {
        match &self.columns {
            None => Column::of(self.list.iter()),
            Some(columns) => Err(Error::new("a table needs a COLUMN here")
                .help(format!("the columns are {}", text::some_of(columns, 20, ", ")))),
        }
    }

    /// The rows as a table. Fails for a plain list. Gives `None` for an empty list without columns,
    /// which the stage should return unchanged.
    pub fn table(&self, stage: &str) -> Result<Option<Cow<'_, Table>>> {
        match self.list.to_table()? {
            None if self.len() > 0 => {
                Err(Error::new(format!("`{stage}` needs a table, not a plain list")))
            }
            table => Ok(table),
        }
    }

    pub fn unchanged(&self) -> Value {
        Value::List(self.list.clone())
    }
}
