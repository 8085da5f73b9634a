//! The state in memory, and its dealings with the store.

mod copy;
mod rescue;
mod saving;
#[cfg(test)]
mod simulation;

pub use copy::Survey;

use super::recovery::Recovery;
use super::{Cars, Fetched, Heading, Receipt, Sink, Store, location, toml};
use crate::domain::Winner;
use crate::domain::lot::{self, Day, Lot, StockNumber};
use crate::error::{Error, Result};
use crate::state::history::Rows;
use crate::state::{Key, Ledger, Record, State};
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
    /// Whom the history names, in place of `ODDLOT_USER` or the login name.
    pub user: Option<String>,
    /// The day that the history gives, in place of the clock's date and time.
    pub today: Option<Day>,
    /// Whether the store must be asked for its changes before the state is next used.
    is_stale: bool,
    /// Whether it will be so from the next statement on, even without autosave.
    is_replaced: bool,
    /// Why the store could not be opened, until a command has met that or worked round it.
    pub unreported: Option<Error>,
    save_has_failed: bool,
    /// A save that may or may not have taken effect.
    attempt: Option<Receipt>,
    recovery: Option<Recovery>,
}

impl Workspace {
    /// With a `recovery` folder, unsaved work is copied there after each change. Setting `cancel`
    /// ends any wait for the store. A file that cannot be read is refused at each use of the
    /// state, not here, so that `store copy` can restore it.
    pub fn open(location: &str, recovery: Option<&Path>, cancel: &Arc<AtomicBool>) -> Result<Self> {
        let mut workspace = Self::on(location::open(location, cancel)?, recovery);
        workspace.location = location.into();
        workspace.autosave = location::is_server(location);
        match workspace.take_in(Winner::Neither) {
            Err(error) if workspace.autosave => Err(error),
            outcome => Ok(Self { unreported: outcome.err(), ..workspace }),
        }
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

    /// The same, with the folder of a file.
    pub fn whereabouts(&self) -> Option<String> {
        let name = self.store_name()?;
        let path = std::path::absolute(&name).ok().filter(|_| !location::is_server(&self.location));
        Some(path.map_or(name, |path| path.display().to_string()))
    }

    fn heading(&self) -> Option<&Heading> {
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

    /// Whether the latest save failed.
    pub fn save_has_failed(&self) -> bool {
        self.save_has_failed
    }

    pub fn has_conflicts(&self) -> bool {
        !self.ledger.conflicts().is_empty()
    }

    /// With autosave, makes the next use of the state see the latest that is stored.
    pub fn expire(&mut self) {
        self.is_stale |= self.autosave || std::mem::take(&mut self.is_replaced);
    }

    /// The state, to use anything but the lot.
    pub fn state(&mut self) -> Result<&State> {
        if self.is_stale {
            self.take_in(Winner::Neither)?;
        }
        Ok(self.ledger.state())
    }

    /// The whole lot.
    pub fn lot(&mut self) -> Result<&Lot> {
        self.fetch(Cars::All)?;
        Ok(&self.ledger.state().lot)
    }

    /// The lot, with at least the cars whose whole VIN or stock number is `word`.
    pub fn lot_with(&mut self, word: &str) -> Result<&Lot> {
        self.fetch(Cars::Tagged(lot::tag(word)))?;
        Ok(&self.ledger.state().lot)
    }

    /// The lot, with at least the car that has the highest stock number.
    pub fn lot_with_highest(&mut self) -> Result<&Lot> {
        let stored = self.fetch(Cars::Highest)?;
        // If we have just given that car a lower number, any other may be the highest.
        if stored.is_some_and(|stored| stored > self.ledger.state().lot.highest_stock_number()) {
            self.fetch(Cars::All)?;
        }
        Ok(&self.ledger.state().lot)
    }

    /// Returns the stock number of the first car, as it is stored.
    fn fetch(&mut self, cars: Cars) -> Result<Option<StockNumber>> {
        self.state()?;
        let Some(store) = &mut self.store else { return Ok(None) };
        let mut fetched = store.fetch_cars(cars, &Lot::default())?;
        let first = fetched.first().and_then(|first| StockNumber::new(first.car.stock.as_str()));
        // What may clash with something here must come by way of a merge.
        let lot = &self.ledger.state().lot;
        let is_here = |tag| lot.tagged(tag).next().is_some();
        fetched.retain(|it| {
            it.is_unsent && !(it.is_newer && it.car.tags().into_iter().flatten().any(is_here))
        });
        for Fetched { id, car, .. } in fetched {
            self.ledger.fill_in(&Key::Car(id), Record::Car(car));
        }
        Ok(first)
    }

    /// Gives `take` the saved changes, as far as they have been taken in. Says so if some are
    /// missing.
    pub fn history(&mut self, rows: Rows, take: Sink) -> Result<Option<String>> {
        self.state()?;
        self.store.as_mut().map_or(Ok(None), |store| store.history(rows, take))
    }
}
