//! A command's one declaration, which drives argument checks, help, completion and the manual.

use super::argument::{Argument, Completion, Expecting};
use super::{Interpreter, code};
use crate::error::Result;
use crate::render::Screen;
use crate::state::State;
use crate::text;
use crate::value::Value;
use std::rc::Rc;

type Body = Box<dyn Fn(&mut Interpreter, &Args) -> Result<Value>>;

pub struct Command {
    /// One word, or a group and a word.
    pub name: &'static str,
    pub summary: &'static str,
    pub details: &'static str,
    pub params: Vec<Param>,
    /// Code, and exactly what it prints on empty state.
    pub examples: Vec<(&'static str, &'static str)>,
    /// How a keyword is written; a command's usage follows from its parameters.
    syntax: Option<&'static str>,
    pub view: View,
    /// The columns of its rows, for completion.
    pub columns: Option<fn() -> Vec<&'static str>>,
    /// Does what the command does to its first argument, without a copy.
    pub in_place: Option<fn(&mut Value, &Value) -> Result<()>>,
    /// A keyword has none: it is here only for `help`.
    pub body: Option<Body>,
}

/// How a result is shown as text when it ends a statement.
#[derive(Clone, Copy)]
pub enum View {
    Plain,
    /// It is already formatted, so `--format csv` leaves it alone too.
    Formatted,
    Custom(fn(&Value, &State, Screen) -> String),
}

pub struct Param {
    /// `ITEM`, or `--counts`.
    pub name: &'static str,
    pub presence: Presence,
    pub expecting: Expecting,
    pub completion: Completion,
    pub check: fn(&Value) -> Result<()>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Required,
    Optional,
    /// All remaining arguments, and at least this many.
    Rest(usize),
    Switch,
    /// A flag with a value, which has this name.
    Flag(&'static str),
    RepeatedFlag(&'static str),
}

impl Param {
    pub fn is_flag(&self) -> bool {
        self.name.starts_with("--")
    }

    pub fn usage(&self) -> String {
        let name = self.name;
        match self.presence {
            Presence::Required => name.into(),
            Presence::Optional | Presence::Switch => format!("[{name}]"),
            Presence::Rest(0) => format!("[{name}…]"),
            Presence::Rest(_) => format!("{name}…"),
            Presence::Flag(value) => format!("[{name} {value}]"),
            Presence::RepeatedFlag(value) => format!("[{name} {value}]…"),
        }
    }
}

impl Command {
    pub fn new(name: &'static str, summary: &'static str) -> Self {
        let (params, examples) = (Vec::new(), Vec::new());
        Self {
            name,
            summary,
            details: "",
            params,
            examples,
            syntax: None,
            view: View::Plain,
            columns: None,
            in_place: None,
            body: None,
        }
    }

    pub fn keyword(name: &'static str, syntax: &'static str, summary: &'static str) -> Self {
        Self { syntax: Some(syntax), ..Self::new(name, summary) }
    }

    pub fn param<T: Argument>(mut self, name: &'static str, presence: Presence) -> Self {
        let check = |value: &Value| T::from_value(value).map(drop);
        self.params.push(Param {
            name,
            presence,
            expecting: T::EXPECTING,
            completion: T::COMPLETION,
            check,
        });
        self
    }

    pub fn required<T: Argument>(self, name: &'static str) -> Self {
        self.param::<T>(name, Presence::Required)
    }

    pub fn optional<T: Argument>(self, name: &'static str) -> Self {
        self.param::<T>(name, Presence::Optional)
    }

    pub fn rest<T: Argument>(self, name: &'static str, at_least: usize) -> Self {
        self.param::<T>(name, Presence::Rest(at_least))
    }

    pub fn flag<T: Argument>(self, name: &'static str, value: &'static str) -> Self {
        self.param::<T>(name, Presence::Flag(value))
    }

    pub fn switch(self, name: &'static str) -> Self {
        self.param::<Value>(name, Presence::Switch)
    }

    pub fn details(self, details: &'static str) -> Self {
        Self { details, ..self }
    }

    pub fn example(mut self, code: &'static str, output: &'static str) -> Self {
        self.examples.push((code, output));
        self
    }

    pub fn view(self, view: fn(&Value, &State, Screen) -> String) -> Self {
        Self { view: View::Custom(view), ..self }
    }

    pub fn formatted(self) -> Self {
        Self { view: View::Formatted, ..self }
    }

    pub fn columns(self, columns: fn() -> Vec<&'static str>) -> Self {
        Self { columns: Some(columns), ..self }
    }

    pub fn in_place(self, change: fn(&mut Value, &Value) -> Result<()>) -> Self {
        Self { in_place: Some(change), ..self }
    }

    pub fn run<T: Into<Value>>(
        self,
        body: impl Fn(&mut Interpreter, &Args) -> Result<T> + 'static,
    ) -> Self {
        Self {
            body: Some(Box::new(move |oddlot, args| body(oddlot, args).map(Into::into))),
            ..self
        }
    }

    pub fn usage(&self) -> String {
        let (lead, params) = match &self.params[..] {
            [rows, rest @ ..] if rows.expecting == Expecting::Rows => {
                (format!("{} | ", rows.name), rest)
            }
            all => (String::new(), all),
        };
        let usage =
            params.iter().fold(lead + self.name, |usage, param| usage + " " + &param.usage());
        self.syntax.map_or(usage, String::from)
    }

    /// The first word of a name that has two.
    pub fn group(&self) -> Option<&'static str> {
        self.name.split_once(' ').map(|(group, _)| group)
    }
}

/// Every command and keyword, in the order of the manual.
#[derive(Clone, Default)]
pub struct Commands {
    all: Vec<(&'static str, Rc<Command>)>,
    /// By first word and second word, which may be empty. Keywords are left out.
    by_name: foldhash::HashMap<&'static str, Vec<(&'static str, Rc<Command>)>>,
}

impl Commands {
    /// A command replaces any earlier one of its name.
    pub fn add(&mut self, section: &'static str, commands: impl IntoIterator<Item = Command>) {
        for command in commands.into_iter().map(Rc::new) {
            let (first, second) = command.name.split_once(' ').unwrap_or((command.name, ""));
            if command.body.is_some() {
                self.by_name.entry(first).or_default().insert(0, (second, command.clone()));
            }
            self.all.retain(|(_, other)| other.name != command.name);
            let end = self.all.iter().rposition(|(other, _)| *other == section);
            self.all.insert(end.map_or(self.all.len(), |last| last + 1), (section, command));
        }
    }

    /// Each with the title of its section.
    pub fn all(&self) -> impl Iterator<Item = (&'static str, &Command)> + Clone {
        self.all.iter().map(|(section, command)| (*section, &**command))
    }

    /// The command that a statement's first two words call.
    #[inline]
    pub fn find(&self, first: &str, second: Option<&str>) -> Option<&Rc<Command>> {
        let group = self.by_name.get(first)?;
        let named = |name| {
            group.iter().find(|(word, _)| text::same_word(word, name)).map(|(_, command)| command)
        };
        second.and_then(named).or_else(|| named(""))
    }
}

/// The arguments of one call, by the names of their parameters.
pub struct Args<'a> {
    pub(super) params: &'a [Param],
    pub(super) given: &'a [code::Arg],
    pub(super) values: &'a [Value],
}

impl Args<'_> {
    /// Each argument given for `name`. An error about one points at it.
    #[inline(always)]
    fn each<T: Argument>(&self, name: &str) -> impl Iterator<Item = Result<T>> {
        let given = self
            .given
            .iter()
            .zip(self.values)
            .filter(move |(arg, _)| self.params[arg.param].name == name);
        given.map(|(arg, value)| T::from_value(value).map_err(|error| error.at(arg.span)))
    }

    #[inline(always)]
    pub fn get<T: Argument>(&self, name: &str) -> Result<T> {
        self.each(name)
            .next()
            .unwrap_or_else(|| Err(crate::error::Error::new(format!("{name} is missing"))))
    }

    #[inline(always)]
    pub fn optional<T: Argument>(&self, name: &str) -> Result<Option<T>> {
        self.each(name).next().transpose()
    }

    pub fn all<T: Argument>(&self, name: &str) -> Result<Vec<T>> {
        self.each(name).collect()
    }

    pub fn count(&self) -> usize {
        self.values.len()
    }

    pub fn has(&self, name: &str) -> bool {
        self.each::<Value>(name).next().is_some()
    }

    /// Makes an error point at the argument for `name`.
    pub fn blame(&self, name: &str, error: impl Into<crate::error::Error>) -> crate::error::Error {
        match self.given.iter().find(|arg| self.params[arg.param].name == name) {
            Some(arg) => error.into().at(arg.span),
            None => error.into(),
        }
    }
}
