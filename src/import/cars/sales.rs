//! Putting each past sale on the lot once.

use super::cells::RowFault;
use super::identity::{Listing, Stock};
use super::tally::ImportTally;
use crate::domain::Id;
use crate::domain::lot::{Amount, Car, CarChange, Day, Field, Lot, Origin, Sale, Sold};
use crate::error::Result;
use crate::formats::Place;
use crate::state::Ledger;
use foldhash::HashSet;

/// The sales of a file, with their places. They wait until all are read, so that the stays of one
/// car are entered in the order of their dates.
#[derive(Default)]
pub struct Sales(Vec<(Place, Listing, Box<Sale>)>);

impl Sales {
    pub fn push(&mut self, place: Place, listing: Listing, sale: Box<Sale>) {
        self.0.push((place, listing, sale));
    }

    pub fn enter(
        mut self,
        lot: &mut Ledger,
        tally: &mut ImportTally,
        has_total_cost: bool,
    ) -> Result<()> {
        self.0.sort_by_key(|(place, _, sale)| (sale.on, *place));
        let mut met = HashSet::default();
        for (place, listing, sale) in self.0 {
            let row = &listing.car;
            let about = || format!("{place}: {}, ${} on {}", row.title(), sale.price, sale.on);
            match match_sale(&lot.state().lot, &listing, &sale, &met) {
                SaleMatch::Known(id, car, own) if met.insert(id) => {
                    let full = completed(car, row);
                    let mut changes: Vec<_> = CarChange::edits(car, &full).collect();
                    let terms = if car.payments().is_empty() {
                        completed_sale(own, &sale)
                    } else {
                        own.clone()
                    };
                    if terms != *own {
                        let sold =
                            lot.state().lot.sale_of(car).map(|sold| Sold { sale: terms, ..sold });
                        changes.push(lot.state().lot.change_sale(car, sold));
                    }
                    if changes.is_empty() {
                        tally.summary.unchanged += 1;
                    } else {
                        tally.summary.updated += 1;
                        tally.updates.add(|| format!("{}: blanks filled in", about()));
                    }
                    for change in changes {
                        lot.perform(change.to(id, Origin::Imported))?;
                    }
                }
                SaleMatch::Known(..) => tally.repeated_sales.add(about),
                SaleMatch::Differs(own) => {
                    tally.summary.unchanged += 1;
                    tally
                        .other_terms
                        .add(|| format!("{}; here ${} on {}", about(), own.price, own.on));
                }
                SaleMatch::Cancelled(on) => {
                    tally.summary.unchanged += 1;
                    tally.other_terms.add(|| format!("{}; here it was cancelled on {on}", about()));
                }
                SaleMatch::Refused(problem) => tally.note_fault(place, RowFault::new(problem)),
                SaleMatch::Sells(id, car) => {
                    tally.summary.updated += 1;
                    tally.updates.add(|| format!("{}: sold from stock", about()));
                    met.insert(id);
                    let mut sold = completed(car, row);
                    if has_total_cost && car.cost.is_none() {
                        tally.net_cost(&mut sold, car, place);
                    }
                    let mut changes: Vec<_> = CarChange::edits(car, &sold).collect();
                    let sold = Sold { sale: *sale, trade_in: None };
                    // Once it is sold, the VIN that it is given need not be free.
                    changes.insert(0, lot.state().lot.change_sale(car, Some(sold)));
                    for change in changes {
                        lot.perform(change.to(id, Origin::Imported))?;
                    }
                }
                SaleMatch::New => {
                    tally.summary.added += 1;
                    let id = lot.new_id();
                    met.insert(id);
                    let car = listing.car.sold(*sale);
                    lot.perform(CarChange::Add(car.into()).to(id, Origin::Imported))?;
                }
            }
        }
        Ok(())
    }
}

enum SaleMatch<'a> {
    Known(Id, &'a Car, &'a Sale),
    /// The lot has this sale with another price or date, which may be a correction.
    Differs(&'a Sale),
    /// On this day.
    Cancelled(Day),
    Sells(Id, &'a Car),
    New,
    Refused(String),
}

/// `met` has the stays whose sales other rows are about.
fn match_sale<'a>(
    lot: &'a Lot,
    listing: &'a Listing,
    sale: &Sale,
    met: &HashSet<Id>,
) -> SaleMatch<'a> {
    let row = &listing.car;
    let stays = stays(lot, listing, met);
    let sold = || stays.iter().filter_map(|&(id, car)| Some((id, car, car.sale.as_deref()?)));
    if let Some((id, car, own)) =
        sold().find(|(.., own)| own.on == sale.on && own.price == sale.price)
    {
        return SaleMatch::Known(id, car, own);
    }
    let mut cancelled = stays.iter().flat_map(|(_, car)| car.cancellations());
    if let Some(cancellation) = cancelled.find(|it| {
        (it.sale.on..it.on).contains(&sale.on)
            || (it.sale.on, it.sale.price) == (sale.on, sale.price)
    }) {
        return SaleMatch::Cancelled(cancellation.on);
    }
    for (_, car, own) in sold().filter(|(id, ..)| !met.contains(id)) {
        let is_during_stay = car.acquired.is_some_and(|day| day <= sale.on && sale.on < own.on);
        if own.on == sale.on || (own.price == sale.price && is_during_stay) {
            return SaleMatch::Differs(own);
        }
    }
    let was_here = |car: &Car| car.sale.is_none() && car.acquired.is_none_or(|day| day <= sale.on);
    match stays.iter().find(|(_, car)| was_here(car)) {
        None => SaleMatch::New,
        Some((_, car)) if car.is_another_vehicle_than(row) => SaleMatch::Refused(format!(
            "{} has the VIN of another car, {}",
            row.title(),
            car.title()
        )),
        Some((_, car)) if car.hold().is_some() => SaleMatch::Refused(format!(
            "{} has a hold; sell it with `car sell`, or `car release` it",
            car.title()
        )),
        Some(&(id, car)) => SaleMatch::Sells(id, car),
    }
}

/// Every stay of the row's car, in stock or sold.
fn stays<'a>(lot: &'a Lot, listing: &'a Listing, met: &HashSet<Id>) -> Vec<(Id, &'a Car)> {
    let row = &listing.car;
    let mut stays: Vec<_> = row.vin.iter().flat_map(|vin| lot.with_vin(vin)).collect();
    if listing.stock != Stock::Invalid {
        let fits = |car: &Car| row.vin.and(car.vin).is_none() && car.could_be(row);
        stays.extend(lot.with_stock(row.stock.as_str()).filter(|(_, car)| fits(car)));
    }
    stays.extend(listing.clues.as_ref().and_then(|clues| clues.find(row, lot, |_| true)));
    if stays.is_empty() {
        let lookalikes = listing.clues.as_ref().and_then(|clues| clues.lookalikes.as_ref());
        let found = lookalikes.and_then(|it| it.find(row, lot, |id| !met.contains(&id)));
        stays.extend(found.and_then(|id| Some((id, lot.get(id)?))));
    }
    stays
}

/// A row only fills blanks, since the lot knows its own car best.
fn completed(car: &Car, row: &Car) -> Car {
    let mut car = car.clone();
    for field in Field::ALL {
        if field.get(&car).is_none() {
            field.copy(row, &mut car);
        }
    }
    for (header, value) in row.extra.iter() {
        if car.extra.get(header).is_none() {
            car.extra.set(header, Some(value.clone()));
        }
    }
    car
}

/// The figures of a deal that was made here stand as they are.
fn completed_sale(own: &Sale, row: &Sale) -> Sale {
    let mut sale = own.clone();
    for (name, listed) in [(&mut sale.buyer, &row.buyer), (&mut sale.salesperson, &row.salesperson)]
    {
        if name.known().is_none() {
            name.clone_from(listed);
        }
    }
    let is_settled = own.down.is_none() || own.deal().due == Amount::ZERO;
    if own.id.is_none() && own.deposit.or(own.allowance).is_none() && is_settled {
        sale.tax = own.tax.or(row.tax);
        if own.fees.is_empty() {
            sale.fees = row.fees.clone();
            sale.fee_kinds = row.fee_kinds.clone();
        }
        sale.down = sale.deal().total.money();
    }
    sale
}
