//! What the store was last known to hold.

use super::meeting::Encounter;
use super::{Entries, Entry, Key, State};
use indexmap::IndexSet;

/// What the store held, for each key that has changed since.
///
/// Changes are first logged in the journal and then kept as the latest step for `undo`. They are
/// copied here only when needed, so a statement pays nothing until another follows it.
#[derive(Debug, Default)]
pub struct Baseline {
    pub(super) stored: Entries,
    /// Whether the latest step has yet to be copied.
    pub(super) lags: bool,
    /// The keys changed since `take_touched`. `None` if that is not known, or nobody has asked.
    touched: Option<TouchedKeys>,
}

type TouchedKeys = IndexSet<Key, foldhash::fast::RandomState>;

impl Baseline {
    #[inline]
    pub(super) fn note(&mut self, entry: &Entry) {
        if let Some(touched) = &mut self.touched {
            touched.insert(entry.key());
        }
    }

    pub(super) fn take_touched(&mut self) -> Option<TouchedKeys> {
        self.touched.replace(TouchedKeys::default())
    }

    pub(super) fn lose_track(&mut self) {
        self.touched = None;
    }

    /// Takes in entries as they were before changes, oldest first.
    #[inline]
    pub(super) fn cover(&mut self, log: &[Entry]) {
        for entry in log {
            self.stored.entry(entry.key()).or_insert_with(|| entry.clone());
        }
    }

    /// Notes what a merge found in the store.
    pub(super) fn learn(&mut self, key: &Key, encounter: &Encounter, merged: &State) {
        if self.stored.contains_key(key) || !merged.agrees_with(&encounter.theirs) {
            self.stored.insert(key.clone(), encounter.theirs.clone());
        }
    }
}
