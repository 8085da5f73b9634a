//! A small map that keeps its entries in insertion order.

use super::stored::ViaFromStr;
use ecow::{EcoString, EcoVec};
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt::{self, Display};
use std::str::FromStr;

/// Values under names that the user chose, in the order in which they were added.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OrderedMap<T>(EcoVec<(EcoString, T)>);

impl<T> Default for OrderedMap<T> {
    fn default() -> Self {
        Self(EcoVec::new())
    }
}

/// The names must all differ.
impl<T: Clone> FromIterator<(EcoString, T)> for OrderedMap<T> {
    fn from_iter<I: IntoIterator<Item = (EcoString, T)>>(entries: I) -> Self {
        Self(entries.into_iter().collect())
    }
}

impl<T> std::ops::Deref for OrderedMap<T> {
    type Target = [(EcoString, T)];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T: Clone> OrderedMap<T> {
    pub fn get(&self, name: &str) -> Option<&T> {
        self.iter().find(|(own, _)| own == name).map(|(_, value)| value)
    }

    /// Finds `name` in any letter case, and returns the spelling that the map has.
    pub fn spelling(&self, name: &str) -> Option<EcoString> {
        self.iter().map(|(own, _)| own).find(|own| crate::text::same_name(own, name)).cloned()
    }

    /// Appends an entry. The caller must know that the map does not have the name.
    pub fn push(&mut self, name: EcoString, value: T) {
        self.0.push((name, value));
    }

    /// Sets the value of `name`, or removes it if `value` is `None`. A new name goes last.
    pub fn set(&mut self, name: &EcoString, value: Option<T>) {
        match (self.iter().position(|(own, _)| own == name), value) {
            (Some(index), Some(value)) => self.0.make_mut()[index].1 = value,
            (Some(index), None) => drop(self.0.remove(index)),
            (None, Some(value)) => self.0.push((name.clone(), value)),
            (None, None) => {}
        }
    }
}

impl<T: Serialize> Serialize for OrderedMap<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter().map(|(name, value)| (name, value)))
    }
}

impl<'de, T: Clone + FromStr<Err: Display>> Deserialize<'de> for OrderedMap<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de, T: Clone + FromStr<Err: Display>> Visitor<'de> for OrderedMap<T> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a table")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        self.0.reserve(map.size_hint().unwrap_or(0));
        while let Some((name, ViaFromStr(value))) = map.next_entry()? {
            self.push(name, value);
        }
        Ok(self)
    }
}
