//! What the machine can do, on numbered registers.
//!
//! Each call in progress has registers of its own, for its variables and for the values that it
//! has worked out so far. An instruction writes its result last, so a failure changes no variable.

use super::operand::{OperandRange, Slot};
use super::value::ops::Op;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Guard {
    /// The message goes to the guard's register.
    Try,
    /// The guard's register holds the text that the message must have.
    ExpectError,
    /// The guard's register holds the status that the block must end with.
    ExpectExit,
    Transaction,
    /// The guard's register holds its name. If the host runs no cases, the block is jumped over.
    Case,
    /// `OpenStream` opens it. A failure among the stages may make the stream start again.
    Stream,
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

/// What an assignment does to the value of its own target, from a `Take` to the `Store`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum InPlaceChange {
    /// It only adds at the end.
    Grows,
    /// It only adds at the end if the value is text, and otherwise makes text of it.
    GrowsText,
    /// One command takes parts away, or fails and leaves the value as it was.
    Shrinks,
    /// Several commands change it.
    Other,
    /// It hands the value to a procedure, or works out operands while the value is out of its place.
    Calls,
}

/// A `target` is the index of an instruction. `to` is always a register, and so are `whole`, `list`,
/// `first` and `state`. Any other `Slot` may be a constant. `global`, `procedure` and the like are indexes of their tables.
#[rustfmt::skip]
#[derive(Clone, Copy, Debug)]
pub(super) enum Instruction {
    /// `to = from`.
    Move { to: Slot, from: Slot },
    /// Lets go of what `count` registers from `first` on hold.
    Clear { first: Slot, count: u32 },
    /// `to =` the variable `global`. It fails if that is not defined.
    GetGlobal { to: Slot, global: u32 },
    /// Defines the variable `global` as `from`. This is `let` at the top level.
    Declare { global: u32, from: Slot },
    /// `to =` the variable or the part of one that `place` names.
    Load { to: Slot, place: u32 },
    /// Assigns `value` to `place`. It tells any open transaction, and ends any `Take`.
    Store { place: u32, value: Slot },
    /// Empties `place` if it holds the very value that is in the register `value`, which can then undergo
    /// `change` without a copy. `vm/taking.rs` has the rule.
    Take { change: InPlaceChange, place: u32, value: Slot },
    /// `to =` the environment variable called `name`, or nothing.
    GetEnvironment { to: Slot, name: Slot },

    /// `to = a op b`. With `on_cells`, an unknown operand gives an unknown result. Otherwise `+` makes text,
    /// a list or a record in `a` grow in place, if `a` is `to` or a temporary.
    Binary { op: Op, on_cells: bool, to: Slot, a: Slot, b: Slot },

    /// Fails if `value`, which is about to be looked for in a range, is a number with a fraction.
    CheckWhole { value: Slot },

    /// Goes on at `target`, which is further on.
    Jump { target: u32 },
    /// Jumps if `value` is `when`. It fails unless `value` is true or false.
    JumpIf { when: bool, value: Slot, target: u32 },
    /// Jumps if `a op b` is `when`.
    Compare { op: Op, when: bool, a: Slot, b: Slot, target: u32 },

    /// Jumps back to `target` for another turn of a `while`. Every turn of a loop can be interrupted.
    Loop { target: u32 },
    /// Starts a loop whose registers from `state` on are the count, its last value and the loop's
    /// variable. It sets the variable, and jumps to `target` if the range is empty.
    RangeStart { state: Slot, target: u32 },
    /// If the count in `state` is below its last value, adds one, sets the variable and jumps back.
    RangeNext { state: Slot, target: u32 },
    /// Starts a loop whose registers from `state` on are the list, the next index and the loop's variable.
    /// It sets the index, and jumps to the loop's `ListNext` at `target`.
    ListStart { state: Slot, target: u32 },
    /// If the list in `state` has another item, sets the variable to it and jumps back.
    ListNext { state: Slot, target: u32 },

    /// Comes before the loop of a `where` or `with` over the rows in `state`. It checks the words of `stage`
    /// against their columns, and puts an empty list to collect in after the loop's variable. It jumps to
    /// the loop at `target`, unless the stage's formula is worth trying.
    RowsStart { state: Slot, stage: u32, target: u32 },
    /// Works out the formula of `stage` a block of rows at a time, and if that succeeds, jumps past the loop.
    ByColumn { state: Slot, stage: u32, target: u32 },
    /// `to =` what the bare word with the index `word` in `stage` means for the present row.
    GetCell { to: Slot, word: u32, stage: u32 },
    /// Collects the present row of the `where` whose registers start at `state`.
    Keep { state: Slot },
    /// Fails if one of the comparisons of `stage` has missed rows for the type of its column.
    CheckComparisons { stage: u32 },
    /// Leaves in `state` the rows that `stage` has collected.
    WhereEnd { state: Slot, stage: u32 },
    /// Leaves in `state` its rows, with what `stage` has collected as the column called `name`.
    WithEnd { state: Slot, stage: u32, name: Slot },

    /// Starts the stream of `plan` by running `command` on `arguments`, and opens a guard that `Leave` closes.
    OpenStream { command: u16, plan: u32, arguments: OperandRange },
    /// `to =` what the innermost stream has next. It goes on at the place in `plan` that is for that.
    NextBatch { to: Slot, plan: u32 },
    /// Stands before the `Invoke` of a stage. While the rows come in batches, it gives the batch to the stream's
    /// stage at `step`, and skips the `Invoke`.
    TakeBatch { step: u32 },
    /// Hands the stream the `rows` that have come through its stages. It jumps back for the next batch, unless
    /// the stream gives the rows back to be used.
    Deliver { rows: Slot, plan: u32 },

    /// `to =` a list of `items`.
    NewList { to: Slot, items: OperandRange },
    /// `to =` a record with the names of `shape`, and an operand for each from `first_operand` on.
    NewRecord { to: Slot, shape: u32, first_operand: u32 },
    /// `to =` the text of all the `parts`. If the first is `to` itself and is text, it grows in place.
    Concat { to: Slot, parts: OperandRange },
    /// Adds `item` at the end of `list`, or fails and leaves that as it was.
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

    /// Runs `command` on `arguments`, and sends its result to `outlet`, which may be the register `to`. A
    /// command that works in place has its first argument in `to`.
    Invoke { outlet: Outlet, command: u16, to: Slot, arguments: OperandRange },
    /// Reports the call that the next instruction makes. It is emitted only for `--trace`.
    Trace,
    /// Prints `value`, which ends a statement in a block.
    Show { value: Slot },
    /// Makes the code `body` the definition of `procedure`.
    Define { procedure: u32, body: u32 },
    /// Calls `procedure`. Its `count` arguments are in the registers from `first` on, which become its own,
    /// and its result is left in `first`. If `is_used`, it is an error for there to be no result.
    Call { is_used: bool, procedure: u32, first: Slot, count: u32 },
    /// Ends a procedure with `value`, which is nothing unless it `has_result`.
    Return { has_result: bool, value: Slot },
    /// Ends a top-level statement with `value`, and lets go of the `registers` that it has used.
    End { value: Slot, registers: u32 },

    /// Opens a block of the kind `guard`, which uses `register`. A failure that the block catches empties
    /// the registers after that one, and goes on at `target`.
    Enter { guard: Guard, register: Slot, target: u32 },
    /// Closes the innermost block that `Enter` has opened.
    Leave,
    /// Fails as an assertion. The registers from `first` on are its left side and its right side, if it
    /// `has_sides`, and its message, if it `has_message`.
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
