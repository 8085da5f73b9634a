//! Replays an edit of one customer. Two people may each have added a customer with the same name,
//! who must then be joined or numbered apart.

use super::Replay;
use crate::domain::lot::{Car, CarEdit, Customer, Lot};
use crate::domain::{Change, Clash, Id};
use crate::state::log::StatementNote;
use crate::state::{Basis, Key, Put, StoredRecord};
use crate::text;

impl Replay<'_> {
    /// Replays an edit of a customer. Refuses to undo a join through which someone else's sale has
    /// taken over a deposit.
    pub(super) fn customer(&mut self, put: &Put, mark: StatementNote) -> Result<(), Clash> {
        let is_joined = |lot: &Lot, id: Id| {
            let pair = lot.get(id).and_then(Car::holder_apart);
            pair.is_some_and(|(holder, buyer)| lot.customers.are_same(holder, buyer))
        };
        let resting = self.claims.joins_since(mark.merges);
        let resting: Vec<_> = resting.filter(|&id| is_joined(&self.state.lot, id)).collect();
        self.put_customer(put)?;
        let lot = &self.state.lot;
        match resting.into_iter().find(|&id| !is_joined(lot, id)).and_then(|id| lot.get(id)) {
            Some(car) => {
                Err(Clash(format!("the sale of {} has taken over a deposit", car.title())))
            }
            None => Ok(()),
        }
    }

    /// Refuses a sale of ours that takes over a deposit through a join that someone else has
    /// undone.
    pub(super) fn check_join_stands(&self, edit: &CarEdit) -> Result<(), Clash> {
        let [seen, new] = edit.versions().map(|car| car.and_then(Car::holder_apart));
        let customers = &self.state.lot.customers;
        let pair = new.filter(|&(holder, buyer)| new != seen && !customers.are_same(holder, buyer));
        let was_joined = |customer: &&Customer| {
            let earlier =
                self.earlier.get(&Key::Customer(customer.id)).and_then(StoredRecord::customer);
            earlier.is_some_and(|it| it.joined_to.is_some())
        };
        let both = pair.into_iter().flat_map(<[Id; 2]>::from);
        match both.filter_map(|id| customers.resolve(id)).find(was_joined) {
            Some(customer) => {
                Err(Clash(format!("someone else has undone the join of {}", customer.name)))
            }
            None => Ok(()),
        }
    }

    fn put_customer(&mut self, put: &Put) -> Result<(), Clash> {
        let [seen, new] = [&put.change.seen, &put.change.new]
            .map(|it| StoredRecord::customer(it).map(|it| &**it));
        let Some(id) = new.or(seen).map(|customer| customer.id) else { return Ok(()) };
        let lot = &self.state.lot;
        match (new, lot.customers.get(id).cloned()) {
            (None, None) => Ok(()),
            // We removed the customer. If someone else has used or changed the record, it stays
            // without a conflict.
            (None, Some(now)) => {
                let is_unchanged = seen
                    .is_some_and(|it| *now == Customer { namesake: now.namesake, ..it.clone() });
                if is_unchanged && !lot.needs_customer(id) {
                    self.set_customer(id, None);
                }
                Ok(())
            }
            (Some(new), None) => self.add_customer(new.clone()),
            (Some(new), Some(now)) => {
                let blank = Customer {
                    id,
                    name: now.name.clone(),
                    namesake: now.namesake,
                    ..Customer::default()
                };
                self.change_customer(Change { seen: seen.unwrap_or(&blank), new }, &now)
            }
        }
    }

    /// Puts back a customer whom one of our cars names, but whom someone else removed as unused.
    pub(super) fn restore_customer(&mut self, id: Id) -> Result<(), Clash> {
        if self.state.lot.customers.get(id).is_some() {
            return Ok(());
        }
        let stored = self.earlier.get(&Key::Customer(id)).and_then(StoredRecord::customer);
        let known = stored
            .or(self.customers.get(&id).map(|versions| &versions.seen))
            .map(|customer| Customer::clone(customer));
        self.add_customer(known.ok_or(Clash("someone else removed its customer".into()))?)
    }

    fn add_customer(&mut self, mut new: Customer) -> Result<(), Clash> {
        // Our customer was numbered after every namesake that we had seen, so a namesake with the
        // same number or a higher one is new to us.
        let namesakes = self.state.lot.customers.namesakes(new.name.as_str());
        let unseen = namesakes
            .filter(|it| it.namesake >= new.namesake && !self.customers.contains_key(&it.id));
        // Compare our latest version too, since details added later may tell the two apart.
        let latest = self.customers.get(&new.id).map_or(&new, |versions| &versions.new);
        let is_same = |it: &&Customer| {
            text::same_name(latest.name.as_str(), new.name.as_str())
                && latest.joined_to.is_none()
                && it.agrees_with(&new) != Some(false)
                && it.agrees_with(latest).unwrap_or(latest.is_bare() && new.namesake == 1)
        };
        if let [theirs] = unseen.filter(is_same).collect::<Vec<_>>()[..]
            && new.joined_to.is_none()
            && !self.apart.contains(&new.id)
        {
            let both = theirs.updated_by(&new.updated_by(theirs));
            new.joined_to = Some(both.id);
            self.has_overlap = true;
            self.set_customer(both.id, Some(both));
        }
        self.settle_customer(new)
    }

    fn change_customer(&mut self, ours: Change<&Customer>, now: &Customer) -> Result<(), Clash> {
        let Change { seen, new } = ours;
        if now == seen {
            return self.settle_customer(new.clone());
        }
        self.has_overlap = true;
        if new.joined_to != seen.joined_to {
            let is_unchanged = *now == Customer { namesake: now.namesake, ..seen.clone() };
            return match is_unchanged {
                true => self.settle_customer(Customer { namesake: now.namesake, ..new.clone() }),
                false if now.joined_to == new.joined_to => Ok(()),
                false => Err(Clash("someone else has changed that customer too".into())),
            };
        }
        // If the customer has been joined to another, apply our change to that other record.
        let target = self.state.lot.customers.resolve(now.id).unwrap_or(now).clone();
        let [seen, new] =
            [seen, new].map(|it| Customer { namesake: 1, joined_to: None, ..it.clone() });
        let mut merged = self.merge().fields(Change { seen: &seen, new: &new }, &target)?;
        if !text::same_name(merged.name.as_str(), target.name.as_str()) {
            merged.namesake = ours.new.namesake;
        }
        self.settle_customer(merged)
    }

    /// Stores a customer, and renumbers them if a namesake has their number. Refuses a join that
    /// would make a cycle.
    fn settle_customer(&mut self, mut customer: Customer) -> Result<(), Clash> {
        let id = customer.id;
        if let Some(target) = customer.joined_to {
            self.set_customer(id, Some(customer));
            self.restore_customer(target)?;
            let is_circle =
                self.state.lot.customers.resolve(id).is_some_and(|it| it.joined_to.is_some());
            return match is_circle {
                true => Err(Clash("someone else has joined those two the other way round".into())),
                false => Ok(()),
            };
        }
        let all = &self.state.lot.customers;
        if all
            .namesakes(customer.name.as_str())
            .any(|it| it.id != id && it.namesake == customer.namesake)
        {
            customer.namesake = all.next_namesake(customer.name.as_str());
            self.notices.push(format!(
                "someone else has a customer of that name too, so yours is {}",
                customer.describe()
            ));
        }
        self.set_customer(id, Some(customer));
        Ok(())
    }

    fn set_customer(&mut self, id: Id, new: Option<Customer>) {
        let key = Key::Customer(id);
        let change = Change {
            seen: self.state.get(&key),
            new: new.map(|it| StoredRecord::Customer(it.into())),
        };
        let basis = if self.apart.contains(&id) { Basis::Read } else { Basis::Blind };
        self.apply(Put { key, change, basis }.into());
    }
}
