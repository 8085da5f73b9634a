//! Running a text that another program sends, with values for its variables.

use super::Session;
use crate::error::{Error, Result};
use crate::lang::syntax::is_variable_name;
use crate::lang::value::Value;
use crate::text;
use crate::text::source::{Source, Span};
use ecow::EcoString;
use std::sync::Arc;

/// Refuses a variable name that cannot be written as `$NAME`.
pub fn check_variable_name(name: &str) -> Result<()> {
    if is_variable_name(name) {
        return Ok(());
    }
    Err(Error::new(format!("{} cannot name a variable", text::quoted(name))).help(
        "a name has letters, digits and `_`, does not start with a digit, and is given without `$`",
    ))
}

impl Session {
    /// Runs `work` with these variables set. Afterwards each variable is restored, unless a `let`
    /// has declared it again.
    pub fn with_variables<T>(
        &mut self,
        variables: impl IntoIterator<Item = (EcoString, Value)>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let bind = |(name, value): (EcoString, _)| self.machine.bind_for_now(&name, value);
        let bindings: Vec<_> = variables.into_iter().map(bind).collect();
        let outcome = work(self);
        bindings.into_iter().rev().for_each(|binding| self.machine.unbind(binding));
        outcome
    }

    /// Runs a text as one change, and returns the result of its last statement. If the text or its
    /// autosave fails, the text's unsaved changes are rolled back, so it is safe to send the text
    /// again. The exception is a save whose outcome is unknown: then the changes are kept.
    pub fn request(&mut self, source: &Arc<Source>) -> Result<Value> {
        self.workspace.expire();
        self.workspace.ledger.begin_request();
        let edits = self.workspace.ledger.edits();
        let fails = |outcome: &Result<Value>| outcome.as_ref().is_err_and(|error| !error.is_exit());
        let mut outcome =
            self.commit(Span::default(), false, false, |this| this.run_as_one(source));
        // A failed text is not autosaved. Any changes that it settled with `undo` or `reload` must
        // be rolled back first.
        if !fails(&outcome) {
            outcome = self.store_after(outcome, edits).map_err(|error| error.at(Span::default()));
        }
        let has_failed = fails(&outcome);
        let (had_conflicts, is_in_doubt) =
            (self.workspace.has_conflicts(), self.workspace.is_in_doubt());
        let has_taken_back = self.workspace.ledger.end_request(has_failed && !is_in_doubt);
        if has_failed {
            self.protect_unsaved();
        }
        outcome.map_err(|error| {
            let error = self.conceal_error(error);
            if is_in_doubt && has_failed {
                self.workspace.verdict().unwrap_or(error)
            } else if has_taken_back && had_conflicts && !self.workspace.has_unsaved() {
                self.workspace.make_stale();
                error.instead_help(
                    "the request was taken back; send it again if it still holds".into(),
                )
            } else {
                error
            }
        })
    }
}
