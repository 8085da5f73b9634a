//! Running one top-level statement, and then committing its changes or rolling them back.

use super::Session;
use super::program::{Program, TopLevel};
use crate::domain::Winner;
use crate::error::Result;
use crate::lang::Host;
use crate::lang::value::Value;
use crate::render::Format;
use crate::text;
use crate::text::source::{Source, Span};

impl Session {
    /// Runs one of the program's statements.
    pub(super) fn statement(
        &mut self,
        program: &mut Program,
        statement: TopLevel,
        source: &Source,
        shows: bool,
        is_outermost: bool,
    ) -> Result<Value> {
        let span = statement.span;
        if self.settings.echo {
            self.echo(&source.text[span.range()])?;
        }
        let command = program.last_command(statement);
        let value = self
            .commit(span, is_outermost, command.is_some(), |this| program.run(statement, this))?;
        if shows && is_outermost && self.settings.interactive && !value.is_nothing() {
            self.remember_result(&value);
        }
        if shows {
            // Once an outermost statement is committed, a closed output is no failure. Inside a
            // `run` it still is, because the error rolls back the script's changes.
            self.show(&value, command)
                .map_err(|error| if is_outermost { error.after_the_work() } else { error })?;
        }
        Ok(value)
    }

    #[inline(always)]
    pub(super) fn commit(
        &mut self,
        span: Span,
        is_outermost: bool,
        is_one_call: bool,
        work: impl FnOnce(&mut Self) -> Result<Value>,
    ) -> Result<Value> {
        self.confirmations =
            (self.settings.interactive && is_outermost && is_one_call).then(Vec::new);
        if is_outermost {
            self.workspace.expire();
        }
        let edits = self.workspace.ledger.edits();
        self.workspace.ledger.begin();
        // The caller gets the result only after the statement's changes have been stored.
        let result = self.machine.step(&self.cancel).and_then(|()| work(self));
        match &result {
            Err(error) if !error.is_exit() => self.workspace.ledger.roll_back(),
            _ => self.workspace.ledger.end_statement(),
        }
        let result = if is_outermost { self.store_after(result, edits) } else { result };
        let value = result.map_err(|error| error.at(span))?;
        if let Some(messages) = self.confirmations.take() {
            for message in messages {
                self.print_aside(&self.console.screen().wrapped(message))?;
            }
        }
        Ok(value)
    }

    /// Stores the changes after an outermost statement. `edits` is the ledger's count of edits from
    /// before that statement.
    #[inline(always)]
    pub(super) fn store_after(&mut self, result: Result<Value>, edits: u64) -> Result<Value> {
        match (self.store_changes(), &result) {
            (Ok(()), _) => {}
            // This statement changed nothing. An earlier statement has already failed because these
            // changes could not be saved, so a warning is enough.
            (Err(error), Ok(_)) if edits == self.workspace.ledger.edits() => {
                self.warn(&error.message)
            }
            (Err(_), Err(first)) if !first.is_quiet() => {}
            (Err(error), Err(_)) => {
                self.console.report(&self.conceal_error(error.clone()));
                self.status = self.status.max(error.status());
            }
            (Err(error), Ok(_)) => return Err(error),
        }
        result
    }

    fn echo(&mut self, statement: &str) -> Result<()> {
        let line = format!("> {}", text::hide_passwords(statement).replace("\r\n", "\n"));
        self.print_aside(&self.console.screen().safe(line))
    }

    /// Prints a line among the results if the format is text. Otherwise the line becomes a note, so
    /// that JSON and CSV output stay valid.
    fn print_aside(&mut self, line: &str) -> Result<()> {
        if self.settings.format == Format::Text {
            return self.print(line);
        }
        self.console.note(line);
        Ok(())
    }

    /// Saves if autosave is on, and updates the recovery copy of any unsaved work.
    pub fn store_changes(&mut self) -> Result<()> {
        let is_due = self.workspace.autosave && self.workspace.has_unsaved();
        if is_due {
            self.send_output();
        }
        let saved = if is_due { self.workspace.save(Winner::Neither) } else { Ok(()) };
        self.protect_unsaved();
        saved
    }

    pub(super) fn protect_unsaved(&mut self) {
        if let Err(error) = self.workspace.protect() {
            self.warn(format!("unsaved work would not survive a crash: {}", error.message));
        }
        self.give_notices();
    }

    /// Warns about each change that a merge made to our work without asking.
    pub fn give_notices(&mut self) {
        if !self.workspace.ledger.notices.is_empty() {
            for notice in std::mem::take(&mut self.workspace.ledger.notices) {
                self.warn(notice);
            }
        }
    }
}
