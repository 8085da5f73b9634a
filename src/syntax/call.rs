//! Commands, their arguments, and pipelines.

use super::ast::{Expr, ExprKind, Part, Stage};
use super::expression::operator;
use super::parser::*;
use super::string::starts_substitution;
use nom::Parser as _;
use nom::bytes::complete::take_till;

impl Parser {
    /// A command if a bare word leads, otherwise an expression; then any stages.
    pub(super) fn pipeline(self, input: &str) -> Parsed<'_, Expr<'_>> {
        if !self.starts_command(input) {
            return self.value(input);
        }
        if keyword(input, "where").is_some() {
            let error = self.error(input, "`where` needs rows piped into it");
            return Err(error.help("write `car list | where price < 5000`").into());
        }
        let (rest, words) = self.call(input)?;
        let (rest, head) = self.spanned(input, rest, ExprKind::Call(words))?;
        self.stages(input, rest, head)
    }

    /// An expression, then any stages.
    pub(super) fn value(self, input: &str) -> Parsed<'_, Expr<'_>> {
        let (rest, head) = self.expression(input)?;
        self.stages(input, rest, head)
    }

    fn starts_command(self, input: &str) -> bool {
        let Ok((rest, word)) = command_name(input) else { return false };
        if !word.starts_with(starts_name) || matches!(word, "not" | "true" | "false" | "nothing") {
            return false;
        }
        // In `where (price - cost) > 0` the leading word is a column.
        let next = self.space(rest);
        let signed_argument = next.starts_with('-') && !next[1..].starts_with(is_space);
        !self.in_where || signed_argument || !(next.starts_with(')') || operator(next).is_some())
    }

    fn stages<'a>(self, start: &str, mut rest: &'a str, head: Expr<'a>) -> Parsed<'a, Expr<'a>> {
        let mut stages = Vec::new();
        loop {
            let bar = self.space(rest);
            let Some(after) = bar.strip_prefix('|').filter(|after| !after.starts_with('|')) else {
                break;
            };
            let input = blank_lines(after);
            let stage;
            (rest, stage) = if let Some(condition) = keyword(input, "where") {
                let inner = Self { in_where: true, ..self };
                inner.expression(self.space(condition)).map(|(r, test)| (r, Stage::Where(test)))?
            } else if input.starts_with(starts_name) {
                self.call(input).map(|(rest, words)| (rest, Stage::Call(words)))?
            } else if input.is_empty() {
                return Err(self.unfinished(bar, "a command must follow this `|`").into());
            } else {
                return Err(self.expected(input, "a command after `|`").into());
            };
            stages.push(stage);
        }
        if stages.is_empty() {
            return Ok((rest, head));
        }
        self.spanned(start, rest, ExprKind::Pipeline(Box::new(head), stages))
    }

    fn call(self, input: &str) -> Parsed<'_, Vec<Expr<'_>>> {
        let (mut rest, name) = take_till(ends_word).parse(input)?;
        let mut words = Vec::with_capacity(4);
        words.push(self.spanned(input, rest, ExprKind::Word(name))?.1);
        loop {
            let mut next = self.space(rest);
            if at_end(next) {
                return Ok((rest, words));
            }
            if let Some(name) = next.strip_prefix("--").filter(|name| name.starts_with(starts_name))
            {
                let (after, name) = command_name(name)?;
                if after.is_empty() || after.starts_with(|c| c == '=' || ends_word(c)) {
                    words.push(self.spanned(next, after, ExprKind::Flag(name))?.1);
                    rest = after;
                    let Some(value) = after.strip_prefix('=') else { continue };
                    next = value;
                }
            }
            let (after, argument) = self.argument(next)?;
            if !(after.is_empty() || after.starts_with(ends_word)) {
                let error = self.expected(after, "a space after the argument");
                return Err(error.help("to make one argument, put it all in quotes").into());
            }
            words.push(argument);
            rest = after;
        }
    }

    pub(super) fn argument(self, input: &str) -> Parsed<'_, Expr<'_>> {
        match input.as_bytes() {
            [b'"' | b'\'' | b'(' | b'[' | b'{', ..] => self.operand(input),
            _ => self.word(input),
        }
    }

    /// A bare word, which may hold variables: `rope`, `$item`, `$script_dir/cars.csv`.
    fn word(self, input: &str) -> Parsed<'_, Expr<'_>> {
        let (mut rest, mut parts) = (input, Vec::new());
        loop {
            let (after, text) = take_till(|c| c == '$' || ends_word(c)).parse(rest)?;
            if !after.starts_with('$') && parts.is_empty() {
                if text.is_empty() {
                    return Err(self.expected(input, "a value").into());
                }
                return self.spanned(input, after, ExprKind::Word(text));
            }
            parts.extend((!text.is_empty()).then(|| Part::Text(text.into())));
            rest = if starts_substitution(after) {
                let (after, value) = self.substitution(after)?;
                parts.push(Part::Value(value));
                after
            } else if let Some(after) = after.strip_prefix('$') {
                parts.push(Part::Text("$".into()));
                after
            } else {
                rest = after;
                break;
            };
        }
        let node = if parts.iter().all(|part| matches!(part, Part::Text(_))) {
            ExprKind::Word(&input[..input.len() - rest.len()])
        } else if let [Part::Value(only)] = &mut parts[..] {
            std::mem::replace(&mut only.node, ExprKind::Word(""))
        } else {
            ExprKind::Interpolation(parts)
        };
        self.spanned(input, rest, node)
    }
}
