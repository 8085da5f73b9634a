//! An item of the inventory, with the types of its name, key and count.

use super::{Bag, InventoryError};
use crate::domain::stored::{as_text, is_default, parse_number, parse_text};
use crate::text;
use ecow::EcoString;
use serde::{Deserialize, Deserializer, Serialize};
use std::borrow::Cow;
use std::hash::{Hash, Hasher};
use std::num::IntErrorKind;
use std::rc::Rc;
use std::str::FromStr;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "StoredItem", into = "StoredItem")]
pub struct Item {
    /// Shared by every version of the item, so that changing the count allocates nothing.
    pub tag: Rc<ItemTag>,
    /// Always above zero in an inventory.
    pub count: i64,
}

/// Everything about an item except its count.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ItemTag {
    pub key: ItemKey,
    pub bag: Bag,
    /// The name as it was first spelt.
    pub name: EcoString,
    /// The item's position in the inventory; lower is earlier. A TOML file does not store the
    /// number, but lists the items in this order.
    pub order: i64,
}

impl std::ops::Deref for Item {
    type Target = ItemTag;

    fn deref(&self) -> &ItemTag {
        &self.tag
    }
}

impl Item {
    #[inline]
    pub fn has_key_of(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.tag, &other.tag) || self.key == other.key
    }

    pub fn set_order(&mut self, order: i64) {
        Rc::make_mut(&mut self.tag).order = order;
    }

    /// The item's name, with its bag unless that is the main bag. It is safe to print.
    pub fn title(&self) -> String {
        let name = text::visible(&self.name);
        if self.bag.is_main() { name.into() } else { format!("{name} in {}", self.bag) }
    }
}

impl From<StoredItem> for Item {
    fn from(StoredItem { bag, name, count, order }: StoredItem) -> Self {
        Self { tag: ItemTag { key: ItemKey::new(&bag, &name), bag, name, order }.into(), count }
    }
}

impl From<Item> for StoredItem {
    fn from(item: Item) -> Self {
        Self {
            bag: item.bag.clone(),
            name: item.name.clone(),
            count: item.count,
            order: item.order,
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredItem {
    #[serde(default, skip_serializing_if = "Bag::is_main")]
    bag: Bag,
    #[serde(deserialize_with = "read_name")]
    name: EcoString,
    #[serde(deserialize_with = "read_count")]
    count: i64,
    #[serde(rename = "position", deserialize_with = "parse_number")]
    #[serde(default, skip_serializing_if = "is_default")]
    order: i64,
}

fn read_name<'de, D: Deserializer<'de>>(from: D) -> Result<EcoString, D::Error> {
    parse_text(from).map(|name: ItemName| name.spelling)
}

fn read_count<'de, D: Deserializer<'de>>(from: D) -> Result<i64, D::Error> {
    parse_number(from).map(Count::get)
}

as_text!(Bag, ItemKey);

/// An item's folded name, which is the same for every spelling. Outside the main bag, the key
/// starts with the bag's key between two tabs. No name can start that way, as names are trimmed.
#[derive(Clone, Debug, Eq, PartialOrd, Ord)]
pub struct ItemKey(EcoString);

impl PartialEq for ItemKey {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        text::same_word(&self.0, &other.0)
    }
}

impl Hash for ItemKey {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write(self.0.as_bytes());
    }
}

impl ItemKey {
    pub fn new(bag: &Bag, name: &str) -> Self {
        Self(text::fold(name)).within(bag).into_owned()
    }

    /// Converts a key in the main bag to the key of the same name in `bag`.
    pub fn within(&self, bag: &Bag) -> Cow<'_, Self> {
        if bag.is_main() {
            Cow::Borrowed(self)
        } else {
            Cow::Owned(Self(ecow::eco_format!("\t{}\t{}", bag.key(), self.0)))
        }
    }
}

impl std::fmt::Display for ItemKey {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl FromStr for ItemKey {
    type Err = InventoryError;

    fn from_str(key: &str) -> Result<Self, InventoryError> {
        Ok(Self(key.into()))
    }
}

/// An item's name as it was typed, with surrounding spaces trimmed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ItemName {
    spelling: EcoString,
    key: ItemKey,
}

impl ItemName {
    pub fn of(item: &Item) -> Self {
        Self { spelling: item.name.clone(), key: ItemKey::new(&Bag::default(), &item.name) }
    }

    pub fn spelling(&self) -> &EcoString {
        &self.spelling
    }

    /// The key that this name has in the main bag.
    pub fn key(&self) -> &ItemKey {
        &self.key
    }
}

impl TryFrom<&EcoString> for ItemName {
    type Error = InventoryError;

    // This is much of the work of a line such as `inv add rope`. Inlining avoids copying the
    // result.
    #[inline(always)]
    fn try_from(name: &EcoString) -> Result<Self, InventoryError> {
        // Most names are lower-case ASCII without spaces, and so need no trimming or folding.
        if !name.is_empty() && name.bytes().all(|byte| matches!(byte, b'!'..b'A' | b'['..=b'~')) {
            return Ok(Self { key: ItemKey(name.clone()), spelling: name.clone() });
        }
        name.parse()
    }
}

impl FromStr for ItemName {
    type Err = InventoryError;

    fn from_str(name: &str) -> Result<Self, InventoryError> {
        let name = text::trim(name);
        if name.is_empty() || name.contains('\0') {
            return Err(InventoryError::BadName);
        }
        Ok(Self { spelling: name.into(), key: ItemKey(text::fold(name)) })
    }
}

impl std::fmt::Display for ItemName {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.spelling)
    }
}

/// A number of items, which is never negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Count(i64);

impl Count {
    pub const ONE: Self = Self(1);

    pub fn new(count: i64) -> Result<Self, InventoryError> {
        if count < 0 { Err(InventoryError::Negative(count.to_string())) } else { Ok(Self(count)) }
    }

    pub fn get(self) -> i64 {
        self.0
    }
}

impl FromStr for Count {
    type Err = InventoryError;

    fn from_str(text: &str) -> Result<Self, InventoryError> {
        match text.parse::<i64>() {
            Ok(count) => Self::new(count),
            Err(error) if *error.kind() == IntErrorKind::PosOverflow => {
                Err(InventoryError::Overflow)
            }
            Err(_) => Err(InventoryError::NotACount(text.into())),
        }
    }
}

impl std::fmt::Display for Count {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(f)
    }
}
