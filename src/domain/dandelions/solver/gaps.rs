//! The cells that remain to be covered, as 8x8 bitboards. A cell is identified by its bit's index.

use crate::domain::dandelions::{Cell, Direction, Position};

/// For each cell and direction, the cells that a flower there would seed.
pub(super) static RAYS: [[u64; 8]; 64] = {
    let mut rays = [[0; 8]; 64];
    let mut i = 0;
    while i < 64 * 8 {
        rays[i / 8][i % 8] =
            Cell::at((i / 8 % 8) as u8, (i / 64) as u8).ray(Direction::ALL[i % 8]).bitboard();
        i += 1;
    }
    rays
};

#[inline(always)]
pub(super) fn each_cell(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let cell = (bits != 0).then(|| bits.trailing_zeros() as usize % 64);
        bits &= bits.wrapping_sub(1);
        cell
    })
}

/// For each set of directions and each cell, that cell and its rays in those directions.
static STARS: [[u64; 64]; 256] = {
    let mut stars = [[0; 64]; 256];
    let mut i = 0;
    while i < 256 * 64 {
        let set = i / 64;
        let cell = i % 64;
        stars[set][cell] = match set {
            0 => 1 << cell,
            _ => stars[set & (set - 1)][cell] | RAYS[cell][set.trailing_zeros() as usize],
        };
        i += 1;
    }
    stars
};

/// Everything that decides the rest of a game: `Position::gaps`, and the unused directions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Gaps {
    /// For each direction, the cells that stay empty if the wind skips it. The entry is 0 for a
    /// direction that has blown.
    pub(super) cells: [u64; 8],
    /// The directions that have not blown, as a bit set. There is always at least one.
    pub(super) unused: u8,
    pub(super) size: u8,
}

// The methods that the search calls are always inlined, so that each `Build` of the search compiles
// them with its own vector instructions.
impl Gaps {
    pub fn new(position: &Position) -> Self {
        let cells = position.gaps().map(|gaps| gaps.bitboard());
        Self { cells, unused: !position.used, size: position.size() }
    }

    /// How many cells stay empty if no more flowers are planted.
    #[inline(always)]
    pub(super) fn most(&self) -> u8 {
        self.cells.iter().fold(0, |most, cells| cells.count_ones().max(most)) as u8
    }

    #[inline(always)]
    pub(super) fn gusts_left(&self) -> u32 {
        self.unused.count_ones() - 1
    }

    #[inline(always)]
    pub(super) fn skipping(&self, direction: Direction) -> u64 {
        self.cells[direction as usize]
    }

    #[inline(always)]
    pub(super) fn plant(mut self, cell: usize) -> Self {
        let star = STARS[usize::from(self.unused)][cell % 64];
        for (cells, skipped_ray) in self.cells.iter_mut().zip(&RAYS[cell % 64]) {
            *cells &= !star | skipped_ray;
        }
        self
    }

    /// Removes `direction` as a possible skip. The gaps of the other skips are unchanged, since
    /// they already assume that this gust blows.
    #[inline(always)]
    pub(super) fn blow(mut self, direction: Direction) -> Self {
        self.cells[direction as usize] = 0;
        self.unused &= !direction.bit();
        self
    }

    /// Whether one flower, on one of `places`, closes every gap.
    #[inline(always)]
    pub(super) fn one_flower_closes(&self, mut places: u64) -> bool {
        for skipped in Direction::each(self.unused) {
            let upwind = (self.unused & !skipped.bit()).rotate_left(4);
            for gap in each_cell(self.skipping(skipped)) {
                places &= STARS[usize::from(upwind)][gap];
                if places == 0 {
                    return false;
                }
            }
        }
        true
    }
}
