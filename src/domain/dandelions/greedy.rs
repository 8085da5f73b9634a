use super::{CellSet, Move, Position, Strategy};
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
        ranks(position, dice).min().map_or(Move::NONE, |(_, choice)| choice)
    }
}

/// Every legal move, with the one that `Greedy` likes best first.
pub(super) fn ranked(position: &Position, dice: &mut Dice) -> Vec<Move> {
    let mut moves: Vec<_> = ranks(position, dice).collect();
    moves.sort_unstable();
    moves.into_iter().map(|(_, choice)| choice).collect()
}

/// Counts a cell once for each skip that leaves it empty.
pub(super) fn gap_count(position: &Position) -> u32 {
    position.gaps().into_iter().map(CellSet::len).sum()
}

/// Lower is better. Empty cells break ties, so that a won game is ended and a lost one is not.
fn ranks(position: &Position, dice: &mut Dice) -> impl Iterator<Item = ((u32, u32, u64), Move)> {
    let gaps = position.gaps();
    // A cell is a gap for every skip or for just one, which is then the only gust that reaches it.
    let skips = 8 - position.gusts();
    let always =
        position.unused().fold(position.empty, |always, skip| always & gaps[skip as usize]);
    let open = gaps.into_iter().fold(CellSet::NONE, |open, gaps| open | gaps);
    position.legal().map(move |choice| {
        let rank = match choice {
            Move::Plant(cell) => {
                let (mut seeds, mut saved) = (CellSet::NONE, CellSet::NONE);
                for gust in position.unused() {
                    seeds = seeds | cell.ray(gust);
                    saved = saved | (cell.ray(gust) & gaps[gust as usize]);
                }
                let open = open - CellSet::of(cell);
                let untouched = (always & open) - seeds;
                let left = ((open - seeds) | saved).len() + (skips - 1) * untouched.len();
                (left, u32::from(!position.empty.contains(cell)), dice.roll())
            }
            Move::Blow(gust) => {
                (gaps[gust as usize].len(), !position.after(choice).empty_cells(), dice.roll())
            }
        };
        (rank, choice)
    })
}
