//! Access to a car's `Papers`: its entries, and the details that most cars lack.

use super::field::each_list;
use super::{Adjustment, Cancellation, Car, Correction, Expense, Papers, Payment, Transfer};
use crate::domain::{Entries, Id, Listed};
use std::sync::LazyLock;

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

    /// The highest id among the car's entries and its sale. A new entry or sale needs a higher id.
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

    /// A copy of the car without its sale, its hold or any entries.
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
