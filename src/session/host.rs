//! The session's implementation of `Host`, through which running code reaches commands and state.

use super::{Session, View};
use crate::error::{Error, Result};
use crate::lang::stream::{StreamEvent, StreamPlan};
use crate::lang::value::Value;
use crate::lang::{self, Arguments, Definitions, Host, Machine, Savepoint, Vocabulary};
use crate::text::source::{Source, Span};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

impl Host for Session {
    fn machine(&mut self) -> (&mut Machine, &AtomicBool) {
        (&mut self.machine, &self.cancel)
    }

    fn definitions(&self) -> &Definitions {
        &self.machine.definitions
    }

    fn vocabulary(&self) -> &dyn Vocabulary {
        &self.commands
    }

    fn invoke(&mut self, command: u32, arguments: &Arguments) -> Result<Value> {
        let Some(action) = self.commands.get(command).action.clone() else {
            return Ok(Value::Nothing);
        };
        self.atomically(|this| action.run(this, arguments))
    }

    fn open_stream(
        &mut self,
        command: u32,
        arguments: &Arguments,
        plan: &Rc<StreamPlan>,
        may_flow: bool,
    ) -> Result<()> {
        self.begin_stream(command, arguments, plan, may_flow)
    }

    fn next_batch(&mut self) -> Result<StreamEvent> {
        self.next_turn()
    }

    fn is_flowing(&self) -> bool {
        self.has_batches()
    }

    fn take_batch(&mut self, step: usize, command: u32, arguments: &Arguments) -> Result<Value> {
        self.give_batch(step, command, arguments)
    }

    fn deliver(&mut self, rows: Value) -> Result<Option<Value>> {
        self.deliver_rows(rows)
    }

    fn recover(&mut self, error: Error) -> Result<()> {
        self.recover_stream(error)
    }

    fn close_stream(&mut self) {
        self.streams.pop();
    }

    fn show(&mut self, value: &Value, command: Option<u32>) -> Result<()> {
        match command.map_or(View::Plain, |command| self.commands.get(command).view) {
            View::Plain | View::Formatted if value.is_nothing() => Ok(()),
            View::Commentary(_) if self.is_in_strategy => Ok(()),
            view => self.render(value, view),
        }
    }

    fn environment(&mut self, name: &str) -> Option<String> {
        let value = std::env::var_os(name)?.to_string_lossy().into_owned();
        self.secrets.note(name, &value);
        Some(value)
    }

    fn conceal(&self, error: Error) -> Error {
        self.conceal_error(error)
    }

    fn trace(&mut self, call: &str, statement: &str) {
        self.console.trace(&format!("+ {}", self.secrets.conceal(call, statement)));
    }

    fn begin(&mut self, savepoint: Savepoint) {
        self.transactions += usize::from(savepoint == Savepoint::Transaction);
        self.workspace.ledger.begin();
    }

    fn end(&mut self, savepoint: Savepoint, is_kept: bool) {
        self.transactions -= usize::from(savepoint == Savepoint::Transaction);
        if is_kept { self.workspace.ledger.keep() } else { self.workspace.ledger.roll_back() }
    }

    fn begin_case(&mut self, source: &Arc<Source>, name: Span) -> bool {
        self.open_case(source, name)
    }

    fn end_case(&mut self, name: String, error: Option<Error>) {
        self.close_case(name, error);
    }
}

impl Session {
    /// Runs `change`, and rolls back its changes to the state if it fails. `exit` is not a failure
    /// here.
    pub fn atomically<T>(&mut self, change: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.begin(Savepoint::Call);
        let result = change(self);
        self.end(Savepoint::Call, !result.as_ref().is_err_and(|error| !error.is_exit()));
        result
    }

    /// Calls the procedure named `name`. Returns None if there is no such procedure.
    pub fn call_procedure(&mut self, name: &str, argument: Value) -> Option<Result<Value>> {
        match self.check_stack() {
            Ok(()) => lang::call_procedure(self, name, argument),
            Err(error) => Some(Err(error)),
        }
    }

    /// Fails if too much of the native stack is in use. A command that runs more code recurses on
    /// that stack, and the recursion must stop while there is still room to report the error.
    pub(super) fn check_stack(&self) -> Result<()> {
        let used = self.stack_start.map_or(0, |start| stack_address().abs_diff(start));
        if used < self.settings.stack_bytes { Ok(()) } else { Err(self.machine.too_deep()) }
    }
}

pub(super) fn stack_address() -> usize {
    let marker = 0u8;
    std::ptr::from_ref(&marker).addr()
}
