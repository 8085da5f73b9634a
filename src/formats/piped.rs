//! Turns rows that are piped into an importer into batches.
//!
//! A number or a date is stored as its value, so no decimal mark or order of day and month has to
//! be guessed. Its text is stored too, for messages and for columns that are kept as text.

use super::batch::Exact;
use super::cell::{CellKind, RawCell};
use super::grid::{Grid, GridBuilder};
use crate::error::Result;
use crate::formats::json_values;
use crate::lang::value::{Column, Grain, List, Value};
use crate::text::numbers::{self, Numeral};
use ecow::{EcoString, eco_format};
use std::fmt::Write;

pub fn grid(value: &Value) -> Result<Grid> {
    let mut filler = Filler { grid: GridBuilder::new("row"), printed: String::new() };
    let rows = match value {
        Value::List(rows) => rows.clone(),
        alone => List::new([alone.clone()])?.into(),
    };
    let names = match rows.to_table()? {
        Some(table) => {
            let mut columns = Vec::new();
            for (name, column) in table.columns() {
                add_leaves(&mut columns, name, column, super::json::DEEPEST)?;
            }
            for row in 0..table.len() {
                for (place, (_, column)) in columns.iter().enumerate() {
                    filler.push(row + 1, place, &column.get(row), column.view().spelling(row))?;
                }
            }
            Some(columns.iter().map(|(name, _)| name.to_string()).collect())
        }
        None => {
            for (number, row) in (1..).zip(rows.iter()) {
                match &row {
                    Value::List(cells) => (0..)
                        .zip(cells.iter())
                        .try_for_each(|(place, cell)| filler.push(number, place, &cell, None))?,
                    other => filler.push(number, 0, other, None)?,
                }
            }
            None
        }
    };
    Ok(Grid { names, ..filler.grid.finish()? })
}

/// A column of records becomes columns such as `car.make`, as it does in a JSON file.
fn add_leaves(
    leaves: &mut Vec<(EcoString, Column)>,
    name: EcoString,
    column: Column,
    depth: usize,
) -> Result<()> {
    let blank = Value::record::<EcoString>([])?;
    let records = || {
        List::new(column.iter().map(|cell| if cell.is_nothing() { blank.clone() } else { cell }))
    };
    if depth > 0
        && matches!(column.first_nested(), Some(Value::Record(_)))
        && let Some(table) = records()?.to_table()?
    {
        return table.columns().try_for_each(|(field, cells)| {
            add_leaves(leaves, eco_format!("{name}.{field}"), cells, depth - 1)
        });
    }
    leaves.push((name, column));
    Ok(())
}

struct Filler {
    grid: GridBuilder,
    printed: String,
}

impl Filler {
    /// Adds a value as a cell. `spelling` is the value's text in the file that it came from, if
    /// that differs from how the value prints.
    fn push(
        &mut self,
        row: usize,
        column: usize,
        value: &Value,
        spelling: Option<&str>,
    ) -> Result<()> {
        self.printed.clear();
        let (kind, exact) = match value {
            Value::Nothing => {
                return self.grid.push(row, column, RawCell::text(spelling.unwrap_or_default()));
            }
            Value::Text(text) => {
                return self.grid.push(row, column, RawCell::spaced(CellKind::Text, text));
            }
            Value::List(_) | Value::Record(_) => {
                return self.grid.push(row, column, RawCell::text(&json_values::json(value)));
            }
            Value::Date(date) if date.grain() > Grain::Month => {
                (CellKind::Date, Exact::Day(date.clock().date()))
            }
            other => other
                .as_decimal()
                .map_or((CellKind::Text, Exact::None), |it| (CellKind::Number, Exact::Number(it))),
        };
        write!(self.printed, "{value}")?;
        // A bare `8.995` may have come from a file in which the point marked thousands, so pass it
        // on as text.
        if matches!(exact, Exact::Number(number) if number.scale() == 3)
            && spelling.is_none()
            && numbers::plain(&self.printed).is_some_and(Numeral::is_ambiguous)
        {
            return self.grid.push(row, column, RawCell::text(&self.printed));
        }
        let cell = RawCell::new(kind, &self.printed);
        let spelt = spelling.map(|shown| RawCell { shown, stored: shown.trim(), ..cell });
        self.grid.push_exact(row, column, spelt.unwrap_or(cell), exact)
    }
}
