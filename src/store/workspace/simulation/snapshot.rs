//! The state as plain maps, which is all that the model knows of it.

use crate::domain::lot::Car;
use crate::record::{Facts, Fields};
use crate::state::{Entry, Event, Key, State};
use std::collections::{BTreeMap, BTreeSet};

/// A record's key, and for a car its model, which no command here changes and only a feed's cars
/// share. So two cars are told apart even if they were to get one id.
pub type ModelKey = (Key, String);
pub type ModelRecord = BTreeMap<String, String>;
pub type Snapshot = BTreeMap<ModelKey, ModelRecord>;

pub const SALE: &str = "sale";
pub const HOLD: &str = "hold";
/// The stock number that a car was given unasked.
pub const GIVEN: &str = "given";
pub const COUNT: &str = "count";

fn record(facts: Facts) -> ModelRecord {
    let all = Facts::default().differences(facts).into_iter();
    all.map(|fact| (fact.key.into(), fact.new.unwrap().into())).collect()
}

fn car_record(car: &Car) -> ModelRecord {
    let mut loose = Car { sale: None, ..car.clone() };
    let mut hold = None;
    loose.change_papers(|papers| hold = papers.hold.take());
    let mut record = record(loose.all_facts());
    if let Some(sale) = &car.sale {
        let trade = sale.trade_id.0.map(|id| id.to_string()).unwrap_or_default();
        record.insert(SALE.into(), format!("{trade};{}", sale.all_facts().summary()));
    }
    record.extend(hold.map(|hold| (HOLD.into(), hold.all_facts().summary().into())));
    let given = car.papers.as_ref().and_then(|papers| papers.given_stock.0.known());
    record.extend(given.map(|stock| (GIVEN.into(), stock.into())));
    record
}

/// The key of the trade-in that a car's sale brought.
pub fn trade(car: &ModelRecord) -> Option<Key> {
    Some(Key::Car(car.get(SALE)?.split_once(';')?.0.parse().ok()?))
}

pub fn subject(entry: &Entry) -> ModelKey {
    let model = match entry {
        Entry::Car(held) => held.record.as_ref().map(|car| car.model.to_string()),
        _ => None,
    };
    (entry.key(), model.unwrap_or_default())
}

pub fn take(state: &State) -> Snapshot {
    let mut snapshot = Snapshot::new();
    for entry in state.keys().map(|key| state.get(&key)) {
        let record = match &entry {
            Entry::Car(held) => car_record(held.record.as_ref().unwrap()),
            Entry::Item(held) => item(held.record.as_ref().unwrap().count),
            Entry::Game(held) => [("game".into(), format!("{:?}", held.record))].into(),
            Entry::Dealer(held) => record(held.record.as_ref().unwrap().all_facts()),
            Entry::Feed(held) => record(held.record.as_ref().unwrap().all_facts()),
        };
        snapshot.insert(subject(&entry), record);
    }
    snapshot
}

pub fn item(count: i64) -> ModelRecord {
    [(COUNT.into(), count.to_string())].into()
}

pub fn count(record: Option<&ModelRecord>) -> i64 {
    record.and_then(|record| record.get(COUNT)).map_or(0, |count| count.parse().unwrap())
}

/// Each field that differs, with its two values.
pub type FieldChanges = BTreeMap<(ModelKey, String), [Option<String>; 2]>;

pub fn changes(old: &Snapshot, new: &Snapshot) -> FieldChanges {
    let mut changes = FieldChanges::new();
    for (subject, record) in old.iter().chain(new) {
        for field in record.keys() {
            let values = [old, new].map(|side| side.get(subject)?.get(field).cloned());
            if values[0] != values[1] {
                changes.insert((subject.clone(), field.clone()), values);
            }
        }
    }
    changes
}

pub fn share_a_name(one: &ModelRecord, other: &ModelRecord) -> bool {
    ["vin", "stock"].iter().any(|&name| one.contains_key(name) && one.get(name) == other.get(name))
}

/// Whether two cars in stock have the same value in `field`.
pub fn has_double(snapshot: &Snapshot, field: &str) -> bool {
    let in_stock = snapshot.values().filter(|record| !record.contains_key(SALE));
    let mut seen = BTreeSet::new();
    in_stock.filter_map(|record| record.get(field)).any(|value| !seen.insert(value))
}

/// Checks that the history, replayed from nothing, gives the lot.
pub fn assert_replays(events: &[Event], state: &State) {
    type Cars = BTreeMap<crate::record::Id, Vec<(String, String)>>;
    let split = |summary: &str| {
        let facts = summary.split(", ").map(|fact| fact.split_once(": ").unwrap());
        facts.map(|(name, text)| (name.to_owned(), text.to_owned())).collect()
    };
    let mut replayed = Cars::new();
    for event in events {
        let Some((id, _)) = event.car else { continue };
        match event.field.as_str() {
            "added" => assert_eq!(replayed.insert(id, split(event.new.as_ref().unwrap())), None),
            "removed" => assert!(replayed.remove(&id).is_some(), "removed twice"),
            field => {
                let facts = replayed.get_mut(&id).expect("changed, but never added");
                if let Some(old) = &event.old {
                    let index = facts.iter().position(|fact| fact.0 == field && fact.1 == **old);
                    facts.remove(index.expect("the old value was not the car's"));
                }
                facts.extend(event.new.iter().map(|new| (field.to_owned(), new.to_string())));
            }
        }
    }
    let mut lot = Cars::new();
    for (id, car) in state.lot.all() {
        let facts = Facts::default().differences(car.all_facts()).into_iter();
        lot.insert(id, facts.map(|fact| (fact.name.into(), fact.new.unwrap().into())).collect());
    }
    for facts in replayed.values_mut().chain(lot.values_mut()) {
        facts.sort();
    }
    assert_eq!(replayed, lot);
}
