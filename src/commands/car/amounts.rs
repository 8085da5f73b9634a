//! Reading amounts of money from arguments. An amount may name its currency.

use crate::domain::lot::{Amount, Currency, Money};
use crate::error::Result;
use crate::lang::value::Value;
use crate::session::{Argument, spelling};
use crate::text::numbers;
use std::str::FromStr;

/// The currency that a typed amount names, and the sign or code that names it.
fn mark(typed: &str) -> Option<(Currency, &str)> {
    let mark = numbers::read(typed)?.unit;
    Some((Currency::named(mark)?, mark))
}

/// The currency that a typed amount names, if it names one.
pub fn currency_of(typed: &str) -> Option<Currency> {
    mark(typed).map(|(currency, _)| currency)
}

/// Reads an amount in any currency. The session checks separately that the currency is the lot's.
pub fn read<T: FromStr<Err: Into<crate::error::Error>>>(typed: &str) -> Result<T> {
    let unmarked = || mark(typed).and_then(|(_, mark)| typed.replacen(mark, "", 1).parse().ok());
    typed.parse().or_else(|error| unmarked().ok_or(error)).map_err(Into::into)
}

macro_rules! amounts {
    ($($type:ty),*) => {$(
        impl Argument for $type {
            fn from_value(value: &Value) -> Result<Self> {
                if let &Value::Int(whole) = value
                    && let Ok(money) = Money::new(whole.into(), "")
                {
                    return Ok(money.into());
                }
                read(&spelling(value)?)
            }

            fn currency(value: &Value) -> Option<Currency> {
                if let Value::Text(typed) = value { currency_of(typed) } else { None }
            }
        }
    )*};
}

amounts!(Money, Amount);
