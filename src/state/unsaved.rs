//! Telling what is in memory from what the store was last known to hold.

use super::baseline::Baseline;
use super::log::oldest;
use super::{Entries, Entry, Key, Ledger, Schema, State};
use foldhash::HashMap;

/// What has become of the unsaved work.
pub enum Touched {
    /// Each of these entries, as it is stored and as it is now.
    Entries(Vec<(Entry, Entry)>),
    Anything,
}

impl Ledger {
    /// Each entry that differs from the store: as it was there, and as it is now.
    pub fn unsaved(&self) -> impl Iterator<Item = (&Entry, Entry)> {
        let stored = &self.baseline.stored;
        let latest = if self.baseline.lags { self.steps.latest() } else { &[] };
        let uncovered = latest.iter().chain(&self.journal.entries);
        let uncovered = oldest(uncovered.filter(|entry| !stored.contains_key(&entry.key())));
        self.changes_since(stored.values().chain(uncovered))
    }

    /// What has changed since the last call.
    pub fn take_touched(&mut self) -> Touched {
        let Some(keys) = self.baseline.take_touched() else {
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
                *place = match known.place() {
                    Some(known) => *known,
                    None => {
                        let schema = key.schema();
                        let last = last_places
                            .entry(schema.name)
                            .or_insert_with(|| last_place(&self.state, schema));
                        *last += 1;
                        *last
                    }
                };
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

fn last_place(state: &State, schema: Schema) -> i64 {
    let keys = (schema.keys)(state).into_iter();
    keys.filter_map(|key| state.get(&key).place().copied()).max().unwrap_or(0)
}
