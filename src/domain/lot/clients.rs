//! Customers together with their cars and balances, as `Client`s.

use super::{Amount, Car, Customer, Day, Lot};
use crate::domain::Id;
use foldhash::HashMap;

pub struct Client<'a> {
    pub details: &'a Customer,
    pub dealings: Vec<Dealing<'a>>,
    /// A positive balance is owed to the dealer.
    pub balance: Amount,
}

impl Client<'_> {
    /// The number of cars that the customer has bought, has co-bought or holds.
    pub fn cars(&self) -> usize {
        self.dealings.iter().filter(|it| matches!(it.part, "bought" | "co-buyer" | "held")).count()
    }
}

pub struct Dealing<'a> {
    pub car: &'a Car,
    /// The customer's part in the car: `bought`, `co-buyer`, `held` or `cancelled`, or `paid` if
    /// there is only a payment.
    pub part: &'static str,
    pub on: Option<Day>,
    pub balance: Amount,
}

impl Lot {
    /// Makes a `Client` of each customer, in the same order, with their dealings on `cars`. A
    /// customer who has been joined to another is left out.
    pub fn clients<'a>(
        &'a self,
        customers: impl Iterator<Item = &'a Customer>,
        cars: impl Iterator<Item = &'a Car>,
    ) -> Vec<Client<'a>> {
        let blank = |details| Client { details, dealings: Vec::new(), balance: Amount::ZERO };
        let mut clients: Vec<_> =
            customers.filter(|it| it.joined_to.is_none()).map(blank).collect();
        let places: HashMap<Id, usize> = clients.iter().map(|it| it.details.id).zip(0..).collect();
        let mut enter = |customer: Option<Id>, dealing: Dealing<'a>| {
            let place =
                |id| places.get(&id).or_else(|| places.get(&self.customers.resolve(id)?.id));
            let Some(client) = customer.and_then(place).map(|&it| &mut clients[it]) else { return };
            client.balance += dealing.balance;
            match client.dealings.last_mut().filter(|last| std::ptr::eq(last.car, dealing.car)) {
                Some(last) if dealing.part == "paid" => last.balance += dealing.balance,
                Some(last) => *last = dealing,
                None => client.dealings.push(dealing),
            }
        };
        for car in cars.filter(|car| car.has_dealings()) {
            let dealing = |part, on| Dealing { car, part, on, balance: Amount::ZERO };
            for (index, sale) in car.sales().enumerate() {
                let stands = index == car.cancellations().len();
                let [part, joint] = if stands { ["bought", "co-buyer"] } else { ["cancelled"; 2] };
                enter(sale.customer, dealing(part, Some(sale.on)));
                enter(sale.co_customer, dealing(joint, Some(sale.on)));
            }
            if let Some(hold) = car.hold().filter(|_| car.sale.is_none()) {
                enter(Some(hold.customer), dealing("held", None));
            }
            for (it, since) in self.accounts(car).dated_balances() {
                enter(
                    it.party.customer,
                    Dealing { balance: it.amount, ..dealing("paid", since.known()) },
                );
            }
        }
        clients
    }

    pub fn all_clients(&self) -> Vec<Client<'_>> {
        self.clients(self.customers.all(), self.all().map(|(_, car)| car))
    }

    pub fn client<'a>(&'a self, customer: &'a Customer) -> Client<'a> {
        let cars: Vec<_> = match self.customers.is_join_target(customer.id) {
            true => self.all().map(|(_, car)| car).collect(),
            false => self.cars_of(customer.id).filter_map(|id| self.get(id)).collect(),
        };
        self.clients([customer].into_iter(), cars.into_iter()).remove(0)
    }
}
