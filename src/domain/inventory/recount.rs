//! Changes to the inventory. A change is replayed as a difference in the count, so two people's
//! changes to one item add up.

use super::item::ItemTag;
use super::{Bag, Count, Inventory, InventoryError, Item, ItemName};
use crate::domain::{Change, Clash};
use std::rc::Rc;

/// A change to the count of one item in one bag. A count of 0 means that the bag lacks the item.
pub type Recount = Change<Item>;

impl Inventory {
    pub fn add(&self, bag: &Bag, name: &ItemName, more: Count) -> Result<Recount, InventoryError> {
        let key = name.key().within(bag);
        let seen = self.get(&key).cloned().unwrap_or_else(|| {
            let bag = self.contents(bag).map_or(bag, |contents| &contents.bag).clone();
            let (key, name) = (key.into_owned(), name.spelling().clone());
            Item { tag: ItemTag { key, bag, name, order: self.next_order() }.into(), count: 0 }
        });
        recount(seen, more.get())
    }

    pub fn remove(
        &self,
        bag: &Bag,
        name: &ItemName,
        fewer: Count,
    ) -> Result<Recount, InventoryError> {
        match self.get(&name.key().within(bag)) {
            Some(item) => recount(item.clone(), -fewer.get()),
            None => Err(InventoryError::Missing { name: name.to_string(), bag: bag.clone() }),
        }
    }

    pub fn clear(&self, bag: &Bag) -> Vec<Recount> {
        let removal = |item: &Item| Change { seen: item.clone(), new: item.with_count(0) };
        self.items(bag).into_iter().map(|(_, item)| removal(item)).collect()
    }
}

fn recount(seen: Item, difference: i64) -> Result<Recount, InventoryError> {
    if seen.count < -difference {
        let (name, bag) = (seen.name.to_string(), seen.bag.clone());
        return Err(InventoryError::TooFew { name, bag, wanted: -difference, held: seen.count });
    }
    let count = seen.count.checked_add(difference).ok_or(InventoryError::Overflow)?;
    Ok(Change { new: seen.with_count(count), seen })
}

impl Item {
    pub fn with_count(&self, count: i64) -> Self {
        Self { tag: Rc::clone(&self.tag), count }
    }

    /// A copy of the item, or `None` if its count is 0.
    pub fn held(&self) -> Option<Self> {
        (self.count > 0).then(|| self.clone())
    }
}

impl Recount {
    pub fn difference(&self) -> i64 {
        self.new.count - self.seen.count
    }

    /// Refuses a recount that would take the inventory's total past `i64::MAX`. Call it before
    /// `apply`. A removal is always allowed, even if the total is already too large.
    pub fn validate(&self, inventory: &Inventory) -> Result<(), InventoryError> {
        let more = self.difference();
        let overflows = more > 0 && inventory.total + i128::from(more) > i64::MAX.into();
        if overflows { Err(InventoryError::Overflow) } else { Ok(()) }
    }

    pub fn apply(&self, inventory: &mut Inventory) {
        if !inventory.recount_latest(&self.new) {
            inventory.put(&self.new.key, self.new.held());
        }
    }

    /// A recount that makes the same difference to the item's current count. Fails if too few are
    /// left, or if the count would overflow.
    pub fn rebase(&self, inventory: &Inventory) -> Result<Self, Clash> {
        let now = inventory.get(&self.new.key);
        if now == self.seen.held().as_ref() {
            return Ok(self.clone());
        }
        let now = now.cloned().unwrap_or_else(|| self.new.with_count(0));
        let (left, difference) = (now.count, self.difference());
        if left < -difference {
            return Err(Clash(format!("you took {}, but only {left} are left", -difference)));
        }
        Ok(recount(now, difference)?)
    }

    /// Describes the recount for a message, as in `your removal of 8 coin`.
    pub fn describe(&self) -> String {
        let what = if self.difference() < 0 { "removal" } else { "addition" };
        format!("your {what} of {} {}", self.difference().abs(), self.new.title())
    }
}
