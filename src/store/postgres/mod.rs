//! The store as tables on a PostgreSQL server.

mod address;
mod tables;
mod tls;

use super::{News, PATIENCE, Receipt, Store, check_version};
use crate::error::{Error, Result};
use crate::state::{Entry, State};
use address::Address;
use postgres::Client;
use postgres::error::SqlState;
use std::time::{Duration, Instant};

/// An error from the server, or about what it holds.
enum Fault {
    Server(postgres::Error),
    Data(Error),
}

impl From<postgres::Error> for Fault {
    fn from(error: postgres::Error) -> Self {
        Self::Server(error)
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Data(error)
    }
}

pub struct Server {
    address: Address,
    client: Option<Client>,
    /// Whether a transaction that holds the writers' lock is open.
    locked: bool,
    /// The revision that `news` has reported up to.
    revision: Option<i64>,
    has_all_cars: bool,
}

impl Server {
    pub fn connect(url: &str) -> Result<Self> {
        let address = Address::parse(url)?;
        let mut server =
            Self { address, client: None, locked: false, revision: None, has_all_cars: false };
        server.ask(tables::prepare)?;
        Ok(server)
    }

    /// Runs `query`, connecting first if need be. Outside a save it is safe to repeat, so a
    /// connection that broke while idle is replaced unnoticed.
    fn ask<T>(&mut self, query: impl Fn(&mut Client) -> Result<T, Fault>) -> Result<T> {
        let mut may_repeat = self.client.is_some() && !self.locked;
        loop {
            let mut client = match self.client.take() {
                Some(client) => client,
                None => self.address.connect()?,
            };
            let fault = match query(&mut client) {
                Ok(answer) => {
                    self.client = Some(client);
                    return Ok(answer);
                }
                Err(fault) => fault,
            };
            // Dropping the client ends any transaction, whatever state it is in.
            self.locked = false;
            let name = &self.address.name;
            return Err(match fault {
                Fault::Data(error) => error.context(format!("cannot use the store {name}")),
                Fault::Server(error) if !is_lost(&error) => {
                    Error::new(format!("the store {name} refused: {}", explain(&error)))
                }
                Fault::Server(_) if std::mem::take(&mut may_repeat) => continue,
                Fault::Server(error) => {
                    Error::new(format!("lost the connection to {name}: {}", explain(&error)))
                }
            });
        }
    }
}

fn is_lost(error: &postgres::Error) -> bool {
    // Class 57P is a server that is shutting down or has crashed.
    error.code().is_none_or(|code| {
        code.code().starts_with("57P") || *code == SqlState::IDLE_IN_TRANSACTION_SESSION_TIMEOUT
    })
}

/// The crate's own messages, such as "db error", say little without their causes.
fn explain(error: &postgres::Error) -> String {
    match (error.as_db_error(), std::error::Error::source(error)) {
        (Some(refusal), _) if *refusal.code() == SqlState::LOCK_NOT_AVAILABLE => {
            format!("another writer has held the lock for {} seconds", PATIENCE.as_secs())
        }
        (Some(refusal), _) => refusal.message().into(),
        (None, Some(cause)) => format!("{error}: {cause}"),
        (None, None) => error.to_string(),
    }
}

impl Store for Server {
    fn name(&self) -> String {
        self.address.name.clone()
    }

    fn exists(&self) -> bool {
        true
    }

    fn news(&mut self) -> Result<News> {
        let (known, locked) = (self.revision, self.locked);
        let (revision, entries) = self.ask(|client| {
            let (version, mut revision) = tables::heading(client)?;
            check_version(version)?;
            if Some(revision) == known {
                return Ok((revision, Vec::new()));
            } else if Some(revision) < known {
                let error = Error::new("it has gone back to an earlier state, as after a restore");
                return Err(error.help("start oddlot again").into());
            } else if locked {
                return Ok((revision, tables::changes(client, known)?));
            }
            client.batch_execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")?;
            (_, revision) = tables::heading(client)?;
            let entries = tables::changes(client, known)?;
            client.batch_execute("COMMIT")?;
            Ok((revision, entries))
        })?;
        self.revision = Some(revision);
        Ok(News::Changed(entries))
    }

    fn cars(&mut self, word: Option<&str>) -> Result<Vec<Entry>> {
        if self.has_all_cars {
            return Ok(Vec::new());
        }
        let cars = self.ask(|client| tables::cars(client, word))?;
        self.has_all_cars = word.is_none();
        Ok(cars)
    }

    fn lock(&mut self) -> Result<()> {
        self.ask(|client| Ok(client.batch_execute(tables::LOCK)?))?;
        self.locked = true;
        Ok(())
    }

    fn unlock(&mut self) {
        if self.locked {
            // If this fails the connection is dropped, which unlocks too.
            let _ = self.ask(|client| Ok(client.batch_execute("ROLLBACK")?));
            self.locked = false;
        }
    }

    fn commit(&mut self, _: &State, changed: &[Entry], receipt: Receipt) -> Result<()> {
        let revision = self.revision.unwrap_or(0) + 1;
        self.ask(|client| {
            tables::write(client, changed, revision, receipt)?;
            Ok(client.batch_execute("COMMIT")?)
        })?;
        (self.revision, self.locked) = (Some(revision), false);
        Ok(())
    }

    /// Waits a while for a server that is restarting, since the answer cannot be guessed.
    fn holds(&mut self, receipt: Receipt) -> Result<bool> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            match self.ask(|client| tables::has_receipt(client, receipt)) {
                Err(_) if Instant::now() < deadline => {
                    std::thread::sleep(Duration::from_millis(200))
                }
                answer => return answer,
            }
        }
    }
}
