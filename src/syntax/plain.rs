//! A short cut for lines of nothing but bare words, which is what long generated scripts are
//! made of. The full grammar reads such a line the same way, and a test holds the two together.

use super::ast::{Expr, ExprKind, Name, Statement, StatementKind};
use super::is_keyword;
use crate::source::Span;

/// The bytes that mean nothing special anywhere in a command's line.
const PLAIN: [bool; 256] = {
    let (mut plain, mut byte) = ([false; 256], b' ');
    while byte <= b'~' {
        plain[byte as usize] = !matches!(
            byte,
            b';' | b'|' | b'(' | b')' | b'{' | b'}' | b'[' | b'$' | b'"' | b'\'' | b'#' | b'-'
        );
        byte += 1;
    }
    plain
};

/// A line that is sure to be one call, without flags.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    text: &'a str,
    start: usize,
}

impl<'a> Line<'a> {
    /// The line that `input`, at byte `start` of its source, begins with, and what follows it.
    #[inline(always)]
    pub(super) fn take(input: &'a str, start: usize) -> Option<(&'a str, Self)> {
        let bytes = input.as_bytes();
        let run = |from: usize, test: fn(u8) -> bool| {
            bytes[from..].iter().position(|&byte| !test(byte)).map_or(bytes.len(), |end| from + end)
        };
        let name = run(0, |byte| byte.is_ascii_lowercase());
        let mut end = run(name, |byte| PLAIN[usize::from(byte)]);
        // One hyphen is plain, but two may start a flag.
        while matches!(bytes[end..], [b'-', next, ..] if next != b'-') {
            end = run(end + 1, |byte| PLAIN[usize::from(byte)]);
        }
        let is_call =
            name > 0 && (name == end || bytes[name] == b' ') && !is_keyword(&input[..name]);
        let is_whole = matches!(bytes[end..], [] | [b'\n', ..] | [b'\r', b'\n', ..]);
        (is_call && is_whole)
            .then(|| (&input[end..], Self { text: input[..end].trim_ascii_end(), start }))
    }

    pub fn span(self) -> Span {
        Span::new(self.start, self.start + self.text.len())
    }

    #[inline]
    pub fn words(self) -> impl Iterator<Item = Name<'a>> {
        let (bytes, mut end) = (self.text.as_bytes(), 0);
        std::iter::from_fn(move || {
            let from = end + bytes[end..].iter().position(|&byte| byte != b' ')?;
            end = bytes[from..]
                .iter()
                .position(|&byte| byte == b' ')
                .map_or(bytes.len(), |length| from + length);
            Some(Name {
                node: &self.text[from..end],
                span: Span::new(self.start + from, self.start + end),
            })
        })
    }

    pub fn statement(self) -> Statement<'a> {
        let words =
            self.words().map(|Name { node, span }| Expr { node: ExprKind::Word(node), span });
        let call = Expr { node: ExprKind::Call(words.collect()), span: self.span() };
        Statement { node: StatementKind::Show(call), span: self.span() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::parser::Parser;
    use proptest::{prelude::*, test_runner::RngSeed};

    proptest! {
        #![proptest_config(ProptestConfig { cases: 5000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn the_grammar_agrees(text in r"(inv|if|in|not|true|where|expect-error|[a-z]{1,2})( {0,2}([ -~]{1,3}|-{1,2}a|=|and)){0,3} ?(\r?\n[a|]|)") {
            if let Some((_, line)) = Line::take(&text, 0) {
                let (_, full) = Parser::new(&text).statement(&text).unwrap();
                prop_assert_eq!(format!("{:?}", line.statement()), format!("{full:?}"));
            }
        }
    }
}
