//! Vehicle identification numbers, as 49 CFR 565 defines them.

use super::{BadValue, Year};
use crate::text;
use std::{fmt, num::NonZeroU8, str::FromStr};

const STANDARD_LENGTH: usize = 17;
const TAG_AT: usize = Vin::LONGEST - size_of::<u64>();
/// The shortest end of a VIN that may stand for it, so that a typo does not pick a car.
const SHORTEST_ENDING: usize = 3;
/// The tenth character for each model year from `FIRST_CODED_YEAR`. The codes then repeat.
pub const YEAR_CODES: &[u8; 30] = b"ABCDEFGHJKLMNPRSTVWXY123456789";
pub const FIRST_CODED_YEAR: i16 = 1980;

/// A VIN. Any short text is accepted, since old cars have short VINs and feeds have wrong ones. A
/// VIN of standard length is put in upper case; any other keeps its spelling.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Vin {
    /// The VIN's text. If the text is short enough, the bytes from `TAG_AT` on cache its tag, which
    /// an import asks for several times.
    bytes: [u8; Self::LONGEST],
    length: NonZeroU8,
}

/// Why a VIN may be mistyped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum VinWarning {
    #[error("has {0} characters, not {STANDARD_LENGTH}")]
    Length(usize),
    #[error("has a character that VINs never use, such as I, O or Q")]
    Character,
    #[error("fails its check digit")]
    CheckDigit,
    #[error("gives another model year than the car's")]
    ModelYear,
}

/// The bytes of a VIN in upper case. At standard length the letter O becomes a zero, since a
/// standard VIN never has an O.
pub fn canonical(word: &[u8]) -> impl Iterator<Item = u8> {
    let standard = word.len() == STANDARD_LENGTH;
    let upper = word.iter().map(u8::to_ascii_uppercase);
    upper.map(move |byte| if standard && byte == b'O' { b'0' } else { byte })
}

impl Vin {
    pub const STANDARD_LENGTH: usize = STANDARD_LENGTH;
    pub const LONGEST: usize = 31;

    fn bytes(&self) -> &[u8] {
        &self.bytes[..self.length.get().into()]
    }

    pub fn as_str(&self) -> &str {
        str::from_utf8(self.bytes()).unwrap_or_default()
    }

    pub fn has_standard_length(&self) -> bool {
        self.bytes().len() == STANDARD_LENGTH
    }

    /// Whether both are spellings of one VIN.
    pub fn matches(&self, other: &Self) -> bool {
        self.has_bytes(other.bytes())
    }

    /// Whether `word` is a spelling of this VIN.
    pub fn is_spelt(&self, word: &str) -> bool {
        self.has_bytes(text::trim(word).as_bytes())
    }

    fn has_bytes(&self, other: &[u8]) -> bool {
        let own = self.bytes();
        own.len() == other.len() && (own == other || canonical(own).eq(canonical(other)))
    }

    /// The tag that `lot::tag` gives for this VIN's text.
    pub fn tag(&self) -> u64 {
        match self.bytes.last_chunk().filter(|_| self.bytes().len() <= TAG_AT) {
            Some(&tag) => u64::from_ne_bytes(tag),
            None => text::stable_hash(canonical(self.bytes())),
        }
    }

    /// Whether the VIN ends in `ending`, and `ending` is long enough to stand for the VIN.
    pub fn has_ending(&self, ending: &str) -> bool {
        let start = self.bytes().len().saturating_sub(ending.len());
        ending.len() >= SHORTEST_ENDING
            && self.bytes()[start..].eq_ignore_ascii_case(ending.as_bytes())
    }

    pub fn length_warning(&self) -> Option<VinWarning> {
        if self.has_standard_length() { None } else { Some(VinWarning::Length(self.bytes().len())) }
    }

    /// Checks the characters, check digit and model year of a VIN of standard length. Other lengths
    /// give `None`. A failure is only a warning, since Europe does not require the check digit.
    pub fn warning(&self, year: Option<Year>) -> Option<VinWarning> {
        const WEIGHTS: [u32; STANDARD_LENGTH] =
            [8, 7, 6, 5, 4, 3, 2, 10, 0, 9, 8, 7, 6, 5, 4, 3, 2];
        let vin: &[u8; STANDARD_LENGTH] = self.bytes().try_into().ok()?;
        let mut sum = 0;
        for (&byte, weight) in vin.iter().zip(WEIGHTS) {
            let value = match byte {
                b'0'..=b'9' => byte - b'0',
                b'A'..=b'H' => byte - b'A' + 1,
                b'J'..=b'N' | b'P' | b'R' => byte - b'J' + 1,
                b'S'..=b'Z' => byte - b'S' + 2,
                _ => return Some(VinWarning::Character),
            };
            sum += weight * u32::from(value);
        }
        if vin[8] != b"0123456789X"[sum as usize % 11] {
            return Some(VinWarning::CheckDigit);
        }
        let since_1980 = usize::try_from(year?.get() - FIRST_CODED_YEAR).ok()?;
        (vin[9] != YEAR_CODES[since_1980 % YEAR_CODES.len()]).then_some(VinWarning::ModelYear)
    }
}

impl FromStr for Vin {
    type Err = BadValue;

    fn from_str(typed: &str) -> Result<Self, BadValue> {
        let text = text::trim(typed);
        let fits = text.len() <= Self::LONGEST
            && (text.bytes().all(|byte| matches!(byte, b' '..=b'~'))
                || !text.contains(text::is_control));
        let length = NonZeroU8::new(text.len() as u8).filter(|_| fits);
        let length = length
            .ok_or_else(|| BadValue::NotAVin { typed: typed.into(), longest: Self::LONGEST })?;
        let mut bytes = [0; Self::LONGEST];
        bytes[..text.len()].copy_from_slice(text.as_bytes());
        if text.len() == STANDARD_LENGTH {
            bytes.make_ascii_uppercase();
        }
        if text.len() <= TAG_AT {
            let tag = text::stable_hash(canonical(text.as_bytes()));
            bytes[TAG_AT..].copy_from_slice(&tag.to_ne_bytes());
        }
        Ok(Self { bytes, length })
    }
}

impl fmt::Display for Vin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl fmt::Debug for Vin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn standard_vins_are_checked_and_short_ones_are_not() {
        for (vin, year, warning) in [
            ("1G4AH59H45G118341", "2005", None),
            ("jtdjtud38cd514425", "2012", None),
            ("JTDJTUD38CD514425", "1982", None),
            ("JTDJTUD38CD514425", "2013", Some(VinWarning::ModelYear)),
            ("3FADP4CJ1BM11945C", "2011", Some(VinWarning::CheckDigit)),
            ("WVGZZZ5NZJM131395", "2018", Some(VinWarning::CheckDigit)),
            ("1G4AH59H45G11834O", "2005", Some(VinWarning::Character)),
            ("123ABC", "1998", None),
        ] {
            assert_eq!(vin.parse::<Vin>().unwrap().warning(year.parse().ok()), warning, "{vin}");
        }
    }
}
