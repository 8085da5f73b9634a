//! Evaluating expressions and calls.

use super::code::{Arg, Call, Expr, ExprKind, Procedure, Stage, Target};
use super::exec::Flow;
use super::{Args, Command, Interpreter};
use crate::error::{Error, Result};
use crate::limits;
use crate::source::Span;
use crate::value::ops::{self, Op};
use crate::value::{List, Record, Value, check_text};
use ecow::EcoString;
use std::rc::Rc;

/// What `where` calls the item of a list that is not a table.
const ITEM: &str = "it";

impl Interpreter {
    /// Constants and local variables are the leaves of every tree, so they cost no call.
    #[inline(always)]
    pub(super) fn eval(&mut self, expr: &Expr) -> Result<Value> {
        match &expr.kind {
            ExprKind::Constant(value) => Ok(value.clone()),
            ExprKind::Local(slot) => Ok(self.locals[self.base + slot].clone()),
            ExprKind::Binary(op, operands) => match self.arithmetic(*op, operands) {
                Some(int) => Ok(Value::Int(int)),
                None => self.binary(*op, operands, expr.span),
            },
            ExprKind::Call(call) => self.call(call, Value::Nothing),
            _ => self.eval_other(expr).map_err(|error| error.at(expr.span)),
        }
    }

    /// The value of plain arithmetic on integers, kept in a register. That has no effects, so
    /// after `None` the expression can still be evaluated in full.
    #[inline(always)]
    pub(super) fn integer(&self, expr: &Expr) -> Option<i64> {
        let value = match &expr.kind {
            ExprKind::Constant(value) => value,
            ExprKind::Local(slot) => &self.locals[self.base + slot],
            ExprKind::Global(slot) => self.globals.get(*slot)?,
            ExprKind::Binary(op, operands) => return self.arithmetic(*op, operands),
            _ => return None,
        };
        if let Value::Int(int) = value { Some(*int) } else { None }
    }

    fn arithmetic(&self, op: Op, (left, right): &(Expr, Expr)) -> Option<i64> {
        op.calculate(self.integer(left)?, self.integer(right)?)
    }

    fn binary(&mut self, op: Op, (left, right): &(Expr, Expr), span: Span) -> Result<Value> {
        let (a, b) = (self.eval(left)?, self.eval(right)?);
        if let (&Value::Int(a), &Value::Int(b)) = (&a, &b)
            && let Some(value) = op.on_integers(a, b)
        {
            return Ok(value);
        }
        op.apply(&a, &b).map_err(|error| error.at(span))
    }

    #[inline(always)]
    pub(super) fn test(&mut self, expr: &Expr) -> Result<bool> {
        if let ExprKind::Binary(op, operands) = &expr.kind
            && let Some(truth) =
                self.integer(&operands.0).and_then(|a| op.relate(a, self.integer(&operands.1)?))
        {
            return Ok(truth);
        }
        match self.eval(expr)? {
            Value::Bool(truth) => Ok(truth),
            other => ops::truth(&other).map_err(|error| error.at(expr.span)),
        }
    }

    #[inline(never)]
    fn eval_other(&mut self, expr: &Expr) -> Result<Value> {
        match &expr.kind {
            ExprKind::Global(slot) => self
                .globals
                .value(*slot)
                .clone()
                .ok_or_else(|| self.unknown_variable(*slot, expr.span)),
            ExprKind::Environment(name) => Ok(std::env::var_os(name.as_str())
                .map(|value| value.to_string_lossy().into_owned())
                .into()),
            ExprKind::Column(name) => Ok(self.cell(name).cloned().unwrap_or_default()),
            ExprKind::ColumnOr(either) => Ok(self.cell(&either.0).unwrap_or(&either.1).clone()),
            ExprKind::Chain { first, links, on_cells } => self.chain(first, links, *on_cells),
            ExprKind::Not(operand) => Ok((!self.test(operand)?).into()),
            ExprKind::Member { whole, path, in_text } => self.member(whole, path, *in_text),
            ExprKind::Text(parts) => self.text(parts),
            ExprKind::List(items) => Value::list(self.eval_all(items)?),
            ExprKind::Record(fields) => {
                Ok(Record::new(fields.0.clone(), self.eval_all(&fields.1)?)?.into())
            }
            ExprKind::Pipeline(head, stages) => {
                stages.iter().try_fold(self.eval(head)?, |input, stage| match stage {
                    Stage::Call(call) => self.call(call, input),
                    Stage::Where(test, columns) => self.filter(&input, test, columns),
                    Stage::Fail(error) => Err(error.clone()),
                })
            }
            ExprKind::Fail(error) => Err(error.clone()),
            ExprKind::Constant(_)
            | ExprKind::Local(_)
            | ExprKind::Binary(..)
            | ExprKind::Call(_) => self.eval(expr),
        }
    }

    pub(super) fn eval_all(&mut self, exprs: &[Expr]) -> Result<Vec<Value>> {
        exprs.iter().map(|expr| self.eval(expr)).collect()
    }

    fn chain(&mut self, first: &Expr, links: &[(Op, Expr)], on_cells: bool) -> Result<Value> {
        if let [(op @ (Op::And | Op::Or), _), ..] = links {
            let decisive = *op == Op::Or;
            for operand in std::iter::once(first).chain(links.iter().map(|(_, operand)| operand)) {
                if self.test(operand)? == decisive {
                    return Ok(decisive.into());
                }
            }
            return Ok((!decisive).into());
        }
        links.iter().try_fold(self.eval(first)?, |left, (op, operand)| {
            let right = self.eval(operand)?;
            let result =
                if on_cells { op.apply_to_cells(&left, &right) } else { op.apply(&left, &right) };
            result.map_err(|error| error.at(first.span.to(operand.span)))
        })
    }

    fn member(&mut self, whole: &Expr, path: &[Expr], in_text: bool) -> Result<Value> {
        path.iter().try_fold(self.eval(whole)?, |whole, step| {
            let key = self.eval(step)?;
            if in_text && !matches!(whole, Value::List(_) | Value::Record(_)) {
                return Value::text(format!("{whole}.{key}"));
            }
            ops::member(&whole, &key).map_err(|error| error.at(step.span))
        })
    }

    fn text(&mut self, parts: &[Expr]) -> Result<Value> {
        let mut text = EcoString::new();
        for part in parts {
            let part = match self.eval(part)? {
                Value::Text(part) => part,
                other => ecow::eco_format!("{other}"),
            };
            check_text(text.len() + part.len())?;
            text.push_str(&part);
        }
        Ok(text.into())
    }

    fn cell(&self, column: &str) -> Option<&Value> {
        match &self.row {
            Value::Record(row) => row.get(column),
            item => (column == ITEM).then_some(item),
        }
    }

    fn filter(&mut self, input: &Value, test: &Expr, named: &[(EcoString, Span)]) -> Result<Value> {
        let super::Rows(rows) = super::Argument::from_value(input)?;
        // Checked first, so that a slip is an error even with no rows or behind an `and`.
        let columns =
            rows.columns().or_else(|| (!rows.items().is_empty()).then(|| [ITEM.into()].into()));
        if let Some((columns, (name, span))) = columns.and_then(|columns| {
            Some((columns.clone(), named.iter().find(|(name, _)| !columns.contains(name))?))
        }) {
            let error = Record::unknown("column", name, &columns).at(*span);
            let quotes = format!("in `where`, a bare word is a column; for text, write \"{name}\"");
            return Err(error.more_help(&quotes));
        }
        let outer = std::mem::take(&mut self.row);
        let kept = self.keep_rows(&rows, test);
        self.row = outer;
        rows.with_items(kept?)
    }

    fn keep_rows(&mut self, rows: &List, test: &Expr) -> Result<Vec<Value>> {
        let mut kept = Vec::new();
        for row in rows.items() {
            self.step()?;
            self.row = row.clone();
            if self.test(test)? {
                kept.push(row.clone());
            }
        }
        Ok(kept)
    }

    fn call(&mut self, call: &Call, mut input: Value) -> Result<Value> {
        let mut argument = |this: &mut Self, arg: &Arg| match &arg.value {
            Some(expr) => this.eval(expr),
            None => Ok(std::mem::take(&mut input)),
        };
        match &call.target {
            Target::Command(command) => {
                let mut values = Vec::with_capacity(call.args.len());
                for arg in &call.args {
                    values.push(argument(self, arg)?);
                }
                self.invoke(command, &call.args, &values, call.span)
            }
            Target::Procedure(slot, second) => {
                let Some(procedure) = self.procedures.value(*slot).clone() else {
                    return Err(self.unknown_command(*slot, second).at(call.span));
                };
                let base = self.locals.len();
                for arg in &call.args {
                    let value = argument(self, arg).inspect_err(|_| self.locals.truncate(base))?;
                    self.locals.push(value);
                }
                self.enter(&procedure, base)
                    .map_err(|error| error.leaving(&procedure.name, call.span))
            }
        }
    }

    #[inline]
    pub(super) fn invoke(
        &mut self,
        command: &Command,
        given: &[Arg],
        values: &[Value],
        span: Span,
    ) -> Result<Value> {
        let (args, Some(body)) = (Args { params: &command.params, given, values }, &command.body)
        else {
            return Ok(Value::Nothing);
        };
        self.atomically(|this| body(this, &args)).map_err(|error| error.leaving(command.name, span))
    }

    /// Calls the `def` called `name`, if there is one.
    pub fn call_procedure(&mut self, name: &str, argument: Value) -> Option<Result<Value>> {
        let slot = self.procedures.slot(name);
        let procedure = self.procedures.value(slot).clone()?;
        self.locals.push(argument);
        Some(self.enter(&procedure, self.locals.len() - 1))
    }

    /// Runs a procedure whose arguments are the locals from `base` on, and removes them.
    #[inline(always)]
    fn enter(&mut self, procedure: &Rc<Procedure>, base: usize) -> Result<Value> {
        let ready = procedure
            .check_arguments(self.locals.len() - base)
            .and_then(|()| self.step())
            .and_then(|()| self.check_depth());
        let outer = std::mem::replace(&mut self.base, base);
        self.calls += 1;
        let flow = ready.and_then(|()| {
            self.locals.resize_with(base + procedure.locals, Value::default);
            self.atomically(|this| this.block(&procedure.body))
                .map_err(|error| error.within(&procedure.source))
        });
        self.calls -= 1;
        self.base = outer;
        self.locals.truncate(base);
        Ok(if let Flow::Return(value) = flow? { value } else { Value::Nothing })
    }

    /// Refuses to go deeper while there is still stack to report it with.
    #[inline(always)]
    pub(super) fn check_depth(&self) -> Result<()> {
        if self.calls < limits::CALLS
            && stack_address().abs_diff(self.stack_start) < self.settings.stack_bytes
        {
            return Ok(());
        }
        Err(Error::new(format!("recursion is too deep: stopped after {} nested calls", self.calls))
            .help("check that the recursion ends, or use a loop"))
    }

    /// Runs `change`, and takes back what it did if it fails.
    #[inline(always)]
    pub fn atomically<T>(&mut self, change: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.workspace.ledger.begin();
        let result = change(self);
        match &result {
            Err(error) if !error.is_exit() => self.workspace.ledger.roll_back(),
            _ => self.workspace.ledger.keep(),
        }
        result
    }
}

#[inline(always)]
pub(super) fn stack_address() -> usize {
    let marker = 0u8;
    std::ptr::from_ref(&marker).addr()
}
