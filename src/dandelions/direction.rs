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

/// The short name, the long name, and the step in columns and rows.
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

    /// Its short name and its long one.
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

    /// Every cell of an 8x8 bitboard that lies this way from one of `flowers`.
    pub(crate) const fn reach(self, flowers: u64) -> u64 {
        const FIRST_COLUMN: u64 = 0x0101_0101_0101_0101;
        let (columns, rows) = self.step();
        let turn = (rows * 8 + columns) as u32 % 64;
        // The cells that a step can arrive at without wrapping round an edge.
        let inside_columns = match columns {
            1 => !FIRST_COLUMN,
            -1 => !(FIRST_COLUMN << 7),
            _ => !0,
        };
        let inside_rows = match rows {
            1 => !0 << 8,
            -1 => !0 >> 8,
            _ => !0,
        };
        let inside = inside_columns & inside_rows;
        let inside_2 = inside & inside.rotate_left(turn);
        let inside_4 = inside_2 & inside_2.rotate_left(turn * 2);
        let mut seeds = flowers.rotate_left(turn) & inside;
        seeds |= seeds.rotate_left(turn) & inside;
        seeds |= seeds.rotate_left(turn * 2) & inside_2;
        seeds | seeds.rotate_left(turn * 4) & inside_4
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.names().0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dandelions::Cell;

    #[test]
    fn reach_is_the_walk_to_the_edge() {
        for start in Cell::each(!0) {
            for direction in Direction::ALL {
                let (columns, rows) = direction.step();
                let next = |cell: &Cell| {
                    let column = cell.column().checked_add_signed(columns)?;
                    Cell::new(column, cell.row().checked_add_signed(rows)?)
                };
                let walked: u64 = std::iter::successors(next(&start), next).map(Cell::bit).sum();
                assert_eq!(direction.reach(start.bit()), walked, "{start} {direction}");
            }
        }
    }
}
