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
pub use kinds::{DataEntry, Key, Kind, Named, Record, State};
pub use ledger::Ledger;
pub use log::Direction;
pub use merge::Incoming;
pub use records::{Difference, Records};
pub use unsaved::{Batch, Fresh, Work};
