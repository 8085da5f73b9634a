//! Short cuts, which `vm/quick.rs` takes in place of the instructions of loops and procedures.
//!
//! A short cut has the same index as its instruction, and covers only the commonest case, such as two
//! integers. In any other case it does nothing, and the instruction runs. So no short cut makes an error,
//! and plain mode has none. What the instruction would find out each time, such as which operands are
//! constants, is settled here once.

use super::value::ops::Op;

/// The number of a register. An instruction that uses a higher one has no short cut, and in return no
/// short cut has to check its bounds.
pub(super) type Register = u8;

/// A variable.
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

/// The operands mean what those of the instruction do. `spends` says that the operand is a temporary.
#[rustfmt::skip]
#[derive(Clone, Copy, Debug)]
pub(super) enum Short {
    /// There is no short cut.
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
    /// `SetIndex` and `SetField`, for a plain value in place of another.
    SetIndex { whole: Register, key: Register, value: ShortValue },
    SetField { whole: Register, field: u16, value: ShortValue },
    /// `Store`, for a plain value in place of another, by the number of steps.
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
    /// `Binary`, for a number and a constant integer, which for a division is above zero.
    AddInt { to: Register, a: Register, b: i64 },
    MultiplyInt { to: Register, a: Register, b: i64 },
    DivideInt { to: Register, a: Register, b: u32 },
    RemainderInt { to: Register, a: Register, b: u32 },
    /// The same for `2 ^ power`, where a shift or a mask takes a tenth of the time of a division.
    DivideByPower { to: Register, a: Register, power: u8 },
    RemainderByPower { to: Register, a: Register, mask: i64 },
    /// `Binary`, for a number and a constant decimal.
    MultiplyDecimal { to: Register, a: Register, places: u8, digits: i64 },
    /// `Binary`, for any other two numbers.
    Arithmetic { op: Op, to: Register, a: ShortValue, b: ShortValue },

    Jump { target: u32 },
    JumpIf { when: bool, value: Register, target: u32 },
    /// `Compare`, for integers in two registers. Each jumps if its own name is true of them.
    Less { a: Register, b: Register, target: u32 },
    LessOrEqual { a: Register, b: Register, target: u32 },
    Equal { a: Register, b: Register, target: u32 },
    Unequal { a: Register, b: Register, target: u32 },
    /// The same, for an integer and a constant.
    LessThanInt { a: Register, b: i64, target: u32 },
    MoreThanInt { a: Register, b: i64, target: u32 },
    EqualToInt { a: Register, b: i64, target: u32 },
    UnequalToInt { a: Register, b: i64, target: u32 },
    /// `Binary` and the `Compare` after it, which together jump if `a % divisor == rest` is `when`.
    HasRemainder { when: bool, a: Register, divisor: u32, rest: u32, target: u32 },
    /// `Compare`, which jumps if whether `a` is equal to a constant that is no number is `when`.
    EqualToConstant { when: bool, spends: bool, a: Register, b: u16, target: u32 },

    RangeStart { state: Register, target: u32 },
    RangeNext { state: Register, target: u32 },
    ListNext { state: Register, target: u32 },
    /// `Show`, which has nothing to do if the value is nothing.
    Show { value: Register },
    /// `Call`, if it gives every parameter. `next` is the index of the instruction after it.
    Call { first: Register, count: u8, procedure: u32, next: u32 },
    /// `Return`, which lets go of only the first `variables` registers.
    Return { has_result: bool, variables: Register, value: ShortValue },
}

const _: () = assert!(size_of::<Short>() == 16);
