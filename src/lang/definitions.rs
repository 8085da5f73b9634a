//! The global variables and the procedures, which outlast the statement that defines them.
//!
//! A name gets its slot when it is resolved, and its value when its definition runs.

use super::code::Code;
use super::signature::ProcedureHeader;
use super::value::Value;
use ecow::EcoString;
use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};
use std::ffi::{OsStr, OsString};
use std::rc::Rc;

/// The variables for which each script has its own value.
pub const SCRIPT_VARIABLES: [&str; 2] = ["args", FOLDER];
pub(super) const FOLDER: &str = "script_dir";

#[derive(Clone, Default)]
pub struct Definitions {
    /// The identities of the scripts that other scripts run. A script's file number is its index
    /// here plus one. File 0 is the outermost script, or the prompt.
    files: IndexSet<OsString, RandomState>,
    names: IndexMap<EcoString, Namesakes, RandomState>,
    /// For each global, its file number and its index in `names`.
    slots: IndexSet<(u32, u32), RandomState>,
    pub(super) globals: Vec<Option<Global>>,
    pub(super) procedures: IndexMap<EcoString, Option<Rc<Code>>, RandomState>,
    /// Whether some procedure runs code that was not resolved with it. Such code may use any
    /// global.
    pub(super) is_any_shared: bool,
}

/// Facts about all the globals that have one name, in any file.
#[derive(Clone, Default)]
pub(super) struct Namesakes {
    /// The slot of the global of this name that was defined last.
    pub latest: Option<u32>,
    /// How many times a `let` of the outermost script has run for this name.
    pub declarations: u64,
    pub is_used: bool,
    /// Whether a procedure reads the name. The next field says whether a procedure, or a script
    /// that another script runs, assigns to it.
    pub is_read_elsewhere: bool,
    pub is_assigned_elsewhere: bool,
}

#[derive(Clone)]
pub(super) enum Global {
    Here(Value),
    /// The value has moved to this index of the machine's stack, where the running statement uses
    /// it as a register.
    Lent(usize),
}

impl Definitions {
    /// The file number of the script with this identity, which is assigned on first use.
    pub fn file(&mut self, identity: &OsStr) -> u32 {
        self.files.insert_full(identity.into()).0 as u32 + 1
    }

    pub(super) fn global(&mut self, file: u32, name: &str) -> u32 {
        let file = if SCRIPT_VARIABLES.contains(&name) { 0 } else { file };
        let name = self
            .names
            .get_index_of(name)
            .unwrap_or_else(|| self.names.insert_full(name.into(), Namesakes::default()).0);
        let slot = self.slots.insert_full((file, name as u32)).0;
        self.globals.resize(self.slots.len(), None);
        slot as u32
    }

    pub(super) fn name(&self, global: u32) -> &str {
        self.names.get_index(self.slots[global as usize].1 as usize).map_or("", |(name, _)| name)
    }

    pub(super) fn namesakes(&mut self, global: u32) -> &mut Namesakes {
        &mut self.names[self.slots[global as usize].1 as usize]
    }

    /// Whether some procedure reads a global of this name, or runs code that might.
    pub(super) fn is_read_by_procedures(&mut self, global: u32) -> bool {
        self.is_any_shared || self.namesakes(global).is_read_elsewhere
    }

    /// Gives `global` the value `Nothing` if it has no value, and makes it the latest of its name.
    pub(super) fn define(&mut self, global: u32) {
        self.globals[global as usize].get_or_insert(Global::Here(Value::Nothing));
        self.namesakes(global).latest = Some(global);
    }

    /// Like `define`, and also counts the `let` if it is in the outermost script.
    pub(super) fn declare(&mut self, global: u32) {
        self.define(global);
        let is_outermost = self.slots[global as usize].0 == 0;
        self.namesakes(global).declarations += u64::from(is_outermost);
    }

    /// The global that a use of `global` refers to. That is the file's own variable if it is
    /// defined, and otherwise the latest variable of that name in any file.
    pub(super) fn meant_by(&self, global: u32) -> Option<u32> {
        match self.globals[global as usize] {
            Some(_) => Some(global),
            None => self.names[self.slots[global as usize].1 as usize].latest,
        }
    }

    /// Whether any code so far mentions a global of this name.
    pub fn is_used(&self, name: &str) -> bool {
        self.names.get(name).is_some_and(|it| it.is_used)
    }

    pub(super) fn has_variable(&self, name: &str) -> bool {
        self.names.get(name).is_some_and(|it| it.latest.is_some())
    }

    pub(super) fn variable_names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().filter(|(_, it)| it.latest.is_some()).map(|(name, _)| name.as_str())
    }

    pub(super) fn procedure(&mut self, name: &str) -> u32 {
        let known = self.procedures.get_index_of(name);
        known.unwrap_or_else(|| self.procedures.insert_full(name.into(), None).0) as u32
    }

    /// Whether a `def` that has run hides `command`, by having its name or the name of its group.
    pub fn hides(&self, command: &super::Signature) -> bool {
        let first = command.name.split(' ').next().unwrap_or_default();
        self.procedures.get(first).is_some_and(Option::is_some)
    }

    /// The header of each procedure whose `def` has run.
    pub fn headers(&self) -> impl Iterator<Item = &ProcedureHeader> {
        self.procedures.values().flatten().filter_map(|code| code.header.as_ref())
    }
}
