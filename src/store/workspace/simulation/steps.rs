//! What `undo` and `redo` may do.

use super::snapshot::{COUNT, Changes, SALE, Snapshot};
use crate::state::Travel;

struct Step {
    changes: Changes,
    /// The VINs of the cars that it would put back in stock.
    returning: Vec<String>,
    /// Whether someone else's change has arrived since, and whether one touches the same thing.
    has_company: bool,
    is_built_on: bool,
}

#[derive(Default)]
pub struct Steps([Vec<Step>; 2]);

impl Steps {
    pub fn record(&mut self, changes: Changes, before: &Snapshot) {
        self.0[Travel::Redo as usize].clear();
        self.push(Travel::Undo, changes, before);
    }

    fn push(&mut self, travel: Travel, changes: Changes, before: &Snapshot) {
        let is_sale = |((_, field), values): &(&(_, String), &[Option<String>; 2])| {
            field == SALE && values[0].is_none()
        };
        let sold = changes.iter().filter(is_sale);
        let returning =
            sold.filter_map(|((car, _), _)| before.get(car)?.get("vin").cloned()).collect();
        let step = Step { changes, returning, has_company: false, is_built_on: false };
        self.0[travel as usize].push(step);
    }

    /// `news` is what others changed; `has_clashed`, whether a winner had to be picked.
    pub fn meet(&mut self, news: &Changes, has_clashed: bool) {
        for step in self.0.iter_mut().flatten() {
            step.has_company |= has_clashed || !news.is_empty();
            step.is_built_on |= news.iter().any(|(place, [_, new])| {
                let takes_vin = place.1 == "vin"
                    && new.as_ref().is_some_and(|vin| step.returning.contains(vin))
                    && !step.changes.keys().any(|(car, _)| *car == place.0);
                takes_vin || (place.1 != COUNT && step.changes.contains_key(place))
            });
        }
    }

    pub fn travelled(&mut self, travel: Travel, changes: Changes, before: &Snapshot) {
        let step = self.0[travel as usize].pop().expect("there was no such step");
        assert!(!step.is_built_on, "someone else had built on it");
        let number = |count: &Option<String>| {
            count.as_ref().map_or(0, |count| count.parse::<i64>().unwrap())
        };
        assert!(step.changes.keys().eq(changes.keys()), "{:?} for {:?}", changes, step.changes);
        for ((place, [old, new]), [from, to]) in step.changes.iter().zip(changes.values()) {
            match place.1 == COUNT {
                true => assert_eq!(number(new) - number(old), number(from) - number(to)),
                false => assert_eq!([new, old], [from, to]),
            }
        }
        self.push(travel.reversed(), changes, before);
    }

    /// Returns whether there was a step to take.
    pub fn stopped(&mut self, travel: Travel, is_for_good: bool) -> bool {
        let steps = &mut self.0[travel as usize];
        let Some(step) = steps.last() else { return false };
        assert!(step.has_company, "nothing stood in its way");
        if is_for_good {
            steps.clear();
        }
        true
    }
}
