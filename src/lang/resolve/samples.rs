//! The values that stand for the plain types.
//!
//! Every text has the same sample, and so has every date. So a stage that is tried on samples can fail only
//! for the types of its cells, and never for the particular values of a table's first row.

use crate::lang::value::{Date, Value};

pub fn text() -> Value {
    "…".into()
}

pub fn number() -> Value {
    Value::Int(1)
}

pub fn boolean() -> Value {
    Value::Bool(true)
}

pub fn date() -> Value {
    Date::from_iso("2000-01-01").into()
}
