//! Replaying our statements on a state that has other people's changes. Saves, reloads, `undo` and
//! `redo` all use this.
//!
//! These must stay true:
//!
//! - A statement's edits are merged record by record, and are then checked against the rules
//!   together.
//! - If any edit fails, none of the statement is applied. The exception is an import, which loses
//!   only the cars that conflict.
//! - A replay never takes back someone else's change. Overruling only chooses between two values
//!   that both sides have set.
//! - Every amount of money in a dropped change is named to the user.

mod cars;
mod claims;
mod customers;
mod twins;

pub use claims::Claims;

use super::edit::revert;
use super::log::StatementNote;
use super::{Basis, Edit, Key, Put, RecordKind, Records, State, StoredRecord, fold};
use crate::domain::lot::books::MonthlyFigures;
use crate::domain::lot::{self, CarEdit, Customer, EditOrigin, Label, StockNumber};
use crate::domain::{Change, Clash, Id, Merge, Winner};
use crate::text;
use foldhash::{HashMap, HashSet};
use std::sync::Arc;

/// A statement, or one car of an import, that could not be replayed.
pub(super) struct Conflict {
    /// Describes the change and why it failed. It is safe to print.
    pub text: String,
    /// A description of each amount of money in the change.
    amounts: Vec<String>,
}

pub(super) struct ReplayOutcome {
    /// What was applied for each statement.
    pub done: Vec<Vec<Edit>>,
    pub conflicts: Vec<Conflict>,
    pub notices: Vec<String>,
    /// Whether any statement conflicted, or had to be merged with someone else's change.
    pub has_overlap: bool,
}

impl ReplayOutcome {
    /// Messages that name the dropped changes. A change that involves money is always named. Any
    /// other change is left out if it is in `told`, the conflicts that the user has already seen.
    pub fn tell_of_drops(&self, told: &[String]) -> Vec<String> {
        const MOST: usize = 20;
        let (with_money, others): (Vec<_>, Vec<_>) =
            self.conflicts.iter().partition(|it| !it.amounts.is_empty());
        let told: HashSet<_> = told.iter().collect();
        let others: Vec<_> = others.into_iter().filter(|it| !told.contains(&it.text)).collect();
        let line = |Conflict { text, amounts }: &Conflict| {
            let amounts =
                amounts.iter().map(|amount| format!("\n  with {}", text::visible(amount)));
            format!("dropped {text}{}", amounts.collect::<String>())
        };
        let more = others.len().checked_sub(MOST).filter(|&more| more > 0);
        let more = more.map(|more| format!("dropped {}", text::counted(more, "more change")));
        with_money.into_iter().chain(others.into_iter().take(MOST)).map(line).chain(more).collect()
    }
}

pub(super) struct Replay<'a> {
    state: &'a mut State,
    /// The previous version of each record that someone else has changed.
    earlier: &'a Records,
    claims: &'a Claims,
    winner: Winner,
    /// The store's highest retired stock number.
    retired: Option<StockNumber>,
    /// The highest stock number that our own cars have.
    highest: Option<StockNumber>,
    /// Maps the id of each new car of ours that someone else has also added to their id and their
    /// stored car.
    twins: HashMap<Id, (Id, Arc<lot::Car>)>,
    /// Maps the id of their expense on a twin to the id of our expense that repeats it.
    matched: HashMap<Id, Id>,
    /// Our cars whose stock numbers have had to change.
    renumbered: HashMap<Id, Change<Label>>,
    /// Our new cars that did not get onto the lot.
    dropped: HashSet<Id>,
    /// The first and the last version of each customer whom our statements put.
    customers: HashMap<Id, Change<Arc<Customer>>>,
    /// The customers in `customers` whom the user has said are new, and who must not be joined to a
    /// namesake.
    apart: HashSet<Id>,
    /// The edits applied so far for the current statement.
    done: Vec<Edit>,
    has_overlap: bool,
    pub notices: Vec<String>,
}

/// A clash, and the index of the edit that it is about.
type Blame = (usize, Clash);

impl<'a> Replay<'a> {
    /// Prepares a replay. `own` must give the edits of every statement that will be replayed.
    pub fn new<'e>(
        state: &'a mut State,
        earlier: &'a Records,
        claims: &'a Claims,
        retired: Option<StockNumber>,
        winner: Winner,
        own: impl Iterator<Item = &'e [Edit]> + Clone,
    ) -> Self {
        let cars = own.clone().flatten().filter_map(Edit::as_car);
        let mut replay = Self {
            highest: cars.clone().filter_map(|edit| StockNumber::of(edit.new.as_ref()?)).max(),
            state,
            earlier,
            claims,
            winner,
            retired,
            twins: HashMap::default(),
            matched: HashMap::default(),
            renumbered: HashMap::default(),
            dropped: HashSet::default(),
            customers: HashMap::default(),
            apart: HashSet::default(),
            done: Vec::new(),
            has_overlap: false,
            notices: Vec::new(),
        };
        for put in own.flatten().filter_map(|edit| edit.as_put(RecordKind::Customer)) {
            if let Some(StoredRecord::Customer(customer)) = &put.change.new {
                replay.apart.extend((put.basis != Basis::Blind).then_some(customer.id));
                let first = || Change { seen: customer.clone(), new: customer.clone() };
                replay.customers.entry(customer.id).or_insert_with(first).new = customer.clone();
            }
        }
        if !earlier.is_empty() {
            replay.pair_twins(cars);
        }
        replay
    }

    pub fn all(mut self, statements: &[(&[Edit], StatementNote)]) -> ReplayOutcome {
        let mut conflicts = Vec::new();
        let done = statements
            .iter()
            .map(|&(edits, mark)| self.statement(edits, mark, &mut conflicts))
            .collect();
        let has_overlap = self.has_overlap || !conflicts.is_empty();
        ReplayOutcome { done, conflicts, notices: self.notices, has_overlap }
    }

    /// Applies every edit of a statement, or none.
    pub fn whole(&mut self, edits: &[Edit], mark: StatementNote) -> Result<Vec<Edit>, Clash> {
        self.attempt(&Vec::from_iter(edits), mark).map_err(|mut blames| blames.swap_remove(0).1)
    }

    /// Applies a statement, and returns the edits that were applied. Imported cars that conflict
    /// are left out singly. Any other conflict drops the whole statement.
    fn statement(
        &mut self,
        edits: &[Edit],
        mark: StatementNote,
        conflicts: &mut Vec<Conflict>,
    ) -> Vec<Edit> {
        let mut left = Vec::from_iter(edits);
        let start = conflicts.len();
        loop {
            let mut blames = match self.attempt(&left, mark) {
                Ok(done) => return done,
                Err(blames) => blames,
            };
            let is_loose =
                |edit: &Edit| edit.as_car().is_some_and(|it| it.origin == EditOrigin::Imported);
            if let Some(place) = blames.iter().position(|(index, _)| !is_loose(left[*index])) {
                let (index, clash) = blames.swap_remove(place);
                conflicts.truncate(start);
                conflicts.push(self.conflict(edits, left[index], clash));
                return Vec::new();
            }
            let blamed: HashSet<_> = blames.iter().map(|(index, _)| *index).collect();
            for (index, clash) in blames {
                conflicts.push(self.conflict(
                    std::slice::from_ref(left[index]),
                    left[index],
                    clash,
                ));
            }
            let mut indexes = 0..;
            left.retain(|_| indexes.next().is_some_and(|index| !blamed.contains(&index)));
        }
    }

    /// Makes the `Conflict` for `edits`, which were dropped because the edit `culprit` clashed.
    fn conflict(&mut self, edits: &[Edit], culprit: &Edit, Clash(mut reason): Clash) -> Conflict {
        let cars = edits.iter().filter_map(Edit::as_car);
        if culprit.as_car().is_some_and(|edit| self.dropped.contains(&edit.id)) {
            reason = "it goes with the car that could not be added".into();
        }
        self.dropped.extend(cars.clone().filter(|edit| edit.seen.is_none()).map(|edit| edit.id));
        // If the culprit is a trade-in or a customer, name its deal, which the user will recognise.
        let deal = cars.clone().find(|edit| edit.is_of_a_deal());
        let is_part = |edit: &Edit| match edit.as_car() {
            Some(it) => deal.is_some() && !it.is_of_a_deal() && it.car().traded_for().is_some(),
            None => edit.as_put(RecordKind::Customer).is_some(),
        };
        let deal = deal.filter(|_| is_part(culprit));
        let what = deal.map_or_else(|| culprit.describe(), CarEdit::describe);
        let mut text = format!("{what}: {reason}");
        if let others @ 1.. = edits.iter().filter(|edit| !is_part(edit)).count().saturating_sub(1) {
            text += &format!(
                "; {} of that statement would go with it",
                text::counted(others, "other change")
            );
        }
        let is_one_car = cars.clone().count() == 1;
        let amounts = cars.flat_map(|edit| {
            let car =
                if is_one_car { String::new() } else { format!(", for {}", edit.car().title()) };
            edit.amounts().into_iter().map(move |amount| amount + &car)
        });
        Conflict { text: text::visible(&text).into_owned(), amounts: amounts.collect() }
    }

    /// Applies all the edits and returns them as merged, or applies none and returns every clash.
    fn attempt(&mut self, edits: &[&Edit], mark: StatementNote) -> Result<Vec<Edit>, Vec<Blame>> {
        let notices = self.notices.len();
        let mut blames = Vec::new();
        // Each car edit that was applied, as its index in `edits` and in `done`.
        let mut cars = Vec::new();
        let mut order = Vec::from_iter(0..edits.len());
        order.sort_by_key(|&index| turn(edits[index]));
        let ours = || edits.iter().filter_map(|edit| edit.as_car());
        ours().filter(|edit| edit.seen.is_none()).for_each(|edit| self.choose_number(edit, mark));
        for index in order {
            let start = self.done.len();
            let outcome = match edits[index] {
                Edit::Car(edit) => self.car(edit, mark),
                Edit::Recount(recount) => {
                    recount.rebase(&self.state.inventory).and_then(|recount| {
                        recount.validate(&self.state.inventory)?;
                        self.apply(recount.into());
                        Ok(())
                    })
                }
                Edit::Put(put) if put.key.kind() == RecordKind::Customer => {
                    self.customer(put, mark)
                }
                Edit::Put(put) => self.put(put),
            };
            cars.extend(
                (start..self.done.len())
                    .filter(|&it| self.done[it].as_car().is_some())
                    .map(|it| (index, it)),
            );
            blames.extend(outcome.err().map(|clash| (index, clash)));
        }
        if blames.is_empty() {
            blames = self.check(edits, &cars, mark);
        }
        let mut done = std::mem::take(&mut self.done);
        if blames.is_empty() {
            fold::fold(&mut done, 0);
            return Ok(done);
        }
        revert(done.iter(), self.state);
        self.notices.truncate(notices);
        for edit in ours().filter(|edit| edit.seen.is_none()) {
            self.renumbered.remove(&edit.id);
        }
        Err(blames)
    }

    /// Checks the applied statement against the rules of the lot.
    fn check(&self, edits: &[&Edit], cars: &[(usize, usize)], mark: StatementNote) -> Vec<Blame> {
        let lot = &self.state.lot;
        let cars =
            cars.iter().filter_map(|&(index, place)| Some((index, self.done[place].as_car()?)));
        let closings = edits
            .iter()
            .enumerate()
            .filter_map(|(index, it)| Some((index, it.as_put(RecordKind::Closing)?)));
        let is_ours = |month: &_| {
            closings
                .clone()
                .any(|(_, put)| put.key == Key::Named(RecordKind::Closing, Clone::clone(month)))
        };
        let closed =
            self.state.closings.iter().rfind(|(month, _)| !is_ours(month)).map(|(_, it)| it.month);
        let check_closed = |edits: &mut dyn Iterator<Item = &CarEdit>| {
            closed.map_or(Ok(()), |it| lot::check_closed(edits, it))
        };

        let together = lot::Together::new(cars.clone().map(|(_, edit)| edit));
        let blame = |check: &dyn Fn(&CarEdit) -> Result<(), Clash>| {
            cars.clone()
                .filter_map(|(index, edit)| Some((index, check(edit).err()?)))
                .collect::<Vec<_>>()
        };
        let mut blames = blame(&|edit| {
            edit.check(lot, &together)?;
            self.check_join_stands(edit)?;
            self.check_contest(edit, mark)
        });
        if blames.is_empty() && check_closed(&mut cars.clone().map(|(_, edit)| edit)).is_err() {
            blames = blame(&|edit| Ok(check_closed(&mut [edit].into_iter())?));
        }
        let months = std::cell::LazyCell::new(|| MonthlyFigures::of(lot));
        for (index, put) in closings {
            if let Some(StoredRecord::Closing(shown)) = self.state.get(&put.key)
                && let Some(changes) = shown.changes_to(&shown.as_of(&months))
            {
                blames.push((
                    index,
                    Clash(format!("someone else has changed its figures: {changes}")),
                ));
            }
        }
        blames
    }

    fn merge(&self) -> Merge {
        Merge::new(self.winner)
    }

    fn apply(&mut self, edit: Edit) {
        edit.apply(self.state);
        self.done.push(edit);
    }

    fn put(&mut self, Put { key, change, basis }: &Put) -> Result<(), Clash> {
        let now = self.state.get(key);
        let mut new = change.new.clone();
        let merge = if key.kind() == RecordKind::Closing {
            Merge::new(Winner::Neither)
        } else {
            self.merge()
        };
        if *basis == Basis::Stale {
            merge.overrule(|| "someone else has changed it since you read it".into())?;
        }
        if now != change.seen {
            self.has_overlap = true;
            let seen = change.seen.clone().or_else(|| key.kind().read(serde_json::json!({})).ok());
            let by_field = seen.as_ref().zip(change.new.as_ref()).zip(now.as_ref());
            match by_field.and_then(|((seen, new), now)| {
                StoredRecord::merge_fields(Change { seen, new }, now, merge)
            }) {
                Some(merged) => new = Some(merged?),
                None if *basis == Basis::Blind && now == new => {}
                None if *basis == Basis::Blind && change.is_none() => new = now.clone(),
                None => merge.overrule(|| "someone else has changed it too".into())?,
            }
        }
        let basis = (*basis).min(Basis::Read);
        self.apply(Put { key: key.clone(), change: Change { seen: now, new }, basis }.into());
        Ok(())
    }
}

/// The sort key for applying a statement's edits. Cars name customers, so a customer is added
/// before the cars and removed after them. Items are removed before others are added, so that
/// moving items between bags cannot overflow the total on the way.
fn turn(edit: &Edit) -> u8 {
    match edit {
        Edit::Put(put) if put.key.kind() == RecordKind::Customer && put.change.new.is_none() => 2,
        Edit::Recount(recount) if recount.difference() > 0 => 1,
        Edit::Car(_) => 1,
        _ => 0,
    }
}
