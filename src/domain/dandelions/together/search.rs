//! The exhaustive search. It plants the flowers in order and picks each gust only when its turn
//! comes, so sequences of gusts with the same start share their work.

use super::bound::{CoverageBound, Remainder, Weights};
use super::{Plan, shares};
use crate::domain::dandelions::watch::{Meter, Stopped};
use crate::domain::dandelions::{Cell, CellSet, Direction, Limit, Position, Watch};
use rayon::prelude::*;
use std::collections::HashSet;

/// How many rounds the bound runs, indexed by the number of flowers left.
const ROUNDS: [u32; 8] = [0, 1, 2, 6, 16, 30, 200, 60];

/// A plan that leaves at most `spare` cells empty, if there is one.
pub(super) fn find(
    position: &Position,
    spare: u16,
    limit: Limit,
    watch: Watch,
) -> Result<Option<Plan>, Stopped> {
    let shares = shares(position);
    let size = position.size();
    let branches = branches(position, &shares);
    let meter = Meter::new(watch, branches.len() as u64);
    let limit = limit.shared_by(branches.len());
    let search = |(plan, gaps, gusts): (Plan, CellSet, u8)| {
        let shares = &shares[plan.flowers.len()..];
        let mut search =
            CoverageSearch { bound: CoverageBound::new(size), plan, limit, watch, steps: 0 };
        let task = Remainder { gaps, gusts, shares, spare: spare.into() };
        let outcome = search.covers(&task, Weights::even(gaps));
        meter.advance(1);
        outcome.map(|is_found| is_found.then_some(search.plan)).transpose()
    };
    branches.into_par_iter().by_exponential_blocks().find_map_first(search).transpose()
}

/// Splits the search into tasks that can run in parallel, omitting mirror images. There is a task
/// for each skip. Early in the game, if a flower comes before the next gust, there is one for each
/// skip and cell. A task is the plan so far, the gaps, and the remaining gusts.
fn branches(position: &Position, shares: &[usize]) -> Vec<(Plan, CellSet, u8)> {
    let mut branches = Vec::new();
    let gaps_by_skip = position.gaps();
    for skip in position.unused() {
        let (gaps, gusts) = (gaps_by_skip[skip as usize], !position.used & !skip.bit());
        let plan = |flowers| Plan { flowers, gusts: Vec::new(), skip: Some(skip) };
        if shares.len() > 5 && shares[0] == gusts.count_ones() as usize {
            let cells = position.board().iter();
            branches.extend(cells.map(|cell| (plan(vec![cell]), gaps - cell.star(gusts), gusts)));
        } else {
            branches.push((plan(Vec::new()), gaps, gusts));
        }
    }
    let mut seen = HashSet::new();
    branches.retain(|&(_, gaps, gusts)| seen.insert(canonical(gaps, gusts, position.size())));
    branches.sort_by_key(|(_, gaps, _)| gaps.len());
    branches
}

/// A canonical form, which is the same for all eight images of these gaps and gusts.
fn canonical(gaps: CellSet, gusts: u8, size: u8) -> Option<(CellSet, u8)> {
    let turned = |&(gaps, gusts): &(CellSet, u8)| {
        let cells = gaps.iter().map(|cell| Cell::at(size - 1 - cell.row(), cell.column()));
        Some((cells.collect(), gusts.rotate_left(2)))
    };
    let upside_down = gaps.iter().map(|cell| Cell::at(cell.column(), size - 1 - cell.row()));
    let mirrors = [(gaps, gusts), (upside_down.collect(), gusts.reverse_bits().rotate_left(5))];
    mirrors.into_iter().flat_map(|image| std::iter::successors(Some(image), turned).take(4)).min()
}

struct CoverageSearch<'a> {
    bound: CoverageBound,
    /// The moves that lead to the current node of the search.
    plan: Plan,
    limit: Limit,
    watch: Watch<'a>,
    steps: u64,
}

impl CoverageSearch<'_> {
    fn covers(&mut self, task: &Remainder, mut weights: Weights) -> Result<bool, Stopped> {
        let Remainder { gaps, gusts, shares, spare } = *task;
        let is_met = gaps.len() as usize <= spare;
        let Some((&share, later)) = shares.split_first().filter(|_| !is_met) else {
            return Ok(is_met);
        };
        if self.steps.is_multiple_of(256) && self.limit.stops(self.steps, self.watch) {
            return Err(Stopped);
        }
        self.steps += 1;
        let places = self.bound.places(task, &mut weights, ROUNDS[shares.len()]);
        if places.is_empty() {
            return Ok(false);
        } else if share < gusts.count_ones() as usize {
            for gust in Direction::each(gusts) {
                self.plan.gusts.push(gust);
                if self
                    .covers(&Remainder { gusts: gusts ^ gust.bit(), ..*task }, weights.clone())?
                {
                    return Ok(true);
                }
                self.plan.gusts.pop();
            }
            return Ok(false);
        }
        for cell in places.iter() {
            let closed = cell.star(gusts) & gaps;
            self.plan.flowers.push(cell);
            if self.covers(
                &Remainder { gaps: gaps - closed, shares: later, ..*task },
                weights.without(closed),
            )? {
                return Ok(true);
            }
            self.plan.flowers.pop();
        }
        Ok(false)
    }
}
