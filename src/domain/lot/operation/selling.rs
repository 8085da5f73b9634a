//! Selling, amending and cancelling. A trade-in comes and goes with its sale, in one operation.

use super::CarChange;
use crate::domain::lot::{Car, Day, Hold, Label, Lot, LotError, Money, Sale, Vin, decode};
use crate::domain::{Change, Id, IdGenerator};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// A sale and the car that came with it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sold {
    pub sale: Sale,
    pub trade_in: Option<Rc<Car>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SaleChange {
    pub sold: Change<Option<Sold>>,
    /// The buyer and the deposit depend on it. It changes only where the sale overrules someone.
    pub hold: Change<Option<Hold>>,
}

impl Sold {
    pub fn trade(&self) -> Option<(Id, &Rc<Car>)> {
        self.sale.trade_id.zip(self.trade_in.as_ref())
    }

    /// The same trade-in on other terms, which its cost, date and seller follow.
    pub(super) fn on_terms(&self, sale: Sale) -> Self {
        let mut trade_in = self.trade_in.clone();
        if let Some(car) = trade_in.as_mut().map(Rc::make_mut) {
            if sale.allowance != self.sale.allowance {
                car.cost = sale.allowance;
            }
            if sale.on != self.sale.on {
                car.acquired = Some(sale.on);
            }
            if sale.buyer != self.sale.buyer {
                car.change_papers(|papers| papers.seller = sale.buyer.clone());
            }
        }
        Self { sale, trade_in }
    }
}

impl SaleChange {
    fn only_in<'a>(one: &'a Option<Sold>, other: &Option<Sold>) -> Option<(Id, &'a Rc<Car>)> {
        let others = other.as_ref().and_then(Sold::trade).map(|(id, _)| id);
        one.as_ref()?.trade().filter(|&(id, _)| Some(id) != others)
    }

    /// The trade-in that it takes out of stock.
    pub fn leaving(&self) -> Option<(Id, &Rc<Car>)> {
        Self::only_in(&self.sold.seen, &self.sold.new)
    }

    /// The trade-in that it puts in stock.
    pub fn coming(&self) -> Option<(Id, &Rc<Car>)> {
        Self::only_in(&self.sold.new, &self.sold.seen)
    }

    pub(super) fn apply(&self, id: Id, lot: &mut Lot) {
        if let Some((trade, _)) = self.leaving() {
            lot.put(trade, None);
        }
        if let Some((trade, car)) = self.sold.new.as_ref().and_then(Sold::trade) {
            lot.put(trade, Some(car.clone()));
        }
        lot.change(id, |car| {
            car.sale = self.sold.new.as_ref().map(|sold| sold.sale.clone().into());
            car.hold = self.hold.new.clone().map(Box::new);
        });
    }
}

impl Car {
    /// A car that was just bought, with what its VIN tells.
    pub fn bought(vin: Vin, cost: Money, on: Day, seller: Label) -> Self {
        let decode::Decoded { year, make, model } = decode::decode(&vin);
        let mut car = Self { year, make, model, vin: Some(vin), ..Self::default() };
        car.cost = Some(cost);
        car.acquired = Some(on);
        car.change_papers(|papers| papers.seller = seller);
        car
    }

    /// The hold that the car has after it is held, or held again, for someone.
    pub fn renewed_hold(&self, mut hold: Hold, today: Day) -> Result<Hold, LotError> {
        self.check_hold(hold.name.as_str(), today)?;
        if let Some(old) = self.hold().filter(|old| old.is_for(hold.name.as_str())) {
            hold.deposit = hold.deposit.or(old.deposit);
            hold.until = hold.until.or(old.until.filter(|_| old.lasts(today)));
        }
        Ok(hold)
    }
}

impl Lot {
    /// The car's sale, and its trade-in unless that is gone.
    pub fn sale_of(&self, car: &Car) -> Option<Sold> {
        let sale = car.sale.as_deref()?.clone();
        Some(Sold { trade_in: sale.trade_id.and_then(|id| self.shared(id)).cloned(), sale })
    }

    /// Gives the car this sale in place of any that it has, or with `None` cancels that.
    pub fn change_sale(&self, car: &Car, new: Option<Sold>) -> CarChange {
        let sold = Change { seen: self.sale_of(car), new };
        CarChange::Sale(SaleChange { sold, hold: Change::none(car.hold().cloned()) }.into())
    }

    pub fn sell(
        &self,
        car: &Car,
        mut sale: Sale,
        today: Day,
        ids: &mut IdGenerator,
    ) -> Result<CarChange, LotError> {
        car.check_hold(sale.buyer.as_str(), sale.on.max(today))?;
        sale.id = Some(ids.after(self.newest()));
        Ok(self.change_sale(car, Some(self.with_new_trade_in(car, sale, ids)?)))
    }

    /// The trade-in stays if the sale names it, by its VIN then or now.
    pub fn amend(
        &self,
        car: &Car,
        sale: Sale,
        ids: &mut IdGenerator,
    ) -> Result<CarChange, LotError> {
        let is_named = |old: &Sold| {
            let vins = [old.sale.trade_vin, old.trade_in.as_ref().and_then(|car| car.vin)];
            sale.trade_vin.is_some_and(|vin| vins.iter().flatten().any(|own| own.matches(&vin)))
        };
        let new = match self.sale_of(car).filter(is_named) {
            Some(old) => old.on_terms(sale),
            None => self.with_new_trade_in(car, sale, ids)?,
        };
        Ok(self.change_sale(car, Some(new)))
    }

    fn with_new_trade_in(
        &self,
        sold: &Car,
        mut sale: Sale,
        ids: &mut IdGenerator,
    ) -> Result<Sold, LotError> {
        sale.trade_id = None;
        let Some((vin, allowance)) = sale.trade_vin.zip(sale.allowance) else {
            return Ok(Sold { sale, trade_in: None });
        };
        if sold.has_vin(&vin) {
            return Err(LotError::TradeForItself);
        }
        let mut car = Car::bought(vin, allowance, sale.on, sale.buyer.clone());
        car.location = sold.location.clone();
        let handle = sold.handle().unwrap_or("a car").parse()?;
        car.change_papers(|papers| papers.traded_for = handle);
        car.number(self.highest_stock_number().next());
        sale.trade_id = Some(ids.after(self.newest()));
        Ok(Sold { sale, trade_in: Some(car.into()) })
    }
}
