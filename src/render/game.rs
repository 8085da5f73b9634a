//! Draws a game of Dandelions: the board with its coordinates, the compass and the state of play.

use super::{Screen, lines};
use crate::domain::dandelions::{Cell, Game, HUMAN, Position, Round, Side, Square, drawing};
use crate::lang::value::Value;
use crate::text;
use anstyle::{AnsiColor, Style};
use std::cmp::Ordering;

const FLOWER: Style = AnsiColor::Yellow.on_default().bold();
const SEED: Style = AnsiColor::Green.on_default();
const NEW_SEED: Style = AnsiColor::Cyan.on_default().bold();
const EMPTY: Style = AnsiColor::BrightBlack.on_default();
const SURE_SEED: Style = SEED.dimmed();

/// The items of a list, each as text.
pub(super) fn words(list: &Value) -> Vec<String> {
    list.items().iter().map(Value::to_string).collect()
}

pub fn announce(side: &str, choice: &str) -> String {
    format!("{} {choice}", if side == "wind" { "Wind blows" } else { "Dandelions plant" })
}

/// Draws each move, and then gives the result. `rows` has the columns `side`, `move`, `board`,
/// `compass` and `winner`.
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

/// Announces each of the game's last `count` moves, and draws the board after that move.
pub fn last_moves(game: &Game, count: usize, screen: Screen) -> String {
    let moves = game.history().enumerate().skip(game.moves().len().saturating_sub(count));
    lines(moves.map(|(index, (before, choice))| {
        let heading = announce(&before.side().to_string(), &choice.to_string());
        format!("{heading}\n{}", show(&game.after_moves(index + 1), screen))
    }))
}

fn result(winner: Side) -> &'static str {
    if winner == Side::Wind { "Wind wins" } else { "Dandelions win" }
}

/// The lines of the board, with its coordinates. Each `symbol` is `width` columns wide.
pub(super) fn grid(
    position: &Position,
    width: usize,
    symbol: impl Fn(Cell) -> String,
) -> Vec<String> {
    let size = position.size();
    let margin = size.to_string().len();
    let letters: String =
        ('a'..).take(size.into()).map(|letter| format!("{letter:>width$} ")).collect();
    let rule = format!("{:margin$} +{}+", "", "-".repeat(letters.len() + 1));
    let mut grid = vec![format!("{:margin$}   {letters} ", ""), rule.clone()];
    for row in 0..size {
        let cells: Vec<_> =
            (0..size).filter_map(|column| Cell::new(column, row)).map(&symbol).collect();
        grid.push(format!("{:margin$} | {} |", row + 1, cells.join(" ")));
    }
    grid.push(rule);
    grid
}

pub fn show(game: &Game, screen: Screen) -> String {
    let position = game.position();
    let mut marks = vec![
        (game.last_seeded(), screen.styled(NEW_SEED, "o"), "seeded by the last gust"),
        (position.sure(), screen.styled(SURE_SEED, "~"), "sure to be seeded"),
        (position.empty() - position.sure(), screen.styled(EMPTY, "_"), "empty"),
    ];
    marks
        .retain(|(cells, ..)| (screen.width.is_some() || position.size() > 8) && !cells.is_empty());
    let symbol = |cell: Cell| {
        let mark = marks.iter().find(|(cells, ..)| cells.contains(cell));
        match (position.square(cell), mark) {
            (Some(Square::Flower), _) => screen.styled(FLOWER, "*"),
            (_, Some((_, mark, _))) => mark.clone(),
            (Some(Square::Seed), None) => screen.styled(SEED, "."),
            _ => " ".into(),
        }
    };

    let unused: Vec<_> = position.unused().map(|direction| direction.to_string()).collect();
    let second = match position.winner() {
        Some(_) => format!("Score: {}", text::counted(position.empty_cells(), "empty cell")),
        None => format!("Unused: {}", unused.join(" ")),
    };
    let mut beside = vec![status(game), second];
    beside.extend(drawing::compass(position.used()).split('\n').map(String::from));
    beside.extend(marks.iter().map(|(_, mark, meaning)| format!("{mark} {meaning}")));
    let mut grid = grid(&position, 1, symbol);
    grid.resize(grid.len().max(beside.len()), " ".repeat(grid[0].len()));
    beside.resize(grid.len(), String::new());
    let pairs = grid
        .into_iter()
        .zip(beside)
        .map(|(left, right)| format!("{left}   {right}").trim_end().to_owned());
    lines(pairs.chain(match_result(game)))
}

/// The result of a match, or `None` until its second round is over. "You" is the player who started
/// the match, who plays the wind in the second round.
pub fn match_result(game: &Game) -> Option<String> {
    let Some(Round::Second(theirs)) = game.position().winner().and(game.round) else { return None };
    let ours = game.position().empty_cells();
    let result = match ours.cmp(&theirs) {
        Ordering::Greater => "You win the match",
        Ordering::Less => "You lose the match",
        Ordering::Equal => "The match is drawn",
    };
    Some(format!("{result}: {ours} to {theirs}."))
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
