//! Assigning to any place, and changing a value that came from one without copying it.

use super::registers::{Registers, copying, copying_plain, put};
use super::{Frame, Machine};
use crate::error::Result;
use crate::language::code::{Home, Invocation, PathStep, Place};
use crate::language::definitions::Global;
use crate::language::instruction::{Growth, Instruction};
use crate::language::operand::Slot;
use crate::language::value::{Value, ops, path};
use crate::language::{Arguments, Body};
use smallvec::SmallVec;
use std::mem;

/// For each step of a path, where the container keeps that part.
type Slots = SmallVec<[usize; 4]>;

impl Machine {
    #[inline]
    fn variable(&mut self, frame: &Frame, variable: Home) -> Option<&mut Value> {
        match variable {
            Home::Register(register) => Some(&mut self.stack[frame.base + register.index()]),
            Home::Global(global) => self.global(global),
        }
    }

    /// Follows the path, if all of it is there.
    #[inline]
    fn locate(&self, frame: &Frame, place: &Place, slots: &mut Slots) -> Option<()> {
        let register = |slot: Slot| &self.stack[frame.base + slot.index()];
        let mut inner = match place.variable {
            Home::Register(slot) => register(slot),
            Home::Global(global) => self.global_value(global)?,
        };
        for step in &place.steps {
            let slot = match *step {
                PathStep::Field(field) => frame.code.tables.fields[field as usize].slot_in(inner),
                PathStep::Key(key) if key.is_constant() => {
                    path::slot(inner, &frame.code.constants[key.index()])
                }
                PathStep::Key(key) => path::slot(inner, register(key)),
            }?;
            slots.push(slot);
            inner = path::part(inner, slot);
        }
        Some(())
    }

    #[inline(never)]
    pub(super) fn store(&mut self, frame: &Frame, place: u32, value: Slot) -> Result<()> {
        let place = &frame.code.tables.places[place as usize];
        copying_plain!(Registers::of(&mut self.stack, frame).get(value), |make| {
            if self.overwrite(frame, place, make).is_some() {
                return Ok(());
            }
        });
        let value = Registers::of(&mut self.stack, frame).take(value);
        let mut slots = Slots::new();
        match self
            .locate(frame, place, &mut slots)
            .and_then(|()| self.variable(frame, place.variable))
        {
            Some(whole) => path::replace(whole, &slots, value),
            None => self.store_anew(frame, place, value),
        }
    }

    /// Puts a plain value in place of another, if nothing on the way is shared.
    #[inline]
    fn overwrite(
        &mut self,
        frame: &Frame,
        place: &Place,
        make: impl FnOnce() -> Value,
    ) -> Option<()> {
        // The keys are read while the variable is being changed, so it is set apart from them.
        let (below, mut inner, above) = match place.variable {
            Home::Register(register) => set_apart(&mut self.stack, frame.base + register.index())?,
            Home::Global(global) => {
                match self.definitions.globals.values[global as usize].as_mut()? {
                    Global::Here(value) => (&self.stack[..], value, &[][..]),
                    Global::Lent(index) => set_apart(&mut self.stack, *index)?,
                }
            }
        };
        let key = |slot: Slot| match frame.base + slot.index() {
            _ if slot.is_constant() => frame.code.constants.get(slot.index()),
            index => below.get(index).or_else(|| above.get(index.checked_sub(below.len() + 1)?)),
        };
        for step in &place.steps {
            let slot = match *step {
                PathStep::Field(field) => {
                    frame.code.tables.fields[field as usize].slot_in(inner)?
                }
                PathStep::Key(slot) => match (&*inner, key(slot)?) {
                    (Value::List(_), &Value::Int(index)) => usize::try_from(index).ok()?,
                    (whole, key) => path::slot(whole, key)?,
                },
            };
            inner = path::unshared_part(inner, slot)?;
        }
        inner.is_plain().then(|| put(inner, make))
    }

    /// Does what `steps` would, unless one of them would fail or make a new value.
    #[inline(always)]
    pub(super) fn follow(&mut self, frame: &Frame, steps: &[Instruction]) -> Option<()> {
        let registers = &self.stack[frame.base..];
        let mut inner = match *steps.first()? {
            Instruction::Index { whole, .. } | Instruction::Field { whole, .. } => {
                &registers[whole.index()]
            }
            _ => &Value::Nothing,
        };
        let mut result = None;
        for step in steps {
            (inner, result) = match (*step, inner) {
                (Instruction::Index { to, key, .. }, _) => {
                    let key = if key.is_constant() {
                        &frame.code.constants[key.index()]
                    } else {
                        &registers[key.index()]
                    };
                    match (inner, key) {
                        (Value::List(list), &Value::Int(index)) => {
                            (list.items().get(usize::try_from(index).ok()?)?, Some(to))
                        }
                        _ => (path::part(inner, path::slot(inner, key)?), Some(to)),
                    }
                }
                (Instruction::Field { to, field, .. }, Value::Record(record)) => {
                    let field = &frame.code.tables.fields[field as usize];
                    (record.get_by_hint(&field.name, &field.hint)?, Some(to))
                }
                (Instruction::Global { global, .. }, _) => (self.global_value(global)?, None),
                _ => return None,
            };
        }
        let to = frame.base + result?.index();
        copying!(inner, |make| put(&mut self.stack[to], make));
        Some(())
    }

    /// Adds a field, or says why it cannot.
    fn store_anew(&mut self, frame: &Frame, place: &Place, value: Value) -> Result<()> {
        let mut registers = Registers::of(&mut self.stack, frame);
        let key = |step: &PathStep| match *step {
            PathStep::Field(field) => frame.code.tables.fields[field as usize].name.clone().into(),
            PathStep::Key(key) => registers.take(key),
        };
        let keys: SmallVec<[Value; 4]> = place.steps.iter().map(key).collect();
        match (self.variable(frame, place.variable), place.variable) {
            (Some(whole), _) => path::set(whole, &keys, value),
            (None, Home::Global(global)) => {
                Err(self.definitions.unknown_variable(global).at(place.name))
            }
            (None, Home::Register(_)) => Ok(()),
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
    pub(super) fn invoke_pure(
        &mut self,
        frame: &Frame,
        call: &Invocation,
    ) -> Option<Result<Value>> {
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

/// The values below `index`, the one at it, and those above.
#[inline]
fn set_apart(stack: &mut [Value], index: usize) -> Option<(&[Value], &mut Value, &[Value])> {
    let (below, rest) = stack.split_at_mut_checked(index)?;
    let (own, above) = rest.split_first_mut()?;
    Some((below, own, above))
}
