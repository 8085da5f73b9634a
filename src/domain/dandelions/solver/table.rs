//! The transposition table, which the threads of a search share.

use super::Gaps;
use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The most entries before the table is cleared. That is about 10 MB, and several times what the
/// empty board of any size needs under the classic rules.
const CAPACITY: usize = 100_000;

/// Proved bounds on the scores of positions with the wind to move, for one size and one set of
/// rules. It allocates nothing until it is used.
///
/// A key is the whole of `Gaps` and not a hash, so a hit is never false. Only early positions are
/// stored, and they are too rare for threads to queue at the lock.
#[derive(Default)]
pub struct ProofTable(Mutex<HashMap<Gaps, Bounds>>);

/// Perfect play leaves from `low` to `high` cells empty.
#[derive(Clone, Copy)]
struct Bounds {
    low: u8,
    high: u8,
}

impl ProofTable {
    /// Whether the dandelions can leave at most `empty` cells empty, or None if that is not yet
    /// known.
    pub(super) fn get(&self, gaps: &Gaps, empty: u8) -> Option<bool> {
        let Bounds { low, high } = *self.lock().get(gaps)?;
        (!(low..high).contains(&empty)).then_some(high <= empty)
    }

    pub(super) fn insert(&self, gaps: Gaps, empty: u8, is_reached: bool) {
        let mut proved = self.lock();
        if proved.len() >= CAPACITY {
            proved.clear();
        }
        let bounds = proved.entry(gaps).or_insert(Bounds { low: 0, high: u8::MAX });
        match is_reached {
            true => bounds.high = bounds.high.min(empty),
            false => bounds.low = bounds.low.max(empty + 1),
        }
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<Gaps, Bounds>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(n: u64) -> Gaps {
        Gaps { cells: [n; 8], unused: 255, size: 8 }
    }

    #[test]
    fn a_full_table_starts_again() {
        let table = ProofTable::default();
        for n in 0..=CAPACITY as u64 {
            table.insert(key(n), 0, false);
        }
        assert_eq!(table.get(&key(0), 0), None);
        assert_eq!(table.get(&key(CAPACITY as u64), 0), Some(false));
    }

    #[test]
    fn a_verdict_settles_only_the_goals_beyond_it() {
        let table = ProofTable::default();
        table.insert(key(1), 1, false);
        table.insert(key(1), 3, true);
        let winners = [0, 1, 2, 3, 4].map(|empty| table.get(&key(1), empty));
        assert_eq!(winners, [Some(false), Some(false), None, Some(true), Some(true)]);
    }
}
