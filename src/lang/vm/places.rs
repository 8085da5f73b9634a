//! Reading and assigning a variable, or a part of a variable.

use super::Machine;
use super::paths::{self, PathKey, Slots};
use super::registers::Registers;
use crate::error::Result;
use crate::lang::code::{Code, Home, Place};
use crate::lang::operand::Slot;
use crate::lang::value::{Value, path};
use smallvec::SmallVec;

/// Identifies a variable independently of the frame that uses it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum VariableAddress {
    Stack(usize),
    Global(u32),
}

impl Machine {
    pub(super) fn variable(&mut self, variable: VariableAddress) -> Option<&mut Value> {
        match variable {
            VariableAddress::Stack(place) => Some(&mut self.stack[place]),
            VariableAddress::Global(global) => self.global(global),
        }
    }

    pub(super) fn address(&self, base: usize, variable: Home) -> VariableAddress {
        match variable {
            Home::Register(register) => VariableAddress::Stack(base + register.index()),
            Home::Global(global) => {
                VariableAddress::Global(self.definitions.meant_by(global).unwrap_or(global))
            }
        }
    }

    /// The value of the whole variable that `place` is part of.
    pub(super) fn whole(&self, base: usize, place: &Place) -> Result<&Value> {
        match place.variable {
            Home::Register(register) => Ok(&self.stack[base + register.index()]),
            Home::Global(global) => self
                .global_value(global)
                .ok_or_else(|| self.unknown_variable(global).at(place.name)),
        }
    }

    fn operand<'a>(&'a self, code: &'a Code, base: usize, slot: Slot) -> &'a Value {
        if slot.is_constant() {
            &code.constants[slot.index()]
        } else {
            &self.stack[base + slot.index()]
        }
    }

    fn keys<'a>(
        &'a self,
        code: &'a Code,
        base: usize,
        place: &'a Place,
    ) -> impl Iterator<Item = PathKey<'a>> {
        place
            .steps
            .iter()
            .map(move |&step| PathKey::of(step, code, |slot| self.operand(code, base, slot)))
    }

    /// Follows the path of `place`. Returns the slots of the steps that exist, and the part itself
    /// if the whole path exists.
    pub(super) fn locate(
        &self,
        code: &Code,
        base: usize,
        place: &Place,
    ) -> Result<(Slots, Option<&Value>)> {
        let mut slots = Slots::new();
        let part = paths::walk(self.whole(base, place)?, self.keys(code, base, place), |slot| {
            slots.push(slot)
        });
        Ok((slots, part))
    }

    pub(super) fn get_global(&mut self, base: usize, to: Slot, global: u32) -> Result<()> {
        let value = self.global_value(global).ok_or_else(|| self.unknown_variable(global))?;
        self.stack[base + to.index()] = value.clone();
        Ok(())
    }

    pub(super) fn load(&mut self, code: &Code, base: usize, to: Slot, place: u32) -> Result<()> {
        let place = &code.tables.places[place as usize];
        if !self.mode.is_plain
            && let (_, Some(part)) = self.locate(code, base, place)?
        {
            self.stack[base + to.index()] = part.clone();
            return Ok(());
        }
        // Take the general way, which builds a table's column and reports a missing part.
        let mut part = self.whole(base, place)?.clone();
        for (key, span) in self.keys(code, base, place).zip(&place.spans) {
            part = path::member(&part, &key.value()).map_err(|error| error.at(*span))?;
        }
        self.stack[base + to.index()] = part;
        Ok(())
    }

    pub(super) fn store(&mut self, code: &Code, base: usize, place: u32, from: Slot) -> Result<()> {
        let place = &code.tables.places[place as usize];
        let variable = self.address(base, place.variable);
        let (slots, old) = self.locate(code, base, place)?;
        let is_there = old.is_some() && !self.mode.is_plain;
        let undo = match (old, self.taken.as_ref().and_then(|taken| taken.extent)) {
            _ if !self.journal.is_open() || self.mode.is_plain => None,
            (_, Some(extent)) => Some(Undo::Truncate(extent)),
            (Some(old), _) => Some(Undo::Replace(old.clone())),
            // A record is about to gain a field.
            (None, _) => {
                Some(Undo::Truncate(path::extent(path::part_at(self.whole(base, place)?, &slots))))
            }
        };
        let keys: SmallVec<[Value; 4]> = if is_there {
            SmallVec::new()
        } else {
            self.keys(code, base, place).map(PathKey::value).collect()
        };
        // Clone the value instead of moving it. If the assignment fails, `put_back` must still find
        // a taken value in its register.
        let value = self.operand(code, base, from).clone();
        if self.mode.is_plain {
            self.keep_whole(variable);
        }
        match self.variable(variable) {
            Some(whole) if is_there => path::replace(whole, &slots, value)?,
            Some(whole) => path::set(whole, &keys, value)?,
            None => {}
        }
        self.taken = None;
        if let Some(undo) = undo {
            self.journal.note(variable, slots, undo);
            if self.journal.is_long() {
                self.keep_whole(variable);
            }
        }
        Registers::of(&mut self.stack, base, code).spend(from);
        Ok(())
    }
}

pub enum Undo {
    Replace(Value),
    /// Cuts a value that grew back to this extent. Keeping the old value instead would force a copy
    /// each time that it grows.
    Truncate(usize),
}
