//! Odometer readings.

use super::{BadValue, money::ungrouped};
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
        let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
        let unit = if unit.is_empty() { Some(Unit::Miles) } else { Unit::named(unit) };
        let distance = ungrouped(number.trim()).and_then(|digits| digits.parse().ok());
        match (distance, unit) {
            (Some(distance), Some(unit)) => Ok(Self { distance, unit }),
            _ => Err(BadValue::NotMileage(text.into())),
        }
    }
}

impl fmt::Display for Mileage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.distance, self.unit.symbol())
    }
}
