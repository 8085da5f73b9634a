//! Odometer readings.

use super::BadValue;
use crate::text::numbers::{self, Notation};
use std::{fmt, str::FromStr};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DistanceUnit {
    Miles,
    Kilometres,
}

impl DistanceUnit {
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

impl FromStr for DistanceUnit {
    type Err = BadValue;

    fn from_str(text: &str) -> Result<Self, BadValue> {
        Self::named(text).ok_or_else(|| BadValue::NotAUnit(text.into()))
    }
}

impl fmt::Display for DistanceUnit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.symbol())
    }
}

/// An odometer reading. It is never converted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mileage {
    pub distance: u32,
    pub unit: DistanceUnit,
}

/// An odometer reading as it was typed, which may leave its unit to the dealer's settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TypedMileage {
    distance: u32,
    unit: Option<DistanceUnit>,
}

impl TypedMileage {
    /// The reading in its own unit, or else in the usual one. Fails if there is neither.
    pub fn or_in(self, usual: Option<DistanceUnit>) -> Result<Mileage, BadValue> {
        let unit = self.unit.or(usual).ok_or(BadValue::NoUnit(self.distance))?;
        Ok(Mileage { distance: self.distance, unit })
    }
}

impl FromStr for TypedMileage {
    type Err = BadValue;

    fn from_str(text: &str) -> Result<Self, BadValue> {
        let read = || {
            let numeral =
                numbers::read(text).filter(|numeral| numeral.notation != Notation::Code)?;
            let unit = if numeral.unit.is_empty() {
                None
            } else {
                Some(DistanceUnit::named(numeral.unit)?)
            };
            Some(Self { distance: numbers::whole(numeral.amount(None)?)?, unit })
        };
        read().ok_or_else(|| BadValue::NotMileage(text.into()))
    }
}

/// Reads a stored reading, which is in miles unless it says otherwise.
impl FromStr for Mileage {
    type Err = BadValue;

    fn from_str(text: &str) -> Result<Self, BadValue> {
        text.parse::<TypedMileage>()?.or_in(Some(DistanceUnit::Miles))
    }
}

impl fmt::Display for Mileage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.distance, self.unit.symbol())
    }
}
