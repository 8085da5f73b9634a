//! The board with coordinates, beside the compass and the state of play.

use super::{Screen, lines};
use crate::dandelions::{Cell, Direction, Game, HUMAN, Position, Side, Square, drawing};
use crate::lang::value::Value;
use crate::text;
use anstyle::{AnsiColor, Style};

const FLOWER: Style = AnsiColor::Yellow.on_default().bold();
const SEED: Style = AnsiColor::Green.on_default();
const NEW_SEED: Style = AnsiColor::Cyan.on_default().bold();
const SURE_SEED: Style = SEED.dimmed();

/// The items of a list, each as text.
pub(super) fn words(list: &Value) -> Vec<String> {
    list.items().iter().map(Value::to_string).collect()
}

pub fn announce(side: &str, choice: &str) -> String {
    format!("{} {choice}", if side == "wind" { "Wind blows" } else { "Dandelions plant" })
}

/// Rows of `side`, `move`, `board`, `compass` and `winner`: each move drawn, then the result.
pub fn played(rows: &Value) -> String {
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

/// The lines of the board, with its coordinates.
pub(super) fn grid(position: &Position, symbol: impl Fn(Cell) -> String) -> Vec<String> {
    let size = position.size();
    let letters: String = ('a'..='h').take(size.into()).flat_map(|letter| [letter, ' ']).collect();
    let rule = format!("  +{}+", "-".repeat(2 * usize::from(size) + 1));
    let mut grid = vec![format!("    {letters} "), rule.clone()];
    for row in 0..size {
        let cells: Vec<_> =
            (0..size).filter_map(|column| Cell::new(column, row)).map(&symbol).collect();
        grid.push(format!("{} | {} |", row + 1, cells.join(" ")));
    }
    grid.push(rule);
    grid
}

pub fn show(game: &Game, screen: Screen) -> String {
    let position = game.position();
    let mut marks = vec![
        (game.last_seeded(), screen.styled(NEW_SEED, "o"), "seeded by the last gust"),
        (position.sure(), screen.styled(SURE_SEED, "~"), "sure to be seeded"),
    ];
    marks.retain(|&(cells, ..)| screen.width.is_some() && cells != 0);
    let symbol = |cell: Cell| {
        let mark = marks.iter().find(|(cells, ..)| cells & cell.bit() != 0);
        match (position.square(cell), mark) {
            (Some(Square::Flower), _) => screen.styled(FLOWER, "*"),
            (_, Some((_, mark, _))) => mark.clone(),
            (Some(Square::Seed), None) => screen.styled(SEED, "."),
            _ => " ".into(),
        }
    };

    let unused = Direction::ALL.into_iter().filter(|&d| position.used().all(|used| used != d));
    let unused: Vec<_> = unused.map(|direction| direction.to_string()).collect();
    let legend: Vec<_> =
        marks.iter().map(|(_, mark, meaning)| format!("{mark} {meaning}")).collect();
    let mut beside = vec![status(game), format!("Unused: {}", unused.join(" "))];
    beside.extend(drawing::compass(position.used()).split('\n').map(String::from));
    beside.push(legend.join(", "));
    let beside = beside.into_iter().chain(std::iter::repeat(String::new()));
    let pairs = grid(&position, symbol).into_iter().zip(beside);
    lines(pairs.map(|(left, right)| format!("{left}   {right}").trim_end().to_owned()))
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
