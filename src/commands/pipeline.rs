//! Stages that work on any list or table.

use super::types;
use crate::error::{Error, Result};
use crate::exchange::car_export;
use crate::files::write::{self, Sheet};
use crate::language::value::ops::{self, Op};
use crate::language::value::{List, Record, Value, path};
use crate::session::parameters::{Located, Parameters, flag, optional, required, rest};
use crate::session::{Argument, Choice, Command, Completion, Rows, Session, Shown};
use crate::{render, text};
use ecow::EcoString;
use indexmap::{IndexMap, IndexSet};
use std::cmp::Ordering;
use std::ops::Range;
use std::path::PathBuf;
use std::rc::Rc;

struct Column(EcoString);

impl Argument for Column {
    const COMPLETION: Completion = Completion::Column;

    fn from_value(value: &Value) -> Result<Self> {
        EcoString::from_value(value).map(Self)
    }
}

/// Rows, and the column of them that a stage works on. A plain list needs none.
struct Keyed {
    rows: Rc<List>,
    column: Located<Option<Column>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Ascending,
    Descending,
}

impl Choice for Direction {
    const WORDS: &[&str] = &["asc", "desc"];
    const MEANINGS: &[Self] = &[Self::Ascending, Self::Descending];
}

#[derive(Clone, Copy)]
enum Notation {
    Json,
    Csv,
    Markdown,
}

impl Choice for Notation {
    const WORDS: &[&str] = &["json", "csv", "markdown"];
    const MEANINGS: &[Self] = &[Self::Json, Self::Csv, Self::Markdown];
}

pub fn commands() -> Vec<Command> {
    let rows = || required::<Rows>("ROWS");
    let keyed = || {
        (rows(), optional::<Column>("COLUMN").located())
            .map(|(Rows(rows), column)| Keyed { rows, column })
    };
    vec![
        Command::keyword("where", "ROWS | where CONDITION", "Keep the rows that meet a condition")
            .details(
                "Bare words are columns, so text needs quotes. In a plain list, each item is \
                 `it`. An unknown cell is neither less nor greater than anything.",
            )
            .example(
                "inv loot rope ruby ruby; inv show | where count > 1 and item != 'axe' | get item",
                "ruby",
            )
            .example("1..6 | where it % 3 == 0", "3\n6"),
        Command::new("sort", "Sort by a column, or a plain list by its items")
            .details("Ties keep their order, and unknown cells go last.")
            .example("inv loot rope ruby ruby; inv show | sort count desc | get item", "ruby\nrope")
            .example("[1, 3, 2] | sort desc", "3\n2\n1")
            .takes((keyed(), optional::<Direction>("desc")))
            .compute(|(keyed, direction)| sort(keyed, direction)),
        Command::new("select", "Keep these columns, in this order")
            .example("inv add rope 2; inv show | select count item | to csv", "count,item\n2,rope")
            .takes((rows(), rest::<Column>("COLUMN", 1)))
            .compute(|(Rows(rows), columns)| select(&rows, &columns)),
        Command::new("first", "The first N rows, or without N the first row itself")
            .example("[a, b, c] | first 2", "a\nb")
            .takes((rows(), optional::<usize>("N")))
            .change(|rows, count| keep_end(rows, count, |count, _| 0..count)),
        Command::new("last", "The last N rows, or without N the last row itself")
            .example("[a, b, c] | last", "c")
            .takes((rows(), optional::<usize>("N")))
            .change(|rows, count| keep_end(rows, count, |count, length| length - count..length)),
        Command::new("count", "How many rows there are")
            .example("[a, b, c] | count", "3")
            .shortcut(crate::language::Shortcut::Length)
            .takes(rows())
            .compute(|Rows(rows)| Ok(rows.items().len())),
        Command::new("sum", "Add up a column or a list, leaving out unknown cells")
            .example("inv loot rope ruby ruby; inv show | sum count", "3")
            .takes(keyed())
            .compute(|keyed| sum(keyed.keys()?.items())),
        Command::new("avg", "The mean of a column or a list")
            .example("[1, 2] | avg", "1.5")
            .takes(keyed())
            .compute(|keyed| {
                let cells = keyed.keys()?;
                match known(cells.items()).count() {
                    0 => Ok(Value::Nothing),
                    count => Op::Divide.apply(&sum(cells.items())?, &count.into()),
                }
            }),
        Command::new("min", "The least value of a column or a list")
            .example("[3, 1, 2] | min", "1")
            .takes(keyed())
            .compute(|keyed| extreme(keyed.keys()?.items(), Ordering::Less)),
        Command::new("max", "The greatest value of a column or a list")
            .example("[3, 1, 2] | max", "3")
            .takes(keyed())
            .compute(|keyed| extreme(keyed.keys()?.items(), Ordering::Greater)),
        Command::new("group", "A row for each value of a column, with its count")
            .example(
                "[{make: Ford, price: 9}, {make: Ford, price: 1}] | group make --sum price | to \
                 csv",
                "make,count,price\nFord,2,10",
            )
            .takes((keyed(), flag::<Column>("--sum", "COLUMN").located()))
            .compute(|(keyed, summed)| group(&keyed, &summed)),
        Command::new("get", "A column of a table, a field of a record, or an item of a list")
            .example("inv add rope 2; inv show | get 0 | get count", "2")
            .takes((required::<Value>("VALUE"), required::<Column>("KEY").located()))
            .compute(|(whole, given)| {
                let Column(name) = &given.value;
                let index = name.parse().ok().filter(|_| matches!(whole, Value::List(_)));
                let key = index.map_or_else(|| name.clone().into(), Value::Int);
                path::member(&whole, &key).map_err(|error| given.blame(error))
            }),
        Command::new("to", "Turn a value into JSON, CSV or Markdown text")
            .example("inv add rope 2; inv show | to json", r#"[{"item":"rope","count":2}]"#)
            .example(
                "inv add rope 2; inv show | to markdown",
                "| item | count |\n| --- | --- |\n| rope | 2 |",
            )
            .formatted()
            .takes((required::<Shown>("VALUE"), required::<Notation>("json|csv|markdown")))
            .compute(|(Shown(value), notation)| {
                Value::text(match notation {
                    Notation::Json => write::json(&value),
                    Notation::Csv => render::csv(&value)?,
                    Notation::Markdown => render::table::markdown(Sheet::of(&value)),
                })
            }),
        Command::new("export", "Write rows to a .csv, .xlsx or .json file")
            .example(
                "inv add rope 2; inv show | export loot.xlsx; inv import loot.xlsx; inv total",
                "4",
            )
            .takes((rows(), required::<PathBuf>("FILE").located()))
            .run(|oddlot, (Rows(rows), file)| export(oddlot, &Value::List(rows), &file)),
    ]
}

impl Keyed {
    /// The list of the column's cells, or without one the plain list itself.
    fn keys(&self) -> Result<Value> {
        let rows = Value::List(self.rows.clone());
        if let Some(Column(name)) = &self.column.value {
            return path::member(&rows, &name.clone().into())
                .map_err(|error| self.column.blame(error));
        }
        match self.rows.columns() {
            None => Ok(rows),
            Some(columns) => Err(Error::new("a table needs a COLUMN here")
                .help(format!("the columns are {}", text::some_of(&columns, 20, ", ")))),
        }
    }
}

fn known(cells: &[Value]) -> impl Iterator<Item = &Value> {
    cells.iter().filter(|cell| !cell.is_nothing())
}

fn sum(cells: &[Value]) -> Result<Value> {
    let mut sum = Value::Int(0);
    for cell in known(cells) {
        if !matches!(cell, Value::Int(_) | Value::Decimal(_)) {
            return Err(Error::new(format!(
                "only numbers can be added up, not {}",
                cell.describe()
            )));
        }
        sum = Op::Add.apply(&sum, cell)?;
    }
    Ok(sum)
}

fn extreme(cells: &[Value], wanted: Ordering) -> Result<Value> {
    let mut best = &Value::Nothing;
    for cell in known(cells) {
        if ops::compare(cell, best)?.is_none_or(|order| order == wanted) {
            best = cell;
        }
    }
    Ok(best.clone())
}

fn sort(mut keyed: Keyed, mut direction: Option<Direction>) -> Result<Value> {
    // A plain list has no column, so there the first word may be the direction.
    if let (None, Some(Column(word)), None) = (direction, &keyed.column.value, keyed.rows.columns())
        && let Ok(only) = Direction::from_value(&word.clone().into())
    {
        keyed.column.value = None;
        direction = Some(only);
    }
    let keys = keyed.keys()?;
    // If every key can be compared with one of them, they can all be compared with each other.
    if let Some(sample) = known(keys.items()).next() {
        for key in keys.items() {
            ops::compare(key, sample)?;
        }
    }
    let mut pairs: Vec<_> = keys.items().iter().cloned().zip(keyed.rows.items()).collect();
    pairs.sort_by(|(a, _), (b, _)| match ops::compare(a, b) {
        Ok(Some(order)) if direction == Some(Direction::Descending) => order.reverse(),
        Ok(Some(order)) => order,
        _ => a.is_nothing().cmp(&b.is_nothing()),
    });
    keyed.rows.with_items(pairs.into_iter().map(|(_, row)| row.clone()))
}

fn select(rows: &List, given: &[Column]) -> Result<Value> {
    let names =
        given.iter().flat_map(|Column(name)| name.split(',')).filter(|name| !name.is_empty());
    let names: Vec<_> = names.collect::<IndexSet<_>>().into_iter().collect();
    if let Some(columns) = rows.columns() {
        if let Some(unknown) = names.iter().find(|name| columns.slot(name).is_none()) {
            return Err(Record::unknown("column", unknown, &columns));
        }
    } else if !rows.items().is_empty() {
        return Err(Error::new("`select` needs a table, not a plain list"));
    }
    let cells = |row: &Value| names.iter().map(|name| row.field(name).clone()).collect();
    Value::table(&names, rows.items().iter().map(cells))
}

/// `end` tells which items are meant, from how many are wanted and how many there are.
fn keep_end(
    rows: &mut Value,
    count: Option<usize>,
    end: fn(usize, usize) -> Range<usize>,
) -> Result<()> {
    let length = rows.items().len();
    let range = end(count.unwrap_or(1).min(length), length);
    match rows {
        Value::List(list) if count.is_some() => list.narrow(range)?,
        _ => *rows = rows.items()[range].first().cloned().into(),
    }
    Ok(())
}

fn group(keyed: &Keyed, given: &Located<Option<Column>>) -> Result<Value> {
    let summed = given.value.as_ref().map(|Column(name)| name.as_str());
    let amounts = summed.map(|name| path::member(&Value::List(keyed.rows.clone()), &name.into()));
    let amounts = amounts.transpose().map_err(|error| given.blame(error))?.unwrap_or_default();
    let mut groups = IndexMap::<_, (Value, usize, Vec<Value>)>::new();
    for (index, key) in keyed.keys()?.items().iter().enumerate() {
        let identity =
            write::json(&key.as_decimal().map_or(key.clone(), |number| number.normalize().into()));
        let (_, count, group) = groups.entry(identity).or_insert((key.clone(), 0, Vec::new()));
        *count += 1;
        group.extend(amounts.items().get(index).cloned());
    }
    let key = keyed.column.value.as_ref().map_or("value", |Column(name)| name);
    let count = if key == "count" || summed == Some("count") { "rows" } else { "count" };
    let mut names = vec![key, count];
    names.extend(summed.map(|name| if name == key { "sum" } else { name }));
    let mut rows = Vec::new();
    for (key, count, amounts) in groups.into_values() {
        let mut row = vec![key, count.into()];
        row.extend(summed.map(|_| sum(&amounts)).transpose()?);
        rows.push(row);
    }
    Value::table(&names, rows)
}

fn export(oddlot: &mut Session, rows: &Value, file: &Located<PathBuf>) -> Result<()> {
    let kind = types::export_kind(oddlot, file)?;
    let sheet = Sheet { dates: car_export::DATES, ..Sheet::of(rows) };
    oddlot.with_progress("Exporting", |_, tick| sheet.save(file, kind, tick))?;
    oddlot.confirm(|_| {
        format!("Exported {} to {}.", text::counted(rows.items().len(), "row"), file.display())
    });
    Ok(())
}
