//! Stages that keep some of a table's rows or columns.

use super::column::{ColumnName, ColumnReader, RowSet};
use crate::error::{Error, Result};
use crate::lang::value::{TableBuilder, Value};
use crate::session::parameters::{Located, optional, required, rest_located};
use crate::session::{Command, Returns, Rows};
use ecow::EcoString;
use indexmap::IndexSet;
use std::ops::Range;

pub fn commands() -> Vec<Command> {
    let rows = || required::<Rows>("ROWS");
    vec![
        Command::keyword("where", "ROWS | where CONDITION", "Keep the rows that meet a condition")
            .details(
                "Bare words are columns, so text needs quotes; a name with spaces goes in backticks. \
                 `it` is the row, or the item of a plain list. An unknown cell is neither less nor greater than anything.",
            )
            .example(
                "inv loot rope ruby ruby; inv show | where count > 1 and item != 'axe' | get item",
                "ruby",
            )
            .example("1..6 | where it % 3 == 0", "3\n6"),
        Command::keyword("with", "ROWS | with NAME EXPRESSION", "Add a column, or replace one")
            .details(
                "Bare words are columns, as in `where`. What is worked out from an unknown cell is \
                 unknown.",
            )
            .example(
                "inv add rope 2; inv show | with feet (count * 50) | to csv",
                "item,count,feet\nrope,2,100",
            ),
        Command::new("select", "Keep these columns, in this order")
            .example("inv add rope 2; inv show | select count item | to csv", "count,item\n2,rope")
            .returns(Returns::Derived)
            .takes((rows(), rest_located::<ColumnName>("COLUMN", 1)))
            .compute(|(Rows(rows), columns)| select(&RowSet::new(rows), &columns)),
        Command::new("first", "The first N rows, or without N the first row itself")
            .example("[a, b, c] | first 2", "a\nb")
            .returns(Returns::Derived)
            .takes((rows(), optional::<usize>("N")))
            .shrink(|rows, count| keep_end(rows, count, |count, _| 0..count)),
        Command::new("last", "The last N rows, or without N the last row itself")
            .example("[a, b, c] | last", "c")
            .returns(Returns::Derived)
            .takes((rows(), optional::<usize>("N")))
            .shrink(|rows, count| keep_end(rows, count, |count, length| length - count..length)),
        Command::new("count", "How many rows there are")
            .example("[a, b, c] | count", "3")
            .returns(Returns::Derived)
            .takes(rows())
            .compute(|Rows(rows)| Ok(rows.items().len())),
    ]
}

fn select(table: &RowSet, given: &[Located<ColumnName>]) -> Result<Value> {
    if table.columns.is_none() && !table.rows().is_empty() {
        return Err(Error::new("`select` needs a table, not a plain list"));
    }
    let mut names = IndexSet::<EcoString>::new();
    for name in given {
        names.insert(table.cells_of(name)?.name().clone());
    }
    keep_columns(table, names.into_iter().collect())
}

pub fn keep_columns(table: &RowSet, names: Vec<EcoString>) -> Result<Value> {
    let columns: Vec<ColumnReader> =
        names.iter().map(|name| table.cells(name)).collect::<Result<_>>()?;
    let mut kept = TableBuilder::new(names.into());
    for row in table.rows() {
        for cells in &columns {
            cells.copy(row, &mut kept);
        }
        kept.end_row()?;
    }
    kept.finish()
}

/// `end` tells which items are meant, from how many are wanted and how many there are.
fn keep_end(
    rows: &mut Value,
    count: Option<usize>,
    end: fn(usize, usize) -> Range<usize>,
) -> Result<()> {
    let length = rows.as_list()?.items().len();
    let range = end(count.unwrap_or(1).min(length), length);
    match rows {
        Value::List(list) if count.is_some() => list.narrow(range)?,
        _ => *rows = rows.items()[range].first().cloned().into(),
    }
    Ok(())
}
