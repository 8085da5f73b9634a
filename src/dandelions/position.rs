use super::{Cell, Direction, GameError, Move, Rules, Side, rules::TURNS};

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
    rules: Rules,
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

    /// The empty board of 3 to 8 cells a side, for a game by these rules.
    pub fn with_rules(size: u8, rules: Rules) -> Result<Self, GameError> {
        Ok(Self::new(size)?.by_rules(rules))
    }

    /// The empty board of this size, for a game by these rules.
    pub(crate) fn by_rules(self, rules: Rules) -> Self {
        Self { rules, ..Self::blank(self.size) }
    }

    fn blank(size: u8) -> Self {
        Self { flowers: 0, empty: board(size), used: 0, size, made: 0, rules: Rules::Classic }
    }

    /// The rules of its game.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// Cells along one side.
    pub fn size(&self) -> u8 {
        self.size
    }

    /// What `cell` holds, or `None` if it is off the board.
    pub fn square(&self, cell: Cell) -> Option<Square> {
        let bit = cell.bit();
        if self.board() & bit == 0 {
            None
        } else if self.flowers & bit != 0 {
            Some(Square::Flower)
        } else if self.empty & bit != 0 {
            Some(Square::Empty)
        } else {
            Some(Square::Seed)
        }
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
        self.rules.side_after(self.made)
    }

    /// Who has won, if the game is over.
    pub fn winner(&self) -> Option<Side> {
        if self.empty == 0 {
            Some(Side::Dandelions)
        } else {
            (self.moves_left() == 0).then_some(Side::Wind)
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

    /// How many gusts have blown.
    pub(crate) fn gusts(&self) -> u32 {
        self.rules.gusts_after(self.made)
    }

    /// Of both sides, if the game goes to the seventh gust.
    pub(super) fn moves_left(&self) -> u32 {
        2 * TURNS - u32::from(self.made)
    }

    /// How many flowers are planted.
    pub(super) fn planted(&self) -> u32 {
        u32::from(self.made) - self.gusts()
    }

    /// The bitboard of the empty cells that the flowers so far will seed whatever the wind does.
    /// It skips only one direction, so two flowers on different sides of a cell are enough.
    pub(crate) fn sure(&self) -> u64 {
        let mut once = 0;
        let mut twice = 0;
        for direction in Direction::each(!self.used) {
            let reached = direction.reach(self.flowers);
            twice |= once & reached;
            once |= reached;
        }
        twice & self.empty
    }

    /// The bitboard of every cell.
    pub(super) fn board(&self) -> u64 {
        board(self.size)
    }
}

fn board(size: u8) -> u64 {
    (0x0101_0101_0101_0101 >> (64 - 8 * size)) * ((1 << size) - 1)
}
