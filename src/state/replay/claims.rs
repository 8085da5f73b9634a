//! The VINs and stock numbers that other people have given to cars.

use crate::domain::Id;
use crate::domain::lot::Lot;
use crate::state::{Key, Record, Records};
use foldhash::HashMap;

/// Under each tag, the cars that they have newly given it or put back in stock, each with the number of
/// the merge that showed this.
#[derive(Debug, Default)]
pub struct Claims(HashMap<u64, smallvec::SmallVec<[(Id, u32); 1]>>);

impl Claims {
    /// `earlier` has what the records that they changed were before, and `lot` has their changes.
    pub(in crate::state) fn note(&mut self, earlier: &Records, lot: &Lot, merge: u32) {
        for (key, old) in earlier {
            let &Key::Car(id) = key else { continue };
            let Some(car) = lot.get(id) else { continue };
            let old = Record::car(old).filter(|old| old.sale.is_none() || car.sale.is_some());
            for tag in car.tags().into_iter().flatten() {
                if !old.is_some_and(|old| old.tags().contains(&Some(tag))) {
                    self.0.entry(tag).or_default().push((id, merge));
                }
            }
        }
    }

    /// The cars that have taken a tag since so many merges.
    pub(super) fn since(&self, tag: u64, merges: u32) -> impl Iterator<Item = Id> {
        let claims = self.0.get(&tag).into_iter().flatten().rev();
        claims.take_while(move |(_, merge)| *merge > merges).map(|(id, _)| *id)
    }
}
