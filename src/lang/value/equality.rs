//! Equality, for `==`, `in`, `lookup`, `group`, `uniq` and `pivot`.
//!
//! Two values are **the same** if they have equal `CellRef::key`s, or are lists or records whose
//! parts are the same. Sameness is an equivalence relation, and `hash` agrees with it. `==`, `in`
//! and `lookup` add one rule: a month or a day matches the finer dates that it contains.
//!
//! Some pairs of values are an error to compare. `equal` returns that error for one pair, and
//! `Variety` finds such a pair among many values.

use super::date::{self, Date, Grain};
use super::{CellRef, Value};
use crate::error::{Error, Result};
use crate::text;
use foldhash::fast::FixedState;
use std::fmt::Write;
use std::hash::BuildHasher;

impl<'a> CellRef<'a> {
    /// The canonical form that all the same cells share. `8`, `8.0` and `"8"` have one key.
    #[inline]
    pub fn key(self) -> Self {
        match self.meant() {
            Self::Date(date) => Self::Date(date.key()),
            Self::Decimal(decimal) if let Value::Int(int) = decimal.into() => Self::Int(int),
            other => other,
        }
    }

    /// Converts text that exactly spells a whole number, an ISO date or an ISO time to that value.
    /// Any other cell is unchanged.
    #[inline]
    pub fn meant(self) -> Self {
        match self {
            Self::Text(text) if may_spell_value(text) => spelt_by(text).unwrap_or(self),
            other => other,
        }
    }
}

#[inline(always)]
fn may_spell_value(text: &str) -> bool {
    matches!(text.as_bytes().first(), Some(b'0'..=b'9' | b'-'))
}

fn spelt_by(text: &str) -> Option<CellRef<'static>> {
    let is_exact = !text.starts_with("-0") && (!text.starts_with('0') || text.len() == 1);
    let int = || text.parse().ok().filter(|_| is_exact).map(CellRef::Int);
    Date::from_iso(text)
        .map(CellRef::Date)
        .or_else(|| date::time_from_iso(text).map(CellRef::Time))
        .or_else(int)
}

/// Whether two values are the same. The order of a record's fields makes no difference.
impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Text(a), Self::Text(b)) if text::same_word(a, b) => true,
            (Self::List(a), Self::List(b)) => a == b,
            (Self::Record(a), Self::Record(b)) => a == b,
            (a, b) => CellRef::of(a).zip(CellRef::of(b)).is_some_and(|(a, b)| a.key() == b.key()),
        }
    }
}

/// Values that are the same have one hash.
pub fn hash(value: &Value) -> u64 {
    let hasher = FixedState::default();
    match value {
        Value::List(list) => {
            list.iter().fold(0, |so_far, item| hasher.hash_one((so_far, hash(&item))))
        }
        Value::Record(record) => record
            .fields()
            .fold(1, |so_far, (name, value)| so_far ^ hasher.hash_one((name, hash(value)))),
        plain => hasher.hash_one(CellRef::of(plain).map(CellRef::key)),
    }
}

/// Appends a text encoding of `value` to `key`. Two values have equal encodings only if they are
/// the same. This lets other threads compare lists and records.
pub(super) fn write_key(value: &Value, key: &mut String) {
    // Writing to a string cannot fail.
    let _ = match value {
        Value::List(list) => {
            key.push('[');
            list.iter().for_each(|item| write_key(&item, key));
            write!(key, "]")
        }
        Value::Record(record) => {
            let mut fields: Vec<_> = record.fields().collect();
            fields.sort_by_key(|(name, _)| *name);
            key.push('{');
            for (name, value) in fields {
                let _ = write!(key, "{name:?}");
                write_key(value, key);
            }
            write!(key, "}}")
        }
        plain => match CellRef::of(plain).map(CellRef::key) {
            Some(CellRef::Decimal(decimal)) => write!(key, "{},", decimal.normalize()),
            other => write!(key, "{other:?},"),
        },
    };
}

/// The language's `a == b`. Fails for a pair that is an error to compare.
pub fn equal(a: &Value, b: &Value) -> Result<bool> {
    if let Some(is_equal) = plainly_equal(a, b) {
        return Ok(is_equal);
    }
    match (CellRef::of(a).map(CellRef::meant), CellRef::of(b).map(CellRef::meant)) {
        (Some(CellRef::Date(a)), Some(CellRef::Date(b))) => Ok(compare_dates(a, b)?.is_eq()),
        (Some(a), Some(b)) => Ok(a.key() == b.key()),
        (None, None) => Ok(a == b),
        (Some(CellRef::Bool(_)), None) | (None, Some(CellRef::Bool(_))) => Ok(false),
        (None, Some(_)) => Err(whole_beside_part(a, b)),
        (Some(_), None) => Err(whole_beside_part(b, a)),
    }
}

/// A fast path for `equal`. Returns None if the full comparison is needed.
#[inline(always)]
pub fn plainly_equal(a: &Value, b: &Value) -> Option<bool> {
    match (a, b) {
        (Value::Nothing, other) | (other, Value::Nothing) => Some(other.is_nothing()),
        (Value::Bool(a), Value::Bool(b)) => Some(a == b),
        // Two different texts can be the same only if they spell a date or a time, and the shortest
        // such spelling is `09:05`.
        (Value::Text(a), Value::Text(b)) if b.len() < 5 || !may_spell_value(b) => {
            Some(text::same_word(a, b))
        }
        _ => None,
    }
}

pub fn compare_dates(a: Date, b: Date) -> Result<std::cmp::Ordering> {
    a.compare(b).ok_or_else(|| {
        if a.has_offset() { offset_beside_none(a, b) } else { offset_beside_none(b, a) }
    })
}

#[cold]
fn offset_beside_none(with: Date, without: Date) -> Error {
    Error::new(format!(
        "cannot compare {with}, which has an offset from UTC, with {without}, which has none"
    ))
    .help(format!(
        "say where the second was measured with `date zone`, as in `(date zone \"{without}\" \"UTC\")`"
    ))
}

#[cold]
fn whole_beside_part(whole: &Value, part: &Value) -> Error {
    let help = match whole {
        Value::Record(record) => {
            let is_like = |(_, value): &(_, &Value)| {
                std::mem::discriminant(*value) == std::mem::discriminant(part)
            };
            let field =
                record.fields().find(is_like).map(|(name, _)| name).or(record.columns().first());
            let field = text::quote_column(field.map_or("name", |name| name));
            format!(
                "compare one of its fields, as in `$row.{field}`; the cells of a column are `($rows | get {field})`"
            )
        }
        _ => "to look for an item in a list, write `ITEM in LIST`; its first item is `$list.0`"
            .into(),
    };
    Error::new(format!("cannot compare {} with {}", whole.describe(), part.describe())).help(help)
}

/// A summary of many values, which tells whether comparing with any of them would be an error. It
/// keeps the first example of each kind that matters.
#[derive(Default)]
pub struct Variety {
    /// In order: a number, text, date or time; a list or a record; a date and time with an offset;
    /// a date and time without an offset.
    examples: [Option<Value>; 4],
    /// Whether a date of each grain has been seen, indexed by `Grain`.
    grains: [bool; 3],
}

impl Variety {
    /// Notes one cell. `value` builds the cell's value, and is called only if the cell becomes an
    /// example.
    #[inline]
    pub fn add(&mut self, cell: CellRef, value: impl Fn() -> Value) {
        let mut note = |kind: usize| _ = self.examples[kind].get_or_insert_with(&value);
        let date = match cell {
            CellRef::Nothing | CellRef::Bool(_) => return,
            CellRef::Nested(_) => return note(1),
            CellRef::Date(date) => Some(date),
            CellRef::Text(text) => Date::from_iso(text),
            _ => None,
        };
        note(0);
        let Some(date) = date else { return };
        self.grains[date.grain() as usize] = true;
        if date.grain() == Grain::Time {
            note(if date.has_offset() { 2 } else { 3 });
        }
    }

    pub fn of<'v>(values: impl IntoIterator<Item = &'v Value>) -> Self {
        let mut variety = Self::default();
        for value in values {
            variety.add(CellRef::of(value).unwrap_or(CellRef::Nested(0)), || value.clone());
        }
        variety
    }

    /// Fails if `==` would fail for any pair of one of these values and one of the `others`.
    pub fn check(&self, others: &Self) -> Result<()> {
        let mut examples = self.examples.iter().flatten();
        examples.try_for_each(|example| others.check_value(example))
    }

    pub fn check_value(&self, value: &Value) -> Result<()> {
        self.examples.iter().flatten().try_for_each(|example| equal(value, example).map(drop))
    }

    pub fn grains(&self) -> impl Iterator<Item = Grain> {
        [Grain::Month, Grain::Day, Grain::Time]
            .into_iter()
            .filter(|&grain| self.grains[grain as usize])
    }
}
