//! Finding out which mark separates the cells.

use super::quotes::closing_quote;

const SEPARATORS: [u8; 4] = *b",;\t|";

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
pub fn guess_separator(text: &str, usual: u8) -> u8 {
    let bytes = text.as_bytes();
    let mut lines = Vec::new();
    let mut counts = [0usize; 4];
    let mut at = 0;
    let mut cell_is_empty = true;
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
        let counts = lines.iter().map(|line| line[which]).filter(|&count| count > 0);
        counts.map(|count| (alike(count), count)).max()
    };
    // A file that is called .tsv may have one column, with any of the others in its cells.
    let first_has = |which: usize| {
        text.lines().next().is_some_and(|it| it.contains(char::from(SEPARATORS[which])))
    };
    let is_possible = |&which: &usize| usual == b',' || (evenness(2).is_none() && first_has(which));
    // Reversed, so that the earlier separator wins a tie.
    let best = (0..4).rev().filter(is_possible).max_by_key(|&which| evenness(which));
    best.map_or(usual, |which| SEPARATORS[which])
}
