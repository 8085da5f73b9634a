//! A column that the reader left as text, though most of its cells are numbers or dates.
//!
//! The reader records that once. Stages use the record to sort such a column, to refuse a comparison that
//! would miss its cells, and to explain their errors. No stage judges a column again.

use super::inference::{self, Cause, ColumnType, Obstacle};
use super::{CellRef, Value};
use crate::error::{Error, Result};
use crate::text;
use crate::text::numbers::{DecimalMark, Notation};

#[derive(Clone, Debug, PartialEq)]
pub struct Doubt {
    /// The type that the column would have had.
    pub kind: ColumnType,
    pub obstacle: Obstacle,
}

/// The number or date that a cell spells, if it is not the same as that: `$8,990` or `1.5`, but neither
/// `8990` nor a code such as `007`. Only the `doubt` of its column can show that it spells a date.
pub(super) fn hidden_in(cell: &Value, doubt: Option<&Doubt>) -> Option<Value> {
    let Some(CellRef::Text(text)) = CellRef::of(cell).map(CellRef::meant) else { return None };
    let is_code = || inference::numeral(text).is_some_and(|it| it.notation == Notation::Digits);
    let any_number =
        || inference::numeral(text)?.value(Some(DecimalMark::Point)).map(super::number::unrounded);
    let read = |kind: ColumnType| kind.read(text::trim(text));
    // An unsettled `1.200` has no reading in its column, but hides some number all the same.
    doubt.and_then(|doubt| read(doubt.kind)).or_else(any_number).filter(|_| !is_code())
}

impl Doubt {
    /// The cell as it would have been read. A stray word stays as it is.
    pub fn read(&self, cell: Value) -> Value {
        let Value::Text(text) = &cell else { return cell };
        self.kind.read(text::trim(text)).unwrap_or(cell)
    }

    /// Whether its cells have no one reading.
    pub fn is_unsettled(&self) -> bool {
        self.obstacle.cause == Cause::Unsettled
    }

    pub fn check_settled(&self, column: &str) -> Result<()> {
        if self.is_unsettled() { Err(self.obstacle.error(column)) } else { Ok(()) }
    }

    /// The doubt of a column that has rows from two files.
    pub(super) fn beside(&self, other: &Self) -> Option<Self> {
        let problem = "it has rows from files that write numbers or dates in different ways".into();
        let cure = "convert the column of each file before you join them";
        let obstacle = Obstacle { cause: Cause::Unsettled, problem, cure };
        (self.kind != other.kind && !self.is_unsettled()).then_some(Self { obstacle, ..*self })
    }

    /// Adds to an error about its cells why the column is text.
    pub fn explain(&self, error: Error, column: &str) -> Error {
        let why = self.obstacle.error(column);
        let cure = why.help.as_deref().unwrap_or_default();
        error.instead_help(format!("{}, so the column is text\n{cure}", why.message))
    }
}
