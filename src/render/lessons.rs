//! The texts that teach Dandelions: the rules, introductions, hints, verdicts and reviews.

use super::game::{announce, grid, words};
use super::{Screen, align_left, lines};
use crate::domain::dandelions::{
    Direction, Game, GameError, HUMAN, Move, Position, Remark, Round, Rules, Side, Solver,
};
use crate::lang::value::Value;
use crate::text;
use anstyle::{AnsiColor, Style};

const BLUNDER: Style = AnsiColor::Red.on_default().bold();
const BEST: Style = AnsiColor::Green.on_default().bold();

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

/// The rules, with a picture. The picture is drawn from a real game, so it always obeys the rules.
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
        panel.extend(grid(&position, 1, |cell| {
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

/// Tells who plays which side, what the marks mean, and what to type.
pub fn introduction(game: &Game) -> String {
    let side = |side, goal| match game.player(side) {
        HUMAN => format!("You play the {side}: {goal}."),
        strategy => format!("{} plays the {side}.", text::quoted(strategy)),
    };
    let cover = "cover every cell with a flower or a seed";
    let round = game.round.map(|round| match round {
        Round::First => "Round 1 of 2. The wind scores a point for each cell left empty.".into(),
        Round::Second(points) => {
            format!("Round 2 of 2. To win the match, keep more than {points} empty.")
        }
    });
    let sides = [
        side(Side::Dandelions, cover),
        side(
            Side::Wind,
            if game.is_cooperative() { cover } else { "keep one cell empty through seven gusts" },
        ),
    ];
    lines(round.into_iter().chain(sides).chain(instructions(game)))
}

pub fn farewell(game: &Game) -> String {
    let may_review = Solver::check(&game.position()).is_ok() && !game.is_cooperative();
    let review = if may_review { "`review` to see where points were lost, or " } else { "" };
    format!("Type {review}`rematch` to play again.")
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
    match (is_human(Side::Dandelions), is_human(Side::Wind)) {
        (true, true) => {
            sentences.push("To play the computer, type `game new --wind greedy`.".into())
        }
        (false, false) => {}
        _ => sentences.push("`hint` gives a good move, and `undo` takes yours back.".into()),
    }
    sentences
}

/// A hinted move, and what it achieves. `empty` is how many cells perfect play leaves empty after
/// the move, if that has been proved.
pub fn hint(game: &Game, choice: Move, empty: Option<u8>) -> String {
    let side = game.position().side();
    let cells = |count| text::counted(count, "cell");
    let achievement = match (empty, side, game.round) {
        (None, ..) if game.is_cooperative() => "It helps most to cover the board.".into(),
        (None, ..) => "It looks best one move ahead.".into(),
        (Some(points), Side::Dandelions, Some(_)) => format!(
            "It holds the wind to {}, and no move does better against perfect play.",
            text::counted(points, "point")
        ),
        (Some(points), Side::Wind, Some(_)) => format!(
            "It makes sure of {}, and no move does better against perfect play.",
            text::counted(points, "point")
        ),
        (Some(0), Side::Dandelions, None) => {
            "It wins: you can then cover the board whatever the wind does.".into()
        }
        (Some(empty), Side::Dandelions, None) => format!(
            "No move wins against perfect play, but this one leaves only {} empty.",
            cells(empty)
        ),
        (Some(0), Side::Wind, None) => "No move wins against perfect play, but this one gives \
            the dandelions the fewest ways to win."
            .into(),
        (Some(empty), Side::Wind, None) => {
            format!("It wins: you can then keep {} empty whatever is planted.", cells(empty))
        }
    };
    format!("{} {choice}. {achievement}", if side == Side::Wind { "Blow" } else { "Plant" })
}

/// Tells whether a move in a puzzle was right. `reply` holds the moves that the other side played
/// next. Returns `None` if the puzzle was already lost before the move.
pub fn verdict(answer: &Remark, reply: &[Move], is_first: bool) -> Option<String> {
    let (choice, winner) = (answer.choice, answer.winner());
    if !answer.is_blunder() {
        let praise = match answer.lost() {
            _ if is_first => "is the one winning move".into(),
            0 => "keeps the win".into(),
            lost => format!("keeps the win, though it gives away {}", text::counted(lost, "point")),
        };
        return (winner == answer.position.side()).then(|| format!("Right: {choice} {praise}."));
    }
    let reply: Vec<_> = reply.iter().map(Move::to_string).collect();
    let reason = if reply.is_empty() {
        format!("{choice} hands the game to the {winner}")
    } else {
        format!("{choice} loses to {}", reply.join(" "))
    };
    Some(format!("Wrong: {reason}. `undo` lets you try again, and `game review --why` explains."))
}

/// Draws each move's score in the move's place on the board or the compass. `rows` has the columns
/// `move` and `empty`.
pub fn analysis(rows: &Value, position: &Position, screen: Screen) -> String {
    let score = |row: &Value| if let Value::Int(empty) = row.field("empty") { *empty } else { 0 };
    let scores: Vec<_> =
        rows.items().iter().map(|row| (row.field("move").to_string(), score(row))).collect();
    let is_wind = position.side() == Side::Wind;
    let best =
        scores.iter().map(|it| it.1).reduce(if is_wind { i64::max } else { i64::min }).unwrap_or(0);
    let figure = |choice: String, otherwise: &str| match scores.iter().find(|it| it.0 == choice) {
        Some(&(_, empty)) if empty == best => screen.styled(BEST, &format!("{empty:2}")),
        Some((_, empty)) => format!("{empty:2}"),
        None => format!("{otherwise:>2}"),
    };
    let drawing = if is_wind {
        use Direction::*;
        let point = |gust: Option<Direction>| match gust {
            Some(gust) => format!("{:>2} {}", gust.to_string(), figure(gust.to_string(), "-")),
            None => "   + ".into(),
        };
        let compass = [[NW, N, NE].map(Some), [Some(W), None, Some(E)], [SW, S, SE].map(Some)];
        compass.map(|row| row.map(point).join("    ")).into()
    } else {
        grid(position, 2, |cell| figure(cell.to_string(), "*"))
    };
    let moves: Vec<_> = scores.iter().filter(|it| it.1 == best).map(|it| &it.0).collect();
    let key = format!(
        "Cells left empty after each move. Best for the {}, with {best}: {}",
        position.side(),
        text::some_of(&moves, 8, " ")
    );
    lines(drawing.iter().map(|line| line.trim_end().to_owned()).chain([key]))
}

/// Shows the rows of `game review`, and then the points that each side lost.
pub fn review(rows: &Value, screen: Screen) -> String {
    if rows.items().is_empty() {
        return "No moves yet.".into();
    }
    let mut shown = Vec::new();
    let mut lost_by = [0; 2];
    for row in rows.items() {
        let (turn, side, empty) =
            (row.field("turn"), row.field("side").to_string(), row.field("empty"));
        let lost = if let Value::Int(lost) = row.field("lost") { *lost } else { 0 };
        lost_by[usize::from(side == "wind")] += lost;
        let played = announce(&side, &row.field("move").to_string());
        let listed = |column| text::some_of(&words(row.field(column)), 8, " ");
        let verdict = if *row.field("blunder") == Value::Bool(true) {
            screen.styled(
                BLUNDER,
                &format!("lost {lost}, and threw the win away; best: {}", listed("best")),
            )
        } else if lost > 0 {
            format!("lost {lost}; best: {}", listed("best"))
        } else {
            String::new()
        };
        shown.push(
            format!("{turn}. {played:<21}{:>2} empty  {verdict}", empty.to_string())
                .trim_end()
                .into(),
        );
        if !row.field("line").items().is_empty() {
            shown.push(format!("{:24}punished by: {}", "", words(row.field("line")).join(" ")));
        }
        if let skipped @ Value::Text(_) = row.field("skipped") {
            shown.push(format!(
                "{:24}{skipped} is skipped, and nothing seeds {}",
                "",
                listed("survivors")
            ));
        }
    }
    shown.push(format!("Points lost: dandelions {}, wind {}.", lost_by[0], lost_by[1]));
    shown.join("\n")
}
