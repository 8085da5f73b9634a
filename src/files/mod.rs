//! Reading and writing files and tables as people save them: as typed cells for the importers,
//! and as the language's values for `open` and the exports. No rule of the lot is here, only two
//! of its habits: a row may be labelled `Total cars`, and a workbook's `vin` column is made wider.

pub mod access;
mod cell;
pub mod dates;
mod delimited;
pub mod disk;
pub mod document;
mod encoding;
mod grid;
mod guard;
mod json;
pub mod numbers;
pub mod panics;
mod row;
mod swallowed;
mod table;
pub mod typed_table;
mod workbook;
pub mod write;

pub use cell::{Figure, TableCell};
pub use grid::too_wide;
pub use row::Row;
pub use table::{Reading, Table, other_kind};

use crate::error::{Error, Result};
use crate::text;

/// Called now and then during long work with how much is done, of how much. An error stops it.
pub type Tick<'a> = &'a dyn Fn(u64, u64) -> Result<()>;

/// Whether a cell says "no value" in one of the usual ways.
pub fn is_blank(cell: &str) -> bool {
    const WORDS: [&str; 7] = ["null", "n/a", "#n/a", "nan", "\\n", "-", "--"];
    cell.is_empty() || (cell.len() <= 4 && WORDS.iter().any(|word| cell.eq_ignore_ascii_case(word)))
}

/// A header without case, spaces and punctuation: `Stock #` and `stock` are one.
pub fn plain_header(header: &str) -> String {
    header.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn choose_sheet(problem: String, names: &[impl AsRef<str>]) -> Error {
    let names = text::some_of(names, 20, ", ");
    Error::new(problem).help(format!("choose one with --sheet NAME: {}", text::visible(&names)))
}
