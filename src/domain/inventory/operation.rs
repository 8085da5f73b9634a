//! Every change to the inventory. What counts is the difference, so two people's changes add up.

use super::{Bag, Count, Inventory, InventoryError, Item, ItemKey, ItemName};
use crate::domain::{Change, Clash, Merge};
use crate::text;
use serde::{Deserialize, Serialize};

/// More or fewer of one item in one bag.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recount {
    pub key: ItemKey,
    pub change: Change<Option<Item>>,
}

/// What one bag loses and another gains, which stand or fall together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gift {
    pub from: Recount,
    pub to: Recount,
}

fn count(item: &Option<Item>) -> i64 {
    item.as_ref().map_or(0, |item| item.count)
}

impl Inventory {
    pub fn add(&self, bag: &Bag, name: &ItemName, more: Count) -> Result<Recount, InventoryError> {
        self.recount(name.key().within(bag).into_owned(), more.get(), || Item {
            bag: bag.clone(),
            name: name.spelling().clone(),
            count: 0,
            order: self.next_order(),
        })
    }

    pub fn remove(
        &self,
        bag: &Bag,
        name: &ItemName,
        fewer: Count,
    ) -> Result<Recount, InventoryError> {
        let key = name.key().within(bag).into_owned();
        let Some(item) = self.get(&key) else {
            return Err(InventoryError::Missing { name: name.to_string(), bag: bag.clone() });
        };
        self.recount(key, -fewer.get(), || item.clone())
    }

    pub fn clear(&self, bag: &Bag) -> Vec<Recount> {
        let removal = |(key, item): (&ItemKey, &Item)| Recount {
            key: key.clone(),
            change: Change { seen: Some(item.clone()), new: None },
        };
        self.items(bag).into_iter().map(removal).collect()
    }

    pub fn give(&self, taken: Recount, to: &Bag) -> Result<Gift, InventoryError> {
        let name = ItemName::of(taken.item());
        Ok(Gift { to: self.add(to, &name, Count::new(-taken.difference())?)?, from: taken })
    }

    /// `new` names and places an item that the bag lacks.
    fn recount(
        &self,
        key: ItemKey,
        difference: i64,
        new: impl FnOnce() -> Item,
    ) -> Result<Recount, InventoryError> {
        let seen = self.get(&key).cloned();
        let mut item = seen.clone().unwrap_or_else(|| {
            let Item { bag, name, order, .. } = new();
            let bag = self.others.get(&bag.key()).map_or(bag, |(first, _)| first.clone());
            Item { bag, name, count: 0, order }
        });
        if item.count < -difference {
            let Item { name, bag, count: held, .. } = item;
            return Err(InventoryError::TooFew {
                name: name.into(),
                bag,
                wanted: -difference,
                held,
            });
        }
        item.count = item.count.checked_add(difference).ok_or(InventoryError::Overflow)?;
        Ok(Recount { key, change: Change { seen, new: Some(item).filter(|item| item.count > 0) } })
    }
}

impl Recount {
    /// It must be a change.
    fn item(&self) -> &Item {
        self.change.seen.as_ref().or(self.change.new.as_ref()).expect("there is an item to count")
    }

    pub fn difference(&self) -> i64 {
        count(&self.change.new) - count(&self.change.seen)
    }

    pub fn reversed(&self) -> Self {
        Self { key: self.key.clone(), change: self.change.reversed() }
    }

    /// A store whose total is already too large may still be brought down.
    pub fn validate(&self, inventory: &Inventory) -> Result<(), InventoryError> {
        let more = self.difference();
        let overflows = more > 0 && inventory.total + i128::from(more) > i64::MAX.into();
        if overflows { Err(InventoryError::Overflow) } else { Ok(()) }
    }

    pub fn apply(&self, inventory: &mut Inventory) {
        inventory.put(&self.key, self.change.new.clone());
    }

    /// The same difference to what is there now. If our side wins, it takes all that is left.
    pub fn rebase(&self, inventory: &Inventory, merge: &mut Merge) -> Result<Self, Clash> {
        if inventory.get(&self.key) == self.change.seen.as_ref() {
            return Ok(self.clone());
        }
        let left = inventory.count(&self.key);
        let mut difference = self.difference();
        if left < -difference {
            merge.overrule(|| format!("you took {}, but only {left} are left", -difference))?;
            difference = -left;
        }
        Ok(inventory.recount(self.key.clone(), difference, || self.item().clone())?)
    }

    /// `your removal of 8 coin`.
    pub fn describe(&self) -> String {
        let what = if self.difference() < 0 { "removal" } else { "addition" };
        format!("your {what} of {} {}", self.difference().abs(), self.item().title())
    }
}

impl Gift {
    pub fn reversed(&self) -> Self {
        Self { from: self.to.reversed(), to: self.from.reversed() }
    }

    /// It shrinks to what the giver could give, so that nothing is copied.
    pub fn rebase(&self, inventory: &Inventory, merge: &mut Merge) -> Result<Self, Clash> {
        let from = self.from.rebase(inventory, merge)?;
        let to = self.to.key.clone();
        Ok(Self { to: inventory.recount(to, -from.difference(), || self.to.item().clone())?, from })
    }

    pub fn describe(&self) -> String {
        let to = self.to.item().bag.title();
        format!("your gift of {} {} to {to}", self.to.difference(), self.from.item().title())
    }
}

impl Item {
    /// Safe to print.
    pub fn title(&self) -> String {
        let name = text::visible(&self.name);
        if self.bag.is_main() { name.into() } else { format!("{name} in {}", self.bag) }
    }
}
