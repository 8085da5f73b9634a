//! A command's one declaration, which drives argument checks, help, completion and the manual.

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
    /// Another name for it, of one word.
    alias: Option<&'static str>,
    pub summary: &'static str,
    pub details: &'static str,
    /// One for each parameter.
    pub completions: Vec<Completion>,
    /// Code, and exactly what it prints on empty state.
    pub examples: Vec<(&'static str, &'static str)>,
    /// How a keyword is written. A keyword is here only for `help`.
    syntax: Option<&'static str>,
    pub view: View,
    /// What it does, unless its signature says.
    pub(super) action: Option<Rc<dyn Action>>,
    /// How it starts a stream, if it does.
    pub(super) opens: Option<Opener>,
    /// How it takes the batches of a stream, if it must remember something from one to the next.
    pub(super) in_batches: Option<Starter>,
}

type Opener = Rc<dyn Fn(&mut Session, &Arguments) -> Result<OpenFile>>;
type TypedStarter<Values> =
    fn(&mut Session, Values, Option<usize>) -> Result<Option<Box<dyn Running>>>;
/// It is given the arguments for the first batch, and how many rows the next stage takes if that is known.
type Starter =
    Rc<dyn Fn(&mut Session, &Arguments, Option<usize>) -> Result<Option<Box<dyn Running>>>>;

/// How a result is shown as text when it ends a statement.
#[derive(Clone, Copy)]
pub enum View {
    Plain,
    /// It is already formatted, so `--format csv` leaves it alone too.
    Formatted,
    Custom(fn(&Value, &State, Screen) -> String),
    /// Like `Custom`, for a report in sentences. A terminal gets it wrapped at words.
    Prose(fn(&Value, &State, Screen) -> String),
    /// Like `Custom`, for an account of a game as it is played. A strategy that plays on its own copy
    /// of the game shows none.
    Commentary(fn(&Value, &State, Screen) -> String),
    /// The result is text to read. A terminal gets it wrapped at words, and a screen at a time.
    Article,
    /// At the prompt, the sentence in `Session::caption` is shown in place of the result.
    Captioned,
    /// Printed line by line, since it may be too long to hold.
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

    /// Gives a line of help to each flag, or to each word that a parameter chooses among. A command
    /// that shares its flags gives the shared glossary first, and then the lines that differ.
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

    /// Says what can be known of its result before it runs.
    pub fn returns(mut self, returns: Returns) -> Self {
        self.signature_mut().returns = returns;
        self
    }

    /// Says that it changes nothing, so that a stage need not run it again for the same arguments.
    pub fn steady(mut self) -> Self {
        self.signature_mut().effects = Effects::None;
        self
    }

    /// Says that it only reads the state or a file, so that a stage which changes neither need run it only once.
    pub fn reads(mut self) -> Self {
        self.signature_mut().effects = Effects::Reads;
        self
    }

    /// Says how a stage takes part in a stream, and which columns it needs.
    pub fn streams(mut self, in_stream: InStream, reach: Reach) -> Self {
        (self.signature_mut().in_stream, self.signature_mut().reach) = (in_stream, reach);
        self
    }

    /// For a stage that filters or folds the batches of a stream. `parameters` are those that it `takes`. A fold may
    /// give None, and then gets all its rows at once.
    pub fn in_batches<P: Parameters>(self, parameters: P, start: TypedStarter<P::Values>) -> Self {
        let start: Starter = Rc::new(move |session, arguments, taken| {
            start(session, parameters.read(&mut ArgumentReader::new(arguments))?, taken)
        });
        Self { in_batches: Some(start), ..self }
    }

    /// Says that it may run statements or procedures.
    pub fn calls_back(mut self) -> Self {
        self.signature_mut().calls_back = true;
        self
    }

    /// Declares its parameters. The body comes next, and is given their values.
    pub fn takes<P: Parameters>(mut self, parameters: P) -> Taking<P> {
        let mut declared = Vec::new();
        parameters.declare(&mut declared);
        (self.signature_mut().params, self.completions) = declared.into_iter().unzip();
        Taking { command: self, parameters }
    }

    /// Gives a command without parameters its body; see `Taking::run`.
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

    /// The words to choose among that have a line of help, and then each flag with its line.
    pub fn explained_words(&self) -> impl Iterator<Item = (String, &'static str)> {
        let positional = self.params.iter().filter(|param| !param.is_flag());
        let choices = positional.flat_map(|param| param.name.split('|'));
        let choices = choices.filter_map(|word| Some((word.into(), self.explain(word)?)));
        let flags = self.flags().map(|it| (it.label(), self.explain(it.name).unwrap_or_default()));
        choices.chain(flags)
    }

    /// Each example's code after `> `, then its output.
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

    /// The alias, if there is one, and the details.
    pub fn particulars(&self) -> String {
        let alias = self.alias.map(|alias| format!("`{alias}` is the same. ")).unwrap_or_default();
        alias + self.details
    }

    /// The first word of a name that has two.
    pub fn group(&self) -> Option<&'static str> {
        self.name.split_once(' ').map(|(group, _)| group)
    }

    fn signature_mut(&mut self) -> &mut Signature {
        Rc::make_mut(&mut self.signature)
    }
}

/// A line of an example, or its statements one by one if the line is too long for a screen.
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
    /// For the command that gives a file's contents, whole or as a stream.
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

    /// For a command that asks the session only about a few of its arguments. `body` gets no session on the other
    /// threads, and must then fail if it needs one.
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

    /// If `body` fails, what it changed in the state is taken back.
    pub fn run<T: Into<Value>>(
        self,
        body: impl Fn(&mut Session, P::Values) -> Result<T> + 'static,
    ) -> Command {
        let Self { command, parameters } = self;
        let action =
            action(parameters, move |session, values| body(session, values).map(Into::into));
        Command { action: Some(action), ..command }
    }

    /// For a command whose result follows from its arguments alone, which is quicker to call.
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
    /// Like `compute`, for a command that turns its first argument into its result by taking parts
    /// away. `body` must check that argument, and leave it as it was if it fails.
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
    /// Makes this the command that adds its second argument at the end of its first.
    pub fn append(self) -> Command {
        self.in_place(crate::lang::value::ops::append, true)
    }
}

/// Every command and keyword.
#[derive(Clone, Default)]
pub struct Commands {
    /// By id. One that was replaced stays, for code that was compiled before.
    declared: Vec<Command>,
    /// The ids in the order of the manual, each with the title of its section.
    listed: Vec<(&'static str, usize)>,
    /// By first word and second word, which may be empty. Keywords are left out.
    by_name: foldhash::HashMap<&'static str, Vec<(&'static str, usize)>>,
}

impl Commands {
    /// A command replaces any earlier one of its name.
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

    /// Each with the title of its section.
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
