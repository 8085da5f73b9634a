//! The kinds of fee, which decide whether a fee is taxed and whether it is income.

use super::BadValue;
use crate::text;
use std::{fmt, str::FromStr};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FeeKind {
    /// The dealer's own fee. It is taxed if the sale's `tax_fees` is yes.
    Dealer,
    Taxed,
    Untaxed,
    /// Passed on to the state: never taxed, and never income.
    Government,
}

impl FeeKind {
    const ALL: [Self; 4] = [Self::Dealer, Self::Taxed, Self::Untaxed, Self::Government];

    pub fn name(self) -> &'static str {
        ["dealer", "taxed", "untaxed", "government"][self as usize]
    }

    /// The kind that a fee's name suggests. `title` and `Tag Fees`, for example, are government
    /// fees.
    pub fn usual_for(fee: &str) -> Self {
        let fee = text::fold(fee);
        let stem =
            fee.trim_end_matches('s').trim_end_matches("fee").trim_end_matches([' ', '_', '-']);
        match stem.trim_end_matches('s') {
            "title" | "registration" | "plate" | "license" | "licence" | "tag" => Self::Government,
            _ => Self::Dealer,
        }
    }
}

impl FromStr for FeeKind {
    type Err = BadValue;

    fn from_str(text: &str) -> Result<Self, BadValue> {
        let kind = Self::ALL.into_iter().find(|kind| kind.name() == text);
        kind.ok_or_else(|| BadValue::NotAFeeKind(text.into()))
    }
}

impl fmt::Display for FeeKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}
