//! Order, for `<`, `sort`, `min` and `max`.
//!
//! `total` orders any two values. `compare` gives the same order, but refuses a pair that has no
//! natural order, such as a number and a word. `compare` also treats a month or a day as equal to
//! the dates that it contains.

use super::equality::compare_dates;
use super::{CellRef, Value, inference};
use crate::error::{Error, Result};
use crate::text::{self, dates};
use ecow::{EcoString, eco_format};
use std::cmp::Ordering;

impl<'a> CellRef<'a> {
    /// The key that the cell is ordered by. Text that spells a number, such as `$5`, is ordered as
    /// that number.
    #[inline]
    pub fn order_key(self) -> Self {
        match self.key() {
            Self::Text(text) if starts_with_figure(text) => {
                inference::numeral(text).and_then(|it| it.value(None)).map_or(self, Self::Decimal)
            }
            other => other,
        }
    }

    /// The rank of an order key's type. Booleans come first, then numbers, then text together with
    /// dates and times, then lists, and `Nothing` last.
    pub fn class(self) -> u8 {
        match self {
            Self::Bool(_) => 0,
            Self::Int(_) | Self::Decimal(_) => 1,
            Self::Date(_) | Self::Time(_) | Self::Text(_) => 2,
            Self::Nested(_) => 3,
            Self::Nothing => 4,
        }
    }

    /// The text by which an order key is compared with text. It places dates and times among words,
    /// so that the season `2011-12`, which reads as a month, sorts next to `2012-13`.
    pub fn order_text(self) -> EcoString {
        match self {
            Self::Time(time) => eco_format!("{time:.9}"),
            other => eco_format!("{}", other.value()),
        }
    }

    /// Compares two results of `order_key`.
    #[inline]
    pub fn cmp_keys(self, other: Self) -> Ordering {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a.cmp(&b),
            (Self::Text(a), Self::Text(b)) => text::alphabetical(a, b).then_with(|| a.cmp(b)),
            (Self::Date(a), Self::Date(b)) => a.rank().cmp(&b.rank()),
            (Self::Time(a), Self::Time(b)) => a.cmp(&b),
            (Self::Bool(a), Self::Bool(b)) => a.cmp(&b),
            (a, b) => match (a.class(), b.class()) {
                (1, 1) => a.value().as_decimal().cmp(&b.value().as_decimal()),
                (2, 2) => CellRef::Text(&a.order_text()).cmp_keys(CellRef::Text(&b.order_text())),
                (a, b) => a.cmp(&b),
            },
        }
    }
}

/// The order of `sort`, in which `Nothing` comes last. Records have no order, so callers refuse
/// them first with `check_sortable`.
pub fn total(a: &Value, b: &Value) -> Ordering {
    let key = |value| CellRef::of(value).map_or(CellRef::Nested(0), CellRef::order_key);
    match (a, b) {
        (Value::List(a), Value::List(b)) => {
            let mut orders = a.items().iter().zip(b.items()).map(|(a, b)| total(a, b));
            orders.find(|order| order.is_ne()).unwrap_or(a.len().cmp(&b.len()))
        }
        _ => key(a).cmp_keys(key(b)),
    }
}

/// Calls `visit` on each part of `value` that is not a list. Fails on reaching a record.
pub fn check_sortable(value: &Value, visit: &mut impl FnMut(CellRef)) -> Result<()> {
    match (value, CellRef::of(value)) {
        (_, Some(cell)) => {
            visit(cell);
            Ok(())
        }
        (Value::List(list), _) => list.iter().try_for_each(|item| check_sortable(&item, visit)),
        _ => {
            Err(Error::new("records have no order")
                .help("name a field to go by, as in `address.city`"))
        }
    }
}

/// The order of `<`, `min` and `max`. Returns None if either value is `Nothing`, which is neither
/// less nor greater than any value.
pub fn compare(a: &Value, b: &Value) -> Result<Option<Ordering>> {
    Ok(Some(match (a, b) {
        (Value::Nothing, _) | (_, Value::Nothing) => return Ok(None),
        (Value::Int(a), Value::Int(b)) => a.cmp(b),
        (Value::Int(_) | Value::Decimal(_), Value::Int(_) | Value::Decimal(_)) => {
            a.as_decimal().cmp(&b.as_decimal())
        }
        (Value::Bool(a), Value::Bool(b)) => a.cmp(b),
        (Value::List(one), Value::List(other)) => {
            for (a, b) in one.items().iter().zip(other.items()).filter(|(a, b)| a != b) {
                compare(a, b)?;
                if total(a, b).is_ne() {
                    break;
                }
            }
            total(a, b)
        }
        _ => match CellRef::of(a).zip(CellRef::of(b)) {
            Some((one, other)) => {
                compare_spelt(one, other).unwrap_or_else(|| Err(refusal(a, b)))?
            }
            None => return Err(refusal(a, b)),
        },
    }))
}

/// The part of `date` to compare with `other`. If `other` is a bare year, only the date's year
/// counts, because a year contains its dates as a month does.
fn year_or_all<'a>(date: &'a str, other: &str) -> &'a str {
    if other.len() == 4 { &date[..4] } else { date }
}

/// Compares dates, times and text. Returns None if the pair has no order.
fn compare_spelt(a: CellRef, b: CellRef) -> Option<Result<Ordering>> {
    // Text such as `2026` or `2026-02-30` is not a date, but it still sorts among ISO dates.
    let is_start_of_date =
        |text: &str| matches!(text.len(), 0 | 4..=10) && dates::sorts_as_date(text);
    Some(Ok(match ((a.meant(), b.meant()), (a, b)) {
        ((CellRef::Date(a), CellRef::Date(b)), _) => return Some(compare_dates(a, b)),
        ((CellRef::Time(a), CellRef::Time(b)), _) => a.cmp(&b),
        ((CellRef::Date(date), _), (_, CellRef::Text(text))) if is_start_of_date(text) => {
            date.spelt(|it| year_or_all(it, text).cmp(text))
        }
        ((_, CellRef::Date(date)), (CellRef::Text(text), _)) if is_start_of_date(text) => {
            date.spelt(|it| text.cmp(year_or_all(it, text)))
        }
        (_, (CellRef::Text(one), CellRef::Text(other))) => {
            let are_dates = || spells_date(one) && spells_date(other);
            let has_figure = starts_with_figure(one) || starts_with_figure(other);
            if (has_figure && !are_codes(one, other)) || are_dates() {
                return None;
            }
            if has_figure { a.order_key().cmp_keys(b.order_key()) } else { a.cmp_keys(b) }
        }
        _ => return None,
    }))
}

/// Whether `text` starts with a digit, or is a number that starts with a sign or a currency.
pub fn starts_with_figure(text: &str) -> bool {
    match text.bytes().position(|byte| byte.is_ascii_digit()) {
        None => false,
        Some(0) => true,
        // A letter right before a digit makes a code, such as `A7`.
        Some(at) => {
            !text.as_bytes()[at - 1].is_ascii_alphabetic()
                && at < 12
                && inference::numeral(text).is_some()
        }
    }
}

/// Whether `text` is a date in a spelling that alphabetical order would sort wrongly, such as
/// `1/31/2026`.
pub fn spells_date(text: &str) -> bool {
    // A cheap test comes first: a date starts with a number or a name, and then has a separator or
    // an ordinal ending such as `st`.
    let is_like_first = |byte: &u8| {
        byte.is_ascii_alphanumeric() && byte.is_ascii_digit() == text.as_bytes()[0].is_ascii_digit()
    };
    let after = &text.as_bytes()[text.bytes().take_while(is_like_first).count()..];
    let is_possible = matches!(
        after,
        [b' ' | b'/' | b'-' | b'.' | b',', ..] | [b's' | b'n' | b'r' | b't', _, b' ', ..]
    ) && after.iter().any(u8::is_ascii_digit);
    is_possible && dates::read(text).is_some_and(|readings| !readings.is_loose)
}

/// Whether both are codes of one length, such as two VINs or `007` and `012`.
fn are_codes(a: &str, b: &str) -> bool {
    let is_alike = |(a, b): (u8, u8)| {
        (a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric()) || (a == b && b"-_:".contains(&a))
    };
    let is_code =
        |text: &str| !text.starts_with('-') && text.bytes().any(|byte| byte.is_ascii_digit());
    a.len() == b.len() && is_code(a) && is_code(b) && a.bytes().zip(b.bytes()).all(is_alike)
}

#[cold]
fn refusal(a: &Value, b: &Value) -> Error {
    let either = |test: fn(&Value) -> bool| test(a) || test(b);
    let help = if !either(|it| matches!(it, Value::Text(_))) {
        None
    } else if either(|it| match it {
        Value::Text(text) => spells_date(text),
        other => matches!(other, Value::Date(_)),
    }) {
        Some("write a date like 2026-01-15, or read text as one with `date parse`")
    } else if either(|it| match it {
        Value::Text(text) => dates::time_of_day(text).is_some(),
        other => matches!(other, Value::Time(_)),
    }) {
        Some("write a time of day like 09:05 or 17:30, or read text as one with `date parse`")
    } else if either(|it| !it.is_plain() && !matches!(it, Value::Text(_))) {
        None
    } else {
        Some("read text as a number with `number`; `sort` takes any text")
    };
    Error::new(format!("cannot compare {} with {}", a.describe(), b.describe()))
        .maybe_help(help.map(String::from))
}

const PLACES: u32 = 4;

/// A number as a count of ten-thousandths. Returns None if the cell is not a number, has more than
/// four places, or overflows.
pub fn exact_place(cell: CellRef) -> Option<i64> {
    match cell {
        CellRef::Int(int) => int.checked_mul(10_i64.pow(PLACES)),
        CellRef::Decimal(decimal) => i64::try_from(decimal.mantissa())
            .ok()?
            .checked_mul(10_i64.pow(PLACES.checked_sub(decimal.scale())?)),
        _ => None,
    }
}

/// An approximate sort key that settles most comparisons cheaply. Among cells of one type, a later
/// cell never has a smaller key. The first `shared` bytes of text are skipped, so they must be the
/// same in every cell.
pub fn rough_place(cell: CellRef, shared: usize) -> i64 {
    exact_place(cell).unwrap_or_else(|| match cell {
        CellRef::Int(int) => int.saturating_mul(10_i64.pow(PLACES)),
        CellRef::Decimal(decimal) => {
            let parts = decimal.mantissa() * 10_i128.pow(PLACES) / 10_i128.pow(decimal.scale());
            parts.clamp(i64::MIN.into(), i64::MAX.into()) as i64
        }
        CellRef::Text(text) => text::alphabetical_start(&text[shared..]).cast_signed() ^ i64::MIN,
        CellRef::Date(date) => date.rank().0 as i64,
        CellRef::Time(time) => jiff::civil::Time::midnight().duration_until(time).as_nanos() as i64,
        CellRef::Bool(truth) => truth.into(),
        CellRef::Nothing | CellRef::Nested(_) => 0,
    })
}
