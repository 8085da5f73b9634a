//! What a dealer can see of a state. Every payment in the simulation has an amount of its own, so
//! the laws follow money by its amount and need to know nothing of ids, logs or merging.

use crate::domain::lot::books::{Books, Figures};
use crate::domain::lot::{Amount, Day, Month, PartyRole, Sale};
use crate::domain::{Id, NameKey};
use crate::state::State;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Default)]
pub struct Observation {
    /// The payments, the bounces and the adjustments.
    pub payments: BTreeMap<Amount, SeenPayment>,
    /// The sales that stand, and those that were cancelled.
    pub deals: BTreeMap<Id, SeenDeal>,
    pub closed: BTreeMap<Month, Figures>,
    /// For each customer, the phones that are on their bills.
    pub phones: Vec<BTreeSet<String>>,
    /// The amounts that a transaction has both paid and noted in `data`.
    pub noted: BTreeSet<Amount>,
    /// How far the counter in `data` is ahead of the ticks in the inventory.
    pub drift: i64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SeenPayment {
    pub day: Option<Day>,
    /// The `(sale id, role)` of each current deal in which the payment counts for the buyer, the
    /// lender or the lienholder.
    pub seats: BTreeSet<(Id, u8)>,
    /// Whether it counts for a holder. A deposit can outlive the sale that it counted for.
    pub is_deposit: bool,
    /// The deal whose terms give this amount as the down payment.
    pub down_payment_of: Option<Id>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SeenDeal {
    pub terms: Sale,
    pub stands: bool,
}

pub fn count(state: &State, item: &str) -> i64 {
    let items = state.inventory.everything();
    items.iter().filter(|(_, held)| held.name == item).map(|(_, held)| held.count).sum()
}

impl Observation {
    pub fn of(state: &State) -> Self {
        let mut seen = Self::default();
        let mut phones = BTreeMap::<_, BTreeSet<_>>::new();
        for car in state.lot.all().flat_map(|(_, car)| car.with_returned()) {
            let payments = car.payments().iter().map(|it| (it.amount, it.on, car.party_of(it)));
            let adjusted = car.adjustments().iter();
            let adjusted = adjusted.map(|it| (it.amount, Some(it.on), car.party_of(it)));
            for (amount, on, party) in payments.chain(adjusted) {
                let roles = [PartyRole::Buyer, PartyRole::Lender, PartyRole::Lienholder];
                let seats = car.sale.iter().flat_map(|sale| roles.map(|role| (sale, role)));
                let seats = seats.filter(|(sale, role)| sale.party(*role) == party);
                let seats = seats.map(|(sale, role)| (sale.id, role as u8)).collect();
                let down_payment_of =
                    car.sales().find(|sale| amount == sale.down.into()).map(|sale| sale.id);
                let earlier = seen.payments.insert(
                    amount,
                    SeenPayment {
                        day: on,
                        seats,
                        down_payment_of,
                        is_deposit: party.role() == PartyRole::Holder,
                    },
                );
                assert!(earlier.is_none(), "law 1: {amount} is in the books twice");
            }
            for (index, sale) in car.sales().enumerate() {
                let stands = index == car.cancellations().len();
                seen.deals.insert(sale.id, SeenDeal { terms: sale.clone(), stands });
                let customer =
                    sale.customer.and_then(|id| Some(state.lot.customers.resolve(id)?.id));
                phones.entry(customer).or_default().extend(sale.phone.known().map(String::from));
            }
        }
        seen.phones = phones.into_values().collect();
        for month in state.closings.values().map(|closing| closing.month) {
            let period = month.to_string().parse().unwrap();
            seen.closed.insert(month, Books::of(&state.lot, period, None).totals);
        }
        let notes = state.data.values().filter(|entry| entry.name.as_str().starts_with("paid"));
        seen.noted = notes.map(|entry| entry.value.parse().unwrap()).collect();
        let counter = state.data.get(&NameKey::new("counter"));
        seen.drift = counter.map_or(0, |it| it.value.parse().unwrap()) - count(state, "tick");
        seen
    }
}
