//! `with` and `test`, which have a grammar of their own but may also name a script's procedure.
//!
//! Only the compiler knows which is meant. What does not fit their grammar is read as a call, and
//! what does can be read again as one.

use super::ast::{Arena, Case, Expr, Stage, StatementKind, With};
use super::context::{Context, Unread};
use super::outline::Class;
use super::parser::*;
use crate::error::Result;

impl<'t> Unread<'t> {
    /// The words that it has as a call.
    pub fn words(self, arena: &'t Arena) -> Result<&'t [Expr<'t>]> {
        let parser = Parser::new(arena, Context { with_is_call: true, ..self.context });
        match parser.call(self.input, None) {
            Ok((_, words)) => Ok(words),
            Err(nom::Err::Failure(Mismatch(Some(error)))) => Err(error),
            Err(_) => Err(parser.expected(self.input, "a call")),
        }
    }
}

impl<'a> Parser<'a> {
    /// `input` starts with `with`, and `rest` follows that.
    pub(super) fn with_stage(
        &self,
        input: &'a str,
        rest: &'a str,
        head: &Expr,
    ) -> Parsed<'a, Stage<'a>> {
        let column = self.new_column(input, self.space(rest), head);
        column.or_else(|fault| {
            // Trying both readings again at each level would take exponential time.
            let plain = self.with(Context { with_is_call: true, ..self.context });
            let (rest, words) = plain.call(input, Some(head)).map_err(|_| fault)?;
            Ok((rest, Stage::Call(words)))
        })
    }

    fn new_column(&self, input: &'a str, rest: &'a str, head: &Expr) -> Parsed<'a, Stage<'a>> {
        let (rest, name) = self.argument(rest)?;
        let inner = self.with(Context { in_where: true, ..self.context });
        let value = inner.expression(self.space(rest));
        self.note_where(head);
        let (rest, value) = value?;
        if !at_end(self.space(rest)) {
            return Err(self.stray(self.space(rest), "the end of the expression").into());
        }
        self.note_class(input, &input["with".len()..], Class::Keyword);
        let spelling = Unread { input, context: self.context };
        Ok((rest, Stage::With(self.keep(With { name, value, spelling }))))
    }

    /// `input` starts with `test`, and `after_word` follows that.
    #[inline(never)]
    pub(super) fn test_statement(
        &self,
        input: &'a str,
        after_word: &'a str,
    ) -> Parsed<'a, StatementKind<'a>> {
        let as_call = || self.pipeline(input).map(|(rest, call)| (rest, StatementKind::Show(call)));
        let Ok((rest, name)) = self.argument(self.space(after_word)) else { return as_call() };
        let opener = self.space(rest);
        if !opener.starts_with('{') {
            return as_call();
        }
        let inner = self.with(Context { in_def: false, in_loop: false, ..self.context });
        match inner.block(opener) {
            Ok((rest, body)) if self.ends_statement(rest) => {
                self.note_class(input, after_word, Class::Keyword);
                let spelling = Unread { input, context: self.context };
                Ok((rest, StatementKind::Case(self.keep(Case { name, body, spelling }))))
            }
            Ok(_) => as_call(),
            Err(fault) => as_call().map_err(|_| fault),
        }
    }
}
