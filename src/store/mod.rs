//! Saved state. One rule holds for every store: a save replays our statements on whatever is stored
//! now. `Workspace` carries that rule out; a `Store` only reads, locks and writes.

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

/// How long a writer waits for its turn.
const PATIENCE: Duration = Duration::from_secs(10);

trait Store {
    /// What to call it in messages; never holds a password.
    fn name(&self) -> String;

    /// What tells it from every other store, from any folder.
    fn identity(&self) -> String {
        self.name()
    }

    /// As of the latest `fetch_changes` or `commit`; none if nothing has been saved there.
    fn heading(&self) -> Option<&StoreHeading>;

    /// What has been stored since the last call. A server leaves out the cars and the customers at first. Cars that
    /// are the same in `like` are shared with it, so that a second reading takes little memory.
    fn fetch_changes(&mut self, like: &Lot) -> Result<Incoming>;

    /// Whether every car and every customer has been fetched.
    fn has_sent_all(&self) -> bool;

    /// From a store that has not sent them all.
    fn fetch(&mut self, _: Wanted, _like: &Lot) -> Result<Vec<Fetched>> {
        Ok(Vec::new())
    }

    /// Why it could never hold these changes, if so.
    fn refusal(&mut self, _changes: &dyn Fn() -> Vec<RecordDifference>) -> Result<Option<Error>> {
        Ok(None)
    }

    /// Waits until no one else is writing, and keeps others out until `unlock`.
    fn lock(&mut self) -> Result<()>;

    fn unlock(&mut self);

    /// Stores all of it, in the current format, or nothing.
    fn commit(&mut self, save: Save) -> Result<()>;

    /// Whether the commit with this receipt took effect.
    fn holds(&mut self, receipt: Receipt) -> Result<bool>;

    /// Gives `take` the rows up to the `heading`, oldest first. Says so if some are missing.
    fn history(&mut self, rows: HistoryFilter, take: Sink) -> Result<Option<String>>;

    /// What is wrong with its own bookkeeping, given all the cars.
    fn check(&mut self, _: &Lot) -> Result<Vec<String>> {
        Ok(Vec::new())
    }

    /// Lets the store be read although it is older than its own history, as a backup is.
    fn accept_as_it_is(&mut self) {}

    /// After `fetch_changes` has failed for this reason: lets the next commit replace what is
    /// there, and returns where that is kept.
    fn set_aside(&mut self, reason: Error) -> Result<Option<PathBuf>> {
        Err(reason)
    }

    fn access(&self) -> Option<Access> {
        None
    }
}

/// What a store says of itself.
#[derive(Clone, Debug, Default, PartialEq)]
struct StoreHeading {
    version: i64,
    /// Of the latest save.
    receipt: Option<Receipt>,
    /// The highest stock number that may not be given, whether or not a car still has it.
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
    /// Whether this is the first that the caller gets of it.
    is_unsent: bool,
    /// Whether it was saved after the latest `fetch_changes`, and so will be in the next.
    is_newer: bool,
}

/// Takes rows of the history one at a time, since there may be millions.
type Sink<'a> = &'a mut dyn FnMut(HistoryEvent) -> Result<()>;

type Events<'a> = &'a mut dyn FnMut(Sink) -> Result<()>;

struct Save<'a> {
    state: &'a State,
    /// How `state` differs from what is stored.
    changes: &'a [RecordDifference],
    events: Events<'a>,
    receipt: Receipt,
    /// For a file, in place of what it has.
    access: Option<Access>,
}

impl Save<'_> {
    fn heading(&self) -> StoreHeading {
        let retired = self.state.lot.retired().cloned();
        StoreHeading { version: migrate::VERSION, receipt: Some(self.receipt), retired }
    }
}

/// Gives `write` the rows some at a time, and says which are the last. Those may be none.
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

/// The car itself, or the same one from `like`.
fn shared(id: Id, car: Arc<Car>, like: &Lot) -> Arc<Car> {
    like.shared(id).filter(|known| **known == car).cloned().unwrap_or(car)
}

fn gone_back() -> Error {
    Error::new("it has gone back: it lacks a save that it had while this program was running").help(
        "to keep what is here, `save --copy FILE`, leave, and restore FILE with `store copy`; to go \
         on from the store as it is now, start oddlot again",
    )
}

/// A random number stored with a save, by which to learn later whether the store has that save.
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
