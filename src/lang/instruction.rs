//! The machine's instructions, which work on numbered registers.
//!
//! Each call in progress has its own registers, for its variables and its intermediate values. An
//! instruction writes its result last, so a failure changes no variable.

use super::operand::{OperandRange, Slot};
use super::value::ops::Op;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Guard {
    /// A `try` block. A caught error's message goes to the guard's register.
    Try,
    /// An `expect-error` block. The guard's register holds the text that the message must contain.
    ExpectError,
    /// An `expect-exit` block. The guard's register holds the status that the block must exit with.
    ExpectExit,
    Transaction,
    /// A `test` block. The guard's register holds the test's name. The block is skipped if the host
    /// runs no tests.
    Case,
    /// A stream, opened by `OpenStream`. A failure in one of its stages may restart the stream.
    Stream,
}

/// Where a command's result goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outlet {
    Register,
    /// Into the register, in a `where` or `with`. If the command would refuse an unknown cell, the
    /// result is unknown instead.
    Cell,
    /// The result is shown, and ends a statement in a block.
    Show,
    /// The result ends a top-level statement.
    End,
}

/// How an assignment changes the value of its own target, between the `Take` and the `Store`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum InPlaceChange {
    /// The assignment only appends to the value.
    Grows,
    /// The assignment only appends if the value is text, and otherwise converts the value to text.
    GrowsText,
    /// One command removes parts of the value, or fails and leaves the value unchanged.
    Shrinks,
    /// Several steps change the value, and at least one removes parts.
    Other,
    /// The assignment passes the value to a procedure, or evaluates operands while the target is
    /// empty.
    Calls,
}

/// A `target` is the index of an instruction. `to`, `whole`, `list`, `first` and `state` are always
/// registers, and any other `Slot` may be a constant. `global`, `procedure` and similar fields are
/// indexes into their tables.
#[rustfmt::skip]
#[derive(Clone, Copy, Debug)]
pub(super) enum Instruction {
    /// `to = from`.
    Move { to: Slot, from: Slot },
    /// Empties `count` registers, starting at `first`.
    Clear { first: Slot, count: u32 },
    /// `to =` the variable `global`. Fails if the variable is not defined.
    GetGlobal { to: Slot, global: u32 },
    /// Defines the variable `global` as `from`. This is `let` at the top level.
    Declare { global: u32, from: Slot },
    /// `to =` the variable or the part of one that `place` names.
    Load { to: Slot, place: u32 },
    /// Assigns `value` to `place`. It records the change for any open transaction, and ends any
    /// `Take`.
    Store { place: u32, value: Slot },
    /// Empties `place` if it holds the same allocation as the register `value`, so that `change`
    /// can be made without a copy. `vm/taking.rs` says when this is allowed.
    Take { change: InPlaceChange, place: u32, value: Slot },
    /// `to =` the environment variable called `name`, or nothing.
    GetEnvironment { to: Slot, name: Slot },

    /// `to = a op b`. With `on_cells`, arithmetic on an unknown operand gives an unknown result.
    /// Without it, `+` grows the text, list or record in `a` in place, if `a` is `to` or a
    /// temporary.
    Binary { op: Op, on_cells: bool, to: Slot, a: Slot, b: Slot },

    /// Fails if `value`, which is about to be looked for in a range, is a number with a fraction.
    CheckWhole { value: Slot },

    /// Jumps forward to `target`.
    Jump { target: u32 },
    /// Jumps if `value` is `when`. It fails unless `value` is true or false.
    JumpIf { when: bool, value: Slot, target: u32 },
    /// Jumps if `a op b` is `when`.
    Compare { op: Op, when: bool, a: Slot, b: Slot, target: u32 },

    /// Jumps back to `target` for another turn of a `while`, or the next batch of a `for` over a
    /// stream. Every turn of a loop can be interrupted.
    Loop { target: u32 },
    /// Starts a loop over a range. The three registers from `state` are the counter, its last value
    /// and the loop's variable. Sets the variable, and jumps to `target` if the range is empty.
    RangeStart { state: Slot, target: u32 },
    /// If the counter in `state` is below its last value, increments it, sets the loop's variable
    /// and jumps back to `target`.
    RangeNext { state: Slot, target: u32 },
    /// Starts a loop over a list. The three registers from `state` are the list, the next index and
    /// the loop's variable. Sets the index, and jumps to the loop's `ListNext` at `target`.
    ListStart { state: Slot, target: u32 },
    /// If the list in `state` has another item, sets the variable to it and jumps back.
    ListNext { state: Slot, target: u32 },

    /// Prepares the loop of a `where` or `with` over the rows in `state`. It checks the bare words
    /// of `stage` against the rows' columns, and puts an empty list for the results in the register
    /// after the loop's variable. It then jumps to the loop at `target`, unless the stage's formula
    /// is worth trying.
    RowsStart { state: Slot, stage: u32, target: u32 },
    /// Evaluates the formula of `stage` on blocks of rows. If that succeeds, it jumps past the loop
    /// to `target`.
    ByColumn { state: Slot, stage: u32, target: u32 },
    /// `to =` the value, for the current row, of bare word number `word` in `stage`.
    GetCell { to: Slot, word: u32, stage: u32 },
    /// Keeps the current row of the `where` whose registers start at `state`.
    Keep { state: Slot },
    /// Fails if a comparison in `stage` has missed rows because of its column's type.
    CheckComparisons { stage: u32 },
    /// Replaces the rows in `state` with the rows that `stage` has kept.
    WhereEnd { state: Slot, stage: u32 },
    /// Adds the values that `stage` has collected to the rows in `state`, as the column `name`.
    WithEnd { state: Slot, stage: u32, name: Slot },

    /// Starts the stream of `plan` by running `command` on `arguments`, and opens a guard that
    /// `Leave` closes.
    OpenStream { command: u16, plan: u32, arguments: OperandRange },
    /// `to =` the next rows or the result of the innermost stream. It then continues at the
    /// instruction that `plan` gives for that kind of `StreamEvent`.
    NextBatch { to: Slot, plan: u32 },
    /// Precedes the `Invoke` of a stage. While the rows come in batches, it gives the batch to the
    /// stream's stage number `step`, and skips the `Invoke`.
    TakeBatch { step: u32 },
    /// Hands the stream the `rows` that have passed through its stages. It jumps back for the next
    /// batch, unless the stream returns the rows for the following code to use.
    Deliver { rows: Slot, plan: u32 },

    /// `to =` a list of `items`.
    NewList { to: Slot, items: OperandRange },
    /// `to =` a record with the field names of `shape`. The values are consecutive operands,
    /// starting at `first_operand`.
    NewRecord { to: Slot, shape: u32, first_operand: u32 },
    /// `to =` the `parts` joined as text. If the first part is `to` itself and holds text, that
    /// text grows in place.
    Concat { to: Slot, parts: OperandRange },
    /// Appends `item` to `list`. On failure, the list is unchanged.
    Append { list: Slot, item: Slot },
    /// `to = whole.key`.
    GetIndex { to: Slot, whole: Slot, key: Slot },
    /// `to = whole.field`.
    GetField { to: Slot, whole: Slot, field: u32 },
    /// Like `GetIndex`, but a plain `whole` is joined to the key with a dot, as in `"$name.csv"`.
    GetInText { to: Slot, whole: Slot, key: Slot },
    /// `whole.key = value`, outside any transaction.
    SetIndex { whole: Slot, key: Slot, value: Slot },
    /// `whole.field = value`, outside any transaction.
    SetField { whole: Slot, field: u32, value: Slot },

    /// Runs `command` on `arguments`, and sends its result to `outlet`, which may be the register
    /// `to`. A command that works in place has its first argument in `to`.
    Invoke { outlet: Outlet, command: u16, to: Slot, arguments: OperandRange },
    /// Reports the call that the next instruction makes. It is emitted only for `--trace`.
    Trace,
    /// Prints `value`, which ends a statement in a block.
    Show { value: Slot },
    /// Makes the code `body` the definition of `procedure`.
    Define { procedure: u32, body: u32 },
    /// Calls `procedure`. Its `count` arguments are in the registers starting at `first`, which
    /// become the procedure's first registers. The result is left in `first`. If `is_used`, it is
    /// an error for there to be no result.
    Call { is_used: bool, procedure: u32, first: Slot, count: u32 },
    /// Returns `value` from a procedure. Without `has_result`, `value` is `Nothing`.
    Return { has_result: bool, value: Slot },
    /// Ends a top-level statement with `value`, and empties the `registers` that the statement
    /// used.
    End { value: Slot, registers: u32 },

    /// Opens a block of the kind `guard`, which uses `register`. If the block catches a failure,
    /// the registers after `register` are emptied and execution continues at `target`.
    Enter { guard: Guard, register: Slot, target: u32 },
    /// Closes the innermost block that `Enter` has opened.
    Leave,
    /// Raises a failed assertion. The three registers from `first` hold its left and right sides,
    /// if it `has_sides`, and its message, if it `has_message`.
    FailAssertion { has_sides: bool, has_message: bool, first: Slot },
    /// Fails with `error`, which the resolver or the compiler has made.
    Fail { error: u32 },
}

const _: () = assert!(size_of::<Instruction>() == 16);

impl Instruction {
    pub fn target_mut(&mut self) -> Option<&mut u32> {
        match self {
            Self::Jump { target }
            | Self::JumpIf { target, .. }
            | Self::Compare { target, .. }
            | Self::RangeStart { target, .. }
            | Self::ListStart { target, .. }
            | Self::RowsStart { target, .. }
            | Self::ByColumn { target, .. }
            | Self::Enter { target, .. } => Some(target),
            _ => None,
        }
    }
}
