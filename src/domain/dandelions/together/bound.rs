//! An upper bound on what the remaining flowers can cover, with a weight on each gap.
//!
//! Any weights give a sound bound. The bound gets tighter when weight moves to the gaps that the
//! best flowers miss, and away from the gaps that they cover twice. This is Lagrangian relaxation,
//! by subgradient steps.

use crate::domain::dandelions::{Cell, CellSet, Direction};
use std::array::from_fn;

/// One row of the board. Each operation on a row is a plain loop, which the compiler turns into
/// vector instructions.
type Lanes = [i16; 16];
type LaneGrid = [Lanes; 16];

/// The largest weight of a gap. A flower covers at most 61 cells, so their total fits in an `i16`.
const HEAVIEST: i16 = 500;

#[inline(always)]
fn zip(a: Lanes, b: Lanes, combine: impl Fn(i16, i16) -> i16) -> Lanes {
    from_fn(|column| combine(a[column], b[column]))
}

#[inline(always)]
fn at(grid: &LaneGrid, cell: Cell) -> i16 {
    grid[usize::from(cell.row())][usize::from(cell.column())]
}

/// The weight of each gap. Every other cell has the weight 0.
#[derive(Clone)]
pub(super) struct Weights(LaneGrid);

impl Weights {
    pub fn even(gaps: CellSet) -> Self {
        let mut weights = Self([[0; 16]; 16]);
        gaps.iter().for_each(|gap| *weights.of(gap) = 128);
        weights
    }

    #[inline(always)]
    fn of(&mut self, cell: Cell) -> &mut i16 {
        &mut self.0[usize::from(cell.row())][usize::from(cell.column())]
    }

    #[inline(always)]
    pub fn without(&self, closed: CellSet) -> Self {
        let mut weights = self.clone();
        closed.iter().for_each(|cell| *weights.of(cell) = 0);
        weights
    }
}

/// The gaps that remain to be covered, and the gusts and flowers that are left to cover them.
pub(super) struct Remainder<'a> {
    pub gaps: CellSet,
    pub gusts: u8,
    /// For each remaining flower in order, how many gusts follow it. The numbers never increase.
    pub shares: &'a [usize],
    /// How many gaps may stay open.
    pub spare: usize,
}

/// Buffers for computing the bound on one size of board.
pub(super) struct CoverageBound {
    size: usize,
    /// For each remaining gust and each cell, the weight that a flower there seeds with that gust.
    seeded: [LaneGrid; 8],
    /// For each remaining flower and each cell, the weight that the flower covers from there with
    /// the gusts that suit it best.
    covered: [LaneGrid; 7],
}

impl CoverageBound {
    pub fn new(size: u8) -> Self {
        Self { size: size.into(), seeded: [[[0; 16]; 16]; 8], covered: [[[0; 16]; 16]; 7] }
    }

    /// The cells where the bound still allows the next flower, after `rounds` rounds of adjusting
    /// `weights`. An empty set proves that `task` is impossible.
    #[inline(always)]
    pub fn places(&mut self, task: &Remainder, weights: &mut Weights, rounds: u32) -> CellSet {
        let on_board: Lanes = from_fn(|column| -i16::from(column < self.size));
        let mut is_possible = [on_board; 16];
        for round in 1..=rounds {
            let most = self.measure(task, &weights.0, on_board);
            let (needed, left_open) = needed(task, weights);
            let slack = most.iter().map(|&most| i32::from(most)).sum::<i32>() - needed;
            if slack < 0 {
                return CellSet::NONE;
            }
            let least = (i32::from(most[0]) - slack).max(0) as i16;
            for (possible, covered) in is_possible.iter_mut().zip(self.covered[0]).take(self.size) {
                *possible =
                    zip(*possible, covered, |it, covered| it & -i16::from(covered >= least));
            }
            if round < rounds {
                self.shift_weights(task, weights, most, left_open, slack);
            }
        }
        let size = self.size as u8;
        CellSet::board(size).iter().filter(|&cell| at(&is_possible, cell) != 0).collect()
    }

    /// Fills `seeded` and `covered`, and returns the most weight that each flower can cover.
    #[inline(always)]
    fn measure(&mut self, task: &Remainder, weights: &LaneGrid, on_board: Lanes) -> [i16; 7] {
        let size = self.size.min(16);
        let count = task.gusts.count_ones() as usize;
        for (seeded, gust) in self.seeded.iter_mut().zip(Direction::each(task.gusts)) {
            sum_rays(&weights[..size], gust, seeded);
        }
        let mut most = [[0; 16]; 7];
        for (row, &own) in weights[..size].iter().enumerate() {
            let mut rays: [Lanes; 8] = from_fn(|gust| self.seeded[gust][row]);
            let mut total =
                rays[..count].iter().fold(own, |sum, &ray| zip(sum, ray, i16::wrapping_add));
            let mut kept = count;
            for (flower, &share) in task.shares.iter().enumerate() {
                while kept > share {
                    // One pass of a bubble sort, run on all the cells of the row at once, removes
                    // each cell's weakest gust.
                    kept -= 1;
                    let mut weakest = rays[kept];
                    for ray in &mut rays[..kept] {
                        (*ray, weakest) =
                            (zip(*ray, weakest, i16::max), zip(*ray, weakest, i16::min));
                    }
                    total = zip(total, weakest, i16::wrapping_sub);
                }
                let covered = zip(total, on_board, |total, mask| total & mask);
                self.covered[flower][row] = covered;
                most[flower] = zip(most[flower], covered, i16::max);
            }
        }
        most.map(|row| row.into_iter().fold(0, i16::max))
    }

    #[inline(always)]
    fn shift_weights(
        &self,
        task: &Remainder,
        weights: &mut Weights,
        most: [i16; 7],
        left_open: CellSet,
        slack: i32,
    ) {
        let (mut once, mut twice, mut thrice) = (left_open, CellSet::NONE, CellSet::NONE);
        for ((&share, covered), most) in task.shares.iter().zip(&self.covered).zip(most) {
            let has_it = |row: &Lanes| row.iter().fold(false, |has, &it| has | (it == most));
            let row = covered.iter().position(has_it).unwrap_or(0);
            let column = covered[row].iter().position(|&it| it == most).unwrap_or(0);
            let cell = Cell::at(column as u8, row as u8);
            let mut gusts = task.gusts;
            while gusts.count_ones() as usize > share {
                let rays = Direction::each(task.gusts).zip(&self.seeded);
                let left = rays.filter(|(gust, _)| gusts & gust.bit() != 0);
                gusts ^= left
                    .min_by_key(|(_, seeded)| at(seeded, cell))
                    .map_or(0, |(gust, _)| gust.bit());
            }
            let star = cell.star(gusts) & task.gaps;
            (once, twice, thrice) = (once | star, twice | (once & star), thrice | (twice & star));
        }
        // Polyak's step, aimed somewhat past the slack.
        let missed = task.gaps - once;
        let norm = missed.len() + twice.len() + 3 * thrice.len();
        let step = ((slack * 3 / 2 + 150) / norm.max(1) as i32).clamp(1, 100) as i16;
        for (cells, change) in [(missed, step), (twice, -step), (thrice, -step)] {
            for cell in cells.iter() {
                *weights.of(cell) = (*weights.of(cell) + change).clamp(0, HEAVIEST);
            }
        }
    }
}

/// Returns the least weight that must be covered, and the `spare` heaviest gaps, which that figure
/// assumes are left open.
#[inline(always)]
fn needed(task: &Remainder, weights: &Weights) -> (i32, CellSet) {
    let columns = weights.0.iter().fold([0; 16], |sum, &row| zip(sum, row, i16::wrapping_add));
    let mut needed = columns.into_iter().map(i32::from).sum();
    let mut open = CellSet::NONE;
    for _ in 0..task.spare {
        let Some(gap) = (task.gaps - open).iter().max_by_key(|&gap| at(&weights.0, gap)) else {
            break;
        };
        needed -= i32::from(at(&weights.0, gap));
        open = open | CellSet::of(gap);
    }
    (needed, open)
}

/// Sets each cell of `sums` to the total weight along its ray in the direction `gust`.
#[inline(always)]
fn sum_rays(weights: &[Lanes], gust: Direction, sums: &mut LaneGrid) {
    #[inline(always)]
    fn shifted<const BY: isize>(row: Lanes) -> Lanes {
        from_fn(|column| row.get(column.wrapping_add_signed(BY)).copied().unwrap_or(0))
    }
    #[inline(always)]
    fn across_rows<'a, const BY: isize>(rows: impl Iterator<Item = (&'a mut Lanes, &'a Lanes)>) {
        let mut beyond = [0; 16];
        for (sums, &weights) in rows {
            *sums = beyond;
            beyond = shifted::<BY>(zip(beyond, weights, i16::wrapping_add));
        }
    }
    let rows = sums.iter_mut().zip(weights);
    match gust {
        Direction::NW => across_rows::<-1>(rows),
        Direction::N => across_rows::<0>(rows),
        Direction::NE => across_rows::<1>(rows),
        Direction::SW => across_rows::<-1>(rows.rev()),
        Direction::S => across_rows::<0>(rows.rev()),
        Direction::SE => across_rows::<1>(rows.rev()),
        Direction::E | Direction::W => {
            for (sums, &weights) in rows {
                let mut east = zip(weights, shifted::<1>(weights), i16::wrapping_add);
                east = zip(east, shifted::<2>(east), i16::wrapping_add);
                east = zip(east, shifted::<4>(east), i16::wrapping_add);
                east = zip(east, shifted::<8>(east), i16::wrapping_add);
                *sums = if gust == Direction::E {
                    shifted::<1>(east)
                } else {
                    east.map(|sum| east[0] - sum)
                };
            }
        }
    }
}
