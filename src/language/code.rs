//! What the compiler makes and the machine runs: instructions, and the tables that they refer to.

use super::Signature;
use super::doubt::Doubt;
use super::instruction::Instruction;
use super::operand::{Operand, OperandRange, Slot};
use super::value::{Columns, Hint, Value};
use crate::error::Error;
use crate::source::{Source, Span};
use ecow::EcoString;
use std::rc::Rc;

/// How many globals the loops of a top-level statement can have as registers.
pub(super) const BORROWED: usize = 64;

/// One top-level statement, or the body of one procedure.
#[derive(Default)]
pub struct Code {
    pub(super) procedure: Option<Procedure>,
    pub(super) registers: usize,
    /// The first register that is not kept for borrowed globals. The result is left in it.
    pub(super) first_register: usize,
    pub(super) instructions: Vec<Instruction>,
    /// For each instruction, what its failure points at.
    pub(super) spans: Vec<Span>,
    pub(super) constants: Vec<Value>,
    pub(super) operands: Vec<Operand>,
    pub(super) calls: Vec<Invocation>,
    pub(super) tables: Tables,
    /// The command whose result is that of this top-level statement, if there is one.
    pub(super) last_command: Option<usize>,
}

/// The rest of what instructions refer to by index.
#[derive(Default)]
pub(super) struct Tables {
    /// The slots of the globals that a top-level statement keeps in its first registers.
    pub borrowed: Vec<u32>,
    pub fields: Vec<FieldName>,
    pub shapes: Vec<Columns>,
    pub places: Vec<Place>,
    pub procedures: Vec<Rc<Code>>,
    pub mistakes: Vec<Error>,
    pub doubts: Vec<Doubt>,
    /// For placing a warning or a case's failure, which do not leave the code as errors do.
    pub source: Option<Rc<Source>>,
}

pub(super) struct Procedure {
    pub name: String,
    /// Their values are in its first registers.
    pub parameters: Vec<String>,
    pub source: Rc<Source>,
}

impl Code {
    /// The id of the command whose result is that of this statement, if there is one.
    pub fn last_command(&self) -> Option<usize> {
        self.last_command
    }

    /// Keeps the room for the next statement.
    #[inline]
    pub(super) fn clear(&mut self) {
        self.instructions.clear();
        self.spans.clear();
        self.constants.clear();
        self.operands.clear();
        self.calls.clear();
        let Tables { borrowed, fields, shapes, places, procedures, mistakes, doubts, source } =
            &mut self.tables;
        if borrowed.len()
            + fields.len()
            + shapes.len()
            + places.len()
            + procedures.len()
            + mistakes.len()
            + doubts.len()
            + usize::from(source.is_some())
            > 0
        {
            self.tables = Tables::default();
        }
        self.first_register = BORROWED;
        self.last_command = None;
    }

    #[inline]
    pub(super) fn operands(&self, run: OperandRange) -> &[Operand] {
        &self.operands[run.start as usize..run.end as usize]
    }
}

/// A call of a command.
pub(super) struct Invocation {
    pub command: Rc<Signature>,
    pub arguments: OperandRange,
    /// The place that the result is bound for, if that may hold the first argument.
    pub place: Option<u32>,
}

/// A name that is spelt out in a path or a `where`.
pub(super) struct FieldName {
    pub name: EcoString,
    pub hint: Hint,
}

impl FieldName {
    /// Where `whole` keeps it, if that is a record with such a field.
    #[inline]
    pub fn slot_in(&self, whole: &Value) -> Option<usize> {
        let Value::Record(record) = whole else { return None };
        record.columns().slot_by_hint(&self.name, &self.hint)
    }
}

/// The left side of an assignment.
pub(super) struct Place {
    pub variable: Home,
    pub name: Span,
    pub steps: Vec<PathStep>,
}

/// Where a variable is kept.
#[derive(Clone, Copy)]
pub(super) enum Home {
    Register(Slot),
    Global(u32),
}

#[derive(Clone, Copy)]
pub(super) enum PathStep {
    Field(u32),
    Key(Slot),
}
