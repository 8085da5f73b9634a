//! The general form of each instruction that needs only its frame's registers.

use super::paths::{self, PathKey};
use crate::error::{Error, Result};
use crate::lang::code::{Code, PathStep};
use crate::lang::instruction::{Instruction, Outlet};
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

/// Caches and buffers that are reused from one instruction to the next.
#[derive(Default)]
pub struct Scratch {
    searches: Searches,
    /// The buffer in which text is joined.
    text: String,
}

/// Where to continue after an instruction.
pub enum Flow {
    Next,
    Jump(u32),
    /// A jump back for another turn of a loop.
    Turn(u32),
    /// The instruction has not run, because it needs more than the registers.
    NeedsMachine,
}

/// Does `*place = make()`, but skips the call to drop the old value if that value is plain.
///
/// The new value is made last, so that it is written straight into `place`. A value made earlier
/// would wait on the native stack. It would be copied from there in wider pieces than were just
/// stored, which stalls the processor for longer than most instructions take.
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

/// Copies the value that `$from` refers to into the place `$to`, as `put` would. The borrow of
/// `$from` ends before `$to` is evaluated, so both may borrow from the same stack.
macro_rules! copy_value {
    ($from:expr, $to:expr) => {
        match $from {
            &Value::Int(int) => put($to, || Value::Int(int)),
            &Value::Bool(truth) => put($to, || Value::Bool(truth)),
            Value::List(list) => {
                let list = list.clone();
                put($to, || Value::List(list));
            }
            Value::Record(record) => {
                let record = record.clone();
                put($to, || Value::Record(record));
            }
            other => {
                let other = other.clone();
                put($to, || other);
            }
        }
    };
}
pub(super) use copy_value;

/// Drops any text, list or record in `place`. A plain value is left as it is.
#[inline(always)]
pub fn release(place: &mut Value) {
    #[cold]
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

    #[inline(always)]
    #[rustfmt::skip]
    pub fn run(&mut self, instruction: &Instruction, scratch: &mut Scratch) -> Result<Flow> {
        use Instruction::*;
        let jump_if = |condition, target| Ok(if condition { Flow::Jump(target) } else { Flow::Next });
        let turn_if = |condition, target| Ok(if condition { Flow::Turn(target) } else { Flow::Next });
        match *instruction {
            Move { to, from } => self.copy(to, from),
            Clear { first, count } => self.values[first.index()..][..count as usize].iter_mut().for_each(release),

            Binary { op: op @ (Op::In | Op::NotIn), on_cells, to, a, b } => self.contains(op, on_cells, [to, a, b], &mut scratch.searches)?,
            Binary { op, on_cells, to, a, b } => self.apply(op, on_cells, to, a, b)?,

            CheckWhole { value } => ops::check_whole(self.get(value))?,

            Jump { target } => return Ok(Flow::Jump(target)),
            JumpIf { when, value, target } => return jump_if(ops::truth(self.get(value))? == when, target),
            Compare { op, when, a, b, target } => return jump_if(self.holds(op, a, b)? == when, target),

            Loop { target } => return Ok(Flow::Turn(target)),
            RangeStart { state, target } => return jump_if(self.start_range(state)?, target),
            RangeNext { state, target } => return turn_if(self.next_in_range(state), target),
            ListStart { state, target } => return self.start_list(state).map(|()| Flow::Jump(target)),
            ListNext { state, target } => return turn_if(self.next_in_list(state), target),

            RowsStart { state, stage, target } => return jump_if(!self.start_rows(state, stage)?, target),
            ByColumn { state, stage, target } => return jump_if(self.by_column(state, stage)?, target),
            GetCell { to, word, stage } => self.cell(to, word, stage),
            Keep { state } => self.keep(state)?,
            CheckComparisons { stage } => self.check_comparisons(stage)?,
            WhereEnd { state, stage } => self.end_where(state, stage)?,
            WithEnd { state, stage, name } => self.end_with(state, stage, name)?,

            NewList { to, items } => self.list(to, items)?,
            NewRecord { to, shape, first_operand } => self.record(to, shape, first_operand)?,
            Concat { to, parts } => self.concat(to, parts, &mut scratch.text)?,
            Append { list, item } => self.append(list, item)?,
            GetIndex { to, whole, key } => self.get_part(to, whole, PathStep::Key(key))?,
            GetField { to, whole, field } => self.get_part(to, whole, PathStep::Field(field))?,
            GetInText { to, whole, key } => self.index_in_text(to, whole, key)?,
            SetIndex { whole, key, value } => self.set_part(whole, PathStep::Key(key), value)?,
            SetField { whole, field, value } => self.set_part(whole, PathStep::Field(field), value)?,

            Invoke { outlet: outlet @ (Outlet::Register | Outlet::Cell), command, to, arguments } => {
                let command = &*self.code.commands[usize::from(command)];
                if matches!(command.body, Body::Hosted) {
                    return Ok(Flow::NeedsMachine);
                }
                self.invoke(command, to, arguments, outlet == Outlet::Cell)?;
            }
            FailAssertion { has_sides, has_message, first } => return Err(self.failed_assertion(has_sides, has_message, first)),
            Fail { error } => return Err(self.code.tables.errors[error as usize].clone()),

            GetGlobal { .. } | Declare { .. } | Load { .. } | Store { .. } | Take { .. } | GetEnvironment { .. }
            | Invoke { .. } | Trace | Show { .. } | Define { .. } | Call { .. } | Return { .. } | End { .. }
            | Enter { .. } | Leave | OpenStream { .. } | NextBatch { .. } | TakeBatch { .. } | Deliver { .. } => return Ok(Flow::NeedsMachine),
        }
        Ok(Flow::Next)
    }

    /// Moves a frame's result into the first of its `own` registers, and releases the others.
    pub fn finish(&mut self, value: Slot, own: std::ops::Range<usize>) {
        let result = if value.is_constant() || value.index() < own.start {
            value
        } else {
            Slot::temporary(value.index())
        };
        let result = self.take(result);
        self.values[own.clone()].iter_mut().for_each(release);
        self.set(Slot::variable(own.start), result);
    }

    /// Starts a loop over a range. Returns whether the range is empty.
    fn start_range(&mut self, state: Slot) -> Result<bool> {
        let range = ops::range(self.get(state), self.get(state.after(1)))?;
        self.set(state.after(2), Value::Int(*range.start()));
        Ok(range.is_empty())
    }

    /// Advances a loop over a range. Returns whether there is another turn.
    fn next_in_range(&mut self, state: Slot) -> bool {
        let (&Value::Int(count), &Value::Int(last)) = (self.get(state), self.get(state.after(1)))
        else {
            return false;
        };
        if count < last {
            self.set(state, Value::Int(count + 1));
            self.set(state.after(2), Value::Int(count + 1));
        }
        count < last
    }

    #[inline(never)]
    fn start_list(&mut self, state: Slot) -> Result<()> {
        match self.get(state) {
            Value::List(_) => {}
            Value::Record(record) => self.set(state, record.pairs()?),
            other => {
                return Err(Error::new(format!("`for` cannot go through {}", other.describe()))
                    .help("give it a list, a table, a record, or a range such as 1..10"));
            }
        }
        self.set(state.after(1), Value::Int(0));
        Ok(())
    }

    /// Advances a loop over a list. Returns whether there is another turn.
    #[inline(never)]
    fn next_in_list(&mut self, state: Slot) -> bool {
        let (Value::List(list), &Value::Int(index)) = (self.get(state), self.get(state.after(1)))
        else {
            return false;
        };
        let Some(item) = list.get(index as usize) else { return false };
        self.set(state.after(1), Value::Int(index + 1));
        self.set(state.after(2), item);
        true
    }

    #[inline(never)]
    fn append(&mut self, list: Slot, item: Slot) -> Result<()> {
        let item = self.take(item);
        ops::append(&mut self.values[list.index()], item)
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

    /// Releases `slot` if it is a temporary. Call this after reading the slot.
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
            copy_value!(self.get(from), &mut self.values[to.index()]);
        }
    }

    #[inline(never)]
    pub fn apply(&mut self, op: Op, on_cells: bool, to: Slot, a: Slot, b: Slot) -> Result<()> {
        let can_grow =
            op == Op::Add && !self.code.mode.is_plain && !on_cells && !self.get(a).is_plain();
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
        if self.code.mode.is_plain {
            *searches = Searches::default();
        }
        let is_there = ops::contains(self.get(whole), self.get(item), on_cells, searches)?;
        self.spend(item);
        self.spend(whole);
        self.set(to, Value::Bool(is_there == (op == Op::In)));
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

    fn key(&self, step: PathStep) -> PathKey<'_> {
        PathKey::of(step, self.code, |slot| self.get(slot))
    }

    #[inline(never)]
    fn get_part(&mut self, to: Slot, whole: Slot, step: PathStep) -> Result<()> {
        let part = path::member(self.get(whole), &self.key(step).value())?;
        if let PathStep::Key(key) = step {
            self.spend(key);
        }
        self.spend(whole);
        self.set(to, part);
        Ok(())
    }

    #[inline(never)]
    pub fn index_in_text(&mut self, to: Slot, whole: Slot, key: Slot) -> Result<()> {
        if matches!(self.get(whole), Value::List(_) | Value::Record(_)) {
            return self.get_part(to, whole, PathStep::Key(key));
        }
        let text = Value::text(format!("{}.{}", self.take(whole), self.take(key)))?;
        self.set(to, text);
        Ok(())
    }

    #[inline(never)]
    fn set_part(&mut self, whole: Slot, step: PathStep, value: Slot) -> Result<()> {
        let value = self.take(value);
        if let Some((slot, _)) = paths::step(self.get(whole), self.key(step)) {
            return path::replace(&mut self.values[whole.index()], &[slot], value);
        }
        let key = self.key(step).value();
        path::set(&mut self.values[whole.index()], &[key], value)
    }

    /// Runs a command that needs no host. With `spreads_unknown`, the result is `Nothing` if the
    /// command would refuse an argument for being `Nothing`. See `Outlet::Cell`.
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
                && command.params[usize::from(given.param)].refuses_unknown()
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
