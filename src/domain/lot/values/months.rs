//! The length of a loan.

use super::BadValue;
use std::{fmt, str::FromStr};

/// A number of months, from 1 to `MOST`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Months(u16);

impl Months {
    const MOST: u16 = 240;

    pub fn get(self) -> u16 {
        self.0
    }
}

impl FromStr for Months {
    type Err = BadValue;

    fn from_str(text: &str) -> Result<Self, BadValue> {
        let months = text.trim().parse().ok().filter(|months| (1..=Self::MOST).contains(months));
        months.map(Self).ok_or_else(|| BadValue::NotMonths { typed: text.into(), most: Self::MOST })
    }
}

impl fmt::Display for Months {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}
