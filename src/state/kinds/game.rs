use crate::dandelions::{Game, Move, Position, Rules, Side};
use crate::record::{Column, Facts, Fields, Flaw, Form, NameKey, Scalar, Versions, Winner, record};
use crate::state::kind::{Collection, RecordKind, settle};
use crate::state::{Entry, Keying, State};
use ecow::EcoString;

const CLASH: &str = "the game: you and someone else both played in it or replaced it";

impl Entry {
    pub fn game(game: Option<Game>) -> Self {
        Self::new(NameKey::default(), game)
    }
}

impl RecordKind for Game {
    /// Always empty.
    type Key = NameKey;

    const NAME: &str = "game";
    const TABLE: &str = "game";
    const KEYING: Keying = Keying::Single;
    const SINCE: i64 = 1;

    fn key(&self, _: &State, _: Option<u64>) -> NameKey {
        NameKey::default()
    }

    fn title(&self) -> String {
        format!("game at move {}", self.moves().len())
    }

    fn describe(_: Option<&Self>, after: Option<&Self>) -> String {
        after.map_or("no game".into(), Self::title)
    }

    fn merge(versions: Versions<Option<&Self>>, winner: Winner) -> Result<Option<Self>, String> {
        if versions.ours == versions.theirs {
            return Ok(versions.ours.cloned());
        }
        settle(versions, winner, CLASH.into())
    }

    fn details(_: &Self, _: &Self) -> Option<String> {
        None
    }

    fn overlap(one: [Option<&Self>; 2], other: [Option<&Self>; 2]) -> bool {
        one[0] != one[1] && other[0] != other[1]
    }
}

impl Collection<Game> for Option<Game> {
    fn record(&self, _: &NameKey) -> Option<&Game> {
        self.as_ref()
    }

    fn replace(&mut self, _: &NameKey, game: Option<Game>) -> Option<Game> {
        std::mem::replace(self, game)
    }

    fn listed(&self) -> Vec<NameKey> {
        self.iter().map(|_| NameKey::default()).collect()
    }
}

impl Scalar for Move {}

impl Scalar for Rules {}

record! {
    /// A game is stored as its moves, which are played again to read it.
    struct StoredGame {
        size: i64,
        /// Left out for the classic rules.
        rules: Option<Rules>,
        dandelions: EcoString,
        wind: EcoString,
        moves: Vec<Move>,
        /// In a puzzle, how many of the moves set it up.
        puzzle: Option<i64>,
    }
}

impl StoredGame {
    fn of(game: &Game) -> Self {
        Self {
            size: game.position().size().into(),
            rules: Some(game.position().rules()).filter(|&rules| rules != Rules::Classic),
            dandelions: game.player(Side::Dandelions).into(),
            wind: game.player(Side::Wind).into(),
            moves: game.moves().to_vec(),
            puzzle: game.puzzle().map(|moves| moves as i64),
        }
    }
}

impl Fields for Game {
    fn columns(columns: &mut Vec<Column>) {
        StoredGame::columns(columns);
    }

    fn write(&self, form: &mut Form) {
        StoredGame::of(self).write(form);
    }

    fn read(form: &mut Form) -> Result<Self, Flaw> {
        let stored = StoredGame::read(form)?;
        let size = stored.size.try_into().map_err(Flaw::new)?;
        let start = Position::with_rules(size, stored.rules.unwrap_or_default());
        let mut game =
            Self::new(start.map_err(Flaw::new)?, stored.dandelions.into(), stored.wind.into());
        for (made, choice) in (1..).zip(stored.moves) {
            game.play(choice).map_err(Flaw::new)?;
            if stored.puzzle == Some(made) {
                game.pose();
            }
        }
        if stored.puzzle.is_some() && game.puzzle().is_none() {
            return Err(Flaw::new("`puzzle` must be from 1 to the number of moves"));
        }
        Ok(game)
    }

    fn facts(&self, facts: &mut Facts) {
        StoredGame::of(self).facts(facts);
    }
}
