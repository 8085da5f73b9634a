//! Cars that both sides added, as by importing one feed. Ours gives its details to theirs.

use super::Replay;
use crate::domain::lot::{Car, CarChange, CarOperation, Entry, Origin, Sold};
use crate::domain::{Change, Id};
use crate::state::{Key, Operation};
use crate::text;
use std::collections::VecDeque;

/// How many cars with one tag are tried as a twin. A feed may give thousands one stock number.
const CANDIDATES: usize = 16;

impl Replay<'_> {
    /// Several alike, such as the stays of one car, pair off in order.
    pub(super) fn pair_twins(&mut self, operations: &[Operation]) {
        let mut paired = foldhash::HashSet::default();
        for operation in operations {
            let Operation::Car(CarOperation { id, change: CarChange::Add(ours), .. }) = operation
            else {
                continue;
            };
            // Both may have brought back the very same car.
            if self.earlier.get(&Key::Car(*id)) == Some(&None) {
                if self.state.lot.shared(*id) != Some(ours) {
                    self.twins.insert(*id, *id);
                }
                continue;
            }
            let is_twin = |theirs: &&Id| {
                let is_new = self.earlier.get(&Key::Car(**theirs)) == Some(&None);
                let is_same = |car: &Car| {
                    // Two past sales of one car are two stays.
                    let days = [ours, car].map(|car| car.sale.as_ref().map(|sale| sale.on));
                    ours.is_same_as(car) && days[0].zip(days[1]).is_none_or(|(a, b)| a == b)
                };
                is_new
                    && !paired.contains(*theirs)
                    && self.state.lot.get(**theirs).is_some_and(is_same)
            };
            let lists = ours.tags().map(|tag| self.claims.get(&tag?));
            let first_of = |ids: &VecDeque<Id>| ids.iter().take(CANDIDATES).find(is_twin).copied();
            let Some(twin) = lists.into_iter().flatten().find_map(first_of) else { continue };
            self.twins.insert(*id, twin);
            paired.insert(twin);
            for tag in ours.tags().into_iter().flatten() {
                let Some(ids) = self.claims.get_mut(&tag) else { continue };
                while ids.pop_front_if(|id| paired.contains(id)).is_some() {}
            }
        }
        for ids in self.claims.values_mut() {
            ids.retain(|id| !paired.contains(id));
        }
    }

    /// What one of our operations comes to, now that its cars may have other ids and numbers.
    pub(super) fn translate(&mut self, ours: &CarOperation) -> Vec<CarOperation> {
        let mut operation = ours.clone();
        for id in ours.ids() {
            if let Some(number) = self.renumbered.get(&id) {
                operation.renumber(id, number);
            }
        }
        let Some(&twin) = self.twins.get(&ours.id) else { return vec![operation] };
        let changes = match (&operation.change, self.state.lot.shared(twin).cloned()) {
            (CarChange::Add(car), Some(theirs)) => self.join(ours, car, &theirs),
            _ => vec![operation.change],
        };
        let changes = changes.into_iter().filter(|change| !self.is_entered_twice(twin, change));
        changes.map(|change| CarOperation { id: twin, change, ..*ours }).collect()
    }

    /// What oddlot chose for either car, nobody would quarrel over.
    fn join(&mut self, operation: &CarOperation, ours: &Car, theirs: &Car) -> Vec<CarChange> {
        let mut seen = Car::default();
        let mut new = ours.clone();
        if ours.has_given_number() && theirs.stock.known().is_some() {
            new.stock = Default::default();
            let number = Change { seen: ours.stock.clone(), new: theirs.stock.clone() };
            if !number.is_none() {
                let stock = text::visible(theirs.stock.as_str());
                let notice = format!("someone else has added {} too, as {stock}", ours.title());
                self.outcome.notices.push(notice);
                self.renumbered.insert(operation.id, number);
            }
        } else if theirs.has_given_number() && ours.stock.known().is_some() {
            seen.stock = theirs.stock.clone();
        }
        if operation.origin == Origin::Undated && theirs.acquired.is_some() {
            new.acquired = None;
        }
        let mut changes = CarChange::between(&seen, &new);
        if ours.sale.is_some() || theirs.sale.is_some() {
            seen.hold.clone_from(&theirs.hold);
            let sale = ours.sale.as_deref().cloned();
            changes.push(
                self.state.lot.change_sale(&seen, sale.map(|sale| Sold { sale, trade_in: None })),
            );
        }
        changes
    }

    /// Two people who enter one purchase may well enter the same work on it.
    fn is_entered_twice(&mut self, twin: Id, change: &CarChange) -> bool {
        let CarChange::Entry(entry) = change else { return false };
        let Change { seen: None, new: Some(Entry::Expense(ours)) } = &entry.1 else { return false };
        let theirs = self.state.lot.get(twin).map_or(&[][..], Car::expenses);
        let same = theirs.iter().find(|theirs| {
            !self.matched.contains(&theirs.id)
                && theirs.amount == ours.amount
                && text::fold(theirs.what.as_str()) == text::fold(ours.what.as_str())
        });
        self.matched.insert(same.map_or(ours.id, |theirs| theirs.id));
        if same.is_some() {
            let expense = text::visible(&ours.describe()).into_owned();
            self.outcome
                .notices
                .push(format!("someone else has entered {expense} too; it counts once"));
        }
        same.is_some()
    }
}
