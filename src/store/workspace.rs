use super::recovery::{Orphan, Recovery, Unsaved};
use super::{News, Receipt, Store};
use crate::error::{Error, Result};
use crate::lot::Lot;
use crate::state::merge::{Winner, merge};
use crate::state::{Entries, Entry, Ledger, State};
use crate::text;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// The state in memory, and its dealings with the store.
#[derive(Default)]
pub struct Workspace {
    pub ledger: Ledger,
    /// `None` for scratch state.
    store: Option<Box<dyn Store>>,
    pub autosave: bool,
    /// Whether the store must be asked for news before the state is next used.
    stale: bool,
    /// Other people's entries that clash with ours, and so wait to be merged.
    incoming: Entries,
    save_has_failed: bool,
    /// A save that may or may not have taken effect, and what it wrote.
    attempt: Option<(Receipt, Vec<Entry>)>,
    /// With the version of the ledger that it has a copy of.
    recovery: Option<(Recovery, u64)>,
}

impl Workspace {
    /// With a `recovery` folder, unsaved work is copied there after each change.
    /// Setting `cancel` ends any wait for a server.
    pub fn open(location: &str, recovery: Option<&Path>, cancel: &Arc<AtomicBool>) -> Result<Self> {
        let mut store = super::open(location, recovery.is_some(), cancel)?;
        let state = match store.news()? {
            News::Whole(state) => *state,
            News::Changed(entries) => {
                let mut state = State::default();
                entries.into_iter().for_each(|entry| drop(state.put(entry)));
                state
            }
        };
        Ok(Self {
            ledger: Ledger::new(state),
            autosave: super::is_server(location),
            recovery: recovery.map(|folder| (Recovery::new(folder, &store.identity()), 0)),
            store: Some(store),
            ..Self::default()
        })
    }

    /// Empty, throwaway state to use in place of this.
    pub fn scratch(&self) -> Self {
        Self { ledger: self.ledger.stand_in(), ..Self::default() }
    }

    pub fn store_name(&self) -> Option<String> {
        self.store.as_ref().map(|store| store.name())
    }

    pub fn store_exists(&self) -> bool {
        self.store.as_ref().is_some_and(|store| store.exists())
    }

    pub fn is_stored_at(&self, path: &Path) -> bool {
        let file = super::file::FileStore::new(path.into(), false);
        self.store.as_ref().is_some_and(|store| store.identity() == file.identity())
    }

    pub fn has_unsaved(&self) -> bool {
        self.store.is_some() && self.ledger.unsaved().next().is_some()
    }

    /// Whether the latest save failed.
    pub fn save_has_failed(&self) -> bool {
        self.save_has_failed
    }

    /// Whether a conflict waits to be settled.
    pub fn has_clashes(&self) -> bool {
        !self.incoming.is_empty()
    }

    /// With autosave, makes the next use of the state see the latest that is stored.
    pub fn expire(&mut self) {
        self.stale = self.autosave;
    }

    /// The state, to use the inventory or the game.
    pub fn state(&mut self) -> Result<&State> {
        if self.stale {
            self.take_in(Winner::Neither)?;
        }
        Ok(self.ledger.state())
    }

    /// The whole lot.
    pub fn lot(&mut self) -> Result<&Lot> {
        self.fetch(None)
    }

    /// The lot, with at least the cars whose whole VIN or stock number is `word`.
    pub fn lot_with(&mut self, word: &str) -> Result<&Lot> {
        self.fetch(Some(word))
    }

    fn fetch(&mut self, word: Option<&str>) -> Result<&Lot> {
        self.state()?;
        if let Some(store) = &mut self.store {
            let cars = store.cars(word)?;
            if !cars.is_empty() {
                self.ledger.fill_in(cars);
            }
        }
        Ok(&self.ledger.state().lot)
    }

    /// Merges in what others have stored, and describes what clashes.
    fn take_in(&mut self, winner: Winner) -> Result<Vec<String>> {
        self.conclude_attempt()?;
        match self.store.as_mut().map(|store| store.news()).transpose()? {
            Some(News::Whole(stored)) => self.incoming = self.ledger.differences(&stored),
            Some(News::Changed(entries)) => {
                self.incoming.extend(entries.into_iter().map(|e| (e.key(), e)))
            }
            None => {}
        }
        self.stale = false;
        Ok(self.ledger.absorb(&mut self.incoming, winner))
    }

    /// Learns whether a doubtful save took effect, so that it is neither repeated nor forgotten.
    fn conclude_attempt(&mut self) -> Result<bool> {
        let (Some(store), Some((receipt, _))) = (&mut self.store, &self.attempt) else {
            return Ok(false);
        };
        let held = store.holds(*receipt)?;
        if let Some((_, written)) = self.attempt.take().filter(|_| held) {
            self.ledger.mark_stored(written);
        }
        Ok(held)
    }

    pub fn reload(&mut self, winner: Winner) -> Result<()> {
        self.ledger.settle();
        let clashes = self.take_in(winner)?;
        if clashes.is_empty() {
            Ok(())
        } else {
            Err(conflict("everything else was reloaded", &clashes))
        }
    }

    /// Drops all unsaved work; what did not clash, as a change that can be undone.
    pub fn discard(&mut self) -> Result<()> {
        self.reload(Winner::Theirs)?;
        let stored: Vec<_> = self.ledger.unsaved().map(|(stored, _)| stored.clone()).collect();
        stored.into_iter().for_each(|entry| self.ledger.put(entry));
        Ok(())
    }

    pub fn save(&mut self, winner: Winner) -> Result<()> {
        self.ledger.settle();
        let outcome = self.save_once(winner).or_else(|error| match self.conclude_attempt() {
            Ok(true) => Ok(()),
            Ok(false) => Err(error),
            Err(_) => Err(error.help(
                "it is not known whether the change was stored; while oddlot keeps running, it \
                 finds out at the next statement and stores the change exactly once",
            )),
        });
        self.save_has_failed = outcome.is_err();
        outcome.map_err(|error| {
            error.help(
                "your changes are still in memory; do not repeat them, but `save` again when this \
                 is put right",
            )
        })
    }

    fn save_once(&mut self, winner: Winner) -> Result<()> {
        self.conclude_attempt()?;
        let Some(store) = &mut self.store else { return Ok(()) };
        store.lock()?;
        let outcome = self.merge_and_commit(winner);
        self.store.iter_mut().for_each(|store| store.unlock());
        outcome
    }

    fn merge_and_commit(&mut self, winner: Winner) -> Result<()> {
        let clashes = self.take_in(winner)?;
        if !clashes.is_empty() {
            return Err(conflict("nothing was saved", &clashes));
        }
        let changed: Vec<_> = self.ledger.unsaved().map(|(_, entry)| entry).collect();
        for entry in &changed {
            if let Entry::Car(id, Some(car)) = entry {
                self.ledger.state().lot.check_vin_is_free(Some(*id), car).map_err(|error| {
                    Error::from(error).context("nothing was saved, because of a conflict").help(
                        format!("someone else put it there; to drop yours, run `car remove {id}`"),
                    )
                })?;
            }
        }
        if !changed.is_empty() || !self.store_exists() {
            self.attempt = Some((Receipt::new(), changed));
            // A save is worth more than a copy of it, so it goes ahead regardless.
            let _ = self.write_recovery();
            if let (Some(store), Some((receipt, changed))) = (&mut self.store, &self.attempt) {
                store.commit(self.ledger.state(), changed, *receipt)?;
            }
            self.attempt = None;
        }
        self.ledger.mark_saved();
        Ok(())
    }

    /// Brings the copy of unsaved work up to date.
    pub fn protect(&mut self) -> Result<()> {
        match &self.recovery {
            Some((_, version)) if *version != self.ledger.version() => self.write_recovery(),
            _ => Ok(()),
        }
    }

    fn write_recovery(&mut self) -> Result<()> {
        let Some((recovery, version)) = &mut self.recovery else { return Ok(()) };
        *version = self.ledger.version();
        let changes = self.ledger.unsaved().map(|(before, after)| (before.clone(), after));
        recovery.write(Unsaved::new(changes.collect(), self.attempt.clone()))
    }

    /// Removes the copy of unsaved work, once the user has chosen to do without it.
    pub fn abandon(&mut self) {
        self.recovery.iter_mut().for_each(|(recovery, _)| recovery.remove());
    }

    /// What programs that did not end in order left unsaved, less what did reach the store.
    pub fn orphans(&mut self) -> Vec<Result<Orphan>> {
        let (Some((recovery, _)), Some(store)) = (&self.recovery, &mut self.store) else {
            return Vec::new();
        };
        let mut conclude = |mut orphan: Orphan| {
            if let Some((receipt, written)) = orphan.work.attempt.take()
                && store.holds(receipt)?
            {
                let mut written: Entries = written.into_iter().map(|e| (e.key(), e)).collect();
                for (before, _) in &mut orphan.work.changes {
                    written
                        .swap_remove(&before.key())
                        .into_iter()
                        .for_each(|entry| *before = entry);
                }
                orphan.work.changes.retain(|(before, after)| before != after);
            }
            if orphan.work.changes.is_empty() {
                orphan.discard();
                return Ok(None);
            }
            Ok(Some(orphan))
        };
        recovery
            .orphans()
            .into_iter()
            .filter_map(|o| o.and_then(&mut conclude).transpose())
            .collect()
    }

    /// Takes an orphan's work as our own unsaved changes, and describes what clashes.
    pub fn adopt(&mut self, mut orphan: Orphan) -> Result<Vec<String>> {
        self.lot()?;
        // What is unsaved here already, from another orphan, is merged with and not displaced.
        let touched = self.ledger.baseline();
        let changes = std::mem::take(&mut orphan.work.changes).into_iter();
        let (shared, alone): (Vec<_>, Vec<_>) =
            changes.partition(|(before, _)| touched.contains_key(&before.key()));
        let state = self.ledger.state();
        let merged = shared.iter().map(|(before, after)| {
            merge(before, after, &state.get(&before.key()), Winner::Neither)
        });
        let merged = merged.collect::<Result<Vec<_>, _>>().map_err(|clash| {
            Error::new(format!("this clashes with the work just restored, so it is kept for the next start: {clash}"))
        })?;
        merged.into_iter().for_each(|entry| self.ledger.put(entry));
        self.ledger.settle();
        for (before, after) in alone {
            let displaced = self.ledger.restore(before, after);
            self.incoming.entry(displaced.key()).or_insert(displaced);
        }
        let clashes = self.ledger.absorb(&mut self.incoming, Winner::Neither);
        self.write_recovery()?;
        orphan.discard();
        Ok(clashes)
    }

    /// Makes the store at `to` hold what the one at `from` does, and returns that.
    pub fn copy(from: &str, to: &str, replace: bool, cancel: &Arc<AtomicBool>) -> Result<State> {
        let mut source = Self::open(from, None, cancel)?;
        if !source.store_exists() {
            return Err(Error::new(format!("there is no store {}", text::quoted(from))));
        }
        source.lot()?;
        let state = source.state()?.clone();
        let mut target = Self::open(to, None, cancel)?;
        target.lot()?;
        let old: Vec<_> = target.ledger.state().keys().collect();
        if !old.is_empty() && !replace {
            let name = target.store_name().unwrap_or_default();
            return Err(Error::new(format!("the store {name} is not empty"))
                .help("to overwrite all that it holds, add --replace"));
        }
        old.into_iter().chain(state.keys()).for_each(|key| target.ledger.put(state.get(&key)));
        target.save(Winner::Neither)?;
        Ok(state)
    }
}

fn conflict(outcome: &str, clashes: &[String]) -> Error {
    let (count, list) =
        (text::counted(clashes.len(), "conflict"), text::some_of(clashes, 20, "\n"));
    Error::new(format!("{count} with someone else's changes; {outcome}:\n{list}")).help(
        "your work is still in memory: `reload --theirs` gives way where it clashes, and `save \
         --mine` overrules them",
    )
}
