//! Numbers as they are written in files: `$10,300`, `12 500`, `8.990,50`, `45,000 kms`.

use super::Figure;
use ecow::EcoString;

/// The mark between whole units and cents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Point,
    Comma,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Number<'a> {
    /// Digits only.
    pub whole: EcoString,
    pub fraction: EcoString,
    /// The currency or unit before or after it, or empty.
    pub unit: &'a str,
    /// The decimal mark, if the spelling settles it.
    pub shows: Option<Mark>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum NumberError {
    #[error("is not a number")]
    Malformed,
    #[error("is negative")]
    Negative,
    #[error(
        "is ambiguous, as the point may mark thousands; settle it with --decimal comma or \
         --decimal point"
    )]
    Ambiguous,
}

/// Whether a number like `8.990` may stand anywhere in `text`.
pub fn may_hold_thousands(text: &str) -> bool {
    let bytes = text.as_bytes();
    let digits_after =
        |point: usize| bytes[point + 1..].iter().take_while(|b| b.is_ascii_digit()).count();
    memchr::memchr_iter(b'.', bytes).any(|point| digits_after(point) == 3)
}

fn is_first_group(digits: &str) -> bool {
    (1..=3).contains(&digits.len()) && !digits.starts_with('0')
}

/// Only `8,990` and `8.990` need `mark`. Without it the comma marks thousands, since no price,
/// distance or count has three decimals; the point would be too much of a guess, unless the
/// unit is euros or kilometres.
pub fn read(cell: &str, mark: Option<Mark>) -> Result<Number<'_>, NumberError> {
    if !cell.is_empty() && cell.bytes().all(|byte| byte.is_ascii_digit()) {
        return Ok(Number {
            whole: cell.into(),
            fraction: EcoString::new(),
            unit: "",
            shows: None,
        });
    }
    if let Some(number) = written_out(cell) {
        return Number::plain(&number, "");
    }
    let is_digit = |c: char| c.is_ascii_digit();
    let first = cell.find(is_digit).ok_or(NumberError::Malformed)?;
    let last = cell.rfind(is_digit).unwrap_or(first);
    let before = cell[..first].trim();
    let digits = &cell[first..=last];
    let after = skip_empty_cents(&cell[last + 1..]).trim();
    if [before, after].iter().any(|part| part.contains(['-', '−', '('])) {
        return Err(NumberError::Negative);
    }
    // A mark before the first digit, as in `.50`, is too easily a stray one.
    let bare_fraction = before.ends_with(['.', ',']) && !before.contains(char::is_alphabetic);
    let unit = match (before, after) {
        _ if bare_fraction => return Err(NumberError::Malformed),
        (unit, "") | ("" | "$", unit) => unit,
        _ => return Err(NumberError::Malformed),
    };
    let (whole, fraction, shows) = split_at_mark(digits, unit, mark)?;
    let groups: Vec<_> =
        whole.split(['.', ',', ' ', '\'', '’', '\u{a0}', '\u{202f}', '\u{2009}']).collect();
    let whole = groups.concat();
    if !is_well_grouped(&groups) || !whole.chars().chain(fraction.chars()).all(is_digit) {
        return Err(NumberError::Malformed);
    }
    Ok(Number { whole: whole.into(), fraction: fraction.into(), unit, shows })
}

/// What follows the digits, less the marks of `8.990,-` or `500/-`, whose dash is no sign.
fn skip_empty_cents(after: &str) -> &str {
    let rest = after.trim_start_matches([',', '.', '/']);
    if rest.len() < after.len() { rest.strip_prefix('-').unwrap_or(rest) } else { rest }
}

/// The whole part, still grouped; the fraction; and the decimal mark, if the spelling settles it.
fn split_at_mark<'a>(
    digits: &'a str,
    unit: &str,
    mark: Option<Mark>,
) -> Result<(&'a str, &'a str, Option<Mark>), NumberError> {
    let Some(at) = digits.rfind(['.', ',']) else { return Ok((digits, "", None)) };
    let whole = &digits[..at];
    let symbol = &digits[at..=at];
    let rest = &digits[at + 1..];
    let written = if symbol == "." { Mark::Point } else { Mark::Comma };
    if whole.contains(symbol) {
        // Only a mark of thousands comes twice.
        let other = if written == Mark::Point { Mark::Comma } else { Mark::Point };
        Ok((digits, "", Some(other)))
    } else if !is_first_group(whole) || rest.len() != 3 {
        Ok((whole, rest, Some(written)))
    } else if mark == Some(written) {
        Ok((whole, rest, None))
    } else if mark.is_none() && written == Mark::Point && !matches!(unit, "€" | "EUR" | "km") {
        Err(NumberError::Ambiguous)
    } else {
        Ok((digits, "", None))
    }
}

fn is_well_grouped(groups: &[&str]) -> bool {
    let [first, middle @ .., last] = groups else { return true };
    // India groups by two, except at the end.
    is_first_group(first)
        && middle.iter().all(|group| matches!(group.len(), 2 | 3))
        && last.len() == 3
}

/// `6.20E+03` as `6200`, if it is such a number and has at most 28 digits.
pub(super) fn written_out(cell: &str) -> Option<String> {
    let (digits, power) = cell.split_once(['e', 'E'])?;
    let is_plain = digits.bytes().all(|byte| byte.is_ascii_digit() || b"-.,".contains(&byte));
    let power: i8 = power.parse().ok().filter(|_| is_plain)?;
    let spelling = format!("{}e{power}", digits.replace(',', "."));
    Some(rust_decimal::Decimal::from_scientific(&spelling).ok()?.normalize().to_string())
}

impl<'a> Number<'a> {
    pub fn of_figure(figure: Figure<'a>) -> Result<Self, NumberError> {
        Self::plain(figure.value, figure.unit)
    }

    /// From digits with at most a sign and a decimal point.
    #[inline]
    fn plain(value: &str, unit: &'a str) -> Result<Self, NumberError> {
        if value.starts_with('-') {
            return Err(NumberError::Negative);
        }
        let (whole, fraction) = value.split_once('.').unwrap_or((value, ""));
        Ok(Self { whole: whole.into(), fraction: fraction.into(), unit, shows: None })
    }

    /// Rounds to `places` decimals, halves up, and says whether that changed it.
    pub fn round(&mut self, places: usize) -> bool {
        if self.fraction.trim_end_matches('0').len() <= places {
            return false;
        }
        let Ok(kept) = format!("{}{}", self.whole, &self.fraction[..places]).parse::<u64>() else {
            return false;
        };
        let rounded = u128::from(kept) + u128::from(self.fraction.as_bytes()[places] >= b'5');
        let digits = format!("{rounded:0>width$}", width = places + 1);
        let (whole, fraction) = digits.split_at(digits.len() - places);
        self.whole = whole.into();
        self.fraction = fraction.into();
        true
    }

    /// The value, if it is a whole number that fits.
    pub fn integer<T: std::str::FromStr>(&self) -> Option<T> {
        self.whole.parse().ok().filter(|_| self.fraction.bytes().all(|digit| digit == b'0'))
    }

    /// Whether the unit is a currency or absent, and not a multiplier such as `k` or `Lakh`.
    pub fn is_money(&self) -> bool {
        const NAMES: [&str; 26] = [
            "usd", "cad", "aud", "nzd", "mxn", "gbp", "eur", "euro", "chf", "sek", "nok", "dkk",
            "pln", "czk", "huf", "inr", "pkr", "jpy", "cny", "brl", "zar", "aed", "rs", "kr", "zł",
            "kč",
        ];
        let unit = self.unit.trim_end_matches('.');
        unit.is_empty()
            || (unit.len() <= 4 && unit.ends_with(['$', '£', '€', '¥', '₹']))
            || NAMES.contains(&unit.to_lowercase().as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_as_their_writers_meant() {
        for (cell, whole, fraction, unit) in [
            ("$10,300", "10300", "", "$"),
            ("8900.00", "8900", "00", ""),
            ("13995 GBP", "13995", "", "GBP"),
            ("12 500", "12500", "", ""),
            ("4,25,000", "425000", "", ""),
            ("8.990,50", "8990", "50", ""),
            ("4,20", "4", "20", ""),
            ("1.234.567", "1234567", "", ""),
            ("8.990,- €", "8990", "", "€"),
            ("CHF 12'500.50", "12500", "50", "CHF"),
            ("51,000 mi.", "51000", "", "mi."),
            ("0,125", "0", "125", ""),
            ("6.20E+03", "6200", "", ""),
            ("6,2055E+03", "6205", "5", ""),
        ] {
            let number = read(cell, None).unwrap();
            assert_eq!(
                (number.whole.as_str(), number.fraction.as_str(), number.unit),
                (whole, fraction, unit)
            );
        }
    }

    #[test]
    fn halves_are_rounded_up() {
        for (value, places, whole, fraction, is_changed) in [
            ("6663.925", 2, "6663", "93", true),
            ("99.996", 2, "100", "00", true),
            ("0.004", 2, "0", "00", true),
            ("81000.4", 0, "81000", "", true),
            ("5.500", 2, "5", "500", false),
        ] {
            let mut number = Number::plain(value, "").unwrap();
            assert_eq!(number.round(places), is_changed);
            assert_eq!((number.whole.as_str(), number.fraction.as_str()), (whole, fraction));
        }
    }

    #[test]
    fn doubtful_numbers_are_refused() {
        use NumberError::*;
        for (cell, error) in [
            ("8.990", Ambiguous),
            ("-5", Negative),
            ("($500)", Negative),
            ("500-", Negative),
            ("1.07E+111", Malformed),
            ("12 50", Malformed),
            ("1,2,3", Malformed),
            (".50", Malformed),
            ("5000-6000", Malformed),
        ] {
            assert_eq!(read(cell, None), Err(error), "{cell}");
        }
        assert_eq!(read("8.990", Some(Mark::Comma)).unwrap().whole, "8990");
        assert_eq!(read("8.990", Some(Mark::Point)).unwrap().whole, "8");
        assert!(!read("12k", None).unwrap().is_money());
    }
}
