//! A session: the language, joined to the commands, the state and a console.
//!
//! It offers `run` and `check` on text, and every front end goes through those. A script is checked
//! and compiled whole. Then each top-level statement is run, and committed: made a step for `undo`
//! and, with autosave, saved.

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
    /// Whether CSV goes without the guards against formulas.
    pub is_raw: bool,
    /// Print each statement before it runs.
    pub echo: bool,
    pub keep_going: bool,
    /// At the prompt, commands confirm what they changed.
    pub interactive: bool,
    /// Instead of the clock's.
    pub today: Option<Day>,
    /// How much of the thread's stack may be used up by commands that run more code.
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
            // Leaves room to spare on the smallest usual stack, the 1 MiB of Windows.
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
    /// Set from outside, as by Ctrl-C, to stop the statement in progress.
    pub cancel: Arc<AtomicBool>,
    /// The worst exit status among the errors that `keep_going` went past.
    pub status: u8,
    pub machine: Machine,
    /// Told of each `test` block's outcome. Without it, those blocks are skipped.
    pub cases: Option<Box<dyn FnMut(CaseResult)>>,
    /// When each running case began, outermost first.
    case_starts: Vec<std::time::Instant>,
    unreached: cases::Unreached,
    /// Whether a script has been run from another since this was last reset.
    has_run_script: bool,
    /// While a statement runs, an address near the bottom of the part of the stack that is in use.
    stack_start: Option<usize>,
    /// The outermost script, or the prompt, comes first.
    scripts: Vec<script::OpenScript>,
    /// The latest second in which the clock was read, and the day of that second.
    clock: Cell<Option<(u64, Day)>>,
    transactions: usize,
    secrets: secrets::Secrets,
    /// The pipelines that are reading a file, outermost first.
    streams: Vec<stream::FileStream>,
    /// What `$last` was set to.
    latest_result: Value,
    /// The buffers of the texts that have ended, for the next to use.
    #[expect(clippy::vec_box, reason = "one is moved out and back for each piped line")]
    spare: Vec<Box<script::Buffers>>,
    /// The sentence that the latest command with `View::Captioned` gave for its result.
    pub caption: Option<String>,
    /// Whether a strategy of Dandelions is choosing its move.
    pub is_in_strategy: bool,
    /// What to tell the user once the statement has been committed, if they are to be told.
    confirmations: Option<Vec<String>>,
    /// The same messages during `call`, which returns them.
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
            // The day changes only on a whole second, and working it out costs ten times a look at the clock.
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

    /// Runs `work` with the commands barred that would make part of it final.
    pub fn undivided<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.transactions += 1;
        let result = work(self);
        self.transactions -= 1;
        result
    }

    /// Refuses `command` inside `undivided`.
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

    /// Says what a command changed, if it was typed at the prompt by itself.
    pub fn confirm(&mut self, message: impl FnOnce(&Self) -> String) {
        if self.confirmations.is_some() && self.machine.calls() == 0 {
            let message = message(self);
            self.confirmations.get_or_insert_default().push(message);
        } else if self.captured_messages.is_some() {
            let message = message(self);
            self.captured_messages.get_or_insert_default().push(message);
        }
    }

    /// For a command whose result already says what it did.
    pub fn skip_confirmations(&mut self) {
        self.confirmations = None;
    }

    pub fn warn(&mut self, warning: impl std::fmt::Display) {
        self.note(&format!("warning: {warning}"));
    }

    /// Tells the user something that is no part of the results.
    pub fn note(&mut self, line: &str) {
        match self.held_notes() {
            Some(held) => held.push(line.into()),
            None => self.console.note(&self.secrets.conceal(line, "")),
        }
    }

    /// Runs long work with a progress bar, and a `Tick` that fails after Ctrl-C.
    pub fn with_progress<T>(&mut self, label: &str, work: impl FnOnce(&mut Self, Tick) -> T) -> T {
        // Long work may be killed before it next looks at the flag.
        self.send_output();
        let progress = self.console.progress(label);
        let cancel = self.cancel.clone();
        work(self, &|done, total| {
            progress(done, total);
            if cancel.load(Ordering::Relaxed) { Err(Error::interrupted()) } else { Ok(()) }
        })
    }

    /// Called before a save, so that after a kill the output is never more than one save behind.
    pub fn send_output(&mut self) {
        // The save matters more, and the next flush reports the failure.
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
