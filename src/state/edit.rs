//! An edit: one record before and after a change. The rules for which edits are allowed are in
//! `domain`.

use super::{Key, RecordDifference, RecordKind, State, StoredRecord};
use crate::domain::Change;
use crate::domain::inventory::{Item, Recount};
use crate::domain::lot::{CarEdit, EditOrigin};
use serde::{Deserialize, Serialize};
use std::mem::swap;

/// A change to one record. Cars and items have their own variants, so that logging their edits
/// needs no extra allocation.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Edit {
    Car(CarEdit),
    Recount(Recount),
    Put(Box<Put>),
}

/// An edit that sets or removes a record other than a car or an item.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Put {
    pub key: Key,
    pub change: Change<Option<StoredRecord>>,
    pub basis: Basis,
}

/// Whether a record's new value may have been computed from its old value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Basis {
    /// The script never read the record.
    Blind,
    /// The script has read the old value. Equal new values then still conflict: if two people each
    /// subtract 1 from 10, the right result is not 9.
    Read,
    /// The script has read a value that someone else has changed since.
    Stale,
}

impl From<CarEdit> for Edit {
    fn from(edit: CarEdit) -> Self {
        Self::Car(edit)
    }
}

impl From<Recount> for Edit {
    fn from(recount: Recount) -> Self {
        Self::Recount(recount)
    }
}

impl From<Put> for Edit {
    fn from(put: Put) -> Self {
        Self::Put(put.into())
    }
}

impl Edit {
    /// Makes the right variant of edit for `key`. `None` if the record is absent both before and
    /// after.
    pub fn new(key: Key, change: Change<Option<StoredRecord>>) -> Option<Self> {
        let any = change.new.as_ref().or(change.seen.as_ref())?;
        let versions = [&change.seen, &change.new];
        Some(match (key, any) {
            (Key::Car(id), _) => {
                let [seen, new] = versions.map(|it| StoredRecord::car(it).cloned());
                CarEdit { id, origin: EditOrigin::Typed, seen, new }.into()
            }
            (_, StoredRecord::Item(item)) => {
                let [seen, new] = versions
                    .map(|it| StoredRecord::item(it).cloned().unwrap_or(item.with_count(0)));
                Change { seen, new }.into()
            }
            (key, _) => Put { key, change, basis: Basis::Blind }.into(),
        })
    }

    pub fn key(&self) -> Key {
        match self {
            Self::Car(edit) => Key::Car(edit.id),
            Self::Recount(recount) => Key::Item(recount.new.key.clone()),
            Self::Put(put) => put.key.clone(),
        }
    }

    /// Whether both edits have the same `key`. Unlike calling `key`, this copies nothing.
    #[inline]
    pub(super) fn has_record_of(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Car(own), Self::Car(other)) => own.id == other.id,
            (Self::Recount(own), Self::Recount(other)) => own.new.has_key_of(&other.new),
            (Self::Put(own), Self::Put(other)) => own.key == other.key,
            _ => false,
        }
    }

    /// A hash that agrees with `has_record_of`.
    #[inline]
    pub(super) fn hash_record(&self, hasher: &impl std::hash::BuildHasher) -> u64 {
        match self {
            Self::Car(edit) => hasher.hash_one(edit.id),
            Self::Recount(recount) => hasher.hash_one(&recount.new.key),
            Self::Put(put) => hasher.hash_one(&put.key),
        }
    }

    pub fn as_car(&self) -> Option<&CarEdit> {
        if let Self::Car(edit) = self { Some(edit) } else { None }
    }

    pub fn as_put(&self, kind: RecordKind) -> Option<&Put> {
        if let Self::Put(put) = self {
            Some(&**put).filter(|put| put.key.kind() == kind)
        } else {
            None
        }
    }

    pub fn apply(&self, state: &mut State) {
        match self {
            Self::Car(edit) => drop(state.lot.put(edit.id, edit.new.as_ref())),
            Self::Recount(recount) => recount.apply(&mut state.inventory),
            Self::Put(put) => drop(state.put(&put.key, put.change.new.clone())),
        }
    }

    pub(super) fn reversed(&self) -> Self {
        match self {
            Self::Car(edit) => {
                CarEdit { seen: edit.new.clone(), new: edit.seen.clone(), ..*edit }.into()
            }
            Self::Recount(recount) => recount.reversed().into(),
            Self::Put(put) => {
                let basis = put.basis.min(Basis::Read);
                Put { key: put.key.clone(), change: put.change.reversed(), basis }.into()
            }
        }
    }

    /// Folds `next`, the following edit of the same record, into this edit. `next` is left invalid
    /// and must be dropped.
    #[inline]
    pub(super) fn absorb(&mut self, next: &mut Self) {
        match (self, next) {
            (Self::Car(edit), Self::Car(next)) => {
                swap(&mut edit.new, &mut next.new);
                edit.origin =
                    if edit.origin == EditOrigin::Imported { next.origin } else { edit.origin };
            }
            (Self::Recount(recount), Self::Recount(next)) => swap(&mut recount.new, &mut next.new),
            (Self::Put(put), Self::Put(next)) => {
                swap(&mut put.change.new, &mut next.change.new);
                put.basis = put.basis.max(next.basis);
            }
            _ => unreachable!("the edits of one record are of one variant"),
        }
    }

    /// Whether the record is left as it was.
    #[inline]
    pub(super) fn changes_nothing(&self) -> bool {
        match self {
            Self::Car(edit) => edit.seen == edit.new,
            Self::Recount(recount) => {
                recount.difference() == 0 && (recount.new.count == 0 || recount.is_none())
            }
            Self::Put(put) => put.change.is_none(),
        }
    }

    /// Whether the new value may have been computed from a value that someone else has changed
    /// since.
    pub(super) fn is_stale(&self) -> bool {
        matches!(self, Self::Put(put) if put.basis == Basis::Stale)
    }

    /// Whether the edit can be dropped from the log. Two kinds of edit must stay although they
    /// change nothing. An edit based on a stale reading must still conflict. A month that was
    /// reopened and closed again must still let the statement's other edits through.
    #[inline]
    pub(super) fn is_idle(&self) -> bool {
        let closes =
            || self.as_put(RecordKind::Closing).is_some_and(|put| put.change.new.is_some());
        self.changes_nothing() && !self.is_stale() && !closes()
    }

    pub fn difference(&self) -> RecordDifference {
        let item = |item: &Item| item.held().map(|item| StoredRecord::Item(item.into()));
        let [old, new] = match self {
            Self::Car(edit) => {
                [&edit.seen, &edit.new].map(|car| car.clone().map(StoredRecord::Car))
            }
            Self::Recount(recount) => [&recount.seen, &recount.new].map(item),
            Self::Put(put) => [put.change.seen.clone(), put.change.new.clone()],
        };
        RecordDifference { key: self.key(), old, new }
    }

    /// Describes the edit for a message, as in `your change to the game`.
    pub(super) fn describe(&self) -> String {
        match self {
            Self::Car(edit) => edit.describe(),
            Self::Recount(recount) => recount.describe(),
            Self::Put(put) => {
                let record = put.change.new.as_ref().or(put.change.seen.as_ref());
                format!("your change to {}", record.map(StoredRecord::title).unwrap_or_default())
            }
        }
    }
}

/// Takes back edits that have been applied, the latest first.
pub(super) fn revert<'a>(done: impl DoubleEndedIterator<Item = &'a Edit>, state: &mut State) {
    done.rev().for_each(|edit| edit.reversed().apply(state));
}
