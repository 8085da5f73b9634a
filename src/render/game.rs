//! The board with coordinates, beside the compass and the state of play.

use super::{Screen, lines};
use crate::dandelions::{Cell, Game, HUMAN, Side, Square, drawing};
use crate::language::value::Value;
use crate::text;

pub fn announce(side: &str, choice: &str) -> String {
    format!("{} {choice}", if side == "wind" { "Wind blows" } else { "Dandelions plant" })
}

/// Rows of `side`, `move`, `board`, `compass` and `winner`: each move drawn, then the result.
pub fn played(rows: &Value) -> String {
    let words = |list: &Value| list.items().iter().map(Value::to_string).collect::<Vec<_>>();
    let draw = |row: &Value| {
        let used = words(row.field("compass")).into_iter().filter_map(|name| name.parse().ok());
        let heading = announce(&row.field("side").to_string(), &row.field("move").to_string());
        format!(
            "{heading}\n{}\n{}",
            drawing::board(&words(row.field("board"))),
            drawing::compass(used)
        )
    };
    let winner = rows.items().last().map(|row| row.field("winner").to_string());
    let winner = if winner.as_deref() == Some("wind") { Side::Wind } else { Side::Dandelions };
    lines(rows.items().iter().map(draw).chain([result(winner).into()]))
}

fn result(winner: Side) -> &'static str {
    if winner == Side::Wind { "Wind wins" } else { "Dandelions win" }
}

pub fn show(game: &Game, screen: Screen) -> String {
    let (position, fresh) = (game.position(), game.last_seeded());
    let size = position.size();
    let symbol = |cell: Cell| match position.square(cell) {
        Some(Square::Flower) => screen.paint("1;33", "*"),
        Some(Square::Seed) if screen.width.is_some() && fresh & cell.bit() != 0 => {
            screen.paint("1;36", "o")
        }
        Some(Square::Seed) => screen.paint("32", "."),
        _ => " ".into(),
    };
    let row = |row| {
        let cells: Vec<_> =
            (0..size).filter_map(|column| Cell::new(column, row)).map(symbol).collect();
        format!("{} | {} |", row + 1, cells.join(" "))
    };
    let letters: String = ('a'..='h').take(size.into()).flat_map(|letter| [letter, ' ']).collect();
    let rule = format!("  +{}+", "-".repeat(2 * usize::from(size) + 1));
    let board = [format!("    {letters} "), rule.clone()]
        .into_iter()
        .chain((0..size).map(row))
        .chain([rule]);

    let compass = drawing::compass(position.used());
    let unused = crate::dandelions::Direction::ALL
        .into_iter()
        .filter(|&d| position.used().all(|used| used != d));
    let unused: Vec<_> = unused.map(|direction| direction.to_string()).collect();
    let mut beside = vec![status(game), format!("Unused: {}", unused.join(" "))];
    beside.extend(compass.split('\n').map(String::from));
    if screen.width.is_some() && fresh != 0 {
        beside.push(format!("{} seeded by the last gust", screen.paint("1;36", "o")));
    }
    let beside = beside.into_iter().chain(std::iter::repeat(String::new()));
    lines(board.zip(beside).map(|(left, right)| format!("{left}   {right}").trim_end().to_owned()))
}

fn status(game: &Game) -> String {
    let position = game.position();
    if let Some(winner) = position.winner() {
        return result(winner).into();
    }
    let player = match game.player(position.side()) {
        HUMAN => String::new(),
        strategy => format!(" ({})", text::visible(strategy)),
    };
    let action = if position.side() == Side::Wind { "wind to blow" } else { "dandelions to plant" };
    format!("Turn {} of 7: {action}{player}", position.gusts() + 1)
}

/// Rows of `turn`, `side`, `move`, `winner`, `blunder` and `better`, a line each.
pub fn review(rows: &Value, screen: Screen) -> String {
    let line = |row: &Value| {
        let [turn, side, choice, winner] =
            ["turn", "side", "move", "winner"].map(|name| row.field(name).to_string());
        let better: Vec<_> = row.field("better").items().iter().map(Value::to_string).collect();
        let verdict = match better.is_empty() {
            true => format!("{winner} winning"),
            false => screen.paint(
                "1;31",
                &format!("threw the win away; better: {}", text::some_of(&better, 8, " ")),
            ),
        };
        format!("{turn}. {:<21}{verdict}", announce(&side, &choice))
    };
    if rows.items().is_empty() {
        "No moves yet.".into()
    } else {
        lines(rows.items().iter().map(line))
    }
}
