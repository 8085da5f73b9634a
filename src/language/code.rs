//! What the compiler makes and the machine runs: instructions on numbered registers.
//!
//! Each call in progress has registers of its own, for its variables and for the values that it
//! has worked out so far. An instruction writes its result last, so a failure changes no variable.

use super::Signature;
use super::doubt::Doubt;
use super::value::ops::{Op, Orders};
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
    pub(super) calls: Vec<Call>,
    pub(super) tables: Tables,
    /// The command whose result is that of this top-level statement, if there is one.
    pub(super) last_command: Option<usize>,
}

/// The rest of what instructions refer to by index.
#[derive(Default)]
pub(super) struct Tables {
    /// The slots of the globals that a top-level statement keeps in its first registers.
    pub borrowed: Vec<u32>,
    pub fields: Vec<Field>,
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
    pub(super) fn operands(&self, run: Run) -> &[Operand] {
        &self.operands[run.start as usize..run.end as usize]
    }
}

/// Where an instruction finds a value, or puts one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Slot(u32);

impl Slot {
    const CONSTANT: u32 = 1 << 31;
    const TEMPORARY: u32 = 1 << 30;

    /// A register whose value is still needed after it is read.
    pub fn variable(register: usize) -> Self {
        Self(register as u32)
    }

    /// A register that is read once. Reading empties it, or it would go on sharing a list that
    /// could otherwise be changed in place.
    pub fn temporary(register: usize) -> Self {
        Self(register as u32 | Self::TEMPORARY)
    }

    pub fn constant(index: usize) -> Self {
        Self(index as u32 | Self::CONSTANT)
    }

    #[inline]
    pub fn index(self) -> usize {
        (self.0 & !(Self::CONSTANT | Self::TEMPORARY)) as usize
    }

    #[inline]
    pub fn is_constant(self) -> bool {
        self.0 & Self::CONSTANT != 0
    }

    #[inline]
    pub fn is_temporary(self) -> bool {
        self.0 & Self::TEMPORARY != 0
    }

    /// The same register, to be read without emptying it.
    pub fn kept(self) -> Self {
        Self(self.0 & !Self::TEMPORARY)
    }

    /// The register that is `count` further on.
    #[inline]
    pub fn after(self, count: u32) -> Self {
        Self(self.0.wrapping_add(count))
    }
}

/// One of the values of an instruction that takes any number of them.
#[derive(Clone, Copy)]
pub(super) struct Operand {
    pub slot: Slot,
    /// For a command, the index of the parameter.
    pub param: u32,
    pub span: Span,
}

/// A range of `Code::operands`.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub start: u32,
    pub end: u32,
}

pub(super) struct Call {
    pub command: Rc<Signature>,
    pub arguments: Run,
    /// The place that the result is bound for, if that may hold the first argument.
    pub place: Option<u32>,
}

/// A name that is spelt out in a path or a `where`.
pub(super) struct Field {
    pub name: EcoString,
    pub hint: Hint,
}

impl Field {
    /// Where `whole` keeps it, if that is a record with such a field.
    #[inline]
    pub fn slot_in(&self, whole: &Value) -> Option<usize> {
        let Value::Record(record) = whole else { return None };
        record.columns().slot_by_hint(&self.name, &self.hint)
    }
}

/// The left side of an assignment.
pub(super) struct Place {
    pub variable: Variable,
    pub name: Span,
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy)]
pub(super) enum Variable {
    Register(Slot),
    Global(u32),
}

#[derive(Clone, Copy)]
pub(super) enum Step {
    Field(u32),
    Key(Slot),
}

/// How `Grow` adds to a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Growth {
    /// As `+` does.
    Add,
    /// The same, with what `Gather` has put by, which may be nothing.
    Gathered,
    /// As `"$value$more"` does.
    Text,
    Append,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Guard {
    /// The message goes to the guard's register.
    Try,
    /// The guard's register holds the text that the message must have.
    ExpectError,
    Transaction,
    /// The guard's register holds its name. If the host runs no cases, the block is jumped over.
    Case,
}

/// A `target` is the index of an instruction. `to` is always a register, and so are the operands
/// of arithmetic, of `Compare`, and those called `whole`; the others may be constants.
#[derive(Clone, Copy)]
pub(super) enum Instruction {
    Move {
        to: Slot,
        from: Slot,
    },
    /// Lets go of what some registers hold.
    Clear {
        first: Slot,
        count: u32,
    },
    Global {
        to: Slot,
        global: u32,
    },
    /// `let` at the top level.
    DefineGlobal {
        global: u32,
        from: Slot,
    },
    SetGlobal {
        global: u32,
        from: Slot,
    },
    Environment {
        to: Slot,
        name: Slot,
    },

    Add {
        to: Slot,
        a: Slot,
        b: Slot,
    },
    Subtract {
        to: Slot,
        a: Slot,
        b: Slot,
    },
    Multiply {
        to: Slot,
        a: Slot,
        b: Slot,
    },
    Divide {
        to: Slot,
        a: Slot,
        b: Slot,
    },
    Remainder {
        to: Slot,
        a: Slot,
        b: Slot,
    },
    AddInt {
        to: Slot,
        a: Slot,
        b: i32,
    },
    SubtractInt {
        to: Slot,
        a: Slot,
        b: i32,
    },
    MultiplyInt {
        to: Slot,
        a: Slot,
        b: i32,
    },
    DivideInt {
        to: Slot,
        a: Slot,
        b: i32,
    },
    RemainderInt {
        to: Slot,
        a: Slot,
        b: i32,
    },
    /// Any operator, on values or on the cells of a table.
    Apply {
        op: Op,
        on_cells: bool,
        to: Slot,
        a: Slot,
        b: Slot,
    },

    Jump {
        target: u32,
    },
    /// Jumps if `value` is `when`; it must be true or false.
    Test {
        when: bool,
        value: Slot,
        target: u32,
    },
    /// Jumps if `a op b` is `when`.
    Holds {
        op: Op,
        when: bool,
        a: Slot,
        b: Slot,
        target: u32,
    },
    /// The same, where integers are likely. They jump if their order is among `orders`.
    Compare {
        op: Op,
        when: bool,
        orders: Orders,
        a: Slot,
        b: Slot,
        target: u32,
    },
    CompareInt {
        op: Op,
        when: bool,
        orders: Orders,
        a: Slot,
        b: i32,
        target: u32,
    },

    /// Jumps back for another turn of a `while`.
    Repeat {
        target: u32,
    },
    /// The registers from `state` are the count, its last value, and the loop's variable. This
    /// jumps past an empty range, and `RangeNext` jumps back while there is more.
    RangeStart {
        state: Slot,
        target: u32,
    },
    RangeNext {
        state: Slot,
        target: u32,
    },
    /// The registers from `state` are the list, the next index, and the loop's variable. This
    /// jumps to the loop's `ListNext`, which jumps back while there is more.
    ListStart {
        state: Slot,
        target: u32,
    },
    ListNext {
        state: Slot,
        target: u32,
    },
    /// Before a loop over the rows in `state`: fails unless they have the `columns` that the loop
    /// names, and empties the register after the loop's variable, which collects the result.
    RowsStart {
        state: Slot,
        columns: Run,
    },
    RowsEnd {
        to: Slot,
        state: Slot,
    },
    /// Like `RowsEnd`, where the loop has collected the cells of the column called `name`.
    ColumnEnd {
        to: Slot,
        state: Slot,
        name: Slot,
    },
    /// Warns if `value` bears the doubt out. It leaves `value` where it is.
    Doubt {
        value: Slot,
        doubt: u32,
    },
    /// A cell of `row`. If there is no such column, `to` is left alone or else set to nothing.
    Cell {
        is_optional: bool,
        to: Slot,
        row: Slot,
        field: u32,
    },

    List {
        to: Slot,
        items: Run,
    },
    /// There is an operand for each name of the shape.
    Record {
        to: Slot,
        shape: u32,
        first_operand: u32,
    },
    Text {
        to: Slot,
        parts: Run,
    },
    Index {
        to: Slot,
        whole: Slot,
        key: Slot,
    },
    Field {
        to: Slot,
        whole: Slot,
        field: u32,
    },
    /// The next `count` instructions read along one path. If they can all be done without holding
    /// the parts between, this does so and skips them.
    Path {
        count: u32,
    },
    /// In text, a path ends where it reaches a plain value, as in `"$name.csv"`.
    IndexInText {
        to: Slot,
        whole: Slot,
        key: Slot,
    },
    SetIndex {
        whole: Slot,
        key: Slot,
        value: Slot,
    },
    SetField {
        whole: Slot,
        field: u32,
        value: Slot,
    },
    Store {
        place: u32,
        value: Slot,
    },
    Append {
        list: Slot,
        item: Slot,
    },
    /// Adds to `value`, which is bound for `place`. If it came from there, it is not copied.
    Grow {
        growth: Growth,
        value: Slot,
        more: Slot,
        place: u32,
    },
    /// Adds to `sum`, except that text and lists are put by in the next register for `Grow`.
    Gather {
        sum: Slot,
        more: Slot,
    },

    /// If `list` is one, gives its length and skips the next instruction, which is the `Invoke`.
    Length {
        to: Slot,
        list: Slot,
    },
    Invoke {
        to: Slot,
        call: u32,
    },
    /// Invokes a command and shows its result.
    Perform {
        call: u32,
    },
    Show {
        value: Slot,
    },
    Define {
        procedure: u32,
        body: u32,
    },
    /// Fails unless the procedure is defined. `second` is the word after its name.
    Require {
        procedure: u32,
        second: Slot,
    },
    /// The arguments are in the registers from `first`, which become the procedure's own. The
    /// result is left in `first`.
    Call {
        procedure: u32,
        first: Slot,
        count: u32,
    },
    Return {
        value: Slot,
    },

    /// Opens a block whose failure matters. A caught one goes on at `target`, and empties
    /// the registers from `register` on.
    Enter {
        guard: Guard,
        register: Slot,
        target: u32,
    },
    /// Closes the innermost such block.
    Leave,
    /// Fails an `assert`. The registers from `first` are its left side, right side and message.
    Refute {
        has_sides: bool,
        has_message: bool,
        first: Slot,
    },
    /// A mistake found while compiling. It is raised only if reached, so that it can be caught.
    Fail {
        mistake: u32,
    },
}

const _: () = assert!(size_of::<Instruction>() == 16);

impl Instruction {
    pub fn target_mut(&mut self) -> Option<&mut u32> {
        match self {
            Self::Jump { target }
            | Self::Test { target, .. }
            | Self::Holds { target, .. }
            | Self::Compare { target, .. }
            | Self::CompareInt { target, .. }
            | Self::RangeStart { target, .. }
            | Self::ListStart { target, .. }
            | Self::Enter { target, .. } => Some(target),
            _ => None,
        }
    }
}
