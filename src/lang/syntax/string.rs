//! Parses quoted text. Text must end on the line where it starts, so that a missing quote is
//! reported on that line.

use super::ast::{Expr, ExprKind, Literal};
use super::parser::{Class, Context, Parser};
use super::tokens::{self, ends_word, opens_text, starts_substitution};
use crate::text;
use crate::text::source::Span;
use nom::bytes::complete::take_till;
use nom::character::complete::{anychar, satisfy};
use std::borrow::Cow;

impl<'a> Parser<'a, '_> {
    pub(super) fn string(&mut self) -> Expr<'a> {
        let start = self.offset();
        let quote = self.take(anychar).unwrap_or('"');
        let is_raw = matches!(quote, '\'' | '‘');
        let closes = move |c: char| match quote {
            '"' | '\'' => c == quote,
            '‘' => matches!(c, '’' | '\''),
            _ => matches!(c, '”' | '“' | '"'),
        };
        let plain =
            || take_till(|c| closes(c) || c == '\n' || (!is_raw && matches!(c, '\\' | '$')));
        let mut parts = Vec::new();
        let mut text = Cow::Borrowed(self.take(plain()).unwrap_or_default());
        while self.take(satisfy(closes)).is_none() {
            if starts_substitution(self.rest) {
                parts.extend(self.piece(std::mem::take(&mut text)));
                parts.push(
                    self.within(Context { in_quotes: true, ..self.context }, Self::substitution),
                );
            } else if let Some(c) =
                self.take(nom::branch::alt((tokens::escape, satisfy(|c| c == '$'))))
            {
                text.to_mut().push(c);
            } else if self.rest.starts_with('\\') {
                let help = "the escapes are \\t \\n \\r \\\" \\\\ \\$ and \\u{e9}; put a Windows path in single quotes";
                self.fail::<()>(self.error("unknown escape").help(help));
                self.sign("\\");
            // Inside quotes, a carriage return is not a line end. But a pipe ends its line at one,
            // so fetch the rest of the text.
            } else if !(self.rest.is_empty()
                && text.ends_with('\r')
                && text.len() < 1 << 12
                && self.fetch()
                && self.sign("\n"))
            {
                let help = format!(
                    "end the text with {} on the same line",
                    if is_raw { '\'' } else { '"' }
                );
                self.fail_at::<()>(
                    Span::new(start, start + quote.len_utf8()),
                    "unclosed quote",
                    &help,
                );
                break;
            }
            let more = self.take(plain()).unwrap_or_default();
            text.to_mut().push_str(more);
        }
        self.classify(start, Class::Quoted);
        let last = self.piece(text);
        let node = match last {
            last if parts.is_empty() => {
                last.map_or(ExprKind::Literal(Literal::Text("")), |it| it.node)
            }
            last => {
                parts.extend(last);
                ExprKind::Text(self.keep(parts))
            }
        };
        self.spanned(start, node)
    }

    fn piece(&self, text: Cow<'a, str>) -> Option<Expr<'a>> {
        let text = match text {
            Cow::Borrowed(text) => text,
            Cow::Owned(text) => self.arena.alloc_str(&text),
        };
        (!text.is_empty())
            .then(|| self.spanned(self.offset(), ExprKind::Literal(Literal::Text(text))))
    }

    /// Parses `$name.path`, `${name.path}` or `$( … )`.
    pub(super) fn substitution(&mut self) -> Expr<'a> {
        let start = self.offset();
        self.sign("$");
        if self.rest.starts_with('(') {
            return self.bracketed(")", Self::pipeline);
        }
        let is_braced = self.sign("{");
        let variable = self.variable(start);
        if self.context.in_quotes && !is_braced && tokens::subscript(self.rest).is_ok() {
            let help = "an item is `$list.0`, and a call `$(name $x)`; for this text, write the variable as `${name}`";
            self.fail::<()>(self.error("this would be left as it stands").help(help));
        }
        if is_braced && !self.sign("}") {
            let help = "for a default, write `$(if $x == nothing { … } else { $x })`; for this text, `\\$`";
            self.fail::<()>(self.expected("`}`").help(help));
        }
        variable
    }
}

/// Returns `word` as it must be typed to be one argument: bare if possible, and otherwise quoted.
pub fn quote(word: &str) -> String {
    let is_special = |c| ends_word(c) || text::is_control(c) || c == '$';
    let starts_oddly =
        word.starts_with(|c| "[#-`<>&".contains(c) || opens_text(c)) || word.starts_with("2>");
    if !word.is_empty() && !word.contains(is_special) && !starts_oddly {
        return word.into();
    }
    let escaped = word.replace('\\', "\\\\").replace('"', "\\\"").replace('$', "\\$");
    format!("\"{}\"", text::visible(&escaped))
}
