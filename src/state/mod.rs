//! Everything that is saved, seen as keyed entries so that one mechanism serves rollback, undo,
//! saving and merging.

mod history;
mod ledger;
mod log;
pub mod merge;

pub use history::Travel;
pub use ledger::{Bulk, Ledger};

use crate::dandelions::Game;
use crate::inventory::{Inventory, Item, ItemKey};
use crate::lot::{Car, CarId, Lot};
use crate::text;

pub type Entries = indexmap::IndexMap<Key, Entry, foldhash::fast::RandomState>;

#[derive(Clone, Debug, Default)]
pub struct State {
    pub inventory: Inventory,
    pub lot: Lot,
    pub game: Option<Game>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    Item(ItemKey),
    Car(CarId),
    Game,
}

/// What one key holds, or that it holds nothing. Boxed, as a large import logs millions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entry {
    Item(Box<(ItemKey, Option<Item>)>),
    Car(CarId, Option<Box<Car>>),
    Game(Option<Box<Game>>),
}

impl Entry {
    pub fn item(key: &ItemKey, item: Option<Item>) -> Self {
        Self::Item(Box::new((key.clone(), item)))
    }

    pub fn car(id: CarId, car: Option<Car>) -> Self {
        Self::Car(id, car.map(Box::new))
    }

    pub fn game(game: Option<Game>) -> Self {
        Self::Game(game.map(Box::new))
    }

    pub fn key(&self) -> Key {
        match self {
            Self::Item(item) => Key::Item(item.0.clone()),
            Self::Car(id, _) => Key::Car(*id),
            Self::Game(_) => Key::Game,
        }
    }

    /// A line that says how this entry became `after`.
    pub fn change_to(&self, after: &Self) -> String {
        match (self, after) {
            (Self::Item(before), Self::Item(after)) => {
                let count = |item: &Option<Item>| item.as_ref().map_or(0, |item| item.count);
                let name = after.1.as_ref().or(before.1.as_ref()).map_or("", |item| &item.name);
                format!("{}: {} to {}", text::visible(name), count(&before.1), count(&after.1))
            }
            (Self::Car(_, Some(car)), Self::Car(_, None)) => format!("removed {}", car.title()),
            (Self::Car(_, before), Self::Car(_, Some(car))) => {
                let verb = match before {
                    None => "added",
                    Some(before) if before.sale.is_none() && car.sale.is_some() => "sold",
                    Some(_) => "changed",
                };
                format!("{verb} {}", car.title())
            }
            (_, Self::Game(Some(game))) => format!("game at move {}", game.moves().len()),
            _ => "no game".into(),
        }
    }
}

impl State {
    pub fn get(&self, key: &Key) -> Entry {
        match key {
            Key::Item(key) => Entry::item(key, self.inventory.get(key).cloned()),
            Key::Car(id) => Entry::car(*id, self.lot.get(*id).cloned()),
            Key::Game => Entry::game(self.game.clone()),
        }
    }

    /// Sets an entry, and returns what it was.
    pub fn put(&mut self, entry: Entry) -> Entry {
        match entry {
            Entry::Item(mut item) => {
                item.1 = self.inventory.put(&item.0, item.1.take());
                Entry::Item(item)
            }
            Entry::Car(id, car) => Entry::car(id, self.lot.put(id, car.map(|car| *car))),
            Entry::Game(game) => {
                Entry::game(std::mem::replace(&mut self.game, game.map(|game| *game)))
            }
        }
    }

    /// The keys that hold something; items in their order.
    pub fn keys(&self) -> impl Iterator<Item = Key> {
        let items = self.inventory.items().into_iter().map(|(key, _)| Key::Item(key.clone()));
        let cars = self.lot.all().map(|(id, _)| Key::Car(id));
        items.chain(cars).chain(self.game.as_ref().map(|_| Key::Game))
    }
}
