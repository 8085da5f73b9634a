//! The variants of the game, which differ in the order of the turns.

use super::Side;
use std::fmt;

/// How many flowers are planted, and how many gusts blow, in a whole game.
pub const TURNS: u32 = 7;

/// The order in which the seven flowers and the seven gusts come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rules {
    /// A flower, then a gust, seven times.
    #[default]
    Classic,
    /// Orlin's Double Planting: two flowers open the game, and two gusts end it.
    Double,
}

impl Rules {
    /// The order of the turns as bits. Bit `n` is set if move `n`, counted from 0, is a gust. Bit
    /// 14 gives the side to move in a finished game.
    fn gusts(self) -> u16 {
        match self {
            Self::Classic => 0b010_1010_1010_1010,
            Self::Double => 0b011_0101_0101_0100,
        }
    }

    pub(super) fn side_after(self, moves: u8) -> Side {
        if self.gusts() >> moves & 1 == 1 { Side::Wind } else { Side::Dandelions }
    }

    pub(super) fn gusts_after(self, moves: u8) -> u32 {
        u32::from(match (self, moves) {
            (Self::Double, 1..14) => (moves - 1) / 2,
            _ => moves / 2,
        })
    }

    /// How many gusts follow the seventh flower.
    pub(super) fn closing_gusts(self) -> u32 {
        match self {
            Self::Classic => 1,
            Self::Double => 2,
        }
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Classic => "classic",
            Self::Double => "double",
        })
    }
}
