//! Every change to the lot. An operation notes the values that it saw, so it can be reversed, and
//! fitted to a lot that someone else has changed. Whether typed, imported, undone or replayed by a
//! save, it must pass `validate` before it is applied.

mod attribute;
mod rebase;
mod rules;
mod selling;

pub use attribute::Attribute;
pub use selling::{Desk, Sold};

use super::{Car, Day, Entry, Field, Hold, Label, Lot, Move, Party, Payment, StockNumber};
use crate::domain::{Change, Id, IdGenerator};
use attribute::Edit;
use ecow::EcoString;
use selling::SaleChange;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CarOperation {
    pub id: Id,
    pub origin: Origin,
    /// Whether it puts back what was there before, with the stock number that it had.
    pub is_reversal: bool,
    pub change: CarChange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    Typed,
    /// Typed without the day of purchase, which oddlot took to be that day.
    Undated,
    /// A feed may give a car a stock number that another has.
    Imported,
}

/// Each is behind a pointer, as a large import logs millions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CarChange {
    Add(Rc<Car>),
    Remove(Rc<Car>),
    Set(Rc<Edit>),
    /// Holds it, changes the hold, or releases it.
    Hold(Rc<Change<Option<Hold>>>),
    /// Records the entry with this id, corrects it, or strikes it out.
    Entry(Rc<(Id, Change<Option<Entry>>)>),
    /// Sells it, amends the sale, or cancels it.
    Sale(Rc<SaleChange>),
}

impl CarChange {
    pub fn hold(car: &Car, hold: Option<Hold>) -> Self {
        Self::Hold(Change { seen: car.hold().cloned(), new: hold }.into())
    }

    /// Takes the place of any entry with its id.
    pub fn enter(car: &Car, entry: impl Into<Entry>) -> Self {
        let entry = entry.into();
        Self::Entry((entry.id(), Change { seen: car.entry(entry.id()), new: Some(entry) }).into())
    }

    pub fn strike_out(car: &Car, id: Id) -> Self {
        Self::Entry((id, Change { seen: car.entry(id), new: None }).into())
    }

    /// What must precede a change of location, for the days before today to stay as they were.
    pub fn leaving(car: &Car, to: &Label, today: Day, ids: &mut IdGenerator) -> Option<Self> {
        let from = car.location.clone();
        let has_past = car.acquired.is_none_or(|day| day < today) || car.has_dealings();
        let is_move = has_past && !crate::text::same_name(from.as_str(), to.as_str());
        is_move.then(|| Self::enter(car, Move { id: ids.after(car.latest_id()), on: today, from }))
    }

    /// Puts in another account what a party has paid since the car was last cancelled. Unless that
    /// corrects their name, they stay the payer.
    pub fn transfers(car: &Car, from: Party, to: &Label, is_correction: bool) -> Vec<Self> {
        let start = car.cancellations().last().map(|cancellation| cancellation.id);
        let theirs = car.payments().iter().filter(|it| it.party() == from && Some(it.id) > start);
        let moved = |payment: &Payment| {
            let from =
                if is_correction { &payment.from } else { payment.from.or(&payment.account) };
            Self::enter(car, Payment { account: to.clone(), from: from.clone(), ..payment.clone() })
        };
        theirs.filter(|_| from != Party { account: to, ..from }).map(moved).collect()
    }

    /// What gives `old` the details of `new`, each apart, so that one can clash alone.
    pub fn edits<'a>(old: &'a Car, new: &'a Car) -> impl Iterator<Item = Self> + 'a {
        Edit::between(old, new).map(|edit| Self::Set(edit.into()))
    }

    pub fn nothing() -> Self {
        Self::Entry((Id::FIRST, Change::none(None)).into())
    }

    /// Sets one field of a car.
    pub fn set(car: &Car, field: Field, new: Option<EcoString>) -> Self {
        let attribute = Attribute::Field(field);
        let change = Change { seen: attribute.get(car), new };
        Self::Set(Edit { attribute, change, place: 0 }.into())
    }

    /// What is done to `old` to make it `new`, apart from its sale.
    pub fn between(old: &Car, new: &Car) -> Vec<Self> {
        let mut changes: Vec<_> = Self::edits(old, new).collect();
        if old.hold != new.hold {
            changes.push(Self::hold(old, new.hold().cloned()));
        }
        for id in new.entry_ids().chain(old.entry_ids().filter(|&id| new.entry(id).is_none())) {
            let change = Change { seen: old.entry(id), new: new.entry(id) };
            changes.extend((!change.is_none()).then(|| Self::Entry((id, change).into())));
        }
        changes
    }

    pub fn to(self, id: Id, origin: Origin) -> CarOperation {
        CarOperation { id, origin, is_reversal: false, change: self }
    }

    /// As the taking back of someone's change.
    pub fn restoring(self, id: Id) -> CarOperation {
        CarOperation { is_reversal: true, ..self.to(id, Origin::Imported) }
    }
}

impl CarOperation {
    pub fn reversed(&self) -> Self {
        let change = match &self.change {
            CarChange::Add(car) => CarChange::Remove(car.clone()),
            CarChange::Remove(car) => CarChange::Add(car.clone()),
            CarChange::Set(edit) => {
                CarChange::Set(Edit { change: edit.change.reversed(), ..Edit::clone(edit) }.into())
            }
            CarChange::Hold(change) => CarChange::Hold(change.reversed().into()),
            CarChange::Entry(entry) => CarChange::Entry((entry.0, entry.1.reversed()).into()),
            CarChange::Sale(deal) => CarChange::Sale(deal.reversed().into()),
        };
        Self { is_reversal: !self.is_reversal, change, ..*self }
    }

    /// The lot must be as the operation saw it.
    pub fn apply(&self, lot: &mut Lot) {
        if !self.is_reversal {
            self.retire_numbers(lot);
        }
        let id = self.id;
        match &self.change {
            CarChange::Add(car) => drop(lot.put(id, Some(car.clone()))),
            CarChange::Remove(_) => drop(lot.put(id, None)),
            CarChange::Set(edit) => lot.change(id, |car| edit.apply(car)),
            CarChange::Hold(hold) => {
                lot.change(id, |car| car.hold = hold.new.clone().map(Box::new))
            }
            CarChange::Entry(entry) => {
                lot.change(id, |car| car.set_entry(entry.0, entry.1.new.clone()));
            }
            CarChange::Sale(deal) => deal.apply(id, lot),
        }
    }

    /// Keeps the stock numbers that it takes off the lot from being given again. A typed number
    /// that is corrected was a typo, and numbering does not follow on from it.
    fn retire_numbers(&self, lot: &mut Lot) {
        let car = match &self.change {
            CarChange::Remove(car) => Some(&**car),
            CarChange::Sale(deal) => deal.leaving().map(|(_, car)| &**car),
            CarChange::Set(edit) if edit.is_of(Field::Stock) => {
                lot.get(self.id).filter(|car| car.has_given_number())
            }
            _ => None,
        };
        if let Some(car) = car {
            lot.retire(StockNumber::new(car.stock.as_str()));
        }
    }

    /// The cars that it changes: its own, and the trade-ins that leave and come.
    pub fn ids(&self) -> impl Iterator<Item = Id> + use<> {
        let trades = match &self.change {
            CarChange::Sale(deal) => [&deal.sold.seen, &deal.sold.new]
                .map(|sold| sold.as_ref().and_then(|sold| Some(sold.trade()?.0))),
            _ => [None; 2],
        };
        std::iter::once(self.id).chain(trades.into_iter().flatten())
    }

    /// The car that it brings onto the lot.
    pub fn arrival(&self) -> Option<(Id, &Rc<Car>)> {
        match &self.change {
            CarChange::Add(car) => Some((self.id, car)),
            CarChange::Sale(deal) => deal.coming(),
            _ => None,
        }
    }

    /// The one that it gives a car.
    pub fn stock_number(&self) -> Option<&str> {
        match &self.change {
            CarChange::Set(edit) if edit.is_of(Field::Stock) => edit.change.new.as_deref(),
            _ => self.arrival()?.1.stock.known(),
        }
    }

    /// Once it is applied: the car that it has put in stock, or given another name there.
    pub fn claimant<'a>(&self, lot: &'a Lot) -> Option<(Id, &'a Car)> {
        let id = match &self.change {
            CarChange::Sale(deal) => deal.coming().map_or(self.id, |(id, _)| id),
            CarChange::Add(_) | CarChange::Set(_) if self.is_ordered() => self.id,
            _ => return None,
        };
        Some((id, lot.get(id).filter(|car| car.sale.is_none())?))
    }

    /// Whether its place among the operations on other cars matters, as it does if it takes or
    /// frees a VIN or a stock number, or among those that depend on whether the car is held or sold.
    pub fn is_ordered(&self) -> bool {
        match &self.change {
            CarChange::Set(edit) => edit.is_of(Field::Vin) || edit.is_of(Field::Stock),
            CarChange::Entry(entry) => {
                // Whether a car can be moved, sold again or removed depends on the others.
                !matches!(
                    entry.1.new.as_ref().or(entry.1.seen.as_ref()),
                    Some(Entry::Expense(_)) | None
                )
            }
            _ => true,
        }
    }

    pub fn is_none(&self) -> bool {
        match &self.change {
            CarChange::Add(_) | CarChange::Remove(_) => false,
            CarChange::Set(edit) => edit.change.is_none(),
            CarChange::Hold(change) => change.is_none(),
            CarChange::Entry(entry) => entry.1.is_none(),
            CarChange::Sale(deal) => {
                deal.sold.is_none() && deal.hold.is_none() && deal.cancellation.is_none()
            }
        }
    }

    /// Takes in the next operation on the same thing, if one can do for both.
    pub fn absorb(&mut self, next: &Self) -> bool {
        // A stock number must be free if it was typed, and need not be if it was imported.
        let relaxes = next.origin == Origin::Imported
            && !next.is_reversal
            && self.is_typed()
            && next.is_ordered();
        match (&mut self.change, &next.change) {
            _ if self.id != next.id || relaxes => return false,
            (CarChange::Add(car), CarChange::Set(edit)) => edit.apply(Rc::make_mut(car)),
            (CarChange::Set(edit), CarChange::Set(next)) if edit.attribute == next.attribute => {
                Rc::make_mut(edit).change.new.clone_from(&next.change.new);
            }
            (CarChange::Hold(hold), CarChange::Hold(next)) => {
                Rc::make_mut(hold).new.clone_from(&next.new);
            }
            (CarChange::Entry(entry), CarChange::Entry(next)) if entry.0 == next.0 => {
                Rc::make_mut(entry).1.new.clone_from(&next.1.new);
            }
            _ => return false,
        }
        true
    }

    /// `your sale of 1001, with its trade-in`, where `name` is what its car is called.
    pub fn describe(&self, name: &str) -> String {
        let (what, more) = match &self.change {
            CarChange::Add(_) => ("addition of", ""),
            CarChange::Remove(_) => ("removal of", ""),
            CarChange::Set(_) => ("change to", ""),
            CarChange::Hold(change) if change.new.is_some() => ("hold on", ""),
            CarChange::Hold(_) => ("release of", ""),
            CarChange::Entry(entry) => {
                let noun =
                    entry.1.new.as_ref().or(entry.1.seen.as_ref()).map_or("entry", Entry::noun);
                return format!("your {noun} on {name}");
            }
            CarChange::Sale(deal) => {
                let what = match (&deal.sold.seen, &deal.sold.new) {
                    (None, _) => "sale of",
                    (_, None) => "cancellation of the sale of",
                    _ => "amendment of the sale of",
                };
                let has_trade = deal.coming().or(deal.leaving()).is_some();
                (what, if has_trade { ", with its trade-in" } else { "" })
            }
        };
        format!("your {what} {name}{more}")
    }
}
