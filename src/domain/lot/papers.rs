//! What is on file about a car besides its details and its sale.

use super::{Cancellation, Day, Expense, Label, Money, Move, Party, Payment, Role};
use crate::domain::OrderedMap;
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
    /// When its cost was taken from a total, which held the expenses before that day.
    pub costed_on: Option<Day>,
    /// Each feed that has listed it, with the day on which it first did.
    #[serde(skip_serializing_if = "is_default")]
    pub feeds: OrderedMap<Day>,
    #[serde(skip_serializing_if = "is_default")]
    pub expenses: EcoVec<Expense>,
    #[serde(skip_serializing_if = "is_default")]
    pub payments: EcoVec<Payment>,
    #[serde(skip_serializing_if = "is_default")]
    pub moves: EcoVec<Move>,
    #[serde(skip_serializing_if = "is_default")]
    pub cancellations: EcoVec<Cancellation>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hold {
    #[serde(rename = "held_for", default, skip_serializing_if = "is_default")]
    pub name: Label,
    /// The customer's account, if that is not their name.
    #[serde(rename = "held_customer", default, skip_serializing_if = "is_default")]
    pub customer: Label,
    /// Only ever read: see `Car::book_deposit`.
    #[serde(rename = "hold_deposit")]
    pub deposit: Option<Money>,
    #[serde(rename = "held_until")]
    pub until: Option<Day>,
}

impl Hold {
    pub fn lasts(&self, day: Day) -> bool {
        self.until.is_none_or(|until| day <= until)
    }

    pub fn party(&self) -> Party<'_> {
        Party { role: Role::Customer, account: self.customer.or(&self.name) }
    }

    /// Whether the holder is one of those whom a name such as `Ann & Bob Lee` joins.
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
