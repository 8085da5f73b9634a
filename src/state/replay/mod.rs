//! Replaying our operations on a state that has other people's changes.
//!
//! The rules are the domain's. Here is only what needs both sides: `twins` finds the cars that both
//! added, and `overrule` clears the way for `save --mine`.

mod overrule;
mod twins;

use super::operation::{Subject, revert};
use super::{Key, Operation, Record, Records, State};
use crate::domain::lot::{
    self, Car, CarChange, CarOperation, Field, Label, Lot, LotError, StockNumber,
};
use crate::domain::{Change, Clash, Id, Merge, Winner};
use crate::text;
use ecow::EcoString;
use foldhash::{HashMap, HashSet};
use std::{collections::VecDeque, rc::Rc};

/// Looks up in the history what a car's field was before it last changed, if it ever did.
pub type Past<'a> = &'a mut dyn FnMut(Id, Field) -> Option<Option<EcoString>>;

/// For each tag, the cars that the other side has newly given it or put back in stock.
type Claims = HashMap<u64, VecDeque<Id>>;

pub(super) fn claims(earlier: &Records, lot: &Lot) -> Claims {
    let mut claims = Claims::default();
    for (key, old) in earlier {
        let &Key::Car(id) = key else { continue };
        let Some(car) = lot.get(id) else { continue };
        let old = Record::car(old).filter(|old| old.sale.is_none() || car.sale.is_some());
        for tag in car.tags().into_iter().flatten() {
            if !old.is_some_and(|old| old.tags().contains(&Some(tag))) {
                claims.entry(tag).or_default().push_back(id);
            }
        }
    }
    for ids in claims.values_mut() {
        ids.make_contiguous().sort();
    }
    claims
}

#[derive(Default)]
pub(super) struct Outcome {
    /// What was applied.
    pub done: Vec<Operation>,
    /// The operations that were not, each with the reason.
    pub conflicts: Vec<String>,
    pub notices: Vec<String>,
    /// What can no longer be undone alone.
    pub overlaps: Vec<Subject>,
    /// Whether both sides' items together are too many to count.
    pub has_overflow: bool,
}

pub(super) struct Replay<'a> {
    state: &'a mut State,
    /// What each record that they changed was before.
    earlier: &'a Records,
    past: Past<'a>,
    winner: Winner,
    claims: Claims,
    /// The highest stock number that the store has seen given, or leave.
    retired: Option<StockNumber>,
    /// The highest that we give a car ourselves.
    highest: Option<StockNumber>,
    /// Their car for each of ours that is the same one.
    twins: HashMap<Id, Id>,
    /// Their expenses on such cars that we have entered too.
    matched: HashSet<Id>,
    /// Our cars whose stock numbers have had to change.
    renumbered: HashMap<Id, Change<Label>>,
    /// Our new cars that did not get onto the lot.
    dropped: HashMap<Id, Rc<Car>>,
    /// Cars that both sides removed, as we saw them.
    gone: HashMap<Id, Rc<Car>>,
    /// Cars that they removed and we have overruled them on.
    brought_back: Vec<Id>,
    outcome: Outcome,
}

impl<'a> Replay<'a> {
    pub fn run<'p: 'a>(
        operations: &[Operation],
        state: &'a mut State,
        earlier: &'a Records,
        retired: Option<StockNumber>,
        winner: Winner,
        past: Past<'p>,
    ) -> Outcome {
        let numbers = operations.iter().filter_map(|operation| match operation {
            Operation::Car(operation) => StockNumber::new(operation.stock_number()?),
            _ => None,
        });
        let mut replay = Self {
            claims: claims(earlier, &state.lot),
            highest: numbers.max(),
            state,
            earlier,
            past,
            winner,
            retired,
            twins: HashMap::default(),
            matched: HashSet::default(),
            renumbered: HashMap::default(),
            dropped: HashMap::default(),
            gone: HashMap::default(),
            brought_back: Vec::new(),
            outcome: Outcome::default(),
        };
        replay.pair_twins(operations);
        if winner == Winner::Ours {
            replay.bring_back_trade_ins(operations);
        }
        for operation in operations {
            match operation {
                Operation::Car(ours) => {
                    for operation in replay.translate(ours) {
                        replay.settle(&operation.into(), ours.id);
                    }
                }
                other => replay.settle(other, Id::FIRST),
            }
        }
        replay.return_vins();
        replay.outcome
    }

    /// Applies an operation whole, or notes the conflict. `own` is our id for its car.
    fn settle(&mut self, operation: &Operation, own: Id) {
        let start = (self.outcome.done.len(), self.outcome.notices.len());
        let by_field = matches!(operation, Operation::Put(_));
        let mut merge = Merge::new(match self.winner {
            Winner::Theirs if !by_field => Winner::Neither,
            winner => winner,
        });
        let result = match operation {
            Operation::Car(operation) => self.car(operation.clone(), &mut merge),
            other => self.other(other, &mut merge),
        };
        if let Err(Clash(reason)) = &result {
            revert(self.outcome.done[start.0..].iter(), self.state);
            self.outcome.done.truncate(start.0);
            self.outcome.notices.truncate(start.1);
            let reason = match self.dropped.contains_key(&own) {
                true => "it goes with the car that could not be added",
                false => reason,
            };
            let conflict = format!("{}: {reason}", self.describe(operation));
            self.outcome.conflicts.push(text::visible(&conflict).into_owned());
            if let Operation::Car(operation) = operation {
                self.dropped.extend(operation.arrival().map(|(id, car)| (id, car.clone())));
            }
        }
        if result.is_err() || merge.has_overlap {
            self.outcome.overlaps.push(operation.subject());
        }
    }

    fn apply(&mut self, operation: Operation) {
        operation.apply(self.state);
        self.outcome.done.push(operation);
    }

    fn other(&mut self, operation: &Operation, merge: &mut Merge) -> Result<(), Clash> {
        let Some(rebased) = operation.rebase(self.state, merge)? else { return Ok(()) };
        if let Err(error) = rebased.validate(self.state) {
            self.outcome.has_overflow = true;
            merge.overrule(|| format!("with someone else's there are {}", error.message))?;
            return if self.take_back_additions() {
                self.other(operation, merge)
            } else {
                Err(Clash(error.message.clone()))
            };
        }
        self.apply(rebased);
        Ok(())
    }

    fn car(&mut self, mut operation: CarOperation, merge: &mut Merge) -> Result<(), Clash> {
        match (&operation.change, self.gone.get(&operation.id)) {
            (CarChange::Remove(car), None) if self.state.lot.get(operation.id).is_none() => {
                self.gone.insert(operation.id, car.clone());
            }
            // Taking back our removal does not take back theirs.
            (CarChange::Add(car), Some(removed)) if car == removed => {
                merge.has_overlap = true;
                return Ok(());
            }
            (CarChange::Add(_), Some(_)) => merge.overrule(|| "someone else removed it".into())?,
            _ => {}
        }
        self.choose_number(&mut operation);
        if self.winner == Winner::Ours {
            self.bring_back(&operation, merge)?;
        }
        self.check_overtaken(&operation, merge)?;
        // Each turn takes one thing out of the way, and there are only so many.
        while let Some(rebased) = operation.rebase(&self.state.lot, merge)? {
            let start = self.outcome.done.len();
            let obstacle = rebased.validate(&self.state.lot, self.state.closed()).and_then(|()| {
                self.apply(rebased.clone().into());
                self.check_contest(&rebased)
            });
            let Err(obstacle) = obstacle else { break };
            revert(self.outcome.done.drain(start..).as_slice().iter(), self.state);
            merge.has_overlap = true;
            self.clear_the_way(&mut operation, obstacle)?;
        }
        Ok(())
    }

    /// Gives a new car another stock number, if someone else has used the one that it got unasked.
    fn choose_number(&mut self, operation: &mut CarOperation) {
        let Some((id, car)) = operation.arrival() else { return };
        let lot = &self.state.lot;
        let number = StockNumber::new(car.stock.as_str());
        let mut holders = lot.with_stock(car.stock.as_str());
        // A car that comes back has a right to a retired number, but not to one that was given again.
        let is_free = match operation.is_reversal {
            true => !holders.any(|(other, car)| other != id && car.has_given_number()),
            false => number > self.retired && holders.next().is_none(),
        };
        drop(holders);
        if is_free || !car.has_given_number() {
            return;
        }
        let highest = self.highest.clone().max(self.retired.clone());
        let new = highest.unwrap_or_default().max(lot.highest_stock_number()).next();
        self.outcome.notices.push(format!(
            "someone else has used the stock number {}, so {} now has {}",
            text::visible(car.stock.as_str()),
            car.title(),
            text::visible(new.as_str())
        ));
        self.renumber(operation, id, Change { seen: car.stock.clone(), new });
    }

    fn renumber(&mut self, operation: &mut CarOperation, id: Id, number: Change<Label>) {
        operation.renumber(id, &number);
        self.renumbered.insert(id, number);
    }

    /// Their cars that have newly taken this name.
    fn claimants(&self, name: &str) -> impl Iterator<Item = (Id, &Car)> {
        let ids = self.claims.get(&lot::tag(name)).into_iter().flatten();
        ids.filter_map(|&id| Some((id, self.state.lot.get(id)?)))
    }

    /// One person may knowingly import two cars with one stock number, but two may not each give it
    /// to another. Without VINs they may, as each location's feed knows its cars by nothing else.
    fn check_contest(&self, applied: &CarOperation) -> Result<(), LotError> {
        let Some((id, car)) = applied.claimant(&self.state.lot) else { return Ok(()) };
        let Some(stock) = car.stock.known() else { return Ok(()) };
        let rival = self.claimants(stock).find(|&(other, rival)| {
            let has_it = other != id && rival.sale.is_none() && rival.has_stock(stock);
            has_it && car.vin.or(rival.vin).is_some()
        });
        rival.map_or(Ok(()), |(holder, rival)| {
            Err(LotError::StockInUse { stock: stock.into(), car: rival.title(), holder })
        })
    }

    /// A sale is cancelled in the belief that the car has not come back since.
    fn check_overtaken(&self, operation: &CarOperation, merge: &mut Merge) -> Result<(), Clash> {
        let CarChange::Sale(deal) = &operation.change else { return Ok(()) };
        let is_cancelling = deal.sold.seen.is_some() && deal.sold.new.is_none();
        let Some(vin) = self.state.lot.get(operation.id).and_then(|car| car.vin) else {
            return Ok(());
        };
        let is_later =
            |(id, car): (Id, &Car)| id != operation.id && car.sale.is_some() && car.has_vin(&vin);
        if is_cancelling && self.claimants(vin.as_str()).any(is_later) {
            merge.overrule(|| "someone else has since had it back and sold it again".into())?;
        }
        Ok(())
    }

    fn describe(&self, operation: &Operation) -> String {
        let operation = match operation {
            Operation::Car(operation) => operation,
            Operation::Recount(recount) => return recount.describe(),
            Operation::Gift(gift) => return gift.describe(),
            Operation::Put(put) => return put.describe(),
        };
        let id = operation.id;
        let car = match &operation.change {
            CarChange::Add(car) | CarChange::Remove(car) => Some(car),
            _ => self.state.lot.shared(id).or(self.earlier_car(id)).or(self.dropped.get(&id)),
        };
        let Some(car) = car else { return operation.describe("a car") };
        let name = car.stock.known().or(car.handle()).unwrap_or("a car");
        format!("{}: {}", operation.describe(name), car.title())
    }

    fn earlier_car(&self, id: Id) -> Option<&'a Rc<Car>> {
        Record::car(self.earlier.get(&Key::Car(id))?)
    }
}
