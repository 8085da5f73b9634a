//! From a statement's tree to `Code`, resolving each name once.
//!
//! Registers are handed out as a stack: variables first, then the values being worked out.

mod assignment;
mod call;
mod condition;
mod expression;
mod findings;
mod rows;
mod scope;
mod statement;
mod traps;

pub use findings::Findings;

use super::code::{BORROWED, Code, FieldName, Home};
use super::instruction::Instruction;
use super::operand::{Operand, OperandRange, Slot};
use super::syntax::ast::{Name, Statement, StatementKind};
use super::value::Value;
use super::{Definitions, Vocabulary};
use crate::error::Error;
use crate::source::{Source, Span};
use scope::Scope;
use smallvec::SmallVec;
use std::rc::Rc;

/// Jumps whose target is not yet known.
type Jumps = SmallVec<[u32; 4]>;

struct Compiler<'a> {
    definitions: &'a mut Definitions,
    vocabulary: &'a dyn Vocabulary,
    source: &'a Rc<Source>,
    findings: &'a mut Findings,
    code: &'a mut Code,
    scope: Scope,
    /// The slot of the procedure that this is the body of.
    procedure: Option<u32>,
    /// Inside `where` or `with`, the row in hand.
    row: Option<rows::RowScope>,
}

/// Replaces `code` with that of a top-level statement, which must be the next to run. A mistake
/// becomes code that fails.
#[inline]
pub fn compile(
    statement: &Statement,
    source: &Rc<Source>,
    definitions: &mut Definitions,
    vocabulary: &dyn Vocabulary,
    findings: &mut Findings,
    code: &mut Code,
) {
    code.clear();
    let scope = Scope::starting_at(BORROWED);
    let mut compiler = Compiler {
        definitions,
        vocabulary,
        source,
        findings,
        code,
        scope,
        procedure: None,
        row: None,
    };
    let value = match &statement.node {
        StatementKind::Show(expr) => compiler.result_of_statement(expr),
        _ => {
            compiler.statement(statement);
            compiler.constant(Value::Nothing)
        }
    };
    compiler.finish(value, statement.span);
}

/// Adds to one of the code's tables, and gives the index.
#[inline]
fn add<T>(table: &mut Vec<T>, entry: T) -> u32 {
    table.push(entry);
    (table.len() - 1) as u32
}

impl Compiler<'_> {
    #[inline]
    fn finish(&mut self, value: Slot, span: Span) {
        self.emit(Instruction::Return { value }, span);
        self.code.registers = self.scope.most_registers();
    }

    #[inline]
    fn emit(&mut self, instruction: Instruction, span: Span) -> u32 {
        self.code.spans.push(span);
        add(&mut self.code.instructions, instruction)
    }

    /// The index of the next instruction.
    fn here(&self) -> u32 {
        self.code.instructions.len() as u32
    }

    /// Makes `jumps` lead to the next instruction.
    fn land(&mut self, jumps: impl IntoIterator<Item = u32>) {
        let here = self.here();
        for jump in jumps {
            if let Some(target) = self.code.instructions[jump as usize].target_mut() {
                *target = here;
            }
        }
    }

    #[inline]
    fn constant(&mut self, value: Value) -> Slot {
        Slot::constant(add(&mut self.code.constants, value) as usize)
    }

    fn field(&mut self, name: &str) -> u32 {
        add(&mut self.code.tables.fields, FieldName { name: name.into(), hint: Default::default() })
    }

    #[inline]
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

    /// Emits the raising of a mistake.
    fn fail(&mut self, error: Error, span: Span) {
        let error = error.at(span);
        self.findings.mistake(&error, self.source);
        let mistake = add(&mut self.code.tables.mistakes, error.slip());
        self.emit(Instruction::Fail { mistake }, span);
    }

    fn variable(&mut self, name: &Name) -> Home {
        if let Some(register) = self.register_of(name.node) {
            return Home::Register(register);
        }
        let global = self.definitions.globals.slot(name.node);
        self.findings.variable(global, name.span, self.source);
        Home::Global(global)
    }

    /// A global that is used in a top-level loop is borrowed, and is then as fast as a local.
    fn register_of(&mut self, name: &str) -> Option<Slot> {
        if let Some(register) = self.scope.find(name) {
            return Some(Slot::variable(register));
        }
        let global = self.definitions.globals.slot(name);
        let borrowed = &mut self.code.tables.borrowed;
        let is_worth_it = self.procedure.is_none()
            && (self.scope.is_in_loop() || self.row.is_some())
            && self.definitions.globals.is_defined(global)
            && borrowed.len() < BORROWED;
        let known = borrowed.iter().position(|&other| other == global);
        known.or_else(|| is_worth_it.then(|| add(borrowed, global) as usize)).map(Slot::variable)
    }

    /// Whether `slot` is a variable that a procedure or a script could assign to.
    #[inline]
    fn is_borrowed(&self, slot: Slot) -> bool {
        !slot.is_constant() && slot.index() < self.code.tables.borrowed.len()
    }
}
