//! Tables in Markdown, in which every cell shows as it is.

use super::Sheet;
use crate::lang::value::Value;
use crate::text;

/// Where there are no columns, items are headed `value`, and the items of lists by their numbers.
pub fn table(sheet: Sheet) -> String {
    let (mut body, mut widest) = (String::new(), 0);
    for row in sheet.rows {
        widest = widest.max(row.len());
        push_row(&row, &mut body);
    }
    let header: Vec<Value> = if !sheet.columns.is_empty() {
        sheet.columns.into_iter().map(Value::Text).collect()
    } else if widest > 1 {
        (0..widest).map(Value::from).collect()
    } else {
        vec!["value".into()]
    };
    let mut markdown = String::new();
    push_row(&header, &mut markdown);
    push_row(&vec!["---".into(); header.len()], &mut markdown);
    markdown + &body
}

fn push_row(cells: &[Value], markdown: &mut String) {
    *markdown += "| ";
    for (index, cell) in cells.iter().enumerate() {
        if index > 0 {
            *markdown += " | ";
        }
        *markdown += &text::visible(&escaped(&cell.to_string()));
    }
    *markdown += " |\n";
}

/// Only what could be markup gets a backslash, so that the source stays readable too.
fn escaped(cell: &str) -> String {
    let has_two_tildes = cell.matches('~').count() > 1;
    let mut escaped = String::new();
    for (at, c) in cell.char_indices() {
        let before = &cell[..at];
        let after = &cell[at + c.len_utf8()..];
        let is_markup = match c {
            '\\' | '|' | '<' | '*' | '`' | '[' | ']' => true,
            '_' => {
                !(before.ends_with(char::is_alphanumeric)
                    && after.starts_with(char::is_alphanumeric))
            }
            '~' => has_two_tildes,
            '&' => after
                .trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '#')
                .starts_with(';'),
            _ => false,
        };
        if is_markup {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}
