//! Tells whether a number in a feed belongs to just one row.

use crate::domain::lot::{self, matching};
use crate::formats::RawTable;
use foldhash::HashSet;

/// The values that occur in more than one row of a column, hashed by `lot::tag`.
pub struct RepeatedValues(HashSet<u64>);

impl RepeatedValues {
    pub fn find(table: &RawTable, column: Option<usize>) -> Self {
        let cells =
            column.into_iter().flat_map(|column| table.rows().map(move |row| row.get(column)));
        let mut tags: Vec<_> = cells.map(lot::tag).collect();
        tags.sort_unstable();
        Self(tags.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]).collect())
    }

    /// Whether `number` can identify its row. It must be unique, and not be blank, zero, or ruined
    /// by scientific notation.
    pub fn is_valid(&self, number: &str) -> bool {
        !matches!(number, "" | "0")
            && !matching::is_scientific_notation(number)
            && (self.0.is_empty() || !self.0.contains(&lot::tag(number)))
    }
}
