//! Commands, their arguments, and pipelines.

use super::ast::{Expr, ExprKind, Led, Literal, Spanned, Stage};
use super::characters::*;
use super::context::Context;
use super::expression::operator;
use super::outline::Class;
use super::parser::*;
use super::string::starts_substitution;
use smallvec::SmallVec;

type Words<'a> = SmallVec<[Expr<'a>; 8]>;

impl<'a> Parser<'a> {
    /// A command if a bare word leads, otherwise an expression; then any stages.
    pub(super) fn pipeline(&self, input: &'a str) -> Parsed<'a, Expr<'a>> {
        let (rest, word) = COMMAND.take(input);
        self.pipeline_led_by(input, word, rest)
    }

    /// `input` starts with `word`, which could name a command, and `rest` follows that.
    #[inline(always)]
    pub(super) fn pipeline_led_by(
        &self,
        input: &'a str,
        word: &str,
        rest: &'a str,
    ) -> Parsed<'a, Expr<'a>> {
        if !self.starts_command(word, rest) {
            return self.value(input);
        }
        if word == "where" {
            let error = self.error(input, "`where` needs rows piped into it");
            return Err(error.help("write `car list | where price < 5000`").into());
        }
        let (rest, words) = self.call(input, None)?;
        self.stages(
            input,
            rest,
            Spanned { node: ExprKind::Call(words), span: self.span(input, rest) },
        )
    }

    /// An expression, then any stages.
    pub(super) fn value(&self, input: &'a str) -> Parsed<'a, Expr<'a>> {
        let (rest, head) = self.expression(input)?;
        self.stages(input, rest, head)
    }

    #[inline]
    fn starts_command(&self, word: &str, rest: &'a str) -> bool {
        word.starts_with(starts_name)
            && !matches!(word.as_bytes(), b"not" | b"true" | b"false" | b"nothing")
            && (!self.context.in_where || self.starts_arguments(rest))
    }

    /// In `where (price - cost) > 0` the leading word is a column.
    #[cold]
    fn starts_arguments(&self, rest: &'a str) -> bool {
        let next = self.space(rest);
        let signed_argument = next.starts_with('-') && !next[1..].starts_with(is_space);
        signed_argument || !(next.starts_with(')') || operator(next).is_some())
    }

    #[inline(always)]
    fn stages(&self, start: &str, rest: &'a str, head: Expr<'a>) -> Parsed<'a, Expr<'a>> {
        if self.after_bar(rest).is_none() {
            return Ok((rest, head));
        }
        let (rest, stages) = self.some_stages(rest, &head)?;
        self.spanned(start, rest, ExprKind::Pipeline(self.keep(Led { first: head, steps: stages })))
    }

    #[inline]
    fn after_bar(&self, input: &'a str) -> Option<&'a str> {
        self.space(input).strip_prefix('|').filter(|after| !after.starts_with('|'))
    }

    fn some_stages(&self, mut rest: &'a str, head: &Expr) -> Parsed<'a, &'a [Stage<'a>]> {
        let mut stages = SmallVec::<[Stage; 4]>::new();
        while let Some(after) = self.after_bar(rest) {
            let input = self.blank_lines(after);
            if let Some(condition) = self.keyword(input, "where") {
                let inner = self.with(Context { in_where: true, ..self.context });
                let test = inner.expression(self.space(condition));
                self.note_where(head);
                let (after, test) = test?;
                stages.push(Stage::Where(self.keep(test)));
                rest = after;
            } else if let (after, "with") = WORD.take(input)
                && !self.context.with_is_call
            {
                let (after, stage) = self.with_stage(input, after, head)?;
                stages.push(stage);
                rest = after;
            } else if input.starts_with(starts_name) {
                let (after, words) = self.call(input, Some(head))?;
                stages.push(Stage::Call(words));
                rest = after;
            } else if input.is_empty() {
                let bar = self.space(rest);
                return Err(self.unfinished(bar, "a command must follow this `|`").into());
            } else {
                return Err(self.expected(input, "a command after `|`").into());
            }
        }
        Ok((rest, self.keep_all(&stages)))
    }

    pub(super) fn call(&self, input: &'a str, head: Option<&Expr>) -> Parsed<'a, &'a [Expr<'a>]> {
        let (rest, name) = WORD.take(input);
        self.note_word(input, rest);
        let mut words = Words::new();
        words.push(Spanned { node: ExprKind::Word(name), span: self.span(input, rest) });
        let outcome = self.arguments(rest, &mut words);
        self.note_call(&words, head);
        Ok((outcome?.0, self.keep_all(&words)))
    }

    #[inline]
    fn arguments(&self, mut rest: &'a str, words: &mut Words<'a>) -> Parsed<'a, ()> {
        loop {
            let mut next = self.space(rest);
            if at_end(next) {
                return Ok((rest, ()));
            }
            if let Some((after, name)) = flag(next) {
                self.note_class(next, after, Class::Flag);
                self.note_word(next, after);
                words.push(Spanned { node: ExprKind::Flag(name), span: self.span(next, after) });
                rest = after;
                let Some(value) = after.strip_prefix('=') else { continue };
                next = value;
            }
            if let Some((after, word)) = self.plain_word(next) {
                words.push(word);
                rest = after;
                continue;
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

    /// Something in quotes or brackets, or a bare word.
    pub(super) fn argument(&self, input: &'a str) -> Parsed<'a, Expr<'a>> {
        match input.as_bytes() {
            [b'"' | b'\'', ..] => self.string(input),
            [b'(' | b'[' | b'{', ..] => self.operand(input),
            _ if WORD.take(input).1.is_empty() => Err(self.expected(input, "a value").into()),
            _ => self.plain_word(input).map_or_else(|| self.word_with_dollar(input), Ok),
        }
    }

    /// A bare word without `$`.
    #[inline(always)]
    fn plain_word(&self, input: &'a str) -> Option<(&'a str, Expr<'a>)> {
        if matches!(input.as_bytes(), [b'"' | b'\'' | b'[', ..]) {
            return None;
        }
        let (rest, word) = PLAIN_WORD.take(input);
        if word.is_empty() || rest.as_bytes().first() == Some(&b'$') {
            return None;
        }
        self.note_word(input, rest);
        Some((rest, Spanned { node: ExprKind::Word(word), span: self.span(input, rest) }))
    }

    /// A bare word that may hold variables: `$item`, `$script_dir/cars.csv`, `$5`.
    fn word_with_dollar(&self, input: &'a str) -> Parsed<'a, Expr<'a>> {
        let mut parts = Words::new();
        // The plain text so far starts at `plain`.
        let mut plain = input;
        let mut rest = input;
        loop {
            rest = PLAIN_WORD.take(rest).0;
            if rest.starts_with('$') && !starts_substitution(rest) {
                rest = &rest[1..];
                continue;
            }
            let text = &plain[..plain.len() - rest.len()];
            if !rest.starts_with('$') && parts.is_empty() {
                self.note_word(input, rest);
                return self.spanned(input, rest, ExprKind::Word(text));
            } else if !text.is_empty() {
                parts.push(self.spanned(plain, rest, ExprKind::Literal(Literal::Text(text)))?.1);
            }
            if !rest.starts_with('$') {
                break;
            }
            let (after, value) = self.substitution(rest)?;
            parts.push(value);
            plain = after;
            rest = after;
        }
        self.note_word(input, rest);
        let node = match parts[..] {
            [only] => only.node,
            _ => ExprKind::Interpolation(self.keep_all(&parts)),
        };
        self.spanned(input, rest, node)
    }
}

/// The name in `--name`, before a space or `=`.
#[inline]
fn flag(input: &str) -> Option<(&str, &str)> {
    let [b'-', b'-', ..] = input.as_bytes() else { return None };
    let name = Some(&input[2..]).filter(|name| name.starts_with(starts_name))?;
    let (rest, name) = COMMAND.take(name);
    (rest.is_empty() || rest.starts_with(|c| c == '=' || ends_word(c))).then_some((rest, name))
}
