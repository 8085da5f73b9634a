//! The figures behind the reports.

use super::books::Scope;
use super::journal::{Account, Balance, Posting};
use super::{Amount, Car, Day, Label, Lot, Sale, Total};
use crate::text;
use ecow::EcoString;
use std::collections::BTreeMap;

/// Sums over some cars.
#[derive(Clone, Debug, Default)]
pub struct Subtotal {
    /// The location, age band, month or salesperson; `None` for cars where that is unknown.
    pub name: Option<String>,
    /// Those in stock, or those sold less those taken back.
    pub cars: i64,
    pub asking: Total,
    /// With expenses.
    pub cost: Total,
    pub revenue: Amount,
    /// Of the cars with a cost.
    pub gross: Total,
    pub uncosted: i64,
    pub commission: Total,
    days: i64,
    dated: i64,
}

impl Subtotal {
    fn named(name: Option<&str>) -> Self {
        Self { name: name.map(String::from), ..Self::default() }
    }

    /// Of several spellings the least is shown, so that the order of cars plays no part.
    fn respell(&mut self, name: &Label) {
        if self.name.is_none() || name.known() < self.name.as_deref() {
            self.name = name.known().map(String::from);
        }
    }

    fn add_stock(&mut self, car: &Car) {
        let postings = car.stays().take(1).flat_map(|stay| stay.postings);
        let cost: Amount = postings.map(|posting| posting.to(Account::Inventory)).sum();
        self.cars += 1;
        self.asking.add(car.price);
        self.cost.add((car.cost.is_some() || cost != Amount::ZERO).then_some(cost));
        self.uncosted += i64::from(car.cost.is_none());
    }

    fn add_sale(&mut self, car: &Car, sale: &Sale, posting: &Posting) {
        self.cars += posting.deals();
        self.revenue -= posting.to(Account::Sales);
        self.gross.add(car.cost.map(|_| posting.gross()));
        self.uncosted += i64::from(car.cost.is_none() && posting.deals() != 0);
        let has_terms = car.cost.is_some() && sale.has_commission();
        self.commission.add(has_terms.then(|| posting.to(Account::Commissions)));
        if let Some(days) = car.days_until(sale.on).filter(|_| posting.deals() > 0) {
            self.days += days;
            self.dated += 1;
        }
    }

    /// To the nearest day, over the sales of cars with a date.
    pub fn average_days(&self) -> Option<i64> {
        (self.days + self.dated / 2).checked_div(self.dated)
    }
}

/// Dictionary order, with the unknown last.
fn place_of(name: &Label) -> (bool, EcoString) {
    (name.known().is_none(), text::fold(name.as_str()))
}

fn stock<'a>(lot: &'a Lot, scope: &Scope) -> impl Iterator<Item = &'a Car> {
    lot.in_stock().map(|(_, car)| car).filter(|car| scope.has_place(&car.location))
}

pub fn by_location(lot: &Lot, scope: &Scope) -> Vec<Subtotal> {
    let mut groups: BTreeMap<_, Subtotal> = BTreeMap::new();
    for car in stock(lot, scope) {
        let group = groups.entry(place_of(&car.location)).or_default();
        group.respell(&car.location);
        group.add_stock(car);
    }
    groups.into_values().collect()
}

/// The stock by days on the lot, with undated cars last if there are any.
pub fn by_age(lot: &Lot, scope: &Scope, today: Day) -> Vec<Subtotal> {
    const BANDS: [(&str, i64); 4] = [("0-30", 30), ("31-60", 60), ("61-90", 90), ("91+", i64::MAX)];
    let mut groups = BANDS.map(|(name, _)| Subtotal::named(Some(name))).to_vec();
    let mut undated = Subtotal::named(None);
    for car in stock(lot, scope) {
        let band = car.days(today).and_then(|days| BANDS.iter().position(|band| days <= band.1));
        band.map_or(&mut undated, |band| &mut groups[band]).add_stock(car);
    }
    groups.extend((undated.cars > 0).then_some(undated));
    groups
}

/// Gives `take` each posting that counts in the gross of a deal.
fn each_of_deals<'a>(
    lot: &'a Lot,
    scope: &Scope,
    mut take: impl FnMut(&'a Car, &'a Sale, &Posting<'a>),
) {
    for (_, car) in lot.all().filter(|(_, car)| car.sales().next().is_some()) {
        for stay in car.stays() {
            for posting in stay.postings.iter().filter(|posting| scope.includes(posting)) {
                posting.sale.into_iter().for_each(|sale| take(stay.car, sale, posting));
            }
        }
    }
}

/// Sales by month, earliest first.
pub fn by_month(lot: &Lot, scope: &Scope) -> Vec<Subtotal> {
    let mut groups = BTreeMap::new();
    each_of_deals(lot, scope, |car, sale, posting| {
        let group = groups.entry(posting.on.month());
        let group = group.or_insert_with_key(|month| Subtotal::named(Some(&month.to_string())));
        group.add_sale(car, sale, posting);
    });
    groups.into_values().collect()
}

pub fn by_salesperson(lot: &Lot, scope: &Scope) -> Vec<Subtotal> {
    let mut groups: BTreeMap<_, Subtotal> = BTreeMap::new();
    each_of_deals(lot, scope, |car, sale, posting| {
        let group = groups.entry(place_of(&sale.salesperson)).or_default();
        group.respell(&sale.salesperson);
        group.add_sale(car, sale, posting);
    });
    groups.into_values().collect()
}

/// A deal, or below zero its reversal.
pub struct TaxLine<'a> {
    pub on: Day,
    pub car: &'a Car,
    pub sale: &'a Sale,
    pub location: &'a Label,
    pub taxable: Amount,
    pub tax: Amount,
}

/// Earliest first.
pub fn tax<'a>(lot: &'a Lot, scope: &Scope) -> Vec<TaxLine<'a>> {
    let mut lines = Vec::new();
    let mut tax = Amount::ZERO;
    // The terms of a deal are posted before the car's leaving, or its coming back.
    each_of_deals(lot, scope, |car, sale, posting| {
        tax -= posting.to(Account::Tax);
        if posting.deals() != 0 {
            let taxable = sale.deal().taxable;
            let taxable = if posting.deals() > 0 { taxable } else { -taxable };
            let (on, location, tax) = (posting.on, posting.location, std::mem::take(&mut tax));
            lines.push(TaxLine { on, car, sale, location, taxable, tax });
        }
    });
    lines.sort_by_key(|line| line.on);
    lines
}

/// Every balance that is open, the oldest first.
pub fn owed<'a>(lot: &'a Lot, scope: &Scope) -> Vec<(&'a Car, Balance<'a>)> {
    let mut open = Vec::new();
    for (_, car) in
        lot.all().filter(|(_, car)| car.has_dealings() && scope.has_place(&car.location))
    {
        open.extend(
            car.balances().into_iter().filter(|it| it.amount != Amount::ZERO).map(|it| (car, it)),
        );
    }
    open.sort_by_key(|(_, balance)| balance.since);
    open
}
