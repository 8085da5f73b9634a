//! Fitting an operation to a lot that someone else has changed since it was made.

use super::attribute::Edit;
use super::{CarChange, CarOperation, SaleChange, Sold};
use crate::domain::change::{agree, set_differently};
use crate::domain::lot::{Cancellation, Car, Field, Hold, Label, Lot, Sale};
use crate::domain::{Change, Clash, Id, Merge};
use std::rc::Rc;

impl CarOperation {
    /// The operation as it would have been made on this lot; none if nothing is left to do.
    pub fn rebase(&self, lot: &Lot, merge: &mut Merge) -> Result<Option<Self>, Clash> {
        let change = match (&self.change, lot.shared(self.id)) {
            (CarChange::Add(_), None) => self.change.clone(),
            (CarChange::Add(_), Some(_)) | (CarChange::Remove(_), None) => {
                merge.has_overlap = true;
                return Ok(None);
            }
            (_, None) => return Err(Clash("someone else removed it".into())),
            (CarChange::Remove(seen), Some(now)) => {
                if now != seen {
                    let changes = || seen.changes_to(now);
                    merge.overrule(|| {
                        format!("you removed it, but someone else changed it: {}", changes())
                    })?;
                }
                CarChange::Remove(now.clone())
            }
            (CarChange::Set(edit), Some(car)) => CarChange::Set(edit.rebase(car, merge)?.into()),
            (CarChange::Hold(hold), Some(car)) => {
                let clash = |now: &Option<Hold>| format!("someone else {}", held(now.as_ref()));
                CarChange::Hold(merge.value(hold, car.hold().cloned(), clash)?.into())
            }
            (CarChange::Entry(entry), Some(car)) => {
                let (id, change) = &**entry;
                let clash = |_: &_| "someone else changed that entry".into();
                CarChange::Entry((*id, merge.value(change, car.entry(*id), clash)?).into())
            }
            (CarChange::Sale(deal), Some(car)) => {
                CarChange::Sale(deal.rebase(lot, car, merge)?.into())
            }
        };
        Ok(Some(Self { change, ..*self }).filter(|operation| !operation.is_none()))
    }

    /// Follows a car that has had to give up the stock number that it had when this was made.
    pub fn renumber(&mut self, id: Id, number: &Change<Label>) {
        let renumber = |car: &mut Rc<Car>| match car.has_given_number() {
            _ if car.stock != number.seen => {}
            true => Rc::make_mut(car).number(number.new.clone()),
            false => Rc::make_mut(car).stock = number.new.clone(),
        };
        match &mut self.change {
            CarChange::Add(car) | CarChange::Remove(car) if self.id == id => renumber(car),
            CarChange::Set(edit) if self.id == id && edit.is_of(Field::Stock) => {
                let Change { seen, new } = &mut Rc::make_mut(edit).change;
                for text in
                    [seen, new].into_iter().filter(|it| it.as_deref() == number.seen.known())
                {
                    *text = number.new.known().map(Into::into);
                }
            }
            CarChange::Sale(deal) => {
                let Change { seen, new } = &mut Rc::make_mut(deal).sold;
                let both = [seen, new].into_iter().flatten();
                let with_it = both.filter(|sold| sold.sale.trade_id == Some(id));
                with_it.filter_map(|sold| sold.trade_in.as_mut()).for_each(renumber);
            }
            _ => {}
        }
    }
}

fn held(hold: Option<&Hold>) -> String {
    hold.map_or("released it".into(), |hold| format!("held it for {}", hold.describe()))
}

impl Edit {
    fn rebase(&self, car: &Car, merge: &mut Merge) -> Result<Self, Clash> {
        let now = self.attribute.get(car);
        let ours = self.change.new.as_deref();
        let is_settled = self.attribute.is_bookkeeping() || agree(ours, now.as_deref());
        let change = if now != self.change.seen && is_settled {
            merge.has_overlap = true;
            Change::none(now)
        } else {
            let name = self.attribute.name();
            merge.value(&self.change, now, |now| set_differently(name, ours, now.as_deref()))?
        };
        Ok(Self { change, ..self.clone() })
    }
}

impl SaleChange {
    fn rebase(&self, lot: &Lot, car: &Car, merge: &mut Merge) -> Result<Self, Clash> {
        let now = lot.sale_of(car);
        let sold = match (&self.sold.seen, &self.sold.new, &now) {
            (Some(seen), Some(new), Some(theirs))
                if seen != theirs && seen.sale.id == theirs.sale.id =>
            {
                let new = merge_terms(Change { seen, new }, theirs, merge)?;
                Change { seen: now, new: Some(new) }
            }
            _ => merge.value(&self.sold, now, |now| self.clash(now.as_ref()))?,
        };
        let hold = match car.hold().cloned() {
            now if sold.new.is_none() || now == self.hold.seen && self.hold.is_none() => {
                Change::none(now)
            }
            now => merge.value(&self.hold, now, |now| {
                let what = if self.sold.seen.is_none() { "sold it" } else { "changed its sale" };
                format!("you {what}, but someone else {}", held(now.as_ref()))
            })?,
        };
        // What is cancelled is the sale as it now stands, and only if it still does.
        let Change { seen, new } = &self.cancellation;
        let is_on_file = |seen: &&Cancellation| car.cancellations().contains(seen);
        let cancellation = Change {
            seen: seen.as_ref().filter(is_on_file).cloned(),
            new: new.as_ref().zip(sold.seen.clone()).map(|(it, sold)| sold.cancelled(it.id, it.on)),
        };
        Ok(Self { sold, hold, cancellation })
    }

    fn clash(&self, theirs: Option<&Sold>) -> String {
        let Some(theirs) = theirs else { return "someone else cancelled the sale".into() };
        let terms = theirs.sale.describe();
        match (&self.sold.seen, &self.sold.new) {
            (None, None) => format!("someone else added it too and sold it for {terms}"),
            (None, Some(ours)) => format!(
                "you sold it for {}, but someone else already sold it for {terms}",
                ours.sale.describe()
            ),
            (Some(seen), _) if seen.sale == theirs.sale => {
                "someone else changed its trade-in".into()
            }
            (Some(seen), _) if seen.sale.id == theirs.sale.id => {
                let [seen, theirs] = [seen, theirs].map(|it| crate::domain::Facts::of(&it.sale));
                format!("someone else amended the sale: {}", seen.changes_to(theirs))
            }
            _ => format!("someone else cancelled the sale, and sold it for {terms}"),
        }
    }
}

/// Both amended one sale. What follows from the terms is worked out again from the merged ones.
fn merge_terms(ours: Change<&Sold>, theirs: &Sold, merge: &mut Merge) -> Result<Sold, Clash> {
    let typed = |Sold { sale, .. }: &Sold| Sale {
        tax: sale.tax.filter(|_| sale.tax_rate.is_none()),
        bill: Default::default(),
        ..sale.clone()
    };
    let change = Change { seen: &typed(ours.seen), new: &typed(ours.new) };
    let mut sale = merge.fields(change, &typed(theirs))?;
    sale.assess()?;
    sale.bill =
        if ours.new.sale.bill == ours.seen.sale.bill { theirs } else { ours.new }.sale.bill.clone();
    if sale.trade_id == theirs.sale.trade_id {
        return Ok(theirs.on_terms(sale));
    } else if theirs.trade_in != ours.seen.trade_in {
        merge.overrule(|| "someone else changed its trade-in".into())?;
    }
    Ok(ours.new.on_terms(sale))
}
