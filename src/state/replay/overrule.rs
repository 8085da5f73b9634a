//! Taking back what stands in an operation's way. That is done by operations too, so whatever a
//! command would refuse, such as cancelling a sale whose trade-in is sold, stays a conflict.

use super::Replay;
use crate::domain::lot::{Car, CarChange, CarOperation, Field, LotError, Origin, Sold};
use crate::domain::{Change, Clash, Id, Merge, Winner};
use crate::state::{Key, Operation, Record};
use ecow::EcoString;

impl Replay<'_> {
    /// Makes the side that gives way do so, for the operation to be tried again.
    pub(super) fn clear_the_way(
        &mut self,
        operation: &mut CarOperation,
        obstacle: LotError,
    ) -> Result<(), Clash> {
        let lot = &self.state.lot;
        let remedy = match (&obstacle, self.winner, &operation.change) {
            (LotError::Sold { .. }, Winner::Ours, _) => {
                lot.get(operation.id).map(|car| (operation.id, lot.change_sale(car, None)))
            }
            (&LotError::VinInStock { holder, .. }, Winner::Ours, _) => {
                self.release(holder, Field::Vin)
            }
            (&LotError::StockInUse { holder, .. }, Winner::Ours, _) => {
                self.release(holder, Field::Stock)
            }
            // No car is dropped for the sake of a number.
            (LotError::StockInUse { .. }, Winner::Theirs, CarChange::Add(car)) => {
                let id = operation.id;
                let new = spare_number(id, car).parse()?;
                self.outcome.notices.push(format!("{obstacle}; so {} now has {new}", car.title()));
                self.renumber(operation, id, Change { seen: car.stock.clone(), new });
                return Ok(());
            }
            (LotError::StockInUse { .. }, Winner::Theirs, CarChange::Sale(deal)) => {
                let car = lot.get(operation.id).filter(|_| deal.sold.new.is_none());
                car.map(|car| (operation.id, renumbering(operation.id, car)))
            }
            _ => None,
        };
        match (remedy, obstacle) {
            (Some((id, remedy)), _) => self.force(remedy.to(id, Origin::Imported)),
            (None, LotError::StockInUse { stock, car, .. }) => {
                Err(Clash(format!("stock number {stock} has gone to {car}")))
            }
            (None, obstacle) => Err(obstacle.into()),
        }
    }

    fn force(&mut self, remedy: CarOperation) -> Result<(), Clash> {
        if remedy.is_none() {
            return Err(Clash("someone else's change cannot be taken back".into()));
        }
        remedy.validate(&self.state.lot, self.state.closed())?;
        // A trade-in that comes back may have been sold, with a trade-in of its own.
        let further = remedy.arrival().and_then(|(_, car)| car.sale.as_ref()?.trade_id);
        self.apply(remedy.into());
        further.map_or(Ok(()), |trade| self.put_back(trade))
    }

    /// What takes back the change by which their car got its VIN or stock number.
    fn release(&mut self, id: Id, field: Field) -> Option<(Id, CarChange)> {
        let lot = &self.state.lot;
        let car = lot.shared(id).filter(|_| self.earlier.contains_key(&Key::Car(id)))?;
        let earlier = self.earlier_car(id);
        let former = match earlier {
            Some(earlier) => Some(Some(field.text(earlier)).filter(|text| !text.is_empty())),
            None => (self.past)(id, field),
        };
        let is_other = |former: &Option<EcoString>| match former {
            Some(former) => !field.text(car).eq_ignore_ascii_case(former),
            // It must be left something to be called by.
            None => car.vin.is_some() && car.stock.known().is_some(),
        };
        let is_our_sale = |done: &Operation| matches!(done, Operation::Car(CarOperation { id: own, change: CarChange::Sale(_), .. }) if *own == id);
        let sale = earlier.and_then(|earlier| self.earlier_sale(earlier));
        let sale = sale.filter(|_| !self.outcome.done.iter().any(is_our_sale));
        let change = match (former.filter(is_other), field, sale) {
            (_, Field::Vin, Some(sale)) => lot.change_sale(car, Some(sale)),
            (Some(former), ..) => CarChange::set(car, field, former),
            (None, Field::Stock, _) => renumbering(id, car),
            (None, ..) if earlier.is_some() => return None,
            (None, ..) => {
                car.check_can_leave(false).ok()?;
                CarChange::Remove(car.clone())
            }
        };
        Some((id, change))
    }

    fn earlier_sale(&self, car: &Car) -> Option<Sold> {
        let sale = car.sale.as_deref()?.clone();
        let trade_in = match sale.trade_id {
            Some(trade) => Some(self.earlier_car(trade)?.clone()),
            None => None,
        };
        Some(Sold { sale, trade_in })
    }

    /// A trade-in comes back with its sale as that was, so it must come before we amend the sale.
    pub(super) fn bring_back_trade_ins(&mut self, operations: &[Operation]) {
        for operation in operations {
            let mut merge = Merge::new(Winner::Ours);
            if let Operation::Car(ours) = operation
                && self.earlier_car(ours.id).is_some_and(|car| car.traded_for().is_some())
                // If it cannot, that is the operation's conflict, when its turn comes.
                && self.bring_back(ours, &mut merge).is_ok()
                && merge.has_overlap
            {
                self.outcome.overlaps.push(operation.subject());
            }
        }
    }

    /// Puts back the operation's car if they removed it; a trade-in, with its sale.
    pub(super) fn bring_back(
        &mut self,
        operation: &CarOperation,
        merge: &mut Merge,
    ) -> Result<(), Clash> {
        let id = operation.id;
        let lot = &self.state.lot;
        let is_needed = !matches!(operation.change, CarChange::Add(_) | CarChange::Remove(_));
        let Some(car) = self.earlier_car(id).filter(|_| is_needed && lot.get(id).is_none()) else {
            return Ok(());
        };
        merge.has_overlap = true;
        if car.traded_for().is_none() {
            return self.put_back(id);
        }
        let deal = self.earlier.iter().find_map(|(key, record)| {
            let sold = self.earlier_sale(Record::car(record)?)?;
            let &Key::Car(sold_id) = key else { return None };
            let car = lot.get(sold_id).filter(|_| sold.sale.trade_id == Some(id))?;
            Some(lot.change_sale(car, Some(sold)).restoring(sold_id))
        });
        deal.map_or(Ok(()), |deal| self.force(deal))
    }

    /// Its VIN need only be free once the rest of our work is done, which may sell it.
    fn put_back(&mut self, id: Id) -> Result<(), Clash> {
        if self.state.lot.get(id).is_some() {
            return Ok(());
        }
        let car = self.earlier_car(id).ok_or(Clash("someone else removed its trade-in".into()))?;
        let nameless = Car { vin: None, ..Car::clone(car) };
        self.apply(CarChange::Add(nameless.into()).restoring(id).into());
        self.brought_back.push(id);
        car.sale.as_ref().and_then(|sale| sale.trade_id).map_or(Ok(()), |it| self.put_back(it))
    }

    pub(super) fn return_vins(&mut self) {
        for id in std::mem::take(&mut self.brought_back) {
            if let Some(car) = self.state.lot.get(id).filter(|car| car.vin.is_none()) {
                let vin =
                    self.earlier_car(id).and_then(|car| car.vin).map(|vin| vin.as_str().into());
                let change = CarChange::set(car, Field::Vin, vin);
                self.settle(&change.restoring(id).into(), id);
            }
        }
    }

    /// Takes off the inventory what they added to one item, and returns whether there was any.
    pub(super) fn take_back_additions(&mut self) -> bool {
        let count = |record: &Option<Record>| Record::item(record).map_or(0, |item| item.count);
        let added = self.earlier.iter().find(|(key, old)| count(&self.state.get(key)) > count(old));
        let Some((key, old)) = added else { return false };
        let change = Change { seen: self.state.get(key), new: old.clone() };
        self.apply(Operation::put(key.clone(), change, false));
        true
    }
}

/// `N7-3F9A`, for a car that cannot keep `N7`.
fn spare_number(id: Id, car: &Car) -> String {
    let id = id.to_string();
    format!("{}-{}", car.stock, id[id.len() - 4..].to_uppercase())
}

fn renumbering(id: Id, car: &Car) -> CarChange {
    CarChange::set(car, Field::Stock, Some(spare_number(id, car).into()))
}
