//! Where instructions find their values.

use crate::source::Span;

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
pub(super) struct OperandRange {
    pub start: u32,
    pub end: u32,
}
