//! What a kind of record declares, to get rollback, undo, merging, recovery and both stores.

use super::history::Recorder;
use super::meeting::{Breach, Meeting};
use super::{Entry, Key, State};
use crate::record::{Facts, Fields, Merger, Versions, Winner};
use crate::text;
use std::collections::BTreeMap;
use std::{fmt::Debug, fmt::Display, hash::Hash, str::FromStr};

/// Where the key of a stored record is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keying {
    /// The key is stored beside the record.
    Id,
    /// The key follows from the record.
    Name,
    /// There is at most one.
    Single,
}

/// The defaults suit a record that depends on no other.
pub trait RecordKind: Fields + Debug {
    type Key: Clone + Debug + Ord + Hash + Display + FromStr<Err: Display>;

    /// What one is called in a store, and what their table is.
    const NAME: &str;
    const TABLE: &str;
    const KEYING: Keying;
    /// The first format that has it.
    const SINCE: i64;
    /// The columns of its `tags`. A server sends records with tags only when they are asked for.
    const TAGS: &[&str] = &[];

    /// The key of a record that was stored without one. All who read one file must agree on it;
    /// `salt` tells that file from earlier ones, and format 1 has none.
    fn key(&self, state: &State, salt: Option<u64>) -> Self::Key;

    /// What to call it in a message; safe to print.
    fn title(&self) -> String;

    /// Both sides changed it. The error says what clashes, and comes only if neither wins.
    fn merge(versions: Versions<Option<&Self>>, winner: Winner) -> Result<Option<Self>, String>;

    /// A line that says how one became the other.
    fn describe(before: Option<&Self>, after: Option<&Self>) -> String {
        match (before, after) {
            (Some(_), Some(record)) => format!("changed {}", record.title()),
            (None, Some(record)) => format!("added {}", record.title()),
            (before, None) => format!("removed {}", before.map(Self::title).unwrap_or_default()),
        }
    }

    /// What `describe` leaves out of a change.
    fn details(before: &Self, after: &Self) -> Option<String> {
        Some(before.changes_to(after))
    }

    /// What a record that someone may have typed into the store stands for.
    fn tidy(self) -> Option<Self> {
        Some(self)
    }

    /// Hashes of the words that it is looked up by.
    fn tags(&self) -> [Option<u64>; 2] {
        [None; 2]
    }

    /// The records that `breaches` ties to this one, other than by a tag.
    fn partners(&self, _key: &Self::Key, _state: &State) -> Vec<Key> {
        Vec::new()
    }

    /// Whether this, which we added, is what someone else added under another key. Only records
    /// that share a tag are compared.
    fn is_twin_of(&self, _theirs: &Self) -> bool {
        false
    }

    /// Whether what the store now holds under a key is not the `base` that we knew, changed, but
    /// another thing altogether.
    fn is_usurped(_key: &Self::Key, _base: &Self, _theirs: &Self) -> bool {
        false
    }

    /// Whether two changes touch the same thing, even if they agree.
    fn overlap(one: [Option<&Self>; 2], other: [Option<&Self>; 2]) -> bool {
        let facts = |record: Option<&Self>| record.map_or_else(Facts::default, Self::all_facts);
        let differences = |[old, new]: [Option<&Self>; 2]| facts(old).differences(facts(new));
        let touched: foldhash::HashSet<_> =
            differences(one).into_iter().map(|difference| difference.key).collect();
        differences(other).iter().any(|difference| touched.contains(&difference.key))
    }

    /// Refuses what `key` now holds in place of `before`, if no state may ever hold that.
    fn verify(_state: &State, _key: &Self::Key, _before: Option<&Self>) -> Result<(), String> {
        Ok(())
    }

    /// The rules between records that the two sides' changes break when they come together.
    fn breaches(_meeting: &Meeting) -> Vec<Breach> {
        Vec::new()
    }

    /// Its place in a list. A file does not write it, but lists the records in that order.
    fn place(&mut self) -> Option<&mut i64> {
        None
    }

    /// The rows that a saved change adds to the history.
    fn record(_key: &Self::Key, _change: [Option<&Self>; 2], _history: &mut Recorder) {}
}

/// Merges two versions field by field. A change clashes with a removal.
pub fn merge_by_field<K: RecordKind + Default>(
    versions: Versions<Option<&K>>,
    winner: Winner,
) -> Result<Option<K>, String> {
    let Versions { base, ours, theirs } = versions;
    let Some((our, their)) = ours.zip(theirs) else {
        let clash = match (ours, theirs) {
            (None, None) => return Ok(None),
            (None, _) => format!("you removed it, but someone else {}", K::describe(base, theirs)),
            _ => format!("you {}, but someone else removed it", K::describe(base, ours)),
        };
        return settle(versions, winner, clash);
    };
    let blank = K::default();
    let mut merger = Merger { winner, is_new: base.is_none(), clashes: Vec::new() };
    let versions = Versions { base: base.unwrap_or(&blank), ours: our, theirs: their };
    let merged = K::merge_fields(versions, &mut merger);
    if winner == Winner::Neither && !merger.clashes.is_empty() {
        return Err(format!("{}: {}", our.title(), text::visible(&merger.clashes.join("; "))));
    }
    Ok(Some(merged))
}

/// The winner's whole version.
pub fn settle<K: Clone>(
    versions: Versions<Option<&K>>,
    winner: Winner,
    clash: String,
) -> Result<Option<K>, String> {
    match winner {
        Winner::Neither => Err(clash),
        Winner::Ours => Ok(versions.ours.cloned()),
        Winner::Theirs => Ok(versions.theirs.cloned()),
    }
}

/// The part of the state that holds one kind.
pub trait Collection<K: RecordKind>: Default {
    fn record(&self, key: &K::Key) -> Option<&K>;

    /// Sets or removes a record, and returns what it was.
    fn replace(&mut self, key: &K::Key, record: Option<K>) -> Option<K>;

    /// In the order in which a file lists them.
    fn listed(&self) -> Vec<K::Key>;

    fn with_tag(&self, _tag: u64) -> Vec<K::Key> {
        Vec::new()
    }
}

impl<K: RecordKind> Collection<K> for BTreeMap<K::Key, K> {
    fn record(&self, key: &K::Key) -> Option<&K> {
        self.get(key)
    }

    fn replace(&mut self, key: &K::Key, record: Option<K>) -> Option<K> {
        match record {
            Some(record) => self.insert(key.clone(), record),
            None => self.remove(key),
        }
    }

    fn listed(&self) -> Vec<K::Key> {
        self.keys().cloned().collect()
    }
}

/// What one key holds, or that it holds nothing. Boxed, as a large import logs millions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Held<K: RecordKind> {
    pub key: K::Key,
    pub record: Option<Box<K>>,
}

/// A kind's place in `State`, `Key` and `Entry`; `kinds!` provides it.
pub trait Member: RecordKind {
    type Collection: Collection<Self>;

    fn collection(state: &State) -> &Self::Collection;

    fn collection_mut(state: &mut State) -> &mut Self::Collection;

    fn wrap_key(key: Self::Key) -> Key;

    fn wrap(held: Held<Self>) -> Entry;

    fn held(entry: &Entry) -> Option<&Held<Self>>;

    fn within(entry: &Entry) -> Option<&Self> {
        Self::held(entry)?.record.as_deref()
    }
}
