//! The commonest case of each instruction, which is built into the inner loop. The others are left
//! to `Registers`.

use super::NARROW;
use super::registers::{Registers, copy_within, put, put_integer, release};
use crate::error::{Error, Result};
use crate::lang::code::{Code, Home, Place, Step};
use crate::lang::operand::Slot;
use crate::lang::value::ops::{self, Op, Orders};
use crate::lang::value::{Small, Value, path};
use std::hint::cold_path;

/// A frame's registers. Unless `WIDE`, there are exactly `NARROW` in sight and their numbers are cut
/// to a byte, so the compiler can leave out every check of bounds.
pub struct Window<'a, const WIDE: bool> {
    values: &'a mut [Value],
    code: &'a Code,
}

#[inline(never)]
fn put_small(place: &mut Value, small: Small) {
    match small.integer() {
        Some(int) => put_integer(place, int),
        None => put(place, || Value::Decimal(small.decimal())),
    }
}

impl<'a, const WIDE: bool> Window<'a, WIDE> {
    #[inline(always)]
    pub fn new(stack: &'a mut [Value], base: usize, code: &'a Code) -> Self {
        Self { values: &mut stack[base..][..if WIDE { code.registers } else { NARROW }], code }
    }

    #[inline(always)]
    pub fn general(&mut self) -> Registers<'_> {
        Registers { values: self.values, code: self.code }
    }

    #[inline(always)]
    fn index(register: Slot) -> usize {
        if WIDE { register.index() } else { usize::from(register.index() as u8) }
    }

    #[inline(always)]
    fn register(&self, register: Slot) -> &Value {
        &self.values[Self::index(register)]
    }

    #[inline(always)]
    fn register_mut(&mut self, register: Slot) -> &mut Value {
        &mut self.values[Self::index(register)]
    }

    #[inline(always)]
    pub fn get(&self, slot: Slot) -> &Value {
        if slot.is_constant() { &self.code.constants[slot.index()] } else { self.register(slot) }
    }

    #[inline(always)]
    pub fn copy(&mut self, to: Slot, from: Slot) {
        match *self.get(from) {
            Value::Int(int) => put_integer(self.register_mut(to), int),
            _ => self.general().copy(to, from),
        }
    }

    #[inline(always)]
    pub fn clear(&mut self, registers: std::ops::Range<usize>) {
        registers.for_each(|index| release(self.register_mut(Slot::variable(index))));
    }

    /// Leaves a frame's result in its `first` register, and lets go of those after it up to `end`.
    #[inline(always)]
    pub fn finish(&mut self, value: Slot, first: usize, end: usize) {
        if value.is_constant() {
            self.copy(Slot::variable(first), value);
        } else if value.index() != first {
            self.copy(
                Slot::variable(first),
                if value.index() > first { Slot::temporary(value.index()) } else { value },
            );
        }
        self.clear(first + 1..end);
    }

    #[inline(always)]
    pub fn arithmetic(&mut self, op: Op, to: Slot, a: Slot, b: Slot) -> Result<()> {
        if let (&Value::Int(a), &Value::Int(b)) = (self.register(a), self.register(b))
            && let Some(int) = op.calculate(a, b)
        {
            put_integer(self.register_mut(to), int);
            return Ok(());
        }
        cold_path();
        self.binary(op, false, to, a, b)
    }

    #[inline(always)]
    pub fn arithmetic_with(&mut self, op: Op, to: Slot, a: Slot, b: i32) -> Result<()> {
        if let &Value::Int(a) = self.register(a)
            && let Some(int) = op.calculate(a, b.into())
        {
            put_integer(self.register_mut(to), int);
            return Ok(());
        }
        cold_path();
        match op.calculate_small(self.register(a), &Value::Int(b.into())) {
            Some(small) => put_small(self.register_mut(to), small),
            None => self.general().apply_to_integer(op, to, a, b)?,
        }
        Ok(())
    }

    #[inline(always)]
    pub fn binary(&mut self, op: Op, on_cells: bool, to: Slot, a: Slot, b: Slot) -> Result<()> {
        match op.calculate_small(self.get(a), self.get(b)) {
            Some(small) => put_small(self.register_mut(to), small),
            None => self.general().apply(op, on_cells, to, a, b)?,
        }
        Ok(())
    }

    #[inline(always)]
    pub fn truth(&self, value: Slot) -> Result<bool> {
        match self.get(value) {
            Value::Bool(truth) => Ok(*truth),
            other => ops::truth(other),
        }
    }

    /// Whether to jump.
    #[inline(always)]
    pub fn compare(
        &mut self,
        op: Op,
        when: bool,
        orders: Orders,
        a: Slot,
        b: Slot,
    ) -> Result<bool> {
        if let (&Value::Int(a), &Value::Int(b)) = (self.register(a), self.register(b)) {
            return Ok(orders.include(a, b));
        }
        cold_path();
        Ok(self.general().holds(op, a, b)? == when)
    }

    #[inline(always)]
    pub fn compare_with(
        &mut self,
        op: Op,
        when: bool,
        orders: Orders,
        a: Slot,
        b: i32,
    ) -> Result<bool> {
        if let &Value::Int(a) = self.register(a) {
            return Ok(orders.include(a, b.into()));
        }
        cold_path();
        Ok(self.general().holds_of_integer(op, a, b)? == when)
    }

    /// Whether the range is empty.
    #[inline(always)]
    pub fn start_range(&mut self, state: Slot) -> Result<bool> {
        let range = ops::range(self.register(state), self.register(state.after(1)))?;
        put_integer(self.register_mut(state.after(2)), *range.start());
        Ok(range.is_empty())
    }

    /// Whether there is another turn.
    #[inline(always)]
    pub fn next_in_range(&mut self, state: Slot) -> bool {
        if let &Value::Int(last) = self.register(state.after(1))
            && let Value::Int(count) = self.register_mut(state)
            && *count < last
        {
            *count += 1;
            let count = *count;
            put_integer(self.register_mut(state.after(2)), count);
            return true;
        }
        false
    }

    #[inline(always)]
    pub fn start_list(&mut self, state: Slot) -> Result<()> {
        if !matches!(self.register(state), Value::List(_)) {
            cold_path();
            *self.register_mut(state) = as_sequence(self.register(state))?;
        }
        put_integer(self.register_mut(state.after(1)), 0);
        Ok(())
    }

    #[inline(always)]
    pub fn next_in_list(&mut self, state: Slot) -> bool {
        let Value::Int(next) = self.register_mut(state.after(1)) else { return false };
        let index = *next as usize;
        *next += 1;
        copy_within(
            self,
            |this| {
                if let Value::List(list) = this.register(state) { list.ready(index) } else { None }
            },
            |this| this.register_mut(state.after(2)),
        ) || self.general().next_row(state, index)
    }

    /// Copies a `part` of the value in `whole`, which is then spent; false if there is none.
    #[inline(always)]
    fn fetch(&mut self, to: Slot, whole: Slot, part: impl FnOnce(&Self) -> Option<&Value>) -> bool {
        copy_within(self, part, |this| {
            if whole.is_temporary() {
                release(this.register_mut(whole));
            }
            this.register_mut(to)
        })
    }

    #[inline(always)]
    pub fn get_index(&mut self, to: Slot, whole: Slot, key: Slot) -> Result<()> {
        let is_item = self.fetch(to, whole, |this| match (this.register(whole), this.get(key)) {
            (Value::List(list), &Value::Int(index)) => list.ready(usize::try_from(index).ok()?),
            _ => None,
        });
        if is_item { Ok(()) } else { self.general().index(to, whole, key) }
    }

    #[inline(always)]
    pub fn get_field(&mut self, to: Slot, whole: Slot, field: u32) -> Result<()> {
        let wanted = &self.code.tables.fields[field as usize];
        let is_there = self.fetch(to, whole, |this| match this.register(whole) {
            Value::Record(record) => record.get_by_hint(&wanted.name, &wanted.hint),
            _ => None,
        });
        if is_there { Ok(()) } else { self.general().field(to, whole, field) }
    }

    /// Puts a plain value in place of another, if nothing else holds `whole`.
    #[inline(always)]
    fn overwrite(&mut self, whole: Slot, slot: usize, value: Slot) -> Option<()> {
        let part = |whole| path::unshared_part(whole, slot).filter(|part| part.is_plain());
        match *self.get(value) {
            Value::Int(int) => put(part(self.register_mut(whole))?, || Value::Int(int)),
            Value::Bool(truth) => put(part(self.register_mut(whole))?, || Value::Bool(truth)),
            _ => return None,
        }
        Some(())
    }

    /// False unless the place is in a register, and is there.
    #[inline(always)]
    pub fn load(&mut self, to: Slot, place: &Place) -> bool {
        let Home::Register(whole) = place.variable else { return false };
        self.fetch(to, whole.kept(), |this| {
            place.steps.iter().try_fold(this.register(whole), |inner, (step, _)| {
                match (step, inner) {
                    (Step::Key(key), Value::List(list))
                        if let &Value::Int(index) = this.get(*key) =>
                    {
                        list.ready(index as usize)
                    }
                    (Step::Field(field), Value::Record(record)) => {
                        record.get_by_hint(&field.name, &field.hint)
                    }
                    _ => None,
                }
            })
        })
    }

    /// Puts a number in place of a plain value, if nothing on the way is shared.
    #[inline(always)]
    pub fn store(&mut self, place: &Place, value: Slot) -> Option<()> {
        let (Home::Register(whole), &Value::Int(int)) = (place.variable, self.get(value)) else {
            return None;
        };
        let mut indexes = [0; 4];
        for (index, (step, _)) in indexes.get_mut(..place.steps.len())?.iter_mut().zip(&place.steps)
        {
            if let Step::Key(key) = step {
                let &Value::Int(key) = self.get(*key) else { return None };
                *index = key as usize;
            }
        }
        let part = place.steps.iter().zip(indexes).try_fold(
            self.register_mut(whole),
            |inner, ((step, _), index)| match (step, &*inner) {
                (Step::Key(_), Value::List(_)) => path::unshared_part(inner, index),
                (Step::Field(field), _) => {
                    field.slot_in(inner).and_then(|slot| path::unshared_part(inner, slot))
                }
                _ => None,
            },
        )?;
        part.is_plain().then(|| put(part, || Value::Int(int)))
    }

    #[inline(always)]
    pub fn set_index(&mut self, whole: Slot, key: Slot, value: Slot) -> Result<()> {
        let index = match (self.register(whole), self.get(key)) {
            (Value::List(_), &Value::Int(index)) => usize::try_from(index).ok(),
            _ => None,
        };
        match index.and_then(|index| self.overwrite(whole, index, value)) {
            Some(()) => Ok(()),
            None => self.general().set_index(whole, key, value),
        }
    }

    #[inline(always)]
    pub fn set_field(&mut self, whole: Slot, field: u32, value: Slot) -> Result<()> {
        let slot = self.code.tables.fields[field as usize].slot_in(self.register(whole));
        match slot.and_then(|slot| self.overwrite(whole, slot, value)) {
            Some(()) => Ok(()),
            None => self.general().set_field(whole, field, value),
        }
    }
}

/// What `for` goes through in place of something that is not a list.
#[cold]
fn as_sequence(value: &Value) -> Result<Value> {
    if let Value::Record(record) = value {
        return record.pairs();
    }
    Err(Error::new(format!("`for` cannot go through {}", value.describe()))
        .help("give it a list, a table, a record, or a range such as 1..10"))
}
