//! Simulated annealing, which finds a good line of play but proves nothing.

use super::{Plan, shares};
use crate::domain::dandelions::{Cell, CellSet, Dice, Direction, Limit, Position, Watch};
use rayon::prelude::*;

const STEPS: u32 = 100_000;
/// The temperature at the start and at the end of a run, measured in empty cells.
const TEMPERATURES: [f32; 2] = [1.2, 0.3];

/// The best plan from several runs. Each run has a fixed seed, so the result is the same on any
/// number of cores.
pub(super) fn anneal(position: &Position, limit: Limit, watch: Watch) -> Plan {
    let shares = shares(position);
    // With few flowers left or on a small board, the exhaustive search alone is quicker.
    let rounds = if shares.len() > 4 && position.size() > 8 { 32 } else { 0 };
    let mut best = (u32::MAX, Plan::default());
    for round in 0..rounds {
        if best.0 == 0 || limit.stops(0, watch) {
            break;
        }
        let runs = (0..8).into_par_iter().map(|run| self::run(position, &shares, 8 * round + run));
        best = [best]
            .into_iter()
            .chain(runs.collect::<Vec<_>>())
            .min_by_key(|run| run.0)
            .unwrap_or_default();
    }
    best.1
}

fn run(position: &Position, shares: &[usize], seed: u64) -> (u32, Plan) {
    let mut dice = Dice::new(seed);
    let size = position.size();
    let gaps = position.gaps();
    // The order of the gusts. The last one is the direction that is skipped.
    let mut gusts: Vec<_> = position.unused().collect();
    let count = gusts.len();
    let mut flowers = vec![Cell::at(size / 2, size / 2); shares.len()];
    let star = |flower: Cell, share: usize, gusts: &[Direction]| {
        let own = &gusts[count - 1 - share..count - 1];
        own.iter().fold(CellSet::of(flower), |star, &gust| star | flower.ray(gust))
    };
    let mut stars: Vec<_> =
        flowers.iter().zip(shares).map(|(&at, &share)| star(at, share, &gusts)).collect();
    let mut before = stars.clone();
    let (mut empty, mut best) = (u32::MAX, (u32::MAX, Plan::default()));
    for step in 0..STEPS {
        let [hot, cold] = TEMPERATURES;
        let temperature = hot + (cold - hot) * step as f32 / STEPS as f32;
        let mut below = |bound: usize| dice.below(bound as u64) as usize;
        let (flower, mut swapped) = (below(flowers.len()), (0, 0));
        let former = flowers[flower];
        before.copy_from_slice(&stars);
        if below(16) == 0 {
            swapped = (below(count), below(count));
            gusts.swap(swapped.0, swapped.1);
            (0..flowers.len()).for_each(|at| stars[at] = star(flowers[at], shares[at], &gusts));
        } else {
            flowers[flower] = Cell::at(below(size.into()) as u8, below(size.into()) as u8);
            stars[flower] = star(flowers[flower], shares[flower], &gusts);
        }
        let left =
            stars.iter().fold(gaps[gusts[count - 1] as usize], |left, &star| left - star).len();
        let loss = left.saturating_sub(empty) as f32 / temperature;
        if loss < 12.0 && below(1 << 24) as f32 <= (-loss).exp() * (1 << 24) as f32 {
            empty = left;
        } else {
            flowers[flower] = former;
            gusts.swap(swapped.0, swapped.1);
            std::mem::swap(&mut stars, &mut before);
        }
        if empty < best.0 {
            best = (empty, Plan { flowers: flowers.clone(), gusts: gusts.clone(), skip: None });
        }
    }
    best
}
