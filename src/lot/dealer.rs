//! The business, and its terms.

use super::{Label, LotError, Money};
use crate::record::{Scalar, record};
use rust_decimal::Decimal;
use std::{fmt, str::FromStr};

record! {
    /// The settings of the whole business, or what differs from them at a location.
    #[derive(Default)]
    pub struct Dealer {
        location: Label,
        name: Label,
        address: Label,
        phone: Label,
        tax_rate: Option<Rate>,
        doc_fee: Option<Money>,
        trade_credit: Option<YesNo>,
        tax_fees: Option<YesNo>,
    }
}

/// A percentage from 0 to 100, with at most six decimal places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rate(Decimal);

impl FromStr for Rate {
    type Err = LotError;

    fn from_str(text: &str) -> Result<Self, LotError> {
        let digits = text.trim().trim_end_matches('%').trim_end();
        let is_plain = digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
        match Decimal::from_str_exact(digits).map(|rate| rate.normalize()) {
            Ok(rate) if is_plain && rate <= Decimal::ONE_HUNDRED && rate.scale() <= 6 => {
                Ok(Self(rate))
            }
            _ => Err(LotError::NotARate(text.into())),
        }
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Scalar for Rate {}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum YesNo {
    Yes,
    No,
}

impl FromStr for YesNo {
    type Err = LotError;

    fn from_str(text: &str) -> Result<Self, LotError> {
        match text.trim().to_ascii_lowercase().as_str() {
            "yes" | "true" => Ok(Self::Yes),
            "no" | "false" => Ok(Self::No),
            _ => Err(LotError::NotYesOrNo(text.into())),
        }
    }
}

impl fmt::Display for YesNo {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if *self == Self::Yes { "yes" } else { "no" })
    }
}

impl Scalar for YesNo {}
