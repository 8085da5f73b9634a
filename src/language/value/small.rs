//! Decimals whose digits fit in 64 bits. Each operation gives just what `Decimal` and
//! `number::tidy` would, many times faster, or else `None`.

use super::Value;
use rust_decimal::Decimal;

const POWERS_OF_TEN: [i64; 10] =
    [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000, 1_000_000_000];

#[derive(Clone, Copy)]
pub struct Small {
    digits: i64,
    places: u32,
}

impl Small {
    /// Zero is left out, since `Decimal` pays no heed to its places.
    #[inline]
    pub(super) fn of(value: &Value) -> Option<Self> {
        let (digits, places) = match value {
            Value::Int(int) => (*int, 0),
            Value::Decimal(decimal) => (decimal.mantissa().try_into().ok()?, decimal.scale()),
            _ => return None,
        };
        (digits != 0 && (places as usize) < POWERS_OF_TEN.len()).then_some(Self { digits, places })
    }

    #[inline]
    pub fn value(self) -> Value {
        match self.places {
            0 => Value::Int(self.digits),
            places => Value::Decimal(Decimal::new(self.digits, places)),
        }
    }

    #[inline]
    pub(super) fn negated(self) -> Option<Self> {
        Some(Self { digits: self.digits.checked_neg()?, ..self })
    }

    #[inline]
    pub(super) fn plus(self, other: Self) -> Option<Self> {
        let places = self.places.max(other.places);
        let digits = self.digits_at(places)?.checked_add(other.digits_at(places)?)?;
        Self { digits, places }.tidied(places >= 2)
    }

    #[inline]
    pub(super) fn times(self, other: Self) -> Option<Self> {
        let places = self.places + other.places;
        Self { digits: self.digits.checked_mul(other.digits)?, places }.tidied(places >= 2)
    }

    #[inline]
    pub(super) fn over(self, other: Self) -> Option<Self> {
        let places = self.places + 4;
        let dividend = self.digits_at(places + other.places)?;
        let digits = dividend.checked_div(other.digits).filter(|_| dividend % other.digits == 0)?;
        Self { digits, places }.tidied(self.places >= 2)
    }

    #[inline]
    fn digits_at(self, places: u32) -> Option<i64> {
        self.digits.checked_mul(*POWERS_OF_TEN.get((places - self.places) as usize)?)
    }

    #[inline]
    fn tidied(mut self, has_cents: bool) -> Option<Self> {
        while self.places >= 2 && self.digits % 100 == 0 {
            self = Self { digits: self.digits / 100, places: self.places - 2 };
        }
        if self.places >= 1 && self.digits % 10 == 0 {
            self = Self { digits: self.digits / 10, places: self.places - 1 };
        }
        if has_cents && self.places == 1 {
            return Some(Self { digits: self.digits.checked_mul(10)?, places: 2 });
        }
        Some(self)
    }
}
