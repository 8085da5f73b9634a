//! Draws a board and a compass as plain text, without colour or coordinates.

use super::{Cell, Direction, Position, Square};

impl Square {
    pub(crate) fn symbol(self) -> char {
        match self {
            Self::Empty => ' ',
            Self::Seed => '.',
            Self::Flower => '*',
        }
    }
}

/// The position as text: a string for each row, a character for each cell.
pub fn rows(position: &Position) -> Vec<String> {
    let mut rows = Vec::new();
    for row in 0..position.size() {
        let cells = (0..position.size()).filter_map(|column| Cell::new(column, row));
        let squares = cells.filter_map(|cell| position.square(cell));
        rows.push(squares.map(Square::symbol).collect());
    }
    rows
}

/// Draws rows of symbols between horizontal lines. The rows need not be a legal position.
pub fn board(rows: &[String]) -> String {
    let rule = " -".repeat(rows.len());
    let mut drawing = rule.clone();
    for row in rows {
        let cells: Vec<String> = row.chars().map(String::from).collect();
        drawing += &format!("\n|{}|\n{rule}", cells.join(" "));
    }
    drawing
}

/// Draws a compass on three lines, with a stroke for each direction in `used`.
pub fn compass(used: impl IntoIterator<Item = Direction>) -> String {
    let mut lines = [[' '; 3], [' ', '+', ' '], [' '; 3]];
    for direction in used {
        let (columns, rows) = direction.step();
        lines[(rows + 1) as usize][(columns + 1) as usize] =
            ['|', '/', '-', '\\'][direction as usize % 4];
    }
    lines.map(|line| String::from_iter(line).trim_end().to_owned()).join("\n")
}
