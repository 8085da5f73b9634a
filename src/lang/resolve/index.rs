//! What an editor needs to know: where names are declared and used, and what fits at its cursor.

use super::{Resolver, Walker};
use crate::lang::ProcedureHeader;
use crate::lang::syntax::ast::Name;
use crate::text::source::{Source, Span};
use ecow::EcoString;
use std::sync::Arc;

#[derive(Default)]
pub struct EditorIndex {
    /// An offset inside the word that `focus` is wanted for.
    pub cursor: Option<usize>,
    pub focus: Option<Focus>,
    /// Also those of the scripts that were followed.
    pub symbols: Vec<Symbol>,
    /// Declarations count too. Of two at one place, the first is right.
    pub references: Vec<(Span, Target)>,
}

pub struct Symbol {
    pub name: EcoString,
    pub span: Span,
    pub source: Arc<Source>,
    pub is_global: bool,
    /// That of a procedure.
    pub header: Option<ProcedureHeader>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Symbol(usize),
    Command(u32),
    /// A procedure that an earlier text has defined.
    Earlier,
}

pub struct Focus {
    /// Where the word starts.
    pub start: usize,
    pub awaited: Awaited,
    /// The call that it is an argument of.
    pub call: Option<CallSite>,
}

pub enum Awaited {
    /// With those in sight. A procedure also sees the globals that are declared after it.
    Variable {
        names: Vec<EcoString>,
        is_in_def: bool,
    },
    Field(Vec<EcoString>),
    Environment,
    Column(Vec<EcoString>),
    /// A word of a command's name, after `group` if that is not empty.
    Command {
        group: EcoString,
        is_piped: bool,
    },
    Value,
}

pub enum CallSite {
    Command {
        id: u32,
        /// The flag whose value is due.
        open_flag: Option<usize>,
        /// The parameters that can still be given: those that follow no flag, in order, then flags.
        remaining: Vec<usize>,
        /// The word before, if that is an argument too.
        previous: Option<EcoString>,
        /// Those of its first argument.
        columns: Vec<EcoString>,
    },
    /// With the parameters that are still to come.
    Procedure(Vec<String>),
}

impl Resolver {
    pub(super) fn refer(&mut self, span: Span, target: Option<Target>) {
        if let Some(index) = &mut self.index {
            index.references.extend(target.map(|target| (span, target)));
        }
    }
}

impl Walker<'_, '_, '_> {
    pub(super) fn refer(&mut self, span: Span, target: Option<Target>) {
        if self.script.file.run.is_none() {
            self.script.refer(span, target);
        }
    }

    pub(super) fn symbol(
        &mut self,
        name: &Name,
        is_global: bool,
        header: Option<&ProcedureHeader>,
    ) -> Option<usize> {
        let symbols = &mut self.script.index.as_mut()?.symbols;
        let source = self.script.file.source.clone();
        symbols.push(Symbol {
            name: name.text.into(),
            span: name.span,
            source,
            is_global,
            header: header.cloned(),
        });
        let symbol = symbols.len() - 1;
        self.refer(name.span, Some(Target::Symbol(symbol)));
        Some(symbol)
    }

    pub(super) fn has_cursor(&self, span: Span) -> bool {
        let cursor = self.script.index.as_ref().and_then(|index| index.cursor);
        cursor
            .is_some_and(|cursor| span.range().contains(&cursor) && self.script.file.run.is_none())
    }

    /// Notes what fits at `span`, if the cursor is there and in nothing smaller.
    pub(super) fn focus(&mut self, span: Span, awaited: impl FnOnce(&Self) -> Awaited) {
        if self.has_cursor(span) {
            let focus = Focus { start: span.range().start, awaited: awaited(self), call: None };
            self.script.index.get_or_insert_default().focus.get_or_insert(focus);
        }
    }

    /// Notes the innermost call around the focus.
    pub(super) fn focus_in(&mut self, argument: Span, call: CallSite) {
        self.focus(argument, |_| Awaited::Value);
        if let Some(focus) = self.script.index.as_mut().and_then(|index| index.focus.as_mut()) {
            focus.call.get_or_insert(call);
        }
    }
}
