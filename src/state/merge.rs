//! Taking in what others have stored: our operations are taken back, their records put in place,
//! and ours replayed on top.

use super::operation::revert;
use super::replay::{Past, Replay, claims};
use super::{Key, Kind, Ledger, Operation, Record, Records, State};
use crate::domain::Winner;
use crate::domain::lot::StockNumber;
use foldhash::HashSet;

/// What a store has that we have not seen.
pub enum Incoming {
    Changed(Records),
    /// A file is read whole.
    Whole(Box<State>),
}

impl Ledger {
    /// Each of our operations that no longer held at the latest merge, and why.
    pub fn conflicts(&self) -> &[String] {
        &self.conflicts
    }

    /// Sets a record to what the store has held all along.
    pub fn fill_in(&mut self, key: &Key, record: Record) {
        self.state.put(key, Some(record));
    }

    /// `retired` is the store's own mark. The journal must be empty.
    pub fn merge(
        &mut self,
        incoming: Incoming,
        retired: Option<StockNumber>,
        winner: Winner,
        past: Past,
    ) {
        let own_mark = self.state.lot.retired().cloned();
        let has_steps = !self.steps.is_empty() || self.scripts.iter().any(|it| !it.0.is_empty());
        match incoming {
            Incoming::Changed(records) if records.is_empty() && self.conflicts.is_empty() => {}
            Incoming::Whole(stored) if !has_steps && !self.has_unsaved() => {
                self.state = *stored;
                self.waiting.clear();
                self.conflicts.clear();
            }
            incoming => {
                self.has_unsaved();
                let ours = self.unsaved.take();
                revert(ours.iter(), &mut self.state);
                match incoming {
                    Incoming::Changed(records) => self.waiting.extend(records),
                    Incoming::Whole(stored) => self.waiting = differences(&self.state, &stored),
                }
                self.replay(ours, retired.clone(), winner, past);
            }
        }
        self.state.lot.retire(own_mark.max(retired));
    }

    /// Takes up operations that were made on `base`, and leaves them to the next merge to replay.
    /// `base` has every record that they touch, and every car that shared a name with those.
    pub fn adopt(&mut self, base: Records, operations: Vec<Operation>) {
        for (key, record) in &base {
            let stored = self.state.put(key, record.clone());
            self.waiting.insert(key.clone(), stored);
        }
        let tags = apply_all(&operations, &mut self.state);
        let lot = &self.state.lot;
        let mut unseen: Vec<_> =
            tags.iter().flat_map(|&tag| lot.tagged(tag)).map(|it| it.0).collect();
        unseen.sort();
        for key in unseen.into_iter().map(Key::Car).filter(|key| !base.contains_key(key)) {
            if let Some(car) = self.state.put(&key, None) {
                self.waiting.insert(key, Some(car));
            }
        }
        self.unsaved.push(operations.into());
        self.conflicts.push("the restored work has yet to be replayed".into());
    }

    /// Takes over the operations of a ledger that began with this state, as a step of our own.
    pub fn continue_with(&mut self, mut other: Self) {
        other.unsaved.take().into_iter().for_each(|operation| self.log(operation));
        self.notices.append(&mut other.notices);
        self.settle();
    }

    fn replay(
        &mut self,
        ours: Vec<Operation>,
        retired: Option<StockNumber>,
        winner: Winner,
        past: Past,
    ) {
        let mut earlier = Records::default();
        for (key, theirs) in std::mem::take(&mut self.waiting) {
            let old = self.state.put(&key, theirs.clone());
            if old != theirs {
                earlier.insert(key, old);
            }
        }
        let mut claimed = claims(&earlier, &self.state.lot);
        let outcome = Replay::run(&ours, &mut self.state, &earlier, retired, winner, past);
        let known = std::mem::take(&mut self.conflicts);
        let mut overlaps = Vec::new();
        if outcome.conflicts.is_empty() || winner == Winner::Theirs {
            let untold = outcome.conflicts.into_iter().filter(|it| !known.contains(it));
            let dropped: Vec<_> = untold.take(20).map(|it| format!("dropped {it}")).collect();
            self.notices.extend(dropped.into_iter().chain(outcome.notices));
            self.unsaved.set(outcome.done);
            overlaps = outcome.overlaps;
        } else {
            revert(outcome.done.iter(), &mut self.state);
            self.hold_back(&ours, &mut earlier, outcome.has_overflow);
            claimed = claims(&earlier, &self.state.lot);
            ours.iter().for_each(|operation| operation.apply(&mut self.state));
            self.unsaved.set(ours);
            self.conflicts = outcome.conflicts;
        }
        let claimed = claimed.into_iter().filter_map(|(tag, ids)| Some((tag, *ids.back()?)));
        self.interference.note_merge(overlaps, claimed);
    }

    /// Until a conflict is settled our work stays in view, so whatever of theirs it touches, or
    /// shares a name or a deal with, waits. So does a closing, which would keep it from being undone.
    fn hold_back(&mut self, ours: &[Operation], earlier: &mut Records, all_items: bool) {
        let mut held: HashSet<Key> = ours.iter().flat_map(Operation::keys).collect();
        let mut view = State::default();
        for key in &held {
            view.put(key, earlier.get(key).cloned().unwrap_or_else(|| self.state.get(key)));
        }
        let mut tags = apply_all(ours, &mut view);
        while !earlier.is_empty() {
            let count = self.waiting.len();
            earlier.retain(|key, old| {
                let theirs = self.state.get(key);
                let cars = || [Record::car(old), Record::car(&theirs)].into_iter().flatten();
                let trades =
                    || cars().filter_map(|car| Some(Key::Car(car.sale.as_ref()?.trade_id?)));
                let names = || cars().flat_map(|car| car.tags()).flatten();
                let is_tied = held.contains(key)
                    || key.kind() == Kind::Closing
                    || (all_items && matches!(key, Key::Item(_)))
                    || trades().any(|trade| held.contains(&trade))
                    || names().any(|tag| tags.contains(&tag));
                if is_tied {
                    held.extend(trades().chain([key.clone()]));
                    tags.extend(names());
                    self.waiting.insert(key.clone(), self.state.put(key, old.take()));
                }
                !is_tied
            });
            if self.waiting.len() == count {
                break;
            }
        }
    }
}

/// Returns the tag of each name that the operations' cars have had on the way.
fn apply_all(operations: &[Operation], state: &mut State) -> HashSet<u64> {
    let mut tags = HashSet::default();
    for operation in operations {
        operation.apply(state);
        let cars = operation.keys().filter_map(|key| Record::car(&state.get(&key)).cloned());
        tags.extend(cars.flat_map(|car| car.tags()).flatten());
    }
    tags
}

/// A file only lists its items, so known ones keep their place and new ones go last.
fn differences(known: &State, stored: &State) -> Records {
    let mut order = known.inventory.next_order()..;
    let mut records = Records::default();
    for mut difference in known.differences(stored) {
        if let Some(Record::Item(item)) = &mut difference.new {
            let place = Record::item(&difference.old).map(|old| old.order);
            item.order = place.or_else(|| order.next()).unwrap_or_default();
        }
        records.insert(difference.key, difference.new);
    }
    records
}
