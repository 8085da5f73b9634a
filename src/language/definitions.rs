//! The global variables and the procedures, which outlast the statement that defines them.

use super::code::{Code, Procedure};
use super::{Vocabulary, value::Value};
use crate::error::Error;
use crate::text;
use ecow::EcoString;
use indexmap::IndexMap;
use std::rc::Rc;

/// The variables that each script has its own values of.
pub const SCRIPT_VARIABLES: [&str; 2] = ["args", FOLDER];
pub(super) const FOLDER: &str = "script_dir";

#[derive(Clone, Default)]
pub struct Definitions {
    pub(super) globals: Namespace<Global>,
    pub(super) procedures: Namespace<Rc<Code>>,
}

#[derive(Clone)]
pub(super) enum Global {
    Here(Value),
    /// Moved to this place on the machine's stack, to be a register of the statement in progress.
    Lent(usize),
}

/// Names that are given a slot when code that mentions them is compiled, and a value when their
/// definition runs.
#[derive(Clone)]
pub(super) struct Namespace<T> {
    /// Whether a definition has been compiled, whether or not it has run.
    declared: IndexMap<EcoString, bool, foldhash::fast::RandomState>,
    pub values: Vec<Option<T>>,
}

impl<T> Default for Namespace<T> {
    fn default() -> Self {
        Self { declared: IndexMap::default(), values: Vec::new() }
    }
}

impl<T> Namespace<T> {
    pub fn slot(&mut self, name: &str) -> u32 {
        let slot = self.declared.get_index_of(name).unwrap_or_else(|| {
            self.values.push(None);
            self.declared.insert_full(name.into(), false).0
        });
        slot as u32
    }

    pub fn declare(&mut self, name: &str) -> u32 {
        let slot = self.slot(name);
        self.declared[slot as usize] = true;
        slot
    }

    #[inline]
    pub fn is_declared(&self, name: &str) -> bool {
        !self.values.is_empty() && self.declared.get(name) == Some(&true)
    }

    pub fn is_defined(&self, slot: u32) -> bool {
        self.values[slot as usize].is_some()
    }

    pub fn name(&self, slot: u32) -> &str {
        self.declared.get_index(slot as usize).map_or("", |(name, _)| name)
    }

    pub fn defined(&self) -> impl Iterator<Item = (&str, &T)> {
        let all = self.declared.keys().zip(&self.values);
        all.filter_map(|(name, value)| Some((name.as_str(), value.as_ref()?)))
    }

    fn declared(&self) -> impl Iterator<Item = &str> {
        self.declared.iter().filter(|(_, declared)| **declared).map(|(name, _)| name.as_str())
    }
}

impl Definitions {
    /// Each `def` that has run, with its parameters.
    pub fn procedures(&self) -> impl Iterator<Item = (&str, &[String])> {
        let all = self.procedures.defined();
        all.filter_map(|(name, code)| Some((name, &code.procedure.as_ref()?.parameters[..])))
    }

    /// `second` is the next word, which helps to guess what was meant.
    pub(super) fn unknown_command(&self, slot: u32, second: &str, words: &dyn Vocabulary) -> Error {
        let first = self.procedures.name(slot);
        let usage = match first {
            "with" => Some("ROWS | with NAME EXPRESSION"),
            "test" => Some("test \"NAME\" { … }"),
            _ => None,
        };
        if let Some(usage) = usage.filter(|_| !self.procedures.is_declared(first)) {
            return Error::new(format!("`{first}` is written `{usage}`")).slip();
        }
        let names = words.names();
        let in_group: Vec<_> =
            names.iter().filter_map(|name| name.strip_prefix(first)?.strip_prefix(' ')).collect();
        let both = format!("{first} {second}");
        if !in_group.is_empty() {
            let message = match second {
                "" => format!("`{first}` needs a second word"),
                _ => format!("unknown command {}", text::quoted(&both)),
            };
            let guess = text::closest(second, &in_group);
            return Error::new(message)
                .slip()
                .maybe_help(words.find(second, None).map(|_| format!("did you mean `{second}`?")))
                .maybe_help(guess.map(|guess| format!("did you mean `{first} {guess}`?")))
                .help(format!("after `{first}` comes one of: {}", in_group.join(", ")));
        }
        let ending_in = |last: &str| -> Vec<&str> {
            let ends = |name: &&str| name.split_once(' ').is_some_and(|(_, word)| word == last);
            names.iter().copied().filter(ends).collect()
        };
        let by_second_word = ending_in(first);
        let help = if self.procedures.is_declared(first) {
            Some(format!("`def {first}` must run before it is called"))
        } else if self.globals.is_declared(first) {
            Some(format!("for the variable, write `${first}`"))
        } else if second == "=" {
            Some(format!("to declare a variable, write `let {first} = …`"))
        } else if first == "print" {
            Some("did you mean `echo`?".into())
        } else if first == "clear" {
            // Whoever wants a clean screen must not be led to empty the inventory.
            Some("Ctrl-L clears the screen".into())
        } else if !by_second_word.is_empty() {
            Some(format!("did you mean `{}`?", by_second_word.join("` or `")))
        } else {
            let firsts = names.iter().filter_map(|name| name.split(' ').next());
            text::did_you_mean(&both, ending_in(second))
                .or_else(|| text::did_you_mean(first, firsts.chain(self.procedures.declared())))
        };
        Error::new(format!("unknown command {}", text::quoted(first)))
            .slip()
            .maybe_help(help)
            .help("`help` lists the commands; a `def` must come before its first call")
    }

    #[cold]
    pub(super) fn unknown_variable(&self, slot: u32) -> Error {
        let name = self.globals.name(slot);
        let guess = text::closest(name, self.globals.declared().filter(|&other| other != name));
        Error::new(format!("unknown variable `${name}`"))
            .slip()
            .maybe_help((name == "env").then(|| "name the variable, as in `$env.HOME`".into()))
            .maybe_help(guess.map(|guess| format!("did you mean `${guess}`?")))
            .help(format!(
                "declare it first with `let {name} = …`; one declared in a block ends with that \
                 block"
            ))
    }
}

impl Procedure {
    #[cold]
    pub(super) fn wrong_count(&self, given: usize) -> Error {
        let name = &self.name;
        let takes = text::counted(self.parameters.len(), "argument");
        let parameters = self.parameters.join(", ");
        Error::new(format!("`{name}` takes {takes}, but was given {given}")).slip().help(format!(
            "it is `def {name}({parameters})`; arguments follow the name, separated by spaces"
        ))
    }
}
