//! Orlin's cooperative puzzle: the fewest cells that both sides together can leave empty.
//! `docs/solver.md` says why the search is sound.

mod anneal;
mod bound;
mod search;
#[cfg(test)]
mod tests;

use super::rules::TURNS;
use super::{Cancelled, Cell, Direction, Limit, Move, Position, ProvedScore, Side, Watch};

/// The rest of a game.
#[derive(Clone, Debug, Default)]
struct Plan {
    flowers: Vec<Cell>,
    gusts: Vec<Direction>,
    skip: Option<Direction>,
}

impl Plan {
    /// Its moves, and how many cells they leave empty. Where it has no legal move, any will do.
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

/// How many gusts each flower that is still to be planted will have.
fn shares(position: &Position) -> Vec<usize> {
    let closing = position.rules().closing_gusts();
    (position.planted()..TURNS)
        .map(|flower| (TURNS - 1 - flower + closing).min(TURNS) as usize)
        .collect()
}

/// A quick search finds a good line, and an exhaustive one then rules out each better score in turn.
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
