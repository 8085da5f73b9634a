//! Reads numbers as people write them: `$10,300`, `12 500`, `8.990,50`, `($67.00)`, `12%`,
//! `45,000 kms`.

use rust_decimal::Decimal;

/// The mark between whole units and cents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
}

/// A written number, read with each decimal mark. `1.200` has a value with either mark, but
/// `1,200.50` has a value only with a decimal point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Numeral<'a> {
    point: Option<Decimal>,
    comma: Option<Decimal>,
    /// The currency or unit before or after the digits. It is empty if there is none.
    pub unit: &'a str,
    /// Whether `unit` is a unit of measure, such as `km`.
    has_measure: bool,
    pub notation: Notation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// Spelt exactly as its value prints.
    Plain,
    Formatted,
    /// `+49`, which may be a change or the start of a telephone number.
    Signed,
    /// Leading zeros, as in `007`, or too many digits for an integer. Reading the text as a number
    /// would lose information.
    Digits,
    /// Text such as `12E12` or `RS3`, which is more likely a name than a number.
    Code,
}

const GROUPING: [char; 8] = ['.', ',', ' ', '\'', '’', '\u{a0}', '\u{202f}', '\u{2009}'];
const MINUS: [char; 3] = ['-', '−', '–'];

pub fn read(text: &str) -> Option<Numeral<'_>> {
    plain(text).or_else(|| formatted(text.trim())).or_else(|| full_width(text))
}

/// Reads full-width digits such as `１２．５`, as typed on an East Asian keyboard.
fn full_width(text: &str) -> Option<Numeral<'static>> {
    let narrow =
        |c: char| ('！'..='～').contains(&c).then(|| char::from((c as u32 - 0xFEE0) as u8));
    let narrow: String = text.chars().map(narrow).collect::<Option<_>>()?;
    let Numeral { point, comma, notation, .. } =
        formatted(&narrow).filter(|it| it.unit.is_empty())?;
    Some(Numeral { point, comma, unit: "", has_measure: false, notation })
}

/// A number that is spelt exactly as it prints, such as `-12.50`.
#[derive(Clone, Copy)]
pub struct Digits {
    /// The digits as an integer, ignoring the point.
    pub digits: i64,
    pub places: u8,
    /// Whether the point could also mark thousands, as in `1.200`.
    pub may_be_thousands: bool,
}

#[inline(always)]
pub fn digits(text: &[u8]) -> Option<Digits> {
    let is_negative = text.first() == Some(&b'-');
    let unsigned = &text[usize::from(is_negative)..];
    // Any 18 digits fit in an `i64`.
    if unsigned.len() > 18 || !matches!(unsigned, [b'1'..=b'9', ..] | [b'0'] | [b'0', b'.', ..]) {
        return None;
    }
    let (mut size, mut places) = (0, 0);
    for (index, &byte) in unsigned.iter().enumerate() {
        match byte {
            b'0'..=b'9' => size = size * 10 + i64::from(byte - b'0'),
            b'.' if places == 0 && index + 1 < unsigned.len() => {
                places = (unsigned.len() - index - 1) as u8
            }
            _ => return None,
        }
    }
    let may_be_thousands = places == 3 && unsigned.len() <= 7 && unsigned[0] != b'0';
    (!is_negative || size != 0).then_some(Digits {
        digits: if is_negative { -size } else { size },
        places,
        may_be_thousands,
    })
}

/// Reads a plain number such as `-12.50`. Most numbers in a file are plain, and this function is
/// several times faster than `formatted`.
#[inline(always)]
pub fn plain(text: &str) -> Option<Numeral<'_>> {
    let Digits { digits, places, may_be_thousands } = digits(text.as_bytes())?;
    Some(Numeral {
        point: Some(Decimal::new(digits, places.into())),
        comma: (places == 0 || may_be_thousands).then(|| digits.into()),
        unit: "",
        has_measure: false,
        notation: Notation::Plain,
    })
}

/// Whether the text after a number is a unit of measure. A multiplier, the rest of a name, `am` and
/// `pm` are not units.
fn is_measure(after: &str) -> bool {
    const ATTACHED: &str =
        "km mi kg lb lbs oz cm mm ft cc hp kw kwh mpg mph gp sp cp pp xp pcs ml mg gb mb °c °f";
    const NO_UNITS: &str = "k bn mn mil mio mrd tsd lakh lac crore cr thousand million billion dozen am pm a.m. p.m. \
                            st nd rd th x";
    let unit = after.trim_start();
    let is_among = |list: &str| list.split_whitespace().any(|word| word.eq_ignore_ascii_case(unit));
    let is_word = || {
        unit.len() <= 12
            && unit.chars().all(|c| c.is_alphabetic() || "/.°²³".contains(c))
            && (unit.starts_with(char::is_lowercase)
                || (unit.len() <= 3 && unit.len() > 1 && !unit.contains(char::is_lowercase))
                || unit == "L")
    };
    unit.len() <= 12
        && !unit.is_empty()
        && (is_among(ATTACHED) || (unit.len() < after.len() && is_word() && !is_among(NO_UNITS)))
}

fn formatted(text: &str) -> Option<Numeral<'_>> {
    let mut first = text.bytes().position(|byte| byte.is_ascii_digit())?;
    let last = text.bytes().rposition(|byte| byte.is_ascii_digit())?;
    // The point in `.5` is a decimal mark, but the point in `Rs.500` is not.
    if text[..first].strip_suffix(['.', ',']).is_some_and(|it| !it.ends_with(char::is_alphabetic)) {
        first -= 1;
    }
    let (before, body, after) = (&text[..first], &text[first..=last], &text[last + 1..]);
    let (digits, power) = match body.split_once(['e', 'E']) {
        Some((digits, power)) => (digits, Some(power.parse::<i8>().ok()?)),
        None => (body, None),
    };
    let (unit, is_negative) = unit_and_sign(before, after)?;
    let power_of_ten = i32::from(power.unwrap_or(0)) - if unit == "%" { 2 } else { 0 };
    let value = |mark| {
        let size = scaled(size(digits, mark, power.is_none())?, power_of_ten)?;
        Some(if is_negative && !size.is_zero() { -size } else { size })
    };
    let (point, comma) = (value('.'), value(','));
    let is_bare = |part: &str| part.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let notation = if (power.is_some() && is_bare(body)) || before.ends_with(char::is_alphabetic) {
        Notation::Code
    } else if matches!(digits.as_bytes(), [b'0', b'0'..=b'9', ..])
        || (is_bare(body) && body.parse::<i64>().is_err())
    {
        Notation::Digits
    } else if before == "+" && after.is_empty() && is_bare(body) {
        Notation::Signed
    } else {
        Notation::Formatted
    };
    let has_measure = !before.contains(['$', '(']) && is_measure(after);
    point.or(comma).map(|_| Numeral { point, comma, unit, has_measure, notation })
}

/// Reads the text around the digits. Returns the unit, and whether a minus sign or brackets make
/// the number negative.
fn unit_and_sign<'a>(before: &'a str, after: &'a str) -> Option<(&'a str, bool)> {
    // The dash in `8.990,-` or `500/-` means "no cents", and is not a minus sign.
    let after =
        after.strip_prefix([',', '.', '/']).map_or(Some(after), |it| it.strip_prefix(MINUS))?;
    if before.contains('(') != after.contains(')') {
        return None;
    }
    let signs =
        before.matches(MINUS).chain(after.matches(MINUS)).chain(before.matches('(')).count();
    let is_sign = |c: char| MINUS.contains(&c) || c.is_whitespace();
    let before = before.trim_matches(|c| is_sign(c) || c == '+' || c == '(');
    match (before, after.trim_matches(|c| is_sign(c) || c == ')')) {
        (unit, "") | ("" | "$", unit) if signs <= 1 => Some((unit, signs == 1)),
        _ => None,
    }
}

/// The unsigned value of `digits` if `mark` is the decimal mark.
fn size(digits: &str, mark: char, may_be_grouped: bool) -> Option<Decimal> {
    let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
    let grouping = whole.chars().find(|c| !c.is_ascii_digit());
    if let Some(grouping) = grouping {
        let mut groups = whole.split(grouping);
        let (first, last) = (groups.next()?, groups.next_back()?);
        // In India, digits are grouped in twos, except for the last three.
        let is_group = |group: &str| group.len() == 3 || (group.len() == 2 && grouping == ',');
        let is_first = (1..=3).contains(&first.len()) && !first.starts_with('0');
        let is_grouped = is_first && last.len() == 3 && groups.all(is_group);
        if !(may_be_grouped && GROUPING.contains(&grouping) && is_grouped) {
            return None;
        }
    }
    let mut all = whole.chars().filter(|&c| Some(c) != grouping).chain(fraction.chars());
    let size =
        all.try_fold(0i128, |size, c| size.checked_mul(10)?.checked_add(c.to_digit(10)?.into()))?;
    Decimal::try_from_i128_with_scale(size, fraction.len().try_into().ok()?).ok()
}

/// Multiplies `size` by a power of ten. Returns `None` if the result cannot be held exactly.
fn scaled(size: Decimal, power_of_ten: i32) -> Option<Decimal> {
    if power_of_ten == 0 {
        return Some(size);
    }
    let size = size.normalize();
    let places = size.scale() as i32 - power_of_ten;
    let digits = size.mantissa().checked_mul(10i128.checked_pow((-places).max(0) as u32)?)?;
    Some(Decimal::try_from_i128_with_scale(digits, places.max(0) as u32).ok()?.normalize())
}

impl Numeral<'_> {
    pub fn with(self, mark: DecimalMark) -> Option<Decimal> {
        if mark == DecimalMark::Point { self.point } else { self.comma }
    }

    /// The decimal mark, if only one mark makes this a valid number.
    pub fn shows(self) -> Option<DecimalMark> {
        match (self.point, self.comma) {
            (Some(_), None) => Some(DecimalMark::Point),
            (None, Some(_)) => Some(DecimalMark::Comma),
            _ => None,
        }
    }

    pub fn is_ambiguous(self) -> bool {
        self.point.zip(self.comma).is_some_and(|(a, b)| a.scale() != b.scale() && a != b)
    }

    /// The number's value. An ambiguous number is read with `mark`. Without a mark, it is read as
    /// such a number is usually meant, and `1.200` gives `None` because it has no usual meaning.
    #[inline(always)]
    pub fn value(self, mark: Option<DecimalMark>) -> Option<Decimal> {
        if !self.is_ambiguous() {
            return self.point.or(self.comma);
        }
        // A program may print the fraction `1.125`, but it would drop the last zero of `1.120`.
        let is_as_printed = matches!(self.unit, "" | "%") && self.comma?.mantissa() % 10 != 0;
        match mark {
            Some(mark) => self.with(mark),
            None => self.amount(None).or(self.point.filter(|_| is_as_printed)),
        }
    }

    /// The value as money, a distance or a count, none of which has three decimals.
    ///
    /// So `8,990` is 8990. `8.990` is also 8990 if `mark` is a comma or the unit is euros or
    /// kilometres, and otherwise it gives `None`.
    pub fn amount(self, mark: Option<DecimalMark>) -> Option<Decimal> {
        if !self.is_ambiguous() || self.point?.abs() > self.comma?.abs() {
            return self.point.or(self.comma);
        }
        self.comma
            .filter(|_| mark == Some(DecimalMark::Comma) || matches!(self.unit, "€" | "EUR" | "km"))
    }

    /// Whether the unit is a currency or absent, and not a multiplier such as `k` or `Lakh`.
    pub fn is_money(self) -> bool {
        const CODES: [&str; 22] = [
            "usd", "cad", "aud", "nzd", "mxn", "gbp", "eur", "euro", "chf", "sek", "nok", "dkk",
            "pln", "czk", "huf", "inr", "pkr", "jpy", "cny", "brl", "zar", "aed",
        ];
        let unit = self.unit.trim_end_matches('.');
        self.unit.is_empty()
            || (unit.len() <= 4
                && unit.ends_with([
                    '$', '£', '€', '¥', '₹', '₽', '₩', '₺', '₪', '₱', '₦', '฿', '₫', '₴',
                ]))
            || matches!(unit, "Rs" | "rs" | "kr" | "Kr" | "zł" | "Kč" | "kč")
            || CODES.iter().any(|code| unit.eq_ignore_ascii_case(code))
    }

    /// Whether this is a bare number, an amount of money or a percentage.
    pub fn is_number(self) -> bool {
        self.is_money() || self.unit == "%"
    }

    /// Whether this satisfies `is_number` or has a unit of measure.
    pub fn is_quantity(self) -> bool {
        self.has_measure || self.is_number()
    }
}

/// Converts `number` to `T` if it is whole and fits.
pub fn whole<T: TryFrom<i128>>(number: Decimal) -> Option<T> {
    let number = if number.scale() == 0 { number } else { number.normalize() };
    number.mantissa().try_into().ok().filter(|_| number.scale() == 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_as_their_writers_meant() {
        for (cell, value, unit) in [
            ("$10,300", "10300", "$"),
            (" 8900.00", "8900.00", ""),
            ("13995 GBP", "13995", "GBP"),
            ("12 500", "12500", ""),
            ("4,25,000", "425000", ""),
            ("8.990,50", "8990.50", ""),
            ("4,20", "4.20", ""),
            ("1.234.567", "1234567", ""),
            ("8.990,- €", "8990", "€"),
            ("CHF 12'500.50", "12500.50", "CHF"),
            ("Rs.500", "500", "Rs."),
            ("51,000 mi.", "51000", "mi."),
            ("0,125", "0.125", ""),
            ("1.125", "1.125", ""),
            (".5", "0.5", ""),
            ("6.20E+03", "6200", ""),
            ("6,205E+03", "6205", ""),
            ("2e-05", "0.00002", ""),
            ("1E22", "10000000000000000000000", ""),
            ("($67.00)", "-67.00", "$"),
            ("-$5", "-5", "$"),
            ("$ −5", "-5", "$"),
            ("500-", "-500", ""),
            ("-0", "0", ""),
            ("１２．５", "12.5", ""),
            ("12%", "0.12", "%"),
            ("7,5 %", "0.075", "%"),
        ] {
            let numeral = read(cell).unwrap();
            assert_eq!((&*numeral.value(None).unwrap().to_string(), numeral.unit), (value, unit));
        }
    }

    #[test]
    fn what_is_no_number_is_not_read() {
        for cell in [
            "",
            "1.07E+111",
            "12 50",
            "1,2,3",
            "5000-6000",
            "5.",
            "(5",
            "--5",
            "10.20.30.100",
            "1e",
        ] {
            assert!(read(cell).is_none_or(|numeral| !numeral.is_number()), "{cell}");
        }
        assert!(!read("12k").unwrap().is_money());
    }

    #[test]
    fn a_point_before_three_digits_needs_settling() {
        let numeral = read("8.990").unwrap();
        assert_eq!((numeral.value(None), numeral.amount(Some(DecimalMark::Point))), (None, None));
        assert_eq!(numeral.value(Some(DecimalMark::Comma)), Some(8990.into()));
        assert_eq!(numeral.value(Some(DecimalMark::Point)), Some(Decimal::new(899, 2)));
        assert_eq!(read("8.995").unwrap().amount(None), None);
    }

    #[test]
    fn the_quick_way_agrees_with_the_general_one() {
        for text in
            ["0", "-7", "0.125", "1.200", "-999.999", "1000.000", "12.5", "123456789012345678"]
        {
            let general = Numeral { notation: Notation::Plain, ..formatted(text).unwrap() };
            assert_eq!(format!("{:?}", plain(text)), format!("{:?}", Some(general)));
        }
    }
}
