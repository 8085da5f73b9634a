//! A text that has been checked, in the form in which its statements run.

use super::action::PreparedCalls;
use super::parameters::ArgumentReader;
use super::{Commands, Session};
use crate::domain::lot::Currency;
use crate::error::Result;
use crate::lang::resolve::{Diagnostic, Resolver};
use crate::lang::syntax::ast::Statement;
use crate::lang::value::Value;
use crate::lang::{self, ArgumentList, Code, Compiler, Definitions, Mode};
use crate::text;
use crate::text::source::{Source, Span};
use std::rc::Rc;
use std::sync::Arc;

/// The statements of one text. The session reuses a `Program` for later texts, to keep its buffers.
#[derive(Default)]
pub struct Program {
    mode: Mode,
    statements: Vec<TopLevel>,
    code: Rc<Code>,
    /// The converted arguments of each command's prepared calls, indexed by the command's id.
    calls: Vec<Option<Box<dyn PreparedCalls>>>,
    /// The ids of the commands that have prepared calls.
    called: Vec<u32>,
    /// Each currency that an argument of a prepared call names, in the order of the text.
    currencies: Vec<(Currency, Span)>,
    /// A buffer for the argument values of the call that is being prepared.
    arguments: ArgumentList,
}

#[derive(Clone, Copy)]
pub struct TopLevel {
    pub span: Span,
    work: Runnable,
}

#[derive(Clone, Copy)]
enum Runnable {
    /// The statement with this index in the code.
    Compiled(u32),
    /// One call of a command, whose converted arguments have this index.
    Prepared { command: u16, call: u32 },
}

impl Program {
    /// Empties the program for the next text.
    #[inline]
    pub fn start(&mut self, mode: Mode) {
        self.mode = mode;
        self.statements.clear();
        self.currencies.clear();
        while let Some(command) = self.called.pop() {
            self.calls[command as usize].iter_mut().for_each(|calls| calls.clear());
        }
        if !self.code.is_empty() {
            self.code_mut().clear();
        }
    }

    fn code_mut(&mut self) -> &mut Code {
        let Some(code) = Rc::get_mut(&mut self.code) else {
            unreachable!("no frame outlasts its statement")
        };
        code
    }

    pub fn code(&self) -> &Code {
        &self.code
    }

    pub fn statements(&self) -> &[TopLevel] {
        &self.statements
    }

    /// Adds the statement at an offset in a text as a prepared call, and returns the offset after
    /// it. The arguments are converted now, and not again when the statement runs.
    ///
    /// Returns None unless the statement is just one call of a command, with constant arguments
    /// that the command accepts.
    pub fn prepare(
        &mut self,
        place: (&str, usize),
        resolver: &Resolver,
        definitions: &Definitions,
        commands: &Commands,
    ) -> Option<usize> {
        if !self.mode.prepares_calls() {
            return None;
        }
        let (id, words) =
            resolver.constant_call(definitions, commands, place, &mut self.arguments)?;
        let command = u16::try_from(id).ok()?;
        if self.calls.len() <= id as usize {
            self.calls.resize_with(id as usize + 1, || None);
        }
        let calls = match &mut self.calls[id as usize] {
            Some(calls) => calls,
            place => place.insert(commands.get(id).action.clone()?.prepared_calls()),
        };
        let arguments = self.arguments.as_arguments();
        let mut reader = ArgumentReader::new(&arguments);
        let call = calls.add(&mut reader).ok()?;
        if call == 0 {
            self.called.push(id);
        }
        if !reader.currencies.is_empty() {
            self.currencies.append(&mut reader.currencies);
        }
        self.statements
            .push(TopLevel { span: words.span(), work: Runnable::Prepared { command, call } });
        Some(words.after())
    }

    /// Compiles and adds a statement. `diagnostics` are the mistakes that the resolver found in it.
    pub fn compile(
        &mut self,
        statement: &Statement,
        diagnostics: &[Diagnostic],
        source: &Arc<Source>,
        commands: &Commands,
    ) {
        let mode = self.mode;
        let index =
            Compiler::new(commands, source, mode, self.code_mut()).add(statement, diagnostics);
        self.statements.push(TopLevel { span: statement.span, work: Runnable::Compiled(index) });
    }

    /// The id of the command that produces the statement's result, if a command does.
    #[inline]
    pub fn last_command(&self, statement: TopLevel) -> Option<u32> {
        match statement.work {
            Runnable::Compiled(index) => self.code.last_command(index as usize),
            Runnable::Prepared { command, .. } => Some(command.into()),
        }
    }

    /// Whether the program calls a command that a `def` has since hidden.
    pub fn is_outdated(&self, definitions: &Definitions, commands: &Commands) -> bool {
        let mut ids = self.called.iter().copied().chain(self.code.command_ids());
        ids.any(|id| definitions.hides(commands.get(id)))
    }

    /// Lists the instructions and then the prepared calls, for `oddlot check --print-code`.
    pub fn listing(&self, source: &Source) -> String {
        let mut listing =
            if self.code.is_empty() { "script\n".into() } else { self.code.to_string() };
        for TopLevel { span, work } in &self.statements {
            if let Runnable::Prepared { .. } = work {
                listing += &format!(
                    "prepared call  # {}\n",
                    text::shortened(&source.text[span.range()], 40)
                );
            }
        }
        listing
    }

    /// Runs one of the statements. No statement may be run twice.
    #[inline]
    pub fn run(&mut self, statement: TopLevel, session: &mut Session) -> Result<Value> {
        let (command, call) = match statement.work {
            Runnable::Compiled(index) => return lang::execute(session, &self.code, index as usize),
            Runnable::Prepared { command, call } => (command, call),
        };
        let Some(calls) = &mut self.calls[usize::from(command)] else {
            unreachable!("`prepare` has made the list")
        };
        if !self.currencies.is_empty() {
            let before =
                |end| self.currencies.partition_point(|(_, span)| span.range().start < end);
            let own = statement.span.range();
            session.check_currencies(&self.currencies[before(own.start)..before(own.end)])?;
        }
        session.atomically(|session| calls.run(call, session)).map_err(|error| {
            error.leaving(session.commands.get(command.into()).name, statement.span)
        })
    }
}
