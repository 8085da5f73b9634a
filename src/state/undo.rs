//! The statements that can be undone and redone.

use super::meeting::{Encounter, Encounters};
use super::{Entry, Key, State, Winner};
use crate::limits;
use crate::record::Versions;
use foldhash::{HashMap, HashSet};
use std::collections::VecDeque;

/// What to put back, last entry first, to step over one statement.
pub type UndoStep = Vec<Entry>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Travel {
    Undo,
    Redo,
}

impl Travel {
    pub fn verb(self) -> &'static str {
        if self == Self::Undo { "undo" } else { "redo" }
    }

    pub fn reversed(self) -> Self {
        if self == Self::Undo { Self::Redo } else { Self::Undo }
    }
}

#[derive(Debug, Default)]
pub struct UndoSteps {
    /// Indexed by `Travel`; the next step is at the back.
    steps: [VecDeque<UndoStep>; 2],
    /// In all the steps together.
    entries: usize,
}

impl UndoSteps {
    /// Notes a new statement, which ends any redoing. Returns an empty step to fill next, which
    /// has the room of a forgotten one if that was small.
    #[inline]
    pub fn record(&mut self, step: UndoStep) -> UndoStep {
        let mut spare = UndoStep::new();
        while self.pop(Travel::Redo).is_some() {}
        self.push(Travel::Undo, step);
        let past = &mut self.steps[Travel::Undo as usize];
        while past.len() > limits::UNDO_STEPS
            || (past.len() > 1 && self.entries > limits::UNDO_ENTRIES)
        {
            spare = past.pop_front().unwrap_or_default();
            self.entries -= spare.len();
        }
        spare.clear();
        if spare.capacity() <= 4 { spare } else { UndoStep::new() }
    }

    /// The step that `undo` would take.
    pub fn latest(&self) -> &[Entry] {
        self.steps[Travel::Undo as usize].back().map_or(&[], Vec::as_slice)
    }

    pub fn push(&mut self, travel: Travel, step: UndoStep) {
        self.entries += step.len();
        self.steps[travel as usize].push_back(step);
    }

    pub fn pop(&mut self, travel: Travel) -> Option<UndoStep> {
        let step = self.steps[travel as usize].pop_back()?;
        self.entries -= step.len();
        Some(step)
    }

    /// Fits the steps to other people's changes, so that an undo takes back only our own. A step
    /// that they have built on is forgotten, with those behind it.
    pub fn rebase(&mut self, rebase: &Rebase) {
        for steps in &mut self.steps {
            let clashes = |step: &mut UndoStep| !step.iter_mut().all(|entry| rebase.fit(entry));
            if let Some(clash) = steps.iter_mut().rposition(clashes) {
                for step in steps.drain(..=clash) {
                    self.entries -= step.len();
                }
            }
        }
    }
}

/// What a merge means for the steps.
pub struct Rebase<'a> {
    encounters: &'a Encounters,
    merged: &'a State,
    /// Our keys that gave way to a twin's.
    gone: HashSet<&'a Key>,
    /// Each tag that they have newly given to a record, with its key if there is only one.
    claimed: HashMap<u64, Option<&'a Key>>,
}

impl<'a> Rebase<'a> {
    pub fn new(encounters: &'a Encounters, merged: &'a State) -> Self {
        let gone = encounters.values().filter_map(|encounter| encounter.twin.as_ref()).collect();
        let mut claimed = HashMap::default();
        for (key, Encounter { base, theirs, .. }) in encounters {
            for tag in theirs.tags().into_iter().flatten() {
                if !base.tags().contains(&Some(tag)) {
                    claimed.entry(tag).and_modify(|only| *only = None).or_insert(Some(key));
                }
            }
        }
        Self { encounters, merged, gone, claimed }
    }

    /// Gives an earlier version of a record their changes, unless it cannot come back.
    fn fit(&self, entry: &mut Entry) -> bool {
        let key = entry.key();
        let is_taken = |tag| self.claimed.get(&tag).is_some_and(|&owner| owner != Some(&key));
        if self.gone.contains(&key) || entry.tags().into_iter().flatten().any(is_taken) {
            return false;
        }
        let Some(Encounter { base, ours, theirs, has_clashed, .. }) = self.encounters.get(&key)
        else {
            return true;
        };
        // Once our change has been overruled, or is theirs too, it cannot be taken back alone.
        if *has_clashed || Entry::overlap([base, theirs], [ours, entry]) {
            return false;
        }
        let versions = Versions { base: ours, ours: &*entry, theirs: &self.merged.get(&key) };
        let Ok(merged) = Entry::merge(versions, Winner::Neither) else { return false };
        *entry = merged;
        true
    }
}
