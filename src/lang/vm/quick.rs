//! The inner loop, which takes the short cuts of `lang/short.rs`.

use super::paths::{self, PathKey};
use super::registers::{Flow, Registers, Scratch, copy_value, put, put_integer, release};
use super::{Frame, Machine, WINDOW};
use crate::error::Result;
use crate::lang::code::Code;
use crate::lang::definitions::Global;
use crate::lang::short::{Register, Root, Short, ShortStep, ShortValue};
use crate::lang::value::ops::Op;
use crate::lang::value::{List, Small, Value, equality, path};
use crate::limits;
use std::hint::cold_path;
use std::mem;
use std::ops::Range;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};

impl Machine {
    /// Runs `frame` and the procedures that it calls, until the next instruction needs the machine
    /// or the host. While `attention` is set, every call and jump is left to the machine, so that
    /// even a tight loop notices the flag.
    pub(super) fn run_quickly(
        &mut self,
        frame: &mut Frame,
        floor: usize,
        attention: &AtomicBool,
    ) -> Result<()> {
        let (callers, calls) = (self.callers.len(), self.calls);
        // The machine must handle a return from the first frame, or from a procedure that has a
        // savepoint.
        let least = floor.max(callers - (calls - self.begun).min(callers));
        let outcome = self.take_short_cuts(
            frame,
            least..callers + limits::CALLS.saturating_sub(calls),
            attention,
        );
        self.calls = calls + self.callers.len() - callers;
        Self::make_room(&mut self.stack, frame.base, &frame.code);
        outcome
    }

    /// Runs short cuts. A call or a return is taken here only if the number of callers stays
    /// between `depths.start` and `depths.end`.
    #[inline(never)]
    #[rustfmt::skip]
    fn take_short_cuts(&mut self, frame: &mut Frame, depths: Range<usize>, attention: &AtomicBool) -> Result<()> {
        // While a transaction is open or a value is taken, each `Store` must run in its general
        // form, which keeps their records.
        let is_watched = self.journal.is_open() || self.taken.is_some();
        'frames: loop {
            let code = &*frame.code;
            let (below, own) = self.stack.split_at_mut(frame.base);
            let (Some(values), Some(rest)) = (own.first_chunk_mut(), code.short_cuts.get(frame.next..)) else { return Ok(()) };
            let mut window = Window { values, code, below, globals: &mut self.definitions.globals };
            let mut rest = rest.iter();
            loop {
                let Some(short) = rest.next() else { return Ok(()) };
                macro_rules! go_on {
                    ($short_cut:expr) => {
                        if $short_cut.is_some() { continue }
                    };
                }
                macro_rules! jump_if {
                    ($condition:expr, $target:expr) => {{
                        if !$condition { continue }
                        if attention.load(Ordering::Relaxed) { break }
                        rest = code.short_cuts[$target as usize..].iter();
                        continue;
                    }};
                }
                macro_rules! compare {
                    ($a:ident $sign:tt $b:ident, $target:expr) => {
                        if let (&Value::Int(a), &Value::Int(b)) = (window.at($a), window.at($b)) { jump_if!(a $sign b, $target) }
                    };
                    ($a:ident $sign:tt int $b:ident, $target:expr) => {
                        if let &Value::Int(a) = window.at($a) { jump_if!(a $sign $b, $target) }
                    };
                }
                match *short {
                    Short::None => {}
                    Short::Copy { to, from } => go_on!(window.copy(to, from)),
                    Short::Move { to, from } => go_on!(window.move_out(to, from)),
                    Short::SetInt { to, int } => go_on!(window.set_integer(to, int)),
                    Short::GetGlobal { to, global } => go_on!(window.load(to, Root::Global(global), [])),
                    Short::GetIndex { to, whole, key } => go_on!(window.load(to, Root::Register(whole), [ShortStep::Key(key)])),
                    Short::GetField { spends, to, whole, field } => if window.load(to, Root::Register(whole), [ShortStep::Field(field)]).is_some() {
                        if spends && whole != to { release(window.at_mut(whole)) }
                        continue;
                    },
                    Short::Load1 { to, root, part } => go_on!(window.load(to, root, [part])),
                    Short::Load2 { to, root, parts } => go_on!(window.load(to, root, parts)),
                    Short::SetIndex { whole, key, value } => go_on!(window.store(Root::Register(whole), [ShortStep::Key(key)], value)),
                    Short::SetField { whole, field, value } => go_on!(window.store(Root::Register(whole), [ShortStep::Field(field)], value)),
                    Short::Store0 { root, value } => if !is_watched { go_on!(window.store(root, [], value)) },
                    Short::Store1 { root, part, value } => if !is_watched { go_on!(window.store(root, [part], value)) },
                    Short::Store2 { value, root, parts } => if !is_watched { go_on!(window.store(root, parts, ShortValue::Register(value))) },
                    Short::Take { value } => if window.at(value).is_plain() { continue },
                    Short::Append { list, item } => go_on!(window.append(list, item)),

                    Short::Add { to, a, b } => go_on!(window.arithmetic(Op::Add, to, a, b)),
                    Short::Subtract { to, a, b } => go_on!(window.arithmetic(Op::Subtract, to, a, b)),
                    Short::Multiply { to, a, b } => go_on!(window.arithmetic(Op::Multiply, to, a, b)),
                    Short::Divide { to, a, b } => go_on!(window.arithmetic(Op::Divide, to, a, b)),
                    Short::Remainder { to, a, b } => go_on!(window.arithmetic(Op::Remainder, to, a, b)),
                    Short::AddInt { to, a, b } => go_on!(window.with_integer(Op::Add, to, a, b, |a| a.checked_add(b))),
                    Short::MultiplyInt { to, a, b } => go_on!(window.with_integer(Op::Multiply, to, a, b, |a| a.checked_mul(b))),
                    Short::DivideInt { to, a, b } => go_on!(window.with_integer(Op::Divide, to, a, b.into(), |a| Op::Divide.calculate(a, b.into()))),
                    Short::RemainderInt { to, a, b } => go_on!(window.with_integer(Op::Remainder, to, a, b.into(), |a| Op::Remainder.calculate(a, b.into()))),
                    Short::DivideByPower { to, a, power } => go_on!(window.with_integer(Op::Divide, to, a, 1 << power, |a| Some(a >> power).filter(|half| half << power == a))),
                    Short::RemainderByPower { to, a, mask } => go_on!(window.with_integer(Op::Remainder, to, a, mask + 1, |a| Some(a & mask))),
                    Short::MultiplyDecimal { to, a, places, digits } => go_on!(window.small(Op::Multiply, to, ShortValue::Register(a), Small { digits, places: places.into() })),
                    Short::Arithmetic { op, to, a, b } => go_on!(window.any_arithmetic(op, to, a, b)),

                    Short::Jump { target } => jump_if!(true, target),
                    Short::JumpIf { when, value, target } => if let &Value::Bool(truth) = window.at(value) { jump_if!(truth == when, target) },
                    Short::Less { a, b, target } => compare!(a < b, target),
                    Short::LessOrEqual { a, b, target } => compare!(a <= b, target),
                    Short::Equal { a, b, target } => compare!(a == b, target),
                    Short::Unequal { a, b, target } => compare!(a != b, target),
                    Short::LessThanInt { a, b, target } => compare!(a < int b, target),
                    Short::MoreThanInt { a, b, target } => compare!(a > int b, target),
                    Short::EqualToInt { a, b, target } => compare!(a == int b, target),
                    Short::UnequalToInt { a, b, target } => compare!(a != int b, target),
                    Short::HasRemainder { when, a, divisor, rest: wanted, target } => if let &Value::Int(a) = window.at(a) && !attention.load(Ordering::Relaxed) {
                        let found = if divisor.is_power_of_two() { Some(a & i64::from(divisor - 1)) } else { Op::Remainder.calculate(a, divisor.into()) };
                        if (found == Some(wanted.into())) == when { rest = code.short_cuts[target as usize..].iter() } else { rest.next(); }
                        continue;
                    },
                    Short::EqualToConstant { when, spends, a, b, target } => {
                        if attention.load(Ordering::Relaxed) { break }
                        if let Some(is_equal) = equality::plainly_equal(window.at(a), window.get(ShortValue::Constant(b))) {
                            if spends { release(window.at_mut(a)) }
                            if is_equal == when { rest = code.short_cuts[target as usize..].iter() }
                            continue;
                        }
                    }

                    Short::RangeStart { state, target } => if let (&Value::Int(first), &Value::Int(last)) = (window.at(state), window.after(state, 1)) {
                        put_integer(window.after_mut(state, 2), first);
                        jump_if!(first > last, target)
                    },
                    Short::RangeNext { .. } | Short::ListNext { .. } if attention.load(Ordering::Relaxed) => break,
                    Short::RangeNext { state, target } => {
                        if window.next_in_range(state) { rest = code.short_cuts[target as usize..].iter() }
                        continue;
                    }
                    Short::ListNext { state, target } => if window.next_in_list(state).is_some() {
                        rest = code.short_cuts[target as usize..].iter();
                        continue;
                    },
                    Short::Show { value } => if window.at(value).is_nothing() { continue },
                    Short::Call { first, count, procedure, next } => {
                        if let Some(callee) = &self.definitions.procedures[procedure as usize]
                            && callee.full_call.0 == u32::from(count)
                            && self.callers.len() < depths.end
                            && !attention.load(Ordering::Relaxed)
                        {
                            frame.next = next as usize;
                            frame.call(callee, first.into(), callee.full_call.1 as usize, &mut self.callers);
                            continue 'frames;
                        }
                    }
                    Short::Return { has_result, variables, value } => {
                        if self.callers.len() > depths.start
                            && (has_result || !self.callers.last().is_some_and(Frame::wants_result))
                            && let Some(Frame { code, next, base }) = self.callers.pop()
                        {
                            window.finish(value, variables);
                            (frame.next, frame.base) = (next, base);
                            frame.code = code;
                            continue 'frames;
                        }
                    }
                }
                break;
            }
            frame.next = code.short_cuts.len() - rest.len() - 1;
            if attention.load(Ordering::Relaxed) || own.len() < code.registers || !run_generally(own, code, &mut frame.next, &mut self.scratch)? {
                return Ok(());
            }
        }
    }
}

/// Runs the instruction at `next` in its general form, and advances `next`. Returns false without
/// running the instruction if it needs the machine.
#[inline(never)]
fn run_generally(
    values: &mut [Value],
    code: &Code,
    next: &mut usize,
    scratch: &mut Scratch,
) -> Result<bool> {
    let instruction = &code.instructions[*next];
    *next += 1;
    match (Registers { values, code }).run(instruction, scratch)? {
        Flow::Next => {}
        Flow::Jump(target) | Flow::Turn(target) => *next = target as usize,
        Flow::NeedsMachine => {
            *next -= 1;
            return Ok(false);
        }
    }
    Ok(true)
}

/// The registers and globals that the short cuts can reach. A method that returns None has changed
/// nothing.
struct Window<'a> {
    values: &'a mut [Value; WINDOW],
    code: &'a Code,
    /// The registers of the frames that wait for this one.
    below: &'a mut [Value],
    globals: &'a mut Vec<Option<Global>>,
}

impl Window<'_> {
    #[inline(always)]
    fn at(&self, register: Register) -> &Value {
        self.after(register, 0)
    }

    #[inline(always)]
    fn at_mut(&mut self, register: Register) -> &mut Value {
        self.after_mut(register, 0)
    }

    #[inline(always)]
    fn after(&self, register: Register, count: usize) -> &Value {
        &self.values[usize::from(register) + count]
    }

    #[inline(always)]
    fn after_mut(&mut self, register: Register, count: usize) -> &mut Value {
        &mut self.values[usize::from(register) + count]
    }

    #[inline(always)]
    fn get(&self, given: ShortValue) -> &Value {
        match given {
            ShortValue::Register(register) => self.at(register),
            ShortValue::Constant(index) => &self.code.constants[usize::from(index)],
        }
    }

    /// The variable's value. Returns None for a global that the file has not declared itself.
    #[inline(always)]
    fn variable(&self, root: Root) -> Option<&Value> {
        match root {
            Root::Register(register) => Some(self.at(register)),
            Root::Global(global) => match *self.globals.get(usize::from(global))?.as_ref()? {
                Global::Here(ref value) => Some(value),
                Global::Lent(place) => match place.checked_sub(self.below.len()) {
                    Some(register) => self.values.get(register),
                    None => self.below.get(place),
                },
            },
        }
    }

    #[inline(always)]
    fn variable_mut(&mut self, root: Root) -> Option<&mut Value> {
        match root {
            Root::Register(register) => Some(self.at_mut(register)),
            Root::Global(global) => match *self.globals.get_mut(usize::from(global))?.as_mut()? {
                Global::Here(ref mut value) => Some(value),
                Global::Lent(place) => match place.checked_sub(self.below.len()) {
                    Some(register) => self.values.get_mut(register),
                    None => self.below.get_mut(place),
                },
            },
        }
    }

    /// The slots of a path, and the part that it leads to.
    #[inline(always)]
    fn locate<const N: usize>(
        &self,
        root: Root,
        parts: [ShortStep; N],
    ) -> Option<([usize; N], &Value)> {
        let (mut slots, mut found) = ([0; N], self.variable(root)?);
        for level in 0..N {
            (slots[level], found) = match parts[level] {
                ShortStep::Key(register) => paths::step(found, PathKey::Value(self.at(register)))?,
                ShortStep::Field(field) => paths::step(
                    found,
                    PathKey::Field(&self.code.tables.fields[usize::from(field)]),
                )?,
                ShortStep::Index(index) => paths::step(found, PathKey::Index(index.into()))?,
            };
        }
        Some((slots, found))
    }

    #[inline(always)]
    fn load<const N: usize>(
        &mut self,
        to: Register,
        root: Root,
        parts: [ShortStep; N],
    ) -> Option<()> {
        copy_value!(self.locate(root, parts)?.1, self.at_mut(to));
        Some(())
    }

    /// Replaces a plain value with another, if no list or record on the path is shared. Plain
    /// values own no heap memory, so no size changes.
    #[inline(always)]
    fn store<const N: usize>(
        &mut self,
        root: Root,
        parts: [ShortStep; N],
        value: ShortValue,
    ) -> Option<()> {
        let (slots, _) = self.locate(root, parts).filter(|(_, old)| old.is_plain())?;
        match *self.get(value) {
            Value::Int(int) => {
                mem::forget(mem::replace(self.unshared(root, slots)?, Value::Int(int)))
            }
            Value::Bool(truth) => {
                mem::forget(mem::replace(self.unshared(root, slots)?, Value::Bool(truth)))
            }
            Value::Decimal(scaled) => {
                mem::forget(mem::replace(self.unshared(root, slots)?, Value::Decimal(scaled)))
            }
            _ => return None,
        }
        Some(())
    }

    #[inline(always)]
    fn unshared<const N: usize>(&mut self, root: Root, slots: [usize; N]) -> Option<&mut Value> {
        let mut part = self.variable_mut(root)?;
        for slot in slots {
            part = path::unshared_part(part, slot)?;
        }
        Some(part)
    }

    #[inline(always)]
    fn copy(&mut self, to: Register, from: ShortValue) -> Option<()> {
        copy_value!(self.get(from), self.at_mut(to));
        Some(())
    }

    #[inline(always)]
    fn move_out(&mut self, to: Register, from: Register) -> Option<()> {
        if let Value::Int(int) = *self.at(from) {
            return self.set_integer(to, int);
        }
        let value = mem::take(self.at_mut(from));
        put(self.at_mut(to), || value);
        Some(())
    }

    #[inline(always)]
    fn set_integer(&mut self, to: Register, int: i64) -> Option<()> {
        put_integer(self.at_mut(to), int);
        Some(())
    }

    /// Moves a procedure's result into its first register, and releases its other variables.
    #[inline(always)]
    fn finish(&mut self, value: ShortValue, variables: Register) {
        match value {
            ShortValue::Register(0) => None,
            ShortValue::Register(register) => self.move_out(0, register),
            constant => self.copy(0, constant),
        };
        for register in 1..variables {
            release(self.at_mut(register));
        }
    }

    #[inline(always)]
    fn append(&mut self, list: Register, item: ShortValue) -> Option<()> {
        fn own(list: &mut Value) -> Option<&mut List> {
            if let Value::List(list) = list { Rc::get_mut(list) } else { None }
        }
        match *self.get(item) {
            Value::Int(int) => own(self.at_mut(list))?.push_plain(|| Value::Int(int)),
            Value::Bool(truth) => own(self.at_mut(list))?.push_plain(|| Value::Bool(truth)),
            _ => None,
        }
    }

    #[inline(always)]
    fn arithmetic(&mut self, op: Op, to: Register, a: Register, b: Register) -> Option<()> {
        if let &Value::Int(a) = self.at(a)
            && let &Value::Int(b) = self.at(b)
            && let Some(int) = op.calculate(a, b)
        {
            return self.set_integer(to, int);
        }
        cold_path();
        self.small(op, to, ShortValue::Register(a), Small::of(self.at(b))?)
    }

    /// Applies `op` to a register and the integer `b`. `calculate` is the quick way for an integer
    /// in the register. It returns None if the result is not an integer too.
    #[inline(always)]
    fn with_integer(
        &mut self,
        op: Op,
        to: Register,
        a: Register,
        b: i64,
        calculate: impl FnOnce(i64) -> Option<i64>,
    ) -> Option<()> {
        if let &Value::Int(a) = self.at(a)
            && let Some(int) = calculate(a)
        {
            return self.set_integer(to, int);
        }
        cold_path();
        self.small(op, to, ShortValue::Register(a), Small { digits: b, places: 0 })
    }

    #[inline(always)]
    fn any_arithmetic(&mut self, op: Op, to: Register, a: ShortValue, b: ShortValue) -> Option<()> {
        if let (&Value::Int(a), &Value::Int(b)) = (self.get(a), self.get(b))
            && let Some(int) = op.calculate(a, b)
        {
            return self.set_integer(to, int);
        }
        self.small(op, to, a, Small::of(self.get(b))?)
    }

    #[inline(always)]
    fn small(&mut self, op: Op, to: Register, a: ShortValue, b: Small) -> Option<()> {
        /// `OP` is a constant, so that each operator gets its own compiled copy of this function.
        #[inline(never)]
        fn apply<const OP: usize>(place: &mut Value, a: Small, b: Small) -> Option<()> {
            a.apply([Op::Add, Op::Subtract, Op::Multiply, Op::Divide][OP], b)?.overwrite(place)
        }
        let (a, place) = (Small::of(self.get(a))?, self.at_mut(to));
        if let Some(result) = a.apply_in_cents(op, b) {
            return result.overwrite(place);
        }
        match op {
            Op::Add => apply::<0>(place, a, b),
            Op::Subtract => apply::<1>(place, a, b),
            Op::Multiply => apply::<2>(place, a, b),
            Op::Divide => apply::<3>(place, a, b),
            _ => None,
        }
    }

    /// Advances a loop over a range. Returns whether there is another turn.
    #[inline(always)]
    fn next_in_range(&mut self, state: Register) -> bool {
        if let &Value::Int(last) = self.after(state, 1)
            && let Value::Int(count) = self.at_mut(state)
            && *count < last
        {
            *count += 1;
            let count = *count;
            put_integer(self.after_mut(state, 2), count);
            return true;
        }
        false
    }

    #[inline(always)]
    fn next_in_list(&mut self, state: Register) -> Option<()> {
        let &Value::Int(index) = self.after(state, 1) else { return None };
        copy_value!(
            paths::step(self.at(state), PathKey::Index(index))?.1,
            self.after_mut(state, 2)
        );
        put_integer(self.after_mut(state, 1), index + 1);
        Some(())
    }
}
