use super::{Limit, ProofTable, Search, symmetry::alike, threads::spread};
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
    let table = ProofTable::default();
    let meter = Meter::new(watch, groups.len() as u64);
    let verdicts = spread(position, &groups, |group| {
        let wins = Search::new(position, &table, limit, watch).wins(position, group[0]);
        wins.inspect(|_| meter.advance(1)).ok()
    });
    watch.check()?;

    let mut moves = Vec::new();
    let mut undecided = Vec::new();
    for (group, wins) in groups.into_iter().zip(verdicts) {
        match wins {
            Some(true) => moves.extend(group),
            Some(false) => {}
            None => undecided.extend(group),
        }
    }
    moves.sort();
    undecided.sort();
    let winner = if position.winner().is_some() {
        position.winner()
    } else if !moves.is_empty() {
        Some(position.side())
    } else if undecided.is_empty() {
        Some(position.side().other())
    } else {
        None
    };
    Ok(Solution { winner, moves, undecided })
}
