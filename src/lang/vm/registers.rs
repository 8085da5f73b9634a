//! What instructions do in the general case, when they need only their frame's registers.

use crate::error::{Error, Result};
use crate::lang::code::Code;
use crate::lang::operand::{Operand, OperandRange, Slot};
use crate::lang::value::ops::{self, Op};
use crate::lang::value::{List, Record, Searches, Value, check_text, path};
use crate::lang::{Arguments, Body, Signature};
use crate::text;
use std::mem;

pub struct Registers<'a> {
    pub values: &'a mut [Value],
    pub code: &'a Code,
}

/// `*place = make()`, without a call to drop what is plain.
///
/// The value is made last, so that it is written straight to its place. One that waits on the
/// native stack is copied from there in wider pieces than were just stored, which stalls the
/// processor for longer than most instructions take.
#[inline(always)]
pub fn put(place: &mut Value, make: impl FnOnce() -> Value) {
    release(place);
    mem::forget(mem::replace(place, make()));
}

#[inline(always)]
pub fn put_integer(place: &mut Value, int: i64) {
    if !place.is_plain() {
        std::hint::cold_path();
    }
    put(place, || Value::Int(int));
}

/// Copies a value from one part of `holder` to another, as `put` would; false if there is none.
#[inline(always)]
pub fn copy_within<H>(
    holder: &mut H,
    from: impl FnOnce(&H) -> Option<&Value>,
    to: impl FnOnce(&mut H) -> &mut Value,
) -> bool {
    match from(holder) {
        None => return false,
        Some(&Value::Int(int)) => put(to(holder), || Value::Int(int)),
        Some(&Value::Bool(truth)) => put(to(holder), || Value::Bool(truth)),
        Some(Value::List(list)) => {
            let list = list.clone();
            put(to(holder), || Value::List(list));
        }
        Some(Value::Record(record)) => {
            let record = record.clone();
            put(to(holder), || Value::Record(record));
        }
        Some(other) => {
            let other = other.clone();
            put(to(holder), || other);
        }
    }
    true
}

/// Makes `place` plain.
#[inline(always)]
pub fn release(place: &mut Value) {
    #[inline(never)]
    fn discard(place: &mut Value) {
        *place = Value::Nothing;
    }
    if !place.is_plain() {
        discard(place);
    }
}

impl<'a> Registers<'a> {
    pub fn of(stack: &'a mut [Value], base: usize, code: &'a Code) -> Self {
        Self { values: &mut stack[base..], code }
    }

    pub fn get(&self, slot: Slot) -> &Value {
        if slot.is_constant() {
            &self.code.constants[slot.index()]
        } else {
            &self.values[slot.index()]
        }
    }

    pub fn take(&mut self, slot: Slot) -> Value {
        if slot.is_temporary() {
            mem::take(&mut self.values[slot.index()])
        } else {
            self.get(slot).clone()
        }
    }

    /// Says that `slot` has been read.
    pub fn spend(&mut self, slot: Slot) {
        if slot.is_temporary() {
            release(&mut self.values[slot.index()]);
        }
    }

    pub fn set(&mut self, slot: Slot, value: Value) {
        put(&mut self.values[slot.index()], || value);
    }

    #[inline(never)]
    pub fn copy(&mut self, to: Slot, from: Slot) {
        if from.is_temporary() {
            self.values.swap(to.index(), from.index());
            release(&mut self.values[from.index()]);
        } else {
            copy_within(self, |this| Some(this.get(from)), |this| &mut this.values[to.index()]);
        }
    }

    #[inline(never)]
    pub fn apply(&mut self, op: Op, on_cells: bool, to: Slot, a: Slot, b: Slot) -> Result<()> {
        let can_grow = op == Op::Add && !on_cells && !self.get(a).is_plain();
        if can_grow && !a.is_constant() && (a.index() == to.index() || a.is_temporary()) {
            let more = self.take(b);
            ops::add_to(&mut self.values[a.index()], &more)?;
            if a.index() != to.index() {
                self.copy(to, a);
            }
            return Ok(());
        }
        let value = if on_cells {
            op.apply_to_cells(self.get(a), self.get(b))?
        } else {
            op.apply(self.get(a), self.get(b))?
        };
        self.spend(a);
        self.spend(b);
        self.set(to, value);
        Ok(())
    }

    #[inline(never)]
    pub fn contains(
        &mut self,
        op: Op,
        on_cells: bool,
        [to, item, whole]: [Slot; 3],
        searches: &mut Searches,
    ) -> Result<()> {
        let is_there = ops::contains(self.get(whole), self.get(item), on_cells, searches)?;
        self.spend(item);
        self.spend(whole);
        self.set(to, Value::Bool(is_there == (op == Op::In)));
        Ok(())
    }

    #[inline(never)]
    pub fn apply_to_integer(&mut self, op: Op, to: Slot, a: Slot, b: i32) -> Result<()> {
        let value = op.apply(self.get(a), &Value::Int(b.into()))?;
        self.set(to, value);
        Ok(())
    }

    #[inline(never)]
    pub fn holds(&mut self, op: Op, a: Slot, b: Slot) -> Result<bool> {
        let holds = op.holds(self.get(a), self.get(b))?;
        self.spend(a);
        self.spend(b);
        Ok(holds)
    }

    #[inline(never)]
    pub fn holds_of_integer(&mut self, op: Op, a: Slot, b: i32) -> Result<bool> {
        let holds = op.holds(self.get(a), &Value::Int(b.into()))?;
        self.spend(a);
        Ok(holds)
    }

    #[inline(never)]
    pub fn list(&mut self, to: Slot, items: OperandRange) -> Result<()> {
        let list = List::new(self.code.operands(items).iter().map(|item| self.take(item.slot)))?;
        self.set(to, list.into());
        Ok(())
    }

    #[inline(never)]
    pub fn record(&mut self, to: Slot, shape: u32, start: u32) -> Result<()> {
        let columns = &self.code.tables.shapes[shape as usize];
        let fields = self.code.operands(OperandRange { start, end: start + columns.len() as u32 });
        let values = fields.iter().map(|field| self.take(field.slot)).collect();
        self.set(to, Record::new(columns.clone(), values)?.into());
        Ok(())
    }

    #[inline(never)]
    pub fn concat(&mut self, to: Slot, parts: OperandRange, text: &mut String) -> Result<()> {
        let parts = self.code.operands(parts);
        let grows = parts[0].slot.kept() == to.kept() && matches!(self.get(to), Value::Text(_));
        text.clear();
        for part in &parts[usize::from(grows)..] {
            self.get(part.slot).write_to(text)?;
            self.spend(part.slot);
        }
        match &mut self.values[to.index()] {
            Value::Text(own) if grows => {
                check_text(own.len() + text.len())?;
                own.push_str(text);
            }
            place => put(place, || text.as_str().into()),
        }
        if text.capacity() > 1 << 16 {
            *text = String::new();
        }
        Ok(())
    }

    #[inline(never)]
    pub fn index(&mut self, to: Slot, whole: Slot, key: Slot) -> Result<()> {
        let part = path::member(self.get(whole), self.get(key))?;
        self.spend(key);
        self.spend(whole);
        self.set(to, part);
        Ok(())
    }

    #[inline(never)]
    pub fn field(&mut self, to: Slot, whole: Slot, field: u32) -> Result<()> {
        let name = self.code.tables.fields[field as usize].name.clone();
        let part = path::member(self.get(whole), &name.into())?;
        self.spend(whole);
        self.set(to, part);
        Ok(())
    }

    #[inline(never)]
    pub fn index_in_text(&mut self, to: Slot, whole: Slot, key: Slot) -> Result<()> {
        if matches!(self.get(whole), Value::List(_) | Value::Record(_)) {
            return self.index(to, whole, key);
        }
        let text = Value::text(format!("{}.{}", self.take(whole), self.take(key)))?;
        self.set(to, text);
        Ok(())
    }

    #[inline(never)]
    pub fn set_index(&mut self, whole: Slot, key: Slot, value: Slot) -> Result<()> {
        let key = self.take(key);
        let value = self.take(value);
        path::set(&mut self.values[whole.index()], &[key], value)
    }

    #[inline(never)]
    pub fn set_field(&mut self, whole: Slot, field: u32, value: Slot) -> Result<()> {
        let field = &self.code.tables.fields[field as usize];
        let value = self.take(value);
        let whole = &mut self.values[whole.index()];
        match field.slot_in(whole) {
            Some(slot) => path::replace(whole, &[slot], value),
            None => path::set(whole, &[field.name.clone().into()], value),
        }
    }

    /// Runs a command that needs no host. With `spreads_unknown`, it is as for `Outlet::Cell`.
    #[inline(never)]
    pub fn invoke(
        &mut self,
        command: &Signature,
        to: Slot,
        given: OperandRange,
        spreads_unknown: bool,
    ) -> Result<()> {
        let Self { code, .. } = *self;
        let mut given = code.operands(given);
        let is_refused = |given: &Operand| {
            !given.slot.is_constant()
                && self.get(given.slot).is_nothing()
                && (command.params[usize::from(given.param)].check)(&Value::Nothing).is_err()
        };
        let result = match &command.body {
            _ if spreads_unknown && given.iter().any(is_refused) => Value::Nothing,
            Body::Hosted => Value::Nothing,
            Body::Pure(function) => function(&Arguments {
                given,
                constants: &code.constants,
                values: self.values,
                is_gathered: false,
            })?,
            Body::InPlace { change, .. } => {
                let mut subject = mem::take(&mut self.values[to.index()]);
                given = &given[1..];
                if let Err(error) = change(
                    &mut subject,
                    &Arguments {
                        given,
                        constants: &code.constants,
                        values: self.values,
                        is_gathered: false,
                    },
                ) {
                    self.set(to, subject);
                    return Err(error);
                }
                subject
            }
        };
        given.iter().for_each(|given| self.spend(given.slot));
        self.set(to, result);
        Ok(())
    }

    #[cold]
    pub fn failed_assertion(&self, has_sides: bool, has_message: bool, first: Slot) -> Error {
        let mut message = String::from("assertion failed");
        if has_message {
            message += &format!(": {}", self.get(first.after(2)));
        }
        if has_sides {
            let brief =
                |slot| text::shortened(&self.get(slot).literal().to_string(), 2000).into_owned();
            message += &format!("\n left: {}\nright: {}", brief(first), brief(first.after(1)));
        }
        Error::new(message)
    }
}
