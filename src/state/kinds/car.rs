use super::{claims, deals};
use crate::domain::lot::{self, Car, Lot, Money};
use crate::record::{Fields, Id, Versions, Winner};
use crate::state::history::{ADDED, REMOVED, Recorder};
use crate::state::kind::{Collection, RecordKind, merge_by_field};
use crate::state::meeting::{Breach, Meeting};
use crate::state::{Entry, Key, Keying, State};

impl Entry {
    #[inline]
    pub fn car(id: Id, car: Option<Car>) -> Self {
        Self::new(id, car)
    }
}

impl RecordKind for Car {
    type Key = Id;

    const NAME: &str = "car";
    const TABLE: &str = "cars";
    const KEYING: Keying = Keying::Id;
    const SINCE: i64 = 1;
    const TAGS: &[&str] = &["vin_tag", "stock_tag"];

    /// For a car that someone typed into the file. Unsaved work in format 1 may name such a car.
    fn key(&self, state: &State, salt: Option<u64>) -> Id {
        let tag = self.vin.map_or_else(|| lot::tag(&self.title()), |vin| lot::tag(vin.as_str()));
        let mut id = Id::new(match salt {
            Some(salt) => 1 << 64 | u128::from(crate::dice::scramble(tag ^ salt)),
            None => (tag & !0xFF).into(),
        });
        while state.lot.get(id).is_some() {
            id = id.next();
        }
        id
    }

    fn title(&self) -> String {
        Self::title(self)
    }

    fn describe(before: Option<&Self>, after: Option<&Self>) -> String {
        let verb = match (before, after) {
            (None, _) => "added",
            (_, None) => "removed",
            (Some(old), Some(new)) if old.sale.is_none() && new.sale.is_some() => "sold",
            _ => "changed",
        };
        format!("{verb} {}", after.or(before).map(Self::title).unwrap_or_default())
    }

    fn tidy(self) -> Option<Self> {
        Some(Self { price: self.price.and_then(Money::asked), ..self })
    }

    fn merge(versions: Versions<Option<&Self>>, winner: Winner) -> Result<Option<Self>, String> {
        let mut merged = merge_by_field(versions, winner)?;
        if let Some(car) = &mut merged {
            deals::mind_hold(versions, car, winner)?;
        }
        Ok(merged)
    }

    fn tags(&self) -> [Option<u64>; 2] {
        Self::tags(self)
    }

    fn partners(&self, &id: &Id, state: &State) -> Vec<Key> {
        deals::partners(id, self, &state.lot).into_iter().map(Key::Car).collect()
    }

    fn is_twin_of(&self, theirs: &Self) -> bool {
        self.is_same_as(theirs)
    }

    fn is_usurped(id: &Id, base: &Self, theirs: &Self) -> bool {
        id.is_reusable() && base.is_another_vehicle_than(theirs)
    }

    fn verify(state: &State, &id: &Id, _: Option<&Self>) -> Result<(), String> {
        let Some(car) = state.lot.get(id) else { return Ok(()) };
        state.lot.check_vin_is_free(Some(id), car).map_err(|error| error.to_string())
    }

    fn breaches(meeting: &Meeting) -> Vec<Breach> {
        let rules = [deals::split_deals, claims::renumber, claims::breaches];
        let mut breaches = Vec::new();
        for (stage, rule) in rules.into_iter().enumerate() {
            breaches.extend(rule(meeting).into_iter().map(|breach| Breach { stage, ..breach }));
        }
        breaches
    }

    fn record(&id: &Id, [before, after]: [Option<&Self>; 2], history: &mut Recorder) {
        let car = Some((id, after.or(before).and_then(Self::handle).unwrap_or_default()));
        let Some(after) = after else {
            let details = before.map(|car| car.all_facts().summary());
            return history.add(car, REMOVED.into(), details, None);
        };
        // What was done with a car before its first save has rows of its own all the same.
        let arrived;
        let before = match before {
            Some(before) => before,
            None => {
                arrived = after.as_it_arrived();
                history.add(car, ADDED.into(), None, Some(arrived.all_facts().summary()));
                &arrived
            }
        };
        if before != after {
            for change in before.all_facts().differences(after.all_facts()) {
                // An imported column may have any name.
                let is_taken = [ADDED, REMOVED].contains(&change.name.as_str());
                let field = if is_taken { change.key } else { change.name };
                history.add(car, field, change.old, change.new);
            }
        }
    }
}

impl Collection<Car> for Lot {
    fn record(&self, &id: &Id) -> Option<&Car> {
        self.get(id)
    }

    #[inline]
    fn replace(&mut self, &id: &Id, car: Option<Car>) -> Option<Car> {
        self.put(id, car)
    }

    fn listed(&self) -> Vec<Id> {
        let mut ids: Vec<_> = self.sorted().into_iter().map(|(id, _)| id).collect();
        ids.extend(self.sold().into_iter().map(|(id, ..)| id));
        ids
    }

    fn with_tag(&self, tag: u64) -> Vec<Id> {
        self.tagged(tag).map(|(id, _)| id).collect()
    }
}
