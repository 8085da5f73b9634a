//! Changing the state, in stretches that can be rolled back or undone.

use super::baseline::Baseline;
use super::log::{Log, oldest};
use super::meeting::Encounters;
use super::undo::{Rebase, Travel, UndoSteps};
use super::{Entry, State};
use crate::error::{Error, Result};
use crate::record::{Id, Mint};

/// The state, with the logs that let changes be rolled back, undone, and told from what is saved.
#[derive(Debug, Default)]
pub struct Ledger {
    pub(super) state: State,
    /// Covers the top-level statement in progress.
    pub(super) journal: Log,
    /// Where in the journal each open statement, call or transaction began.
    marks: Vec<usize>,
    pub(super) baseline: Baseline,
    pub(super) steps: UndoSteps,
    /// Each script started by `run` has steps of its own, and began under this many marks.
    scripts: Vec<(UndoSteps, usize)>,
    /// Grows with every change that a command makes.
    edits: u64,
    pub mint: Mint,
    /// What merges have changed in our work without asking, until the user is told.
    pub notices: Vec<String>,
}

impl Ledger {
    pub fn new(state: State) -> Self {
        Self { state, ..Self::default() }
    }

    /// An empty ledger that can take over from this one in the middle of a statement.
    pub fn stand_in(&self) -> Self {
        let scripts =
            self.scripts.iter().map(|(_, depth)| (UndoSteps::default(), *depth)).collect();
        Self { marks: vec![0; self.marks.len()], scripts, ..Self::default() }
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    pub fn into_state(self) -> State {
        self.state
    }

    pub fn edits(&self) -> u64 {
        self.edits
    }

    /// An id for a car's new stay.
    pub fn new_id(&mut self) -> Id {
        self.mint.after(self.state.lot.newest())
    }

    #[inline]
    pub fn put(&mut self, entry: Entry) {
        self.put_unthinned(entry);
        self.thin();
    }

    #[inline]
    fn put_unthinned(&mut self, entry: Entry) {
        self.baseline.note(&entry);
        self.journal.entries.push(self.state.put(entry));
        self.edits += 1;
    }

    #[inline]
    fn thin(&mut self) {
        self.journal.thin(self.marks.last().copied().unwrap_or(0));
    }

    /// Lets `change` put about `cars` different cars, without the upkeep that `put` does.
    pub fn bulk<T>(&mut self, cars: usize, change: impl FnOnce(BulkLedger) -> T) -> T {
        self.thin();
        self.state.lot.reserve(cars);
        let result = change(BulkLedger(self));
        self.journal.assume_thin();
        result
    }

    /// Opens a stretch of changes that `keep`, `roll_back` or `end_statement` must close.
    #[inline]
    pub fn begin(&mut self) {
        self.marks.push(self.journal.entries.len());
    }

    #[inline]
    pub fn keep(&mut self) {
        if self.marks.pop() != Some(self.journal.entries.len()) {
            self.thin();
        }
    }

    pub fn roll_back(&mut self) {
        let mark = self.marks.pop().unwrap_or(0);
        self.roll_back_to(mark);
    }

    fn roll_back_to(&mut self, mark: usize) {
        for before in self.journal.entries.drain(mark..).rev() {
            self.baseline.note(&before);
            self.state.put(before);
        }
    }

    /// Like `keep`, and makes the stretch a step for `undo`.
    pub fn end_statement(&mut self) {
        let mark = self.marks.pop().unwrap_or(0);
        // A strategy borrows the game and puts it back, which is no step.
        if let stretch @ [Entry::Game(_), _, ..] = &self.journal.entries[mark..]
            && oldest(stretch.iter()).all(|entry| self.state.agrees_with(entry))
        {
            self.journal.entries.truncate(mark);
        }
        match self.scripts.last_mut() {
            // The `run` is one step too, so the journal keeps its copy.
            Some((steps, _)) if mark < self.journal.entries.len() => {
                steps.record(self.journal.entries[mark..].to_vec());
                self.thin();
            }
            Some(_) => {}
            None => self.settle(),
        }
    }

    /// Makes the changes so far final: they can be undone, but no failure rolls them back.
    pub fn settle(&mut self) {
        if self.journal.entries.is_empty() {
            return;
        }
        for (steps, depth) in &mut self.scripts {
            if let Some(&mark) = self.marks.get(*depth)
                && mark < self.journal.entries.len()
            {
                steps.record(self.journal.entries[mark..].to_vec());
            }
        }
        self.catch_up_with_steps();
        self.journal.entries = self.steps.record(std::mem::take(&mut self.journal.entries));
        self.baseline.lags = true;
        self.marks.fill(0);
    }

    /// Whether the current script's statement has changed something that a failure must take back.
    pub fn is_in_change(&self) -> bool {
        self.marks.get(self.script_depth()).is_some_and(|&mark| mark < self.journal.entries.len())
    }

    /// How many marks the current script began under.
    fn script_depth(&self) -> usize {
        self.scripts.last().map_or(0, |(_, depth)| *depth)
    }

    pub fn enter_script(&mut self) {
        self.scripts.push((UndoSteps::default(), self.marks.len()));
    }

    /// Closes the innermost script, with whatever a stand-in left open in it.
    pub fn leave_script(&mut self) {
        self.marks.truncate(self.scripts.pop().map_or(0, |(_, depth)| depth));
    }

    /// Undoes or redoes one statement, and returns each entry that changed, before and after.
    pub fn travel(&mut self, travel: Travel) -> Result<Vec<(Entry, Entry)>> {
        // Open are the statement, and the call of the command itself.
        if self.marks.get(self.script_depth()..) != Some(&[self.journal.entries.len(); 2]) {
            let problem = format!("`{}` cannot run in the middle of a change", travel.verb());
            return Err(Error::new(problem)
                .help("use it as a statement of its own, outside any `def` or `transaction`"));
        }
        self.step_over(travel)
    }

    /// Like `travel`, for a caller that has just settled.
    pub fn step_over(&mut self, travel: Travel) -> Result<Vec<(Entry, Entry)>> {
        let verb = travel.verb();
        let depth = self.script_depth();
        self.catch_up();
        let Some(step) = self.current_steps().pop(travel) else {
            return Err(Error::new(format!("there is nothing to {verb}")).help(
                "only changes from this run count, and none from before someone else changed the \
                 same thing",
            ));
        };
        let mark = self.journal.entries.len();
        for entry in step.iter().rev() {
            self.put_unthinned(entry.clone());
        }
        let reverse = self.journal.entries[mark..].to_vec();
        if let Some(reason) = oldest(reverse.iter()).find_map(|old| self.state.verify(old).err()) {
            self.roll_back_to(mark);
            self.current_steps().push(travel, step);
            return Err(Error::new(format!("cannot {verb} that now: {reason}")));
        }
        let changes = self.changes_since(oldest(reverse.iter()));
        let changes = changes.map(|(old, new)| (old.clone(), new)).collect();
        self.current_steps().push(travel.reversed(), reverse);
        if self.scripts.is_empty() {
            self.catch_up();
            self.journal.entries.clear();
        }
        self.marks[depth..].fill(self.journal.entries.len());
        self.thin();
        Ok(changes)
    }

    /// What the latest step changed, as it is now.
    pub fn latest_changes(&self) -> impl Iterator<Item = Entry> {
        self.changes_since(oldest(self.steps.latest().iter())).map(|(_, now)| now)
    }

    /// Takes back the latest step for good. The journal must be empty.
    pub fn retract(&mut self) {
        self.catch_up();
        self.journal.entries = self.steps.pop(Travel::Undo).unwrap_or_default();
        self.roll_back_to(0);
        for (steps, _) in &mut self.scripts {
            *steps = UndoSteps::default();
        }
    }

    /// Brings the baseline up to the latest change.
    #[inline]
    pub(super) fn catch_up(&mut self) {
        self.catch_up_with_steps();
        self.baseline.cover(&self.journal.entries);
    }

    #[inline]
    fn catch_up_with_steps(&mut self) {
        if std::mem::take(&mut self.baseline.lags) {
            self.baseline.cover(self.steps.latest());
        }
    }

    /// Each of these earlier entries that no longer holds, with what its key holds now.
    pub(super) fn changes_since<'a>(
        &'a self,
        old: impl Iterator<Item = &'a Entry>,
    ) -> impl Iterator<Item = (&'a Entry, Entry)> {
        old.filter(|old| !self.state.agrees_with(old)).map(|old| (old, self.state.get(&old.key())))
    }

    fn current_steps(&mut self) -> &mut UndoSteps {
        self.scripts.last_mut().map_or(&mut self.steps, |(steps, _)| steps)
    }

    pub(super) fn rebase_steps(&mut self, encounters: &Encounters) {
        let rebase = &Rebase::new(encounters, &self.state);
        self.steps.rebase(rebase);
        for (steps, _) in &mut self.scripts {
            steps.rebase(rebase);
        }
    }
}

/// A ledger during `Ledger::bulk`.
pub struct BulkLedger<'a>(&'a mut Ledger);

impl BulkLedger<'_> {
    pub fn state(&self) -> &State {
        &self.0.state
    }

    pub fn new_id(&mut self) -> Id {
        self.0.new_id()
    }

    pub fn put(&mut self, entry: Entry) {
        self.0.put_unthinned(entry);
    }
}
