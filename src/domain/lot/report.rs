//! The figures behind the reports.

use super::books::ReportScope;
use super::journal::{Account, JournalEvent, Posting};
use super::{Amount, Balance, Car, Day, Label, Lot, Rate, Sale, Total};
use crate::domain::Id;
use crate::text;
use ecow::EcoString;
use std::collections::BTreeMap;

/// Sums over some cars.
#[derive(Clone, Debug, Default)]
pub struct Subtotal {
    /// The location, age band, month or salesperson; `None` for cars where that is unknown.
    pub name: Option<String>,
    /// The number of cars in stock, or the number of sales less cancellations.
    pub cars: i64,
    pub asking: Total,
    /// The cost of the cars, including expenses.
    pub cost: Total,
    pub revenue: Amount,
    /// The gross profit on the cars whose cost is known.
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

    /// Keeps the spelling of the name that sorts first, so that the order of the cars does not
    /// matter.
    fn respell(&mut self, name: &Label) {
        if self.name.is_none() || name.known() < self.name.as_deref() {
            self.name = name.known().map(String::from);
        }
    }

    fn add_stock(&mut self, car: &Car) {
        let postings = car.stays(Id::FIRST).take(1).flat_map(|stay| stay.postings);
        let cost: Amount = postings.map(|posting| posting.to(Account::Inventory)).sum();
        self.cars += 1;
        self.asking.add(car.price);
        self.cost.add((car.cost.is_some() || cost != Amount::ZERO).then_some(cost));
        self.uncosted += i64::from(car.cost.is_none());
    }

    fn add_sale(&mut self, car: &Car, posting: &Posting) {
        self.cars += posting.deals();
        self.revenue -= posting.to(Account::Sales);
        self.gross.add(car.cost.map(|_| posting.gross()));
        let is_corrected = matches!(posting.event, JournalEvent::Correction(_));
        self.uncosted += i64::from(car.cost.is_none() && posting.deals() != 0 && !is_corrected);
        let has_terms = car.cost.is_some() && posting.sale.is_some_and(Sale::has_commission);
        self.commission.add(has_terms.then(|| posting.to(Account::Commissions)));
        if let Some(days) =
            car.days_until(posting.on).filter(|_| posting.deals() > 0 && !is_corrected)
        {
            self.days += days;
            self.dated += 1;
        }
    }

    /// The average days on the lot, rounded, over the sold cars whose day of acquisition is known.
    pub fn average_days(&self) -> Option<i64> {
        (self.days + self.dated / 2).checked_div(self.dated)
    }
}

/// A sort key that puts names in dictionary order, with an unknown name last.
fn place_of(name: &Label) -> (bool, EcoString) {
    (name.known().is_none(), text::fold(name.as_str()))
}

fn stock<'a>(lot: &'a Lot, scope: &ReportScope) -> impl Iterator<Item = &'a Car> {
    lot.in_stock().map(|(_, car)| car).filter(|car| scope.has_place(&car.location))
}

pub fn by_location(lot: &Lot, scope: &ReportScope) -> Vec<Subtotal> {
    let mut groups: BTreeMap<_, Subtotal> = BTreeMap::new();
    for car in stock(lot, scope) {
        let group = groups.entry(place_of(&car.location)).or_default();
        group.respell(&car.location);
        group.add_stock(car);
    }
    groups.into_values().collect()
}

/// The stock by days on the lot, with undated cars last if there are any.
pub fn by_age(lot: &Lot, scope: &ReportScope, today: Day) -> Vec<Subtotal> {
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

/// Gives `take` each posting of the cars that have had a sale, and of their returned trade-ins.
fn each_of_sold<'a>(
    lot: &'a Lot,
    scope: &ReportScope,
    mut take: impl FnMut(&'a Car, &Posting<'a>),
) {
    for (id, car) in lot.all().filter(|(_, car)| car.sales().next().is_some()) {
        for stay in car.stays(id) {
            stay.postings.iter().filter(|it| scope.includes(it)).for_each(|it| take(stay.car, it));
        }
    }
}

/// Gives `take` each posting that counts in the gross of a deal.
fn each_of_deals<'a>(
    lot: &'a Lot,
    scope: &ReportScope,
    mut take: impl FnMut(&'a Car, &'a Sale, &Posting<'a>),
) {
    each_of_sold(lot, scope, |car, posting| {
        posting.sale.into_iter().for_each(|sale| take(car, sale, posting))
    });
}

/// Sales by month, earliest first. The loss on a returned trade-in counts in its month, although it
/// belongs to no deal.
pub fn by_month(lot: &Lot, scope: &ReportScope) -> Vec<Subtotal> {
    let mut groups = BTreeMap::new();
    each_of_sold(lot, scope, |car, posting| {
        if posting.sale.is_some() || posting.gross() != Amount::ZERO {
            let group = groups.entry(posting.on.month());
            let group = group.or_insert_with_key(|month| Subtotal::named(Some(&month.to_string())));
            group.add_sale(car, posting);
        }
    });
    groups.into_values().collect()
}

pub fn by_salesperson(lot: &Lot, scope: &ReportScope) -> Vec<Subtotal> {
    let mut groups: BTreeMap<_, Subtotal> = BTreeMap::new();
    each_of_deals(lot, scope, |car, sale, posting| {
        let group = groups.entry(place_of(&sale.salesperson)).or_default();
        group.respell(&sale.salesperson);
        group.add_sale(car, posting);
    });
    groups.into_values().collect()
}

/// The totals of one salesperson's deal on one car, within a period.
pub struct DealLine<'a> {
    /// The day of its first posting in the period.
    pub on: Day,
    pub car: &'a Car,
    pub sale: &'a Sale,
    pub sums: Subtotal,
}

/// One line for each deal, sorted by salesperson and then by day.
pub fn by_deal<'a>(lot: &'a Lot, scope: &ReportScope) -> Vec<DealLine<'a>> {
    let mut lines: Vec<DealLine> = Vec::new();
    each_of_deals(lot, scope, |car, sale, posting| {
        let is_its_line = |line: &DealLine| {
            std::ptr::eq(line.car, car)
                && line.sale.id == sale.id
                && text::same_name(line.sale.salesperson.as_str(), sale.salesperson.as_str())
        };
        if !lines.last().is_some_and(is_its_line) {
            lines.push(DealLine { on: posting.on, car, sale, sums: Subtotal::default() });
        }
        let last = lines.len() - 1;
        if matches!(posting.event, JournalEvent::Reversal(_)) && lines[last].sums.cars == 0 {
            lines[last].on = posting.on;
        }
        lines[last].sale = sale;
        lines[last].sums.add_sale(car, posting);
    });
    lines.sort_by_cached_key(|line| (place_of(&line.sale.salesperson), line.on));
    lines
}

/// The tax on one sale. A reversal has negative amounts, and a correction has the difference that
/// it made.
pub struct TaxLine<'a> {
    pub on: Day,
    pub car: &'a Car,
    pub sale: &'a Sale,
    pub location: &'a Label,
    pub taxable: Amount,
    pub tax: Amount,
}

/// The tax lines in `scope`, earliest first.
pub fn tax<'a>(lot: &'a Lot, scope: &ReportScope) -> Vec<TaxLine<'a>> {
    let mut lines: Vec<TaxLine> = Vec::new();
    let mut tax = Amount::ZERO;
    // A deal's tax is posted before the posting that takes the car out of stock or brings it back.
    // So collect the tax, and make the line at that posting.
    each_of_deals(lot, scope, |car, sale, posting| {
        tax -= posting.to(Account::Tax);
        if posting.deals() != 0 {
            let taxable = sale.deal().taxable;
            let taxable = if posting.deals() > 0 { taxable } else { -taxable };
            let (on, location, tax) = (posting.on, posting.location, std::mem::take(&mut tax));
            let mut line = TaxLine { on, car, sale, location, taxable, tax };
            let is_remade =
                matches!(posting.event, JournalEvent::Correction(_)) && posting.deals() > 0;
            if let Some(reversal) =
                lines.pop_if(|it| is_remade && it.sale.tax_rate == sale.tax_rate)
            {
                line.taxable += reversal.taxable;
                line.tax += reversal.tax;
                if (line.taxable, line.tax) == (Amount::ZERO, Amount::ZERO) {
                    return;
                }
            }
            lines.push(line);
        }
    });
    lines.sort_by_key(|line| line.on);
    lines
}

/// The sum of the tax lines of one location at one rate, as a tax return asks for it.
pub struct TaxTotal<'a> {
    pub location: &'a Label,
    pub rate: Option<Rate>,
    pub taxable: Amount,
    pub tax: Amount,
}

pub fn tax_totals<'a>(lot: &'a Lot, scope: &ReportScope) -> Vec<TaxTotal<'a>> {
    let mut totals = BTreeMap::new();
    for TaxLine { sale, location, taxable, tax, .. } in tax(lot, scope) {
        let rate = sale.tax_rate;
        let key = (place_of(location), rate.is_none(), rate.map(Rate::percent));
        let total = totals.entry(key).or_insert(TaxTotal {
            location,
            rate,
            taxable: Amount::ZERO,
            tax: Amount::ZERO,
        });
        total.taxable += taxable;
        total.tax += tax;
    }
    totals.into_values().collect()
}

/// Every open balance, with its car and the day since which it has been open, oldest first.
pub fn owed<'a>(lot: &'a Lot, scope: &ReportScope) -> Vec<(&'a Car, Balance<'a>, Day)> {
    let mut open = Vec::new();
    for (_, car) in
        lot.all().filter(|(_, car)| car.has_dealings() && scope.has_place(&car.location))
    {
        let balances = lot.accounts(car).dated_balances().into_iter();
        open.extend(
            balances
                .filter(|(it, _)| it.amount != Amount::ZERO)
                .map(|(it, since)| (car, it, since)),
        );
    }
    open.sort_by_key(|&(.., since)| since);
    open
}
