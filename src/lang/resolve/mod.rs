//! From a tree to bindings and diagnostics. It goes through a script one statement at a time and
//! writes what each name and bare word means into the tree, for the compiler, and into an `Index`,
//! for an editor. Nothing else looks a name up.

mod binder;
mod call;
mod constant;
mod expression;
mod index;
mod rows;
mod statement;
#[cfg(test)]
mod tests;
mod types;
pub(super) mod unknown;
mod variables;

pub use index::{Awaited, CallSite, Focus, Index, Symbol, Target};

use super::syntax::ast::{Arena, Statement};
use super::{Definitions, Header, Vocabulary};
use crate::error::{Error, Result};
use crate::text::source::{Source, Span};
use ecow::EcoString;
use foldhash::fast::FixedState;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use types::Type;
use variables::Scope;

/// Past this many, no more unknown names are reported, since each guess goes through all the others.
const GUESSES: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Problem {
    Syntax,
    UnknownVariable,
    UnknownCommand,
    UnknownColumn,
    /// A script that cannot be read.
    UnknownScript,
    /// The words of a call do not fit the command's parameters.
    Usage,
    /// A value that its parameter refuses, or too many or too few for a procedure.
    Argument,
    /// A stage or a path cannot work on what it is given.
    Type,
    NoResult,
    /// A word that would be taken for text, and was not meant so.
    BareWord,
    /// A condition that comes out the same every time.
    ConstantCondition,
    NoEffect,
}

impl Problem {
    /// Whether running the statement would not find it, so that the compiler has to raise it.
    pub(super) fn is_silent(self) -> bool {
        matches!(self, Self::Usage | Self::BareWord | Self::ConstantCondition | Self::NoEffect)
    }
}

/// When a mistake is raised.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Timing {
    #[default]
    BeforeTheRun,
    WhereItStands,
    /// The same, but in `expect-error`, so `check` passes over it.
    Expected,
}

pub struct Diagnostic {
    pub problem: Problem,
    pub error: Error,
    pub timing: Timing,
    /// The innermost statement that has it.
    pub(super) statement: Span,
}

/// The script that statements come from.
#[derive(Clone, Default)]
pub struct File {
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
    pub file: File,
    pub diagnostics: Vec<Diagnostic>,
    pub runs: Vec<Run>,
    /// Whether a script that could not be followed may define anything.
    pub is_open_ended: bool,
    pub index: Option<Box<Index>>,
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
}

pub struct Postponed(Vec<Use>);

struct Procedure {
    header: Header,
    lacks_result: bool,
    symbol: Option<usize>,
}

/// A name that must be defined by the time that it is reached.
struct Use {
    kind: UseKind,
    span: Span,
    file: File,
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
    scope: Scope<'a>,
    statement: Span,
    timing: Timing,
}

impl Resolver {
    /// Forgets the last text, and begins one from `source`. `number` is as for `File`.
    pub fn start(&mut self, number: u32, source: &Arc<Source>) {
        if !Arc::ptr_eq(&self.file.source, source) {
            self.file.source = source.clone();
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
        (self.is_open_ended, self.era, self.guesses) = (false, 0, [0; 3]);
    }

    /// Resolves a top-level statement.
    pub fn statement<'a>(
        &mut self,
        definitions: &mut Definitions,
        vocabulary: &dyn Vocabulary,
        arena: &'a Arena,
        statement: &mut Statement<'a>,
    ) {
        let timing = self.file.run.unwrap_or_default();
        let scope = Scope::default();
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
