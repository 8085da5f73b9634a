//! The `Strategy` trait, the two simplest strategies, and a loop that plays a game between
//! strategies.

use super::{Cell, Direction, GameError, Move, Position, Side};
use crate::dice::Dice;

/// A way of choosing moves, for either side.
pub trait Strategy {
    /// The strategy's name, for error messages.
    fn name(&self) -> &str;

    /// Chooses a move for the side whose turn it is. This is never called once the game is over.
    fn choose(&mut self, position: &Position, dice: &mut Dice) -> Move;
}

/// Plays c3 d2 c5 b1 e5 d4 a3 as the dandelions and n se nw e ne sw s as the wind.
#[derive(Clone, Copy, Debug)]
pub struct Fixed;

impl Strategy for Fixed {
    fn name(&self) -> &str {
        "fixed"
    }

    fn choose(&mut self, position: &Position, _: &mut Dice) -> Move {
        use Direction::*;
        const CELLS: [(u8, u8); 7] = [(2, 2), (3, 1), (2, 4), (1, 0), (4, 4), (3, 3), (0, 2)];
        let turn = position.gusts() as usize % CELLS.len();
        let (column, row) = CELLS[position.planted() as usize % CELLS.len()];
        match (position.side(), Cell::new(column, row)) {
            (Side::Dandelions, Some(cell)) => Move::Plant(cell),
            _ => Move::Blow([N, SE, NW, E, NE, SW, S][turn]),
        }
    }
}

/// Plays any legal move, each as likely as the next.
#[derive(Clone, Copy, Debug)]
pub struct Random;

impl Strategy for Random {
    fn name(&self) -> &str {
        "random"
    }

    #[inline(always)]
    fn choose(&mut self, position: &Position, dice: &mut Dice) -> Move {
        // This picks the same move as `legal().nth(..)`, but no branch depends on the roll. The
        // rolled index steps past each taken place that is at or before it.
        let step_past = |nth: u8, taken: u8| nth + u8::from(taken <= nth);
        let size = position.size();
        let choice = match position.side() {
            Side::Dandelions => {
                let taken = position.flowers().iter().map(|c| c.row() * size + c.column());
                let free = u32::from(size).pow(2) - position.planted();
                let nth = taken.fold(dice.below(free.into()) as u8, step_past);
                Cell::new(nth % size, nth / size).map(Move::Plant)
            }
            Side::Wind => {
                let taken = Direction::each(position.used).map(|direction| direction as u8);
                let nth = taken.fold(dice.below((8 - position.gusts()).into()) as u8, step_past);
                Direction::ALL.get(usize::from(nth)).copied().map(Move::Blow)
            }
        };
        choice.unwrap_or(Move::NONE)
    }
}

/// The position after the move that `strategy` chose, or an error that names the strategy.
pub fn checked(position: &Position, strategy: &str, choice: Move) -> Result<Position, GameError> {
    position.play(choice).map_err(|reason| GameError::Strategy {
        strategy: strategy.into(),
        choice,
        reason: Box::new(reason),
    })
}

/// Plays from `position` to the end, and returns the winner.
pub fn play(
    mut position: Position,
    dandelions: &mut dyn Strategy,
    wind: &mut dyn Strategy,
    dice: &mut Dice,
) -> Result<Side, GameError> {
    loop {
        if let Some(winner) = position.winner() {
            return Ok(winner);
        }
        let strategy: &mut dyn Strategy = match position.side() {
            Side::Dandelions => dandelions,
            Side::Wind => wind,
        };
        let choice = strategy.choose(&position, dice);
        position = checked(&position, strategy.name(), choice)?;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::dandelions::{Rules, testing::sample};

    #[test]
    fn random_rolls_for_a_place_among_the_legal_moves() {
        for seed in 0..1000 {
            let rules = if seed < 500 { Rules::Classic } else { Rules::Double };
            let position = sample(3 + (seed / 14 % 14) as u8, rules, (seed % 14) as u32, seed);
            let legal: Vec<Move> = position.legal().collect();
            let nth = Dice::new(!seed).below(legal.len() as u64) as usize;
            assert_eq!(Random.choose(&position, &mut Dice::new(!seed)), legal[nth]);
        }
    }
}
