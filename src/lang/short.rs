//! Short cuts: fast forms of instructions, which `vm/quick.rs` runs in loops and procedures.
//!
//! A short cut has the same index as its instruction, and covers only the commonest case, such as
//! two integers. In any other case it does nothing, and the instruction runs. So no short cut
//! raises an error, and plain mode can do without them. Facts that the instruction checks on every
//! run, such as which operands are constants, are settled once when the short cut is chosen.

use super::value::ops::Op;

/// The number of a register. An instruction that uses a register above 255 has no short cut. In
/// return, no short cut needs a bounds check.
pub(super) type Register = u8;

/// The variable at the start of a path.
#[derive(Clone, Copy, Debug)]
pub(super) enum Root {
    Register(Register),
    Global(u16),
}

/// One step of a path.
#[derive(Clone, Copy, Debug)]
pub(super) enum ShortStep {
    Key(Register),
    Field(u16),
    Index(u16),
}

/// A value that is stored or returned.
#[derive(Clone, Copy, Debug)]
pub(super) enum ShortValue {
    Register(Register),
    Constant(u16),
}

/// Each operand means the same as in the instruction. `spends` says that the register being read is
/// a temporary, which must be emptied.
#[rustfmt::skip]
#[derive(Clone, Copy, Debug)]
pub(super) enum Short {
    /// The instruction has no short cut.
    None,
    Copy { to: Register, from: ShortValue },
    /// `Move` from a temporary.
    Move { to: Register, from: Register },
    SetInt { to: Register, int: i64 },
    GetGlobal { to: Register, global: u16 },
    GetIndex { to: Register, whole: Register, key: Register },
    GetField { spends: bool, to: Register, whole: Register, field: u16 },
    /// `Load`, for a path of one step or of two.
    Load1 { to: Register, root: Root, part: ShortStep },
    Load2 { to: Register, root: Root, parts: [ShortStep; 2] },
    /// `SetIndex` and `SetField`, where one plain value replaces another.
    SetIndex { whole: Register, key: Register, value: ShortValue },
    SetField { whole: Register, field: u16, value: ShortValue },
    /// `Store`, where one plain value replaces another. The digit is the number of steps in the
    /// path.
    Store0 { root: Root, value: ShortValue },
    Store1 { root: Root, part: ShortStep, value: ShortValue },
    Store2 { value: Register, root: Root, parts: [ShortStep; 2] },
    /// `Take`, which has nothing to do if the value is plain.
    Take { value: Register },
    /// `Append`, for a plain item.
    Append { list: Register, item: ShortValue },

    /// `Binary`, for numbers in two registers.
    Add { to: Register, a: Register, b: Register },
    Subtract { to: Register, a: Register, b: Register },
    Multiply { to: Register, a: Register, b: Register },
    Divide { to: Register, a: Register, b: Register },
    Remainder { to: Register, a: Register, b: Register },
    /// `Binary`, for a number and a constant integer. A divisor is above zero.
    AddInt { to: Register, a: Register, b: i64 },
    MultiplyInt { to: Register, a: Register, b: i64 },
    DivideInt { to: Register, a: Register, b: u32 },
    RemainderInt { to: Register, a: Register, b: u32 },
    /// Division and remainder by a power of two. A shift or a mask takes a tenth of the time of a
    /// division.
    DivideByPower { to: Register, a: Register, power: u8 },
    RemainderByPower { to: Register, a: Register, mask: i64 },
    /// `Binary`, for a number and a constant decimal.
    MultiplyDecimal { to: Register, a: Register, places: u8, digits: i64 },
    /// `Binary`, for any other two numbers.
    Arithmetic { op: Op, to: Register, a: ShortValue, b: ShortValue },

    Jump { target: u32 },
    JumpIf { when: bool, value: Register, target: u32 },
    /// `Compare`, for integers in two registers. Each jumps if the relation that it names is true.
    Less { a: Register, b: Register, target: u32 },
    LessOrEqual { a: Register, b: Register, target: u32 },
    Equal { a: Register, b: Register, target: u32 },
    Unequal { a: Register, b: Register, target: u32 },
    /// `Compare`, for an integer in a register and a constant integer.
    LessThanInt { a: Register, b: i64, target: u32 },
    MoreThanInt { a: Register, b: i64, target: u32 },
    EqualToInt { a: Register, b: i64, target: u32 },
    UnequalToInt { a: Register, b: i64, target: u32 },
    /// A `Binary` and the `Compare` after it, fused. Jumps if `(a % divisor == rest) == when`.
    HasRemainder { when: bool, a: Register, divisor: u32, rest: u32, target: u32 },
    /// `Compare` with the constant at index `b`, which is not an integer. Jumps if the result of
    /// `==` is `when`.
    EqualToConstant { when: bool, spends: bool, a: Register, b: u16, target: u32 },

    RangeStart { state: Register, target: u32 },
    RangeNext { state: Register, target: u32 },
    ListNext { state: Register, target: u32 },
    /// `Show`, which has nothing to do if the value is nothing.
    Show { value: Register },
    /// `Call`, if the call gives every parameter. `next` is the index of the instruction to return
    /// to.
    Call { first: Register, count: u8, procedure: u32, next: u32 },
    /// `Return`, which empties only the first `variables` registers.
    Return { has_result: bool, variables: Register, value: ShortValue },
}

const _: () = assert!(size_of::<Short>() == 16);
