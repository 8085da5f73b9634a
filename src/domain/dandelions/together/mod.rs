//! Orlin's cooperative puzzle: the fewest cells that both sides together can leave empty.
//! `docs/solver.md` explains why the search is sound.
//!
//! These invariants must hold:
//!
//! - A score's `high` is found by playing its line, so it never depends on the annealer or the
//!   search being right.
//! - A score's `low` rises only when an exhaustive search has finished without finding a plan.
//! - The bound never rules out a plan that exists, whatever the weights are.
//! - Without a limit, the result is the same on any number of cores.

mod anneal;
mod bound;
mod search;
#[cfg(test)]
mod tests;

use super::rules::TURNS;
use super::{Cancelled, Cell, Direction, Limit, Move, Position, ProvedScore, Side, Watch};

/// The moves that are planned for the rest of a game.
#[derive(Clone, Debug, Default)]
struct Plan {
    flowers: Vec<Cell>,
    gusts: Vec<Direction>,
    skip: Option<Direction>,
}

impl Plan {
    /// Plays the plan, and returns the number of cells left empty and the moves made. Where the
    /// plan has no legal move, the first legal move other than the skipped gust is played.
    fn play(&self, mut position: Position) -> (u16, Vec<Move>) {
        let (mut flowers, mut gusts) = (self.flowers.iter(), self.gusts.iter());
        let mut line = Vec::new();
        while let Some(any) = position.legal().find(|&it| Some(it) != self.skip.map(Move::Blow)) {
            let planned = match position.side() {
                Side::Dandelions => flowers.next().copied().map(Move::Plant),
                Side::Wind => gusts.next().copied().map(Move::Blow),
            };
            let choice = planned.filter(|&it| position.play(it).is_ok()).unwrap_or(any);
            position = position.after(choice);
            line.push(choice);
        }
        (position.empty_cells() as u16, line)
    }
}

/// For each flower that is still to be planted, how many gusts will follow it.
fn shares(position: &Position) -> Vec<usize> {
    let closing = position.rules().closing_gusts();
    (position.planted()..TURNS)
        .map(|flower| (TURNS - 1 - flower + closing).min(TURNS) as usize)
        .collect()
}

/// Finds the fewest cells that cooperating sides can leave empty. Annealing finds a good line
/// first. An exhaustive search then tries each better score in turn, starting from 0.
pub fn score_together(
    position: &Position,
    limit: Limit,
    watch: Watch,
) -> Result<ProvedScore, Cancelled> {
    let (high, line) = anneal::anneal(position, limit, watch).play(*position);
    let mut score = ProvedScore { low: if line.is_empty() { high } else { 0 }, high, line };
    while score.low < score.high {
        match search::find(position, score.low, limit, watch) {
            Ok(Some(plan)) => (score.high, score.line) = plan.play(*position),
            Ok(None) => score.low += 1,
            Err(_) => break,
        }
    }
    watch.check().map(|()| score)
}
