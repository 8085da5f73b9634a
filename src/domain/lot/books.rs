//! The books of a period. Always, opening + purchases + expenses + transfers - cost of sales =
//! closing.

use super::journal::{Account, Event, Posting, Stay};
use super::{Amount, Car, Label, Lot, Month, Period};
use crate::text;
use serde::{Deserialize, Serialize};

/// Nothing can change the figures up to the end of this month.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Closing {
    pub month: Month,
}

/// Which postings a report is about.
#[derive(Clone, Default)]
pub struct Scope {
    pub period: Option<Period>,
    pub location: Option<Label>,
}

impl Scope {
    pub fn has_place(&self, location: &Label) -> bool {
        self.location.as_ref().is_none_or(|own| text::same_name(own.as_str(), location.as_str()))
    }

    pub fn includes(&self, posting: &Posting) -> bool {
        self.period.is_none_or(|period| period.includes(posting.on))
            && self.has_place(posting.location)
    }
}

/// What one car, or the whole lot, adds to each figure.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Figures {
    pub opening: Amount,
    pub purchases: Amount,
    pub expenses: Amount,
    /// From other locations, less what went to them.
    pub transfers: Amount,
    pub cost_of_sales: Amount,
    pub closing: Amount,
    pub revenue: Amount,
    pub fees: Amount,
    /// A part of `fees`.
    pub government_fees: Amount,
    pub tax: Amount,
}

impl Figures {
    pub fn gross(&self) -> Amount {
        self.revenue - self.cost_of_sales
    }

    fn add(&mut self, posting: &Posting, is_earlier: bool) {
        let stock = posting.to(Account::Inventory);
        self.closing += stock;
        match posting.event {
            _ if is_earlier => return self.opening += stock,
            Event::Purchase | Event::Return => self.purchases += stock,
            Event::Expense(_) => self.expenses -= posting.to(Account::Vendors),
            Event::Move => self.transfers += stock,
            _ => {}
        }
        self.cost_of_sales += posting.to(Account::CostOfSales);
        self.revenue -= posting.to(Account::Sales);
        self.fees -= posting.to(Account::Fees) + posting.to(Account::GovernmentFees);
        self.government_fees -= posting.to(Account::GovernmentFees);
        self.tax -= posting.to(Account::Tax);
    }
}

/// A car that was on the lot in the period, or that money was spent or received on.
pub struct CarLine<'a> {
    pub car: &'a Car,
    pub figures: Figures,
    pub is_opening: bool,
    pub is_closing: bool,
    /// Those of the period.
    pub postings: Vec<Posting<'a>>,
}

impl CarLine<'_> {
    pub fn has(&self, is_wanted: impl Fn(&Posting) -> bool) -> bool {
        self.postings.iter().any(is_wanted)
    }

    /// Whether its cost or its date goes into a figure.
    pub fn is_counted(&self) -> bool {
        self.is_opening || self.has(|posting| posting.cars() != 0)
    }
}

pub struct Books<'a> {
    pub period: Period,
    pub location: Option<Label>,
    pub totals: Figures,
    pub lines: Vec<CarLine<'a>>,
}

impl<'a> Books<'a> {
    pub fn of(lot: &'a Lot, period: Period, location: Option<Label>) -> Self {
        let scope = Scope { period: None, location: location.clone() };
        let mut books = Self { period, location, totals: Figures::default(), lines: Vec::new() };
        for Stay { car, mut postings } in lot.stays() {
            let mut figures = Figures::default();
            let (mut at_start, mut at_end) = (0, 0);
            postings.retain(|posting| {
                if posting.on.month() > period.last || !scope.includes(posting) {
                    return false;
                }
                let is_earlier = !period.includes(posting.on);
                figures.add(posting, is_earlier);
                books.totals.add(posting, is_earlier);
                at_end += posting.cars();
                at_start += if is_earlier { posting.cars() } else { 0 };
                !is_earlier
            });
            // An old store may have money put into a car before it came.
            let is_opening = at_start > 0 || figures.opening != Amount::ZERO;
            let is_closing = at_end > 0 || figures.closing != Amount::ZERO;
            if is_opening || !postings.is_empty() {
                postings.shrink_to_fit();
                books.lines.push(CarLine { car, figures, is_opening, is_closing, postings });
            }
        }
        books
    }
}

impl Lot {
    /// All that its cars add to any figure up to the end of a month, in a form that can be compared.
    pub(super) fn figures_through(&self, month: Month) -> Vec<String> {
        let mut figures = Vec::new();
        for posting in self.stays().flat_map(|stay| stay.postings) {
            if posting.on.month() > month
                || (posting.amount == Amount::ZERO && posting.deals() == 0)
            {
                continue;
            }
            // Whose balance it is in may be put right at any time.
            let accounts = [posting.debit, posting.credit].map(|it| std::mem::discriminant(&it));
            let deal = posting.sale.map(|sale| {
                (text::fold(sale.salesperson.as_str()), sale.tax_rate, sale.deal().taxable)
            });
            let place = text::fold(posting.location.as_str());
            figures.push(format!("{:?}", (posting.on, place, accounts, deal, posting.amount)));
        }
        figures.sort_unstable();
        figures
    }
}
