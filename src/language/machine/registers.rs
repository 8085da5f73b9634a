//! What instructions do in the general case, when they need only their frame's registers.

use super::Frame;
use crate::error::{Error, Result};
use crate::language::code::Code;
use crate::language::operand::{OperandRange, Slot};
use crate::language::value::ops::{self, Op};
use crate::language::value::{List, Record, Value, path};
use crate::text;
use std::mem;
use std::rc::Rc;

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

/// Expands `$use` for each kind of value, with `$make` as what `put` needs to copy `$value`.
macro_rules! copying {
    ($value:expr, |$make:ident| $use:expr) => {
        match $value {
            &Value::Int(int) => {
                let $make = move || Value::Int(int);
                $use
            }
            Value::List(list) => {
                let list = list.clone();
                let $make = move || Value::List(list);
                $use
            }
            Value::Record(record) => {
                let record = record.clone();
                let $make = move || Value::Record(record);
                $use
            }
            &Value::Bool(truth) => {
                let $make = move || Value::Bool(truth);
                $use
            }
            Value::Nothing => {
                let $make = || Value::Nothing;
                $use
            }
            other => {
                let other = other.clone();
                let $make = move || other;
                $use
            }
        }
    };
}

/// Like `copying`, for the commonest plain values; it does nothing for the others.
macro_rules! copying_plain {
    ($value:expr, |$make:ident| $use:expr) => {
        match *$value {
            Value::Int(int) => {
                let $make = move || Value::Int(int);
                $use
            }
            Value::Bool(truth) => {
                let $make = move || Value::Bool(truth);
                $use
            }
            _ => {}
        }
    };
}

pub(super) use {copying, copying_plain};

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
    #[inline]
    pub fn of(stack: &'a mut [Value], frame: &'a Frame) -> Self {
        Self { values: &mut stack[frame.base..], code: &frame.code }
    }

    #[inline]
    pub fn get(&self, slot: Slot) -> &Value {
        if slot.is_constant() {
            &self.code.constants[slot.index()]
        } else {
            &self.values[slot.index()]
        }
    }

    #[inline]
    pub fn take(&mut self, slot: Slot) -> Value {
        if slot.is_temporary() {
            mem::take(&mut self.values[slot.index()])
        } else {
            self.get(slot).clone()
        }
    }

    /// Says that `slot` has been read.
    #[inline]
    pub fn spend(&mut self, slot: Slot) {
        if slot.is_temporary() {
            release(&mut self.values[slot.index()]);
        }
    }

    #[inline]
    pub fn set(&mut self, slot: Slot, value: Value) {
        put(&mut self.values[slot.index()], || value);
    }

    #[inline(never)]
    pub fn copy(&mut self, to: Slot, from: Slot) {
        if from.is_temporary() {
            self.values.swap(to.index(), from.index());
            release(&mut self.values[from.index()]);
        } else {
            copying!(self.get(from), |make| put(&mut self.values[to.index()], make));
        }
    }

    #[inline(never)]
    pub fn apply(&mut self, op: Op, on_cells: bool, to: Slot, a: Slot, b: Slot) -> Result<()> {
        let can_grow = op == Op::Add && !on_cells && !self.get(a).is_plain();
        if can_grow && (a == to || a.is_temporary()) {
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
    pub fn text(&mut self, to: Slot, parts: OperandRange, text: &mut String) -> Result<()> {
        text.clear();
        for part in self.code.operands(parts) {
            self.get(part.slot).write_to(text)?;
            self.spend(part.slot);
        }
        self.set(to, text.as_str().into());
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

    #[inline(never)]
    pub fn append(&mut self, list: Slot, item: Slot) -> Result<()> {
        copying_plain!(self.get(item), |make| {
            if let Value::List(list) = &mut self.values[list.index()]
                && Rc::get_mut(list).is_some_and(|list| list.push_plain(make))
            {
                return Ok(());
            }
        });
        let item = self.take(item);
        ops::append(&mut self.values[list.index()], item)
    }

    #[inline(never)]
    pub fn gather(&mut self, sum: Slot, more: Slot) -> Result<()> {
        let more = self.take(more);
        let [sum, gathered, ..] = &mut self.values[sum.index()..] else { return Ok(()) };
        let joins = matches!(
            (&*sum, &more),
            (Value::Text(_), Value::Text(_)) | (Value::List(_), Value::List(_))
        );
        match (joins, gathered.is_nothing()) {
            (true, true) => *gathered = more,
            (true, false) => ops::add_to(gathered, &more)?,
            (false, true) => ops::add_to(sum, &more)?,
            (false, false) => {
                ops::add_to(sum, &mem::take(gathered))?;
                ops::add_to(sum, &more)?;
            }
        }
        Ok(())
    }

    #[cold]
    pub fn refutation(&self, has_sides: bool, has_message: bool, first: Slot) -> Error {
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
