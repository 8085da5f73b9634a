//! Dandelions, the pen-and-paper game by Ben Orlin: its rules, strategies, puzzles and solvers.
//!
//! These must stay true:
//!
//! - Nothing here reads files, prints, or knows about the interpreter.
//! - Outside this folder, a move is made only through `Position::play`, which checks the rules.
//!   Every `Position` can therefore be reached in a legal game.
//! - Strategies and puzzles get their chance from the `Dice` that the caller passes in, so a seed
//!   repeats a game.
//! - A tournament's result does not depend on the number of cores.
//! - A long search takes a `Watch`, through which the caller can cancel it.

mod cell;
mod computer;
mod direction;
pub(crate) mod drawing;
mod error;
mod game;
mod greedy;
mod moves;
mod notation;
mod paths;
mod position;
mod puzzle;
mod review;
mod rules;
mod solver;
mod strategy;
#[cfg(test)]
mod testing;
mod together;
mod tournament;
mod watch;

pub use crate::dice::Dice;
pub use cell::Cell;
pub use direction::Direction;
pub use error::GameError;
pub use greedy::Greedy;
pub use moves::{Move, Side};
pub use position::{Position, Square};
pub use rules::Rules;
pub use strategy::{Fixed, Random, Strategy, play};

pub(crate) use cell::{CellSet, LARGEST};
pub(crate) use computer::{ChosenMove, Computer};
pub(crate) use game::{Game, HUMAN, Round};
pub(crate) use paths::paths;
pub(crate) use puzzle::{Level, puzzle};
pub(crate) use review::{FollowUp, Remark, review};
pub(crate) use solver::{ProvedScore, Solver};
pub(crate) use strategy::checked;
pub(crate) use together::score_together;
pub(crate) use tournament::{Halt, Pairing, Tally, game_dice, tournament, wilson};
pub(crate) use watch::{Cancelled, Limit, Watch};
