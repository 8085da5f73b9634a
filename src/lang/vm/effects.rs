//! The outer loop of a run, which serves requests through the host and unwinds after a failure.

use super::calls::{begin_calls, with_arguments};
use super::places::VariableAddress;
use super::registers::{Registers, release};
use super::{Frame, Host, Interruption, Machine, OpenGuard, Savepoint};
use crate::error::{Error, FailureKind, Result};
use crate::lang::Body;
use crate::lang::code::{BORROWED, Code};
use crate::lang::definitions::Global;
use crate::lang::instruction::{Guard, Instruction, Outlet};
use crate::lang::resolve::unknown;
use crate::lang::value::Value;
use crate::text::source::Span;
use crate::{limits, text};
use std::mem;
use std::rc::Rc;

/// How many callers and guards belong to the outer runs that are waiting for this run.
#[derive(Clone, Copy)]
struct Floor {
    callers: usize,
    guards: usize,
}

/// Runs one of the top-level statements of `code`, and gives its result.
pub fn execute(host: &mut impl Host, code: &Rc<Code>, statement: usize) -> Result<Value> {
    let machine = host.machine().0;
    let (base, start) = (machine.top, code.entries[statement]);
    Machine::make_room(&mut machine.stack, base, code);
    let frame = Frame { code: code.clone(), next: start as usize, base };
    let Some(borrowed) = code.tables.borrowed.get(&start) else { return run(host, frame) };
    let meant = |&(global, span): &(u32, Span)| {
        machine
            .definitions
            .meant_by(global)
            .ok_or_else(|| machine.unknown_variable(global).at(span))
    };
    let globals: Vec<_> = borrowed.iter().map(meant).collect::<Result<_>>()?;
    // A statement that is waiting for this one may already have borrowed these globals. So remember
    // where each global lives now, and return it there afterwards.
    let mut homes = Vec::new();
    for (place, &global) in (base..).zip(&globals) {
        machine.keep_whole(VariableAddress::Global(global));
        machine.stack[place] = machine.global(global).map(mem::take).unwrap_or_default();
        homes.push(machine.definitions.globals[global as usize].replace(Global::Lent(place)));
    }
    let outcome = run(host, frame);
    let machine = host.machine().0;
    for ((place, global), home) in (base..).zip(globals).zip(homes) {
        machine.definitions.globals[global as usize] = home;
        let value = mem::take(&mut machine.stack[place]);
        if let Some(own) = machine.global(global) {
            *own = value;
        }
    }
    outcome
}

/// Calls the procedure named `name`. Returns None if there is no such procedure.
pub fn call_procedure(host: &mut impl Host, name: &str, argument: Value) -> Option<Result<Value>> {
    let code = host.definitions().procedures.get(name)?.clone()?;
    let (machine, cancel) = host.machine();
    let next = match code.start_of_call(1).and_then(|start| machine.step(cancel).map(|()| start)) {
        Ok(_) if machine.calls >= limits::CALLS => return Some(Err(machine.too_deep())),
        Ok(start) => start,
        Err(error) => return Some(Err(error)),
    };
    let base = machine.top;
    Machine::make_room(&mut machine.stack, base, &code);
    machine.stack[base] = argument;
    machine.calls += 1;
    let outcome =
        run(host, Frame { code: code.clone(), next, base }).map_err(|error| code.place(error));
    end_call(host, outcome.as_ref().err());
    Some(outcome)
}

fn run(host: &mut impl Host, mut frame: Frame) -> Result<Value> {
    let machine = host.machine().0;
    let base = frame.base;
    let floor = Floor { callers: machine.callers.len(), guards: machine.guards.len() };
    let outcome = loop {
        let (machine, cancel) = host.machine();
        let served = match machine.dispatch(&mut frame, floor.callers, cancel) {
            Ok(Interruption::Done(register)) => {
                break Ok(mem::take(&mut machine.stack[base + register]));
            }
            Ok(Interruption::Effect) => serve(host, &mut frame),
            Ok(Interruption::Keep) => {
                machine.begun -= 1;
                host.end(Savepoint::Call, true);
                Ok(None)
            }
            Err(error) => Err(error),
        };
        match served.or_else(|error| unwind(host, &mut frame, floor, error).map(|()| None)) {
            Ok(None) => {}
            Ok(Some(result)) => break Ok(result),
            Err(error) => break Err(error),
        }
    };
    host.machine().0.top = base;
    outcome
}

/// Runs the instruction that `dispatch` stopped for. Returns the statement's result if the
/// instruction ends the statement.
fn serve(host: &mut impl Host, frame: &mut Frame) -> Result<Option<Value>> {
    let (code, base, start) = (&*frame.code, frame.base, frame.next - 1);
    let machine = host.machine().0;
    let mut registers = Registers::of(&mut machine.stack, base, code);
    match code.instructions[start] {
        Instruction::Invoke { outlet, command, to, arguments } => {
            let command = &*code.commands[usize::from(command)];
            let value = if matches!(command.body, Body::Hosted) {
                with_arguments(host, frame, command, arguments, |host, arguments| {
                    host.invoke(command.id, arguments)
                })?
            } else {
                registers.invoke(command, to, arguments, false)?;
                registers.take(to)
            };
            match outlet {
                Outlet::End => return Ok(Some(value)),
                Outlet::Show => host.show(&value, Some(command.id))?,
                Outlet::Register | Outlet::Cell => {
                    Registers::of(&mut host.machine().0.stack, base, code).set(to, value)
                }
            }
        }
        Instruction::Show { value } => {
            let value = registers.take(value);
            host.show(&value, None)?;
        }
        Instruction::Declare { global, from } => {
            let value = registers.take(from);
            machine.definitions.declare(global);
            machine.keep_whole(VariableAddress::Global(global));
            if let Some(own) = machine.global(global) {
                *own = value;
            }
        }
        Instruction::Trace => {
            let call = registers.spell_call(code.instructions[frame.next], &machine.definitions);
            let text =
                code.source.as_ref().and_then(|source| source.text.get(code.spans[start].range()));
            host.trace(&call, text.unwrap_or_default());
        }
        Instruction::GetEnvironment { to, name } => {
            let name = registers.get(name).to_string();
            let value = host.environment(&name).map(|text| Value::from_typed(&text));
            Registers::of(&mut host.machine().0.stack, base, code).set(to, value.into());
        }
        Instruction::Call { procedure, first, count, .. } => {
            let second = if count > 0 { registers.get(first).to_string() } else { String::new() };
            let definitions = host.definitions();
            let known = (
                definitions.headers().map(|header| &*header.name).collect(),
                definitions.variable_names().collect(),
            );
            return Err(unknown::command(
                &definitions.procedures.keys()[procedure as usize],
                &second,
                host.vocabulary(),
                known,
            ));
        }
        Instruction::Enter { guard, register, target } => {
            let (register, depth) = (base + register.index(), machine.callers.len());
            begin_calls(host);
            if guard == Guard::Transaction {
                host.begin(Savepoint::Transaction);
                host.machine().0.journal.begin(register);
            } else if !code
                .source
                .as_ref()
                .is_some_and(|source| host.begin_case(source, code.spans[start]))
            {
                frame.next = target as usize;
                return Ok(None);
            }
            host.machine().0.guards.push(OpenGuard { guard, register, target, start, depth });
        }
        Instruction::OpenStream { .. }
        | Instruction::NextBatch { .. }
        | Instruction::TakeBatch { .. }
        | Instruction::Deliver { .. } => super::stream::serve(host, frame)?,
        Instruction::Leave => match machine.guards.pop() {
            Some(OpenGuard { guard: Guard::Stream, .. }) => host.close_stream(),
            Some(OpenGuard { guard: Guard::ExpectError, start, .. }) => {
                return Err(
                    Error::new("expected an error, but the block succeeded").at(code.spans[start])
                );
            }
            Some(OpenGuard { guard: Guard::ExpectExit, register, start, .. }) => {
                let problem = format!(
                    "expected `exit {}`, but the block came to its end",
                    machine.stack[register]
                );
                return Err(Error::new(problem).at(code.spans[start]));
            }
            Some(OpenGuard { guard: Guard::Case, register, .. }) => {
                let name = mem::take(&mut machine.stack[register]).to_string();
                host.end_case(name, None);
            }
            _ => {
                machine.journal.commit();
                host.end(Savepoint::Transaction, true);
            }
        },
        _ => unreachable!("`dispatch` runs every other instruction"),
    }
    Ok(None)
}

/// Ends a call of a procedure. Its changes are kept if it succeeded or ran `exit`, and are
/// otherwise rolled back.
fn end_call(host: &mut impl Host, failure: Option<&Error>) {
    let machine = host.machine().0;
    machine.calls -= 1;
    if machine.begun > machine.calls {
        machine.begun -= 1;
        host.end(Savepoint::Call, failure.is_none_or(Error::is_exit));
    }
}

/// Leaves blocks and procedures until a block catches `error`, and makes `frame` continue from
/// there. Returns the error if nothing catches it.
#[cold]
fn unwind(host: &mut impl Host, frame: &mut Frame, floor: Floor, error: Error) -> Result<()> {
    let machine = host.machine().0;
    machine.put_back()?;
    let registers = Registers::of(&mut machine.stack, frame.base, &frame.code);
    let mut error =
        registers.explain_columns(frame.next - 1, error.at(frame.code.spans[frame.next - 1]));
    error = registers.name_rows(frame.next - 1, error);
    loop {
        if host.machine().0.guards.last().is_some_and(|open| open.guard == Guard::Try) {
            error = host.conceal(frame.code.place(error));
        }
        let machine = host.machine().0;
        let depth = machine.callers.len();
        let registers = &mut machine.stack[..frame.base + frame.code.registers];
        let has_own = machine.guards.len() > floor.guards;
        if let Some(open) = machine.guards.pop_if(|open| has_own && open.depth == depth) {
            let [own, above @ ..] = &mut registers[open.register..] else { continue };
            let outcome = match open.guard {
                Guard::Try => caught(error).map(|message| *own = message.into()),
                Guard::ExpectError => expected(error, &mem::take(own).to_string())
                    .map_err(|error| error.at(frame.code.spans[open.start])),
                Guard::ExpectExit => match (error.kind, mem::take(own)) {
                    (FailureKind::Exit(status), wanted) if wanted == Value::Int(status.into()) => {
                        Ok(())
                    }
                    (FailureKind::Exit(status), wanted) => {
                        let problem = format!("expected `exit {wanted}`, but got `exit {status}`");
                        Err(Error::new(problem).at(frame.code.spans[open.start]))
                    }
                    _ => Err(error),
                },
                Guard::Stream => {
                    release(own);
                    release_all(above);
                    if let Err(last) = host.recover(error) {
                        host.close_stream();
                        error = last.at(frame.code.spans[open.start]);
                        continue;
                    }
                    frame.next = open.target as usize;
                    host.machine().0.guards.push(open);
                    return Ok(());
                }
                Guard::Case => {
                    let name = mem::take(own).to_string();
                    release_all(above);
                    let failure = case_failure(&error, frame.code.spans[frame.next - 1]);
                    host.end_case(name, Some(frame.code.place(failure)));
                    if matches!(error.kind, FailureKind::Interrupted | FailureKind::CutShort) {
                        continue;
                    }
                    frame.next = open.target as usize;
                    return Ok(());
                }
                // `exit 0` leaves a transaction as `return` does. Any other status is a failure.
                Guard::Transaction if error.kind == FailureKind::Exit(0) => {
                    machine.journal.commit();
                    host.end(Savepoint::Transaction, true);
                    continue;
                }
                Guard::Transaction => {
                    machine.roll_back_variables();
                    host.end(Savepoint::Transaction, false);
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
        release_all(
            &mut registers[frame.base + if frame.code.header.is_some() { 0 } else { BORROWED }..],
        );
        let Some(caller) = machine.callers.pop_if(|_| depth > floor.callers) else {
            return Err(error);
        };
        let callee = mem::replace(frame, caller).code;
        end_call(host, Some(&error));
        if let Some(header) = &callee.header {
            error = callee.place(error).leaving(&header.name, frame.code.spans[frame.next - 1]);
        }
        let registers = Registers::of(&mut host.machine().0.stack, frame.base, &frame.code);
        error = registers.name_rows(frame.next - 1, error);
    }
}

fn release_all(registers: &mut [Value]) {
    for register in registers {
        release(register);
    }
}

/// The error to report for a failed case. A case that runs `exit` has not been seen to pass, and
/// `exit` has no message of its own, so it gets one here.
fn case_failure(error: &Error, place: Span) -> Error {
    if error.is_exit() { Error::new("`exit` ended this case").at(place) } else { error.clone() }
}

/// Returns the error's message if scripts may catch the error. Any other error is passed on.
fn caught(error: Error) -> Result<String> {
    // A syntax error gets here only from a script that the block ran.
    match error.kind {
        FailureKind::Failure | FailureKind::Syntax => {
            Ok(text::hide_passwords(&error.message).into_owned())
        }
        _ => Err(error),
    }
}

/// Succeeds if `error` is the error that an `expect-error` is waiting for.
fn expected(error: Error, wanted: &str) -> Result<()> {
    if error.is_typo && wanted.is_empty() {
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
