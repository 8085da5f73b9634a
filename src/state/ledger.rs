//! The `Ledger`, through which commands change the state, and its savepoints for rolling back.

use super::edit::revert;
use super::log::{Log, StatementNote, UndoDirection};
use super::replay::Claims;
use super::{Basis, Edit, Key, Put, RecordKind, Records, State, StoredRecord};
use crate::domain::dandelions::Game;
use crate::domain::inventory::Recount;
use crate::domain::lot::{self, Car, CarEdit, Customer, EditOrigin};
use crate::domain::{Change, Id, IdGenerator, NameKey};
use crate::error::Result;
use foldhash::HashMap;
use std::sync::Arc;

/// The state, with the log of edits that led to it.
#[derive(Debug, Default)]
pub struct Ledger {
    pub(super) state: State,
    pub(super) log: Log,
    /// For each statement, call or transaction in progress, the number of open edits when it began.
    pub(super) savepoints: Vec<usize>,
    /// The scripts that `run` has started and that are still running, innermost last.
    pub(super) scripts: Vec<Script>,
    /// A counter that goes up with each merge, and with each save that raises `stored_mark`.
    pub(super) merges: u32,
    pub(super) claims: Claims,
    /// The highest stock number that the store has retired, because it was generated or its car was
    /// removed.
    pub(super) stored_mark: Option<lot::StockNumber>,
    /// Other people's versions of records, held back until a conflict is settled.
    pub(super) waiting: Records,
    pub(super) conflicts: Vec<String>,
    /// The conflicts that the user was last shown.
    pub(super) told: Vec<String>,
    pub(super) can_overrule: bool,
    /// The records that a command has read, each marked `Read`, or `Stale` if someone else has
    /// changed it since.
    pub(super) read: HashMap<Key, Basis>,
    /// Whether the next merge must replay even if nothing new arrives, as when an unsaved edit is
    /// based on a stale reading.
    pub(super) needs_replay: bool,
    /// The steps that the current request has made or reversed since the last save. `None` outside
    /// a request.
    pub(super) request: Option<Vec<SettledStep>>,
    /// Grows with every edit that a command makes.
    edits: u64,
    pub ids: IdGenerator,
    /// Messages about changes that merges have made to our work, waiting to be shown to the user.
    pub notices: Vec<String>,
}

/// A script that `run` has started. The main log treats the whole `run` as one statement, so the
/// script's own steps for `undo` are kept in a separate log.
#[derive(Debug, Default)]
pub(super) struct Script {
    pub steps: Log,
    /// The number of savepoints that were open when the script began.
    depth: usize,
}

impl Script {
    fn note_step(&mut self, edits: &[Edit], merges: u32) {
        edits.iter().for_each(|edit| self.steps.push(edit.clone()));
        self.steps.close_step(StatementNote { merges, ..StatementNote::default() });
        self.steps.skip_saving();
    }
}

impl Ledger {
    pub fn new(state: State) -> Self {
        Self { state, ..Self::default() }
    }

    /// An empty ledger with the same depth of savepoints and scripts, which can replace this ledger
    /// in the middle of a statement.
    pub fn stand_in(&self) -> Self {
        let scripts =
            self.scripts.iter().map(|it| Script { depth: it.depth, ..Script::default() }).collect();
        Self { savepoints: vec![0; self.savepoints.len()], scripts, ..Self::default() }
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    /// Borrows the state together with the generator of ids for new records.
    pub fn state_and_ids(&mut self) -> (&State, &mut IdGenerator) {
        (&self.state, &mut self.ids)
    }

    pub fn edits(&self) -> u64 {
        self.edits
    }

    /// An id for a car's new stay.
    pub fn new_id(&mut self) -> Id {
        self.ids.after(self.state.lot.newest())
    }

    /// Makes room for `more` cars, to spare a large import repeated growth.
    pub fn reserve(&mut self, more: usize) {
        self.state.lot.reserve(more);
    }

    pub fn recount(&mut self, recount: Recount) -> Result<()> {
        recount.validate(&self.state.inventory)?;
        self.log_applied(recount.into());
        self.fold_if_due();
        Ok(())
    }

    /// Sets or removes some cars as one change. If the change breaks a rule, all of it is rolled
    /// back.
    pub fn put_cars(
        &mut self,
        cars: impl IntoIterator<Item = (Id, Option<Car>)>,
        origin: EditOrigin,
    ) -> Result<(), lot::LotError> {
        let start = self.log.open_length();
        for (id, new) in cars {
            let new = new.map(Arc::new);
            let seen = self.state.lot.put(id, new.as_ref());
            self.log.push(CarEdit { id, origin, seen, new }.into());
        }
        let closed = self.state.closed();
        let (lot, edits) =
            (&mut self.state.lot, self.log.open()[start..].iter().filter_map(Edit::as_car));
        let together = lot::Together::new(edits.clone());
        let outcome = edits.clone().try_for_each(|edit| {
            edit.check(lot, &together)?;
            if origin == EditOrigin::Imported { Ok(()) } else { edit.check_typed(lot) }
        });
        match outcome
            .and_then(|()| closed.map_or(Ok(()), |it| lot::check_closed(edits.clone(), it)))
        {
            Ok(()) => {
                edits.for_each(|edit| lot.retire(edit.retired_number()));
                self.edits += 1;
                self.fold_if_due();
                Ok(())
            }
            Err(error) => {
                self.roll_back_to(start);
                Err(error)
            }
        }
    }

    pub fn put_customer(&mut self, id: Id, new: Option<Customer>) {
        self.put_record(
            Key::Customer(id),
            new.map(|customer| StoredRecord::Customer(customer.into())),
        );
    }

    /// Sets or removes a record that is known by its name.
    pub fn put(&mut self, kind: RecordKind, name: NameKey, new: Option<StoredRecord>) {
        self.put_record(Key::Named(kind, name), new);
    }

    fn put_record(&mut self, key: Key, new: Option<StoredRecord>) {
        let basis = self.read.get(&key).copied().unwrap_or(Basis::Blind);
        self.needs_replay |= basis == Basis::Stale;
        self.log_applied(
            Put { change: Change { seen: self.state.get(&key), new }, key, basis }.into(),
        );
        self.fold_if_due();
    }

    pub fn put_game(&mut self, game: Option<Game>) {
        self.put(RecordKind::Game, NameKey::default(), game.map(Into::into));
    }

    /// Notes that the user has said this customer is new, so that no save joins them to a namesake.
    /// The note is kept as `Basis::Read` on the customer's edits.
    pub fn keep_apart(&mut self, customer: Id) {
        self.read.insert(Key::Customer(customer), Basis::Read);
    }

    /// Notes that a command has read this record, so a later edit of it may depend on the value
    /// read.
    pub fn note_read(&mut self, kind: RecordKind, name: NameKey) {
        self.read.insert(Key::Named(kind, name), Basis::Read);
    }

    pub(super) fn log_applied(&mut self, edit: Edit) {
        edit.apply(&mut self.state);
        self.log.push(edit);
        self.edits += 1;
    }

    pub(super) fn count_edit(&mut self) {
        self.edits += 1;
    }

    fn fold_if_due(&mut self) {
        self.log.fold_open_if_due(self.savepoints.last().copied().unwrap_or(0));
    }

    /// Sets a savepoint that `keep`, `roll_back` or `end_statement` must release.
    pub fn begin(&mut self) {
        self.savepoints.push(self.log.open_length());
    }

    pub fn keep(&mut self) {
        if self.savepoints.pop() != Some(self.log.open_length()) {
            self.fold_if_due();
        }
    }

    pub fn roll_back(&mut self) {
        let savepoint = self.savepoints.pop().unwrap_or(0);
        self.roll_back_to(savepoint);
    }

    fn roll_back_to(&mut self, savepoint: usize) {
        revert(self.log.open()[savepoint..].iter(), &mut self.state);
        self.log.truncate_open(savepoint);
    }

    /// Releases the savepoint like `keep`, and makes the edits since then a step for `undo`. A
    /// statement whose edits changed nothing is still a step, so that an `undo` after it does not
    /// take back an earlier statement.
    pub fn end_statement(&mut self) {
        let savepoint = self.savepoints.pop().unwrap_or(0);
        // A strategy changes the game and then restores it. Folding removes those edits, so that
        // they make no step.
        if let [first, _, ..] = &self.log.open()[savepoint..]
            && first.as_put(RecordKind::Game).is_some()
        {
            self.log.fold_open(savepoint);
        }
        match self.scripts.last_mut() {
            Some(script) if savepoint < self.log.open_length() => {
                script.note_step(&self.log.open()[savepoint..], self.merges);
                self.fold_if_due();
            }
            Some(_) => {}
            None => self.settle(),
        }
    }

    /// Makes the changes so far final: they can be undone, but no failure rolls them back.
    pub fn settle(&mut self) {
        self.settle_as(self.mark());
    }

    pub(super) fn settle_as(&mut self, mark: StatementNote) {
        let open = self.log.open();
        if open.is_empty() {
            return;
        }
        for script in &mut self.scripts {
            if let Some(&savepoint) =
                self.savepoints.get(script.depth).filter(|&&it| it < open.len())
            {
                script.note_step(&open[savepoint..], self.merges);
            }
        }
        self.log.close_step(mark);
        self.note_taken(SettledStep::New);
        self.savepoints.fill(0);
    }

    pub(super) fn mark(&self) -> StatementNote {
        StatementNote { merges: self.merges, ..StatementNote::default() }
    }

    /// Whether the current script's statement has changed something that a failure must take back.
    pub fn is_in_change(&self) -> bool {
        self.savepoints
            .get(self.script_depth())
            .is_some_and(|&start| start < self.log.open_length())
    }

    /// The number of savepoints that were open when the current script began.
    pub(super) fn script_depth(&self) -> usize {
        self.scripts.last().map_or(0, |script| script.depth)
    }

    pub fn enter_script(&mut self) {
        self.scripts.push(Script { depth: self.savepoints.len(), ..Script::default() });
    }

    /// Ends the innermost script, and releases any savepoints that a `stand_in` left open in it.
    pub fn leave_script(&mut self) {
        self.savepoints.truncate(self.scripts.pop().map_or(0, |script| script.depth));
    }
}

/// A step made during a request. No savepoint can roll it back, so `end_request` reverses it.
#[derive(Clone, Copy, Debug)]
pub(super) enum SettledStep {
    New,
    Reversed(UndoDirection),
}
