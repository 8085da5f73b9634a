//! Hashing that keeps consecutive ids together.

use foldhash::fast::RandomState;
use std::hash::{BuildHasher, Hasher};

/// How many ids in a row lie side by side in a table: one cache line of them.
const RUN: u32 = 8;

/// An import counts its ids up. Scattered over a large table, each would wait for memory twice.
#[derive(Clone, Debug, Default)]
pub struct Neighbours(RandomState);

pub struct RunHasher {
    run: <RandomState as BuildHasher>::Hasher,
    place_in_run: u64,
}

impl BuildHasher for Neighbours {
    type Hasher = RunHasher;

    #[inline]
    fn build_hasher(&self) -> RunHasher {
        RunHasher { run: self.0.build_hasher(), place_in_run: 0 }
    }
}

impl Hasher for RunHasher {
    /// An id writes all its words at once, the lowest last.
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        let Some((high, low)) = bytes.split_last_chunk() else { return self.run.write(bytes) };
        let low = u32::from_ne_bytes(*low);
        self.run.write(high);
        self.run.write_u32(low / RUN);
        self.place_in_run = (low % RUN).into();
    }

    #[inline]
    fn write_usize(&mut self, length: usize) {
        self.run.write_usize(length);
    }

    /// The table finds a slot by the lowest bits, and tells neighbours apart by the top seven.
    #[inline]
    fn finish(&self) -> u64 {
        self.run.finish().wrapping_add(self.place_in_run << 57 | self.place_in_run)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::Id;

    #[test]
    fn only_ids_of_one_run_are_neighbours() {
        let hasher = Neighbours::default();
        let slot = |number: u128| hasher.hash_one(Id::new(number)) as u32;
        let first = 5 << 64 | 64;
        assert_eq!(slot(first + 7), slot(first).wrapping_add(7));
        assert_ne!(slot(first + 8), slot(first).wrapping_add(8));
        assert_ne!(slot(first + (1 << 64)), slot(first));
    }
}
