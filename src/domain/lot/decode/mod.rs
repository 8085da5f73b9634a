//! Decodes a VIN's year, make and model from tables of makers' filings. See `docs/vin.md`.
//!
//! These must stay true:
//!
//! - Decoding never fails and never guesses. A detail that the tables do not give stays unknown.
//! - A decoded model always comes with its year and make.
//! - The tables are compiled into the program, and their lines are sorted for binary search.

mod check_digit;
mod makes;
mod pattern;
mod tables;

use super::values::{Label, Vin, Year, vin};
use tables::Maker;

/// The details that a VIN gives. Any of them may be unknown.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct DecodedVin {
    pub year: Option<Year>,
    pub make: Label,
    pub model: Label,
}

pub fn decode(vin: &Vin) -> DecodedVin {
    look_up(vin).unwrap_or_default()
}

/// Returns the VIN's make if `typed_make` is clearly a different make.
pub fn contradicts(vin: &Vin, typed_make: &str) -> Option<Label> {
    let make = decode(vin).make;
    (!makes::may_mean(typed_make, make.known()?)).then_some(make)
}

fn look_up(vin: &Vin) -> Option<DecodedVin> {
    let code = String::from_utf8(vin::canonical(vin.as_str().as_bytes()).collect()).ok()?;
    if !vin.has_standard_length() || !code.is_ascii() {
        return None;
    }
    let maker = Maker::of(&code)?;
    let descriptor = [&code[3..8], "|", &code[9..]].concat();
    let years = possible_years(code.as_bytes());
    for &year in &years {
        let mut models = maker.schemas(year).flat_map(tables::models);
        if let Some(model) = models.find(|model| model.matches(&descriptor)) {
            return Some(DecodedVin::new(Some(year), Some(model.make), Some(model.name)));
        }
    }
    // Outside North America the tenth character need not be a year, nor the ninth a check digit.
    let is_north_american = vin.warning(None).is_none();
    let year = years.first().copied().filter(|&year| {
        is_north_american && is_in_usual_cycle(year, code.as_bytes()) && maker.was_filing_in(year)
    });
    Some(DecodedVin::new(year, maker.only_make, None))
}

/// The model years that the tenth character can mean, likeliest first. Its codes repeat every
/// thirty years.
fn possible_years(code: &[u8]) -> Vec<i16> {
    let mut years = Vec::new();
    let codes = vin::YEAR_CODES.iter().cycle();
    for (year, year_code) in (vin::FIRST_CODED_YEAR..=tables::latest_model_year()).zip(codes) {
        if *year_code == code[9] {
            years.push(year);
        }
    }
    years.sort_by_key(|&year| !is_in_usual_cycle(year, code));
    years
}

/// Whether `year` agrees with the seventh character, which is a digit before 2010 and a letter from
/// then on. Heavy trucks need not follow that rule.
fn is_in_usual_cycle(year: i16, code: &[u8]) -> bool {
    code[6].is_ascii_digit() == (year < 2010)
}

impl DecodedVin {
    fn new(year: Option<i16>, make: Option<&str>, model: Option<&str>) -> Self {
        let label = |name: Option<&str>| name.and_then(|name| name.parse().ok());
        Self {
            year: year.and_then(|year| year.to_string().parse().ok()),
            make: label(make).unwrap_or_default(),
            model: label(model).unwrap_or_default(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    fn decoded(vin: &str) -> String {
        let DecodedVin { year, make, model } = decode(&vin.parse().unwrap());
        format!("{}/{make}/{model}", year.map(|year| year.to_string()).unwrap_or_default())
    }

    #[test]
    fn a_filed_vin_gives_its_year_make_and_model() {
        for (vin, car) in [
            ("1HGCM82633A004352", "2003/Honda/Accord"),
            ("jtdjtud38cd514425", "2012/Toyota/Yaris"),
            ("1HGCM82633AOO4352", "2003/Honda/Accord"),
            // One maker's code, and two makes.
            ("1C6RR7LT0ES000000", "2014/Ram/1500"),
            ("1C6HJTAG0LL000000", "2020/Jeep/Gladiator"),
            // One year code, thirty years apart.
            ("1FTEF14N0RLA00000", "1994/Ford/F-150"),
            ("1FTFW3LD0RFA00000", "2024/Ford/F-150"),
        ] {
            assert_eq!(decoded(vin), car, "{vin}");
        }
    }

    #[test]
    fn what_is_not_filed_is_not_guessed() {
        for (vin, car) in [
            ("123ABC", "//"),
            ("1HGCM82633A00435", "//"),
            ("1HGCM82633A0043é", "//"),
            ("AAAAA11111A111111", "//"),
            // A European Mercedes, whose tenth character says that it steers on the left.
            ("WDD2040011A123456", "/Mercedes-Benz/"),
            ("1HGZZ9990UA000000", "/Honda/"),
            ("1HGZZ99953A000000", "2003/Honda/"),
        ] {
            assert_eq!(decoded(vin), car, "{vin}");
        }
    }

    #[test]
    fn only_another_make_contradicts_a_vin() {
        let against = |vin: &str, make| contradicts(&vin.parse().unwrap(), make);
        assert_eq!(against("1HGCM82633A004352", "Toyota"), "Honda".parse().ok());
        assert_eq!(against("1HGCM82633A004352", "HONDA"), None);
        assert_eq!(against("123ABC", "Toyota"), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_model_comes_with_its_year_and_make(vin in "(1FT|JTD|1G9|#.)[0-9A-Z|*é]{13,14}") {
            let Ok(vin) = vin.parse() else { return Ok(()) };
            let DecodedVin { year, make, model } = decode(&vin);
            prop_assert!(model.known().is_none() || year.is_some() && make.known().is_some());
        }
    }
}
