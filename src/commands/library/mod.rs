//! The commands that work on plain values, whatever they came from.

mod chance;
mod column;
mod dates;
mod files;
mod lookup;
mod measures;
mod numbers;
mod parts;
mod patterns;
mod reshape;
mod rows;
mod sorting;
mod strings;
mod summaries;
mod throw;

pub use strings::joined;

use crate::error::Result;
use crate::lang::value::Value;
use crate::session::{Argument, Commands};

pub fn add_to(all: &mut Commands) {
    all.add("Pipelines", rows::commands());
    all.add("Pipelines", [lookup::command(), sorting::command()]);
    all.add("Pipelines", reshape::commands());
    all.add("Pipelines", summaries::commands());
    all.add("Pipelines", [rows::page()]);
    all.add("Files", files::commands());
    all.add("Lists and records", parts::commands());
    all.add("Text", strings::commands());
    all.add("Text", [patterns::command()]);
    all.add("Numbers", numbers::commands());
    all.add("Dates", dates::commands());
    all.add("Chance", chance::commands());
}

/// An argument that may be an unknown cell, which makes the result unknown too.
struct Known<T>(Option<T>);

impl<T: Argument> Argument for Known<T> {
    fn from_value(value: &Value) -> Result<Self> {
        match value {
            Value::Nothing => Ok(Self(None)),
            known => Ok(Self(Some(T::from_value(known)?))),
        }
    }
}
