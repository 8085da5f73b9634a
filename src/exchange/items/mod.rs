//! Inventory files.

mod export;
mod import;
mod lines;

pub use export::{counted_rows, repeated_names};
pub use import::read;
