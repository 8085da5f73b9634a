//! Parsing and resolving a script, together with the scripts that it runs.

use super::program::Program;
use super::{Commands, Session, files};
use crate::error::{Error, Result};
use crate::formats::disk;
use crate::lang::Definitions;
use crate::lang::resolve::{Diagnostic, EditorIndex, Problem, Resolver, Run, ScriptFile, Timing};
use crate::lang::syntax::ast::Statement;
use crate::lang::syntax::{self, Arena, Parser};
use crate::text::source::{Source, Span};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The most scripts that one check follows through `run`.
const SCRIPTS: usize = 1000;
/// The deepest nesting of `run` that a check follows.
const DEPTH: usize = 32;

/// A function that loads the text of a script named in a `run`.
pub type Load<'a> = &'a dyn Fn(&Path) -> Result<Arc<Source>>;

#[derive(Default)]
pub struct Checked {
    /// The mistakes, sorted by file and then by position.
    pub problems: Vec<Error>,
    pub followed: Vec<Followed>,
    pub index: Box<EditorIndex>,
}

/// A script that the checked script runs, directly or through other scripts.
pub struct Followed {
    pub path: PathBuf,
    pub source: Arc<Source>,
    /// The argument of the `run` in the checked script that leads to this script.
    pub argument: Span,
}

pub struct Checker<'c> {
    resolver: &'c mut Resolver,
    definitions: &'c mut Definitions,
    commands: &'c Commands,
    /// Loads the scripts named in a `run`. If this is None, no script is followed.
    load: Option<Load<'c>>,
    /// The path of the checked script.
    path: &'c Path,
    /// The indexes in `followed` of the scripts that are being resolved, outermost first.
    open: Vec<usize>,
    followed: Vec<Followed>,
    visited: Vec<PathBuf>,
}

impl Session {
    /// Checks `source`, which is the text of the script at `path`. The session's definitions do not
    /// change.
    pub fn check(
        &self,
        source: &Arc<Source>,
        path: &Path,
        load: Load,
        index: Option<EditorIndex>,
    ) -> Checked {
        self.check_into(source, path, load, index, None)
    }

    /// Returns the mistakes in the script at `path`. If `listing` is given, it is set to the
    /// instructions that the script compiles to.
    pub fn compile_file(&self, path: &Path, listing: Option<&mut String>) -> Vec<Error> {
        let source = match files::load(path) {
            Ok(source) => source,
            Err(error) => return vec![error],
        };
        let mut program = listing.is_some().then(Program::default);
        program.iter_mut().for_each(|program| program.start(self.machine.mode));
        let checked = self.check_into(&source, path, &files::load_ahead, None, program.as_mut());
        if let Some((listing, program)) = listing.zip(program) {
            *listing = program.listing(&source);
        }
        checked.problems
    }

    fn check_into(
        &self,
        source: &Arc<Source>,
        path: &Path,
        load: Load,
        index: Option<EditorIndex>,
        program: Option<&mut Program>,
    ) -> Checked {
        let mut definitions = self.machine.definitions.clone();
        let mut resolver = Resolver::default();
        resolver.start(0, source);
        resolver.index = index.map(Box::new);
        let mut checker =
            Checker::new(&mut resolver, &mut definitions, &self.commands, path, Some(load));
        checker.script(0, &mut Arena::new(), program);
        let found =
            checker.finish(true).into_iter().filter(|found| found.timing != Timing::Expected);
        let problems = found.map(|found| found.error).collect();
        Checked { problems, followed: checker.followed, index: resolver.index.unwrap_or_default() }
    }
}

impl<'c> Checker<'c> {
    pub fn new(
        resolver: &'c mut Resolver,
        definitions: &'c mut Definitions,
        commands: &'c Commands,
        path: &'c Path,
        load: Option<Load<'c>>,
    ) -> Self {
        let (open, followed, visited) = Default::default();
        Self { resolver, definitions, commands, load, path, open, followed, visited }
    }

    /// Checks the current file from the offset `start`. Only one statement's syntax tree is in
    /// memory at a time.
    pub fn script(
        &mut self,
        mut start: usize,
        arena: &mut Arena,
        mut program: Option<&mut Program>,
    ) {
        let source = self.resolver.file.source.clone();
        let earlier = self.resolver.diagnostics.len();
        let mut errors: Vec<_> = syntax::check_lines(&source.text).err().into_iter().collect();
        if !errors.is_empty() {
            start = source.text.len();
        }
        loop {
            if let Some(program) = program.as_deref_mut().filter(|_| errors.is_empty()) {
                let Self { resolver, definitions, commands, .. } = self;
                loop {
                    start = syntax::next_statement_at(&source.text, start);
                    match program.prepare((&source.text, start), resolver, definitions, commands) {
                        Some(after) => start = after,
                        None => break,
                    }
                }
            }
            arena.reset();
            let mut parser = Parser::new(arena, &source.text, start);
            parser.errors = errors;
            let statement = parser.next_statement();
            (start, errors) = (parser.offset(), parser.errors);
            let Some(mut statement) = statement else { break };
            self.statement(
                arena,
                &mut statement,
                program.as_deref_mut().filter(|_| errors.is_empty()),
            );
        }
        if !errors.is_empty() {
            // After a syntax error the other diagnostics are unreliable, so drop them.
            self.resolver.diagnostics.truncate(earlier);
            self.resolver.is_open_ended = true;
            let timing = self.resolver.file.run.unwrap_or_default();
            errors
                .into_iter()
                .for_each(|error| self.resolver.report(Problem::Syntax, error, timing));
        }
    }

    /// Checks one top-level statement, and compiles it into `program` if that is given.
    pub fn statement<'a>(
        &mut self,
        arena: &'a Arena,
        statement: &mut Statement<'a>,
        program: Option<&mut Program>,
    ) {
        let earlier = self.resolver.diagnostics.len();
        self.resolver.statement(self.definitions, self.commands, arena, statement);
        if let Some(program) = program {
            let Resolver { diagnostics, file, .. } = &*self.resolver;
            program.compile(statement, &diagnostics[earlier..], &file.source, self.commands);
        }
        if !self.resolver.runs.is_empty() {
            // The scripts that this statement runs may define the names that it uses, so those
            // names are judged after the scripts have been followed.
            let uses = self.resolver.postpone();
            std::mem::take(&mut self.resolver.runs).into_iter().for_each(|run| self.follow(run));
            self.resolver.resume(uses);
        }
        self.resolver.settle(self.definitions, self.commands);
    }

    fn follow(&mut self, Run { path, may_be_written, argument, timing }: Run) {
        let has_room = self.visited.len() < SCRIPTS && self.open.len() < DEPTH;
        let (Some(path), Some(load), true) = (path, self.load, has_room) else {
            return self.resolver.is_open_ended = true;
        };
        let outer = self.open.last().map(|&place| &self.followed[place]);
        let path = disk::folder_of(outer.map_or(self.path, |outer| &outer.path))
            .join(disk::expand_home(&path));
        let identity = files::identity(&path);
        if self.visited.contains(&identity) || identity == files::identity(self.path) {
            return;
        }
        let source = match load(&path) {
            Ok(source) => source,
            Err(_) if may_be_written || disk::is_stream(&path) => {
                return self.resolver.is_open_ended = true;
            }
            Err(error) => {
                self.resolver.is_open_ended = true;
                return self.resolver.report(Problem::UnknownScript, error.at(argument), timing);
            }
        };
        let argument = outer.map_or(argument, |outer| outer.argument);
        let file = ScriptFile {
            number: self.definitions.file(identity.as_os_str()),
            source: source.clone(),
            run: Some(timing),
        };
        self.visited.push(identity);
        self.open.push(self.followed.len());
        self.followed.push(Followed { path, source, argument });
        let outer = std::mem::replace(&mut self.resolver.file, file);
        self.script(0, &mut Arena::new(), None);
        self.resolver.file = outer;
        self.open.pop();
    }

    /// Returns all the diagnostics, sorted by file and then by position. See `Resolver::finish` for
    /// `is_whole`.
    #[inline]
    pub fn finish(&mut self, is_whole: bool) -> Vec<Diagnostic> {
        self.resolver.finish(self.definitions, self.commands, is_whole);
        if self.resolver.diagnostics.is_empty() {
            return Vec::new();
        }
        let mut all = std::mem::take(&mut self.resolver.diagnostics);
        all.sort_by_cached_key(|Diagnostic { error, .. }| {
            let name = error.source.as_ref().map(|source| source.name.clone());
            (name, error.span.map(|span| span.range().start))
        });
        all
    }
}
