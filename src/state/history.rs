//! The rows that say who changed what, and when.

use crate::record::Id;
use ecow::EcoString;

/// The `field` of the row for a whole car.
pub const ADDED: &str = "added";
pub const REMOVED: &str = "removed";

/// Whom a save is put down to.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Stamp {
    /// `2026-06-01 14:05:09`, by the clock of whoever saved.
    pub when: EcoString,
    pub who: EcoString,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Event {
    pub stamp: Stamp,
    /// The car, and what it was called then; none for a setting.
    pub car: Option<(Id, EcoString)>,
    pub field: EcoString,
    pub old: Option<EcoString>,
    pub new: Option<EcoString>,
}

/// Adds the rows of one save.
pub struct Recorder<'a> {
    pub stamp: &'a Stamp,
    pub events: &'a mut Vec<Event>,
}

impl Recorder<'_> {
    pub fn add(
        &mut self,
        car: Option<(Id, &str)>,
        field: EcoString,
        old: Option<EcoString>,
        new: Option<EcoString>,
    ) {
        let car = car.map(|(id, name)| (id, name.into()));
        self.events.push(Event { stamp: self.stamp.clone(), car, field, old, new });
    }
}
