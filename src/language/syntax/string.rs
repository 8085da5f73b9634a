//! Quoted text. It ends on the line that it starts on, so a lost quote is reported where it is.

use super::ast::{Expr, ExprKind, Literal, Spanned};
use super::characters::*;
use super::context::Context;
use super::parser::*;
use crate::error::{Error, Kind};
use crate::text;
use nom::Parser as _;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while_m_n};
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

impl<'a> Parser<'a> {
    #[inline]
    pub(super) fn string(&self, input: &'a str) -> Parsed<'a, Expr<'a>> {
        let plain = if input.starts_with('"') { &PLAIN_TEXT } else { &RAW_TEXT };
        let (stop, text) = plain.take(&input[1..]);
        let (rest, node) = match stop.as_bytes() {
            [b'"' | b'\'', ..] => (&stop[1..], ExprKind::Literal(Literal::Text(text))),
            [b'\\' | b'$', ..] => self.composed_string(input)?,
            _ => return Err(self.unclosed(input, stop).into()),
        };
        self.note_quoted(input, rest);
        self.spanned(input, rest, node)
    }

    /// Text in double quotes, with escapes or values in it.
    fn composed_string(&self, input: &'a str) -> Parsed<'a, ExprKind<'a>> {
        let literal = |text: &str| ExprKind::Literal(Literal::Text(self.arena.alloc_str(text)));
        let mut parts = Vec::new();
        let mut text = String::new();
        let mut rest = &input[1..];
        loop {
            let (stop, plain) = PLAIN_TEXT.take(rest);
            text += plain;
            let is_closed = stop.starts_with('"');
            if is_closed && parts.is_empty() {
                return Ok((&stop[1..], literal(&text)));
            } else if (is_closed || starts_substitution(stop)) && !text.is_empty() {
                parts.push(Spanned { node: literal(&text), span: self.span(rest, stop) });
                text.clear();
            }
            rest = match stop.as_bytes() {
                [b'"', ..] => {
                    return Ok((&stop[1..], ExprKind::Interpolation(self.keep_all(&parts))));
                }
                [b'\\', ..] => {
                    let (after, c) = escape(&stop[1..]).map_err(|_| {
                        self.note_quoted(input, stop.trim_start_matches(|c| !is_line_end(c)));
                        self.error(stop, "unknown escape").help(
                            "the escapes are \\t \\n \\r \\\" \\\\ \\$ and \\u{e9}; put a Windows \
                             path in single quotes",
                        )
                    })?;
                    text.push(c);
                    after
                }
                [b'$', ..] if starts_substitution(stop) => {
                    let inner = self.with(Context { in_quotes: true, ..self.context });
                    let (after, value) = inner.substitution(stop)?;
                    parts.push(value);
                    after
                }
                [b'$', ..] => {
                    text.push('$');
                    &stop[1..]
                }
                _ => return Err(self.unclosed(input, stop).into()),
            };
        }
    }

    #[cold]
    fn unclosed(&self, input: &str, stop: &str) -> Error {
        self.note_quoted(input, stop);
        // In quotes a carriage return is no line end, but a pipe hands over what came before one.
        let may_go_on = stop.is_empty() && input.ends_with('\r') && input.len() < 1 << 12;
        let error = self.error(input, "unclosed quote");
        let error = error.help(format!("end the text with {} on the same line", &input[..1]));
        if may_go_on { error.with_kind(Kind::Unfinished) } else { error }
    }

    /// `$name.path` or `$( … )` inside text.
    pub(super) fn substitution(&self, input: &'a str) -> Parsed<'a, Expr<'a>> {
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
