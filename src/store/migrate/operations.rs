//! Reads unsaved work of format 3, which held the stored records and then operations on parts of
//! them. Applying the operations to the records as JSON gives each record before and after.

use super::json::record;
use super::parties::customer_id;
use crate::domain::{Change, Id};
use crate::error::{Error, Result};
use crate::state::{Basis, Edit, Key, StatementEdits, UnsavedWork};
use crate::store::{Holds, Receipt};
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
struct OldCopyLine {
    base: Vec<(Value, Value)>,
    operations: Vec<Value>,
    /// The receipt of a save of all the operations so far, which may or may not have taken effect.
    attempt: Option<Receipt>,
}

/// The keys of a car that belong to its hold.
const HOLD: [&str; 4] = ["held_for", "held_customer", "hold_deposit", "held_until"];

#[derive(Default)]
struct OldRecords {
    now: IndexMap<Key, Value>,
    /// For each record that the current line changes: its previous value, and the line's first
    /// operation on it.
    before: IndexMap<Key, (Value, Value)>,
}

pub fn read(lines: &[&[u8]], holds: Holds) -> Result<UnsavedWork> {
    let mut records = OldRecords::default();
    let mut work = UnsavedWork::default();
    for line in lines {
        let line: OldCopyLine = serde_json::from_slice(line)?;
        for (key, record) in line.base {
            let key = self::key(&key)?;
            work.known.extend(if let Key::Car(id) = key { Some(id) } else { None });
            records.now.insert(key, inner(&record).clone());
        }
        line.operations.iter().try_for_each(|operation| records.apply(operation))?;
        let mut edits = Vec::new();
        for (key, (old, operation)) in std::mem::take(&mut records.before) {
            let change = Change {
                seen: record(key.kind(), old)?,
                new: record(key.kind(), records.now[&key].clone())?,
            };
            edits.extend(Edit::new(key, change).map(|mut edit| {
                match &mut edit {
                    Edit::Car(edit) => {
                        edit.origin =
                            Deserialize::deserialize(&operation["origin"]).unwrap_or(edit.origin)
                    }
                    Edit::Put(put) if operation["is_derived"] == true => put.basis = Basis::Read,
                    _ => {}
                }
                edit
            }));
        }
        let was_stored = line.operations.iter().any(|it| inner(it)["is_reversal"] == true);
        work.batches.push(StatementEdits { edits: edits.into(), was_stored });
        if line.attempt.map_or(Ok(false), &mut *holds)? {
            work.batches.clear();
        }
    }
    Ok(work)
}

/// The name and the value of a variant, which serde writes as an object with one key.
fn variant(value: &Value) -> (&str, &Value) {
    let first = value.as_object().and_then(|fields| fields.iter().next());
    first.map_or((value.as_str().unwrap_or_default(), &Value::Null), |(name, value)| (name, value))
}

fn inner(value: &Value) -> &Value {
    variant(value).1
}

fn key(key: &Value) -> Result<Key> {
    match variant(key) {
        ("named", named) if named[0] == "customer" => {
            Ok(Key::Customer(customer_id(named[1].as_str().unwrap_or_default())))
        }
        _ => Ok(Key::deserialize(key)?),
    }
}

fn set(table: &mut Value, key: &str, value: &Value) {
    match (value, table.as_object_mut()) {
        (Value::Null, Some(table)) => drop(table.shift_remove(key)),
        (Value::Null, None) => {}
        _ => table[key] = value.clone(),
    }
}

/// Sets, replaces or removes the entry with an id.
fn set_entry(car: &mut Value, list: &str, id: &Value, entry: &Value) {
    let mut entries = car[list].as_array().cloned().unwrap_or_default();
    entries.retain(|it| it["id"] != *id);
    entries.extend((!entry.is_null()).then(|| entry.clone()));
    car[list] = entries.into();
}

fn set_hold(car: &mut Value, hold: &Value) {
    HOLD.iter().for_each(|key| set(car, key, &hold[key]));
}

impl OldRecords {
    fn open(&mut self, key: Key, operation: &Value) -> &mut Value {
        let record = self.now.entry(key.clone()).or_default();
        self.before.entry(key).or_insert_with(|| (record.clone(), operation.clone()));
        record
    }

    fn apply(&mut self, operation: &Value) -> Result<()> {
        let (name, it) = variant(operation);
        match name {
            "put" => *self.open(key(&it["key"])?, it) = inner(&it["change"]["new"]).clone(),
            "recount" => {
                *self.open(key(&json!({"item": it["key"]}))?, it) = it["change"]["new"].clone()
            }
            "gift" => ["from", "to"]
                .iter()
                .try_for_each(|side| self.apply(&json!({"recount": it[side]})))?,
            "car" => self.apply_to_car(it)?,
            _ => return Err(Error::new("it has an unknown operation")),
        }
        Ok(())
    }

    fn apply_to_car(&mut self, operation: &Value) -> Result<()> {
        let car_key = |id: &Value| Id::deserialize(id).map(Key::Car);
        let (name, change) = variant(&operation["change"]);
        if name == "sale" {
            for (side, is_there) in [("seen", false), ("new", true)] {
                let sold = &change["sold"][side];
                if !sold["trade_in"].is_null() {
                    let trade_in = self.open(car_key(&sold["sale"]["trade_id"])?, operation);
                    *trade_in = if is_there { sold["trade_in"].clone() } else { Value::Null };
                }
            }
        }
        let car = self.open(car_key(&operation["id"])?, operation);
        match name {
            "add" => *car = change.clone(),
            "remove" => *car = Value::Null,
            _ if !car.is_object() => {
                return Err(Error::new("it changes a car that it does not have"));
            }
            "set" => match (variant(&change["attribute"]), &change["change"]["new"]) {
                (("field", field), new) => set(car, field.as_str().unwrap_or_default(), new),
                (("feed", feed), new) => {
                    set(&mut car["feeds"], feed.as_str().unwrap_or_default(), new)
                }
                (("extra", column), new) => {
                    set(&mut car["extra"], column.as_str().unwrap_or_default(), new)
                }
                ((key, _), new) => set(car, key, new),
            },
            "hold" => set_hold(car, &change["new"]),
            "entry" => {
                let (seen, new) = (variant(&change[1]["seen"]), variant(&change[1]["new"]));
                if let Some(noun) = [new.0, seen.0].into_iter().find(|noun| !noun.is_empty()) {
                    set_entry(car, &format!("{noun}s"), &change[0], new.1);
                }
            }
            _ => {
                let [seen, new] =
                    ["seen", "new"].map(|side| change["sold"][side]["sale"].as_object());
                seen.into_iter().flatten().for_each(|(key, _)| set(car, key, &Value::Null));
                new.into_iter().flatten().for_each(|(key, value)| set(car, key, value));
                set_hold(car, &change["hold"]["new"]);
                let [seen, new] = ["seen", "new"].map(|side| &change["cancellation"][side]);
                if let Some(any) = [new, seen].into_iter().find(|it| !it.is_null()) {
                    set_entry(car, "cancellations", &any["id"], new);
                }
            }
        }
        Ok(())
    }
}
