//! The errors of Dandelions, with their messages.

use super::{Cell, Direction, Move, Side};

/// Why a move, a board or a strategy was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum GameError {
    #[error("`{0}` is not a cell; write a column letter and a row number, such as c3")]
    NotACell(String),
    #[error("{0} is off the board; no board goes past p16")]
    OffEveryBoard(String),
    #[error("unknown direction `{0}`; use n, ne, e, se, s, sw, w or nw")]
    NotADirection(String),
    #[error("there are no rules called `{0}`; use classic or double")]
    NotRules(String),
    #[error("a board has 3 to 16 cells a side, not {0}")]
    Size(i64),
    #[error("the best play of two opponents is known only up to 8x8, and this board is {0}x{0}")]
    Unsolved(u8),
    #[error("{cell} is off the board, which runs from a1 to {last}")]
    OffBoard { cell: Cell, last: Cell },
    #[error("{0} already has a flower; plant on a cell without one")]
    Flower(Cell),
    #[error("the wind has already used {0}; blow in an unused direction")]
    Used(Direction),
    #[error("out of turn: it is the {}", match .0 {
        Side::Dandelions => "dandelions' turn to plant",
        Side::Wind => "wind's turn to blow",
    })]
    OutOfTurn(Side),
    #[error("the game is over: the {0} won")]
    Over(Side),
    #[error("strategy `{strategy}` chose the illegal move {choice}: {reason}")]
    Strategy { strategy: String, choice: Move, reason: Box<GameError> },
}
