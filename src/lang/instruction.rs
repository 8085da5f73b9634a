//! What the machine can do, on numbered registers.
//!
//! Each call in progress has registers of its own, for its variables and for the values that it
//! has worked out so far. An instruction writes its result last, so a failure changes no variable.

use super::operand::{OperandRange, Slot};
use super::value::ops::{Op, Orders};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Guard {
    /// The message goes to the guard's register.
    Try,
    /// The guard's register holds the text that the message must have.
    ExpectError,
    Transaction,
    /// The guard's register holds its name. If the host runs no cases, the block is jumped over.
    Case,
}

/// Where a command's result goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outlet {
    Register,
    /// The same, but an unknown cell that the command would refuse makes the result unknown.
    Cell,
    /// It ends a statement in a block.
    Show,
    /// It ends a top-level statement.
    End,
}

/// What an assignment does to the value of its own target, from a `Release` to the `Store`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Change {
    /// It only adds at the end.
    Grows,
    /// The same, if the value is text.
    GrowsText,
    /// One command takes parts away, or fails and leaves it as it was.
    Shrinks,
    Other,
    /// It hands the value to a procedure.
    Calls,
}

/// A `target` is the index of an instruction. `to` is always a register, and so are the operands
/// of arithmetic, of `Compare`, and those called `whole`; the others may be constants.
#[rustfmt::skip]
#[derive(Clone, Copy, Debug)]
pub(super) enum Instruction {
    Move { to: Slot, from: Slot },
    /// Lets go of what some registers hold.
    Clear { first: Slot, count: u32 },
    GetGlobal { to: Slot, global: u32 },
    /// `let` at the top level.
    Declare { global: u32, from: Slot },
    Load { to: Slot, place: u32 },
    Store { place: u32, value: Slot },
    /// Empties `place` if it holds the very `value`, which can then be changed without a copy.
    Release { change: Change, place: u32, value: Slot },
    GetEnvironment { to: Slot, name: Slot },

    Add { to: Slot, a: Slot, b: Slot },
    Subtract { to: Slot, a: Slot, b: Slot },
    Multiply { to: Slot, a: Slot, b: Slot },
    Divide { to: Slot, a: Slot, b: Slot },
    Remainder { to: Slot, a: Slot, b: Slot },
    AddInt { to: Slot, a: Slot, b: i32 },
    MultiplyInt { to: Slot, a: Slot, b: i32 },
    SubtractInt { to: Slot, a: Slot, b: i32 },
    DivideInt { to: Slot, a: Slot, b: i32 },
    RemainderInt { to: Slot, a: Slot, b: i32 },
    /// Any other operator, on values or on the cells of a table.
    Binary { op: Op, on_cells: bool, to: Slot, a: Slot, b: Slot },

    Jump { target: u32 },
    /// Jumps if `value` is `when`; it must be true or false.
    JumpIf { when: bool, value: Slot, target: u32 },
    /// Jumps if `a op b` is `when`.
    CompareAny { op: Op, when: bool, a: Slot, b: Slot, target: u32 },
    /// The same, where integers are likely. They jump if their order is among `orders`.
    Compare { op: Op, when: bool, orders: Orders, a: Slot, b: Slot, target: u32 },
    CompareInt { op: Op, when: bool, orders: Orders, a: Slot, b: i32, target: u32 },

    /// Jumps back for another turn of a `while`.
    Loop { target: u32 },
    /// The registers from `state` are the count, its last value, and the loop's variable. This
    /// jumps past an empty range, and `RangeNext` jumps back while there is more.
    RangeStart { state: Slot, target: u32 },
    RangeNext { state: Slot, target: u32 },
    /// The registers from `state` are the list, the next index, and the loop's variable. This
    /// jumps to the loop's `ListNext`, which jumps back while there is more.
    ListStart { state: Slot, target: u32 },
    ListNext { state: Slot, target: u32 },
    /// Before a loop over the rows in `state`: checks the words of `stage` against their columns,
    /// and empties the register after the loop's variable, to `Collect` in. It jumps unless the
    /// stage's formula is worth trying.
    RowsStart { state: Slot, stage: u32, target: u32 },
    /// Does the loop's work a column at a time and jumps past it, if it can.
    ByColumn { state: Slot, stage: u32, target: u32 },
    GetCell { to: Slot, word: u32, stage: u32 },
    Collect { state: Slot, item: Slot },
    /// Collects the present row.
    Keep { state: Slot },
    /// Leaves in `state` the rows that were collected.
    WhereEnd { state: Slot, stage: u32 },
    /// Leaves in `state` its rows, with what was collected as the column called `name`.
    WithEnd { state: Slot, stage: u32, name: Slot },

    NewList { to: Slot, items: OperandRange },
    /// There is an operand for each name of the shape.
    NewRecord { to: Slot, shape: u32, first_operand: u32 },
    Concat { to: Slot, parts: OperandRange },
    GetIndex { to: Slot, whole: Slot, key: Slot },
    GetField { to: Slot, whole: Slot, field: u32 },
    /// In text, a path ends where it reaches a plain value, as in `"$name.csv"`.
    GetInText { to: Slot, whole: Slot, key: Slot },
    SetIndex { whole: Slot, key: Slot, value: Slot },
    SetField { whole: Slot, field: u32, value: Slot },

    /// Runs a command. One that works in place has its first argument in `to`.
    Invoke { outlet: Outlet, command: u16, to: Slot, arguments: OperandRange },
    Trace,
    Show { value: Slot },
    Define { procedure: u32, body: u32 },
    /// The arguments are in the registers from `first`, which become the procedure's own. The
    /// result is left in `first`.
    Call { is_used: bool, procedure: u32, first: Slot, count: u32 },
    Return { has_result: bool, value: Slot },
    /// Ends a top-level statement, which has used this many registers.
    End { value: Slot, registers: u32 },

    /// Opens a block whose failure matters. A caught one goes on at `target`, and empties
    /// the registers from `register` on.
    Enter { guard: Guard, register: Slot, target: u32 },
    /// Closes the innermost such block.
    Leave,
    /// The registers from `first` are an assertion's left side, right side and message.
    FailAssertion { has_sides: bool, has_message: bool, first: Slot },
    Fail { error: u32 },
}

const _: () = assert!(size_of::<Instruction>() == 16);

impl Instruction {
    pub fn target_mut(&mut self) -> Option<&mut u32> {
        match self {
            Self::Jump { target }
            | Self::JumpIf { target, .. }
            | Self::CompareAny { target, .. }
            | Self::Compare { target, .. }
            | Self::CompareInt { target, .. }
            | Self::RangeStart { target, .. }
            | Self::ListStart { target, .. }
            | Self::RowsStart { target, .. }
            | Self::ByColumn { target, .. }
            | Self::Enter { target, .. } => Some(target),
            _ => None,
        }
    }
}
