//! The connection to a PostgreSQL server. Every request goes through `Connection`.
//!
//! These must stay true:
//!
//! - No state is left in the session: no named statement, plain `SET` or session lock. A pooler
//!   gives each transaction whichever session is free.
//! - Every wait has a time limit, and Ctrl-C ends it.
//! - No message or store name shows any part of a password.
//! - psql's options are read as psql reads them. An option that oddlot cannot honour is refused by
//!   name.

mod address;
mod binding;
mod dial;
mod handshake;
mod keywords;
mod link;
mod options;
mod tls;
mod url;
mod wait;

pub use link::{Bindings, Link, TransactionKind};

use super::Fault;
use crate::error::{Error, Result};
use crate::store::PATIENCE;
use address::ServerAddress;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};
use wait::Waiter;

/// A connection that is opened when it is first needed, and opened again after it breaks.
pub struct Connection {
    address: ServerAddress,
    link: Option<Link>,
    waiter: Rc<Waiter>,
}

impl Connection {
    /// Any wait ends once `cancel` is set.
    pub fn new(url: &str, cancel: Arc<AtomicBool>) -> Result<Self> {
        Ok(Self {
            address: ServerAddress::parse(url)?,
            link: None,
            waiter: Waiter::new(cancel)?.into(),
        })
    }

    /// The store's name, which is shown in messages and identifies its files of unsaved work.
    pub fn name(&self) -> &str {
        &self.address.name
    }

    pub fn in_transaction(&self) -> bool {
        self.link.as_ref().is_some_and(Link::in_transaction)
    }

    /// Runs `request`. If it fails, any open transaction is over.
    ///
    /// A request that starts outside a transaction must be safe to repeat. The connection may have
    /// broken while idle, and the request is then run once more on a new connection.
    pub fn ask<T>(&mut self, mut request: impl FnMut(&mut Link) -> Result<T, Fault>) -> Result<T> {
        self.waiter.begin_request();
        let mut may_repeat = self.link.is_some() && !self.in_transaction();
        loop {
            let mut link = match self.link.take() {
                Some(link) => link,
                None => dial::dial(&self.address, &self.waiter)?,
            };
            // After a fault the link is dropped, which ends any transaction on it.
            match request(&mut link) {
                Ok(answer) => {
                    self.link = Some(link);
                    return Ok(answer);
                }
                Err(Fault::Lost(_)) if may_repeat => may_repeat = false,
                Err(fault) => return Err(fault.into_error(self.name())),
            }
        }
    }

    /// Like `ask`, but keeps trying for a while, as a server may be restarting.
    pub fn insist<T>(
        &mut self,
        mut request: impl FnMut(&mut Link) -> Result<T, Fault>,
    ) -> Result<T> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            match self.ask(&mut request) {
                Err(_) if self.waiter.is_cancelled() => return Err(Error::interrupted()),
                Err(_) if Instant::now() < deadline => {
                    std::thread::sleep(Duration::from_millis(200));
                }
                answer => return answer,
            }
        }
    }
}
