//! Dandelions, the pen-and-paper game by Ben Orlin: its rules, and a trait for strategies.

mod cell;
mod computer;
mod direction;
pub(crate) mod drawing;
mod error;
mod game;
mod gaps;
mod goal;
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

pub(crate) use computer::Computer;
pub(crate) use game::{Game, HUMAN};
pub(crate) use goal::Wind;
pub(crate) use paths::paths;
pub(crate) use puzzle::{Level, puzzle};
pub(crate) use review::{Remark, review};
pub(crate) use solver::{ChosenMove, ProvedScore, score, solve};
pub(crate) use strategy::checked;
pub(crate) use tournament::{Halt, Pairing, Score, game_dice, tournament, wilson};
pub(crate) use watch::{Cancelled, Watch};

use gaps::Gaps;
use goal::Goal;
