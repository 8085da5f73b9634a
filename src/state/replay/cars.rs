//! Replays an edit of one car. The merge may have given the car another id or stock number.

use super::Replay;
use crate::domain::lot::{self, Car, CarEdit, Label, StockNumber};
use crate::domain::{Change, Clash, Id, Winner};
use crate::state::log::StatementNote;
use crate::text;
use std::sync::Arc;

impl Replay<'_> {
    pub(super) fn car(&mut self, ours: &CarEdit, mark: StatementNote) -> Result<(), Clash> {
        let id = self.twins.get(&ours.id).map_or(ours.id, |(twin, _)| *twin);
        let now = self.state.lot.shared(id).cloned();
        let [seen, new] =
            [&ours.seen, &ours.new].map(|car| Some(self.renumbered(ours.id, car.as_ref()?)));
        self.has_overlap |= now.is_some() && seen.is_none();
        let new = match (&seen, new, &now) {
            (seen, new, now) if seen == now && id == ours.id => new,
            (_, None, None) => {
                self.has_overlap = true;
                return Ok(());
            }
            (_, _, None) => return Err(Clash("someone else removed it".into())),
            (None, Some(new), Some(now)) => Some(self.join(ours, &new, now)?.into()),
            (Some(seen), Some(mut new), Some(now)) => {
                self.has_overlap = true;
                self.drop_repeated_expenses(seen, Arc::make_mut(&mut new), ours.id);
                Some(Car::merged(Change { seen, new: &new }, now, self.merge())?.into())
            }
            (seen, None, Some(now)) => {
                let changes = seen.as_ref().map(|seen| seen.changes_to(now)).unwrap_or_default();
                return Err(Clash(format!(
                    "you removed it, but someone else changed it: {changes}"
                )));
            }
        };
        let mut edit = CarEdit { id, origin: ours.origin, seen: now, new };
        if self.winner == Winner::Theirs
            && let Err(Clash(contest)) = self.check_contest(&edit, mark)
            && edit.seen.as_ref().is_none_or(|seen| seen.stock == edit.car().stock)
        {
            // Give the car a spare stock number, since a clash of numbers is no reason to drop a
            // car.
            let number =
                Change { seen: edit.car().stock.clone(), new: spare_number(id, edit.car())? };
            self.notices.push(format!(
                "{contest}; so {} now has {}",
                edit.car().title(),
                number.new
            ));
            self.renumbered.insert(ours.id, number);
            edit.new = edit.new.map(|car| self.renumbered(ours.id, &car));
        }
        if let [seen, Some(new)] = edit.versions() {
            let is_missing = |id: &Id| self.state.lot.customers.get(*id).is_none();
            let is_new = |id: &Id| seen.is_none_or(|seen| seen.customers().all(|own| own != *id));
            for customer in new.customers().filter(is_missing).filter(is_new).collect::<Vec<_>>() {
                self.restore_customer(customer)?;
            }
        }
        self.apply(edit.into());
        Ok(())
    }

    /// Returns our version of a car with this replay's changes of stock number applied, both to the
    /// car and to its returned trade-ins.
    fn renumbered(&self, id: Id, car: &Arc<Car>) -> Arc<Car> {
        let mut car = car.clone();
        if !self.renumbered.is_empty() {
            let sales = car.with_returned().into_iter().flat_map(Car::sales);
            let ids: Vec<_> = sales.filter_map(|sale| sale.trade_id).chain([id]).collect();
            for (&other, number) in ids.iter().filter_map(|id| self.renumbered.get_key_value(id)) {
                Arc::make_mut(&mut car).renumber(id, other, number);
            }
        }
        car
    }

    /// Gives a new car another stock number, if someone else has used its generated number.
    pub(super) fn choose_number(&mut self, edit: &CarEdit, mark: StatementNote) {
        let (id, car, lot) = (edit.id, edit.car(), &self.state.lot);
        if !car.has_given_number()
            || self.twins.contains_key(&id)
            || self.renumbered.get(&id).is_some_and(|number| number.seen == car.stock)
        {
            return;
        }
        let mut holders = lot.with_stock(car.stock.as_str()).filter(|&(other, _)| other != id);
        // A car that was stored before may keep a retired number, unless that number has been
        // generated for another car.
        let is_free = match mark.was_stored {
            true => !holders.any(|(_, car)| car.has_given_number()),
            false => {
                let is_theirs = |other| {
                    self.claims
                        .since(lot::tag(car.stock.as_str()), mark.merges)
                        .any(|it| it == other)
                };
                StockNumber::of(car) > self.retired
                    && !holders.any(|(other, car)| car.has_given_number() || is_theirs(other))
            }
        };
        drop(holders);
        if is_free || lot.get(id).is_some() {
            return;
        }
        let highest = self.highest.clone().max(self.retired.clone()).unwrap_or_default();
        let new = highest.max(lot.highest_stock_number()).next();
        self.highest = StockNumber::new(new.as_str());
        let [old, shown] = [&car.stock, &new].map(|number| text::visible(number.as_str()));
        self.notices.push(format!(
            "another car has had the stock number {old}, so {} now has {shown}",
            car.title()
        ));
        self.renumbered.insert(id, Change { seen: car.stock.clone(), new });
    }

    /// Refuses a stock number that someone else has meanwhile given to another car in stock.
    ///
    /// One person may knowingly import two cars with the same number, so only other people's claims
    /// count. Two cars that both lack a VIN may share a number, since each location's feed has no
    /// other way to identify its cars.
    pub(super) fn check_contest(&self, edit: &CarEdit, mark: StatementNote) -> Result<(), Clash> {
        let [seen, new] = edit.versions().map(|car| car.filter(|car| car.sale.is_none()));
        let Some((car, stock)) = new.and_then(|car| Some((car, car.stock.known()?))) else {
            return Ok(());
        };
        if seen.is_some_and(|seen| seen.has_stock(stock)) {
            return Ok(());
        }
        let claimants =
            self.claims.since(lot::tag(stock), mark.merges).filter(|&other| other != edit.id);
        let mut rivals = claimants.filter_map(|other| self.state.lot.get(other));
        match rivals
            .find(|it| it.sale.is_none() && it.has_stock(stock) && car.vin.or(it.vin).is_some())
        {
            Some(rival) => {
                Err(Clash(format!("stock number {stock} has gone to {}", rival.title())))
            }
            None => Ok(()),
        }
    }
}

/// A new stock number for a car that cannot keep its own: `N7` becomes something like `N7-3F9A`.
fn spare_number(id: Id, car: &Car) -> Result<Label, Clash> {
    let id = id.to_string();
    Ok(format!("{}-{}", car.stock, id[id.len() - 4..].to_uppercase()).parse()?)
}
