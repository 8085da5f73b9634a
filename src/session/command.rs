//! Declaring a command. One declaration drives argument checks, help, completion and the manual.

use super::action::{Action, action};
use super::parameters::{ArgumentReader, Parameters};
use super::stream::{OpenFile, Running};
use super::{Completion, Session};
use crate::error::Result;
use crate::lang::CellFunction;
use crate::lang::stream::{InStream, Reach};
use crate::lang::syntax::{Arena, Parser};
use crate::lang::value::Value;
use crate::lang::{Arguments, Body, Effects, Glossary, Returns, Signature, Vocabulary};
use crate::render::{Print, Screen, lines};
use crate::state::State;
use crate::text;
use std::rc::Rc;
use std::sync::Arc;

#[derive(Clone)]
pub struct Command {
    signature: Rc<Signature>,
    /// A second name for the command. An alias is one word.
    alias: Option<&'static str>,
    pub summary: &'static str,
    pub details: &'static str,
    /// The completion for each parameter, in the order of the parameters.
    pub completions: Vec<Completion>,
    /// Each example is some code, and exactly what that code prints on empty state.
    pub examples: Vec<(&'static str, &'static str)>,
    /// The usage line, if this entry is a keyword. Keywords are listed only for `help`.
    syntax: Option<&'static str>,
    pub view: View,
    /// The command's body. This is None for a keyword, and for a pure command, whose body is in its
    /// signature.
    pub(super) action: Option<Rc<dyn Action>>,
    /// Opens the file, if this command starts a stream.
    pub(super) opens: Option<Opener>,
    /// Starts this command as a stage of a stream. Only a stage that must remember something
    /// between batches has this.
    pub(super) in_batches: Option<Starter>,
}

type Opener = Rc<dyn Fn(&mut Session, &Arguments) -> Result<OpenFile>>;
type TypedStarter<Values> =
    fn(&mut Session, Values, Option<usize>) -> Result<Option<Box<dyn Running>>>;
/// Starts a stage of a stream. The function receives the arguments for the first batch, and the
/// number of rows that the next stage takes, if that is known.
type Starter =
    Rc<dyn Fn(&mut Session, &Arguments, Option<usize>) -> Result<Option<Box<dyn Running>>>>;

/// How a result is shown as text when it ends a statement.
#[derive(Clone, Copy)]
pub enum View {
    Plain,
    /// The result is already formatted text, so even `--format csv` leaves it unchanged.
    Formatted,
    Custom(fn(&Value, &State, Screen) -> String),
    /// Like `Custom`, for a report in sentences. On a terminal the report is wrapped at words.
    Prose(fn(&Value, &State, Screen) -> String),
    /// Like `Custom`, for the commentary on a game in progress. No commentary is shown while a
    /// strategy plays on its own copy of the game.
    Commentary(fn(&Value, &State, Screen) -> String),
    /// The result is text to read. A terminal shows it wrapped at words, one screen at a time.
    Article,
    /// At the prompt, the sentence in `Session::caption` is shown in place of the result.
    Captioned,
    /// The result is printed line by line, because its text may be too long to hold in memory.
    Long(fn(&Value, Screen, Print) -> Result<()>),
}

impl Command {
    /// `name` is one word, or a group and a word.
    pub fn new(name: &'static str, summary: &'static str) -> Self {
        let signature = Signature {
            id: 0,
            name,
            params: Vec::new(),
            glossaries: Vec::new(),
            body: Body::Hosted,
            returns: Returns::Anything,
            calls_back: false,
            effects: Effects::Any,
            on_cells: None,
            in_stream: InStream::Collects,
            reach: Reach::All,
        };
        Self {
            signature: Rc::new(signature),
            alias: None,
            summary,
            details: "",
            completions: Vec::new(),
            examples: Vec::new(),
            syntax: None,
            view: View::Plain,
            action: None,
            opens: None,
            in_batches: None,
        }
    }

    pub fn keyword(name: &'static str, syntax: &'static str, summary: &'static str) -> Self {
        Self { syntax: Some(syntax), ..Self::new(name, summary) }
    }

    pub fn alias(self, alias: &'static str) -> Self {
        Self { alias: Some(alias), ..self }
    }

    pub fn details(self, details: &'static str) -> Self {
        Self { details, ..self }
    }

    /// Gives a line of help to each flag, or to each word that a parameter chooses among. If
    /// several commands share flags, call this with the shared glossary first, and then with the
    /// lines that differ.
    pub fn explains(mut self, glossary: Glossary) -> Self {
        self.signature_mut().glossaries.push(glossary);
        self
    }

    pub fn example(mut self, code: &'static str, output: &'static str) -> Self {
        self.examples.push((code, output));
        self
    }

    pub fn view(self, view: fn(&Value, &State, Screen) -> String) -> Self {
        Self { view: View::Custom(view), ..self }
    }

    pub fn long_view(self, view: fn(&Value, Screen, Print) -> Result<()>) -> Self {
        Self { view: View::Long(view), ..self }
    }

    pub fn shown_as(self, view: View) -> Self {
        Self { view, ..self }
    }

    pub fn formatted(self) -> Self {
        Self { view: View::Formatted, ..self }
    }

    /// Declares what the checker can know about the command's result before the run.
    pub fn returns(mut self, returns: Returns) -> Self {
        self.signature_mut().returns = returns;
        self
    }

    /// Declares that the command changes nothing, so a stage need not run it again for the same
    /// arguments.
    pub fn steady(mut self) -> Self {
        self.signature_mut().effects = Effects::None;
        self
    }

    /// Declares that the command only reads the state or a file. A stage that changes neither needs
    /// to run the command only once.
    pub fn reads(mut self) -> Self {
        self.signature_mut().effects = Effects::Reads;
        self
    }

    /// Declares how the command takes part in a stream, and which columns it needs.
    pub fn streams(mut self, in_stream: InStream, reach: Reach) -> Self {
        (self.signature_mut().in_stream, self.signature_mut().reach) = (in_stream, reach);
        self
    }

    /// Declares how to start a stage that filters or folds the batches of a stream. `parameters`
    /// must be the same as those given to `takes`. For a fold, `start` may return None, and the
    /// command then gets all its rows at once.
    pub fn in_batches<P: Parameters>(self, parameters: P, start: TypedStarter<P::Values>) -> Self {
        let start: Starter = Rc::new(move |session, arguments, taken| {
            start(session, parameters.read(&mut ArgumentReader::new(arguments))?, taken)
        });
        Self { in_batches: Some(start), ..self }
    }

    /// Declares that the command may run statements or procedures.
    pub fn calls_back(mut self) -> Self {
        self.signature_mut().calls_back = true;
        self
    }

    /// Declares the command's parameters. A method of `Taking` then adds the body, which receives
    /// their values.
    pub fn takes<P: Parameters>(mut self, parameters: P) -> Taking<P> {
        let mut declared = Vec::new();
        parameters.declare(&mut declared);
        (self.signature_mut().params, self.completions) = declared.into_iter().unzip();
        Taking { command: self, parameters }
    }

    /// Adds the body of a command that has no parameters. See `Taking::run`.
    pub fn run<T: Into<Value>>(self, body: impl Fn(&mut Session) -> Result<T> + 'static) -> Self {
        self.takes(()).run(move |session, ()| body(session))
    }

    pub fn usage(&self) -> String {
        self.syntax.map_or_else(|| self.signature.usage(), String::from)
    }

    /// The command's page of the manual, in Markdown.
    pub fn reference(&self) -> String {
        let mut page = format!("`{}`\n\n{}\n", self.usage(), self.about());
        for transcript in self.transcripts() {
            page += &format!("\n```oddlot\n{transcript}\n```\n");
        }
        let items = self.explained_words().map(|(word, line)| format!("- `{word}`: {line}."));
        match lines(items) {
            list if list.is_empty() => page,
            list => format!("{page}\n{list}\n"),
        }
    }

    /// Pairs of a word and its line of help. First come the choices that have such a line, and then
    /// all the flags.
    pub fn explained_words(&self) -> impl Iterator<Item = (String, &'static str)> {
        let positional = self.params.iter().filter(|param| !param.is_flag());
        let choices = positional.flat_map(|param| param.name.split('|'));
        let choices = choices.filter_map(|word| Some((word.into(), self.explain(word)?)));
        let flags = self.flags().map(|it| (it.label(), self.explain(it.name).unwrap_or_default()));
        choices.chain(flags)
    }

    /// A transcript of each example: its code, with `> ` before each line, and then its output.
    pub fn transcripts(&self) -> impl Iterator<Item = String> {
        self.examples.iter().map(|(code, output)| {
            let typed = code.lines().flat_map(fitted).map(|line| format!("> {line}"));
            lines(typed.chain(output.lines().map(String::from)))
        })
    }

    /// The summary, and then the particulars.
    pub fn about(&self) -> String {
        format!("{}. {}", self.summary, self.particulars()).trim_end().into()
    }

    /// A sentence about the alias, if there is one, followed by the details.
    pub fn particulars(&self) -> String {
        let alias = self.alias.map(|alias| format!("`{alias}` is the same. ")).unwrap_or_default();
        alias + self.details
    }

    /// The first word of the command's name, if the name has two words.
    pub fn group(&self) -> Option<&'static str> {
        self.name.split_once(' ').map(|(group, _)| group)
    }

    fn signature_mut(&mut self) -> &mut Signature {
        Rc::make_mut(&mut self.signature)
    }
}

/// Splits a line of an example into its statements, if the line is too long for a screen.
fn fitted(line: &str) -> Vec<&str> {
    const LONGEST: usize = 76;
    let arena = Arena::new();
    let mut parser = Parser::new(&arena, line, 0);
    let statements = std::iter::from_fn(|| Some(&line[parser.next_statement()?.span.range()]));
    let statements: Vec<_> = statements.collect();
    if line.len() > LONGEST && statements.len() > 1 { statements } else { vec![line] }
}

impl std::ops::Deref for Command {
    type Target = Signature;

    fn deref(&self) -> &Signature {
        &self.signature
    }
}

/// A command that lacks only its body.
pub struct Taking<P> {
    command: Command,
    parameters: P,
}

impl<P: Parameters> Taking<P> {
    /// Adds the body of a command that opens a file, to be read whole or as a stream.
    pub fn opens(self, open: fn(&mut Session, P::Values) -> Result<OpenFile>) -> Command {
        let (mut command, parameters) =
            (self.command.streams(InStream::Opens, Reach::All), Arc::new(self.parameters));
        let own = parameters.clone();
        command.opens = Some(Rc::new(move |session, arguments| {
            open(session, own.read(&mut ArgumentReader::new(arguments))?)
        }));
        Taking { command, parameters }
            .run(move |session, values| open(session, values)?.read(session))
    }

    /// Adds a body that needs the session for only a few argument values. When the command runs on
    /// a table's cells, possibly on another thread, `body` gets no session. It must then fail if it
    /// needs one.
    pub fn compute_or_run<T: Into<Value>>(
        self,
        body: impl Fn(Option<&mut Session>, P::Values) -> Result<T> + Copy + Send + Sync + 'static,
    ) -> Command {
        let (mut command, parameters) = (self.command, Arc::new(self.parameters));
        let own = parameters.clone();
        command.signature_mut().on_cells = Some(Arc::new(move |arguments| {
            body(None, own.read(&mut ArgumentReader::new(arguments))?).map(Into::into)
        }));
        Taking { command, parameters }.run(move |session, values| body(Some(session), values))
    }

    /// Adds a body that uses the session. If `body` fails, its changes to the state are rolled
    /// back.
    pub fn run<T: Into<Value>>(
        self,
        body: impl Fn(&mut Session, P::Values) -> Result<T> + 'static,
    ) -> Command {
        let Self { command, parameters } = self;
        let action =
            action(parameters, move |session, values| body(session, values).map(Into::into));
        Command { action: Some(action), ..command }
    }

    /// Adds a body whose result depends only on its arguments. Such a command is quicker to call.
    pub fn compute<T: Into<Value>>(
        self,
        body: impl Fn(P::Values) -> Result<T> + Send + Sync + 'static,
    ) -> Command {
        let Self { mut command, parameters } = self;
        let function: CellFunction = Arc::new(move |arguments| {
            body(parameters.read(&mut ArgumentReader::new(arguments))?).map(Into::into)
        });
        command.signature_mut().on_cells = Some(function.clone());
        command.signature_mut().body = Body::Pure(function);
        command
    }
}

impl<Subject: Parameters, Others: Parameters> Taking<(Subject, Others)> {
    /// Like `compute`, for a command that makes its result by removing parts of its first argument.
    /// `body` must check that argument itself, and must leave it unchanged on failure.
    pub fn shrink(
        self,
        body: impl Fn(&mut Value, Others::Values) -> Result<()> + Send + Sync + 'static,
    ) -> Command {
        self.in_place(body, false)
    }

    fn in_place(
        self,
        body: impl Fn(&mut Value, Others::Values) -> Result<()> + Send + Sync + 'static,
        grows: bool,
    ) -> Command {
        let Self { mut command, parameters: (_, others) } = self;
        let change = Arc::new(move |subject: &mut Value, arguments: &Arguments| {
            body(subject, others.read(&mut ArgumentReader::after_the_first(arguments))?)
        });
        let own = change.clone();
        command.signature_mut().on_cells = Some(Arc::new(move |arguments| {
            let mut subject =
                arguments.of(0).next().map_or(Value::Nothing, |(subject, _)| subject.clone());
            own(&mut subject, &arguments.after_the_first()).map(|()| subject)
        }));
        command.signature_mut().body = Body::InPlace { change, grows };
        command
    }
}

impl<Subject: Parameters, Item: Parameters<Values = Value>> Taking<(Subject, Item)> {
    /// Adds the body of the command that appends its second argument to its first.
    pub fn append(self) -> Command {
        self.in_place(crate::lang::value::ops::append, true)
    }
}

/// Every command and keyword.
#[derive(Clone, Default)]
pub struct Commands {
    /// The commands, indexed by id. A command that was replaced stays here, because code that was
    /// compiled earlier may still call it.
    declared: Vec<Command>,
    /// The ids in the order of the manual, each with the title of its section.
    listed: Vec<(&'static str, usize)>,
    /// Maps the first word of a name to each second word and its command's id. The second word is
    /// empty for a name of one word. Keywords are left out.
    by_name: foldhash::HashMap<&'static str, Vec<(&'static str, usize)>>,
}

impl Commands {
    /// Adds commands to a section of the manual. Each replaces any earlier command of the same
    /// name.
    pub fn add(&mut self, section: &'static str, commands: impl IntoIterator<Item = Command>) {
        for mut command in commands {
            let id = self.declared.len();
            command.signature_mut().id = id as u32;
            if command.action.is_some() || !matches!(command.body, Body::Hosted) {
                for name in command.alias.into_iter().chain([command.name]) {
                    let (first, second) = name.split_once(' ').unwrap_or((name, ""));
                    let group = self.by_name.entry(first).or_default();
                    group.retain(|(word, _)| *word != second);
                    group.push((second, id));
                }
            }
            self.listed.retain(|&(_, other)| self.declared[other].name != command.name);
            let last = self.listed.iter().rposition(|(other, _)| *other == section);
            self.listed.insert(last.map_or(self.listed.len(), |last| last + 1), (section, id));
            self.declared.push(command);
        }
    }

    /// Every command and keyword in the order of the manual, each with the title of its section.
    pub fn all(&self) -> impl Iterator<Item = (&'static str, &Command)> + Clone {
        self.listed.iter().map(|&(section, id)| (section, &self.declared[id]))
    }

    pub fn get(&self, id: u32) -> &Command {
        &self.declared[id as usize]
    }

    /// The command that a call's first two words name.
    pub fn find(&self, first: &str, second: Option<&str>) -> Option<&Command> {
        let group = self.by_name.get(first)?;
        let named = |name| group.iter().find(|(word, _)| text::same_word(word, name));
        second.and_then(named).or_else(|| named("")).map(|&(_, id)| &self.declared[id])
    }
}

impl Vocabulary for Commands {
    fn find(&self, first: &str, second: Option<&str>) -> Option<&Rc<Signature>> {
        self.find(first, second).map(|command| &command.signature)
    }

    fn signature(&self, id: u32) -> &Rc<Signature> {
        &self.get(id).signature
    }

    fn names(&self) -> Vec<&'static str> {
        self.all().flat_map(|(_, it)| it.alias.into_iter().chain([it.name])).collect()
    }
}
