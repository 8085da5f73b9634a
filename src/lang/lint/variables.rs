//! Tracks which variables are read, to find useless assignments and words that should have been
//! variables.

use super::{Diagnostic, Linter, Problem, Timing};
use crate::error::Error;
use crate::lang::syntax::ast::{Binding, CallExpr, Expr, Name, Variable};
use crate::text::source::Span;
use ecow::EcoString;
use foldhash::fast::FixedState;
use std::collections::HashSet;

pub struct TrackedVariable<'a> {
    name: &'a str,
    origin: DeclaredBy,
    is_read: bool,
    /// The `Linter::clock` at the latest read that made use of the value.
    last_use: u32,
    /// The latest assignment, unless the variable has been read since.
    unread: Option<Assignment>,
    /// The diagnostics to report if the variable is never read.
    slips: Vec<Diagnostic>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DeclaredBy {
    Let,
    /// A `let` that hides a variable of an outer block.
    Shadow,
    Parameter,
    Loop,
}

#[derive(Clone, Copy)]
struct Assignment {
    target: Span,
    statement: Span,
    timing: Timing,
}

/// The top-level variables of one text that no statement has read so far.
#[derive(Default)]
pub struct Unread {
    names: HashSet<EcoString, FixedState>,
    /// Diagnostics, each to be reported if the named variable is never read.
    slips: Vec<(EcoString, Diagnostic)>,
}

impl Unread {
    #[inline]
    pub fn clear(&mut self) {
        if !(self.names.is_empty() && self.slips.is_empty()) {
            *self = Self::default();
        }
    }

    /// Whether the linter might report this word or quoted text, because it is `$1` or mentions an
    /// unread variable.
    #[inline]
    pub fn may_be_in(&self, text: &str) -> bool {
        let names = || text.split(|c: char| !c.is_alphanumeric() && c != '_');
        text == "$1" || (!self.names.is_empty() && names().any(|name| self.names.contains(name)))
    }

    pub(super) fn suspect_always(&mut self, name: &str, slip: Diagnostic) {
        self.slips.push((name.into(), slip));
    }

    /// Takes the diagnostics for variables that were never read. Call it after the last statement.
    /// `is_read` must also know of reads in other scripts.
    pub fn take_slips(
        &mut self,
        is_read: impl Fn(&str) -> bool,
    ) -> impl Iterator<Item = Diagnostic> {
        self.slips
            .drain(..)
            .filter(move |(name, _)| !is_read(name))
            .map(|(_, slip)| before_the_run(slip))
    }
}

/// Makes `slip` an error before the run, unless it is in `expect-error`. It is found only after its
/// statement is compiled, which is too late to raise it where it stands.
fn before_the_run(slip: Diagnostic) -> Diagnostic {
    Diagnostic {
        timing: if slip.timing == Timing::Expected { slip.timing } else { Timing::BeforeTheRun },
        ..slip
    }
}

impl<'a> Linter<'_, 'a> {
    pub(super) fn open_block(&mut self) {
        self.blocks.push(self.locals.len());
    }

    pub(super) fn close_block(&mut self) {
        let start = self.blocks.pop().unwrap_or_default();
        let locals = self.locals.split_off(start);
        for TrackedVariable { name, origin, is_read, unread, slips, .. } in
            locals.into_iter().rev().filter(|_| self.is_whole)
        {
            self.found.extend(slips.into_iter().filter(|_| !is_read));
            let Some(Assignment { target, statement, timing }) = unread else { continue };
            let (what, cure) = match origin {
                DeclaredBy::Shadow if !name.starts_with('_') => (
                    "a new variable of this block",
                    format!("to change the outer one, write `${name} = …`"),
                ),
                DeclaredBy::Parameter => (
                    "the procedure's own copy",
                    format!("`return ${name}`, and let the caller assign it"),
                ),
                DeclaredBy::Loop => {
                    ("a copy of the item", "use `with` on a table, or assign to `$list.$i`".into())
                }
                _ => continue,
            };
            let error = Error::new(format!(
                "this has no effect: `${name}` is {what}, and is never read again"
            ));
            let error = error.help(cure).at(target).within(self.source);
            self.found.push(Diagnostic { problem: Problem::NoEffect, error, timing, statement });
        }
    }

    pub(super) fn declare(&mut self, name: &Name<'a>, mut origin: DeclaredBy) {
        let Some(&block) = self.blocks.last() else {
            self.unread.names.insert(name.text.into());
            return;
        };
        let is_outer = self
            .place_of(name.text)
            .map_or_else(|| (self.is_global)(name.text), |place| place < block);
        if origin == DeclaredBy::Let && is_outer {
            origin = DeclaredBy::Shadow;
        }
        let unread = (origin == DeclaredBy::Shadow).then(|| self.assignment_at(name.span));
        self.locals.push(TrackedVariable {
            name: name.text,
            origin,
            is_read: false,
            last_use: 0,
            unread,
            slips: Vec::new(),
        });
    }

    fn place_of(&self, name: &str) -> Option<usize> {
        self.locals.iter().rposition(|local| local.name == name)
    }

    fn local(&mut self, name: &Name<'a>) -> Option<&mut TrackedVariable<'a>> {
        if let Binding::Local(place) = name.binding {
            self.locals.get_mut(place as usize)
        } else {
            None
        }
    }

    fn assignment_at(&self, target: Span) -> Assignment {
        Assignment { target, statement: self.statement, timing: self.timing }
    }

    pub(super) fn read(&mut self, name: &Name<'a>) {
        self.clock += 1;
        let now = self.clock;
        match self.local(name) {
            Some(local) => (local.is_read, local.last_use, local.unread) = (true, now, None),
            None => _ = self.unread.names.remove(name.text),
        }
    }

    pub(super) fn assignment(&mut self, Variable { name, path }: &Variable<'a>, value: &Expr<'a>) {
        let last_use = self.local(name).map(|local| local.last_use);
        self.computed(path);
        path.last().into_iter().for_each(|field| self.assigned_field(field));
        self.expression(value);
        let has_effects =
            |call: &CallExpr<'a>| self.command(call).is_none_or(|command| command.has_effects());
        // Reading a variable only to assign back to it, as in `$n = $n + 1`, does not count as a
        // use.
        let last_use = last_use.filter(|_| !value.calls(&has_effects));
        let assignment =
            self.assignment_at(path.last().map_or(name.span, |last| name.span.to(last.span)));
        if let Some(local) = self.local(name) {
            (local.last_use, local.unread) = (last_use.unwrap_or(local.last_use), Some(assignment));
        }
    }

    /// At the end of a loop that began at clock `start`, marks as read each variable that the loop
    /// uses. The next turn may read what this turn assigned.
    pub(super) fn note_next_turn(&mut self, start: u32) {
        self.locals
            .iter_mut()
            .filter(|local| local.last_use > start)
            .for_each(|local| local.unread = None);
    }

    /// Records `error`, to be reported if a variable called `name` is in scope and is never read.
    pub(super) fn suspect(&mut self, name: &str, span: Span, error: impl FnOnce() -> Error) {
        match self.place_of(name) {
            Some(place) if !self.locals[place].is_read => {
                let slip = self.diagnostic(Problem::BareWord, error(), span);
                self.locals[place].slips.push(slip);
            }
            None if self.unread.names.contains(name) => {
                let slip = self.diagnostic(Problem::BareWord, error(), span);
                self.unread.slips.push((name.into(), slip));
            }
            _ => {}
        }
    }
}
