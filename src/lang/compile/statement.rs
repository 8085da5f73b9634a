//! Compiles statements, blocks and procedures.

use super::scope::OpenLoop;
use super::stream::Looping;
use super::{Compiler, Jumps, add};
use crate::lang::ProcedureHeader;
use crate::lang::code::Code;
use crate::lang::instruction::{Guard, Instruction, Outlet};
use crate::lang::operand::Slot;
use crate::lang::syntax::ast::{
    self, Binding, Chain, Definition, Expr, ExprKind, Literal, Name, Statement, StatementKind,
};
use crate::lang::value::ops::Op;
use crate::text::source::Span;
use std::mem;
use std::rc::Rc;

impl Compiler<'_> {
    pub(super) fn statement(&mut self, statement: &Statement) {
        let span = statement.span;
        self.raise_mistake(span);
        let mark = self.scope.mark();
        match &statement.node {
            StatementKind::Error => {}
            StatementKind::Show(value) => {
                if let Some(value) = self.result_of(value, Outlet::Show) {
                    self.emit(Instruction::Show { value }, span);
                }
            }
            &StatementKind::Let(
                &mut Name { binding: Binding::Global { slot: global, .. }, .. },
                ref value,
            ) => {
                let from = self.operand(value);
                self.emit(Instruction::Declare { global, from }, span);
            }
            StatementKind::Let(name, value) => {
                let register = self.scope.temporary();
                self.value_into(value, register);
                return self.scope.declare(name, register);
            }
            StatementKind::Assign(target, op, value) => self.assignment(target, *op, value, span),
            StatementKind::If(branches) => self.choice(branches, |this, body| this.block(body)),
            StatementKind::Loop(repeated) => {
                self.with_invariants(repeated.invariants, span, |this| this.repeat(repeated))
            }
            StatementKind::Def(definition) => self.definition(definition, span),
            StatementKind::Return(result) => {
                let value = match result {
                    Some(result) => self.last_value(result),
                    None => self.constant(Literal::Nothing),
                };
                self.leave_guards(0, span);
                self.emit(Instruction::Return { has_result: result.is_some(), value }, span);
            }
            StatementKind::Break => self.leave_turn(|open| &mut open.breaks, span),
            StatementKind::Continue => self.leave_turn(|open| &mut open.continues, span),
            StatementKind::Assert(condition, message) => {
                self.assertion(condition, message.as_deref())
            }
            StatementKind::Try(attempt) => {
                let (register, failure) = self.guarded(Guard::Try, None, attempt.body, span);
                let success = self.jump(span);
                self.land([failure]);
                attempt.error.iter().for_each(|name| self.scope.declare(name, register));
                self.block(attempt.handler);
                self.land([success]);
            }
            StatementKind::ExpectError(text, body) => {
                let (_, failure) = self.guarded(Guard::ExpectError, text.as_deref(), body, span);
                self.land([failure]);
            }
            StatementKind::ExpectExit(status, body) => {
                let (_, exit) = self.guarded(Guard::ExpectExit, Some(status), body, span);
                self.land([exit]);
            }
            StatementKind::Transaction(body) => {
                _ = self.guarded(Guard::Transaction, None, body, span)
            }
            StatementKind::Case(name, body) => {
                self.code.tables.cases.push(name.span);
                let (_, past) = self.guarded(Guard::Case, Some(name), body, name.span);
                self.land([past]);
            }
        }
        self.scope.free(mark);
    }

    fn block(&mut self, block: &[Statement]) {
        let mark = self.scope.mark();
        block.iter().for_each(|statement| self.statement(statement));
        self.scope.free(mark);
    }

    fn repeat(&mut self, ast::Loop { variable, subject, body, .. }: &ast::Loop) {
        let span = subject.span;
        let Some(variable) = variable else {
            let target = self.here();
            let exits = self.jumps_if(subject, false);
            let breaks = self.turns(body, None, Instruction::Loop { target }, span);
            return self.land(exits.into_iter().chain(breaks));
        };
        // The items are evaluated before the loop starts, so their invariants belong to the
        // enclosing loop.
        let own = self.scope.invariants.pop();
        let (source, stages) = match &subject.node {
            ExprKind::Pipeline(Chain { first, steps }) => (first, &steps[..]),
            _ => (subject, &[][..]),
        };
        if let Some(stream) =
            self.open_stream(source, stages, Some(Looping { variable, body }), span)
        {
            self.scope.invariants.extend(own);
            let (state, _index, register) =
                (stream.rows, self.scope.temporary(), self.scope.temporary());
            self.scope.declare(variable, register);
            let target = self.here() + 1;
            let start = self.emit(Instruction::ListStart { state, target: 0 }, span);
            let breaks =
                self.turns(body, Some(start), Instruction::ListNext { state, target }, span);
            self.continue_stream(&stream, span);
            self.land(breaks);
            self.close_stream(stream, None, span);
            self.emit(Instruction::Clear { first: state, count: 3 }, span);
            return;
        }
        let state = self.scope.temporary();
        // A range is counted through without being made into a list.
        let (first, last) = match &subject.node {
            ExprKind::Binary(Chain { first, steps: [(Op::Range, last)] }) => (first, Some(last)),
            _ => (subject, None),
        };
        self.value_into(first, state);
        let second = self.scope.temporary();
        last.into_iter().for_each(|last| self.value_into(last, second));
        self.scope.invariants.extend(own);
        let register = self.scope.temporary();
        self.scope.declare(variable, register);
        let target = self.here() + 1;
        if last.is_some() {
            let start = self.emit(Instruction::RangeStart { state, target: 0 }, span);
            let breaks = self.turns(body, None, Instruction::RangeNext { state, target }, span);
            self.land(breaks.into_iter().chain([start]));
        } else {
            let start = self.emit(Instruction::ListStart { state, target: 0 }, span);
            let breaks =
                self.turns(body, Some(start), Instruction::ListNext { state, target }, span);
            self.land(breaks);
            self.emit(Instruction::Clear { first: state, count: 3 }, span);
        }
    }

    /// Compiles a loop's body, followed by `next_turn`. Any `continue`, and the jump `start`, lands
    /// on `next_turn`. Returns the jumps of the `break`s.
    fn turns(
        &mut self,
        body: &[Statement],
        start: Option<u32>,
        next_turn: Instruction,
        span: Span,
    ) -> Jumps {
        self.scope.loops.push(OpenLoop { guards: self.scope.guards.len(), ..OpenLoop::default() });
        self.block(body);
        let OpenLoop { breaks, continues, .. } = self.scope.loops.pop().unwrap_or_default();
        self.land(continues.into_iter().chain(start));
        self.emit(next_turn, span);
        breaks
    }

    /// Compiles `break` or `continue`. The parser allows them only in a loop.
    fn leave_turn(&mut self, jumps: fn(&mut OpenLoop) -> &mut Jumps, span: Span) {
        let Some(mut innermost) = self.scope.loops.pop() else { return };
        self.leave_guards(innermost.guards, span);
        jumps(&mut innermost).push(self.jump(span));
        self.scope.loops.push(innermost);
    }

    /// Compiles `body` inside a guard, whose register starts with the value of `text`. Returns that
    /// register, and the jump that a caught failure takes.
    fn guarded(
        &mut self,
        guard: Guard,
        text: Option<&Expr>,
        body: &[Statement],
        span: Span,
    ) -> (Slot, u32) {
        let register = self.scope.temporary();
        match text {
            Some(text) => self.value_into(text, register),
            None if guard == Guard::ExpectError => self.set(register, Literal::Nothing, span),
            None => {}
        }
        let failure = self.emit(Instruction::Enter { guard, register, target: 0 }, span);
        self.scope.guards.push(guard);
        self.block(body);
        self.scope.guards.pop();
        self.emit(Instruction::Leave, span);
        (register, failure)
    }

    fn leave_guards(&mut self, staying: usize, span: Span) {
        for _ in staying..self.scope.guards.len() {
            self.emit(Instruction::Leave, span);
        }
    }

    fn assertion(&mut self, condition: &Expr, message: Option<&Expr>) {
        let span = condition.span;
        let first = self.scope.temporary();
        let sides = match &condition.node {
            ExprKind::Binary(Chain { first, steps: [(op, second)] }) if op.is_comparison() => {
                Some((first, *op, second))
            }
            _ => None,
        };
        sides.iter().for_each(|(left, ..)| self.value_into(left, first));
        let second = self.scope.temporary();
        sides.iter().for_each(|(.., right)| self.value_into(right, second));
        let third = self.scope.temporary();
        let passes = match sides {
            Some((_, op, _)) => {
                self.emit(
                    Instruction::Binary {
                        op,
                        on_cells: false,
                        to: third,
                        a: first.kept(),
                        b: second.kept(),
                    },
                    span,
                );
                Jumps::from_slice(&[
                    self.emit(Instruction::JumpIf { when: true, value: third, target: 0 }, span)
                ])
            }
            None => self.jumps_if(condition, true),
        };
        message.into_iter().for_each(|message| self.value_into(message, third));
        self.emit(
            Instruction::FailAssertion {
                has_sides: sides.is_some(),
                has_message: message.is_some(),
                first,
            },
            span,
        );
        self.land(passes);
        self.emit(Instruction::Clear { first, count: 2 }, span);
    }

    fn definition(&mut self, definition: &Definition, span: Span) {
        let (Binding::Procedure(procedure), Some(source)) =
            (definition.name.binding, &self.code.source)
        else {
            return;
        };
        let mut code = Code { header: Some(ProcedureHeader::of(definition)), ..Code::default() };
        let mut inner = Compiler::new(self.vocabulary, source, self.mode, &mut code);
        inner.mistakes = mem::take(&mut self.mistakes);
        inner.scope.start_at(0);
        for (name, default) in definition.parameters.iter() {
            let register = inner.scope.temporary();
            if let Some(default) = default {
                inner.code.entries.push(inner.here());
                inner.value_into(default, register);
            }
            inner.scope.declare(name, register);
        }
        inner.code.entries.push(inner.here());
        inner.code.full_call = (definition.parameters.len() as u32, inner.here());
        inner.block(definition.body);
        let value = inner.constant(Literal::Nothing);
        inner.emit(Instruction::Return { has_result: false, value }, definition.name.span);
        self.mistakes = inner.mistakes;
        (code.registers, code.variables) = (inner.scope.most_registers(), inner.scope.variables);
        code.add_short_cuts(0);
        self.code.tables.cases.append(&mut code.tables.cases);
        let body = add(&mut self.code.tables.procedures, Rc::new(code));
        self.emit(Instruction::Define { procedure, body }, span);
    }
}
