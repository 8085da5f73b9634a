//! Running compiled code.
//!
//! `dispatch` runs instructions for as long as they need only the machine, and then returns a
//! `Request`; `effects` serves that through the `Host`, and unwinds after a failure. Calls are
//! frames in a vector, so only a command that runs more code uses the native stack.

mod dispatch;
mod effects;
mod places;
mod registers;
mod rows;

pub use effects::{call_procedure, execute};

use super::code::{Code, Invocation};
use super::definitions::Global;
use super::instruction::Guard;
use super::operand::Slot;
use super::value::Value;
use super::{Arguments, Definitions, Vocabulary};
use crate::error::{Error, Result};
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Everything outside the language that running code can touch.
pub trait Host {
    /// The machine, and a flag that is set from outside, as by Ctrl-C, to stop it.
    fn machine(&mut self) -> (&mut Machine, &AtomicBool);

    fn definitions(&self) -> &Definitions;

    fn vocabulary(&self) -> &dyn Vocabulary;

    /// Runs the command with this id. If it fails, it has changed nothing.
    fn invoke(&mut self, command: usize, arguments: &mut Arguments) -> Result<Value>;

    /// Prints the result of a statement in a block; `command` made it, if one did.
    fn show(&mut self, value: &Value, command: Option<usize>) -> Result<()>;

    fn environment(&self, name: &str) -> Option<String>;

    /// Opens a stretch of changes, which `end` closes.
    fn begin(&mut self, stretch: Stretch);

    fn end(&mut self, stretch: Stretch, is_kept: bool);

    fn report_warning(&mut self, warning: Error);

    /// Whether cases are run. If so, the state is empty until `end_case`.
    fn begin_case(&mut self) -> bool;

    fn end_case(&mut self, name: String, error: Option<Error>);
}

/// Changes that a failure takes back together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stretch {
    Call,
    Transaction,
}

#[derive(Default)]
pub struct Machine {
    pub definitions: Definitions,
    /// How many more calls and turns of a loop may run, if that is bounded.
    pub steps: Option<u64>,
    /// The registers of every frame. Those from `top` on hold no text, list or record.
    stack: Vec<Value>,
    top: usize,
    /// The frames that wait for a procedure to return.
    callers: Vec<Frame>,
    guards: Vec<OpenGuard>,
    /// How many procedures are running.
    calls: usize,
    /// How many of them, outermost first, have a stretch of changes. Most procedures never reach
    /// the host, so theirs is opened only when they do.
    begun: usize,
    /// Room that is used again and again.
    arguments: Vec<Value>,
    text: String,
}

struct Frame {
    code: Rc<Code>,
    /// The index of the next instruction.
    next: usize,
    /// Where its registers start on the stack.
    base: usize,
}

/// A block of `try`, `expect-error`, `transaction` or `test` that is running.
struct OpenGuard {
    guard: Guard,
    register: Slot,
    target: u32,
    /// The index of its `Enter`.
    start: usize,
    /// The number of callers that its frame has.
    depth: usize,
}

/// Why `dispatch` has stopped.
enum Request {
    /// The instruction just passed is for `effects`.
    Effect,
    /// The frame is now one that the other instance of `dispatch` must run.
    OtherWidth,
    /// A procedure that had a stretch of changes has returned.
    Keep,
    /// The first frame has returned, and its result is in its first free register.
    Done,
}

/// Code with no more registers than this is run without checking their numbers.
const NARROW: usize = 256;

impl Machine {
    /// How many procedures are running.
    pub fn calls(&self) -> usize {
        self.calls
    }

    pub fn variables(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.definitions.globals.defined().map(|(name, global)| match global {
            Global::Here(value) => (name, value),
            Global::Lent(place) => (name, &self.stack[*place]),
        })
    }

    /// Declares a global or changes it, and gives back what it held.
    pub fn replace_variable(&mut self, name: &str, value: Value) -> Value {
        let global = self.definitions.globals.declare(name);
        std::mem::replace(self.define(global), value)
    }

    /// Counts a call or a turn of a loop, which is where an interruption is noticed.
    #[inline]
    pub fn step(&mut self, cancel: &AtomicBool) -> Result<()> {
        step(&mut self.steps, cancel)
    }

    fn define(&mut self, global: u32) -> &mut Value {
        let entry = &mut self.definitions.globals.values[global as usize];
        match entry.get_or_insert(Global::Here(Value::Nothing)) {
            Global::Here(value) => value,
            Global::Lent(place) => &mut self.stack[*place],
        }
    }

    #[inline]
    fn global(&mut self, global: u32) -> Option<&mut Value> {
        match self.definitions.globals.values[global as usize].as_mut()? {
            Global::Here(value) => Some(value),
            Global::Lent(place) => Some(&mut self.stack[*place]),
        }
    }

    #[inline]
    fn global_value(&self, global: u32) -> Option<&Value> {
        match self.definitions.globals.values[global as usize].as_ref()? {
            Global::Here(value) => Some(value),
            Global::Lent(place) => Some(&self.stack[*place]),
        }
    }

    #[inline]
    fn make_room(stack: &mut Vec<Value>, base: usize, code: &Code) {
        let end = base + code.registers.max(NARROW);
        if stack.len() < end {
            std::hint::cold_path();
            stack.resize_with(end, Value::default);
        }
    }

    /// Adds the values of a call's arguments to `values`.
    #[inline]
    fn gather(&mut self, frame: &Frame, call: &Invocation, values: &mut Vec<Value>) {
        let mut registers = registers::Registers::of(&mut self.stack, frame);
        values.extend(
            frame.code.operands(call.arguments).iter().map(|given| registers.take(given.slot)),
        );
    }
}

#[inline]
fn step(steps: &mut Option<u64>, cancel: &AtomicBool) -> Result<()> {
    if *steps == Some(0) || cancel.load(Ordering::Relaxed) {
        return Err(Error::interrupted());
    }
    if let Some(steps) = steps {
        *steps -= 1;
    }
    Ok(())
}
