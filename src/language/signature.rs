//! What the language knows of a command: its name, its parameters, and whether it has effects.

use super::operand::Operand;
use super::value::Value;
use crate::error::Result;
use crate::source::Span;
use std::rc::Rc;

/// The commands that there are.
pub trait Vocabulary {
    /// The command that a call's first two words name.
    fn find(&self, first: &str, second: Option<&str>) -> Option<&Rc<Signature>>;

    /// The names of all commands and keywords, to make suggestions from.
    fn names(&self) -> Vec<&'static str>;

    /// The columns that the result of the command with this id is known to have.
    fn columns(&self, command: usize) -> Vec<&'static str>;
}

#[derive(Clone)]
pub struct Signature {
    /// The host's own number for the command.
    pub id: usize,
    /// One word, or a group and a word.
    pub name: &'static str,
    pub params: Vec<Param>,
    pub body: Body,
    pub shortcut: Option<Shortcut>,
}

type Function = Rc<dyn Fn(&mut Arguments) -> Result<Value>>;

#[derive(Clone)]
pub enum Body {
    /// The host runs it, and it may do anything, even run more code.
    Hosted,
    /// Its result follows from its arguments alone.
    Pure(Function),
    /// Pure, and its result is its first argument with no more than the others added. If it fails,
    /// that argument is as it was. So `$x = ($x | command …)` needs no copy of `$x`.
    InPlace(Function),
}

/// Says that a command does to a list just what an instruction of the machine does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shortcut {
    Length,
    Append,
}

#[derive(Clone)]
pub struct Param {
    /// `ITEM`, or `--counts`.
    pub name: &'static str,
    pub presence: Presence,
    pub expecting: Expecting,
    /// Whether a value would do, for finding mistakes without running anything.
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

/// What a bare word means for a parameter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Expecting {
    /// It keeps its spelling.
    Text,
    /// As for `Text`, and it names a script that the command runs.
    Script,
    /// It is a number or a constant if it looks like one.
    Value,
    /// As for `Value`, but `$5` and `--flag` are left as they were typed.
    Shown,
    /// It is a mistake: the rows were not piped in.
    Rows,
}

impl Expecting {
    #[inline]
    pub fn read(self, word: &str) -> Value {
        match self {
            Self::Value => Value::from_word(word),
            Self::Shown if !word.contains('$') && word != "nothing" => Value::from_word(word),
            _ => word.into(),
        }
    }

    pub fn is_text(self) -> bool {
        matches!(self, Self::Text | Self::Script)
    }
}

impl Param {
    #[inline]
    pub fn is_flag(&self) -> bool {
        matches!(self.presence, Presence::Switch | Presence::Flag(_) | Presence::RepeatedFlag(_))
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

impl Signature {
    pub fn usage(&self) -> String {
        let (mut usage, params) = match &self.params[..] {
            [rows, rest @ ..] if rows.expecting == Expecting::Rows => {
                (format!("{} | {}", rows.name, self.name), rest)
            }
            all => (self.name.into(), all),
        };
        for param in params {
            usage += " ";
            usage += &param.usage();
        }
        usage
    }
}

/// The values given in one call, in the order in which they were written.
pub struct Arguments<'a> {
    pub(super) given: &'a [Operand],
    pub(super) values: &'a mut [Value],
}

impl Arguments<'_> {
    /// Those for the parameter at this index, each with its place in the source.
    #[inline]
    pub fn of(&self, param: usize) -> impl Iterator<Item = (&Value, Span)> {
        let all = self.given.iter().zip(&*self.values);
        all.filter(move |(given, _)| given.param as usize == param)
            .map(|(given, value)| (value, given.span))
    }

    /// The one for the first parameter.
    pub fn subject(&mut self) -> Option<&mut Value> {
        let index = self.given.iter().position(|given| given.param == 0)?;
        self.values.get_mut(index)
    }
}
