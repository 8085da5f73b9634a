//! Walking a path such as `$cars.0.vin`, to read, assign or take the part that it leads to.

use crate::lang::code::{Code, FieldName, PathStep};
use crate::lang::operand::Slot;
use crate::lang::value::{Value, path};
use smallvec::SmallVec;

/// For each step of a path, the index at which the list or record keeps that part.
pub type Slots = SmallVec<[usize; 4]>;

/// A key that names a part of a list or a record.
#[derive(Clone, Copy)]
pub enum PathKey<'a> {
    Field(&'a FieldName),
    Value(&'a Value),
    Index(i64),
}

impl<'a> PathKey<'a> {
    /// The key for one step of a path. `operand` looks up the value of a register or a constant.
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

/// Returns the slot of the part that `key` names, and the part itself. Returns None if `whole` does
/// not store that part as a value. For example, a table that is stored by column makes its rows and
/// columns on demand, in `path::member`.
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

/// Steps into a row of a table that is stored by column. Such a path is usually in a loop, so the
/// table makes all its rows once.
#[cold]
fn row<'v>(whole: &'v Value, key: &Value) -> Option<(usize, &'v Value)> {
    path::slot(whole, key).map(|slot| (slot, path::part(whole, slot)))
}

/// Follows `keys` from `whole`, and calls `visit` with the slot of each step.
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
