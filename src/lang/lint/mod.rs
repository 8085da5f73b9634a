//! Finds statements that would run, but not as their writer meant.
//!
//! These invariants must hold:
//!
//! - The linter walks a statement after `resolve`, and changes nothing in it.
//! - It never refuses a correct program.
//! - Each error that it reports says how to fix the mistake.
//! - `locals` has the same variables at the same indexes as the resolver's `Binding::Local`.

mod conditions;
mod variables;
mod words;

use super::diagnostic::{Diagnostic, Problem, Timing};
use super::syntax::ast::{
    Binding, CallExpr, Chain, Definition, Expr, ExprKind, Loop, Name, RowStage, Stage, Statement,
    StatementKind,
};
use super::{Body, Expecting, Presence, Signature, Vocabulary};
use crate::error::Error;
use crate::text::source::{Source, Span};
use std::sync::Arc;
use variables::{DeclaredBy, TrackedVariable};

pub use variables::Unread;

/// The state for linting one top-level statement.
pub struct Linter<'l, 'a> {
    vocabulary: &'l dyn Vocabulary,
    source: &'l Arc<Source>,
    /// Whether a top-level variable of this name has been declared.
    is_global: &'l dyn Fn(&str) -> bool,
    unread: &'l mut Unread,
    found: Vec<Diagnostic>,
    /// The variables in scope, indexed as in `Binding::Local`.
    locals: Vec<TrackedVariable<'a>>,
    /// Where each open block's variables start in `locals`.
    blocks: Vec<usize>,
    /// Counts the reads of variables, so that they can be put in order.
    clock: u32,
    /// Whether the resolver kept the whole statement, so that no read of a variable is missing from
    /// the tree.
    is_whole: bool,
    statement: Span,
    timing: Timing,
}

/// What the linter needs to know about a statement's surroundings.
pub struct StatementContext<'l> {
    pub vocabulary: &'l dyn Vocabulary,
    pub source: &'l Arc<Source>,
    pub is_global: &'l dyn Fn(&str) -> bool,
    /// Whether the resolver has found no mistake in the statement.
    pub is_sound: bool,
    pub timing: Timing,
}

pub fn lint(
    statement: &Statement,
    setting: StatementContext,
    unread: &mut Unread,
) -> Vec<Diagnostic> {
    let StatementContext { vocabulary, source, is_global, is_sound, timing } = setting;
    let mut linter = Linter {
        vocabulary,
        source,
        is_global,
        unread,
        found: Vec::new(),
        locals: Vec::new(),
        blocks: Vec::new(),
        clock: 0,
        is_whole: is_sound,
        statement: statement.span,
        timing,
    };
    linter.statement(statement);
    linter.found
}

impl<'l, 'a> Linter<'l, 'a> {
    fn statement(&mut self, statement: &Statement<'a>) {
        let outer = std::mem::replace(&mut self.statement, statement.span);
        match &statement.node {
            StatementKind::Error | StatementKind::Break | StatementKind::Continue => {}
            StatementKind::Show(value) => {
                self.expression(value);
                self.dropped_result(value);
            }
            StatementKind::Let(name, value) => {
                self.expression(value);
                self.declare(name, DeclaredBy::Let);
            }
            StatementKind::Assign(target, _, value) => self.assignment(target, value),
            StatementKind::If(branches) => {
                for branch in branches.iter() {
                    branch.test.iter().for_each(|test| self.condition(test));
                    self.block(None, branch.body);
                }
            }
            StatementKind::Loop(repeated) => self.repeat(repeated),
            StatementKind::Def(definition) => self.definition(definition),
            StatementKind::Return(value) => value.iter().for_each(|value| self.expression(value)),
            StatementKind::Assert(condition, message) => {
                self.expression(condition);
                message.iter().for_each(|message| self.expression(message));
            }
            StatementKind::Try(attempt) => {
                self.guarded(Timing::WhereItStands, attempt.body);
                self.block(
                    attempt.error.as_ref().map(|name| (name, DeclaredBy::Let)),
                    attempt.handler,
                );
            }
            StatementKind::ExpectError(text, body) => {
                text.iter()
                    .filter(|text| text.literal().is_none())
                    .for_each(|text| self.expression(text));
                self.guarded(Timing::Expected, body);
            }
            StatementKind::ExpectExit(value, body) | StatementKind::Case(value, body) => {
                if value.literal().is_none() {
                    self.expression(value);
                }
                self.block(None, body);
            }
            StatementKind::Transaction(body) => self.block(None, body),
        }
        self.statement = outer;
    }

    fn block(&mut self, variable: Option<(&Name<'a>, DeclaredBy)>, block: &[Statement<'a>]) {
        self.open_block();
        variable.into_iter().for_each(|(name, origin)| self.declare(name, origin));
        block.iter().for_each(|statement| self.statement(statement));
        self.close_block();
    }

    fn guarded(&mut self, timing: Timing, block: &[Statement<'a>]) {
        let outer = self.timing;
        self.timing = outer.max(timing);
        self.block(None, block);
        self.timing = outer;
    }

    fn repeat(&mut self, Loop { variable, subject, body, .. }: &Loop<'a>) {
        variable.iter().for_each(|_| self.expression(subject));
        let start = self.clock;
        if variable.is_none() {
            self.condition(subject);
        }
        self.block(variable.as_ref().map(|name| (name, DeclaredBy::Loop)), body);
        self.note_next_turn(start);
    }

    fn definition(&mut self, Definition { parameters, body, .. }: &Definition<'a>) {
        let outer = (std::mem::take(&mut self.locals), std::mem::take(&mut self.blocks));
        self.open_block();
        for (name, default) in parameters.iter() {
            default.iter().for_each(|default| self.expression(default));
            self.declare(name, DeclaredBy::Parameter);
        }
        self.block(None, body);
        self.close_block();
        (self.locals, self.blocks) = outer;
    }

    fn expression(&mut self, expr: &Expr<'a>) {
        match &expr.node {
            ExprKind::Literal(_) => return self.literal(expr, Expecting::Value),
            ExprKind::Text(parts) => return self.text(expr, parts),
            // Skip literal field names, since a misspelt field is an error anyway.
            ExprKind::Variable(variable) => {
                self.read(&variable.name);
                return self.computed(variable.path);
            }
            ExprKind::Member(Chain { first, steps }) => {
                self.expression(first);
                return self.computed(steps);
            }
            ExprKind::Call(call) => return self.call(call),
            ExprKind::Pipeline(Chain { first, steps }) => {
                self.expression(first);
                return steps.iter().for_each(|stage| match stage {
                    Stage::Call(call) => self.call(call.node),
                    Stage::Rows(stage) => self.row_stage(stage),
                });
            }
            ExprKind::Binary(chain) => self.operators(chain),
            ExprKind::If(branches) => {
                branches.iter().flat_map(|it| &it.test).for_each(|test| self.constant_test(test))
            }
            _ => {}
        }
        expr.any_part(&mut |part| {
            self.expression(part);
            false
        });
    }

    fn computed(&mut self, parts: &[Expr<'a>]) {
        parts.iter().filter(|part| part.literal().is_none()).for_each(|part| self.expression(part));
    }

    fn row_stage(&mut self, stage: &RowStage<'a>) {
        self.computed(stage.name.as_slice());
        let earlier = self.found.len();
        self.expression(&stage.value);
        if stage.name.is_none() && self.found.len() == earlier {
            self.filter(&stage.value);
        }
    }

    fn call(&mut self, call: &CallExpr<'a>) {
        let Some(command) = self.command(call) else {
            return call.arguments.iter().for_each(|argument| self.expression(argument));
        };
        let piped = call.parameters.len() - call.arguments.len();
        let mut latest_flag = None;
        for (argument, &index) in call.arguments.iter().zip(&call.parameters[piped..]) {
            let param = &command.params[usize::from(index)];
            match (param.presence, latest_flag) {
                (Presence::RepeatedFlag(_), _) if param.takes_columns() => {
                    latest_flag = Some(param.name)
                }
                (Presence::Rest(_), Some(flag)) if param.takes_columns() => {
                    self.key_after_flag(command, flag, argument)
                }
                _ => {}
            }
            match argument.literal() {
                // A stage itself refuses a column that its rows lack.
                Some(_) if param.expecting == Expecting::Column && command.takes_rows() => {}
                Some(_) => self.literal(argument, param.expecting),
                None => self.expression(argument),
            }
        }
    }

    fn command(&self, call: &CallExpr<'a>) -> Option<&'l Signature> {
        if let Binding::Command(id) = call.name.binding {
            Some(self.vocabulary.signature(id))
        } else {
            None
        }
    }

    /// Reports a column that follows a flag's column, as `paid` does in
    /// `group status --sum amount paid`. It could be a key or a second column for the flag.
    fn key_after_flag(&mut self, command: &Signature, flag: &str, key: &Expr<'a>) {
        let spelt = self.spelling(key.span);
        let error = Error::new(format!(
            "`{spelt}` may be a key of `{}`, or another column for {flag}",
            command.name
        ));
        let help = format!(
            "write `{flag} {spelt}` for another figure; for a key, put `{spelt}` before the flags"
        );
        self.report(Problem::Usage, error.help(help), key.span);
    }

    /// Reports a statement in a block, such as `append $list 1`, that looks as if it changes a
    /// variable but only returns a new list.
    fn dropped_result(&mut self, value: &Expr<'a>) {
        let (subject, call) = match &value.node {
            ExprKind::Call(call @ CallExpr { arguments: [subject, ..], .. }) => (subject, &**call),
            ExprKind::Pipeline(Chain { first, steps: [Stage::Call(call)] }) => (first, &*call.node),
            _ => return,
        };
        let grows = self
            .command(call)
            .is_some_and(|it| matches!(it.body, Body::InPlace { grows: true, .. }));
        if grows && matches!(subject.node, ExprKind::Variable(_)) && !self.blocks.is_empty() {
            let help = format!(
                "write `{} = ({})`",
                self.spelling(subject.span),
                self.spelling(value.span)
            );
            let error =
                Error::new(format!("this changes nothing: `{}` gives a new list", call.name.text));
            self.report(Problem::NoEffect, error.help(help), value.span);
        }
    }

    fn spelling(&self, span: Span) -> &'l str {
        self.source.text.get(span.range()).unwrap_or_default()
    }

    fn diagnostic(&self, problem: Problem, error: Error, span: Span) -> Diagnostic {
        let error = error.at(span).within(self.source);
        Diagnostic { problem, error, timing: self.timing, statement: self.statement }
    }

    #[cold]
    fn report(&mut self, problem: Problem, error: Error, span: Span) {
        self.found.push(self.diagnostic(problem, error, span));
    }
}
