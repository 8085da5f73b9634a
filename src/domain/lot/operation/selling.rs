//! Selling, amending and cancelling. A trade-in comes and goes with its sale, in one operation.

use super::CarChange;
use crate::domain::lot::{
    Cancellation, Car, Day, Dealer, Field, Hold, Label, Lot, LotError, Mileage, Money, Sale, Vin,
    decode,
};
use crate::domain::{Change, Id, IdGenerator};
use crate::text;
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
    /// The buyer depends on it. It changes only where the sale overrules someone.
    pub hold: Change<Option<Hold>>,
    /// What keeps a cancelled sale in the books. Without one, the sale was never made.
    pub cancellation: Change<Option<Cancellation>>,
}

impl Sold {
    pub fn trade(&self) -> Option<(Id, &Rc<Car>)> {
        self.sale.trade_id.zip(self.trade_in.as_ref())
    }

    pub(super) fn cancelled(self, id: Id, on: Day) -> Cancellation {
        let trade_in = self.trade_in.map(|car| Rc::unwrap_or_clone(car).into());
        Cancellation { id, on, sale: self.sale, trade_in }
    }

    /// The same trade-in on other terms, which its cost, date and seller follow.
    pub fn on_terms(&self, sale: Sale) -> Self {
        let mut trade_in = self.trade_in.clone();
        if let Some(car) = trade_in.as_mut().map(Rc::make_mut) {
            if (sale.acv, sale.allowance) != (self.sale.acv, self.sale.allowance) {
                car.cost = sale.trade_value();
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

    pub(super) fn reversed(&self) -> Self {
        let Self { sold, hold, cancellation } = self;
        Self { sold: sold.reversed(), hold: hold.reversed(), cancellation: cancellation.reversed() }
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
            let Change { seen, new } = &self.cancellation;
            if let Some(entry) = new.as_ref().or(seen.as_ref()) {
                car.set_entry(entry.id, new.clone().map(Into::into));
            }
        });
    }
}

/// The imported columns that say what a car is, and so hold when it comes back.
const LASTING: [&str; 9] =
    ["trim", "body", "engine", "transmission", "drive", "fuel", "interior", "doors", "series"];

/// What a sale needs besides its terms.
pub struct Desk<'a> {
    /// As at the car's location.
    pub dealer: &'a Dealer,
    pub trade_mileage: Option<Mileage>,
    pub ids: &'a mut IdGenerator,
}

impl Lot {
    /// A car that was just bought, with what its VIN tells, and what the lot knew of it before.
    pub fn bought(&self, vin: Vin, cost: Money, on: Day, seller: Label) -> Car {
        let decode::Decoded { year, make, model } = decode::decode(&vin);
        let mut car = Car { year, make, model, vin: Some(vin), ..Car::default() };
        car.cost = Some(cost);
        car.acquired = Some(on);
        car.change_papers(|papers| papers.seller = seller);
        if let Some((_, before)) = self.with_vin(&vin).find(|(_, car)| car.sale.is_some()) {
            let fields = [Field::Year, Field::Make, Field::Model, Field::Color].into_iter();
            fields.filter(|it| it.get(before).is_some()).for_each(|it| it.copy(before, &mut car));
            for (name, value) in before.extra.iter() {
                if LASTING.iter().any(|word| text::fold(name).starts_with(word)) {
                    car.extra.push(name.clone(), value.clone());
                }
            }
        }
        car
    }

    /// The car's sale, and its trade-in unless that is gone.
    pub fn sale_of(&self, car: &Car) -> Option<Sold> {
        let sale = car.sale.as_deref()?.clone();
        Some(Sold { trade_in: sale.trade_id.and_then(|id| self.shared(id)).cloned(), sale })
    }

    /// The car that this one was taken in trade for.
    pub fn traded_for(&self, trade_in: Id) -> Option<(Id, &Car)> {
        self.all()
            .find(|(_, car)| car.sale.as_ref().is_some_and(|it| it.trade_id == Some(trade_in)))
    }

    /// Gives the car this sale in place of any that it has. With `None` it was never sold.
    pub fn change_sale(&self, car: &Car, new: Option<Sold>) -> CarChange {
        CarChange::Sale(self.sale_change(car, new).into())
    }

    fn sale_change(&self, car: &Car, new: Option<Sold>) -> SaleChange {
        SaleChange {
            sold: Change { seen: self.sale_of(car), new },
            hold: Change::none(car.hold().cloned()),
            cancellation: Change::none(None),
        }
    }

    /// Reverses the car's sale on a day. The sale stays in the books of its own.
    pub fn cancel(&self, car: &Car, on: Day, ids: &mut IdGenerator) -> CarChange {
        let mut change = self.sale_change(car, None);
        let id = ids.after(car.latest_id());
        change.cancellation.new = change.sold.seen.clone().map(|sold| sold.cancelled(id, on));
        CarChange::Sale(change.into())
    }

    /// Sells the car, or amends its sale. The trade-in stays if the sale names it, by its VIN then
    /// or now.
    pub fn sell(&self, car: &Car, mut sale: Sale, mut desk: Desk) -> Result<CarChange, LotError> {
        if car.sale.is_none() {
            sale.id = Some(desk.ids.after(self.newest().max(car.latest_id())));
        }
        let is_named = |old: &Sold| {
            let vins = [old.sale.trade_vin, old.trade_in.as_ref().and_then(|car| car.vin)];
            sale.trade_vin.is_some_and(|vin| vins.iter().flatten().any(|own| own.matches(&vin)))
        };
        let mut sold = match self.sale_of(car).filter(is_named) {
            Some(old) => old.on_terms(sale),
            None => self.with_new_trade_in(car, sale, &mut desk)?,
        };
        sold.sale.write_bill(desk.dealer, car, sold.trade_in.as_deref());
        Ok(self.change_sale(car, Some(sold)))
    }

    fn with_new_trade_in(
        &self,
        sold: &Car,
        mut sale: Sale,
        desk: &mut Desk,
    ) -> Result<Sold, LotError> {
        sale.trade_id = None;
        let Some((vin, value)) = sale.trade_vin.zip(sale.trade_value()) else {
            return Ok(Sold { sale, trade_in: None });
        };
        if sold.has_vin(&vin) {
            return Err(LotError::TradeForItself);
        }
        let mut car = self.bought(vin, value, sale.on, sale.buyer.clone());
        car.location = sold.location.clone();
        car.mileage = desk.trade_mileage;
        let handle = sold.handle().unwrap_or("a car").parse()?;
        car.change_papers(|papers| papers.traded_for = handle);
        car.number(self.highest_stock_number().next());
        sale.trade_id = Some(desk.ids.after(self.newest()));
        Ok(Sold { sale, trade_in: Some(car.into()) })
    }
}
