//! Reading and assigning any variable or part of one, and letting go of its value meanwhile.

use super::Machine;
use super::journal::Undo;
use super::registers::{Registers, copy_within, put};
use crate::error::Result;
use crate::lang::code::{Code, Home, Place, Step};
use crate::lang::instruction::Change;
use crate::lang::operand::Slot;
use crate::lang::value::{Value, path};
use smallvec::SmallVec;
use std::mem;

/// For each step of a path, where the container keeps that part.
pub type Slots = SmallVec<[usize; 4]>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Address {
    Stack(usize),
    Global(u32),
}

/// A place that is empty while its value is changed, and must get it back after a failure.
pub struct Released {
    variable: Address,
    slots: Slots,
    /// The value's place on the stack.
    register: usize,
    /// Its extent before it grew.
    extent: Option<usize>,
}

impl Machine {
    pub(super) fn variable(&mut self, variable: Address) -> Option<&mut Value> {
        match variable {
            Address::Stack(place) => Some(&mut self.stack[place]),
            Address::Global(global) => self.global(global),
        }
    }

    fn address(&self, base: usize, variable: Home) -> Address {
        match variable {
            Home::Register(register) => Address::Stack(base + register.index()),
            Home::Global(global) => {
                Address::Global(self.definitions.meant_by(global).unwrap_or(global))
            }
        }
    }

    #[inline(always)]
    fn whole(&self, base: usize, place: &Place) -> Option<&Value> {
        match place.variable {
            Home::Register(register) => Some(&self.stack[base + register.index()]),
            Home::Global(global) => self.global_value(global),
        }
    }

    #[inline(always)]
    fn operand<'a>(&'a self, code: &'a Code, base: usize, slot: Slot) -> &'a Value {
        if slot.is_constant() {
            &code.constants[slot.index()]
        } else {
            &self.stack[base + slot.index()]
        }
    }

    #[inline(always)]
    fn slot_in(&self, code: &Code, base: usize, whole: &Value, step: &Step) -> Option<usize> {
        match step {
            Step::Field(field) => field.slot_in(whole),
            Step::Key(key) => path::slot(whole, self.operand(code, base, *key)),
        }
    }

    fn key(&self, code: &Code, base: usize, step: &Step) -> Value {
        match step {
            Step::Field(field) => field.name.clone().into(),
            Step::Key(key) => self.operand(code, base, *key).clone(),
        }
    }

    /// Follows the path, and tells `visit` each slot. Gives the part, if it is there.
    #[inline(always)]
    fn follow(
        &self,
        code: &Code,
        base: usize,
        place: &Place,
        mut visit: impl FnMut(usize),
    ) -> Option<&Value> {
        let mut inner = self.whole(base, place)?;
        for (step, _) in &place.steps {
            let slot = self.slot_in(code, base, inner, step)?;
            visit(slot);
            inner = path::part(inner, slot);
        }
        Some(inner)
    }

    #[inline(always)]
    pub(super) fn get_global(&mut self, base: usize, to: Slot, global: u32) -> Result<()> {
        let is_defined = copy_within(
            self,
            |this| this.global_value(global),
            |this| &mut this.stack[base + to.index()],
        );
        if is_defined { Ok(()) } else { Err(self.unknown_variable(global)) }
    }

    #[inline(always)]
    pub(super) fn load(&mut self, code: &Code, base: usize, to: Slot, place: u32) -> Result<()> {
        let place = &code.tables.places[place as usize];
        if !copy_within(
            self,
            |this| this.follow(code, base, place, |_| ()),
            |this| &mut this.stack[base + to.index()],
        ) {
            self.stack[base + to.index()] = self.work_out(code, base, place)?;
        }
        Ok(())
    }

    /// A table's column is made, and a part that is not there is an error.
    #[inline(never)]
    fn work_out(&self, code: &Code, base: usize, place: &Place) -> Result<Value> {
        let whole = self.defined(base, place)?.clone();
        let member = |inner: Value, (step, span): &(Step, _)| {
            path::member(&inner, &self.key(code, base, step)).map_err(|error| error.at(*span))
        };
        place.steps.iter().try_fold(whole, member)
    }

    fn defined(&self, base: usize, place: &Place) -> Result<&Value> {
        self.whole(base, place).ok_or_else(|| {
            let Home::Global(global) = place.variable else {
                unreachable!("a register always has a value")
            };
            self.unknown_variable(global).at(place.name)
        })
    }

    #[inline(never)]
    pub(super) fn store(
        &mut self,
        code: &Code,
        base: usize,
        place: u32,
        value: Slot,
    ) -> Result<()> {
        let place = &code.tables.places[place as usize];
        if let Value::Int(int) = *self.operand(code, base, value)
            && !self.journal.is_open()
            && self.released.is_none()
            && let Some(part) = self.unshared(code, base, place).filter(|part| part.is_plain())
        {
            put(part, || Value::Int(int));
            return Ok(());
        }
        // If this fails, a released value must still be in its register.
        self.assign(code, base, place, self.operand(code, base, value).clone())?;
        Registers::of(&mut self.stack, base, code).spend(value);
        Ok(())
    }

    /// The part, if nothing on the way to it is shared.
    #[inline(always)]
    fn unshared(&mut self, code: &Code, base: usize, place: &Place) -> Option<&mut Value> {
        let mut slots = Slots::new();
        self.follow(code, base, place, |slot| slots.push(slot))?;
        let whole = self.variable(self.address(base, place.variable))?;
        slots.iter().try_fold(whole, |inner, &slot| path::unshared_part(inner, slot))
    }

    #[inline(never)]
    fn assign(&mut self, code: &Code, base: usize, place: &Place, value: Value) -> Result<()> {
        let mut slots = Slots::new();
        let old = self.follow(code, base, place, |slot| slots.push(slot));
        let undo = match (old, &self.released) {
            _ if !self.journal.is_open() => None,
            (_, Some(Released { extent: Some(extent), .. })) => Some(Undo::Truncate(*extent)),
            (Some(old), _) => Some(Undo::Replace(old.clone())),
            // A record is about to gain a field.
            (None, _) => Some(Undo::Truncate(path::extent(path::part_at(
                self.defined(base, place)?,
                &slots,
            )))),
        };
        let mut keys = SmallVec::<[Value; 4]>::new();
        if old.is_none() {
            self.defined(base, place)?;
            keys.extend(place.steps.iter().map(|(step, _)| self.key(code, base, step)));
        }
        let variable = self.address(base, place.variable);
        match self.variable(variable) {
            Some(whole) if keys.is_empty() => path::replace(whole, &slots, value)?,
            Some(whole) => path::set(whole, &keys, value)?,
            None => {}
        }
        self.released = None;
        if let Some(undo) = undo {
            self.journal.note(variable, slots, undo);
            if self.journal.is_long() {
                self.keep_whole(variable);
            }
        }
        Ok(())
    }

    /// It does nothing unless a failure before the `Store` can be made good, or would go unseen.
    #[inline(never)]
    pub(super) fn release(
        &mut self,
        code: &Code,
        base: usize,
        change: Change,
        place: u32,
        value: Slot,
    ) {
        let place = &code.tables.places[place as usize];
        let (mut slots, register) = (Slots::new(), base + value.index());
        if !self
            .follow(code, base, place, |slot| slots.push(slot))
            .is_some_and(|held| path::is_same(held, &self.stack[register]))
        {
            return;
        }
        let variable = self.address(base, place.variable);
        let extent = match (change, &self.stack[register]) {
            (Change::Grows, value @ Value::List(_))
            | (Change::Grows | Change::GrowsText, value @ Value::Text(_)) => {
                Some(path::extent(value))
            }
            _ => None,
        };
        let can_restore =
            extent.is_some() || (change == Change::Shrinks && !self.journal.is_open());
        let is_unseen = match variable {
            Address::Stack(place) => self.guards.last().is_none_or(|open| open.register < place),
            Address::Global(global) => {
                let is_shared = self.definitions.namesakes(global).is_read_elsewhere
                    || self.definitions.is_any_shared;
                self.is_failure_final
                    && self.guards.is_empty()
                    && !(change == Change::Calls && is_shared)
            }
        };
        if (can_restore || is_unseen)
            && self
                .variable(variable)
                .is_some_and(|whole| path::replace(whole, &slots, Value::Nothing).is_ok())
        {
            self.released = can_restore.then_some(Released { variable, slots, register, extent });
        }
    }

    /// After a failure, gives a released place its value as it was.
    pub(super) fn restore(&mut self) -> Result<()> {
        let Some(Released { variable, slots, register, extent }) = self.released.take() else {
            return Ok(());
        };
        let mut value = mem::take(&mut self.stack[register]);
        extent.map_or(Ok(()), |extent| path::truncate(&mut value, extent))?;
        self.variable(variable).map_or(Ok(()), |whole| path::replace(whole, &slots, value))
    }
}
