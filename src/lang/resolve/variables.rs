//! Declaring, reading and assigning variables.

use super::rows::Repetition;
use super::types::Type;
use super::{Awaited, Resolver, Target, UseKind, Walker};
use crate::lang::definitions::{Definitions, Global};
use crate::lang::syntax::ast::{Binding, Name};
use crate::lang::value::Value;
use foldhash::fast::FixedState;
use std::collections::HashMap;

/// The names that are in scope in one procedure or top-level statement.
#[derive(Default)]
pub struct NameScope<'a> {
    pub is_in_def: bool,
    /// The index in `locals` at which each open block's variables start. Outside all blocks, `let`
    /// makes a global.
    blocks: Vec<usize>,
    pub locals: Vec<Local<'a>>,
    visible: HashMap<&'a str, usize, FixedState>,
    /// The loops and stages that are open, outermost first.
    pub repetitions: Vec<Repetition<'a>>,
}

pub struct Local<'a> {
    name: &'a str,
    declared: Declared,
    hidden: Option<usize>,
}

#[derive(Default)]
pub struct Declared {
    kind: Type,
    /// The value of `Resolver::era` when the variable was declared.
    era: u32,
    pub symbol: Option<usize>,
}

impl Resolver {
    /// The declaration that a use of the global `slot` refers to, if a statement so far has made
    /// it. That is the file's own global, or else the latest global of the same name.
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
        for Local { name, hidden, .. } in self.scope.locals.split_off(start).into_iter().rev() {
            match hidden {
                Some(hidden) => self.scope.visible.insert(name, hidden),
                None => self.scope.visible.remove(name),
            };
        }
    }

    pub(super) fn declare(&mut self, name: &mut Name<'a>, kind: Type) {
        let declared = Declared {
            kind,
            era: self.script.era,
            symbol: self.symbol(name, self.is_top_level(), None),
        };
        if self.is_top_level() {
            let slot = self.definitions.global(self.script.file.number, name.text);
            self.script.globals.insert(slot, declared);
            self.script.latest.insert(name.text.into(), slot);
            return name.binding = Binding::Global { slot, is_declared: true };
        }
        let place = self.scope.locals.len();
        let hidden = self.scope.visible.insert(name.text, place);
        self.scope.locals.push(Local { name: name.text, declared, hidden });
        name.binding = Binding::Local(place as u32);
    }

    /// Binds a use of a variable, and returns the variable's type.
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
        for repetition in &mut self.scope.repetitions {
            repetition.read(name);
        }
        kind
    }

    /// Records an assignment to `name`, which must already be bound.
    pub(super) fn assign(&mut self, name: &Name<'a>) {
        self.forget_type(name.text);
        if let Binding::Global { slot, .. } = name.binding {
            let is_elsewhere = self.scope.is_in_def || self.script.file.run.is_some();
            self.definitions.namesakes(slot).is_assigned_elsewhere |= is_elsewhere;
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
