//! Running whole scripts, and scripts inside scripts.

use super::Interpreter;
use super::eval::stack_address;
use crate::error::{Error, Kind, Result};
use crate::files::disk;
use crate::source::{Source, Span};
use crate::store::Workspace;
use crate::value::Value;
use crate::{limits, syntax};
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// The variables that each script has its own values of.
pub(super) const VARIABLES: [&str; 2] = ["args", FOLDER];
pub(super) const FOLDER: &str = "script_dir";

/// Scripts running scripts.
pub(super) const DEPTH: usize = 1000;

#[derive(Default)]
pub struct Script {
    /// `None` for the prompt, a pipe and `-c`.
    file: Option<(PathBuf, PathBuf)>,
    /// The workspace that `scratch` set aside.
    parked: Option<Workspace>,
}

pub(super) fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

pub(super) fn load(path: &Path) -> Result<Rc<Source>> {
    let name = path.strip_prefix(".").unwrap_or(path).to_string_lossy().into_owned();
    disk::decode_source(name, disk::read(path, limits::FILE)?).map(Rc::new)
}

pub(super) fn check_syntax(source: &Rc<Source>) -> Result<()> {
    let mut start = 0;
    while let Some(stretch) = source.text.as_bytes().get(start..=start + limits::LINE) {
        let Some(line_end) = stretch.iter().rposition(|&byte| byte == b'\n') else {
            let message = format!("this line is longer than {}", limits::size(limits::LINE));
            return Err(Error::of_kind(Kind::Syntax, message)
                .at(Span::new(start, start + 1))
                .within(source));
        };
        start += line_end + 1;
    }
    syntax::check(&source.text).map_err(|error| error.within(source))
}

impl Interpreter {
    /// Runs `source`, unless it has a syntax error anywhere.
    pub fn run(&mut self, source: &Rc<Source>) -> Result<()> {
        self.run_showing(source, true).map(drop)
    }

    /// Like `run`, but returns the last statement's result in place of showing it.
    pub fn evaluate(&mut self, source: &Rc<Source>) -> Result<Value> {
        if self.stack_start == 0 {
            return self.run_showing(source, false);
        }
        // A command is calling back in, so its statements are part of the one in progress.
        self.nested(None, |this| this.run_showing(source, false))
    }

    fn run_showing(&mut self, source: &Rc<Source>, shows_last: bool) -> Result<Value> {
        check_syntax(source)?;
        let (mut statements, mut last) =
            (syntax::statements(&source.text).flatten(), Value::Nothing);
        let is_outermost = self.stack_start == 0;
        if is_outermost {
            self.stack_start = stack_address();
        }
        let outcome = statements.try_for_each(|statement| {
            let end = statement.span().range().end;
            let rest = || syntax::statements(&source.text[end..]);
            let shows = shows_last || rest().next().is_some();
            match self
                .statement(statement, source, shows, is_outermost)
                .map_err(|error| error.within(source))
            {
                Ok(value) => last = value,
                Err(error) if error.is_quiet() && rest().next().is_some() => {
                    return Err(error.skipping_statements());
                }
                Err(error) if is_outermost => self.go_on_after(error)?,
                Err(error) => return Err(error),
            }
            Ok(())
        });
        if is_outermost {
            self.stack_start = 0;
        }
        outcome.map(|()| last)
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
        let (source, identity) = (load(&path)?, identity(&path));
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
        self.check_depth()?;
        self.scripts.push(Script { file, parked: None });
        self.workspace.ledger.enter_script();
        let outcome = run(self);
        self.leave_scratch();
        self.workspace.ledger.leave_script();
        self.scripts.pop();
        outcome
    }

    /// Gives `VARIABLES` new values, and returns the old.
    pub(super) fn set_script_variables(&mut self, mut values: [Value; 2]) -> [Value; 2] {
        for (name, value) in VARIABLES.iter().zip(&mut values) {
            let slot = self.globals.declare(name);
            std::mem::swap(self.globals.value(slot).get_or_insert_default(), value);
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
