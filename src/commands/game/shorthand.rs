//! The short forms that a player may type at the prompt in place of a `game` command.

use super::players::setup;
use crate::domain::dandelions::{GameError, Move, Side};
use crate::session::Session;

/// Expands a line to the game command that it stands for, if any. The line may be a bare move, a
/// word such as `why` or `rematch`, or a game command without its `game`.
pub fn shorthand(oddlot: &Session, line: &str) -> Option<String> {
    let word = line.trim().to_lowercase();
    let (first, rest) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
    if oddlot.procedures().any(|header| header.name == first) {
        return None;
    }
    let (first, game) = (first.to_lowercase(), oddlot.workspace.ledger.state().game());
    let needs_no_game = matches!(&*first, "match" | "puzzle" | "rules" | "tournament");
    // A word such as `match` is also a command by itself. That command never starts with a flag, so
    // the line goes to the game only if a flag or nothing follows the word.
    let is_other_command = oddlot.commands.find(&first, None).is_some()
        && !(rest.is_empty() || rest.starts_with("--"));
    if (game.is_some() || needs_no_game)
        && oddlot.commands.find("game", Some(&first)).is_some()
        && !is_other_command
    {
        return Some(format!("game {first} {rest}").trim_end().into());
    }
    if matches!(word.as_str(), "game" | "dandelions") {
        let is_under_way = game.is_some_and(|game| game.position().winner().is_none());
        return Some(if is_under_way { "game show" } else { "game new --wind greedy" }.into());
    }
    let game = game?;
    let player = |side| crate::quote(game.player(side));
    // The row may come first, so `3c` means `c3`.
    let (row, column) = word.split_at(word.find(|c: char| !c.is_ascii_digit())?);
    Some(match (word.as_str(), format!("{column}{row}").parse()) {
        ("why", _) => "game review --why".into(),
        ("rematch", _) if game.puzzle().is_some() => format!("game puzzle{}", setup(game)),
        ("rematch", _) if game.round.is_some() => {
            let rival = if game.player(Side::Wind) == crate::domain::dandelions::HUMAN {
                Side::Dandelions
            } else {
                Side::Wind
            };
            format!("game match{} --against {}", setup(game), player(rival))
        }
        ("rematch", _) => {
            format!(
                "game new{} --dandelions {} --wind {}",
                setup(game),
                player(Side::Dandelions),
                player(Side::Wind)
            )
        }
        (_, Ok(Move::Plant(_)) | Err(GameError::OffEveryBoard(_))) => {
            format!("game plant {column}{row}")
        }
        // `no` and `so` name directions too, but are more likely meant as words.
        (_, Ok(Move::Blow(gust))) if word.len() != 2 || word == gust.to_string() => {
            format!("game blow {gust}")
        }
        _ => return None,
    })
}
