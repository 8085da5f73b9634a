//! Dandelions, the pen-and-paper game by Ben Orlin.

mod cell;
mod computer;
mod direction;
pub mod drawing;
mod error;
mod game;
mod greedy;
mod moves;
mod paths;
mod position;
mod puzzle;
mod solver;
mod strategy;
#[cfg(test)]
mod testing;
mod tournament;
mod watch;

pub use cell::Cell;
pub use computer::Computer;
pub use direction::Direction;
pub use error::GameError;
pub use game::{Game, HUMAN};
pub use greedy::Greedy;
pub use moves::{Move, Side};
pub use paths::paths;
pub use position::{Position, Square};
pub use puzzle::puzzle;
pub use solver::{Choice, Solution, best_move, solve};
pub use strategy::{Fixed, Random, Strategy, checked, play};
pub use tournament::{Halt, Pairing, Score, game_dice, tournament, wilson};
pub use watch::{Cancelled, Watch};
