//! Counted items, in the order in which they were first added.
//!
//! `added` and `removed` only work out the new item; `put` is the one way to change anything,
//! so that every change can be logged.

mod bag;
mod item;

pub use bag::Bag;
pub use item::{Count, Item, ItemKey, ItemName};

use crate::text::quoted;
use foldhash::HashMap;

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
    #[error("there is no {} in the inventory", quoted(.0))]
    Missing(String),
    #[error("cannot remove {wanted} {}: the inventory has only {held}", quoted(.name))]
    TooFew { name: String, wanted: i64, held: i64 },
    #[error("too many items: the inventory cannot count past {}", i64::MAX)]
    Overflow,
}

#[derive(Clone, Debug, Default)]
pub struct Inventory {
    items: HashMap<ItemKey, Item>,
    /// Of all bags. Wider than a count, since two people's additions may meet in a merge.
    total: i128,
    /// The part of it that is outside the main bag.
    elsewhere: i128,
    next_order: i64,
}

impl Inventory {
    pub fn get(&self, key: &ItemKey) -> Option<&Item> {
        self.items.get(key)
    }

    pub fn count(&self, key: &ItemKey) -> i64 {
        self.get(key).map_or(0, |item| item.count)
    }

    /// Of the main bag.
    pub fn total(&self) -> Result<i64, InventoryError> {
        (self.total - self.elsewhere).try_into().map_err(|_| InventoryError::Overflow)
    }

    /// Whether all the bags together hold more than can be counted.
    pub fn overflows(&self) -> bool {
        self.total > i64::MAX.into()
    }

    /// The items of every bag, in the order first added.
    pub fn everything(&self) -> Vec<(&ItemKey, &Item)> {
        let mut items: Vec<_> = self.items.iter().collect();
        items.sort_unstable_by_key(|&(key, item)| (item.order, key));
        items
    }

    /// Those of the main bag.
    pub fn items(&self) -> Vec<(&ItemKey, &Item)> {
        let mut items = self.everything();
        items.retain(|(_, item)| item.bag.is_main());
        items
    }

    /// What the item becomes with `more` of it.
    pub fn added(&self, name: &ItemName, more: Count) -> Result<Option<Item>, InventoryError> {
        if self.total + i128::from(more.get()) > i64::MAX.into() {
            return Err(InventoryError::Overflow);
        }
        let new = || Item {
            bag: Bag::default(),
            name: name.spelling().clone(),
            count: 0,
            order: self.next_order,
        };
        let item = self.get(name.key()).cloned().unwrap_or_else(new);
        Ok(item.changed_by(more.get()))
    }

    /// What the item becomes with `fewer` of it taken away.
    pub fn removed(&self, name: &ItemName, fewer: Count) -> Result<Option<Item>, InventoryError> {
        let spelling = || name.spelling().to_string();
        let item = self.get(name.key()).ok_or_else(|| InventoryError::Missing(spelling()))?;
        if fewer.get() > item.count {
            let (wanted, held) = (fewer.get(), item.count);
            return Err(InventoryError::TooFew { name: spelling(), wanted, held });
        }
        Ok(item.clone().changed_by(-fewer.get()))
    }

    /// Sets or removes an item, and returns what it was.
    pub fn put(&mut self, key: &ItemKey, item: Option<Item>) -> Option<Item> {
        let before = match item {
            Some(item) => {
                self.tally(&item, item.count);
                self.next_order = self.next_order.max(item.order.saturating_add(1));
                match self.items.get_mut(key) {
                    Some(held) => Some(std::mem::replace(held, item)),
                    None => self.items.insert(key.clone(), item),
                }
            }
            None => self.items.remove(key),
        };
        if let Some(item) = &before {
            self.tally(item, -item.count);
        }
        before
    }

    fn tally(&mut self, item: &Item, more: i64) {
        self.total += i128::from(more);
        if !item.bag.is_main() {
            self.elsewhere += i128::from(more);
        }
    }
}
