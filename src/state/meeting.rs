//! Our changes and other people's, side by side, for the rules that hold between records.

use super::kind::{Collection, Member};
use super::{Entries, Entry, Key, State};
use indexmap::IndexMap;

/// What became of one key in a merge.
pub struct Encounter {
    pub base: Entry,
    pub ours: Entry,
    pub theirs: Entry,
    /// Where ours stood, if both sides added the same thing under different keys.
    pub twin: Option<Key>,
    /// Whether it took a winner to settle it.
    pub has_clashed: bool,
}

pub type Encounters = IndexMap<Key, Encounter, foldhash::fast::RandomState>;

pub struct Meeting<'a> {
    pub merged: &'a State,
    pub(super) baseline: &'a Entries,
    pub(super) encounters: &'a Encounters,
    /// Their entries that have been held back.
    pub(super) waiting: &'a Entries,
}

/// A rule that the merged state breaks.
pub struct Breach {
    pub message: String,
    /// What to put if our side wins. Until one does, their changes to these keys wait.
    pub if_ours: Vec<Entry>,
    pub if_theirs: Vec<Entry>,
    /// Whether we give way at once, as nobody could mind; the message then says how.
    pub is_mended: bool,
    /// It waits while a breach of an earlier stage is being mended, as that may end it too.
    pub stage: usize,
}

impl Breach {
    pub fn new(message: String, if_ours: Vec<Entry>, if_theirs: Vec<Entry>) -> Self {
        Self { message, if_ours, if_theirs, is_mended: false, stage: 0 }
    }

    pub fn mended(message: String, entry: Entry) -> Self {
        Self { message, if_ours: Vec::new(), if_theirs: vec![entry], is_mended: true, stage: 0 }
    }
}

impl<'a> Meeting<'a> {
    /// The keys that either side has changed.
    pub fn touched<K: Member + 'a>(&self) -> impl Iterator<Item = &'a K::Key> {
        let baseline = self.baseline;
        let theirs = self.encounters.values().map(|encounter| &encounter.theirs);
        let theirs = theirs.chain(self.waiting.values());
        let entries =
            baseline.values().chain(theirs.filter(|entry| !baseline.contains_key(&entry.key())));
        entries.filter_map(|entry| Some(&K::held(entry)?.key))
    }

    /// What we had before the merge.
    pub fn ours<K: Member>(&self, key: &K::Key) -> Option<&'a K> {
        match self.encounters.get(&K::wrap_key(key.clone())) {
            Some(encounter) => K::within(&encounter.ours),
            None => K::collection(self.merged).record(key),
        }
    }

    /// What we had before our own unsaved changes.
    pub fn base<K: Member>(&self, key: &K::Key) -> Option<&'a K> {
        match self.encounters.get(&K::wrap_key(key.clone())) {
            Some(encounter) => K::within(&encounter.base),
            None => self.stored(key),
        }
    }

    /// Whether we added it, and the store has never had it.
    pub fn is_our_addition<K: Member>(&self, key: &K::Key) -> bool {
        let known = self.baseline.get(&K::wrap_key(key.clone()));
        known.is_some_and(Entry::is_vacant) && self.stored::<K>(key).is_none()
    }

    /// What the store has.
    pub fn stored<K: Member>(&self, key: &K::Key) -> Option<&'a K> {
        let wrapped = K::wrap_key(key.clone());
        let theirs = self.encounters.get(&wrapped).map(|encounter| &encounter.theirs);
        let known = theirs.or_else(|| self.waiting.get(&wrapped));
        match known.or_else(|| self.baseline.get(&wrapped)) {
            Some(entry) => K::within(entry),
            None => K::collection(self.merged).record(key),
        }
    }

    /// Whether this merge is the first that we hear of it.
    pub fn is_new<K: Member>(&self, key: &K::Key) -> bool {
        let encounter = self.encounters.get(&K::wrap_key(key.clone()));
        encounter.is_some_and(|encounter| encounter.base.is_vacant() && encounter.ours.is_vacant())
    }
}
