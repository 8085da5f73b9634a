//! Lays out values for a terminal. Nested values are indented, and long lists show only their ends.

use super::{Screen, lines, table, with_commas};
use crate::error::Result;
use crate::formats::write::Sheet;
use crate::lang::value::{List, Value};
use crate::text;

/// A list with more items than this shows only its first and last items.
pub const LONGEST: usize = 100;
const END: usize = 10;

/// The first and last items of `list`, with a placeholder between them for the omitted items.
pub fn ends(list: &List) -> Result<Value> {
    let gap = match list.get(0).and(list.columns()) {
        Some(names) => Value::record(names.iter().map(|name| (name.clone(), table::GAP.into())))?,
        None => table::GAP.into(),
    };
    let part = |first| (first..first + END).filter_map(|index| list.get(index));
    Value::list(part(0).chain([gap]).chain(part(list.len() - END)))
}

pub fn size(list: &List) -> String {
    let noun = if list.columns().is_some() { "rows" } else { "items" };
    format!("{} {noun}", with_commas(&list.len().to_string()))
}

/// Gives each field or item a line. The contents of a nested value are indented below it.
pub fn outline(value: &Value, screen: Screen) -> String {
    let inner =
        Screen { width: screen.width.map(|width| width.saturating_sub(2).max(20)), ..screen };
    let indented = |text: &str| text.replace('\n', "\n  ");
    let is_flat = |value: &Value| {
        let is_short = |it: &Value| {
            it.count() <= END
                && it.items().iter().all(|it| it.is_plain() || matches!(it, Value::Text(_)))
        };
        !matches!(value, Value::Record(record) if !record.columns().is_empty()) && is_short(value)
    };
    let line = |value: &Value| text::visible(&value.to_string()).into_owned();
    match value {
        Value::List(list) if list.len() > LONGEST => {
            format!("{}\n{}", outline(&ends(list).unwrap_or_default(), screen), size(list))
        }
        Value::List(list) if list.columns().is_some() => {
            table::bordered(Sheet::of(value), &[], screen)
        }
        Value::List(list) => lines(list.iter().map(|item| match is_flat(&item) {
            true => line(&item),
            false => format!("- {}", indented(&outline(&item, inner))),
        })),
        Value::Record(record) => lines(record.fields().map(|(name, value)| match is_flat(value) {
            true => format!("{}: {}", text::visible(name), line(value)).trim_end().into(),
            false => indented(&format!("{}:\n{}", text::visible(name), outline(value, inner))),
        })),
        other => screen.safe(other.to_string()),
    }
}
