//! The one way to the server. It leaves no state in the session (no named statement, plain `SET`
//! or session lock), since a pooler gives each transaction whichever session is free.

use super::Fault;
use super::address::Address;
use super::wait::Waiter;
use crate::error::{Error, Result};
use crate::store::PATIENCE;
use futures_util::TryStreamExt;
use futures_util::future::{Either, select};
use std::cell::Cell;
use std::pin::{Pin, pin};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};
use tokio_postgres::types::{ToSql, Type};
use tokio_postgres::{Client, Row};

/// How long the server may keep silent in the middle of a statement.
const SILENCE: Duration = Duration::from_secs(30);

/// The values of `$1`, `$2` and so on.
pub type Parameters<'a> = &'a [(&'a (dyn ToSql + Sync), Type)];

/// What moves a client's bytes. It ends when the connection does.
pub type Driver = Pin<Box<dyn Future<Output = Result<(), tokio_postgres::Error>>>>;

/// A server, which is connected to whenever need be.
pub struct Connection {
    address: Address,
    link: Option<Link>,
    waiter: Rc<Waiter>,
}

impl Connection {
    /// Any wait ends once `cancel` is set.
    pub fn new(url: &str, cancel: Arc<AtomicBool>) -> Result<Self> {
        Ok(Self { address: Address::parse(url)?, link: None, waiter: Waiter::new(cancel)?.into() })
    }

    /// The URL without its password and options.
    pub fn name(&self) -> &str {
        &self.address.name
    }

    pub fn in_transaction(&self) -> bool {
        self.link.as_ref().is_some_and(|link| link.in_transaction)
    }

    /// Runs `request`; if that fails, any transaction is over. A request that starts outside a
    /// transaction must be safe to repeat: a connection that broke while idle is replaced unnoticed.
    pub fn ask<T>(&mut self, mut request: impl FnMut(&mut Link) -> Result<T, Fault>) -> Result<T> {
        self.waiter.begin_request();
        let mut may_repeat = self.link.is_some() && !self.in_transaction();
        loop {
            let mut link = match self.link.take() {
                Some(link) => link,
                None => self.connect()?,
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

    fn connect(&self) -> Result<Link> {
        let (client, driver) = self.address.connect(&self.waiter)?;
        let waiter = self.waiter.clone();
        Ok(Link { client, driver, waiter, silence: SILENCE, in_transaction: false })
    }
}

#[derive(Clone, Copy)]
pub enum Transaction {
    /// Reads one state of the store throughout.
    Snapshot,
    /// Whatever the server's default, each statement sees what was committed before it.
    Write,
}

/// An open connection.
pub struct Link {
    client: Client,
    driver: Driver,
    waiter: Rc<Waiter>,
    silence: Duration,
    in_transaction: bool,
}

impl Link {
    /// Opens a transaction and runs the statements `first` in it, in one round trip.
    pub fn begin(&mut self, transaction: Transaction, first: &str) -> Result<(), Fault> {
        let isolation = match transaction {
            Transaction::Snapshot => "REPEATABLE READ READ ONLY",
            Transaction::Write => "READ COMMITTED",
        };
        self.in_transaction = true;
        // These bound the wait for a lock, and how long a writer that vanished can hold one.
        self.batch(&format!(
            "BEGIN ISOLATION LEVEL {isolation}; SET LOCAL lock_timeout = {}; \
             SET LOCAL idle_in_transaction_session_timeout = '60s'; {first}",
            PATIENCE.as_millis()
        ))
    }

    pub fn commit(&mut self) -> Result<(), Fault> {
        self.in_transaction = false;
        self.batch("COMMIT")
    }

    pub fn roll_back(&mut self) -> Result<(), Fault> {
        self.in_transaction = false;
        self.batch("ROLLBACK")
    }

    /// Runs statements that have no parameters, and drops their rows.
    pub fn batch(&mut self, sql: &str) -> Result<(), Fault> {
        self.run(async |client, _| Ok(client.batch_execute(sql).await?))
    }

    pub fn query(&mut self, sql: &str, parameters: Parameters) -> Result<Vec<Row>, Fault> {
        let mut rows = Vec::new();
        self.each_row(sql, parameters, |row| {
            rows.push(row);
            Ok(())
        })?;
        Ok(rows)
    }

    pub fn query_one(&mut self, sql: &str, parameters: Parameters) -> Result<Row, Fault> {
        let rows = self.query(sql, parameters)?;
        let [row] = <[Row; 1]>::try_from(rows).map_err(|rows| {
            Error::new(format!("`{sql}` should give one row, but gave {}", rows.len()))
        })?;
        Ok(row)
    }

    /// Hands over each row as it comes, so that they are never all in memory.
    pub fn each_row(
        &mut self,
        sql: &str,
        parameters: Parameters,
        mut take: impl FnMut(Row) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        self.run(async |client, progress| {
            let mut rows = pin!(client.query_typed_raw(sql, parameters.iter().cloned()).await?);
            while let Some(row) = rows.try_next().await? {
                progress.set(progress.get() + 1);
                take(row)?;
            }
            Ok(())
        })
    }

    /// Allows twenty times the usual silence, for statements that rewrite whole tables.
    pub fn patiently<T>(&mut self, request: impl FnOnce(&mut Self) -> T) -> T {
        let usual = self.silence;
        self.silence = usual.saturating_mul(20);
        let answer = request(self);
        self.silence = usual;
        answer
    }

    fn run<T>(
        &mut self,
        statement: impl AsyncFnOnce(&Client, &Cell<u64>) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let progress = Cell::new(0);
        let statement = pin!(statement(&self.client, &progress));
        self.waiter.wait(self.silence, || progress.get(), async {
            match select(statement, &mut self.driver).await {
                Either::Left((answer, _)) => answer,
                Either::Right((end, statement)) => {
                    // Without its driver the statement gets what has come for it, and then fails.
                    self.driver = Box::pin(std::future::pending());
                    match (statement.await, end) {
                        (Err(Fault::Lost(_)), Err(cause)) => {
                            Err(Fault::Lost(Fault::from(cause).to_string()))
                        }
                        (answer, _) => answer,
                    }
                }
            }
        })
    }
}
