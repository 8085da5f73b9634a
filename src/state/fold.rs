//! Making one edit of all those about the same record. The log then grows with how much was changed,
//! and not with how often.

use super::{Difference, Edit, Key, Kind};
use foldhash::HashMap;
use std::collections::hash_map::Entry;

/// Up to this many edits are compared with each other, which needs no table and no allocation.
const FEW: usize = 8;

/// Leaves one edit for each record that the edits from `start` on have changed.
pub fn fold(edits: &mut Vec<Edit>, start: usize) {
    if !is_folded(&edits[start..]) {
        let mut places = HashMap::<Key, usize>::default();
        for edit in edits.split_off(start) {
            match places.entry(edit.key()) {
                Entry::Occupied(place) => edits[*place.get()].absorb(edit),
                Entry::Vacant(place) => {
                    place.insert(edits.len());
                    edits.push(edit);
                }
            }
        }
    }
    edits.extract_if(start.., |edit| edit.is_idle()).for_each(drop);
}

/// Whether it is plain that no record comes twice, as in a small statement or in an import of new cars.
fn is_folded(edits: &[Edit]) -> bool {
    let mut others = smallvec::SmallVec::<[Key; FEW]>::new();
    let mut highest = None;
    let is_few = edits.len() <= FEW;
    edits.len() <= 1
        || edits.iter().all(|edit| match edit {
            Edit::Car(edit) if !is_few => highest.replace(edit.id) < Some(edit.id),
            _ if others.len() == FEW || others.contains(&edit.key()) => false,
            _ => {
                others.push(edit.key());
                true
            }
        })
}

pub fn folded<'a>(edits: impl Iterator<Item = &'a Edit>) -> Vec<Edit> {
    let mut edits = edits.cloned().collect();
    fold(&mut edits, 0);
    edits
}

/// What some edits come to.
pub fn differences<'a>(edits: impl Iterator<Item = &'a Edit>) -> Vec<Difference> {
    folded(edits).iter().filter(|edit| !edit.changes_nothing()).map(Edit::difference).collect()
}

/// What ties one statement to another, so that their order matters.
#[derive(PartialEq, Eq, Hash)]
enum Tie {
    Record(Key),
    /// The tag of a VIN or a stock number, which one car may free for another.
    Name(u64),
}

/// Numbers the statements so that those which depend on each other, however indirectly, have the same
/// number. A statement's number is the index of the first statement in its group.
pub fn groups<'a>(statements: impl Iterator<Item = &'a [Edit]>) -> Vec<usize> {
    fn root(parents: &mut [usize], mut index: usize) -> usize {
        while parents[index] != index {
            parents[index] = parents[parents[index]];
            index = parents[index];
        }
        index
    }
    let mut parents = Vec::new();
    let mut firsts = HashMap::<Tie, usize>::default();
    for (index, edits) in statements.enumerate() {
        parents.push(index);
        // Whether any edit is allowed depends on which months are closed.
        if edits.iter().any(|edit| edit.as_put(Kind::Closing).is_some()) {
            firsts.clear();
            continue;
        }
        let mut tie = |tie| {
            let first = *firsts.entry(tie).or_insert(index);
            let (first, own) = (root(&mut parents, first), root(&mut parents, index));
            parents[first.max(own)] = first.min(own);
        };
        for edit in edits {
            tie(Tie::Record(edit.key()));
            if let Edit::Car(edit) = edit {
                edit.tags().for_each(|tag| tie(Tie::Name(tag)));
            }
        }
    }
    (0..parents.len()).map(|index| root(&mut parents, index)).collect()
}

/// Folds the last edit into the one before it, if both are from `start` on and about one record.
pub fn fold_last(edits: &mut Vec<Edit>, start: usize) {
    if let [.., before, last] = &edits[start..]
        && before.key() == last.key()
        && let Some(last) = edits.pop()
        && let Some(before) = edits.last_mut()
    {
        before.absorb(last);
    }
}
