//! The business, and its terms.

use super::{Amount, Label, LotError, Money};
use crate::record::{Fields, Merger, NameKey, Scalar, Versions, Winner, record};
use rust_decimal::Decimal;
use std::collections::BTreeMap;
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

impl Dealer {
    /// What holds at a location: its own settings, and otherwise the business's.
    pub fn at(all: &BTreeMap<NameKey, Self>, location: &Label) -> Self {
        let blank = Self::default();
        let ours = all.get(&NameKey::new(location.as_str())).unwrap_or(&blank);
        let theirs = all.get(&NameKey::new("")).unwrap_or(&blank);
        let mut merger = Merger { winner: Winner::Ours, is_new: false, clashes: Vec::new() };
        Self::merge_fields(Versions { base: &blank, ours, theirs }, &mut merger)
    }
}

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
