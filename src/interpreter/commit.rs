//! Running one top-level statement, and making its changes final or taking them back.

use super::code::{Expr, Statement};
use super::compile::Compiler;
use super::{Interpreter, View};
use crate::error::Result;
use crate::render::Format;
use crate::source::{Source, Span};
use crate::state::Winner;
use crate::syntax::Piece;
use crate::text;
use crate::value::Value;
use std::rc::Rc;

impl Interpreter {
    #[inline]
    pub(super) fn statement(
        &mut self,
        statement: Piece,
        source: &Rc<Source>,
        shows: bool,
        is_outermost: bool,
    ) -> Result<Value> {
        let span = statement.span();
        if self.settings.echo {
            self.echo(&source.text[span.range()])?;
        }
        let (value, view);
        if let Piece::Plain(line) = statement
            && let Some((command, mut spare)) = self.bind_plain(line)
        {
            view = command.view;
            value = self.commit(span, is_outermost, true, |this| {
                this.invoke(&command, &spare.given, &spare.values, span)
            })?;
            spare.clear();
            self.spare = Some(spare);
        } else {
            let (code, locals) =
                Compiler::new(self, source, None).top_level(statement.into_statement());
            let shown = if let Statement::Show(expr) = &code { Some(expr) } else { None };
            let is_one_call = shown.and_then(Expr::last_command).is_some();
            view = shown.map_or(View::Plain, Expr::view);
            value = self.commit(span, is_outermost, is_one_call, |this| {
                let outer = std::mem::replace(&mut this.base, this.locals.len());
                this.locals.resize_with(this.base + locals, Value::default);
                let value = match shown {
                    Some(expr) => this.eval(expr),
                    None => this.exec(&code).map(|_| Value::Nothing),
                };
                this.locals.truncate(this.base);
                this.base = outer;
                value
            })?;
        }
        if shows {
            // Inside a `run`, the failure takes back what the script did.
            self.show(&value, view)
                .map_err(|error| if is_outermost { error.after_the_work() } else { error })?;
        }
        Ok(value)
    }

    #[inline]
    fn commit(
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
        // The result waits until the change behind it is stored.
        let result = self.step().and_then(|()| work(self));
        match &result {
            Err(error) if !error.is_exit() => self.workspace.ledger.roll_back(),
            _ => self.workspace.ledger.end_statement(),
        }
        if is_outermost {
            match (self.store_changes(), &result) {
                (Ok(()), _) => {}
                // An earlier statement has failed for this already.
                (Err(error), Ok(_)) if edits == self.workspace.ledger.edits() => {
                    self.warn(&error.message)
                }
                (Err(_), Err(first)) if !first.is_quiet() => {}
                (Err(error), Err(_)) => {
                    self.console.report(&error);
                    self.status = self.status.max(error.status());
                }
                (Err(error), Ok(_)) => return Err(error.at(span)),
            }
        }
        let value = result.map_err(|error| error.at(span))?;
        if let Some(messages) = self.confirmations.take() {
            messages.iter().try_for_each(|message| self.print_aside(message))?;
        }
        Ok(value)
    }

    fn echo(&mut self, statement: &str) -> Result<()> {
        let line = format!("> {}", text::hide_passwords(statement).replace("\r\n", "\n"));
        self.print_aside(&self.console.screen().safe(line))
    }

    /// Among the results if they are text; JSON and CSV must stay pure.
    fn print_aside(&mut self, line: &str) -> Result<()> {
        if self.settings.format == Format::Text {
            return self.print(line);
        }
        self.console.note(line);
        Ok(())
    }

    /// Autosaves, and keeps the copy of unsaved work current.
    #[inline]
    pub fn store_changes(&mut self) -> Result<()> {
        let is_due = self.workspace.autosave && self.workspace.has_unsaved();
        if is_due {
            self.send_output();
        }
        let saved = if is_due { self.workspace.save(Winner::Neither) } else { Ok(()) };
        if let Err(error) = self.workspace.protect() {
            self.warn(format!("unsaved work would not survive a crash: {}", error.message));
        }
        saved
    }
}
