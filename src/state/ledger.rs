//! Changing the state, between savepoints that can be rolled back to.

use super::fold::{Growth, fold};
use super::operation::revert;
use super::undo::{Interference, Steps};
use super::unsaved::Unsaved;
use super::{Key, Kind, Operation, Record, Records, State};
use crate::domain::dandelions::Game;
use crate::domain::{Change, Id, IdGenerator, NameKey};
use crate::error::Result;
use foldhash::HashSet;
use std::rc::Rc;

/// The state, with the operations that led to it.
#[derive(Debug, Default)]
pub struct Ledger {
    pub(super) state: State,
    /// Those of the top-level statement in progress.
    pub(super) journal: Vec<Operation>,
    growth: Growth,
    /// Where in the journal each open statement, call or transaction began.
    pub(super) savepoints: Vec<usize>,
    pub(super) unsaved: Unsaved,
    pub(super) steps: Steps,
    /// Each script started by `run` has steps of its own, and began under this many savepoints.
    pub(super) scripts: Vec<(Steps, usize)>,
    pub(super) interference: Interference,
    /// Other people's records that wait until a conflict is settled.
    pub(super) waiting: Records,
    pub(super) conflicts: Vec<String>,
    /// Grows with every operation that a command makes.
    edits: u64,
    /// The named records that a command has shown since they were last set.
    read: HashSet<Key>,
    pub ids: IdGenerator,
    /// What merges have changed in our work without asking, until the user is told.
    pub notices: Vec<String>,
}

impl Ledger {
    pub fn new(state: State) -> Self {
        Self { state, ..Self::default() }
    }

    /// An empty ledger that can take over from this one in the middle of a statement.
    pub fn stand_in(&self) -> Self {
        let scripts = self.scripts.iter().map(|(_, depth)| (Steps::default(), *depth)).collect();
        Self { savepoints: vec![0; self.savepoints.len()], scripts, ..Self::default() }
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    /// The state, and what makes ids for its new records.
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

    /// The one way in which a command changes anything. Even one that finds things as it wants them
    /// is a step, so that an `undo` after it takes back nothing else.
    pub fn perform(&mut self, operation: impl Into<Operation>) -> Result<()> {
        let operation = operation.into();
        operation.validate(&self.state)?;
        self.interference.note_operation(&operation);
        self.log(operation);
        self.fold_journal();
        Ok(())
    }

    /// Sets or removes a record that is known by its name.
    pub fn put(&mut self, kind: Kind, name: NameKey, new: Option<Record>) -> Result<()> {
        let key = Key::Named(kind, name);
        let change = Change { seen: self.state.get(&key), new };
        let is_derived = self.read.remove(&key);
        self.perform(Operation::put(key, change, is_derived))
    }

    pub fn put_game(&mut self, game: Option<Game>) -> Result<()> {
        self.put(Kind::Game, NameKey::default(), game.map(Into::into))
    }

    /// Notes that what a record is next set to may depend on what it holds now.
    pub fn note_read(&mut self, kind: Kind, name: NameKey) {
        self.read.insert(Key::Named(kind, name));
    }

    pub(super) fn log(&mut self, operation: Operation) {
        operation.apply(&mut self.state);
        self.journal.push(operation);
        self.edits += 1;
    }

    fn fold_journal(&mut self) {
        let floor = self.savepoints.last().copied().unwrap_or(0);
        if self.growth.is_due(floor, self.journal.len()) {
            fold(&mut self.journal, floor);
            self.growth.note_fold(self.journal.len());
        }
    }

    /// Sets a savepoint that `keep`, `roll_back` or `end_statement` must release.
    pub fn begin(&mut self) {
        self.savepoints.push(self.journal.len());
    }

    pub fn keep(&mut self) {
        if self.savepoints.pop() != Some(self.journal.len()) {
            self.fold_journal();
        }
    }

    pub fn roll_back(&mut self) {
        let savepoint = self.savepoints.pop().unwrap_or(0);
        self.roll_back_to(savepoint);
    }

    pub(super) fn roll_back_to(&mut self, savepoint: usize) {
        revert(self.journal[savepoint..].iter(), &mut self.state);
        self.journal.truncate(savepoint);
    }

    /// Like `keep`, and makes what followed the savepoint a step for `undo`.
    pub fn end_statement(&mut self) {
        let savepoint = self.savepoints.pop().unwrap_or(0);
        // A strategy borrows the game and puts it back, which is no step.
        if let [Operation::Put(_), _, ..] = self.journal[savepoint..] {
            fold(&mut self.journal, savepoint);
        }
        match self.scripts.last_mut() {
            // The `run` is one step too, so the journal keeps its copy.
            Some((steps, _)) if savepoint < self.journal.len() => {
                steps.record(self.journal[savepoint..].to_vec().into(), self.interference.now());
                self.fold_journal();
            }
            Some(_) => {}
            None => self.settle(),
        }
    }

    /// Makes the changes so far final: they can be undone, but no failure rolls them back.
    pub fn settle(&mut self) {
        if self.journal.is_empty() {
            return;
        }
        let now = self.interference.now();
        for (steps, depth) in &mut self.scripts {
            if let Some(&savepoint) = self.savepoints.get(*depth)
                && savepoint < self.journal.len()
            {
                steps.record(self.journal[savepoint..].to_vec().into(), now);
            }
        }
        let operations = self.close_journal();
        self.steps.record(operations, now);
    }

    /// Moves the journal's operations to those that are unsaved.
    pub(super) fn close_journal(&mut self) -> Rc<Vec<Operation>> {
        let operations = Rc::new(std::mem::take(&mut self.journal));
        self.unsaved.push(operations.clone());
        self.savepoints.fill(0);
        operations
    }

    /// Whether the current script's statement has changed something that a failure must take back.
    pub fn is_in_change(&self) -> bool {
        self.savepoints.get(self.script_depth()).is_some_and(|&start| start < self.journal.len())
    }

    /// How many savepoints the current script began under.
    pub(super) fn script_depth(&self) -> usize {
        self.scripts.last().map_or(0, |(_, depth)| *depth)
    }

    pub fn enter_script(&mut self) {
        self.scripts.push((Steps::default(), self.savepoints.len()));
    }

    /// Closes the innermost script, with whatever a stand-in left open in it.
    pub fn leave_script(&mut self) {
        self.savepoints.truncate(self.scripts.pop().map_or(0, |(_, depth)| depth));
    }
}
