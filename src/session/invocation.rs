//! Calling a command with values, for a front end that has no source text.

use super::Session;
use super::console::Recorder;
use crate::error::{Error, Result};
use crate::lang::value::Value;
use crate::lang::{ArgumentList, Host};
use crate::text::source::Span;

/// A command and its arguments.
#[derive(Clone)]
pub struct Invocation {
    command: &'static str,
    /// Each value with its flag. The flag is None for a positional argument.
    arguments: Vec<(Option<&'static str>, Value)>,
}

impl Invocation {
    pub fn new(command: &'static str) -> Self {
        Self { command, arguments: Vec::new() }
    }

    /// Gives the same arguments to another command.
    pub fn renamed(self, command: &'static str) -> Self {
        Self { command, ..self }
    }

    /// Adds an argument, and returns its index.
    pub fn push(&mut self, flag: Option<&'static str>, value: Value) -> usize {
        self.arguments.push((flag, value));
        self.arguments.len() - 1
    }

    /// Sets a flag to this value, replacing any value that the flag already has.
    pub fn set(&mut self, flag: &'static str, value: Value) {
        match self.arguments.iter_mut().find(|(own, _)| *own == Some(flag)) {
            Some((_, own)) => *own = value,
            None => drop(self.push(Some(flag), value)),
        }
    }

    /// The index of the argument that an error from `Session::call` points at.
    pub fn blamed_by(error: &Error) -> Option<usize> {
        error.span.map(|span| span.range().start)
    }
}

/// A command's result and its messages.
#[derive(Clone, PartialEq)]
pub struct Reply {
    pub value: Value,
    /// The sentences that say what the command changed, and then its warnings.
    pub messages: Vec<String>,
}

impl Session {
    /// Runs one command without printing anything. If the command fails, its changes are rolled
    /// back.
    pub fn call(&mut self, invocation: &Invocation) -> Result<Reply> {
        let (id, arguments) = self.bind(invocation)?;
        let recorder = Recorder::default();
        let console = std::mem::replace(&mut self.console, Box::new(recorder.clone()));
        self.captured_messages = Some(Vec::new());
        let value = self.invoke(id, &arguments.as_arguments());
        self.console = console;
        let mut messages = self.captured_messages.take().unwrap_or_default();
        messages.extend(recorder.take_notes());
        Ok(Reply { value: value?, messages })
    }

    /// Like `call`, but rolls back the command's changes even if it succeeds.
    pub fn rehearse(&mut self, invocation: &Invocation) -> Result<Reply> {
        self.workspace.ledger.begin();
        let reply = self.call(invocation);
        self.workspace.ledger.roll_back();
        reply
    }

    fn bind(&self, Invocation { command, arguments }: &Invocation) -> Result<(u32, ArgumentList)> {
        let (first, second) = command.split_once(' ').unwrap_or((command, ""));
        let lacks = |what: &str| Error::new(format!("`{command}` does not take {what}"));
        let found = self.commands.find(first, Some(second)).ok_or_else(|| lacks("a call"))?;
        let params = || found.params.iter().enumerate();
        let mut positional = params().filter(|(_, param)| !param.is_flag());
        let mut list = ArgumentList::default();
        for (index, (flag, value)) in arguments.iter().enumerate() {
            let param = match flag {
                Some(flag) => params().find(|(_, param)| param.name == *flag),
                None => positional.next(),
            };
            let (param, _) = param.ok_or_else(|| lacks(flag.unwrap_or("so many arguments")))?;
            list.push(param, || value.clone(), Span::new(index, index));
        }
        Ok((found.id, list))
    }
}
