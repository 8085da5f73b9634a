//! Everything that is saved, seen as keyed entries so that one mechanism serves rollback, undo,
//! saving and merging.

mod absorb;
mod baseline;
mod entry;
mod history;
mod kind;
mod kinds;
mod ledger;
mod log;
mod meeting;
mod schema;
mod undo;

pub use crate::record::Winner;
pub use baseline::Touched;
pub use entry::Entries;
#[cfg(feature = "postgres")]
pub use history::ADDED;
pub use history::{Event, Stamp};
pub use kinds::{Entry, Key, SCHEMAS, State};
pub use ledger::{Bulk, Ledger};
pub use schema::{ID, Keying, PLACE, Schema};
pub use undo::Travel;
