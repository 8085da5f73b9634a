//! Twins: a car that both sides have added, as when both import the same feed. Our record is merged
//! into theirs, and their id is kept.

use super::Replay;
use crate::domain::lot::{Car, CarEdit, EditOrigin, Entry, Expense, Sale};
use crate::domain::{Change, Clash, Id};
use crate::state::Key;
use crate::text;
use foldhash::{HashMap, HashSet};
use std::collections::VecDeque;

/// The most cars with one tag that are tried as a twin. A feed may give thousands of cars the same
/// stock number.
const CANDIDATES: usize = 16;

impl Replay<'_> {
    /// Fills in `twins`. If several cars match, such as the stays of one vehicle, they are paired
    /// in order.
    pub(super) fn pair_twins<'e>(&mut self, ours: impl Iterator<Item = &'e CarEdit> + Clone) {
        let lot = &self.state.lot;
        let added = self.earlier.iter().filter(|(_, old)| old.is_none());
        let mut added: Vec<_> = added
            .filter_map(|(key, _)| if let &Key::Car(id) = key { Some(id) } else { None })
            .collect();
        added.sort();
        let mut theirs = HashMap::<u64, VecDeque<Id>>::default();
        for (id, car) in added.into_iter().filter_map(|id| Some((id, lot.get(id)?))) {
            car.tags()
                .into_iter()
                .flatten()
                .for_each(|tag| theirs.entry(tag).or_default().push_back(id));
        }
        // A car that we added and then removed gets no twin, or its removal would remove their car.
        let removed: HashSet<_> =
            ours.clone().filter(|edit| edit.new.is_none()).map(|edit| edit.id).collect();
        let mut paired = HashSet::default();
        for edit in ours
            .filter(|it| it.seen.is_none() && !removed.contains(&it.id) && lot.get(it.id).is_none())
        {
            let is_twin = |id: &&Id| {
                lot.get(**id).filter(|_| !paired.contains(*id)).is_some_and(|car| {
                    // Sales of one vehicle on different days are different stays, and so are not
                    // twins.
                    let days = [edit.car(), car].map(|car| car.sale.as_ref().map(|sale| sale.on));
                    edit.car().is_same_as(car) && days[0].zip(days[1]).is_none_or(|(a, b)| a == b)
                })
            };
            let tags = edit.car().tags().into_iter().flatten();
            let mut lists = tags.clone().filter_map(|tag| theirs.get(&tag));
            let Some(twin) =
                lists.find_map(|ids| ids.iter().take(CANDIDATES).find(is_twin).copied())
            else {
                continue;
            };
            self.twins.extend(lot.shared(twin).map(|car| (edit.id, (twin, car.clone()))));
            paired.insert(twin);
            for tag in tags {
                while theirs
                    .get_mut(&tag)
                    .and_then(|ids| ids.pop_front_if(|id| paired.contains(id)))
                    .is_some()
                {}
            }
        }
    }

    /// Merges two records of the same car. Generated values, such as stock numbers, never conflict.
    pub(super) fn join(&mut self, edit: &CarEdit, ours: &Car, theirs: &Car) -> Result<Car, Clash> {
        let (mut seen, mut new) = (Car::default(), ours.clone());
        if ours.has_given_number() && theirs.stock.known().is_some() {
            new.stock = Default::default();
            new.change_papers(|papers| papers.given_stock = Default::default());
            if ours.stock != theirs.stock {
                let stock = text::visible(theirs.stock.as_str());
                self.notices
                    .push(format!("someone else has added {} too, as {stock}", ours.title()));
                self.renumbered.insert(
                    edit.id,
                    Change { seen: edit.car().stock.clone(), new: theirs.stock.clone() },
                );
            }
        } else if theirs.has_given_number() && ours.stock.known().is_some() {
            seen.stock = theirs.stock.clone();
        }
        if edit.origin == EditOrigin::Undated && theirs.acquired.is_some() {
            new.acquired = None;
        }
        match (ours.sale.as_deref(), theirs.sale.as_deref()) {
            (None, Some(sale)) => {
                return Err(Clash(format!(
                    "someone else added it too and sold it for {}",
                    sale.describe()
                )));
            }
            (Some(own), Some(sale))
                if is_one_past_sale(own, sale) && edit.origin == EditOrigin::Imported =>
            {
                new.sale = None;
                new.change_papers(|papers| papers.payments.remove(own.id));
            }
            _ => {}
        }
        self.drop_repeated_expenses(&seen, &mut new, edit.id);
        Car::merged(Change { seen: &seen, new: &new }, theirs, self.merge())
    }

    /// Removes from `new`, our version of a twin, each new expense that the other side has also
    /// entered.
    pub(super) fn drop_repeated_expenses(&mut self, seen: &Car, new: &mut Car, id: Id) {
        let Some(theirs) = self.twins.get(&id).map(|(_, car)| car.expenses().clone()) else {
            return;
        };
        let ours = new.clone();
        for expense in seen
            .expenses()
            .changes(ours.expenses())
            .filter_map(|[old, new]| new.filter(|_| old.is_none()))
        {
            let is_same = |it: &&Expense| {
                self.matched.get(&it.id).is_none_or(|&own| own == expense.id)
                    && is_one_expense(expense, it)
            };
            if let Some(same) = theirs.iter().find(is_same) {
                self.matched.insert(same.id, expense.id);
                new.change_papers(|papers| papers.expenses.remove(expense.id));
                let words = expense.describe(&ours).unwrap_or_default();
                self.notices.push(format!(
                    "someone else has entered {} too; it counts once",
                    text::visible(&words)
                ));
            }
        }
    }
}

/// Whether two expenses are duplicates. Two people who enter the same purchase may well enter the
/// same work on the car.
fn is_one_expense(one: &Expense, other: &Expense) -> bool {
    (one.amount, one.on) == (other.amount, other.on)
        && text::same_name(one.what.as_str(), other.what.as_str())
        && text::same_name(one.vendor.as_str(), other.vendor.as_str())
}

/// Whether two imports have brought in the same sale. Each import gives the sale and its customer
/// new ids, so those are ignored.
fn is_one_past_sale(one: &Sale, other: &Sale) -> bool {
    one.is_imported() && *one == Sale { id: one.id, customer: one.customer, ..other.clone() }
}
