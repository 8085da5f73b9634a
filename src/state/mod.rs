//! The state that is saved, and the log of edits that rollback, undo, saving and recovery all work
//! from.
//!
//! These must stay true:
//!
//! - The state in memory is what the store last held, with the log's unsaved edits applied.
//! - Commands change the state only through the `Ledger`, which logs each change as an `Edit`.
//! - An edit holds a whole record before and after, so swapping its two sides reverses it.
//! - A typed command, an undo and a merge are all checked against the same rules of the domain.
//! - Nothing here reads or writes a store; `store::Workspace` does that.
//!
//! In comments on merging, "our" changes are this program's unsaved edits, and "their" changes are
//! those that someone else has saved.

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
