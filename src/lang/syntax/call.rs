//! Parses commands, their arguments, and pipelines.

use super::ast::{CallExpr, Chain, Expr, ExprKind, Literal, RowStage, Spanned, Stage};
use super::parser::{Class, Context, Parser};
use super::tokens::{self, at_end, ends_word, is_space, opens_text, starts_substitution};
use crate::lang::value::number;
use crate::text::source::Span;
use smallvec::SmallVec;

impl<'a> Parser<'a, '_> {
    /// Parses the contents of `( )`: a command if it starts with a bare word, and otherwise an
    /// expression. In `where` and `with`, a word with no argument after it is a column.
    pub(super) fn pipeline(&mut self) -> Expr<'a> {
        if self.context.in_rows || self.leading_word().is_none() {
            self.value()
        } else {
            self.command_pipeline()
        }
    }

    /// Parses the value after `=`: a command if it starts with a bare word and an argument, and
    /// otherwise an expression.
    pub(super) fn value(&mut self) -> Expr<'a> {
        let has_argument = |after: &str| {
            let next = after.trim_start_matches(|c| {
                is_space(c) && (self.context.in_parentheses || !tokens::is_line_end(c))
            });
            // The `-` of `open - | …` is an argument, since it has no value after it to subtract.
            let is_signed = next.strip_prefix('-').is_some_and(|after| {
                !after.starts_with(is_space)
                    || after.trim_start_matches(' ').starts_with(['|', ')'])
                    || after.starts_with(" --")
            });
            let is_over = at_end(next)
                || next.starts_with(['#', '='])
                || next.starts_with("is ")
                || tokens::operator(next).is_ok();
            next.len() < after.len() && (is_signed || !is_over)
        };
        if self.leading_word().is_some_and(has_argument) {
            return self.command_pipeline();
        }
        let start = self.offset();
        if !self.keyword("if") {
            return self.piped_expression();
        }
        let branches = self.branches(Self::braced_value);
        if branches.last().is_some_and(|last| last.test.is_some()) {
            self.fail::<()>(self.expected("`else`").help("a value is needed either way"));
        }
        self.stages(self.spanned(start, ExprKind::If(branches)))
    }

    fn braced_value(&mut self) -> Expr<'a> {
        if !self.rest.starts_with('{') {
            self.stray("`{`");
            return Expr::default();
        }
        self.bracketed("}", Self::value)
    }

    /// If the next word could name a command, returns the text after that word.
    fn leading_word(&self) -> Option<&'a str> {
        let (after, word) = tokens::command_name(self.rest).ok()?;
        (!matches!(word, "not" | "true" | "false" | "nothing" | "if")).then_some(after)
    }

    pub(super) fn command_pipeline(&mut self) -> Expr<'a> {
        let Spanned { node, span } = self.call();
        self.stages(Spanned { node: ExprKind::Call(node), span })
    }

    pub(super) fn piped_expression(&mut self) -> Expr<'a> {
        let head = self.expression();
        self.stages(head)
    }

    fn stages(&mut self, first: Expr<'a>) -> Expr<'a> {
        let start = first.span.range().start;
        let mut stages = Vec::new();
        while self.reach(|next| next.starts_with('|') && !next.starts_with("||"))
            && !self.is_failing
        {
            stages.extend(self.stage());
        }
        if stages.is_empty() {
            return first;
        }
        self.spanned(
            start,
            ExprKind::Pipeline(self.arena.alloc(Chain { first, steps: self.keep(stages) })),
        )
    }

    fn stage(&mut self) -> Option<Stage<'a>> {
        let bar = Span::new(self.offset(), self.offset() + 1);
        self.sign("|");
        self.skip_lines();
        let name = if self.keyword("where") {
            None
        } else if self.keyword("with") {
            self.skip_space();
            Some(self.within(Context { in_rows: false, ..self.context }, Self::argument))
        } else if self.rest.starts_with(tokens::starts_name) {
            return Some(Stage::Call(self.call()));
        } else if self.rest.is_empty() {
            self.unfinished(bar, "a command must follow this `|`".into(), None);
            return None;
        } else {
            return self.fail(self.expected("a command after `|`"));
        };
        self.skip_space();
        if name.is_some() && (at_end(self.rest) || self.rest.starts_with('=')) {
            self.fail::<()>(self.expected("a value").help("write `ROWS | with NAME EXPRESSION`"));
        }
        let value = self.within(Context { in_rows: true, ..self.context }, Self::expression);
        Some(Stage::Rows(self.arena.alloc(RowStage { name, value, invariants: 0 })))
    }

    fn call(&mut self) -> Spanned<&'a mut CallExpr<'a>> {
        let start = self.offset();
        let word = self.take_with(tokens::word).unwrap_or_default();
        let name = self.name_from(start, word);
        let mut arguments = bumpalo::collections::Vec::with_capacity_in(3, self.arena);
        self.skip_space();
        while !at_end(self.rest) && !self.is_failing {
            let start = self.offset();
            if self.rest.starts_with("--")
                && let Some(flag) = self.take(tokens::flag)
            {
                self.classify(start, Class::Flag);
                arguments.push(self.spanned(start, ExprKind::Flag(flag)));
                if !self.sign("=") {
                    self.skip_space();
                    continue;
                }
            }
            arguments.push(self.argument());
            if !(self.rest.is_empty() || self.rest.starts_with(ends_word) || self.is_spaced()) {
                let error = self.expected("a space after the argument");
                self.fail::<()>(error.help("to make one argument, put it all in quotes"));
            }
            self.skip_space();
        }
        let arguments = arguments.into_bump_slice_mut();
        self.spanned(start, self.arena.alloc(CallExpr { name, arguments, parameters: &[] }))
    }

    /// Parses one argument: something in quotes or brackets, or a bare word.
    pub(super) fn argument(&mut self) -> Expr<'a> {
        let is_path =
            |(after, _): (&str, _)| [".$", ".(", ".`"].iter().any(|step| after.starts_with(step));
        if self.rest.starts_with(|c| matches!(c, '(' | '[' | '{' | '`') || opens_text(c))
            || (self.context.in_rows && tokens::column_word(self.rest).is_ok_and(is_path))
        {
            return self.operand();
        }
        let start = self.offset();
        let word = self.plain_text();
        if self.rest.starts_with('$') {
            return self.word_with_values(start, word);
        } else if self.rest.starts_with('(') && word.ends_with(tokens::is_name_char) {
            self.stray("a space after the argument");
        } else if word.is_empty() {
            self.fail::<()>(self.expected("a value"));
            return self.spanned(start, ExprKind::Error);
        } else if self.tokens.is_some() && number::parse(word).is_some() {
            self.classify(start, Class::Number);
        }
        self.spanned(start, ExprKind::Word(word))
    }

    /// Reads a bare word up to the first substitution in it.
    fn plain_text(&mut self) -> &'a str {
        let whole = self.rest;
        self.take_with(tokens::plain_word);
        while self.rest.starts_with('$') && !starts_substitution(self.rest) {
            self.sign("$");
            self.take_with(tokens::plain_word);
        }
        &whole[..whole.len() - self.rest.len()]
    }

    /// Parses a word with substitutions, such as `$item` or `$script_dir/cars.csv`. `text` is the
    /// part before the first substitution, which has already been read.
    fn word_with_values(&mut self, start: usize, mut text: &'a str) -> Expr<'a> {
        let mut parts = SmallVec::<[Expr; 4]>::new();
        loop {
            if !text.is_empty() {
                parts.push(
                    self.spanned(
                        self.offset() - text.len(),
                        ExprKind::Literal(Literal::Text(text)),
                    ),
                );
            }
            if !self.rest.starts_with('$') {
                break;
            }
            parts.push(self.substitution());
            if self.rest.starts_with(".-") || (self.rest.starts_with('[') && parts.len() == 1) {
                self.stray("a space after the argument");
            }
            text = self.plain_text();
        }
        let node =
            if parts.len() == 1 { parts.remove(0).node } else { ExprKind::Text(self.keep(parts)) };
        self.spanned(start, node)
    }
}
