//! Detects rows that lie between two stray quotes, and so were read as part of one cell.

use super::unclosed_quote;
use crate::error::Error;
use crate::formats::BatchRow;
use crate::text;

/// A line inside a cell that has as many separators as a row.
pub struct Swallowed {
    line: usize,
    text: String,
    /// Whether the line also has figures in the same columns as the row around it.
    pub is_certain: bool,
}

impl Swallowed {
    pub fn find(row: BatchRow, separator: char) -> Option<Self> {
        let found =
            |text: &str, is_certain| Self { line: row.number(), text: text.into(), is_certain };
        let count = |line: &str| line.split(separator).count();
        let mut doubt = None;
        for (column, cell) in row.texts().enumerate().filter(|_| row.width() >= 3) {
            let mut lines = cell.split(['\r', '\n']).filter(|line| !line.is_empty()).peekable();
            let finishes_own_row =
                lines.next().is_some_and(|first| column + count(first) == row.width());
            while let Some(line) = lines.next() {
                let is_as_wide = count(line) == row.width();
                // The last swallowed row is shorter, because its other cells come after the closing
                // quote.
                let is_last_part = lines.peek().is_none()
                    && count(line) == column + 1
                    && (count(line) >= 3 || finishes_own_row);
                let own_end = cell.split(['\r', '\n']).next().unwrap_or_default().split(separator);
                let before = line.split(separator).zip(row.texts()).enumerate();
                let before = before.filter(|&(place, _)| place != column).map(|(_, pair)| pair);
                let after = own_end
                    .zip(row.texts().skip(column))
                    .skip(1)
                    .filter(|_| !is_as_wide && finishes_own_row);
                if (is_as_wide || is_last_part) && resemble(before.chain(after)) {
                    return Some(found(line, true));
                }
                if is_as_wide {
                    doubt.get_or_insert_with(|| found(line, false));
                }
            }
        }
        doubt
    }

    pub fn error(&self) -> Error {
        let row = text::quoted(&self.text);
        unclosed_quote(self.line).more_help(&format!(
            "as it is, one cell holds the row {row}; if it should, add --quote double"
        ))
    }

    pub fn warning(&self) -> String {
        let (line, text) = (self.line, text::quoted(&self.text));
        format!("line {line}: a cell holds {text}, which may be a row that a stray quote swallowed")
    }
}

/// Whether the pieces of a swallowed line have figures in the same columns as the row around them.
/// Prose that happens to have commas does not. Each pair is one piece and the row's own cell in
/// that column.
fn resemble<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> bool {
    let has_digit = |cell: &str| cell.contains(|c: char| c.is_ascii_digit());
    let (mut shared_figures, mut differences) = (0, 0);
    for (piece, own) in pairs.filter(|(piece, own)| !piece.is_empty() && !own.is_empty()) {
        shared_figures += usize::from(has_digit(piece) && has_digit(own));
        differences += usize::from(piece.starts_with(' ') || has_digit(piece) != has_digit(own));
    }
    shared_figures > 2 * differences
}
