//! Writes Markdown tables. Cells are escaped so that they display literally.

use super::Sheet;
use crate::lang::value::Value;
use crate::text;

/// Writes a sheet as a table. If the sheet has no names, a single column is headed `value`, and
/// several columns are numbered from 0.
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

/// Escapes only the characters that could be markup, so that the Markdown source stays readable.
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
