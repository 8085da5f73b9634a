//! Reading a file of an earlier format as if it were current.

use crate::store::Receipt;
use crate::text;
use serde::{Deserialize, Serialize};

/// The ways in which reading an earlier format differs from reading the current one.
pub struct Allowances {
    /// Whether the file may lack the table that marks its end.
    pub has_no_end: bool,
    /// The seed for the ids of cars that were typed in without one. With `None`, such an id comes
    /// from the car's VIN or title alone.
    pub id_seed: Option<u64>,
}

/// The step at index N brings format N + 1 to the next.
const STEPS: [fn(&mut Allowances); super::VERSION as usize - 1] = [
    // Unsaved work of format 1 refers to hand-typed cars by ids derived from the VIN alone.
    |file| file.id_seed = None,
    |file| file.has_no_end = true,
    // Each record is given its ids as it is read; see `parties`.
    |_| {},
];

pub fn allowances(version: i64, receipt: Option<Receipt>) -> Allowances {
    let latest = receipt.map(|receipt| receipt.to_string()).unwrap_or_default();
    let mut allowances =
        Allowances { has_no_end: false, id_seed: Some(text::stable_hash(latest.bytes())) };
    STEPS[version as usize - 1..].iter().for_each(|step| step(&mut allowances));
    allowances
}

/// The receipts that format 1 listed at the top of the file. They are kept because unsaved work of
/// that format may still ask for them.
#[derive(Clone, Serialize, Deserialize)]
pub struct RecentSaves(String);

impl RecentSaves {
    pub fn include(&self, receipt: Receipt) -> bool {
        self.0.contains(&receipt.to_string())
    }
}
