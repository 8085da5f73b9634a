//! The index for an editor: where names are declared and used, and what fits at the cursor.

use super::{Resolver, Walker};
use crate::lang::ProcedureHeader;
use crate::lang::syntax::ast::Name;
use crate::text::source::{Source, Span};
use ecow::EcoString;
use std::sync::Arc;

#[derive(Default)]
pub struct EditorIndex {
    /// The offset of the cursor. `focus` describes the word that contains this offset.
    pub cursor: Option<usize>,
    pub focus: Option<Focus>,
    /// The declarations, including those in the scripts that were followed.
    pub symbols: Vec<Symbol>,
    /// Every use and declaration of a name. If two entries have the same span, the first is right.
    pub references: Vec<(Span, Target)>,
}

pub struct Symbol {
    pub name: EcoString,
    pub span: Span,
    pub source: Arc<Source>,
    pub is_global: bool,
    /// The header, if the symbol is a procedure.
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
    /// The call that the word is an argument of.
    pub call: Option<CallSite>,
}

pub enum Awaited {
    /// A variable, with the names that are in scope. A procedure also sees the globals that are
    /// declared after it.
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
        /// The flag whose value must come next.
        open_flag: Option<usize>,
        /// The parameters that can still be given: the positional ones in order, and then the
        /// flags.
        remaining: Vec<usize>,
        /// The previous word, if that is also an argument.
        previous: Option<EcoString>,
        /// The columns of the call's first argument.
        columns: Vec<EcoString>,
    },
    /// A call of a procedure, with the parameters that are still to come.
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

    /// Records what fits at `span`, if the cursor is there and no smaller span has taken the focus.
    pub(super) fn focus(&mut self, span: Span, awaited: impl FnOnce(&Self) -> Awaited) {
        if self.has_cursor(span) {
            let focus = Focus { start: span.range().start, awaited: awaited(self), call: None };
            self.script.index.get_or_insert_default().focus.get_or_insert(focus);
        }
    }

    /// Records the call around the focus. The innermost call wins.
    pub(super) fn focus_in(&mut self, argument: Span, call: CallSite) {
        self.focus(argument, |_| Awaited::Value);
        if let Some(focus) = self.script.index.as_mut().and_then(|index| index.focus.as_mut()) {
            focus.call.get_or_insert(call);
        }
    }
}
