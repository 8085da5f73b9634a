//! A game is stored as its moves, which are played again to read it.

use crate::dandelions::{Game, Move, Position, Rules, Side};
use crate::domain::stored::{Parsed, as_text, parse_number};
use crate::error::{Error, Result};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error as _};

as_text!(Move, Rules);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredGame {
    #[serde(deserialize_with = "parse_number")]
    size: u8,
    /// Left out for the classic rules.
    rules: Option<Rules>,
    dandelions: String,
    wind: String,
    #[serde(default)]
    moves: Vec<Move>,
    /// In a puzzle, how many of the moves set it up.
    #[serde(default, deserialize_with = "read_puzzle")]
    puzzle: Option<usize>,
}

fn read_puzzle<'de, D: Deserializer<'de>>(from: D) -> Result<Option<usize>, D::Error> {
    Ok(Option::deserialize(from)?.map(|Parsed(moves)| moves))
}

impl StoredGame {
    fn replay(self) -> Result<Game> {
        let start = Position::with_rules(self.size, self.rules.unwrap_or_default())?;
        let mut game = Game::new(start, self.dandelions, self.wind);
        for (made, choice) in (1..).zip(self.moves) {
            game.play(choice)?;
            if self.puzzle == Some(made) {
                game.pose();
            }
        }
        if self.puzzle != game.puzzle() {
            return Err(Error::new("`puzzle` must be from 1 to the number of moves"));
        }
        Ok(game)
    }
}

impl Serialize for Game {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = StoredGame {
            size: self.position().size(),
            rules: Some(self.position().rules()).filter(|&rules| rules != Rules::Classic),
            dandelions: self.player(Side::Dandelions).into(),
            wind: self.player(Side::Wind).into(),
            moves: self.moves().to_vec(),
            puzzle: self.puzzle(),
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Game {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let game = StoredGame::deserialize(deserializer)?.replay();
        game.map_err(|error| D::Error::custom(&error.message))
    }
}
