//! A session, which joins the language to the commands, the state and a console.
//!
//! Front ends give it text to `run` or `check`, or they `call` one command with values. A script is
//! checked and compiled whole. Then each top-level statement is run and committed: it becomes a
//! step for `undo` and, with autosave, is saved.
//!
//! These must stay true:
//!
//! - A script with a syntax error does not start. Nor does a script with any other mistake that is
//!   due before the run, unless `keep_going` is set.
//! - A statement or a command that fails has its changes to the state rolled back. `exit` does not
//!   count as a failure.
//! - With autosave, an outermost statement's result is shown only after the attempt to save.
//! - A prepared call does the same as the compiled statement would, and a stream does the same as
//!   reading the whole file first.
//! - Errors, warnings and traces have the values of environment variables concealed (`secrets`).

mod action;
mod argument;
mod cases;
mod check;
mod command;
mod commit;
mod console;
mod files;
mod host;
mod invocation;
pub mod parameters;
mod program;
mod request;
mod script;
mod secrets;
mod show;
mod stream;

pub use crate::lang::{Expecting, Glossary, Returns};
pub use argument::{Argument, Choice, Completion, Rows, Shown, spelling};
pub use cases::CaseResult;
pub use check::{Checked, Followed};
pub use command::{Command, Commands, View};
pub use console::{Console, Progress};
pub use files::{identity, load_ahead};
pub use invocation::{Invocation, Reply};
pub use request::check_variable_name;
pub use stream::{OpenFile, Running, batch_of};

use crate::dice::Dice;
use crate::domain::lot::Day;
use crate::error::{Error, FailureKind, Result};
use crate::formats::Tick;
use crate::lang::value::Value;
use crate::lang::{Machine, ProcedureHeader};
use crate::render::Format;
use crate::store::Workspace;
use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::UNIX_EPOCH;

#[derive(Clone, Debug)]
pub struct Settings {
    pub format: Format,
    /// Whether CSV is written without the guards against spreadsheet formulas.
    pub is_raw: bool,
    /// Whether to print each statement before it runs.
    pub echo: bool,
    pub keep_going: bool,
    /// Whether a user is at the prompt, where commands confirm what they changed.
    pub interactive: bool,
    /// A date to use as today, instead of reading the clock.
    pub today: Option<Day>,
    /// How many bytes of the thread's stack may be used by commands that run more code.
    pub stack_bytes: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            format: Format::Text,
            is_raw: false,
            echo: false,
            keep_going: false,
            interactive: false,
            today: None,
            // This leaves room to spare on the smallest common stack, which is 1 MiB on Windows.
            stack_bytes: 512 * 1024,
        }
    }
}

pub struct Session {
    pub workspace: Workspace,
    pub console: Box<dyn Console>,
    pub commands: Commands,
    pub settings: Settings,
    pub dice: Dice,
    /// A flag that is set from outside, for example by Ctrl-C, to stop the running statement.
    pub cancel: Arc<AtomicBool>,
    /// The highest exit status among the errors that the run has continued after.
    pub status: u8,
    pub machine: Machine,
    /// Receives the outcome of each `test` block. If this is None, `test` blocks are skipped.
    pub cases: Option<Box<dyn FnMut(CaseResult)>>,
    /// When each running case began, outermost first.
    case_starts: Vec<std::time::Instant>,
    unreached: cases::Unreached,
    /// Whether `run_file` has run a script since this flag was last cleared. Such a script may have
    /// hidden a command with a `def`.
    has_run_script: bool,
    /// While a statement runs, the stack address from which `check_stack` measures the stack in
    /// use.
    stack_start: Option<usize>,
    /// The scripts that are running. The first entry is the outermost script or the prompt.
    scripts: Vec<script::OpenScript>,
    /// A cache for `today`: the second at which the clock was last read, and the day at that
    /// second.
    clock: Cell<Option<(u64, Day)>>,
    transactions: usize,
    secrets: secrets::Secrets,
    /// The pipelines that are reading a file, outermost first.
    streams: Vec<stream::FileStream>,
    /// The value that the session last gave to `$last`.
    latest_result: Value,
    /// Buffers left by texts that have finished running, for later texts to reuse.
    #[expect(clippy::vec_box, reason = "one is moved out and back for each piped line")]
    spare: Vec<Box<script::Buffers>>,
    /// The sentence that the latest command with `View::Captioned` gave for its result.
    pub caption: Option<String>,
    /// Whether a strategy of Dandelions is choosing its move.
    pub is_in_strategy: bool,
    /// The messages to show once the statement is committed. None if this statement shows none.
    confirmations: Option<Vec<String>>,
    /// Collects the confirmations during `call`, which returns them instead of showing them.
    pub captured_messages: Option<Vec<String>>,
}

impl Session {
    pub fn new(commands: Commands, workspace: Workspace, console: Box<dyn Console>) -> Self {
        use std::hash::{BuildHasher, RandomState};
        let mut session = Self {
            workspace,
            console,
            commands,
            settings: Settings::default(),
            dice: Dice::new(RandomState::new().hash_one(0)),
            cancel: Arc::default(),
            status: 0,
            streams: Vec::new(),
            machine: Machine::default(),
            cases: None,
            case_starts: Vec::new(),
            unreached: Default::default(),
            has_run_script: false,
            stack_start: None,
            scripts: vec![Default::default()],
            clock: Cell::new(None),
            transactions: 0,
            secrets: Default::default(),
            spare: Vec::new(),
            caption: None,
            is_in_strategy: false,
            confirmations: None,
            captured_messages: None,
            latest_result: Value::Nothing,
        };
        session.set_script_variables([Value::list::<Value>([]).unwrap_or_default(), ".".into()]);
        session
    }

    pub fn today(&self) -> Day {
        self.settings.today.unwrap_or_else(|| {
            // Working out the day costs ten times as much as reading the clock. The day can change
            // only on a whole second, so it is cached for that second.
            let second = UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs());
            match self.clock.get() {
                Some((then, day)) if then == second => day,
                _ => {
                    let day = Day::today();
                    self.clock.set(Some((second, day)));
                    day
                }
            }
        })
    }

    /// Runs `work`, and meanwhile refuses commands such as `save` that would make part of it final.
    pub fn undivided<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.transactions += 1;
        let result = work(self);
        self.transactions -= 1;
        result
    }

    /// Refuses `command` inside a transaction or inside `undivided`.
    pub fn check_divisible(&self, command: &str) -> Result<()> {
        if self.transactions > 0 {
            let error =
                Error::new(format!("`{command}` cannot run inside a transaction or a strategy"));
            return Err(error.help("put it after the closing brace"));
        }
        Ok(())
    }

    pub fn procedures(&self) -> impl Iterator<Item = &ProcedureHeader> {
        self.machine.definitions.headers()
    }

    /// Records a message that says what a command changed. The message is shown if the command was
    /// typed by itself at the prompt, and is returned if the command was run by `call`.
    pub fn confirm(&mut self, message: impl FnOnce(&Self) -> String) {
        if self.confirmations.is_some() && self.machine.calls() == 0 {
            let message = message(self);
            self.confirmations.get_or_insert_default().push(message);
        } else if self.captured_messages.is_some() {
            let message = message(self);
            self.captured_messages.get_or_insert_default().push(message);
        }
    }

    /// Drops this statement's confirmations. This is for a command whose result already says what
    /// it did.
    pub fn skip_confirmations(&mut self) {
        self.confirmations = None;
    }

    pub fn warn(&mut self, warning: impl std::fmt::Display) {
        self.note(&format!("warning: {warning}"));
    }

    /// Tells the user something that is not part of the results.
    pub fn note(&mut self, line: &str) {
        match self.held_notes() {
            Some(held) => held.push(line.into()),
            None => self.console.note(&self.secrets.conceal(line, "")),
        }
    }

    /// Runs long work with a progress bar, and a `Tick` that fails after Ctrl-C.
    pub fn with_progress<T>(&mut self, label: &str, work: impl FnOnce(&mut Self, Tick) -> T) -> T {
        // Flush first, because the process may be killed before long work next checks the cancel
        // flag.
        self.send_output();
        let progress = self.console.progress(label);
        let cancel = self.cancel.clone();
        work(self, &|done, total| {
            progress(done, total);
            if cancel.load(Ordering::Relaxed) { Err(Error::interrupted()) } else { Ok(()) }
        })
    }

    /// Flushes the output. This is called before a save, so that the output of a killed process is
    /// never more than one save behind.
    pub fn send_output(&mut self) {
        // A failure is ignored, because the save matters more and the next flush will report it.
        let _ = self.console.flush();
    }
}

pub fn output_error(error: std::io::Error) -> Error {
    match error.kind() {
        std::io::ErrorKind::BrokenPipe => {
            Error::of_kind(FailureKind::CutShort, "the output was closed")
        }
        _ => Error::new(format!(
            "cannot write the output: {}",
            crate::formats::disk::explain(&error)
        )),
    }
}
