//! Finds a car that has no VIN by the row that it was imported from, even if that row is now read
//! with other options.

use crate::domain::Id;
use crate::domain::lot::{Car, Field, Label, Lot};
use crate::formats::BatchRow;
use crate::text;
use foldhash::{HashMap, HashSet};
use std::{collections::VecDeque, sync::Arc};

/// Hashes a cell, ignoring punctuation, letter case, and zeros at either end. Returns `None` if
/// nothing is left.
fn word(cell: &str) -> Option<u64> {
    let plain: String = text::fold(cell).chars().filter(|c| c.is_alphanumeric()).collect();
    let plain = plain.trim_matches('0');
    (!plain.is_empty()).then(|| text::stable_hash(plain.bytes()))
}

/// Hashes a row's cells into its import key. Stores keep these keys, so the hash must never change.
/// The cells are hashed as the file stores them, before any is read as a field.
pub fn key_of(row: BatchRow) -> Label {
    let cells = row.cells().map(|cell| cell.stored).filter(|cell| !cell.is_empty());
    let hash = text::stable_hash(cells.flat_map(|cell| cell.bytes().chain([0])));
    format!("{hash:016x}").parse().unwrap_or_default()
}

#[derive(Default)]
pub struct Keys {
    keyed: HashMap<String, VecDeque<Id>>,
    /// Cars that have a made-up stock number and no import key. Each is listed under the rarest
    /// word of its description.
    unkeyed: Arc<HashMap<u64, Vec<Id>>>,
}

impl Keys {
    pub fn of(lot: &Lot) -> Self {
        let mut keys = Self::default();
        let mut unkeyed = Vec::new();
        let mut counts: HashMap<u64, usize> = HashMap::default();
        for (id, car) in lot.all().filter(|(_, car)| car.vin.is_none()) {
            if let Some(key) = car.import_key() {
                keys.keyed.entry(key.into()).or_default().push_back(id);
            } else if car.has_made_up_stock() {
                let words = description(car);
                words.iter().for_each(|&word| *counts.entry(word).or_default() += 1);
                unkeyed.push((id, words));
            }
        }
        for (id, words) in unkeyed {
            if let Some(rarest) = words.into_iter().min_by_key(|word| counts[word]) {
                Arc::make_mut(&mut keys.unkeyed).entry(rarest).or_default().push(id);
            }
        }
        keys
    }

    pub fn is_empty(&self) -> bool {
        self.keyed.is_empty() && self.unkeyed.is_empty()
    }

    /// Removes and returns the next car with this import key, so that identical rows match
    /// different cars.
    pub fn take(&mut self, key: &Label) -> Option<Id> {
        self.keyed.get_mut(key.as_str())?.pop_front()
    }

    /// Collects the row's words, for comparing with the cars that have no import key. Returns
    /// `None` if there are no such cars.
    pub fn lookalikes(&self, row: BatchRow) -> Option<Lookalikes> {
        if self.unkeyed.is_empty() {
            return None;
        }
        let mut words = HashSet::default();
        for cell in row.cells().flat_map(|cell| [cell.trimmed(), cell.stored]) {
            let figure = cell.trim_matches(|c: char| !c.is_ascii_digit());
            words.extend([cell, figure].into_iter().filter_map(word));
        }
        Some(Lookalikes { words, cars: self.unkeyed.clone() })
    }
}

/// The words that describe a car. Price, cost, location and date are left out, because a dealer
/// changes those.
fn description(car: &Car) -> Vec<u64> {
    let extra = car.extra.iter().filter_map(|(_, value)| word(value));
    vehicle(car).chain(extra).collect()
}

fn vehicle(car: &Car) -> impl Iterator<Item = u64> {
    let fields =
        [Field::Year, Field::Make, Field::Model, Field::Color].map(|field| field.text(car));
    let mileage = car.mileage.and_then(|mileage| word(&mileage.distance.to_string()));
    fields.into_iter().filter_map(|text| word(&text)).chain(mileage)
}

pub struct Lookalikes {
    words: HashSet<u64>,
    cars: Arc<HashMap<u64, Vec<Id>>>,
}

impl Lookalikes {
    /// Finds a car whose description is all in the row, and that has all of the row's vehicle
    /// details.
    ///
    /// Either the price or the location may have changed since the car was imported. If both
    /// differ, the row is more likely about a similar car at another location.
    pub fn find(&self, row: &Car, lot: &Lot, is_free: impl Fn(Id) -> bool) -> Option<Id> {
        let differences = |car: &Car| {
            let described = description(car);
            let is_described = described.iter().all(|word| self.words.contains(word))
                && vehicle(row).all(|word| described.contains(&word));
            let price = word(&Field::Price.text(car));
            let is_repriced = price.is_some_and(|price| !self.words.contains(&price));
            let is_moved = row
                .location
                .known()
                .is_some_and(|place| word(place) != word(car.location.as_str()));
            let is_ruled_out = is_repriced && (is_moved || car.is_as_imported());
            (is_described && !is_ruled_out).then_some((is_repriced, is_moved))
        };
        let cars = self.words.iter().filter_map(|word| self.cars.get(word)).flatten();
        let free = cars.filter(|&&id| is_free(id));
        free.filter_map(|&id| Some((differences(lot.get(id)?)?, id))).min().map(|(_, id)| id)
    }
}
