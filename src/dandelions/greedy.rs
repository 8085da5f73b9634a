use super::{Gaps, Move, Position, Side, Strategy};
use crate::dice::Dice;

/// Looks one move ahead. It counts the cells that the flowers so far would leave empty, for
/// each direction that the wind might skip: the dandelions want few, and the wind many.
#[derive(Clone, Copy, Debug)]
pub struct Greedy;

impl Strategy for Greedy {
    fn name(&self) -> &str {
        "greedy"
    }

    fn choose(&mut self, position: &Position, dice: &mut Dice) -> Move {
        let best = position.legal().min_by_key(|&choice| rank(position, choice, dice));
        best.unwrap_or(Move::NONE)
    }
}

/// Every legal move, with the one that `Greedy` likes best first.
pub(super) fn ranked(position: &Position, dice: &mut Dice) -> Vec<Move> {
    let mut moves: Vec<_> = position.legal().map(|m| (rank(position, m, dice), m)).collect();
    moves.sort_unstable();
    moves.into_iter().map(|(_, choice)| choice).collect()
}

/// Lower is better. Empty cells break ties, so that a won game is ended and a lost one is not.
fn rank(position: &Position, choice: Move, dice: &mut Dice) -> (u32, u32, u64) {
    let next = position.after(choice);
    let gaps = Gaps::new(&next).count();
    let empty = next.empty_cells();
    match position.side() {
        Side::Dandelions => (gaps, empty, dice.roll()),
        Side::Wind => (!gaps, !empty, dice.roll()),
    }
}
