//! The books of a period, and the closing of months. This always holds: opening + purchases +
//! expenses + transfers - cost of sales = closing.

use super::journal::{Account, JournalEvent, Posting, StayPostings};
use super::{Amount, Car, Label, Lot, Month, Period};
use crate::domain::Id;
use crate::text;
use serde::{Deserialize, Serialize};

/// The record that a month is closed. No edit may then change a figure up to the end of that month.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Closing {
    pub month: Month,
    /// The first month of the period, if a quarter or a year was closed. `None` for a single month.
    pub since: Option<Month>,
    /// The figures of the period, as they were shown when it was closed.
    #[serde(default)]
    pub figures: Figures,
    /// The figures of all time up to the month's end, since earlier months are closed with it.
    #[serde(default)]
    pub to_date: Figures,
}

impl Closing {
    pub fn of(lot: &Lot, period: Period) -> Self {
        let since = Some(period.first).filter(|&first| first != period.last);
        let [figures, to_date] = Default::default();
        Self { month: period.last, since, figures, to_date }.as_of(&MonthlyFigures::of(lot))
    }

    /// The same closing with the figures that the lot has now.
    pub fn as_of(&self, months: &MonthlyFigures) -> Self {
        let [mut figures, mut to_date] = [Figures::default(); 2];
        for (&month, own) in months.0.range(..=self.month) {
            figures.add_month(own, month < self.since.unwrap_or(self.month));
            to_date.add_month(own, false);
        }
        Self { figures, to_date, ..*self }
    }

    /// Describes the figures that differ in `now`, as in `revenue 0 to 7000`. `None` if all agree.
    pub fn changes_to(&self, now: &Self) -> Option<String> {
        let changes = |old: &Figures, new: &Figures| {
            let changed = FIGURES.iter().filter(|(_, figure)| figure(old) != figure(new));
            let changes =
                changed.map(|(name, figure)| format!("{name} {} to {}", figure(old), figure(new)));
            Some(changes.collect::<Vec<_>>().join(", ")).filter(|changes| !changes.is_empty())
        };
        let to_date =
            || Some(format!("with the months before, {}", changes(&self.to_date, &now.to_date)?));
        changes(&self.figures, &now.figures).or_else(to_date)
    }
}

/// For each month, the figures of that month's postings alone.
pub struct MonthlyFigures(std::collections::BTreeMap<Month, Figures>);

impl MonthlyFigures {
    pub fn of(lot: &Lot) -> Self {
        let mut months = Self(Default::default());
        for posting in lot.stays().flat_map(|stay| stay.postings) {
            months.0.entry(posting.on.month()).or_default().add(&posting, false);
        }
        months
    }
}

/// Which postings a report is about.
#[derive(Clone, Default)]
pub struct ReportScope {
    pub period: Option<Period>,
    pub location: Option<Label>,
}

impl ReportScope {
    pub fn has_place(&self, location: &Label) -> bool {
        self.location.as_ref().is_none_or(|own| text::same_name(own.as_str(), location.as_str()))
    }

    pub fn includes(&self, posting: &Posting) -> bool {
        self.period.is_none_or(|period| period.includes(posting.on))
            && self.has_place(posting.location)
    }
}

/// What one car, or the whole lot, adds to each figure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Figures {
    pub opening: Amount,
    pub purchases: Amount,
    pub expenses: Amount,
    /// The cost of cars moved in from other locations, less the cost of cars moved out.
    pub transfers: Amount,
    pub cost_of_sales: Amount,
    pub closing: Amount,
    pub revenue: Amount,
    pub fees: Amount,
    /// The part of `fees` that is passed on to the government.
    pub government_fees: Amount,
    pub tax: Amount,
    /// A positive amount is income.
    pub adjustments: Amount,
}

pub type NamedFigure = (&'static str, fn(&Figures) -> Amount);

/// The figures in the order in which they are shown. Only a location has `transfers`.
pub const FIGURES: [NamedFigure; 12] = [
    ("opening", |figures| figures.opening),
    ("purchases", |figures| figures.purchases),
    ("expenses", |figures| figures.expenses),
    ("cost_of_sales", |figures| figures.cost_of_sales),
    ("closing", |figures| figures.closing),
    ("revenue", |figures| figures.revenue),
    ("gross", Figures::gross),
    ("fees", |figures| figures.fees),
    ("tax", |figures| figures.tax),
    ("government_fees", |figures| figures.government_fees),
    ("transfers", |figures| figures.transfers),
    ("adjustments", |figures| figures.adjustments),
];

impl Figures {
    /// Adds the figures of a single month. If the month `is_earlier` than the period, it adds only
    /// to the opening and closing stock.
    fn add_month(&mut self, month: &Self, is_earlier: bool) {
        self.closing += month.closing;
        if is_earlier {
            return self.opening += month.closing;
        }
        macro_rules! add {
            ($($figure:ident)*) => {$(self.$figure += month.$figure;)*};
        }
        add!(purchases expenses transfers cost_of_sales revenue fees government_fees tax adjustments);
    }
    pub fn gross(&self) -> Amount {
        self.revenue - self.cost_of_sales
    }

    fn add(&mut self, posting: &Posting, is_earlier: bool) {
        let stock = posting.to(Account::Inventory);
        self.closing += stock;
        match posting.event {
            _ if is_earlier => return self.opening += stock,
            JournalEvent::Purchase | JournalEvent::Return | JournalEvent::Recost(_) => {
                self.purchases -= posting.to(Account::Vendors) + posting.to(Account::TradeIns);
            }
            JournalEvent::Expense(_) => self.expenses -= posting.to(Account::Vendors),
            JournalEvent::Move(_) => self.transfers += stock,
            JournalEvent::Payment(_) => return,
            // If a sale is cancelled and its trade-in stays, any allowance above the trade-in's
            // value counts as a purchase cost.
            JournalEvent::Reversal(_) if matches!(posting.credit, Account::Receivable(_)) => {
                self.purchases += posting.to(Account::CostOfSales);
            }
            _ => {}
        }
        self.adjustments -= posting.to(Account::Adjustments);
        self.cost_of_sales += posting.to(Account::CostOfSales);
        self.revenue -= posting.to(Account::Sales);
        self.fees -= posting.to(Account::Fees) + posting.to(Account::GovernmentFees);
        self.government_fees -= posting.to(Account::GovernmentFees);
        self.tax -= posting.to(Account::Tax);
    }
}

/// A car that was on the lot in the period, or that money was spent or received on.
pub struct CarLine<'a> {
    pub id: Id,
    pub car: &'a Car,
    pub figures: Figures,
    pub is_opening: bool,
    pub is_closing: bool,
    /// The car's postings within the period.
    pub postings: Vec<Posting<'a>>,
}

impl CarLine<'_> {
    pub fn has(&self, is_wanted: impl Fn(&Posting) -> bool) -> bool {
        self.postings.iter().any(is_wanted)
    }

    /// Whether the car was in the opening stock, or entered or left stock during the period. Only
    /// then does its cost or its date affect a figure.
    pub fn is_counted(&self) -> bool {
        self.is_opening || self.has(|posting| posting.cars != 0)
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
        let scope = ReportScope { period: None, location: location.clone() };
        let mut books = Self { period, location, totals: Figures::default(), lines: Vec::new() };
        for StayPostings { id, car, mut postings } in lot.stays() {
            let mut figures = Figures::default();
            let (mut at_start, mut at_end) = (0, 0);
            postings.retain(|posting| {
                if posting.on.month() > period.last || !scope.includes(posting) {
                    return false;
                }
                let is_earlier = !period.includes(posting.on);
                figures.add(posting, is_earlier);
                books.totals.add(posting, is_earlier);
                at_end += posting.cars;
                at_start += if is_earlier { posting.cars } else { 0 };
                !is_earlier
            });
            // An old store may have an expense that is dated before the car was acquired.
            let is_opening = at_start > 0 || figures.opening != Amount::ZERO;
            let is_closing = at_end > 0 || figures.closing != Amount::ZERO;
            if is_opening || !postings.is_empty() {
                postings.shrink_to_fit();
                books.lines.push(CarLine { id, car, figures, is_opening, is_closing, postings });
            }
        }
        books
    }
}
