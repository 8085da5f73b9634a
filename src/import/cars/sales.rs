//! Enters past sales on the lot, without entering any sale twice.
//!
//! A car that is sold and later comes back has one record for each time on the lot. Each such
//! record is called a stay.

use super::cells::RowFault;
use super::identity::{ListedCar, Stock};
use super::tally::ImportTally;
use crate::domain::Id;
use crate::domain::lot::{Amount, Car, Customer, Day, EditOrigin, Field, Label, Lot, Sale, YesNo};
use crate::error::Result;
use crate::formats::RowPlace;
use crate::state::Ledger;
use foldhash::HashSet;

/// The sales in a file, with the place of each row. They are entered only after all rows are read,
/// so that the stays of one car are entered in order of date.
#[derive(Default)]
pub struct Sales(Vec<(RowPlace, ListedCar, Box<PastSale>)>);

/// A sale as it was read from a row.
#[derive(Default)]
pub struct PastSale {
    pub sale: Sale,
    /// The buyer's email address. It is not part of `Sale`, because no bill shows it.
    pub email: Label,
}

impl Sales {
    pub fn push(&mut self, place: RowPlace, listing: ListedCar, sale: Box<PastSale>) {
        self.0.push((place, listing, sale));
    }

    pub fn enter(
        mut self,
        lot: &mut Ledger,
        tally: &mut ImportTally,
        has_total_cost: bool,
    ) -> Result<()> {
        self.0.sort_by_key(|(place, _, past)| (past.sale.on, *place));
        let mut met = HashSet::default();
        for (place, listing, past) in self.0 {
            let PastSale { sale, email } = *past;
            let row = &listing.car;
            let about =
                || format!("{place}: {}, sold for {} on {}", row.title(), sale.price, sale.on);
            match match_sale(&lot.state().lot, &listing, &sale, &met) {
                SaleMatch::Known(id, car, own) if met.insert(id) => {
                    let has_later_payments = car.payments().iter().any(|it| it.id > own.id);
                    let terms =
                        if has_later_payments { own.clone() } else { completed_sale(own, &sale) };
                    let full = completed(car, row);
                    if full == *car && terms == *own {
                        tally.summary.unchanged += 1;
                        continue;
                    }
                    tally.summary.updated += 1;
                    tally.updates.add(|| format!("{}: blanks filled in", about()));
                    put_sold(lot, id, full, terms, email)?;
                }
                SaleMatch::Known(..) => tally.repeated_sales.add(about),
                SaleMatch::Differs(own) => {
                    tally.summary.unchanged += 1;
                    tally
                        .other_terms
                        .add(|| format!("{}; here for {} on {}", about(), own.price, own.on));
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
                    put_sold(lot, id, sold, sale, email)?;
                }
                SaleMatch::New => {
                    tally.summary.added += 1;
                    let id = lot.new_id();
                    met.insert(id);
                    put_sold(lot, id, listing.car, sale, email)?;
                }
            }
        }
        Ok(())
    }
}

/// Puts a car on the lot as sold, with its buyer on file and its down payment in the books.
fn put_sold(lot: &mut Ledger, id: Id, mut car: Car, mut sale: Sale, email: Label) -> Result<()> {
    if car.sale.is_none() {
        sale.id = lot.ids.after(id.max(car.latest_id()));
        sale.imported = Some(YesNo::Yes);
    }
    if sale.buyer.known().is_some() {
        let (phone, address) = (sale.phone.clone(), sale.address.clone());
        let given = Customer { phone, address, email, ..Customer::named(sale.buyer.clone()) };
        sale.customer = Some(put_buyer(lot, given, sale.customer));
    }
    if sale.down != car.sale.as_ref().and_then(|own| own.down)
        && Amount::from(sale.down) != Amount::ZERO
    {
        car.change_papers(|papers| papers.payments.put(sale.down_payment(sale.down.into())));
    }
    Ok(lot.put_cars([(id, Some(car.sold(sale)))], EditOrigin::Imported)?)
}

/// Finds or adds the customer for a row's buyer, and returns the customer's id. `own` is the
/// customer that the sale already has.
///
/// An import cannot ask which customer a row means, so in case of doubt it adds a new customer.
fn put_buyer(lot: &mut Ledger, given: Customer, own: Option<Id>) -> Id {
    let (state, ids) = lot.state_and_ids();
    let all = &state.lot.customers;
    let mut namesakes = all.namesakes(given.name.as_str());
    let known = match own.and_then(|id| all.resolve(id)) {
        // Keep the sale's customer only if the details do not conflict. An earlier import may have
        // merged everyone with this name into one customer.
        Some(own) if own.agrees_with(&given) != Some(false) => Some(own),
        _ => all
            .identify(&given)
            .unwrap_or_else(|_| namesakes.find(|it| it.is_bare() && given.is_bare())),
    };
    let customer = match known {
        Some(known) => known.updated_by(&given),
        None => all.newcomer(given.clone(), ids),
    };
    let (id, is_changed) = (customer.id, known != Some(&customer));
    drop(namesakes);
    if is_changed {
        lot.put_customer(id, Some(customer));
    }
    id
}

enum SaleMatch<'a> {
    Known(Id, &'a Car, &'a Sale),
    /// The lot has this sale with another price or date, which may be a correction.
    Differs(&'a Sale),
    /// The lot had this sale, and it was cancelled on this day.
    Cancelled(Day),
    Sells(Id, &'a Car),
    New,
    Refused(String),
}

/// Compares a row's sale with the lot. `met` holds the stays that other rows have already matched.
fn match_sale<'a>(
    lot: &'a Lot,
    listing: &'a ListedCar,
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
    let mut cancelled = stays.iter().flat_map(|(_, car)| car.cancellations().iter());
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
fn stays<'a>(lot: &'a Lot, listing: &'a ListedCar, met: &HashSet<Id>) -> Vec<(Id, &'a Car)> {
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

/// Fills the blanks of `car` from `row`. Nothing is overwritten, since the lot knows its own car
/// best.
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

/// Fills the blanks of an imported sale from `row`. A sale that was made in oddlot is returned
/// unchanged.
fn completed_sale(own: &Sale, row: &Sale) -> Sale {
    let mut sale = own.clone();
    // A sale that was made in oddlot has a bill, which only `car amend` may change.
    if !own.is_imported() {
        return sale;
    }
    let is_same_buyer = own.buyer.known().is_none()
        || crate::text::same_name(own.buyer.as_str(), row.buyer.as_str());
    if is_same_buyer {
        sale.buyer = own.buyer.or(&row.buyer).clone();
        sale.phone = own.phone.or(&row.phone).clone();
        sale.address = own.address.or(&row.address).clone();
    }
    sale.salesperson = own.salesperson.or(&row.salesperson).clone();
    let is_settled = own.down.is_none() || own.deal().due == Amount::ZERO;
    if own.deposit.or(own.allowance).is_none() && is_settled {
        sale.tax = own.tax.or(row.tax);
        if own.fees.is_empty() {
            sale.fees = row.fees.clone();
            sale.fee_kinds = row.fee_kinds.clone();
        }
        sale.down = sale.deal().total.money();
    }
    sale
}
