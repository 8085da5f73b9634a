//! The operations that the store lacks. The state is always what it held, with these applied.

use super::fold::{Growth, absorb, fold};
use super::{Difference, Key, Ledger, Operation, Records};
use crate::domain::inventory::ItemKey;
use std::rc::Rc;

#[derive(Debug, Default)]
pub struct Unsaved {
    /// A statement's operations are shared with its step for `undo`, until they are folded.
    batches: Vec<Rc<Vec<Operation>>>,
    /// How many operations there are.
    length: usize,
    growth: Growth,
    /// How many batches were sent in a save whose outcome is not known yet.
    sent: usize,
    /// How many batches the copy of unsaved work has; none once they have been rewritten.
    copied: Option<usize>,
    /// The batch that is the latest change to each item, as long as no other kind has come since.
    recounts: foldhash::HashMap<ItemKey, usize>,
}

impl Unsaved {
    pub fn push(&mut self, batch: Rc<Vec<Operation>>) {
        // By the time that `fold` came to them, they would be out of the processor's cache.
        if let [next @ Operation::Recount(recount)] = &batch[..] {
            let open = self.sent.max(self.copied.unwrap_or(0));
            if let Some(&place) = self.recounts.get(&recount.key).filter(|&&place| place >= open) {
                absorb(&mut Rc::make_mut(&mut self.batches[place])[0], next);
                return;
            }
            self.recounts.insert(recount.key.clone(), self.batches.len());
        } else if !self.recounts.is_empty() {
            self.recounts = Default::default();
        }
        if self.sent == 0
            && self.batches.len() > 1
            && self.growth.is_due(0, self.length - self.recounts.len().min(self.length))
        {
            let folded = self.take();
            self.set(folded);
        }
        self.length += batch.len();
        self.batches.push(batch);
    }

    /// Takes them all out, folded.
    pub fn take(&mut self) -> Vec<Operation> {
        let mut operations = Vec::with_capacity(self.length);
        for batch in std::mem::take(self).batches {
            operations.extend(Rc::unwrap_or_clone(batch));
        }
        fold(&mut operations, 0);
        operations
    }

    pub fn set(&mut self, operations: Vec<Operation>) {
        *self = Self { length: operations.len(), ..Self::default() };
        self.growth.note_fold(self.length);
        self.batches.extend((self.length > 0).then(|| operations.into()));
    }

    fn from(&self, batch: usize) -> impl DoubleEndedIterator<Item = &Operation> + Clone {
        self.batches[batch..].iter().flat_map(|batch| batch.iter())
    }
}

/// What the copy of unsaved work lacks.
pub struct Fresh<'a> {
    /// Whether it is all the work, so that the copy starts again.
    pub is_all: bool,
    /// What the operations' records were before them.
    pub base: Records,
    pub operations: Vec<&'a Operation>,
    /// How many of them were sent in a save whose outcome is not known.
    pub sent: usize,
    pub lot: &'a crate::domain::lot::Lot,
}

impl Ledger {
    /// What the unsaved operations come to.
    pub fn unsaved(&self) -> Vec<Difference> {
        self.state.changes_by(self.unsaved.from(0).chain(&self.journal))
    }

    /// Forgets operations that come to nothing, since they could still clash.
    pub fn has_unsaved(&mut self) -> bool {
        if self.unsaved.length + self.journal.len() == 0 {
            return false;
        }
        let has_unsaved = self.last_change_stands() || !self.unsaved().is_empty();
        if !has_unsaved && self.journal.is_empty() && self.unsaved.sent == 0 {
            self.unsaved.set(Vec::new());
        }
        has_unsaved || self.unsaved.sent > 0
    }

    /// What only one operation touched has changed. Looking for that spares a large import the
    /// working out of all that it did.
    fn last_change_stands(&self) -> bool {
        let mut operations = self.unsaved.from(0).chain(&self.journal).filter(|it| !it.is_none());
        let keys: Vec<Key> = operations.next_back().into_iter().flat_map(Operation::keys).collect();
        !keys.is_empty() && !operations.flat_map(Operation::keys).any(|key| keys.contains(&key))
    }

    /// Notes that all the unsaved operations are being saved, and returns what they come to. The
    /// journal must be empty.
    pub fn begin_save(&mut self) -> Vec<Difference> {
        let changes = self.unsaved();
        self.state.retire_numbers(&changes);
        self.interference.note_save(&changes);
        self.unsaved.sent = self.unsaved.batches.len();
        self.unsaved.copied = None;
        changes
    }

    pub fn end_save(&mut self, is_stored: bool) {
        let unsaved = &mut self.unsaved;
        let sent = std::mem::take(&mut unsaved.sent);
        if is_stored {
            unsaved.recounts.clear();
            unsaved.length -= unsaved.batches.drain(..sent).map(|batch| batch.len()).sum::<usize>();
        }
        unsaved.copied = None;
    }

    /// Reverses all unsaved work, as a change that can be undone. The journal must be empty.
    pub fn discard(&mut self) {
        let operations = self.unsaved.take();
        for operation in operations.iter().rev() {
            self.log(operation.reversed());
        }
        self.unsaved.set(operations);
    }

    /// What has been settled since the last call, or with `is_all`, ever; none if nothing has.
    pub fn take_fresh(&mut self, is_all: bool) -> Option<Fresh<'_>> {
        let unsaved = &mut self.unsaved;
        let copied = unsaved.copied.replace(unsaved.batches.len()).filter(|_| !is_all);
        if copied == Some(unsaved.batches.len()) {
            return None;
        }
        let unsaved = &self.unsaved;
        let start = copied.unwrap_or(0);
        Some(Fresh {
            is_all: copied.is_none(),
            lot: &self.state.lot,
            base: self.state.before(unsaved.from(start).chain(&self.journal)),
            operations: unsaved.from(start).collect(),
            sent: unsaved.batches.iter().take(unsaved.sent).skip(start).map(|it| it.len()).sum(),
        })
    }
}
