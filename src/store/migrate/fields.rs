//! A stored record as an untyped table, so that a migration can add, move and remove its keys.

use crate::domain::Id;
#[cfg(feature = "postgres")]
use crate::state::RecordKind;
use std::fmt::Display;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// The fields of an untyped record. Every scalar in the table must already be a string.
pub struct OldFields<'t, 'i>(pub &'t mut DeTable<'i>);

pub(super) fn unplaced<T>(value: T) -> Spanned<T> {
    Spanned::new(0..0, value)
}

fn text_value<'i>(text: impl Display) -> Spanned<DeValue<'i>> {
    unplaced(DeValue::String(text.to_string().into()))
}

impl<'i> OldFields<'_, 'i> {
    pub fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    pub fn text(&self, key: &str) -> Option<String> {
        Some(self.0.get(key)?.get_ref().as_str()?.trim().into())
    }

    pub fn id(&self, key: &str) -> Option<Id> {
        self.0.get(key)?.get_ref().as_str()?.parse().ok()
    }

    /// Removes a key, and returns its text.
    pub fn take(&mut self, key: &str) -> Option<String> {
        self.text(key).inspect(|_| drop(self.0.remove(key)))
    }

    pub fn set(&mut self, key: &'static str, text: impl Display) {
        self.0.insert(unplaced(key.into()), text_value(text));
    }

    pub fn table(&mut self, key: &str) -> Option<OldFields<'_, 'i>> {
        as_fields(self.0.get_mut(key)?)
    }

    /// The tables in the list under a key.
    pub fn tables(&mut self, key: &str) -> Vec<OldFields<'_, 'i>> {
        match self.0.get_mut(key).map(Spanned::get_mut) {
            Some(DeValue::Array(items)) => items.iter_mut().filter_map(as_fields).collect(),
            _ => Vec::new(),
        }
    }

    /// Adds a table to the list under a key.
    pub fn push(&mut self, key: &'static str, fields: Vec<(&'static str, String)>) {
        let fields = fields.into_iter().map(|(key, text)| (unplaced(key.into()), text_value(text)));
        let list = self
            .0
            .entry(unplaced(key.into()))
            .or_insert(unplaced(DeValue::Array(Default::default())));
        if let DeValue::Array(items) = list.get_mut() {
            items.push(unplaced(DeValue::Table(fields.collect())));
        }
    }
}

pub(super) fn as_fields<'t, 'i>(value: &'t mut Spanned<DeValue<'i>>) -> Option<OldFields<'t, 'i>> {
    if let DeValue::Table(table) = value.get_mut() { Some(OldFields(table)) } else { None }
}

/// The keys that records of a kind had in format 3, and no longer have.
#[cfg(feature = "postgres")]
pub fn former_keys(kind: RecordKind) -> &'static [&'static str] {
    match kind {
        RecordKind::Car => &["paid_by", "hold_deposit"],
        RecordKind::Customer => &["account", "renamed_to"],
        _ => &[],
    }
}
