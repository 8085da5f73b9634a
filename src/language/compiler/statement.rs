//! Statements and blocks.

use super::scope::{Loop, Scope};
use super::{Compiler, Jumps, add};
use crate::language::Expecting;
use crate::language::code::{Code, Procedure};
use crate::language::instruction::{Guard, Instruction};
use crate::language::operand::Slot;
use crate::language::syntax::ast::{
    Block, Definition, Expr, ExprKind, Led, Name, Statement, StatementKind,
};
use crate::language::value::{Value, ops::Op};
use crate::source::Span;
use std::rc::Rc;

impl Compiler<'_> {
    pub(super) fn statement(&mut self, statement: &Statement) {
        let span = statement.span;
        let mark = self.scope.mark();
        match statement.node {
            StatementKind::Show(expr) => self.show(&expr),
            StatementKind::Let(name, value) if !self.scope.is_top_level() => {
                let register = self.scope.temporary();
                self.checked_into(value, register);
                return self.scope.declare(name.node, register);
            }
            StatementKind::Let(name, value) => {
                let from = self.checked_operand(value);
                let global = self.definitions.globals.declare(name.node);
                self.emit(Instruction::DefineGlobal { global, from }, span);
            }
            StatementKind::Assign(target, value) => self.assignment(target, value),
            StatementKind::Update(target, op, amount) => self.update(target, op, amount, span),
            StatementKind::Case(case) if self.is_own("test") => self.show_own(case.spelling, span),
            StatementKind::Case(case) => {
                self.code.tables.source = Some(self.source.clone());
                let register = self.scope.temporary();
                self.value_into(&case.name, register);
                let past = self.guarded(Guard::Case, register, &case.body, span);
                self.land([past]);
            }
            StatementKind::If { branches, otherwise } => self.choice(branches, otherwise),
            StatementKind::While(test, body) => self.while_loop(test, body),
            StatementKind::For(name, items, body) => self.for_loop(name, items, body),
            StatementKind::Def(definition) => self.definition(definition, span),
            StatementKind::Return(value) => {
                let value = match value {
                    Some(value) => self.checked_operand(value),
                    None => self.constant(Value::Nothing),
                };
                self.leave_guards(0, span);
                self.emit(Instruction::Return { value }, span);
            }
            StatementKind::Break => self.leave_turn(|open| &mut open.breaks, span),
            StatementKind::Continue => self.leave_turn(|open| &mut open.continues, span),
            StatementKind::Assert { condition, message } => self.assertion(condition, message),
            StatementKind::Try { body, error, handler } => {
                let register = self.scope.temporary();
                let failure = self.guarded(Guard::Try, register, body, span);
                let success = self.emit(Instruction::Jump { target: 0 }, span);
                self.land([failure]);
                self.block_with(error.map(|name| (name, register)), handler);
                self.land([success]);
            }
            StatementKind::ExpectError(text, body) => self.expect_error(text, body, span),
            StatementKind::Transaction(body) => {
                let register = self.scope.temporary();
                self.guarded(Guard::Transaction, register, body, span);
            }
        }
        self.scope.free(mark);
    }

    fn block(&mut self, block: &Block) {
        self.block_with(None, block);
    }

    /// Compiles a block in which some registers are already variables.
    fn block_with<'n>(
        &mut self,
        variables: impl IntoIterator<Item = (&'n Name<'n>, Slot)>,
        block: &Block,
    ) {
        let opening = self.scope.open();
        for (name, register) in variables {
            self.scope.declare(name.node, register);
        }
        block.visit(&mut |statement| self.statement(statement));
        self.scope.close(opening);
    }

    fn choice(&mut self, branches: &[(Expr, Block)], otherwise: Option<&Block>) {
        let mut done = Jumps::new();
        for (index, (test, body)) in branches.iter().enumerate() {
            let skips = self.jumps_if(test, false);
            self.block(body);
            if index + 1 < branches.len() || otherwise.is_some() {
                done.push(self.emit(Instruction::Jump { target: 0 }, test.span));
            }
            self.land(skips);
        }
        if let Some(otherwise) = otherwise {
            self.block(otherwise);
        }
        self.land(done);
    }

    fn while_loop(&mut self, test: &Expr, body: &Block) {
        self.open_loop();
        let target = self.here();
        let exits = self.jumps_if(test, false);
        self.block(body);
        self.close_loop(Instruction::Repeat { target }, test.span);
        self.land(exits);
    }

    fn for_loop(&mut self, name: &Name, items: &Expr, body: &Block) {
        let state = self.scope.temporary();
        // A range is counted through without being made into a list.
        let last = match items.node {
            ExprKind::Chain(Led { first, steps: [(Op::Range, last)] }) => {
                self.checked_into(first, state);
                Some(last)
            }
            _ => {
                self.checked_into(items, state);
                None
            }
        };
        let second = self.scope.temporary();
        if let Some(last) = last {
            self.checked_into(last, second);
        }
        let variable = self.scope.temporary();
        let start = match last {
            Some(_) => self.emit(Instruction::RangeStart { state, target: 0 }, items.span),
            None => self.emit(Instruction::ListStart { state, target: 0 }, items.span),
        };
        self.open_loop();
        let target = self.here();
        self.block_with([(name, variable)], body);
        if last.is_some() {
            self.close_loop(Instruction::RangeNext { state, target }, items.span);
            self.land([start]);
        } else {
            self.land([start]);
            self.close_loop(Instruction::ListNext { state, target }, items.span);
            self.emit(Instruction::Clear { first: state, count: 3 }, items.span);
        }
    }

    fn open_loop(&mut self) {
        self.scope.loops.push(Loop { guards: self.scope.guards, ..Loop::default() });
    }

    fn close_loop(&mut self, next_turn: Instruction, span: Span) {
        let Loop { breaks, continues, .. } = self.scope.loops.pop().unwrap_or_default();
        self.land(continues);
        self.emit(next_turn, span);
        self.land(breaks);
    }

    /// `break` or `continue`, which the parser allows only in a loop.
    fn leave_turn(&mut self, jumps: fn(&mut Loop) -> &mut Jumps, span: Span) {
        let Some(mut innermost) = self.scope.loops.pop() else { return };
        self.leave_guards(innermost.guards, span);
        jumps(&mut innermost).push(self.emit(Instruction::Jump { target: 0 }, span));
        self.scope.loops.push(innermost);
    }

    /// Gives the jump that a caught failure takes.
    fn guarded(&mut self, guard: Guard, register: Slot, body: &Block, span: Span) -> u32 {
        let failure = self.emit(Instruction::Enter { guard, register, target: 0 }, span);
        self.scope.guards += 1;
        self.block(body);
        self.scope.guards -= 1;
        self.emit(Instruction::Leave, span);
        failure
    }

    fn leave_guards(&mut self, staying: usize, span: Span) {
        for _ in staying..self.scope.guards {
            self.emit(Instruction::Leave, span);
        }
    }

    fn expect_error(&mut self, text: Option<&Expr>, body: &Block, span: Span) {
        let register = self.scope.temporary();
        let text = match text {
            Some(text) => self.argument(text, Expecting::Text),
            None => self.constant(Value::Nothing),
        };
        self.copy(register, text, span);
        // Mistakes in here are meant.
        let was_checking = std::mem::replace(&mut self.findings.is_checking, false);
        let failure = self.guarded(Guard::ExpectError, register, body, span);
        self.findings.is_checking = was_checking;
        self.land([failure]);
    }

    fn assertion(&mut self, condition: &Expr, message: Option<&Expr>) {
        let span = condition.span;
        let first = self.scope.temporary();
        let comparison = match condition.node {
            ExprKind::Chain(Led { first, steps: [(op, second)] }) if op.is_comparison() => {
                Some((first, *op, second))
            }
            _ => None,
        };
        let second = self.scope.temporary();
        let passes = match comparison {
            Some((left, op, right)) => {
                self.examine_comparison(left, op, right);
                self.checked_into(left, first);
                self.checked_into(right, second);
                let holds = Instruction::Holds {
                    op,
                    when: true,
                    a: first.kept(),
                    b: second.kept(),
                    target: 0,
                };
                Jumps::from_slice(&[self.emit(holds, span)])
            }
            None => self.jumps_if(condition, true),
        };
        let third = self.scope.temporary();
        if let Some(message) = message {
            self.value_into(message, third);
        }
        let has_sides = comparison.is_some();
        self.emit(Instruction::Refute { has_sides, has_message: message.is_some(), first }, span);
        self.land(passes);
        self.emit(Instruction::Clear { first, count: 2 }, span);
    }

    fn definition(&mut self, Definition { name, parameters, body }: &Definition, span: Span) {
        let procedure = self.definitions.procedures.declare(name.node);
        let header = Procedure {
            name: name.node.into(),
            parameters: parameters.iter().map(|name| name.node.into()).collect(),
            source: self.source.clone(),
        };
        let mut code = Code { procedure: Some(header), ..Code::default() };
        let outer_uses = std::mem::take(&mut self.findings.uses);
        let mut inner = Compiler {
            definitions: self.definitions,
            vocabulary: self.vocabulary,
            source: self.source,
            findings: self.findings,
            code: &mut code,
            scope: Scope::starting_at(0),
            procedure: Some(procedure),
            row: None,
        };
        let registers: Vec<_> = parameters.iter().map(|_| inner.scope.temporary()).collect();
        inner.block_with(parameters.iter().zip(registers), body);
        let nothing = inner.constant(Value::Nothing);
        inner.finish(nothing, span);
        let uses = std::mem::replace(&mut self.findings.uses, outer_uses);
        self.findings.judge_at_end(uses);
        let code = Rc::new(code);
        self.findings.definition(procedure, &code);
        let body = add(&mut self.code.tables.procedures, code);
        self.emit(Instruction::Define { procedure, body }, span);
    }
}
