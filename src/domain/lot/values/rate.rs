//! Percentages, for tax, commission and interest.

use super::{Amount, BadValue};
use rust_decimal::Decimal;
use std::{fmt, str::FromStr};

/// A percentage from 0 to 100, with at most six decimal places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rate(Decimal);

impl Rate {
    pub fn percent(self) -> Decimal {
        self.0
    }

    pub fn of(self, amount: Amount) -> Amount {
        amount.times(self.0.mantissa(), 100 * 10i128.pow(self.0.scale()))
    }
}

impl FromStr for Rate {
    type Err = BadValue;

    fn from_str(text: &str) -> Result<Self, BadValue> {
        let digits = text.trim().trim_end_matches('%').trim_end();
        let is_plain = digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
        match Decimal::from_str_exact(digits).map(|rate| rate.normalize()) {
            Ok(rate) if is_plain && rate <= Decimal::ONE_HUNDRED && rate.scale() <= 6 => {
                Ok(Self(rate))
            }
            _ => Err(BadValue::NotARate(text.into())),
        }
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}
