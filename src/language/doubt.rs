//! Slips that run without an error, and that only a value can show to be slips.

use super::value::Value;
use crate::error::{Error, Kind};
use crate::text;
use ecow::EcoString;
use std::cell::Cell;

pub(super) struct Doubt {
    pub suspicion: Suspicion,
    /// A loop warns only once.
    pub is_told: Cell<bool>,
}

pub(super) enum Suspicion {
    /// Of the rows: that this bare argument was meant as one of their columns.
    Misspelt(EcoString),
    /// Of one side of `<` or its like: that this environment variable is not set.
    Unset(EcoString),
}

impl Suspicion {
    /// The warning, if `value` bears it out.
    pub fn about(&self, value: &Value) -> Option<Error> {
        let warning = |message: String| Error::of_kind(Kind::Warning, message);
        match self {
            Self::Misspelt(word) => {
                let Value::List(rows) = value else { return None };
                let columns = rows.columns().filter(|columns| columns.slot(word).is_none())?;
                let guess = text::did_you_mean(word, &columns[..])?;
                let error = warning(format!("there is no column `{word}`, so this is text"));
                Some(error.help(format!("{guess} For the text, write \"{word}\"")))
            }
            Self::Unset(name) => value.is_nothing().then(|| {
                warning(format!("`$env.{name}` is not set, so this comparison is false"))
                    .help(format!("test for that with `$env.{name} == nothing`"))
            }),
        }
    }
}
