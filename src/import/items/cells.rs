//! Decides whether the cells of a list are plain names, as in `ruby, rope`, or have counts inside
//! them, as in `12 arrow, rope (2)`.

use super::lines;
use crate::error::{Error, Result};
use crate::formats::BatchRow;
use crate::formats::table::RawRows;
use crate::text;

/// What each cell of a list stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CellMeaning {
    /// One item with exactly that name, even if the cell looks like a heading.
    Literal,
    /// One item with that name, unless the cell's line is a heading.
    Name,
    /// An item and its count.
    Counted,
}

/// Whether an unquoted name would be taken for a heading, or for an item with a count or a bullet.
pub fn hides_name(cell: &str) -> bool {
    lines::is_heading(cell) || lines::split(0, cell).name != cell || lines::ends_in_number(cell)
}

/// Whether a row is only a heading, such as `Ann:`.
pub fn is_heading(row: BatchRow) -> bool {
    let mut cells = row.filled();
    cells.next().is_some_and(|(column, text)| lines::is_heading(text) && !row.is_quoted(column))
        && cells.next().is_none()
}

/// Judges the cells below the line `heading` together, so that a count is never read in one cell
/// and taken as part of the name in another.
pub fn judge(
    source: &RawRows,
    heading: Option<usize>,
    warnings: &mut Vec<String>,
) -> Result<CellMeaning> {
    // An export is one line that starts with a quoted name.
    let mut rows = source.rows();
    let is_export = rows.next().is_some_and(|row| row.is_quoted(0)) && rows.next().is_none();
    if is_export {
        return Ok(CellMeaning::Literal);
    }
    let (mut cells, mut counted, mut first_plain, mut first_number) = (0, 0, None, None);
    let mut first_bullet = None;
    let is_entry = |row: &BatchRow| Some(row.number()) > heading && !is_heading(*row);
    for row in source.rows().filter(is_entry) {
        for (_, cell) in row.filled() {
            cells += 1;
            if cell.starts_with(['-', '*', '•', '–']) && lines::without_bullet(cell).is_some() {
                first_bullet.get_or_insert(row.place());
            }
            // Most names have no digit, and need not be searched for a count.
            let has_digit = cell.bytes().any(|byte| byte.is_ascii_digit());
            let has_count = has_digit && lines::split(row.number(), cell).count.is_some();
            counted += usize::from(has_count);
            if !has_count {
                first_plain.get_or_insert((row.place(), cell));
            }
            if has_count || (has_digit && lines::ends_in_number(cell)) {
                first_number.get_or_insert(row.place());
            }
        }
    }
    // People type a space after a comma. A program that lists names does not.
    let is_bare_line = source.text.as_ref().is_some_and(|text| {
        let mut lines = text.lines();
        lines.next().is_some_and(|(_, line)| line.contains(',') && !line.contains(", "))
            && lines.all(|(_, line)| line.is_empty())
    });
    match (first_plain, first_number) {
        (None, Some(place)) if cells > 1 && is_bare_line => {
            return Err(Error::new(format!(
                "{place}: the numbers may be counts or parts of names"
            ))
            .help("put a space after each comma if they are counts; or use --names"));
        }
        (None, _) if cells > 1 => return Ok(CellMeaning::Counted),
        // The cell without a count may be the rest of a name, as in `2 Sword, Flaming`.
        (Some((place, cell)), _) if counted * 2 > cells => {
            let problem = format!("{} has no count, but most items have one", text::quoted(cell));
            return Err(Error::new(format!("{place}: {problem}"))
                .help("give it a count, or put each item on a line of its own; or use --names"));
        }
        _ if let Some(place) = first_bullet => {
            return Err(Error::new(format!("{place} has a bullet, but not every item has one"))
                .help("put each item on a line of its own, with a bullet; or use --names"));
        }
        (_, Some(place)) => warnings.push(format!(
            "{place}: the number was taken as part of the name; for counts, write every item like \
             `12 arrow` or `arrow: 12`"
        )),
        _ => {}
    }
    Ok(CellMeaning::Name)
}
