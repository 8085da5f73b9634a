//! The rules that every change to the lot must obey, whether it is typed, imported, undone or
//! replayed by a save.

use super::field::each_list;
use super::journal::{Account, Posting};
use super::{
    Amount, Car, Correction, Entry, Lot, LotError, Month, OnAccount, PartyRole, Sale, StockNumber,
};
use crate::domain::Id;
use crate::text;
use foldhash::HashSet;
use serde::{Deserialize, Serialize};
use std::cell::OnceCell;
use std::hash::BuildHasher;
use std::sync::Arc;

const OTHER_VALUE: LotError =
    LotError::Terms("the trade-in's cost would differ from its value in the deal");

/// A car before (`seen`) and after (`new`) a change. `None` means that the car is not on file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CarEdit {
    pub id: Id,
    pub origin: EditOrigin,
    pub seen: Option<Arc<Car>>,
    pub new: Option<Arc<Car>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EditOrigin {
    Typed,
    /// Typed without a day of purchase, so oddlot used the day on which it was typed.
    Undated,
    /// From a feed. The car may share a stock number with another car, and a replay accepts or
    /// rejects each imported car separately.
    Imported,
}

/// The edits that are made as one change.
pub struct Together<I> {
    edits: I,
    /// The trade-ins that the edits take out of their deals.
    released: OnceCell<HashSet<Id>>,
}

impl<'a, I: Iterator<Item = &'a CarEdit> + Clone> Together<I> {
    pub fn new(edits: I) -> Self {
        Self { edits, released: OnceCell::new() }
    }

    fn releases(&self, trade_in: Id) -> bool {
        let released = |edit: &'a CarEdit| {
            let [seen, new] = edit.versions();
            let trades = seen.into_iter().flat_map(Car::sales).filter_map(|sale| sale.trade_id);
            let has = |car: Option<&Car>, id| car.is_some_and(|car| car.took_in_trade(id));
            trades.filter(move |&id| has(seen, id) && !has(new, id))
        };
        self.released
            .get_or_init(|| self.edits.clone().flat_map(released).collect())
            .contains(&trade_in)
    }
}

impl CarEdit {
    /// The stock number that this edit retires, so that it is never given again. Removing a car
    /// retires its number, and so does replacing a generated number. Replacing a typed number does
    /// not: that number was a typo, and numbering should not continue from it.
    pub fn retired_number(&self) -> Option<StockNumber> {
        let [Some(seen), new] = self.versions() else { return None };
        StockNumber::of(seen)
            .filter(|_| new.is_none_or(|new| new.stock != seen.stock && seen.has_given_number()))
    }

    pub fn versions(&self) -> [Option<&Car>; 2] {
        [self.seen.as_deref(), self.new.as_deref()]
    }

    /// The tag of each VIN and stock number that the car has before or after the change.
    pub fn tags(&self) -> impl Iterator<Item = u64> + use<> {
        let [seen, new] = self.versions();
        let is_renamed =
            |new: &&Car| seen.is_none_or(|seen| (seen.vin, &seen.stock) != (new.vin, &new.stock));
        let [[a, b], [c, d]] =
            [seen, new.filter(is_renamed)].map(|car| car.map_or([None; 2], Car::tags));
        [a, b, c, d].into_iter().flatten()
    }

    /// The car after the change, or before its removal.
    pub fn car(&self) -> &Car {
        self.new.as_deref().or(self.seen.as_deref()).expect("an edit is about a car")
    }

    /// Checks the edit against the rules. This edit and all the edits in `with` must already be
    /// applied to `lot`.
    pub fn check<'a>(
        &self,
        lot: &Lot,
        with: &Together<impl Iterator<Item = &'a Self> + Clone>,
    ) -> Result<(), LotError> {
        let [seen, new] = self.versions();
        // A trade-in leaves with its deal, and only with its deal.
        let trades = seen.into_iter().flat_map(Car::sales).filter_map(|sale| sale.trade_id);
        let is_left = |id: &Id| new.is_none_or(|car| !car.took_in_trade(*id)) && with.releases(*id);
        if let Some(left) =
            trades.filter(|&id| lot.get(id).is_some()).find(is_left).and_then(|id| lot.get(id))
        {
            return Err(LotError::TradeInUse {
                car: left.title(),
                reason: "is still on the lot".into(),
            });
        }
        let Some(car) = new else {
            let trade_in = seen.filter(|car| car.traded_for().is_some() && !with.releases(self.id));
            return match trade_in.and_then(|car| Some((car, lot.traded_for(self.id, car)?.1))) {
                Some((car, sold)) => {
                    Err(LotError::TradeIn { car: car.title(), sold: sold.title() })
                }
                None => Ok(()),
            };
        };
        self.check_vin(lot, car)?;
        if car.sale.is_none() && car.papers.is_none() {
            return Ok(());
        }
        let blank = Car::default();
        let seen = seen.unwrap_or(&blank);
        check_parties(seen, car)?;
        if self.seen.is_some()
            && seen.cost != car.cost
            && car.traded_for().is_some()
            && let Some(sale) =
                lot.traded_for(self.id, car).and_then(|(_, sold)| sold.sale.as_deref())
            && sale.trade_id == Some(self.id)
            && sale.trade_value() != lot.get(self.id).and_then(|it| it.cost)
        {
            return Err(OTHER_VALUE);
        }
        if seen.sale != car.sale
            || seen.cancellations() != car.cancellations()
            || seen.corrections() != car.corrections()
        {
            check_days(car)?;
        }
        let Some(sale) = car.sale.as_deref().filter(|_| seen.sale != car.sale) else {
            return Ok(());
        };
        sale.check()?;
        self.check_corrections_stand(seen, sale)?;
        let is_dated_anew = seen.sale.as_ref().is_none_or(|old| old.on != sale.on);
        if is_dated_anew && self.origin != EditOrigin::Imported {
            check_place(car, sale)?;
        }
        if sale.is_financed() && sale.lender.known().is_none() {
            return Err(LotError::Terms("a loan needs its --lender; only a quote does without"));
        }
        let old = seen.sale.as_deref().filter(|old| old.trade_id == sale.trade_id);
        let Some(trade_in) = sale.trade_id.and_then(|id| lot.get(id)) else { return Ok(()) };
        let is_recosted = |it: &Self| {
            Some(it.id) == sale.trade_id
                && it.seen.as_ref().is_some_and(|it| it.cost != trade_in.cost)
        };
        let is_revalued =
            seen.sale.is_some() && old.is_none_or(|old| old.trade_value() != sale.trade_value());
        if trade_in.cost != sale.trade_value()
            && (is_revalued || with.edits.clone().any(is_recosted))
        {
            return Err(OTHER_VALUE);
        }
        Ok(())
    }

    /// Checks the extra rules that apply only to an edit that a person typed.
    pub fn check_typed(&self, lot: &Lot) -> Result<(), LotError> {
        let [seen, Some(car)] = self.versions() else { return Ok(()) };
        if seen.is_none_or(|seen| seen.stock != car.stock) {
            car.handle().ok_or(LotError::Nameless)?;
            // A generated number needs no check, since the save replaces it if it is taken.
            if let Some(stock) = car.stock.known().filter(|_| !car.has_given_number()) {
                lot.check_stock_is_free(stock, |other, _| other != self.id)?;
            }
        }
        let changes = seen.unwrap_or(car).expenses().changes(car.expenses());
        let mut days = changes.filter_map(|[_, new]| Some(new?.on));
        match car.acquired.and_then(|acquired| Some((days.find(|&on| on < acquired)?, acquired))) {
            Some((on, acquired)) => Err(LotError::ExpenseTooEarly { on, acquired }),
            None => Ok(()),
        }
    }

    /// Refuses an undated amendment that would change the figures of a posted correction. The books
    /// show a sale's current terms from the day of its latest correction, so such an amendment
    /// would alter that day.
    fn check_corrections_stand(&self, seen: &Car, sale: &Sale) -> Result<(), LotError> {
        let is_its = |it: &&Correction| it.sale.as_ref().is_some_and(|terms| terms.id == sale.id);
        let [before, after] = [seen, self.car()].map(|car| car.corrections().iter().filter(is_its));
        let is_amended = seen.sale.as_ref().is_some_and(|old| old.id == sale.id);
        let latest = after.clone().map(|it| it.on).max();
        let Some(on) = latest.filter(|_| is_amended && before.eq(after)) else { return Ok(()) };
        let terms_alone =
            Self { new: Some(seen.clone().sold(sale.clone()).into()), ..self.clone() };
        check_closed([&terms_alone].into_iter(), on.month()).map_err(|_| LotError::Corrected(on))
    }

    /// Refuses to have a VIN in stock twice. Also refuses to put an earlier stay back in stock if
    /// the vehicle has since come back and been sold again.
    fn check_vin(&self, lot: &Lot, car: &Car) -> Result<(), LotError> {
        let Some(vin) = car.vin.filter(|_| car.sale.is_none()) else { return Ok(()) };
        let since = match self.seen.as_deref() {
            Some(seen) if seen.sale.is_none() && seen.has_vin(&vin) => return Ok(()),
            Some(seen) => seen.sale.as_ref().map(|sale| sale.on),
            None => Some(car.acquired.unwrap_or_default()).filter(|_| self.id < lot.newest()),
        };
        lot.check_vin_is_free(&vin, &[self.id])?;
        let Some(since) = since else { return Ok(()) };
        let sales = lot.with_vin(&vin).filter_map(|(id, stay)| Some((id, stay.sale.as_ref()?.on)));
        match sales.take_while(|&(_, on)| on >= since).find(|&(id, _)| id > self.id) {
            Some((_, on)) => Err(LotError::SoldAgain { car: car.title(), on }),
            None => Ok(()),
        }
    }

    /// A quick test that the edit leaves the books up to the end of `month` unchanged. False means
    /// that the postings must be compared.
    fn is_harmless_to(&self, month: Month) -> bool {
        let [Some(seen), Some(new)] = self.versions() else { return false };
        macro_rules! check {
            (expenses) => { check!(@later expenses) };
            (payments) => { check!(@later payments) };
            (adjustments) => { check!(@later adjustments) };
            (@later $list:ident) => {
                if seen.$list().changes(new.$list()).flatten().flatten().any(|it| it.day().month() <= month) {
                    return false;
                }
            };
            ($list:ident) => {
                if seen.$list() != new.$list() {
                    return false;
                }
            };
        }
        each_list!(check);
        (seen.cost, seen.acquired, &seen.location, &seen.sale)
            == (new.cost, new.acquired, &new.location, &new.sale)
    }
}

/// Refuses edits that, taken together, change any figure up to the end of a closed month.
pub fn check_closed<'a>(
    edits: impl Iterator<Item = &'a CarEdit>,
    month: Month,
) -> Result<(), LotError> {
    let mut sums = [0u64; 2];
    for edit in edits.filter(|edit| !edit.is_harmless_to(month)) {
        for (sum, car) in sums.iter_mut().zip(edit.versions()) {
            let postings =
                car.into_iter().flat_map(|car| car.stays(edit.id)).flat_map(|it| it.postings);
            let counts = |it: &Posting| {
                it.on.month() <= month && (it.amount != Amount::ZERO || it.deals() != 0)
            };
            *sum = postings.filter(counts).fold(*sum, |sum, it| sum.wrapping_add(hash(&it)));
        }
    }
    if sums[0] == sums[1] { Ok(()) } else { Err(LotError::Closed(month)) }
}

/// Hashes everything that a posting adds to a report. The party is left out, because whose balance
/// a posting is in may be corrected even in a closed month.
fn hash(posting: &Posting) -> u64 {
    let accounts = [posting.debit, posting.credit].map(|it: Account| std::mem::discriminant(&it));
    let deal = posting.sale.map(|sale| {
        let rate = sale.tax_rate.map(|rate| rate.percent());
        (text::fold(sale.salesperson.as_str()), rate, sale.deal().taxable)
    });
    let place = text::fold(posting.location.as_str());
    foldhash::quality::FixedState::default().hash_one((
        posting.on,
        place,
        accounts,
        deal,
        posting.amount,
    ))
}

/// Checks that every payment and adjustment has its party on file, and that a payment bounces at
/// most once and in full.
pub(super) fn check_parties(seen: &Car, car: &Car) -> Result<(), LotError> {
    let blank = Car::default();
    let has_lost_a_sale = seen.sales().any(|old| car.sales().all(|sale| sale.id != old.id));
    let only_adds = seen.payments().changes(car.payments()).all(|[old, _]| old.is_none());
    // Unless a payment has changed or a sale has gone, only new or changed entries need checking.
    let checked = if only_adds && !has_lost_a_sale { seen } else { &blank };
    for payment in checked.payments().changes(car.payments()).filter_map(|[_, new]| new) {
        check_party(car, payment)?;
        let Some(bounced) = payment.bounces else { continue };
        let bounces = car.payments().iter().filter(|it| it.bounces == Some(bounced));
        let original = car.payments().get(bounced);
        if bounces.count() > 1 {
            return Err(LotError::Terms("that payment has bounced already"));
        } else if original.or(seen.payments().get(bounced)).is_none() {
            return Err(LotError::Terms("the payment that bounced has been struck out"));
        } else if original.is_none_or(|it| it.amount != -payment.amount || it.on > payment.on) {
            return Err(LotError::Terms(
                "a payment that has bounced cannot be changed; first strike out its reversal",
            ));
        }
    }
    let mut adjustments =
        checked.adjustments().changes(car.adjustments()).filter_map(|[_, new]| new);
    adjustments.try_for_each(|adjustment| check_party(car, adjustment))
}

fn check_party<E: Entry + OnAccount>(car: &Car, entry: &E) -> Result<(), LotError> {
    let party = entry.party();
    let needs_sale = party.role != PartyRole::Holder && entry.name().known().is_none();
    if needs_sale && car.sales().all(|sale| sale.id != party.id) {
        return Err(LotError::NoSale(format!(
            "{} of {}",
            E::NOUN,
            entry.describe(car).unwrap_or_default()
        )));
    }
    Ok(())
}

/// Refuses a sale dated before the car moved to its current location. A sale takes its tax and fees
/// from that location, so the car must have been there on the day.
fn check_place(car: &Car, sale: &Sale) -> Result<(), LotError> {
    let next = car.moves().iter().find(|it| it.on > sale.on && it.from.known().is_some());
    match next.filter(|it| !text::same_name(it.from.as_str(), car.location.as_str())) {
        Some(next) => Err(LotError::SoldBeforeMove {
            car: car.short_handle().unwrap_or("CAR").into(),
            on: sale.on,
            moved: next.on,
            from: next.from.to_string(),
            to: car.location.to_string(),
        }),
        None => Ok(()),
    }
}

/// Checks that the dates are in order: each sale, then its corrections, then its cancellation, then
/// the next sale.
fn check_days(car: &Car) -> Result<(), LotError> {
    let mut cancellations = car.cancellations().iter();
    let mut cancelled = None;
    for sale in car.sales() {
        if let Some(cancelled) = cancelled.filter(|&cancelled| sale.on < cancelled) {
            return Err(LotError::SoldTooEarly { on: sale.on, cancelled });
        }
        if car.sales().filter(|it| it.id == sale.id).count() > 1 {
            return Err(LotError::Terms("that sale has been cancelled"));
        }
        let mut latest = sale.on;
        for correction in car.corrections().iter() {
            if correction.sale.as_ref().is_some_and(|terms| terms.id == sale.id) {
                if correction.on < latest {
                    return Err(LotError::PostedTooEarly { on: correction.on, latest });
                }
                latest = correction.on;
            }
        }
        cancelled = cancellations.next().map(|it| it.on);
        if let Some(on) = cancelled.filter(|&on| on < latest) {
            return Err(LotError::CancelledTooEarly { sold: latest, on });
        }
    }
    Ok(())
}
