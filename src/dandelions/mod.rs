//! Dandelions, the pen-and-paper game by Ben Orlin.

mod cell;
mod direction;
pub mod drawing;
mod error;
mod game;
mod moves;
mod position;
mod strategy;

pub use cell::Cell;
pub use direction::Direction;
pub use error::GameError;
pub use game::{Game, HUMAN};
pub use moves::{Move, Side};
pub use position::{Position, Square};
pub use strategy::{Fixed, Random, Strategy, checked, play};
