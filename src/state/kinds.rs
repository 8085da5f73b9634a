//! The kinds of record, and the `State` that holds them.
//!
//! To add a kind that is identified by its name, write a struct, implement `Named`, and add a line
//! to `kinds!`. The kind then has undo, merging, recovery and both stores.

use crate::domain::dandelions::Game;
use crate::domain::inventory::{Inventory, Item, ItemKey};
use crate::domain::lot::books::Closing;
use crate::domain::lot::{Car, Customer, Dealer, Feed, Label, Lot, Month};
use crate::domain::{Change, Clash, Id, Merge, NameKey, Names, stored};
use crate::text;
use crate::text::dates::Order;
use ecow::EcoString;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::{collections::BTreeMap, sync::Arc, sync::LazyLock};

pub trait Named {
    /// Whether two people's changes to different fields of one record are merged. If false, the
    /// record is merged as a single value.
    const MERGES_BY_FIELD: bool = true;

    fn key(&self) -> NameKey;

    /// The record's name for a message. It is safe to print.
    fn title(&self) -> String;
}

impl Named for Game {
    const MERGES_BY_FIELD: bool = false;

    /// The key is empty, as there is only one game.
    fn key(&self) -> NameKey {
        NameKey::default()
    }

    fn title(&self) -> String {
        "the game".into()
    }
}

impl Named for Dealer {
    /// The location's name, or the empty key for the whole business.
    fn key(&self) -> NameKey {
        NameKey::new(self.location.as_str())
    }

    fn title(&self) -> String {
        match self.location.known() {
            Some(location) => format!("the settings of {}", text::visible(location)),
            None => "the dealer's settings".into(),
        }
    }
}

impl Named for Feed {
    fn key(&self) -> NameKey {
        NameKey::new(self.name.as_str())
    }

    fn title(&self) -> String {
        format!("the feed {}", text::quoted(self.name.as_str()))
    }
}

impl Named for Closing {
    const MERGES_BY_FIELD: bool = false;

    fn key(&self) -> NameKey {
        NameKey::new(&self.month.to_string())
    }

    fn title(&self) -> String {
        format!("the closing of {}", self.month)
    }
}

/// A named value that a script has stored with `data set`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DataEntry {
    pub name: Label,
    /// The value as JSON, which unlike TOML can hold exact decimals and `nothing`.
    #[serde(deserialize_with = "read_json")]
    pub value: EcoString,
}

fn read_json<'de, D: Deserializer<'de>>(from: D) -> Result<EcoString, D::Error> {
    let json = EcoString::deserialize(from)?;
    match serde_json::from_str::<serde::de::IgnoredAny>(&json) {
        Ok(_) => Ok(json),
        Err(_) => {
            Err(serde::de::Error::custom("a value is written as JSON, such as '\"Ann\"' or 7"))
        }
    }
}

impl Named for DataEntry {
    const MERGES_BY_FIELD: bool = false;

    fn key(&self) -> NameKey {
        NameKey::new(self.name.as_str())
    }

    fn title(&self) -> String {
        format!("the value {}", text::quoted(self.name.as_str()))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Key {
    Named(RecordKind, NameKey),
    Item(ItemKey),
    Customer(Id),
    Car(Id),
}

macro_rules! kinds {
    ($($kind:ident $name:literal in $field:ident as $table:literal,)*) => {
        #[derive(Clone, Debug, Default)]
        pub struct State {
            $(pub $field: BTreeMap<NameKey, $kind>,)*
            pub inventory: Inventory,
            pub lot: Lot,
            /// The locations that have settings of their own.
            pub branches: Names,
        }

        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum RecordKind {
            $($kind,)*
            Item,
            Customer,
            Car,
        }

        #[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum StoredRecord {
            $($kind(Box<$kind>),)*
            Item(Box<Item>),
            Customer(Arc<Customer>),
            Car(Arc<Car>),
        }

        $(impl From<$kind> for StoredRecord {
            fn from(record: $kind) -> Self {
                Self::$kind(record.into())
            }
        })*

        impl RecordKind {
            /// Every kind, in the order in which a TOML file lists them.
            pub const ALL: &[Self] = &[$(Self::$kind,)* Self::Item, Self::Customer, Self::Car];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$kind => $name,)*
                    Self::Item => "item",
                    Self::Customer => "customer",
                    Self::Car => "car",
                }
            }

            pub fn table(self) -> &'static str {
                match self {
                    $(Self::$kind => $table,)*
                    Self::Item => "items",
                    Self::Customer => "customers",
                    Self::Car => "cars",
                }
            }

            /// The keys that a record of this kind has in a TOML file. They are also its columns in
            /// PostgreSQL.
            pub fn keys(self) -> Vec<&'static str> {
                match self {
                    $(Self::$kind => stored::keys::<$kind>().into(),)*
                    Self::Item => stored::keys::<Item>().into(),
                    Self::Customer => stored::keys::<Customer>().into(),
                    Self::Car => Car::keys(),
                }
            }

            pub fn has_key(self, key: &str) -> bool {
                static KEYS: LazyLock<foldhash::HashSet<(RecordKind, &str)>> = LazyLock::new(|| {
                    RecordKind::ALL.iter().flat_map(|&kind| kind.keys().into_iter().map(move |key| (kind, key))).collect()
                });
                KEYS.contains(&(self, key))
            }

            /// Deserializes a record of this kind. The fields may have been edited by hand.
            pub fn read<'de, D: Deserializer<'de>>(self, from: D) -> Result<StoredRecord, D::Error> {
                match self {
                    $(Self::$kind => Box::deserialize(from).map(StoredRecord::$kind),)*
                    Self::Item => Box::deserialize(from).map(StoredRecord::Item),
                    Self::Customer => Customer::deserialize(from).map(|it| StoredRecord::Customer(it.into())),
                    Self::Car => Car::deserialize(from).map(|car| StoredRecord::Car(car.into())),
                }
            }
        }

        impl StoredRecord {
            /// The record's key. `None` for a car, whose id is stored outside the record.
            pub fn key(&self) -> Option<Key> {
                match self {
                    $(Self::$kind(record) => Some(Key::Named(RecordKind::$kind, record.key())),)*
                    Self::Item(item) => Some(Key::Item(item.key.clone())),
                    Self::Customer(customer) => Some(Key::Customer(customer.id)),
                    Self::Car(_) => None,
                }
            }

            /// The record's name for a message. It is safe to print.
            pub fn title(&self) -> String {
                match self {
                    $(Self::$kind(record) => record.title(),)*
                    Self::Item(item) => item.title(),
                    Self::Customer(it) => format!("the customer {}", text::visible(&it.title())),
                    Self::Car(car) => car.title(),
                }
            }

            /// Applies our change to `now` field by field. `None` if the kind does not merge by
            /// field.
            pub(super) fn merge_fields(
                change: Change<&Self>,
                now: &Self,
                merge: Merge,
            ) -> Option<Result<Self, Clash>> {
                match (change.seen, change.new, now) {
                    $((Self::$kind(seen), Self::$kind(new), Self::$kind(now))
                        if $kind::MERGES_BY_FIELD =>
                    {
                        Some(merge.fields(Change { seen, new }, now).map(Self::$kind))
                    })*
                    _ => None,
                }
            }
        }

        impl Serialize for Fields<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                match self.0 {
                    $(StoredRecord::$kind(record) => record.serialize(serializer),)*
                    StoredRecord::Item(item) => item.serialize(serializer),
                    StoredRecord::Customer(customer) => customer.serialize(serializer),
                    StoredRecord::Car(car) => car.serialize(serializer),
                }
            }
        }

        impl State {
            pub fn get(&self, key: &Key) -> Option<StoredRecord> {
                match key {
                    $(Key::Named(RecordKind::$kind, name) => self.$field.get(name).cloned().map(Into::into),)*
                    Key::Named(RecordKind::Item | RecordKind::Customer | RecordKind::Car, _) => None,
                    Key::Customer(id) => self.lot.customers.get(*id).cloned().map(StoredRecord::Customer),
                    Key::Item(key) => Some(StoredRecord::Item(self.inventory.get(key)?.clone().into())),
                    Key::Car(id) => self.lot.shared(*id).cloned().map(StoredRecord::Car),
                }
            }

            /// Sets or removes a record without checking any rule, and returns the previous record.
            pub fn put(&mut self, key: &Key, record: Option<StoredRecord>) -> Option<StoredRecord> {
                self.note_branch(key, &record);
                match (key, record) {
                    $((Key::Named(RecordKind::$kind, name), record) => match record {
                        Some(StoredRecord::$kind(new)) => self.$field.insert(name.clone(), *new),
                        _ => self.$field.remove(name),
                    }.map(Into::into),)*
                    (Key::Named(RecordKind::Item | RecordKind::Customer | RecordKind::Car, _), _) => None,
                    (Key::Customer(id), record) => {
                        let customer = StoredRecord::customer(&record).cloned();
                        self.lot.customers.put(*id, customer).map(StoredRecord::Customer)
                    }
                    (Key::Item(key), record) => {
                        let item = StoredRecord::item(&record).filter(|item| item.count > 0).cloned();
                        Some(StoredRecord::Item(self.inventory.put(key, item)?.into()))
                    }
                    (Key::Car(id), record) => {
                        self.lot.put(*id, StoredRecord::car(&record)).map(StoredRecord::Car)
                    }
                }
            }

            /// The key of every record, kind by kind. Items come in inventory order, and the other
            /// kinds in the order of their keys.
            pub fn keys(&self) -> impl Iterator<Item = Key> {
                let items = self.inventory.everything().into_iter();
                std::iter::empty()
                    $(.chain(self.$field.keys().map(|name| Key::Named(RecordKind::$kind, name.clone()))))*
                    .chain(items.map(|(key, _)| Key::Item(key.clone())))
                    .chain(self.lot.customers.all().map(|customer| Key::Customer(customer.id)))
                    .chain(self.lot.all().map(|(id, _)| Key::Car(id)))
            }
        }
    };
}

kinds! {
    Game "game" in games as "game",
    Dealer "dealer" in dealers as "dealers",
    Feed "feed" in feeds as "feeds",
    Closing "closing" in closings as "closings",
    DataEntry "data_entry" in data as "data",
}

impl State {
    /// The latest month that is closed.
    pub fn closed(&self) -> Option<Month> {
        self.closings.values().next_back().map(|closing| closing.month)
    }

    /// Updates `branches`. Call it before the record under `key` is replaced by `new`.
    fn note_branch(&mut self, key: &Key, new: &Option<StoredRecord>) {
        let Key::Named(RecordKind::Dealer, name) = key else { return };
        if let Some(location) = self.dealers.get(name).and_then(|old| old.location.known()) {
            self.branches.remove(location);
        }
        if let Some(StoredRecord::Dealer(new)) = new {
            new.location.known().into_iter().for_each(|location| self.branches.add(location));
        }
    }

    /// The dealer's order of day and month in a date such as 10/2/2026, if it is set.
    pub fn date_order(&self) -> Option<Order> {
        self.dealers.get(&NameKey::default())?.dates
    }
}

/// Serializes a record's fields without the name of its kind, which is the form that stores use.
pub struct Fields<'a>(&'a StoredRecord);

impl StoredRecord {
    pub fn fields(&self) -> Fields<'_> {
        Fields(self)
    }
}
