//! The inner loop.

use super::window::Window;
use super::{Frame, Machine, NARROW, OpenGuard, Request, step};
use crate::error::Result;
use crate::lang::Body;
use crate::lang::code::BORROWED;
use crate::lang::instruction::{Guard, Instruction, Outlet};
use crate::lang::operand::Slot;
use crate::lang::value::ops::Op;
use crate::limits;
use std::hint::cold_path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{mem, slice};

/// Stands in for the flag when steps are counted, so that each turn tests only one thing.
static ALWAYS: AtomicBool = AtomicBool::new(true);

/// The place in a frame's instructions.
struct Cursor<'a> {
    all: &'a [Instruction],
    rest: slice::Iter<'a, Instruction>,
}

impl Cursor<'_> {
    #[inline(always)]
    fn jump_if(&mut self, condition: bool, target: u32) {
        if condition {
            self.rest = self.all[target as usize..].iter();
        }
    }

    #[inline(always)]
    fn position(&self) -> usize {
        self.all.len() - self.rest.len()
    }
}

/// Counts calls and turns, and notices an interruption.
#[derive(Clone, Copy)]
struct Watch<'a> {
    attention: &'a AtomicBool,
    cancel: &'a AtomicBool,
}

impl Watch<'_> {
    #[inline(always)]
    fn step(self, steps: &mut Option<u64>) -> Result<()> {
        if self.attention.load(Ordering::Relaxed) {
            cold_path();
            return step(steps, self.cancel);
        }
        Ok(())
    }

    #[inline(always)]
    fn turn(
        self,
        has_more: bool,
        cursor: &mut Cursor,
        target: u32,
        steps: &mut Option<u64>,
    ) -> Result<()> {
        if has_more {
            self.step(steps)?;
            cursor.jump_if(true, target);
        }
        Ok(())
    }
}

/// Why a frame has stopped running.
enum Pause {
    Call { procedure: u32, first: Slot, count: u32 },
    Return { has_result: bool },
    Request(Request),
}

impl Machine {
    /// Runs `frame` and those that it calls, until something else must be done. `floor` is the
    /// number of callers that the first frame has.
    #[inline(never)]
    pub(super) fn dispatch<const WIDE: bool>(
        &mut self,
        frame: &mut Frame,
        floor: usize,
        cancel: &AtomicBool,
    ) -> Result<Request> {
        let watch =
            Watch { attention: if self.steps.is_some() { &ALWAYS } else { cancel }, cancel };
        while (frame.code.registers > NARROW) == WIDE {
            let all = &frame.code.instructions[..];
            let mut cursor = Cursor { all, rest: all[frame.next..].iter() };
            let pause = self.run_frame::<WIDE>(frame, &mut cursor, watch);
            frame.next = cursor.position();
            let request = match pause? {
                Pause::Call { procedure, first, count } => {
                    self.call(frame, procedure, first, count as usize, watch)?
                }
                Pause::Return { has_result } => self.return_from(frame, has_result, floor)?,
                Pause::Request(request) => Some(request),
            };
            if let Some(request) = request {
                return Ok(request);
            }
        }
        Ok(Request::OtherWidth)
    }

    #[inline(always)]
    #[rustfmt::skip]
    fn run_frame<const WIDE: bool>(&mut self, frame: &Frame, cursor: &mut Cursor, watch: Watch) -> Result<Pause> {
        use Instruction::*;
        let (code, base) = (&*frame.code, frame.base);
        let mut window = Window::<WIDE>::new(&mut self.stack, base, code);
        loop {
            let Some(instruction) = cursor.rest.next() else { unreachable!("code ends with `Return` or `End`") };
            match *instruction {
                Move { to, from } => window.copy(to, from),
                Clear { first, count } => window.clear(first.index()..first.index() + count as usize),
                GetGlobal { to, global } => {
                    self.get_global(base, to, global)?;
                    window = Window::new(&mut self.stack, base, code);
                }
                Load { to, place } if window.load(to, &code.tables.places[place as usize]) => {}
                Load { to, place } => {
                    self.load(code, base, to, place)?;
                    window = Window::new(&mut self.stack, base, code);
                }
                Store { place, value } if !self.journal.is_open() && self.released.is_none() && window.store(&code.tables.places[place as usize], value).is_some() => {}
                Store { place, value } => {
                    self.store(code, base, place, value)?;
                    window = Window::new(&mut self.stack, base, code);
                }
                Release { value, .. } if window.get(value).is_plain() => {}
                Release { change, place, value } => {
                    self.release(code, base, change, place, value);
                    window = Window::new(&mut self.stack, base, code);
                }

                Add { to, a, b } => window.arithmetic(Op::Add, to, a, b)?,
                Subtract { to, a, b } => window.arithmetic(Op::Subtract, to, a, b)?,
                Multiply { to, a, b } => window.arithmetic(Op::Multiply, to, a, b)?,
                Divide { to, a, b } => window.arithmetic(Op::Divide, to, a, b)?,
                Remainder { to, a, b } => window.arithmetic(Op::Remainder, to, a, b)?,
                AddInt { to, a, b } => window.arithmetic_with(Op::Add, to, a, b)?,
                SubtractInt { to, a, b } => window.arithmetic_with(Op::Subtract, to, a, b)?,
                MultiplyInt { to, a, b } => window.arithmetic_with(Op::Multiply, to, a, b)?,
                DivideInt { to, a, b } => window.arithmetic_with(Op::Divide, to, a, b)?,
                RemainderInt { to, a, b } => window.arithmetic_with(Op::Remainder, to, a, b)?,
                Binary { op: op @ (Op::In | Op::NotIn), on_cells, to, a, b } => {
                    window.general().contains(op, on_cells, [to, a, b], &mut self.searches)?;
                }
                Binary { op, on_cells, to, a, b } => window.binary(op, on_cells, to, a, b)?,

                Jump { target } => cursor.jump_if(true, target),
                JumpIf { when, value, target } => cursor.jump_if(window.truth(value)? == when, target),
                CompareAny { op, when, a, b, target } => cursor.jump_if(window.general().holds(op, a, b)? == when, target),
                Compare { op, when, orders, a, b, target } => cursor.jump_if(window.compare(op, when, orders, a, b)?, target),
                CompareInt { op, when, orders, a, b, target } => cursor.jump_if(window.compare_with(op, when, orders, a, b)?, target),

                Loop { target } => watch.turn(true, cursor, target, &mut self.steps)?,
                RangeStart { state, target } => cursor.jump_if(window.start_range(state)?, target),
                RangeNext { state, target } => watch.turn(window.next_in_range(state), cursor, target, &mut self.steps)?,
                ListStart { state, target } => {
                    window.start_list(state)?;
                    cursor.jump_if(true, target);
                }
                ListNext { state, target } => watch.turn(window.next_in_list(state), cursor, target, &mut self.steps)?,
                RowsStart { state, stage, target } => cursor.jump_if(!window.general().start_rows(state, stage)?, target),
                ByColumn { state, stage, target } => cursor.jump_if(window.general().by_column(state, stage)?, target),
                Keep { state } => window.general().keep(state)?,
                GetCell { to, word, stage } => window.general().cell(to, word, stage),
                Collect { state, item } => window.general().collect(state, item)?,
                WhereEnd { state, stage } => window.general().end_where(state, stage)?,
                WithEnd { state, stage, name } => window.general().end_with(state, stage, name)?,

                NewList { to, items } => window.general().list(to, items)?,
                NewRecord { to, shape, first_operand } => window.general().record(to, shape, first_operand)?,
                Concat { to, parts } => window.general().concat(to, parts, &mut self.text)?,
                GetIndex { to, whole, key } => window.get_index(to, whole, key)?,
                GetField { to, whole, field } => window.get_field(to, whole, field)?,
                GetInText { to, whole, key } => window.general().index_in_text(to, whole, key)?,
                SetIndex { whole, key, value } => window.set_index(whole, key, value)?,
                SetField { whole, field, value } => window.set_field(whole, field, value)?,

                Invoke { outlet, command, to, arguments } => {
                    let command = &*code.commands[usize::from(command)];
                    if matches!(command.body, Body::Hosted) || matches!(outlet, Outlet::Show | Outlet::End) {
                        return Ok(Pause::Request(Request::Effect));
                    }
                    window.general().invoke(command, to, arguments, outlet == Outlet::Cell)?;
                }
                Show { value } if window.get(value).is_nothing() => {}
                Define { procedure, body } => {
                    self.definitions.procedures[procedure as usize] = Some(code.tables.procedures[body as usize].clone());
                }
                Call { procedure, first, count, .. } => return Ok(Pause::Call { procedure, first, count }),
                Return { has_result, value } => {
                    window.finish(value, 0, code.registers);
                    return Ok(Pause::Return { has_result });
                }
                End { value, registers } => {
                    window.finish(value, BORROWED, registers as usize);
                    return Ok(Pause::Request(Request::Done(BORROWED)));
                }

                Enter { guard: guard @ (Guard::Try | Guard::ExpectError), register, target } => {
                    let (start, depth) = (cursor.position() - 1, self.callers.len());
                    self.guards.push(OpenGuard { guard, register: base + register.index(), target, start, depth });
                }
                Leave if self.guards.pop_if(|open| open.guard == Guard::Try).is_some() => {}
                FailAssertion { has_sides, has_message, first } => return Err(window.general().failed_assertion(has_sides, has_message, first)),
                Fail { error } => return Err(code.tables.errors[error as usize].clone()),
                Declare { .. } | Trace | GetEnvironment { .. } | Show { .. } | Enter { .. } | Leave => return Ok(Pause::Request(Request::Effect)),
            }
        }
    }

    /// Makes `frame` that of the procedure, if it is defined.
    #[inline(always)]
    fn call(
        &mut self,
        frame: &mut Frame,
        procedure: u32,
        first: Slot,
        count: usize,
        watch: Watch,
    ) -> Result<Option<Request>> {
        let Some(callee) = &self.definitions.procedures[procedure as usize] else {
            return Ok(Some(Request::Effect));
        };
        let start = callee.start_of_call(count)?;
        watch.step(&mut self.steps)?;
        if self.calls >= limits::CALLS {
            return Err(self.too_deep());
        }
        self.calls += 1;
        let base = frame.base + first.index();
        Self::make_room(&mut self.stack, base, callee);
        // As with `put`, the frame is made right in its place.
        self.callers.extend(std::iter::once_with(|| Frame {
            code: mem::replace(&mut frame.code, callee.clone()),
            next: frame.next,
            base: frame.base,
        }));
        (frame.next, frame.base) = (start, base);
        Ok(None)
    }

    #[inline(always)]
    fn return_from(
        &mut self,
        frame: &mut Frame,
        has_result: bool,
        floor: usize,
    ) -> Result<Option<Request>> {
        let Some(caller) = self.callers.last().filter(|_| self.callers.len() > floor) else {
            return Ok(Some(Request::Done(0)));
        };
        if !has_result
            && let (Instruction::Call { is_used: true, .. }, Some(header)) =
                (caller.code.instructions[caller.next - 1], &frame.code.header)
        {
            return Err(header.no_result());
        }
        if let Some(caller) = self.callers.pop() {
            *frame = caller;
        }
        self.calls -= 1;
        Ok((self.begun > self.calls).then_some(Request::Keep))
    }
}
