//! `lookup`, which joins one table to another.

use super::column::{CellKey, ColumnName, ColumnReader, RowSet};
use crate::error::{Error, Result};
use crate::lang::value::{TableBuilder, Value};
use crate::session::parameters::{Located, Parameters, required};
use crate::session::{Command, Returns, Rows};
use crate::text;
use ecow::EcoString;

pub fn command() -> Command {
    Command::new("lookup", "Add the other columns of TABLE's row with the same COLUMN")
        .details(
            "Text that has no exact match matches in another letter case, and a row without a \
             match gets unknown cells. TABLE must not repeat a key, or share \
             another column with ROWS.",
        )
        .example(
            "let prices = [{item: ruby, gold: 50}]\ninv loot rope ruby; inv show | lookup $prices \
             item | to csv",
            "item,count,gold\nrope,1,\nruby,1,50",
        )
        .returns(Returns::Derived)
        .takes((
            required::<Rows>("ROWS"),
            required::<Value>("TABLE").located(),
            required::<ColumnName>("COLUMN").located(),
        ))
        .compute(|(Rows(rows), other, column)| lookup(&RowSet::new(rows), &other, &column))
}

fn lookup(own: &RowSet, given: &Located<Value>, column: &Located<ColumnName>) -> Result<Value> {
    let other = given.as_list().map_err(|error| {
        given.blame(error.help("for a table in a file, write `(open prices.csv)`"))
    })?;
    let other = RowSet::new(other.clone());
    let own_keys = own.cells_of(column)?;
    let other_keys = other.cells(&column.0).map_err(|error| given.blame(error))?;
    let index = index(other.rows(), &other_keys, &column.0).map_err(|error| given.blame(error))?;
    let Some(own_names) = &own.columns else { return own.list.with_items([]) };

    let other_names = other.columns.as_deref().unwrap_or_default();
    let added: Vec<_> = other_names.iter().filter(|name| **name != column.0).collect();
    if let Some(shared) = added.iter().find(|name| own.has(name)) {
        let error = Error::new(format!("both tables have a column {}", text::quoted(shared)));
        return Err(given.blame(error.help("take it out of one of them with `without`")));
    }
    let own_cells: Vec<_> = own_names.iter().map(|name| ColumnReader::named(name)).collect();
    let added_cells: Vec<_> = added.iter().copied().map(|name| ColumnReader::named(name)).collect();
    let mut joined = TableBuilder::new(own_names.iter().chain(added).cloned().collect());
    let mut folded = None;
    for row in own.rows() {
        let found = match (index.get(&key(own_keys.of(row))), own_keys.of(row)) {
            (Some(found), _) => found,
            (None, Value::Text(wanted)) => {
                let folded = folded.get_or_insert_with(|| folded_index(other.rows(), &other_keys));
                let unsure = || {
                    Error::new(format!(
                        "{} matches more than one row, each in another letter case",
                        text::quoted(wanted)
                    ))
                };
                let found =
                    folded.get(&text::fold(wanted)).copied().unwrap_or(Some(&Value::Nothing));
                found.ok_or_else(|| given.blame(unsure().help("spell it as one of them does")))?
            }
            (None, _) => &Value::Nothing,
        };
        let added = added_cells.iter().map(|cells| cells.of(found).clone());
        match row {
            Value::Record(record) if record.columns() == own_names => {
                joined.push_extended(record, added)?;
            }
            _ => joined.push(own_cells.iter().map(|cells| cells.of(row).clone()).chain(added))?,
        }
    }
    joined.finish()
}

/// Rows whose key is unknown are left out, so that they match nothing.
fn index<'a>(
    rows: &'a [Value],
    keys: &ColumnReader,
    name: &EcoString,
) -> Result<foldhash::HashMap<CellKey<'a>, &'a Value>> {
    let mut index = foldhash::HashMap::default();
    index.reserve(rows.len());
    for row in rows {
        let cell = keys.of(row);
        if !cell.is_nothing() && index.insert(key(cell), row).is_some() {
            let name = text::quoted(name);
            let repeated = text::quoted(&cell.to_string());
            return Err(Error::new(format!("more than one row has {repeated} as its {name}"))
                .help("a table to look in needs one row for each key; `group` makes one"));
        }
    }
    Ok(index)
}

/// By their keys in one letter case; `None` where several then have the same.
fn folded_index<'a>(
    rows: &'a [Value],
    keys: &ColumnReader,
) -> foldhash::HashMap<EcoString, Option<&'a Value>> {
    let mut index = foldhash::HashMap::default();
    for row in rows {
        if let Value::Text(key) = keys.of(row) {
            index.entry(text::fold(key)).and_modify(|found| *found = None).or_insert(Some(row));
        }
    }
    index
}

/// A whole number matches text of the same spelling, as in `where`: one stock number such as `A1`
/// makes a file's whole column text.
#[inline]
fn key(cell: &Value) -> CellKey<'_> {
    match cell {
        Value::Text(text) => match text.parse() {
            Ok(int) if itoa::Buffer::new().format(int) == text.as_str() => CellKey::Int(int),
            _ => CellKey::Text(text),
        },
        other => CellKey::of(other),
    }
}
