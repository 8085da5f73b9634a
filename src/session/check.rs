//! Parsing and resolving a script, together with the scripts that it runs.

use super::{Session, script};
use crate::error::{Error, Result};
use crate::formats::disk;
use crate::lang::resolve::{Diagnostic, File, Index, Problem, Resolver, Run, Timing};
use crate::lang::syntax::ast::Statement;
use crate::lang::syntax::{self, Arena, Parser};
use crate::lang::{Code, Compiler};
use crate::text::source::{Source, Span};
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// How many scripts are followed from one, and how deep.
const SCRIPTS: usize = 1000;
const DEPTH: usize = 32;

/// Gives the text of a script that is named in a `run`.
pub type Load<'a> = &'a dyn Fn(&Path) -> Result<Rc<Source>>;

#[derive(Default)]
pub struct Checked {
    /// In the order of their places.
    pub problems: Vec<Error>,
    pub followed: Vec<Followed>,
    pub index: Box<Index>,
}

/// A script that the checked one runs, directly or not.
pub struct Followed {
    pub path: PathBuf,
    pub source: Rc<Source>,
    /// In the checked script, the argument of the `run` that leads here.
    pub argument: Span,
}

pub struct Checker<'c> {
    resolver: Resolver<'c>,
    /// Without it, no script is followed.
    load: Option<Load<'c>>,
    /// That of the checked script.
    path: &'c Path,
    /// The places in `followed` of the scripts that are being resolved, outermost first.
    open: Vec<usize>,
    followed: Vec<Followed>,
    visited: Vec<PathBuf>,
}

impl Session {
    /// Checks `source`, which is the text of the script at `path`. It defines nothing.
    pub fn check(
        &self,
        source: &Rc<Source>,
        path: &Path,
        load: Load,
        index: Option<Index>,
    ) -> Checked {
        self.check_into(source, path, load, index, None)
    }

    /// Gives the mistakes of a script, and fills any `code` with what it compiles to.
    pub fn compile_file(&self, path: &Path, code: Option<&mut Code>) -> Vec<Error> {
        match script::load(path) {
            Ok(source) => self.check_into(&source, path, &script::load_ahead, None, code).problems,
            Err(error) => vec![error],
        }
    }

    fn check_into(
        &self,
        source: &Rc<Source>,
        path: &Path,
        load: Load,
        index: Option<Index>,
        code: Option<&mut Code>,
    ) -> Checked {
        let mut definitions = self.machine.definitions.clone();
        let mut resolver = Resolver::new(
            &mut definitions,
            &self.commands,
            File { number: 0, source: source.clone(), run: None },
        );
        resolver.index = index.map(Box::new);
        let mut checker = Checker::new(resolver, path, Some(load));
        checker.script(
            0,
            &mut Arena::new(),
            code.map(|code| Compiler::new(&self.commands, source, code)).as_mut(),
        );
        let found =
            checker.finish(true).into_iter().filter(|found| found.timing != Timing::Expected);
        let problems = found.map(|found| found.error).collect();
        Checked {
            problems,
            followed: checker.followed,
            index: checker.resolver.index.unwrap_or_default(),
        }
    }
}

impl<'c> Checker<'c> {
    pub fn new(resolver: Resolver<'c>, path: &'c Path, load: Option<Load<'c>>) -> Self {
        Self { resolver, load, path, open: Vec::new(), followed: Vec::new(), visited: Vec::new() }
    }

    /// Goes through the current file from the offset `start`, with one statement's tree at a time.
    pub fn script(
        &mut self,
        mut start: usize,
        arena: &mut Arena,
        mut compiler: Option<&mut Compiler>,
    ) {
        let source = self.resolver.file.source.clone();
        let earlier = self.resolver.diagnostics.len();
        let mut errors: Vec<_> = syntax::check_lines(&source.text).err().into_iter().collect();
        if !errors.is_empty() {
            start = source.text.len();
        }
        loop {
            arena.reset();
            let mut parser = Parser::new(arena, &source.text, start);
            parser.errors = errors;
            let statement = parser.next_statement();
            (start, errors) = (parser.offset(), parser.errors);
            let Some(mut statement) = statement else { break };
            self.statement(
                arena,
                &mut statement,
                compiler.as_deref_mut().filter(|_| errors.is_empty()),
            );
        }
        if !errors.is_empty() {
            // What a text means that cannot be read is only a guess.
            self.resolver.diagnostics.truncate(earlier);
            self.resolver.is_open_ended = true;
            let timing = self.resolver.file.run.unwrap_or_default();
            errors
                .into_iter()
                .for_each(|error| self.resolver.report(Problem::Syntax, error, timing));
        }
    }

    pub fn statement<'a>(
        &mut self,
        arena: &'a Arena,
        statement: &mut Statement<'a>,
        compiler: Option<&mut Compiler>,
    ) {
        let earlier = self.resolver.diagnostics.len();
        self.resolver.statement(arena, statement);
        if let Some(compiler) = compiler {
            compiler.add(statement, &self.resolver.diagnostics[earlier..]);
        }
        if !self.resolver.runs.is_empty() {
            // The names that this statement uses may be defined by any of its scripts.
            let uses = self.resolver.postpone();
            std::mem::take(&mut self.resolver.runs).into_iter().for_each(|run| self.follow(run));
            self.resolver.resume(uses);
        }
        self.resolver.settle();
    }

    fn follow(&mut self, Run { path, may_be_written, argument, timing }: Run) {
        let has_room = self.visited.len() < SCRIPTS && self.open.len() < DEPTH;
        let (Some(path), Some(load), true) = (path, self.load, has_room) else {
            return self.resolver.is_open_ended = true;
        };
        let outer = self.open.last().map(|&place| &self.followed[place]);
        let path = disk::folder_of(outer.map_or(self.path, |outer| &outer.path))
            .join(disk::expand_home(&path));
        let identity = script::identity(&path);
        if self.visited.contains(&identity) || identity == script::identity(self.path) {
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
        let file = File {
            number: self.resolver.definitions.file(identity.as_os_str()),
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

    /// All that was found, in the order of its places. `is_whole` is as for `Resolver::finish`.
    pub fn finish(&mut self, is_whole: bool) -> Vec<Diagnostic> {
        self.resolver.finish(is_whole);
        let mut all = std::mem::take(&mut self.resolver.diagnostics);
        all.sort_by_cached_key(|Diagnostic { error, .. }| {
            let name = error.source.as_ref().map(|source| source.name.clone());
            (name, error.span.map(|span| span.range().start))
        });
        all
    }
}
