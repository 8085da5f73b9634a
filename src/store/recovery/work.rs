//! What a copy of unsaved work holds, in any format.

use crate::state::{Entry, Key};
use crate::store::Receipt;
use indexmap::IndexMap;

/// A save that was under way, with each entry before it and as it wrote it.
#[derive(Clone)]
pub(in crate::store) struct SaveAttempt {
    pub receipt: Receipt,
    pub changes: Vec<(Entry, Entry)>,
}

/// What one writing adds to the copy.
pub(in crate::store) struct Update<'a> {
    /// Each entry as it is stored and as it is now. With those that changed go the records that
    /// share a tag or a deal with them, to tell later what someone else has done to those.
    pub changes: Vec<(Entry, Entry)>,
    pub attempt: Option<&'a SaveAttempt>,
}

/// Changes that the store may lack.
#[derive(Default)]
pub(in crate::store) struct Work {
    pub changes: IndexMap<Key, (Entry, Entry)>,
    /// Format 1 has only the records that changed.
    pub(super) is_format_1: bool,
    pub attempt: Option<SaveAttempt>,
    /// The file whose work this took over, in case that outlived it.
    pub(super) replaces: Option<String>,
}

impl Work {
    /// Whether the program may have seen this record without noting it. Format 1 does not say what
    /// its program had seen, but that was nothing made since.
    pub fn may_know(&self, key: &Key) -> bool {
        self.is_format_1 && matches!(key, Key::Car(id) if id.is_reusable())
    }
}
