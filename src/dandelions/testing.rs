//! What the tests of this folder share.

use super::{Greedy, Move, Position, Random, Side, Strategy, Watch};
use crate::dice::Dice;
use std::sync::atomic::AtomicBool;

static NEVER: AtomicBool = AtomicBool::new(false);
static ALREADY: AtomicBool = AtomicBool::new(true);

pub const UNWATCHED: Watch = Watch { cancel: &NEVER, progress: &|_, _| () };
pub const CANCELLED: Watch = Watch { cancel: &ALREADY, progress: &|_, _| () };

pub fn moves(text: &str) -> Vec<Move> {
    text.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

pub fn position(size: u8, text: &str) -> Position {
    moves(text).into_iter().fold(Position::new(size).unwrap(), |at, m| at.play(m).unwrap())
}

/// An unfinished position after at most `length` moves. The dandelions play with some care,
/// or they would lose nearly every game on a large board.
pub fn sample(size: u8, length: u32, seed: u64) -> Position {
    let (mut position, mut dice) = (Position::new(size).unwrap(), Dice::new(seed));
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
            None => !next.legal().any(|reply| wins(&next, reply)),
        }
    }
    position.legal().filter(|&choice| wins(position, choice)).collect()
}

pub fn on_threads<T: Send>(threads: usize, job: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(job)
}
