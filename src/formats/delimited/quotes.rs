//! Quotes as people mistype them.

use super::count_line_ends;
use crate::error::{Error, Result};
use std::ops::Range;

/// Begins a quoted cell that has outer spaces. No file may hold it.
pub const KEEPS_SPACES: char = '\0';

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

/// Drops the spaces around a quoted cell, and protects the quotes of one like `"Lucky" mace`.
/// Refuses a quote that would swallow the lines after it. Also tells where cells have several lines.
pub fn mend_quotes(text: String, separator: u8) -> Result<(String, Vec<Range<usize>>)> {
    let ends_cell = |c: char| c == char::from(separator) || c == '\r' || c == '\n';
    let mut mended = String::new();
    let mut tall_cells = Vec::new();
    let mut copied = 0;
    let mut from = 0;
    while let Some(opening) = memchr::memchr(b'"', &text.as_bytes()[from..]).map(|at| from + at) {
        from = opening + 1;
        let start = text[..opening].trim_end_matches(' ').len();
        if start > 0 && !text[..start].ends_with(ends_cell) {
            continue;
        }
        let unclosed = || unclosed_quote(1 + count_line_ends(&text[..opening]));
        let closing = closing_quote(&text, opening).ok_or_else(unclosed)?;
        from = text[closing..].find(ends_cell).map_or(text.len(), |end| closing + end);
        let inside = &text[opening + 1..closing];
        let is_quoted = text[closing + 1..from].trim().is_empty();
        let is_tall = inside.bytes().any(|byte| matches!(byte, b'\r' | b'\n'));
        let has_spaces = crate::text::trim(inside).len() < inside.len();
        let new_start = mended.len() + start - copied;
        if !is_quoted && is_tall {
            return Err(unclosed());
        } else if !is_quoted || has_spaces || start < opening || from > closing + 1 {
            mended += &text[copied..start];
            mended.push('"');
            if is_quoted {
                mended.extend(has_spaces.then_some(KEEPS_SPACES));
                mended += inside;
            } else {
                mended += &text[opening..from].replace('"', "\"\"");
            }
            mended.push('"');
            copied = from;
        }
        if is_tall {
            tall_cells.push(new_start..mended.len() + from - copied);
        }
    }
    Ok((if copied == 0 { text } else { mended + &text[copied..] }, tall_cells))
}

pub fn unclosed_quote(line: usize) -> Error {
    Error::new(format!("line {line} has an unclosed quote"))
        .help("close it; a quote inside a quoted cell is written twice")
}
