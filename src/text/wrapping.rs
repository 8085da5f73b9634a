//! Lays out prose and lists for a screen.

use textwrap::core::{Word, display_width};
use textwrap::{Options, WordSeparator, WordSplitter};

/// Code in backticks of up to this many bytes stays on one line, so that it can be copied.
const LONGEST_CODE: usize = 60;

/// The first column of a list is at most this wide. A longer name pushes only its own line aside.
const WIDEST_NAME: usize = 22;

/// Breaks each line that is wider than `width` between words. A longer word stays whole, so that a
/// path or a VIN can be copied. A line that starts with `> ` is an example, and is never broken.
pub fn wrapped(text: &str, width: usize) -> String {
    text.split('\n').map(|line| wrapped_line(line, width)).collect::<Vec<_>>().join("\n")
}

fn wrapped_line(line: &str, width: usize) -> String {
    let words = line.trim_start();
    if display_width(line) <= width || words.starts_with("> ") {
        return line.into();
    }
    // Continuation lines are indented to the line's last column, which starts after two spaces.
    let margin = line.len() - words.len();
    let column = words.rfind("  ").map_or(0, |gap| display_width(&words[..gap]) + 2) + margin;
    let indent = " ".repeat(if column <= width / 2 { column } else { margin + WIDEST_NAME + 2 });
    let options = Options::new(width)
        .break_words(false)
        .word_splitter(WordSplitter::NoHyphenation)
        .word_separator(WordSeparator::Custom(|line| Box::new(unbroken_parts(line))))
        .subsequent_indent(if indent.len() <= width / 2 { &indent } else { "" });
    textwrap::fill(line, options)
}

/// The words of a line, where short code in backticks counts as one word.
fn unbroken_parts(mut line: &str) -> impl Iterator<Item = Word<'_>> {
    std::iter::from_fn(move || {
        let first = line.split(' ').next().filter(|_| !line.is_empty())?;
        let opens_code = first.matches('`').count() % 2 == 1 && !first.ends_with('`');
        let close = opens_code.then(|| line[first.len()..].find('`')).flatten();
        let from = first.len() + close.filter(|at| first.len() + at <= LONGEST_CODE).unwrap_or(0);
        let rest = line[from..].trim_start_matches(|c| c != ' ').trim_start_matches(' ');
        let word = Word::from(&line[..line.len() - rest.len()]);
        line = rest;
        Some(word)
    })
}

/// An indented line for each name, with its description in a second column.
pub fn two_columns<'a>(rows: impl Iterator<Item = (impl AsRef<str>, &'a str)>) -> String {
    let rows: Vec<_> = rows.collect();
    let widths = rows.iter().map(|(name, _)| name.as_ref().chars().count());
    let width = widths.filter(|&width| width <= WIDEST_NAME).max().unwrap_or(0);
    let lines = rows.iter().map(|(name, about)| format!("  {:width$}  {about}", name.as_ref()));
    lines.map(|line| line.trim_end().to_owned()).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_breaks_between_words_and_outside_short_code() {
        assert_eq!(wrapped("give --phone with it", 13), "give --phone\nwith it");
        assert_eq!(wrapped("now run `car pay 1 5`, then", 20), "now run\n`car pay 1 5`, then");
        assert_eq!(
            wrapped("  --on  the day of the sale", 20),
            "  --on  the day of\n        the sale"
        );
        assert_eq!(wrapped("  > inv add rope 2", 10), "  > inv add rope 2");
    }
}
