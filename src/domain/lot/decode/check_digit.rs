//! Decides which VINs must have a correct check digit.
//!
//! 49 CFR 565 requires the digit of every vehicle made for the US, wherever it is built. Europe
//! does not require it, and a maker uses the same first three characters for both markets.

use super::{decode, is_in_usual_cycle, tables::Maker};
use crate::domain::lot::{Vin, VinWarning};

/// The patterns that Volvo, Subaru and Jaguar file under these codes also fit their cars for other
/// markets, so a match does not show that a car was made for the US.
const LOOSELY_FILED: [&str; 4] = ["YV1", "JF1", "JF2", "SAJ"];

impl Vin {
    /// Whether a listing site can take this VIN.
    pub fn is_valid(&self) -> bool {
        self.has_standard_length()
            && match self.warning(None) {
                None => true,
                Some(VinWarning::CheckDigit) => !has_check_digit(self),
                Some(_) => false,
            }
    }
}

/// Whether the ninth character is known to be a check digit. The VIN must be 17 letters and digits.
fn has_check_digit(vin: &Vin) -> bool {
    let code = vin.as_str();
    // The Volkswagen group fills these places with `ZZZ` on cars that are not for North America.
    if &code[3..6] == "ZZZ" {
        return false;
    }
    match code.as_bytes() {
        [b'1'..=b'5', ..] => true,
        // The US shares the codes that start with 7 with New Zealand, whose makers do not file.
        [b'7', ..] => Maker::of(code).is_some(),
        bytes => {
            matches!(bytes[8], b'0'..=b'9' | b'X')
                && !LOOSELY_FILED.contains(&&code[..3])
                && is_filed_model(vin)
        }
    }
}

/// Whether the VIN fits a model that was filed for the US in the model year that the VIN gives.
fn is_filed_model(vin: &Vin) -> bool {
    let car = decode(vin);
    car.model.known().is_some()
        && car.year.is_some_and(|year| is_in_usual_cycle(year.get(), vin.as_str().as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(vin: &str) -> Vin {
        vin.parse().unwrap()
    }

    #[test]
    fn a_car_made_for_the_us_has_only_one_valid_check_digit() {
        for vin in [
            "7FARW2H59KE000001",
            "7SAYGDEE0NF000001",
            "1HGCM82633A004352",
            "JTDJTUD38CD514425",
            "KMHD84LF0HU000001",
            "WBA3A5C50CF000001",
        ] {
            let with = |digit| parsed(&format!("{}{digit}{}", &vin[..8], &vin[9..]));
            let valid = "0123456789X".chars().map(with).filter(Vin::is_valid);
            assert_eq!(Vec::from_iter(valid.map(|vin| vin.warning(None))), [None], "{vin}");
        }
        assert!(!parsed("7FARW2H59KE000001").is_valid());
    }

    #[test]
    fn a_car_made_for_another_market_needs_no_check_digit() {
        for vin in [
            "WVGZZZ5NZJM131395",
            "WF0KXXGCBKBJ13223",
            "W1V44770513858498",
            "WBA3D31070F123456",
            "7A3RD1G0102123456",
            // Each of the rest fits a pattern that was filed for the US.
            "WP0ZZZ99ZTS392124",
            "KMHSH81WP7U012345",
            "YV1RS592242381234",
            "JF1GDBKH33G012345",
        ] {
            assert_eq!(parsed(vin).warning(None), Some(VinWarning::CheckDigit), "{vin}");
            assert!(parsed(vin).is_valid(), "{vin}");
        }
    }

    #[test]
    fn a_vin_of_another_length_or_alphabet_is_not_valid() {
        for vin in ["123ABC", "WVGZZZ5NZJM13139O", "WVé ZZ5NZJM13139"] {
            assert!(!parsed(vin).is_valid(), "{vin}");
        }
    }
}
