//! Remarks in a table: footers such as `Printed 1 June` and `(3 rows)`, and a row of units.

use super::totals::{Label, figure};
use super::{Row, Table};
use crate::formats::{CellKind, Place, plain_header};

/// How many rows from the end may be footers.
const MOST: usize = 10;
/// How many rows show what a column holds.
const SAMPLE: usize = 200;

const FIRST_WORDS: &str = "printed generated exported created updated prepared report page source \
                           sources note notes end copyright confidential quelle stand seite erstellt";

const UNITS: &str = "- $ € £ % # usd eur gbp km mi miles kg pcs days";

/// In the order of the rows.
pub fn find(table: &Table) -> Vec<Place> {
    let tail: Vec<_> = table.rows().rev().take(MOST + 1).collect();
    let is_remark = |&at: &usize| is_remark(table, tail[at], &tail[at + 1..]);
    let count = (0..tail.len().saturating_sub(1)).take_while(is_remark).count();
    tail[..count].iter().rev().map(|row| row.place()).collect()
}

/// The first row, if it has nothing but such as `$` and `(km)`, above figures.
pub fn units(table: &Table) -> Option<Place> {
    let mut rows = table.rows();
    let (row, next) = (rows.next()?, rows.next()?);
    let is_unit = |(column, text): (usize, &str)| {
        let is_bracketed = text.starts_with(['(', '[']) && text.ends_with([')', ']']);
        let is_known = UNITS.split(' ').any(|unit| unit.eq_ignore_ascii_case(text));
        (is_bracketed || is_known)
            && !text.contains(|c: char| c.is_ascii_digit())
            && row.cell(column).kind == CellKind::Text
            && figure(next.cell(column)).is_some()
    };
    (table.names.len() > 1 && row.filled().count() > 0 && row.filled().all(is_unit))
        .then(|| row.place())
}

/// `above` has the nearest row first.
fn is_remark(table: &Table, row: Row, above: &[Row]) -> bool {
    let width = table.names.iter().filter(|name| !name.is_empty()).count();
    let filled = row.filled().count();
    let Some((column, text)) = row.filled().next() else { return false };
    if width < 2 || row.cell(column).kind != CellKind::Text {
        return false;
    }
    // The lone cells that run up from this one, and the row above those.
    let run = above.iter().take_while(|row| row.filled().count() == 1).count();
    let Some(data) = above.get(run) else { return false };
    let has_gap = row.place().number > data.place().number + run + 1;
    let is_apart = has_gap || row.is_short();
    let first_word = plain_header(text.split([' ', ':']).next().unwrap_or_default());
    let is_keyword =
        FIRST_WORDS.split(' ').any(|word| word == first_word) || text.starts_with(['©', '*']);
    let is_total = row.label() == Some(Label::Total);
    if filled > 1 {
        let is_field = filled == 2 && (is_keyword || text.ends_with(':')) && !is_total;
        return (is_total && row.is_short() && width > 2)
            || (is_field
                && (width > 3 || (is_apart && width > 2) || (is_keyword && text.ends_with(':'))));
    }
    let is_count = text.starts_with('(') && text.trim_end_matches(['s', ')']).ends_with(" row");
    let is_labelled = (is_keyword || is_total) && (is_apart || text.contains([' ', ':']));
    let is_rule = text.len() >= 3 && text.chars().all(|c| "`-=_~".contains(c));
    if is_count || is_rule || is_labelled || (is_total && width > 2) {
        return true;
    }
    // A row that lacks its separators is no remark, and nor is a figure.
    let has_cells = |mark| text.matches(mark).count() + 1 >= width.max(3) && !text.contains(", ");
    let is_row = [',', ';', '\t', '|'].into_iter().any(has_cells);
    if is_row
        || text.starts_with(|c: char| c.is_ascii_digit())
        || !text.contains(char::is_alphabetic)
    {
        return false;
    }
    let sample = || {
        let rows = table.rows().take(SAMPLE).filter(|row| row.place() <= data.place());
        rows.map(|row| row.cell(column)).filter(|cell| !cell.value.is_empty())
    };
    let words = |text: &str| text.split_whitespace().count();
    let most_words = sample().map(|cell| words(cell.value)).max().unwrap_or(0);
    let is_among_figures =
        words(text) > 1 && sample().all(|cell| figure(cell).is_some()) && most_words > 0;
    let is_prose =
        words(text) >= most_words + 2 && (width > 3 || has_gap || (is_apart && width > 2));
    (data.label() == Some(Label::Total) && words(text) > 1) || is_among_figures || is_prose
}
