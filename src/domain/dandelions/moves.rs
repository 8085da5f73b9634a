//! The two sides, and the moves that they make.

use super::{Cell, Direction};
use std::fmt;

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Plants flowers, and wins by covering the board.
    Dandelions,
    /// Blows seeds, and wins if a cell is empty after the seventh gust.
    Wind,
}

impl Side {
    pub(super) fn other(self) -> Self {
        match self {
            Self::Dandelions => Self::Wind,
            Self::Wind => Self::Dandelions,
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Dandelions => "dandelions",
            Self::Wind => "wind",
        })
    }
}

/// The move that a side makes on its turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Move {
    /// The dandelions' move.
    Plant(Cell),
    /// The wind's move.
    Blow(Direction),
}

impl Move {
    /// A placeholder that a strategy returns if it is asked after the game has ended. `play`
    /// refuses every move by then.
    pub(super) const NONE: Self = Self::Blow(Direction::N);
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Plant(cell) => cell.fmt(f),
            Self::Blow(direction) => direction.fmt(f),
        }
    }
}
