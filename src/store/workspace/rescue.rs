//! Keeping the copy of unsaved work current, and taking up work that another program left.

use super::Workspace;
use crate::error::{Error, Result};
use crate::state::{Entries, Entry, Ledger, State, Touched, Winner};
use crate::store::Store;
use crate::store::recovery::{Orphan, Recovery, Update, Work};
use foldhash::HashSet;
use indexmap::IndexSet;
use std::path::Path;

pub struct Rescue {
    file: Recovery,
    /// The tags whose records the file lists.
    listed: HashSet<u64>,
}

impl Rescue {
    pub fn new(folder: &Path, store: &str) -> Self {
        Self { file: Recovery::new(folder, store), listed: HashSet::default() }
    }

    /// Adds the records that are tied to the changed ones. Those with a tag are added only once.
    fn add_neighbours(&mut self, changes: &mut Vec<(Entry, Entry)>, ledger: &mut Ledger) {
        let changed = changes.len();
        let mut added = HashSet::default();
        // A neighbour brings its own partners, so the list grows while it is gone through.
        for index in 0.. {
            let Some((stored, now)) = changes.get(index) else { break };
            let state = ledger.state();
            let mut neighbours = [stored.partners(state), now.partners(state)].concat();
            for tag in now.tags().into_iter().flatten() {
                if index < changed && self.listed.insert(tag) {
                    neighbours.extend(state.tagged(tag).filter(|key| *key != now.key()));
                }
            }
            neighbours.retain(|key| added.insert(key.clone()));
            changes.extend(neighbours.iter().map(|key| ledger.versions(key)));
        }
    }
}

impl Workspace {
    /// Brings the copy of unsaved work up to date.
    #[inline]
    pub fn protect(&mut self) -> Result<()> {
        let Some(rescue) = &mut self.rescue else { return Ok(()) };
        match self.ledger.take_touched() {
            Touched::Entries(changes) if changes.is_empty() => Ok(()),
            Touched::Entries(mut changes) if rescue.file.has_room_for(changes.len()) => {
                rescue.add_neighbours(&mut changes, &mut self.ledger);
                rescue.file.append(&Update { changes, attempt: None })
            }
            _ => self.rewrite_copy(None),
        }
    }

    pub(super) fn rewrite_copy(&mut self, replaces: Option<&Orphan>) -> Result<()> {
        let Some(rescue) = &mut self.rescue else { return Ok(()) };
        self.ledger.take_touched();
        let mut changes = self.ledger.unsaved().map(|(old, new)| (old.clone(), new)).collect();
        rescue.listed.clear();
        rescue.add_neighbours(&mut changes, &mut self.ledger);
        rescue.file.write(&Update { changes, attempt: self.attempt.as_ref() }, replaces)
    }

    /// Removes the copy of unsaved work, once the user has chosen to do without it.
    pub fn abandon(&mut self) {
        if let Some(rescue) = &mut self.rescue {
            rescue.file.remove();
        }
    }

    /// What programs that did not end in order left unsaved, less what did reach the store.
    pub fn orphans(&mut self) -> Vec<Result<Orphan>> {
        let Some(rescue) = &self.rescue else { return Vec::new() };
        let Some(store) = &mut self.store else { return Vec::new() };
        let mut orphans = Vec::new();
        for orphan in rescue.file.orphans() {
            let unsaved = orphan.and_then(|orphan| still_unsaved(orphan, store.as_mut()));
            orphans.extend(unsaved.transpose());
        }
        orphans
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

/// Allows for the orphan's last save if that took effect, and discards it if nothing is then left.
fn still_unsaved(mut orphan: Orphan, store: &mut dyn Store) -> Result<Option<Orphan>> {
    let Work { changes, attempt, .. } = &mut orphan.work;
    if let Some(attempt) = attempt.take()
        && store.holds(attempt.receipt)?
    {
        for (before, written) in attempt.changes {
            let (stored, _) = changes.entry(before.key()).or_insert((before.clone(), before));
            *stored = written;
        }
    }
    if changes.values().all(|(stored, now)| stored == now) {
        orphan.discard();
        return Ok(None);
    }
    Ok(Some(orphan))
}

/// The ledger as the orphan's program had it, where that matters, and the news that it missed.
fn revive(work: &Work, state: &State) -> (Ledger, Entries) {
    let mut ledger = Ledger::new(state.clone());
    let mut missed = Entries::default();
    let mut tags = IndexSet::new();
    for (key, (stored, now)) in &work.changes {
        missed.insert(key.clone(), ledger.restore(stored.clone(), now.clone()));
        tags.extend(now.tags().into_iter().flatten());
    }
    let mut unknown: Vec<_> = tags.into_iter().flat_map(|tag| state.tagged(tag)).collect();
    unknown.extend(missed.values().flat_map(|stored| stored.partners(state)));
    while let Some(key) = unknown.pop() {
        if !missed.contains_key(&key) && !work.may_know(&key) {
            let entry = ledger.fill_in(key.vacant());
            unknown.extend(entry.partners(state));
            missed.insert(key, entry);
        }
    }
    (ledger, missed)
}
