//! What is on file about a car besides its details and its sale.

use super::{Adjustment, Cancellation, Car, Correction, Day, Expense, Label, Payment, Transfer};
use crate::domain::stored::is_default;
use crate::domain::{Entries, Id, Listed, OrderedMap};
use crate::text;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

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
    pub expenses: Entries<Expense>,
    #[serde(skip_serializing_if = "is_default")]
    pub payments: Entries<Payment>,
    #[serde(skip_serializing_if = "is_default")]
    pub adjustments: Entries<Adjustment>,
    #[serde(skip_serializing_if = "is_default")]
    pub moves: Entries<Transfer>,
    #[serde(skip_serializing_if = "is_default")]
    pub corrections: Entries<Correction>,
    #[serde(skip_serializing_if = "is_default")]
    pub cancellations: Entries<Cancellation>,
}

/// Expands a macro of the caller's for the name of each list of entries.
macro_rules! each_list {
    ($for_one:ident) => {
        $for_one!(expenses);
        $for_one!(payments);
        $for_one!(adjustments);
        $for_one!(moves);
        $for_one!(corrections);
        $for_one!(cancellations);
    };
}
pub(super) use each_list;

impl Car {
    pub fn papers(&self) -> &Papers {
        static NONE: LazyLock<Papers> = LazyLock::new(Papers::default);
        self.papers.as_deref().unwrap_or_else(|| &NONE)
    }

    pub fn change_papers(&mut self, change: impl FnOnce(&mut Papers)) {
        let mut papers = self.papers.take().unwrap_or_default();
        change(&mut papers);
        self.papers = Some(papers).filter(|papers| **papers != *self.papers());
    }

    pub fn expenses(&self) -> &Entries<Expense> {
        &self.papers().expenses
    }

    pub fn payments(&self) -> &Entries<Payment> {
        &self.papers().payments
    }

    pub fn adjustments(&self) -> &Entries<Adjustment> {
        &self.papers().adjustments
    }

    pub fn moves(&self) -> &Entries<Transfer> {
        &self.papers().moves
    }

    pub fn corrections(&self) -> &Entries<Correction> {
        &self.papers().corrections
    }

    pub fn cancellations(&self) -> &Entries<Cancellation> {
        &self.papers().cancellations
    }

    /// What the id of its next entry or sale must follow.
    pub fn latest_id(&self) -> Id {
        let mut latest = self.sale.as_ref().map(|sale| sale.id);
        macro_rules! note {
            ($list:ident) => {
                latest = latest.max(self.$list().last().map(Listed::id))
            };
        }
        each_list!(note);
        latest.unwrap_or_default()
    }

    /// The car without what has been done with it on the lot.
    pub fn as_it_arrived(&self) -> Self {
        let mut car = Self { sale: None, hold: None, ..self.clone() };
        macro_rules! clear {
            ($list:ident) => {
                if !car.$list().is_empty() {
                    car.change_papers(|papers| papers.$list = Entries::default());
                }
            };
        }
        each_list!(clear);
        car
    }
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
