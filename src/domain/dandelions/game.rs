use super::{CellSet, Computer, GameError, Move, Position, Side};

/// The player name that stands for a person at the keyboard.
pub const HUMAN: &str = "human";

/// Of Orlin's Keeping Score, in which the first round's dandelions are the second's wind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Round {
    First,
    /// With the points that the first round's wind scored.
    Second(u32),
}

/// A game in progress: who plays each side, and the moves so far.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    start: Position,
    position: Position,
    moves: Vec<Move>,
    dandelions: String,
    wind: String,
    /// If it is a puzzle, how many of the moves set it up.
    puzzle: Option<usize>,
    /// If it is part of a match.
    pub round: Option<Round>,
}

impl Game {
    pub fn new(start: Position, dandelions: String, wind: String) -> Self {
        Self {
            start,
            position: start,
            moves: Vec::new(),
            dandelions,
            wind,
            puzzle: None,
            round: None,
        }
    }

    /// Makes a puzzle of the position so far.
    pub fn pose(&mut self) {
        self.puzzle = Some(self.moves.len());
    }

    /// If it is a puzzle, how many of the moves set it up.
    pub fn puzzle(&self) -> Option<usize> {
        self.puzzle
    }

    /// Whether the next move is the first answer to a puzzle.
    pub fn awaits_answer(&self) -> bool {
        self.puzzle == Some(self.moves.len())
    }

    /// Whether the computer plays to help.
    pub fn is_cooperative(&self) -> bool {
        [&self.dandelions, &self.wind].iter().any(|name| *name == Computer::Together.name())
    }

    /// Once the first round of a match is over.
    pub fn second_round(&self) -> Option<Self> {
        self.position.winner().filter(|_| self.round == Some(Round::First))?;
        let round = Some(Round::Second(self.position.empty_cells()));
        Some(Self { round, ..Self::new(self.start, self.wind.clone(), self.dandelions.clone()) })
    }

    pub fn position(&self) -> Position {
        self.position
    }

    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The name of the strategy that plays `side`.
    pub fn player(&self, side: Side) -> &str {
        match side {
            Side::Dandelions => &self.dandelions,
            Side::Wind => &self.wind,
        }
    }

    pub fn play(&mut self, choice: Move) -> Result<(), GameError> {
        self.position = self.position.play(choice)?;
        self.moves.push(choice);
        Ok(())
    }

    /// The same game with both sides left to a human, and no answer awaited.
    pub fn unattended(&self) -> Self {
        Self {
            dandelions: HUMAN.into(),
            wind: HUMAN.into(),
            puzzle: None,
            round: None,
            ..self.clone()
        }
    }

    /// The game as it stood after its first `count` moves.
    pub fn after_moves(&self, count: usize) -> Self {
        let position = self.history().nth(count).map_or(self.position, |(before, _)| before);
        Self { position, moves: self.moves.iter().copied().take(count).collect(), ..self.clone() }
    }

    /// Each move so far, with the position that it was made in.
    pub fn history(&self) -> impl Iterator<Item = (Position, Move)> {
        self.moves.iter().scan(self.start, |position, &choice| {
            let before = *position;
            *position = before.after(choice);
            Some((before, choice))
        })
    }

    /// The cells that the latest gust seeded.
    pub fn last_seeded(&self) -> CellSet {
        let gust = self.history().filter(|(_, choice)| matches!(choice, Move::Blow(_))).last();
        gust.map_or(CellSet::NONE, |(before, choice)| before.empty - before.after(choice).empty)
    }
}
