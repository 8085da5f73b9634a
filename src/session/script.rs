//! Running whole scripts, and scripts inside scripts.

use super::Session;
use super::check::{Checker, Load};
use super::files::{identity, load, load_ahead};
use super::host::stack_address;
use super::program::Program;
use crate::error::{Error, FailureKind, Result};
use crate::formats::disk;
use crate::lang::SCRIPT_VARIABLES;
use crate::lang::resolve::{Diagnostic, Problem, Resolver, Timing};
use crate::lang::syntax::ast::Statement;
use crate::lang::syntax::{self, Arena};
use crate::lang::value::Value;
use crate::store::Workspace;
use crate::text;
use crate::text::source::Source;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The buffers for parsing, resolving and compiling a text. The session reuses them for later
/// texts. A script that is run by another script gets a separate set.
#[derive(Default)]
pub struct Buffers {
    arena: Arena,
    resolver: Resolver,
    program: Program,
}

/// A text to run.
struct Job<'j, 'a> {
    source: &'j Arc<Source>,
    /// The text's statements, if they have already been parsed.
    parsed: Option<(&'a Arena, &'j mut [Statement<'a>])>,
    /// The text's file number, from `Definitions::file`.
    file: u32,
    /// Whether this is the whole program, so no later text can define the names that its procedures
    /// use.
    is_whole: bool,
    shows_last: bool,
    /// Whether to check the scripts that this text runs, even if this is not the outermost text.
    follows_runs: bool,
    /// A script argument that looks like an option. It is an error if the script never reads
    /// `$args`.
    option: Option<String>,
}

impl<'j> Job<'j, '_> {
    fn new(source: &'j Arc<Source>) -> Self {
        Self {
            source,
            parsed: None,
            file: 0,
            is_whole: false,
            shows_last: true,
            follows_runs: false,
            option: None,
        }
    }
}

#[derive(Default)]
pub struct OpenScript {
    /// The script's path and its `identity`. `None` for a text without a file, such as the prompt,
    /// a pipe or `-c`.
    file: Option<(PathBuf, PathBuf)>,
    /// The workspace that `scratch` set aside.
    parked: Option<Workspace>,
}

impl Session {
    /// Checks some more statements and then runs them, as at the prompt. If the check finds a
    /// mistake, none of them runs.
    pub fn run(&mut self, source: &Arc<Source>) -> Result<()> {
        self.perform(Job::new(source)).map(drop)
    }

    /// Like `run`, for a text that is the whole program.
    pub fn run_whole(&mut self, source: &Arc<Source>, args: Value) -> Result<()> {
        let option = args.items().iter().map(Value::to_string).find(|word| word.starts_with("--"));
        self.machine.replace_variable(SCRIPT_VARIABLES[0], args);
        self.perform(Job { is_whole: true, option, ..Job::new(source) }).map(drop)
    }

    /// Like `run`, for a text that was already parsed while it arrived.
    pub fn run_parsed<'a>(
        &mut self,
        source: &Arc<Source>,
        arena: &'a Arena,
        statements: &mut [Statement<'a>],
    ) -> Result<()> {
        self.perform(Job { parsed: Some((arena, statements)), ..Job::new(source) }).map(drop)
    }

    /// Like `run`, for the single line of `source` at the range `line`. Returns None unless the
    /// line is just one call with constant arguments. The caller must then parse the line.
    #[inline]
    pub fn run_prepared(&mut self, source: &Arc<Source>, line: Range<usize>) -> Option<Result<()>> {
        self.with_buffers(|this, Buffers { resolver, program, .. }, is_outermost| {
            program.start(this.machine.mode);
            resolver.start(0, source);
            let text = &source.text[..line.end];
            let after = program.prepare(
                (text, line.start),
                resolver,
                &this.machine.definitions,
                &this.commands,
            )?;
            if syntax::next_statement_at(text, after) < line.end {
                return None;
            }
            let outcome =
                this.statement(program, program.statements()[0], source, true, is_outermost);
            Some(outcome.map(drop).map_err(|error| error.within(source)))
        })
    }

    /// Like `run`, but returns the last statement's result instead of showing it.
    pub fn evaluate(&mut self, source: &Arc<Source>) -> Result<Value> {
        let job = Job { shows_last: false, ..Job::new(source) };
        // If a running command called this, the text becomes part of the statement in progress.
        if self.stack_start.is_none() {
            self.perform(job)
        } else {
            self.nested(None, |this| this.perform(job))
        }
    }

    /// Like `evaluate`, but the whole text is part of the statement in progress. A `scratch` in the
    /// text stays in effect afterwards, unless the text fails.
    pub(super) fn run_as_one(&mut self, source: &Arc<Source>) -> Result<Value> {
        self.stack_start = Some(stack_address());
        self.enter_script(None);
        let outcome =
            self.perform(Job { shows_last: false, follows_runs: true, ..Job::new(source) });
        if let (Ok(_), [outer, .., own]) = (&outcome, &mut self.scripts[..]) {
            outer.parked = outer.parked.take().or(own.parked.take());
            own.parked = None;
        }
        self.leave_script();
        self.stack_start = None;
        outcome
    }

    fn perform(&mut self, mut job: Job) -> Result<Value> {
        self.with_buffers(|this, buffers, is_outermost| {
            this.statements(&mut job, buffers, is_outermost)
        })
        .map_err(|error| self.conceal_error(error.within(job.source)))
    }

    /// Lends `work` a set of buffers. The last argument of `work` is true if no other text is
    /// running.
    #[inline(always)]
    fn with_buffers<T>(&mut self, work: impl FnOnce(&mut Self, &mut Buffers, bool) -> T) -> T {
        let outer_start = self.stack_start;
        self.stack_start.get_or_insert_with(stack_address);
        let mut buffers = self.spare.pop().unwrap_or_default();
        let outcome = work(self, &mut buffers, outer_start.is_none());
        self.spare.push(buffers);
        self.stack_start = outer_start;
        outcome
    }

    fn statements(
        &mut self,
        job: &mut Job,
        buffers: &mut Buffers,
        is_outermost: bool,
    ) -> Result<Value> {
        self.prepare(job, 0, buffers, is_outermost)?;
        if let Some(option) = &job.option
            && !self.machine.definitions.is_used(SCRIPT_VARIABLES[0])
        {
            let option = text::quoted(option);
            let message = format!("the script was given {option}, but never reads `$args`");
            return Err(Error::of_kind(FailureKind::Syntax, message)
                .help("put oddlot's own options before the script"));
        }
        let mut index = 0;
        while let Some(&statement) = buffers.program.statements().get(index) {
            let is_last = index + 1 == buffers.program.statements().len();
            match self.statement(
                &mut buffers.program,
                statement,
                job.source,
                job.shows_last || !is_last,
                is_outermost,
            ) {
                Ok(value) if is_last => return Ok(value),
                Ok(_) => {}
                Err(error) if error.is_quiet() && !is_last => {
                    return Err(error.skipping_statements());
                }
                Err(error) if is_outermost => self.go_on_after(error.within(job.source))?,
                Err(error) => return Err(error),
            }
            index += 1;
            if std::mem::take(&mut self.has_run_script)
                && !is_last
                && buffers.program.is_outdated(&self.machine.definitions, &self.commands)
            {
                let next = buffers.program.statements()[std::mem::take(&mut index)];
                self.prepare(job, next.span.range().start, buffers, is_outermost)?;
            }
        }
        Ok(Value::Nothing)
    }

    /// Compiles the job from the offset `start`, or fails with its first mistake.
    fn prepare(
        &mut self,
        job: &mut Job,
        start: usize,
        Buffers { arena, resolver, program }: &mut Buffers,
        is_outermost: bool,
    ) -> Result<()> {
        program.start(self.machine.mode);
        resolver.start(job.file, job.source);
        let path = self.scripts[0].file.as_ref().map_or(Path::new(""), |(path, _)| path);
        // The scripts that an inner script runs were already checked with the outermost script.
        let load = (is_outermost || job.follows_runs).then_some(&load_ahead as Load);
        let mut checker =
            Checker::new(resolver, &mut self.machine.definitions, &self.commands, path, load);
        match job.parsed.take() {
            Some((arena, statements)) => {
                for statement in statements {
                    checker.statement(arena, statement, Some(program));
                }
            }
            None => checker.script(start, arena, Some(program)),
        }
        let found = checker.finish(job.is_whole);
        if !found.is_empty() {
            self.refuse_mistakes(found, job.source)?;
        }
        self.expect_cases(job.source, program.code().cases());
        Ok(())
    }

    /// Fails if any of the mistakes must stop the text from starting. The error is the first syntax
    /// error, or else the first such mistake.
    #[cold]
    fn refuse_mistakes(&self, mut mistakes: Vec<Diagnostic>, source: &Arc<Source>) -> Result<()> {
        let is_own =
            |error: &Error| error.source.as_ref().is_some_and(|own| Arc::ptr_eq(own, source));
        let is_fatal = |found: &Diagnostic| match self.settings.keep_going {
            true => found.problem == Problem::Syntax && is_own(&found.error),
            false => found.timing == Timing::BeforeTheRun,
        };
        mistakes.retain(is_fatal);
        let more = mistakes.len().saturating_sub(1);
        match mistakes.into_iter().min_by_key(|found| found.problem != Problem::Syntax) {
            None => Ok(()),
            Some(first) if more == 0 || self.scripts[0].file.is_none() => Err(first.error.typo()),
            Some(first) => {
                let help = format!("`oddlot check` lists {}", text::counted(more, "more mistake"));
                Err(first.error.typo().more_help(&help))
            }
        }
    }

    /// With `keep_going`, reports the error and records its exit status. Returns the error instead
    /// if `keep_going` is off, or if the error is an interruption or a quiet ending such as `exit`.
    pub fn go_on_after(&mut self, error: Error) -> Result<()> {
        let error = self.conceal_error(error);
        if !self.settings.keep_going || error.is_quiet() || error.kind == FailureKind::Interrupted {
            return Err(error);
        }
        self.console.report(&error);
        self.status = self.status.max(error.status());
        Ok(())
    }

    /// Runs the script that the program was started with. A relative `path` starts from the current
    /// folder.
    pub fn run_main(&mut self, path: &Path, args: Value) -> Result<()> {
        let source = load(path)?;
        self.scripts[0].file = Some((path.into(), identity(path)));
        self.machine.replace_variable(SCRIPT_VARIABLES[1], folder_variable(path));
        self.run_whole(&source, args)
    }

    /// Runs a script from inside another. A relative `path` starts from the calling script's
    /// folder.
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
        let job =
            Job { file: self.machine.definitions.file(identity.as_os_str()), ..Job::new(&source) };
        let outcome = self.nested(Some((path, identity)), |this| this.perform(job)).map(drop);
        self.has_run_script = true;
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

    /// Gives `SCRIPT_VARIABLES` new values, and returns their old values.
    pub(super) fn set_script_variables(&mut self, mut values: [Value; 2]) -> [Value; 2] {
        for (name, value) in SCRIPT_VARIABLES.iter().zip(&mut values) {
            *value = self.machine.replace_variable(name, std::mem::take(value));
        }
        values
    }

    /// Replaces the state with empty, throwaway state until the current script ends.
    pub fn enter_scratch(&mut self) {
        let scratch = self.workspace.scratch();
        let real = std::mem::replace(&mut self.workspace, scratch);
        if let Some(script) = self.scripts.last_mut() {
            script.parked.get_or_insert(real);
        }
    }

    /// Whether the file is part of the current store, or of a store that `scratch` has set aside.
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
