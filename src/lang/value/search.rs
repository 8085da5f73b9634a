//! The `in` operator on a list. A list that is searched repeatedly without changing gets an index.

use super::date::Grain;
use super::equality::{self, Variety};
use super::{CellRef, List, Value};
use crate::error::Result;
use foldhash::fast::FixedState;
use smallvec::{SmallVec, smallvec};
use std::collections::HashMap;
use std::rc::{Rc, Weak};

/// A list this short is always scanned.
const SHORT: usize = 16;
/// Building an index costs about as much as this many scans.
const SCANS: u32 = 16;
const LISTS: usize = 16;

#[derive(Default)]
pub struct Searches(Vec<Searched>);

struct Searched {
    /// Identifies the list. Changing a list that has a weak reference moves it to a new address, so
    /// a stale index is never used.
    list: Weak<List>,
    scans: u32,
    index: ListIndex,
}

#[derive(Default)]
struct ListIndex {
    /// Maps each hash from `keys` to the first item that has it.
    places: HashMap<u64, u32, FixedState>,
    variety: Variety,
}

impl Searches {
    /// Whether any item is equal to `wanted`. If no item is equal and `==` fails for some item,
    /// that error is returned.
    pub fn contains(&mut self, list: &Rc<List>, wanted: &Value) -> Result<bool> {
        let items = list.items();
        if let Some(ListIndex { places, variety }) = self.index(list) {
            let mut met =
                keys(wanted, false).into_iter().filter_map(|key| places.get(&key)).peekable();
            if met.peek().is_none() {
                return variety.check_value(wanted).map(|()| false);
            } else if met
                .any(|&place| matches!(equality::equal(wanted, &items[place as usize]), Ok(true)))
            {
                return Ok(true);
            }
        }
        let mut outcome = Ok(false);
        for item in items {
            match equality::equal(wanted, item) {
                Ok(true) => return Ok(true),
                Err(error) if outcome.is_ok() => outcome = Err(error),
                _ => {}
            }
        }
        outcome
    }

    fn index(&mut self, list: &Rc<List>) -> Option<&ListIndex> {
        if list.items().len() <= SHORT {
            return None;
        }
        let Some(place) = self.0.iter().position(|known| known.list.as_ptr() == Rc::as_ptr(list))
        else {
            self.0.retain(|known| known.list.strong_count() > 0);
            if self.0.len() == LISTS {
                self.0.sort_by_key(|known| known.scans);
                self.0.remove(0);
            }
            self.0.push(Searched {
                list: Rc::downgrade(list),
                scans: 1,
                index: ListIndex::default(),
            });
            return None;
        };
        let Searched { scans, index, .. } = &mut self.0[place];
        *scans = scans.saturating_add(1);
        if *scans == SCANS {
            for (place, item) in (0..).zip(list.items()) {
                keys(item, true)
                    .into_iter()
                    .for_each(|key| _ = index.places.entry(key).or_insert(place));
            }
            index.variety = Variety::of(list.items());
        }
        (*scans >= SCANS).then_some(index)
    }
}

/// The hashes under which an item is indexed (`is_item`), or under which a value is looked up. A
/// date has extra hashes, so that it meets the months and days that contain it and the dates that
/// it contains.
fn keys(value: &Value, is_item: bool) -> SmallVec<[u64; 4]> {
    let mut keys = smallvec![equality::hash(value)];
    if let Some(CellRef::Date(date)) = CellRef::of(value).map(CellRef::meant) {
        let inside = |hash: u64| !hash;
        let coarser = [Grain::Month, Grain::Day].into_iter().filter(|&grain| grain < date.grain());
        let coarser = coarser.map(|grain| equality::hash(&date.at(grain).into()));
        keys.extend(coarser.map(|hash| if is_item { inside(hash) } else { hash }));
        keys.extend((!is_item).then_some(inside(keys[0])));
    }
    keys
}
