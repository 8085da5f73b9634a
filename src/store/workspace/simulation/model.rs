//! What a merge should give, worked out on snapshots.

use super::snapshot::{
    GIVEN, HOLD, ModelKey, ModelRecord, SALE, Snapshot, count, has_double, item, share_a_name,
    trade,
};
use crate::state::{Key, Winner};
use std::collections::{BTreeMap, BTreeSet};

/// What two cars may come to dispute, and so what the loser may have to give up.
const DISPUTED: [&str; 3] = ["vin", "stock", SALE];

pub struct ModelMerge<'a> {
    /// Our cars that the store has never had.
    added: BTreeSet<&'a ModelKey>,
    ours: &'a Snapshot,
    theirs: &'a Snapshot,
    winner: Winner,
    expected: Snapshot,
    /// Our car for each of theirs that is the same one.
    pub twins: BTreeMap<ModelKey, ModelKey>,
    /// Whether settling a clash takes back something that we gave.
    pub recalls_a_gift: bool,
    pub must_clash: bool,
    pub may_clash: bool,
}

impl<'a> ModelMerge<'a> {
    pub fn new(base: &Snapshot, ours: &'a Snapshot, theirs: &'a Snapshot, winner: Winner) -> Self {
        let twins = twins(base, ours, theirs);
        let expected = Snapshot::new();
        let is_added = |car: &&ModelKey| !base.contains_key(car) && !theirs.contains_key(car);
        let added = ours.keys().filter(is_added).collect();
        let mut merge = Self {
            added,
            ours,
            theirs,
            winner,
            expected,
            twins,
            recalls_a_gift: false,
            must_clash: false,
            may_clash: false,
        };
        let subjects: BTreeSet<_> = base.keys().chain(ours.keys()).chain(theirs.keys()).collect();
        for subject in subjects {
            if merge.twins.values().any(|twin| twin == subject) {
                continue;
            }
            let our = ours.get(merge.twins.get(subject).unwrap_or(subject));
            let versions = [base.get(subject), our, theirs.get(subject)];
            let merged = match subject.0 {
                Key::Item(_) => merge.counts(versions),
                _ => merge.records(versions),
            };
            merge.expected.extend(merged.map(|record| (subject.clone(), record)));
        }
        if winner != Winner::Neither {
            merge.recall_gifts(base);
        }
        let mut fixed = merge.expected.clone();
        for (_, car) in fixed.iter_mut().filter(|(car, _)| merge.may_be_renumbered(car)) {
            car.remove("stock");
        }
        merge.must_clash |=
            has_double(&fixed, "vin") || merge.is_overtaken(base) || merge.splits_a_deal(&fixed);
        merge.may_clash = merge.must_clash || has_double(&fixed, "stock");
        merge
    }

    fn clash<T>(&mut self, ours: T, theirs: T) -> T {
        self.must_clash = true;
        if self.winner == Winner::Ours { ours } else { theirs }
    }

    fn counts(&mut self, versions: [Option<&ModelRecord>; 3]) -> Option<ModelRecord> {
        let [base, ours, theirs] = versions.map(count);
        let sum = theirs + ours - base;
        let sum = if sum < 0 { self.clash(0, theirs) } else { sum };
        (sum > 0).then(|| item(sum))
    }

    /// While all the bags hold more of an item than both sides' work adds up to, takes one from
    /// the first bag that still has some of what we added.
    fn recall_gifts(&mut self, base: &Snapshot) {
        for subject in self.ours.keys() {
            let Key::Item(given) = &subject.0 else { continue };
            let in_all_bags = |side: &Snapshot| -> i64 {
                let is_same =
                    |key: &Key| matches!(key, Key::Item(key) if key.name() == given.name());
                let same = side.iter().filter(|((key, _), _)| is_same(key));
                same.map(|(_, record)| count(Some(record))).sum()
            };
            let due = in_all_bags(self.theirs) + in_all_bags(self.ours) - in_all_bags(base);
            while in_all_bags(&self.expected) > due
                && count(self.expected.get(subject)) > count(self.theirs.get(subject))
            {
                self.recalls_a_gift = true;
                let left = count(self.expected.get(subject)) - 1;
                if left == 0 {
                    self.expected.remove(subject);
                } else {
                    self.expected.insert(subject.clone(), item(left));
                }
            }
        }
    }

    fn records(&mut self, [base, ours, theirs]: [Option<&ModelRecord>; 3]) -> Option<ModelRecord> {
        let Some((our, their)) = ours.zip(theirs) else {
            return self.pick([base, ours, theirs]).cloned();
        };
        let mut merged = ModelRecord::new();
        for field in our.keys().chain(their.keys()) {
            let values = [base, ours, theirs].map(|record| record?.get(field));
            let is_sold_twice = values[0].is_none()
                && values[2].is_some()
                && (values[1].is_some() || base.is_none());
            let value = if field == SALE && is_sold_twice {
                self.clash(values[1], values[2])
            } else {
                self.pick(values)
            };
            merged.extend(value.map(|value| (field.clone(), value.clone())));
        }
        let terms = |car: Option<&ModelRecord>| [SALE, HOLD].map(|field| car?.get(field).cloned());
        let now = terms(Some(&merged));
        if now[0] != terms(base)[0] && now != terms(ours) && now != terms(theirs) {
            for (field, value) in
                [SALE, HOLD].into_iter().zip(self.clash(terms(ours), terms(theirs)))
            {
                merged.remove(field);
                merged.extend(value.map(|value| (field.to_owned(), value)));
            }
        }
        Some(merged)
    }

    fn may_be_renumbered(&self, car: &ModelKey) -> bool {
        let is_given =
            |car: &ModelRecord| car.contains_key(GIVEN) && car.get(GIVEN) == car.get("stock");
        self.added.contains(car) && self.ours.get(car).is_some_and(is_given)
    }

    /// Each sold car of either side, with its trade-in.
    fn deals(&self) -> impl Iterator<Item = (&ModelKey, Key)> {
        let cars = self.ours.iter().chain(self.theirs);
        cars.filter_map(|(car, record)| Some((self.same_in_store(car), trade(record)?)))
    }

    fn same_in_store<'s>(&'s self, car: &'s ModelKey) -> &'s ModelKey {
        self.twins.iter().find(|(_, twin)| *twin == car).map_or(car, |(theirs, _)| theirs)
    }

    /// Whether a lot has, of a sale and its trade-in, what neither side has.
    fn splits_a_deal(&self, lot: &Snapshot) -> bool {
        self.deals().any(|(car, traded)| {
            let halves = |side: &Snapshot| {
                let record = side.get(car).or_else(|| side.get(self.twins.get(car)?));
                (
                    record.and_then(trade).as_ref() == Some(&traded),
                    side.keys().any(|it| it.0 == traded),
                )
            };
            halves(lot) != halves(self.ours) && halves(lot) != halves(self.theirs)
        })
    }

    fn pick<T: PartialEq>(&mut self, [base, ours, theirs]: [T; 3]) -> T {
        if theirs == base || theirs == ours {
            ours
        } else if ours == base {
            theirs
        } else {
            self.clash(ours, theirs)
        }
    }

    /// Whether we cancelled the sale of a car that has since come back and been sold again.
    fn is_overtaken(&self, base: &Snapshot) -> bool {
        let is_sold = |side: &Snapshot, car| {
            side.get(car).is_some_and(|car: &ModelRecord| car.contains_key(SALE))
        };
        let is_later = |car| {
            !base.contains_key(car) && !self.ours.contains_key(car) && !self.twins.contains_key(car)
        };
        self.expected.iter().any(|(car, record)| {
            is_sold(self.theirs, car)
                && !record.contains_key(SALE)
                && self.expected.iter().any(|(other, later)| {
                    is_later(other)
                        && later.contains_key(SALE)
                        && later.get("vin") == record.get("vin")
                })
        })
    }

    /// Whether this car is part of a deal, or in some version has the name of another.
    fn is_disputed(&self, car: &ModelKey) -> bool {
        let versions = || self.ours.iter().chain(self.theirs);
        let is_own = |subject: &ModelKey| subject == car || self.twins.get(car) == Some(subject);
        self.deals().any(|(sold, traded)| sold == car || traded == car.0)
            || versions().filter(|(subject, _)| is_own(subject)).any(|(_, own)| {
                versions().any(|(subject, other)| !is_own(subject) && share_a_name(own, other))
            })
    }

    /// `waiting` are the keys whose news was held back for a conflict.
    pub fn assert_gave(&self, actual: &Snapshot, waiting: &BTreeSet<Key>) {
        assert!(!has_double(actual, "vin"), "a VIN is in stock twice");
        let mut expected = self.expected.clone();
        expected.retain(|subject, _| !waiting.contains(&subject.0));
        for (subject, record) in self.ours {
            if waiting.contains(&self.same_in_store(subject).0) {
                expected.insert(subject.clone(), record.clone());
            }
        }
        assert!(!self.splits_a_deal(actual), "half of a deal was kept");
        let allow = |expected: &mut ModelRecord, actual: &ModelRecord, fields: &[&str]| {
            for &field in fields {
                expected.remove(field);
                expected.extend(actual.get(field).map(|value| (field.to_owned(), value.clone())));
            }
        };
        if self.may_clash && self.winner != Winner::Neither {
            let winners = if self.winner == Winner::Ours { self.ours } else { self.theirs };
            let cars = self.expected.keys().chain(actual.keys());
            for car in cars.filter(|car| self.is_disputed(car)) {
                let Some(kept) = actual.get(car) else {
                    assert!(!winners.contains_key(car), "the winner lost {car:?}");
                    expected.remove(car);
                    continue;
                };
                allow(
                    expected.entry(car.clone()).or_insert_with(|| winners[car].clone()),
                    kept,
                    &DISPUTED,
                );
            }
        }
        for (car, record) in actual.iter().filter(|(car, _)| self.may_be_renumbered(car)) {
            allow(expected.get_mut(car).unwrap(), record, &["stock", GIVEN]);
            let has_it = |other: &ModelRecord| other.get("stock") == record.get("stock");
            let had_it = |other: &ModelKey| {
                self.ours.get(self.twins.get(other).unwrap_or(other)).is_some_and(has_it)
            };
            let mut sharers = actual.iter().filter(|(other, it)| *other != car && has_it(it));
            assert!(
                sharers.all(|(other, _)| had_it(other) && had_it(car)),
                "a given number is shared"
            );
        }
        assert_eq!(super::snapshot::changes(&expected, actual), [].into(), "expected, then actual");
    }
}

/// Cars from one row of a feed, which both sides have added.
fn twins(base: &Snapshot, ours: &Snapshot, theirs: &Snapshot) -> BTreeMap<ModelKey, ModelKey> {
    let mut twins = BTreeMap::new();
    let is_added = |car: &ModelKey, other: &Snapshot| {
        matches!(car.0, Key::Car(_)) && !base.contains_key(car) && !other.contains_key(car)
    };
    for (our, record) in ours.iter().filter(|(car, _)| is_added(car, theirs)) {
        let is_same = |(their, other): &(&ModelKey, &ModelRecord)| {
            is_added(their, ours) && their.1 == our.1 && other.get("vin") == record.get("vin")
        };
        let twin = theirs.iter().filter(is_same).find(|(their, _)| !twins.contains_key(*their));
        twins.extend(twin.map(|(their, _)| (their.clone(), our.clone())));
    }
    twins
}
