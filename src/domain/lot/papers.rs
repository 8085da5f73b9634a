//! What is on file about a car besides its details and its sale.

use super::{Day, Expenses, Label, Money};
use crate::record::{Fields, Merger, Terms, Unshown, Versions, group, record};
use crate::text;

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

record! {
    pub struct Hold {
        name as "held_for": Label,
        deposit as "hold_deposit": Option<Money>,
        until as "held_until": Option<Day>,
    }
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

group!(Hold, merge_holds);

fn merge_holds(versions: Versions<Option<&Hold>>, merger: &mut Merger) -> Option<Hold> {
    merger.pick("hold", versions, |hold| hold.map(Hold::describe)).cloned()
}
