//! Helpers that the tests of this folder share.

use super::{Greedy, Move, Position, Random, Rules, Side, Strategy, Watch};
use crate::dice::Dice;
use std::ops::RangeInclusive;
use std::sync::atomic::AtomicBool;

static NEVER: AtomicBool = AtomicBool::new(false);
static ALREADY: AtomicBool = AtomicBool::new(true);

pub const UNWATCHED: Watch = Watch { cancel: &NEVER, progress: &|_, _| () };
pub const CANCELLED: Watch = Watch { cancel: &ALREADY, progress: &|_, _| () };

pub fn moves(text: &str) -> Vec<Move> {
    text.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

pub fn position(size: u8, text: &str) -> Position {
    let mut position = Position::new(size).unwrap();
    for choice in moves(text) {
        position = position.play(choice).unwrap();
    }
    position
}

/// The empty boards of these sizes, under both sets of rules.
pub fn starts(sizes: RangeInclusive<u8>) -> impl Iterator<Item = Position> {
    let both =
        |size| [Rules::Classic, Rules::Double].map(|r| Position::with_rules(size, r).unwrap());
    sizes.flat_map(both)
}

/// An unfinished position after at most `length` moves. The dandelions play with some care,
/// or they would lose nearly every game on a large board.
pub fn sample(size: u8, rules: Rules, length: u32, seed: u64) -> Position {
    let mut position = Position::with_rules(size, rules).unwrap();
    let mut dice = Dice::new(seed);
    let care = dice.below(size.into());
    for _ in 0..length {
        let next = position.after(match position.side() {
            Side::Dandelions if dice.below(4) < care => Greedy.choose(&position, &mut dice),
            _ => Random.choose(&position, &mut dice),
        });
        if next.winner().is_some() {
            break;
        }
        position = next;
    }
    position
}

/// The winning moves, by a search that knows nothing but the rules.
pub fn plain_wins(position: &Position) -> Vec<Move> {
    fn wins(position: &Position, choice: Move) -> bool {
        let next = position.after(choice);
        match next.winner() {
            Some(winner) => winner == position.side(),
            None => {
                let mover_wins = next.legal().any(|reply| wins(&next, reply));
                mover_wins == (next.side() == position.side())
            }
        }
    }
    position.legal().filter(|&choice| wins(position, choice)).collect()
}

/// The cells left empty by the best play, by trying every sequence of moves.
pub fn plain_score(position: &Position, is_together: bool) -> u32 {
    let scores = position.legal().map(|choice| plain_score(&position.after(choice), is_together));
    let best = match (position.side(), is_together) {
        (Side::Wind, false) => scores.max(),
        _ => scores.min(),
    };
    best.unwrap_or(position.empty_cells())
}

pub fn on_threads<T: Send>(threads: usize, job: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(job)
}
