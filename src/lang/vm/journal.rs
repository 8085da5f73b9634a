//! The journal that lets a failed transaction roll back its changes to variables.

use super::Machine;
use super::paths::Slots;
use super::places::{Undo, VariableAddress};
use crate::lang::value::{Value, path};

/// After this many entries, a transaction saves the whole value of each variable that changes. It
/// then needs no further entries for that variable.
const DETAILED: usize = 1000;

#[derive(Default)]
pub struct VariableJournal {
    entries: Vec<SavedVariable>,
    transactions: Vec<JournalFrame>,
}

struct JournalFrame {
    first_entry: usize,
    /// The variables from this stack index upwards belong to the transaction and end with it, so
    /// their changes are not recorded.
    limit: usize,
    kept_whole: foldhash::HashSet<VariableAddress>,
}

struct SavedVariable {
    variable: VariableAddress,
    slots: Slots,
    undo: Undo,
}

impl JournalFrame {
    fn needs(&self, variable: VariableAddress) -> bool {
        !matches!(variable, VariableAddress::Stack(place) if place >= self.limit)
            && !self.kept_whole.contains(&variable)
    }
}

impl VariableJournal {
    pub fn is_open(&self) -> bool {
        !self.transactions.is_empty()
    }

    pub fn begin(&mut self, limit: usize) {
        self.transactions.push(JournalFrame {
            first_entry: self.entries.len(),
            limit,
            kept_whole: Default::default(),
        });
    }

    pub fn note(&mut self, variable: VariableAddress, slots: Slots, undo: Undo) {
        let Some(open) = self.transactions.last_mut().filter(|open| open.needs(variable)) else {
            return;
        };
        if slots.is_empty() && matches!(undo, Undo::Replace(_)) {
            open.kept_whole.insert(variable);
        }
        self.entries.push(SavedVariable { variable, slots, undo });
    }

    pub fn is_long(&self) -> bool {
        self.transactions
            .last()
            .is_some_and(|open| self.entries.len() - open.first_entry > DETAILED)
    }

    /// Ends the innermost transaction. Its entries pass to the enclosing transaction, if there is
    /// one.
    pub fn commit(&mut self) {
        let first_entry = self.transactions.pop().map_or(0, |open| open.first_entry);
        for SavedVariable { variable, slots, undo } in self.entries.split_off(first_entry) {
            self.note(variable, slots, undo);
        }
    }
}

impl Machine {
    pub(super) fn roll_back_variables(&mut self) {
        let first_entry = self.journal.transactions.pop().map_or(0, |open| open.first_entry);
        for SavedVariable { variable, slots, undo } in
            self.journal.entries.split_off(first_entry).into_iter().rev()
        {
            let Some(whole) = self.variable(variable) else { continue };
            // Errors can be ignored, because each step restores a value that was within the size
            // limits.
            let _ = match undo {
                Undo::Replace(old) => path::replace(whole, &slots, old),
                Undo::Truncate(extent) => {
                    let mut part = path::part_at(whole, &slots).clone();
                    let shorten = path::replace(whole, &slots, Value::Nothing)
                        .and_then(|()| path::truncate(&mut part, extent));
                    shorten.and_then(|()| path::replace(whole, &slots, part))
                }
            };
        }
    }

    /// Saves the variable's whole value, if a transaction is open. Call this before a change that
    /// the journal will not record in detail.
    pub(super) fn keep_whole(&mut self, variable: VariableAddress) {
        if self.journal.is_open()
            && let Some(value) = self.variable(variable).cloned()
        {
            self.journal.note(variable, Slots::new(), Undo::Replace(value));
        }
    }
}
