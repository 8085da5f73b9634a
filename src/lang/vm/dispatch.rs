//! The loop that runs instructions one by one, each in its general form.
//!
//! This file has the instructions that need the machine. Those that need only their frame are in
//! `registers`, and those that need the host are in `effects`.

use super::registers::{Flow, Registers};
use super::{Frame, Interruption, Machine, OpenGuard};
use crate::error::Result;
use crate::lang::code::BORROWED;
use crate::lang::instruction::{Guard, Instruction};
use crate::lang::operand::Slot;
use crate::limits;
use std::sync::atomic::AtomicBool;

/// Replaces the cancel flag when steps are being counted. The short cuts then leave every turn of a
/// loop to `step`, and still have only one flag to test.
static ALWAYS: AtomicBool = AtomicBool::new(true);

impl Machine {
    /// Runs `frame` and the procedures that it calls, until the frame ends or the host is needed.
    /// `floor` is the number of callers that the first frame has.
    pub(super) fn dispatch(
        &mut self,
        frame: &mut Frame,
        floor: usize,
        cancel: &AtomicBool,
    ) -> Result<Interruption> {
        let attention = if self.steps.is_some() { &ALWAYS } else { cancel };
        loop {
            if frame.next < frame.code.short_cuts.len() {
                self.run_quickly(frame, floor, attention)?;
            }
            if let Some(request) = self.run_next(frame, floor, cancel)? {
                return Ok(request);
            }
        }
    }

    #[inline(always)]
    fn run_next(
        &mut self,
        frame: &mut Frame,
        floor: usize,
        cancel: &AtomicBool,
    ) -> Result<Option<Interruption>> {
        use Instruction::*;
        let (code, base) = (&*frame.code, frame.base);
        let instruction = &code.instructions[frame.next];
        frame.next += 1;
        match *instruction {
            GetGlobal { to, global } => self.get_global(base, to, global)?,
            Load { to, place } => self.load(code, base, to, place)?,
            Store { place, value } => self.store(code, base, place, value)?,
            Take { change, place, value } => self.take(code, base, change, place, value),
            Define { procedure, body } => {
                let body = code.tables.procedures[body as usize].clone();
                self.definitions.procedures[procedure as usize] = Some(body);
            }
            Call { procedure, first, count, .. } => {
                return self.call(frame, procedure, first, count, cancel);
            }
            Return { has_result, value } => {
                Registers::of(&mut self.stack, base, code).finish(value, 0..code.registers);
                return self.return_from(frame, has_result, floor);
            }
            End { value, registers } => {
                Registers::of(&mut self.stack, base, code)
                    .finish(value, BORROWED..registers as usize);
                return Ok(Some(Interruption::Done(BORROWED)));
            }
            Enter {
                guard: guard @ (Guard::Try | Guard::ExpectError | Guard::ExpectExit),
                register,
                target,
            } => {
                let (start, depth) = (frame.next - 1, self.callers.len());
                self.guards.push(OpenGuard {
                    guard,
                    register: base + register.index(),
                    target,
                    start,
                    depth,
                });
            }
            Leave if self.guards.pop_if(|open| open.guard == Guard::Try).is_some() => {}
            _ => match Registers::of(&mut self.stack, base, code)
                .run(instruction, &mut self.scratch)?
            {
                Flow::Next => {}
                Flow::Jump(target) => frame.next = target as usize,
                Flow::Turn(target) => {
                    self.step(cancel)?;
                    frame.next = target as usize;
                }
                Flow::NeedsMachine => return Ok(Some(Interruption::Effect)),
            },
        }
        Ok(None)
    }

    /// Makes `frame` the frame of the called procedure. If the procedure is not defined, `effects`
    /// reports that.
    fn call(
        &mut self,
        frame: &mut Frame,
        procedure: u32,
        first: Slot,
        count: u32,
        cancel: &AtomicBool,
    ) -> Result<Option<Interruption>> {
        let Some(callee) = self.definitions.procedures[procedure as usize].clone() else {
            return Ok(Some(Interruption::Effect));
        };
        let start = callee.start_of_call(count as usize)?;
        self.step(cancel)?;
        if self.calls >= limits::CALLS {
            return Err(self.too_deep());
        }
        self.calls += 1;
        Self::make_room(&mut self.stack, frame.base + first.index(), &callee);
        frame.call(&callee, first.index(), start, &mut self.callers);
        Ok(None)
    }

    fn return_from(
        &mut self,
        frame: &mut Frame,
        has_result: bool,
        floor: usize,
    ) -> Result<Option<Interruption>> {
        let Some(caller) = self.callers.last().filter(|_| self.callers.len() > floor) else {
            return Ok(Some(Interruption::Done(0)));
        };
        if let Some(header) =
            frame.code.header.as_ref().filter(|_| !has_result && caller.wants_result())
        {
            return Err(header.no_result());
        }
        if let Some(caller) = self.callers.pop() {
            *frame = caller;
        }
        self.calls -= 1;
        Ok((self.begun > self.calls).then_some(Interruption::Keep))
    }
}
