//! What one key holds, and all that is done with that whatever its kind.

use super::history::Recorder;
use super::kind::{Collection, Held, Member, RecordKind, settle};
use super::kinds::{on_entry, on_key};
use super::{Entry, ID, Key, Keying, SCHEMAS, Schema, State};
use crate::record::{Datum, Form, Versions, Winner};
use ecow::eco_format;

impl Entry {
    #[inline]
    pub fn new<K: Member>(key: K::Key, record: Option<K>) -> Self {
        K::wrap(Held { key, record: record.map(Box::new) })
    }

    #[inline]
    pub fn key(&self) -> Key {
        on_entry!(self, K, held => K::wrap_key(Clone::clone(&held.key)))
    }

    pub fn is_vacant(&self) -> bool {
        on_entry!(self, _K, held => held.record.is_none())
    }

    pub fn tags(&self) -> [Option<u64>; 2] {
        on_entry!(self, K, held => held.record.as_deref().map_or([None; 2], <K as RecordKind>::tags))
    }

    pub fn partners(&self, state: &State) -> Vec<Key> {
        on_entry!(self, K, held => {
            held.record.as_ref().map_or_else(Vec::new, |it| K::partners(it, &held.key, state))
        })
    }

    /// The record as it is stored.
    pub fn form(&self) -> Option<Form> {
        fn form<K: RecordKind>(held: &Held<K>) -> Option<Form> {
            let mut form = Form::default();
            if K::KEYING == Keying::Id {
                form.push(ID, Datum::Text(eco_format!("{}", held.key)));
            }
            held.record.as_ref()?.write(&mut form);
            Some(form)
        }
        on_entry!(self, _K, held => form(held))
    }

    pub(super) fn place(&mut self) -> Option<&mut i64> {
        on_entry!(self, K, held => K::place(held.record.as_mut()?))
    }

    /// The same record under a key of the same kind.
    pub(super) fn moved_to(&self, key: &Key) -> Self {
        on_key!(key, K, key => Entry::new(Clone::clone(key), K::within(self).cloned()))
    }

    /// A line that says how this entry became `after`.
    pub fn change_to(&self, after: &Self) -> String {
        on_entry!(self, K, held => K::describe(held.record.as_deref(), K::within(after)))
    }

    /// The same, with the old and new value of each field that changed.
    pub fn details_to(&self, after: &Self) -> String {
        let details = on_entry!(self, K, held => {
            let versions = held.record.as_deref().zip(K::within(after));
            versions.and_then(|(old, new)| K::details(old, new))
        });
        let change = self.change_to(after);
        match details {
            Some(details) => format!("{change}: {details}"),
            None => change,
        }
    }

    /// Adds the history's rows for this entry becoming `after`.
    pub fn record(&self, after: &Self, history: &mut Recorder) {
        on_entry!(self, K, held => {
            <K as RecordKind>::record(&held.key, [held.record.as_deref(), K::within(after)], history)
        });
    }

    pub(super) fn is_twin_of(&self, theirs: &Self) -> bool {
        on_entry!(self, K, held => {
            held.record.as_ref().zip(K::within(theirs)).is_some_and(|(a, b)| a.is_twin_of(b))
        })
    }

    /// Whether two changes to one key touch the same thing.
    pub(super) fn overlap(one: [&Self; 2], other: [&Self; 2]) -> bool {
        on_entry!(one[0], K, _held => K::overlap(one.map(K::within), other.map(K::within)))
    }

    /// Our change on top of theirs. The error says what clashes.
    pub(super) fn merge(versions: Versions<&Self>, winner: Winner) -> Result<Self, String> {
        fn merge<K: Member>(
            key: &K::Key,
            versions: Versions<Option<&K>>,
            winner: Winner,
        ) -> Result<Entry, String> {
            let merged = match versions.base.zip(versions.theirs) {
                Some((base, theirs)) if K::is_usurped(key, base, theirs) => {
                    let change = K::describe(versions.base, versions.ours);
                    let other = theirs.title();
                    let clash = format!("you {change}, but someone else replaced it with {other}");
                    settle(versions, winner, clash)
                }
                _ => K::merge(versions, winner),
            };
            Ok(Entry::new(key.clone(), merged?))
        }
        if versions.theirs == versions.base {
            Ok(versions.ours.clone())
        } else if versions.ours == versions.base {
            Ok(versions.theirs.clone())
        } else {
            on_entry!(versions.ours, K, held => merge(&held.key, versions.map(K::within), winner))
        }
    }
}

impl Key {
    pub fn vacant(&self) -> Entry {
        on_key!(self, K, key => Entry::new::<K>(Clone::clone(key), None))
    }

    pub fn schema(&self) -> Schema {
        on_key!(self, K, _key => Schema::of::<K>())
    }
}

impl std::fmt::Display for Key {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        on_key!(self, _K, key => key.fmt(f))
    }
}

impl State {
    pub fn get(&self, key: &Key) -> Entry {
        on_key!(key, K, key => {
            Entry::new::<K>(Clone::clone(key), Collection::<K>::record(K::collection(self), key).cloned())
        })
    }

    pub fn has(&self, key: &Key) -> bool {
        on_key!(key, K, key => Collection::<K>::record(K::collection(self), key).is_some())
    }

    /// Whether the entry's key holds just that.
    pub fn agrees_with(&self, entry: &Entry) -> bool {
        on_entry!(entry, K, held => {
            Collection::<K>::record(K::collection(self), &held.key) == held.record.as_deref()
        })
    }

    /// Sets an entry, and returns what it was.
    #[inline]
    pub fn put(&mut self, mut entry: Entry) -> Entry {
        on_entry!(&mut entry, K, held => {
            let collection = K::collection_mut(self);
            held.record = match held.record.take() {
                // The old record moves into the box that the new one leaves.
                Some(mut boxed) => match Collection::replace(collection, &held.key, Some(*boxed)) {
                    Some(old) => {
                        *boxed = old;
                        Some(boxed)
                    }
                    None => None,
                },
                None => Collection::replace(collection, &held.key, None).map(Box::new),
            };
        });
        entry
    }

    /// Refuses what the key of `before` now holds, if no state may ever hold that.
    pub fn verify(&self, before: &Entry) -> Result<(), String> {
        on_entry!(before, K, held => K::verify(self, &held.key, held.record.as_deref()))
    }

    /// The keys that hold something, in the order of a file.
    pub fn keys(&self) -> impl Iterator<Item = Key> {
        SCHEMAS.iter().flat_map(|schema| (schema.keys)(self))
    }

    /// The keys of the records with this tag.
    pub fn tagged(&self, tag: u64) -> impl Iterator<Item = Key> {
        SCHEMAS.iter().flat_map(move |schema| (schema.tagged)(self, tag))
    }
}
