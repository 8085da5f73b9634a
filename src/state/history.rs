//! The rows that say who changed what, and when.

use super::{Key, RecordDifference, StoredRecord};
use crate::domain::lot::{Car, Lot};
use crate::domain::{Facts, Id};
use ecow::{EcoString, eco_format};

/// The `field` of the row that records a new car. `REMOVED` is the same for a removed car.
pub const ADDED: &str = "added";
pub const REMOVED: &str = "removed";
/// The `field`s of the rows that give a car a VIN or a stock number, or take one away.
pub const NAMING: [&str; 4] = [ADDED, REMOVED, "vin", "stock"];

/// Who made a save, and when.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Stamp {
    /// `2026-06-01 14:05:09`, by the clock of whoever saved.
    pub when: EcoString,
    pub who: EcoString,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct HistoryEvent {
    pub stamp: Stamp,
    /// The car's id, and its VIN or stock number at the time. `None` if the row is not about a car.
    pub car: Option<(Id, EcoString)>,
    pub field: EcoString,
    pub old: Option<EcoString>,
    pub new: Option<EcoString>,
}

/// Which rows to read.
#[derive(Clone, Copy)]
pub enum HistoryFilter<'a> {
    All,
    /// The rows whose `field` is in `NAMING`.
    Naming,
    /// The rows about these cars. The ids must be sorted.
    Of(&'a [Id]),
}

impl HistoryFilter<'_> {
    pub fn include(self, event: &HistoryEvent) -> bool {
        match self {
            Self::All => true,
            Self::Naming => NAMING.contains(&event.field.as_str()),
            Self::Of(ids) => {
                event.car.as_ref().is_some_and(|(id, _)| ids.binary_search(id).is_ok())
            }
        }
    }
}

impl RecordDifference {
    /// The history rows that saving this difference adds. `lot` must already include the change.
    pub fn events(&self, stamp: &Stamp, lot: &Lot) -> Vec<HistoryEvent> {
        let (car, changes) = match (&self.key, self.new.as_ref().or(self.old.as_ref())) {
            (&Key::Car(id), Some(StoredRecord::Car(car))) => {
                let [old, new] =
                    [&self.old, &self.new].map(|it| StoredRecord::car(it).map(|car| &**car));
                (Some((id, car.handle().unwrap_or_default().into())), car_changes(old, new))
            }
            (_, Some(StoredRecord::Dealer(dealer))) => {
                let place =
                    dealer.location.known().map(|name| format!(" at {name}")).unwrap_or_default();
                (None, self.field_changes("dealer", "location", &place))
            }
            (_, Some(StoredRecord::Customer(customer))) if self.is_noteworthy() => {
                let whose = format!(" of {}", customer.title());
                let mut changes = self.field_changes("customer", "joined_to", &whose);
                let [old, new] =
                    [&self.old, &self.new].map(|it| StoredRecord::customer(it)?.joined_to);
                let [old, new] = [old, new].map(|it| Some(lot.customers.get(it?)?.title().into()));
                changes.extend(
                    (old != new).then(|| (eco_format!("customer joined_to{whose}"), old, new)),
                );
                (None, changes)
            }
            (_, Some(StoredRecord::Closing(_))) => {
                let [old, new] = [&self.old, &self.new]
                    .map(|it| it.as_ref().map(|_| self.key.to_string().into()));
                (None, vec![("closed month".into(), old, new)])
            }
            _ => return Vec::new(),
        };
        let event = |(field, old, new)| HistoryEvent {
            stamp: stamp.clone(),
            car: car.clone(),
            field,
            old,
            new,
        };
        changes.into_iter().map(event).collect()
    }

    /// One change for each field that differs, except the field named `key`. Each is labelled with
    /// `kind`, the field and `which`, as in `dealer tax_rate at North`.
    fn field_changes(&self, kind: &str, key: &str, which: &str) -> Vec<FieldChange> {
        let [old, new] = [&self.old, &self.new]
            .map(|it| it.as_ref().map_or_else(Facts::default, StoredRecord::facts));
        let changes = old.differences(new).into_iter().filter(|change| change.name != key);
        changes.map(|it| (eco_format!("{kind} {}{which}", it.name), it.old, it.new)).collect()
    }
}

type FieldChange = (EcoString, Option<EcoString>, Option<EcoString>);

fn car_changes(old: Option<&Car>, new: Option<&Car>) -> Vec<FieldChange> {
    let Some(new) = new else {
        return vec![(REMOVED.into(), old.map(|car| car.facts().summary()), None)];
    };
    let mut changes = Vec::new();
    // Changes made to a car before its first save still get their own rows, after the `added` row.
    let arrived;
    let old = match old {
        Some(old) => old,
        None => {
            arrived = new.as_it_arrived();
            changes.push((ADDED.into(), None, Some(arrived.facts().summary())));
            &arrived
        }
    };
    if old != new {
        for change in old.facts().differences(new.facts()) {
            // An imported column may itself be called `added` or `removed`, so use its full key
            // then.
            let is_taken = [ADDED, REMOVED].contains(&change.name.as_str());
            changes.push((if is_taken { change.key } else { change.name }, change.old, change.new));
        }
    }
    changes
}
