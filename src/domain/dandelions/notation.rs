//! Reading cells, directions, moves and rules as players write them.

use super::{Cell, Direction, GameError, Move, Rules};
use std::str::FromStr;

impl FromStr for Cell {
    type Err = GameError;

    fn from_str(text: &str) -> Result<Self, GameError> {
        let not_a_cell = || GameError::NotACell(text.into());
        let (letter, digits) = text.split_at_checked(1).ok_or_else(not_a_cell)?;
        let letter = letter.as_bytes()[0].to_ascii_lowercase();
        if !letter.is_ascii_lowercase() || !digits.starts_with(|c: char| c.is_ascii_digit()) {
            return Err(not_a_cell());
        }
        let row: u8 = digits.parse().map_err(|_| not_a_cell())?;
        Self::new(letter - b'a', row.wrapping_sub(1))
            .ok_or_else(|| GameError::OffEveryBoard(text.into()))
    }
}

impl FromStr for Direction {
    type Err = GameError;

    fn from_str(text: &str) -> Result<Self, GameError> {
        let word = text.to_ascii_lowercase().replace(['-', '_', ' '], "");
        for direction in Self::ALL {
            let (short, long) = direction.names();
            // The four main directions may also be written `no`, `ea`, `so` and `we`.
            let is_first_two_letters = short.len() == 1 && word == long[..2];
            if word == short || word == long || is_first_two_letters {
                return Ok(direction);
            }
        }
        Err(GameError::NotADirection(text.into()))
    }
}

impl FromStr for Move {
    type Err = GameError;

    fn from_str(text: &str) -> Result<Self, GameError> {
        if text.contains(|c: char| c.is_ascii_digit()) {
            text.parse().map(Self::Plant)
        } else {
            text.parse().map(Self::Blow)
        }
    }
}

impl FromStr for Rules {
    type Err = GameError;

    fn from_str(text: &str) -> Result<Self, GameError> {
        match text.to_ascii_lowercase().as_str() {
            "classic" => Ok(Self::Classic),
            "double" => Ok(Self::Double),
            _ => Err(GameError::NotRules(text.into())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_is_read() {
        for (text, name) in [("North", "n"), ("north-east", "ne"), ("EA", "e"), ("so", "s")] {
            assert_eq!(text.parse::<Direction>().unwrap().to_string(), name);
        }
        assert!("up".parse::<Direction>().is_err());
    }
}
