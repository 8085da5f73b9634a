//! `where` and `with`, in which bare words are columns, and what such stages and loops leave unchanged.

use super::types::Type;
use super::{Awaited, Problem, Resolver, Walker};
use crate::error::Error;
use crate::lang::Expecting;
use crate::lang::syntax::ast::{
    Binding, Call, Expr, ExprKind, Literal, Name, RowStage, Statement, StatementKind,
};
use crate::lang::syntax::quote_column;
use crate::lang::value::{self, Column, ColumnReader, Value};
use std::mem;

/// A loop, or a stage that goes through rows.
#[derive(Default)]
pub struct Repetition<'a> {
    /// How many variables were in sight at its start.
    locals: usize,
    assigned: foldhash::HashSet<&'a str>,
    may_change_globals: bool,
    /// Counts the places so far whose value may differ from turn to turn.
    pub variations: u32,
    invariants: u32,
    rows: Option<Type>,
    columns_read: u32,
}

impl Repetition<'_> {
    pub fn read(&mut self, name: &Name) {
        let varies = match name.binding {
            Binding::Local(place) => place as usize >= self.locals,
            _ => self.may_change_globals,
        };
        self.variations += u32::from(varies || self.assigned.contains(name.text));
    }
}

impl<'a> Walker<'_, '_, 'a> {
    /// The type of the rows, inside `where` and `with`.
    pub(super) fn row(&self) -> Option<&Type> {
        self.scope.repetitions.last()?.rows.as_ref()
    }

    fn calls_back(&self, expr: &Expr<'a>) -> bool {
        expr.calls(&|call: &Call<'a>| self.command(call).is_none_or(|command| command.calls_back))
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

    /// Gives the number of its invariants.
    pub(super) fn close_repetition(&mut self) -> u32 {
        self.scope.repetitions.pop().map_or(0, |repetition| repetition.invariants)
    }

    /// Resolves `expr`. If it `is_costly`, and the same at every turn, it is worked out only once.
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
        self.scope.repetitions.push(Repetition {
            locals,
            may_change_globals,
            rows: Some(rows.clone()),
            ..Repetition::default()
        });
        let found = |script: &Resolver| script.diagnostics.len() + script.uses.len();
        let earlier = found(self.script);
        let cell = self.operand(value);
        let reads_none = self.scope.repetitions.last().is_some_and(|stage| stage.columns_read == 0);
        *invariants = self.close_repetition();
        let Some(name) = name else {
            if reads_none && found(self.script) == earlier {
                let help = "a column is a bare word, `a name in backticks`, or `it.$name`; an item of a plain list is `it`";
                let error =
                    Error::new("this condition reads no column, so it keeps every row or none");
                self.report(Problem::ConstantCondition, error.help(help), value.span);
            }
            return rows;
        };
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

    fn read_column(&mut self, expr: &mut Expr<'a>, node: ExprKind<'a>) -> Type {
        expr.node = node;
        let Some(stage) = self.scope.repetitions.last_mut() else { return Type::Any };
        stage.variations += 1;
        stage.columns_read += 1;
        let rows = stage.rows.clone().unwrap_or_default();
        self.focus(expr.span, |_| Awaited::Column(rows.columns()));
        rows
    }

    pub(super) fn column(&mut self, expr: &mut Expr<'a>, name: &'a str) -> Type {
        let rows = self.read_column(expr, ExprKind::Column(name));
        let column = ColumnReader::named(name);
        if let Value::List(sample) = rows.sample()
            && let Err(error) = column.check_word(sample, sample.columns().as_ref())
        {
            return self.report(Problem::UnknownColumn, error, expr.span);
        }
        rows.with(column.of(rows.item().guess()).clone())
    }

    /// A command's bare argument is a column, unless it is a number, a constant or a choice. A
    /// sign, a key or the name of a file is a column only if there is one.
    pub(super) fn argument_in_rows(
        &mut self,
        given: &mut Expr<'a>,
        word: &'a str,
        expecting: Expecting,
    ) -> Option<Type> {
        if expecting == Expecting::Choice || !matches!(Literal::of_word(word), Literal::Text(_)) {
            return None;
        } else if word.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && !matches!(expecting, Expecting::Column | Expecting::Path | Expecting::Script)
        {
            return Some(self.column(given, word));
        }
        self.read_column(given, ExprKind::ColumnOrWord(word));
        Some(Type::Any)
    }

    /// Refuses a comparison that no row can meet, or that every row does.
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
                Value::Text(_),
                Value::Int(_) | Value::Bool(_),
            )
            | (
                ExprKind::Column(_),
                ExprKind::Column(name),
                Value::Int(_) | Value::Bool(_),
                Value::Text(_),
            ) => (
                "these columns have different types, so they are never equal".into(),
                format!("for the text, write \"{name}\""),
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
