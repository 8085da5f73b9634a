//! The names of a record's fields, which the rows of a table share.

use super::Doubt;
use crate::text::same_word;
use ecow::EcoString;
use hashbrown::HashTable;
use std::cell::Cell;
use std::hash::BuildHasher;
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};

/// Up to this many names are found faster by looking at each than by hashing.
const FEW: usize = 8;

#[derive(Clone, Debug)]
pub struct Columns(Rc<NameList>);

#[derive(Clone, Debug)]
struct NameList {
    /// A number that no other list of names has, by which a `Hint` recognises this list. It stays
    /// the same after a `push` on an unshared list, because no name changes its slot.
    identity: u64,
    list: Vec<EcoString>,
    bytes: usize,
    /// A hash index of `list`. It is not built until there are more than `FEW` names.
    slots: HashTable<HashedSlot>,
    hasher: foldhash::fast::RandomState,
    /// The doubts of the table's columns, by name. They are kept here so that a row still has them
    /// after it is put in another list.
    doubts: Vec<(EcoString, Rc<Doubt>)>,
    /// Whether the record was the only line of its input. A stage treats such a record as a table
    /// of one row.
    is_of_line: bool,
}

/// A name's position in the list. Its hash is stored too, so the index can grow without reading any
/// name.
#[derive(Clone, Copy, Debug)]
struct HashedSlot {
    slot: u32,
    hash: u32,
}

/// Widens a hash to 64 bits. `HashTable` needs both the high and the low bits to vary.
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

/// An inline cache of the slot where one name was last found. Records that share the same list of
/// names then need no search.
#[derive(Debug, Default)]
pub struct Hint {
    identity: Cell<u64>,
    slot: Cell<usize>,
}

fn new_identity() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Columns {
    /// Whether both point to the same list, as opposed to two equal lists.
    pub fn ptr_eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    pub fn slot(&self, name: &str) -> Option<usize> {
        let NameList { list, slots, hasher, .. } = &*self.0;
        if list.len() <= FEW {
            return list.iter().position(|known| same_word(known, name));
        }
        let hash = hasher.hash_one(name) as u32;
        let is_it =
            |known: &HashedSlot| known.hash == hash && same_word(&list[known.slot as usize], name);
        slots.find(widened(hash), is_it).map(|known| known.slot as usize)
    }

    /// Like `slot`, but tries `hint` first. A hint must always be used with the same `name`.
    pub fn slot_by_hint(&self, name: &EcoString, hint: &Hint) -> Option<usize> {
        if hint.identity.get() == self.0.identity {
            return Some(hint.slot.get());
        }
        self.renew_hint(name, hint)
    }

    #[inline(never)]
    fn renew_hint(&self, name: &str, hint: &Hint) -> Option<usize> {
        let slot = self.slot(name)?;
        hint.identity.set(self.0.identity);
        hint.slot.set(slot);
        Some(slot)
    }

    pub(super) fn doubts(&self) -> &[(EcoString, Rc<Doubt>)] {
        &self.0.doubts
    }

    pub(super) fn set_doubts(&mut self, doubts: Vec<(EcoString, Rc<Doubt>)>) {
        if !(doubts.is_empty() && self.doubts().is_empty()) {
            self.own().doubts = doubts;
        }
    }

    pub(super) fn is_of_line(&self) -> bool {
        self.0.is_of_line
    }

    pub fn of_line(mut self) -> Self {
        self.own().is_of_line = true;
        self
    }

    /// The total length of all the names.
    pub(super) fn bytes(&self) -> usize {
        self.0.bytes
    }

    /// Gives mutable access to the list, copying it under a new identity if it is shared. The
    /// caller must not move any name to another slot.
    #[inline]
    fn own(&mut self) -> &mut NameList {
        let is_shared = Rc::strong_count(&self.0) > 1;
        let names = Rc::make_mut(&mut self.0);
        if is_shared {
            names.identity = new_identity();
        }
        names
    }

    pub(super) fn push(&mut self, name: EcoString) {
        let names = self.own();
        names.bytes += name.len();
        names.list.push(name);
        names.index_new();
    }

    pub(super) fn remove(&mut self, slot: usize) {
        let names = Rc::make_mut(&mut self.0);
        names.identity = new_identity();
        names.bytes -= names.list.remove(slot).len();
        // Renumbering is far quicker than hashing every name again.
        let slot = slot as u32;
        names.slots.retain(|other| {
            let is_kept = other.slot != slot;
            other.slot -= u32::from(other.slot > slot);
            is_kept
        });
    }
}

impl NameList {
    fn index_new(&mut self) {
        let Self { list, slots, hasher, .. } = self;
        if list.len() <= FEW {
            return;
        }
        for (slot, name) in list.iter().enumerate().skip(slots.len()) {
            let hash = hasher.hash_one(name.as_str()) as u32;
            let entry = HashedSlot { slot: slot as u32, hash };
            slots.insert_unique(widened(hash), entry, |known| widened(known.hash));
        }
    }
}

impl From<Vec<EcoString>> for Columns {
    fn from(list: Vec<EcoString>) -> Self {
        let mut names = NameList {
            identity: new_identity(),
            bytes: list.iter().map(EcoString::len).sum(),
            list,
            slots: HashTable::new(),
            hasher: Default::default(),
            doubts: Vec::new(),
            is_of_line: false,
        };
        names.index_new();
        Self(Rc::new(names))
    }
}

impl FromIterator<EcoString> for Columns {
    fn from_iter<I: IntoIterator<Item = EcoString>>(names: I) -> Self {
        Vec::from_iter(names).into()
    }
}

impl std::ops::Deref for Columns {
    type Target = [EcoString];

    fn deref(&self) -> &[EcoString] {
        &self.0.list
    }
}

impl PartialEq for Columns {
    fn eq(&self, other: &Self) -> bool {
        self.ptr_eq(other) || self.0.list == other.0.list
    }
}
