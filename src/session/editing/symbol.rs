//! The variables and procedures that a draft declares, and which of them a place can see.

use super::Draft;
use crate::language::syntax::{Declaration, DeclarationKind};
use crate::session::Followed;
use crate::source::Span;

pub struct Symbol<'a> {
    pub(super) declaration: Declaration,
    /// The whole text that declares it.
    pub text: &'a str,
    /// `None` if that is the draft.
    pub script: Option<&'a Followed>,
}

impl<'a> Symbol<'a> {
    /// Where its name is declared.
    pub fn span(&self) -> Span {
        self.declaration.name
    }

    pub fn name(&self) -> &'a str {
        &self.text[self.span().range()]
    }

    /// `None` for a variable.
    pub fn parameters(&self) -> Option<Vec<&'a str>> {
        let DeclarationKind::Procedure(parameters) = &self.declaration.kind else { return None };
        Some(parameters.iter().map(|name| &self.text[name.range()]).collect())
    }

    fn is_procedure(&self) -> bool {
        matches!(self.declaration.kind, DeclarationKind::Procedure(_))
    }

    /// For a procedure, whether `offset` is in its body.
    fn reaches(&self, offset: usize) -> bool {
        match self.script {
            Some(_) => self.declaration.kind == DeclarationKind::Global && self.start() < offset,
            None => self.declaration.reach.touches(offset) && self.start() < offset,
        }
    }

    /// Where in the draft it comes into being.
    pub(super) fn start(&self) -> usize {
        self.script.map_or(self.declaration.reach, |script| script.argument).range().start
    }
}

impl<'a> Draft<'a> {
    /// Each declared procedure. Of two with one name, the later counts.
    pub(super) fn procedures(&self) -> impl DoubleEndedIterator<Item = &Symbol<'a>> {
        self.symbols.iter().filter(|symbol| symbol.is_procedure())
    }

    /// Also of those that the session has already.
    pub(super) fn procedure_names(&self) -> Vec<&str> {
        let earlier = self.session.procedures().map(|(name, _)| name);
        earlier.chain(self.procedures().map(Symbol::name)).collect()
    }

    pub(super) fn parameters_of(&self, procedure: &str) -> Option<Vec<&str>> {
        if let Some(symbol) = self.procedures().rfind(|symbol| symbol.name() == procedure) {
            return symbol.parameters();
        }
        let (_, parameters) = self.session.procedures().find(|(name, _)| *name == procedure)?;
        Some(parameters.iter().map(String::as_str).collect())
    }

    /// The declared variables that can be used at `offset`. Of two with one name, the later counts.
    pub(super) fn variables_at(&self, offset: usize) -> Vec<&Symbol<'a>> {
        // A procedure sees every global, since it runs later, but no block that it is written in.
        let body = self.procedures().rfind(|symbol| symbol.reaches(offset)).map(Symbol::start);
        let mut globals = Vec::new();
        let mut locals = Vec::new();
        for symbol in &self.symbols {
            let reaches = symbol.reaches(offset);
            match symbol.declaration.kind {
                DeclarationKind::Global if reaches || body.is_some() => {
                    globals.push(symbol);
                }
                DeclarationKind::Local if reaches && symbol.start() >= body.unwrap_or(0) => {
                    locals.push(symbol);
                }
                _ => {}
            }
        }
        globals.extend(locals);
        globals
    }
}
