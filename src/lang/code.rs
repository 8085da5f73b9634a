//! The compiler's output, which the machine runs: instructions, and the tables they refer to.

use super::formula::Formula;
use super::instruction::{Instruction, Outlet};
use super::operand::{Operand, OperandRange, Slot};
use super::short::Short;
use super::value::{ColumnReader, Columns, Hint, Value, ops::Op};
use super::{ProcedureHeader, Signature};
use crate::error::{Error, Result};
use crate::text::source::{Source, Span};
use ecow::EcoString;
use hashbrown::HashTable;
use std::fmt;
use std::rc::Rc;
use std::sync::Arc;

/// The most globals that the loops of one top-level statement can borrow as registers.
pub(super) const BORROWED: usize = 64;

/// The top-level statements of a script, or the body of one procedure.
#[derive(Default)]
pub struct Code {
    pub(super) source: Option<Arc<Source>>,
    pub(super) header: Option<ProcedureHeader>,
    /// In a script, the first instruction of each statement. In a procedure, the instruction at
    /// which a call starts, indexed by how many optional arguments the call gives.
    pub(super) entries: Vec<u32>,
    /// In a procedure, the number of parameters, and the first instruction of a call that gives
    /// them all.
    pub(super) full_call: (u32, u32),
    /// In a procedure, how many of the first registers may still hold a value when it returns.
    pub(super) variables: usize,
    pub(super) mode: super::Mode,
    pub(super) registers: usize,
    pub(super) instructions: Vec<Instruction>,
    /// The short cut for each instruction. In a script, the vector ends with the last statement
    /// that has a loop.
    pub(super) short_cuts: Vec<Short>,
    /// For each instruction, the source text that its errors point at.
    pub(super) spans: Vec<Span>,
    pub(super) constants: Vec<Value>,
    /// A hash table of recent constants, so that a repeated constant is stored once. Each entry is
    /// a hash and an index into `constants`.
    pub(super) remembered: HashTable<(u32, u32)>,
    pub(super) operands: Vec<Operand>,
    pub(super) commands: Vec<Rc<Signature>>,
    pub(super) tables: Tables,
}

/// The other tables that instructions refer to by index.
#[derive(Default)]
pub(super) struct Tables {
    /// The globals that each statement borrows as its first registers, keyed by the statement's
    /// first instruction. Each entry is a global's slot and the span of a use of it.
    pub borrowed: foldhash::HashMap<u32, Vec<(u32, Span)>>,
    pub fields: Vec<FieldName>,
    pub shapes: Vec<Columns>,
    pub places: Vec<Place>,
    pub stages: Vec<StageWords>,
    pub streams: Vec<Rc<super::stream::StreamPlan>>,
    pub procedures: Vec<Rc<Code>>,
    pub errors: Vec<Error>,
    /// The span of each `test` block's name, including the blocks inside procedures.
    pub cases: Vec<Span>,
}

impl Code {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The id of the command that produces the statement's result, if a command does.
    pub fn last_command(&self, statement: usize) -> Option<u32> {
        let end =
            self.entries.get(statement + 1).map_or(self.instructions.len(), |&next| next as usize);
        match self.instructions[end - 1] {
            Instruction::Invoke { outlet: Outlet::End, command, .. } => {
                Some(self.commands[usize::from(command)].id)
            }
            _ => None,
        }
    }

    /// The instruction at which a call with `count` arguments starts. Fails if the procedure does
    /// not take that many.
    pub(super) fn start_of_call(&self, count: usize) -> Result<usize> {
        let Some(header) = &self.header else { return Ok(0) };
        match self.entries.get(count.wrapping_sub(header.required)) {
            Some(&start) => Ok(start as usize),
            None => header.accept(count).map(|()| 0),
        }
    }

    /// The ids of the commands that this code calls.
    pub fn command_ids(&self) -> impl Iterator<Item = u32> {
        self.commands.iter().map(|command| command.id)
    }

    pub fn cases(&self) -> &[Span] {
        &self.tables.cases
    }

    /// Empties the code, but keeps its buffers for reuse.
    pub fn clear(&mut self) {
        self.entries.clear();
        self.instructions.clear();
        self.short_cuts.clear();
        self.spans.clear();
        self.constants.clear();
        self.operands.clear();
        self.commands.clear();
        self.remembered.clear();
        let Tables { borrowed, fields, shapes, places, stages, streams, procedures, errors, cases } =
            &mut self.tables;
        borrowed.clear();
        fields.clear();
        shapes.clear();
        places.clear();
        stages.clear();
        streams.clear();
        procedures.clear();
        errors.clear();
        cases.clear();
        self.registers = 0;
    }

    pub(super) fn operands(&self, range: OperandRange) -> &[Operand] {
        &self.operands[range.start as usize..range.end as usize]
    }

    /// Attaches this code's source to `error`.
    pub(super) fn place(&self, error: Error) -> Error {
        match &self.source {
            Some(source) => error.within(source),
            None => error,
        }
    }
}

/// Lists each instruction with its source text, then the constants, operands and procedures.
impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let text = self.source.as_ref().map_or("", |source| &source.text);
        writeln!(f, "{}", self.header.as_ref().map_or("script".into(), ProcedureHeader::usage))?;
        for (index, (instruction, span)) in self.instructions.iter().zip(&self.spans).enumerate() {
            let line = text.get(span.range()).and_then(|it| it.lines().next()).unwrap_or_default();
            writeln!(f, "{index:>5}  {instruction:?}  # {}", crate::text::shortened(line, 40))?;
        }
        for (index, constant) in self.constants.iter().enumerate() {
            writeln!(f, "  k{index} = {}", constant.literal())?;
        }
        for (index, operand) in self.operands.iter().enumerate() {
            writeln!(f, "  operand {index} = {:?}", operand.slot)?;
        }
        self.tables.procedures.iter().try_for_each(|procedure| procedure.fmt(f))
    }
}

/// A field name that is written literally in a path, with a cache of where it was last found.
pub(super) struct FieldName {
    pub name: EcoString,
    pub hint: Hint,
}

impl FieldName {
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), hint: Hint::default() }
    }
}

/// A variable, or a part of one.
pub(super) struct Place {
    pub variable: Home,
    pub name: Span,
    pub steps: Vec<PathStep>,
    /// For each step, the source text that its errors point at.
    pub spans: Vec<Span>,
}

/// Where a variable is kept.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Home {
    Register(Slot),
    Global(u32),
}

#[derive(Clone, Copy)]
pub(super) enum PathStep {
    /// A literal field name, as an index into `Tables::fields`.
    Field(u32),
    Key(Slot),
}

/// What the machine needs to know about one `where` or `with`, including its bare words.
#[derive(Default)]
pub(super) struct StageWords {
    pub words: Vec<BareWord>,
    pub comparisons: Vec<Compared>,
    /// The columns whose cells the stage reads as numbers without naming a decimal mark.
    pub unmarked: Vec<(ColumnReader, Span)>,
    /// The range of the stage's instructions.
    pub extent: std::ops::Range<usize>,
    /// The part of `extent` that runs once for each row.
    pub each_row: std::ops::Range<usize>,
    /// The register that holds the rows.
    pub rows: usize,
    pub is_filter: bool,
    /// Whether this stage is inside another stage.
    pub is_nested: bool,
    /// Whether the expression has no side effects and gives the same result for rows with the same
    /// cells.
    pub is_pure: bool,
    pub formula: Option<Formula>,
}

pub(super) struct BareWord {
    pub column: ColumnReader,
    pub span: Span,
    pub role: WordRole,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum WordRole {
    Column,
    /// A bare word in a list, which is text. It is an error if a column has that name, since the
    /// writer may have meant the column.
    Item,
    /// A bare word given to a command in a nested pipeline, which is text. It is an error if a
    /// column has that name.
    Argument,
    /// A bare word in the list after `in`, which is text. It is an error if all such words name
    /// columns.
    Choice,
    Either,
}

/// A column that a stage compares with `==`, `!=` or `in`.
pub(super) struct Compared {
    pub column: ColumnReader,
    pub op: Op,
    pub other: Other,
    pub span: Span,
}

pub(super) enum Other {
    Column(ColumnReader),
    /// A constant, or the register of an invariant. See `Comparison::is_literal`.
    Value {
        slot: Slot,
        is_literal: bool,
    },
}
