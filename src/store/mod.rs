//! Saved state. One rule holds for every store: a save applies our changes on top of whatever
//! is stored now. `Workspace` carries that rule out; a `Store` only reads, locks and writes.

#[cfg(feature = "postgres")]
mod postgres;
mod recovery;
mod toml;
mod workspace;

#[cfg(any(fuzzing, test))]
pub use self::toml::{from_toml, to_toml};
pub use recovery::Orphan;
pub use workspace::Workspace;

use crate::error::{Error, Result};
use crate::state::{Entry, Event, State};
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

/// The version of the TOML format, the PostgreSQL schema and the file of unsaved work.
const VERSION: i64 = 2;

/// How long a writer waits for its turn.
const PATIENCE: Duration = Duration::from_secs(10);

trait Store {
    /// What to call it in messages; never holds a password.
    fn name(&self) -> String;

    /// What tells it from every other store, from any folder.
    fn identity(&self) -> String {
        self.name()
    }

    /// Its format as of the latest `news`; none if nothing has been saved there.
    fn version(&self) -> Option<i64>;

    /// What has been stored since the last call. A server leaves out records with tags at first.
    fn news(&mut self) -> Result<News>;

    /// Records that have never been sent: those with this tag, or all.
    fn fetch(&mut self, _tag: Option<u64>) -> Result<Vec<Fetched>> {
        Ok(Vec::new())
    }

    /// Why it could never hold these entries, if so.
    fn objection(&mut self, _entries: &mut dyn Iterator<Item = Entry>) -> Result<Option<Error>> {
        Ok(None)
    }

    /// Waits until no one else is writing, and keeps others out until `unlock`.
    fn lock(&mut self) -> Result<()>;

    fn unlock(&mut self);

    /// Stores all of it, in the current format, or nothing.
    fn commit(&mut self, save: &Save) -> Result<()>;

    /// Whether the commit with this receipt took effect.
    fn holds(&mut self, receipt: Receipt) -> Result<bool>;

    /// As of the latest `news` or `commit`.
    fn history(&mut self) -> Result<History>;
}

enum News {
    Changed(Changes),
    Whole(Box<State>),
}

#[derive(Default)]
struct Changes {
    entries: Vec<Entry>,
    /// What some of them were before, where that was never sent. It tells a change from an addition.
    earlier: Vec<Entry>,
}

#[cfg_attr(not(feature = "postgres"), allow(dead_code))]
struct Fetched {
    entry: Entry,
    /// Whether it was saved after the latest `news`, and so will be in the next.
    is_news: bool,
}

struct Save<'a> {
    state: &'a State,
    /// Each entry in which `state` differs from the latest `news`, before and after.
    #[cfg_attr(not(feature = "postgres"), allow(dead_code))]
    changes: &'a [(Entry, Entry)],
    events: &'a [Event],
    receipt: Receipt,
}

#[derive(Default)]
pub struct History {
    /// Oldest first.
    pub events: Vec<Event>,
    /// Why earlier ones are missing, if they are.
    pub gap: Option<String>,
}

/// A random number stored with a save, by which to learn later whether the save took effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
struct Receipt(u64);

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

pub fn is_server(location: &str) -> bool {
    location.contains("://")
}

/// A file keeps the receipt of a save that adds nothing to the history only if asked.
fn open(location: &str, keep_receipts: bool, cancel: &Arc<AtomicBool>) -> Result<Box<dyn Store>> {
    match location.split_once("://") {
        None => Ok(Box::new(toml::FileStore::new(location.into(), keep_receipts, cancel.clone()))),
        #[cfg(feature = "postgres")]
        Some(("postgres" | "postgresql", _)) => {
            Ok(Box::new(postgres::PostgresStore::new(location, cancel.clone())?))
        }
        #[cfg(not(feature = "postgres"))]
        Some(("postgres" | "postgresql", _)) => Err(Error::new(
            "this build of oddlot has no PostgreSQL support",
        )
        .help("in oddlot's source folder, run `cargo install --path . --features postgres`")),
        Some(_) => Err(Error::new("this kind of URL is not a store")
            .help("give the path of a TOML file, or a URL that starts with postgres://")),
    }
}

fn check_version(version: i64) -> Result<()> {
    match version {
        1..=VERSION => Ok(()),
        ..1 => Err(Error::new(format!("there is no format version {version}"))),
        _ => Err(Error::new(format!(
            "it has format version {version}, newer than version {VERSION} that this oddlot reads"
        ))
        .help("upgrade oddlot; the store was left as it is")),
    }
}
