//! Applies the binary operators to values.

pub use super::operator::Op;
use super::small::Small;
use super::{Searches, Value, check_text, comparison, equality, inference, number, order, pattern};
use crate::error::{Error, Result};
use crate::text::numbers::Notation;
use crate::text::{self};
use rust_decimal::Decimal;
use std::cmp::Ordering;
use std::rc::Rc;

impl Op {
    /// Whether `a op b` is true. Fails if the result is not a boolean.
    pub fn holds(self, a: &Value, b: &Value) -> Result<bool> {
        if let (Some(orders), Some(a), Some(b)) = (self.orders(), Small::of(a), Small::of(b))
            && let Some((a, b, _)) = a.aligned(b)
        {
            return Ok(orders.include(a, b));
        }
        let ordered = |test: fn(Ordering) -> bool| Ok(order::compare(a, b)?.is_some_and(test));
        match self {
            Self::Equal => equality::equal(a, b),
            Self::NotEqual => equality::equal(a, b).map(|is_equal| !is_equal),
            Self::Less => ordered(Ordering::is_lt),
            Self::LessOrEqual => ordered(Ordering::is_le),
            Self::Greater => ordered(Ordering::is_gt),
            Self::GreaterOrEqual => ordered(Ordering::is_ge),
            Self::Matches => match (a, b) {
                (Value::Text(text), Value::Text(pattern)) => {
                    Ok(pattern::compile(pattern)?.is_match(text))
                }
                (
                    Value::Int(_) | Value::Decimal(_) | Value::Date(_) | Value::Time(_),
                    Value::Text(_),
                ) => self.holds(&spelt(a), b),
                (_, Value::Date(_) | Value::Time(_)) => self.holds(a, &spelt(b)),
                (Value::Nothing, Value::Text(_)) => Ok(false),
                _ => Err(self
                    .mismatch(a, b)
                    .instead_help("`=~` looks in text for a pattern in quotes".into())),
            },
            Self::In | Self::NotIn => {
                Ok(contains(b, a, false, &mut Searches::default())? == (self == Self::In))
            }
            _ => truth(&self.apply(a, b)?),
        }
    }

    pub fn apply(self, a: &Value, b: &Value) -> Result<Value> {
        if let (&Value::Int(x), &Value::Int(y)) = (a, b) {
            match self.calculate(x, y) {
                Some(int) => return Ok(int.into()),
                None if matches!(self, Self::Add | Self::Subtract | Self::Multiply) => {
                    return Err(self.overflow(a, b));
                }
                None => {}
            }
        }
        match self {
            Self::Or => Ok((truth(a)? || truth(b)?).into()),
            Self::And => Ok((truth(a)? && truth(b)?).into()),
            _ if self.is_comparison() => self.holds(a, b).map(Value::Bool),
            Self::Range => Value::list(range(a, b)?),
            Self::Add if !a.is_plain() => {
                let mut sum = a.clone();
                add_to(&mut sum, b).map(|()| sum)
            }
            Self::Add if matches!((a, b), (Value::Time(_), Value::Time(_))) => {
                Err(self.mismatch(a, b).instead_help(
                    "to move a time of day, write `(date add 09:05 60 --unit minutes)`".into(),
                ))
            }
            Self::Add if is_dated(a) && (is_dated(b) || matches!(b, Value::Text(_))) => {
                self.apply(&spelt(a), b)
            }
            _ => self.arithmetic(a, b),
        }
    }

    /// Like `apply`, for the cells of a table. Arithmetic on an unknown cell gives an unknown
    /// result, and some likely mix-ups of text with other types are errors.
    #[inline(always)]
    pub fn apply_to_cells(self, a: &Value, b: &Value) -> Result<Value> {
        if let (Some(x), Some(y)) = (Small::of(a), Small::of(b)) {
            if let Some((orders, (x, y, _))) = self.orders().zip(x.aligned(y)) {
                return Ok(Value::Bool(orders.include(x, y)));
            } else if let Some(small) = if x.places + y.places == 0 {
                self.calculate(x.digits, y.digits).map(|digits| Small { digits, places: 0 })
            } else {
                self.calculate_small(a, b)
            } {
                return Ok(small.value());
            }
        }
        self.apply_to_any_cells(a, b)
    }

    fn apply_to_any_cells(self, a: &Value, b: &Value) -> Result<Value> {
        match (self, a, b) {
            (_, Value::Nothing, _) | (_, _, Value::Nothing) if self.is_arithmetic() => {
                Ok(Value::Nothing)
            }
            (
                Self::Equal | Self::NotEqual,
                Value::Bool(_),
                other @ (Value::Text(_) | Value::Int(_)),
            )
            | (
                Self::Equal | Self::NotEqual,
                other @ (Value::Text(_) | Value::Int(_)),
                Value::Bool(_),
            ) => {
                let help = "`true` and `false` have no quotes; compare a column of `yes` or `1` with just that";
                Err(Error::new(format!("cannot compare {} with true or false", other.describe()))
                    .help(help))
            }
            (Self::Equal | Self::NotEqual, _, _) => comparison::check_cells(a, b)
                .and_then(|()| comparison::check_cells(b, a))
                .and_then(|()| self.apply(a, b)),
            // Two cells such as `$5` and `$6` were more likely meant to be added than joined.
            (Self::Add, Value::Text(one), Value::Text(other))
                if is_quantity(one) && is_quantity(other) =>
            {
                let [one, other] = [one, other].map(|it| text::quoted(it));
                Err(Error::new(format!("cannot add up the text {one} with the text {other}"))
                    .help("read text as a number with `number`, or join it as in \"$(a)$(b)\""))
            }
            _ => self.apply(a, b),
        }
    }

    fn arithmetic(self, a: &Value, b: &Value) -> Result<Value> {
        self.calculate_small(a, b)
            .map_or_else(|| self.calculate_large(a, b), |small| Ok(small.value()))
    }

    /// Arithmetic in 64 bits. Returns None unless both operands and the exact result are `Small`.
    #[inline(always)]
    fn calculate_small(self, a: &Value, b: &Value) -> Option<Small> {
        let (a, b) = (Small::of(a)?, Small::of(b)?);
        a.apply_in_cents(self, b).or_else(|| a.apply(self, b))
    }

    fn calculate_large(self, a: &Value, b: &Value) -> Result<Value> {
        let (Some(x), Some(y)) = (a.as_decimal(), b.as_decimal()) else {
            return Err(self.mismatch(a, b));
        };
        if matches!(self, Self::Divide | Self::Remainder) && y.is_zero() {
            return Err(Error::new("cannot divide by zero"));
        }
        let result = match self {
            Self::Add => x.checked_add(y),
            Self::Subtract => x.checked_sub(y),
            Self::Multiply => x.checked_mul(y),
            Self::Divide => x.checked_div(y).map(|quotient| {
                let mut quotient = quotient.normalize();
                quotient.rescale(quotient.scale().max(x.scale().min(2)));
                quotient
            }),
            // The remainder has the sign of the divisor, so that it wraps like a clock.
            _ => x.checked_rem(y).and_then(|rest| {
                let opposed = !rest.is_zero() && (rest < Decimal::ZERO) != (y < Decimal::ZERO);
                if opposed { rest.checked_add(y) } else { Some(rest) }
            }),
        };
        result.filter(number::fits).map(number::tidy).ok_or_else(|| self.overflow(a, b))
    }

    fn overflow(self, a: &Value, b: &Value) -> Error {
        Error::new(format!("{a} {} {b} overflows: the result is too large", self.symbol()))
            .help(format!("numbers run from {} to {}", i64::MIN, i64::MAX))
    }

    fn mismatch(self, a: &Value, b: &Value) -> Error {
        let (unit, option) = match super::CellRef::of(a).map(super::CellRef::meant) {
            Some(super::CellRef::Time(_)) => ("hours", " --unit hours"),
            Some(super::CellRef::Date(date)) if date.grain() == super::Grain::Month => {
                ("months", " --unit months")
            }
            _ => ("days", ""),
        };
        let dated = match self {
            Self::Subtract if spells_moment(a) && spells_moment(b) => Some(format!(
                "for the {unit} between them, write `(date diff {} {}{option})`",
                b.literal(),
                a.literal()
            )),
            Self::Add | Self::Subtract if let (true, Value::Int(steps)) = (spells_moment(a), b) => {
                let steps = if self == Self::Add { *steps } else { steps.saturating_neg() };
                Some(format!(
                    "to move it by {unit}, write `(date add {} {steps}{option})`",
                    a.literal()
                ))
            }
            _ => None,
        };
        let help = match (self, a, b) {
            (Self::Add, Value::List(_), _) => Some("to add an item, write `$list += [$item]`"),
            (Self::Divide, Value::Text(_), Value::Text(_)) => {
                Some("put a path in quotes, as in \"$folder/a.csv\"")
            }
            (_, Value::Text(_), _) | (_, _, Value::Text(_)) => {
                Some("join text as in \"$a$b\", or read text as a number with `(number $a)`")
            }
            _ => None,
        };
        let symbol = self.symbol();
        Error::new(format!("`{symbol}` does not work on {} and {}", a.describe(), b.describe()))
            .maybe_help(
                dated
                    .map(|cure| cure + "; --unit takes hours, months and more")
                    .or(help.map(String::from)),
            )
    }
}

fn is_dated(value: &Value) -> bool {
    matches!(value, Value::Date(_) | Value::Time(_))
}

fn spells_moment(value: &Value) -> bool {
    is_dated(value) || matches!(value, Value::Text(text) if Value::from_iso(text).is_some())
}

/// The value's printed form, as text.
fn spelt(value: &Value) -> Value {
    ecow::eco_format!("{value}").into()
}

fn is_quantity(text: &str) -> bool {
    inference::numeral(text).is_some_and(|numeral| numeral.notation != Notation::Digits)
}

/// Sets `target` to `target + more`. An unshared target is not copied, so growing text or a list in
/// a loop takes linear time.
pub fn add_to(target: &mut Value, more: &Value) -> Result<()> {
    match (&mut *target, more) {
        (Value::Text(text), Value::Text(more)) => {
            check_text(text.len() + more.len())?;
            text.push_str(more);
        }
        (Value::Text(_), Value::Date(_) | Value::Time(_)) => return add_to(target, &spelt(more)),
        (Value::List(list), Value::List(more)) => {
            Rc::make_mut(list).extend(more.iter())?;
        }
        (Value::Record(_), Value::Record(fields)) => {
            super::Size::of(target).holding(super::Size::of(more), 0).checked()?;
            for (name, value) in fields.fields() {
                super::path::set(target, &[name.clone().into()], value.clone())?;
            }
        }
        (Value::Text(_) | Value::List(_) | Value::Record(_), _) => {
            return Err(Op::Add.mismatch(target, more));
        }
        _ => *target = Op::Add.apply(target, more)?,
    }
    Ok(())
}

/// Appends an item to a list. On failure, the list is unchanged.
pub fn append(list: &mut Value, item: Value) -> Result<()> {
    match list {
        Value::List(list) => Rc::make_mut(list).push(item),
        other => Err(Error::new(format!("`append` needs a list, not {}", other.describe()))),
    }
}

pub fn truth(value: &Value) -> Result<bool> {
    match value {
        Value::Bool(truth) => Ok(*truth),
        other => Err(Error::new(format!("expected true or false, found {}", other.describe()))
            .help("write a comparison, such as `$n > 0` or `$x != nothing`")),
    }
}

pub fn range(first: &Value, last: &Value) -> Result<std::ops::RangeInclusive<i64>> {
    match (first, last) {
        (Value::Int(first), Value::Int(last)) => Ok(*first..=*last),
        _ if spells_moment(first) || spells_moment(last) => Err(Error::new("a range runs between whole numbers, not dates")
            .help("to test that a date lies between two others, write `$day >= 2026-01-01 and $day <= 2026-01-31`")),
        _ => Err(Op::Range.mismatch(first, last).help("a range runs between whole numbers")),
    }
}

/// Fails for a number with a fraction that is about to be looked for in a range. A range has only
/// whole numbers, so `10.5 in 5..20` would be misleadingly false.
pub fn check_whole(value: &Value) -> Result<()> {
    if value.as_decimal().is_none_or(|number| number.is_integer()) {
        return Ok(());
    }
    Err(Error::new(format!("{value} is not a whole number, so no range has it"))
        .help("to test that it lies between two numbers, write `$x >= 5 and $x <= 20`"))
}

pub fn contains(
    whole: &Value,
    part: &Value,
    are_cells: bool,
    searches: &mut Searches,
) -> Result<bool> {
    match (whole, part) {
        (Value::List(list), _) => searches.contains(list, part),
        // A month contains its days. The test is symmetric, because a month's spelling is also a
        // part of the spelling of each of its days.
        (Value::Date(_), _) if spells_moment(part) && !matches!(part, Value::Time(_)) => {
            equality::equal(whole, part)
        }
        (Value::Text(text), Value::Date(_)) if Value::from_iso(text).is_some() => {
            equality::equal(whole, part)
        }
        (Value::Date(_) | Value::Time(_), _) => contains(&spelt(whole), part, are_cells, searches),
        (Value::Nothing, _) | (Value::Text(_) | Value::Record(_), Value::Nothing) if are_cells => {
            Ok(false)
        }
        (Value::Record(_), _)
            if !matches!(part, Value::Nothing | Value::List(_) | Value::Record(_)) =>
        {
            Ok(super::path::slot(whole, part).is_some())
        }
        (Value::Text(text), Value::Text(part)) => Ok(text.contains(part.as_str())),
        (Value::Text(text), Value::Int(_) | Value::Date(_) | Value::Time(_)) => {
            Ok(text.contains(&part.to_string()))
        }
        _ => {
            Err(Error::new(format!("cannot look for {} in {}", part.describe(), whole.describe()))
                .help("`in` looks for an item in a list, a field in a record, or text in text"))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Dice;

    #[test]
    fn small_numbers_get_the_digits_that_large_ones_would() {
        let mut dice = Dice::new(1);
        let mut number = || {
            let size = [3, 30, 1000, 1 << 40, 1 << 62][dice.below(5) as usize];
            let digits = dice.below(2 * size) as i64 - size as i64;
            match [0, 0, 1, 2, 2, 3, 17, 28][dice.below(8) as usize] {
                0 => Value::Int(digits),
                places => Value::decimal(Decimal::new(digits, places)),
            }
        };
        let mut compared = 0;
        for op in [Op::Add, Op::Subtract, Op::Multiply, Op::Divide].repeat(20_000) {
            let a = number();
            let b = number();
            if let Some(small) = op.calculate_small(&a, &b) {
                let large = op.calculate_large(&a, &b).unwrap();
                assert_eq!(format!("{:?}", small.value()), format!("{large:?}"), "{a} {op:?} {b}");
                compared += 1;
            }
        }
        assert!(compared > 20_000);
    }
}
