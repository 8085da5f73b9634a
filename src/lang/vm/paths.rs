//! The one walk along a path such as `$cars.0.vin`. Reading, assigning and taking a part all find it here.

use crate::lang::code::{Code, FieldName, PathStep};
use crate::lang::operand::Slot;
use crate::lang::value::{Value, path};
use smallvec::SmallVec;

/// For each step of a path, where the container keeps that part.
pub type Slots = SmallVec<[usize; 4]>;

/// What names a part of a list or a record.
#[derive(Clone, Copy)]
pub enum PathKey<'a> {
    Field(&'a FieldName),
    Value(&'a Value),
    Index(i64),
}

impl<'a> PathKey<'a> {
    /// `operand` gives the value in a register or a constant.
    #[inline(always)]
    pub fn of(step: PathStep, code: &'a Code, operand: impl FnOnce(Slot) -> &'a Value) -> Self {
        match step {
            PathStep::Field(field) => Self::Field(&code.tables.fields[field as usize]),
            PathStep::Key(slot) => Self::Value(operand(slot)),
        }
    }

    pub fn value(self) -> Value {
        match self {
            Self::Field(field) => field.name.clone().into(),
            Self::Value(value) => value.clone(),
            Self::Index(index) => index.into(),
        }
    }
}

/// The slot of a part, and the part. None if the container does not hold it as a value of its own: a
/// table that is held by column makes its rows and columns on demand, in `path::member`.
#[inline(always)]
pub fn step<'v>(whole: &'v Value, key: PathKey) -> Option<(usize, &'v Value)> {
    let (slot, record) = match (whole, key) {
        (Value::List(list), PathKey::Index(index) | PathKey::Value(&Value::Int(index))) => {
            return Some((index as usize, list.ready(index as usize)?));
        }
        (Value::Record(record), PathKey::Field(field)) => {
            (record.columns().slot_by_hint(&field.name, &field.hint)?, record)
        }
        (Value::Record(record), PathKey::Value(key)) => (path::slot(whole, key)?, record),
        _ => return None,
    };
    Some((slot, record.value(slot)))
}

/// A path that goes on into a row of a table is usually in a loop, so the table makes all its rows once.
#[cold]
fn row<'v>(whole: &'v Value, key: &Value) -> Option<(usize, &'v Value)> {
    path::slot(whole, key).map(|slot| (slot, path::part(whole, slot)))
}

/// Takes each `step` in turn, and tells `visit` its slot.
#[inline(always)]
pub fn walk<'v, 'k>(
    mut whole: &'v Value,
    keys: impl IntoIterator<Item = PathKey<'k>>,
    mut visit: impl FnMut(usize),
) -> Option<&'v Value> {
    for key in keys {
        let slot;
        (slot, whole) = match (step(whole, key), key) {
            (None, PathKey::Value(key)) => row(whole, key)?,
            (found, _) => found?,
        };
        visit(slot);
    }
    Some(whole)
}
