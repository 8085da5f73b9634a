//! What the compiler makes and the machine runs: instructions, and the tables that they refer to.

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

/// How many globals the loops of a top-level statement can have as registers.
pub(super) const BORROWED: usize = 64;

/// The top-level statements of a script, or the body of one procedure.
#[derive(Default)]
pub struct Code {
    pub(super) source: Option<Arc<Source>>,
    pub(super) header: Option<ProcedureHeader>,
    /// The first instruction of each statement. In a procedure, the instruction at which a call starts,
    /// by how many of the defaults that call replaces.
    pub(super) entries: Vec<u32>,
    /// In a procedure, the number of its parameters, and the entry of a call that gives them all.
    pub(super) full_call: (u32, u32),
    /// In a procedure, how many of the first registers may still hold something when it returns.
    pub(super) variables: usize,
    pub(super) mode: super::Mode,
    pub(super) registers: usize,
    pub(super) instructions: Vec<Instruction>,
    /// One for each instruction, up to the end of the last statement that has a loop.
    pub(super) short_cuts: Vec<Short>,
    /// For each instruction, what its failure points at.
    pub(super) spans: Vec<Span>,
    pub(super) constants: Vec<Value>,
    /// The hash and the index of each recent constant, so that one which comes again is shared.
    pub(super) remembered: HashTable<(u32, u32)>,
    pub(super) operands: Vec<Operand>,
    pub(super) commands: Vec<Rc<Signature>>,
    pub(super) tables: Tables,
}

/// The rest of what instructions refer to by index.
#[derive(Default)]
pub(super) struct Tables {
    /// By the start of a statement, the globals that it keeps in its first registers.
    pub borrowed: foldhash::HashMap<u32, Vec<(u32, Span)>>,
    pub fields: Vec<FieldName>,
    pub shapes: Vec<Columns>,
    pub places: Vec<Place>,
    pub stages: Vec<StageWords>,
    pub streams: Vec<Rc<super::stream::StreamPlan>>,
    pub procedures: Vec<Rc<Code>>,
    pub errors: Vec<Error>,
    /// The name of each `test` block as it is written, also of those in procedures.
    pub cases: Vec<Span>,
}

impl Code {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The id of the command whose result is that of the statement, if there is one.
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

    /// Where a procedure starts that is given this many arguments.
    pub(super) fn start_of_call(&self, count: usize) -> Result<usize> {
        let Some(header) = &self.header else { return Ok(0) };
        match self.entries.get(count.wrapping_sub(header.required)) {
            Some(&start) => Ok(start as usize),
            None => header.accept(count).map(|()| 0),
        }
    }

    /// The commands that it calls.
    pub fn command_ids(&self) -> impl Iterator<Item = u32> {
        self.commands.iter().map(|command| command.id)
    }

    pub fn cases(&self) -> &[Span] {
        &self.tables.cases
    }

    /// Empties it, but reuses the buffers.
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

    /// `error`, placed in this code's source.
    pub(super) fn place(&self, error: Error) -> Error {
        match &self.source {
            Some(source) => error.within(source),
            None => error,
        }
    }
}

/// Each instruction with the text that it came from, then the constants, places and procedures.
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

/// A name that is spelt out in a path.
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
    /// For each step, what its failure points at.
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
    /// The name with this index in the table of fields.
    Field(u32),
    Key(Slot),
}

/// The bare words of one `where` or `with`.
#[derive(Default)]
pub(super) struct StageWords {
    pub words: Vec<BareWord>,
    pub comparisons: Vec<Compared>,
    /// Its instructions.
    pub extent: std::ops::Range<usize>,
    /// The register of the rows.
    pub rows: usize,
    pub is_filter: bool,
    /// Whether it stands inside another stage.
    pub is_nested: bool,
    /// Whether rows with the same cells get the same result, and working it out does nothing else.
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
    /// Text in a list, which must not be mistaken for a column.
    Item,
    /// Text that is given to a command in a pipeline, which must not be mistaken for a column.
    Argument,
    /// Text among the choices of an `in`, not all of which may be columns.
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
    /// A constant, or the register of an invariant. `is_literal` is as for `Comparison`.
    Value {
        slot: Slot,
        is_literal: bool,
    },
}
