//! The stored form of a game: its settings and moves. Reading a game plays the moves again.

use crate::domain::dandelions::{Game, Move, Position, Round, Rules, Side};
use crate::domain::stored::{ViaFromStr, as_text, parse_number};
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
    #[serde(default, deserialize_with = "read_count")]
    puzzle: Option<usize>,
    /// In a match, 1 or 2.
    #[serde(default, deserialize_with = "read_count")]
    round: Option<usize>,
    /// In the second round of a match, the points scored in the first round.
    #[serde(default, deserialize_with = "read_count")]
    to_beat: Option<usize>,
}

fn read_count<'de, D: Deserializer<'de>>(from: D) -> Result<Option<usize>, D::Error> {
    Ok(Option::deserialize(from)?.map(|ViaFromStr(count)| count))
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
        game.round = match (self.round, self.to_beat) {
            (None, None) => None,
            (Some(1), None) => Some(Round::First),
            (Some(2), Some(points @ ..256)) => Some(Round::Second(points as u32)),
            _ => return Err(Error::new("`round` must be 1, or 2 with the points `to_beat`")),
        };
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
            round: self.round.map(|round| if round == Round::First { 1 } else { 2 }),
            to_beat: if let Some(Round::Second(points)) = self.round {
                Some(points as usize)
            } else {
                None
            },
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
