//! What teaches Dandelions: the rules, a word before a game, verdicts and reviews.

use super::game::{announce, grid, words};
use super::{Screen, align_left, lines};
use crate::dandelions::{Game, GameError, HUMAN, Move, Position, Remark, Rules, Side};
use crate::lang::value::Value;
use crate::text;
use anstyle::{AnsiColor, Style};

const BLUNDER: Style = AnsiColor::Red.on_default().bold();

const GOALS: &str = "\
Dandelions is a game for two by Ben Orlin. The dandelions try to cover the
board, and the wind tries to keep one cell empty. There are seven turns:

  1. The dandelions plant a flower (*) on any cell that has no flower.
  2. The wind blows in a compass direction that it has not used before:
     n, ne, e, se, s, sw, w or nw. North is up.
  3. Every flower, old or new, seeds (.) each cell from itself to the edge in
     that direction. Seeds do not spread.";

const ADVICE: &str = "\
The dandelions win as soon as no cell is empty. The wind wins if one is still
empty after the seventh gust. It must use seven of the eight directions, so a
cell that flowers can reach from two unused ones is sure to be seeded.

In Double Planting (`game new --rules double`), two flowers open the game and
two gusts end it; there are still seven of each.

To play, type `game new --wind greedy`, and then a cell such as `c3`.";

/// The picture is a real game, so it cannot drift from the rules.
pub fn rules() -> Result<String, GameError> {
    let mut position = Position::default();
    let mut panels = Vec::new();
    for (caption, moves) in [
        ("plant c3, blow ne", &["c3", "ne"][..]),
        ("plant b2", &["b2"]),
        ("blow s: both seed", &["s"]),
    ] {
        for choice in moves {
            position = position.play(choice.parse()?)?;
        }
        let mut panel = vec![format!("  {caption}")];
        panel.extend(grid(&position, |cell| {
            position.square(cell).map(|square| square.symbol().to_string()).unwrap_or_default()
        }));
        panels.push(panel);
    }
    let picture = (0..panels[0].len()).map(|line| {
        let parts: String = panels.iter().map(|panel| align_left(&panel[line], 22)).collect();
        format!("  {}", parts.trim_end())
    });
    Ok(format!("{GOALS}\n\n{}\n\n{ADVICE}", lines(picture)))
}

/// Who plays which side, what the marks mean, and what to type.
pub fn introduction(game: &Game) -> String {
    let side = |side, goal| match game.player(side) {
        HUMAN => format!("You play the {side}: {goal}."),
        strategy => format!("{} plays the {side}.", text::quoted(strategy)),
    };
    let mut sentences = vec![
        side(Side::Dandelions, "cover every cell with a flower or a seed"),
        side(Side::Wind, "keep one cell empty through seven gusts"),
    ];
    sentences.extend(instructions(game));
    sentences.join("\n")
}

pub fn challenge(game: &Game) -> String {
    let side = game.position().side();
    let task = format!("Find the one winning move for the {side}; `game hint` gives the answer.");
    lines([task].into_iter().chain(instructions(game)))
}

fn instructions(game: &Game) -> Vec<String> {
    let is_human = |side| game.player(side) == HUMAN;
    let action = match (is_human(Side::Dandelions), is_human(Side::Wind)) {
        (true, true) => "a cell, such as `c3`, to plant, and a direction, such as `ne`, to blow",
        (true, false) => "a cell, such as `c3`, to plant a flower there",
        (false, true) => "an unused direction, such as `ne`, to blow the seeds that way",
        (false, false) => "`game step` to see one move, or `game play` to see them all",
    };
    let mut sentences = Vec::new();
    if game.position().rules() == Rules::Double {
        sentences.push("Double Planting: two flowers open the game, and two gusts end it.".into());
    }
    sentences.push("* is a flower and . a seed; `game rules` explains the game.".into());
    sentences.push(format!("Type {action}."));
    sentences
}

/// On the answer to a puzzle. `reply` is what the other side then played.
pub fn verdict(answer: &Remark, reply: &[Move]) -> String {
    let Remark { choice, winner, .. } = answer;
    if !answer.is_blunder() {
        return format!("Right: {choice} is the one winning move.");
    }
    let reply: Vec<_> = reply.iter().map(Move::to_string).collect();
    let reason = if reply.is_empty() {
        format!("{choice} hands the game to the {winner}")
    } else {
        format!("{choice} loses to {}", reply.join(" "))
    };
    format!("Wrong: {reason}. `undo` lets you try again, and `game review --why` explains.")
}

/// Rows of `turn`, `side`, `move`, `winner`, `better` and perhaps `line`.
pub fn review(rows: &Value, screen: Screen) -> String {
    if rows.items().is_empty() {
        return "No moves yet.".into();
    }
    let mut shown = Vec::new();
    for row in rows.items() {
        let turn = row.field("turn");
        let played = announce(&row.field("side").to_string(), &row.field("move").to_string());
        let winner = row.field("winner");
        let better = words(row.field("better"));
        let verdict = if better.is_empty() {
            format!("{winner} winning")
        } else {
            screen.styled(
                BLUNDER,
                &format!("threw the win away; better: {}", text::some_of(&better, 8, " ")),
            )
        };
        shown.push(format!("{turn}. {played:<21}{verdict}"));
        let line = words(row.field("line"));
        if !line.is_empty() {
            shown.push(format!("{:24}punished by: {}", "", line.join(" ")));
        }
    }
    shown.join("\n")
}
