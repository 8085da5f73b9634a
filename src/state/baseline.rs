//! Telling what is in memory from what the store was last known to hold.

use super::meeting::Encounter;
use super::{Entries, Entry, Key, Ledger, State};
use foldhash::{HashMap, HashSet};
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
    touched: Option<IndexSet<Key, foldhash::fast::RandomState>>,
}

/// What has become of the unsaved work.
pub enum Touched {
    /// Each of these entries, as it is stored and as it is now.
    Entries(Vec<(Entry, Entry)>),
    Anything,
}

impl Baseline {
    #[inline]
    pub(super) fn note(&mut self, entry: &Entry) {
        if let Some(touched) = &mut self.touched {
            touched.insert(entry.key());
        }
    }

    pub(super) fn lose_track(&mut self) {
        self.touched = None;
    }

    /// Takes in entries as they were before changes, oldest first.
    #[inline]
    fn cover(&mut self, log: &[Entry]) {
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

impl Ledger {
    /// Brings the baseline up to the latest change.
    #[inline]
    pub(super) fn catch_up(&mut self) {
        self.catch_up_with_steps();
        self.baseline.cover(&self.journal.entries);
    }

    #[inline]
    pub(super) fn catch_up_with_steps(&mut self) {
        if std::mem::take(&mut self.baseline.lags) {
            self.baseline.cover(self.steps.latest());
        }
    }

    /// Each entry that differs from the store: as it was there, and as it is now.
    pub fn unsaved(&self) -> impl Iterator<Item = (&Entry, Entry)> {
        let stored = &self.baseline.stored;
        let latest = if self.baseline.lags { self.steps.latest() } else { &[] };
        let uncovered = latest.iter().chain(&self.journal.entries);
        let uncovered = oldest(uncovered.filter(|entry| !stored.contains_key(&entry.key())));
        self.changes_since(stored.values().chain(uncovered))
    }

    pub(super) fn changes_since<'a>(
        &'a self,
        old: impl Iterator<Item = &'a Entry>,
    ) -> impl Iterator<Item = (&'a Entry, Entry)> {
        old.filter(|old| !self.state.agrees_with(old)).map(|old| (old, self.state.get(&old.key())))
    }

    /// What has changed since the last call.
    pub fn take_touched(&mut self) -> Touched {
        let Some(keys) = self.baseline.touched.replace(IndexSet::default()) else {
            return Touched::Anything;
        };
        Touched::Entries(keys.iter().map(|key| self.versions(key)).collect())
    }

    /// An entry as it is stored and as it is now. The journal should be empty, or this is slow.
    pub fn versions(&mut self, key: &Key) -> (Entry, Entry) {
        self.catch_up();
        let now = self.state.get(key);
        (self.baseline.stored.get(key).unwrap_or(&now).clone(), now)
    }

    /// The journal must be empty.
    pub fn mark_saved(&mut self) {
        self.baseline = Baseline::default();
    }

    /// Notes that the store holds these entries, whatever is in memory.
    pub fn mark_stored(&mut self, entries: impl IntoIterator<Item = Entry>) {
        self.baseline.stored.extend(entries.into_iter().map(|entry| (entry.key(), entry)));
        self.baseline.lose_track();
    }

    /// Sets an entry and what the store held for it, with nothing to undo. Returns what it was.
    pub fn restore(&mut self, stored: Entry, now: Entry) -> Entry {
        self.mark_stored([stored]);
        self.state.put(now)
    }

    /// Sets an entry to what the store has held all along, and returns what it was.
    pub fn fill_in(&mut self, entry: Entry) -> Entry {
        self.state.put(entry)
    }

    /// The entries in which `stored`, read from a file, differs from what it was known to hold.
    pub fn differences(&mut self, stored: &State) -> Entries {
        self.catch_up();
        let known = |key: &Key| {
            self.baseline.stored.get(key).cloned().unwrap_or_else(|| self.state.get(key))
        };
        let mut last_places = HashMap::default();
        let mut differences = Entries::default();
        for key in stored.keys() {
            let mut known = known(&key);
            let mut theirs = stored.get(&key);
            // A file only lists its records, so known ones keep their place and new ones go last.
            if let Some(place) = theirs.place() {
                let schema = key.schema();
                *place = known.place().copied().unwrap_or_else(|| {
                    let last = last_places.entry(schema.name).or_insert_with(|| {
                        let keys = (schema.keys)(&self.state).into_iter();
                        let places = keys.filter_map(|key| self.state.get(&key).place().copied());
                        places.max().unwrap_or(0)
                    });
                    *last += 1;
                    *last
                });
            }
            if theirs != known {
                differences.insert(key, theirs);
            }
        }
        for key in self.state.keys().chain(self.baseline.stored.keys().cloned()) {
            if !stored.has(&key) && !known(&key).is_vacant() {
                differences.insert(key.clone(), key.vacant());
            }
        }
        differences
    }
}

/// The first entry of each key.
pub(super) fn oldest<'a>(log: impl Iterator<Item = &'a Entry>) -> impl Iterator<Item = &'a Entry> {
    let mut seen = HashSet::default();
    log.filter(move |entry| seen.insert(entry.key()))
}
