//! The representation of a decimal in a `Value`, and fast arithmetic on numbers whose digits fit in
//! 64 bits, as prices do.
//!
//! Each operation returns exactly what `Decimal` and `number::tidy` would, many times faster, or
//! else returns `None`.

use super::Value;
use super::operator::Op;
use rust_decimal::Decimal;
use std::fmt;

const POWERS_OF_TEN: [i64; 10] =
    [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000, 1_000_000_000];

/// A `Decimal`, laid out so that a `Small` number is ready for arithmetic. Unpacking and packing a
/// real `Decimal` takes half the time of an operation. Any number that is not `Small`, including
/// zero, is called large.
#[derive(Clone, Copy)]
pub struct Scaled {
    /// For a small number, its signed digits. For a large number, the low 64 bits of its magnitude.
    low: i64,
    /// For a large number, the high 32 bits of its magnitude.
    high: u32,
    /// The number of places. A large number also has the bit `LARGE`, and `NEGATIVE` if below zero.
    form: u32,
}

const LARGE: u32 = 1 << 8;
const NEGATIVE: u32 = 1 << 9;

impl Scaled {
    #[inline]
    pub fn new(decimal: Decimal) -> Self {
        let parts = decimal.unpack();
        let low = (u64::from(parts.mid) << 32 | u64::from(parts.lo)).cast_signed();
        if parts.hi == 0 && low > 0 && (parts.scale as usize) < POWERS_OF_TEN.len() {
            return Self {
                low: if parts.negative { -low } else { low },
                high: 0,
                form: parts.scale,
            };
        }
        Self {
            low,
            high: parts.hi,
            form: parts.scale | LARGE | if parts.negative { NEGATIVE } else { 0 },
        }
    }

    #[inline]
    pub fn get(self) -> Decimal {
        let (size, is_negative) = match self.form & LARGE {
            0 => (self.low.unsigned_abs(), self.low < 0),
            _ => (self.low.cast_unsigned(), self.form & NEGATIVE != 0),
        };
        Decimal::from_parts(
            size as u32,
            (size >> 32) as u32,
            self.high,
            is_negative,
            self.form % LARGE,
        )
    }
}

impl fmt::Debug for Scaled {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.get().fmt(f)
    }
}

/// An integer, or a non-zero decimal with fewer than ten places whose digits fit in 64 bits.
#[derive(Clone, Copy)]
pub struct Small {
    pub digits: i64,
    pub places: u32,
}

impl Small {
    #[inline(always)]
    pub fn of(value: &Value) -> Option<Self> {
        match *value {
            Value::Int(digits) => Some(Self { digits, places: 0 }),
            Value::Decimal(Scaled { low, form, .. }) if form < LARGE => {
                Some(Self { digits: low, places: form })
            }
            _ => None,
        }
    }

    /// Does `*place = self.value()`. Returns None, and does nothing, if `place` owns memory.
    /// Writing each variant separately takes a third of the instructions.
    #[inline(always)]
    pub fn overwrite(self, place: &mut Value) -> Option<()> {
        match (self.places, place) {
            (_, place) if !place.is_plain() => return None,
            (0, place) => std::mem::forget(std::mem::replace(place, Value::Int(self.digits))),
            (form, place) => std::mem::forget(std::mem::replace(
                place,
                Value::Decimal(Scaled { low: self.digits, high: 0, form }),
            )),
        }
        Some(())
    }

    #[inline(always)]
    pub fn value(self) -> Value {
        match self.places {
            0 => Value::Int(self.digits),
            form => Value::Decimal(Scaled { low: self.digits, high: 0, form }),
        }
    }

    /// The result of `self op other`, if it is exact and small too.
    #[inline(always)]
    pub fn apply(self, op: Op, other: Self) -> Option<Self> {
        match op {
            Op::Add => self.plus(other),
            Op::Subtract => self.plus(Self { digits: other.digits.checked_neg()?, ..other }),
            Op::Multiply => {
                let places = self.places + other.places;
                Self::tidy(self.digits.checked_mul(other.digits)?, places, places >= 2)
            }
            Op::Divide => self.over(other),
            _ => None,
        }
    }

    /// A faster `apply` for results that can be computed at exactly two places, as most sums of
    /// money can. It takes half the instructions, and returns None in any other case.
    #[inline(always)]
    pub fn apply_in_cents(self, op: Op, other: Self) -> Option<Self> {
        let cents = |number: Self| match number.places {
            2 => Some(number.digits),
            0 => number.digits.checked_mul(100),
            1 => number.digits.checked_mul(10),
            _ => None,
        };
        let has_cents = self.places == 2 || other.places == 2;
        Some(match op {
            Op::Add => Self::of_cents(cents(self)?.checked_add(cents(other)?)?, has_cents),
            Op::Subtract => Self::of_cents(cents(self)?.checked_sub(cents(other)?)?, has_cents),
            Op::Multiply if self.places + other.places == 2 => {
                Self::of_cents(self.digits.checked_mul(other.digits)?, true)
            }
            Op::Divide if other.places == 0 && other.digits > 0 => {
                let (dividend, divisor) = (cents(self)?, other.digits);
                let digits = match divisor.cast_unsigned().is_power_of_two() {
                    true => dividend >> divisor.trailing_zeros(),
                    false => dividend / divisor,
                };
                (digits * divisor == dividend).then(|| Self::of_cents(digits, has_cents))?
            }
            _ => return None,
        })
    }

    #[inline(always)]
    fn of_cents(digits: i64, keeps_both_places: bool) -> Self {
        // On an unsigned number, each divisibility test compiles to one multiplication.
        let size = digits.unsigned_abs();
        if size.is_multiple_of(100) {
            std::hint::cold_path();
            Self { digits: digits / 100, places: 0 }
        } else if !keeps_both_places && size.is_multiple_of(10) {
            std::hint::cold_path();
            Self { digits: digits / 10, places: 1 }
        } else {
            Self { digits, places: 2 }
        }
    }

    /// The digits of both numbers scaled to the same number of places, and that number of places.
    /// The digits then compare as the numbers do. Returns None on overflow.
    #[inline(always)]
    pub fn aligned(self, other: Self) -> Option<(i64, i64, u32)> {
        Some(match self.places.cmp(&other.places) {
            std::cmp::Ordering::Equal => (self.digits, other.digits, self.places),
            std::cmp::Ordering::Less => (self.digits_at(other.places)?, other.digits, other.places),
            std::cmp::Ordering::Greater => {
                (self.digits, other.digits_at(self.places)?, self.places)
            }
        })
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Option<Self> {
        let (own, more, places) = self.aligned(other)?;
        Self::tidy(own.checked_add(more)?, places, places >= 2)
    }

    /// Divides, if the quotient is exact with at most four more places than `self`. Two more places
    /// are tried first, as they are usually enough.
    #[inline(always)]
    fn over(self, divisor: Self) -> Option<Self> {
        let exactly = |places| {
            let dividend = self.digits_at(places + divisor.places)?;
            (dividend.checked_rem(divisor.digits)? == 0)
                .then(|| (dividend / divisor.digits, places))
        };
        let (digits, places) = exactly(self.places + 2).or_else(|| exactly(self.places + 4))?;
        Self::tidy(digits, places, self.places >= 2)
    }

    #[inline(always)]
    fn digits_at(self, places: u32) -> Option<i64> {
        self.digits.checked_mul(*POWERS_OF_TEN.get((places - self.places) as usize)?)
    }

    /// Strips trailing zeros, but never leaves exactly one place if `has_cents`. Returns None if
    /// ten or more places remain.
    #[inline(always)]
    fn tidy(mut digits: i64, mut places: u32, has_cents: bool) -> Option<Self> {
        while places > 2 {
            if digits % 10 != 0 {
                return ((places as usize) < POWERS_OF_TEN.len())
                    .then_some(Self { digits, places });
            }
            (digits, places) = (digits / 10, places - 1);
        }
        Some(match places {
            2 => Self::of_cents(digits, has_cents),
            1 if digits % 10 == 0 => Self { digits: digits / 10, places: 0 },
            _ => Self { digits, places },
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_decimal_comes_back_as_it_was() {
        for digits in [0, 1, -150, i64::MAX.into(), i64::MIN.into(), 1 << 70, 1 - (1 << 96)] {
            for places in [0, 2, 9, 10, 28] {
                let decimal = Decimal::from_i128_with_scale(digits, places);
                assert_eq!(Scaled::new(decimal).get().serialize(), decimal.serialize());
            }
        }
    }
}
