//! Compiles expressions that produce a value.

use super::{Compiler, add};
use crate::error::Error;
use crate::lang::code::{Home, WordRole};
use crate::lang::instruction::{Instruction, Outlet};
use crate::lang::operand::{Operand, OperandRange, Slot};
use crate::lang::syntax::ast::{Binding, Chain, Expr, ExprKind, Literal, Variable};
use crate::lang::value::ops::Op;
use crate::text::source::Span;
use smallvec::SmallVec;

pub(super) type Operands = SmallVec<[Operand; 8]>;

impl Compiler<'_> {
    /// Compiles `expr`, and returns where its value is: a constant, the register of a variable or
    /// an invariant, or a new temporary.
    pub(super) fn operand(&mut self, expr: &Expr) -> Slot {
        match expr.node {
            ExprKind::Literal(literal) => self.constant(literal),
            _ => self.computed(expr),
        }
    }

    fn computed(&mut self, expr: &Expr) -> Slot {
        match &expr.node {
            ExprKind::Variable(Variable { name, path: [] })
                if let Home::Register(register) = self.home(name) =>
            {
                register
            }
            ExprKind::Invariant(number, value) => self.invariant(*number, value),
            _ => {
                let to = self.scope.temporary();
                self.value_into(expr, to);
                to
            }
        }
    }

    /// Compiles `expr` into the register `to`. Unless `to` is a temporary, only the last
    /// instruction to run writes to it.
    pub(super) fn value_into(&mut self, expr: &Expr, to: Slot) {
        let span = expr.span;
        let mark = self.scope.mark();
        match &expr.node {
            ExprKind::Error | ExprKind::Flag(_) => {}
            ExprKind::Literal(_) | ExprKind::Invariant(..) => {
                let from = self.operand(expr);
                self.copy(to, from, span);
            }
            ExprKind::Word(name) => self.cell(0, name, WordRole::Item, span, to),
            ExprKind::NoColumn(name) => self.cell(0, name, WordRole::Argument, span, to),
            ExprKind::Choice(name) => self.cell(0, name, WordRole::Choice, span, to),
            ExprKind::Column(name) => self.cell(0, name, WordRole::Column, span, to),
            ExprKind::Outer(levels, name) => self.cell(*levels, name, WordRole::Column, span, to),
            ExprKind::ColumnOrWord(name) => self.cell(0, name, WordRole::Either, span, to),
            ExprKind::MustBeWhole(value) => {
                let from = self.operand(value);
                self.emit(Instruction::CheckWhole { value: from.kept() }, span);
                self.copy(to, from, span);
            }
            ExprKind::Variable(variable) => self.variable(variable, span, false, to),
            ExprKind::Environment(name) => {
                let name = self.constant(Literal::Text(name));
                self.emit(Instruction::GetEnvironment { to, name }, span);
            }
            ExprKind::MustBeSet((name, value)) => self.must_be_set(name, value, to),
            ExprKind::Text(parts) => {
                let parts = self.operand_range(parts.iter(), Self::part_of_text);
                self.emit(Instruction::Concat { to, parts }, span);
            }
            ExprKind::List(items) => {
                let items = self.operand_range(items.iter(), Self::operand);
                self.emit(Instruction::NewList { to, items }, span);
            }
            ExprKind::Record(fields) => self.record(fields, span, to),
            ExprKind::Member(Chain { first, steps }) => {
                let whole = self.operand(first);
                self.path(whole, steps, matches!(first.node, ExprKind::MustBeSet(_)), to);
            }
            ExprKind::Not(_)
            | ExprKind::Binary(Chain { steps: [(Op::And | Op::Or, _), ..], .. }) => {
                let is_false = self.jumps_if(expr, false);
                self.set(to, Literal::Bool(true), span);
                let done = self.jump(span);
                self.land(is_false);
                self.set(to, Literal::Bool(false), span);
                self.land([done]);
            }
            ExprKind::Negate(operand) => {
                let zero = self.constant(Literal::Int(0));
                self.operation(Op::Subtract, zero, operand, span, to);
            }
            ExprKind::Binary(chain) => self.chain(chain, span, to),
            ExprKind::If(branches) => {
                self.choice(branches, |this, value| this.value_into(value, to))
            }
            ExprKind::Call(_) | ExprKind::Pipeline(_) => _ = self.calls(expr, Outlet::Register, to),
        }
        self.scope.free(mark);
    }

    fn must_be_set(&mut self, name: &str, value: &Expr, to: Slot) {
        let (from, nothing) = (self.operand(value), self.constant(Literal::Nothing));
        let is_set = self.emit(
            Instruction::Compare {
                op: Op::NotEqual,
                when: true,
                a: from.kept(),
                b: nothing,
                target: 0,
            },
            value.span,
        );
        let help = format!("set it, or test for `$env.{name} == nothing` first");
        self.fail(
            Error::new(format!("the environment variable {name} is not set")).help(help),
            value.span,
        );
        self.land([is_set]);
        self.copy(to, from, value.span);
    }

    /// Whether evaluating `expr` may run statements, which could assign to any global.
    pub(super) fn runs_code(&self, expr: &Expr) -> bool {
        expr.calls(&|call| !matches!(call.name.binding, Binding::Command(id) if !self.vocabulary.signature(id).calls_back))
    }

    /// Returns a slot whose value survives the evaluation of `later`. That is `slot` itself, or a
    /// copy if `slot` is a borrowed global that `later` could assign to.
    pub(super) fn held_across(&mut self, slot: Slot, later: &Expr) -> Slot {
        if self.is_borrowed(slot) && self.runs_code(later) {
            self.copied(slot, later.span)
        } else {
            slot
        }
    }

    pub(super) fn copied(&mut self, from: Slot, span: Span) -> Slot {
        let to = self.scope.temporary();
        self.copy(to, from, span);
        to
    }

    fn in_register(&mut self, slot: Slot, span: Span) -> Slot {
        if slot.is_constant() { self.copied(slot, span) } else { slot }
    }

    /// Compiles the operands of one instruction, in order. A borrowed global is copied if a later
    /// operand could assign to it.
    pub(super) fn operands<'e, 'a: 'e>(
        &mut self,
        exprs: impl ExactSizeIterator<Item = &'e Expr<'a>> + DoubleEndedIterator + Clone,
        operand: impl Fn(&mut Self, &Expr) -> Slot,
        operands: &mut Operands,
    ) {
        let mut last_effect = None;
        for (index, expr) in exprs.clone().enumerate() {
            let mut slot = operand(self, expr);
            let find_last = || exprs.clone().rposition(|expr| self.runs_code(expr)).unwrap_or(0);
            if self.is_borrowed(slot) && index < *last_effect.get_or_insert_with(find_last) {
                slot = self.copied(slot, expr.span);
            }
            operands.push(Operand::new(slot, 0, expr.span));
        }
    }

    fn operand_range<'e, 'a: 'e>(
        &mut self,
        exprs: impl ExactSizeIterator<Item = &'e Expr<'a>> + DoubleEndedIterator + Clone,
        operand: impl Fn(&mut Self, &Expr) -> Slot,
    ) -> OperandRange {
        let mut operands = Operands::new();
        self.operands(exprs, operand, &mut operands);
        self.add_operands(&operands)
    }

    pub(super) fn part_of_text(&mut self, part: &Expr) -> Slot {
        let ExprKind::Variable(variable @ Variable { path: [_, ..], .. }) = &part.node else {
            return self.operand(part);
        };
        let to = self.scope.temporary();
        self.variable(variable, part.span, true, to);
        self.scope.free(to.index() + 1);
        to
    }

    fn record(&mut self, fields: &[(&str, Expr)], span: Span, to: Slot) {
        let first_operand =
            self.operand_range(fields.iter().map(|(_, value)| value), Self::operand).start;
        // Reuse a recent shape, so that the rows of a table literal share their names.
        let names = || fields.iter().map(|(name, _)| *name);
        let shapes = &mut self.code.tables.shapes;
        let mut recent = (0..shapes.len()).rev().take(8);
        let known =
            recent.find(|&index| shapes[index].iter().map(|name| name.as_str()).eq(names()));
        let shape = known
            .map_or_else(|| add(shapes, names().map(Into::into).collect()), |index| index as u32);
        self.emit(Instruction::NewRecord { to, shape, first_operand }, span);
    }

    fn variable(
        &mut self,
        Variable { name, path }: &Variable,
        span: Span,
        in_text: bool,
        to: Slot,
    ) {
        let home = self.home(name);
        // Use one `Load` for the whole path. Holding each intermediate part in a register costs
        // more than the steps themselves.
        if path.len() > usize::from(matches!(home, Home::Register(_)))
            && !in_text
            && !path.iter().any(|step| self.runs_code(step))
        {
            let place = self.place(home, name.span, path, None);
            return self.load(place, to, span);
        }
        let whole = match home {
            Home::Register(register) => register,
            Home::Global(global) => {
                let whole = if path.is_empty() { to } else { self.scope.scratch_for(to) };
                self.emit(Instruction::GetGlobal { to: whole, global }, name.span);
                whole
            }
        };
        if path.is_empty() {
            self.copy(to, whole, span)
        } else {
            self.path(whole, path, in_text, to)
        }
    }

    fn path(&mut self, mut whole: Slot, steps: &[Expr], in_text: bool, result: Slot) {
        for (number, step) in (1..).zip(steps) {
            whole = self.held_across(whole, step);
            whole = self.in_register(whole, step.span);
            let to = if number == steps.len() {
                result
            } else if whole.is_temporary() {
                whole
            } else {
                self.scope.scratch_for(result)
            };
            let instruction = match step.node {
                _ if in_text => Instruction::GetInText { to, whole, key: self.operand(step) },
                ExprKind::Literal(Literal::Text(name)) => {
                    Instruction::GetField { to, whole, field: self.field(name) }
                }
                _ => Instruction::GetIndex { to, whole, key: self.operand(step) },
            };
            self.emit(instruction, step.span);
            whole = to;
        }
    }

    fn chain(&mut self, Chain { first, steps }: &Chain<(Op, Expr)>, span: Span, result: Slot) {
        let sum = if steps.len() > 1 { self.scope.scratch_for(result) } else { result };
        let mark = self.scope.mark();
        let mut a = self.operand(first);
        for (number, (op, operand)) in (1..).zip(steps.iter()) {
            let (to, span) = if number == steps.len() {
                (result, span)
            } else {
                (sum, first.span.to(operand.span))
            };
            self.operation(*op, a, operand, span, to);
            self.scope.free(mark);
            a = to;
        }
    }

    pub(super) fn operation(&mut self, op: Op, a: Slot, right: &Expr, span: Span, to: Slot) {
        let a = self.held_across(a, right);
        let b = self.operand(right);
        self.operate(op, a, b, span, to);
    }

    pub(super) fn operate(&mut self, op: Op, a: Slot, b: Slot, span: Span, to: Slot) {
        let on_cells = !self.scope.stages.is_empty();
        self.emit(Instruction::Binary { op, on_cells, to, a, b }, span);
    }
}
