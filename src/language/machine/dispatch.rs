//! The inner loop. Each instruction has its commonest case here, and calls out for the others.

use super::registers::{Registers, copying, copying_plain, put, release};
use super::{Frame, Machine, NARROW, OpenGuard, Request, step};
use crate::error::{Error, Result};
use crate::language::instruction::{Growth, Guard, Instruction};
use crate::language::operand::Slot;
use crate::language::value::ops::{self, Op};
use crate::language::value::{Small, Value, path};
use crate::limits;
use std::hint::cold_path;
use std::mem;
use std::sync::atomic::{AtomicBool, Ordering};

/// Stands in for the flag when steps are counted, so that each turn tests only one thing.
static ALWAYS: AtomicBool = AtomicBool::new(true);

#[inline(always)]
fn put_integer(place: &mut Value, int: i64) {
    if !place.is_plain() {
        cold_path();
    }
    put(place, || Value::Int(int));
}

#[inline(never)]
fn put_small(place: &mut Value, small: Small) {
    match small.integer() {
        Some(int) => put_integer(place, int),
        None => put(place, || Value::Decimal(small.decimal())),
    }
}

impl Machine {
    /// Runs `frame` and those that it calls, until something else must be done. `floor` is the
    /// number of callers that the first frame has.
    ///
    /// Unless `WIDE`, there are exactly `NARROW` registers in sight and their numbers are cut to
    /// a byte, so the compiler can leave out every check of bounds.
    #[inline(never)]
    pub(super) fn dispatch<const WIDE: bool>(
        &mut self,
        frame: &mut Frame,
        floor: usize,
        cancel: &AtomicBool,
    ) -> Result<Request> {
        let attention = if self.steps.is_some() { &ALWAYS } else { cancel };
        'frames: loop {
            let code = &*frame.code;
            if (code.registers > NARROW) != WIDE {
                return Ok(Request::OtherWidth);
            }
            let instructions = &code.instructions[..];
            let mut rest = instructions[frame.next..].iter();
            macro_rules! next {
                () => {
                    instructions.len() - rest.len()
                };
            }
            macro_rules! jump {
                ($target:expr) => {
                    rest = instructions[$target as usize..].iter()
                };
            }

            macro_rules! window {
                () => {
                    &mut self.stack[frame.base..][..if WIDE { code.registers } else { NARROW }]
                };
            }
            let mut values: &mut [Value] = window!();
            macro_rules! register {
                ($slot:expr) => {
                    values[if WIDE { $slot.index() } else { usize::from($slot.index() as u8) }]
                };
            }
            macro_rules! source {
                ($slot:expr) => {
                    if $slot.is_constant() {
                        &code.constants[$slot.index()]
                    } else {
                        &register!($slot)
                    }
                };
            }
            macro_rules! general {
                () => {
                    Registers { values, code }
                };
            }
            macro_rules! stop {
                ($outcome:expr) => {{
                    let outcome = $outcome;
                    frame.next = next!();
                    return outcome;
                }};
            }
            macro_rules! attempt {
                ($result:expr) => {
                    match $result {
                        Ok(value) => value,
                        Err(error) => {
                            cold_path();
                            stop!(Err(error))
                        }
                    }
                };
            }
            macro_rules! count_step {
                () => {
                    if attention.load(Ordering::Relaxed) {
                        cold_path();
                        attempt!(step(&mut self.steps, cancel));
                    }
                };
            }
            macro_rules! jump_if {
                ($condition:expr, $target:expr) => {
                    if $condition {
                        jump!($target);
                    }
                };
            }
            // Goes on to the next instruction if the operands are numbers of everyday size.
            macro_rules! try_decimals {
                ($op:expr, $to:expr, $a:expr, $b:expr) => {
                    if let Some(small) = $op.calculate_small($a, $b) {
                        put_small(&mut register!($to), small);
                        continue;
                    }
                };
            }
            macro_rules! arithmetic {
                ($op:expr, $to:expr, $a:expr, $b:expr) => {
                    if let (&Value::Int(a), &Value::Int(b)) = (&register!($a), &register!($b))
                        && let Some(int) = $op.calculate(a, b)
                    {
                        put_integer(&mut register!($to), int);
                    } else {
                        cold_path();
                        try_decimals!($op, $to, &register!($a), &register!($b));
                        attempt!(general!().apply($op, false, $to, $a, $b));
                    }
                };
            }
            macro_rules! arithmetic_with_integer {
                ($op:expr, $to:expr, $a:expr, $b:expr) => {
                    if let Value::Int(a) = register!($a)
                        && let Some(int) = $op.calculate(a, $b.into())
                    {
                        put_integer(&mut register!($to), int);
                    } else {
                        cold_path();
                        try_decimals!($op, $to, &register!($a), &Value::Int($b.into()));
                        attempt!(general!().apply_to_integer($op, $to, $a, $b));
                    }
                };
            }
            // Copies a part of the value in `$whole`, which is then spent.
            macro_rules! fetch {
                ($to:expr, $whole:expr, $part:expr) => {
                    copying!($part, |make| {
                        if $whole.is_temporary() {
                            release(&mut register!($whole));
                        }
                        put(&mut register!($to), make);
                    })
                };
            }
            // Goes on to the next instruction if a plain value could be put in place of another.
            macro_rules! overwrite {
                ($whole:expr, $slot:expr, $value:expr) => {
                    copying_plain!(source!($value), |make| {
                        if let Some(part) = path::unshared_part(&mut register!($whole), $slot)
                            && part.is_plain()
                        {
                            put(part, make);
                            continue;
                        }
                    })
                };
            }

            loop {
                let Some(instruction) = rest.next() else {
                    unreachable!("code ends with `Return`")
                };
                match *instruction {
                    Instruction::Move { to, from } => match *source!(from) {
                        Value::Int(int) => put_integer(&mut register!(to), int),
                        _ => general!().copy(to, from),
                    },
                    Instruction::Clear { first, count } => {
                        for offset in 0..count {
                            release(&mut register!(first.after(offset)));
                        }
                    }
                    Instruction::Global { to, global } => {
                        let Some(value) = self.global_value(global) else {
                            stop!(Err(self.definitions.unknown_variable(global)));
                        };
                        copying!(value, |make| {
                            values = window!();
                            put(&mut register!(to), make);
                        });
                    }
                    Instruction::SetGlobal { global, from } => {
                        copying_plain!(source!(from), |make| {
                            let is_done =
                                self.global(global).map(|place| put(place, make)).is_some();
                            values = window!();
                            if is_done {
                                continue;
                            }
                        });
                        let value = general!().take(from);
                        match self.global(global) {
                            Some(place) => *place = value,
                            None => stop!(Err(self.definitions.unknown_variable(global))),
                        }
                        values = window!();
                    }
                    Instruction::DefineGlobal { global, from } => {
                        let value = general!().take(from);
                        *self.define(global) = value;
                        values = window!();
                    }

                    Instruction::Add { to, a, b } => arithmetic!(Op::Add, to, a, b),
                    Instruction::Subtract { to, a, b } => arithmetic!(Op::Subtract, to, a, b),
                    Instruction::Multiply { to, a, b } => arithmetic!(Op::Multiply, to, a, b),
                    Instruction::Divide { to, a, b } => arithmetic!(Op::Divide, to, a, b),
                    Instruction::Remainder { to, a, b } => arithmetic!(Op::Remainder, to, a, b),
                    Instruction::AddInt { to, a, b } => arithmetic_with_integer!(Op::Add, to, a, b),
                    Instruction::SubtractInt { to, a, b } => {
                        arithmetic_with_integer!(Op::Subtract, to, a, b)
                    }
                    Instruction::MultiplyInt { to, a, b } => {
                        arithmetic_with_integer!(Op::Multiply, to, a, b)
                    }
                    Instruction::DivideInt { to, a, b } => {
                        arithmetic_with_integer!(Op::Divide, to, a, b)
                    }
                    Instruction::RemainderInt { to, a, b } => {
                        arithmetic_with_integer!(Op::Remainder, to, a, b)
                    }
                    Instruction::Apply { op, on_cells, to, a, b } => {
                        try_decimals!(op, to, source!(a), source!(b));
                        attempt!(general!().apply(op, on_cells, to, a, b));
                    }

                    Instruction::Jump { target } => jump!(target),
                    Instruction::Test { when, value, target } => {
                        let truth = match source!(value) {
                            Value::Bool(truth) => *truth,
                            other => attempt!(ops::truth(other)),
                        };
                        jump_if!(truth == when, target);
                    }
                    Instruction::Holds { op, when, a, b, target } => {
                        jump_if!(attempt!(general!().holds(op, a, b)) == when, target);
                    }
                    Instruction::Compare { op, when, orders, a, b, target } => {
                        if let (&Value::Int(a), &Value::Int(b)) = (&register!(a), &register!(b)) {
                            jump_if!(orders.include(a, b), target);
                        } else {
                            cold_path();
                            jump_if!(attempt!(general!().holds(op, a, b)) == when, target);
                        }
                    }
                    Instruction::CompareInt { op, when, orders, a, b, target } => {
                        if let Value::Int(a) = register!(a) {
                            jump_if!(orders.include(a, b.into()), target);
                        } else {
                            cold_path();
                            jump_if!(
                                attempt!(general!().holds_of_integer(op, a, b)) == when,
                                target
                            );
                        }
                    }

                    Instruction::Repeat { target } => {
                        count_step!();
                        jump!(target);
                    }
                    Instruction::RangeStart { state, target } => {
                        let range =
                            attempt!(ops::range(&register!(state), &register!(state.after(1))));
                        put_integer(&mut register!(state.after(2)), *range.start());
                        jump_if!(range.is_empty(), target);
                    }
                    Instruction::RangeNext { state, target } => {
                        if let Value::Int(last) = register!(state.after(1))
                            && let Value::Int(count) = &mut register!(state)
                            && *count < last
                        {
                            *count += 1;
                            let count = *count;
                            put_integer(&mut register!(state.after(2)), count);
                            count_step!();
                            jump!(target);
                        }
                    }
                    Instruction::ListStart { state, target } => {
                        if !matches!(register!(state), Value::List(_)) {
                            cold_path();
                            let rows = attempt!(as_sequence(&register!(state)));
                            register!(state) = rows;
                        }
                        put_integer(&mut register!(state.after(1)), 0);
                        jump!(target);
                    }
                    Instruction::ListNext { state, target } => {
                        if let Value::Int(index) = register!(state.after(1))
                            && let Some(item) = register!(state).items().get(index as usize)
                        {
                            fetch!(state.after(2), Slot::variable(0), item);
                            put_integer(&mut register!(state.after(1)), index + 1);
                            count_step!();
                            jump!(target);
                        }
                    }
                    Instruction::RowsStart { state, columns } => {
                        attempt!(general!().start_rows(state, columns))
                    }
                    Instruction::RowsEnd { to, state } => attempt!(general!().end_rows(to, state)),
                    Instruction::ColumnEnd { to, state, name } => {
                        attempt!(general!().end_column(to, state, name))
                    }
                    Instruction::Cell { is_optional, to, row, field } => {
                        general!().cell(is_optional, to, row, field);
                    }

                    Instruction::List { to, items } => attempt!(general!().list(to, items)),
                    Instruction::Record { to, shape, first_operand } => {
                        attempt!(general!().record(to, shape, first_operand));
                    }
                    Instruction::Text { to, parts } => {
                        attempt!(general!().text(to, parts, &mut self.text))
                    }
                    Instruction::Index { to, whole, key } => {
                        if let (Value::List(list), &Value::Int(index)) =
                            (&register!(whole), source!(key))
                            && let Some(item) =
                                usize::try_from(index).ok().and_then(|at| list.items().get(at))
                        {
                            fetch!(to, whole, item);
                        } else {
                            attempt!(general!().index(to, whole, key));
                        }
                    }
                    Instruction::Field { to, whole, field } => {
                        let wanted = &code.tables.fields[field as usize];
                        if let Value::Record(record) = &register!(whole)
                            && let Some(value) = record.get_by_hint(&wanted.name, &wanted.hint)
                        {
                            fetch!(to, whole, value);
                        } else {
                            cold_path();
                            attempt!(general!().field(to, whole, field));
                        }
                    }
                    Instruction::Path { count } => {
                        if let Some((steps, after)) =
                            rest.as_slice().split_at_checked(count as usize)
                            && self.follow(frame, steps).is_some()
                        {
                            rest = after.iter();
                        }
                        values = window!();
                    }
                    Instruction::IndexInText { to, whole, key } => {
                        attempt!(general!().index_in_text(to, whole, key));
                    }
                    Instruction::SetIndex { whole, key, value } => {
                        if let (Value::List(_), &Value::Int(index)) =
                            (&register!(whole), source!(key))
                            && let Ok(index) = usize::try_from(index)
                        {
                            overwrite!(whole, index, value);
                        }
                        attempt!(general!().set_index(whole, key, value));
                    }
                    Instruction::SetField { whole, field, value } => {
                        if let Some(slot) =
                            code.tables.fields[field as usize].slot_in(&register!(whole))
                        {
                            overwrite!(whole, slot, value);
                        }
                        attempt!(general!().set_field(whole, field, value));
                    }
                    Instruction::Store { place, value } => {
                        attempt!(self.store(frame, place, value));
                        values = window!();
                    }
                    Instruction::Append { list, item } => attempt!(general!().append(list, item)),
                    Instruction::Grow { growth, value, more, place } => {
                        if let (&Value::Int(a), &Value::Int(b)) = (&register!(value), source!(more))
                            && growth == Growth::Add
                            && let Some(sum) = a.checked_add(b)
                        {
                            put_integer(&mut register!(value), sum);
                        } else if growth != Growth::Gathered || !register!(more).is_nothing() {
                            attempt!(self.grow(frame, growth, value, more, place));
                            values = window!();
                        }
                    }
                    Instruction::Gather { sum, more } => {
                        if let (&Value::Int(a), &Value::Int(b)) = (&register!(sum), source!(more))
                            && let Some(int) = a.checked_add(b)
                        {
                            put_integer(&mut register!(sum), int);
                        } else {
                            attempt!(general!().gather(sum, more));
                        }
                    }

                    Instruction::Length { to, list } => {
                        if let Value::List(items) = source!(list) {
                            let length = items.items().len() as i64;
                            general!().spend(list);
                            put_integer(&mut register!(to), length);
                            rest.next();
                        }
                    }
                    Instruction::Invoke { to, call } => {
                        let Some(outcome) = self.invoke_pure(frame, &code.calls[call as usize])
                        else {
                            stop!(Ok(Request::Effect));
                        };
                        let value = attempt!(outcome);
                        values = window!();
                        put(&mut register!(to), || value);
                    }
                    Instruction::Show { value } if source!(value).is_nothing() => {}
                    Instruction::Define { procedure, body } => {
                        let body = code.tables.procedures[body as usize].clone();
                        self.definitions.procedures.values[procedure as usize] = Some(body);
                    }
                    Instruction::Require { procedure, .. }
                        if self.definitions.procedures.is_defined(procedure) => {}
                    Instruction::Call { procedure, first, count } => {
                        let Some(callee) = &self.definitions.procedures.values[procedure as usize]
                        else {
                            stop!(Ok(Request::Effect));
                        };
                        if let Some(header) = &callee.procedure
                            && header.parameters.len() != count as usize
                        {
                            stop!(Err(header.wrong_count(count as usize)));
                        }
                        count_step!();
                        if self.calls >= limits::CALLS {
                            stop!(Err(self.too_deep()));
                        }
                        self.calls += 1;
                        let next = next!();
                        let base = frame.base + first.index();
                        Self::make_room(&mut self.stack, base, callee);
                        // As with `put`, the frame is made right in its place.
                        self.callers.extend(std::iter::once_with(|| {
                            let code = mem::replace(&mut frame.code, callee.clone());
                            Frame { code, next, base: frame.base }
                        }));
                        frame.next = 0;
                        frame.base = base;
                        continue 'frames;
                    }
                    Instruction::Return { value } => {
                        let first = Slot::variable(code.first_register);
                        match *source!(value) {
                            Value::Int(int) => put_integer(&mut register!(first), int),
                            _ if value.is_constant() => general!().copy(first, value),
                            _ if value.index() == first.index() => {}
                            _ => general!().copy(first, Slot::temporary(value.index())),
                        }
                        for index in first.index() + 1..code.registers {
                            release(&mut register!(Slot::variable(index)));
                        }
                        let is_first = self.callers.len() == floor;
                        let Some(caller) = self.callers.pop_if(|_| !is_first) else {
                            stop!(Ok(Request::Done));
                        };
                        *frame = caller;
                        self.calls -= 1;
                        if self.begun > self.calls {
                            return Ok(Request::Keep);
                        }
                        continue 'frames;
                    }

                    Instruction::Enter { guard, register, target }
                        if matches!(guard, Guard::Try | Guard::ExpectError) =>
                    {
                        let depth = self.callers.len();
                        self.guards.push(OpenGuard {
                            guard,
                            register,
                            target,
                            start: next!() - 1,
                            depth,
                        });
                    }
                    Instruction::Leave
                        if self.guards.pop_if(|open| open.guard == Guard::Try).is_some() => {}
                    Instruction::Refute { has_sides, has_message, first } => {
                        stop!(Err(general!().refutation(has_sides, has_message, first)));
                    }
                    Instruction::Fail { mistake } => {
                        stop!(Err(code.tables.mistakes[mistake as usize].clone()))
                    }
                    Instruction::Environment { .. }
                    | Instruction::Doubt { .. }
                    | Instruction::Perform { .. }
                    | Instruction::Show { .. }
                    | Instruction::Require { .. }
                    | Instruction::Enter { .. }
                    | Instruction::Leave => stop!(Ok(Request::Effect)),
                }
            }
        }
    }

    #[cold]
    pub fn too_deep(&self) -> Error {
        Error::new(format!("recursion is too deep: stopped after {} nested calls", self.calls))
            .help("check that the recursion ends, or use a loop")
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
