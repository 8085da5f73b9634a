//! Finds text that names a variable which is never read. The writer most likely meant the
//! variable's value.

use super::{Linter, Problem};
use crate::error::Error;
use crate::lang::syntax::ast::{Expr, ExprKind, Literal};
use crate::lang::{Expecting, SCRIPT_VARIABLES};
use crate::text::source::Span;

fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Splits `text` into its leading name and the rest.
fn split_name(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c| !is_name_char(c)).unwrap_or(text.len()))
}

impl<'a> Linter<'_, 'a> {
    /// The text of a literal that was written without quotes.
    pub(super) fn bare_word(&self, expr: &Expr<'a>) -> Option<&'a str> {
        let ExprKind::Literal(Literal::Text(word)) = expr.node else { return None };
        (self.spelling(expr.span) == word).then_some(word)
    }

    pub(super) fn literal(&mut self, expr: &Expr<'a>, expecting: Expecting) {
        let Some(Literal::Text(text)) = expr.literal() else { return };
        if self.bare_word(expr).is_none() {
            return self.quoted(text, expr.span);
        }
        let is_file = matches!(expecting, Expecting::Path | Expecting::Script);
        let (name, rest) = split_name(text);
        if text == "$1" && (is_file || expecting == Expecting::Shown) {
            let error = Error::new("`$1` is one dollar here, and the script never reads `$args`");
            let error = error.help("write `$args.0` for the first argument, or '$1' for the text");
            let slip = self.diagnostic(Problem::BareWord, error, expr.span);
            self.unread.suspect_always(SCRIPT_VARIABLES[0], slip);
        } else if expecting != Expecting::Choice
            && (rest.is_empty()
                || (rest.starts_with('.') && expecting == Expecting::Shown && !has_ending(rest)))
        {
            self.suspect(name, expr.span, || {
                Error::new(format!("`{text}` is a bare word here, and `${name}` is never read"))
                    .help(format!("write `${text}` for the variable, or \"{text}\" for the text"))
            });
        }
    }

    /// Checks the last field of an assignment's target. A missing field is silently added, so
    /// `$r.name = 1` for `$r.$name = 1` would raise no error.
    pub(super) fn assigned_field(&mut self, field: &Expr<'a>) {
        let Some(name) = self.bare_word(field) else { return };
        self.suspect(name, field.span, || {
            Error::new(format!(
                "`{name}` is the field's own name here, and `${name}` is never read"
            ))
            .help(format!("write `${name}` for the variable, or put the field's name in backticks"))
        });
    }

    /// Checks the parts of interpolated text.
    pub(super) fn text(&mut self, whole: &Expr<'a>, parts: &[Expr<'a>]) {
        for part in parts {
            match part.literal() {
                Some(Literal::Text(text)) => self.quoted(text, whole.span),
                _ => self.expression(part),
            }
        }
    }

    /// Looks for `"{n}"` and `'$n'`, which interpolate a value in other languages.
    fn quoted(&mut self, text: &str, span: Span) {
        let is_raw = self.spelling(span).starts_with(['\'', '‘']);
        for (at, sign) in text.match_indices(['{', '$']) {
            let (name, rest) = split_name(&text[at + 1..]);
            let (path, rest) =
                rest.split_at(rest.find(|c| !is_name_char(c) && c != '.').unwrap_or(rest.len()));
            let (problem, cure) = match sign {
                // Skip `{{n}}` and `${n}`, which belong to templates.
                "{" if rest.starts_with('}') && !text[..at].ends_with(['{', '$']) => (
                    format!("`{{{name}{path}}}` is left as it stands"),
                    format!("write `${{{name}{path}}}` in double quotes"),
                ),
                "$" if is_raw => (
                    format!("`${name}` is left as it stands in single quotes"),
                    format!("write `\"${name}\"` for its value, or \"\\${name}\" for the text"),
                ),
                _ => continue,
            };
            self.suspect(name, span, || {
                Error::new(format!("{problem}, and the variable is never read")).help(cure)
            });
        }
    }
}

/// Whether `rest`, the part of a word from its first dot, ends in a file extension or a full stop.
fn has_ending(rest: &str) -> bool {
    const ENDINGS: [&str; 13] = [
        "", "csv", "tsv", "json", "jsonl", "toml", "txt", "md", "xlsx", "cmd", "log", "html", "out",
    ];
    rest.rsplit('.').next().is_some_and(|ending| ENDINGS.contains(&ending))
}
