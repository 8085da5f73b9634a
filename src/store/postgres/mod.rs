//! The store as tables on a PostgreSQL server.

mod address;
mod connection;
mod fault;
mod tables;
mod tls;
mod wait;

use super::{News, Receipt, Store, check_version};
use crate::error::{Error, Result};
use crate::state::{Entry, State};
use connection::{Connection, Link, Transaction};
use fault::Fault;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub struct Server {
    connection: Connection,
    /// The revision that `news` has reported up to.
    revision: Option<i64>,
    has_all_cars: bool,
}

impl Server {
    pub fn connect(url: &str, cancel: Arc<AtomicBool>) -> Result<Self> {
        let mut connection = Connection::new(url, cancel)?;
        connection.ask(tables::prepare)?;
        Ok(Self { connection, revision: None, has_all_cars: false })
    }
}

impl Store for Server {
    fn name(&self) -> String {
        self.connection.name().into()
    }

    fn exists(&self) -> bool {
        true
    }

    fn news(&mut self) -> Result<News> {
        let (known, locked) = (self.revision, self.connection.in_transaction());
        let (revision, entries) = self.connection.ask(|link| {
            let (version, mut revision) = tables::heading(link)?;
            check_version(version)?;
            if Some(revision) == known {
                return Ok((revision, Vec::new()));
            } else if Some(revision) < known {
                let error = Error::new("it has gone back to an earlier state, as after a restore");
                return Err(error.help("start oddlot again").into());
            } else if locked {
                return Ok((revision, tables::changes(link, known)?));
            }
            link.begin(Transaction::Snapshot, "")?;
            (_, revision) = tables::heading(link)?;
            let entries = tables::changes(link, known)?;
            link.commit()?;
            Ok((revision, entries))
        })?;
        self.revision = Some(revision);
        Ok(News::Changed(entries))
    }

    fn cars(&mut self, word: Option<&str>) -> Result<Vec<Entry>> {
        if self.has_all_cars {
            return Ok(Vec::new());
        }
        let cars = self.connection.ask(|link| tables::cars(link, word))?;
        self.has_all_cars = word.is_none();
        Ok(cars)
    }

    fn lock(&mut self) -> Result<()> {
        self.connection.ask(tables::lock)
    }

    fn unlock(&mut self) {
        if self.connection.in_transaction() {
            // If this fails the connection is dropped, which unlocks too.
            let _ = self.connection.ask(Link::roll_back);
        }
    }

    fn commit(&mut self, _: &State, changed: &[Entry], receipt: Receipt) -> Result<()> {
        let revision = self.revision.unwrap_or(0) + 1;
        self.connection.ask(|link| {
            tables::write(link, changed, revision, receipt)?;
            link.commit()
        })?;
        self.revision = Some(revision);
        Ok(())
    }

    /// Waits a while for a server that is restarting, since the answer cannot be guessed.
    fn holds(&mut self, receipt: Receipt) -> Result<bool> {
        self.connection.insist(|link| tables::has_receipt(link, receipt))
    }
}
