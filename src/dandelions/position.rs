use super::{Cell, Direction, GameError, Move, Side};

/// How many flowers are planted, and how many gusts blow, in a whole game.
pub(crate) const TURNS: u32 = 7;

/// What a cell holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Square {
    Empty,
    Seed,
    Flower,
}

/// The board and compass at one moment. A move returns a new position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub(super) flowers: u64,
    /// Cells with neither a flower nor a seed.
    pub(super) empty: u64,
    /// Directions that the wind has used.
    pub(super) used: u8,
    size: u8,
    /// Moves so far. Counting bits instead is slow on processors with no instruction for it.
    made: u8,
}

impl Default for Position {
    /// The empty 5x5 board.
    fn default() -> Self {
        Self::blank(5)
    }
}

impl Position {
    /// The empty board of 3 to 8 cells a side.
    pub fn new(size: u8) -> Result<Self, GameError> {
        match size {
            3..=8 => Ok(Self::blank(size)),
            _ => Err(GameError::Size(size.into())),
        }
    }

    fn blank(size: u8) -> Self {
        Self { flowers: 0, empty: board(size), used: 0, size, made: 0 }
    }

    /// Cells along one side.
    pub fn size(&self) -> u8 {
        self.size
    }

    /// What `cell` holds, or `None` if it is off the board.
    pub fn square(&self, cell: Cell) -> Option<Square> {
        (self.board() & cell.bit() != 0).then(|| match cell.bit() {
            bit if self.flowers & bit != 0 => Square::Flower,
            bit if self.empty & bit != 0 => Square::Empty,
            _ => Square::Seed,
        })
    }

    /// How many cells have neither a flower nor a seed.
    pub fn empty_cells(&self) -> u32 {
        self.empty.count_ones()
    }

    /// The directions that the wind has used, clockwise from north.
    pub fn used(&self) -> impl Iterator<Item = Direction> + use<> {
        let used = self.used;
        Direction::ALL.into_iter().filter(move |direction| used & direction.bit() != 0)
    }

    /// Whose move it is, or would be if the game were not over.
    pub fn side(&self) -> Side {
        if self.made % 2 == 1 { Side::Wind } else { Side::Dandelions }
    }

    /// Who has won, if the game is over.
    pub fn winner(&self) -> Option<Side> {
        if self.empty == 0 {
            Some(Side::Dandelions)
        } else {
            (self.gusts() == TURNS).then_some(Side::Wind)
        }
    }

    /// Every legal move: cells in reading order, or directions clockwise from north.
    pub fn legal(&self) -> impl Iterator<Item = Move> + use<> {
        let (cells, directions) = match (self.winner(), self.side()) {
            (Some(_), _) => (0, 0),
            (None, Side::Dandelions) => (self.board() & !self.flowers, 0),
            (None, Side::Wind) => (0, !self.used),
        };
        let gusts = Direction::ALL.into_iter().filter(move |d| directions & d.bit() != 0);
        Cell::each(cells).map(Move::Plant).chain(gusts.map(Move::Blow))
    }

    /// The position after a move, or the rule that it breaks.
    #[inline]
    pub fn play(&self, choice: Move) -> Result<Self, GameError> {
        if let Some(winner) = self.winner() {
            return Err(GameError::Over(winner));
        }
        match (choice, self.side()) {
            (Move::Plant(cell), Side::Dandelions) => match self.square(cell) {
                None => {
                    let last = Cell::each(self.board()).last().unwrap_or(cell);
                    Err(GameError::OffBoard { cell, last })
                }
                Some(Square::Flower) => Err(GameError::Flower(cell)),
                Some(_) => Ok(self.after(choice)),
            },
            (Move::Blow(direction), Side::Wind) if self.used & direction.bit() != 0 => {
                Err(GameError::Used(direction))
            }
            (Move::Blow(_), Side::Wind) => Ok(self.after(choice)),
            (_, side) => Err(GameError::OutOfTurn(side)),
        }
    }

    /// The position after a move that is known to be legal.
    #[inline]
    pub(super) fn after(mut self, choice: Move) -> Self {
        match choice {
            Move::Plant(cell) => {
                self.flowers |= cell.bit();
                self.empty &= !cell.bit();
            }
            Move::Blow(direction) => {
                self.used |= direction.bit();
                self.empty &= !direction.reach(self.flowers);
            }
        }
        self.made += 1;
        self
    }

    /// How many turns are complete.
    pub(crate) fn gusts(&self) -> u32 {
        u32::from(self.made / 2)
    }

    /// The bitboard of every cell.
    pub(super) fn board(&self) -> u64 {
        board(self.size)
    }
}

fn board(size: u8) -> u64 {
    (0x0101_0101_0101_0101 >> (64 - 8 * size)) * ((1 << size) - 1)
}
