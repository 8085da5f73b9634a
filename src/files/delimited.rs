//! Making delimited text fit for the csv crate, which takes the separator as given and reads
//! any slip with a quote as data.

use crate::error::{Error, Result};

pub const SEPARATORS: [u8; 4] = *b",;\t|";

/// Removes a first line such as `sep=;`, leaving its line end, and returns the separator.
pub fn take_declared_separator(text: &mut String) -> Option<u8> {
    let line = text.split(['\r', '\n']).next()?;
    let [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', separator] =
        *line.trim_matches('"').as_bytes()
    else {
        return None;
    };
    // In quotes and with no table after it, it is an item of that name.
    if line.starts_with('"') && text.trim_end() == line {
        return None;
    }
    text.drain(..line.len());
    Some(separator)
}

/// The separator that splits most of the first lines evenly, and then into most cells.
pub fn guess_separator(text: &str) -> u8 {
    let (mut lines, mut counts) = (Vec::new(), [0usize; 4]);
    let (mut at, mut cell_is_empty, bytes) = (0, true, text.as_bytes());
    while at < bytes.len() && lines.len() < 100 {
        match (bytes[at], SEPARATORS.iter().position(|&separator| separator == bytes[at])) {
            (b'"', _) if cell_is_empty => at = closing_quote(text, at).unwrap_or(at),
            (b'\r' | b'\n', _) if counts != [0; 4] => lines.push(std::mem::take(&mut counts)),
            (_, Some(which)) => counts[which] += 1,
            _ => {}
        }
        cell_is_empty = b",;\t|\r\n".contains(&bytes[at]) || (cell_is_empty && bytes[at] == b' ');
        at += 1;
    }
    lines.push(counts);
    let evenness = |which: usize| {
        let alike = |count| lines.iter().filter(|line| line[which] == count).count();
        lines
            .iter()
            .map(|line| line[which])
            .filter(|&count| count > 0)
            .map(|count| (alike(count), count))
            .max()
    };
    // Reversed, so that the earlier separator wins a tie.
    SEPARATORS[(0..4).rev().max_by_key(|&which| evenness(which)).unwrap_or(0)]
}

fn closing_quote(text: &str, opening: usize) -> Option<usize> {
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
    let (mut mended, mut copied, mut from) = (String::new(), 0, 0);
    while let Some(opening) = text[from..].find('"').map(|quote| from + quote) {
        from = opening + 1;
        let start = text[..opening].trim_end_matches(' ').len();
        if start > 0 && !text[..start].ends_with(ends_cell) {
            continue;
        }
        let unclosed = || {
            let line = 1 + count_line_ends(&text[..opening]);
            Error::new(format!("line {line} has an unclosed quote"))
                .help("close it; a quote inside a quoted cell is written twice")
        };
        let closing = closing_quote(&text, opening).ok_or_else(unclosed)?;
        from = text[closing..].find(ends_cell).map_or(text.len(), |end| closing + end);
        let cell = &text[opening..from];
        let is_quoted = text[closing + 1..from].trim().is_empty();
        if !is_quoted && cell.contains(['\r', '\n']) {
            return Err(unclosed());
        } else if !is_quoted || start < opening {
            mended += &text[copied..start];
            mended +=
                &if is_quoted { cell.into() } else { format!("\"{}\"", cell.replace('"', "\"\"")) };
            copied = from;
        }
    }
    Ok(if copied == 0 { text } else { mended + &text[copied..] })
}

/// LF, CRLF, a lone CR, and the `\r\r\n` of a file converted twice each end one line.
pub fn count_line_ends(text: &str) -> usize {
    let count = |wanted| text.bytes().filter(|&byte| byte == wanted).count();
    match count(b'\n') {
        0 => count(b'\r'),
        feeds => feeds,
    }
}
