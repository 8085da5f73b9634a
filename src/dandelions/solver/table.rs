use crate::dandelions::{Gaps, Side};
use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// About 10 MB, and several times what the empty board of any size needs by the classic rules.
const CAPACITY: usize = 100_000;

/// What is proved of positions with the wind to move, in games of one size and rules, and with
/// the wind on one side. It allocates nothing until used.
///
/// Keys are whole, so a hit is never false. Only early positions come here, too rarely for
/// threads to queue at the lock.
#[derive(Default)]
pub struct ProofTable(Mutex<HashMap<Gaps, Bounds>>);

/// Perfect play leaves from `low` to `high` cells empty.
#[derive(Clone, Copy)]
struct Bounds {
    low: u8,
    high: u8,
}

impl ProofTable {
    /// Who wins if the dandelions may leave `empty` cells empty.
    pub(super) fn get(&self, gaps: &Gaps, empty: u8) -> Option<Side> {
        let bounds = *self.lock().get(gaps)?;
        if bounds.high <= empty {
            Some(Side::Dandelions)
        } else {
            (bounds.low > empty).then_some(Side::Wind)
        }
    }

    pub(super) fn insert(&self, gaps: Gaps, empty: u8, winner: Side) {
        let mut proved = self.lock();
        if proved.len() >= CAPACITY {
            proved.clear();
        }
        let bounds = proved.entry(gaps).or_insert(Bounds { low: 0, high: u8::MAX });
        match winner {
            Side::Dandelions => bounds.high = bounds.high.min(empty),
            Side::Wind => bounds.low = bounds.low.max(empty + 1),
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
            table.insert(key(n), 0, Side::Wind);
        }
        assert_eq!(table.get(&key(0), 0), None);
        assert_eq!(table.get(&key(CAPACITY as u64), 0), Some(Side::Wind));
    }

    #[test]
    fn a_verdict_settles_only_the_goals_beyond_it() {
        let table = ProofTable::default();
        table.insert(key(1), 1, Side::Wind);
        table.insert(key(1), 3, Side::Dandelions);
        let winners = [0, 1, 2, 3, 4].map(|empty| table.get(&key(1), empty));
        let wind = Some(Side::Wind);
        let dandelions = Some(Side::Dandelions);
        assert_eq!(winners, [wind, wind, None, dandelions, dandelions]);
    }
}
