//! Parses the language's number literals, and normalises the results of arithmetic.

use super::Value;
use rust_decimal::{Decimal, prelude::ToPrimitive};

/// Parses a number such as `42`, `-1.50` or `$8,990`. Leading zeros are allowed.
pub fn parse(text: &str) -> Option<Value> {
    match text.as_bytes() {
        [b'0'..=b'9', ..] if let Ok(int) = text.parse() => return Some(Value::Int(int)),
        [b'0'..=b'9' | b'-' | b'$', ..] => {}
        _ => return None,
    }
    let (sign, unsigned) = text.strip_prefix('-').map_or(("", text), |rest| ("-", rest));
    let money = unsigned.strip_prefix('$');
    let number = money.unwrap_or(unsigned);
    let (whole, fraction) = number.split_once('.').map_or((number, None), |(w, f)| (w, Some(f)));
    let digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let mut groups = whole.split(',');
    let well_formed = groups.next().is_some_and(digits)
        && groups.all(|group| money.is_some() && group.len() == 3 && digits(group))
        && fraction.is_none_or(digits);
    if !well_formed {
        return None;
    }
    let plain = money.map(|number| format!("{sign}{}", number.replace(',', "")));
    let plain = plain.as_deref().unwrap_or(text);
    match fraction {
        None => plain.parse().ok().map(Value::Int),
        Some(_) => Decimal::from_str_exact(plain).ok().map(Value::decimal),
    }
}

/// Like `parse`, but refuses leading zeros, as in `007`, and `-0`, since the number would lose that
/// spelling.
pub fn from_word(word: &str) -> Option<Value> {
    let digits = word.strip_prefix('-').unwrap_or(word).as_bytes();
    let padded = matches!(digits, [b'0', b'0'..=b'9', ..]) || word == "-0";
    if padded { None } else { parse(word) }
}

/// Converts a decimal, keeping the places that it was written with. It becomes an integer only if
/// it has no places.
pub fn unrounded(decimal: Decimal) -> Value {
    match i64::try_from(decimal.mantissa()) {
        Ok(int) if decimal.scale() == 0 => Value::Int(int),
        _ => Value::decimal(decimal),
    }
}

/// Whether a result is within the range of the integers.
pub fn fits(result: &Decimal) -> bool {
    // With eleven places or more, even the largest 96-bit mantissa gives a value below 10^18.
    i64::try_from(result.mantissa()).is_ok()
        || result.scale() > 10
        || (i64::MIN.into()..=i64::MAX.into()).contains(result)
}

/// Strips the trailing zeros of a computed decimal. A whole number becomes an integer. A number
/// that had two or more places is never left with one, so `1.50` stays `1.50`.
pub fn tidy(decimal: Decimal) -> Value {
    let mut short = decimal.normalize();
    if short.scale() == 0
        && let Some(int) = short.to_i64()
    {
        return Value::Int(int);
    }
    if short.scale() == 1 && decimal.scale() >= 2 {
        short.rescale(2);
    }
    Value::decimal(short)
}
