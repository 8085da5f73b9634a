//! Applies a cell's number format, which may add zeros, a unit or a currency to the number.
//!
//! Unlike a spreadsheet, this keeps the digits that the format would round away, and does not mark
//! thousands.

use crate::formats::cell::{CellKind, RawCell};

#[derive(Clone, Debug, Default)]
pub struct NumberFormat {
    before: String,
    /// The pattern before the decimal point: `0` and `#` for digits, and any text between them, as
    /// in `000-0000`.
    pattern: String,
    decimals: usize,
    after: String,
    is_percent: bool,
}

impl NumberFormat {
    /// Parses Excel's format code, such as `#,##0 "km"`. A code that does more than decorate the
    /// number is ignored.
    pub fn of_code(code: &str) -> Self {
        Self::parse(&code.replace("General", "#")).unwrap_or_default()
    }

    fn parse(code: &str) -> Option<Self> {
        let mut format = Self::default();
        let mut is_in_fraction = false;
        let mut words = String::new();
        let mut chars = code.chars().peekable();
        while let Some(c) = chars.next() {
            match c {
                // The later sections are for negative numbers, zero and text.
                ';' => break,
                '"' => words.extend(chars.by_ref().take_while(|&c| c != '"')),
                '\\' => words.extend(chars.next()),
                // `_` and `*` pad the cell with the next character, so skip that character.
                '_' | '*' => {
                    chars.next();
                }
                '[' => {
                    let inside: String = chars.by_ref().take_while(|&c| c != ']').collect();
                    if inside.starts_with(['<', '>', '=']) {
                        return None;
                    }
                    words.extend(inside.strip_prefix('$').and_then(|rest| rest.split('-').next()));
                }
                '0' | '#' | '?' if is_in_fraction => format.decimals += usize::from(c == '0'),
                '0' | '#' | '?' => {
                    let is_first = format.pattern.is_empty();
                    let words = std::mem::take(&mut words);
                    if is_first {
                        format.before = words;
                    } else if !words.trim().is_empty() {
                        format.pattern += &words;
                    }
                    format.pattern.push(if c == '0' { '0' } else { '#' });
                }
                '.' if words.is_empty() => is_in_fraction = true,
                ',' if matches!(chars.peek(), Some('0' | '#' | '?')) => {}
                // Ignore a format that divides by thousands, or shows an exponent or a fraction.
                ',' | 'E' | 'e' | '/' => return None,
                _ => {
                    format.is_percent |= c == '%';
                    words.push(c);
                }
            }
        }
        format.after = words;
        (!format.pattern.is_empty() && !code.contains('\0')).then_some(format)
    }

    /// Infers the format from how a number was shown, such as `150.000 km`, in any locale.
    pub fn of_example(shown: &str, is_percent: bool, is_negative: bool) -> Self {
        let is_digit = |c: char| c.is_ascii_digit();
        let Some((first, last)) = shown.find(is_digit).zip(shown.rfind(is_digit)) else {
            return Self::default();
        };
        let digits = &shown[first..=last];
        if digits.contains(['E', 'e', '/']) {
            return Self::default();
        }
        let is_padded = digits.starts_with('0') && digits.chars().all(is_digit);
        let is_code = digits.contains('-') || is_padded;
        let words = |part: &str| part.replace(['-', '−', '(', ')'], "");
        Self {
            before: if is_negative { words(&shown[..first]) } else { shown[..first].into() },
            pattern: if is_code { digits.replace(is_digit, "0") } else { String::new() },
            after: words(&shown[last + 1..]),
            is_percent,
            ..Self::default()
        }
    }

    /// Makes the cell for `number`. The cell's stored and shown texts are kept in `scratch`.
    pub fn entry<'a>(&self, number: f64, scratch: &'a mut String) -> RawCell<'a> {
        *scratch = digits(number);
        if !number.is_finite() {
            return RawCell::failure("#NUM!");
        }
        let stored = scratch.len();
        let size =
            if self.is_percent { digits(number.abs() * 100.0) } else { digits(number.abs()) };
        let (whole, fraction) = size.split_once('.').unwrap_or((&size, ""));
        scratch.extend([if number < 0.0 { "-" } else { "" }, self.before.trim_start()]);
        self.push_whole(whole, scratch);
        if !fraction.is_empty() || self.decimals > 0 {
            *scratch += &format!(".{fraction:0<width$}", width = self.decimals);
        }
        scratch.push_str(self.after.trim_end());
        let (stored, shown) = scratch.split_at(stored);
        RawCell { shown, ..RawCell::new(CellKind::Number, stored) }
    }

    fn push_whole(&self, whole: &str, shown: &mut String) {
        let places = self.pattern.matches(['0', '#']).count();
        let (surplus, rest) = whole.split_at(whole.len().saturating_sub(places));
        shown.push_str(surplus);
        let mut digits =
            std::iter::repeat_n(None, places - rest.len()).chain(rest.chars().map(Some));
        for mark in self.pattern.chars() {
            shown.extend(match mark {
                '0' => digits.next().flatten().or(Some('0')),
                '#' => digits.next().flatten(),
                between => Some(between),
            });
        }
    }
}

/// Rounds to 15 significant digits, as a spreadsheet does, to hide the error of binary fractions.
pub fn digits(number: f64) -> String {
    if number.fract() == 0.0 && number.abs() < 1e15 {
        return (number as i64).to_string();
    }
    format!("{number:.14e}").parse().unwrap_or(number).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn show(format: &NumberFormat, number: f64) -> String {
        format.entry(number, &mut String::new()).shown.into()
    }

    #[test]
    fn a_format_adds_its_zeros_and_words_and_loses_no_digit() {
        for (code, number, shown) in [
            ("General", 1.598, "1.598"),
            ("General", 0.1 + 0.2, "0.3"),
            ("@", 42.0, "42"),
            ("00000", 42.0, "00042"),
            ("00", 123.0, "123"),
            ("\"N\"000", 42.0, "N042"),
            ("000\\-0000", 12345.0, "001-2345"),
            ("#,##0 \"km\"", 150_000.0, "150000 km"),
            ("General\\ \\k\\m", 5.5, "5.5 km"),
            ("#,##0", 6200.5, "6200.5"),
            ("0.00", 5.5, "5.50"),
            ("#,##0.00\\ [$€-407];[Red]\\-#,##0.00", -3.0, "-3.00 €"),
            ("_($* #,##0_);_($* (#,##0)", 900.0, "$900"),
            ("0.0%", 0.075, "7.5%"),
            ("0.00E+00", 6200.0, "6200"),
            ("#,##0,\"k\"", 6200.0, "6200"),
            ("# ?/?", 1.5, "1.5"),
        ] {
            assert_eq!(show(&NumberFormat::of_code(code), number), shown, "{code}");
        }
    }

    #[test]
    fn a_format_is_told_from_how_a_number_looks() {
        for (example, number, shown) in [
            ("00042", 42.0, "00042"),
            ("150.000 km", 150_000.0, "150000 km"),
            ("6.663,93 €", 6663.925, "6663.925 €"),
            ("-$5.00", -5.0, "-$5"),
            (" $(250.50)", -250.5, "-$250.5"),
            ("€ -5", -5.0, "-€ 5"),
            ("A-17", 17.0, "A-17"),
            ("6.20E+03", 6200.0, "6200"),
            ("1000", 999.6, "999.6"),
            ("###", 6200.0, "6200"),
        ] {
            assert_eq!(
                show(&NumberFormat::of_example(example, false, number < 0.0), number),
                shown
            );
        }
    }
}
