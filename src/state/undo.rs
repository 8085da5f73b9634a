//! Undoing and redoing statements. Both perform operations, under the same rules as any other.

use super::operation::Subject;
use super::{Difference, Key, Ledger, Operation};
use crate::domain::lot::StockNumber;
use crate::domain::{Clash, Id, Merge, Winner};
use crate::error::{Error, Result};
use crate::limits;
use foldhash::{HashMap, HashSet};
use std::{collections::VecDeque, rc::Rc};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Undo,
    Redo,
}

impl Direction {
    pub fn verb(self) -> &'static str {
        if self == Self::Undo { "undo" } else { "redo" }
    }

    pub fn reversed(self) -> Self {
        if self == Self::Undo { Self::Redo } else { Self::Undo }
    }
}

/// Counts merges and saves.
type Time = u64;

/// What one statement did.
#[derive(Clone, Debug)]
struct Step {
    operations: Rc<Vec<Operation>>,
    /// When it was last done or undone.
    time: Time,
}

#[derive(Debug, Default)]
pub struct Steps {
    /// Indexed by `Direction`; the next step is at the back.
    steps: [VecDeque<Step>; 2],
    /// In all the steps together.
    operations: usize,
}

impl Steps {
    /// Notes a new statement, which ends any redoing.
    pub fn record(&mut self, operations: Rc<Vec<Operation>>, time: Time) {
        while self.pop(Direction::Redo).is_some() {}
        self.push(Direction::Undo, Step { operations, time });
        let past = &mut self.steps[Direction::Undo as usize];
        while past.len() > limits::UNDO_STEPS
            || (past.len() > 1 && self.operations > limits::UNDO_OPERATIONS)
        {
            self.operations -= past.pop_front().map_or(0, |step| step.operations.len());
        }
    }

    pub fn is_empty(&self) -> bool {
        self.operations == 0
    }

    fn push(&mut self, direction: Direction, step: Step) {
        self.operations += step.operations.len();
        self.steps[direction as usize].push_back(step);
    }

    fn pop(&mut self, direction: Direction) -> Option<Step> {
        let step = self.steps[direction as usize].pop_back()?;
        self.operations -= step.operations.len();
        Some(step)
    }
}

/// What other people have done that the values which an operation saw cannot show.
#[derive(Debug, Default)]
pub struct Interference {
    now: Time,
    /// Where our change was dropped, overruled theirs, or was theirs too.
    overlaps: HashMap<Subject, Time>,
    /// The tag of each VIN and stock number that they have given a car.
    claims: HashMap<u64, (Id, Time)>,
    /// The cars that we numbered, and that no save has held. The number is not yet theirs for good.
    unstored: HashSet<Id>,
}

impl Interference {
    pub fn now(&self) -> Time {
        self.now
    }

    pub(super) fn note_operation(&mut self, operation: &Operation) {
        if let Operation::Car(operation) = operation
            && let Some((id, _)) = operation.arrival().filter(|(_, car)| car.has_given_number())
        {
            self.unstored.insert(id);
        }
    }

    pub(super) fn note_save(&mut self, changes: &[Difference]) {
        self.now += 1;
        for Difference { key, .. } in changes {
            if let Key::Car(id) = key {
                self.unstored.remove(id);
            }
        }
    }

    pub(super) fn note_merge(
        &mut self,
        overlaps: Vec<Subject>,
        claims: impl Iterator<Item = (u64, Id)>,
    ) {
        self.now += 1;
        self.overlaps.extend(overlaps.into_iter().map(|subject| (subject, self.now)));
        self.claims.extend(claims.map(|(tag, id)| (tag, (id, self.now))));
    }
}

impl Ledger {
    /// Undoes or redoes one statement, and returns what that changed.
    pub fn step(&mut self, direction: Direction) -> Result<Vec<Difference>> {
        // Open are the statement, and the call of the command itself.
        if self.savepoints.get(self.script_depth()..) != Some(&[self.journal.len(); 2]) {
            let problem = format!("`{}` cannot run in the middle of a change", direction.verb());
            return Err(Error::new(problem)
                .help("use it as a statement of its own, outside any `def` or `transaction`"));
        }
        self.step_when_settled(direction)
    }

    pub fn step_when_settled(&mut self, direction: Direction) -> Result<Vec<Difference>> {
        let nothing = format!("there is nothing to {}", direction.verb());
        let Some(step) = self.current_steps().pop(direction) else {
            return Err(Error::new(nothing).help("only changes from this run count"));
        };
        let start = self.journal.len();
        if let Err(Clash(reason)) = self.retrace(&step, direction) {
            self.roll_back_to(start);
            self.current_steps().push(direction, step);
            let problem = format!("{nothing}, as someone else has built on that change: {reason}");
            return Err(Error::new(problem).help("make the change with a command"));
        }
        let done = &self.journal[start..];
        let changes = self.state.changes_by(done.iter());
        let step = Step { time: self.interference.now, ..step };
        self.current_steps().push(direction.reversed(), step);
        if self.scripts.is_empty() && !self.journal.is_empty() {
            self.close_journal();
        }
        let depth = self.script_depth();
        self.savepoints[depth..].fill(self.journal.len());
        Ok(changes)
    }

    fn retrace(&mut self, step: &Step, direction: Direction) -> Result<(), Clash> {
        let mut operations = step.operations.iter().filter(|operation| !operation.is_none());
        while let Some(operation) = match direction {
            Direction::Undo => operations.next_back(),
            Direction::Redo => operations.next(),
        } {
            let overlap = self.interference.overlaps.get(&operation.subject());
            let mut merge = Merge::new(Winner::Neither);
            merge.has_overlap = overlap.is_some_and(|&time| time > step.time);
            let operation = match direction {
                Direction::Undo => operation.reversed().rebase(&self.state, &mut merge)?,
                Direction::Redo => operation.rebase(&self.state, &mut merge)?,
            };
            let Some(operation) = operation.filter(|_| !merge.has_overlap) else {
                return Err(Clash("they changed the same thing".into()));
            };
            operation.validate(&self.state).map_err(|error| Clash(error.message.clone()))?;
            self.log(operation.clone());
            self.check_claims(&operation, step.time)?;
        }
        Ok(())
    }

    /// Refuses to have put a car in stock under a name that someone has since given to another.
    fn check_claims(&self, operation: &Operation, since: Time) -> Result<(), Clash> {
        let Operation::Car(operation) = operation else { return Ok(()) };
        let lot = &self.state.lot;
        let Some((id, car)) = operation.claimant(lot) else { return Ok(()) };
        // The number may have gone to a car that has left again, or to one of ours in a merge.
        let may_be_spent = self.interference.now > since
            && self.interference.unstored.contains(&id)
            && operation.arrival().is_some_and(|(_, car)| car.has_given_number())
            && (StockNumber::new(car.stock.as_str()).as_ref() <= lot.retired()
                || lot.with_stock(car.stock.as_str()).any(|(other, _)| other != id));
        let mut claims =
            car.tags().into_iter().filter_map(|tag| self.interference.claims.get(&tag?));
        if may_be_spent || claims.any(|&(other, time)| other != id && time > since) {
            let car = car.title();
            return Err(Clash(format!(
                "another car may have had the VIN or stock number of {car}"
            )));
        }
        Ok(())
    }

    /// What the latest step changed.
    pub fn latest_changes(&self) -> Vec<Difference> {
        let step = self.steps.steps[Direction::Undo as usize].back();
        step.map_or_else(Vec::new, |step| self.state.changes_by(step.operations.iter()))
    }

    /// Takes back the latest step for good. The journal must be empty.
    pub fn retract(&mut self) {
        let scripts = std::mem::take(&mut self.scripts);
        if self.step_when_settled(Direction::Undo).is_ok() {
            self.steps.pop(Direction::Redo);
        }
        self.scripts = scripts.into_iter().map(|(_, depth)| (Steps::default(), depth)).collect();
    }

    fn current_steps(&mut self) -> &mut Steps {
        self.scripts.last_mut().map_or(&mut self.steps, |(steps, _)| steps)
    }
}
