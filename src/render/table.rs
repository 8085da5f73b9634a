//! Draws tables with borders, and fits them to a terminal.

use super::{Print, Screen, align_left, align_right};
use crate::domain::lot::Field;
use crate::error::Result;
use crate::formats::write::Sheet;
use crate::lang::value::Value;
use crate::text;
use std::borrow::Cow;
use std::fmt::Write;
use tabled::{builder::Builder, settings::Style};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// How many rows the `tabled` crate draws at a time. It needs ten times their size in memory.
const PAGE: usize = 1000;

/// Text is not cut narrower than this; columns are left out instead.
const NARROWEST: usize = 8;

/// No cell is padded wider than this, so that one long note does not bloat every row.
pub(super) const WIDEST_PADDING: usize = 200;

/// The placeholder in each cell of a row that stands for omitted rows.
pub const GAP: &str = "…";

struct DrawnColumn {
    width: usize,
    is_numeric: bool,
    /// Whether the column may be narrowed. Part of a number, a date or a VIN would be useless.
    is_prose: bool,
    /// Whether the column stays when others are left out, as a stock number or a report's figure
    /// does.
    is_kept: bool,
    is_shown: bool,
}

impl DrawnColumn {
    fn headed(name: &str, kept: &[&str]) -> Self {
        Self {
            width: name.width(),
            is_numeric: true,
            is_prose: false,
            is_kept: name == Field::Stock.name() || kept.contains(&name),
            is_shown: true,
        }
    }

    fn make_room_for(&mut self, value: &Value, shown: &str) {
        self.width = self.width.max(shown.width());
        if !value.is_nothing() && value.as_decimal().is_none() && shown != GAP {
            let is_code = shown.len() <= 20
                && !shown.contains(' ')
                && shown.contains(|c: char| c.is_ascii_digit());
            self.is_numeric = false;
            self.is_prose |= !is_code && !self.is_kept;
        }
    }

    fn narrowed(&self, most: usize) -> usize {
        if self.is_prose { self.width.min(most) } else { self.width }
    }

    fn pad(&self, cell: &str) -> String {
        let align = if self.is_numeric { align_right } else { align_left };
        align(&cut(cell, self.width), self.width.min(WIDEST_PADDING))
    }
}

/// Draws a table. A pipe gets the whole table, and a terminal gets as much as fits its width. The
/// `kept` columns are never left out.
pub fn bordered(sheet: Sheet, kept: &[&str], screen: Screen) -> String {
    super::collected(|print| print_bordered(sheet, kept, screen, print))
}

/// Like `bordered`, but prints line by line, so a long drawing is never all in memory.
pub fn print_bordered(sheet: Sheet, kept: &[&str], screen: Screen, print: Print) -> Result<()> {
    let header: Vec<_> = sheet.columns.iter().map(|name| text::visible(name)).collect();
    let mut columns: Vec<_> = header.iter().map(|name| DrawnColumn::headed(name, kept)).collect();
    let height = sheet.rows.len();
    // Every cell is measured before any is drawn. Until then the cells are kept as lines of one
    // string, which takes a fraction of the memory that values take.
    let mut cells = String::new();
    let mut plain = String::new();
    for row in sheet.rows {
        for (value, column) in row.iter().zip(&mut columns) {
            plain.clear();
            // Writing to a string cannot fail.
            let _ = write!(plain, "{value}");
            let shown = text::visible(&plain);
            column.make_room_for(value, &shown);
            cells.extend([&shown, "\n"]);
        }
    }
    if let Some(width) = screen.width {
        fit(&mut columns, width);
    }
    draw(&header, &columns, height, cells.split('\n'), print)?;
    let hidden = header.iter().zip(&columns).filter(|(_, column)| !column.is_shown);
    let hidden: Vec<&str> = hidden.map(|(name, _)| name.as_ref()).collect();
    if !hidden.is_empty() {
        let hidden = hidden.join(", ");
        let cure = if screen.is_menu { "" } else { "; pick columns with `| select`" };
        let note = format!("no room for {hidden}{cure}");
        print(&cut(&note, screen.width.unwrap_or(usize::MAX)))?;
    }
    Ok(())
}

/// `cells` yields the rows in order, with one cell for each name in `header`.
fn draw<'a>(
    header: &[Cow<str>],
    columns: &[DrawnColumn],
    height: usize,
    mut cells: impl Iterator<Item = &'a str>,
    print: Print,
) -> Result<()> {
    let mut bottom = String::new();
    for top in (0..height.max(1)).step_by(PAGE) {
        let mut page = Builder::new();
        page.push_record(shown(columns, header.iter().map(Cow::as_ref)));
        for _ in top..height.min(top + PAGE) {
            page.push_record(shown(columns, &mut cells));
        }
        let page = page.build().with(Style::sharp()).to_string();
        let (body, last) = page.rsplit_once('\n').unwrap_or_default();
        // Later pages continue the table, so their top border, header and rule are skipped.
        for line in body.lines().skip(if top == 0 { 0 } else { 3 }) {
            print(line)?;
        }
        bottom = last.into();
    }
    print(&bottom)
}

/// Takes one cell from `cells` for each column, and returns the padded cells of the shown columns.
fn shown<'a>(
    columns: &[DrawnColumn],
    cells: impl Iterator<Item = &'a str>,
) -> impl Iterator<Item = String> {
    let pairs = columns.iter().zip(cells);
    pairs.filter(|(column, _)| column.is_shown).map(|(column, cell)| column.pad(cell))
}

/// Leaves out columns from the right until the rest can fit, then narrows the widest prose.
fn fit(columns: &mut [DrawnColumn], room: usize) {
    for at in (1..columns.len()).rev() {
        if needed(columns, NARROWEST) <= room {
            break;
        }
        columns[at].is_shown = columns[at].is_kept;
    }
    let most =
        (NARROWEST..room.min(WIDEST_PADDING)).rev().find(|&most| needed(columns, most) <= room);
    for column in columns.iter_mut() {
        column.width = column.narrowed(most.unwrap_or(NARROWEST)).min(room);
    }
    // The first column and the kept columns always stay, so as a last resort any column is cut.
    while needed(columns, room) > room {
        let shown = columns.iter_mut().filter(|column| column.is_shown);
        match shown.max_by_key(|column| column.width) {
            Some(widest) if widest.width > 1 => widest.width -= 1,
            _ => break,
        }
    }
}

/// The width of the table with its borders, if no prose is wider than `most`.
fn needed(columns: &[DrawnColumn], most: usize) -> usize {
    let shown = columns.iter().filter(|column| column.is_shown);
    shown.map(|column| column.narrowed(most) + 3).sum::<usize>() + 1
}

pub(super) fn cut(text: &str, width: usize) -> Cow<'_, str> {
    if text.width() <= width {
        return text.into();
    }
    let mut used = 0;
    let fits = |c: &char| {
        // A variation selector widens the emoji before it.
        used += if *c == '\u{fe0f}' { 1 } else { c.width().unwrap_or(0) };
        used < width
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drawn(header: &[&str], cells: &[&str], width: usize) -> String {
        let rows = Value::table(header, [cells.iter().map(|&cell| cell.into()).collect()]).unwrap();
        bordered(Sheet::of(&rows), &[], Screen { width: Some(width), ..Screen::default() })
    }

    #[test]
    fn a_table_is_never_wider_than_the_terminal() {
        let long = "a name that goes on and on, 長い名前, well past the edge of a small screen";
        let vin = "JTDJTUD38CD514425";
        for (header, cells) in [
            (["vin", "make", "stock"], [vin, "Ford", long]),
            ([long, "make", "stock"], [vin, "Ford", "N1"]),
            (["notes", long, "vin"], [long, vin, vin]),
        ] {
            for width in 10..130 {
                let table = drawn(&header, &cells, width);
                assert!(table.lines().all(|line| line.width() <= width), "{width}:\n{table}");
            }
        }
    }

    #[test]
    fn the_widest_column_gives_way_first() {
        let table = drawn(&["vin", "stock"], &["JTDJTUD38CD514425", &"N".repeat(52)], 60);
        let row = format!("│ JTDJTUD38CD514425 │ {}… │", "N".repeat(35));
        assert_eq!(table.lines().nth(3), Some(row.as_str()));
    }
}
