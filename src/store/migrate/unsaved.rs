//! Unsaved work of formats 1 and 2, which was each record before and after, as operations.

use crate::domain::lot::{Car, CarChange, Lot, Origin, Sold};
use crate::domain::{Change, Id};
use crate::error::{Error, Result};
use crate::state::{Key, Kind, Operation, Record, Records, State};
use crate::store::recovery::{Holds, Work};
use crate::store::{Receipt, json};
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::value::RawValue;

type Fields = Option<Box<RawValue>>;
type Versions = IndexMap<Key, Change<Option<Record>>>;

/// Format 1 was one JSON object.
#[derive(Deserialize)]
struct Format1 {
    changes: Vec<(Entry1, Entry1)>,
    /// A save that was under way, with each record as it wrote it.
    attempt: Option<(u64, Vec<Entry1>)>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Entry1 {
    /// With its place. A count of 0 stands for no item.
    Item(Fields, i64),
    Car(Id, Fields),
    Game(Fields),
}

/// Format 2 had a line for each update.
#[derive(Deserialize)]
struct Line2 {
    changes: Vec<Entry2>,
    attempt: Option<(u64, Vec<Entry2>)>,
}

/// A kind and a key, with the record before and after.
#[derive(Deserialize)]
struct Entry2(String, String, Fields, Fields);

fn record(kind: Kind, fields: Fields) -> Result<Option<Record>> {
    fields.map(|fields| json::read(kind, &kind.keys(), fields.get())).transpose()
}

impl Entry1 {
    fn read(self) -> Result<(Key, Option<Record>)> {
        Ok(match self {
            Self::Car(id, fields) => (Key::Car(id), record(Kind::Car, fields)?),
            Self::Game(fields) => {
                (Key::Named(Kind::Game, Default::default()), record(Kind::Game, fields)?)
            }
            Self::Item(fields, order) => {
                let mut item = record(Kind::Item, fields)?;
                let key =
                    item.as_ref().and_then(Record::key).ok_or(Error::new("an item is missing"))?;
                if let Some(Record::Item(item)) = &mut item {
                    item.order = order;
                }
                (key, item.filter(|item| matches!(item, Record::Item(item) if item.count > 0)))
            }
        })
    }
}

impl Entry2 {
    fn read(self) -> Result<(Key, Change<Option<Record>>)> {
        let key = Key::parse(&self.0, &self.1).ok_or(Error::new("it has an unknown record"))?;
        let change = Change { seen: record(key.kind(), self.2)?, new: record(key.kind(), self.3)? };
        Ok((key, change))
    }
}

/// `lines` are the file's whole lines, and `lot` is what is stored now.
pub fn read(version: i64, lines: &[&[u8]], holds: Holds, lot: &Lot) -> Result<Work> {
    let mut versions = Versions::new();
    let mut attempt = None;
    if version == 1 {
        let work: Format1 = serde_json::from_slice(lines[0])?;
        for (before, after) in work.changes {
            let ((key, seen), (_, new)) = (before.read()?, after.read()?);
            versions.insert(key, Change { seen, new });
        }
        if let Some((receipt, written)) = work.attempt {
            let written =
                written.into_iter().map(|it| it.read().map(|(key, it)| (key, Change::none(it))));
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
            versions.entry(key).or_insert(Change::none(seen)).seen = new;
        }
    }
    if version == 1 {
        allow_for_short_ids(&mut versions, lot);
    }
    let base = versions.iter().map(|(key, change)| (key.clone(), change.seen.clone())).collect();
    Ok(Work { operations: operations(&base, &versions), base })
}

/// Format 1 made an id from the VIN, and so could give it to one car after another. Nor does its
/// work say which other cars it had seen; but those were not made since.
fn allow_for_short_ids(versions: &mut Versions, lot: &Lot) {
    for (key, change) in std::mem::take(versions) {
        let Key::Car(mut id) = key else {
            versions.insert(key, change);
            continue;
        };
        let ours =
            Record::car(&change.seen).or(Record::car(&change.new)).cloned().unwrap_or_default();
        let is_other = |car: &Car| change.seen.is_none() || car.is_another_vehicle_than(&ours);
        let taken = lot.get(id).is_some_and(is_other).then_some(id);
        while taken.is_some() && (lot.get(id).is_some() || versions.contains_key(&Key::Car(id))) {
            id = id.next();
        }
        versions.insert(Key::Car(id), change);
        for (other, _) in ours.tags().into_iter().flatten().flat_map(|tag| lot.tagged(tag)) {
            if other.is_short() && Some(other) != taken {
                let car = lot.shared(other).cloned().map(Record::Car);
                versions.entry(Key::Car(other)).or_insert(Change::none(car));
            }
        }
    }
}

/// Cars go in the order of their ids, in which a trade-in comes after the car that it was taken for.
fn operations(base: &Records, versions: &Versions) -> Vec<Operation> {
    let mut state = State::from_records(base);
    let mut operations = Vec::new();
    let mut cars = Vec::new();
    for (key, change) in versions.iter().filter(|(_, change)| !change.is_none()) {
        match (key, Record::car(&change.seen), Record::car(&change.new)) {
            // What frees a VIN comes first.
            (&Key::Car(id), old, new) => {
                cars.push((
                    new.is_some() || old.is_some_and(|car| car.traded_for().is_some()),
                    id,
                    new,
                ));
            }
            _ => operations.push(Operation::put(key.clone(), change.clone(), false)),
        }
    }
    cars.sort_by_key(|&(is_later, id, _)| (is_later, id));
    for (_, id, new) in cars {
        let mut perform = |state: &mut State, change: CarChange| {
            let operation = Operation::from(change.to(id, Origin::Imported));
            operation.apply(state);
            operations.push(operation);
        };
        let Some(new) = new else {
            if let Some(old) = state.lot.shared(id).cloned() {
                perform(&mut state, CarChange::Remove(old));
            }
            continue;
        };
        if state.lot.get(id).is_none() {
            let has_trade = new.sale.as_ref().is_some_and(|sale| sale.trade_id.is_some());
            let car = if has_trade { new.as_it_arrived().into() } else { new.clone() };
            perform(&mut state, CarChange::Add(car));
        }
        let old = state.lot.shared(id).cloned().unwrap_or_default();
        let sold = new.sale.as_deref().cloned().map(|sale| {
            let trade = sale.trade_id.unwrap_or_default();
            let later = versions.get(&Key::Car(trade)).and_then(|change| Record::car(&change.new));
            let trade_in = state.lot.shared(trade).cloned();
            Sold { trade_in: trade_in.or_else(|| Some(later?.as_it_arrived().into())), sale }
        });
        // A hold can change only while the car is in stock.
        let mut unsold = Car::clone(&old);
        if old.sale.is_some() && (sold.is_none() || old.hold != new.hold) {
            let cancelling = state.lot.change_sale(&old, None);
            perform(&mut state, cancelling);
            unsold.sale = None;
        }
        for change in CarChange::between(&old, new) {
            perform(&mut state, change);
        }
        if unsold.sale != new.sale {
            unsold.hold.clone_from(&new.hold);
            let selling = state.lot.change_sale(&unsold, sold);
            perform(&mut state, selling);
        }
    }
    operations
}
