//! The virtual machine, which runs compiled code.
//!
//! `dispatch` runs instructions for as long as they need only the machine, and then returns an
//! `Interruption`. `effects` serves the interruption through the `Host`, and unwinds after a
//! failure. `quick` adds short cuts, and `taking` changes values in place.
//!
//! These must stay true:
//!
//! - Each instruction has one general form, which `registers`, `dispatch` or `effects` runs.
//! - Neither `quick` nor `taking` changes what a program does. Plain mode uses neither, so `tests`
//!   can compare the two ways.
//! - Every effect outside the machine goes through the `Host`.
//! - Calls of procedures are frames in a vector. Only a command that runs more code recurses on the
//!   native stack.
//! - Every call of a procedure and every turn of a loop can be interrupted.

mod calls;
mod dispatch;
mod effects;
mod journal;
mod paths;
mod places;
mod quick;
mod registers;
mod rows;
mod stream;
mod taking;
#[cfg(test)]
mod tests;
mod trace;

pub use effects::{call_procedure, execute};

use super::code::Code;
use super::definitions::{Global, Namesakes};
use super::instruction::{Guard, Instruction};
use super::stream::{StreamEvent, StreamPlan};
use super::value::Value;
use super::{Arguments, Definitions, Mode, Vocabulary};
use crate::error::{Error, Result};
use crate::text::source::{Source, Span};
use journal::VariableJournal;
use registers::Scratch;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use taking::TakenValue;

/// Everything outside the language that running code can touch.
pub trait Host {
    /// The machine, and the flag that stops it. The flag is set from outside, for example by
    /// Ctrl-C.
    fn machine(&mut self) -> (&mut Machine, &AtomicBool);

    fn definitions(&self) -> &Definitions;

    fn vocabulary(&self) -> &dyn Vocabulary;

    /// Runs the command with this id. If the command fails, it has changed nothing.
    fn invoke(&mut self, command: u32, arguments: &Arguments) -> Result<Value>;

    /// Starts a stream with a command that opens a file. Unless `may_flow` is set, the whole file
    /// is one batch.
    fn open_stream(
        &mut self,
        command: u32,
        arguments: &Arguments,
        plan: &Rc<StreamPlan>,
        may_flow: bool,
    ) -> Result<()>;

    /// Advances the innermost stream. The next five methods also act on the innermost stream.
    fn next_batch(&mut self) -> Result<StreamEvent>;

    /// Whether the rows come in batches.
    fn is_flowing(&self) -> bool;

    /// Gives the batch in `arguments` to the stage at `step`. Returns the rows that the stage
    /// passes on.
    fn take_batch(&mut self, step: usize, command: u32, arguments: &Arguments) -> Result<Value>;

    /// Takes the rows that have come through the stages. Returns them if they are ready to be used.
    fn deliver(&mut self, rows: Value) -> Result<Option<Value>>;

    /// Handles a failure in the stream. Succeeds if the stream is to continue with `next_batch`.
    fn recover(&mut self, error: Error) -> Result<()>;

    fn close_stream(&mut self);

    /// Prints the result of a statement in a block. `command` is the command that made the result,
    /// if any.
    fn show(&mut self, value: &Value, command: Option<u32>) -> Result<()>;

    fn environment(&mut self, name: &str) -> Option<String>;

    /// Hides the values that `environment` has returned, in an error that a script is about to see.
    fn conceal(&self, error: Error) -> Error;

    /// Reports a call that is about to run, with the text that it was compiled from.
    fn trace(&mut self, call: &str, statement: &str);

    /// Opens a savepoint, which `end` closes.
    fn begin(&mut self, savepoint: Savepoint);

    fn end(&mut self, savepoint: Savepoint, is_kept: bool);

    /// Starts the `test` block whose name is at this span, or returns false if the block is to be
    /// skipped. The block runs on empty state until `end_case`.
    fn begin_case(&mut self, source: &Arc<Source>, name: Span) -> bool;

    fn end_case(&mut self, name: String, error: Option<Error>);
}

/// A group of changes that a failure rolls back together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Savepoint {
    Call,
    Transaction,
}

#[derive(Default)]
pub struct Machine {
    pub definitions: Definitions,
    pub mode: Mode,
    /// How many more calls and turns of a loop may run. None means that there is no limit.
    pub steps: Option<u64>,
    /// Whether an uncaught failure ends the program, so that no variable can be read afterwards.
    pub is_failure_final: bool,
    /// The registers of every frame. The registers from `top` upwards hold no text, list or record.
    stack: Vec<Value>,
    top: usize,
    /// The frames that wait for a procedure to return.
    callers: Vec<Frame>,
    guards: Vec<OpenGuard>,
    /// How many procedures are running.
    calls: usize,
    /// How many of the running procedures, from the outermost inwards, have a savepoint. Most
    /// procedures never reach the host, so a savepoint is opened only when one does.
    begun: usize,
    journal: VariableJournal,
    taken: Option<TakenValue>,
    scratch: Scratch,
    /// The buffer in which the arguments of a command are gathered for the host.
    arguments: Vec<Value>,
}

/// The state of a variable before `Machine::bind_for_now`.
pub struct PreviousBinding {
    global: u32,
    /// The variable's former value. None if the variable was not defined.
    former: Option<Value>,
    latest: Option<u32>,
    declarations: u64,
}

struct Frame {
    code: Rc<Code>,
    /// The index of the next instruction.
    next: usize,
    /// The stack index of the frame's first register.
    base: usize,
}

impl Frame {
    /// Pushes this frame onto `callers`, and turns `self` into the frame of `callee`. The callee's
    /// registers start at this frame's register `first`.
    #[inline(always)]
    fn call(&mut self, callee: &Rc<Code>, first: usize, start: usize, callers: &mut Vec<Frame>) {
        let code = std::mem::replace(&mut self.code, callee.clone());
        callers.push(Frame { code, next: self.next, base: self.base });
        (self.next, self.base) = (start, self.base + first);
    }

    /// Whether the call that this frame waits for must give a result.
    fn wants_result(&self) -> bool {
        matches!(self.code.instructions[self.next - 1], Instruction::Call { is_used: true, .. })
    }
}

/// A running stream, or a running block such as `try`, `expect-error`, `transaction` or `test`.
struct OpenGuard {
    guard: Guard,
    /// The stack index of the guard's own register. The block's variables are above that register.
    register: usize,
    target: u32,
    /// The index of the instruction that opened the guard.
    start: usize,
    /// The number of callers that the guard's frame has.
    depth: usize,
}

/// Why `dispatch` has stopped.
enum Interruption {
    /// The instruction just before `Frame::next` must be run by `effects`.
    Effect,
    /// A procedure that had a savepoint has returned.
    Keep,
    /// The first frame has ended, and its result is in this register.
    Done(usize),
}

/// How many registers the short cuts can reach: the 256 whose number fits in a byte, and two more
/// for the state of a loop.
const WINDOW: usize = 258;

impl Machine {
    /// How many procedures are running.
    pub fn calls(&self) -> usize {
        self.calls
    }

    /// Gives a global of the outermost script a value until `unbind`.
    pub fn bind_for_now(&mut self, name: &str, value: Value) -> PreviousBinding {
        let global = self.definitions.global(0, name);
        let was_defined = self.definitions.globals[global as usize].is_some();
        let Namesakes { latest, declarations, .. } = *self.definitions.namesakes(global);
        let former = self.replace_variable(name, value);
        PreviousBinding { global, former: was_defined.then_some(former), latest, declarations }
    }

    /// Restores a variable after `bind_for_now`, unless a `let` has declared it since.
    pub fn unbind(
        &mut self,
        PreviousBinding { global, former, latest, declarations }: PreviousBinding,
    ) {
        let namesakes = self.definitions.namesakes(global);
        if namesakes.declarations == declarations {
            namesakes.latest = latest;
            match former {
                Some(former) => {
                    self.global(global).into_iter().for_each(|own| *own = former.clone())
                }
                None => self.definitions.globals[global as usize] = None,
            }
        }
    }

    /// Sets a global of the outermost script, and returns its former value.
    pub fn replace_variable(&mut self, name: &str, value: Value) -> Value {
        let global = self.definitions.global(0, name);
        self.definitions.define(global);
        self.keep_whole(places::VariableAddress::Global(global));
        self.global(global).map(|own| std::mem::replace(own, value)).unwrap_or_default()
    }

    /// Counts a call or a turn of a loop. Fails if the run was cancelled or has no steps left.
    pub fn step(&mut self, cancel: &AtomicBool) -> Result<()> {
        if self.steps == Some(0) || cancel.load(Ordering::Relaxed) {
            return Err(Error::interrupted());
        }
        self.steps.iter_mut().for_each(|steps| *steps -= 1);
        Ok(())
    }

    fn global(&mut self, global: u32) -> Option<&mut Value> {
        let global = self.definitions.meant_by(global)?;
        match self.definitions.globals[global as usize].as_mut()? {
            Global::Here(value) => Some(value),
            Global::Lent(place) => Some(&mut self.stack[*place]),
        }
    }

    fn global_value(&self, global: u32) -> Option<&Value> {
        match self.definitions.globals[self.definitions.meant_by(global)? as usize].as_ref()? {
            Global::Here(value) => Some(value),
            Global::Lent(place) => Some(&self.stack[*place]),
        }
    }

    #[cold]
    fn unknown_variable(&self, global: u32) -> Error {
        super::resolve::unknown::variable(
            self.definitions.name(global),
            self.definitions.variable_names().collect(),
        )
    }

    #[cold]
    pub fn too_deep(&self) -> Error {
        Error::new(format!("recursion is too deep: stopped after {} nested calls", self.calls))
            .help("check that the recursion ends, or use a loop")
    }

    fn make_room(stack: &mut Vec<Value>, base: usize, code: &Code) {
        let end = base + code.registers + WINDOW;
        if stack.len() < end {
            std::hint::cold_path();
            stack.resize_with(end, Value::default);
        }
    }
}
