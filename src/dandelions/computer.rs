use super::solver::{ProofTable, best_move};
use super::{Cancelled, ChosenMove, Fixed, Greedy, Position, Random, Strategy, Watch};
use crate::dice::Dice;
use std::time::Duration;

/// One of the built-in strategies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Computer {
    /// See [`Fixed`].
    Fixed,
    /// See [`Random`].
    Random,
    /// See [`Greedy`].
    Greedy,
    /// See [`best_move`].
    Perfect,
}

impl Computer {
    /// All four, from the weakest.
    pub const ALL: [Self; 4] = [Self::Fixed, Self::Random, Self::Greedy, Self::Perfect];

    /// What players call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Fixed => Fixed.name(),
            Self::Random => Random.name(),
            Self::Greedy => Greedy.name(),
            Self::Perfect => "perfect",
        }
    }

    /// A move in an unfinished game. Only `Perfect` uses `budget` and `watch`, or ever
    /// reports a move as unproved; only `Fixed` may choose an illegal one.
    pub fn choose(
        self,
        position: &Position,
        budget: Duration,
        dice: &mut Dice,
        watch: Watch,
    ) -> Result<ChosenMove, Cancelled> {
        self.choose_with(&ProofTable::default(), position, budget, dice, watch)
    }

    pub(super) fn choose_with(
        self,
        table: &ProofTable,
        position: &Position,
        budget: Duration,
        dice: &mut Dice,
        watch: Watch,
    ) -> Result<ChosenMove, Cancelled> {
        let choice = match self {
            Self::Fixed => Fixed.choose(position, dice),
            Self::Random => Random.choose(position, dice),
            Self::Greedy => Greedy.choose(position, dice),
            Self::Perfect => return best_move(table, position, budget, dice, watch),
        };
        Ok(ChosenMove::unsearched(choice))
    }
}
