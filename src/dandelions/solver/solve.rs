use super::{Limit, Search, Table, search::spread, symmetry::alike};
use crate::dandelions::{Cancelled, Move, Position, Side, Watch, greedy::ranked, watch::Meter};
use crate::dice::Dice;
use std::time::Duration;

/// What is proved about a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    /// Who wins under perfect play, or `None` if that was not proved in time.
    pub winner: Option<Side>,
    /// The moves that are proved to win for the side to move, in the order of `legal`.
    pub moves: Vec<Move>,
    /// The moves that were not settled in time. If there are none, the proof is complete.
    pub undecided: Vec<Move>,
}

/// Settles every legal move, or as many as `limit` allows. A finished game has no moves.
pub fn solve(
    position: &Position,
    limit: Option<Duration>,
    watch: Watch,
) -> Result<Solution, Cancelled> {
    let limit = Limit::after(limit);
    // Likely wins go first, so that a short limit still has a chance to name the winner.
    let groups = alike(position, ranked(position, &mut Dice::new(0)));
    let (table, meter) = (Table::default(), Meter::new(watch, groups.len() as u64));
    let verdicts = spread(position, &groups, |group| {
        let wins = Search::new(position, &table, limit, watch).wins(position, group[0]);
        wins.inspect(|_| meter.advance(1)).ok()
    });
    watch.check()?;

    let with_verdict = |wanted| {
        let matching = groups.iter().zip(&verdicts).filter(|&(_, &wins)| wins == wanted);
        let mut moves: Vec<Move> = matching.flat_map(|(group, _)| group).copied().collect();
        moves.sort();
        moves
    };
    let (moves, undecided) = (with_verdict(Some(true)), with_verdict(None));
    let winner = position.winner().or(match moves.is_empty() {
        false => Some(position.side()),
        true => undecided.is_empty().then(|| position.side().other()),
    });
    Ok(Solution { winner, moves, undecided })
}
