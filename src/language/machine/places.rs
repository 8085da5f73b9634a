//! Assigning to any place, and changing a value that came from one without copying it.

use super::registers::{Registers, put};
use super::{Frame, Machine};
use crate::error::Result;
use crate::language::code::{Call, Growth, Place, Slot, Step, Variable};
use crate::language::definitions::Global;
use crate::language::value::{Value, ops, path};
use crate::language::{Arguments, Body};
use smallvec::SmallVec;
use std::mem;

/// For each step of a path, where the container keeps that part.
type Slots = SmallVec<[usize; 4]>;

impl Machine {
    #[inline]
    fn variable(&mut self, frame: &Frame, variable: Variable) -> Option<&mut Value> {
        match variable {
            Variable::Register(register) => Some(&mut self.stack[frame.base + register.index()]),
            Variable::Global(global) => self.global(global),
        }
    }

    /// Follows the path, if all of it is there.
    #[inline]
    fn locate(&self, frame: &Frame, place: &Place, slots: &mut Slots) -> Option<()> {
        let register = |slot: Slot| &self.stack[frame.base + slot.index()];
        let mut inner = match place.variable {
            Variable::Register(slot) => register(slot),
            Variable::Global(global) => {
                match self.definitions.globals.values[global as usize].as_ref()? {
                    Global::Here(value) => value,
                    Global::Lent(index) => &self.stack[*index],
                }
            }
        };
        for step in &place.steps {
            let slot = match *step {
                Step::Field(field) => frame.code.tables.fields[field as usize].slot_in(inner),
                Step::Key(key) if key.is_constant() => {
                    path::slot(inner, &frame.code.constants[key.index()])
                }
                Step::Key(key) => path::slot(inner, register(key)),
            }?;
            slots.push(slot);
            inner = path::part(inner, slot);
        }
        Some(())
    }

    #[inline(never)]
    pub(super) fn store(&mut self, frame: &Frame, place: u32, value: Slot) -> Result<()> {
        let place = &frame.code.tables.places[place as usize];
        let value = Registers::of(&mut self.stack, frame).take(value);
        let mut slots = Slots::new();
        if self.locate(frame, place, &mut slots).is_none() {
            return self.store_anew(frame, place, value);
        }
        let Some(whole) = self.variable(frame, place.variable) else { return Ok(()) };
        if value.is_plain()
            && let Some(part) = path::plain_part(whole, &slots)
        {
            put(part, value);
            return Ok(());
        }
        path::replace(whole, &slots, value)
    }

    /// Adds a field, or says why it cannot.
    fn store_anew(&mut self, frame: &Frame, place: &Place, value: Value) -> Result<()> {
        let mut registers = Registers::of(&mut self.stack, frame);
        let key = |step: &Step| match *step {
            Step::Field(field) => frame.code.tables.fields[field as usize].name.clone().into(),
            Step::Key(key) => registers.take(key),
        };
        let keys: SmallVec<[Value; 4]> = place.steps.iter().map(key).collect();
        match (self.variable(frame, place.variable), place.variable) {
            (Some(whole), _) => path::set(whole, &keys, value),
            (None, Variable::Global(global)) => {
                Err(self.definitions.unknown_variable(global).at(place.name))
            }
            (None, Variable::Register(_)) => Ok(()),
        }
    }

    /// Runs `change` on `values`, the first of which is bound for `place`. If the place holds that
    /// very value, it lets go meanwhile, and gets it back if `change` fails.
    #[inline]
    fn changing<T>(
        &mut self,
        frame: &Frame,
        place: u32,
        values: &mut [Value],
        change: impl FnOnce(&mut [Value]) -> Result<T>,
    ) -> Result<T> {
        let place = &frame.code.tables.places[place as usize];
        let mut slots = Slots::new();
        let whole = self
            .locate(frame, place, &mut slots)
            .and_then(|()| self.variable(frame, place.variable));
        let (Some(whole), [subject, more @ ..]) = (whole, &*values) else { return change(values) };
        let is_released = path::release(whole, &slots, subject, more.iter());
        let outcome = change(values);
        if is_released && outcome.is_err() {
            path::replace(whole, &slots, mem::take(&mut values[0]))?;
        }
        outcome
    }

    #[inline(never)]
    pub(super) fn grow(
        &mut self,
        frame: &Frame,
        growth: Growth,
        value: Slot,
        more: Slot,
        place: u32,
    ) -> Result<()> {
        let mut registers = Registers::of(&mut self.stack, frame);
        let mut values = [registers.take(value), registers.take(more)];
        self.changing(frame, place, &mut values, |values| {
            let [value, more] = values else { return Ok(()) };
            match growth {
                Growth::Append => ops::append(value, mem::take(more)),
                Growth::Gathered if more.is_nothing() => Ok(()),
                Growth::Text if !matches!(value, Value::Text(_)) => {
                    *value = Value::text(format!("{value}{more}"))?;
                    Ok(())
                }
                Growth::Add | Growth::Gathered | Growth::Text => ops::add_to(value, more),
            }
        })?;
        let [grown, _] = values;
        Registers::of(&mut self.stack, frame).set(value, grown);
        Ok(())
    }

    /// Runs a command that needs no host; `None` if it does.
    #[inline(never)]
    pub(super) fn invoke_pure(&mut self, frame: &Frame, call: &Call) -> Option<Result<Value>> {
        let (function, place) = match &call.command.body {
            Body::Hosted => return None,
            Body::Pure(function) => (function, None),
            Body::InPlace(function) => (function, call.place),
        };
        let given = frame.code.operands(call.arguments);
        let mut values = mem::take(&mut self.arguments);
        self.gather(frame, call, &mut values);
        let run = |values: &mut [Value]| function(&mut Arguments { given, values });
        let outcome = match place {
            Some(place) => self.changing(frame, place, &mut values, run),
            None => run(&mut values),
        };
        values.clear();
        self.arguments = values;
        Some(outcome)
    }
}
