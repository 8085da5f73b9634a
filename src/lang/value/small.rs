//! Arithmetic on decimals whose digits fit in 64 bits, as prices do. Each operation gives just what
//! `Decimal` and `number::tidy` would, many times faster, or else `None`.

use super::Value;
use rust_decimal::Decimal;
use std::num::NonZeroI64;

const POWERS_OF_TEN: [i64; 10] =
    [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000, 1_000_000_000];

/// Zero is left out, since `Decimal` ignores its places. That also lets an `Option` of this
/// be returned in two registers.
#[derive(Clone, Copy)]
pub struct Small {
    digits: NonZeroI64,
    places: u32,
}

#[inline(never)]
pub fn sum(a: &Value, b: &Value) -> Option<Small> {
    Small::of(a)?.plus(Small::of(b)?)
}

#[inline(never)]
pub fn difference(a: &Value, b: &Value) -> Option<Small> {
    let b = Small::of(b)?;
    Small::of(a)?.plus(Small { digits: b.digits.checked_neg()?, ..b })
}

#[inline(never)]
pub fn product(a: &Value, b: &Value) -> Option<Small> {
    let a = Small::of(a)?;
    let b = Small::of(b)?;
    let places = a.places + b.places;
    Small::tidy(a.digits.checked_mul(b.digits)?.get(), places, places >= 2)
}

/// Only if it comes out in four more places.
#[inline(never)]
pub fn quotient(a: &Value, b: &Value) -> Option<Small> {
    let a = Small::of(a)?;
    let b = Small::of(b)?;
    let places = a.places + 4;
    let dividend = a.digits_at(places + b.places)?;
    let digits = dividend.checked_div(b.digits.get())?;
    if digits * b.digits.get() != dividend {
        return None;
    }
    Small::tidy(digits, places, a.places >= 2)
}

impl Small {
    fn of(value: &Value) -> Option<Self> {
        match value {
            Value::Int(int) => Some(Self { digits: NonZeroI64::new(*int)?, places: 0 }),
            Value::Decimal(decimal) => {
                let parts = decimal.unpack();
                let size = (u64::from(parts.mid) << 32 | u64::from(parts.lo)).cast_signed();
                if parts.hi != 0 || size < 0 || parts.scale as usize >= POWERS_OF_TEN.len() {
                    return None;
                }
                let digits = NonZeroI64::new(if parts.negative { -size } else { size })?;
                Some(Self { digits, places: parts.scale })
            }
            _ => None,
        }
    }

    pub(super) fn value(self) -> Value {
        self.integer().map_or_else(|| Value::Decimal(self.decimal()), Value::Int)
    }

    pub fn integer(self) -> Option<i64> {
        (self.places == 0).then_some(self.digits.get())
    }

    pub fn decimal(self) -> Decimal {
        let size = self.digits.unsigned_abs().get();
        let low = size as u32;
        let middle = (size >> 32) as u32;
        Decimal::from_parts(low, middle, 0, self.digits.is_negative(), self.places)
    }

    fn plus(self, other: Self) -> Option<Self> {
        let (finer, coarser) =
            if self.places >= other.places { (self, other) } else { (other, self) };
        let digits = coarser.digits_at(finer.places)?.checked_add(finer.digits.get())?;
        Self::tidy(digits, finer.places, finer.places >= 2)
    }

    fn digits_at(self, places: u32) -> Option<i64> {
        self.digits.get().checked_mul(*POWERS_OF_TEN.get((places - self.places) as usize)?)
    }

    /// Without needless zeros, except that what has cents is never left with one place.
    fn tidy(mut digits: i64, mut places: u32, has_cents: bool) -> Option<Self> {
        while places >= 2 && digits % 100 == 0 {
            digits /= 100;
            places -= 2;
        }
        let is_settled = places == 0 || (has_cents && places == 2);
        if !is_settled && digits % 10 == 0 {
            digits /= 10;
            places -= 1;
        } else if has_cents && places == 1 {
            digits = digits.checked_mul(10)?;
            places = 2;
        }
        Some(Self { digits: NonZeroI64::new(digits)?, places })
    }
}
