//! What is on file about a car besides its details and its sale.

use super::expense::Expense;
use super::{Day, Label, Money};
use crate::domain::Terms;
use crate::domain::stored::is_default;
use crate::text;
use ecow::EcoVec;
use serde::{Deserialize, Serialize};

/// Most cars of a large lot have none, so a car holds them in a box, and only if it has any.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Papers {
    #[serde(skip_serializing_if = "is_default")]
    pub seller: Label,
    /// The VIN or stock number of the car that this one was taken in trade for.
    #[serde(skip_serializing_if = "is_default")]
    pub traded_for: Label,
    /// The stock number that it was given unasked.
    #[serde(skip_serializing_if = "is_default")]
    pub given_stock: Label,
    /// For a car without a VIN: a hash of the row that it was last imported from.
    #[serde(skip_serializing_if = "is_default")]
    pub import_key: Label,
    /// Each feed that has listed it, with the day on which it first did.
    #[serde(skip_serializing_if = "is_default")]
    pub feeds: Terms<Day>,
    /// In the order of their ids.
    #[serde(skip_serializing_if = "is_default")]
    pub expenses: EcoVec<Expense>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hold {
    #[serde(rename = "held_for", default, skip_serializing_if = "is_default")]
    pub name: Label,
    #[serde(rename = "hold_deposit")]
    pub deposit: Option<Money>,
    #[serde(rename = "held_until")]
    pub until: Option<Day>,
}

impl Hold {
    pub fn lasts(&self, day: Day) -> bool {
        self.until.is_none_or(|until| day <= until)
    }

    pub fn is_for(&self, name: &str) -> bool {
        text::fold(self.name.as_str()) == text::fold(name)
    }

    /// `Ann until 2026-06-10, with a deposit of $500`.
    pub fn describe(&self) -> String {
        let mut words = text::visible(self.name.as_str()).into_owned();
        if let Some(until) = self.until {
            words += &format!(" until {until}");
        }
        if let Some(deposit) = self.deposit {
            words += &format!(", with a deposit of ${deposit}");
        }
        words
    }
}
