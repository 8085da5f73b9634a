//! Reads and writes files in the formats that people use: delimited text, workbooks, JSON and TOML.
//!
//! A `TableSource` is any kind of table file, or a pipeline. Every source fills the same kind of
//! `Batch`, and `table` decides which rows are the header and which are the body. `open` and the
//! importers all start from there. `write` produces each format, and `disk` puts the bytes in a
//! file.
//!
//! These must stay true:
//!
//! - A batch keeps each cell as the file spells it. Types are decided later, a column at a time.
//! - A row with data in it is never dropped silently (see `table`).
//! - Input that is too large for a limit in `limits` is an error. It is never cut short.
//! - Writing to a file that a user names goes through `disk`, which protects stores.

mod ahead;
mod batch;
mod cell;
pub mod delimited;
pub mod disk;
pub mod document;
pub mod encoding;
mod grid;
mod guard;
mod input;
mod json;
mod json_lines;
pub mod json_values;
mod options;
pub mod panics;
mod piped;
mod source;
pub mod table;
mod workbook;
pub mod write;

pub use batch::{Batch, BatchRow, Exact, RowPlace};
pub use cell::{CellKind, RawCell};
pub use grid::too_wide;
pub use input::Input;
pub use options::{LineRange, ReadOptions};
pub use source::{TableSource, ending, other_kind};
pub use table::RawTable;

use crate::error::{Error, Result};
use crate::text;

/// A callback for long work. It is called now and then with the amount done and the total. If it
/// returns an error, the work stops.
pub type Tick<'a> = &'a dyn Fn(u64, u64) -> Result<()>;

/// A header in lower case, without spaces or punctuation, so that `Stock #` equals `stock`.
pub fn plain_header(header: &str) -> String {
    header.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn choose_sheet(problem: String, names: &[impl AsRef<str>]) -> Error {
    let names = text::some_of(names, 20, ", ");
    Error::new(problem).help(format!("choose one with --sheet NAME: {}", text::visible(&names)))
}
