//! The built-in strategies, by name, and how each of them chooses a move.

use super::{
    Cancelled, Fixed, Greedy, Limit, Move, Position, Random, Solver, Strategy, score_together,
};
use crate::dice::Dice;

/// The work that `together` may spend on a move. The limit counts steps and not time, so a game is
/// the same on any machine.
const BUDGET: Limit = Limit::Steps(500_000);

/// One of the built-in strategies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Computer {
    Fixed,
    Random,
    Greedy,
    Perfect,
    /// Helps the other side to cover the board.
    Together,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ChosenMove {
    pub choice: Move,
    /// Whether the strategy promises the best move, but could not prove that this move is the best.
    pub is_guess: bool,
}

impl From<Move> for ChosenMove {
    fn from(choice: Move) -> Self {
        Self { choice, is_guess: false }
    }
}

impl Computer {
    pub const ALL: [Self; 5] =
        [Self::Fixed, Self::Random, Self::Greedy, Self::Perfect, Self::Together];

    /// The name by which players choose this strategy.
    pub fn name(self) -> &'static str {
        match self {
            Self::Fixed => Fixed.name(),
            Self::Random => Random.name(),
            Self::Greedy => Greedy.name(),
            Self::Perfect => "perfect",
            Self::Together => "together",
        }
    }

    /// Chooses a move in an unfinished game. Only `Fixed` may choose an illegal move.
    // Inlining this and the random strategy takes a fifth off a tournament of random games.
    #[inline(always)]
    pub fn choose(
        self,
        position: &Position,
        solver: &Solver,
        dice: &mut Dice,
    ) -> Result<ChosenMove, Cancelled> {
        Ok(match self {
            Self::Fixed => Fixed.choose(position, dice).into(),
            Self::Random => Random.choose(position, dice).into(),
            Self::Greedy => Greedy.choose(position, dice).into(),
            Self::Perfect if Solver::check(position).is_ok() => {
                solver.best_move(position, dice)?.into()
            }
            Self::Perfect => ChosenMove { choice: Greedy.choose(position, dice), is_guess: true },
            Self::Together => {
                let best = score_together(position, BUDGET, solver.watch)?;
                ChosenMove {
                    choice: best.line.first().copied().unwrap_or(Move::NONE),
                    is_guess: best.low < best.high,
                }
            }
        })
    }
}
