//! A whole game: its players, its moves, and its part in a puzzle or a match.

use super::{CellSet, Computer, GameError, Move, Position, Side};

/// The player name that stands for a person at the keyboard.
pub const HUMAN: &str = "human";

/// A round of Orlin's Keeping Score. Whoever plants in the first round blows in the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Round {
    First,
    /// The second round, with the points that the wind scored in the first.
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
    /// In a puzzle, the number of opening moves that set the puzzle up.
    puzzle: Option<usize>,
    /// The round, if the game is part of a match.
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

    /// Turns the game into a puzzle that starts at the current position.
    pub fn pose(&mut self) {
        self.puzzle = Some(self.moves.len());
    }

    /// In a puzzle, the number of opening moves that set the puzzle up.
    pub fn puzzle(&self) -> Option<usize> {
        self.puzzle
    }

    /// Whether the next move is the first answer to a puzzle.
    pub fn awaits_answer(&self) -> bool {
        self.puzzle == Some(self.moves.len())
    }

    /// Whether either side is played by the strategy `together`.
    pub fn is_cooperative(&self) -> bool {
        [&self.dandelions, &self.wind].iter().any(|name| *name == Computer::Together.name())
    }

    /// The second round of a match, if this game is the first round and is over.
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

    /// A copy of the game in which humans play both sides, and which is no puzzle or match.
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
