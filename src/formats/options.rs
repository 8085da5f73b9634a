//! The options with which a user describes a table file. The reader decides anything left unset.

use super::delimited::Quoting;
use crate::lang::value::inference::Conventions;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ReadOptions {
    /// The names to use, in place of a header.
    pub columns: Option<Vec<String>>,
    pub conventions: Conventions,
    /// The sheet to read from a workbook, or the list to read from JSON that has several.
    pub sheet: Option<String>,
    /// `Some(None)` says that each line is one cell.
    pub separator: Option<Option<u8>>,
    pub quoting: Option<Quoting>,
    pub encoding: Option<String>,
    /// `Some(None)` says that there is no header.
    pub header: Option<Option<LineRange>>,
    pub rows: Option<LineRange>,
    pub keeps_totals: bool,
}

/// Lines of a file, or rows of a sheet, counted from 1. Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineRange {
    pub first: usize,
    /// This is `usize::MAX` if the range runs to the end of the file.
    pub last: usize,
}

impl LineRange {
    pub const ALL: Self = Self { first: 1, last: usize::MAX };

    /// Reads `3`, `3..9` or `3..`.
    pub fn parse(text: &str) -> Option<Self> {
        let (first, last) = text.split_once("..").unwrap_or((text, text));
        let last = if last.is_empty() { usize::MAX } else { last.parse().ok()? };
        Some(Self { first: first.parse().ok()?, last })
            .filter(|lines| (1..=last).contains(&lines.first))
    }

    pub fn contains(self, line: usize) -> bool {
        (self.first..=self.last).contains(&line)
    }
}

impl std::fmt::Display for LineRange {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.last {
            usize::MAX => write!(f, "{}..", self.first),
            last if last == self.first => write!(f, "{last}"),
            last => write!(f, "{}..{last}", self.first),
        }
    }
}
