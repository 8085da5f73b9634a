//! Files as people save them, in and out.
//!
//! A `Source` has the rows of any kind of file, or of a pipeline. A `Table` is those rows by column,
//! without titles, totals and footers. `open` and the importers all start from that.

mod cell;
mod delimited;
pub mod disk;
pub mod document;
pub mod encoding;
mod grid;
mod guard;
mod json;
pub mod panics;
mod row;
mod source;
pub mod table;
mod workbook;
pub mod write;

pub use cell::{Cell, CellKind};
pub use grid::too_wide;
pub use row::{Place, SourceRow};
pub use source::{ReadOptions, Source, other_kind};
pub use table::{Row, Table};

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
