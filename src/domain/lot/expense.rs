//! Money put into a car.

use super::{Amount, Car, Day, Label};
use crate::domain::Id;
use crate::domain::stored::is_default;
use ecow::EcoVec;
use serde::{Deserialize, Deserializer, Serialize, de::Error as _};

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

impl Expense {
    /// `120 for tyres on 2026-01-05, to Ace`.
    pub fn describe(&self) -> String {
        let vendor = self.vendor.known().map(|vendor| format!(", to {vendor}"));
        format!("{} for {} on {}{}", self.amount, self.what, self.on, vendor.unwrap_or_default())
    }
}

impl Car {
    fn find_expense(&self, id: Id) -> Result<usize, usize> {
        self.expenses().binary_search_by_key(&id, |expense| expense.id)
    }

    pub fn expense(&self, id: Id) -> Option<&Expense> {
        Some(&self.expenses()[self.find_expense(id).ok()?])
    }

    pub(super) fn set_expense(&mut self, id: Id, expense: Option<Expense>) {
        let place = self.find_expense(id);
        self.change_papers(|papers| match (place, expense) {
            (Ok(index), Some(expense)) => papers.expenses.make_mut()[index] = expense,
            (Ok(index), None) => drop(papers.expenses.remove(index)),
            (Err(index), Some(expense)) => papers.expenses.insert(index, expense),
            (Err(_), None) => {}
        });
    }
}

pub(super) fn read_all<'de, D: Deserializer<'de>>(from: D) -> Result<EcoVec<Expense>, D::Error> {
    let mut expenses = Vec::<Expense>::deserialize(from)?;
    expenses.sort_by_key(|expense| expense.id);
    match expenses.windows(2).find(|pair| pair[0].id == pair[1].id) {
        Some(pair) => Err(D::Error::custom(format!("two expenses have the id {}", pair[0].id))),
        None => Ok(expenses.into()),
    }
}
