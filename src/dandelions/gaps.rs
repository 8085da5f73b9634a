//! What is left to cover: the view of a position that the solver, `Greedy` and puzzles share.

use super::{Cell, Direction, Position, Wind};

/// For each cell and direction, the cells that a flower there would seed.
pub(super) static RAYS: [[u64; 8]; 64] = {
    let mut rays = [[0; 8]; 64];
    let mut i = 0;
    while i < 64 * 8 {
        rays[i / 8][i % 8] = Direction::ALL[i % 8].reach(1 << (i / 8));
        i += 1;
    }
    rays
};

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

/// All that decides a game. The wind skips exactly one direction; for each that it may yet
/// skip, these are the cells that would then stay empty if no more flowers were planted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Gaps {
    /// By skipped direction; none for a direction that has blown.
    pub(super) cells: [u64; 8],
    /// The directions that have not blown, of which there is always at least one.
    pub(super) unused: u8,
    pub(super) size: u8,
}

// What the search calls is always inlined, so that each of its builds has its own vector code.
impl Gaps {
    pub fn new(position: &Position) -> Self {
        let unused = !position.used;
        let cells = Direction::ALL.map(|d| if unused & d.bit() == 0 { 0 } else { position.empty });
        let mut gaps = Self { cells, unused, size: position.size() };
        for cell in Cell::each(position.flowers) {
            gaps = gaps.plant(cell);
        }
        gaps
    }

    /// How many gaps there are, counting a cell once for each skip that leaves it empty.
    pub fn count(&self) -> u32 {
        self.cells.iter().map(|cells| cells.count_ones()).sum()
    }

    /// How many cells stay empty if no more flowers are planted, and the wind skips as it likes.
    #[inline(always)]
    pub(super) fn left_by(&self, wind: Wind) -> u8 {
        let counts = Direction::each(self.unused).map(|skip| self.skipping(skip).count_ones());
        let left = match wind {
            Wind::Opposes => counts.max(),
            Wind::Helps => counts.min(),
        };
        left.unwrap_or(0) as u8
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
    pub(super) fn plant(mut self, cell: Cell) -> Self {
        let star = STARS[usize::from(self.unused)][cell.index()];
        for (cells, skipped_ray) in self.cells.iter_mut().zip(&RAYS[cell.index()]) {
            *cells &= !star | skipped_ray;
        }
        self
    }

    /// The other gaps stay as they are, since they already count on this gust.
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
            for gap in Cell::each(self.skipping(skipped)) {
                places &= STARS[usize::from(upwind)][gap.index()];
                if places == 0 {
                    return false;
                }
            }
        }
        true
    }
}
