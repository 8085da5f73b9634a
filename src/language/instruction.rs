//! What the machine can do, on numbered registers.
//!
//! Each call in progress has registers of its own, for its variables and for the values that it
//! has worked out so far. An instruction writes its result last, so a failure changes no variable.

use super::operand::{OperandRange, Slot};
use super::value::ops::{Op, Orders};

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
        columns: OperandRange,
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
        items: OperandRange,
    },
    /// There is an operand for each name of the shape.
    Record {
        to: Slot,
        shape: u32,
        first_operand: u32,
    },
    Text {
        to: Slot,
        parts: OperandRange,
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
