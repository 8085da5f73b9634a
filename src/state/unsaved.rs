//! The work that is not in the store yet: summing it up, saving it, discarding it, and copying it
//! for recovery.

use super::log::StatementNote;
use super::{Edit, Key, Ledger, RecordDifference, fold};
use crate::domain::Id;
use crate::domain::lot::Lot;
use foldhash::HashSet;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

/// The edits of one statement, which are saved whole or dropped whole.
#[derive(Clone, Serialize, Deserialize)]
pub struct StatementEdits<'a> {
    pub edits: Cow<'a, [Edit]>,
    /// See `StatementNote::was_stored`.
    pub was_stored: bool,
}

/// The statements that must be added to the recovery copy of unsaved work.
pub struct Fresh<'a> {
    /// True if these statements are all the unsaved work, so that the copy must be rewritten.
    pub is_all: bool,
    /// The statements in a save whose outcome is not known.
    pub sent: Vec<StatementEdits<'a>>,
    pub unsent: Vec<StatementEdits<'a>>,
    pub lot: &'a Lot,
}

/// Unsaved work that another program has left.
#[derive(Default)]
pub struct UnsavedWork {
    pub batches: Vec<StatementEdits<'static>>,
    /// The cars that shared a VIN or a stock number with the work's cars when the work was done.
    /// Any other car that shares one now was added later.
    pub known: HashSet<Id>,
}

impl UnsavedWork {
    pub fn edits(&self) -> impl Iterator<Item = &Edit> + Clone {
        self.batches.iter().flat_map(|batch| batch.edits.iter())
    }

    pub fn differences(&self) -> Vec<RecordDifference> {
        fold::differences(self.edits())
    }
}

impl Ledger {
    /// The net change that the unsaved edits make to each record.
    pub fn unsaved(&self) -> Vec<RecordDifference> {
        fold::differences(self.log.unsaved_edits())
    }

    /// Whether there is anything to save. Edits that cancel out are marked as saved here, since
    /// replaying them could still cause a conflict.
    pub fn has_unsaved(&mut self) -> bool {
        let has_unsaved = self.log.is_sending()
            || self.last_change_stands()
            || !self.unsaved().is_empty()
            || (self.needs_replay
                && fold::folded(self.log.unsaved_edits()).iter().any(Edit::is_stale));
        if !has_unsaved && self.log.open().is_empty() {
            self.log.skip_saving();
        }
        has_unsaved
    }

    /// Whether the record that was edited last differs from its stored version. Checking this first
    /// avoids folding all the edits of a large import.
    fn last_change_stands(&self) -> bool {
        let Some(last) = self.log.unsaved_edits().next_back() else { return false };
        let key: Key = last.key();
        let mut first =
            self.log.unsaved_edits().find(|edit| edit.key() == key).unwrap_or(last).clone();
        first.absorb(&mut last.clone());
        !first.changes_nothing()
    }

    /// Marks all the unsaved edits as being saved, and returns their net changes. No statement may
    /// be open.
    pub fn begin_save(&mut self) -> Vec<RecordDifference> {
        let changes = self.unsaved();
        let highest = self.state.retire_numbers(&changes);
        if highest > self.stored_mark {
            (self.stored_mark, self.merges) = (highest, self.merges + 1);
        }
        if changes.is_empty() {
            // These edits never reach the store, so they must not be marked as stored, which would
            // make their stock numbers permanent.
            self.log.skip_saving();
        }
        self.log.begin_save();
        changes
    }

    pub fn end_save(&mut self, is_stored: bool) {
        self.log.end_save(is_stored);
        if let Some(steps) = self.request.as_mut().filter(|_| is_stored) {
            steps.clear();
        }
    }

    /// Reverses all unsaved work, as a step that can be undone. No statement may be open.
    pub fn discard(&mut self) {
        if self.has_unsaved() {
            let adds_a_car = |edit: &Edit| edit.as_car().is_some_and(|it| it.seen.is_none());
            let was_stored = self
                .log
                .unsaved()
                .all(|(edits, mark)| mark.was_stored || !edits.iter().any(adds_a_car));
            for edit in fold::folded(self.log.unsaved_edits()) {
                self.log_applied(edit.reversed());
            }
            self.settle_as(StatementNote { was_stored, ..self.mark() });
            self.log.skip_saving();
        }
    }

    /// The unsaved statements that were settled since the last call, or all of them if `is_all` is
    /// set or the copy must be rewritten. `None` if there is nothing to add to the copy.
    pub fn take_fresh(&mut self, is_all: bool) -> Option<Fresh<'_>> {
        let (is_all, parts) = self.log.copy(is_all);
        let [sent, unsent] = parts.map(|statements| {
            let batch = |(edits, mark): (_, StatementNote)| StatementEdits {
                edits: Cow::Borrowed(edits),
                was_stored: mark.was_stored,
            };
            statements.map(batch).collect::<Vec<_>>()
        });
        (is_all || sent.len() + unsent.len() > 0).then_some(Fresh {
            is_all,
            sent,
            unsent,
            lot: &self.state.lot,
        })
    }
}
