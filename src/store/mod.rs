//! Saved state. One rule holds for every store: a save applies our changes on top of whatever
//! is stored now. `Workspace` carries that rule out; a `Store` only reads, locks and writes.

mod document;
mod file;
#[cfg(feature = "postgres")]
mod postgres;
mod recovery;
mod rows;
mod workspace;

#[cfg(any(fuzzing, test))]
pub use document::{read, write};
pub use recovery::Orphan;
pub use workspace::Workspace;

use crate::error::{Error, Result};
use crate::state::{Entry, State};
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

/// The version of the TOML format, the PostgreSQL schema and the file of unsaved work.
const VERSION: i64 = 1;

/// How long a writer waits for its turn.
const PATIENCE: Duration = Duration::from_secs(10);

trait Store {
    /// What to call it in messages; never holds a password.
    fn name(&self) -> String;

    /// What tells it from every other store, from any folder.
    fn identity(&self) -> String {
        self.name()
    }

    fn exists(&self) -> bool;

    /// What has been stored since the last call. A server leaves out the cars at first.
    fn news(&mut self) -> Result<News>;

    /// Stored cars that `news` may have left out: those that `word` may name, or all.
    fn cars(&mut self, _word: Option<&str>) -> Result<Vec<Entry>> {
        Ok(Vec::new())
    }

    /// Waits until no one else is writing, and keeps others out until `unlock`.
    fn lock(&mut self) -> Result<()>;

    fn unlock(&mut self);

    /// Stores `state`, which differs from the latest `news` in `changed`, wholly or not at all.
    fn commit(&mut self, state: &State, changed: &[Entry], receipt: Receipt) -> Result<()>;

    /// Whether the commit with this receipt took effect.
    fn holds(&mut self, receipt: Receipt) -> Result<bool>;
}

enum News {
    Changed(Vec<Entry>),
    Whole(Box<State>),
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

/// A file keeps receipts only if asked, so that a script's saves give the same bytes every time.
#[cfg_attr(not(feature = "postgres"), expect(unused_variables))]
fn open(location: &str, keep_receipts: bool, cancel: &Arc<AtomicBool>) -> Result<Box<dyn Store>> {
    match location.split_once("://") {
        None => Ok(Box::new(file::FileStore::new(location.into(), keep_receipts))),
        #[cfg(feature = "postgres")]
        Some(("postgres" | "postgresql", _)) => {
            Ok(Box::new(postgres::Server::connect(location, cancel.clone())?))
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
        VERSION => Ok(()),
        ..VERSION => Err(Error::new(format!("there is no format version {version}"))),
        _ => Err(Error::new(format!(
            "it has format version {version}, newer than version {VERSION} that this oddlot reads"
        ))
        .help("upgrade oddlot; the store was left as it is")),
    }
}
