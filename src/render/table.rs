//! Tables with borders, and in Markdown.

use super::{Screen, align_left, align_right, lines};
use crate::files::write::Sheet;
use crate::text;
use crate::value::Value;
use tabled::{builder::Builder, settings::Style};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// tabled takes ten times the size of a table to draw it, so it gets this many rows at a time.
const PAGE: usize = 1000;

/// Text is not cut narrower than this; columns are left out instead.
const NARROWEST: usize = 8;

/// No cell is padded wider than this, so that one long note does not bloat every row.
pub(super) const WIDEST_PADDING: usize = 200;

struct Column {
    width: usize,
    is_numeric: bool,
    /// Numbers, dates and VINs are no use in part.
    is_prose: bool,
}

fn cell(value: &Value) -> String {
    text::visible(&value.to_string()).into_owned()
}

/// Whole in a pipe, and fitted to the width of a terminal.
pub fn bordered(sheet: Sheet, screen: Screen) -> String {
    let header: Vec<Value> = sheet.columns.iter().cloned().map(Value::Text).collect();
    let rows: Vec<_> = sheet.rows.collect();
    let measure = |(index, name): (usize, &Value)| {
        let cells = || rows.iter().map(|row| &row[index]).filter(|cell| !cell.is_nothing());
        let is_code = |cell: &Value| {
            let text = cell.to_string();
            text.len() <= 20 && !text.contains([' ']) && text.contains(|c: char| c.is_ascii_digit())
        };
        Column {
            width: cells().chain([name]).map(|value| cell(value).width()).max().unwrap_or(0),
            is_numeric: cells().all(|cell| cell.as_decimal().is_some()),
            is_prose: !cells().all(|cell| cell.as_decimal().is_some() || is_code(cell)),
        }
    };
    let mut columns: Vec<_> = header.iter().enumerate().map(measure).collect();
    if let Some(width) = screen.width {
        fit(&mut columns, width);
    }
    let pad = |row: &Vec<Value>| -> Vec<String> {
        let pad = |(value, column): (&Value, &Column)| {
            let align = if column.is_numeric { align_right } else { align_left };
            align(&cut(cell(value), column.width), column.width.min(WIDEST_PADDING))
        };
        row.iter().zip(&columns).map(pad).collect()
    };
    let (mut drawing, mut bottom) = (String::new(), String::new());
    for page in rows.chunks(PAGE).chain(rows.is_empty().then_some(&[][..])) {
        let page = Builder::from_iter([&header].into_iter().chain(page).map(pad))
            .build()
            .with(Style::sharp())
            .to_string();
        let (body, last) = page.rsplit_once('\n').unwrap_or_default();
        // Later pages go on without their top border, header and rule.
        body.lines()
            .skip(if drawing.is_empty() { 0 } else { 3 })
            .for_each(|line| drawing.extend([line, "\n"]));
        bottom = last.into();
    }
    drawing += &bottom;
    if columns.len() < header.len() {
        let hidden: Vec<_> = header[columns.len()..].iter().map(cell).collect();
        let note = format!("no room for {}; pick columns with `| select`", hidden.join(", "));
        drawing += &format!("\n{}", cut(note, screen.width.unwrap_or(usize::MAX)));
    }
    drawing
}

/// Leaves out columns from the right until the rest can fit, then narrows the widest prose.
fn fit(columns: &mut Vec<Column>, room: usize) {
    let narrowed = |column: &Column, most: usize| {
        if column.is_prose { column.width.min(most) } else { column.width }
    };
    let needed = |columns: &[Column], most| {
        columns.iter().map(|column| narrowed(column, most) + 3).sum::<usize>() + 1
    };
    while columns.len() > 1 && needed(columns, NARROWEST) > room {
        columns.pop();
    }
    let most =
        (NARROWEST..room.min(WIDEST_PADDING)).rev().find(|&most| needed(columns, most) <= room);
    columns
        .iter_mut()
        .for_each(|column| column.width = narrowed(column, most.unwrap_or(NARROWEST)));
}

fn cut(text: String, width: usize) -> String {
    if text.width() <= width {
        return text;
    }
    let mut used = 0;
    let fits = |c: &char| {
        // A variation selector widens the emoji before it.
        used += if *c == '\u{fe0f}' { 1 } else { c.width().unwrap_or(0) };
        used < width
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

pub fn markdown(sheet: Sheet) -> String {
    let escaped = |value: &Value| {
        value.to_string().replace('\\', "\\\\").replace('|', "\\|").replace('<', "\\<")
    };
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let row = |row: Vec<Value>| {
        line(row.iter().map(|value| text::visible(&escaped(value)).into_owned()).collect())
    };
    let header: Vec<_> = match sheet.columns.is_empty() {
        true => vec!["value".into()],
        false => sheet.columns.into_iter().map(Value::Text).collect(),
    };
    let rule = line(vec!["---".into(); header.len()]);
    lines([row(header), rule].into_iter().chain(sheet.rows.map(row)))
}
