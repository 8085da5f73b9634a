use super::history::{History, Travel};
use super::log::Log;
use super::merge::{Winner, merge};
use super::{Entries, Entry, Key, State};
use crate::error::{Error, Result};
use crate::inventory::ItemKey;
use foldhash::{HashMap, HashSet};

/// The state, with the logs that let changes be rolled back, undone, and told from what is saved.
#[derive(Debug, Default)]
pub struct Ledger {
    state: State,
    /// Covers the top-level statement in progress.
    journal: Log,
    /// Where in the journal each open statement, call or transaction began.
    marks: Vec<usize>,
    /// Covers everything since the last save: its oldest entries are what the store held.
    baseline: Log,
    items_in_baseline: HashSet<ItemKey>,
    history: History,
    /// Each script started by `run` has a history of its own, and began under this many marks.
    scripts: Vec<(History, usize)>,
    /// Grows with every change, whoever made it.
    version: u64,
    /// Grows with every change that a command makes.
    edits: u64,
}

impl Ledger {
    pub fn new(state: State) -> Self {
        Self { state, ..Self::default() }
    }

    /// An empty ledger that can take over from this one in the middle of a statement.
    pub fn stand_in(&self) -> Self {
        let scripts = self.scripts.iter().map(|(_, depth)| (History::default(), *depth)).collect();
        Self { marks: vec![0; self.marks.len()], scripts, ..Self::default() }
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    pub fn version(&self) -> u64 {
        self.version
    }

    pub fn edits(&self) -> u64 {
        self.edits
    }

    pub fn put(&mut self, entry: Entry) {
        self.put_unthinned(entry);
        self.thin();
    }

    fn put_unthinned(&mut self, entry: Entry) {
        let before = self.state.put(entry);
        // Items change by the million, and only the oldest entry of each counts.
        if !matches!(&before, Entry::Item(item) if !self.items_in_baseline.insert(item.0.clone())) {
            self.baseline.entries.push(before.clone());
        }
        self.journal.entries.push(before);
        self.version += 1;
        self.edits += 1;
    }

    #[inline]
    fn thin(&mut self) {
        self.journal.thin(self.marks.last().copied().unwrap_or(0));
        self.baseline.thin(0);
    }

    /// Lets `change` put about `cars` different cars, without the upkeep that `put` does.
    pub fn bulk<T>(&mut self, cars: usize, change: impl FnOnce(Bulk) -> T) -> T {
        self.thin();
        self.state.lot.reserve(cars);
        let result = change(Bulk(self));
        self.journal.assume_thin();
        self.baseline.assume_thin();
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
        for before in self.journal.entries.drain(mark..).rev() {
            self.state.put(before);
            self.version += 1;
        }
    }

    /// Like `keep`, and makes the stretch a step for `undo`.
    pub fn end_statement(&mut self) {
        let mark = self.marks.pop().unwrap_or(0);
        // A strategy borrows the game and puts it back, which is no step.
        if let stretch @ [Entry::Game(_), _, ..] = &self.journal.entries[mark..]
            && self.changes_since(stretch).next().is_none()
        {
            self.journal.entries.truncate(mark);
        }
        match self.scripts.last_mut() {
            // The `run` is one step too, so the journal keeps its copy.
            Some((history, _)) if mark < self.journal.entries.len() => {
                history.record(self.journal.entries[mark..].to_vec());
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
        for (history, depth) in &mut self.scripts {
            if let Some(step @ [_, ..]) =
                self.marks.get(*depth).map(|&mark| &self.journal.entries[mark..])
            {
                history.record(step.to_vec());
            }
        }
        self.journal.entries = self.history.record(std::mem::take(&mut self.journal.entries));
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
        self.scripts.push((History::default(), self.marks.len()));
    }

    /// Closes the innermost script, with whatever a stand-in left open in it.
    pub fn leave_script(&mut self) {
        self.marks.truncate(self.scripts.pop().map_or(0, |(_, depth)| depth));
    }

    /// Undoes or redoes one statement, and describes some of what that changed.
    pub fn travel(&mut self, travel: Travel) -> Result<Vec<String>> {
        let (verb, back) = match travel {
            Travel::Undo => ("undo", Travel::Redo),
            Travel::Redo => ("redo", Travel::Undo),
        };
        let depth = self.script_depth();
        // Open are the statement, and the call of the command itself.
        if self.marks.get(depth..) != Some(&[self.journal.entries.len(); 2]) {
            return Err(Error::new(format!("`{verb}` cannot run in the middle of a change"))
                .help("use it as a statement of its own, outside any `def` or `transaction`"));
        }
        let step = self.current_history().pop(travel);
        let step = step.ok_or_else(|| Error::new(format!("there is nothing to {verb}")).help("only changes from this run count, and none from before someone else changed the same thing"))?;
        step.into_iter().rev().for_each(|entry| self.put_unthinned(entry));
        let reverse = self.journal.entries[self.marks[depth]..].to_vec();
        let changes = self.changes_since(&reverse).map(|(old, new)| old.change_to(&new)).collect();
        self.current_history().push(back, reverse);
        if self.scripts.is_empty() {
            self.journal.entries.clear();
        }
        self.marks[depth..].fill(self.journal.entries.len());
        self.thin();
        Ok(changes)
    }

    fn current_history(&mut self) -> &mut History {
        self.scripts.last_mut().map_or(&mut self.history, |(history, _)| history)
    }

    /// Each entry that differs from the store: as it was there, and as it is now.
    pub fn unsaved(&self) -> impl Iterator<Item = (&Entry, Entry)> {
        self.changes_since(&self.baseline.entries)
    }

    fn changes_since<'a>(&'a self, log: &'a [Entry]) -> impl Iterator<Item = (&'a Entry, Entry)> {
        let mut seen = HashSet::default();
        let oldest = log.iter().filter(move |entry| seen.insert(entry.key()));
        oldest.map(|old| (old, self.state.get(&old.key()))).filter(|(old, new)| *old != new)
    }

    pub fn mark_saved(&mut self) {
        (self.baseline, self.items_in_baseline) = Default::default();
        self.version += 1;
    }

    /// Notes that the store holds these entries, whatever is in memory.
    pub fn mark_stored(&mut self, entries: Vec<Entry>) {
        self.baseline.entries.splice(..0, entries);
        self.version += 1;
    }

    /// Takes up unsaved work from an earlier run, and returns what it displaced.
    pub fn restore(&mut self, before: Entry, after: Entry) -> Entry {
        self.baseline.entries.push(before);
        self.version += 1;
        self.state.put(after)
    }

    /// What the store held, for each key that has changed since.
    pub fn baseline(&self) -> Entries {
        let mut baseline = Entries::default();
        for entry in &self.baseline.entries {
            baseline.entry(entry.key()).or_insert_with(|| entry.clone());
        }
        baseline
    }

    /// The entries in which `stored` differs from what the store was last known to hold.
    pub fn differences(&self, stored: &State) -> Entries {
        let (baseline, mut order) = (self.baseline(), self.state.inventory.next_order());
        let mut differences = Entries::default();
        for key in stored.keys().chain(self.state.keys()).chain(baseline.keys().cloned()) {
            let known = baseline.get(&key).cloned().unwrap_or_else(|| self.state.get(&key));
            let mut theirs = stored.get(&key);
            // A file only lists its items, so known ones keep their place and new ones go last.
            if let (Entry::Item(known), Entry::Item(theirs)) = (&known, &mut theirs)
                && let Some(item) = &mut theirs.1
            {
                order += i64::from(known.1.is_none());
                item.order = known.1.as_ref().map_or(order, |known| known.order);
            }
            if theirs != known {
                differences.entry(key).or_insert(theirs);
            }
        }
        differences
    }

    /// Adds cars that were in the store all along, but had not been read.
    pub fn fill_in(&mut self, cars: Vec<Entry>) {
        let touched: HashSet<Key> = self.baseline.entries.iter().map(Entry::key).collect();
        self.state.lot.reserve(cars.len());
        for entry in cars {
            let unread = matches!(entry, Entry::Car(id, _) if self.state.lot.get(id).is_none());
            if unread && !touched.contains(&entry.key()) {
                self.state.put(entry);
            }
        }
    }

    /// Merges in other people's entries. Those that clash stay in `incoming`, and are described.
    /// The journal must be empty.
    pub fn absorb(&mut self, incoming: &mut Entries, winner: Winner) -> Vec<String> {
        if incoming.is_empty() {
            return Vec::new();
        }
        let (mut baseline, mut changes, mut clashes) =
            (self.baseline(), HashMap::default(), vec![]);
        incoming.retain(|key, theirs| {
            let ours = self.state.get(key);
            let base = baseline.get(key).unwrap_or(&ours);
            let clean = merge(base, &ours, theirs, Winner::Neither);
            // Once our change has been overruled, or is theirs too, it cannot be taken back alone.
            let is_ours =
                clean.is_ok() && (matches!(key, Key::Item(_)) || ours != *theirs || ours == *base);
            match clean.or_else(|_| merge(base, &ours, theirs, winner)) {
                Ok(merged) => {
                    if let Some(base) = baseline.get_mut(key) {
                        base.clone_from(theirs);
                    }
                    self.state.put(merged.clone());
                    changes.insert(key.clone(), is_ours.then_some((ours, merged)));
                    false
                }
                Err(clash) => {
                    clashes.push(clash);
                    true
                }
            }
        });
        self.baseline.entries = baseline.into_values().collect();
        self.history.rebase(&changes);
        self.scripts.iter_mut().for_each(|(history, _)| history.rebase(&changes));
        self.version += 1;
        clashes
    }
}

/// A ledger during `Ledger::bulk`.
pub struct Bulk<'a>(&'a mut Ledger);

impl Bulk<'_> {
    pub fn state(&self) -> &State {
        &self.0.state
    }

    pub fn put(&mut self, entry: Entry) {
        self.0.put_unthinned(entry);
    }
}
