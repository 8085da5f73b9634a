//! The log: one vector of edits, cut into statements. Positions in it mark what is saved, what was
//! sent to the store, what was copied for recovery, and what `undo` and `redo` would reverse.
//!
//! These must stay true:
//!
//! - `saved <= sent <= statements.len()`, and `sent > saved` only during a save.
//! - A closed statement has at most one edit for each record.
//! - Applying `unsaved_edits` in order to the stored state gives the state in memory.
//! - A small statement only pushes onto vectors that already have room, so it allocates nothing.

use super::Edit;
use super::fold::{self, StatementFolder, fold};
use crate::limits;
use std::collections::VecDeque;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UndoDirection {
    Undo,
    Redo,
}

impl UndoDirection {
    pub fn verb(self) -> &'static str {
        if self == Self::Undo { "undo" } else { "redo" }
    }

    pub fn reversed(self) -> Self {
        if self == Self::Undo { Self::Redo } else { Self::Undo }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fate {
    #[default]
    Live,
    /// The statement and its reversal cancel out, so neither is saved and neither can conflict.
    Void,
    /// A merge has emptied the statement or mixed it with other changes, so it cannot be undone.
    Lost,
}

/// What the log knows of a statement besides its edits.
#[derive(Clone, Copy, Debug, Default)]
pub struct StatementNote {
    pub fate: Fate,
    /// The value of `Ledger::merges` when the edits were made or last replayed.
    pub merges: u32,
    /// Whether the cars in these edits have been in a store. If so, they may keep their stock
    /// numbers even after those are retired.
    pub was_stored: bool,
}

#[derive(Clone, Copy, Debug)]
struct LoggedStatement {
    /// The statement's edits run from the end of the statement before it to this index.
    end: usize,
    mark: StatementNote,
}

/// The log is not shortened before it has grown by this many edits and statements.
const SLACK: usize = 4096;

/// The edits of a session, by statement. A "position" is always an index into `statements`.
#[derive(Debug, Default)]
pub struct Log {
    /// The edits of each closed statement in order, and then the edits of the open statement.
    edits: Vec<Edit>,
    statements: Vec<LoggedStatement>,
    /// The index in `edits` where the open statement starts and the last closed statement ends.
    open_start: usize,
    /// The statements before this position are in the store.
    saved: usize,
    /// The statements from `saved` to this position are in a save whose outcome is not known yet.
    sent: usize,
    /// The recovery copy ends at this position. `None` if the copy must be rewritten.
    copied: Option<usize>,
    /// For each `UndoDirection`, the positions of the statements that it would reverse. The next
    /// one is at the back.
    steps: [VecDeque<usize>; 2],
    /// The size of the log when it was last shortened.
    shortened: usize,
    /// How many edits the open statement had when it was last folded.
    folded: usize,
}

impl Log {
    fn start_of(&self, position: usize) -> usize {
        position.checked_sub(1).map_or(0, |before| self.statements[before].end)
    }

    fn edits_of(&self, position: usize) -> &[Edit] {
        &self.edits[self.start_of(position)..self.statements[position].end]
    }

    /// How many edits the statement in progress has.
    #[inline]
    pub fn open_length(&self) -> usize {
        self.edits.len() - self.open_start
    }

    /// The edits of the statement in progress.
    pub fn open(&self) -> &[Edit] {
        &self.edits[self.open_start..]
    }

    pub fn push(&mut self, edit: Edit) {
        self.edits.push(edit);
    }

    /// Keeps only the first `length` edits of the open statement.
    pub fn truncate_open(&mut self, length: usize) {
        self.edits.truncate(self.open_start + length);
    }

    /// Folds the open statement's edits from `floor` on.
    pub fn fold_open(&mut self, floor: usize) {
        let start = self.open_start;
        fold(&mut self.edits, start + floor);
        self.folded = self.edits.len() - start;
    }

    /// Calls `fold_open` if the open edits have doubled since the last fold, so that a long loop
    /// does not fill memory.
    #[inline]
    pub fn fold_open_if_due(&mut self, floor: usize) {
        let length = self.open_length();
        if length > SLACK
            && length - floor > SLACK + 2 * self.folded.min(length).saturating_sub(floor)
        {
            self.fold_open(floor);
        }
    }

    /// Ends the open statement, and returns its position.
    pub fn close(&mut self, mark: StatementNote) -> usize {
        fold(&mut self.edits, self.open_start);
        (self.open_start, self.folded) = (self.edits.len(), 0);
        self.statements.push(LoggedStatement { end: self.edits.len(), mark });
        self.statements.len() - 1
    }

    /// Ends the open statement as the next step for `undo`, and clears the steps for `redo`.
    pub fn close_step(&mut self, mark: StatementNote) {
        let position = self.close(mark);
        self.steps[UndoDirection::Redo as usize].clear();
        self.steps[UndoDirection::Undo as usize].push_back(position);
        while let past = &self.steps[UndoDirection::Undo as usize]
            && past.len() > 1
            && (past.len() > limits::UNDO_STEPS
                || (self.edits.len() > limits::UNDO_EDITS
                    && self.edits.len() - self.start_of(past[0]) > limits::UNDO_EDITS))
        {
            self.steps[UndoDirection::Undo as usize].pop_front();
        }
        self.shorten_if_due();
    }

    pub fn has_steps(&self) -> bool {
        self.steps.iter().any(|steps| !steps.is_empty())
    }

    /// The statement that `undo` or `redo` would reverse.
    pub fn next_step(&self, direction: UndoDirection) -> Option<(&[Edit], StatementNote)> {
        let position = *self.steps[direction as usize].back()?;
        Some((self.edits_of(position), self.statements[position].mark))
    }

    /// Ends the open statement as the reversal of `next_step`, and makes it the next step in the
    /// other direction.
    pub fn close_reversal(&mut self, direction: UndoDirection, mark: StatementNote) {
        let reversal = self.close(mark);
        let Some(step) = self.steps[direction as usize].pop_back() else { return };
        self.steps[direction.reversed() as usize].push_back(reversal);
        let both = self.edits_of(step).iter().chain(self.edits_of(reversal));
        let is_unsent = step >= self.sent && self.statements[step].mark.fate == Fate::Live;
        if is_unsent && fold::differences(both).is_empty() {
            self.statements[step].mark.fate = Fate::Void;
            self.statements[reversal].mark.fate = Fate::Void;
            self.copied = None;
        }
        self.shorten_if_due();
    }

    pub fn forget_step(&mut self, direction: UndoDirection) {
        self.steps[direction as usize].pop_back();
    }

    /// Marks every step as `Fate::Lost`, so that `undo` and `redo` refuse it.
    pub fn lose_steps(&mut self) {
        for &position in self.steps.iter().flatten() {
            self.statements[position].mark.fate = Fate::Lost;
        }
    }

    fn live(
        &self,
        positions: std::ops::Range<usize>,
    ) -> impl DoubleEndedIterator<Item = (&[Edit], StatementNote)> + Clone {
        let all =
            positions.map(|position| (self.edits_of(position), self.statements[position].mark));
        all.filter(|(edits, mark)| mark.fate == Fate::Live && !edits.is_empty())
    }

    /// The statements that the store lacks, or may lack.
    pub fn unsaved(&self) -> impl DoubleEndedIterator<Item = (&[Edit], StatementNote)> + Clone {
        self.live(self.saved..self.statements.len())
    }

    /// The edits of the `unsaved` statements, and then the edits of the open statement.
    pub fn unsaved_edits(&self) -> impl DoubleEndedIterator<Item = &Edit> + Clone {
        self.unsaved().flat_map(|(edits, _)| edits).chain(self.open())
    }

    /// Replaces the edits of each `unsaved` statement with its entry in `outcomes`, the result of a
    /// replay. A statement that is left with no edits is lost. No statement may be open.
    pub fn replace_unsaved(&mut self, outcomes: Vec<Vec<Edit>>, merges: u32) {
        let mut outcomes = outcomes.into_iter();
        let mut start = self.start_of(self.saved);
        let mut old = self.edits.split_off(start).into_iter();
        for statement in &mut self.statements[self.saved..] {
            let edits = old.by_ref().take(statement.end - start);
            if statement.mark.fate == Fate::Live && statement.end > start {
                edits.for_each(drop);
                let outcome = outcomes.next().unwrap_or_default();
                let fate = if outcome.is_empty() { Fate::Lost } else { Fate::Live };
                statement.mark = StatementNote { fate, merges, ..statement.mark };
                self.edits.extend(outcome);
            } else {
                self.edits.extend(edits);
            }
            start = std::mem::replace(&mut statement.end, self.edits.len());
        }
        self.open_start = self.edits.len();
        self.copied = None;
    }

    pub fn is_sending(&self) -> bool {
        self.sent > self.saved
    }

    /// Notes that every unsaved statement is on its way to the store.
    pub fn begin_save(&mut self) {
        self.sent = self.statements.len();
        self.copied = None;
    }

    pub fn end_save(&mut self, is_stored: bool) {
        if is_stored {
            for statement in &mut self.statements[self.saved..self.sent] {
                statement.mark.was_stored |= statement.mark.fate == Fate::Live;
            }
            self.saved = self.sent;
        }
        self.sent = self.saved;
        self.copied = None;
    }

    /// Marks all statements as saved, although no store has received them.
    pub fn skip_saving(&mut self) {
        if self.saved < self.statements.len() {
            (self.saved, self.sent, self.copied) =
                (self.statements.len(), self.statements.len(), None);
        }
    }

    /// Marks the whole log as copied for recovery. Returns whether the copy must be rewritten, and
    /// the statements to write as `[sent, unsent]`.
    pub fn copy(
        &mut self,
        starts_again: bool,
    ) -> (bool, [impl Iterator<Item = (&[Edit], StatementNote)>; 2]) {
        let end = self.statements.len();
        let copied = self.copied.replace(end).filter(|_| !starts_again);
        let start = copied.unwrap_or(self.saved);
        let sent = self.sent.max(start);
        (copied.is_none(), [self.live(start..sent), self.live(sent..end)])
    }

    fn size(&self) -> usize {
        self.edits.len() + self.statements.len()
    }

    fn shorten_if_due(&mut self) {
        if self.size() > self.shortened + self.shortened / 2 + 4 * SLACK && !self.is_sending() {
            self.shorten();
        }
    }

    /// Drops the statements that neither a save nor `undo` and `redo` need. Unsaved statements that
    /// can no longer be undone are folded together where they depend on each other. No statement
    /// may be open.
    #[cold]
    fn shorten(&mut self) {
        let mut is_step = vec![false; self.statements.len()];
        self.steps.iter().flatten().for_each(|&position| is_step[position] = true);
        let is_unsaved = |position: usize| {
            position >= self.saved && self.statements[position].mark.fate == Fate::Live
        };
        let all = 0..self.statements.len();
        let horizon = self
            .steps
            .iter()
            .flatten()
            .copied()
            .filter(|&it| is_unsaved(it))
            .min()
            .unwrap_or(all.end);
        let stands_alone =
            |position: usize| is_step[position] || (position >= horizon && is_unsaved(position));
        // Stop if nothing can be dropped or folded. A large import is one statement, and going
        // through its edits would gain nothing.
        if all.clone().all(stands_alone) {
            self.shortened = self.size();
            return;
        }

        let mut grouping = StatementFolder::new(&mut self.edits, all.end);
        let mut start = 0;
        for (position, &LoggedStatement { end, .. }) in self.statements.iter().enumerate() {
            if stands_alone(position) {
                grouping.keep(position, start..end);
            } else if is_unsaved(position) {
                grouping.join(position, start..end);
            }
            start = end;
        }
        let groups = grouping.finish();

        let (mut end, mut kept, mut saved) = (0, 0, 0);
        let mut positions = vec![0u32; all.end];
        for position in all {
            let start = end;
            while groups.get(end) == Some(&(position as u32)) {
                end += 1;
            }
            if end > start || is_step[position] {
                self.statements[kept] =
                    LoggedStatement { end, mark: self.statements[position].mark };
                positions[position] = kept as u32;
                kept += 1;
                saved += usize::from(position < self.saved);
            }
        }
        self.statements.truncate(kept);
        self.steps
            .iter_mut()
            .flatten()
            .for_each(|position| *position = positions[*position] as usize);
        (self.saved, self.sent, self.copied) = (saved, saved, None);
        (self.open_start, self.shortened) = (self.edits.len(), self.size());
    }
}

#[cfg(test)]
mod tests;
