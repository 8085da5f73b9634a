//! Expenses, transfers, corrections and holds: a car's records other than its sales, payments and
//! adjustments.

use super::{Amount, Day, Label, Sale};
use crate::domain::Id;
use crate::domain::stored::is_default;
use crate::text;
use serde::{Deserialize, Serialize};

/// Money put into a car.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Expense {
    pub id: Id,
    pub on: Day,
    /// Below zero for a refund.
    pub amount: Amount,
    #[serde(default, skip_serializing_if = "is_default")]
    pub what: Label,
    #[serde(default, skip_serializing_if = "is_default")]
    pub vendor: Label,
}

/// A move between locations. The destination is not stored: it is the `from` of the next transfer,
/// or else the car's current location.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Transfer {
    pub id: Id,
    pub on: Day,
    #[serde(default, skip_serializing_if = "is_default")]
    pub from: Label,
}

/// A correction that the books show on its own day, so that earlier months do not change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Correction {
    pub id: Id,
    pub on: Day,
    /// The amount that the correction added to the car's cost.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cost: Amount,
    /// The sale's terms before the correction. `None` for a correction of the cost.
    pub sale: Option<Box<Sale>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hold {
    #[serde(rename = "held_for", default, skip_serializing_if = "is_default")]
    pub name: Label,
    #[serde(rename = "held_customer")]
    pub customer: Id,
    #[serde(rename = "held_until")]
    pub until: Option<Day>,
}

impl Hold {
    pub fn lasts(&self, day: Day) -> bool {
        self.until.is_none_or(|until| day <= until)
    }

    /// Whether the holder is one of the people in a joint name such as `Ann & Bob Lee`.
    pub fn is_among(&self, names: &str) -> bool {
        let names = text::fold(names).replace(" and ", "&");
        let people: Vec<_> = names.split(['&', '+', '/']).map(str::trim).collect();
        let surname = names.split_whitespace().next_back().unwrap_or_default();
        let holder = text::fold(self.name.as_str());
        let is_holder = |person: &&str| {
            let first_name = person.split(' ').next().unwrap_or_default();
            [*person, first_name, format!("{person} {surname}").as_str()].contains(&holder.as_str())
        };
        people.len() > 1 && people.iter().any(is_holder)
    }

    /// `Ann until 2026-06-10`.
    pub fn describe(&self) -> String {
        let until = self.until.map(|until| format!(" until {until}")).unwrap_or_default();
        format!("{}{until}", text::visible(self.name.as_str()))
    }
}
