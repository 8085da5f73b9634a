//! Resolving `where` and `with`, in which bare words are columns.
//!
//! This file also finds the invariants of such stages and of loops. An invariant is an expression
//! that has the same value on every turn, and so is worked out only once.

use super::types::Type;
use super::{Awaited, Problem, Walker};
use crate::error::Error;
use crate::lang::syntax::ast::{
    Binding, CallExpr, Expr, ExprKind, Literal, Name, RowStage, Statement, StatementKind,
};
use crate::lang::value::{self, Column, ColumnReader, Value};
use crate::lang::{Effects, Expecting, Signature};
use crate::text::quote_column;
use std::mem;

/// A loop, or a stage that goes through rows.
#[derive(Default)]
pub struct Repetition<'a> {
    /// How many local variables were in scope when the loop or stage started.
    locals: usize,
    assigned: foldhash::HashSet<&'a str>,
    may_change_globals: bool,
    /// The number of expressions seen so far whose value may differ from turn to turn.
    pub variations: u32,
    invariants: u32,
    rows: Option<Type>,
    /// Whether this is a stage that changes neither the state nor a file.
    changes_nothing: bool,
    /// Whether the words being resolved belong to a pipeline inside this stage.
    pub pipeline: InPipeline,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum InPipeline {
    #[default]
    No,
    /// In a pipeline's first value, or among the arguments of a command that has no rows of its
    /// own.
    WithoutRows,
    /// Among the arguments of a stage that has rows of its own.
    WithRows,
}

/// The word that names the enclosing row, from inside a pipeline in `where` or `with`.
const OUTER: &str = "outer";

impl Repetition<'_> {
    pub fn call(&mut self, effects: Effects) {
        let is_steady =
            effects == Effects::None || (effects == Effects::Reads && self.changes_nothing);
        self.variations += u32::from(!is_steady);
    }

    pub fn read(&mut self, name: &Name) {
        let varies = match name.binding {
            Binding::Local(place) => place as usize >= self.locals,
            _ => self.may_change_globals,
        };
        self.variations += u32::from(varies || self.assigned.contains(name.text));
    }
}

impl<'a> Walker<'_, '_, 'a> {
    /// The type of the current stage's rows. None outside `where` and `with`.
    pub(super) fn row(&self) -> Option<&Type> {
        self.scope.repetitions.last()?.rows.as_ref()
    }

    fn calls_back(&self, expr: &Expr<'a>) -> bool {
        expr.calls(&|call: &CallExpr<'a>| {
            self.command(call).is_none_or(|command| command.calls_back)
        })
    }

    pub(super) fn open_loop(&mut self, subject: &Expr<'a>, body: &[Statement<'a>]) {
        let mut repetition = Repetition {
            locals: self.scope.locals.len(),
            may_change_globals: self.calls_back(subject),
            ..Repetition::default()
        };
        for statement in body {
            statement.walk(&mut |inner| {
                repetition.may_change_globals =
                    repetition.may_change_globals || inner.has(&|expr| self.calls_back(expr));
                if let StatementKind::Assign(target, ..) = &inner.node {
                    repetition.assigned.insert(target.name.text);
                }
            });
        }
        repetition.assigned.iter().for_each(|name| self.forget_type(name));
        self.scope.repetitions.push(repetition);
    }

    /// Ends the innermost loop or stage, and returns the number of its invariants.
    pub(super) fn close_repetition(&mut self) -> u32 {
        self.scope.repetitions.pop().map_or(0, |repetition| repetition.invariants)
    }

    /// Resolves `expr`. If it `is_costly` and has the same value on every turn, it becomes an
    /// invariant, which is worked out only once.
    pub(super) fn hoisting(
        &mut self,
        expr: &mut Expr<'a>,
        is_costly: bool,
        resolve: impl FnOnce(&mut Self, &mut Expr<'a>) -> Type,
    ) -> Type {
        let before = self.scope.repetitions.last().map(|repetition| repetition.variations);
        let kind = resolve(self, expr);
        if let Some(repetition) = self
            .scope
            .repetitions
            .last_mut()
            .filter(|it| is_costly && Some(it.variations) == before)
        {
            let inner = Expr { node: mem::take(&mut expr.node), span: expr.span };
            expr.node = ExprKind::Invariant(repetition.invariants, self.arena.alloc(inner));
            repetition.invariants += 1;
        }
        kind
    }

    pub(super) fn row_stage(
        &mut self,
        RowStage { name, value, invariants }: &mut RowStage<'a>,
        rows: Type,
    ) -> Type {
        let (locals, may_change_globals) = (self.scope.locals.len(), self.calls_back(value));
        let may_change = |call: &CallExpr<'a>| {
            self.command(call).is_none_or(|command| command.effects() == Effects::Any)
        };
        self.scope.repetitions.push(Repetition {
            locals,
            may_change_globals,
            rows: Some(rows.clone()),
            changes_nothing: !value.calls(&may_change),
            ..Repetition::default()
        });
        let cell = self.operand(value);
        *invariants = self.close_repetition();
        let Some(name) = name else { return rows };
        self.focus(name.span, |_| Awaited::Column(rows.columns()));
        match name.node {
            ExprKind::Word(text) | ExprKind::Column(text) => {
                name.node = ExprKind::Literal(Literal::Text(text))
            }
            _ => drop(self.expression(name)),
        }
        match (name.literal(), rows.guess()) {
            (Some(name), sample @ Value::List(_)) => rows.with(
                Column::of(vec![cell.sample().clone(); sample.count()])
                    .and_then(|cells| {
                        value::with_column(sample, name.value().to_string().into(), cells)
                    })
                    .unwrap_or_default(),
            ),
            _ => Type::Any,
        }
    }

    /// Resolves one part of a pipeline. Meanwhile any enclosing `where` or `with` is marked as
    /// being at `place`.
    pub(super) fn in_pipeline(
        &mut self,
        place: InPipeline,
        resolve: impl FnOnce(&mut Self) -> Type,
    ) -> Type {
        let Some(stage) = self.scope.repetitions.last_mut() else { return resolve(self) };
        // A command among the arguments of a stage is still inside that stage's pipeline.
        let outer = stage.pipeline;
        stage.pipeline = if outer == InPipeline::WithRows { outer } else { place };
        let kind = resolve(self);
        self.scope.repetitions.last_mut().into_iter().for_each(|stage| stage.pipeline = outer);
        kind
    }

    /// If `word` starts with `outer`, returns how many stages further out its row is, and the name
    /// of the column in that row.
    fn outer(&self, word: &'a str) -> Option<(u32, &'a str)> {
        let after = |word: &'a str| {
            word.strip_prefix(OUTER)
                .and_then(|rest| if rest.is_empty() { Some("it") } else { rest.strip_prefix('.') })
        };
        let around = self.scope.repetitions.iter().rev().take_while(|it| it.rows.is_some()).count()
            as u32
            - 1;
        let mut levels = match self.scope.repetitions.last()?.pipeline {
            InPipeline::WithRows => 0,
            _ if around > 0 => 1,
            InPipeline::WithoutRows if word != OUTER => 0,
            _ => return None,
        };
        let mut name = after(word)?;
        while let Some(further) = after(name).filter(|_| levels < around) {
            (levels, name) = (levels + 1, further);
        }
        Some((levels, name))
    }

    pub(super) fn word_in_rows(&mut self, expr: &mut Expr<'a>, word: &'a str) -> Type {
        let (levels, name) = self.outer(word).unwrap_or((0, word));
        self.column(expr, levels, name)
    }

    /// Resolves a column name that is given to a command. For a stage inside `where` or `with`, the
    /// name refers to that inner stage's own columns.
    ///
    /// Returns None if the argument is not a name. Inside `where` or `with`, also returns None if
    /// the call is not a stage, or if the word names a cell of an outer row.
    pub(super) fn own_column(
        &mut self,
        command: &Signature,
        given: &mut Expr<'a>,
        is_piped: bool,
    ) -> Option<Type> {
        let (ExprKind::Word(name) | ExprKind::Column(name)) = given.node else { return None };
        if self.row().is_some()
            && (!(is_piped || command.takes_rows())
                || given.word().and_then(|word| self.outer(word)).is_some())
        {
            return None;
        }
        given.node = ExprKind::Literal(Literal::Text(name));
        Some(Type::Any)
    }

    /// Makes `expr` read from the rows of the stage that is `levels` stages out, and returns the
    /// type of those rows.
    fn read_column(&mut self, expr: &mut Expr<'a>, levels: u32, node: ExprKind<'a>) -> Type {
        expr.node = node;
        let Some(stage) = self.scope.repetitions.iter_mut().nth_back(levels as usize) else {
            return Type::Any;
        };
        stage.variations += 1;
        let rows = stage.rows.clone().unwrap_or_default();
        self.focus(expr.span, |_| Awaited::Column(rows.columns()));
        rows
    }

    pub(super) fn column(&mut self, expr: &mut Expr<'a>, levels: u32, name: &'a str) -> Type {
        let node = if levels == 0 { ExprKind::Column(name) } else { ExprKind::Outer(levels, name) };
        let rows = self.read_column(expr, levels, node);
        let column = ColumnReader::named(name);
        if let Value::List(sample) = rows.sample()
            && let Err(error) = column.check_word(sample, sample.columns().as_ref())
        {
            let is_nested = self
                .scope
                .repetitions
                .iter()
                .rev()
                .nth(1)
                .is_some_and(|outer| outer.rows.is_some());
            return self.report(
                Problem::UnknownColumn,
                if is_nested { column.suggest_outer(error) } else { error },
                expr.span,
            );
        }
        rows.with(column.of(rows.item().guess()).clone())
    }

    /// Resolves a command's bare argument inside `where` or `with`. The word is a column, unless it
    /// is a number, a constant or a choice. A sign, a key or a file name is a column only if the
    /// rows have a column of that name.
    pub(super) fn argument_in_rows(
        &mut self,
        given: &mut Expr<'a>,
        word: &'a str,
        expecting: Expecting,
    ) -> Option<Type> {
        if expecting == Expecting::Choice || !matches!(Literal::of_word(word), Literal::Text(_)) {
            return None;
        } else if self.outer(word).is_some()
            || (word.starts_with(|c: char| c.is_alphabetic() || c == '_')
                && !matches!(expecting, Expecting::Column | Expecting::Path | Expecting::Script))
        {
            return Some(self.word_in_rows(given, word));
        } else if matches!(expecting, Expecting::Path)
            && self.scope.repetitions.last()?.pipeline != InPipeline::No
            && (word.contains('.') || word == "-")
        {
            // Treat a file name as constant, so that its pipeline can still be worked out only
            // once.
            given.node = ExprKind::NoColumn(word);
            return Some(Type::Any);
        }
        self.read_column(given, 0, ExprKind::ColumnOrWord(word));
        Some(Type::Any)
    }

    /// Reports a comparison that is false for every row, or true for every row.
    pub(super) fn compare_cells(
        &mut self,
        (left, a): (&Expr<'a>, &Type),
        (right, b): (&Expr<'a>, &Type),
    ) {
        let (problem, help) = match (&left.node, &right.node, a.sample(), b.sample()) {
            (ExprKind::Literal(Literal::Text(name)), ExprKind::Literal(_), ..) => (
                format!("\"{name}\" in quotes is text, so this reads no column"),
                format!("for the column, write {}", quote_column(name)),
            ),
            (
                ExprKind::Column(_),
                ExprKind::Column(name),
                Value::Text(_) | Value::Date(_),
                Value::Int(_) | Value::Bool(_),
            )
            | (
                ExprKind::Column(_),
                ExprKind::Column(name),
                Value::Int(_) | Value::Bool(_),
                Value::Text(_) | Value::Date(_),
            ) => (
                "these columns have different types, so they are never equal".into(),
                format!(
                    "convert one with `number` or `date parse`; for the text, write \"{name}\""
                ),
            ),
            _ => return,
        };
        self.report(
            Problem::ConstantCondition,
            Error::new(problem).help(help),
            left.span.to(right.span),
        );
    }
}
