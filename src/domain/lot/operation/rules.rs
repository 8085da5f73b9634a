//! What no operation may do, whoever wins a conflict.

use super::{Attribute, CarChange, CarOperation, Origin};
use crate::domain::lot::{Cancellation, Car, Entry, Field, Lot, LotError, Month};
use ecow::EcoString;

impl CarOperation {
    /// The lot must be as the operation saw it. `closed` is the latest month that is.
    pub fn validate(&self, lot: &Lot, closed: Option<Month>) -> Result<(), LotError> {
        self.check_rules(lot)?;
        match closed {
            Some(month) if self.changes_books_through(lot, month) => Err(LotError::Closed(month)),
            _ => Ok(()),
        }
    }

    /// Tries it on its cars alone, unless it plainly does not.
    fn changes_books_through(&self, lot: &Lot, month: Month) -> bool {
        let is_later = |entry: &Entry| entry.on().is_some_and(|on| on.month() > month);
        let is_harmless = match &self.change {
            CarChange::Set(edit) => {
                ![Field::Cost, Field::Acquired, Field::Location].iter().any(|&it| edit.is_of(it))
            }
            CarChange::Entry(entry) if !self.is_ordered() => {
                entry.1.seen.iter().chain(&entry.1.new).all(is_later)
            }
            _ => false,
        };
        if is_harmless {
            return false;
        }
        let mut cars = Lot::default();
        for id in self.ids() {
            cars.put(id, lot.shared(id).cloned());
        }
        let before = cars.figures_through(month);
        self.apply(&mut cars);
        before != cars.figures_through(month)
    }

    fn check_rules(&self, lot: &Lot) -> Result<(), LotError> {
        if let CarChange::Add(car) = &self.change {
            return self.check_names(lot, car);
        }
        let car = lot.get(self.id).ok_or_else(|| LotError::NotFound(self.id.to_string()))?;
        let is_sold = |on| Err(LotError::Sold { car: car.title(), on });
        match (&self.change, car.sale.as_deref()) {
            (CarChange::Hold(_), Some(sale)) => is_sold(sale.on),
            (CarChange::Remove(_), Some(sale)) if sale.trade_id.is_some() => is_sold(sale.on),
            (CarChange::Remove(_), _) if car.traded_for().is_some() => {
                match lot.traded_for(self.id) {
                    Some((_, sold)) => {
                        Err(LotError::TradeIn { car: car.title(), sold: sold.title() })
                    }
                    None => car.check_is_square(false),
                }
            }
            (CarChange::Remove(_), None) if !self.is_reversal => car.check_is_square(false),
            (CarChange::Entry(entry), _) => match (&entry.1.new, car.acquired) {
                (Some(Entry::Expense(it)), Some(acquired))
                    if self.is_typed() && it.on < acquired =>
                {
                    Err(LotError::ExpenseTooEarly { on: it.on, acquired })
                }
                (Some(Entry::Cancellation(it)), _) => check_cancellation(car, it),
                _ => Ok(()),
            },
            (CarChange::Set(edit), _) => {
                let Attribute::Field(field) = edit.attribute else { return Ok(()) };
                let mut named = Car { sale: car.sale.clone(), ..Car::default() };
                field.set(&mut named, edit.change.new.as_deref())?;
                if field == Field::Stock && self.is_typed() && named.handle().is_none() {
                    car.vin.ok_or(LotError::Nameless)?;
                }
                self.check_names(lot, &named)
            }
            (CarChange::Sale(deal), _) => {
                let mut leaving = vec![self.id];
                if let Some((id, trade_in)) = deal.leaving() {
                    trade_in.check_can_leave(deal.cancellation.new.is_some())?;
                    leaving.push(id);
                }
                deal.cancellation.new.iter().try_for_each(|it| check_cancellation(car, it))?;
                let mut earlier = car.cancellations().iter();
                let latest = earlier.rfind(|&it| Some(it) != deal.cancellation.seen.as_ref());
                if let Some((sold, latest)) = deal.sold.new.as_ref().zip(latest)
                    && sold.sale.on < latest.on
                {
                    return Err(LotError::SoldTooEarly { on: sold.sale.on, cancelled: latest.on });
                }
                if deal
                    .sold
                    .new
                    .as_ref()
                    .is_some_and(|it| it.sale.is_financed() && it.sale.lender.known().is_none())
                {
                    return Err(LotError::Terms(
                        "a loan needs its --lender; only a quote does without",
                    ));
                }
                let in_stock = match &deal.sold.new {
                    Some(sold) => sold.sale.check().map(|()| deal.coming().map(|(_, it)| &**it))?,
                    None => Some(car),
                };
                in_stock
                    .and_then(|car| car.vin)
                    .map_or(Ok(()), |it| lot.check_vin_is_free(&it, &leaving))
            }
            _ => Ok(()),
        }
    }

    /// The VINs and stock numbers whose cars `validate` must be able to see.
    pub fn names(&self, lot: &Lot) -> Vec<EcoString> {
        let car = match &self.change {
            CarChange::Set(edit) if self.is_ordered() => {
                return Vec::from_iter(edit.change.new.clone());
            }
            CarChange::Sale(deal) if deal.sold.new.is_none() => lot.get(self.id),
            _ => self.arrival().map(|(_, car)| &**car),
        };
        let names =
            car.into_iter().flat_map(|car| [Field::Vin, Field::Stock].map(|it| it.text(car)));
        names.filter(|name| !name.is_empty()).collect()
    }

    /// Only a search finds the sale that a trade-in came with.
    pub fn needs_whole_lot(&self) -> bool {
        matches!(&self.change, CarChange::Remove(car) if car.traded_for().is_some())
    }

    pub(super) fn is_typed(&self) -> bool {
        self.origin != Origin::Imported && !self.is_reversal
    }

    /// No VIN is in stock twice, and nobody types a stock number that is in use. One that oddlot gave
    /// is chosen again by the save if need be.
    fn check_names(&self, lot: &Lot, car: &Car) -> Result<(), LotError> {
        if let Some(vin) = car.vin.filter(|_| car.sale.is_none()) {
            lot.check_vin_is_free(&vin, &[self.id])?;
        }
        match car.stock.known().filter(|_| self.is_typed() && !car.has_given_number()) {
            Some(stock) => lot.check_stock_is_free(stock, |other, _| other != self.id),
            None => Ok(()),
        }
    }
}

/// It falls between its sale and the next.
fn check_cancellation(car: &Car, cancellation: &Cancellation) -> Result<(), LotError> {
    let Cancellation { id, on, ref sale, .. } = *cancellation;
    let place = car.cancellations().iter().position(|it| it.id == id);
    match place.and_then(|place| car.sales().nth(place + 1)) {
        _ if on < sale.on => Err(LotError::CancelledTooEarly { sold: sale.on, on }),
        Some(next) if next.on < on => Err(LotError::SoldTooEarly { on: next.on, cancelled: on }),
        _ => Ok(()),
    }
}
