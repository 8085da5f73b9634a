//! Running whole scripts, and scripts inside scripts.

use super::Session;
use super::host::stack_address;
use crate::disk;
use crate::error::{Error, Kind, Result};
use crate::formats::encoding;
use crate::language::syntax::{Arena, Reader};
use crate::language::value::Value;
use crate::language::{self, Code, SCRIPT_VARIABLES};
use crate::limits;
use crate::source::Source;
use crate::store::Workspace;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// What one statement needs to be read and compiled, kept for the next.
#[derive(Default)]
pub struct Room {
    arena: Arena,
    code: Rc<Code>,
}

#[derive(Default)]
pub struct OpenScript {
    /// `None` for the prompt, a pipe and `-c`.
    file: Option<(PathBuf, PathBuf)>,
    /// The workspace that `scratch` set aside.
    parked: Option<Workspace>,
}

/// What all names of one file have in common.
pub fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

pub fn load(path: &Path) -> Result<Rc<Source>> {
    let name = path.strip_prefix(".").unwrap_or(path).to_string_lossy().into_owned();
    encoding::script(name, disk::read(path, limits::FILE)?).map(Rc::new)
}

impl Session {
    /// Runs `source`, unless it has a syntax error anywhere.
    pub fn run(&mut self, source: &Rc<Source>) -> Result<()> {
        self.run_showing(source, true).map(drop)
    }

    /// Like `run`, but returns the last statement's result in place of showing it.
    pub fn evaluate(&mut self, source: &Rc<Source>) -> Result<Value> {
        if self.stack_start.is_none() {
            return self.run_showing(source, false);
        }
        // A command is calling back in, so its statements are part of the one in progress.
        self.nested(None, |this| this.run_showing(source, false))
    }

    fn run_showing(&mut self, source: &Rc<Source>, shows_last: bool) -> Result<Value> {
        let outer_start = self.stack_start;
        self.stack_start.get_or_insert_with(stack_address);
        let mut room = self.spare.take().unwrap_or_default();
        let outcome = self.statements(source, &mut room, shows_last, outer_start.is_none());
        self.spare = Some(room);
        self.stack_start = outer_start;
        outcome.map_err(|error| error.within(source))
    }

    fn statements(
        &mut self,
        source: &Rc<Source>,
        Room { arena, code }: &mut Room,
        shows_last: bool,
        is_outermost: bool,
    ) -> Result<Value> {
        let mut reader = Reader::new(&source.text);
        reader.check_lines()?;
        let mut is_checked = false;
        loop {
            arena.reset();
            let Some(statement) = reader.next(arena).transpose()? else {
                return Ok(Value::Nothing);
            };
            // A text of one statement, as each piped one is, is thus read only once.
            if !std::mem::replace(&mut is_checked, true) {
                reader.check_rest()?;
            }
            let Some(room) = Rc::get_mut(code) else {
                unreachable!("no frame outlasts its statement")
            };
            let definitions = &mut self.machine.definitions;
            language::compile(
                &statement,
                source,
                definitions,
                &self.commands,
                &mut self.findings,
                room,
            );
            let span = statement.span;
            let is_last = reader.is_finished();
            match self.statement(
                code,
                &source.text[span.range()],
                span,
                shows_last || !is_last,
                is_outermost,
            ) {
                Ok(value) if is_last => return Ok(value),
                Ok(_) => {}
                Err(error) if error.is_quiet() && !is_last => {
                    return Err(error.skipping_statements());
                }
                Err(error) if is_outermost => self.go_on_after(error.within(source))?,
                Err(error) => return Err(error),
            }
        }
    }

    /// With `keep_going`, reports the error and notes its status; otherwise gives it back.
    pub fn go_on_after(&mut self, error: Error) -> Result<()> {
        if !self.settings.keep_going || error.is_quiet() || error.kind == Kind::Interrupted {
            return Err(error);
        }
        self.console.report(&error);
        self.status = self.status.max(error.status());
        Ok(())
    }

    /// Runs the script that the program was started for. A relative path starts from here.
    pub fn run_main(&mut self, path: &Path, args: Value) -> Result<()> {
        let source = load(path)?;
        self.scripts[0].file = Some((path.into(), identity(path)));
        self.set_script_variables([args, folder_variable(path)]);
        self.run(&source)
    }

    /// Runs a script from another, whose folder a relative path starts from.
    pub fn run_file(&mut self, path: &Path, args: Value) -> Result<()> {
        let running = || self.scripts.iter().filter_map(|script| script.file.as_ref());
        let path = running()
            .next_back()
            .map_or(path.into(), |(outer, _)| disk::folder_of(outer).join(path));
        let source = load(&path)?;
        let identity = identity(&path);
        if let Some(first) = running().position(|(_, other)| *other == identity) {
            let chain: Vec<_> =
                running().skip(first).map(|(path, _)| path.to_string_lossy()).collect();
            return Err(Error::new(format!(
                "this script runs itself: {} -> {}",
                chain.join(" -> "),
                source.name
            ))
            .help("to repeat something, use a loop or a `def`"));
        }
        let outer = self.set_script_variables([args, folder_variable(&path)]);
        let outcome = self.nested(Some((path, identity)), |this| this.run(&source));
        self.set_script_variables(outer);
        outcome
    }

    fn nested<T>(
        &mut self,
        file: Option<(PathBuf, PathBuf)>,
        run: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.check_stack()?;
        self.enter_script(file);
        let outcome = run(self);
        self.leave_script();
        outcome
    }

    pub(super) fn enter_script(&mut self, file: Option<(PathBuf, PathBuf)>) {
        self.scripts.push(OpenScript { file, parked: None });
        self.workspace.ledger.enter_script();
    }

    pub(super) fn leave_script(&mut self) {
        self.leave_scratch();
        self.workspace.ledger.leave_script();
        self.scripts.pop();
    }

    /// Gives `SCRIPT_VARIABLES` new values, and returns the old.
    pub(super) fn set_script_variables(&mut self, mut values: [Value; 2]) -> [Value; 2] {
        for (name, value) in SCRIPT_VARIABLES.iter().zip(&mut values) {
            *value = self.machine.replace_variable(name, std::mem::take(value));
        }
        values
    }

    /// Puts empty, throwaway state in place until the current script ends.
    pub fn enter_scratch(&mut self) {
        let scratch = self.workspace.scratch();
        let real = std::mem::replace(&mut self.workspace, scratch);
        if let Some(script) = self.scripts.last_mut() {
            script.parked.get_or_insert(real);
        }
    }

    /// Whether the file is part of the store, even one that `scratch` has set aside.
    pub fn is_stored_at(&self, path: &Path) -> bool {
        let mut parked = self.scripts.iter().filter_map(|script| script.parked.as_ref());
        self.workspace.is_stored_at(path) || parked.any(|workspace| workspace.is_stored_at(path))
    }

    pub fn leave_scratch(&mut self) {
        if let Some(parked) = self.scripts.last_mut().and_then(|script| script.parked.take()) {
            self.workspace = parked;
        }
    }
}

fn folder_variable(script: &Path) -> Value {
    let folder = disk::folder_of(script);
    std::path::absolute(folder).as_deref().unwrap_or(folder).to_string_lossy().as_ref().into()
}
