//! Telling whether a number in a feed belongs to one row alone.

use crate::domain::lot::{self, matching};
use crate::files::Table;
use foldhash::HashSet;

/// The values that more than one row has in a column, as tags.
pub struct Shared(HashSet<u64>);

impl Shared {
    pub fn find(table: &Table, column: Option<usize>) -> Self {
        let mut tags = Vec::new();
        if let Some(column) = column {
            let mut rows = table.rows();
            while let Some(row) = rows.next() {
                tags.push(lot::tag(row.get(column)));
            }
        }
        tags.sort_unstable();
        Self(tags.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]).collect())
    }

    /// Whether `number` tells its row from all others.
    pub fn is_sound(&self, number: &str) -> bool {
        !matches!(number, "" | "0")
            && !matching::is_ruined(number)
            && (self.0.is_empty() || !self.0.contains(&lot::tag(number)))
    }
}
