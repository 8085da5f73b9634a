//! The eight directions in which the wind can blow.

use std::fmt;

/// Where a gust carries the seeds. North is towards row 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Direction {
    N,
    NE,
    E,
    SE,
    S,
    SW,
    W,
    NW,
}

/// Each direction's short name, its long name, and its step in columns and rows.
const COMPASS: [(&str, &str, i8, i8); 8] = [
    ("n", "north", 0, -1),
    ("ne", "northeast", 1, -1),
    ("e", "east", 1, 0),
    ("se", "southeast", 1, 1),
    ("s", "south", 0, 1),
    ("sw", "southwest", -1, 1),
    ("w", "west", -1, 0),
    ("nw", "northwest", -1, -1),
];

impl Direction {
    /// All eight, clockwise from north.
    pub const ALL: [Self; 8] =
        [Self::N, Self::NE, Self::E, Self::SE, Self::S, Self::SW, Self::W, Self::NW];

    /// The direction's short name and its long name.
    pub(super) fn names(self) -> (&'static str, &'static str) {
        let (short, long, ..) = COMPASS[self as usize];
        (short, long)
    }

    /// One step this way, in columns and rows.
    pub(crate) const fn step(self) -> (i8, i8) {
        let (_, _, columns, rows) = COMPASS[self as usize];
        (columns, rows)
    }

    /// The direction's bit in a set of directions.
    pub(crate) const fn bit(self) -> u8 {
        1 << self as u8
    }

    /// The directions of a set, clockwise from north.
    pub(crate) fn each(mut bits: u8) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let direction = Self::ALL.get(bits.trailing_zeros() as usize).copied();
            bits &= bits.wrapping_sub(1);
            direction
        })
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.names().0)
    }
}
