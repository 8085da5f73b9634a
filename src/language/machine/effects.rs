//! Starting and ending a run, serving its requests through the host, and unwinding after a failure.

use super::registers::{Registers, release};
use super::{Frame, Host, Machine, NARROW, OpenGuard, Request, Stretch};
use crate::error::{Error, Kind, Result};
use crate::language::Arguments;
use crate::language::code::{Code, Invocation};
use crate::language::definitions::Global;
use crate::language::instruction::{Guard, Instruction};
use crate::language::value::Value;
use crate::source::Span;
use crate::{limits, text};
use std::mem;
use std::rc::Rc;

/// How many callers and guards belong to runs that are waiting for this one.
#[derive(Clone, Copy)]
struct Floor {
    callers: usize,
    guards: usize,
}

/// Runs a top-level statement, and gives its result.
#[inline]
pub fn execute(host: &mut impl Host, code: &Rc<Code>) -> Result<Value> {
    let machine = host.machine().0;
    let base = machine.top;
    Machine::make_room(&mut machine.stack, base, code);
    if code.tables.borrowed.is_empty() {
        return run(host, code, base);
    }
    // A statement that is waiting for this one may have borrowed them first.
    let mut homes = Vec::new();
    for (register, &global) in code.tables.borrowed.iter().enumerate() {
        machine.stack[base + register] = mem::take(machine.define(global));
        let entry = &mut machine.definitions.globals.values[global as usize];
        homes.push(entry.replace(Global::Lent(base + register)));
    }
    let outcome = run(host, code, base);
    let machine = host.machine().0;
    for (register, (&global, home)) in code.tables.borrowed.iter().zip(homes).enumerate() {
        machine.definitions.globals.values[global as usize] = home;
        *machine.define(global) = mem::take(&mut machine.stack[base + register]);
    }
    outcome
}

/// Calls the `def` called `name`, if there is one.
pub fn call_procedure(
    host: &mut impl Host,
    name: &str,
    arguments: Vec<Value>,
) -> Option<Result<Value>> {
    let (machine, cancel) = host.machine();
    let slot = machine.definitions.procedures.slot(name);
    let code = machine.definitions.procedures.values[slot as usize].clone()?;
    let header = code.procedure.as_ref()?;
    if header.parameters.len() != arguments.len() {
        return Some(Err(header.wrong_count(arguments.len())));
    } else if machine.calls >= limits::CALLS {
        return Some(Err(machine.too_deep()));
    } else if let Err(error) = machine.step(cancel) {
        return Some(Err(error));
    }
    let base = machine.top;
    Machine::make_room(&mut machine.stack, base, &code);
    for (place, argument) in machine.stack[base..].iter_mut().zip(arguments) {
        *place = argument;
    }
    machine.calls += 1;
    let outcome = run(host, &code, base).map_err(|error| error.within(&header.source));
    end_call(host, outcome.as_ref().err());
    Some(outcome)
}

#[inline]
fn run(host: &mut impl Host, code: &Rc<Code>, base: usize) -> Result<Value> {
    let mut frame = Frame { code: code.clone(), next: 0, base };
    let machine = host.machine().0;
    let floor = Floor { callers: machine.callers.len(), guards: machine.guards.len() };
    loop {
        let (machine, cancel) = host.machine();
        let request = if frame.code.registers > NARROW {
            machine.dispatch::<true>(&mut frame, floor.callers, cancel)
        } else {
            machine.dispatch::<false>(&mut frame, floor.callers, cancel)
        };
        let served = match request {
            Ok(Request::Done) => {
                machine.top = base;
                return Ok(mem::take(&mut machine.stack[base + code.first_register]));
            }
            Ok(Request::Effect) => serve(host, &mut frame),
            Ok(Request::OtherWidth) => Ok(()),
            Ok(Request::Keep) => {
                machine.begun -= 1;
                host.end(Stretch::Call, true);
                Ok(())
            }
            Err(error) => Err(error),
        };
        if let Err(error) = served.or_else(|error| unwind(host, &mut frame, floor, error)) {
            host.machine().0.top = base;
            return Err(error);
        }
    }
}

/// Carries out the instruction that `dispatch` stopped after.
#[inline]
fn serve(host: &mut impl Host, frame: &mut Frame) -> Result<()> {
    let code = &*frame.code;
    let start = frame.next - 1;
    let machine = host.machine().0;
    let mut registers = Registers::of(&mut machine.stack, frame);
    match code.instructions[start] {
        Instruction::Invoke { to, call } => {
            let value = invoke(host, frame, &code.calls[call as usize])?;
            Registers::of(&mut host.machine().0.stack, frame).set(to, value);
        }
        Instruction::Perform { call } => {
            let call = &code.calls[call as usize];
            let value =
                machine.invoke_pure(frame, call).unwrap_or_else(|| invoke(host, frame, call))?;
            host.show(&value, Some(call.command.id))?;
        }
        Instruction::Show { value } => {
            let value = registers.take(value);
            host.show(&value, None)?;
        }
        Instruction::Environment { to, name } => {
            let name = registers.get(name).to_string();
            let value = host.environment(&name).into();
            Registers::of(&mut host.machine().0.stack, frame).set(to, value);
        }
        Instruction::Require { procedure, second } => {
            let second = registers.get(second).to_string();
            return Err(host.definitions().unknown_command(procedure, &second, host.vocabulary()));
        }
        Instruction::Doubt { value, doubt } => {
            let doubt = &code.tables.doubts[doubt as usize];
            if !doubt.is_told.get()
                && let Some(warning) = doubt.suspicion.about(registers.get(value))
            {
                doubt.is_told.set(true);
                host.report_warning(placed(warning.at(code.spans[start]), code));
            }
        }
        Instruction::Enter { guard, register, target } => {
            let depth = machine.callers.len();
            begin_calls(host);
            if guard == Guard::Transaction {
                host.begin(Stretch::Transaction);
            } else if !host.begin_case() {
                frame.next = target as usize;
                return Ok(());
            }
            host.machine().0.guards.push(OpenGuard { guard, register, target, start, depth });
        }
        Instruction::Leave => match machine.guards.pop() {
            Some(OpenGuard { guard: Guard::ExpectError, start, .. }) => {
                return Err(
                    Error::new("expected an error, but the block succeeded").at(code.spans[start])
                );
            }
            Some(OpenGuard { guard: Guard::Case, register, .. }) => {
                let name = registers.take(register).to_string();
                host.end_case(name, None);
            }
            _ => host.end(Stretch::Transaction, true),
        },
        _ => unreachable!("`dispatch` runs every other instruction, and `Require` guards `Call`"),
    }
    Ok(())
}

#[inline]
fn invoke(host: &mut impl Host, frame: &Frame, call: &Invocation) -> Result<Value> {
    begin_calls(host);
    let machine = host.machine().0;
    machine.top = frame.base + frame.code.registers;
    let mut values = mem::take(&mut machine.arguments);
    machine.gather(frame, call, &mut values);
    let given = frame.code.operands(call.arguments);
    let outcome = host.invoke(call.command.id, &mut Arguments { given, values: &mut values });
    values.clear();
    host.machine().0.arguments = values;
    outcome.map_err(|error| error.leaving(call.command.name, frame.code.spans[frame.next - 1]))
}

/// Gives every running procedure its stretch of changes.
#[inline]
fn begin_calls(host: &mut impl Host) {
    let machine = host.machine().0;
    for _ in mem::replace(&mut machine.begun, machine.calls)..machine.calls {
        host.begin(Stretch::Call);
    }
}

/// What a procedure did stands if it ends the program on purpose.
fn end_call(host: &mut impl Host, failure: Option<&Error>) {
    let machine = host.machine().0;
    machine.calls -= 1;
    if machine.begun > machine.calls {
        machine.begun -= 1;
        host.end(Stretch::Call, failure.is_none_or(Error::is_exit));
    }
}

/// Leaves blocks and procedures until one catches `error`, and makes `frame` go on from there.
#[cold]
fn unwind(host: &mut impl Host, frame: &mut Frame, floor: Floor, error: Error) -> Result<()> {
    let mut error = error.at(frame.code.spans[frame.next - 1]);
    if let Instruction::Apply { on_cells: true, .. } = frame.code.instructions[frame.next - 1] {
        let registers = Registers::of(&mut host.machine().0.stack, frame);
        error = registers.explain_columns(frame.next - 1, error);
    }
    loop {
        let machine = host.machine().0;
        let depth = machine.callers.len();
        let registers = &mut machine.stack[frame.base..][..frame.code.registers];
        let has_own = machine.guards.len() > floor.guards;
        if let Some(open) = machine.guards.pop_if(|open| has_own && open.depth == depth) {
            let [own, above @ ..] = &mut registers[open.register.index()..] else { continue };
            let outcome = match open.guard {
                Guard::Try => caught(error).map(|message| *own = message.into()),
                Guard::ExpectError => expected(error, &mem::take(own).to_string())
                    .map_err(|error| error.at(frame.code.spans[open.start])),
                Guard::Case => {
                    let name = mem::take(own).to_string();
                    release_all(above);
                    let failure = case_failure(&error, frame.code.spans[frame.next - 1]);
                    host.end_case(name, Some(placed(failure, &frame.code)));
                    if matches!(error.kind, Kind::Interrupted | Kind::CutShort) {
                        continue;
                    }
                    frame.next = open.target as usize;
                    return Ok(());
                }
                // Unlike a call, a transaction that `exit` cuts short is rolled back.
                Guard::Transaction => {
                    host.end(Stretch::Transaction, false);
                    continue;
                }
            };
            match outcome {
                Ok(()) => {
                    release_all(above);
                    frame.next = open.target as usize;
                    return Ok(());
                }
                Err(uncaught) => error = uncaught,
            }
            continue;
        }
        release_all(&mut registers[frame.code.first_register..]);
        let Some(caller) = machine.callers.pop_if(|_| depth > floor.callers) else {
            return Err(error);
        };
        let callee = mem::replace(frame, caller).code;
        end_call(host, Some(&error));
        if let Some(header) = &callee.procedure {
            error = error
                .within(&header.source)
                .leaving(&header.name, frame.code.spans[frame.next - 1]);
        }
    }
}

fn release_all(registers: &mut [Value]) {
    for register in registers {
        release(register);
    }
}

fn placed(error: Error, code: &Code) -> Error {
    match &code.tables.source {
        Some(source) => error.within(source),
        None => error,
    }
}

/// A case that leaves has not been seen to pass, and `exit` has no message of its own.
fn case_failure(error: &Error, place: Span) -> Error {
    if error.is_exit() { Error::new("`exit` ended this case").at(place) } else { error.clone() }
}

/// The message of an error that scripts may catch; any other goes on its way.
fn caught(error: Error) -> Result<String> {
    // A syntax error gets here only from a script that the block ran.
    match error.kind {
        Kind::Failure | Kind::Syntax | Kind::Unfinished => {
            Ok(text::hide_passwords(&error.message).into_owned())
        }
        _ => Err(error),
    }
}

/// Whether `error` is the one that an `expect-error` is waiting for.
fn expected(error: Error, wanted: &str) -> Result<()> {
    if error.is_slip && wanted.is_empty() {
        return Err(
            error.more_help("if this is the error you expect, give `expect-error` its text")
        );
    }
    let message = caught(error)?;
    if message.contains(wanted) {
        return Ok(());
    }
    Err(Error::new(format!(
        "expected an error with {} in it, but got: {message}",
        text::quoted(wanted)
    )))
}
