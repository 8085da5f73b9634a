//! Compiles a resolved syntax tree to `Code`.
//!
//! These invariants must hold:
//!
//! - Registers are allocated as a stack: variables first, then intermediate values. The first
//!   `BORROWED` registers of a top-level statement are reserved for borrowed globals.
//! - A temporary is emptied when it is read, so that it never keeps a list shared.
//! - A variable's register is written only by the last instruction of the expression that is
//!   assigned to it, so a failure on the way leaves the variable unchanged. `assignment` has the
//!   rules for changing a value in place.
//! - A borrowed global that is an operand is copied if code that runs before its use could assign
//!   to it.
//! - `break`, `continue` and `return` emit a `Leave` for each guard that they jump out of.
//! - Plain mode turns off every optimisation, and a program behaves the same either way.

mod assignment;
mod call;
mod condition;
mod expression;
mod formula;
mod rows;
mod scope;
mod statement;
mod stream;

use super::code::{BORROWED, Code, FieldName, Home};
use super::instruction::{Instruction, Outlet};
use super::operand::{Operand, OperandRange, Slot};
use super::resolve::Diagnostic;
use super::syntax::ast::{Binding, Literal, Name, Statement, StatementKind};
use super::value::Value;
use super::{Mode, Vocabulary};
use crate::error::Error;
use crate::text;
use crate::text::source::{Source, Span};
use foldhash::fast::FixedState;
use scope::RegisterScope;
use smallvec::SmallVec;
use std::collections::HashMap;
use std::hash::BuildHasher;
use std::sync::Arc;

/// Jumps whose target is not yet known.
type Jumps = SmallVec<[u32; 4]>;

/// Once the code has this many constants, a repeated constant is stored only once.
const FEW_CONSTANTS: usize = 256;
const REMEMBERED: usize = 1 << 16;

/// The state for compiling one top-level statement or procedure. Anything that must last longer is
/// kept in the `Code`.
pub struct Compiler<'c> {
    vocabulary: &'c dyn Vocabulary,
    mode: Mode,
    code: &'c mut Code,
    scope: RegisterScope,
    /// The error that a statement must fail with, keyed by the statement's offset in the source.
    mistakes: HashMap<usize, Error, FixedState>,
    /// The globals that the top-level statement keeps in its first registers.
    borrowed: Vec<(u32, Span)>,
}

/// Appends `entry` to one of the code's tables, and returns its index.
fn add<T>(table: &mut Vec<T>, entry: T) -> u32 {
    table.push(entry);
    (table.len() - 1) as u32
}

impl<'c> Compiler<'c> {
    /// Any statements that `code` already has must come from `source` too.
    pub fn new(
        vocabulary: &'c dyn Vocabulary,
        source: &Arc<Source>,
        mode: Mode,
        code: &'c mut Code,
    ) -> Self {
        if !code.source.as_ref().is_some_and(|own| Arc::ptr_eq(own, source)) {
            code.source = Some(source.clone());
        }
        code.mode = mode;
        let (scope, mistakes, borrowed) = Default::default();
        Self { vocabulary, mode, code, scope, mistakes, borrowed }
    }

    /// Compiles a top-level statement, and returns its index. `diagnostics` has the mistakes that
    /// were found in it.
    pub fn add(&mut self, statement: &Statement, diagnostics: &[Diagnostic]) -> u32 {
        for found in diagnostics.iter().filter(|found| found.problem.is_silent()) {
            self.mistakes
                .entry(found.statement.range().start)
                .or_insert_with(|| found.error.clone());
        }
        let start = self.here();
        self.scope.start_at(BORROWED);
        let value = match &statement.node {
            StatementKind::Show(value) => {
                self.raise_mistake(statement.span);
                self.result_of(value, Outlet::End)
            }
            _ => {
                self.statement(statement);
                Some(self.constant(Literal::Nothing))
            }
        };
        let registers = self.scope.most_registers();
        if let Some(value) = value {
            self.emit(Instruction::End { value, registers: registers as u32 }, statement.span);
        }
        self.code.registers = self.code.registers.max(registers);
        if self.scope.has_loop {
            self.code.add_short_cuts(start as usize);
        }
        if !self.borrowed.is_empty() {
            self.code.tables.borrowed.insert(start, std::mem::take(&mut self.borrowed));
        }
        add(&mut self.code.entries, start)
    }

    fn raise_mistake(&mut self, statement: Span) {
        if !self.mistakes.is_empty()
            && let Some(error) = self.mistakes.remove(&statement.range().start)
        {
            self.fail(error.typo(), statement);
        }
    }

    fn fail(&mut self, error: Error, span: Span) {
        let error = add(&mut self.code.tables.errors, error);
        self.emit(Instruction::Fail { error }, span);
    }

    fn emit(&mut self, instruction: Instruction, span: Span) -> u32 {
        self.code.spans.push(span);
        add(&mut self.code.instructions, instruction)
    }

    /// The index of the next instruction.
    fn here(&self) -> u32 {
        self.code.instructions.len() as u32
    }

    fn jump(&mut self, span: Span) -> u32 {
        self.emit(Instruction::Jump { target: 0 }, span)
    }

    /// Points `jumps` at the next instruction to be emitted.
    fn land(&mut self, jumps: impl IntoIterator<Item = u32>) {
        let here = self.here();
        for jump in jumps {
            if let Some(target) = self.code.instructions[jump as usize].target_mut() {
                *target = here;
            }
        }
    }

    #[inline(always)]
    fn constant(&mut self, literal: Literal) -> Slot {
        let Code { constants, remembered, .. } = self.code;
        if constants.len() < FEW_CONSTANTS || matches!(literal, Literal::Decimal(_)) {
            return Slot::constant(add(constants, literal.value()) as usize);
        } else if remembered.len() >= REMEMBERED {
            remembered.clear();
        }
        let hasher = FixedState::default();
        let hash = match literal {
            Literal::Text(text) => hasher.hash_one(text),
            Literal::Int(int) => hasher.hash_one(int),
            other => hasher.hash_one(other == Literal::Nothing),
        } as u32;
        let widened = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let is_same = |&(_, index): &(u32, u32)| match (literal, &constants[index as usize]) {
            (Literal::Text(text), Value::Text(other)) => text::same_word(text, other),
            (Literal::Int(int), &Value::Int(other)) => int == other,
            (Literal::Bool(truth), &Value::Bool(other)) => truth == other,
            (literal, other) => literal == Literal::Nothing && other.is_nothing(),
        };
        let index =
            remembered.find(widened(hash), is_same).map(|&(_, index)| index).unwrap_or_else(|| {
                let index = add(constants, literal.value());
                remembered.insert_unique(widened(hash), (hash, index), |&(hash, _)| widened(hash));
                index
            });
        Slot::constant(index as usize)
    }

    fn field(&mut self, name: &str) -> u32 {
        add(&mut self.code.tables.fields, FieldName::new(name))
    }

    fn add_operands(&mut self, operands: &[Operand]) -> OperandRange {
        let start = self.code.operands.len() as u32;
        self.code.operands.extend_from_slice(operands);
        OperandRange { start, end: self.code.operands.len() as u32 }
    }

    fn copy(&mut self, to: Slot, from: Slot, span: Span) {
        if from.is_constant() || from.index() != to.index() {
            self.emit(Instruction::Move { to, from }, span);
        }
    }

    fn set(&mut self, to: Slot, literal: Literal, span: Span) {
        let from = self.constant(literal);
        self.copy(to, from, span);
    }

    /// Where the variable `name` is kept. A global that is used in a top-level loop is borrowed as
    /// a register, which makes it as fast as a local.
    fn home(&mut self, name: &Name) -> Home {
        let (slot, is_declared) = match name.binding {
            Binding::Local(place) => return Home::Register(self.scope.locals[place as usize]),
            Binding::Global { slot, is_declared } => (slot, is_declared),
            _ => unreachable!("`resolve` binds every variable"),
        };
        let is_worth_it = is_declared
            && !self.mode.is_plain
            && self.code.header.is_none()
            && !self.scope.invariants.is_empty()
            && self.borrowed.len() < BORROWED;
        let known = self.borrowed.iter().position(|&(other, _)| other == slot);
        let register = known
            .or_else(|| is_worth_it.then(|| add(&mut self.borrowed, (slot, name.span)) as usize));
        register.map_or(Home::Global(slot), |register| Home::Register(Slot::variable(register)))
    }

    /// Whether `slot` is a borrowed global, which a procedure or a script could assign to.
    fn is_borrowed(&self, slot: Slot) -> bool {
        !slot.is_constant() && slot.index() < self.borrowed.len()
    }
}
