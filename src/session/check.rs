//! Finding mistakes in a script without running it.

use super::{Session, script};
use crate::disk;
use crate::error::{Error, Result};
use crate::language::syntax::{self, Arena, Reader};
use crate::language::{self, Code, Definitions, Findings, Vocabulary};
use crate::source::{Source, Span};
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// How many scripts are followed from one.
const SCRIPTS: usize = 1000;

/// Gives the text of a script that is named in a `run`.
type Load<'a> = &'a dyn Fn(&Path) -> Result<Rc<Source>>;

#[derive(Default)]
pub struct Checked {
    /// The mistakes and warnings, in the order of their places.
    pub problems: Vec<Error>,
    pub followed: Vec<Followed>,
}

/// A script that the checked one runs, directly or not.
pub struct Followed {
    pub path: PathBuf,
    pub source: Rc<Source>,
    /// In the checked script, the argument of the `run` that leads here.
    pub argument: Span,
}

struct Checker<'a> {
    vocabulary: &'a dyn Vocabulary,
    load: Load<'a>,
    /// A copy, so that checking defines nothing.
    definitions: Definitions,
    findings: Findings,
    visited: Vec<PathBuf>,
    followed: Vec<Followed>,
}

impl Session {
    /// Checks `source`, which is the text of the script at `path`, and the scripts that it runs.
    pub fn check(&self, source: &Rc<Source>, path: &Path, load: Load) -> Checked {
        let mut checker = Checker {
            vocabulary: &self.commands,
            load,
            definitions: self.machine.definitions.clone(),
            findings: Findings::for_checking(),
            visited: vec![script::identity(path)],
            followed: Vec::new(),
        };
        checker.script(source, path, None);
        let problems = checker.findings.conclude(&checker.definitions, &self.commands);
        Checked { problems, followed: checker.followed }
    }

    pub fn check_file(&self, path: &Path) -> Vec<Error> {
        match script::load(path) {
            Ok(source) => self.check(&source, path, &script::load).problems,
            Err(error) => vec![error],
        }
    }
}

impl Checker<'_> {
    /// `argument` is as in `Followed`; the checked script itself has none.
    fn script(&mut self, source: &Rc<Source>, path: &Path, argument: Option<Span>) {
        let errors = syntax::errors(&source.text);
        if errors.is_empty() {
            return self.compile(source, path, argument);
        }
        // Only syntax errors are reported then, but an editor still needs the scripts that are run.
        let findings = std::mem::replace(&mut self.findings, Findings::for_checking());
        self.compile(source, path, argument);
        self.findings = findings;
        // What the rest of the file defines is unknown.
        self.findings.is_open_ended = true;
        self.findings.errors.extend(errors.into_iter().map(|error| error.within(source)));
    }

    /// As far as the first syntax error.
    fn compile(&mut self, source: &Rc<Source>, path: &Path, argument: Option<Span>) {
        let mut reader = Reader::new(&source.text);
        let mut arena = Arena::new();
        let mut code = Code::default();
        while let Some(Ok(statement)) = reader.next(&arena) {
            let Self { vocabulary, definitions, findings, .. } = self;
            language::compile(&statement, source, definitions, *vocabulary, findings, &mut code);
            arena.reset();
            let uses = std::mem::take(&mut self.findings.uses);
            for (file, span) in std::mem::take(&mut self.findings.scripts) {
                let Some(file) = file.filter(|_| self.visited.len() < SCRIPTS) else {
                    self.findings.is_open_ended = true;
                    continue;
                };
                let path = disk::folder_of(path).join(file);
                if let Err(error) = self.follow(path, argument.unwrap_or(span)) {
                    self.findings.errors.push(error.at(span).within(source));
                }
            }
            // A script that is followed may be run from a `def`, and so at any later time.
            match argument {
                None => self.findings.judge(uses, &self.definitions, self.vocabulary),
                Some(_) => self.findings.judge_at_end(uses),
            }
        }
    }

    fn follow(&mut self, path: PathBuf, argument: Span) -> Result<()> {
        let identity = script::identity(&path);
        if !self.visited.contains(&identity) {
            self.visited.push(identity);
            let source = (self.load)(&path)?;
            self.followed.push(Followed { path: path.clone(), source: source.clone(), argument });
            self.script(&source, &path, Some(argument));
        }
        Ok(())
    }
}
