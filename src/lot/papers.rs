//! What is on file about a car besides its details and its sale.

use super::{Car, Day, Expenses, Label, Money};
use crate::record::{Fields, Id, Merger, Terms, Versions, group, record};

record! {
    /// Most cars of a large lot have none, so a car holds them in a box, and only if it has any.
    #[derive(Default)]
    pub struct Papers {
        seller: Label,
        /// The car that this one was taken in trade for.
        traded_for: Option<Id>,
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
    merger.pick("hold", versions, |hold| hold.map(|hold| hold.name.to_string())).cloned()
}
