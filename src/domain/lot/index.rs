//! Finding cars by the `tag` of a VIN or stock number, however many share it.

use super::{Car, Day};
use crate::domain::Id;
use foldhash::HashMap;
use std::collections::{BTreeSet, hash_map};

/// Maps tags to car ids. Only the low 32 bits of a tag are kept, to save memory, so the caller must
/// check each car that is returned.
#[derive(Clone, Debug, Default)]
pub struct CarIndex {
    /// One car in stock for each tag. Any other cars in stock with that tag, which are rare, are in
    /// `further`.
    first: HashMap<u32, Id>,
    further: BTreeSet<(u32, Id)>,
    sold: BTreeSet<(u32, Day, Id)>,
}

/// The parts of a car that the index depends on: its tags and the day of its sale.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Indexed {
    tags: [Option<u32>; 2],
    sold: Option<Day>,
}

impl Indexed {
    pub fn of(car: &Car) -> Self {
        let tags = car.tags().map(|tag| tag.map(|tag| tag as u32));
        Self { tags, sold: car.sale.as_ref().map(|sale| sale.on) }
    }

    fn tags(self) -> impl Iterator<Item = u32> {
        let [vin, stock] = self.tags;
        vin.into_iter().chain(stock.filter(|_| stock != vin))
    }
}

impl CarIndex {
    pub fn reserve(&mut self, more: usize) {
        self.first.reserve(more);
    }

    pub fn update(&mut self, id: Id, old: Indexed, new: Indexed) {
        if old != new {
            self.remove(id, old);
            self.insert(id, new);
        }
    }

    fn insert(&mut self, id: Id, indexed: Indexed) {
        for tag in indexed.tags() {
            if let Some(day) = indexed.sold {
                self.sold.insert((tag, day, id));
            } else if let hash_map::Entry::Vacant(first) = self.first.entry(tag) {
                first.insert(id);
            } else {
                self.further.insert((tag, id));
            }
        }
    }

    fn remove(&mut self, id: Id, indexed: Indexed) {
        for tag in indexed.tags() {
            if let Some(day) = indexed.sold {
                self.sold.remove(&(tag, day, id));
            } else if !self.further.remove(&(tag, id)) {
                self.first.remove(&tag);
                let next = self.further(tag).next();
                if let Some(next) = next {
                    self.further.remove(&(tag, next));
                    self.first.insert(tag, next);
                }
            }
        }
    }

    fn further(&self, tag: u32) -> impl Iterator<Item = Id> {
        self.further.range((tag, Id::FIRST)..=(tag, Id::LAST)).map(|&(_, id)| id)
    }

    pub fn has_in_stock(&self, tag: u64) -> bool {
        self.first.contains_key(&(tag as u32))
    }

    pub fn in_stock(&self, tag: u64) -> impl Iterator<Item = Id> {
        let first = self.first.get(&(tag as u32)).copied();
        let further =
            (first.is_some() && !self.further.is_empty()).then(|| self.further(tag as u32));
        first.into_iter().chain(further.into_iter().flatten())
    }

    /// The sold cars with this tag, latest sale first.
    pub fn sold(&self, tag: u64) -> impl Iterator<Item = Id> {
        let all = (tag as u32, Day::FIRST, Id::FIRST)..=(tag as u32, Day::LAST, Id::LAST);
        self.sold.range(all).rev().map(|&(.., id)| id)
    }
}
