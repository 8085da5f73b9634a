//! Everything that is saved, seen as keyed entries so that one mechanism serves rollback, undo,
//! saving and merging.
//!
//! `kind`, `kinds` and `meeting` import each other, and must: a rule between records looks at the
//! whole `State`, which is itself made of every `RecordKind`. The other modules depend one way.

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
mod unsaved;

pub use crate::record::Winner;

#[cfg(feature = "postgres")]
pub use history::ADDED;
pub use history::{Event, Recorder, Stamp};
pub use kind::Keying;
pub use kinds::{Entries, Entry, Key, State};
pub use ledger::{BulkLedger, Ledger};
pub use schema::{ID, PLACE, SCHEMAS, Schema};
pub use undo::Travel;
pub use unsaved::Touched;
