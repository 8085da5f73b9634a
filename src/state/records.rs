//! Helpers for records of any kind, and the difference between two versions of a record.

use super::{Key, RecordKind, State, StoredRecord};
use crate::domain::dandelions::Game;
use crate::domain::inventory::Item;
use crate::domain::lot::{Car, Customer, StockNumber};
use crate::domain::{Facts, NameKey};
use std::sync::Arc;

/// Records by key. `None` means that the key has no record.
pub type Records = indexmap::IndexMap<Key, Option<StoredRecord>, foldhash::fast::RandomState>;

#[derive(Clone, Debug)]
pub struct RecordDifference {
    pub key: Key,
    pub old: Option<StoredRecord>,
    pub new: Option<StoredRecord>,
}

impl Key {
    pub fn kind(&self) -> RecordKind {
        match self {
            Self::Named(kind, _) => *kind,
            Self::Item(_) => RecordKind::Item,
            Self::Customer(_) => RecordKind::Customer,
            Self::Car(_) => RecordKind::Car,
        }
    }

    /// Makes a key from the name of its kind and the text that the key displays as.
    pub fn parse(kind: &str, key: &str) -> Option<Self> {
        Some(match RecordKind::ALL.iter().find(|known| known.name() == kind)? {
            RecordKind::Item => Self::Item(key.parse().ok()?),
            RecordKind::Customer => Self::Customer(key.parse().ok()?),
            RecordKind::Car => Self::Car(key.parse().ok()?),
            &kind => Self::Named(kind, NameKey::new(key)),
        })
    }
}

impl std::fmt::Display for Key {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Named(_, name) => name.fmt(f),
            Self::Item(key) => key.fmt(f),
            Self::Customer(id) | Self::Car(id) => id.fmt(f),
        }
    }
}

impl StoredRecord {
    pub fn customer(record: &Option<Self>) -> Option<&Arc<Customer>> {
        if let Some(Self::Customer(customer)) = record { Some(customer) } else { None }
    }

    pub fn car(record: &Option<Self>) -> Option<&Arc<Car>> {
        if let Some(Self::Car(car)) = record { Some(car) } else { None }
    }

    pub fn item(record: &Option<Self>) -> Option<&Item> {
        if let Some(Self::Item(item)) = record { Some(item) } else { None }
    }

    pub fn facts(&self) -> Facts {
        if let Self::Car(car) = self { car.facts() } else { Facts::of(&self.fields()) }
    }
}

impl State {
    pub fn game(&self) -> Option<&Game> {
        self.games.values().next()
    }

    /// Retires the stock numbers that saving `changes` fixes in the history: the generated numbers,
    /// and the numbers of removed cars. Returns the highest of them.
    pub fn retire_numbers(&mut self, changes: &[RecordDifference]) -> Option<StockNumber> {
        let number = |RecordDifference { old, new, .. }: &RecordDifference| {
            let car = match StoredRecord::car(new) {
                Some(car) => Some(car).filter(|car| car.has_given_number()),
                None => StoredRecord::car(old),
            };
            StockNumber::new(car?.stock.as_str())
        };
        let highest = changes.iter().filter_map(number).max();
        self.lot.retire(highest.clone());
        highest
    }

    /// The changes that would turn this state into `other`.
    pub fn differences(&self, other: &Self) -> Vec<RecordDifference> {
        let gone = self.keys().filter(|key| other.get(key).is_none());
        let all = other.keys().chain(gone);
        let all =
            all.map(|key| RecordDifference { old: self.get(&key), new: other.get(&key), key });
        all.filter(|difference| difference.old != difference.new).collect()
    }
}

impl RecordDifference {
    /// Whether the change is more than adding or removing a customer who has only a name, which
    /// usually happens as part of a deal.
    pub(super) fn is_noteworthy(&self) -> bool {
        let versions = [&self.old, &self.new].map(StoredRecord::customer);
        !matches!(versions, [Some(it), None] | [None, Some(it)] if it.is_bare())
    }

    /// The changes to show to a person: the noteworthy ones, or all if none is noteworthy.
    pub fn worth_showing(changes: &[Self]) -> impl Iterator<Item = &Self> {
        let has_noteworthy = changes.iter().any(Self::is_noteworthy);
        changes.iter().filter(move |change| change.is_noteworthy() || !has_noteworthy)
    }

    /// A short description, such as `rope: 0 to 2` or `sold 1998 Ford Ka`.
    pub fn summary(&self) -> String {
        let Self { old, new, .. } = self;
        let title = new.as_ref().or(old.as_ref()).map(StoredRecord::title).unwrap_or_default();
        let count = |record| StoredRecord::item(record).map_or(0, |item| item.count);
        let is_sold = |record| StoredRecord::car(record).is_some_and(|car| car.sale.is_some());
        match (self.key.kind(), old, new) {
            (RecordKind::Item, ..) => format!("{title}: {} to {}", count(old), count(new)),
            (_, _, Some(StoredRecord::Game(game))) => {
                format!("game at move {}", game.moves().len())
            }
            (RecordKind::Game, ..) => "no game".into(),
            (_, None, _) => format!("added {title}"),
            (_, _, None) => format!("removed {title}"),
            _ if is_sold(new) && !is_sold(old) => format!("sold {title}"),
            _ => format!("changed {title}"),
        }
    }

    /// Like `summary`, with the old and new value of each field that changed.
    pub fn details(&self) -> String {
        match (self.key.kind(), &self.old, &self.new) {
            (RecordKind::Item | RecordKind::Game, ..) | (_, None, _) | (_, _, None) => {
                self.summary()
            }
            (_, Some(old), Some(new)) => {
                format!("{}: {}", self.summary(), old.facts().changes_to(new.facts()))
            }
        }
    }
}
