//! Telling whether a number in a feed belongs to one row alone.

use crate::domain::lot::{self, matching};
use crate::formats::RawTable;
use foldhash::HashSet;

/// The values that more than one row has in a column, as tags.
pub struct RepeatedValues(HashSet<u64>);

impl RepeatedValues {
    pub fn find(table: &RawTable, column: Option<usize>) -> Self {
        let cells =
            column.into_iter().flat_map(|column| table.rows().map(move |row| row.get(column)));
        let mut tags: Vec<_> = cells.map(lot::tag).collect();
        tags.sort_unstable();
        Self(tags.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]).collect())
    }

    /// Whether `number` tells its row from all others.
    pub fn is_valid(&self, number: &str) -> bool {
        !matches!(number, "" | "0")
            && !matching::is_scientific_notation(number)
            && (self.0.is_empty() || !self.0.contains(&lot::tag(number)))
    }
}
