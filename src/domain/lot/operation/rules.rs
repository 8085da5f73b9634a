//! What no operation may do, whoever wins a conflict.

use super::{Attribute, CarChange, CarOperation, Origin};
use crate::domain::lot::{Car, Field, Lot, LotError};
use ecow::EcoString;

impl CarOperation {
    /// The lot must be as the operation saw it.
    pub fn validate(&self, lot: &Lot) -> Result<(), LotError> {
        if let CarChange::Add(car) = &self.change {
            return self.check_names(lot, car);
        }
        let car = lot.get(self.id).ok_or_else(|| LotError::NotFound(self.id.to_string()))?;
        let is_sold = |on| Err(LotError::Sold { car: car.title(), on });
        match (&self.change, car.sale.as_deref()) {
            (CarChange::Hold(_), Some(sale)) => is_sold(sale.on),
            (CarChange::Remove(_), Some(sale)) if sale.trade_id.is_some() => is_sold(sale.on),
            (CarChange::Remove(_), _) if car.traded_for().is_some() => {
                let trade = |car: &Car| car.sale.as_ref()?.trade_id;
                match lot.all().find(|(_, sold)| trade(sold) == Some(self.id)) {
                    Some((_, sold)) => {
                        Err(LotError::TradeIn { car: car.title(), sold: sold.title() })
                    }
                    None => Ok(()),
                }
            }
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
                    trade_in.check_untouched()?;
                    leaving.push(id);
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
