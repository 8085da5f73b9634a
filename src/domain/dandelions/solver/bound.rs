//! An upper bound on how many gaps the remaining flowers can close.

use super::counts::Counts;
use super::gaps::{Gaps, RAYS, each_cell};
use crate::domain::dandelions::Direction;

/// The extra row of `SOURCES` after the eight directions. It stands for planting on the gap itself.
const ITSELF: usize = 8;

/// For each direction and gap, 1 on every cell from which a flower seeds that gap.
static SOURCES: [[Counts; 64]; 9] = {
    let mut sources = [[Counts::ZERO; 64]; 9];
    let mut i = 0;
    while i < 9 * 64 {
        let way = i / 64;
        let gap = i % 64;
        let cells = if way == ITSELF { 1 << gap } else { RAYS[gap][(way + 4) % 8] };
        sources[way][gap] = Counts::on(cells, 1);
        i += 1;
    }
    sources
};

/// What the next flower can achieve from each cell.
///
/// The counts are bytes. A flower covers at most 22 cells with six gusts, and seven times that
/// still fits.
pub(super) struct Prospects {
    /// For each cell, 0 if planting there is sure to miss the goal. Otherwise it is higher the more
    /// slack the bound leaves.
    margins: Counts,
    /// For each cell, how many gaps a flower there closes, summed over the skips that have more
    /// gaps than the goal.
    closed: Counts,
}

impl Prospects {
    /// Returns `None` if every flower is sure to leave more than `goal` cells empty. For the last
    /// flower, the bound is exact.
    ///
    /// `board` is 255 on the board and 0 off it. From one to six gusts must be left, and `closing`
    /// is the number of gusts that follow the last flower.
    #[inline(always)]
    pub fn new(gaps: &Gaps, board: &Counts, goal: u8, closing: usize) -> Option<Self> {
        // A constant number of gusts lets the compiler keep their counts in registers.
        match gaps.gusts_left() {
            1 => Self::with_gusts::<1>(gaps, board, goal, closing),
            2 => Self::with_gusts::<2>(gaps, board, goal, closing),
            3 => Self::with_gusts::<3>(gaps, board, goal, closing),
            4 => Self::with_gusts::<4>(gaps, board, goal, closing),
            5 => Self::with_gusts::<5>(gaps, board, goal, closing),
            _ => Self::with_gusts::<6>(gaps, board, goal, closing),
        }
    }

    #[inline(always)]
    fn with_gusts<const GUSTS: usize>(
        gaps: &Gaps,
        board: &Counts,
        goal: u8,
        closing: usize,
    ) -> Option<Self> {
        let mut margins = *board;
        let mut closed = Counts::ZERO;
        // The skip with the most gaps is the likeliest to rule out every flower.
        let mut keys: [u32; 8] =
            std::array::from_fn(|skip| gaps.cells[skip].count_ones() * 8 + skip as u32);
        loop {
            let key = keys.iter().fold(0, |most, &key| most.max(key));
            if key / 8 <= u32::from(goal) {
                break;
            }
            let skipped = Direction::ALL[key as usize % 8];
            keys[skipped as usize] = 0;
            let mut gusts = [skipped; GUSTS];
            for (slot, gust) in gusts.iter_mut().zip(Direction::each(gaps.unused ^ skipped.bit())) {
                *slot = gust;
            }
            let mut next = Counts::ZERO;
            let mut by_gust = [Counts::ZERO; GUSTS];
            for gap in each_cell(gaps.skipping(skipped)) {
                next = next + SOURCES[ITSELF][gap];
                for i in 0..GUSTS {
                    by_gust[i] = by_gust[i] + SOURCES[gusts[i] as usize][gap];
                }
            }
            for seeded in &mut by_gust {
                *seeded = seeded.zip(*board, u8::min);
                next = next + *seeded;
            }
            let needed = (gaps.skipping(skipped).count_ones() as u8).saturating_sub(goal);
            let margin = |now: u8, later: u8| (now + later + 1).saturating_sub(needed);
            let later = most_closed_later(next, by_gust, closing);
            margins = margins.zip(next, |least, now| least.min(margin(now, later)));
            if margins == Counts::ZERO {
                return None;
            }
            closed = closed + next;
        }
        Some(Self { margins, closed })
    }

    /// A guess at how good the position is for the dandelions.
    #[inline(always)]
    pub fn promise(&self) -> u32 {
        self.margins.sum()
    }

    /// The cells that may reach the goal, starting with those that close the most gaps.
    #[inline(always)]
    pub fn cells(&self) -> Ranking {
        let closed = self.closed.zip(self.margins, |n, margin| if margin == 0 { 0 } else { n });
        let mut keys = [0; 64];
        for (i, key) in keys.iter_mut().enumerate() {
            *key = u16::from(closed.0[i]) << 8 | i as u16;
        }
        Ranking(keys)
    }
}

/// The most gaps that the flowers after the next one can close. It assumes that the wind always
/// blows the gust whose loss hurts the best flower most.
///
/// For each cell, `closed` is the number of gaps that a flower there closes with all the gusts, and
/// `by_gust` is each gust's share.
#[inline(always)]
fn most_closed_later<const GUSTS: usize>(
    mut closed: Counts,
    mut by_gust: [Counts; GUSTS],
    closing: usize,
) -> u8 {
    let mut total = 0;
    for last in (1..GUSTS).rev() {
        if last < closing {
            break;
        }
        let mut most = u8::MAX;
        let mut spent = 0;
        for (i, &seeded) in by_gust.iter().enumerate().take(last + 1) {
            let without = (closed - seeded).max();
            spent = if without < most { i } else { spent };
            most = most.min(without);
        }
        total += most;
        closed = closed - by_gust[spent];
        by_gust[spent] = by_gust[last];
    }
    total
}

/// Yields cells in descending order of score, omitting those that score 0. Each key has a score in
/// its high byte and a cell in its low byte. Picking the best each time is faster than sorting,
/// because the first cell usually wins.
pub(super) struct Ranking([u16; 64]);

impl Iterator for Ranking {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let best = self.0.iter().fold(0, |best, &key| best.max(key));
        for key in &mut self.0 {
            *key = if *key == best { 0 } else { *key };
        }
        let [score, index] = best.to_be_bytes();
        (score > 0).then_some(index.into())
    }
}
