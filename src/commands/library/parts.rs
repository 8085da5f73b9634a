//! The commands that take lists and records apart, and add to them.

use crate::commands::heading::{any, rows_of, text};
use crate::error::{Error, Result};
use crate::lang::stream::{InStream, Reach};
use crate::lang::value::{ColumnReader, List, Record, Table, Value, path};
use crate::session::parameters::{Located, Parameters, flag, optional, required, rest_located};
use crate::session::{Argument, Command, Expecting, Returns, spelling};
use ecow::EcoString;
use std::rc::Rc;

// The argument types below refuse an unknown cell while the argument is being read. That is how
// `with` knows to give an unknown result in place of the call.

struct Length(usize);

impl Argument for Length {
    const EXPECTING: Expecting = Expecting::Value;

    fn from_value(value: &Value) -> Result<Self> {
        Ok(Self(match value {
            Value::List(list) => list.len(),
            Value::Record(record) => record.columns().len(),
            other => spelling(other)?.chars().count(),
        }))
    }
}

/// The name of a column or a field, or the number of an item.
struct PartName {
    name: EcoString,
    /// The key as a number, if it is a decimal. A decimal finds its field by value, however it is
    /// spelt.
    decimal: Option<Value>,
}

impl Argument for PartName {
    const EXPECTING: Expecting = Expecting::Column;

    fn from_value(value: &Value) -> Result<Self> {
        let decimal = matches!(value, Value::Decimal(_)).then(|| value.clone());
        Ok(Self { name: EcoString::from_value(value)?, decimal })
    }
}

impl PartName {
    /// The key with which to look inside `whole`. In a list, a whole number is an index.
    fn within(&self, whole: &Value) -> Value {
        match (whole, &self.decimal) {
            (Value::List(_), _) if let Ok(index) = self.name.parse() => Value::Int(index),
            (Value::Record(_), Some(decimal)) => decimal.clone(),
            _ => self.name.clone().into(),
        }
    }
}

struct AnyRecord(Rc<Record>);

impl Argument for AnyRecord {
    const EXPECTING: Expecting = Expecting::Value;

    fn from_value(value: &Value) -> Result<Self> {
        match value {
            Value::Record(record) => Ok(Self(record.clone())),
            other => Err(Error::new(format!("expected a record, found {}", other.describe()))),
        }
    }
}

pub fn commands() -> Vec<Command> {
    let value = || required::<Value>("VALUE");
    vec![
        Command::new("length", "How many characters, items or fields a value has")
            .example("length Škoda", "5")
            .takes(required::<Length>("VALUE"))
            .compute(|Length(length)| Ok(length)),
        Command::new(
            "type",
            "What a value is: nothing, boolean, number, date, time, text, list, table or record",
        )
        .example("type 1.50", "number")
        .example("type (inv show)", "table")
        .takes(value())
        .compute(|value| Ok(value.type_name())),
        Command::new("append", "A list with one more item")
            .example(
                "let bag = [rope]; $bag = (append $bag ruby); echo $bag",
                r#"["rope", "ruby"]"#,
            )
            .takes((required::<Value>("LIST"), required::<Value>("ITEM")))
            .append(),
        Command::new("get", "A column of a table, a field of a record, or an item of a list")
            .details(
                "A key that is not there is an error.",
            )
            .explains(&[
                ("--default", "The value to give for a key that is not there"),
            ])
            .example("inv add rope 2; inv show | get 0 | get count", "2")
            .example("get {rope: 2} ruby --default 0", "0")
            .streams(InStream::Collects, Reach::Named)
            .returns(Returns::Derived)
            .takes((value(), required::<PartName>("KEY").located(), flag::<Value>("--default", "X")))
            .compute(|(whole, name, default)| {
                let key = match name.within(&whole) {
                    Value::Int(index) if whole.as_list().is_ok_and(|list| has_column(list, &name.name)) => {
                        if path::slot(&whole, &index.into()).is_some() {
                            let error = Error::new(format!("{index} may be the column of that name, or the row of that number"));
                            return Err(name.blame(error.help(format!("write `$rows.`{index}`` for the column, or `$rows.{index}` for the row"))));
                        }
                        name.name.clone().into()
                    }
                    key => key,
                };
                match default {
                    _ if name.name.contains('.')
                        && let Some(part) = nested(&whole, &name.name) =>
                    {
                        part
                    }
                    Some(default) if lacks(&whole, &key) => Ok(default),
                    _ => path::member(&whole, &key).map_err(|error| name.blame(error)),
                }
            }),
        Command::new("without", "A record, table or list less some fields, columns or items")
            .details("Items are numbered from 0. A key that is not there is an error.")
            .example("without {rope: 2, ruby: 1} rope", "ruby: 1")
            .example("[a, b, c] | without 0 2", "b")
            .streams(InStream::Repeats, Reach::Passes)
            .returns(Returns::Derived)
            .takes((value(), rest_located::<PartName>("KEY", 1)))
            .shrink(|whole, keys| without(whole, &keys)),
        Command::new("pairs", "A record's fields as rows of key and value")
            .example(
                "pairs {rope: 2, ruby: 5} | sort value desc | to csv",
                "key,value\nruby,5\nrope,2",
            )
            .returns(rows_of(&const { [text("key"), any("value")] }))
            .takes(required::<AnyRecord>("RECORD"))
            .compute(|AnyRecord(record)| record.pairs()),
        Command::new("slice", "The characters or items from FROM to TO, or to the end")
            .details(
                "They are numbered from 0, and both ends are included. TO may lie past the end.",
            )
            .example("slice 2026-01-31 0 3", "2026")
            .example("[a, b, c] | slice 1", "b\nc")
            .takes((value(), (required::<usize>("FROM"), optional::<usize>("TO"))))
            .shrink(|whole, (from, to)| slice(whole, from, to)),
    ]
}

/// Whether the list has a column of this name. Only the first row is examined, so that taking one
/// row of many stays quick.
fn has_column(list: &List, name: &str) -> bool {
    match (list.table(), list.ready(0)) {
        (Some(table), _) => table.column(name).is_some(),
        (None, first) => matches!(first, Some(Value::Record(row)) if row.get(name).is_some()),
    }
}

/// Reads a nested field such as `address.country` from a record, or from each row of a list.
fn nested(whole: &Value, name: &str) -> Option<Result<Value>> {
    let cells = ColumnReader::named(name);
    let Value::List(rows) = whole else { return cells.find(whole).cloned().map(Ok) };
    let column = || Value::list(cells.column(rows)?.iter());
    cells.check(rows, rows.columns().as_ref()).is_ok().then(column)
}

/// Whether `whole` is a kind of value that could have `key`, but does not have it. The value
/// `nothing` lacks every key, so that defaults can be chained.
fn lacks(whole: &Value, key: &Value) -> bool {
    match (whole, key) {
        (Value::List(list), Value::Text(name)) => {
            list.columns().is_some_and(|columns| columns.slot(name).is_none())
        }
        (Value::List(_) | Value::Record(_) | Value::Nothing, _) => path::slot(whole, key).is_none(),
        _ => false,
    }
}

fn without(whole: &mut Value, names: &[Located<PartName>]) -> Result<()> {
    let mut slots = Vec::new();
    let mut columns = Vec::new();
    for name in names {
        let key = name.within(whole);
        // A column may be called `2026`, so look for a column before taking a number as an index.
        let is_column = matches!(whole, Value::List(list) if has_column(list, &name.name));
        match path::slot(whole, &key) {
            _ if is_column => columns.push(&name.name),
            Some(slot) => slots.push(slot),
            None => {
                path::member(whole, &key).map_err(|error| name.blame(error))?;
                columns.push(&name.name);
            }
        }
    }
    if let Value::List(list) = &*whole
        && !columns.is_empty()
        && let Some(table) = list.to_table()?
    {
        *whole =
            Table::new(table.len(), table.columns().filter(|(name, _)| !columns.contains(&name)))
                .value()?;
    }
    slots.sort_unstable();
    slots.dedup();
    remove(whole, &slots)
}

fn remove(whole: &mut Value, slots: &[usize]) -> Result<()> {
    let length = whole.count();
    match (&mut *whole, slots) {
        (_, []) => {}
        // Removing the first or the last item is done in place, as a queue or a stack needs.
        (Value::List(list), [0]) => list.narrow(1..length)?,
        (Value::List(list), &[last]) if last + 1 == length => list.narrow(0..last)?,
        (Value::List(list), _) => {
            let is_kept = |row: &u32| slots.binary_search(&(*row as usize)).is_err();
            *whole = list.take((0..length as u32).filter(is_kept).collect())?;
        }
        (Value::Record(record), _) => {
            for &slot in slots.iter().rev() {
                Rc::make_mut(record).remove(slot)?;
            }
        }
        _ => {}
    }
    Ok(())
}

fn slice(whole: &mut Value, from: usize, to: Option<usize>) -> Result<()> {
    let end = to.map_or(usize::MAX, |to| to.saturating_add(1));
    match whole {
        Value::Nothing => {}
        Value::Record(_) => return Err(Error::new("`slice` needs text or a list, not a record")),
        Value::List(list) => {
            let end = end.min(list.len());
            list.narrow(from.min(end)..end)?;
        }
        _ => {
            let text = spelling(whole)?;
            let rest = &text[offset(&text, from)..];
            *whole = rest[..offset(rest, end.saturating_sub(from))].into();
        }
    }
    Ok(())
}

/// The byte offset of the character with this index, or the length of the text if it is shorter.
fn offset(text: &str, character: usize) -> usize {
    let bytes = character.min(text.len());
    if text.as_bytes()[..bytes].is_ascii() {
        return bytes;
    }
    text.char_indices().nth(character).map_or(text.len(), |(at, _)| at)
}
