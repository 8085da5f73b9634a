//! Running compiled code.
//!
//! `dispatch` runs instructions for as long as they need only the machine, and then returns a
//! `Interruption`; `effects` serves that through the `Host`, and unwinds after a failure. Calls are
//! frames in a vector, so only a command that runs more code uses the native stack.
//!
//! Each instruction has one general form, in `registers`, `dispatch` or `effects`. `quick` adds short
//! cuts, and `taking` changes values in place. Neither may change what a program does, and plain mode
//! uses neither, so that `tests` can compare the two ways.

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
    /// The machine, and a flag that is set from outside, as by Ctrl-C, to stop it.
    fn machine(&mut self) -> (&mut Machine, &AtomicBool);

    fn definitions(&self) -> &Definitions;

    fn vocabulary(&self) -> &dyn Vocabulary;

    /// Runs the command with this id. If it fails, it has changed nothing.
    fn invoke(&mut self, command: u32, arguments: &Arguments) -> Result<Value>;

    /// Starts a stream with a command that opens a file. Unless it `may_flow`, the file is one batch.
    fn open_stream(
        &mut self,
        command: u32,
        arguments: &Arguments,
        plan: &Rc<StreamPlan>,
        may_flow: bool,
    ) -> Result<()>;

    /// This and the next five are about the innermost stream.
    fn next_batch(&mut self) -> Result<StreamEvent>;

    /// Whether the rows come in batches.
    fn is_flowing(&self) -> bool;

    /// Gives the batch among the `arguments` to the stage at `step`, and returns what that passes on.
    fn take_batch(&mut self, step: usize, command: u32, arguments: &Arguments) -> Result<Value>;

    /// Takes the rows that have come through the stages. It gives them back if they are ready to be used.
    fn deliver(&mut self, rows: Value) -> Result<Option<Value>>;

    /// Succeeds if the stream is to go on with `next_batch` after this failure.
    fn recover(&mut self, error: Error) -> Result<()>;

    fn close_stream(&mut self);

    /// Prints the result of a statement in a block; `command` made it, if one did.
    fn show(&mut self, value: &Value, command: Option<u32>) -> Result<()>;

    fn environment(&mut self, name: &str) -> Option<String>;

    /// Takes what `environment` has given out of an error that a script is about to see.
    fn conceal(&self, error: Error) -> Error;

    /// Reports a call that is about to run, with the text that it was compiled from.
    fn trace(&mut self, call: &str, statement: &str);

    /// Opens a savepoint, which `end` closes.
    fn begin(&mut self, savepoint: Savepoint);

    fn end(&mut self, savepoint: Savepoint, is_kept: bool);

    /// Whether the case whose name stands there is run. If so, the state is empty until `end_case`.
    fn begin_case(&mut self, source: &Arc<Source>, name: Span) -> bool;

    fn end_case(&mut self, name: String, error: Option<Error>);
}

/// Changes that a failure takes back together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Savepoint {
    Call,
    Transaction,
}

#[derive(Default)]
pub struct Machine {
    pub definitions: Definitions,
    pub mode: Mode,
    /// How many more calls and turns of a loop may run, if that is bounded.
    pub steps: Option<u64>,
    /// Whether a failure that nothing catches ends the program, so that no variable is seen again.
    pub is_failure_final: bool,
    /// The registers of every frame. Those from `top` on hold no text, list or record.
    stack: Vec<Value>,
    top: usize,
    /// The frames that wait for a procedure to return.
    callers: Vec<Frame>,
    guards: Vec<OpenGuard>,
    /// How many procedures are running.
    calls: usize,
    /// How many of them, outermost first, have a savepoint. Most procedures never reach
    /// the host, so theirs is opened only when they do.
    begun: usize,
    journal: VariableJournal,
    taken: Option<TakenValue>,
    scratch: Scratch,
    /// The buffer in which the arguments of a command are gathered for the host.
    arguments: Vec<Value>,
}

/// What a variable was before `Machine::bind_for_now`.
pub struct PreviousBinding {
    global: u32,
    /// None if it was not defined.
    former: Option<Value>,
    latest: Option<u32>,
    declarations: u64,
}

struct Frame {
    code: Rc<Code>,
    /// The index of the next instruction.
    next: usize,
    /// Where its registers start on the stack.
    base: usize,
}

impl Frame {
    /// Joins the `callers`, and becomes the frame of `callee`, whose registers start at `first`.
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

/// A stream, or a block of `try`, `expect-error`, `transaction` or `test`, that is running.
struct OpenGuard {
    guard: Guard,
    /// Its place on the stack. The variables of the block are above it.
    register: usize,
    target: u32,
    /// The index of its `Enter`.
    start: usize,
    /// The number of callers that its frame has.
    depth: usize,
}

/// Why `dispatch` has stopped.
enum Interruption {
    /// The instruction just passed is for `effects`.
    Effect,
    /// A procedure that had a savepoint has returned.
    Keep,
    /// The first frame has ended, and its result is in this register.
    Done(usize),
}

/// How many registers the short cuts can reach: those whose number is a byte, and the two after those.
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

    /// Makes the variable as it was, unless a `let` has declared it since.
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

    /// Gives a global of the outermost script a value, and gives back what it held.
    pub fn replace_variable(&mut self, name: &str, value: Value) -> Value {
        let global = self.definitions.global(0, name);
        self.definitions.define(global);
        self.keep_whole(places::VariableAddress::Global(global));
        self.global(global).map(|own| std::mem::replace(own, value)).unwrap_or_default()
    }

    /// Counts a call or a turn of a loop, which is where an interruption is noticed.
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
