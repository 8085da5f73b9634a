//! Running statements on an open connection.

use super::Fault;
use super::wait::{Traffic, Waiter};
use crate::error::Error;
use crate::store::PATIENCE;
use futures_util::future::{Either, select};
use futures_util::stream::FuturesUnordered;
use futures_util::{StreamExt, TryStreamExt};
use std::pin::{Pin, pin};
use std::rc::Rc;
use std::time::Duration;
use tokio_postgres::types::{ToSql, Type};
use tokio_postgres::{Client, Row};

/// The values of `$1`, `$2` and so on.
pub type Bindings<'a> = &'a [(&'a (dyn ToSql + Sync), Type)];

/// The future that does a client's I/O. It ends when the connection does.
type Driver = Pin<Box<dyn Future<Output = ConnectionResult>>>;

type ConnectionResult = Result<(), tokio_postgres::Error>;

#[derive(Clone, Copy)]
pub enum TransactionKind {
    /// Reads one state of the store throughout.
    Snapshot,
    /// Each statement sees everything committed before it, whatever the server's default isolation.
    Write,
}

pub struct Link {
    client: Client,
    driver: Driver,
    traffic: Traffic,
    waiter: Rc<Waiter>,
    /// How long the server may keep silent in the middle of a statement.
    silence: Duration,
    in_transaction: bool,
}

impl Link {
    pub(super) fn new(
        (client, mut connection): (
            Client,
            impl Future<Output = ConnectionResult> + Unpin + 'static,
        ),
        waiter: &Rc<Waiter>,
        silence: Duration,
    ) -> Self {
        let traffic = Traffic::default();
        let polls = traffic.clone();
        // Inside its own `FuturesUnordered`, the connection is polled only when it has work to do.
        // Counting the polls then tells a slow server from one that has stopped.
        let mut alone = FuturesUnordered::from_iter([std::future::poll_fn(move |task| {
            polls.update(|count| count + 1);
            Pin::new(&mut connection).poll(task)
        })]);
        let driver = Box::pin(async move { alone.next().await.unwrap_or(Ok(())) });
        Self { client, driver, traffic, waiter: waiter.clone(), silence, in_transaction: false }
    }

    pub(super) fn in_transaction(&self) -> bool {
        self.in_transaction
    }

    /// Opens a transaction and runs the statements `first` in it, in one round trip.
    pub fn begin(&mut self, transaction: TransactionKind, first: &str) -> Result<(), Fault> {
        let isolation = match transaction {
            TransactionKind::Snapshot => "REPEATABLE READ READ ONLY",
            TransactionKind::Write => "READ COMMITTED",
        };
        self.in_transaction = true;
        // These timeouts limit the wait for a lock, and how long a vanished writer can hold one.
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
        self.run(async |client| Ok(client.batch_execute(sql).await?))
    }

    pub fn query(&mut self, sql: &str, parameters: Bindings) -> Result<Vec<Row>, Fault> {
        let mut rows = Vec::new();
        self.each_row(sql, parameters, |row| {
            rows.push(row);
            Ok(())
        })?;
        Ok(rows)
    }

    pub fn query_one(&mut self, sql: &str, parameters: Bindings) -> Result<Row, Fault> {
        let rows = self.query(sql, parameters)?;
        let [row] = <[Row; 1]>::try_from(rows).map_err(|rows| {
            Error::new(format!("`{sql}` should give one row, but gave {}", rows.len()))
        })?;
        Ok(row)
    }

    /// Calls `take` with each row as it arrives, so that the rows are never all in memory.
    pub fn each_row(
        &mut self,
        sql: &str,
        parameters: Bindings,
        mut take: impl FnMut(Row) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        self.run(async |client| {
            let mut rows = pin!(client.query_typed_raw(sql, parameters.iter().cloned()).await?);
            while let Some(row) = rows.try_next().await? {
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
        statement: impl AsyncFnOnce(&Client) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let statement = pin!(statement(&self.client));
        self.waiter.wait(self.silence, Some(&self.traffic), async {
            match select(statement, &mut self.driver).await {
                Either::Left((answer, _)) => answer,
                Either::Right((end, statement)) => {
                    // The connection has ended. The statement can still read the replies that have
                    // arrived, and fails after those.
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
