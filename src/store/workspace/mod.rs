//! The `Workspace`: the state in memory, and its loading from and saving to a store.
//!
//! These must stay true:
//!
//! - A save locks the store, merges in its changes, and only then commits. If there is a conflict,
//!   nothing is saved.
//! - A save whose outcome is unknown is settled by its receipt before the next merge or save.
//! - A failed save leaves the work in memory, except for a change that the store can never hold.
//! - A server sends cars and customers only on demand. Commands must reach them through `lot` or a
//!   `lot_with` method, not through `state`.

mod copy;
mod rescue;
mod saving;
#[cfg(test)]
mod simulation;

pub use copy::StoreSurvey;

use super::recovery::Recovery;
use super::{Fetched, Receipt, Sink, Store, StoreHeading, Wanted, location, toml};
use crate::domain::lot::{self, Car, Day, Label, Lot, StockNumber};
use crate::domain::{Id, Winner};
use crate::error::Result;
use crate::state::history::HistoryFilter;
use crate::state::{Ledger, State, StoredRecord};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

#[derive(Default)]
pub struct Workspace {
    pub ledger: Ledger,
    /// `None` for scratch state.
    store: Option<Box<dyn Store>>,
    location: String,
    pub autosave: bool,
    /// Whether a person or a calling program is present, and can retry a save that fails.
    pub is_attended: bool,
    /// The user to name in the history, instead of `ODDLOT_USER` or the login name.
    pub user: Option<String>,
    /// The day to record in the history, instead of the clock's date and time.
    pub today: Option<Day>,
    /// Whether the store must be asked for its changes before the state is next used.
    is_stale: bool,
    /// Whether a copy has overwritten this store. The state then becomes stale at the next
    /// statement, even without autosave.
    is_replaced: bool,
    save_has_failed: bool,
    /// The receipt of a save that may or may not have taken effect.
    attempt: Option<Receipt>,
    recovery: Option<Recovery>,
}

impl Workspace {
    /// Opens a workspace on the store at `location`. With a `recovery` folder, unsaved work is
    /// copied there after each change. Setting `cancel` ends any wait for the store.
    ///
    /// The store is not read until the state is first used. So a script that never uses the state
    /// pays nothing, and `store copy` can restore a file that cannot be read.
    pub fn open(location: &str, recovery: Option<&Path>, cancel: &Arc<AtomicBool>) -> Result<Self> {
        let mut workspace = Self::on(location::open(location, cancel)?, recovery);
        workspace.location = location.into();
        workspace.autosave = location::is_server(location);
        Ok(workspace)
    }

    fn on(store: Box<dyn Store>, recovery: Option<&Path>) -> Self {
        Self {
            recovery: recovery.map(|folder| Recovery::new(folder, &store.identity())),
            store: Some(store),
            is_stale: true,
            ..Self::default()
        }
    }

    /// Empty, throwaway state to use in place of this.
    pub fn scratch(&self) -> Self {
        Self { ledger: self.ledger.stand_in(), ..Self::default() }
    }

    pub fn store_name(&self) -> Option<String> {
        self.store.as_ref().map(|store| store.name())
    }

    /// Like `store_name`, but with the absolute path for a file.
    pub fn whereabouts(&self) -> Option<String> {
        let name = self.store_name()?;
        let path = std::path::absolute(&name).ok().filter(|_| !location::is_server(&self.location));
        Some(path.map_or(name, |path| path.display().to_string()))
    }

    fn heading(&self) -> Option<&StoreHeading> {
        self.store.as_ref()?.heading()
    }

    pub fn store_exists(&self) -> bool {
        self.heading().is_some()
    }

    /// Whether the file is the store, or one that is kept beside it.
    pub fn is_stored_at(&self, path: &Path) -> bool {
        self.store.as_ref().is_some_and(|store| toml::is_part_of(&store.identity(), path))
    }

    pub fn has_unsaved(&mut self) -> bool {
        self.store.is_some() && self.ledger.has_unsaved()
    }

    pub fn save_has_failed(&self) -> bool {
        self.save_has_failed
    }

    /// Whether it is unknown if the latest save took effect.
    pub fn is_in_doubt(&self) -> bool {
        self.attempt.is_some()
    }

    /// Makes the next use of the state see the latest that is stored.
    pub fn make_stale(&mut self) {
        self.is_stale = true;
    }

    pub fn has_conflicts(&self) -> bool {
        !self.ledger.conflicts().is_empty()
    }

    /// With autosave, makes the next use of the state see the latest that is stored.
    pub fn expire(&mut self) {
        self.is_stale |= self.autosave || std::mem::take(&mut self.is_replaced);
    }

    /// The state, for use of anything but the lot, which may not be fully loaded.
    #[inline]
    pub fn state(&mut self) -> Result<&State> {
        if self.is_stale {
            self.take_in(Winner::Neither)?;
        }
        Ok(self.ledger.state())
    }

    /// Whether the store may have cars or customers that are not in memory yet.
    pub fn is_partial(&self) -> bool {
        self.store.as_ref().is_some_and(|store| store.heading().is_some() && !store.has_sent_all())
    }

    /// The whole lot. From a server, this fetches every car and customer that is not loaded yet.
    pub fn lot(&mut self) -> Result<&Lot> {
        self.fetch(Wanted::All)?;
        Ok(&self.ledger.state().lot)
    }

    /// The lot, with at least the cars whose whole VIN or stock number is `word`.
    pub fn lot_with(&mut self, word: &str) -> Result<&Lot> {
        self.state()?;
        if self.store.as_ref().is_some_and(|store| !store.has_sent_all()) {
            self.fetch(Wanted::Tagged(lot::tag(word)))?;
        }
        Ok(&self.ledger.state().lot)
    }

    /// The lot, with at least the car that has the highest stock number.
    pub fn lot_with_highest(&mut self) -> Result<&Lot> {
        let stored = self.fetch(Wanted::Highest)?;
        // If an unsaved edit has lowered that car's number, any other car may now be the highest.
        if stored.is_some_and(|stored| stored > self.ledger.state().lot.highest_stock_number()) {
            self.fetch(Wanted::All)?;
        }
        Ok(&self.ledger.state().lot)
    }

    /// The lot, with at least the customers who answer to this name or phone.
    pub fn lot_with_customer(&mut self, name: &Label) -> Result<&Lot> {
        self.fetch(Wanted::Called(name))?;
        Ok(&self.ledger.state().lot)
    }

    /// Fetches the customers whom a car names, and any customers to whom they have been joined.
    pub fn fetch_customers_of(&mut self, car: &Car) -> Result<()> {
        if !self.is_partial() {
            return Ok(());
        }
        let mut asked = Vec::<Id>::new();
        loop {
            let customers = &self.ledger.state().lot.customers;
            let missing = car
                .customers()
                .filter_map(|id| customers.resolve(id).map_or(Some(id), |it| it.joined_to));
            let start = asked.len();
            let missing: Vec<_> = missing.filter(|id| !asked.contains(id)).collect();
            asked.extend(missing);
            if asked.len() == start {
                return Ok(());
            }
            self.fetch(Wanted::Customers(&asked[start..]))?;
        }
    }

    /// Loads the `wanted` records, if the store has not sent everything. Returns the stored stock
    /// number of the first car fetched.
    fn fetch(&mut self, wanted: Wanted) -> Result<Option<StockNumber>> {
        self.state()?;
        let Some(store) = self.store.as_mut().filter(|store| !store.has_sent_all()) else {
            return Ok(None);
        };
        let mut fetched = store.fetch(wanted, &Lot::default())?;
        let car_of = |it: &Fetched| {
            if let StoredRecord::Car(car) = &it.record { Some(car.clone()) } else { None }
        };
        let first = fetched.first().and_then(car_of).and_then(|car| StockNumber::of(&car));
        // Skip a newly saved car that shares a tag with a car in memory. It may conflict, so it
        // must arrive through a merge.
        let lot = &self.ledger.state().lot;
        let is_here = |car: Arc<Car>| {
            car.tags().into_iter().flatten().any(|tag| lot.tagged(tag).next().is_some())
        };
        fetched.retain(|it| it.is_unsent && !(it.is_newer && car_of(it).is_some_and(is_here)));
        for Fetched { key, record, .. } in fetched {
            self.ledger.fill_in(&key, record);
        }
        Ok(first)
    }

    /// Calls `take` with each history row, up to the latest save that has been merged in. Returns a
    /// warning if some rows are missing.
    pub fn history(&mut self, rows: HistoryFilter, take: Sink) -> Result<Option<String>> {
        self.state()?;
        self.store.as_mut().map_or(Ok(None), |store| store.history(rows, take))
    }
}
