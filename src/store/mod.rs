//! Saving and loading the state, in a TOML file or on a PostgreSQL server.
//!
//! These must stay true for every kind of store:
//!
//! - A save replays our statements on whatever is stored now. `Workspace` does that; a `Store` only
//!   reads, locks and writes.
//! - A commit stores its records, their history and its `Receipt` together, or stores nothing.
//! - If the outcome of a commit is unknown, asking the store for the receipt settles it, so no
//!   change is applied twice.
//! - A store that has lost a save which this program saw is refused.
//! - No message shows a password.

mod location;
mod migrate;
#[cfg(feature = "postgres")]
mod postgres;
mod recovery;
mod toml;
mod workspace;

#[cfg(any(fuzzing, test))]
pub use self::toml::{from_toml, to_toml};
pub use location::is_file_of;
pub use recovery::Orphan;
pub use workspace::{StoreSurvey, Workspace};

use crate::domain::Id;
use crate::domain::lot::{Car, Label, Lot, StockNumber};
use crate::error::{Error, Result};
use crate::formats::disk::access::Access;
use crate::state::history::{HistoryEvent, HistoryFilter};
use crate::state::{Incoming, Key, RecordDifference, State, StoredRecord};
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

/// How long a writer waits for the store's lock.
const PATIENCE: Duration = Duration::from_secs(10);

trait Store {
    /// The store's name for messages. It never contains a password.
    fn name(&self) -> String;

    /// Text that identifies the store, whatever the current folder is.
    fn identity(&self) -> String {
        self.name()
    }

    /// The heading as of the latest `fetch_changes` or `commit`. `None` if nothing has been saved
    /// there.
    fn heading(&self) -> Option<&StoreHeading>;

    /// Fetches the changes stored since the last call. On the first call, a server leaves out the
    /// cars and the customers. A car that is unchanged from `like` shares its memory, so that
    /// reading a store again takes little memory.
    fn fetch_changes(&mut self, like: &Lot) -> Result<Incoming>;

    /// Whether every car and every customer has been fetched.
    fn has_sent_all(&self) -> bool;

    /// Fetches cars or customers on demand, from a store that has not sent them all.
    fn fetch(&mut self, _: Wanted, _like: &Lot) -> Result<Vec<Fetched>> {
        Ok(Vec::new())
    }

    /// The reason why the store can never hold these changes, or `None` if it can hold them.
    fn refusal(&mut self, _changes: &dyn Fn() -> Vec<RecordDifference>) -> Result<Option<Error>> {
        Ok(None)
    }

    /// Waits until no one else is writing, and keeps others out until `unlock`.
    fn lock(&mut self) -> Result<()>;

    fn unlock(&mut self);

    /// Stores the whole save in the current format, or else stores nothing.
    fn commit(&mut self, save: Save) -> Result<()>;

    /// Whether the commit with this receipt took effect.
    fn holds(&mut self, receipt: Receipt) -> Result<bool>;

    /// Calls `take` with each history row up to the save in `heading`, oldest first. Returns a
    /// warning if some rows are missing.
    fn history(&mut self, rows: HistoryFilter, take: Sink) -> Result<Option<String>>;

    /// Describes each problem in the store's own bookkeeping. The lot must have all the cars.
    fn check(&mut self, _: &Lot) -> Result<Vec<String>> {
        Ok(Vec::new())
    }

    /// Lets the store be read although it is older than its own history, as a backup is.
    fn accept_as_it_is(&mut self) {}

    /// Called after `fetch_changes` has failed with `reason`. Lets the next commit replace the
    /// damaged contents, and returns the path of a copy of them, if one was made.
    fn set_aside(&mut self, reason: Error) -> Result<Option<PathBuf>> {
        Err(reason)
    }

    fn access(&self) -> Option<Access> {
        None
    }
}

/// A store's own metadata.
#[derive(Clone, Debug, Default, PartialEq)]
struct StoreHeading {
    version: i64,
    /// The receipt of the latest save.
    receipt: Option<Receipt>,
    /// The highest retired stock number. Numbering continues above it, even if no car has it now.
    retired: Option<StockNumber>,
}

#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(not(feature = "postgres"), allow(dead_code))]
enum Wanted<'a> {
    /// Every car and every customer.
    All,
    /// The cars whose VIN or stock number has this tag.
    Tagged(u64),
    /// The car with the highest stock number.
    Highest,
    Customers(&'a [Id]),
    /// The customers who may answer to this name or phone.
    Called(&'a Label),
}

#[cfg_attr(not(feature = "postgres"), allow(dead_code))]
struct Fetched {
    key: Key,
    record: StoredRecord,
    /// Whether the store has not sent this record to the caller before.
    is_unsent: bool,
    /// Whether the record was saved after the latest `fetch_changes`, so that the next call will
    /// report it.
    is_newer: bool,
}

/// A callback that takes history rows one at a time, since there may be millions.
type Sink<'a> = &'a mut dyn FnMut(HistoryEvent) -> Result<()>;

type Events<'a> = &'a mut dyn FnMut(Sink) -> Result<()>;

struct Save<'a> {
    state: &'a State,
    /// How `state` differs from what is stored.
    changes: &'a [RecordDifference],
    events: Events<'a>,
    receipt: Receipt,
    /// The permissions to give a file store. With `None`, an existing file keeps its own.
    access: Option<Access>,
}

impl Save<'_> {
    fn heading(&self) -> StoreHeading {
        let retired = self.state.lot.retired().cloned();
        StoreHeading { version: migrate::VERSION, receipt: Some(self.receipt), retired }
    }
}

/// Passes the history rows to `write` in batches. The flag is true for the last batch, which is
/// written even if it is empty.
fn in_batches(
    events: Events,
    mut write: impl FnMut(&[HistoryEvent], bool) -> Result<()>,
) -> Result<()> {
    const SIZE: usize = 2000;
    let mut batch = Vec::new();
    events(&mut |event| {
        if batch.len() == SIZE {
            write(&batch, false)?;
            batch.clear();
        }
        batch.push(event);
        Ok(())
    })?;
    write(&batch, true)
}

/// Returns the version of the car in `like` if the two are equal, so that they share memory.
/// Otherwise returns `car`.
fn shared(id: Id, car: Arc<Car>, like: &Lot) -> Arc<Car> {
    like.shared(id).filter(|known| **known == car).cloned().unwrap_or(car)
}

fn gone_back() -> Error {
    Error::new("it has gone back: it lacks a save that it had while this program was running").help(
        "to keep what is here, `save --copy FILE`, leave, and restore FILE with `store copy`; to go \
         on from the store as it is now, start oddlot again",
    )
}

/// A random number that is stored with a save. Asking for it later tells whether the store has that
/// save.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Receipt(u64);

crate::domain::stored::as_text!(Receipt);

impl Receipt {
    fn new() -> Self {
        Self(RandomState::new().hash_one(std::time::SystemTime::now()))
    }
}

impl std::fmt::Display for Receipt {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl std::str::FromStr for Receipt {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        u64::from_str_radix(text, 16).map(Self).map_err(|_| "a save is named by hexadecimal digits")
    }
}

/// Asks the store whether a save took effect.
type Holds<'a> = &'a mut dyn FnMut(Receipt) -> Result<bool>;
