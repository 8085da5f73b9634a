//! Everything that is saved, and the one log of edits that rollback, undo, saving and recovery all
//! work from.
//!
//! The state in memory is always what the store last held, with the log's unsaved edits applied.

mod edit;
mod fold;
mod game;
pub mod history;
mod kinds;
mod ledger;
mod log;
mod merge;
mod records;
mod replay;
mod undo;
mod unsaved;

pub use edit::{Basis, Edit, Put};
pub use kinds::{DataEntry, Key, Named, RecordKind, State, StoredRecord};
pub use ledger::Ledger;
pub use log::UndoDirection;
pub use merge::Incoming;
pub use records::{RecordDifference, Records};
pub use unsaved::{Fresh, StatementEdits, UnsavedWork};
