//! The instructions of a stream. The host owns the stream, and tells them where to continue.

use super::calls::with_arguments;
use super::registers::Registers;
use super::{Frame, Host, Machine, OpenGuard};
use crate::error::Result;
use crate::lang::code::{Code, Home};
use crate::lang::instruction::{Guard, Instruction, Outlet};
use crate::lang::stream::StreamEvent;
use crate::lang::value::Value;

/// Runs the instruction just before `frame.next`, which must be a stream instruction.
pub(super) fn serve(host: &mut impl Host, frame: &mut Frame) -> Result<()> {
    let (code, base, start) = (frame.code.clone(), frame.base, frame.next - 1);
    let set = |host: &mut _, to, value: Value| {
        Registers::of(&mut Host::machine(host).0.stack, base, &code).set(to, value)
    };
    match code.instructions[start] {
        Instruction::OpenStream { command, plan, arguments } => {
            let (command, plan) =
                (&code.commands[usize::from(command)], &code.tables.streams[plan as usize]);
            let may_flow = host.machine().0.are_without_effects(&plan.procedures);
            with_arguments(host, frame, command, arguments, |host, arguments| {
                host.open_stream(command.id, arguments, plan, may_flow)
            })?;
            let machine = host.machine().0;
            let (register, depth) = (base + plan.register, machine.callers.len());
            machine.guards.push(OpenGuard {
                guard: Guard::Stream,
                register,
                target: plan.next,
                start,
                depth,
            });
        }
        Instruction::NextBatch { to, plan } => {
            let plan = &code.tables.streams[plan as usize];
            let (rows, next) = match host.next_batch()? {
                StreamEvent::Batch(rows) => (rows, plan.next + 1),
                StreamEvent::Collected(rows) => (rows, plan.last_stage),
                StreamEvent::Result(value) => (value, plan.end),
                StreamEvent::Exit => (Value::Nothing, plan.exit),
            };
            set(host, to, rows);
            frame.next = next as usize;
        }
        Instruction::TakeBatch { step } => {
            let Instruction::Invoke { command, to, arguments, .. } = code.instructions[frame.next]
            else {
                unreachable!("a `TakeBatch` stands before an `Invoke`")
            };
            if host.is_flowing() {
                let command = &code.commands[usize::from(command)];
                let rows = with_arguments(host, frame, command, arguments, |host, arguments| {
                    host.take_batch(step as usize, command.id, arguments)
                })?;
                set(host, to, rows);
                frame.next += 1;
            }
        }
        Instruction::Deliver { rows, plan } => {
            let value = Registers::of(&mut host.machine().0.stack, base, &code).take(rows);
            match host.deliver(value)? {
                Some(value) => set(host, rows, value),
                None => frame.next = code.tables.streams[plan as usize].next as usize,
            }
        }
        _ => unreachable!("only the instructions of a stream come here"),
    }
    Ok(())
}

impl Machine {
    /// Whether these procedures, and all that they call, do nothing but give a result.
    fn are_without_effects(&self, procedures: &[u32]) -> bool {
        let (mut seen, mut next) = (procedures.to_vec(), 0);
        while let Some(&procedure) = seen.get(next) {
            let Some(code) = &self.definitions.procedures[procedure as usize] else { return false };
            for &instruction in &code.instructions {
                match instruction {
                    Instruction::Call { procedure, .. } if !seen.contains(&procedure) => {
                        seen.push(procedure)
                    }
                    other if has_effect(other, code) => return false,
                    _ => {}
                }
            }
            next += 1;
        }
        true
    }
}

fn has_effect(instruction: Instruction, code: &Code) -> bool {
    match instruction {
        Instruction::Invoke { outlet, command, .. } => {
            outlet == Outlet::Show || code.commands[usize::from(command)].has_effects()
        }
        Instruction::Store { place, .. } => {
            matches!(code.tables.places[place as usize].variable, Home::Global(_))
        }
        Instruction::Enter { guard, .. } => guard == Guard::Case,
        Instruction::Show { .. }
        | Instruction::Declare { .. }
        | Instruction::Define { .. }
        | Instruction::OpenStream { .. } => true,
        _ => false,
    }
}
