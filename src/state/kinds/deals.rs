//! What must stay together when two people's deals meet.

use crate::domain::lot::{Car, Hold, Lot, Sale};
use crate::record::{Id, Versions, Winner};
use crate::state::Entry;
use crate::state::meeting::{Breach, Meeting};

fn sale(car: Option<&Car>) -> Option<&Sale> {
    car?.sale.as_deref()
}

fn hold(car: Option<&Car>) -> Option<&Hold> {
    car?.hold()
}

/// A sale depends on the hold, so it clashes with someone else's change to that.
pub fn mind_hold(
    versions: Versions<Option<&Car>>,
    merged: &mut Car,
    winner: Winner,
) -> Result<(), String> {
    let Versions { base, ours, theirs } = versions;
    let is_as_in = |car| sale(car) == sale(Some(merged)) && hold(car) == hold(Some(merged));
    if sale(Some(merged)) == sale(base) || is_as_in(ours) || is_as_in(theirs) {
        return Ok(());
    }
    let side = match winner {
        Winner::Ours => ours,
        Winner::Theirs => theirs,
        Winner::Neither => {
            let held = hold(Some(merged)).map(|hold| format!("held it for {}", hold.describe()));
            let held = held.unwrap_or("released it".into());
            let sold = if sale(base).is_none() { "sold it" } else { "changed its sale" };
            let title = merged.title();
            return Err(if sale(ours) == sale(base) {
                format!("{title}: you {held}, but someone else {sold}")
            } else {
                format!("{title}: you {sold}, but someone else {held}")
            });
        }
    };
    merged.sale = sale(side).cloned().map(Box::new);
    merged.change_papers(|papers| papers.hold = hold(side).cloned().map(Box::new));
    Ok(())
}

/// The car's trade-in, and the car that it was itself traded for.
pub fn partners(id: Id, car: &Car, lot: &Lot) -> Vec<Id> {
    let trade = |car: &Car| car.sale.as_ref()?.trade_id.0;
    let sold = car.traded_for().and_then(|_| lot.all().find(|(_, sold)| trade(sold) == Some(id)));
    trade(car).into_iter().chain(sold.map(|(sold, _)| sold)).collect()
}

/// One lot's version of a sold car, and of the car that was traded for it.
#[derive(Clone, Copy)]
struct DealCars<'a> {
    sold: Option<&'a Car>,
    traded: Option<&'a Car>,
}

impl DealCars<'_> {
    fn has_sale_with(self, trade: Id) -> bool {
        sale(self.sold).is_some_and(|sale| sale.trade_id.0 == Some(trade))
    }

    /// What to put so that these have the same halves of the deal as `wanted`.
    fn remedy(self, wanted: Self, id: Id, trade: Id) -> Vec<Entry> {
        let mut remedy = Vec::new();
        if wanted.has_sale_with(trade) != self.has_sale_with(trade) {
            remedy.push(with_sale_of(id, self.sold, wanted.sold));
        }
        if wanted.traded.is_some() != self.traded.is_some() {
            remedy.push(Entry::car(trade, wanted.traded.cloned()));
        }
        remedy
    }
}

/// A sale and its trade-in are one change, so the merged lot must have of them what one side has.
pub fn split_deals(meeting: &Meeting) -> Vec<Breach> {
    let mut breaches = Vec::new();
    for &id in meeting.touched::<Car>() {
        for car in [meeting.ours(&id), meeting.stored(&id)] {
            if let Some(trade) = sale(car).and_then(|sale| sale.trade_id.0) {
                breaches.extend(split_deal(meeting, id, trade));
            }
        }
    }
    breaches
}

fn split_deal(meeting: &Meeting, id: Id, trade: Id) -> Option<Breach> {
    let lot = &meeting.merged.lot;
    let merged = DealCars { sold: lot.get(id), traded: lot.get(trade) };
    let ours = DealCars { sold: meeting.ours(&id), traded: meeting.ours(&trade) };
    let theirs = DealCars { sold: meeting.stored(&id), traded: meeting.stored(&trade) };
    let if_ours = merged.remedy(ours, id, trade);
    let if_theirs = merged.remedy(theirs, id, trade);
    if if_ours.is_empty() || if_theirs.is_empty() {
        return None;
    }
    let sold = ours.sold.or(theirs.sold).map(Car::title).unwrap_or_default();
    let traded = ours.traded.or(theirs.traded).map(Car::title).unwrap_or_default();
    let message = format!("{sold}: its sale and its trade-in, {traded}, stand or fall together");
    Some(Breach::new(message, if_ours, if_theirs))
}

fn with_sale_of(id: Id, merged: Option<&Car>, side: Option<&Car>) -> Entry {
    let car =
        merged.or(side).map(|car| Car { sale: sale(side).cloned().map(Box::new), ..car.clone() });
    Entry::car(id, car)
}
