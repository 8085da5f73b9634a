//! Choosing which stay of a car a payment or an adjustment is about.
//!
//! A stay is one period on the lot. A car that comes back has one VIN and several stays, each with
//! its own stock number and its own accounts.

use super::names::{CarName, find};
use crate::domain::lot::{Among, Amount, Car, Entry, Label, LotError};
use crate::domain::{Entries, Id};
use crate::error::{Error, Result};
use crate::session::Session;
use crate::session::parameters::Located;
use crate::text;
use std::sync::Arc;

type CarWithId = (Id, Arc<Car>);

/// Finds a car by name. If the car has come back and has no dealings yet, finds its last sale
/// instead.
pub fn find_dealt(oddlot: &mut Session, name: &Located<CarName>) -> Result<CarWithId> {
    let found = find(oddlot, name, Among::All)?;
    if found.1.has_dealings() {
        return Ok(found);
    }
    Ok(find(oddlot, name, Among::Sold).unwrap_or(found))
}

/// Finds the stay on which `party` is to pay or be paid. Without a `party`, anyone's balance
/// counts.
pub fn find_account(
    oddlot: &mut Session,
    name: &Located<CarName>,
    party: Option<&Label>,
) -> Result<CarWithId> {
    let mut stays = stays(oddlot, name)?;
    let lot = &oddlot.workspace.ledger.state().lot;
    if stays.len() > 1 {
        let has_party = |car: &Car| party.is_some_and(|party| lot.accounts(car).has_party(party));
        let party = party.filter(|_| stays.iter().any(|(_, car)| has_party(car)));
        stays.retain(|(_, car)| party.is_none() || has_party(car));
        // A held car counts as open. Its holder owes nothing yet, but is as likely to pay as
        // someone who does owe.
        let is_open = |car: &Car| {
            lot.accounts(car).is_open(party) || (car.sale.is_none() && car.hold.is_some())
        };
        match stays.iter().any(|(_, car)| is_open(car)) {
            true => stays.retain(|(_, car)| is_open(car)),
            false => stays.truncate(1),
        }
        // If all the open balances on earlier stays are the latest buyer's, take the latest stay.
        // The money then counts for the same person whichever stay is chosen.
        let buyer = |car: &Car| car.sale.as_ref()?.customer;
        let is_latest_buyer =
            |id| buyer(&stays[0].1).is_some_and(|it| lot.customers.are_same(it, id));
        let is_only_party = |car: &Car| {
            let balances = lot.accounts(car).balances();
            let mut open = balances.iter().filter(|it| it.amount != Amount::ZERO);
            open.all(|it| it.party.customer.is_some_and(is_latest_buyer))
        };
        if stays[1..].iter().all(|(_, car)| is_only_party(car)) {
            stays.truncate(1);
        }
    }
    the_only(stays, name)
}

/// Finds the stay whose `list` has an entry with this number.
pub fn find_entry<E: Entry>(
    oddlot: &mut Session,
    name: &Located<CarName>,
    list: fn(&Car) -> &Entries<E>,
    number: usize,
) -> Result<CarWithId> {
    let mut stays = stays(oddlot, name)?;
    match stays.iter().any(|(_, car)| list(car).len() >= number) {
        true => stays.retain(|(_, car)| list(car).len() >= number),
        false => stays.truncate(1),
    }
    the_only(stays, name)
}

/// The stay that `find_dealt` gives, followed by the other stays with its VIN that have dealings. A
/// stock number or an id names just one stay.
fn stays(oddlot: &mut Session, name: &Located<CarName>) -> Result<Vec<CarWithId>> {
    let (id, car) = find_dealt(oddlot, name)?;
    let vin = car.vin.filter(|_| !car.has_stock(&name.0) && name.0.parse().ok() != Some(id));
    let mut stays = vec![(id, car)];
    if let Some(vin) = vin {
        let lot = oddlot.workspace.lot_with(vin.as_str())?;
        let others = lot.with_vin(&vin).filter(|(other, car)| *other != id && car.has_dealings());
        stays.extend(others.filter_map(|(id, _)| Some((id, lot.shared(id)?.clone()))));
    }
    stays[1..].iter().try_for_each(|(_, car)| oddlot.workspace.fetch_customers_of(car))?;
    Ok(stays)
}

fn the_only(mut stays: Vec<CarWithId>, name: &Located<CarName>) -> Result<CarWithId> {
    if stays.len() > 1 {
        let describe = |(id, car): &CarWithId| {
            let handle = car.stock.known().map_or(id.to_string(), String::from);
            let sale = car.sale.as_ref().map(|sale| format!("sold for {}", sale.describe()));
            format!("{handle}, {}", sale.as_deref().unwrap_or("in stock"))
        };
        let lines: Vec<_> =
            stays.iter().map(|it| text::visible(&describe(it)).into_owned()).collect();
        let problem = "this car has been on the lot more than once, and that could be about";
        let error = Error::new(format!("{problem}:\n{}", text::some_of(&lines, 10, "\n")));
        return Err(name.blame(error.help("name it by what one of these lines starts with")));
    }
    stays.pop().ok_or_else(|| name.blame(LotError::NotFound(name.0.clone())))
}
