//! The resolver, which binds the names in a syntax tree and finds mistakes before the run.
//!
//! It goes through a script one top-level statement at a time. It writes the meaning of each name
//! and bare word into the tree for the compiler, and into an `EditorIndex` for an editor.
//!
//! These must stay true:
//!
//! - The compiler and the editor use the bindings made here, and do not work out scopes again.
//! - Resolving changes no state and runs no procedure. Types come from running pure functions on
//!   sample values.
//! - The resolver loads no script. It lists each `run` in `Resolver::runs` for its caller to
//!   follow.
//! - A type that is only a guess (`Type::Roughly`) never causes a diagnostic.
//! - `constant` accepts only calls in which the full resolver and the linter would find no mistake.

mod binder;
mod call;
mod constant;
mod expression;
mod index;
mod misplaced;
mod rows;
pub mod samples;
mod statement;
#[cfg(test)]
mod tests;
mod types;
pub(super) mod unknown;
mod variables;

pub use index::{Awaited, CallSite, EditorIndex, Focus, Symbol, Target};

pub use super::diagnostic::{Diagnostic, Problem, Timing};

use super::lint::{self, StatementContext, Unread};
use super::syntax::ast::{Arena, Statement};
use super::{Definitions, ProcedureHeader, Vocabulary};
use crate::error::{Error, Result};
use crate::text::source::{Source, Span};
use ecow::EcoString;
use foldhash::fast::FixedState;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use types::Type;
use variables::NameScope;

/// The most unknown names to report. Each report guesses what was meant, which searches all the
/// known names.
const GUESSES: usize = 100;

/// The script that statements come from.
#[derive(Clone, Default)]
pub struct ScriptFile {
    /// The file's number, from `Definitions::file`.
    pub number: u32,
    pub source: Arc<Source>,
    /// The timing of the `run` that leads to this script. None for the script that is being
    /// checked.
    pub run: Option<Timing>,
}

/// A `run` of another script. A caller that can read files should follow it before calling
/// `settle`.
pub struct Run {
    /// The script's path. None if the path is computed, or if the calling script may write that
    /// file.
    pub path: Option<String>,
    /// Whether the calling script has used a computed path, and so may have written this file.
    pub may_be_written: bool,
    pub argument: Span,
    pub timing: Timing,
}

/// Holds what has been learnt about the current text. A session reuses its resolver, and calls
/// `start` for each new text. The names that earlier texts defined are in `Definitions`.
#[derive(Default)]
pub struct Resolver {
    pub file: ScriptFile,
    pub diagnostics: Vec<Diagnostic>,
    pub runs: Vec<Run>,
    /// Whether some script could not be followed, so that any name may have been defined.
    pub is_open_ended: bool,
    pub index: Option<Box<EditorIndex>>,
    /// The globals declared by the statements so far, by slot. These statements have not run yet.
    globals: HashMap<u32, variables::Declared, FixedState>,
    /// For each name in `globals`, the slot of its latest declaration.
    latest: HashMap<EcoString, u32, FixedState>,
    procedures: HashMap<u32, Vec<Procedure>, FixedState>,
    /// The names of the files that have been given to commands. An empty name stands for a computed
    /// one.
    files: HashSet<EcoString, FixedState>,
    uses: Vec<Use>,
    /// The names used in procedures and in other scripts. That code may run at any later time, so
    /// `finish` judges these.
    late_uses: Vec<Use>,
    /// The number of `run`s so far. Each script that is run may change any global.
    era: u32,
    guesses: [usize; 3],
    unread: Unread,
    /// The names that follow a `def` anywhere in the source. The source is searched when a
    /// procedure first needs them.
    defined_in_source: std::cell::OnceCell<HashSet<EcoString, FixedState>>,
}

pub struct Postponed(Vec<Use>);

struct Procedure {
    header: ProcedureHeader,
    lacks_result: bool,
    symbol: Option<usize>,
}

/// A use of a name, which must be defined by the time that the use is reached.
struct Use {
    kind: UseKind,
    span: Span,
    file: ScriptFile,
    timing: Timing,
    is_in_def: bool,
}

enum UseKind {
    Variable { slot: u32, is_in_rows: bool },
    Call { slot: u32, name: Span, second: EcoString, count: usize, is_used: bool },
}

/// The state for resolving one top-level statement.
struct Walker<'w, 'r, 'a> {
    script: &'w mut Resolver,
    definitions: &'w mut Definitions,
    vocabulary: &'r dyn Vocabulary,
    arena: &'a Arena,
    scope: NameScope<'a>,
    statement: Span,
    timing: Timing,
}

impl Resolver {
    /// Forgets the previous text, and begins a new text from `source`. `number` is its file number,
    /// from `Definitions::file`.
    pub fn start(&mut self, number: u32, source: &Arc<Source>) {
        if !Arc::ptr_eq(&self.file.source, source) {
            self.file.source = source.clone();
            self.defined_in_source.take();
        }
        self.file.number = number;
        // Most piped lines only call a command, and leave nothing to forget.
        let has_learnt =
            !(self.globals.is_empty() && self.procedures.is_empty() && self.files.is_empty());
        if has_learnt {
            self.globals.clear();
            self.latest.clear();
            self.procedures.clear();
            self.files.clear();
        }
        self.unread.clear();
        (self.is_open_ended, self.era, self.guesses) = (false, 0, [0; 3]);
    }

    /// Resolves a top-level statement, and then lints it.
    pub fn statement<'a>(
        &mut self,
        definitions: &mut Definitions,
        vocabulary: &dyn Vocabulary,
        arena: &'a Arena,
        statement: &mut Statement<'a>,
    ) {
        let timing = self.file.run.unwrap_or_default();
        let (scope, earlier) = (NameScope::default(), self.diagnostics.len());
        Walker {
            script: self,
            definitions,
            vocabulary,
            arena,
            scope,
            statement: statement.span,
            timing,
        }
        .statement(statement);
        let is_known = |name: &Use| match name.kind {
            UseKind::Variable { .. } => false,
            UseKind::Call { .. } => true,
        };
        let is_sound = self.diagnostics.len() == earlier && self.uses.iter().all(is_known);
        let is_global =
            &|name: &str| self.latest.contains_key(name) || definitions.has_variable(name);
        let setting =
            StatementContext { vocabulary, source: &self.file.source, is_global, is_sound, timing };
        let found = lint::lint(statement, setting, &mut self.unread);
        self.diagnostics.extend(found);
    }

    /// Checks that the names used by the latest statement are defined.
    #[inline]
    pub fn settle(&mut self, definitions: &Definitions, vocabulary: &dyn Vocabulary) {
        if !self.uses.is_empty() {
            for name in std::mem::take(&mut self.uses) {
                self.judge(definitions, vocabulary, name);
            }
        }
    }

    /// Sets aside the names used by the latest statement, while the scripts that it runs are
    /// resolved.
    pub fn postpone(&mut self) -> Postponed {
        Postponed(std::mem::take(&mut self.uses))
    }

    pub fn resume(&mut self, Postponed(uses): Postponed) {
        self.uses = uses;
    }

    /// Checks the remaining uses of names. `is_whole` says that no more text will follow. Without
    /// it, the names used in procedures are not checked, since a later text may define them.
    pub fn finish(
        &mut self,
        definitions: &Definitions,
        vocabulary: &dyn Vocabulary,
        is_whole: bool,
    ) {
        if is_whole && !self.is_open_ended {
            self.diagnostics.extend(self.unread.take_slips(|name| definitions.is_used(name)));
        }
        if !self.late_uses.is_empty() {
            for name in std::mem::take(&mut self.late_uses) {
                if is_whole || !name.is_in_def {
                    self.judge(definitions, vocabulary, name);
                }
            }
        }
    }

    /// Records a mistake that was found outside the resolver, such as a syntax error.
    pub fn report(&mut self, problem: Problem, error: Error, timing: Timing) {
        let error = error.within(&self.file.source);
        self.diagnostics.push(Diagnostic { problem, error, timing, statement: Span::default() });
    }

    fn judge(&mut self, definitions: &Definitions, vocabulary: &dyn Vocabulary, name: Use) {
        let Use { kind, span, file, timing, .. } = name;
        let is_own = file.run.is_none();
        let may_guess = !self.is_open_ended && self.guesses[timing as usize] < GUESSES;
        let (problem, error) = match kind {
            UseKind::Variable { slot, is_in_rows } => {
                if let Some(symbol) = self.declared(definitions, slot).map(|it| it.symbol) {
                    return self.refer(span, symbol.filter(|_| is_own).map(Target::Symbol));
                } else if !may_guess || definitions.meant_by(slot).is_some() {
                    return;
                }
                let name = definitions.name(slot);
                let error = unknown::variable(name, self.variable_names(definitions));
                let cure = format!("a column is a bare word, or in quotes `$({name})`");
                (
                    Problem::UnknownVariable,
                    if is_in_rows { error.instead_help(cure) } else { error },
                )
            }
            UseKind::Call { slot, name, second, count, is_used } => {
                let first = self.procedures.get(&slot).and_then(|all| all[0].symbol);
                self.refer(name, first.filter(|_| is_own).map(Target::Symbol));
                match self.check_call(definitions, slot, count, is_used) {
                    Some(Err(mistake)) if !self.is_open_ended => mistake,
                    None if may_guess => {
                        let first = &definitions.procedures.keys()[slot as usize];
                        let known =
                            (self.procedure_names(definitions), self.variable_names(definitions));
                        (
                            Problem::UnknownCommand,
                            unknown::command(first, &second, vocabulary, known),
                        )
                    }
                    _ => return,
                }
            }
        };
        self.guesses[timing as usize] += 1;
        // Nobody writes a `try` to catch a misspelt command, so that is reported before the run.
        // The exception is a `try` around the `run` of the script with the mistake.
        let is_in_own_try =
            timing == Timing::WhereItStands && file.run.unwrap_or_default() == Timing::BeforeTheRun;
        let timing = if problem == Problem::UnknownCommand && is_in_own_try {
            Timing::BeforeTheRun
        } else {
            timing
        };
        let error = error.at(span).within(&file.source);
        self.diagnostics.push(Diagnostic { problem, error, timing, statement: span });
    }

    /// Checks a call of a procedure. The call is right if it fits any of the procedure's
    /// definitions. Returns `None` if the procedure has no definition.
    fn check_call(
        &self,
        definitions: &Definitions,
        slot: u32,
        count: usize,
        is_used: bool,
    ) -> Option<Result<(), (Problem, Error)>> {
        let own = self
            .procedures
            .get(&slot)
            .into_iter()
            .flatten()
            .rev()
            .map(|it| (&it.header, it.lacks_result));
        let earlier = definitions.procedures[slot as usize].iter().flat_map(|code| &code.header);
        let mut verdicts =
            own.chain(earlier.map(|header| (header, false))).map(|(header, lacks_result)| {
                header.accept(count).map_err(|error| (Problem::Argument, error))?;
                if is_used && lacks_result {
                    Err((Problem::NoResult, header.no_result()))
                } else {
                    Ok(())
                }
            });
        let latest = verdicts.next()?;
        Some(latest.or_else(|mistake| verdicts.find(Result::is_ok).unwrap_or(Err(mistake))))
    }

    /// The slot of the procedure with this name, if one is defined. A `def` hides a command of the
    /// same name, so that a built-in added later cannot break a script.
    fn procedure(&self, definitions: &Definitions, name: &str) -> Option<u32> {
        let (slot, _, code) = definitions.procedures.get_full(name)?;
        (code.is_some() || self.procedures.contains_key(&(slot as u32))).then_some(slot as u32)
    }

    /// Whether the source has a `def` of this name, even one that has not been reached yet.
    fn will_define(&self, name: &str) -> bool {
        let text = &self.file.source.text;
        let find = || {
            let starts_statement = |&place: &usize| {
                let before = &text[..place];
                let line = &before[before.rfind(['\n', '\r']).map_or(0, |end| end + 1)..];
                line.trim().is_empty()
                    || (line.trim_end().ends_with(';')
                        && !line.contains('#')
                        && line.matches(['"', '\'']).count().is_multiple_of(2))
            };
            let name = |place: usize| {
                text[place + 4..]
                    .trim_start()
                    .split(['(', ' ', '{'])
                    .next()
                    .unwrap_or_default()
                    .into()
            };
            memchr::memmem::find_iter(text.as_bytes(), "def ")
                .filter(starts_statement)
                .map(name)
                .collect()
        };
        self.defined_in_source.get_or_init(find).contains(name)
    }

    fn procedure_names<'d>(&self, definitions: &'d Definitions) -> Vec<&'d str> {
        let names = definitions.procedures.keys().map(EcoString::as_str);
        names.filter(|name| self.procedure(definitions, name).is_some()).collect()
    }

    fn variable_names<'d>(&'d self, definitions: &'d Definitions) -> Vec<&'d str> {
        definitions.variable_names().chain(self.latest.keys().map(EcoString::as_str)).collect()
    }
}

impl Walker<'_, '_, '_> {
    #[cold]
    fn report(&mut self, problem: Problem, error: Error, span: Span) -> Type {
        // A script that could not be followed may hide the command with a `def`.
        let is_doubtful =
            self.script.is_open_ended && matches!(problem, Problem::Usage | Problem::Argument);
        let timing = if is_doubtful { self.timing.max(Timing::WhereItStands) } else { self.timing };
        let error = error.at(span).within(&self.script.file.source);
        self.script.diagnostics.push(Diagnostic {
            problem,
            error,
            timing,
            statement: self.statement,
        });
        Type::Any
    }

    fn require(&mut self, kind: UseKind, span: Span) {
        let Resolver { file, uses, late_uses, .. } = &mut self.script;
        let is_in_def = self.scope.is_in_def;
        let pending = if is_in_def || file.run.is_some() { late_uses } else { uses };
        pending.push(Use { kind, span, file: file.clone(), timing: self.timing, is_in_def });
    }
}
