//! Expressions whose value is wanted.

use super::{Compiler, add};
use crate::error::Error;
use crate::language::SCRIPT_VARIABLES;
use crate::language::code::Home;
use crate::language::instruction::Instruction;
use crate::language::operand::{Operand, OperandRange, Slot};
use crate::language::syntax::ast::{self, Expr, ExprKind, Led, Literal, Name};
use crate::language::value::{Value, ops::Op};
use crate::source::Span;
use smallvec::SmallVec;

impl Compiler<'_> {
    /// Where the value is: a constant, a variable's own register, or a new temporary.
    pub(super) fn operand(&mut self, expr: &Expr) -> Slot {
        match expr.node {
            ExprKind::Literal(literal) => {
                if matches!(literal, Literal::Text(text) if text.bytes().any(|byte| byte == b'$')) {
                    self.examine_text(expr.span);
                }
                return self.constant(literal.value());
            }
            ExprKind::Word(word) if self.row.is_none() => {
                return self.word(word, expr.span, Value::from);
            }
            ExprKind::Flag(name) => return self.constant(format!("--{name}").into()),
            ExprKind::Variable(ast::Variable { name, path: [] }) => {
                return self.read(name, expr.span);
            }
            _ => {}
        }
        let to = self.scope.temporary();
        self.value_into(expr, to);
        to
    }

    /// Unless `to` is a temporary, only the last instruction writes to it.
    pub(super) fn value_into(&mut self, expr: &Expr, to: Slot) {
        let span = expr.span;
        let mark = self.scope.mark();
        match expr.node {
            ExprKind::Word(column) if self.row.is_some() => self.column(column, span, to),
            ExprKind::Literal(_) | ExprKind::Word(_) | ExprKind::Flag(_) => {
                let from = self.operand(expr);
                self.copy(to, from, span);
            }
            ExprKind::Variable(variable) => self.reference(variable, span, false, to),
            ExprKind::Interpolation(parts) => self.text(parts, span, to),
            ExprKind::List(items) => {
                let row = self.row.take();
                let items = self.operands(items.iter(), Self::operand);
                self.row = row;
                self.emit(Instruction::List { to, items }, span);
            }
            ExprKind::Record(fields) => self.record(fields, span, to),
            ExprKind::Member(Led { first, steps }) => {
                let whole = self.operand(first);
                self.path(whole, steps, false, to);
            }
            ExprKind::Not(_) | ExprKind::Chain(Led { steps: [(Op::And | Op::Or, _), ..], .. }) => {
                let is_false = self.jumps_if(expr, false);
                let yes = self.constant(true.into());
                self.copy(to, yes, span);
                let done = self.emit(Instruction::Jump { target: 0 }, span);
                self.land(is_false);
                let no = self.constant(false.into());
                self.copy(to, no, span);
                self.land([done]);
            }
            ExprKind::Negate(operand) => {
                let zero = self.constant(Value::Int(0));
                self.operation(Op::Subtract, zero, operand, span, to);
            }
            ExprKind::Chain(chain) => self.chain(chain, span, to),
            ExprKind::Call(_) | ExprKind::Pipeline(_) => self.calls_into(expr, to, None),
        }
        self.scope.free(mark);
    }

    /// Like `operand`, in a place where some bare words are slips.
    pub(super) fn checked_operand(&mut self, expr: &Expr) -> Slot {
        if self.refuses_slip(expr) { self.constant(Value::Nothing) } else { self.operand(expr) }
    }

    pub(super) fn checked_into(&mut self, expr: &Expr, to: Slot) {
        if !self.refuses_slip(expr) {
            self.value_into(expr, to);
        }
    }

    /// A bare word that names a variable, a procedure or another language's constant is far more
    /// likely a slip than text.
    pub(super) fn refuses_slip(&mut self, expr: &Expr) -> bool {
        let Some(word) = expr.word() else { return false };
        let is_global =
            self.definitions.globals.is_declared(word) && !SCRIPT_VARIABLES.contains(&word);
        let meant = if ["null", "nil", "None"].contains(&word) {
            "`nothing` for no value".into()
        } else if ["True", "False"].contains(&word) {
            format!("`{}`", word.to_lowercase())
        } else if self.row.is_some() {
            return false;
        } else if is_global || self.scope.find(word).is_some() {
            format!("`${word}` for the variable")
        } else if self.definitions.procedures.is_declared(word) {
            format!("`({word})` for the procedure's result")
        } else {
            return false;
        };
        let error = Error::new(format!("`{word}` is a bare word here"));
        self.fail(error.help(format!("write {meant}, or \"{word}\" for the text")), expr.span);
        true
    }

    /// The constant that a bare word stands for.
    #[inline]
    pub(super) fn word<'w>(
        &mut self,
        word: &'w str,
        span: Span,
        read: impl FnOnce(&'w str) -> Value,
    ) -> Slot {
        self.findings.word(word, span, self.source);
        self.constant(read(word))
    }

    /// `slot`, or a copy if it is a variable that `later` could assign to before it is read.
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

    pub(super) fn in_register(&mut self, slot: Slot, span: Span) -> Slot {
        if slot.is_constant() { self.copied(slot, span) } else { slot }
    }

    /// Works out several values in order, for one instruction.
    fn operands<'e>(
        &mut self,
        exprs: impl ExactSizeIterator<Item = &'e Expr<'e>> + DoubleEndedIterator + Clone,
        operand: fn(&mut Self, &Expr) -> Slot,
    ) -> OperandRange {
        let mut last_effect = None;
        let mut operands = SmallVec::<[Operand; 8]>::new();
        for (index, expr) in exprs.clone().enumerate() {
            let mut slot = operand(self, expr);
            let find_last = || exprs.clone().rposition(|expr| self.runs_code(expr)).unwrap_or(0);
            if self.is_borrowed(slot) && index < *last_effect.get_or_insert_with(find_last) {
                slot = self.copied(slot, expr.span);
            }
            operands.push(Operand { slot, param: 0, span: expr.span });
        }
        self.add_operands(&operands)
    }

    pub(super) fn text(&mut self, parts: &[Expr], span: Span, to: Slot) {
        self.examine_text(span);
        let parts = self.operands(parts.iter(), Self::part_of_text);
        self.emit(Instruction::Text { to, parts }, span);
    }

    pub(super) fn part_of_text(&mut self, part: &Expr) -> Slot {
        match part.node {
            ExprKind::Literal(literal) => self.constant(literal.value()),
            ExprKind::Variable(variable) if !variable.path.is_empty() => {
                let to = self.scope.temporary();
                self.reference(variable, part.span, true, to);
                self.scope.free(to.index() + 1);
                to
            }
            _ => self.operand(part),
        }
    }

    fn record(&mut self, fields: &[(Name, Expr)], span: Span, to: Slot) {
        let values = self.operands(fields.iter().map(|(_, value)| value), Self::operand);
        // The rows of a table that is written out share their names.
        let names = || fields.iter().map(|(name, _)| name.node);
        let shapes = &mut self.code.tables.shapes;
        let mut recent = (0..shapes.len()).rev().take(8);
        let shape = match recent
            .find(|&index| shapes[index].iter().map(|name| name.as_str()).eq(names()))
        {
            Some(index) => index as u32,
            None => add(shapes, names().map(Into::into).collect()),
        };
        self.emit(Instruction::Record { to, shape, first_operand: values.start }, span);
    }

    fn read(&mut self, name: &Name, span: Span) -> Slot {
        match self.variable(name) {
            Home::Register(register) => register,
            Home::Global(global) => {
                let to = self.scope.temporary();
                self.emit(Instruction::Global { to, global }, span);
                to
            }
        }
    }

    pub(super) fn is_environment(&self, name: &Name) -> bool {
        name.node == "env"
            && self.scope.find("env").is_none()
            && !self.definitions.globals.is_declared("env")
    }

    fn reference(&mut self, variable: &ast::Variable, span: Span, in_text: bool, to: Slot) {
        let name = &variable.name;
        let is_environment = self.is_environment(name);
        match variable.path {
            [Expr { node: ExprKind::Literal(key), .. }, path @ ..] if is_environment => {
                let whole = self.scope.scratch_for(to);
                let name = self.constant(key.value().to_string().into());
                self.emit(Instruction::Environment { to: whole, name }, span);
                self.path(whole, path, in_text, to);
                if path.is_empty() {
                    self.copy(to, whole, span);
                }
            }
            [] => match self.variable(name) {
                Home::Register(from) => self.copy(to, from, span),
                Home::Global(global) => _ = self.emit(Instruction::Global { to, global }, span),
            },
            path => {
                let is_direct = |step: &Expr| match step.node {
                    ExprKind::Variable(key) => {
                        key.path.is_empty() && self.register_of(key.name.node).is_some()
                    }
                    _ => matches!(step.node, ExprKind::Literal(_)),
                };
                let can_skip = !in_text && path.iter().all(is_direct);
                let is_global = self.register_of(name.node).is_none();
                let count = path.len() as u32 + u32::from(is_global);
                if can_skip && count > 1 {
                    self.emit(Instruction::Path { count }, span);
                }
                let whole = self.read(name, name.span);
                self.path(whole, path, in_text, to);
            }
        }
    }

    fn path(&mut self, mut whole: Slot, steps: &[Expr], in_text: bool, result: Slot) {
        for (index, step) in steps.iter().enumerate() {
            whole = self.held_across(whole, step);
            whole = self.in_register(whole, step.span);
            let to = if index + 1 == steps.len() {
                result
            } else if whole.is_temporary() {
                whole
            } else {
                self.scope.scratch_for(result)
            };
            let instruction = match step.node {
                _ if in_text => Instruction::IndexInText { to, whole, key: self.operand(step) },
                ExprKind::Literal(Literal::Text(name)) => {
                    Instruction::Field { to, whole, field: self.field(name) }
                }
                _ => Instruction::Index { to, whole, key: self.operand(step) },
            };
            self.emit(instruction, step.span);
            whole = to;
        }
    }

    fn chain(&mut self, Led { first, steps }: &Led<(Op, Expr)>, span: Span, result: Slot) {
        if let [(op, second)] = steps {
            self.examine_comparison(first, *op, second);
        }
        let is_alone = steps.len() == 1 && self.row.is_none();
        let sum = if steps.len() > 1 { self.scope.scratch_for(result) } else { result };
        let mark = self.scope.mark();
        let mut a = self.checked_operand(first);
        for (index, (op, operand)) in steps.iter().enumerate() {
            let to = if index + 1 == steps.len() { result } else { sum };
            self.operation(
                *op,
                a,
                operand,
                if is_alone { span } else { first.span.to(operand.span) },
                to,
            );
            self.scope.free(mark);
            a = to;
        }
    }

    pub(super) fn operation(&mut self, op: Op, a: Slot, right: &Expr, span: Span, to: Slot) {
        let a = self.held_across(a, right);
        let on_cells = self.row.is_some();
        let is_arithmetic = op.is_arithmetic() && !on_cells;
        if let Some(b) = small_integer(right).filter(|_| is_arithmetic) {
            let a = self.in_register(a, span);
            let instruction = match op {
                Op::Add => Instruction::AddInt { to, a, b },
                Op::Subtract => Instruction::SubtractInt { to, a, b },
                Op::Multiply => Instruction::MultiplyInt { to, a, b },
                Op::Divide => Instruction::DivideInt { to, a, b },
                _ => Instruction::RemainderInt { to, a, b },
            };
            self.emit(instruction, span);
            return;
        }
        let b = self.checked_operand(right);
        let is_integer = |slot: Slot| matches!(self.code.constants[slot.index()], Value::Int(_));
        if !is_arithmetic || (b.is_constant() && !is_integer(b)) {
            self.emit(Instruction::Apply { op, on_cells, to, a, b }, span);
            return;
        }
        let a = self.in_register(a, span);
        let b = self.in_register(b, span);
        let instruction = match op {
            Op::Add => Instruction::Add { to, a, b },
            Op::Subtract => Instruction::Subtract { to, a, b },
            Op::Multiply => Instruction::Multiply { to, a, b },
            Op::Divide => Instruction::Divide { to, a, b },
            _ => Instruction::Remainder { to, a, b },
        };
        self.emit(instruction, span);
    }
}

pub(super) fn small_integer(expr: &Expr) -> Option<i32> {
    let ExprKind::Literal(Literal::Int(int)) = expr.node else { return None };
    int.try_into().ok()
}
