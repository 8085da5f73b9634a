//! Reviewing a game: which moves lost points, and why.

use super::watch::Meter;
use super::{Cancelled, Cell, Direction, Game, Move, Position, Side, Solver, Watch};

/// A move of a game, compared with perfect play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    /// The position in which the move was made.
    pub position: Position,
    pub choice: Move,
    /// The scores before and after the move. A score is the number of cells that perfect play
    /// leaves empty.
    pub scores: [u8; 2],
    /// If the move lost points, the moves that lose none.
    pub best: Vec<Move>,
    /// If the move threw a win away, the moves that keep the win.
    pub better: Vec<Move>,
}

/// How the best play goes on after a move.
#[derive(Default)]
pub struct FollowUp {
    pub line: Vec<Move>,
    /// The cells that are empty at the end of `line`.
    pub survivors: Vec<Cell>,
    /// The direction that the wind never uses, if any cell survives.
    pub skipped: Option<Direction>,
}

impl Remark {
    pub fn new(position: Position, choice: Move, solver: &Solver) -> Result<Self, Cancelled> {
        let scores = [solver.score(&position)?, solver.score(&position.after(choice))?];
        let mut remark = Self { position, choice, scores, best: Vec::new(), better: Vec::new() };
        if remark.lost() > 0 {
            remark.best = solver.best_moves(&position, scores[0])?;
        }
        if remark.is_blunder() {
            remark.better = solver.best_moves(&position, scores[0].min(1))?;
        }
        Ok(remark)
    }

    /// The points that the move gave away.
    pub fn lost(&self) -> u8 {
        self.scores[0].abs_diff(self.scores[1])
    }

    /// The side that wins with perfect play after the move.
    pub fn winner(&self) -> Side {
        if self.scores[1] == 0 { Side::Dandelions } else { Side::Wind }
    }

    /// Whether the move threw a win away.
    pub fn is_blunder(&self) -> bool {
        self.lost() > 0 && self.scores.contains(&0)
    }

    /// The best play after the move, which shows why the move lost points. `None` if it lost no
    /// points.
    pub fn reason(&self, solver: &Solver) -> Result<Option<FollowUp>, Cancelled> {
        if self.lost() == 0 {
            return Ok(None);
        }
        let next = self.position.after(self.choice);
        let line = solver.line(next, self.scores[1])?;
        let end = line.iter().fold(next, |position, &choice| position.after(choice));
        let skipped = end.unused().next().filter(|_| !end.empty.is_empty());
        Ok(Some(FollowUp { line, survivors: end.empty.iter().collect(), skipped }))
    }
}

/// A remark on each move so far. In a puzzle, only the player's own moves get remarks.
pub fn review(game: &Game, watch: Watch) -> Result<Vec<Remark>, Cancelled> {
    let mut moves: Vec<_> = game.history().skip(game.puzzle().unwrap_or(0)).collect();
    if game.puzzle().is_some()
        && let Some(&(first, _)) = moves.first()
    {
        moves.retain(|(position, _)| position.side() == first.side());
    }
    let (meter, solver) = (Meter::new(watch, moves.len() as u64), Solver::new(watch.quiet()));
    let remark =
        |(position, choice)| Remark::new(position, choice, &solver).inspect(|_| meter.advance(1));
    moves.into_iter().map(remark).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::dandelions::{Dice, puzzle, testing::*};

    #[test]
    fn a_wrong_answer_is_a_blunder_and_its_reason_gives_nothing_back() {
        for (seed, start) in (0..).zip(starts(4..=5)) {
            let mut game =
                puzzle(start, None, None, &mut Dice::new(seed), UNWATCHED).unwrap().unwrap();
            let answer = plain_wins(&game.position());
            let wrong = game.position().legal().find(|choice| !answer.contains(choice)).unwrap();
            game.play(wrong).unwrap();

            let [remark] = &review(&game, UNWATCHED).unwrap()[..] else { panic!("{game:?}") };
            assert_eq!((remark.choice, &remark.better), (wrong, &answer));
            let reason = remark.reason(&Solver::new(UNWATCHED)).unwrap().unwrap();
            let mut position = game.position();
            for choice in reason.line {
                position = position.play(choice).unwrap();
                assert_eq!(plain_score(&position, false), u32::from(remark.scores[1]));
            }
            assert_eq!(position.winner(), Some(remark.winner()));
            assert_eq!(reason.survivors.len(), usize::from(remark.scores[1]));
        }
    }
}
