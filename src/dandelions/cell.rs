use std::fmt;

/// A place on a board of up to 8x8: `a1` is top left, `c2` is column 3 of row 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(u8);

impl Cell {
    /// The cell at a column and row counted from 0, if both are below 8.
    pub fn new(column: u8, row: u8) -> Option<Self> {
        (column < 8 && row < 8).then(|| Self(row * 8 + column))
    }

    /// The column, from 0 at the left.
    pub fn column(self) -> u8 {
        self.0 % 8
    }

    /// The row, from 0 at the top.
    pub fn row(self) -> u8 {
        self.0 / 8
    }

    /// The cell's place in a table of all 64.
    pub(crate) fn index(self) -> usize {
        usize::from(self.0 % 64)
    }

    /// The cell's bit in a bitboard. Rows are 8 bits apart on boards of every size.
    pub(crate) fn bit(self) -> u64 {
        1 << self.0
    }

    /// The cells of a bitboard, in reading order.
    pub(crate) fn each(mut bits: u64) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let cell = (bits != 0).then(|| Self(bits.trailing_zeros() as u8));
            bits &= bits.wrapping_sub(1);
            cell
        })
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' + self.column()), self.row() + 1)
    }
}
