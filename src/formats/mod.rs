//! Files as people save them, in and out.
//!
//! A `Source` is any kind of table file, or a pipeline. Each fills one kind of `Batch`, and `table` decides
//! which of its rows are the header and the body. `open` and the importers all start from that.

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

/// Called now and then during long work with how much is done, of how much. An error stops it.
pub type Tick<'a> = &'a dyn Fn(u64, u64) -> Result<()>;

/// A header without case, spaces and punctuation: `Stock #` and `stock` are one.
pub fn plain_header(header: &str) -> String {
    header.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn choose_sheet(problem: String, names: &[impl AsRef<str>]) -> Error {
    let names = text::some_of(names, 20, ", ");
    Error::new(problem).help(format!("choose one with --sheet NAME: {}", text::visible(&names)))
}
