//! Folding: combining all the edits of one record into a single edit. The log then grows with the
//! number of records changed, not with the number of changes.

use super::{Edit, RecordDifference, RecordKind};
use foldhash::HashMap;
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use std::ops::Range;

/// Up to this many edits are compared pairwise, which needs no hash table and no allocation.
const FEW: usize = 8;

/// Folds `edits[start..]` to one edit for each record, and drops the edits that are idle.
#[inline]
pub fn fold(edits: &mut Vec<Edit>, start: usize) {
    // Most statements make one edit.
    if !matches!(&edits[start..], [only] if !only.is_idle()) {
        fold_several(edits, start);
    }
}

fn fold_several(edits: &mut Vec<Edit>, start: usize) {
    if !is_folded(&edits[start..]) {
        let mut folder = Folder::new(start, 0);
        for index in start..edits.len() {
            folder.fold(edits, index);
        }
        edits.truncate(folder.kept);
    }
    edits.extract_if(start.., |edit| edit.is_idle()).for_each(drop);
}

/// A quick test that no record is edited twice, which passes for a small statement and for an
/// import of new cars. False means only that a full fold is needed.
fn is_folded(edits: &[Edit]) -> bool {
    let mut others = smallvec::SmallVec::<[&Edit; FEW]>::new();
    let mut highest = None;
    let is_few = edits.len() <= FEW;
    edits.iter().all(|edit| match edit {
        Edit::Car(edit) if !is_few => highest.replace(edit.id) < Some(edit.id),
        _ if others.len() == FEW || others.iter().any(|other| other.has_record_of(edit)) => false,
        _ => {
            others.push(edit);
            true
        }
    })
}

pub fn folded<'a>(edits: impl Iterator<Item = &'a Edit>) -> Vec<Edit> {
    let mut edits = edits.cloned().collect();
    fold(&mut edits, 0);
    edits
}

/// The net change that `edits` make to each record.
pub fn differences<'a>(edits: impl Iterator<Item = &'a Edit>) -> Vec<RecordDifference> {
    folded(edits).iter().filter(|edit| !edit.changes_nothing()).map(Edit::difference).collect()
}

/// Folds a vector of edits in place, moving the edits that are kept to its front.
struct Folder {
    /// The end of the kept edits. The slots from here to the current edit hold only leftovers.
    kept: usize,
    /// The indexes of the kept edits that may absorb later edits, hashed by record.
    firsts: HashTable<u32>,
    hasher: RandomState,
}

impl Folder {
    fn new(kept: usize, capacity: usize) -> Self {
        Self { kept, firsts: HashTable::with_capacity(capacity), hasher: RandomState::default() }
    }

    /// Keeps the edit at `index` as it is.
    fn keep(&mut self, edits: &mut [Edit], index: usize) {
        edits.swap(self.kept, index);
        self.kept += 1;
    }

    /// Folds the edit at `index` into the earlier edit of the same record, and returns the index of
    /// that earlier edit. If there is none, keeps the edit and returns `None`.
    #[inline]
    fn fold(&mut self, edits: &mut [Edit], index: usize) -> Option<usize> {
        let (earlier, [edit, ..]) = edits.split_at_mut(index) else { return None };
        let hash = edit.hash_record(&self.hasher);
        if let Some(&first) =
            self.firsts.find(hash, |&first| earlier[first as usize].has_record_of(edit))
        {
            earlier[first as usize].absorb(edit);
            return Some(first as usize);
        }
        let rehash = |&first: &u32| earlier[first as usize].hash_record(&self.hasher);
        self.firsts.insert_unique(hash, self.kept as u32, rehash);
        self.keep(edits, index);
        None
    }
}

/// Folds the edits of many statements together. Statements that depend on each other, however
/// indirectly, form a group, which is identified by the position of its first statement.
///
/// Two statements depend on each other if they change the same record, or if their cars have the
/// same VIN or stock number, which one car may have freed for the other.
pub struct StatementFolder<'e> {
    edits: &'e mut Vec<Edit>,
    folder: Folder,
    /// For each kept edit, the position of its statement.
    owners: Vec<u32>,
    /// A union-find forest: for each statement, an earlier statement of its group, or itself.
    parents: Vec<u32>,
    /// Maps the tag of a VIN or stock number to the first statement that edits a car with that tag.
    names: HashMap<u64, u32>,
}

impl<'e> StatementFolder<'e> {
    pub fn new(edits: &'e mut Vec<Edit>, statements: usize) -> Self {
        let folder = Folder::new(0, statements);
        let (owners, parents) = (Vec::with_capacity(statements), (0..statements as u32).collect());
        Self { edits, folder, owners, parents, names: HashMap::default() }
    }

    /// Keeps a statement unfolded, as a group of its own. Statements must be given in order. A
    /// statement that is passed to neither `keep` nor `join` is dropped.
    pub fn keep(&mut self, position: usize, edits: Range<usize>) {
        for index in edits {
            self.folder.keep(self.edits, index);
            self.owners.push(position as u32);
        }
    }

    /// Like `keep`, but folds the statement into the group of the statements that it depends on.
    #[inline]
    pub fn join(&mut self, position: usize, edits: Range<usize>) {
        // Whether an edit is allowed depends on which months are closed, so never fold across a
        // change to a closing.
        if self.edits[edits.clone()].iter().any(|edit| edit.as_put(RecordKind::Closing).is_some()) {
            self.folder.firsts.clear();
            self.names.clear();
            return self.keep(position, edits);
        }
        let own = position as u32;
        for index in edits {
            if let Edit::Car(edit) = &self.edits[index] {
                for tag in edit.tags() {
                    tie(&mut self.parents, *self.names.entry(tag).or_insert(own), own);
                }
            }
            match self.folder.fold(self.edits, index) {
                Some(first) => tie(&mut self.parents, self.owners[first], own),
                None => self.owners.push(own),
            }
        }
    }

    /// Sorts the remaining edits by group, and returns the group of each edit.
    pub fn finish(self) -> Vec<u32> {
        let Self { edits, folder, mut owners, mut parents, .. } = self;
        edits.truncate(folder.kept);
        let mut edits_in_order = edits.iter();
        owners.retain(|_| edits_in_order.next().is_some_and(|edit| !edit.is_idle()));
        edits.retain(|edit| !edit.is_idle());
        owners.iter_mut().for_each(|owner| *owner = root(&mut parents, *owner));
        if !owners.is_sorted() {
            let mut pairs: Vec<_> = owners.drain(..).zip(edits.drain(..)).collect();
            pairs.sort_by_key(|&(group, _)| group);
            (owners, *edits) = pairs.into_iter().unzip();
        }
        owners
    }
}

fn root(parents: &mut [u32], mut position: u32) -> u32 {
    while parents[position as usize] != position {
        let grandparent = parents[parents[position as usize] as usize];
        parents[position as usize] = grandparent;
        position = grandparent;
    }
    position
}

#[inline]
fn tie(parents: &mut [u32], one: u32, other: u32) {
    let (one, other) = (root(parents, one), root(parents, other));
    parents[one.max(other) as usize] = one.min(other);
}
