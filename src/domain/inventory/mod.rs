//! Counted items in named bags, in the order in which they were first added.

mod bag;
mod item;
mod operation;

pub use bag::Bag;
pub use item::{Count, Item, ItemKey, ItemName};

pub use operation::{Gift, Recount};

use crate::text::quoted;
use ecow::EcoString;
use foldhash::HashMap;
use indexmap::IndexMap;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum InventoryError {
    #[error("an item needs a name that is not blank and has no NUL character")]
    BadName,
    #[error("a bag needs a name that is not blank and has no control character")]
    BadBag,
    #[error("{} is not a count; write a whole number, 0 or more, such as 3", quoted(.0))]
    NotACount(String),
    #[error("a count cannot be negative, as {0} is")]
    Negative(String),
    #[error("there is no {} in {}", quoted(.name), .bag.title())]
    Missing { name: String, bag: Bag },
    #[error("cannot remove {wanted} {}: {} has only {held}", quoted(.name), .bag.title())]
    TooFew { name: String, bag: Bag, wanted: i64, held: i64 },
    #[error("too many items: the inventory cannot count past {}", i64::MAX)]
    Overflow,
}

#[derive(Clone, Debug, Default)]
pub struct Inventory {
    /// Side by side, where a hash table's empty places would take half of the processor's cache.
    items: IndexMap<ItemKey, Item, foldhash::fast::RandomState>,
    /// Of all bags. Wider than a count, since a store that was edited may hold more.
    total: i128,
    /// The bags other than the main one that hold anything, by key: a spelling, and the total.
    others: HashMap<EcoString, (Bag, i128)>,
    last_order: i64,
}

impl Inventory {
    pub fn get(&self, key: &ItemKey) -> Option<&Item> {
        self.items.get(key)
    }

    pub fn count(&self, key: &ItemKey) -> i64 {
        self.get(key).map_or(0, |item| item.count)
    }

    pub fn total(&self, bag: &Bag) -> Result<i64, InventoryError> {
        let total = if bag.is_main() {
            self.total - self.others.values().map(|(_, total)| total).sum::<i128>()
        } else {
            self.others.get(&bag.key()).map_or(0, |&(_, total)| total)
        };
        total.try_into().map_err(|_| InventoryError::Overflow)
    }

    /// The main bag, then those that hold anything, by name.
    pub fn bags(&self) -> Vec<Bag> {
        let mut bags = vec![Bag::MAIN];
        bags.extend(self.others.values().map(|(bag, _)| bag.clone()));
        bags.sort_by_cached_key(Bag::key);
        bags
    }

    /// The place of the next new item.
    pub fn next_order(&self) -> i64 {
        self.last_order.saturating_add(1)
    }

    /// The items of every bag, in the order first added.
    pub fn everything(&self) -> Vec<(&ItemKey, &Item)> {
        let mut items: Vec<_> = self.items.iter().collect();
        items.sort_unstable_by_key(|&(key, item)| (item.order, key));
        items
    }

    pub fn items(&self, bag: &Bag) -> Vec<(&ItemKey, &Item)> {
        let bag = bag.key();
        let mut items = self.everything();
        items.retain(|(_, item)| item.bag.key() == bag);
        items
    }

    /// Sets or removes an item, and returns what it was.
    pub fn put(&mut self, key: &ItemKey, item: Option<Item>) -> Option<Item> {
        let before = match item {
            Some(item) => {
                self.tally(&item, item.count);
                self.last_order = self.last_order.max(item.order);
                match self.items.get_mut(key) {
                    Some(held) => Some(std::mem::replace(held, item)),
                    None => self.items.insert(key.clone(), item),
                }
            }
            None => self.items.swap_remove(key),
        };
        if let Some(item) = &before {
            self.tally(item, -item.count);
        }
        before
    }

    fn tally(&mut self, item: &Item, more: i64) {
        self.total += i128::from(more);
        if !item.bag.is_main() {
            let key = item.bag.key();
            let (_, total) = self.others.entry(key.clone()).or_insert((item.bag.clone(), 0));
            *total += i128::from(more);
            if *total == 0 {
                self.others.remove(&key);
            }
        }
    }
}
