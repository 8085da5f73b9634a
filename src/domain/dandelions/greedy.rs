//! The `greedy` strategy, which ranks moves by looking one move ahead.

use super::{CellSet, Move, Position, Strategy};
use crate::dice::Dice;

/// A strategy that looks one move ahead. For each direction that the wind might skip, it counts the
/// cells that the flowers so far would leave empty. The dandelions want few such cells, and the
/// wind wants many.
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

/// Every legal move, from the best to the worst as `Greedy` ranks them.
pub(super) fn ranked(position: &Position, dice: &mut Dice) -> Vec<Move> {
    let mut moves: Vec<_> = ranks(position, dice).collect();
    moves.sort_unstable();
    moves.into_iter().map(|(_, choice)| choice).collect()
}

/// The total number of gaps. A cell counts once for each skipped direction that would leave it
/// empty.
pub(super) fn gap_count(position: &Position) -> u32 {
    position.gaps().into_iter().map(CellSet::len).sum()
}

/// Each legal move with its rank, where lower is better. Ties are broken by the number of empty
/// cells, so that a winning side ends the game and a losing side prolongs it.
fn ranks(position: &Position, dice: &mut Dice) -> impl Iterator<Item = ((u32, u32, u64), Move)> {
    let gaps = position.gaps();
    // A cell that is a gap at all is a gap either for every skip, or for just one skip. In the
    // second case, the skipped gust is the only gust that reaches the cell.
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
