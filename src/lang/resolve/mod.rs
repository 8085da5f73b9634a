//! From a tree to bindings and diagnostics. It goes through a script one statement at a time and
//! writes what each name and bare word means into the tree, for the compiler, and into an `Index`,
//! for an editor. Nothing else looks a name up.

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

/// Past this many, no more unknown names are reported, since each guess goes through all the others.
const GUESSES: usize = 100;

/// The script that statements come from.
#[derive(Clone, Default)]
pub struct ScriptFile {
    /// From `Definitions::file`.
    pub number: u32,
    pub source: Arc<Source>,
    /// That of the `run` that leads to it, unless it is the script that all this is for.
    pub run: Option<Timing>,
}

/// A `run`, which whoever can read files should follow before calling `settle`.
pub struct Run {
    /// Unless it is computed, or the script itself may write that file.
    pub path: Option<String>,
    /// Whether the script has written to a computed path, which may be this one.
    pub may_be_written: bool,
    pub argument: Span,
    pub timing: Timing,
}

/// It lasts for a session, and holds what has been learnt of the text in hand. `start` begins the next
/// text. What earlier texts have defined is in the `Definitions`.
#[derive(Default)]
pub struct Resolver {
    pub file: ScriptFile,
    pub diagnostics: Vec<Diagnostic>,
    pub runs: Vec<Run>,
    /// Whether a script that could not be followed may define anything.
    pub is_open_ended: bool,
    pub index: Option<Box<EditorIndex>>,
    /// What the statements so far declare, which has not run yet.
    globals: HashMap<u32, variables::Declared, FixedState>,
    /// The slot of the latest of each name among those.
    latest: HashMap<EcoString, u32, FixedState>,
    procedures: HashMap<u32, Vec<Procedure>, FixedState>,
    /// The names of files that have been given to commands; an empty one is computed.
    files: HashSet<EcoString, FixedState>,
    uses: Vec<Use>,
    /// Those of procedures and of other scripts, which may run at any later time.
    late_uses: Vec<Use>,
    /// Counts the scripts that have been run, each of which may change any global.
    era: u32,
    guesses: [usize; 3],
    unread: Unread,
    /// The names that follow a `def` anywhere in the source. They are looked for when a procedure first needs them.
    defined_in_source: std::cell::OnceCell<HashSet<EcoString, FixedState>>,
}

pub struct Postponed(Vec<Use>);

struct Procedure {
    header: ProcedureHeader,
    lacks_result: bool,
    symbol: Option<usize>,
}

/// A name that must be defined by the time that it is reached.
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

/// The resolving of one top-level statement.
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
    /// Forgets the last text, and begins one from `source`. `number` is as for `ScriptFile`.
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

    /// Judges the names that the latest statement uses.
    #[inline]
    pub fn settle(&mut self, definitions: &Definitions, vocabulary: &dyn Vocabulary) {
        if !self.uses.is_empty() {
            for name in std::mem::take(&mut self.uses) {
                self.judge(definitions, vocabulary, name);
            }
        }
    }

    /// Sets those names aside, while the scripts that it runs are resolved.
    pub fn postpone(&mut self) -> Postponed {
        Postponed(std::mem::take(&mut self.uses))
    }

    pub fn resume(&mut self, Postponed(uses): Postponed) {
        self.uses = uses;
    }

    /// Judges the rest. Unless the script `is_whole`, what its procedures use may yet be defined.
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

    /// Notes a mistake that has been found in some other way.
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
        // No `try` is meant to catch a misspelt command, unless it stands around the `run` of that script.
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

    /// A call is right if it fits any of the definitions; `None` if there is none.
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

    /// A `def` hides a command, so that no later built-in can break a script.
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
