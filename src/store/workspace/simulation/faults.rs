//! A real store whose commits go wrong on request.

use super::snapshot::{self, Snapshot};
use crate::error::{Error, Result};
use crate::store::{Fetched, History, News, Receipt, Save, Store};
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
    /// The state that the latest commit set out to store.
    pub committing: Option<Snapshot>,
}

pub struct Faulty {
    pub store: Box<dyn Store>,
    pub control: Rc<RefCell<Control>>,
}

impl Store for Faulty {
    fn name(&self) -> String {
        self.store.name()
    }

    fn version(&self) -> Option<i64> {
        self.store.version()
    }

    fn news(&mut self) -> Result<News> {
        self.store.news()
    }

    fn fetch(&mut self, tag: Option<u64>) -> Result<Vec<Fetched>> {
        self.store.fetch(tag)
    }

    fn lock(&mut self) -> Result<()> {
        self.store.lock()
    }

    fn unlock(&mut self) {
        self.store.unlock();
    }

    fn commit(&mut self, save: &Save) -> Result<()> {
        let mut control = self.control.borrow_mut();
        control.committing = Some(snapshot::take(save.state));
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

    fn history(&mut self) -> Result<History> {
        self.store.history()
    }
}
