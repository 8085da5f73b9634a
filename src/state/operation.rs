//! A change to any part of the state. The rules are the domain's; this only sends each operation
//! to its own.

use super::{Difference, Key, Record, Records, State};
use crate::domain::inventory::{Gift, Recount};
use crate::domain::lot::{Attribute, CarChange, CarOperation};
use crate::domain::{Change, Clash, Id, Merge};
use crate::error::Result;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Operation {
    Car(CarOperation),
    Recount(Rc<Recount>),
    Gift(Rc<Gift>),
    Put(Rc<Put>),
}

/// Sets or removes a record that is known by its name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Put {
    pub key: Key,
    pub change: Change<Option<Record>>,
    /// Whether the new value may have been worked out from the old. Two people who each take one
    /// from a count of 10 do not agree on 9.
    pub is_derived: bool,
}

/// The least thing that two operations can both be about.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Subject {
    Record(Key),
    Attribute(Id, Attribute),
    Entry(Id, Id),
}

impl From<CarOperation> for Operation {
    fn from(operation: CarOperation) -> Self {
        Self::Car(operation)
    }
}

impl From<Recount> for Operation {
    fn from(recount: Recount) -> Self {
        Self::Recount(recount.into())
    }
}

impl From<Gift> for Operation {
    fn from(gift: Gift) -> Self {
        Self::Gift(gift.into())
    }
}

impl From<Put> for Operation {
    fn from(put: Put) -> Self {
        Self::Put(put.into())
    }
}

impl Operation {
    /// Gives a key that is an item's or a name another record.
    pub fn put(key: Key, change: Change<Option<Record>>, is_derived: bool) -> Self {
        match key {
            Key::Item(key) => {
                let [seen, new] = [&change.seen, &change.new].map(|it| Record::item(it).cloned());
                Recount { key, change: Change { seen, new } }.into()
            }
            key => Put { key, change, is_derived }.into(),
        }
    }

    /// The state must be as the operation saw it, here and in `apply`.
    pub(super) fn validate(&self, state: &State) -> Result<()> {
        match self {
            Self::Car(operation) => Ok(operation.validate(&state.lot, state.closed())?),
            Self::Recount(recount) => Ok(recount.validate(&state.inventory)?),
            Self::Gift(_) | Self::Put(_) => Ok(()),
        }
    }

    pub fn apply(&self, state: &mut State) {
        match self {
            Self::Car(operation) => operation.apply(&mut state.lot),
            Self::Recount(recount) => recount.apply(&mut state.inventory),
            Self::Gift(gift) => {
                gift.from.apply(&mut state.inventory);
                gift.to.apply(&mut state.inventory);
            }
            Self::Put(put) => drop(state.put(&put.key, put.change.new.clone())),
        }
    }

    pub(super) fn reversed(&self) -> Self {
        match self {
            Self::Car(operation) => operation.reversed().into(),
            Self::Recount(recount) => recount.reversed().into(),
            Self::Gift(gift) => gift.reversed().into(),
            Self::Put(put) => Put { change: put.change.reversed(), ..Put::clone(put) }.into(),
        }
    }

    /// The operation as it would have been made on this state; none if nothing is left to do.
    pub(super) fn rebase(&self, state: &State, merge: &mut Merge) -> Result<Option<Self>, Clash> {
        let rebased = match self {
            Self::Car(operation) => operation.rebase(&state.lot, merge)?.map(Self::Car),
            Self::Recount(recount) => Some(recount.rebase(&state.inventory, merge)?.into()),
            Self::Gift(gift) => Some(gift.rebase(&state.inventory, merge)?.into()),
            Self::Put(put) => Some(put.rebase(state.get(&put.key), merge)?.into()),
        };
        Ok(rebased.filter(|operation| !operation.is_none()))
    }

    pub(super) fn is_none(&self) -> bool {
        match self {
            Self::Car(operation) => operation.is_none(),
            Self::Recount(recount) => recount.difference() == 0 && recount.change.is_none(),
            Self::Gift(gift) => gift.to.difference() == 0,
            Self::Put(put) => put.change.is_none(),
        }
    }

    /// The records that it changes.
    pub fn keys(&self) -> impl Iterator<Item = Key> + use<> {
        let item = |recount: &Recount| Some(Key::Item(recount.key.clone()));
        let (cars, others) = match self {
            Self::Car(operation) => (Some(operation.ids().map(Key::Car)), [None, None]),
            Self::Recount(recount) => (None, [item(recount), None]),
            Self::Gift(gift) => (None, [item(&gift.from), item(&gift.to)]),
            Self::Put(put) => (None, [Some(put.key.clone()), None]),
        };
        cars.into_iter().flatten().chain(others.into_iter().flatten())
    }

    pub(super) fn subject(&self) -> Subject {
        match self {
            Self::Car(CarOperation { id, change, .. }) => match change {
                CarChange::Set(edit) => Subject::Attribute(*id, edit.attribute.clone()),
                CarChange::Entry(entry) => Subject::Entry(*id, entry.0),
                _ => Subject::Record(Key::Car(*id)),
            },
            Self::Recount(recount) => Subject::Record(Key::Item(recount.key.clone())),
            Self::Gift(gift) => Subject::Record(Key::Item(gift.from.key.clone())),
            Self::Put(put) => Subject::Record(put.key.clone()),
        }
    }
}

impl Put {
    fn rebase(&self, now: Option<Record>, merge: &mut Merge) -> Result<Self, Clash> {
        if let (Some(new), Some(theirs)) = (&self.change.new, &now)
            && now != self.change.seen
        {
            let blank = || self.key.kind().read(serde_json::json!({})).ok();
            if let Some(seen) = &self.change.seen.clone().or_else(blank)
                && let Some(merged) = Record::merge_fields(Change { seen, new }, theirs, merge)
            {
                return Ok(Self {
                    change: Change { new: Some(merged?), seen: now },
                    ..self.clone()
                });
            }
        }
        let clash = || "someone else has changed it too".to_owned();
        if self.is_derived && now != self.change.seen {
            merge.overrule(clash)?;
        }
        Ok(Self { change: merge.value(&self.change, now, |_| clash())?, ..self.clone() })
    }

    pub(super) fn describe(&self) -> String {
        let record = self.change.new.as_ref().or(self.change.seen.as_ref());
        format!("your change to {}", record.map(Record::title).unwrap_or_default())
    }
}

/// Takes back operations that have been applied, the latest first.
pub(super) fn revert<'a>(done: impl DoubleEndedIterator<Item = &'a Operation>, state: &mut State) {
    for operation in done.rev() {
        operation.reversed().apply(state);
    }
}

impl State {
    /// Each record that the latest operations touched, as it was before them.
    pub(super) fn before<'a>(
        &self,
        done: impl DoubleEndedIterator<Item = &'a Operation> + Clone,
    ) -> Records {
        let mut records: Records =
            done.clone().flat_map(Operation::keys).map(|key| (key, None)).collect();
        let mut earlier = Self::default();
        // An added car needs no working back, and a large import adds little else.
        let added = |operation: &Operation| match operation {
            Operation::Car(CarOperation { id, change: CarChange::Add(_), .. }) => Some(*id),
            _ => None,
        };
        for key in done.clone().filter(|it| added(it).is_none()).flat_map(Operation::keys) {
            earlier.put(&key, self.get(&key));
        }
        revert(done, &mut earlier);
        for (key, record) in &mut records {
            *record = earlier.get(key);
        }
        records
    }

    /// What the latest operations come to.
    pub(super) fn changes_by<'a>(
        &self,
        done: impl DoubleEndedIterator<Item = &'a Operation> + Clone,
    ) -> Vec<Difference> {
        let all = self.before(done).into_iter();
        let all = all.map(|(key, old)| Difference { old, new: self.get(&key), key });
        all.filter(|difference| difference.old != difference.new).collect()
    }
}
