//! Tying a sale or a hold to its customers, and their earlier payments to the sale.

use super::{Car, CarChange, Customer, Customers, Hold, Label, LotError, Role, Sale};
use crate::domain::Id;
use crate::text;

impl Customers<'_> {
    /// Like `identify`, but the name on the car's hold means its holder, unless the details say not.
    pub fn identify_for(self, car: &Car, given: &Customer) -> Result<Customer, LotError> {
        let hold = car.hold().filter(|it| text::same_name(it.name.as_str(), given.name.as_str()));
        let holder = hold.map(|hold| {
            let record = self.resolve(hold.party().account).1.cloned();
            record.unwrap_or_else(|| Customer::named(hold.name.clone()))
        });
        match holder.filter(|holder| holder.agrees_with(given) != Some(false)) {
            Some(holder) => Ok(holder.updated_by(given)),
            None => self.identify(given),
        }
    }

    /// Gives a sale the accounts of the names that differ from `old`, and returns the buyer's details.
    pub fn name_buyers(self, car: &Car, old: &Sale, sale: &mut Sale) -> Result<Customer, LotError> {
        let is_new = |old: &Label, new: &Label| !text::same_name(old.as_str(), new.as_str());
        if is_new(&old.co_buyer, &sale.co_buyer) {
            let found = self.identify_for(car, &Customer::named(sale.co_buyer.clone()))?;
            (sale.co_buyer, sale.co_customer) = (found.name, found.account);
        }
        let changed =
            |old: &Label, new: &Label| if old == new { Label::default() } else { new.clone() };
        if !is_new(&old.buyer, &sale.buyer) {
            let given = Customer {
                phone: changed(&old.phone, &sale.phone),
                address: changed(&old.address, &sale.address),
                ..Customer::default()
            };
            let record = self.resolve(sale.party(Role::Customer).account).1.cloned();
            return Ok(record.unwrap_or(Customer::named(sale.buyer.clone())).updated_by(&given));
        }
        let Sale { buyer: name, phone, address, .. } = sale.clone();
        let buyer =
            self.identify_for(car, &Customer { name, phone, address, ..Customer::default() })?;
        Customer {
            name: sale.buyer,
            account: sale.customer,
            phone: sale.phone,
            address: sale.address,
            ..
        } = buyer.clone();
        Ok(buyer)
    }

    /// The car's hold, if its holder is one of the sale's buyers.
    pub fn buyers_hold<'a>(self, car: &'a Car, sale: &Sale) -> Option<&'a Hold> {
        let accounts = [sale.party(Role::Customer).account, sale.co_customer.or(&sale.co_buyer)];
        car.hold().filter(|hold| {
            let is_holder = |account: &&Label| self.are_same(account, hold.party().account);
            accounts.iter().any(is_holder) || hold.is_among(sale.buyer.as_str())
        })
    }

    /// What puts the payments on a car into the accounts of this sale: those on the buyers' hold, or
    /// those on the sale that it amends. The sale gets the deposit that they come to.
    pub fn carry_payments(self, car: &Car, sale: &mut Sale) -> Vec<CarChange> {
        let mut changes = Vec::new();
        if let Some(old) = &car.sale {
            for role in [Role::Customer, Role::Lender, Role::Lienholder] {
                changes.extend(CarChange::transfers(
                    car,
                    old.party(role),
                    sale.party(role).account,
                    true,
                ));
            }
        } else if let Some(hold) = self.buyers_hold(car, sale) {
            changes =
                CarChange::transfers(car, hold.party(), sale.party(Role::Customer).account, false);
        }
        // A sale without an id has its deposit nowhere else.
        if car.sale.is_none() || sale.id.is_some() {
            let mut after = car.clone();
            for change in &changes {
                if let CarChange::Entry(entry) = change {
                    after.set_entry(entry.0, entry.1.new.clone());
                }
            }
            let paid = after.paid_before(sale.party(Role::Customer), sale.id.unwrap_or(Id::LAST));
            sale.deposit = paid.money().and_then(super::Money::asked);
        }
        changes
    }
}
