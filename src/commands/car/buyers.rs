//! Matching the names on a sale or a hold to customers.

use crate::domain::Id;
use crate::domain::lot::{
    Amount, Car, Customer, Customers, Hold, Label, LotError, Money, PartyRole, Sale,
};
use crate::error::{Error, Result};
use crate::lang::syntax::quote;
use crate::session::Session;
use crate::session::parameters::{Parameters, switch};
use crate::text;

/// The switch which says that a name belongs to a new customer, and not to anyone on file.
pub fn new_customer() -> impl Parameters<Values = bool> {
    switch("--new-customer")
}

/// Adds help to an error about namesakes, asking for the name with its number. `otherwise` is
/// appended to the help, to offer another way out.
pub fn ask_which(error: LotError, otherwise: &str) -> Error {
    let LotError::Namesakes { numbered, .. } = &error else { return error.into() };
    let first = numbered.first().map(|name| quote(name)).unwrap_or_default();
    Error::from(error).help(format!("write the name with its number, as in {first}{otherwise}"))
}

/// Makes the record of a customer who is not on file yet. The customer's namesakes must have been
/// fetched already, because the new record is numbered after them.
pub fn new_record(oddlot: &mut Session, given: Customer) -> Customer {
    let (state, ids) = oddlot.workspace.ledger.state_and_ids();
    state.lot.customers.newcomer(given, ids)
}

/// Finds the customer whom `given` describes, and returns their record updated with the given
/// details.
///
/// The first choice is the car's holder, if the name matches and the details do not disagree. The
/// second is a customer on file. Otherwise, or if `is_new` is set, the customer is new.
pub fn identify(
    oddlot: &mut Session,
    car: &Car,
    given: &Customer,
    is_new: bool,
) -> Result<Customer> {
    let all = &oddlot.workspace.lot_with_customer(&given.name)?.customers;
    let is_called = |name: &Label| text::same_name(name.as_str(), given.name.as_str());
    let holder = car.hold().and_then(|hold| {
        all.resolve(hold.customer).filter(|it| is_called(&hold.name) || is_called(&it.name))
    });
    let known = match holder.filter(|holder| holder.agrees_with(given) != Some(false)) {
        _ if is_new => None,
        Some(holder) => Some(holder),
        None => all.identify(given).map_err(|error| {
            ask_which(error, "; or if this is someone else, add --new-customer")
        })?,
    };
    Ok(match known {
        Some(known) => known.updated_by(given),
        None => {
            let new = new_record(oddlot, given.clone());
            if is_new {
                oddlot.workspace.ledger.keep_apart(new.id);
            }
            new
        }
    })
}

/// The car's hold, if its holder is one of the sale's buyers.
pub fn own_hold<'a>(all: &Customers, car: &'a Car, sale: &Sale) -> Option<&'a Hold> {
    car.hold().filter(|hold| hold.is_for_a_buyer(sale, all))
}

/// Links the buyer and the co-buyer to customers, where their names differ from the `old` terms.
/// Returns the customer records to store. The sale is credited with any deposit that the buyers
/// have paid.
///
/// `typed` holds only the terms that were given as flags.
pub fn name(
    oddlot: &mut Session,
    car: &Car,
    [old, typed]: [&Sale; 2],
    sale: &mut Sale,
    is_new: bool,
) -> Result<Vec<Customer>> {
    let differs = |old: &Label, new: &Label| !text::same_name(old.as_str(), new.as_str());
    let mut customers = Vec::new();
    let mut given = Customer {
        phone: typed.phone.clone(),
        address: typed.address.clone(),
        ..Customer::named(sale.buyer.clone())
    };
    if sale.buyer.known().is_none() {
        sale.customer = None;
    } else if differs(&old.buyer, &sale.buyer) || (is_new && typed.buyer.known().is_some()) {
        // If nobody on file has the new name, the old name may only have been mistyped. The buyer
        // then keeps the phone and the address that are on the bill.
        let all = &oddlot.workspace.lot_with_customer(&given.name)?.customers;
        if all.called(&given.name).is_empty() {
            (given.phone, given.address) = (sale.phone.clone(), sale.address.clone());
        }
        let buyer = identify(oddlot, car, &given, is_new)?;
        Customer { name: sale.buyer, phone: sale.phone, address: sale.address, .. } = buyer.clone();
        sale.customer = Some(buyer.id);
        customers.push(buyer);
    } else {
        let all = &oddlot.workspace.ledger.state().lot.customers;
        customers.extend(
            sale.customer.and_then(|id| all.resolve(id)).map(|buyer| buyer.updated_by(&given)),
        );
    }
    if sale.co_buyer.known().is_none() {
        sale.co_customer = None;
    } else if differs(&old.co_buyer, &sale.co_buyer) {
        if customers.iter().any(|buyer| !differs(&buyer.name, &sale.co_buyer)) {
            return Err(Error::new("the co-buyer has the buyer's name")
                .help("tell them apart, as with Jr."));
        }
        let is_new = is_new && typed.buyer.known().is_none();
        let co_buyer = identify(oddlot, car, &Customer::named(sale.co_buyer.clone()), is_new)?;
        (sale.co_buyer, sale.co_customer) = (co_buyer.name.clone(), Some(co_buyer.id));
        customers.push(co_buyer);
    }
    // If the co-buyer who held the car is taken off the deal, their deposit stops counting for it.
    let all = &oddlot.workspace.ledger.state().lot.customers;
    let is_holder = |id| old.holder.is_some_and(|holder| all.are_same(id, holder));
    if sale.co_customer.is_none()
        && old.co_customer.is_some_and(is_holder)
        && !sale.customer.is_some_and(is_holder)
    {
        sale.holder = None;
    }
    if (sale.customer, sale.holder) != (old.customer, old.holder) {
        take_over_deposits(oddlot, car, old, sale);
    }
    Ok(customers)
}

/// Makes the buyers' deposits count towards the sale, and updates `sale.deposit` to match.
fn take_over_deposits(oddlot: &Session, car: &Car, old: &Sale, sale: &mut Sale) {
    let lot = &oddlot.workspace.ledger.state().lot;
    if car.sale.is_none() {
        let is_buyer =
            |id: &Id| sale.customer.is_some_and(|buyer| lot.customers.are_same(buyer, *id));
        let depositors = car
            .payments()
            .iter()
            .rev()
            .filter(|it| it.role == PartyRole::Holder)
            .map(|it| it.party);
        let holder = own_hold(&lot.customers, car, sale).map(|hold| hold.customer);
        sale.holder = holder.or(depositors.into_iter().find(is_buyer));
    }
    let [before, now] = [old, &*sale].map(|terms| lot.credit_before(car, terms).max(Amount::ZERO));
    let had = if old.customer.is_some() { before } else { Amount::ZERO };
    sale.deposit = (Amount::from(old.deposit) - had + now).money().and_then(Money::asked);
}

/// Stores a customer's record, as a deal or a hold has created or updated it.
pub fn remember(oddlot: &mut Session, customer: Customer) {
    match oddlot.workspace.ledger.state().lot.customers.get(customer.id) {
        Some(known) if **known == customer => return,
        None if customer.namesake > 1 => {
            let note = format!(
                "note: another customer has that name, so this one is {}",
                customer.describe()
            );
            oddlot.note(&note);
        }
        _ => {}
    }
    oddlot.workspace.ledger.put_customer(customer.id, Some(customer));
}

/// Deletes a customer whom the lot no longer needs, such as one made by a mistyped name. The record
/// stays if it has a detail that its `successor` lacks or gives differently.
pub fn forget_if_unused(oddlot: &mut Session, id: Id, successor: Option<Id>) -> Result<()> {
    let lot = oddlot.workspace.lot()?;
    let successor = successor.and_then(|id| lot.customers.resolve(id)).cloned().unwrap_or_default();
    let tells_nothing =
        lot.customers.get(id).is_some_and(|it| successor.updated_by(it) == successor);
    if tells_nothing && !lot.needs_customer(id) {
        oddlot.workspace.ledger.put_customer(id, None);
    }
    Ok(())
}
