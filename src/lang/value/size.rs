//! The limits on a value's size. A size is updated as its value changes, so a check needs no walk.

use super::Value;
use crate::error::{Error, Result};
use crate::limits;

/// How deeply a value nests, and its weight in bytes with shared parts counted each time they
/// appear. The limits on these bound the stack and the time needed to print or compare the value.
#[derive(Clone, Copy, Debug)]
pub(super) struct Size {
    pub depth: u32,
    pub weight: u32,
}

impl Value {
    /// The value's size in bytes, as the limits count it.
    #[inline]
    pub fn weight(&self) -> usize {
        Size::of(self).weight as usize
    }
}

impl Size {
    pub const PLAIN: Self = Self { depth: 0, weight: 24 };
    /// The size of an empty list or record.
    pub const EMPTY: Self = Self { depth: 1, ..Self::PLAIN };

    pub fn of(value: &Value) -> Self {
        match value {
            Value::List(list) => list.size,
            Value::Record(record) => record.size,
            Value::Text(text) => Self::PLAIN.plus_bytes(text.len()),
            _ => Self::PLAIN,
        }
    }

    pub fn plus_bytes(self, bytes: usize) -> Self {
        let bytes = u32::try_from(bytes).unwrap_or(u32::MAX);
        Self { weight: self.weight.saturating_add(bytes), ..self }
    }

    /// The size after `part` is added `levels` levels down.
    pub fn holding(self, part: Self, levels: usize) -> Self {
        Self {
            depth: self.depth.max(part.depth + levels as u32),
            weight: self.weight.saturating_add(part.weight),
        }
    }

    pub fn with(self, part: &Value) -> Result<Self> {
        self.holding(Self::of(part), 1).checked()
    }

    /// The size after `part` is removed, with the depth unchanged. The subtraction saturates,
    /// because a table weighs less than the records that are built from its rows.
    pub fn without(self, part: Self) -> Self {
        Self { weight: self.weight.saturating_sub(part.weight), ..self }
    }

    pub fn fits(self) -> bool {
        self.depth as usize <= limits::NESTING && self.weight as usize <= limits::WEIGHT
    }

    pub fn checked(self) -> Result<Self> {
        if self.fits() { Ok(self) } else { Err(self.excess()) }
    }

    #[cold]
    fn excess(self) -> Error {
        if self.depth as usize > limits::NESTING {
            let message =
                format!("lists and records cannot nest more than {} deep", limits::NESTING);
            return Error::new(message)
                .help("to add an item to a list, write `$list = (append $list $item)`");
        }
        let limit = limits::size(limits::WEIGHT);
        Error::new(format!("a list or record cannot hold more than {limit}"))
    }
}

pub fn check_text(bytes: usize) -> Result<()> {
    if bytes > limits::TEXT { Err(too_long()) } else { Ok(()) }
}

#[cold]
fn too_long() -> Error {
    Error::new(format!("text cannot be longer than {}", limits::size(limits::TEXT)))
}

#[cold]
pub(super) fn too_many_items() -> Error {
    Error::new(format!("a list cannot have more than {} items", limits::LIST))
}

/// Refuses a list or a table that has more items than the limit allows.
pub fn check_length(length: usize) -> Result<()> {
    if length > limits::LIST { Err(too_many_items()) } else { Ok(()) }
}
