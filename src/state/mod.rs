//! Everything that is saved, and the log of operations that rollback, undo, saving and recovery
//! all work from.

mod fold;
mod game;
pub mod history;
mod kinds;
mod ledger;
mod merge;
mod operation;
mod records;
mod replay;
mod undo;
mod unsaved;

pub use kinds::{DataEntry, Key, Kind, Named, Record, State};
pub use ledger::Ledger;
pub use merge::Incoming;
pub use operation::Operation;
pub use records::{Difference, Records};
pub use undo::Direction;
pub use unsaved::Fresh;
