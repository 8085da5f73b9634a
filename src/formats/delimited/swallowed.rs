//! Rows that two stray quotes have made into part of one cell.

use super::Records;
use super::quotes::unclosed_quote;
use crate::error::Error;
use crate::text;

/// A line inside a cell that has as many separators as a row.
pub struct Swallowed {
    line: usize,
    text: String,
    /// Whether it also has its figures where a row has.
    pub is_certain: bool,
}

impl Swallowed {
    pub fn error(&self) -> Error {
        let help = format!("as it is, one cell holds the row {}", text::quoted(&self.text));
        unclosed_quote(self.line).more_help(&help)
    }

    pub fn warning(&self) -> String {
        let text = text::quoted(&self.text);
        format!(
            "line {}: a cell holds {text}, which may be a row that a stray quote swallowed",
            self.line
        )
    }
}

impl Records<'_> {
    pub fn swallowed_row(&self) -> Option<Swallowed> {
        let has_lines = || self.record.as_slice().contains(['\r', '\n']);
        let is_possible = !self.part.file.tall_cells.is_empty() && self.width() >= 3;
        if is_possible && has_lines() { find(self) } else { None }
    }
}

fn find(row: &Records) -> Option<Swallowed> {
    let separator = row.part.file.separator();
    let found =
        |text: &str, is_certain| Swallowed { line: row.line, text: text.into(), is_certain };
    let mut doubt = None;
    for (column, cell) in row.record.iter().enumerate() {
        let mut lines = cell.split(['\r', '\n']).skip(1).filter(|line| !line.is_empty()).peekable();
        while let Some(line) = lines.next() {
            let width = line.split(separator).count();
            let is_as_wide = width == row.width();
            // The rest of the last such row lies after the closing quote.
            let is_last_part = lines.peek().is_none() && width == column + 1 && width >= 3;
            if (is_as_wide || is_last_part) && resembles(line.split(separator), row, column) {
                return Some(found(line, true));
            }
            if is_as_wide {
                doubt.get_or_insert_with(|| found(line, false));
            }
        }
    }
    doubt
}

/// Whether `line` has figures where the row has them, as prose with some commas does not.
fn resembles<'a>(line: impl Iterator<Item = &'a str>, row: &Records, quoted_column: usize) -> bool {
    let has_digit = |cell: &str| cell.contains(|c: char| c.is_ascii_digit());
    let mut shared_figures = 0;
    let mut differences = 0;
    for (column, (inner, own)) in line.zip(&row.record).enumerate() {
        if column != quoted_column && !inner.is_empty() && !own.is_empty() {
            let is_prose = inner.starts_with(' ');
            shared_figures += usize::from(has_digit(inner) && has_digit(own));
            differences += usize::from(is_prose || has_digit(inner) != has_digit(own));
        }
    }
    shared_figures > 2 * differences
}
