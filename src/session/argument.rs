//! The types that a command's parameters can have.

use crate::domain::lot::Currency;
use crate::error::{Error, Result};
use crate::lang::Expecting;
use crate::lang::value::{List, Value};
use crate::state::State;
use crate::text;
use crate::text::numbers::{self, DecimalMark, Notation};
use ecow::EcoString;
use rust_decimal::Decimal;
use std::{borrow::Cow, path::PathBuf, rc::Rc};

pub trait Argument: Sized + 'static {
    const EXPECTING: Expecting = Expecting::Text;
    const COMPLETION: Completion = Completion::None;

    fn from_value(value: &Value) -> Result<Self>;

    /// The currency that the value names, if the value is an amount of money. No command runs with
    /// an amount whose currency differs from the lot's.
    fn currency(_: &Value) -> Option<Currency> {
        None
    }
}

/// What the Tab key offers for a parameter that is neither a path nor a column.
#[derive(Clone, Copy)]
pub enum Completion {
    None,
    Command,
    Words(&'static [&'static str]),
    /// This function makes the suggestions from the state and the names of the procedures.
    Live(fn(&State, &[&str]) -> Vec<String>),
}

/// The text of a value. A number, a boolean, a date or a time gives its written form.
pub fn spelling(value: &Value) -> Result<Cow<'_, str>> {
    match value {
        Value::Text(text) => Ok(text.as_str().into()),
        other => spell(other),
    }
}

#[inline(never)]
fn spell(value: &Value) -> Result<Cow<'_, str>> {
    match value {
        Value::Int(int) => Ok(itoa::Buffer::new().format(*int).to_owned().into()),
        Value::Decimal(_) | Value::Bool(_) | Value::Date(_) | Value::Time(_) => {
            Ok(value.to_string().into())
        }
        other => {
            Err(Error::new(format!("expected one word or number, found {}", other.describe())))
        }
    }
}

impl Argument for Value {
    const EXPECTING: Expecting = Expecting::Value;

    fn from_value(value: &Value) -> Result<Self> {
        Ok(value.clone())
    }
}

/// Any value that is only going to be printed.
pub struct Shown(pub Value);

impl Argument for Shown {
    const EXPECTING: Expecting = Expecting::Shown;

    fn from_value(value: &Value) -> Result<Self> {
        Ok(Self(value.clone()))
    }
}

impl Argument for String {
    fn from_value(value: &Value) -> Result<Self> {
        spelling(value).map(Cow::into_owned)
    }
}

/// Text that shares the value's memory instead of being copied.
impl Argument for EcoString {
    fn from_value(value: &Value) -> Result<Self> {
        match value {
            Value::Text(text) => Ok(text.clone()),
            Value::Int(int) => Ok(itoa::Buffer::new().format(*int).into()),
            Value::Date(date) => Ok(date.text()),
            other => spelling(other).map(Into::into),
        }
    }
}

impl Argument for PathBuf {
    const EXPECTING: Expecting = Expecting::Path;

    fn from_value(value: &Value) -> Result<Self> {
        Ok(crate::formats::disk::expand_home(&spelling(value)?))
    }
}

impl Argument for Decimal {
    fn from_value(value: &Value) -> Result<Self> {
        let read = || {
            let text = spelling(value).ok()?;
            let numeral =
                numbers::read(&text).filter(|it| it.is_number() && it.notation != Notation::Code);
            numeral?.with(DecimalMark::Point)
        };
        let number = value.as_decimal().or_else(read);
        number.ok_or_else(|| Error::new(format!("expected a number, found {}", value.describe())))
    }
}

impl Argument for i64 {
    fn from_value(value: &Value) -> Result<Self> {
        if let Value::Int(int) = value {
            return Ok(*int);
        }
        match Decimal::from_value(value).map(Value::from) {
            Ok(Value::Int(int)) => Ok(int),
            _ => Err(Error::new(format!("expected a whole number, found {}", value.describe()))),
        }
    }
}

impl Argument for usize {
    fn from_value(value: &Value) -> Result<Self> {
        let int = i64::from_value(value)?;
        int.try_into().map_err(|_| Error::new(format!("expected 0 or more, found {int}")))
    }
}

/// A list or table.
pub struct Rows(pub Rc<List>);

impl Argument for Rows {
    const EXPECTING: Expecting = Expecting::Rows;

    fn from_value(value: &Value) -> Result<Self> {
        value.to_rows().map(Self)
    }
}

/// An argument that must be one of a few fixed words.
pub trait Choice: Copy + 'static {
    const WORDS: &'static [&'static str];
    /// The meaning of each word in `WORDS`, in the same order.
    const MEANINGS: &'static [Self];
}

impl<T: Choice> Argument for T {
    const EXPECTING: Expecting = Expecting::Choice;
    const COMPLETION: Completion = Completion::Words(T::WORDS);

    fn from_value(value: &Value) -> Result<Self> {
        let word = spelling(value)?;
        let chosen = T::WORDS.iter().position(|known| known.eq_ignore_ascii_case(&word));
        chosen.map(|index| T::MEANINGS[index]).ok_or_else(|| {
            let message =
                format!("expected {}, found {}", T::WORDS.join(" or "), text::quoted(&word));
            Error::new(message).maybe_help(text::did_you_mean(&word, T::WORDS))
        })
    }
}
