//! Records what other people's saves rely on, so that a replay or an undo does not break it: the
//! VINs and stock numbers that they gave to cars, and the joins of customers through which their
//! sales took over deposits.

use crate::domain::Id;
use crate::domain::lot::Lot;
use crate::state::{Key, Records, StoredRecord};
use foldhash::HashMap;

#[derive(Debug, Default)]
pub struct Claims {
    /// For each tag, the cars that someone else gave it to or put back in stock with it. Each car
    /// comes with the number of the merge that brought the change.
    tags: HashMap<u64, smallvec::SmallVec<[(Id, u32); 1]>>,
    /// The cars whose new sales depend on a join, each with the number of the merge that brought
    /// the sale.
    joins: Vec<(Id, u32)>,
}

impl Claims {
    /// Records the claims that arrived with merge number `merge`. `earlier` has the previous
    /// versions of the changed records, and `lot` has the new versions.
    pub(in crate::state) fn note(&mut self, earlier: &Records, lot: &Lot, merge: u32) {
        for (key, old) in earlier {
            let &Key::Car(id) = key else { continue };
            let Some(car) = lot.get(id) else { continue };
            if car.holder_apart().is_some()
                && StoredRecord::car(old).is_none_or(|old| old.holder_apart() != car.holder_apart())
            {
                self.joins.push((id, merge));
            }
            let old = StoredRecord::car(old).filter(|old| old.sale.is_none() || car.sale.is_some());
            for tag in car.tags().into_iter().flatten() {
                if !old.is_some_and(|old| old.tags().contains(&Some(tag))) {
                    self.tags.entry(tag).or_default().push((id, merge));
                }
            }
        }
    }

    /// The cars that have claimed `tag` since merge number `merges`.
    pub(super) fn since(&self, tag: u64, merges: u32) -> impl Iterator<Item = Id> {
        later(self.tags.get(&tag).map_or(&[], |claims| claims), merges)
    }

    /// The cars whose sales may have come to depend on a join since merge number `merges`.
    pub(super) fn joins_since(&self, merges: u32) -> impl Iterator<Item = Id> {
        later(&self.joins, merges)
    }
}

fn later(claims: &[(Id, u32)], merges: u32) -> impl Iterator<Item = Id> {
    claims.iter().rev().take_while(move |(_, merge)| *merge > merges).map(|(id, _)| *id)
}
