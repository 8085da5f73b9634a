//! Quotes as people slip with them.

use super::count_line_ends;
use crate::error::{Error, Result};

pub fn closing_quote(text: &str, opening: usize) -> Option<usize> {
    let mut from = opening + 1;
    loop {
        let quote = from + text[from..].find('"')?;
        if text.as_bytes().get(quote + 1) != Some(&b'"') {
            return Some(quote);
        }
        from = quote + 2;
    }
}

/// Drops spaces before an opening quote, and protects the quotes of a cell like `"Lucky" mace`.
/// Refuses a quote that would swallow the lines after it.
pub fn mend_quotes(text: String, separator: u8) -> Result<String> {
    let ends_cell = |c: char| c == char::from(separator) || c == '\r' || c == '\n';
    let mut mended = String::new();
    let mut copied = 0;
    let mut from = 0;
    while let Some(opening) = text[from..].find('"').map(|quote| from + quote) {
        from = opening + 1;
        let start = text[..opening].trim_end_matches(' ').len();
        if start > 0 && !text[..start].ends_with(ends_cell) {
            continue;
        }
        let unclosed = || unclosed_quote(1 + count_line_ends(&text[..opening]));
        let closing = closing_quote(&text, opening).ok_or_else(unclosed)?;
        from = text[closing..].find(ends_cell).map_or(text.len(), |end| closing + end);
        let cell = &text[opening..from];
        let is_quoted = text[closing + 1..from].trim().is_empty();
        if !is_quoted && cell.contains(['\r', '\n']) {
            return Err(unclosed());
        } else if !is_quoted || start < opening {
            mended += &text[copied..start];
            if is_quoted {
                mended += cell;
            } else {
                mended += &format!("\"{}\"", cell.replace('"', "\"\""));
            }
            copied = from;
        }
    }
    Ok(if copied == 0 { text } else { mended + &text[copied..] })
}

pub fn unclosed_quote(line: usize) -> Error {
    Error::new(format!("line {line} has an unclosed quote"))
        .help("close it; a quote inside a quoted cell is written twice")
}
