//! A real store whose commits go wrong on request.

use crate::domain::lot::Lot;
use crate::error::{Error, Result};
use crate::state::Incoming;
use crate::state::history::HistoryFilter;
use crate::store::{Fetched, Receipt, Save, Sink, Store, StoreHeading, Wanted};
use std::cell::RefCell;
use std::rc::Rc;

#[derive(Clone, Copy, Debug)]
pub struct CommitFault {
    /// Whether the commit reaches the store.
    pub lands: bool,
    pub sequel: Sequel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sequel {
    /// The answer is lost, but the store can be asked at once.
    Blip,
    /// The store cannot be asked until a later statement.
    Outage,
    Crash,
}

#[derive(Default)]
pub struct Control {
    pub fault: Option<CommitFault>,
    pub is_away: bool,
    /// Whether a commit has been asked for.
    pub committing: bool,
}

pub struct Faulty {
    pub store: Box<dyn Store>,
    pub control: Rc<RefCell<Control>>,
}

impl Store for Faulty {
    fn name(&self) -> String {
        self.store.name()
    }

    fn identity(&self) -> String {
        self.store.identity()
    }

    fn heading(&self) -> Option<&StoreHeading> {
        self.store.heading()
    }

    fn has_sent_all(&self) -> bool {
        self.store.has_sent_all()
    }

    fn fetch_changes(&mut self, like: &Lot) -> Result<Incoming> {
        self.store.fetch_changes(like)
    }

    fn fetch(&mut self, wanted: Wanted, like: &Lot) -> Result<Vec<Fetched>> {
        self.store.fetch(wanted, like)
    }

    fn lock(&mut self) -> Result<()> {
        self.store.lock()
    }

    fn unlock(&mut self) {
        self.store.unlock();
    }

    fn commit(&mut self, save: Save) -> Result<()> {
        let mut control = self.control.borrow_mut();
        control.committing = true;
        let Some(CommitFault { lands, sequel }) = control.fault else {
            return self.store.commit(save);
        };
        if lands {
            self.store.commit(save)?;
        }
        if sequel == Sequel::Crash {
            std::panic::resume_unwind(Box::new(sequel));
        }
        control.is_away = sequel == Sequel::Outage;
        Err(Error::new("no answer"))
    }

    fn holds(&mut self, receipt: Receipt) -> Result<bool> {
        if self.control.borrow().is_away {
            Err(Error::new("away"))
        } else {
            self.store.holds(receipt)
        }
    }

    fn history(&mut self, rows: HistoryFilter, take: Sink) -> Result<Option<String>> {
        self.store.history(rows, take)
    }
}

impl CommitFault {
    /// Parses words such as `landed crash`.
    pub fn named(words: &str) -> Self {
        let sequel = match words.split_once(' ').map(|(_, sequel)| sequel) {
            Some("blip") => Sequel::Blip,
            Some("outage") => Sequel::Outage,
            Some("crash") => Sequel::Crash,
            _ => panic!("there is no step [{words}]"),
        };
        Self { lands: words.starts_with("landed"), sequel }
    }
}
