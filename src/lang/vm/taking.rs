//! Changing a value in place.
//!
//! A shared value is copied when it is changed, so `$a = ($a | append 1)` would copy the list on
//! every turn of a loop. Such an assignment therefore takes the value out of its target, changes it
//! in a register, and stores it back.
//!
//! There is one rule: **a value is taken only if no code can find its target empty.** The rule
//! holds if a failure puts the value back as it was. It also holds if no code that can read the
//! variable runs before the store. Otherwise the value stays where it is, and the first change
//! copies it.

use super::Machine;
use super::paths::Slots;
use super::places::VariableAddress;
use crate::error::Result;
use crate::lang::code::Code;
use crate::lang::instruction::{Guard, InPlaceChange};
use crate::lang::operand::Slot;
use crate::lang::value::{Value, path};
use std::mem;

/// A value that has been taken out of its variable, and must be put back after a failure.
pub struct TakenValue {
    variable: VariableAddress,
    slots: Slots,
    /// The stack index of the register that holds the value.
    register: usize,
    /// If the change grows the value, the value's extent before the change.
    pub extent: Option<usize>,
}

impl Machine {
    /// Empties `place`, so that the register `value` no longer shares its value with it. Does
    /// nothing unless both hold the very same value and the rule above allows it.
    pub(super) fn take(
        &mut self,
        code: &Code,
        base: usize,
        change: InPlaceChange,
        place: u32,
        value: Slot,
    ) {
        let (place, register) = (&code.tables.places[place as usize], base + value.index());
        let value = &self.stack[register];
        let slots = match self.locate(code, base, place) {
            Ok((slots, Some(held))) if path::is_same(held, value) => slots,
            _ => return,
        };
        let extent = match (change, value) {
            (InPlaceChange::Grows, Value::List(_))
            | (InPlaceChange::Grows | InPlaceChange::GrowsText, Value::Text(_)) => {
                Some(path::extent(value))
            }
            _ => None,
        };
        // Inside a transaction, a value that shrinks cannot be taken on these terms. A rollback
        // must restore the removed parts even after the change has succeeded.
        let can_put_back =
            extent.is_some() || (change == InPlaceChange::Shrinks && !self.journal.is_open());
        let variable = self.address(base, place.variable);
        if (can_put_back || !self.has_reader(variable, change))
            && self
                .variable(variable)
                .is_some_and(|whole| path::replace(whole, &slots, Value::Nothing).is_ok())
        {
            self.taken = can_put_back.then_some(TakenValue { variable, slots, register, extent });
        }
    }

    /// Whether any code can read the variable during the change, or after its failure.
    fn has_reader(&mut self, variable: VariableAddress, change: InPlaceChange) -> bool {
        // Streams are skipped, because a stream never catches the failure of an assignment.
        let catcher = self.guards.iter().rfind(|open| open.guard != Guard::Stream);
        match variable {
            // If the catching block is inside the variable's scope, the variable can still be read
            // after the failure.
            VariableAddress::Stack(place) => catcher.is_some_and(|open| open.register >= place),
            VariableAddress::Global(global) => {
                let goes_on = catcher.is_some() || !self.is_failure_final;
                goes_on
                    || (change == InPlaceChange::Calls
                        && self.definitions.is_read_by_procedures(global))
            }
        }
    }

    /// After a failure, puts any taken value back in its place, as it was before the change.
    pub(super) fn put_back(&mut self) -> Result<()> {
        let Some(TakenValue { variable, slots, register, extent }) = self.taken.take() else {
            return Ok(());
        };
        let mut value = mem::take(&mut self.stack[register]);
        extent.map_or(Ok(()), |extent| path::truncate(&mut value, extent))?;
        self.variable(variable).map_or(Ok(()), |whole| path::replace(whole, &slots, value))
    }
}
