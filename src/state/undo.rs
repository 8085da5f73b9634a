//! Undoing and redoing. Both replay the reverse of a statement, under the same rules as a save.

use super::ledger::SettledStep;
use super::log::{Fate, Log, StatementNote, UndoDirection};
use super::replay::Replay;
use super::{Edit, Ledger, RecordDifference, Records, fold};
use crate::domain::Winner;
use crate::error::{Error, Result};
use foldhash::HashSet;

impl Ledger {
    /// Starts recording steps, so that `end_request` can take them back.
    pub fn begin_request(&mut self) {
        self.request = Some(Vec::new());
    }

    pub(super) fn note_taken(&mut self, step: SettledStep) {
        if let Some(steps) = &mut self.request {
            steps.push(step);
        }
    }

    /// Ends a request. If `takes_back` is set, reverses the steps made since `begin_request` or the
    /// last save, and returns whether there were any. No statement may be open.
    pub fn end_request(&mut self, takes_back: bool) -> bool {
        let steps = self.request.take().filter(|_| takes_back).unwrap_or_default();
        for step in steps.iter().rev() {
            match *step {
                SettledStep::New => self.retract(),
                SettledStep::Reversed(direction) => {
                    drop(self.step_when_settled(direction.reversed()))
                }
            }
        }
        !steps.is_empty()
    }
    /// Undoes or redoes one statement, and returns what that changed.
    pub fn step(&mut self, direction: UndoDirection) -> Result<Vec<RecordDifference>> {
        // Exactly two savepoints may be open, with no edits since: the statement's, and the one for
        // the call of `undo` or `redo` itself.
        if self.savepoints.get(self.script_depth()..) != Some(&[self.log.open_length(); 2]) {
            let problem = format!("`{}` cannot run in the middle of a change", direction.verb());
            return Err(Error::new(problem)
                .help("use it as a statement of its own, outside any `def` or `transaction`"));
        }
        // A request runs as a script, but a request that has changed nothing yet may undo or redo
        // earlier requests.
        let reaches_out = self.request.is_some()
            && self.log.open().is_empty()
            && matches!(&self.scripts[..], [own] if own.steps.next_step(direction).is_none());
        if !reaches_out {
            return self.step_when_settled(direction);
        }
        let scripts = std::mem::take(&mut self.scripts);
        let outcome = self.step_when_settled(direction);
        self.scripts = scripts;
        outcome.inspect(|_| self.note_taken(SettledStep::Reversed(direction)))
    }

    pub fn step_when_settled(&mut self, direction: UndoDirection) -> Result<Vec<RecordDifference>> {
        let nothing = format!("there is nothing to {}", direction.verb());
        let steps = self.scripts.last().map_or(&self.log, |script| &script.steps);
        let Some((edits, mark)) = steps.next_step(direction) else {
            return Err(Error::new(nothing).help(match (&self.request, self.scripts.len()) {
                (Some(_), 1) => "a request that has made changes can reach only its own; send this as a request by itself",
                _ => "only changes from this run count",
            }));
        };
        let reversal: Vec<_> = edits.iter().map(Edit::reversed).collect();
        // A value that was computed from a stale reading would still be stale if it were redone.
        let is_stale = edits.iter().any(Edit::is_stale);
        // A script's own log never learns of saves, so treat its steps as stored. A car that the
        // script removed then keeps its stock number when it comes back.
        let is_undoing = direction == UndoDirection::Undo;
        let was_stored = mark.was_stored || is_undoing && !self.scripts.is_empty();
        let has_right = was_stored || is_undoing && self.brings_back_stored_cars(&reversal);
        // The right to keep a retired number must not pass to the cars that a redo would bring
        // back.
        let removes_a_car = reversal.iter().filter_map(Edit::as_car).any(|edit| edit.new.is_none());
        let was_stored = was_stored || (has_right && !removes_a_car);
        let (earlier, own) = (Records::default(), [&reversal[..]].into_iter());
        let mark = StatementNote { was_stored: has_right, ..mark };
        let retired = self.stored_mark.clone().filter(|_| mark.merges < self.merges);
        let mut replay =
            Replay::new(&mut self.state, &earlier, &self.claims, retired, Winner::Neither, own);
        let outcome =
            if mark.fate == Fate::Lost { Ok(Vec::new()) } else { replay.whole(&reversal, mark) };
        let is_gone = mark.fate == Fate::Lost || !reversal.iter().all(Edit::changes_nothing);
        let done = match outcome {
            Ok(done) if !(done.is_empty() && is_gone) => done,
            outcome => {
                let reason =
                    outcome.err().map_or("they changed the same thing".into(), |clash| clash.0);
                let problem =
                    format!("{nothing}, as someone else has built on that change: {reason}");
                return Err(Error::new(problem).help("make the change with a command"));
            }
        };
        self.notices.append(&mut replay.notices);
        let changes = fold::differences(done.iter());
        let mark = StatementNote { was_stored, ..self.mark() };
        let push_all = |log: &mut Log| done.iter().for_each(|edit| log.push(edit.clone()));
        push_all(&mut self.log);
        match self.scripts.last_mut() {
            Some(script) => {
                push_all(&mut script.steps);
                script.steps.close_reversal(direction, mark);
                script.steps.skip_saving();
            }
            None => self.log.close_reversal(direction, mark),
        }
        if is_stale {
            let steps = self.scripts.last_mut().map_or(&mut self.log, |script| &mut script.steps);
            while steps.next_step(UndoDirection::Redo).is_some() {
                steps.forget_step(UndoDirection::Redo);
            }
        }
        self.count_edit();
        let depth = self.script_depth();
        self.savepoints[depth..].fill(self.log.open_length());
        Ok(changes)
    }

    /// Whether the edits add cars, and the store still has each of them.
    fn brings_back_stored_cars(&self, edits: &[Edit]) -> bool {
        let added = edits.iter().filter_map(Edit::as_car).filter(|edit| edit.seen.is_none());
        let mut added: HashSet<_> = added.map(|edit| edit.id).collect();
        let mut unsaved = self.log.unsaved_edits().filter_map(Edit::as_car);
        !added.is_empty()
            && unsaved.all(|edit| !added.remove(&edit.id) || edit.seen.is_some())
            && added.is_empty()
    }

    /// What the latest step changed.
    pub fn latest_changes(&self) -> Vec<RecordDifference> {
        let step = self.log.next_step(UndoDirection::Undo);
        step.map_or_else(Vec::new, |(edits, _)| fold::differences(edits.iter()))
    }

    /// Undoes the latest step, so that it cannot be redone. No statement may be open.
    pub fn retract(&mut self) {
        let mut scripts = std::mem::take(&mut self.scripts);
        if self.step_when_settled(UndoDirection::Undo).is_ok() {
            self.log.forget_step(UndoDirection::Redo);
        }
        scripts.iter_mut().for_each(|script| script.steps = Log::default());
        self.scripts = scripts;
    }
}
