//! The three-way merge of a car: applies our change to a version that someone else has changed.
//!
//! Details and terms merge field by field, and entries merge by id. Overruling only chooses between
//! two values of one field. It can never remove or restore a car, a sale, a hold or an entry.

use super::field::each_list;
use super::{Cancellation, Car, Entry, Field, Hold, OnAccount, Party, PartyRole, Sale};
use crate::domain::{Change, Clash, Entries, Facts, Merge, Winner};
use crate::text;
use serde::Serialize;
use serde::de::DeserializeOwned;

impl Car {
    /// Returns `now` with our change from `seen` to `new` applied.
    pub fn merged(
        Change { seen, new }: Change<&Self>,
        now: &Self,
        merge: Merge,
    ) -> Result<Self, Clash> {
        if let Some(new) = without_repeated_cancellation(Change { seen, new }, now) {
            return Self::merged(Change { seen, new: &new }, now, merge);
        }
        let mut car = now.clone();
        for &field in Field::ALL.iter().filter(|field| field.get(seen) != field.get(new)) {
            let texts = [seen, new, now].map(|car| field.text(car));
            let [was, ours, theirs] =
                texts.each_ref().map(|it| Some(it.as_str()).filter(|it| !it.is_empty()));
            if merge.takes_ours(field.name(), Change { seen: was, new: ours }, theirs)? {
                field.copy(new, &mut car);
            }
        }
        for (name, _) in new.extra.iter().chain(seen.extra.iter()) {
            let [was, ours, theirs] =
                [seen, new, now].map(|car| car.extra.get(name).map(|it| it.as_str()));
            if merge.takes_ours(name, Change { seen: was, new: ours }, theirs)? {
                car.extra.set(name, new.extra.get(name).cloned());
            }
        }
        check_dealings(Change { seen, new }, now)?;
        car.sale = merged_sale(
            Change { seen: seen.sale.as_deref(), new: new.sale.as_deref() },
            now,
            merge,
        )?;
        car.hold = merged_hold(Change { seen: seen.hold(), new: new.hold() }, now.hold(), merge)?;
        if seen.papers != new.papers {
            merge_papers(Change { seen, new }, &mut car, merge)?;
        }
        Ok(car)
    }
}

/// If both sides cancelled the same sale in the same way, returns our version with its cancellation
/// undone, so that the merge keeps only theirs.
fn without_repeated_cancellation(Change { seen, new }: Change<&Car>, now: &Car) -> Option<Car> {
    let sale = seen.sale.as_deref().filter(|_| new.sale.is_none())?;
    let [ours, theirs] =
        [new, now].map(|car| car.cancellations().iter().find(|it| it.sale.id == sale.id));
    let (ours, theirs) = ours.zip(theirs)?;
    (*theirs == Cancellation { id: theirs.id, ..ours.clone() }).then(|| {
        let mut car = Car { sale: seen.sale.clone(), ..new.clone() };
        car.change_papers(|papers| papers.cancellations.remove(ours.id));
        car
    })
}

/// Refuses our change if the other side has changed something that it assumed:
///
/// - A sale assumes that the hold is unchanged.
/// - An adjustment assumes that its sale still stands.
/// - A new payment or adjustment, on either side, assumes that its party is still on the car.
/// - A hold or a move assumes that the car is still in stock.
fn check_dealings(Change { seen, new }: Change<&Car>, now: &Car) -> Result<(), Clash> {
    let [had, has, stands] = [seen, new, now].map(|car| car.sale.as_ref().map(|sale| sale.id));
    if has.is_some() && has != had && stands == had && now.hold != seen.hold {
        return Err(Clash(format!("you sold it, but someone else {}", held(now.hold()))));
    }
    let added = seen.adjustments().changes(new.adjustments()).filter_map(|[_, new]| new);
    if stands != had && has == had && added.into_iter().any(|it| Some(it.party) == had) {
        return Err(Clash("the sale that it adjusts no longer stands".into()));
    }
    for (ours, theirs) in [(new, now), (now, new)] {
        let is_paid = |party: &Party| has_new_entry(seen, theirs, *party);
        if let Some(party) = left_out(seen, ours, theirs).find(is_paid) {
            return Err(Clash(format!(
                "one of you has entered money for {}, whom the other has taken off the car",
                party.title()
            )));
        }
    }
    let needs_stock = has == had && (new.hold != seen.hold || new.moves() != seen.moves());
    match now.sale.as_deref().filter(|_| needs_stock && stands != had) {
        Some(sale) => Err(Clash(format!("someone else has sold it for {}", sale.describe()))),
        None => Ok(()),
    }
}

/// The lender, lienholder or holder in `other` whom `changed` has removed or replaced. `changed`
/// and `other` are two edited versions of `seen`.
fn left_out<'a>(
    seen: &'a Car,
    changed: &'a Car,
    other: &'a Car,
) -> impl Iterator<Item = Party<'a>> {
    let sales = [seen, changed, other].map(|car| car.sale.as_deref());
    let firms = PartyRole::FIRMS.into_iter().filter_map(move |role| {
        let [Some(old), Some(new), Some(other)] = sales else { return None };
        let firm = |sale: &'a Sale| (sale.firm_id(role), sale.party(role).name);
        let is_another = new.firm_id(role) != other.firm_id(role)
            && !text::same_name(firm(new).1.as_str(), firm(other).1.as_str());
        let is_one_sale = old.id == new.id && old.id == other.id;
        (is_one_sale && firm(old) != firm(new) && is_another).then(|| other.party(role))
    });
    let holder = seen.hold().filter(|_| changed.hold.is_none() && other.hold.is_some());
    firms.chain(holder.map(Hold::party))
}

fn has_new_entry(seen: &Car, changed: &Car, party: Party) -> bool {
    fn adds<E: OnAccount>(seen: &Entries<E>, changed: &Entries<E>, party: Party) -> bool {
        seen.changes(changed)
            .any(|[old, new]| old.is_none() && new.is_some_and(|it| it.party() == party.id))
    }
    adds(seen.payments(), changed.payments(), party)
        || adds(seen.adjustments(), changed.adjustments(), party)
}

fn held(hold: Option<&Hold>) -> String {
    hold.map_or("released it".into(), |hold| format!("held it for {}", hold.describe()))
}

fn merged_hold(
    ours: Change<Option<&Hold>>,
    now: Option<&Hold>,
    merge: Merge,
) -> Result<Option<Box<Hold>>, Clash> {
    let hold = match (ours.new, now) {
        _ if ours.is_none() || ours.new == now => now.cloned(),
        _ if ours.seen == now => ours.new.cloned(),
        (Some(new), Some(now)) if new.customer == now.customer => {
            let blank = Hold { until: None, ..now.clone() };
            Some(merge.fields(Change { seen: ours.seen.unwrap_or(&blank), new }, now)?)
        }
        _ => return Err(Clash(format!("someone else {}", held(now)))),
    };
    Ok(hold.map(Box::new))
}

fn merged_sale(
    ours: Change<Option<&Sale>>,
    now: &Car,
    merge: Merge,
) -> Result<Option<Box<Sale>>, Clash> {
    let theirs = now.sale.as_deref();
    let terms = || theirs.map(Sale::describe).unwrap_or_default();
    let clash = match (ours.seen, ours.new, theirs) {
        _ if ours.is_none() => return Ok(now.sale.clone()),
        _ if ours.seen == theirs => return Ok(ours.new.cloned().map(Box::new)),
        (Some(seen), Some(new), Some(theirs)) if seen.id == new.id && seen.id == theirs.id => {
            return Ok(Some(merged_terms(Change { seen, new }, theirs, merge)?.into()));
        }
        (_, _, None) => "someone else cancelled the sale".into(),
        (None, Some(ours), _) => {
            format!(
                "you sold it for {}, but someone else already sold it for {}",
                ours.describe(),
                terms()
            )
        }
        (Some(seen), _, Some(theirs)) if seen.id == theirs.id => {
            format!(
                "someone else amended the sale: {}",
                Facts::of(seen).changes_to(Facts::of(theirs))
            )
        }
        _ => format!("someone else cancelled the sale, and sold it for {}", terms()),
    };
    Err(Clash(clash))
}

/// Merges two amendments of one sale. Derived values, such as the tax, are worked out again from
/// the merged terms.
fn merged_terms(ours: Change<&Sale>, theirs: &Sale, merge: Merge) -> Result<Sale, Clash> {
    let Change { seen, new } = ours;
    if new.trade_id != seen.trade_id && theirs.trade_id != seen.trade_id {
        return Err(Clash("someone else changed its trade-in".into()));
    }
    let typed = |sale: &Sale| Sale {
        tax: sale.tax.filter(|_| sale.tax_rate.is_none()),
        bill: Default::default(),
        lender_id: None,
        lienholder_id: None,
        ..sale.clone()
    };
    let mut sale = merge.fields(Change { seen: &typed(seen), new: &typed(new) }, &typed(theirs))?;
    // Merge the buyer's name and details as one unit, so that no bill has one buyer's name and
    // another's phone.
    let buyer =
        |sale: &Sale| (sale.customer, sale.buyer.clone(), sale.phone.clone(), sale.address.clone());
    if new.customer != theirs.customer && buyer(new) != buyer(seen) && buyer(theirs) != buyer(seen)
    {
        merge
            .overrule(|| format!("someone else amended the buyer, who is now {}", theirs.buyer))?;
        (sale.customer, sale.buyer, sale.phone, sale.address) = buyer(new);
    }
    for role in PartyRole::FIRMS {
        let is_ours = new.firm_id(role) != seen.firm_id(role)
            && sale.party(role).name == new.party(role).name;
        sale.set_firm_id(role, if is_ours { new } else { theirs }.firm_id(role));
    }
    sale.assess()?;
    sale.bill = if new.bill == seen.bill { theirs } else { new }.bill.clone();
    Ok(sale)
}

fn merge_papers(ours: Change<&Car>, car: &mut Car, merge: Merge) -> Result<(), Clash> {
    let (seen, new) = (ours.seen.papers(), ours.new.papers());
    let mut papers = car.papers().clone();
    let seller = Change { seen: seen.seller.known(), new: new.seller.known() };
    if merge.takes_ours("seller", seller, papers.seller.known())? {
        papers.seller = new.seller.clone();
    }
    // These fields are internal, so a user could not settle a conflict over them. If both sides
    // changed one, the other side's value stays.
    macro_rules! unless_changed {
        ($($field:ident)*) => {$(
            if papers.$field == seen.$field {
                papers.$field.clone_from(&new.$field);
            }
        )*};
    }
    unless_changed!(traded_for given_stock import_key costed_on);
    for (feed, _) in new.feeds.iter().chain(seen.feeds.iter()) {
        if papers.feeds.get(feed) == seen.feeds.get(feed) {
            papers.feeds.set(feed, new.feeds.get(feed).copied());
        }
    }
    // A correction records the terms that it replaced, so two concurrent corrections cannot both be
    // right.
    let has_corrected = seen.corrections != new.corrections;
    if has_corrected && (papers.corrections != seen.corrections || car.sale != ours.new.sale) {
        return Err(Clash("someone else has corrected it too".into()));
    }
    macro_rules! merge_list {
        (payments) => {
            merge_entries(
                Change { seen: &seen.payments, new: &new.payments },
                &mut papers.payments,
                merge,
            )?
        };
        ($list:ident) => {
            let plainly = Merge::new(Winner::Neither);
            merge_entries(
                Change { seen: &seen.$list, new: &new.$list },
                &mut papers.$list,
                plainly,
            )?
        };
    }
    each_list!(merge_list);
    car.change_papers(|own| *own = papers);
    Ok(())
}

fn merge_entries<E: Entry + Serialize + DeserializeOwned>(
    ours: Change<&Entries<E>>,
    entries: &mut Entries<E>,
    merge: Merge,
) -> Result<(), Clash> {
    for [seen, new] in ours.seen.changes(ours.new) {
        let Some(id) = seen.or(new).map(E::id) else { continue };
        match (seen, new, entries.get(id)) {
            (_, new, now) if new == now => {}
            (seen, Some(new), now) if seen == now => entries.put(new.clone()),
            (seen, None, now) if seen == now => entries.remove(id),
            // Two people have amended one down payment.
            (Some(seen), Some(new), Some(now)) => {
                entries.put(merge.fields(Change { seen, new }, now)?)
            }
            (None, ..) => return Err(Clash(format!("someone else entered that {} too", E::NOUN))),
            (.., None) => return Err(Clash(format!("someone else struck out that {}", E::NOUN))),
            _ => return Err(Clash(format!("someone else changed that {}", E::NOUN))),
        }
    }
    Ok(())
}
