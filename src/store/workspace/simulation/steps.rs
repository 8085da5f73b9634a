//! What `undo` and `redo` may do.

use super::snapshot::{COUNT, FieldChanges, SALE, Snapshot};
use crate::state::Travel;

struct ModelStep {
    changes: FieldChanges,
    /// The VINs that it would put back in stock.
    returning: Vec<String>,
    /// Whether someone else's change has arrived since, and whether one touches the same thing.
    has_company: bool,
    is_built_on: bool,
    /// Whether someone else has since given one of `returning` to another car.
    has_lost_a_vin: bool,
}

#[derive(Default)]
pub struct ModelSteps([Vec<ModelStep>; 2]);

impl ModelSteps {
    pub fn record(&mut self, changes: FieldChanges, before: &Snapshot) {
        self.0[Travel::Redo as usize].clear();
        self.push(Travel::Undo, changes, before);
    }

    fn push(&mut self, travel: Travel, changes: FieldChanges, before: &Snapshot) {
        let mut returning = Vec::new();
        for ((car, field), [old, _]) in &changes {
            let Some(record) = before.get(car) else { continue };
            let was_in_stock = !record.contains_key(SALE);
            if was_in_stock && (field == SALE || (field == "vin" && old.is_some())) {
                returning.extend(record.get("vin").cloned());
            }
        }
        let step = ModelStep {
            changes,
            returning,
            has_company: false,
            is_built_on: false,
            has_lost_a_vin: false,
        };
        self.0[travel as usize].push(step);
    }

    /// `news` is what others changed; `has_clashed`, whether a winner had to be picked.
    pub fn meet(&mut self, news: &FieldChanges, has_clashed: bool) {
        for step in self.0.iter_mut().flatten() {
            step.has_company |= has_clashed || !news.is_empty();
            for (place, [_, new]) in news {
                let (subject, field) = place;
                step.is_built_on |= field != COUNT && step.changes.contains_key(place);
                step.has_lost_a_vin |= field == "vin"
                    && new.as_ref().is_some_and(|vin| step.returning.contains(vin))
                    && !step.changes.keys().any(|(car, _)| car == subject);
            }
        }
    }

    pub fn next_has_lost_a_vin(&self, travel: Travel) -> bool {
        self.0[travel as usize].last().is_some_and(|step| step.has_lost_a_vin)
    }

    pub fn travelled(&mut self, travel: Travel, changes: FieldChanges, before: &Snapshot) {
        let step = self.0[travel as usize].pop().expect("there was no such step");
        assert!(!step.is_built_on, "someone else had built on it");
        assert!(!step.has_lost_a_vin, "someone else had taken its VIN");
        let number = |count: &Option<String>| {
            count.as_ref().map_or(0, |count| count.parse::<i64>().unwrap())
        };
        assert!(step.changes.keys().eq(changes.keys()), "{:?} for {:?}", changes, step.changes);
        for ((place, [old, new]), [from, to]) in step.changes.iter().zip(changes.values()) {
            if place.1 == COUNT {
                assert_eq!(number(new) - number(old), number(from) - number(to));
            } else {
                assert_eq!([new, old], [from, to]);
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
