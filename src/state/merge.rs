//! Merging in what others have saved. Our unsaved edits are reverted, their records are put in
//! place, and our statements are replayed on top.

use super::edit::revert;
use super::log::StatementNote;
use super::replay::{Replay, ReplayOutcome};
use super::{
    Basis, Edit, Key, Ledger, RecordKind, Records, State, StoredRecord, UnsavedWork, fold,
};
use crate::domain::Winner;
use crate::domain::lot::StockNumber;
use foldhash::HashSet;

/// The contents of a store that this program has not seen yet.
pub enum Incoming {
    Changed(Records),
    /// The whole state. A TOML file is always read whole, and so is a store of an earlier format.
    Whole(Box<State>),
}

impl Ledger {
    /// A message for each of our statements that could not be replayed at the latest merge.
    pub fn conflicts(&self) -> &[String] {
        &self.conflicts
    }

    /// Notes that the user has been shown the conflicts, so that dropping them later need not list
    /// them again.
    pub fn note_told(&mut self) {
        self.told.clone_from(&self.conflicts);
    }

    /// Whether overruling the other side would settle every conflict.
    pub fn can_overrule(&self) -> bool {
        self.can_overrule
    }

    /// Adds a lazily fetched record. Nothing is logged, since the store has held the record all
    /// along.
    pub fn fill_in(&mut self, key: &Key, record: StoredRecord) {
        self.state.put(key, Some(record));
    }

    /// Merges `incoming` into the state and replays our unsaved statements. `retired` is the
    /// store's highest retired stock number. No statement may be open.
    pub fn merge(&mut self, incoming: Incoming, retired: Option<StockNumber>, winner: Winner) {
        let is_quiet = self.conflicts.is_empty() && !self.needs_replay;
        if is_quiet && matches!(&incoming, Incoming::Changed(records) if records.is_empty()) {
            return self.state.lot.retire(retired);
        }
        let own_mark = self.state.lot.retired().cloned();
        let read: Vec<_> = self
            .read
            .keys()
            .filter(|key| key.kind() != RecordKind::Customer)
            .map(|key| (key.clone(), self.state.get(key)))
            .collect();
        let has_steps = self.log.has_steps() || self.scripts.iter().any(|it| it.steps.has_steps());
        self.stored_mark = retired.clone();
        self.merges += 1;
        match (self.has_unsaved(), incoming) {
            (false, Incoming::Whole(stored)) if !has_steps => {
                self.state = *stored;
                self.waiting.clear();
                self.conflicts.clear();
            }
            (_, incoming) => {
                revert(self.log.unsaved_edits(), &mut self.state);
                match incoming {
                    Incoming::Changed(records) => self.waiting.extend(records),
                    Incoming::Whole(stored) => self.waiting = differences(&self.state, &stored),
                }
                self.replay(winner);
            }
        }
        for (key, _) in read.into_iter().filter(|(key, value)| self.state.get(key) != *value) {
            self.read.insert(key, Basis::Stale);
        }
        self.state.lot.retire(own_mark.max(retired));
    }

    /// Takes over another program's unsaved work, for the next merge to replay. This ledger must
    /// have nothing unsaved.
    pub fn adopt(&mut self, work: UnsavedWork) {
        let tags = names_in(work.edits());
        let sharers = tags.iter().flat_map(|&tag| self.state.lot.tagged(tag)).map(|(id, _)| id);
        let mut unseen: Vec<_> =
            sharers.filter(|id| !work.known.contains(id)).map(Key::Car).collect();
        unseen.sort();
        let before = work.edits().map(Edit::difference).map(|it| (it.key, it.old));
        for (key, record) in before.chain(unseen.into_iter().map(|key| (key, None))) {
            if !self.waiting.contains_key(&key) {
                let stored = self.state.put(&key, record);
                self.waiting.insert(key, stored);
            }
        }
        for batch in work.batches {
            batch.edits.into_owned().into_iter().for_each(|edit| self.take_over(edit));
            self.log.close(StatementNote { was_stored: batch.was_stored, ..self.mark() });
        }
        self.needs_replay = true;
    }

    /// Takes over the unsaved statements of `other`, which must have started from this ledger's
    /// current state.
    pub fn continue_with(&mut self, mut other: Self) {
        for (edits, mark) in other.log.unsaved() {
            edits.iter().for_each(|edit| self.take_over(edit.clone()));
            self.log.close(StatementNote { merges: self.merges, ..mark });
        }
        self.notices.append(&mut other.notices);
    }

    /// Applies and logs an edit from another ledger, and retires any stock number that the edit
    /// took off the lot.
    fn take_over(&mut self, edit: Edit) {
        self.state.lot.retire(edit.as_car().and_then(|edit| edit.retired_number()));
        self.log_applied(edit);
    }

    /// Applies the records in `waiting`, and replays our unsaved statements on top. The caller must
    /// first revert our unsaved edits and put the store's changes in `waiting`.
    fn replay(&mut self, winner: Winner) {
        let mut earlier = Records::default();
        for (key, theirs) in std::mem::take(&mut self.waiting) {
            let old = self.state.put(&key, theirs.clone());
            if old != theirs {
                earlier.insert(key, old);
            }
        }
        self.claims.note(&earlier, &self.state.lot, self.merges);
        let Self { state, claims, stored_mark, log, .. } = self;
        let run = |state: &mut State, statements: &[(&[Edit], StatementNote)], winner| {
            let own = statements.iter().map(|(edits, _)| *edits);
            Replay::new(state, &earlier, claims, stored_mark.clone(), winner, own).all(statements)
        };
        let take_back = |outcome: &ReplayOutcome, state: &mut State| {
            revert(outcome.done.iter().flatten(), state)
        };
        let statements: Vec<_> = log.unsaved().collect();
        let mut outcome = run(state, &statements, winner);

        // A later statement may have fixed what conflicts in an earlier one, so try again with all
        // the statements folded into one.
        let mut is_joined = false;
        if let [(_, first), _, ..] = statements[..]
            && !outcome.conflicts.is_empty()
        {
            take_back(&outcome, state);
            let was_stored = statements.iter().all(|(_, mark)| mark.was_stored);
            let whole = fold::folded(log.unsaved_edits());
            let strict = if winner == Winner::Ours { winner } else { Winner::Neither };
            let joined = run(state, &[(&whole, StatementNote { was_stored, ..first })], strict);
            is_joined = joined.conflicts.is_empty();
            if is_joined {
                outcome = joined;
            } else {
                take_back(&joined, state);
                outcome.done.iter().flatten().for_each(|edit| edit.apply(state));
            }
        }

        self.conflicts.clear();
        if !outcome.conflicts.is_empty() && winner != Winner::Theirs {
            take_back(&outcome, state);
            self.can_overrule = winner == Winner::Neither && {
                let overruling = run(state, &statements, Winner::Ours);
                take_back(&overruling, state);
                overruling.conflicts.is_empty()
            };
            self.hold_back(&mut earlier);
            self.log.unsaved_edits().for_each(|edit| edit.apply(&mut self.state));
            self.conflicts = outcome.conflicts.into_iter().map(|conflict| conflict.text).collect();
            return;
        }
        self.notices.extend(outcome.tell_of_drops(&std::mem::take(&mut self.told)));
        self.notices.append(&mut outcome.notices);
        if outcome.has_overlap || is_joined {
            self.scripts.iter_mut().for_each(|script| script.steps.lose_steps());
        }
        if winner == Winner::Ours {
            let overruled = self.log.unsaved_edits().map(Edit::key);
            overruled.for_each(|key| drop(self.read.entry(key).and_modify(|it| *it = Basis::Read)));
        }
        self.needs_replay = false;
        for edit in outcome.done.iter().flatten().filter_map(Edit::as_car) {
            self.state.lot.retire(edit.retired_number());
        }
        if is_joined {
            // The folded edits replace all the unsaved statements, and are not a step for `undo`.
            self.log.replace_unsaved(Vec::new(), self.merges);
            outcome.done.into_iter().flatten().for_each(|edit| self.log.push(edit));
            self.log.close(self.mark());
        } else {
            self.log.replace_unsaved(outcome.done, self.merges);
        }
    }

    /// Moves some of their changes back into `waiting` while a conflict is unsettled, so that our
    /// work can stay in the state. `earlier` has each record as it was before their change.
    ///
    /// A change waits if our edits touch its record, or if it shares a VIN, a stock number or a
    /// deal with such a record. A change to an existing customer waits too. So does a closing,
    /// which would stop our work from being undone.
    fn hold_back(&mut self, earlier: &mut Records) {
        let mut held: HashSet<Key> = self.log.unsaved_edits().map(Edit::key).collect();
        let mut tags = names_in(self.log.unsaved_edits());
        let has_closing = held.iter().any(|key| key.kind() == RecordKind::Closing);
        while !earlier.is_empty() {
            let count = self.waiting.len();
            earlier.retain(|key, old| {
                let theirs = self.state.get(key);
                let cars =
                    || [StoredRecord::car(old), StoredRecord::car(&theirs)].into_iter().flatten();
                let trades = || {
                    cars()
                        .flat_map(|car| car.sales())
                        .filter_map(|sale| Some(Key::Car(sale.trade_id?)))
                };
                let names = || cars().flat_map(|car| car.tags()).flatten();
                let is_tied = held.contains(key)
                    || match key.kind() {
                        RecordKind::Closing => true,
                        RecordKind::Customer => old.is_some(),
                        // If we have closed a month, all their cars wait, so that its figures stay
                        // as they were shown.
                        RecordKind::Car => has_closing,
                        _ => false,
                    }
                    || trades().any(|trade| held.contains(&trade))
                    || names().any(|tag| tags.contains(&tag));
                if is_tied {
                    held.extend(trades().chain([key.clone()]));
                    tags.extend(names());
                    self.waiting.insert(key.clone(), self.state.put(key, old.take()));
                }
                !is_tied
            });
            if self.waiting.len() == count {
                break;
            }
        }
    }
}

/// The tag of each VIN and stock number that the edits' cars have had.
fn names_in<'a>(edits: impl Iterator<Item = &'a Edit>) -> HashSet<u64> {
    edits.filter_map(Edit::as_car).flat_map(|edit| edit.tags()).collect()
}

/// The records that differ in `stored`. A file does not store the positions of items, so known
/// items keep their position and new items go last.
fn differences(known: &State, stored: &State) -> Records {
    let mut order = known.inventory.next_order()..;
    let mut records = Records::default();
    for mut difference in known.differences(stored) {
        if let Some(StoredRecord::Item(item)) = &mut difference.new {
            let place = StoredRecord::item(&difference.old).map(|old| old.order);
            item.set_order(place.or_else(|| order.next()).unwrap_or_default());
        }
        records.insert(difference.key, difference.new);
    }
    records
}
