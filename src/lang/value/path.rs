//! Reading and changing the parts of lists and records, as in `$cars.0.vin`.
//!
//! A change copies a container on the path only if that container is shared.

use super::{Record, Size, Value};
use crate::error::{Error, Result};
use crate::text;
use ecow::{EcoString, eco_format};
use std::rc::Rc;

/// Follows one step of a path. On a table, a column's name gives the list of that column's cells.
pub fn member(whole: &Value, key: &Value) -> Result<Value> {
    if let Some(slot) = slot(whole, key) {
        let item = if let Value::List(list) = whole { list.get(slot) } else { None };
        return Ok(item.unwrap_or_else(|| part(whole, slot).clone()));
    }
    let name = field_name(key).filter(|_| !matches!(key, Value::Int(_) | Value::Decimal(_)));
    let (Value::List(list), Some(name)) = (whole, &name) else {
        return Err(missing(whole, key));
    };
    if let Some(column) = list.table().and_then(|table| table.column(name)) {
        return Value::list(column.iter());
    }
    match list.columns() {
        Some(columns) if columns.slot(name).is_none() => {
            Err(Record::unknown("column", name, &columns))
        }
        None if !list.items().is_empty() => Err(missing(whole, key)),
        _ => {
            let hint = Default::default();
            Value::list(list.items().iter().map(|row| match row {
                Value::Record(row) => row.get_by_hint(name, &hint).cloned(),
                _ => None,
            }))
        }
    }
}

/// The position in `whole` of the item or field that `key` names, if there is one.
pub fn slot(whole: &Value, key: &Value) -> Option<usize> {
    match (whole, key) {
        (Value::List(list), &Value::Int(index)) => {
            usize::try_from(index).ok().filter(|&index| index < list.len())
        }
        (Value::Record(record), Value::Text(name)) => record.columns().slot(name),
        (Value::Record(record), &Value::Int(number)) => {
            record.columns().slot(itoa::Buffer::new().format(number))
        }
        (Value::Record(record), other) => slot_by_spelling(record, other),
        _ => None,
    }
}

/// Finds the field for a key that is neither text nor an integer. A decimal is tried in several
/// spellings, since a file may name the field of 2.5 `2.50`, and a script may hold either form.
#[inline(never)]
fn slot_by_spelling(record: &Record, key: &Value) -> Option<usize> {
    let name = field_name(key)?;
    let others = key
        .as_decimal()
        .into_iter()
        .flat_map(|number| [eco_format!("{number}"), eco_format!("{name}0")]);
    let mut others = others.filter(|other| other.contains('.'));
    record.columns().slot(&name).or_else(|| others.find_map(|name| record.columns().slot(&name)))
}

/// The field name that `key` stands for. Equal numbers give the same name. Returns None for
/// `Nothing`, a list or a record.
fn field_name(key: &Value) -> Option<EcoString> {
    Some(match key {
        Value::Text(name) => name.clone(),
        Value::Int(number) => itoa::Buffer::new().format(*number).into(),
        Value::Decimal(number) => eco_format!("{}", number.get().normalize()),
        Value::Bool(_) | Value::Date(_) | Value::Time(_) => eco_format!("{key}"),
        Value::Nothing | Value::List(_) | Value::Record(_) => return None,
    })
}

/// The item or field at position `slot` of `whole`.
pub fn part(whole: &Value, slot: usize) -> &Value {
    match whole {
        Value::List(list) => &list.items()[slot],
        Value::Record(record) => record.value(slot),
        _ => &Value::Nothing,
    }
}

/// The part of `whole` that is reached by following `slots`, one for each level.
pub fn part_at<'a>(whole: &'a Value, slots: &[usize]) -> &'a Value {
    slots.iter().fold(whole, |inner, &slot| part(inner, slot))
}

/// Stores `value` at the end of `path`. If the last step names a field that a record lacks, the
/// field is added.
pub fn set(whole: &mut Value, path: &[Value], value: Value) -> Result<()> {
    let mut slots = smallvec::SmallVec::<[usize; 4]>::new();
    let mut inner = &*whole;
    for (step, key) in path.iter().enumerate() {
        if let Some(slot) = slot(inner, key) {
            slots.push(slot);
            inner = part(inner, slot);
            continue;
        }
        let rest = &path[step + 1..];
        if !rest.is_empty() {
            // A table's column can be read, but the result is only a copy, so assigning into it
            // always fails. Trying the rest of the path first reports any error there.
            set(&mut member(inner, key)?, rest, value)?;
            return Err(missing(inner, key));
        }
        let name = field_name(key).filter(|_| matches!(inner, Value::Record(_)));
        let name = name.ok_or_else(|| missing(inner, key))?;
        return add_field(whole, &slots, name, value);
    }
    let old = Size::of(inner);
    replace_weighing(whole, &slots, old, value)
}

/// Replaces the part of `whole` that is reached by following `slots`, one for each level.
pub fn replace(whole: &mut Value, slots: &[usize], value: Value) -> Result<()> {
    let old = Size::of(part_at(whole, slots));
    replace_weighing(whole, slots, old, value)
}

fn replace_weighing(whole: &mut Value, slots: &[usize], old: Size, value: Value) -> Result<()> {
    let new = Size::of(&value);
    if !slots.is_empty() {
        Size::of(whole).without(old).holding(new, slots.len()).checked()?;
    }
    *descend(whole, slots, old, new) = value;
    Ok(())
}

fn add_field(whole: &mut Value, slots: &[usize], name: EcoString, value: Value) -> Result<()> {
    let field = Size::PLAIN.plus_bytes(name.len()).holding(Size::of(&value), 1);
    Size::of(whole).holding(field, slots.len()).checked()?;
    if let Value::Record(record) = descend(whole, slots, Size { depth: 0, weight: 0 }, field) {
        let record = Rc::make_mut(record);
        record.size = record.size.holding(field, 0);
        record.push(name, value);
    }
    Ok(())
}

/// Returns the part at `slots`, whose size is about to change from `old` to `new`. Each container
/// on the way is unshared and has its size updated.
fn descend<'a>(mut inner: &'a mut Value, slots: &[usize], old: Size, new: Size) -> &'a mut Value {
    for (level, &slot) in slots.iter().enumerate() {
        let changed = |size: Size| size.without(old).holding(new, slots.len() - level);
        inner = match inner {
            Value::List(list) => {
                let list = Rc::make_mut(list);
                list.size = changed(list.size);
                &mut list.items_mut()[slot]
            }
            Value::Record(record) => {
                let record = Rc::make_mut(record);
                record.size = changed(record.size);
                &mut record.values_mut()[slot]
            }
            other => other,
        };
    }
    inner
}

/// The part at `slot`, or None if `whole` is shared or held by column. The container's size is not
/// updated, so the caller may only replace one plain value with another.
#[inline(always)]
pub fn unshared_part(whole: &mut Value, slot: usize) -> Option<&mut Value> {
    match whole {
        Value::List(list) => Rc::get_mut(list)?.items.get_mut(slot),
        Value::Record(record) => Rc::get_mut(record)?.values_mut().get_mut(slot),
        _ => None,
    }
}

/// Whether both values point to the same text, list or record in memory.
pub fn is_same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Text(a), Value::Text(b)) => std::ptr::eq(a.as_str(), b.as_str()),
        (Value::List(a), Value::List(b)) => Rc::ptr_eq(a, b),
        (Value::Record(a), Value::Record(b)) => Rc::ptr_eq(a, b),
        _ => false,
    }
}

/// The number of bytes in text, items in a list, or fields in a record.
pub fn extent(value: &Value) -> usize {
    match value {
        Value::Text(text) => text.len(),
        Value::Record(record) => record.columns().len(),
        other => other.count(),
    }
}

/// Removes whatever was appended to `value` since it had this `extent`.
pub fn truncate(value: &mut Value, extent: usize) -> Result<()> {
    match value {
        Value::Text(text) => text.truncate(extent),
        Value::List(list) => list.narrow(0..extent)?,
        Value::Record(record) => {
            for slot in (extent..record.columns().len()).rev() {
                Rc::make_mut(record).remove(slot)?;
            }
        }
        _ => {}
    }
    Ok(())
}

pub(super) fn missing(whole: &Value, key: &Value) -> Error {
    match (whole, key) {
        (Value::List(list), Value::Int(index)) => {
            let length = text::counted(list.items().len(), "item");
            Error::new(format!("there is no item {index} in a list of {length}"))
                .help("items are numbered from 0")
        }
        (Value::Record(record), _) if let Some(name) = field_name(key) => {
            Record::unknown("field", &name, record.columns())
        }
        _ => Error::new(format!("{} has no part called {}", whole.describe(), key.literal()))
            .help("lists have numbered items and records have fields; for a plain dot, use quotes"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn address(value: &Value) -> *const Value {
        value.items().as_ptr()
    }

    #[test]
    fn a_change_copies_only_what_is_shared() {
        let mut whole = Value::record([("l", Value::list(0..9_i64).unwrap())]).unwrap();
        let before = address(whole.field("l"));
        set(&mut whole, &["l".into(), Value::Int(3)], "x".into()).unwrap();
        assert_eq!(address(whole.field("l")), before);
        let kept = whole.clone();
        set(&mut whole, &["l".into(), Value::Int(3)], "y".into()).unwrap();
        assert_eq!(kept.field("l").items()[3], "x".into());
    }
}
