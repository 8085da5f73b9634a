//! Quoted text. It ends on the line that it starts on, so a lost quote is reported where it is.

use super::ast::{Expr, ExprKind, Part};
use super::parser::*;
use crate::text;
use nom::Parser as _;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_while_m_n};
use nom::character::complete::{char, one_of};
use nom::combinator::{map_opt, value};
use nom::sequence::delimited;

/// Whether `input` starts with `$name` or `$(`. Any other `$` is plain, as in `$5`.
pub(super) fn starts_substitution(input: &str) -> bool {
    input.strip_prefix('$').is_some_and(|rest| rest.starts_with(|c| c == '(' || starts_name(c)))
}

fn escape(input: &str) -> Parsed<'_, char> {
    let hex =
        delimited(tag("u{"), take_while_m_n(1, 6, |c: char| c.is_ascii_hexdigit()), char('}'));
    alt((
        value('\t', char('t')),
        value('\n', char('n')),
        value('\r', char('r')),
        one_of("\"\\$"),
        map_opt(hex, |digits| char::from_u32(u32::from_str_radix(digits, 16).ok()?)),
    ))
    .parse(input)
}

impl Parser {
    pub(super) fn string(self, input: &str) -> Parsed<'_, Expr<'_>> {
        let unclosed = || {
            let quote = &input[..1];
            self.error(input, "unclosed quote")
                .help(format!("end the text with {quote} on the same line"))
        };
        if let Some(rest) = input.strip_prefix('\'') {
            let (rest, text) = take_till(|c| c == '\'' || c == '\n').parse(rest)?;
            let rest = rest.strip_prefix('\'').ok_or_else(unclosed)?;
            return self.spanned(input, rest, ExprKind::Literal(text.into()));
        }
        let (mut rest, mut parts, mut text) = (&input[1..], Vec::new(), String::new());
        loop {
            let (stop, plain) = take_till(|c| matches!(c, '"' | '\\' | '$' | '\n')).parse(rest)?;
            text += plain;
            rest = match stop.as_bytes() {
                [b'"', ..] if parts.is_empty() => {
                    return self.spanned(input, &stop[1..], ExprKind::Literal(text.into()));
                }
                [b'"', ..] => {
                    parts.push(Part::Text(text.into()));
                    return self.spanned(input, &stop[1..], ExprKind::Interpolation(parts));
                }
                [b'\\', ..] => {
                    let (after, c) = escape(&stop[1..]).map_err(|_| {
                        self.error(stop, "unknown escape").help(
                            "the escapes are \\t \\n \\r \\\" \\\\ \\$ and \\u{e9}; put a Windows \
                             path in single quotes",
                        )
                    })?;
                    text.push(c);
                    after
                }
                [b'$', ..] if starts_substitution(stop) => {
                    let (after, value) = self.substitution(stop)?;
                    parts
                        .extend([Part::Text(std::mem::take(&mut text).into()), Part::Value(value)]);
                    after
                }
                [b'$', ..] => {
                    text.push('$');
                    &stop[1..]
                }
                _ => return Err(unclosed().into()),
            };
        }
    }

    /// `$name.path` or `$( … )` inside text.
    pub(super) fn substitution(self, input: &str) -> Parsed<'_, Expr<'_>> {
        if input.starts_with("$(") { self.parenthesised(&input[1..]) } else { self.variable(input) }
    }
}

/// `word` as it must be typed to be one argument: bare if it can be, otherwise in quotes.
pub fn quote(word: &str) -> String {
    let is_special = |c| ends_word(c) || text::is_control(c) || c == '$';
    if !word.is_empty()
        && !word.contains(is_special)
        && !word.starts_with(['"', '\'', '[', '#', '-'])
    {
        return word.into();
    }
    let escaped = word.replace('\\', "\\\\").replace('"', "\\\"").replace('$', "\\$");
    format!("\"{}\"", text::visible(&escaped))
}
