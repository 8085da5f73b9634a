use super::Gaps;
use crate::dandelions::Side;
use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// About 10 MB, and several times what the empty board of any size needs.
const CAPACITY: usize = 100_000;

/// Proved winners of positions with the wind to move. It allocates nothing until used.
///
/// Keys are whole, so a hit is never false. Only early positions come here, too rarely for
/// threads to queue at the lock.
#[derive(Default)]
pub struct Table(Mutex<HashMap<Gaps, Side>>);

impl Table {
    pub(super) fn get(&self, gaps: &Gaps) -> Option<Side> {
        self.lock().get(gaps).copied()
    }

    pub(super) fn insert(&self, gaps: Gaps, winner: Side) {
        let mut winners = self.lock();
        if winners.len() >= CAPACITY {
            winners.clear();
        }
        winners.insert(gaps, winner);
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<Gaps, Side>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_table_starts_again() {
        let (table, key) = (Table::default(), |n| Gaps { cells: [n; 8], unused: 255, size: 8 });
        (0..=CAPACITY as u64).for_each(|n| table.insert(key(n), Side::Wind));
        assert_eq!(table.get(&key(0)), None);
        assert_eq!(table.get(&key(CAPACITY as u64)), Some(Side::Wind));
    }
}
