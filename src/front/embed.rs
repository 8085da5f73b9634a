//! The public API for embedding the interpreter. It wraps the inner types, so that they can change
//! without breaking callers.

use crate::lang::value;
use crate::session::parameters::{Located, Parameters, required};
use crate::session::{self, Argument, Session};
use crate::store::Workspace;
use crate::text::source::Source;
use crate::{commands, error, render};
use std::sync::Arc;
use std::{fmt, io::Write};

/// An interpreter with its own variables, procedures and state.
///
/// Recursion through commands, such as `run`, is stopped once it has used 512 KiB of the calling
/// thread's stack.
pub struct Oddlot(Session);

impl Oddlot {
    /// Starts on empty state that is never saved. Results go to `output`; warnings are dropped.
    pub fn new(output: impl Write + 'static) -> Self {
        Self(Session::new(commands::all(), Workspace::default(), Box::new(output)))
    }

    /// Starts on the state that is saved in `store`, which is a path or a URL as for `--store`.
    pub fn open(store: &str, output: impl Write + 'static) -> Result<Self, Error> {
        let mut workspace = Workspace::open(store, None, &Default::default()).map_err(Error)?;
        workspace.state().map_err(Error)?;
        Ok(Self(Session::new(commands::all(), workspace, Box::new(output))))
    }

    /// Adds a command, replacing any command with the same name.
    pub fn add_command(&mut self, command: Command) {
        self.0.commands.add("Added commands", [command.declaration()]);
    }

    /// Runs a script, and stops at its first error.
    pub fn run(&mut self, script: &str) -> Result<(), Error> {
        match self.0.run(&source(script)) {
            Err(error) if error.kind != error::FailureKind::Exit(0) => Err(Error(error)),
            _ => Ok(()),
        }
    }

    /// Like [`run`](Self::run), but returns the last statement's result instead of printing it.
    pub fn eval(&mut self, script: &str) -> Result<Value, Error> {
        self.eval_with(script, [])
    }

    /// Like [`eval`](Self::eval), with variables that last until the script ends. Their values are
    /// never read as code, so this is the safe way to pass text from users.
    ///
    /// ```
    /// let mut oddlot = oddlot::Oddlot::new(std::io::sink());
    /// let variables = [("item", "6\" nail".into()), ("n", 2.into())];
    /// let count = oddlot.eval_with("inv add $item $n; inv count $item", variables)?;
    /// assert_eq!(count.as_integer(), Some(2));
    /// # Ok::<(), oddlot::Error>(())
    /// ```
    pub fn eval_with<'n>(
        &mut self,
        script: &str,
        variables: impl IntoIterator<Item = (&'n str, Value)>,
    ) -> Result<Value, Error> {
        evaluate(&mut self.0, script, variables)
    }

    /// Sets a variable, as `let` would. Give `name` without the `$`.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) -> Result<(), Error> {
        session::check_variable_name(name).map_err(Error)?;
        self.0.machine.replace_variable(name, value.into().0);
        Ok(())
    }
}

#[cfg(test)]
impl Oddlot {
    pub(crate) fn on(workspace: Workspace) -> Self {
        Self(Session::new(commands::all(), workspace, Box::new(std::io::sink())))
    }

    pub(crate) fn workspace(&mut self) -> &mut Workspace {
        &mut self.0.workspace
    }
}

fn source(script: &str) -> Arc<Source> {
    Arc::new(Source::new("<script>", script))
}

fn evaluate<'n>(
    oddlot: &mut Session,
    script: &str,
    variables: impl IntoIterator<Item = (&'n str, Value)>,
) -> Result<Value, Error> {
    let checked =
        |(name, Value(value))| session::check_variable_name(name).map(|()| (name.into(), value));
    let variables: Vec<_> =
        variables.into_iter().map(checked).collect::<error::Result<_>>().map_err(Error)?;
    oddlot
        .with_variables(variables, |oddlot| oddlot.evaluate(&source(script)))
        .map(Value)
        .map_err(Error)
}

/// A custom command. Its declaration is used to check arguments and to write its `help`.
pub struct Command {
    name: &'static str,
    summary: &'static str,
    params: Vec<&'static str>,
    body: Option<Callback>,
}

type Callback = Box<dyn Fn(&mut Call) -> Result<Value, Error>>;

/// An argument whose type is chosen when it is read. A bare word keeps its spelling.
struct Untyped(value::Value);

impl Argument for Untyped {
    fn from_value(value: &value::Value) -> error::Result<Self> {
        Ok(Self(value.clone()))
    }
}

impl Command {
    /// Declares a command. `name` is one word, or a group and a word such as `inv double`.
    pub fn new(name: &'static str, summary: &'static str) -> Self {
        Self { name, summary, params: Vec::new(), body: None }
    }

    /// Adds a parameter that [`Call::text`] reads.
    pub fn text(mut self, name: &'static str) -> Self {
        self.params.push(name);
        self
    }

    /// Adds a parameter that [`Call::integer`] reads.
    pub fn integer(self, name: &'static str) -> Self {
        self.text(name)
    }

    /// Sets the function that runs the command. If `body` fails, its changes to the state are
    /// undone.
    pub fn run<T: Into<Value>>(
        self,
        body: impl Fn(&mut Call) -> Result<T, Error> + 'static,
    ) -> Self {
        Self { body: Some(Box::new(move |call| body(call).map(Into::into))), ..self }
    }

    fn declaration(self) -> session::Command {
        let command = session::Command::new(self.name, self.summary);
        let Some(body) = self.body else { return command };
        let named = |name| required::<Untyped>(name).located().map(move |given| (name, given));
        let params: Vec<_> = self.params.into_iter().map(named).collect();
        command.calls_back().takes(params).run(move |oddlot, arguments| {
            match body(&mut Call { oddlot, arguments }) {
                Ok(Value(value)) => Ok(value),
                Err(Error(error)) => Err(error),
            }
        })
    }
}

/// One call of a [`Command`].
pub struct Call<'a> {
    oddlot: &'a mut Session,
    arguments: Vec<(&'static str, Located<Untyped>)>,
}

impl Call<'_> {
    /// The argument for the parameter `name`, as it was spelt.
    pub fn text(&self, name: &str) -> Result<String, Error> {
        self.read(name)
    }

    /// The argument for the parameter `name`. Fails unless the argument is a whole number.
    pub fn integer(&self, name: &str) -> Result<i64, Error> {
        self.read(name)
    }

    /// Runs a script as part of this call.
    pub fn eval(&mut self, script: &str) -> Result<Value, Error> {
        self.eval_with(script, [])
    }

    /// Like [`eval`](Self::eval), with variables as for [`Oddlot::eval_with`].
    pub fn eval_with<'n>(
        &mut self,
        script: &str,
        variables: impl IntoIterator<Item = (&'n str, Value)>,
    ) -> Result<Value, Error> {
        evaluate(self.oddlot, script, variables)
    }

    fn read<T: Argument>(&self, name: &str) -> Result<T, Error> {
        let found = self.arguments.iter().find(|(param, _)| *param == name);
        let (_, given) = found.ok_or_else(|| Error::new(format!("{name} is missing")))?;
        T::from_value(&given.0).map_err(|error| Error(given.blame(error)))
    }
}

/// A value of the language. It displays as it would inside `"…"`.
#[derive(Clone, Debug, PartialEq)]
pub struct Value(value::Value);

impl Value {
    /// A list of these items. Fails only if the list exceeds the limit on a value's size or depth.
    pub fn list(items: impl IntoIterator<Item = Value>) -> Result<Self, Error> {
        value::Value::list(items.into_iter().map(|item| item.0)).map(Self).map_err(Error)
    }

    /// A record of these fields. If two fields have the same name, the later value is kept.
    pub fn record<'n>(fields: impl IntoIterator<Item = (&'n str, Value)>) -> Result<Self, Error> {
        let fields: indexmap::IndexMap<_, _> =
            fields.into_iter().map(|(name, it)| (name, it.0)).collect();
        value::Value::record(fields).map(Self).map_err(Error)
    }

    /// A month, a day, a time or a time of day, from its ISO spelling: `2026-01`, `2026-01-31`,
    /// `2026-01-31T08:00:00-05:00` or `08:00:00`. It displays with that spelling again.
    ///
    /// ```
    /// let mut oddlot = oddlot::Oddlot::new(std::io::sink());
    /// oddlot.set("due", oddlot::Value::date("2026-01-31T08:00:00-05:00")?)?;
    /// let later = oddlot.eval("date add $due 1")?;
    /// assert_eq!((later.type_name(), &*later.to_string()), ("date", "2026-02-01T08:00:00-05:00"));
    /// # Ok::<(), oddlot::Error>(())
    /// ```
    pub fn date(spelling: &str) -> Result<Self, Error> {
        let date = value::Value::from_iso(spelling).map(Self);
        date.ok_or_else(|| {
            Error::new(format!(
                "{} is not a date or a time in ISO's spelling",
                crate::text::quoted(spelling)
            ))
        })
    }

    /// The name of the value's type as the command `type` gives it, such as `number` or `date`.
    pub fn type_name(&self) -> &'static str {
        self.0.type_name()
    }

    /// The number, if this is an integer.
    pub fn as_integer(&self) -> Option<i64> {
        if let value::Value::Int(int) = self.0 { Some(int) } else { None }
    }

    /// The items of a list or the rows of a table. Any other value has no items.
    pub fn items(&self) -> impl Iterator<Item = Value> {
        self.0.items().iter().cloned().map(Self)
    }

    /// A field of a record. Returns `None` if the field is absent or holds nothing.
    pub fn field(&self, name: &str) -> Option<Value> {
        Some(self.0.field(name)).filter(|value| !value.is_nothing()).cloned().map(Self)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

macro_rules! values_from {
    ($($type:ty),*) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self(value.into())
            }
        }
    )*};
}

values_from!((), bool, i64, &str, String);

/// Why a script stopped. It displays as the program would report it, with the source underlined.
/// It is `Send` and `Sync`, so `?` can put it into `anyhow::Error`.
pub struct Error(error::Error);

impl Error {
    /// Makes an ordinary failure of a command, which scripts can catch.
    pub fn new(message: impl fmt::Display) -> Self {
        Self(error::Error::new(message))
    }

    /// The exit status that the program would end with.
    pub fn status(&self) -> u8 {
        self.0.status()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&render::diagnostic::render(&self.0, Default::default()))
    }
}

/// Prints the same text as `Display`, because `main` and `unwrap` show an error with `Debug`.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
