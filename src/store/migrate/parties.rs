//! Gives ids to the parties and payments of formats 1 to 3. Those formats identified a party only
//! by an "account": a name, followed by `#2` for a second customer of that name. A sale or a hold
//! that someone types into a file without ids is read in the same way.
//!
//! Each record is migrated separately, and every id is derived from the record, so all readers
//! agree.

use super::fields::OldFields;
use crate::domain::Id;
use crate::domain::lot::books::MonthlyFigures;
use crate::domain::lot::{Customer, Label, Lot, split_number};
use crate::state::{RecordKind, State};
use crate::text;

/// Whether a record of the current format has been typed without the ids that it needs.
pub fn lacks_ids(kind: RecordKind, fields: &OldFields) -> bool {
    match kind {
        RecordKind::Customer => !fields.has("id"),
        RecordKind::Car => {
            (fields.has("sold_for") && !fields.has("sale_id"))
                || (fields.has("held_for") && !fields.has("held_customer"))
        }
        _ => false,
    }
}

pub fn give_ids(kind: RecordKind, fields: &mut OldFields) {
    match kind {
        RecordKind::Customer => customer(fields),
        RecordKind::Car => car(fields),
        _ => {}
    }
}

pub fn customer_id(account: &str) -> Id {
    Id::derived_from(&text::fold(account))
}

fn customer(fields: &mut OldFields) {
    let name = fields.text("name").unwrap_or_default();
    let numbered = fields.text("namesake").map(|number| format!("{name} #{number}"));
    let account = fields.take("account").or(numbered).unwrap_or(name);
    if let Some((_, number)) =
        split_number(&account).filter(|_| Some(&account) != fields.text("name").as_ref())
    {
        fields.set("namesake", number);
    }
    fields.set("id", customer_id(&account));
    if let Some(other) = fields.take("renamed_to") {
        fields.set("joined_to", customer_id(&other));
    }
}

/// The details of one of a car's sales that are needed to assign its payments to parties.
struct OldDeal {
    id: Id,
    /// The id of the sale's cancellation, or `Id::LAST` for the current sale.
    end: Id,
    /// The accounts of the buyer, the lender and the lienholder. An account is empty if it has no
    /// name.
    accounts: [String; 3],
    buyer: String,
    holder: Option<Id>,
}

const ROLES: [&str; 3] = ["customer", "lender", "lienholder"];

fn car(fields: &mut OldFields) {
    let mut deals = Vec::new();
    let mut payments = Vec::new();
    let mut cancellations = fields.tables("cancellations");
    cancellations.sort_by_key(|cancellation| cancellation.id("id"));
    for cancellation in &mut cancellations {
        if let Some(mut trade_in) = cancellation.table("trade_in") {
            car(&mut trade_in);
        }
        let end = cancellation.id("id").unwrap_or_default();
        if let Some(mut terms) = cancellation.table("sale") {
            deals.push(sale(&mut terms, deals.len(), end, &mut payments));
        }
    }
    let has_deposit = fields.has("deposit");
    let is_sold = fields.has("sold_for");
    if is_sold {
        deals.push(sale(fields, deals.len(), Id::LAST, &mut payments));
    }
    hold(fields, is_sold, has_deposit);
    for mut payment in fields.tables("payments").into_iter().filter(|it| !it.has("party")) {
        give_party(&mut payment, &mut deals);
    }
    let on_file: Vec<_> = fields.tables("payments").iter().filter_map(|it| it.text("id")).collect();
    for payment in payments.into_iter().filter(|payment| !on_file.contains(&payment[0].1)) {
        fields.push("payments", payment);
    }

    let holders = |end: Id| deals.iter().find(|deal| deal.end == end).and_then(|deal| deal.holder);
    for mut cancellation in fields.tables("cancellations") {
        let holder = cancellation.id("id").and_then(holders);
        if let Some((mut terms, holder)) = cancellation.table("sale").zip(holder) {
            terms.set("holder", holder);
        }
    }
    if let Some(holder) = holders(Id::LAST) {
        fields.set("holder", holder);
    }
}

/// A new payment as `(key, text)` pairs. The first pair is its id.
type NewPayment = Vec<(&'static str, String)>;

/// Migrates one sale, and adds its down payment to `payments`, since the old formats stored that
/// only as a term. The deposit of a sale with no id is added in the same way.
fn sale(terms: &mut OldFields, index: usize, end: Id, payments: &mut Vec<NewPayment>) -> OldDeal {
    let name = |terms: &OldFields, key| terms.text(key).unwrap_or_default();
    let buyer = name(terms, "buyer");
    let account =
        terms.text("customer").filter(|_| terms.id("customer").is_none()).unwrap_or(buyer.clone());
    for (key, own_name) in [("customer", "buyer"), ("co_customer", "co_buyer")] {
        if let Some(account) =
            terms.text(key).or(terms.text(own_name)).filter(|_| terms.id(key).is_none())
        {
            terms.set(key, customer_id(&account));
        }
    }
    let own_id = terms.id("sale_id");
    // A sale with no id gets a very low one. The sale and its payments then sort before every entry
    // except a hold's deposit, which has the id 1.
    let [deposit_id, id] = [2, 3].map(|place| Id::new(2 * index as u128 + place));
    let id = own_id.unwrap_or(id);
    if own_id.is_none() {
        terms.set("sale_id", id);
        terms.set("imported", "yes");
    }
    let method = terms.take("paid_by");
    let deposit = terms.text("deposit").filter(|_| own_id.is_none());
    for (own, amount, method) in [(deposit_id, deposit, None), (id, terms.text("down"), method)] {
        if let Some(amount) = amount.filter(|amount| !is_zero(amount)) {
            let on = name(terms, "sold_on");
            let mut payment = vec![
                ("id", own.to_string()),
                ("on", on),
                ("amount", amount),
                ("party", id.to_string()),
            ];
            payment.extend(method.map(|method| ("method", method)));
            payments.push(payment);
        }
    }
    OldDeal {
        id,
        end,
        accounts: [account, name(terms, "lender"), name(terms, "lienholder")],
        buyer,
        holder: None,
    }
}

fn is_zero(amount: &str) -> bool {
    !amount.contains(|digit| matches!(digit, '1'..='9'))
}

/// Migrates a hold, and turns the deposit written on it into a payment. If the car was then sold
/// with a deposit, that is the same money, and no payment is added. If it was sold without one, the
/// holder's deposit is taken to have been settled.
fn hold(fields: &mut OldFields, is_sold: bool, sale_has_deposit: bool) {
    if !["held_for", "hold_deposit", "held_until"].iter().any(|key| fields.has(key)) {
        return;
    }
    let account = fields.text("held_customer").or(fields.text("held_for")).unwrap_or_default();
    if fields.id("held_customer").is_none() {
        fields.set("held_customer", customer_id(&account));
    }
    if let Some(amount) = fields.take("hold_deposit").filter(|it| !is_zero(it) && !sale_has_deposit)
    {
        let mut payment = vec![("id", Id::new(1).to_string()), ("amount", amount)];
        payment.extend((!account.is_empty()).then_some(("account", account)));
        payment.extend(is_sold.then(|| ("role", "settled".into())));
        fields.push("payments", payment);
    }
}

fn give_party(payment: &mut OldFields, deals: &mut [OldDeal]) {
    let id = payment.id("id").unwrap_or_default();
    let account = payment.take("account").unwrap_or_default();
    let role = payment.take("role").unwrap_or(ROLES[0].into());
    let place = ROLES.iter().position(|known| *known == role);
    let has_account = |deal: &OldDeal| {
        place.is_some_and(|place| text::same_name(&deal.accounts[place], &account))
    };
    let own = deals.iter().position(|deal| id < deal.end).filter(|&own| has_account(&deals[own]));
    let is_customer = place == Some(0);
    if is_customer && !account.is_empty() {
        match own.map(|own| &mut deals[own]) {
            Some(deal) if id > deal.id => {
                payment.set("party", deal.id);
                if !payment.has("from") && account != deal.buyer {
                    payment.set("from", &account);
                }
            }
            deal => {
                deal.into_iter().for_each(|deal| deal.holder = Some(customer_id(&account)));
                payment.set("party", customer_id(&account));
                payment.set("role", "holder");
                payment
                    .set("name", split_number(&account).map_or(account.as_str(), |(name, _)| name));
            }
        }
        return;
    }
    if !is_customer {
        payment.set("role", &role);
    }
    let earlier = deals.iter().rfind(|deal| has_account(deal) && deal.id < id);
    match earlier.or(deals.iter().find(|deal| has_account(deal))) {
        Some(deal) => payment.set("party", deal.id),
        None => {
            payment.set("party", Id::derived_from(&format!("{role} {}", text::fold(&account))));
            let role = if is_customer || place.is_none() { "buyer" } else { &role };
            payment.set("name", if account.is_empty() { format!("the {role}") } else { account });
        }
    }
}

/// Makes a record for each customer whom the cars name but who is not on file. A later phone or
/// address replaces an earlier one.
pub fn missing_customers<'a>(
    cars: impl Iterator<Item = &'a crate::domain::lot::Car>,
    lot: &Lot,
) -> Vec<Customer> {
    let mut missing = indexmap::IndexMap::<Id, Customer, foldhash::fast::RandomState>::default();
    let mut note = |id: Option<Id>, name: &Label, details: Option<[&Label; 2]>| {
        let Some(id) = id.filter(|&id| lot.customers.get(id).is_none()) else { return };
        let customer =
            missing.entry(id).or_insert_with(|| Customer { id, ..Customer::named(name.clone()) });
        if let Some([phone, address]) = details {
            customer.phone = phone.or(&customer.phone).clone();
            customer.address = address.or(&customer.address).clone();
        }
    };
    for car in cars.filter(|car| car.has_dealings()).flat_map(|car| car.with_returned()) {
        for sale in car.sales() {
            note(sale.customer, &sale.buyer, Some([&sale.phone, &sale.address]));
            note(sale.co_customer, &sale.co_buyer, None);
        }
        car.hold().into_iter().for_each(|hold| note(Some(hold.customer), &hold.name, None));
        for party in car.payments().iter().map(|payment| car.party_of(payment)) {
            note(party.customer, party.name, None);
        }
    }
    missing.into_values().collect()
}

/// Adds the missing customers, and breaks any cycle of joins. Call it once every record has been
/// read.
pub fn complete(state: &mut State) {
    let lot = &mut state.lot;
    for customer in missing_customers(lot.all().map(|(_, car)| car), lot) {
        lot.customers.put(customer.id, Some(customer.into()));
    }
    // Two people who renamed customers at the same time could leave a cycle, with each customer
    // joined to the next.
    let joined: Vec<_> = lot.customers.all().filter(|it| it.joined_to.is_some()).cloned().collect();
    for customer in joined {
        if lot.customers.resolve(customer.id).is_some_and(|end| end.joined_to.is_some()) {
            lot.customers.put(customer.id, Some(Customer { joined_to: None, ..customer }.into()));
        }
    }
}

/// Fills in each closing's figures from the current books, since format 3 stored none.
pub fn give_figures(state: &mut State) {
    if !state.closings.is_empty() {
        let months = MonthlyFigures::of(&state.lot);
        state.closings.values_mut().for_each(|closing| *closing = closing.as_of(&months));
    }
}
