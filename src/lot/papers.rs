//! What is on file about a car besides its details and its sale.

use super::{Amount, Car, Day, Expense, Expenses, Label, Money};
use crate::record::{Fields, Merger, Terms, Unshown, Versions, group, record};

record! {
    /// Most cars of a large lot have none, so a car holds them in a box, and only if it has any.
    #[derive(Default)]
    pub struct Papers {
        seller: Label,
        /// The VIN or stock number of the car that this one was taken in trade for.
        traded_for: Label,
        /// The stock number that it was given unasked.
        given_stock: Unshown<Label>,
        /// It stays on file through a sale, in case that is cancelled.
        hold: Option<Box<Hold>>,
        /// Each feed that has listed it, with the day on which it first did.
        feeds: Terms<Day>,
        expenses: Expenses,
    }
}

group!(Papers, merge_papers);

fn merge_papers(versions: Versions<Option<&Papers>>, merger: &mut Merger) -> Option<Papers> {
    let none = Papers::default();
    let merged = Papers::merge_fields(versions.map(|papers| papers.unwrap_or(&none)), merger);
    (merged != none).then_some(merged)
}

impl Car {
    pub fn hold(&self) -> Option<&Hold> {
        self.papers.as_ref()?.hold.as_deref()
    }

    pub fn expenses(&self) -> &[Expense] {
        self.papers.as_ref().map_or(&[], |papers| papers.expenses.all())
    }

    /// The sum of its expenses.
    pub fn spent(&self) -> Amount {
        self.expenses().iter().map(|expense| expense.amount).sum()
    }

    pub fn traded_for(&self) -> Option<&str> {
        self.papers.as_ref()?.traded_for.known()
    }

    pub fn change_papers(&mut self, change: impl FnOnce(&mut Papers)) {
        let mut papers = self.papers.take().unwrap_or_default();
        change(&mut papers);
        self.papers = Some(papers).filter(|papers| **papers != Papers::default());
    }

    /// The car without what has been done with it on the lot.
    pub fn as_it_arrived(&self) -> Self {
        let mut car = Self { sale: None, ..self.clone() };
        if car.papers.is_some() {
            car.change_papers(|papers| {
                papers.hold = None;
                papers.expenses = Expenses::default();
            });
        }
        car
    }
}

record! {
    pub struct Hold {
        name as "held_for": Label,
        deposit as "hold_deposit": Option<Money>,
        until as "held_until": Option<Day>,
    }
}

group!(Hold, merge_holds);

fn merge_holds(versions: Versions<Option<&Hold>>, merger: &mut Merger) -> Option<Hold> {
    merger.pick("hold", versions, |hold| hold.map(Hold::describe)).cloned()
}
