//! The sample values that stand for the plain types.
//!
//! All text has the same sample, and so do all dates. So when a stage is tried on samples, only the
//! types of the cells can make it fail. The particular values in a table's first row never can.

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
