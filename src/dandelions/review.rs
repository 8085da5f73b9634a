//! Where a game was thrown away, and how that is punished.

use super::solver::{ProofTable, best_move};
use super::{Cancelled, Dice, Game, Move, Position, Side, Watch, solve, watch::Meter};
use std::time::Duration;

/// For the loser's moves in a refutation on a large board. Any of them will do, since all lose.
const RESISTANCE: Duration = Duration::from_millis(50);

/// A move of a game, as perfect play sees it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    /// Where it was made.
    pub position: Position,
    pub choice: Move,
    /// Who wins after it.
    pub winner: Side,
    /// If it threw a win away, the moves that would have kept it.
    pub better: Vec<Move>,
}

impl Remark {
    pub fn new(position: Position, choice: Move, watch: Watch) -> Result<Self, Cancelled> {
        let wins = solve(&position, None, watch)?.moves;
        let mover = position.side();
        if wins.contains(&choice) {
            Ok(Self { position, choice, winner: mover, better: Vec::new() })
        } else {
            Ok(Self { position, choice, winner: mover.other(), better: wins })
        }
    }

    pub fn is_blunder(&self) -> bool {
        !self.better.is_empty()
    }

    /// The rest of the game after a blunder, with the winner playing proved wins and the loser
    /// resisting as `perfect` does. Any other move has none.
    pub fn refutation(&self, watch: Watch) -> Result<Vec<Move>, Cancelled> {
        let table = ProofTable::default();
        let mut position = self.position.after(self.choice);
        let mut line = Vec::new();
        while self.is_blunder() && position.winner().is_none() {
            let budget = if position.side() == self.winner { Duration::MAX } else { RESISTANCE };
            let choice = best_move(&table, &position, budget, &mut Dice::new(0), watch)?.choice;
            position = position.after(choice);
            line.push(choice);
        }
        Ok(line)
    }
}

/// A remark on each move so far; in a puzzle, on each of the player's own.
pub fn review(game: &Game, watch: Watch) -> Result<Vec<Remark>, Cancelled> {
    let mut moves: Vec<_> = game.history().skip(game.puzzle().unwrap_or(0)).collect();
    if game.puzzle().is_some()
        && let Some(&(first, _)) = moves.first()
    {
        moves.retain(|(position, _)| position.side() == first.side());
    }
    let meter = Meter::new(watch, moves.len() as u64);
    let mut remarks = Vec::new();
    for (position, choice) in moves {
        remarks.push(Remark::new(position, choice, watch.quiet())?);
        meter.advance(1);
    }
    Ok(remarks)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dandelions::{Random, Strategy, puzzle, testing::*};

    #[test]
    fn every_move_of_a_refutation_keeps_the_win() {
        for (seed, start) in (0..).zip(starts(4..=6)) {
            let mut dice = Dice::new(seed);
            let mut game = puzzle(start, None, &mut dice, UNWATCHED).unwrap().unwrap();
            let answer = plain_wins(&game.position());
            let wrong = game.position().legal().find(|choice| !answer.contains(choice)).unwrap();
            game.play(wrong).unwrap();
            if game.position().winner().is_none() {
                game.play(Random.choose(&game.position(), &mut dice)).unwrap();
            }

            let [remark] = &review(&game, UNWATCHED).unwrap()[..] else { panic!("{game:?}") };
            assert_eq!((remark.choice, &remark.better), (wrong, &answer));
            let mut position = remark.position.after(wrong);
            for choice in remark.refutation(UNWATCHED).unwrap() {
                let is_winner = position.side() == remark.winner;
                assert_eq!(plain_wins(&position).contains(&choice), is_winner);
                position = position.play(choice).unwrap();
            }
            assert_eq!(position.winner(), Some(remark.winner));
        }
    }
}
