//! The record of why the reader left a column as text, though most cells are numbers or dates.
//!
//! The reader makes this record once. Stages use it to sort such a column, to refuse a comparison
//! that would miss its cells, and to explain their errors. No stage judges a column again.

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

/// The number or date that a text cell spells but is not equal to, as with `$8,990` or `1.5`.
/// Returns None for `8990`, which already equals its number, and for a code such as `007`. A date
/// is found only with the `doubt` of the cell's column.
pub(super) fn hidden_in(cell: &Value, doubt: Option<&Doubt>) -> Option<Value> {
    let Some(CellRef::Text(text)) = CellRef::of(cell).map(CellRef::meant) else { return None };
    let is_code = || inference::numeral(text).is_some_and(|it| it.notation == Notation::Digits);
    let any_number =
        || inference::numeral(text)?.value(Some(DecimalMark::Point)).map(super::number::unrounded);
    let read = |kind: ColumnType| kind.read(text::trim(text));
    // An ambiguous `1.200` has no reading under its column's type, but it still hides a number.
    doubt.and_then(|doubt| read(doubt.kind)).or_else(any_number).filter(|_| !is_code())
}

impl Doubt {
    /// Converts a cell to the type that the column would have had. A stray word is unchanged.
    pub fn read(&self, cell: Value) -> Value {
        let Value::Text(text) = &cell else { return cell };
        self.kind.read(text::trim(text)).unwrap_or(cell)
    }

    /// Whether the cells can be read in more than one way, with nothing to decide between the ways.
    pub fn is_unsettled(&self) -> bool {
        self.obstacle.cause == Cause::Unsettled
    }

    pub fn check_settled(&self, column: &str) -> Result<()> {
        if self.is_unsettled() { Err(self.obstacle.error(column)) } else { Ok(()) }
    }

    /// Fails if a cell, read by itself, would give another number than it does with the column's
    /// decimal mark. That is so for `1,250` in a column that also has `2,5`.
    pub fn check_mark(&self, cells: impl Iterator<Item = Value>, column: &str) -> Result<()> {
        let ColumnType::Number(Some(mark)) = self.kind else { return Ok(()) };
        let is_misread = |cell: &Value| {
            let Value::Text(text) = cell else { return false };
            let readings =
                inference::quantity(text).and_then(|it| it.value(None).zip(it.with(mark)));
            readings.is_some_and(|(alone, marked)| alone != marked)
        };
        let Some(cell) = { cells }.find(is_misread) else { return Ok(()) };
        let (name, mark) = (text::quoted(column), ["point", "comma"][mark as usize]);
        let problem = format!("by itself, {} would be misread", cell.describe());
        Err(Error::new(format!("column {name} has a decimal {mark}, and {problem}"))
            .help(format!("add --decimal {mark}")))
    }

    /// Combines the doubts of a column that has rows from two files. Returns an unsettled doubt if
    /// the files disagree on the type, and None if `self` can stay as it is.
    pub(super) fn beside(&self, other: &Self) -> Option<Self> {
        let problem = "it has rows from files that write numbers or dates in different ways".into();
        let cure = "convert the column of each file before you join them";
        let obstacle = Obstacle { cause: Cause::Unsettled, problem, cure };
        (self.kind != other.kind && !self.is_unsettled()).then_some(Self { obstacle, ..*self })
    }

    /// Replaces the help of an error about this column's cells with the reason why the column is
    /// text.
    pub fn explain(&self, error: Error, column: &str) -> Error {
        let why = self.obstacle.error(column);
        let cure = why.help.as_deref().unwrap_or_default();
        error.instead_help(format!("{}, so the column is text\n{cure}", why.message))
    }
}
