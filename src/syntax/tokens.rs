//! A rough reading of text that may be half typed: for colours, completion, and telling when
//! piped lines may have added up to a statement. It never fails.

use super::expression::operator;
use super::parser::{ends_word, is_space};
use super::plain;
use std::{borrow::BorrowMut, ops::Range};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    Quoted,
    Comment,
    Open,
    Close,
    Pipe,
    /// `;` or a line end.
    End,
}

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub range: Range<usize>,
}

pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    tokens_inside(Vec::new(), text)
}

/// `open` holds the brackets that are open before `text`, and afterwards those open after it.
fn tokens_inside(mut open: impl BorrowMut<Vec<u8>>, text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let open = open.borrow_mut();
        rest = rest.trim_start_matches(|c| c != '\n' && is_space(c));
        let in_list = open.last() == Some(&b'[');
        let (kind, length) = match *rest.as_bytes().first()? {
            b'#' => (Kind::Comment, rest.find('\n').unwrap_or(rest.len())),
            b'"' | b'\'' => (Kind::Quoted, quoted_length(rest)),
            bracket @ (b'(' | b'{' | b'[') => {
                open.push(bracket);
                (Kind::Open, 1)
            }
            b')' | b'}' | b']' => {
                open.pop();
                (Kind::Close, 1)
            }
            b'|' => (Kind::Pipe, 1),
            b';' | b'\n' => (Kind::End, 1),
            _ => (Kind::Word, word_length(rest, in_list)),
        };
        let start = text.len() - rest.len();
        let token = Token { kind, text: &rest[..length], range: start..start + length };
        rest = &rest[length..];
        Some(token)
    })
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

/// Follows lines as they arrive, so that a long block is parsed once and not after each line.
#[derive(Default)]
pub struct Nesting {
    open: Vec<u8>,
    continues: bool,
    continued_lines: usize,
}

impl Nesting {
    /// Whether `text`, whose new last line starts at byte `start`, is worth running.
    pub fn may_end(&mut self, text: &[u8], start: usize) -> bool {
        // The rough reading can mistake a bracket in odd spellings such as `1<"("`, so the parser
        // has the last word where that is cheap and a statement is likely to end.
        let is_likely = || text.len() < 1 << 16 && (start == 0 || text[start..].starts_with(b"}"));
        self.follow(&String::from_utf8_lossy(&text[start..]))
            || (is_likely() && str::from_utf8(text).is_ok_and(|text| super::check(text).is_ok()))
    }

    fn follow(&mut self, line: &str) -> bool {
        if self.open.is_empty() && self.continued_lines == 0 && plain::Line::take(line, 0).is_some()
        {
            return true;
        }
        for token in tokens_inside(&mut self.open, line) {
            match token.kind {
                Kind::Comment => continue,
                Kind::End if token.text == "\n" => continue,
                _ => {}
            }
            let is_operator = matches!(operator(token.text), Some(("", _)));
            self.continues = token.kind == Kind::Pipe || is_operator;
        }
        // Only the parser knows that `echo +` is whole, so it is asked about the first few.
        self.continued_lines = if self.continues { self.continued_lines + 1 } else { 0 };
        self.open.is_empty() && self.continued_lines <= 8
    }
}
