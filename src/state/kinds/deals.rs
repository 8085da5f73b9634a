//! What must stay together when two people's deals meet.

use crate::lot::{Car, Hold, Lot, Sale};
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
            let [you, they] = if sale(ours) == sale(base) { [&held, sold] } else { [sold, &held] };
            return Err(format!("{}: you {you}, but someone else {they}", merged.title()));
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

/// A sale and its trade-in are one change, so the merged lot must have of them what one side has.
pub fn split_deals(meeting: &Meeting) -> Vec<Breach> {
    let mut breaches = Vec::new();
    for &id in meeting.touched::<Car>() {
        let merged = meeting.merged.lot.get(id);
        let sides = [meeting.ours::<Car>(&id), meeting.stored::<Car>(&id)];
        for trade in sides.into_iter().filter_map(|car| sale(car)?.trade_id.0) {
            let trades = [meeting.ours::<Car>(&trade), meeting.stored::<Car>(&trade)];
            let halves = |car, traded: Option<&Car>| {
                (sale(car).is_some_and(|sale| sale.trade_id.0 == Some(trade)), traded.is_some())
            };
            let now = halves(merged, meeting.merged.lot.get(trade));
            if (0..2).any(|side| halves(sides[side], trades[side]) == now) {
                continue;
            }
            let [if_ours, if_theirs] = [0, 1].map(|side| {
                let wanted = halves(sides[side], trades[side]);
                let mut remedy = Vec::new();
                if wanted.0 != now.0 {
                    remedy.push(with_sale_of(id, merged, sides[side]));
                }
                if wanted.1 != now.1 {
                    remedy.push(Entry::car(trade, trades[side].cloned()));
                }
                remedy
            });
            let [sold, traded] = [sides, trades].map(|cars| cars[0].or(cars[1]).map(Car::title));
            let message = format!(
                "{}: its sale and its trade-in, {}, stand or fall together",
                sold.unwrap_or_default(),
                traded.unwrap_or_default()
            );
            breaches.push(Breach::new(message, if_ours, if_theirs));
        }
    }
    breaches
}

fn with_sale_of(id: Id, merged: Option<&Car>, side: Option<&Car>) -> Entry {
    let car =
        merged.or(side).map(|car| Car { sale: sale(side).cloned().map(Box::new), ..car.clone() });
    Entry::car(id, car)
}
