//! Converts unsaved work of formats 1 to 3 into statements of edits.

use super::json::record;
use super::{operations, parties};
use crate::domain::lot::books::MonthlyFigures;
use crate::domain::lot::{Car, Lot};
use crate::domain::{Change, Id};
use crate::error::{Error, Result};
use crate::state::{Basis, Edit, Key, RecordKind, StatementEdits, StoredRecord, UnsavedWork};
use crate::store::{Holds, Receipt};
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

type Versions = IndexMap<Key, Change<Option<StoredRecord>>>;

/// Format 1 was one JSON object.
#[derive(Deserialize)]
struct Format1 {
    changes: Vec<(Entry1, Entry1)>,
    /// A save that was under way: its receipt, and each record as that save wrote it.
    attempt: Option<(u64, Vec<Entry1>)>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Entry1 {
    /// An item and its position in the inventory. A count of 0 means that the item is absent.
    Item(Value, i64),
    Car(Id, Value),
    Game(Value),
}

/// Format 2 had a line for each update.
#[derive(Deserialize)]
struct Line2 {
    changes: Vec<Entry2>,
    attempt: Option<(u64, Vec<Entry2>)>,
}

/// A kind and a key, with the record before and after.
#[derive(Deserialize)]
struct Entry2(String, String, Value, Value);

impl Entry1 {
    fn read(self) -> Result<(Key, Option<StoredRecord>)> {
        Ok(match self {
            Self::Car(id, fields) => (Key::Car(id), record(RecordKind::Car, fields)?),
            Self::Game(fields) => (
                Key::Named(RecordKind::Game, Default::default()),
                record(RecordKind::Game, fields)?,
            ),
            Self::Item(fields, order) => {
                let mut item = record(RecordKind::Item, fields)?;
                let key = item
                    .as_ref()
                    .and_then(StoredRecord::key)
                    .ok_or(Error::new("an item is missing"))?;
                if let Some(StoredRecord::Item(item)) = &mut item {
                    item.set_order(order);
                }
                (
                    key,
                    item.filter(|item| matches!(item, StoredRecord::Item(item) if item.count > 0)),
                )
            }
        })
    }
}

impl Entry2 {
    fn read(self) -> Result<(Key, Change<Option<StoredRecord>>)> {
        let key = Key::parse(&self.0, &self.1).ok_or(Error::new("it has an unknown record"))?;
        let change = Change { seen: record(key.kind(), self.2)?, new: record(key.kind(), self.3)? };
        Ok((key, change))
    }
}

/// Reads unsaved work of an earlier `version`. `lines` are the complete lines of its file, and
/// `lot` is the lot that is stored now.
pub fn read(version: i64, lines: &[&[u8]], holds: Holds, lot: &Lot) -> Result<UnsavedWork> {
    let mut work = match version {
        3 => operations::read(&lines[1..], holds)?,
        _ => read_versions(version, lines, holds, lot)?,
    };
    complete(&mut work, lot.clone());
    Ok(work)
}

fn both(record: Option<StoredRecord>) -> Change<Option<StoredRecord>> {
    Change { seen: record.clone(), new: record }
}

/// Reads formats 1 and 2, which kept each record before and after but not the statements.
fn read_versions(version: i64, lines: &[&[u8]], holds: Holds, lot: &Lot) -> Result<UnsavedWork> {
    let mut versions = Versions::new();
    let mut attempt = None;
    if version == 1 {
        let work: Format1 = serde_json::from_slice(lines[0])?;
        for (before, after) in work.changes {
            let ((key, seen), (_, new)) = (before.read()?, after.read()?);
            versions.insert(key, Change { seen, new });
        }
        if let Some((receipt, written)) = work.attempt {
            let written = written.into_iter().map(|it| it.read().map(|(key, it)| (key, both(it))));
            attempt = Some((receipt, written.collect::<Result<Versions>>()?));
        }
    }
    for line in &lines[1..] {
        let line: Line2 = serde_json::from_slice(line)?;
        versions.extend(line.changes.into_iter().map(Entry2::read).collect::<Result<Versions>>()?);
        if let Some((receipt, written)) = line.attempt {
            attempt =
                Some((receipt, written.into_iter().map(Entry2::read).collect::<Result<_>>()?));
        }
    }
    if let Some((receipt, written)) = attempt
        && holds(Receipt(receipt))?
    {
        for (key, Change { seen, new }) in written {
            versions.entry(key).or_insert(both(seen)).seen = new;
        }
    }
    if version == 1 {
        allow_for_short_ids(&mut versions, lot);
    }
    let known = versions
        .keys()
        .filter_map(|key| if let &Key::Car(id) = key { Some(id) } else { None })
        .collect();
    let changed = versions.into_iter().filter(|(_, change)| !change.is_none());
    let edits = changed.filter_map(|(key, change)| Edit::new(key, change));
    // Cars may depend on each other, through VINs and trade-ins, so they form one statement. Every
    // other edit is a statement of its own.
    let (cars, others): (Vec<_>, Vec<_>) = edits.partition(|edit| edit.as_car().is_some());
    let statements = others.into_iter().map(|edit| vec![edit]).chain([cars]);
    Ok(UnsavedWork {
        batches: statements
            .map(|edits| StatementEdits { edits: edits.into(), was_stored: false })
            .collect(),
        known,
    })
}

/// Makes up for two gaps in format 1. It derived a car's id from the VIN, so an id may now belong
/// to another car; our car then moves to a free id. It also did not record which other cars it had
/// seen, so any stored car with a short id counts as seen, since new cars get long ids.
fn allow_for_short_ids(versions: &mut Versions, lot: &Lot) {
    for (key, change) in std::mem::take(versions) {
        let Key::Car(mut id) = key else {
            versions.insert(key, change);
            continue;
        };
        let ours = StoredRecord::car(&change.seen)
            .or(StoredRecord::car(&change.new))
            .cloned()
            .unwrap_or_default();
        let is_other = |car: &Car| change.seen.is_none() || car.is_another_vehicle_than(&ours);
        let taken = lot.get(id).is_some_and(is_other).then_some(id);
        while taken.is_some() && (lot.get(id).is_some() || versions.contains_key(&Key::Car(id))) {
            id = id.next();
        }
        versions.insert(Key::Car(id), change);
        for (other, _) in ours.tags().into_iter().flatten().flat_map(|tag| lot.tagged(tag)) {
            if other.is_short() && Some(other) != taken {
                versions
                    .entry(Key::Car(other))
                    .or_insert(both(lot.shared(other).cloned().map(StoredRecord::Car)));
            }
        }
    }
}

/// Gives each statement the records of its new customers, and each closing its figures.
fn complete(work: &mut UnsavedWork, mut lot: Lot) {
    for edits in work.batches.iter_mut().map(|batch| batch.edits.to_mut()) {
        for edit in edits.iter_mut() {
            match edit {
                Edit::Car(edit) => drop(lot.put(edit.id, edit.new.as_ref())),
                Edit::Put(put) => match (&put.key, &mut put.change.new) {
                    (&Key::Customer(id), new) => {
                        // The old formats had no record for a customer with only a name. The
                        // migrated store has one, so treat it as the version that was seen.
                        let known = lot.customers.put(id, StoredRecord::customer(new).cloned());
                        put.change.seen = put
                            .change
                            .seen
                            .take()
                            .or(known.filter(|it| it.is_bare()).map(StoredRecord::Customer));
                    }
                    (_, Some(StoredRecord::Closing(closing))) => {
                        **closing = closing.as_of(&MonthlyFigures::of(&lot))
                    }
                    _ => {}
                },
                Edit::Recount(_) => {}
            }
            if let Edit::Put(put) = edit
                && let Some(StoredRecord::Closing(closing)) = &mut put.change.seen
            {
                **closing = closing.as_of(&MonthlyFigures::of(&lot));
            }
        }
        let cars = edits.iter().filter_map(|edit| edit.as_car()?.new.as_deref());
        for customer in parties::missing_customers(cars, &lot) {
            let (id, customer) = (customer.id, std::sync::Arc::new(customer));
            lot.customers.put(id, Some(customer.clone()));
            let change = Change { seen: None, new: Some(StoredRecord::Customer(customer)) };
            edits.push(
                crate::state::Put { key: Key::Customer(id), change, basis: Basis::Blind }.into(),
            );
        }
    }
}
