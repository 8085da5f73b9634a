//! Stages that work on any list or table.

use super::types;
use crate::error::{Error, Result};
use crate::exchange::car_export;
use crate::files::write::{self, Sheet};
use crate::interpreter::{Args, Argument, Choice, Command, Completion, Interpreter, Rows, Shown};
use crate::render;
use crate::value::ops::{self, Op};
use crate::value::{List, Record, Value};
use indexmap::IndexMap;
use std::cmp::Ordering;
use std::path::PathBuf;

struct Column(String);

impl Argument for Column {
    const COMPLETION: Completion = Completion::Column;

    fn from_value(value: &Value) -> Result<Self> {
        String::from_value(value).map(Self)
    }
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
    let stage = |name, summary| Command::new(name, summary).required::<Rows>("ROWS");
    let over_column = |name, summary| stage(name, summary).optional::<Column>("COLUMN");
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
        over_column("sort", "Sort by a column, or a plain list by its items")
            .details("Ties keep their order, and unknown cells go last.")
            .optional::<Direction>("desc")
            .example("inv loot rope ruby ruby; inv show | sort count desc | get item", "ruby\nrope")
            .example("[1, 3, 2] | sort desc", "3\n2\n1")
            .run(sort),
        stage("select", "Keep these columns, in this order")
            .rest::<Column>("COLUMN", 1)
            .example("inv add rope 2; inv show | select count item | to csv", "count,item\n2,rope")
            .run(select),
        stage("first", "The first N rows, or without N the first row itself")
            .optional::<usize>("N")
            .example("[a, b, c] | first 2", "a\nb")
            .run(|_, args| end(args, |items, n| &items[..n])),
        stage("last", "The last N rows, or without N the last row itself")
            .optional::<usize>("N")
            .example("[a, b, c] | last", "c")
            .run(|_, args| end(args, |items, n| &items[items.len() - n..])),
        stage("count", "How many rows there are")
            .example("[a, b, c] | count", "3")
            .run(|_, args| Ok(args.get::<Rows>("ROWS")?.0.items().len())),
        over_column("sum", "Add up a column or a list, leaving out unknown cells")
            .example("inv loot rope ruby ruby; inv show | sum count", "3")
            .run(|_, args| sum(&known(args)?)),
        over_column("avg", "The mean of a column or a list").example("[1, 2] | avg", "1.5").run(
            |_, args| match &known(args)?[..] {
                [] => Ok(Value::Nothing),
                cells => Op::Divide.apply(&sum(cells)?, &cells.len().into()),
            },
        ),
        over_column("min", "The least value of a column or a list")
            .example("[3, 1, 2] | min", "1")
            .run(|_, args| extreme(args, Ordering::Less)),
        over_column("max", "The greatest value of a column or a list")
            .example("[3, 1, 2] | max", "3")
            .run(|_, args| extreme(args, Ordering::Greater)),
        over_column("group", "A row for each value of a column, with its count")
            .flag::<Column>("--sum", "COLUMN")
            .example(
                "[{make: Ford, price: 9}, {make: Ford, price: 1}] | group make --sum price | to \
                 csv",
                "make,count,price\nFord,2,10",
            )
            .run(group),
        Command::new("get", "A column of a table, a field of a record, or an item of a list")
            .required::<Value>("VALUE")
            .required::<Column>("KEY")
            .example("inv add rope 2; inv show | get 0 | get count", "2")
            .run(|_, args| {
                let (whole, Column(key)) = (args.get::<Value>("VALUE")?, args.get("KEY")?);
                let key = key
                    .parse()
                    .ok()
                    .filter(|_| matches!(whole, Value::List(_)))
                    .map_or(key.into(), Value::Int);
                ops::member(&whole, &key).map_err(|error| args.blame("KEY", error))
            }),
        Command::new("to", "Turn a value into JSON, CSV or Markdown text")
            .required::<Shown>("VALUE")
            .required::<Notation>("json|csv|markdown")
            .example("inv add rope 2; inv show | to json", r#"[{"item":"rope","count":2}]"#)
            .example(
                "inv add rope 2; inv show | to markdown",
                "| item | count |\n| --- | --- |\n| rope | 2 |",
            )
            .formatted()
            .run(|_, args| {
                let Shown(value) = args.get("VALUE")?;
                Value::text(match args.get("json|csv|markdown")? {
                    Notation::Json => write::json(&value),
                    Notation::Csv => render::csv(&value)?,
                    Notation::Markdown => render::table::markdown(Sheet::of(&value)),
                })
            }),
        stage("export", "Write rows to a .csv, .xlsx or .json file")
            .required::<PathBuf>("FILE")
            .example(
                "inv add rope 2; inv show | export loot.xlsx; inv import loot.xlsx; inv total",
                "4",
            )
            .run(export),
    ]
}

fn cells(rows: &std::rc::Rc<List>, args: &Args, param: &str, column: &str) -> Result<Vec<Value>> {
    let cells = ops::member(&Value::List(rows.clone()), &column.into())
        .map_err(|error| args.blame(param, error))?;
    Ok(cells.items().to_vec())
}

/// The cells of `COLUMN`, or without one the items of a plain list.
fn column_or_items(
    rows: &std::rc::Rc<List>,
    args: &Args,
    column: Option<&str>,
) -> Result<Vec<Value>> {
    match (column, rows.columns()) {
        (Some(column), _) => cells(rows, args, "COLUMN", column),
        (None, None) => Ok(rows.items().to_vec()),
        (None, Some(columns)) => Err(Error::new("a table needs a COLUMN here")
            .help(format!("the columns are {}", crate::text::some_of(&columns, 20, ", ")))),
    }
}

fn known(args: &Args) -> Result<Vec<Value>> {
    let (Rows(rows), column) = (args.get("ROWS")?, args.optional::<String>("COLUMN")?);
    let mut cells = column_or_items(&rows, args, column.as_deref())?;
    cells.retain(|cell| !cell.is_nothing());
    Ok(cells)
}

fn sum(cells: &[Value]) -> Result<Value> {
    cells.iter().filter(|cell| !cell.is_nothing()).try_fold(Value::Int(0), |sum, cell| {
        match cell.as_decimal() {
            Some(_) => Op::Add.apply(&sum, cell),
            None => {
                Err(Error::new(format!("only numbers can be added up, not {}", cell.describe())))
            }
        }
    })
}

fn extreme(args: &Args, wanted: Ordering) -> Result<Value> {
    known(args)?.into_iter().try_fold(Value::Nothing, |best, cell| {
        Ok(if ops::compare(&cell, &best)?.is_none_or(|order| order == wanted) {
            cell
        } else {
            best
        })
    })
}

fn sort(_: &mut Interpreter, args: &Args) -> Result<Value> {
    let (Rows(rows), mut column, mut direction) =
        (args.get("ROWS")?, args.optional::<String>("COLUMN")?, args.optional("desc")?);
    if let (None, None, Ok(Some(only))) =
        (rows.columns(), direction, args.optional::<Direction>("COLUMN"))
    {
        (column, direction) = (None, Some(only));
    }
    let mut keyed: Vec<_> =
        column_or_items(&rows, args, column.as_deref())?.into_iter().zip(rows.items()).collect();
    // If every key can be compared with one of them, they can all be compared with each other.
    if let Some((sample, _)) = keyed.iter().find(|(key, _)| !key.is_nothing()) {
        keyed.iter().try_for_each(|(key, _)| ops::compare(key, sample).map(drop))?;
    }
    keyed.sort_by(|(a, _), (b, _)| match ops::compare(a, b) {
        Ok(Some(order)) if direction == Some(Direction::Descending) => order.reverse(),
        Ok(Some(order)) => order,
        _ => a.is_nothing().cmp(&b.is_nothing()),
    });
    rows.with_items(keyed.into_iter().map(|(_, row)| row.clone()))
}

fn select(_: &mut Interpreter, args: &Args) -> Result<Value> {
    let (Rows(rows), given) = (args.get("ROWS")?, args.all::<String>("COLUMN")?);
    let columns = rows.columns();
    let names = given.iter().flat_map(|name| name.split(',')).filter(|name| !name.is_empty());
    let names: Vec<_> = names.collect::<indexmap::IndexSet<_>>().into_iter().collect();
    match (
        &columns,
        names.iter().find(|name| {
            columns.iter().any(|columns| !columns.iter().any(|column| column == **name))
        }),
    ) {
        (Some(columns), Some(unknown)) => Err(Record::unknown("column", unknown, columns)),
        (None, _) if !rows.items().is_empty() => {
            Err(Error::new("`select` needs a table, not a plain list"))
        }
        _ => Value::table(
            &names,
            rows.items()
                .iter()
                .map(|row| names.iter().map(|name| row.field(name).clone()).collect()),
        ),
    }
}

fn end(args: &Args, take: fn(&[Value], usize) -> &[Value]) -> Result<Value> {
    let Rows(rows) = args.get("ROWS")?;
    let take = |count: usize| take(rows.items(), count.min(rows.items().len()));
    match args.optional("N")? {
        Some(count) => rows.with_items(take(count).iter().cloned()),
        None => Ok(take(1).first().cloned().into()),
    }
}

fn group(_: &mut Interpreter, args: &Args) -> Result<Value> {
    let (Rows(rows), column, summed) =
        (args.get("ROWS")?, args.optional::<String>("COLUMN")?, args.optional::<String>("--sum")?);
    let amounts = summed
        .as_ref()
        .map(|summed| cells(&rows, args, "--sum", summed))
        .transpose()?
        .unwrap_or_default();
    let mut groups = IndexMap::<_, (Value, usize, Vec<Value>)>::new();
    for (index, key) in column_or_items(&rows, args, column.as_deref())?.into_iter().enumerate() {
        let identity =
            write::json(&key.as_decimal().map_or(key.clone(), |number| number.normalize().into()));
        let (_, count, group) = groups.entry(identity).or_insert((key, 0, Vec::new()));
        *count += 1;
        group.extend(amounts.get(index).cloned());
    }
    let key = column.as_deref().unwrap_or("value");
    let count = if key == "count" || summed.as_deref() == Some("count") { "rows" } else { "count" };
    let names: Vec<_> = [key, count]
        .into_iter()
        .chain(summed.as_deref().map(|name| if name == key { "sum" } else { name }))
        .collect();
    let row = |(key, count, amounts): (Value, usize, Vec<Value>)| {
        Ok([key, count.into()]
            .into_iter()
            .chain(summed.as_ref().map(|_| sum(&amounts)).transpose()?)
            .collect())
    };
    Value::table(&names, groups.into_values().map(row).collect::<Result<Vec<_>>>()?)
}

fn export(oddlot: &mut Interpreter, args: &Args) -> Result<()> {
    let (rows, path) = (Value::List(args.get::<Rows>("ROWS")?.0), args.get::<PathBuf>("FILE")?);
    let kind = types::export_kind(oddlot, args, &path)?;
    let sheet = Sheet { dates: car_export::DATES, ..Sheet::of(&rows) };
    oddlot.with_progress("Exporting", |_, tick| sheet.save(&path, kind, tick))?;
    oddlot.confirm(|_| {
        format!(
            "Exported {} to {}.",
            crate::text::counted(rows.items().len(), "row"),
            path.display()
        )
    });
    Ok(())
}
