//! Keeping the copy of unsaved work current, and taking up work that another program left.

use super::Workspace;
use crate::error::{Error, Result};
use crate::state::{Entries, Entry, Key, Ledger, State, Touched, Winner};
use crate::store::recovery::{Orphan, Recovery, Update, Work};
use foldhash::HashSet;
use std::path::Path;

pub struct Rescue {
    file: Recovery,
    /// The tags whose records the file lists as known.
    listed: HashSet<u64>,
}

impl Rescue {
    pub fn new(folder: &Path, store: &str) -> Self {
        Self { file: Recovery::new(folder, store), listed: HashSet::default() }
    }

    fn newly_known(&mut self, changes: &[(Entry, Entry)], state: &State) -> Vec<Key> {
        let mut known = Vec::new();
        for (_, now) in changes {
            for tag in now.tags().into_iter().flatten().filter(|&tag| self.listed.insert(tag)) {
                known.extend(state.tagged(tag).filter(|key| *key != now.key()));
            }
        }
        known
    }
}

impl Workspace {
    /// Brings the copy of unsaved work up to date.
    #[inline]
    pub fn protect(&mut self) -> Result<()> {
        let Some(rescue) = &mut self.rescue else { return Ok(()) };
        match self.ledger.take_touched() {
            Touched::Entries(changes) if changes.is_empty() => Ok(()),
            Touched::Entries(changes) if rescue.file.has_room_for(changes.len()) => {
                let known = rescue.newly_known(&changes, self.ledger.state());
                rescue.file.append(&Update { changes, known, attempt: None })
            }
            _ => self.rewrite_copy(None),
        }
    }

    pub(super) fn rewrite_copy(&mut self, replaces: Option<&Orphan>) -> Result<()> {
        let Some(rescue) = &mut self.rescue else { return Ok(()) };
        self.ledger.take_touched();
        let changes: Vec<_> = self.ledger.unsaved().map(|(old, new)| (old.clone(), new)).collect();
        rescue.listed.clear();
        let known = rescue.newly_known(&changes, self.ledger.state());
        rescue.file.write(&Update { changes, known, attempt: self.attempt.as_ref() }, replaces)
    }

    /// Removes the copy of unsaved work, once the user has chosen to do without it.
    pub fn abandon(&mut self) {
        if let Some(rescue) = &mut self.rescue {
            rescue.file.remove();
        }
    }

    /// What programs that did not end in order left unsaved, less what did reach the store.
    pub fn orphans(&mut self) -> Vec<Result<Orphan>> {
        let (Some(rescue), Some(store)) = (&self.rescue, &mut self.store) else {
            return Vec::new();
        };
        let mut conclude = |mut orphan: Orphan| {
            let Work { changes, attempt, .. } = &mut orphan.work;
            if let Some(attempt) = attempt.take()
                && store.holds(attempt.receipt)?
            {
                for (before, written) in attempt.changes {
                    changes.entry(before.key()).or_insert((before.clone(), before)).0 = written;
                }
            }
            if changes.values().all(|(stored, now)| stored == now) {
                orphan.discard();
                return Ok(None);
            }
            Ok(Some(orphan))
        };
        let orphans = rescue.file.orphans().into_iter();
        orphans.filter_map(|orphan| orphan.and_then(&mut conclude).transpose()).collect()
    }

    /// Takes an orphan's work as our own unsaved changes, and describes what clashes.
    pub fn adopt(&mut self, orphan: Orphan) -> Result<Vec<String>> {
        // The orphan's last save may be later than what was read at the start.
        self.take_in(Winner::Neither)?;
        self.lot()?;
        let (mut revived, mut incoming) = revive(&orphan.work, self.ledger.state());
        let clashes = revived.absorb(&mut incoming, Winner::Neither);
        if !self.has_unsaved() && !self.has_clashes {
            revived.mint = self.ledger.mint.clone();
            self.ledger = revived;
            self.incoming = incoming;
            self.has_clashes = !clashes.is_empty();
        } else if let Some(clash) = clashes.first() {
            return Err(Error::new(format!(
                "this clashes with the work just restored, or with the store, so it is kept for \
                 the next start: {clash}"
            )));
        } else {
            for (_, entry) in revived.unsaved() {
                self.ledger.put(entry);
            }
            self.ledger.settle();
        }
        self.rewrite_copy(Some(&orphan))?;
        orphan.discard();
        Ok(clashes)
    }
}

/// The ledger as the orphan's program had it, where that matters, and the news that it missed.
fn revive(work: &Work, state: &State) -> (Ledger, Entries) {
    let mut ledger = Ledger::new(state.clone());
    let mut missed = Entries::default();
    let mut tags = HashSet::default();
    for (key, (stored, now)) in work.changes.iter().filter(|(_, (stored, now))| stored != now) {
        missed.insert(key.clone(), ledger.restore(stored.clone(), now.clone()));
        for tag in now.tags().into_iter().flatten().filter(|&tag| tags.insert(tag)) {
            for unknown in state.tagged(tag).filter(|key| !work.knew(key)) {
                ledger.fill_in(unknown.vacant());
                missed.insert(unknown.clone(), state.get(&unknown));
            }
        }
    }
    (ledger, missed)
}
