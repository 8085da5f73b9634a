//! Odometer readings.

use super::BadValue;
use crate::text::numbers::{self, Notation};
use std::{fmt, str::FromStr};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Miles,
    Kilometres,
}

impl Unit {
    pub fn named(word: &str) -> Option<Self> {
        match word.trim().trim_end_matches('.').to_ascii_lowercase().as_str() {
            "mi" | "mile" | "miles" => Some(Self::Miles),
            "km" | "kms" | "kilometers" | "kilometres" => Some(Self::Kilometres),
            _ => None,
        }
    }

    pub fn symbol(self) -> &'static str {
        if self == Self::Miles { "mi" } else { "km" }
    }
}

/// An odometer reading. It is never converted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mileage {
    pub distance: u32,
    pub unit: Unit,
}

impl FromStr for Mileage {
    type Err = BadValue;

    fn from_str(text: &str) -> Result<Self, BadValue> {
        let read = || {
            let numeral =
                numbers::read(text).filter(|numeral| numeral.notation != Notation::Code)?;
            let unit =
                if numeral.unit.is_empty() { Unit::Miles } else { Unit::named(numeral.unit)? };
            Some(Self { distance: numbers::whole(numeral.amount(None)?)?, unit })
        };
        read().ok_or_else(|| BadValue::NotMileage(text.into()))
    }
}

impl fmt::Display for Mileage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.distance, self.unit.symbol())
    }
}
