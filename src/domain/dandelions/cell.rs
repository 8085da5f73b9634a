//! The cells of a board, and sets of cells stored as bits.

use super::Direction;
use std::fmt;
use std::ops::{BitAnd, BitOr, Sub};

/// The number of cells along a side of the largest board.
pub const LARGEST: u8 = 16;

/// A place on a board of up to 16x16: `a1` is top left, `c2` is column 3 of row 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(u8);

impl Cell {
    pub(super) const LAST: Self = Self(u8::MAX);

    /// The cell at a column and row counted from 0, if both are below 16.
    pub fn new(column: u8, row: u8) -> Option<Self> {
        (column < LARGEST && row < LARGEST).then(|| Self::at(column, row))
    }

    /// Like `new`, for a column and a row that are known to be below 16.
    pub(super) const fn at(column: u8, row: u8) -> Self {
        Self(row * LARGEST + column)
    }

    /// The column, from 0 at the left.
    pub fn column(self) -> u8 {
        self.0 % LARGEST
    }

    /// The row, from 0 at the top.
    pub fn row(self) -> u8 {
        self.0 / LARGEST
    }

    /// The cells that a flower on this cell seeds in one gust, on the largest board.
    pub(super) const fn ray(self, gust: Direction) -> CellSet {
        RAYS[self.0 as usize][gust as usize]
    }

    /// The cell itself, and its rays in each direction whose bit is set in `gusts`.
    pub(super) fn star(self, gusts: u8) -> CellSet {
        Direction::each(gusts).fold(CellSet::of(self), |star, gust| star | self.ray(gust))
    }
}

static RAYS: [[CellSet; 8]; 256] = {
    let mut rays = [[CellSet::NONE; 8]; 256];
    let mut i = 0;
    while i < 256 * 8 {
        let (columns, rows) = Direction::ALL[i % 8].step();
        let (mut column, mut row) = ((i / 8 % 16) as i8 + columns, (i / 8 / 16) as i8 + rows);
        while 0 <= column && column < 16 && 0 <= row && row < 16 {
            rays[i / 8][i % 8].0[row as usize / 4] |= 1 << (row % 4 * 16 + column);
            (column, row) = (column + columns, row + rows);
        }
        i += 1;
    }
    rays
};

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' + self.column()), self.row() + 1)
    }
}

/// A set of cells. Each cell has a bit, and each word holds four rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CellSet([u64; 4]);

impl CellSet {
    pub const NONE: Self = Self([0; 4]);

    pub fn of(cell: Cell) -> Self {
        // A table is used because setting one word by itself makes the whole set slow to read back.
        static SINGLE: [CellSet; 256] = {
            let mut sets = [CellSet::NONE; 256];
            let mut i = 0;
            while i < 256 {
                sets[i].0[i / 64] = 1 << (i % 64);
                i += 1;
            }
            sets
        };
        SINGLE[usize::from(cell.0)]
    }

    pub fn board(size: u8) -> Self {
        let row = |row: usize| if row < size.into() { (1 << size) - 1 } else { 0u64 };
        Self(std::array::from_fn(|word| (0..4).map(|at| row(4 * word + at) << (16 * at)).sum()))
    }

    pub fn contains(self, cell: Cell) -> bool {
        self.0[usize::from(cell.0 / 64)] >> (cell.0 % 64) & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self.0[0] | self.0[1] | self.0[2] | self.0[3] == 0
    }

    pub fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// The cells in reading order.
    pub fn iter(mut self) -> impl Iterator<Item = Cell> {
        let mut at = 0;
        std::iter::from_fn(move || {
            while *self.0.get(at)? == 0 {
                at += 1;
            }
            let cell = Cell((at * 64) as u8 + self.0[at].trailing_zeros() as u8);
            self.0[at] &= self.0[at] - 1;
            Some(cell)
        })
    }

    /// The top left 8x8 cells, with a byte for each row.
    pub(super) const fn bitboard(self) -> u64 {
        let ([a, _, b, _, c, _, d, _], [e, _, f, _, g, _, h, _]) =
            (self.0[0].to_le_bytes(), self.0[1].to_le_bytes());
        u64::from_le_bytes([a, b, c, d, e, f, g, h])
    }

    fn zip(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        let ([a, b, c, d], [e, f, g, h]) = (self.0, other.0);
        Self([combine(a, e), combine(b, f), combine(c, g), combine(d, h)])
    }
}

impl FromIterator<Cell> for CellSet {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        cells.into_iter().fold(Self::NONE, |set, cell| set | Self::of(cell))
    }
}

impl BitOr for CellSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }
}

impl BitAnd for CellSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        self.zip(other, |a, b| a & b)
    }
}

impl Sub for CellSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }
}
