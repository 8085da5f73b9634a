//! Stages that give a table other columns, or another shape.

use super::column::{ColumnName, RowSet};
use super::measures::{GroupMeasures, Measure, Measured};
use crate::error::{Error, Result};
use crate::lang::stream::{InStream, Reach};
use crate::lang::value::{
    CellRef, Column, Groups, List, NO_ROW, Record, Table, Value, check_length,
};
use crate::lang::{Arguments, Returns};
use crate::session::Command;
use crate::session::parameters::{Located, Parameters, optional, required, rest_located};
use crate::{limits, text};
use ecow::{EcoString, eco_format};
use std::rc::Rc;

type LocatedColumn = Located<ColumnName>;

/// Declares the result of a stage that the checker cannot work out by running the stage on sample
/// rows. The arguments from index `first` on must name columns. `sample` receives those names and
/// returns a sample of the result.
fn checked(first: usize, sample: fn(&RowSet, &[EcoString]) -> Result<Value>) -> Returns {
    Returns::Checked(Rc::new(move |arguments: &Arguments| {
        let Some((Value::List(rows), _)) = arguments.of(0).next() else {
            return Ok(Value::Nothing);
        };
        let rows = RowSet::new(rows.clone());
        let mut names = Vec::new();
        for (name, span) in (first..=3).flat_map(|param| arguments.of(param)) {
            names.push(eco_format!("{name}"));
            rows.column(&name.to_string()).map_err(|error| error.at(span))?;
        }
        sample(&rows, &names)
    }))
}

pub fn commands() -> Vec<Command> {
    let rows = || required::<RowSet>("ROWS");
    let column = |name| required::<ColumnName>(name).located();
    vec![
        Command::new("rename", "Give columns of a table, or fields of a record, other names")
            .details("Several pairs are renamed at once, so `rename a b b a` swaps two names.")
            .example("inv add rope 2; inv show | rename count held | to csv", "item,held\nrope,2")
            .streams(InStream::Repeats, Reach::Passes)
            .returns(Returns::Derived)
            .takes((
                required::<Value>("ROWS"),
                column("OLD"),
                column("NEW"),
                rest_located::<ColumnName>("OLD NEW", 0),
            ))
            .compute(|(rows, old, new, more)| {
                let names: Vec<_> = [old, new].into_iter().chain(more).collect();
                on_rows(&rows, |rows| rename(rows, &names))
            }),
        Command::new("default", "Put VALUE in the unknown cells of some columns, or of all")
            .details("It also takes a record, a plain list, or one value that may be nothing.")
            .example("[{a: 1}, {a: nothing}] | default 0 a | get a", "1\n0")
            .returns(checked(2, |rows, _| Ok(rows.unchanged())))
            .streams(InStream::Repeats, Reach::PassesIfNamed)
            .takes((
                required::<Value>("ROWS"),
                required::<Value>("VALUE"),
                rest_located::<ColumnName>("COLUMN", 0),
            ))
            .compute(|(rows, value, names)| match rows {
                Value::List(_) | Value::Record(_) => {
                    on_rows(&rows, |rows| default(rows, &value, &names))
                }
                Value::Nothing => Ok(value),
                known => Ok(known),
            }),
        Command::new(
            "flatten",
            "Take apart the lists in a list, or the lists and records in a table",
        )
        .details(
            "A record's fields become columns, and a list gives a row for each item. Without a \
             COLUMN, it takes apart every column of records, and the one column of lists.",
        )
        .example("[[1, 2], [3]] | flatten", "1\n2\n3")
        .example(
            "[{bag: a, items: [x, y], at: {room: 1}}] | flatten | to csv",
            "bag,items,room\na,x,1\na,y,1",
        )
        .returns(checked(1, |_, _| Ok(Value::Nothing)))
        .takes((required::<Value>("ROWS"), optional::<ColumnName>("COLUMN").located()))
        .compute(|(rows, name)| flatten(&as_rows(&rows)?, name.transpose())),
        Command::new(
            "pivot",
            "Sum VALUE in a grid, with a row for each ROW and a column for each COLUMN",
        )
        .details(
            "The rows and the columns are in the order in which they are first met. A cell that \
             no row goes into is unknown.",
        )
        .example(
            "[{who: a, what: x, n: 1}, {who: b, what: y, n: 2}, {who: a, what: x, n: 3}] | pivot \
                 who what n | to csv",
            "who,x,y\na,4,\nb,,2",
        )
        .returns(checked(1, |_, _| Ok(Value::Nothing)))
        .streams(InStream::Collects, Reach::Named)
        .takes((rows(), column("ROW"), column("COLUMN"), column("VALUE")))
        .compute(|(rows, down, across, value)| pivot(&rows, &down, &across, &value)),
        Command::new(
            "unpivot",
            "Rows of the KEEP columns, and the `name` and `value` of each other cell",
        )
        .example("[{who: a, x: 4, y: 2}] | unpivot who | to csv", "who,name,value\na,x,4\na,y,2")
        .returns(checked(1, |rows, names| {
            let kept = names.iter().map(|name| Ok((name.clone(), rows.column(name)?.get(0))));
            let added = [("name".into(), "…".into()), ("value".into(), Value::Nothing)];
            Value::list([Value::record(kept.chain(added.map(Ok)).collect::<Result<Vec<_>>>()?)?])
        }))
        .takes((rows(), rest_located::<ColumnName>("KEEP", 0)))
        .compute(|(rows, kept)| unpivot(&rows, &kept)),
    ]
}

/// Reads a value as rows. A record counts as a table of one row.
fn as_rows(value: &Value) -> Result<RowSet> {
    let list =
        if let Value::Record(_) = value { Value::list([value.clone()])? } else { value.clone() };
    Ok(RowSet::new(list.as_list()?.clone()))
}

fn on_rows(value: &Value, stage: impl FnOnce(&RowSet) -> Result<Value>) -> Result<Value> {
    let result = stage(&as_rows(value)?)?;
    Ok(if let Value::Record(_) = value {
        result.as_list()?.get(0).unwrap_or_default()
    } else {
        result
    })
}

/// Fails unless the table itself has this column. A nested field does not count.
fn check_own(table: &Table, name: &LocatedColumn) -> Result<()> {
    table
        .column(&name.0)
        .map(drop)
        .ok_or_else(|| name.blame(Record::unknown("column", &name.0, table.names())))
}

/// `names` alternates between an old name and its new name.
fn rename(rows: &RowSet, names: &[LocatedColumn]) -> Result<Value> {
    let (pairs, rest) = names.as_chunks();
    if let [odd] = rest {
        let error = Error::new(format!("{} has no new name", text::quoted(&odd.0)));
        return Err(odd.blame(error.help("the names come in pairs: `rename OLD NEW OLD NEW`")));
    }
    let Some(table) = rows.table("rename")? else { return Ok(rows.unchanged()) };
    let new_name =
        |name: &str| pairs.iter().find(|[old, _]| old.0 == name).map(|[_, new]| new.0.clone());
    for (number, [old, new]) in pairs.iter().enumerate() {
        check_own(&table, old)?;
        let earlier = &pairs[..number];
        if earlier.iter().any(|[other, _]| other.0 == old.0) {
            return Err(old.blame(
                Error::new(format!("{} is renamed twice", text::quoted(&old.0)))
                    .help("take one pair out"),
            ));
        } else if earlier.iter().any(|[_, other]| other.0 == new.0) {
            let error = Error::new(format!("two columns would be called {}", text::quoted(&new.0)));
            return Err(new.blame(error.help("give one of them another name")));
        } else if rows.has(&new.0) && new_name(&new.0).is_none() {
            let error = Error::new(format!("there is a column {} already", text::quoted(&new.0)));
            return Err(new.blame(error.help("first take it out with `without`")));
        }
    }
    let renamed = |(name, column): (EcoString, _)| (new_name(&name).unwrap_or(name), column);
    Table::new(table.len(), table.columns().map(renamed)).value()
}

fn default(rows: &RowSet, value: &Value, names: &[LocatedColumn]) -> Result<Value> {
    let fill = |cell: Value| if cell.is_nothing() { value.clone() } else { cell };
    if names.is_empty() && rows.columns.is_none() {
        return Value::list(rows.list.iter().map(fill));
    }
    let Some(table) = rows.table("default")? else { return Ok(rows.unchanged()) };
    names.iter().try_for_each(|name| check_own(&table, name))?;
    let filled = |(name, column): (EcoString, Column)| {
        let is_meant = names.is_empty() || names.iter().any(|given| given.0 == name);
        let has_gaps = is_meant && column.view().iter().any(|cell| cell == CellRef::Nothing);
        let mut filled = if has_gaps { column.map(fill)? } else { column.clone() };
        filled.doubt = column.doubt;
        Ok((name, filled))
    };
    Table::new(table.len(), table.columns().map(filled).collect::<Result<Vec<_>>>()?).value()
}

/// The items of a list. Any other value counts as a single item.
fn spread(value: Value) -> Vec<Value> {
    if let Value::List(list) = &value { list.iter().collect() } else { vec![value] }
}

fn flatten(rows: &RowSet, name: Option<LocatedColumn>) -> Result<Value> {
    if name.is_none() && rows.columns.is_none() {
        return Value::list(rows.list.iter().flat_map(spread));
    }
    let Some(table) = rows.table("flatten")? else { return Ok(rows.unchanged()) };
    name.iter().try_for_each(|name| check_own(&table, name))?;
    let nested = |own: &EcoString, column: &Column| {
        column.first_nested().filter(|_| name.as_ref().is_none_or(|name| name.0 == *own))
    };
    let lists: Vec<_> = table
        .columns()
        .filter(|(name, it)| matches!(nested(name, it), Some(Value::List(_))))
        .collect();
    let table = match &lists[..] {
        [] => table.into_owned(),
        [(name, column)] => {
            let mut sources = Vec::new();
            for (row, cell) in (0..).zip(column.iter()) {
                let count = cell.as_list().map_or(1, |list| list.len());
                check_length(sources.len() + count)?;
                sources.extend(std::iter::repeat_n(row, count));
            }
            table.take(sources).with(name.clone(), Column::of(column.iter().flat_map(spread))?)
        }
        several => {
            let names: Vec<_> = several.iter().map(|(name, _)| text::quoted(name)).collect();
            return Err(Error::new(format!("{} all hold lists", text::some_of(&names, 5, ", ")))
                .help("name the column to flatten"));
        }
    };
    let mut columns = Vec::new();
    for (name, column) in table.columns() {
        if lists.iter().any(|(own, _)| *own == name) || nested(&name, &column).is_none() {
            columns.push((name, column));
            continue;
        }
        let blank = Value::record::<EcoString>([])?;
        let records = List::new(
            column.iter().map(|cell| if cell.is_nothing() { blank.clone() } else { cell }),
        )?;
        let mixed = || {
            Error::new(format!("column {} mixes records with other values", text::quoted(&name)))
        };
        for (field, cells) in records.to_table()?.ok_or_else(mixed)?.columns() {
            let is_taken =
                field != name && (rows.has(&field) || columns.iter().any(|(own, _)| *own == field));
            columns.push((if is_taken { eco_format!("{name}_{field}") } else { field }, cells));
        }
    }
    let (names, columns): (Vec<_>, Vec<_>) = columns.into_iter().unzip();
    Table::new(table.len(), text::distinct(names).into_iter().zip(columns)).value()
}

fn pivot(
    rows: &RowSet,
    down: &LocatedColumn,
    across: &LocatedColumn,
    value: &LocatedColumn,
) -> Result<Value> {
    let keys = [rows.given(down)?, rows.given(across)?];
    let measured =
        Measured::new(Measure::Sum, &value.0, rows.given(value)?).map_err(|it| value.blame(it))?;
    let [lines, fields] =
        [Groups::of(&keys[..1], rows.len())?, Groups::of(&keys[1..], rows.len())?];
    let (height, width) = (lines.firsts.len(), fields.firsts.len());
    if width > limits::COLUMNS || width.saturating_mul(height) > limits::CELLS {
        let error = Error::new(format!("it would make {width} columns of {height} rows"));
        return Err(across.blame(error.help("`group` gives the same sums, with a row for each")));
    }
    let cells = Groups::of(&keys, rows.len())?;
    let mut sums = [GroupMeasures::default()];
    GroupMeasures::add_all(&mut sums, &[measured], &cells.kinds, cells.firsts.len())
        .map_err(|(_, error)| value.blame(error))?;
    let [sums] = sums;
    let sums = sums.finish(Measure::Sum)?;
    let mut grid = vec![vec![NO_ROW; height]; width];
    for (cell, &row) in (0..).zip(&cells.firsts) {
        grid[fields.kinds[row as usize] as usize][lines.kinds[row as usize] as usize] = cell;
    }
    let names = fields.firsts.iter().map(|&row| match keys[1].get(row as usize) {
        Value::Nothing => "unknown".into(),
        name => eco_format!("{name}"),
    });
    let names = text::distinct([down.0.clone()].into_iter().chain(names));
    let first = keys[0].take(&lines.firsts.into());
    let columns = [first].into_iter().chain(grid.into_iter().map(|cells| sums.take(&cells.into())));
    Table::new(height, names.into_iter().zip(columns)).value()
}

fn unpivot(rows: &RowSet, kept: &[LocatedColumn]) -> Result<Value> {
    let Some(table) = rows.table("unpivot")? else { return Ok(rows.unchanged()) };
    for name in kept {
        check_own(&table, name)?;
        if matches!(name.0.as_str(), "name" | "value") {
            let error = Error::new(format!(
                "`unpivot` makes a column {} of its own",
                text::quoted(&name.0)
            ));
            return Err(name.blame(error.help("first `rename` this one")));
        }
    }
    let others: Vec<_> =
        table.columns().filter(|(name, _)| !kept.iter().any(|it| it.0 == *name)).collect();
    check_length(table.len().saturating_mul(others.len()))?;
    let places = || {
        (0..table.len() as u32).flat_map(|row| (0..others.len() as u32).map(move |at| (row, at)))
    };
    let names = Column::of(others.iter().map(|(name, _)| name.clone().into()))?;
    let values = Column::of(places().map(|(row, at)| others[at as usize].1.get(row as usize)))?;
    let kept =
        kept.iter().filter_map(|name| Some((name.0.clone(), table.column(&name.0)?.clone())));
    let kept = Table::new(table.len(), kept.collect::<indexmap::IndexMap<_, _>>());
    let long = kept.take(places().map(|(row, _)| row).collect());
    let names = names.take(&Rc::new(places().map(|(_, at)| at).collect()));
    long.with("name".into(), names).with("value".into(), values).value()
}
