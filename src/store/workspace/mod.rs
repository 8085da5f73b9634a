//! The state in memory, and its dealings with the store.

mod copy;
mod rescue;
mod saving;
#[cfg(test)]
mod simulation;

use super::recovery::SaveAttempt;
use super::{Fetched, History, News, Store, toml};
use crate::domain::lot::{self, Day, Lot};
use crate::error::Result;
use crate::state::{Entries, Ledger, State, Winner};
use rescue::Rescue;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

#[derive(Default)]
pub struct Workspace {
    pub ledger: Ledger,
    /// `None` for scratch state.
    store: Option<Box<dyn Store>>,
    pub autosave: bool,
    /// Whom the history names, in place of `ODDLOT_USER` or the login name.
    pub user: Option<String>,
    /// The day that the history gives, in place of the clock's date and time.
    pub today: Option<Day>,
    /// Whether the store must be asked for news before the state is next used.
    stale: bool,
    /// Other people's entries that clash with ours, and so wait to be merged.
    incoming: Entries,
    has_clashes: bool,
    save_has_failed: bool,
    /// A save that may or may not have taken effect.
    attempt: Option<SaveAttempt>,
    rescue: Option<Rescue>,
}

impl Workspace {
    /// With a `recovery` folder, unsaved work is copied there after each change.
    /// Setting `cancel` ends any wait for the store.
    pub fn open(location: &str, recovery: Option<&Path>, cancel: &Arc<AtomicBool>) -> Result<Self> {
        let store = super::open(location, recovery.is_some(), cancel)?;
        Ok(Self { autosave: super::is_server(location), ..Self::on(store, recovery)? })
    }

    fn on(mut store: Box<dyn Store>, recovery: Option<&Path>) -> Result<Self> {
        let state = match store.news()? {
            News::Whole(state) => *state,
            News::Changed(changes) => {
                let mut state = State::default();
                for entry in changes.entries {
                    state.put(entry);
                }
                state
            }
        };
        Ok(Self {
            ledger: Ledger::new(state),
            rescue: recovery.map(|folder| Rescue::new(folder, &store.identity())),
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
        self.store.as_ref().is_some_and(|store| store.version().is_some())
    }

    /// Whether the file is the store or its history.
    pub fn is_stored_at(&self, path: &Path) -> bool {
        let Some(store) = &self.store else { return false };
        let identity = toml::identity(path);
        matches!(identity.strip_prefix(&store.identity()), Some("" | ".history"))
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
        self.has_clashes
    }

    /// With autosave, makes the next use of the state see the latest that is stored.
    #[inline]
    pub fn expire(&mut self) {
        self.stale = self.autosave;
    }

    /// The state, to use anything but the lot.
    #[inline]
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
        self.fetch(Some(lot::tag(word)))
    }

    fn fetch(&mut self, tag: Option<u64>) -> Result<&Lot> {
        self.state()?;
        if let Some(store) = &mut self.store {
            let mut fetched = store.fetch(tag)?;
            // What may clash with something here must come by way of a merge.
            let state = self.ledger.state();
            fetched.retain(|Fetched { entry, is_news }| {
                let is_here = |tag| state.tagged(tag).next().is_some();
                !(*is_news && entry.tags().into_iter().flatten().any(is_here))
            });
            for Fetched { entry, .. } in fetched {
                self.ledger.fill_in(entry);
            }
        }
        Ok(&self.ledger.state().lot)
    }

    /// The saved changes, as far as they have been taken in.
    pub fn history(&mut self) -> Result<History> {
        self.state()?;
        match &mut self.store {
            Some(store) => store.history(),
            None => Ok(History::default()),
        }
    }
}
