//! Counted items in named bags, in the order in which they were first added.
//!
//! These must stay true:
//!
//! - Every item in an inventory has a count above zero.
//! - Names of items and bags match in any letter case, and keep their first spelling.
//! - The cached totals equal the sums of the counts, so counts change only through `put` and
//!   `Recount::apply`.
//! - A bag other than the main bag exists only while it holds an item.

mod bag;
mod item;
mod recount;

pub use bag::Bag;
pub use item::{Count, Item, ItemKey, ItemName};

pub use recount::Recount;

use crate::text::quoted;
use ecow::EcoString;
use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use std::cell::Cell;
use std::rc::Rc;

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
    /// An `IndexMap` keeps the items side by side. A plain hash table's empty slots would take half
    /// of the processor's cache.
    items: IndexMap<ItemKey, Item, foldhash::fast::RandomState>,
    /// The total count in all bags. It is wider than a count, since the counts in a hand-edited
    /// store may add up to more than `i64::MAX`.
    total: i128,
    main: BagContents,
    /// Every other bag that holds an item, by `Bag::key`.
    others: HashMap<EcoString, BagContents>,
    last_order: i64,
    /// The index in `items` of the item last looked up, which is usually the next to change.
    latest: Cell<usize>,
}

/// What one bag holds.
#[derive(Clone, Debug, Default)]
struct BagContents {
    /// The bag as it was first spelt.
    bag: Bag,
    total: i128,
    keys: HashSet<ItemKey>,
}

impl Inventory {
    pub fn get(&self, key: &ItemKey) -> Option<&Item> {
        let (index, _, item) = self.items.get_full(key)?;
        self.latest.set(index);
        Some(item)
    }

    /// Sets the count of the item that was looked up last, without a second look-up. Returns false,
    /// and changes nothing, unless `item` is that item, is in the main bag and has a count above 0.
    #[inline]
    fn recount_latest(&mut self, item: &Item) -> bool {
        let Some((_, held)) = self.items.get_index_mut(self.latest.get()) else { return false };
        let is_it = item.count > 0 && Rc::ptr_eq(&held.tag, &item.tag) && item.bag.is_main();
        if is_it {
            let more = i128::from(item.count - std::mem::replace(&mut held.count, item.count));
            self.total += more;
            self.main.total += more;
        }
        is_it
    }

    pub fn count(&self, key: &ItemKey) -> i64 {
        self.get(key).map_or(0, |item| item.count)
    }

    fn contents(&self, bag: &Bag) -> Option<&BagContents> {
        if bag.is_main() { Some(&self.main) } else { self.others.get(&bag.key()) }
    }

    pub fn total(&self, bag: &Bag) -> Result<i64, InventoryError> {
        let total = self.contents(bag).map_or(0, |contents| contents.total);
        total.try_into().map_err(|_| InventoryError::Overflow)
    }

    /// The main bag, and then every other bag that holds an item, sorted by name.
    pub fn bags(&self) -> Vec<Bag> {
        let mut bags = vec![Bag::MAIN];
        bags.extend(self.others.values().map(|contents| contents.bag.clone()));
        bags.sort_by_cached_key(Bag::key);
        bags
    }

    /// The `order` to give the next new item.
    pub fn next_order(&self) -> i64 {
        self.last_order.saturating_add(1)
    }

    /// The items of every bag, in the order first added.
    pub fn everything(&self) -> Vec<(&ItemKey, &Item)> {
        in_order(self.items.iter().collect())
    }

    pub fn items(&self, bag: &Bag) -> Vec<(&ItemKey, &Item)> {
        let keys = self.contents(bag).into_iter().flat_map(|contents| &contents.keys);
        in_order(keys.filter_map(|key| self.items.get_key_value(key)).collect())
    }

    /// Sets an item, or removes it if `item` is `None`. Returns the previous item.
    pub fn put(&mut self, key: &ItemKey, item: Option<Item>) -> Option<Item> {
        let count = item.as_ref().map_or(0, |item| item.count);
        let tag = item.as_ref().or_else(|| self.get(key))?.tag.clone();
        let before = match item {
            Some(item) => {
                self.last_order = self.last_order.max(item.order);
                match self.items.get_mut(key) {
                    Some(held) => Some(std::mem::replace(held, item)),
                    None => self.items.insert(key.clone(), item),
                }
            }
            None => self.items.swap_remove(key),
        };
        let more = i128::from(count - before.as_ref().map_or(0, |item| item.count));
        self.total += more;
        let contents = match tag.bag.is_main() {
            true => &mut self.main,
            false => {
                let new = || BagContents { bag: tag.bag.clone(), ..BagContents::default() };
                self.others.entry(tag.bag.key()).or_insert_with(new)
            }
        };
        contents.total += more;
        if before.is_none() {
            contents.keys.insert(key.clone());
        } else if count == 0 && contents.keys.remove(key) && contents.keys.is_empty() {
            self.others.remove(&tag.bag.key());
        }
        before
    }
}

fn in_order<'a>(mut items: Vec<(&'a ItemKey, &'a Item)>) -> Vec<(&'a ItemKey, &'a Item)> {
    items.sort_unstable_by_key(|&(key, item)| (item.order, key));
    items
}
