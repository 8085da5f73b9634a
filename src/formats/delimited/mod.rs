//! Reads delimited text, such as CSV: cuts it into chunks of whole lines, and splits each chunk
//! into cells.
//!
//! The csv crates are not used for this. They read any mistake with a quote as data, and they do
//! not tell which cells were quoted or on which line a row starts.
//!
//! These must stay true:
//!
//! - A chunk is split without looking at any other chunk, so chunks can be split in parallel.
//! - If a chunk ends inside a quoted cell, `split` leaves that row out and says where it starts.
//! - Splitting never fails. A row with an unclosed quote is marked, and the caller reports it.
//! - Each row records the line on which it starts, even after cells that have several lines.

mod chunks;
mod marks;
mod split;
mod swallowed;

pub use chunks::{Chunk, Chunks, LineStart, line_ends};
pub use split::split;
pub(super) use swallowed::Swallowed;

use crate::error::Error;

/// How a text marks off its cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dialect {
    /// `None` if each line is one cell. If the separator is a space, a run of spaces counts as one.
    pub separator: Option<u8>,
    pub quoting: Quoting,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quoting {
    /// Double quotes, with an inner quote doubled: `"6"" nail"`.
    Double,
    /// Double quotes, with a backslash before an inner quote: `"6\" nail"`.
    Backslash,
    /// Single quotes, with an inner quote doubled: `'Ann''s'`.
    Single,
    /// A quote is a character like any other.
    None,
}

impl Quoting {
    pub const WORDS: [&str; 4] = ["double", "backslash", "single", "none"];
    pub const ALL: [Self; 4] = [Self::Double, Self::Backslash, Self::Single, Self::None];

    pub fn word(self) -> &'static str {
        Self::WORDS[self as usize]
    }

    pub fn quote(self) -> Option<u8> {
        match self {
            Self::Double | Self::Backslash => Some(b'"'),
            Self::Single => Some(b'\''),
            Self::None => None,
        }
    }
}

const SEPARATORS: [(&str, Option<u8>); 6] = [
    ("comma", Some(b',')),
    ("semicolon", Some(b';')),
    ("tab", Some(b'\t')),
    ("pipe", Some(b'|')),
    ("space", Some(b' ')),
    ("none", None),
];

/// The word that `--separator` takes for a separator.
pub fn separator_word(separator: Option<u8>) -> String {
    let named = SEPARATORS.iter().find(|(_, own)| *own == separator);
    named
        .map_or_else(|| separator.map(char::from).into_iter().collect(), |(word, _)| (*word).into())
}

/// The reverse of `separator_word`. It also accepts the separator itself, such as `;`.
pub fn separator_named(word: &str) -> Option<Option<u8>> {
    match *word.as_bytes() {
        [sign] if !sign.is_ascii_alphanumeric() && !b"\"\r\n\0".contains(&sign) => Some(Some(sign)),
        _ => SEPARATORS.iter().find(|(own, _)| *own == word).map(|(_, separator)| *separator),
    }
}

pub fn unclosed_quote(line: usize) -> Error {
    Error::new(format!("line {line} has an unclosed quote")).help(
        "close it, and write a quote inside a quoted cell twice; if no cell is quoted, add --quote none",
    )
}
