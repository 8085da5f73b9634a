//! Where instructions find their values.

use crate::text::source::Span;
use std::fmt;

/// A register or a constant: where an instruction reads a value or, for a register, writes one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Slot(u32);

impl Slot {
    const CONSTANT: u32 = 1 << 31;
    const TEMPORARY: u32 = 1 << 30;

    /// A register whose value is still needed after it is read.
    pub fn variable(register: usize) -> Self {
        Self(register as u32)
    }

    /// A register that is read once. Reading empties it, so that it does not keep sharing a list
    /// that could otherwise be changed in place.
    pub fn temporary(register: usize) -> Self {
        Self(register as u32 | Self::TEMPORARY)
    }

    pub fn constant(index: usize) -> Self {
        Self(index as u32 | Self::CONSTANT)
    }

    pub fn index(self) -> usize {
        (self.0 & !(Self::CONSTANT | Self::TEMPORARY)) as usize
    }

    pub fn is_constant(self) -> bool {
        self.0 & Self::CONSTANT != 0
    }

    pub fn is_temporary(self) -> bool {
        self.0 & Self::TEMPORARY != 0
    }

    /// The same register, to be read without emptying it.
    pub fn kept(self) -> Self {
        Self(self.0 & !Self::TEMPORARY)
    }

    /// The register `count` places after this one.
    pub fn after(self, count: u32) -> Self {
        Self(self.0.wrapping_add(count))
    }
}

impl fmt::Debug for Slot {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let kind = if self.is_constant() {
            'k'
        } else if self.is_temporary() {
            't'
        } else {
            'r'
        };
        write!(f, "{kind}{}", self.index())
    }
}

/// One operand of an instruction that takes any number of them. The code of a long script is mostly
/// operands, so the struct is kept small.
#[derive(Clone, Copy)]
pub(super) struct Operand {
    pub slot: Slot,
    /// For a command, the index of the parameter.
    pub param: u8,
    start: u32,
    length: u16,
}

impl Operand {
    pub fn new(slot: Slot, param: u8, span: Span) -> Self {
        let range = span.range();
        Self {
            slot,
            param,
            start: range.start as u32,
            length: range.len().try_into().unwrap_or(u16::MAX),
        }
    }

    pub fn span(&self) -> Span {
        Span::new(self.start as usize, self.start as usize + usize::from(self.length))
    }
}

/// A range of `Code::operands`.
#[derive(Clone, Copy, Debug)]
pub(super) struct OperandRange {
    pub start: u32,
    pub end: u32,
}
