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

/// The commands that there are.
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
    /// A line about each flag, and about some of the words that a parameter chooses among. A later
    /// entry for a word replaces an earlier one.
    pub glossaries: Vec<Glossary>,
    pub body: Body,
    pub returns: Returns,
    /// Whether it may run statements or procedures, which can use any global.
    pub calls_back: bool,
    /// Those that it has if it is hosted.
    pub effects: Effects,
    /// The command as any thread can run it on the cells of a table. If that fails, the body is run.
    pub on_cells: Option<CellFunction>,
    pub in_stream: InStream,
    pub reach: Reach,
}

/// Words, such as `--bag`, each with a line that says what it does.
pub type Glossary = &'static [(&'static str, &'static str)];

pub type CellFunction = Arc<dyn Fn(&Arguments) -> Result<Value> + Send + Sync>;

/// What a call may do besides giving a result, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effects {
    /// It changes nothing, and gives the same result throughout a loop or a stage.
    None,
    /// It changes nothing, but reads the state or a file, which another call may change.
    Reads,
    Any,
}

type Function = Rc<dyn Fn(&Arguments) -> Result<Value>>;
type Mutation = Arc<dyn Fn(&mut Value, &Arguments) -> Result<()> + Send + Sync>;

#[derive(Clone)]
pub enum Body {
    /// The host runs it, and it may do anything.
    Hosted,
    /// Its result follows from its arguments alone.
    Pure(CellFunction),
    /// Pure, and it turns its first argument into its result, or fails and leaves it as it was. The one that
    /// `grows` is `ops::append`, for which the machine has an instruction; any other takes parts away.
    InPlace { change: Mutation, grows: bool },
}

/// What can be known of a command's result before it runs. A sample is a value of the same type:
/// for a table, one row, with nothing in the cells whose type is not known.
#[derive(Clone)]
pub enum Returns {
    Anything,
    /// It always fails, or ends the program.
    Never,
    /// A sample, from the arguments that are spelt out. A switch may add columns to it.
    Like(Function),
    /// It is pure, and gives a sample if it is run on samples, or fails as it would on the values.
    Derived,
    /// The same, by this function in place of its body. Nothing is a result of any type.
    Checked(Function),
    /// A sample that is good only for an editor's suggestions, and may take a look at a file.
    Guessed(Function),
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
    /// As for `Text`, and it is one of a few words, so never a column.
    Choice,
    /// As for `Text`, and it names a column, a field or an item.
    Column,
    /// As for `Text`, and it names a file.
    Path,
    /// As for `Path`, and the command runs that script.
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
    pub fn read(self, word: &str) -> Literal<'_> {
        match self {
            Self::Value => Literal::of_word(word),
            Self::Shown if !word.contains('$') && word != "nothing" => Literal::of_word(word),
            // Such an integer is spelt in one way only.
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

    /// Whether it is a stage, whose first argument is rows.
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
    /// The registers; or if `is_gathered`, a value for each of `given`.
    pub(super) values: &'a [Value],
    pub(super) is_gathered: bool,
}

/// Arguments whose values are at hand, and not in the registers of any code.
#[derive(Default)]
pub struct ArgumentList {
    given: Vec<Operand>,
    values: Vec<Value>,
}

impl ArgumentList {
    /// Adds a value for the parameter at this index. An error in the value will have `span`.
    ///
    /// The value is made right in its place, as copying a new text would stall the processor.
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
    /// All but the first, which a command that works in place is given apart.
    pub fn after_the_first(&self) -> Self {
        let values = if self.is_gathered { &self.values[1..] } else { self.values };
        Self { given: &self.given[1..], values, ..*self }
    }

    /// The index of the parameter of each.
    pub fn params(&self) -> impl Iterator<Item = usize> {
        self.given.iter().map(|given| given.param.into())
    }

    /// Those for the parameter at this index, each with its place in the source.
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
    /// How many of them have no default.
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
