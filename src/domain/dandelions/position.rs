//! A position of the game, and the rules for moving from it.

use super::{Cell, CellSet, Direction, GameError, LARGEST, Move, Rules, Side, rules::TURNS};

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
    /// The planted flowers in reading order. The remaining slots hold `Cell::LAST`.
    flowers: [Cell; TURNS as usize],
    /// Cells with neither a flower nor a seed.
    pub(super) empty: CellSet,
    /// A bit for each direction that the wind has used.
    pub(super) used: u8,
    size: u8,
    /// The number of moves so far. It is stored because counting bits is slow on processors that
    /// have no instruction for it.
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
    /// The empty board of 3 to 16 cells a side.
    pub fn new(size: u8) -> Result<Self, GameError> {
        match size {
            3..=LARGEST => Ok(Self::blank(size)),
            _ => Err(GameError::Size(size.into())),
        }
    }

    /// The empty board of 3 to 16 cells a side, for a game by these rules.
    pub fn with_rules(size: u8, rules: Rules) -> Result<Self, GameError> {
        Ok(Self::new(size)?.by_rules(rules))
    }

    /// The empty board of this size, for a game by these rules.
    pub(crate) fn by_rules(self, rules: Rules) -> Self {
        Self { rules, ..Self::blank(self.size) }
    }

    fn blank(size: u8) -> Self {
        let (flowers, empty) = ([Cell::LAST; _], CellSet::board(size));
        Self { flowers, empty, used: 0, size, made: 0, rules: Rules::Classic }
    }

    /// The rules by which this game is played.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The number of cells along one side.
    pub fn size(&self) -> u8 {
        self.size
    }

    /// What `cell` holds, or `None` if it is off the board.
    pub fn square(&self, cell: Cell) -> Option<Square> {
        if cell.row().max(cell.column()) >= self.size {
            None
        } else if self.flowers().contains(&cell) {
            Some(Square::Flower)
        } else if self.empty.contains(cell) {
            Some(Square::Empty)
        } else {
            Some(Square::Seed)
        }
    }

    /// How many cells have neither a flower nor a seed.
    pub fn empty_cells(&self) -> u32 {
        self.empty.len()
    }

    /// The directions that the wind has used, clockwise from north.
    pub fn used(&self) -> impl Iterator<Item = Direction> + use<> {
        Direction::each(self.used)
    }

    /// The directions that the wind has not used, clockwise from north.
    pub fn unused(&self) -> impl Iterator<Item = Direction> + use<> {
        Direction::each(!self.used)
    }

    /// Whose move it is, or would be if the game were not over.
    pub fn side(&self) -> Side {
        self.rules.side_after(self.made)
    }

    /// Who has won, if the game is over.
    pub fn winner(&self) -> Option<Side> {
        if self.empty.is_empty() {
            Some(Side::Dandelions)
        } else {
            (self.moves_left() == 0).then_some(Side::Wind)
        }
    }

    /// Every legal move: cells in reading order, or directions clockwise from north.
    pub fn legal(&self) -> impl Iterator<Item = Move> + use<> {
        let (cells, directions) = match (self.winner(), self.side()) {
            (Some(_), _) => (CellSet::NONE, 0),
            (None, Side::Dandelions) => {
                (self.board() - self.flowers().iter().copied().collect(), 0)
            }
            (None, Side::Wind) => (CellSet::NONE, !self.used),
        };
        cells.iter().map(Move::Plant).chain(Direction::each(directions).map(Move::Blow))
    }

    /// The position after a move, or an error that names the rule that the move breaks.
    pub fn play(&self, choice: Move) -> Result<Self, GameError> {
        if let Some(winner) = self.winner() {
            return Err(GameError::Over(winner));
        }
        match (choice, self.side()) {
            (Move::Plant(cell), Side::Dandelions) => match self.square(cell) {
                None => {
                    Err(GameError::OffBoard { cell, last: Cell::at(self.size - 1, self.size - 1) })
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
    pub(super) fn after(mut self, choice: Move) -> Self {
        self.advance(choice);
        self
    }

    // Without inlining, a tournament of random games takes an eighth longer.
    #[inline(always)]
    pub(super) fn advance(&mut self, choice: Move) {
        match choice {
            Move::Plant(cell) => {
                let mut later = cell;
                for flower in &mut self.flowers {
                    (*flower, later) = (later.min(*flower), later.max(*flower));
                }
                self.empty = self.empty - CellSet::of(cell);
            }
            Move::Blow(gust) => {
                self.used |= gust.bit();
                self.empty = self.empty - self.seeded_by(gust);
            }
        }
        self.made += 1;
    }

    fn seeded_by(&self, gust: Direction) -> CellSet {
        self.flowers().iter().fold(CellSet::NONE, |seeds, flower| seeds | flower.ray(gust))
    }

    pub(super) fn flowers(&self) -> &[Cell] {
        &self.flowers[..self.planted() as usize]
    }

    /// How many gusts have blown.
    pub(crate) fn gusts(&self) -> u32 {
        self.rules.gusts_after(self.made)
    }

    /// The number of moves left for both sides together, if the game goes to the seventh gust.
    pub(super) fn moves_left(&self) -> u32 {
        2 * TURNS - u32::from(self.made)
    }

    /// How many flowers are planted.
    pub(super) fn planted(&self) -> u32 {
        u32::from(self.made) - self.gusts()
    }

    /// The gaps for each direction, indexed by direction.
    ///
    /// The wind skips exactly one direction in a game. A direction's gaps are the cells that would
    /// stay empty if the wind skipped it and no more flowers were planted. A used direction has no
    /// gaps.
    pub(super) fn gaps(&self) -> [CellSet; 8] {
        let (mut once, mut twice) = (CellSet::NONE, CellSet::NONE);
        let mut seeds = [CellSet::NONE; 8];
        for gust in self.unused() {
            seeds[gust as usize] = self.seeded_by(gust);
            twice = twice | (once & seeds[gust as usize]);
            once = once | seeds[gust as usize];
        }
        let mut gaps = [CellSet::NONE; 8];
        for skip in self.unused() {
            gaps[skip as usize] = self.empty - twice - (once - seeds[skip as usize]);
        }
        gaps
    }

    /// The empty cells that the flowers so far will seed whatever the wind does.
    pub(crate) fn sure(&self) -> CellSet {
        self.gaps().into_iter().fold(self.empty, |sure, gaps| sure - gaps)
    }

    /// The cells with neither a flower nor a seed.
    pub(crate) fn empty(&self) -> CellSet {
        self.empty
    }

    pub(super) fn board(&self) -> CellSet {
        CellSet::board(self.size)
    }
}
