//! Declaring, reading and assigning variables.

use super::rows::Repetition;
use super::types::Type;
use super::{Awaited, Problem, Resolver, Target, Timing, UseKind, Walker};
use crate::error::Error;
use crate::lang::definitions::{Definitions, Global};
use crate::lang::syntax::ast::{Binding, Name};
use crate::lang::value::Value;
use crate::text::source::Span;
use foldhash::fast::FixedState;
use std::collections::HashMap;

/// What is in sight in one procedure or top-level statement.
#[derive(Default)]
pub struct Scope<'a> {
    pub is_in_def: bool,
    /// Where each open block's variables start in `locals`. Outside any, `let` makes a global.
    blocks: Vec<usize>,
    pub locals: Vec<Local<'a>>,
    visible: HashMap<&'a str, usize, FixedState>,
    /// The loops and stages that are open, outermost first.
    pub repetitions: Vec<Repetition<'a>>,
    /// Counts reads of locals, to tell which came first.
    pub clock: u32,
}

pub struct Local<'a> {
    name: &'a str,
    origin: Origin,
    declared: Declared,
    hidden: Option<usize>,
    pub last_read: u32,
    /// The latest assignment, unless the variable has been read since.
    pub unread: Option<Assignment>,
}

#[derive(Default)]
pub struct Declared {
    kind: Type,
    /// `Resolver::era` at the time.
    era: u32,
    pub symbol: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Let,
    /// A `let` that hides a variable of an outer block.
    Shadow,
    Parameter,
    Loop,
}

#[derive(Clone, Copy)]
pub struct Assignment {
    target: Span,
    statement: Span,
    timing: Timing,
}

impl Resolver {
    /// The file's own global, or else the latest of its name, if a statement so far declares one.
    pub(super) fn declared(
        &mut self,
        definitions: &Definitions,
        slot: u32,
    ) -> Option<&mut Declared> {
        let is_own =
            self.globals.contains_key(&slot) || definitions.globals[slot as usize].is_some();
        let slot = if is_own { slot } else { *self.latest.get(definitions.name(slot))? };
        self.globals.get_mut(&slot)
    }
}

impl<'a> Walker<'_, '_, 'a> {
    pub(super) fn is_top_level(&self) -> bool {
        self.scope.blocks.is_empty()
    }

    pub(super) fn is_variable(&self, name: &str) -> bool {
        self.scope.visible.contains_key(name)
            || self.script.latest.contains_key(name)
            || self.definitions.has_variable(name)
    }

    pub(super) fn open_block(&mut self) {
        self.scope.blocks.push(self.scope.locals.len());
    }

    pub(super) fn close_block(&mut self) {
        let start = self.scope.blocks.pop().unwrap_or_default();
        for Local { name, origin, hidden, unread, .. } in
            self.scope.locals.split_off(start).into_iter().rev()
        {
            match hidden {
                Some(hidden) => self.scope.visible.insert(name, hidden),
                None => self.scope.visible.remove(name),
            };
            let Some(Assignment { target, statement, timing }) = unread else { continue };
            let (what, cure) = match origin {
                Origin::Shadow if !name.starts_with('_') => (
                    "a new variable of this block",
                    format!("to change the outer one, write `${name} = …`"),
                ),
                Origin::Parameter => (
                    "the procedure's own copy",
                    format!("`return ${name}`, and let the caller assign it"),
                ),
                Origin::Loop => {
                    ("a copy of the item", "use `with` on a table, or assign to `$list.$i`".into())
                }
                _ => continue,
            };
            let error = Error::new(format!(
                "this has no effect: `${name}` is {what}, and is never read again"
            ));
            let outer = (self.statement, self.timing);
            (self.statement, self.timing) = (statement, timing);
            self.report(Problem::NoEffect, error.help(cure), target);
            (self.statement, self.timing) = outer;
        }
    }

    pub(super) fn declare(&mut self, name: &mut Name<'a>, kind: Type, mut origin: Origin) {
        let declared = Declared {
            kind,
            era: self.script.era,
            symbol: self.symbol(name, self.is_top_level(), None),
        };
        let Some(&block) = self.scope.blocks.last() else {
            let slot = self.definitions.global(self.script.file.number, name.text);
            self.script.globals.insert(slot, declared);
            self.script.latest.insert(name.text.into(), slot);
            return name.binding = Binding::Global { slot, is_declared: true };
        };
        let place = self.scope.locals.len();
        let is_outer =
            self.scope.visible.get(name.text).map_or(self.is_variable(name.text), |&it| it < block);
        if origin == Origin::Let && is_outer {
            origin = Origin::Shadow;
        }
        let unread = (origin == Origin::Shadow).then(|| self.assignment(name.span));
        let hidden = self.scope.visible.insert(name.text, place);
        self.scope.locals.push(Local {
            name: name.text,
            origin,
            declared,
            hidden,
            last_read: 0,
            unread,
        });
        name.binding = Binding::Local(place as u32);
    }

    fn assignment(&self, target: Span) -> Assignment {
        Assignment { target, statement: self.statement, timing: self.timing }
    }

    /// Binds a use of a variable, and gives its type.
    pub(super) fn bind(&mut self, name: &mut Name<'a>) -> Type {
        self.focus(name.span, |this| {
            let locals = this.scope.visible.keys().copied();
            let names = this
                .script
                .variable_names(this.definitions)
                .into_iter()
                .chain(locals)
                .map(Into::into)
                .collect();
            Awaited::Variable { names, is_in_def: this.scope.is_in_def }
        });
        if let Some(&place) = self.scope.visible.get(name.text) {
            name.binding = Binding::Local(place as u32);
            let Declared { kind, symbol, .. } = &self.scope.locals[place].declared;
            let kind = kind.clone();
            self.refer(name.span, symbol.map(Target::Symbol));
            return kind;
        }
        let script = &mut *self.script;
        let slot = self.definitions.global(script.file.number, name.text);
        let is_declared =
            script.globals.contains_key(&slot) || self.definitions.globals[slot as usize].is_some();
        name.binding = Binding::Global { slot, is_declared };
        let is_any_shared = self.definitions.is_any_shared;
        let namesakes = self.definitions.namesakes(slot);
        namesakes.is_used = true;
        namesakes.is_read_elsewhere |= self.scope.is_in_def;
        let is_steady = !namesakes.is_assigned_elsewhere && !self.scope.is_in_def && !is_any_shared;
        let now = script.era;
        if let Some(Declared { kind, era, symbol }) = script.declared(self.definitions, slot) {
            let (kind, symbol, is_steady) = (kind.clone(), *symbol, is_steady && *era == now);
            self.refer(name.span, symbol.map(Target::Symbol));
            return match kind {
                Type::Like(sample) if !is_steady => Type::Roughly(sample),
                Type::Environment(_) if !is_steady => Type::Any,
                kind => kind,
            };
        }
        match self.definitions.meant_by(slot).map(|slot| &self.definitions.globals[slot as usize]) {
            Some(Some(Global::Here(value))) if script.index.is_some() => match value {
                Value::List(list) => {
                    return Type::Roughly(
                        list.with_items(list.items().first().cloned()).unwrap_or_default(),
                    );
                }
                other => return Type::Roughly(other.clone()),
            },
            Some(_) => {}
            None => self
                .require(UseKind::Variable { slot, is_in_rows: self.row().is_some() }, name.span),
        }
        Type::Any
    }

    pub(super) fn read(&mut self, name: &mut Name<'a>) -> Type {
        let kind = self.bind(name);
        if let Binding::Local(place) = name.binding {
            self.scope.clock += 1;
            let local = &mut self.scope.locals[place as usize];
            (local.last_read, local.unread) = (self.scope.clock, None);
        }
        for repetition in &mut self.scope.repetitions {
            repetition.read(name);
        }
        kind
    }

    /// `name` has been bound.
    pub(super) fn assign(&mut self, name: &Name<'a>, target: Span) {
        self.forget_type(name.text);
        match name.binding {
            Binding::Local(place) => {
                self.scope.locals[place as usize].unread = Some(self.assignment(target))
            }
            Binding::Global { slot, .. } => {
                let is_elsewhere = self.scope.is_in_def || self.script.file.run.is_some();
                self.definitions.namesakes(slot).is_assigned_elsewhere |= is_elsewhere;
            }
            _ => {}
        }
    }

    pub(super) fn forget_type(&mut self, name: &str) {
        let declared = match self.scope.visible.get(name) {
            Some(&place) => Some(&mut self.scope.locals[place].declared),
            None => {
                let slot = self.definitions.global(self.script.file.number, name);
                self.script.declared(self.definitions, slot)
            }
        };
        if let Some(Declared { kind, .. }) = declared {
            *kind = Type::Roughly(kind.guess().clone());
        }
    }
}
