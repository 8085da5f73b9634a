//! Calling a command of the host with its arguments.

use super::registers::Registers;
use super::{Frame, Host, Savepoint};
use crate::error::Result;
use crate::lang::operand::OperandRange;
use crate::lang::{Arguments, Signature};
use std::mem;

/// Gathers a command's arguments and passes them to `invoke`. The host may run more code, which
/// uses the stack, so the values are first moved or copied off the stack.
pub(super) fn with_arguments<H: Host, T>(
    host: &mut H,
    frame: &Frame,
    command: &Signature,
    given: OperandRange,
    invoke: impl FnOnce(&mut H, &Arguments) -> Result<T>,
) -> Result<T> {
    begin_calls(host);
    let (code, machine) = (&*frame.code, host.machine().0);
    machine.top = frame.base + code.registers;
    let (given, mut values) = (code.operands(given), mem::take(&mut machine.arguments));
    if given.iter().any(|given| !given.slot.is_constant()) {
        let mut registers = Registers::of(&mut machine.stack, frame.base, code);
        values.extend(given.iter().map(|given| registers.take(given.slot)));
    }
    let outcome = invoke(
        host,
        &Arguments { given, constants: &code.constants, values: &values, is_gathered: true },
    );
    values.clear();
    host.machine().0.arguments = values;
    outcome.map_err(|error| error.leaving(command.name, code.spans[frame.next - 1]))
}

/// Opens a savepoint for each running procedure that does not have one yet.
pub(super) fn begin_calls(host: &mut impl Host) {
    let machine = host.machine().0;
    for _ in mem::replace(&mut machine.begun, machine.calls)..machine.calls {
        host.begin(Savepoint::Call);
    }
}
