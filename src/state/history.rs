use super::merge::{Winner, merge};
use super::{Entry, Key};
use crate::limits;
use foldhash::HashMap;
use std::collections::VecDeque;

/// What to put back, last entry first, to step over one statement.
pub type Step = Vec<Entry>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Travel {
    Undo,
    Redo,
}

/// The statements that can be undone and redone.
#[derive(Debug, Default)]
pub struct History {
    /// Indexed by `Travel`; the next step is at the back.
    steps: [VecDeque<Step>; 2],
    entries: usize,
}

impl History {
    /// Notes a new statement, which ends any redoing. Returns an empty step to fill next, which
    /// has the room of a forgotten one if that was small.
    #[inline]
    pub fn record(&mut self, step: Step) -> Step {
        let mut spare = Step::new();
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
        if spare.capacity() <= 4 { spare } else { Step::new() }
    }

    pub fn push(&mut self, travel: Travel, step: Step) {
        self.entries += step.len();
        self.steps[travel as usize].push_back(step);
    }

    pub fn pop(&mut self, travel: Travel) -> Option<Step> {
        self.steps[travel as usize].pop_back().inspect(|step| self.entries -= step.len())
    }

    /// Fits the steps to other people's changes, given as each key's old and new entry, so that
    /// an undo takes back only our own. A step that clashes, or whose key has no such pair, is
    /// forgotten, with those behind it.
    pub fn rebase(&mut self, changes: &HashMap<Key, Option<(Entry, Entry)>>) {
        let rebase = |entry: &mut Entry| match changes.get(&entry.key()) {
            Some(Some((old, new))) => {
                merge(old, entry, new, Winner::Neither).map(|e| *entry = e).is_ok()
            }
            Some(None) => false,
            None => true,
        };
        for steps in &mut self.steps {
            if let Some(clash) = steps.iter_mut().rposition(|step| !step.iter_mut().all(rebase)) {
                self.entries -= steps.drain(..=clash).map(|step| step.len()).sum::<usize>();
            }
        }
    }
}
