//! What the language knows of a command: its name, its parameters, and whether it has effects.

use super::operand::{Operand, Slot};
use super::stream::{InStream, Reach};
use super::syntax::ast::Literal;
use super::value::Value;
use crate::error::{Error, Result};
use crate::text;
use crate::text::source::Span;
use ecow::EcoString;
use std::rc::Rc;
use std::sync::Arc;

/// The set of available commands.
pub trait Vocabulary {
    /// The command that a call's first two words name.
    fn find(&self, first: &str, second: Option<&str>) -> Option<&Rc<Signature>>;

    fn signature(&self, id: u32) -> &Rc<Signature>;

    /// The names of all commands and keywords, to make suggestions from.
    fn names(&self) -> Vec<&'static str>;
}

#[derive(Clone)]
pub struct Signature {
    /// The host's own number for the command.
    pub id: u32,
    /// One word, or a group and a word.
    pub name: &'static str,
    pub params: Vec<Param>,
    /// Lines of help for each flag, and for some of the words that a parameter chooses among. A
    /// later entry for a word replaces an earlier one.
    pub glossaries: Vec<Glossary>,
    pub body: Body,
    pub returns: Returns,
    /// Whether the command may run statements or procedures, which can use any global.
    pub calls_back: bool,
    /// The command's effects if its body is `Hosted`. Other bodies have no effects.
    pub effects: Effects,
    /// A form of the command that any thread can run on the cells of a table. If this form fails,
    /// `body` is run instead.
    pub on_cells: Option<CellFunction>,
    pub in_stream: InStream,
    pub reach: Reach,
}

/// Words, such as `--bag`, each with a line that says what it does.
pub type Glossary = &'static [(&'static str, &'static str)];

pub type CellFunction = Arc<dyn Fn(&Arguments) -> Result<Value> + Send + Sync>;

/// What a call may do besides giving a result. The variants are ordered from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effects {
    /// The call changes nothing, and gives the same result throughout a loop or a stage.
    None,
    /// The call changes nothing, but reads the state or a file, which another call may change.
    Reads,
    Any,
}

type Function = Rc<dyn Fn(&Arguments) -> Result<Value>>;
type Mutation = Arc<dyn Fn(&mut Value, &Arguments) -> Result<()> + Send + Sync>;

#[derive(Clone)]
pub enum Body {
    /// The host runs the command, which may do anything.
    Hosted,
    /// The result depends only on the arguments.
    Pure(CellFunction),
    /// A pure command that changes its first argument into its result. If it fails, that argument
    /// is unchanged. Only `ops::append` has `grows` set, and the machine has an instruction for it.
    /// Every other such command removes parts.
    InPlace { change: Mutation, grows: bool },
}

/// What can be known about a command's result before it runs.
///
/// A sample is a value of the same type as the result. A table's sample has one row, with `Nothing`
/// in each cell whose type is not known.
#[derive(Clone)]
pub enum Returns {
    Anything,
    /// The command always fails, or ends the program.
    Never,
    /// This function makes a sample from the literal arguments. A switch may add columns that the
    /// sample lacks.
    Like(Function),
    /// The command is pure. Run on samples, its body gives a sample, or fails as it would on the
    /// real values.
    Derived,
    /// Like `Derived`, but this function is run instead of the body. If it returns `Nothing`, the
    /// result may have any type.
    Checked(Function),
    /// This function makes a sample that is used only for an editor's suggestions. It may look into
    /// a file.
    Guessed(Function),
}

#[derive(Clone)]
pub struct Param {
    /// The name as it is shown in help, such as `ITEM` or `--counts`.
    pub name: &'static str,
    pub presence: Presence,
    pub expecting: Expecting,
    /// Checks whether the parameter accepts a value, to find mistakes without running anything.
    pub check: fn(&Value) -> Result<()>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Required,
    Optional,
    /// All the remaining arguments, of which there must be at least this many.
    Rest(usize),
    Switch,
    /// A flag that takes a value. The text is the value's name in help.
    Flag(&'static str),
    RepeatedFlag(&'static str),
}

/// What a bare word means for a parameter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Expecting {
    /// The word keeps its spelling.
    Text,
    /// Like `Text`, but the word is one of a few fixed words, so it is never a column.
    Choice,
    /// Like `Text`, and the word names a column, a field or an item.
    Column,
    /// Like `Text`, and the word names a file.
    Path,
    /// Like `Path`, and the command runs that file as a script.
    Script,
    /// The word is a number or a constant if it looks like one.
    Value,
    /// Like `Value`, but `$5` and `--flag` are left as they were typed.
    Shown,
    /// A bare word is a mistake here: the user forgot to pipe the rows in.
    Rows,
}

impl Expecting {
    #[inline]
    pub fn read(self, word: &str) -> Literal<'_> {
        match self {
            Self::Value => Literal::of_word(word),
            Self::Shown if !word.contains('$') && word != "nothing" => Literal::of_word(word),
            // An integer without a leading zero prints as it was typed, so it keeps its spelling.
            _ if matches!(word.as_bytes(), [b'1'..=b'9', ..])
                && let Ok(int) = word.parse() =>
            {
                Literal::Int(int)
            }
            _ => Literal::Text(word),
        }
    }

    pub fn is_text(self) -> bool {
        !matches!(self, Self::Value | Self::Shown | Self::Rows)
    }
}

impl Signature {
    pub fn effects(&self) -> Effects {
        if matches!(self.body, Body::Hosted) { self.effects } else { Effects::None }
    }

    pub fn has_effects(&self) -> bool {
        self.effects() != Effects::None
    }

    /// Whether the command is a stage, which takes rows as its first argument.
    pub fn takes_rows(&self) -> bool {
        self.params
            .first()
            .is_some_and(|param| param.name == "ROWS" || param.expecting == Expecting::Rows)
    }
}

impl Param {
    pub fn is_flag(&self) -> bool {
        matches!(self.presence, Presence::Switch | Presence::Flag(_) | Presence::RepeatedFlag(_))
    }

    pub fn refuses_unknown(&self) -> bool {
        (self.check)(&Value::Nothing).is_err()
    }

    pub fn takes_many(&self) -> bool {
        matches!(self.presence, Presence::Rest(_) | Presence::RepeatedFlag(_))
    }

    pub fn takes_columns(&self) -> bool {
        self.expecting == Expecting::Column && self.takes_many()
    }

    /// The parameter as it is typed: `ITEM`, or `--bag NAME`.
    pub fn label(&self) -> String {
        match self.presence {
            Presence::Flag(value) | Presence::RepeatedFlag(value) => {
                format!("{} {value}", self.name)
            }
            _ => self.name.into(),
        }
    }

    /// The label, with brackets if the parameter may be left out and `…` if it may be repeated.
    pub fn usage(&self) -> String {
        let label = self.label();
        match self.presence {
            Presence::Required => label,
            Presence::Optional | Presence::Switch | Presence::Flag(_) => format!("[{label}]"),
            Presence::Rest(0) => format!("[{label}…]"),
            Presence::Rest(_) => format!("{label}…"),
            Presence::RepeatedFlag(_) => format!("[{label}]…"),
        }
    }
}

impl Signature {
    /// A usage line spells out this many flags at most, so that it fits a screen.
    const FLAGS_IN_USAGE: usize = 3;

    pub fn flags(&self) -> impl Iterator<Item = &Param> {
        self.params.iter().filter(|param| param.is_flag())
    }

    /// The line that says what a flag or a chosen word does.
    pub fn explain(&self, word: &str) -> Option<&'static str> {
        let mut entries = self.glossaries.iter().copied().flatten();
        entries.rfind(|(own, _)| *own == word).map(|&(_, line)| line)
    }

    /// How the command is called, with `[FLAG…]` in place of a long list of flags.
    pub fn usage(&self) -> String {
        let (start, params) = match &self.params[..] {
            [rows, rest @ ..] if rows.expecting == Expecting::Rows => {
                (format!("{} | {}", rows.name, self.name), rest)
            }
            all => (self.name.into(), all),
        };
        let has_many_flags = self.flags().count() > Self::FLAGS_IN_USAGE;
        let shown = params.iter().filter(|param| !(has_many_flags && param.is_flag()));
        let words = [start].into_iter().chain(shown.map(Param::usage));
        words.chain(has_many_flags.then(|| "[FLAG…]".into())).collect::<Vec<_>>().join(" ")
    }

    /// The help for a call that does not fit the parameters.
    pub fn usage_help(&self) -> String {
        format!("usage: {}\n`help {}` says more", self.usage(), self.name)
    }
}

/// The values given in one call, in the order in which they were written.
pub struct Arguments<'a> {
    pub(super) given: &'a [Operand],
    pub(super) constants: &'a [Value],
    /// The frame's registers. If `is_gathered` is set, this is instead one value for each of
    /// `given`.
    pub(super) values: &'a [Value],
    pub(super) is_gathered: bool,
}

/// Arguments that own their values, instead of reading them from the registers of running code.
#[derive(Default)]
pub struct ArgumentList {
    given: Vec<Operand>,
    values: Vec<Value>,
}

impl ArgumentList {
    /// Adds a value for the parameter at this index. An error about the value will point at `span`.
    ///
    /// `value` is a function so that the value is built directly in the vector. Copying a text that
    /// was just made would stall the processor.
    #[inline(always)]
    pub fn push(&mut self, param: usize, value: impl FnOnce() -> Value, span: Span) {
        self.given.push(Operand::new(Slot::constant(self.values.len()), param as u8, span));
        self.values.extend(std::iter::once_with(value));
    }

    pub fn clear(&mut self) {
        self.given.clear();
        self.values.clear();
    }

    pub fn as_arguments(&self) -> Arguments<'_> {
        Arguments { given: &self.given, constants: &self.values, values: &[], is_gathered: false }
    }
}

impl<'a> Arguments<'a> {
    /// All the arguments but the first. A command that works in place gets its first separately.
    pub fn after_the_first(&self) -> Self {
        let values = if self.is_gathered { &self.values[1..] } else { self.values };
        Self { given: &self.given[1..], values, ..*self }
    }

    /// The index of each argument's parameter.
    pub fn params(&self) -> impl Iterator<Item = usize> {
        self.given.iter().map(|given| given.param.into())
    }

    /// The values given for the parameter at this index, each with its span in the source.
    pub fn of(&self, param: usize) -> impl Iterator<Item = (&'a Value, Span)> {
        let all = self
            .given
            .iter()
            .enumerate()
            .filter(move |(_, given)| usize::from(given.param) == param);
        all.map(|(index, given)| {
            let value = match given.slot.is_constant() {
                true => &self.constants[given.slot.index()],
                false => &self.values[if self.is_gathered { index } else { given.slot.index() }],
            };
            (value, given.span())
        })
    }
}

/// What a caller needs to know of a `def`.
#[derive(Clone)]
pub struct ProcedureHeader {
    pub name: EcoString,
    pub parameters: Vec<String>,
    /// How many of the parameters have no default.
    pub(super) required: usize,
}

impl ProcedureHeader {
    pub fn usage(&self) -> String {
        format!("def {}({})", self.name, self.parameters.join(", "))
    }

    pub(super) fn accept(&self, given: usize) -> Result<()> {
        if (self.required..=self.parameters.len()).contains(&given) {
            Ok(())
        } else {
            Err(self.wrong_count(given))
        }
    }

    #[cold]
    fn wrong_count(&self, given: usize) -> Error {
        let least = if self.required < self.parameters.len() {
            format!("{} to ", self.required)
        } else {
            String::new()
        };
        let most = text::counted(self.parameters.len(), "argument");
        let help =
            format!("it is `{}`; arguments follow the name, separated by spaces", self.usage());
        Error::new(format!("`{}` takes {least}{most}, but was given {given}", self.name))
            .typo()
            .help(help)
    }

    #[cold]
    pub(super) fn no_result(&self) -> Error {
        let help =
            "only `return VALUE` gives a `def` a result; for no value, write `return nothing`";
        Error::new(format!("`{}` returns no result to use", self.name)).typo().help(help)
    }
}
