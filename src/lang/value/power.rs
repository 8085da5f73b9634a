//! Powers and square roots, correct to the last digit of a decimal.

use super::{Value, number};
use crate::error::{Error, Result};
use dashu_float::DBig;
use rust_decimal::{Decimal, prelude::ToPrimitive};

/// The working precision. It is far enough beyond a decimal's 29 digits that rounding twice changes
/// none of them.
const DIGITS: usize = 60;

/// Raises `base` to `exponent`. With a whole exponent, the result is exact if its digits fit in a
/// decimal.
pub fn power(base: Decimal, exponent: Decimal) -> Result<Value> {
    let whole = exponent.is_integer().then(|| exponent.to_i64()).flatten();
    let small =
        base.is_integer().then(|| base.to_i64()?.checked_pow(whole?.try_into().ok()?)).flatten();
    if let Some(int) = small {
        return Ok(Value::Int(int));
    } else if base.is_zero() && exponent.is_sign_negative() {
        return Err(Error::new("cannot divide by zero"));
    } else if base < Decimal::ZERO && whole.is_none() {
        return Err(Error::new(format!(
            "{base} is below zero, so it has no root and no fractional power"
        )));
    }
    let overflow = || {
        Error::new(format!("{base} to the power of {exponent} overflows: the result is too large"))
            .help(format!("numbers run from {} to {}", i64::MIN, i64::MAX))
    };
    // Estimate the result's magnitude first, so that a huge or tiny result is never computed.
    let float = |number: Decimal| number.to_f64().unwrap_or_default();
    let log = if base.abs() < Decimal::new(5, 1) {
        float(base.abs()).ln()
    } else {
        float(base.abs() - Decimal::ONE).ln_1p()
    };
    match log * float(exponent) / std::f64::consts::LN_10 {
        ..-30.0 => return Ok(Value::Int(0)),
        20.0.. => return Err(overflow()),
        _ => {}
    }
    let wide = |number: Decimal| {
        DBig::from_parts(number.mantissa().into(), -(number.scale() as isize))
            .with_precision(DIGITS)
            .value()
    };
    let result = match whole {
        Some(whole) => wide(base).powi(whole.into()),
        None if exponent == Decimal::new(5, 1) => wide(base).sqrt(),
        None => wide(base).powf(&wide(exponent)),
    };
    let narrow = |places: u32| {
        let digits = i128::try_from((result.clone() << places as isize).to_int().value()).ok()?;
        Decimal::try_from_i128_with_scale(digits, places).ok()
    };
    let result = (0..=Decimal::MAX_SCALE)
        .rev()
        .find_map(narrow)
        .filter(number::fits)
        .ok_or_else(overflow)?;
    Ok(number::tidy(result.normalize()))
}
