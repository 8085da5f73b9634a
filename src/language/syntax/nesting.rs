//! Telling when piped lines may add up to a statement, by counting brackets.
//!
//! The parser cannot do this: it would read a long block again after each line, and after a
//! mistake it cannot say where the block ends, whose remaining lines must not run by themselves.

use super::characters::{BLANKS, ends_word};
use super::expression::operator;

#[derive(Default)]
pub struct Nesting {
    open: Vec<u8>,
    /// Whether the latest word was `|` or an operator.
    continues: bool,
    continued_lines: usize,
    /// Whether a `}` has closed something that was opened before the first line.
    has_left_block: bool,
}

impl Nesting {
    /// Whether `text`, whose new last line starts at byte `start`, is worth running.
    pub fn may_end(&mut self, text: &[u8], start: usize) -> bool {
        // The count can mistake a bracket in odd spellings such as `1<"("`, so the parser has the
        // last word where that is cheap and a statement is likely to end.
        let is_likely = || text.len() < 1 << 16 && (start == 0 || text[start..].starts_with(b"}"));
        self.follow(&String::from_utf8_lossy(&text[start..]))
            || (is_likely() && str::from_utf8(text).is_ok_and(|text| super::check(text).is_ok()))
    }

    /// The length of the lines of the statement that `input` starts with, which has a mistake at
    /// byte `fault`. There is none if they also end the block around it.
    pub(super) fn faulty_length(input: &str, fault: usize, is_in_block: bool) -> Option<usize> {
        let mut nesting = Self::default();
        let mut length = 0;
        // This serves if a `(` or `[` is never closed.
        let mut outside_braces = None;
        for line in input.split_inclusive(['\n', '\r']) {
            nesting.follow(line);
            length += line.len();
            if nesting.has_left_block && is_in_block {
                break;
            } else if length > fault && nesting.open.is_empty() && !nesting.continues {
                return Some(length);
            } else if length > fault && nesting.open.first() != Some(&b'{') {
                outside_braces.get_or_insert(length);
            }
        }
        outside_braces
    }

    fn follow(&mut self, line: &str) -> bool {
        let mut rest = BLANKS.take(line).0;
        while let Some(&byte) = rest.as_bytes().first().filter(|byte| !b"#\r\n".contains(byte)) {
            let length = match byte {
                b'"' | b'\'' => quoted_length(rest),
                b'(' | b'{' | b'[' => {
                    self.open.push(byte);
                    1
                }
                b')' | b'}' | b']' => {
                    self.has_left_block |= byte == b'}' && self.open.last() != Some(&b'{');
                    self.open.pop();
                    1
                }
                b'|' | b';' => 1,
                _ => word_length(rest, self.open.last() == Some(&b'[')),
            };
            let (token, after) = rest.split_at(length);
            self.continues = token == "|" || matches!(operator(token), Some(("", _)));
            rest = BLANKS.take(after).0;
        }
        // Only the parser knows that `echo +` is whole, so it is asked about the first few.
        self.continued_lines = if self.continues { self.continued_lines + 1 } else { 0 };
        self.open.is_empty() && self.continued_lines <= 8
    }
}

fn word_length(input: &str, in_list: bool) -> usize {
    let mut previous = ' ';
    let ends = |c: char| {
        // As in `["a","b"]` and `--location="North Lot"`; but `O'Brien` is one word.
        let opens = "\"'[".contains(c) && ",:=+".contains(std::mem::replace(&mut previous, c));
        previous = c;
        ends_word(c) || opens || (in_list && c == ']')
    };
    input.find(ends).unwrap_or(input.len())
}

/// Up to the closing quote, or the end of the line if there is none.
fn quoted_length(input: &str) -> usize {
    let bytes = input.as_bytes();
    // What closes each open part; `"a $(f "b")"` nests.
    let mut closers = vec![bytes[0]];
    let mut at = 1;
    while let (Some(&closer), Some(&byte)) = (closers.last(), bytes.get(at)) {
        let previous = bytes[at - 1];
        match (closer, byte) {
            (_, b'\n') => break,
            _ if byte == closer => drop(closers.pop()),
            (b'"', b'\\') if bytes.get(at + 1).is_some_and(u8::is_ascii_punctuation) => at += 1,
            (b'"', b'$') if bytes.get(at + 1) == Some(&b'(') => {
                closers.push(b')');
                at += 1;
            }
            (b')', b'(') => closers.push(b')'),
            (b')', b'"' | b'\'') if !previous.is_ascii_alphanumeric() => closers.push(byte),
            _ => {}
        }
        at += 1;
    }
    at
}
