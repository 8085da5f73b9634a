//! Resolving expressions, and working out their types.

use super::types::{Type, either};
use super::{Awaited, Problem, Walker};
use crate::error::Error;
use crate::lang::syntax::ast::{Chain, Expr, ExprKind, Literal, Variable};
use crate::lang::value::{Value, ops::Op, path};
use crate::lang::{Expecting, SCRIPT_VARIABLES};
use std::mem;

impl<'a> Walker<'_, '_, 'a> {
    pub(super) fn expression(&mut self, expr: &mut Expr<'a>) -> Type {
        let span = expr.span;
        match &mut expr.node {
            ExprKind::Literal(literal) => {
                self.focus(span, |this| {
                    this.row().map_or(Awaited::Value, |row| Awaited::Column(row.columns()))
                });
                Type::of_literal(*literal)
            }
            &mut ExprKind::Word(word) if self.row().is_some() => self.word_in_rows(expr, word),
            &mut ExprKind::Column(name) if self.row().is_some() => self.column(expr, 0, name),
            &mut ExprKind::Word(word) => {
                expr.node = ExprKind::Literal(Literal::Text(word));
                self.expression(expr)
            }
            &mut ExprKind::Flag(name) => {
                expr.node =
                    ExprKind::Literal(Literal::Text(self.arena.alloc_str(&format!("--{name}"))));
                Type::Any
            }
            ExprKind::Column(_) => {
                let help = "for a command's result, write `(command …)`; for text, use quotes";
                self.report(
                    Problem::BareWord,
                    Error::new("backticks name a column, and none can stand here").help(help),
                    span,
                )
            }
            ExprKind::Variable(_) => self.variable(expr, false),
            ExprKind::Text(parts) => {
                parts.iter_mut().for_each(|part| self.part_of_text(part));
                Type::Any
            }
            ExprKind::List(items) => self.list(items, false),
            ExprKind::Record(fields) => {
                let field = |(name, value): &mut (&str, Expr<'a>)| {
                    let kind = if value.word() == Some(name) {
                        self.operand(value)
                    } else {
                        self.expression(value)
                    };
                    (ecow::EcoString::from(*name), kind.sample().clone())
                };
                Type::Like(Value::record(fields.iter_mut().map(field)).unwrap_or_default())
            }
            ExprKind::Member(Chain { first, steps }) => {
                let whole = self.expression(first);
                self.path(whole, steps, false)
            }
            ExprKind::Not(operand) => {
                self.operand(operand);
                Type::BOOLEAN
            }
            ExprKind::Negate(operand) => {
                self.operand(operand);
                Type::NUMBER
            }
            ExprKind::Binary(chain) => self.binary(chain),
            ExprKind::If(branches) => {
                let mut kinds = Vec::new();
                for branch in branches.iter_mut() {
                    branch.test.iter_mut().for_each(|test| drop(self.operand(test)));
                    kinds.push(self.operand(&mut branch.body));
                }
                Type::Like(either(&kinds.iter().map(Type::sample).collect::<Vec<_>>()))
            }
            ExprKind::Call(_) | ExprKind::Pipeline(_) => {
                self.hoisting(expr, self.row().is_some(), |this, expr| match &mut expr.node {
                    ExprKind::Call(call) => this.call(call, span, None, true),
                    ExprKind::Pipeline(pipeline) => this.pipeline(pipeline, true),
                    _ => Type::Any,
                })
            }
            _ => Type::Any,
        }
    }

    /// Like `expression`, but reports a bare word that names a variable, a procedure or another
    /// language's constant. In an operand, such a word is far more likely a typo than text.
    pub(super) fn operand(&mut self, expr: &mut Expr<'a>) -> Type {
        let meant = match expr.word() {
            Some("null" | "nil" | "None") => Some("`nothing` for no value".into()),
            Some(word @ ("True" | "False")) => Some(format!("`{}`", word.to_lowercase())),
            _ if self.row().is_some() => None,
            Some(word) if self.is_variable(word) && !SCRIPT_VARIABLES.contains(&word) => {
                Some(format!("`${word}` for the variable"))
            }
            Some(word) if self.script.procedure(self.definitions, word).is_some() => {
                Some(format!("`({word})` for the procedure's result"))
            }
            _ => None,
        };
        match meant {
            Some(meant) => self.bare_word(expr, &meant),
            None => self.expression(expr),
        }
    }

    #[cold]
    pub(super) fn bare_word(&mut self, expr: &mut Expr<'a>, meant: &str) -> Type {
        let word = expr.word().unwrap_or_default();
        expr.node = ExprKind::Error;
        let error = Error::new(format!("`{word}` is a bare word here"));
        self.report(
            Problem::BareWord,
            error.help(format!("write {meant}, or \"{word}\" for the text")),
            expr.span,
        )
    }

    /// Resolves the items of a list. A bare word among them is text, even in `where` and `with`,
    /// unless it starts with `outer.`. The stage checks when it runs that no such word names a
    /// column.
    ///
    /// `are_choices` is set for the list after `in`. One choice may rightly have a column's name,
    /// so there it is a mistake only if all the choices name columns.
    fn list(&mut self, items: &mut [Expr<'a>], are_choices: bool) -> Type {
        let mut kinds = Vec::with_capacity(items.len());
        let are_all_words = items.len() > 1 && items.iter().all(|item| item.word().is_some());
        for item in items {
            kinds.push(match item.word() {
                Some(word) if self.row().is_some() && !word.starts_with("outer.") => {
                    if are_choices && !word.contains('.') {
                        item.node = if are_all_words {
                            ExprKind::Choice(word)
                        } else {
                            ExprKind::Literal(Literal::Text(word))
                        };
                    }
                    Type::Any
                }
                _ => self.expression(item),
            });
        }
        Type::list_of(either(&kinds.iter().map(Type::sample).collect::<Vec<_>>()))
    }

    fn part_of_text(&mut self, part: &mut Expr<'a>) {
        let kind = match part.node {
            ExprKind::Literal(_) => return,
            ExprKind::Variable(_) => self.variable(part, true),
            _ => self.expression(part),
        };
        self.must_be_set(part, &kind);
    }

    pub(super) fn must_be_set(&mut self, expr: &mut Expr<'a>, kind: &Type) {
        if let Type::Environment(name) = kind {
            let inner = Expr { node: mem::take(&mut expr.node), span: expr.span };
            expr.node =
                ExprKind::MustBeSet(self.arena.alloc((&*self.arena.alloc_str(name), inner)));
        }
    }

    fn variable(&mut self, expr: &mut Expr<'a>, is_in_text: bool) -> Type {
        let ExprKind::Variable(Variable { name, path }) = &mut expr.node else { return Type::Any };
        let key = path
            .first()
            .and_then(Expr::literal)
            .filter(|_| name.text == "env" && !self.is_variable("env"));
        let Some(key) = key else {
            let whole = self.read(name);
            return self.path(whole, path, is_in_text);
        };
        self.focus(path[0].span, |_| Awaited::Environment);
        let key = self.arena.alloc_str(&key.value().to_string());
        let kind = Type::Environment((&*key).into());
        let mut first = Expr { node: ExprKind::Environment(key), span: name.span.to(path[0].span) };
        let steps = &mut mem::take(path)[1..];
        if steps.is_empty() {
            *expr = first;
            return kind;
        }
        self.path(Type::Any, steps, is_in_text);
        self.must_be_set(&mut first, &kind);
        expr.node = ExprKind::Member(self.arena.alloc(Chain { first, steps }));
        Type::Any
    }

    fn path(&mut self, mut whole: Type, steps: &mut [Expr<'a>], is_in_text: bool) -> Type {
        for step in steps {
            whole = match (step.literal(), whole.guess()) {
                (Some(Literal::Text(name)), sample @ (Value::List(_) | Value::Record(_))) => {
                    self.focus(step.span, |_| Awaited::Field(whole.columns()));
                    match (path::member(sample, &name.into()), &whole) {
                        (Ok(Value::List(cells)), _)
                            if cells.items().iter().all(Value::is_nothing) =>
                        {
                            Type::Any
                        }
                        (Ok(part), _) => whole.with(part),
                        (Err(error), Type::Like(_)) if !whole.columns().is_empty() => {
                            self.report(Problem::UnknownColumn, error, step.span)
                        }
                        (Err(_), _) => Type::Any,
                    }
                }
                (Some(Literal::Int(_)), Value::List(_)) => whole.item(),
                (Some(_), _) if is_in_text && matches!(whole, Type::Environment(_)) => whole,
                (Some(_), _) => Type::Any,
                (None, _) => {
                    self.expression(step);
                    Type::Any
                }
            };
        }
        whole
    }

    fn binary(&mut self, Chain { first, steps }: &mut Chain<'a, (Op, Expr<'a>)>) -> Type {
        let is_beside_column = matches!(
            steps,
            [(
                Op::Equal | Op::NotEqual,
                Expr { node: ExprKind::Word(_) | ExprKind::Column(_), .. }
            )]
        );
        let mut left =
            if is_beside_column { self.beside_column(first) } else { self.operand(first) };
        for (op, operand) in steps.iter_mut() {
            let right = if matches!(op, Op::In | Op::NotIn) {
                if matches!(operand.node, ExprKind::Binary(Chain { steps: [(Op::Range, _)], .. })) {
                    let inner = Expr { node: mem::take(&mut first.node), span: first.span };
                    first.node = ExprKind::MustBeWhole(self.arena.alloc(inner));
                }
                self.haystack(operand)
            } else if matches!((*op, &first.node), (Op::Equal | Op::NotEqual, ExprKind::Column(_)))
            {
                self.beside_column(operand)
            } else {
                self.operand(operand)
            };
            if matches!(op, Op::Equal | Op::NotEqual) {
                read_like(&left, operand);
                read_like(&right, first);
            } else if let (Op::Matches, Some(Literal::Text(text))) = (*op, operand.literal())
                && let Err(error) = crate::lang::value::pattern::compile(text)
            {
                self.report(Problem::Argument, error, operand.span);
            } else if op.is_ordering() {
                self.must_be_set(first, &left);
                self.must_be_set(operand, &right);
            }
            if op.is_comparison() && self.row().is_some() {
                self.compare_cells((first, &left), (operand, &right));
            }
            left = match (*op, left.sample(), right.sample()) {
                (Op::Range, ..) => Type::list_of(Value::Int(1)),
                (Op::Add, Value::Int(_), Value::Int(_)) => Type::NUMBER,
                (Op::Add, ..) => Type::Any,
                (op, ..) if op.is_arithmetic() => Type::NUMBER,
                _ => Type::BOOLEAN,
            };
        }
        left
    }

    /// Resolves the value that a column is compared with. The stage checks the comparison when it
    /// ends, so the value is hoisted to keep it until then.
    fn beside_column(&mut self, expr: &mut Expr<'a>) -> Type {
        let is_kept = self.row().is_some()
            && (matches!(
                expr.node,
                ExprKind::Variable(_) | ExprKind::Member(_) | ExprKind::Text(_)
            ) || expr.word().is_some_and(|word| word.starts_with("outer.")));
        self.hoisting(expr, is_kept, Self::operand)
    }

    /// Resolves the operand after `in`.
    fn haystack(&mut self, expr: &mut Expr<'a>) -> Type {
        let is_at_hand = match &expr.node {
            ExprKind::Variable(variable) => {
                // A script that asks whether a record has a field may go on to read that field, so
                // the record's type is no longer certain.
                self.forget_type(variable.name.text);
                variable.path.is_empty()
            }
            other => matches!(other, ExprKind::Literal(_) | ExprKind::Word(_)),
        };
        // A stage checks the value that it compared a column with, so it must keep that value.
        let is_kept = self.row().is_some() && matches!(expr.node, ExprKind::Variable(_));
        self.hoisting(expr, is_kept || !is_at_hand, |this, expr| match &mut expr.node {
            ExprKind::List(items) => this.list(items, true),
            _ => this.operand(expr),
        })
    }
}

/// If literal text is compared with an environment variable, converts the text in the same way as
/// the variable's value. So a variable that holds `true` also equals `"true"`.
fn read_like(other: &Type, expr: &mut Expr) {
    if let (Type::Environment(_), Some(Literal::Text(text))) = (other, expr.literal())
        && !matches!(Value::from_typed(text), Value::Text(_))
    {
        expr.node = ExprKind::Literal(Expecting::Shown.read(text));
    }
}
