//! The one way to the server. It leaves no state in the session (no named statement, plain `SET`
//! or session lock), since a pooler gives each transaction whichever session is free.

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

/// A server, which is connected to whenever need be.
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

    /// What the store is called in messages, and what its unsaved work is filed under.
    pub fn name(&self) -> &str {
        &self.address.name
    }

    pub fn in_transaction(&self) -> bool {
        self.link.as_ref().is_some_and(Link::in_transaction)
    }

    /// Runs `request`; if that fails, any transaction is over. A request that starts outside a
    /// transaction must be safe to repeat: a connection that broke while idle is replaced unnoticed.
    pub fn ask<T>(&mut self, mut request: impl FnMut(&mut Link) -> Result<T, Fault>) -> Result<T> {
        self.waiter.begin_request();
        let mut may_repeat = self.link.is_some() && !self.in_transaction();
        loop {
            let mut link = match self.link.take() {
                Some(link) => link,
                None => dial::dial(&self.address, &self.waiter)?,
            };
            // On a fault the link is dropped, which ends its transaction in whatever state.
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
