//! The general commands, which work on values of any origin: tables, lists, records, text, numbers,
//! dates and files.
//!
//! These must stay true:
//!
//! - No command here changes the inventory, the lot, the data or the game.
//! - A stage that can run a batch at a time gives the same result as it does on the whole table.
//! - All chance comes from the session's dice, so that `--seed` repeats a run.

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

/// An argument that may be an unknown cell, which is read as `None`. Most commands then give an
/// unknown result.
struct Known<T>(Option<T>);

impl<T: Argument> Argument for Known<T> {
    fn from_value(value: &Value) -> Result<Self> {
        match value {
            Value::Nothing => Ok(Self(None)),
            known => Ok(Self(Some(T::from_value(known)?))),
        }
    }
}
