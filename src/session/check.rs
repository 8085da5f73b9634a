//! Finding mistakes in a script without running it.

use super::{Session, script};
use crate::error::{Error, Result};
use crate::files::disk;
use crate::language::syntax::{self, Arena, Reader};
use crate::language::{self, Code, Definitions, Findings, Vocabulary};
use crate::source::Source;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// How many scripts are followed from one.
const SCRIPTS: usize = 1000;

struct Checker<'a> {
    vocabulary: &'a dyn Vocabulary,
    /// A copy, so that checking defines nothing.
    definitions: Definitions,
    findings: Findings,
    visited: Vec<PathBuf>,
}

impl Session {
    /// Every mistake and warning that can be found in `source`, which is the text of the script at
    /// `path`, and in the scripts that it runs.
    pub fn check(&self, source: &Rc<Source>, path: &Path) -> Vec<Error> {
        let mut checker = Checker {
            vocabulary: &self.commands,
            definitions: self.machine.definitions.clone(),
            findings: Findings::for_checking(),
            visited: vec![script::identity(path)],
        };
        checker.script(source, path);
        checker.findings.conclude(&checker.definitions, &self.commands)
    }

    pub fn check_file(&self, path: &Path) -> Vec<Error> {
        script::load(path).map_or_else(|error| vec![error], |source| self.check(&source, path))
    }
}

impl Checker<'_> {
    fn script(&mut self, source: &Rc<Source>, path: &Path) {
        let errors = syntax::errors(&source.text);
        if !errors.is_empty() {
            // What the rest of the file defines is unknown.
            self.findings.is_open_ended = true;
            self.findings.errors.extend(errors.into_iter().map(|error| error.within(source)));
            return;
        }
        let mut reader = Reader::new(&source.text);
        let mut arena = Arena::new();
        let mut code = Code::default();
        while let Some(Ok(statement)) = reader.next(&arena) {
            let Self { vocabulary, definitions, findings, .. } = self;
            language::compile(&statement, source, definitions, *vocabulary, findings, &mut code);
            arena.reset();
            for (file, span) in std::mem::take(&mut self.findings.scripts) {
                let Some(file) = file.filter(|_| self.visited.len() < SCRIPTS) else {
                    self.findings.is_open_ended = true;
                    continue;
                };
                if let Err(error) = self.follow(&disk::folder_of(path).join(file)) {
                    self.findings.errors.push(error.at(span).within(source));
                }
            }
        }
    }

    fn follow(&mut self, path: &Path) -> Result<()> {
        let identity = script::identity(path);
        if !self.visited.contains(&identity) {
            self.visited.push(identity);
            self.script(&script::load(path)?, path);
        }
        Ok(())
    }
}
