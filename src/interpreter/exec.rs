//! Running statements inside a top-level statement.

use super::Interpreter;
use super::code::{Block, Expr, ExprKind, Growth, Statement, Variable};
use crate::error::{Error, Kind, Result};
use crate::source::Span;
use crate::text;
use crate::value::Value;
use crate::value::ops::{self, Op};
use std::sync::atomic::Ordering;

/// How a statement ended.
pub enum Flow {
    Next,
    Break,
    Continue,
    Return(Value),
}

impl Interpreter {
    /// Counts a call or a turn of a loop, which is where Ctrl-C is noticed.
    #[inline(always)]
    pub fn step(&mut self) -> Result<()> {
        if self.settings.steps == 0 || self.cancel.load(Ordering::Relaxed) {
            return Err(Error::interrupted());
        }
        self.settings.steps -= 1;
        Ok(())
    }

    #[inline(always)]
    pub(super) fn block(&mut self, block: &[Statement]) -> Result<Flow> {
        for statement in block {
            match self.exec(statement)? {
                Flow::Next => {}
                flow => return Ok(flow),
            }
        }
        Ok(Flow::Next)
    }

    /// The statements that loops are made of; the rest are kept out of this function's frame.
    pub(super) fn exec(&mut self, statement: &Statement) -> Result<Flow> {
        match statement {
            Statement::Let(Variable::Local(slot), value) => {
                self.locals[self.base + slot] = self.eval(value)?
            }
            Statement::Assign(variable, span, value) => match self.integer(value) {
                Some(int) => self.place(*variable, *span)?.set_integer(int),
                None => *self.place(*variable, *span)? = self.eval(value)?,
            },
            Statement::Grow { variable, span, grow, more } => {
                self.grow(*variable, *span, *grow, more)?
            }
            Statement::If(branches, otherwise) => {
                for (test, body) in branches {
                    if self.test(test)? {
                        return self.block(body);
                    }
                }
                return self.block(otherwise);
            }
            Statement::Return(value) => return self.eval(value).map(Flow::Return),
            Statement::Break => return Ok(Flow::Break),
            Statement::Continue => return Ok(Flow::Continue),
            _ => return self.exec_other(statement),
        }
        Ok(Flow::Next)
    }

    #[inline(never)]
    fn exec_other(&mut self, statement: &Statement) -> Result<Flow> {
        match statement {
            Statement::Show(expr) => {
                let value = self.eval(expr)?;
                self.show(&value, expr.view())?;
            }
            Statement::Let(Variable::Global(slot), value) => {
                *self.globals.value(*slot) = Some(self.eval(value)?)
            }
            Statement::AssignMember { variable, span, path, value } => {
                let (keys, value) = (self.eval_all(path)?, self.eval(value)?);
                let whole = path.last().map_or(*span, |last| span.to(last.span));
                ops::set_member(self.place(*variable, *span)?, &keys, value)
                    .map_err(|error| error.at(whole))?;
            }
            Statement::While(test, body) => {
                return self.repeat(body, test.span, |this| this.test(test));
            }
            Statement::For(slot, items, body) => return self.for_each(*slot, items, body),
            Statement::Def(slot, procedure) => {
                *self.procedures.value(*slot) = Some(procedure.clone())
            }
            Statement::Assert(test, message) => self.assert(test, message.as_deref())?,
            Statement::Try(body, slot, handler) => {
                return self.block(body).or_else(|error| {
                    let message = caught(error)?;
                    slot.iter()
                        .for_each(|slot| self.locals[self.base + slot] = message.as_str().into());
                    self.block(handler)
                });
            }
            Statement::ExpectError(text, body, span) => {
                self.expect_error(text.as_ref(), body, *span)?
            }
            Statement::Transaction(body) => return self.transaction(body),
            _ => return self.exec(statement),
        }
        Ok(Flow::Next)
    }

    #[inline(always)]
    fn place(&mut self, variable: Variable, span: Span) -> Result<&mut Value> {
        match variable {
            Variable::Local(slot) => Ok(&mut self.locals[self.base + slot]),
            Variable::Global(slot) if self.globals.value(slot).is_none() => {
                Err(self.unknown_variable(slot, span))
            }
            Variable::Global(slot) => Ok(self.globals.value(slot).get_or_insert_default()),
        }
    }

    #[inline(always)]
    fn grow(&mut self, variable: Variable, span: Span, growth: Growth, more: &Expr) -> Result<()> {
        if let (Growth::Add, Some(more)) = (growth, self.integer(more))
            && let Value::Int(int) = self.place(variable, span)?
            && let Some(sum) = int.checked_add(more)
        {
            *int = sum;
            return Ok(());
        }
        // Read first and put back, in case evaluating `more` assigns to the variable.
        let before = self.place(variable, span)?.clone();
        let more = self.eval(more)?;
        let place = self.place(variable, span)?;
        *place = before;
        let grow = if let Growth::Command(grow) = growth { grow } else { ops::add_to };
        grow(place, &more).map_err(|error| error.at(span))
    }

    /// Runs `body` for as long as `next` prepares another turn.
    #[inline(always)]
    fn repeat(
        &mut self,
        body: &Block,
        span: Span,
        mut next: impl FnMut(&mut Self) -> Result<bool>,
    ) -> Result<Flow> {
        while next(self)? {
            self.step().map_err(|error| error.at(span))?;
            match self.block(body)? {
                Flow::Break => break,
                Flow::Next | Flow::Continue => {}
                flow @ Flow::Return(_) => return Ok(flow),
            }
        }
        Ok(Flow::Next)
    }

    fn for_each(&mut self, slot: usize, items: &Expr, body: &Block) -> Result<Flow> {
        // A range is counted through without being made into a list.
        if let ExprKind::Binary(Op::Range, ends) = &items.kind {
            let mut range = ops::range(&self.eval(&ends.0)?, &self.eval(&ends.1)?)
                .map_err(|error| error.at(items.span))?;
            return self.repeat(body, items.span, |this| {
                Ok(range.next().map(|int| this.locals[this.base + slot].set_integer(int)).is_some())
            });
        }
        match self.eval(items)? {
            Value::List(list) => {
                let mut rest = list.items().iter().cloned();
                self.repeat(body, items.span, |this| {
                    Ok(rest.next().map(|item| this.locals[this.base + slot] = item).is_some())
                })
            }
            other => Err(Error::new(format!("`for` cannot go through {}", other.describe()))
                .help("give it a list, a table, or a range such as 1..10")
                .at(items.span)),
        }
    }

    fn assert(&mut self, test: &Expr, message: Option<&Expr>) -> Result<()> {
        let mut sides = String::new();
        let holds = match &test.kind {
            ExprKind::Binary(op, operands) if op.is_comparison() => {
                let (left, right) = (self.eval(&operands.0)?, self.eval(&operands.1)?);
                let holds =
                    op.apply(&left, &right).map_err(|error| error.at(test.span))? == true.into();
                if !holds {
                    let brief = |value: &Value| {
                        text::shortened(&value.literal().to_string(), 2000).into_owned()
                    };
                    sides = format!("\n left: {}\nright: {}", brief(&left), brief(&right));
                }
                holds
            }
            _ => self.test(test)?,
        };
        if holds {
            return Ok(());
        }
        let message = message.map(|message| self.eval(message)).transpose()?;
        let message = message.map(|message| format!(": {message}")).unwrap_or_default();
        Err(Error::new(format!("assertion failed{message}{sides}")).at(test.span))
    }

    fn expect_error(&mut self, text: Option<&Expr>, body: &Block, span: Span) -> Result<()> {
        let wanted = text.map(|text| self.eval(text)).transpose()?.unwrap_or_default().to_string();
        let outcome = match self.block(body) {
            Err(error) if error.is_slip && wanted.is_empty() => {
                return Err(error
                    .more_help("if this is the error you expect, give `expect-error` its text"));
            }
            outcome => outcome,
        };
        let problem = match outcome.map_err(caught) {
            Err(Err(uncatchable)) => return Err(uncatchable),
            Err(Ok(message)) if message.contains(&wanted) => return Ok(()),
            Err(Ok(message)) => format!(
                "expected an error with {} in it, but got: {message}",
                text::quoted(&wanted)
            ),
            Ok(_) => "expected an error, but the block succeeded".into(),
        };
        Err(Error::new(problem).at(span))
    }

    /// Unlike a call, a transaction that `exit` cuts short is rolled back.
    fn transaction(&mut self, body: &Block) -> Result<Flow> {
        self.workspace.ledger.begin();
        let flow = self.undivided(|this| this.block(body));
        if flow.is_ok() {
            self.workspace.ledger.keep()
        } else {
            self.workspace.ledger.roll_back()
        }
        flow
    }
}

/// The message of an error that scripts may catch; any other goes on its way.
fn caught(error: Error) -> Result<String> {
    // A syntax error gets here only from a script that the block ran.
    match error.kind {
        Kind::Failure | Kind::Syntax | Kind::Unfinished => {
            Ok(text::hide_passwords(&error.message).into_owned())
        }
        _ => Err(error),
    }
}
