//! Making fewer operations that do the same. A log then grows with how much was changed, not how
//! often, and what was undone cannot clash with anything.

use super::operation::{Subject, revert};
use super::{Kind, Operation, State};
use crate::domain::Id;
use crate::domain::lot::{Car, CarChange, CarOperation};
use foldhash::{HashMap, HashSet};
use std::rc::Rc;

/// Tells when a log has doubled since it was last folded.
#[derive(Debug, Default)]
pub struct Growth {
    folded: usize,
}

impl Growth {
    /// Of the operations from `floor` up to `length`.
    pub fn is_due(&mut self, floor: usize, length: usize) -> bool {
        self.folded = self.folded.min(length);
        length - floor > 4096 + 2 * self.folded.saturating_sub(floor)
    }

    pub fn note_fold(&mut self, length: usize) {
        self.folded = length;
    }
}

/// Folds the operations from `floor` on.
///
/// Nothing passes the closing or reopening of a month, on which it depends whether it is allowed.
#[cold]
pub fn fold(operations: &mut Vec<Operation>, floor: usize) {
    let is_closing =
        |it: &Operation| matches!(it, Operation::Put(put) if put.key.kind() == Kind::Closing);
    let first =
        operations[floor..].iter().position(is_closing).map_or(operations.len(), |it| floor + it);
    // Where each run between them starts.
    let mut starts = vec![floor];
    for operation in operations.split_off(first) {
        if !is_closing(&operation) {
            operations.push(operation);
            continue;
        }
        let start = starts[starts.len() - 1];
        fold_run(operations, start);
        if start > floor
            && operations.len() == start
            && operations[start - 1].reversed() == operation
        {
            operations.pop();
            starts.pop();
        } else if !operation.is_none() {
            operations.push(operation);
            starts.push(operations.len());
        }
    }
    fold_run(operations, starts[starts.len() - 1]);
}

fn fold_run(operations: &mut Vec<Operation>, floor: usize) {
    replace_returns(operations, floor);
    let mut folder = Folder { is_live: vec![true; operations.len()], ..Folder::default() };
    drop_passing_cars(&mut operations[floor..], &mut folder.is_live[floor..]);
    drop_round_trips(&operations[floor..], &mut folder.is_live[floor..]);
    for index in floor..operations.len() {
        let (earlier, later) = operations.split_at_mut(index);
        match barrier_of(&later[0]) {
            _ if !folder.is_live[index] || later[0].is_none() => folder.is_live[index] = false,
            (lane, true) => folder.ordered(earlier, &later[0], lane),
            (lane, false) => folder.unordered(earlier, &later[0], lane),
        }
    }
    let mut is_live = folder.is_live.into_iter();
    operations.retain(|_| is_live.next() == Some(true));
}

/// A removal may stand for earlier changes to its car too. If `undo` brings the car straight back,
/// those changes are what is left.
fn replace_returns(operations: &mut Vec<Operation>, floor: usize) {
    let mut latest: Option<(usize, &CarOperation)> = None;
    let mut replacements = HashMap::default();
    for (index, operation) in operations.iter().enumerate().skip(floor) {
        let Operation::Car(next) = operation else { continue };
        if let Some((place, first)) = latest.replace((index, next))
            && let (CarChange::Remove(old), CarChange::Add(new)) = (&first.change, &next.change)
            && first.id == next.id
            && (!first.is_reversal && next.is_reversal && old.sale == new.sale)
        {
            let changes = CarChange::between(old, new).into_iter();
            let mut changes: Vec<_> = changes.map(|change| change.restoring(next.id)).collect();
            // Nothing must stand between the others and their own undoing.
            changes.sort_by_key(|change| !change.is_ordered());
            replacements.extend([(place, Vec::new()), (index, changes)]);
        }
    }
    if !replacements.is_empty() {
        for (index, operation) in (floor..).zip(operations.split_off(floor)) {
            match replacements.remove(&index) {
                Some(changes) => operations.extend(changes.into_iter().map(Operation::from)),
                None => operations.push(operation),
            }
        }
    }
}

/// What was done to a car before its removal no longer matters, unless it involved a trade-in. So the
/// removal comes first, and a car that came and went was never there.
fn drop_passing_cars(operations: &mut [Operation], is_live: &mut [bool]) {
    // Going backwards, the places of those of each car that is removed later.
    let mut removed: HashMap<Id, Vec<usize>> = HashMap::default();
    // Those that `undo` brings back for good.
    let mut returning = HashSet::default();
    for (index, operation) in operations.iter().enumerate().rev() {
        let Operation::Car(operation) = operation else { continue };
        match &operation.change {
            CarChange::Remove(_) if returning.contains(&operation.id) => {}
            CarChange::Remove(_) => drop(removed.insert(operation.id, vec![index])),
            CarChange::Add(_) if operation.is_reversal && !removed.contains_key(&operation.id) => {
                returning.insert(operation.id);
            }
            CarChange::Add(_) => {
                let later = removed.remove(&operation.id).into_iter();
                later.flatten().flat_map(|later| [index, later]).for_each(|it| is_live[it] = false);
            }
            _ if operation.ids().nth(1).is_some() => {
                operation.ids().for_each(|id| drop(removed.remove(&id)));
            }
            _ => removed.get_mut(&operation.id).into_iter().for_each(|later| later.push(index)),
        }
    }
    for (id, places) in removed.into_iter().filter(|(_, places)| places.len() > 1) {
        let mut earlier = State::default();
        revert(places.iter().rev().map(|&place| &operations[place]), &mut earlier);
        let (Some(car), Operation::Car(removal)) = (earlier.lot.shared(id), &operations[places[0]])
        else {
            continue;
        };
        let removal = CarOperation { change: CarChange::Remove(car.clone()), ..*removal };
        let (&first, later) = places.split_last().unwrap_or((&0, &[]));
        operations[first] = removal.into();
        later.iter().for_each(|&place| is_live[place] = false);
    }
}

/// A car that was removed, and that `undo` has made just as it was, has not changed.
fn drop_round_trips(operations: &[Operation], is_live: &mut [bool]) {
    let mut trips: HashMap<Id, (&Rc<Car>, Vec<usize>)> = HashMap::default();
    let mut later = State::default();
    for (index, operation) in operations.iter().enumerate() {
        let (Operation::Car(operation), true) = (operation, is_live[index]) else { continue };
        let id = operation.id;
        if operation.ids().nth(1).is_some() {
            operation.ids().for_each(|id| drop(trips.remove(&id)));
        } else if let Some((car, places)) = trips.get_mut(&id) {
            operation.apply(&mut later.lot);
            places.push(index);
            if later.lot.shared(id) == Some(car) {
                places.iter().for_each(|&place| is_live[place] = false);
                trips.remove(&id);
            }
        } else if let (CarChange::Remove(car), false) = (&operation.change, operation.is_reversal) {
            later.lot.put(id, None);
            trips.insert(id, (car, vec![index]));
        }
    }
}

/// Which of the lot, the inventory and the rest an operation is about, and whether others about the
/// same may not be moved past it.
fn barrier_of(operation: &Operation) -> (usize, bool) {
    match operation {
        Operation::Car(operation) => (0, operation.is_ordered()),
        Operation::Gift(_) => (1, true),
        Operation::Recount(_) => (1, false),
        Operation::Put(_) => (2, false),
    }
}

/// Each list has the places of live operations, in order.
#[derive(Default)]
struct Folder {
    is_live: Vec<bool>,
    barriers: [Vec<usize>; 3],
    by_subject: HashMap<Subject, smallvec::SmallVec<[usize; 2]>>,
    /// How many of `by_subject` are about each car.
    uses: HashMap<Id, usize>,
    /// For each of those cars, the barriers that are about it. Some may have ceased to be live.
    fences: HashMap<Id, Vec<usize>>,
}

impl Folder {
    /// It can only join the barrier before it, as `undo` makes it do.
    fn ordered(&mut self, earlier: &mut [Operation], next: &Operation, lane: usize) {
        let index = earlier.len();
        let Some(&last) = self.barriers[lane].last() else {
            return self.raise(index, next, lane);
        };
        let is_reversal = match (&earlier[last], next) {
            (Operation::Car(first), Operation::Car(next)) => {
                // A new car must stay known as new, in case its leaving is undone.
                let is_used = |(id, _)| {
                    first.is_reversal == next.is_reversal
                        || self.uses.get(&id).is_some_and(|&it| it > 0)
                };
                first.id == next.id
                    && first.reversed().change == next.change
                    && !first.arrival().is_some_and(is_used)
            }
            (first, next) => first.reversed() == *next,
        };
        if !is_reversal && !absorb(&mut earlier[last], next) {
            return self.raise(index, next, lane);
        }
        self.is_live[index] = false;
        if is_reversal || earlier[last].is_none() {
            self.is_live[last] = false;
            self.barriers[lane].pop();
        }
    }

    fn raise(&mut self, index: usize, barrier: &Operation, lane: usize) {
        self.barriers[lane].push(index);
        if let Operation::Car(operation) = barrier {
            for id in operation.ids().filter(|id| self.uses.contains_key(id)) {
                self.fences.entry(id).or_default().push(index);
            }
        }
    }

    /// The latest barrier that it may not pass. Those about other cars are nothing to it.
    fn barrier_for(&mut self, operation: &Operation, lane: usize) -> Option<usize> {
        let Operation::Car(operation) = operation else {
            return self.barriers[lane].last().copied();
        };
        let fences = self.fences.get_mut(&operation.id)?;
        while fences.pop_if(|fence| !self.is_live[*fence]).is_some() {}
        fences.last().copied()
    }

    fn unordered(&mut self, earlier: &mut [Operation], next: &Operation, lane: usize) {
        let index = earlier.len();
        let barrier = self.barrier_for(next, lane);
        let same = self.by_subject.entry(next.subject()).or_default();
        let before = same.len();
        match same.last().filter(|&&last| Some(last) > barrier) {
            Some(&last) if absorb(&mut earlier[last], next) => {
                self.is_live[index] = false;
                if earlier[last].is_none() {
                    self.is_live[last] = false;
                    same.pop();
                }
            }
            _ => same.push(index),
        }
        if let Operation::Car(operation) = next {
            let uses = self.uses.entry(operation.id).or_default();
            *uses = *uses + same.len() - before;
        }
    }
}

pub fn absorb(first: &mut Operation, next: &Operation) -> bool {
    match (first, next) {
        (Operation::Car(first), Operation::Car(next)) => return first.absorb(next),
        (Operation::Recount(first), Operation::Recount(next)) => {
            Rc::make_mut(first).change.new.clone_from(&next.change.new);
        }
        (Operation::Put(first), Operation::Put(next)) => {
            Rc::make_mut(first).change.new.clone_from(&next.change.new);
        }
        _ => return false,
    }
    true
}
