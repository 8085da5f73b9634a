//! Which command a half-typed call names, and what it still awaits.

use super::Draft;
use crate::language::syntax::Cursor;
use crate::language::{Binder, Presence};
use crate::session::Command;

/// The command that the cursor is in, and how far its arguments have got.
pub(super) struct Awaited<'a> {
    pub command: &'a Command,
    pub binder: Binder<'a>,
}

impl<'a> Draft<'a> {
    /// The command that `words` start with, unless a procedure hides it.
    pub(super) fn called(&self, words: &[&str]) -> Option<&'a Command> {
        let first = words.first()?;
        let command = self.session.commands.find(first, words.get(1).copied())?;
        self.parameters_of(first).is_none().then_some(command)
    }

    /// Binds the `words` of a call as running it would, but goes on past mistakes.
    pub(super) fn awaited(&self, words: &[&str], is_piped: bool) -> Option<Awaited<'a>> {
        let command = self.called(words)?;
        let mut binder = Binder::new(command);
        if is_piped {
            let _ = binder.pipe();
        }
        for word in &words[1 + usize::from(command.group().is_some())..] {
            let _ = match word.strip_prefix("--").filter(|_| binder.takes_flags()) {
                Some(flag) => binder.flag(flag),
                None => binder.value(),
            };
        }
        Some(Awaited { command, binder })
    }

    /// The words that can follow `before` in the name of a command or procedure.
    pub(super) fn command_words(&self, before: &[&str], is_piped: bool) -> Vec<String> {
        let mut found = Vec::new();
        for (_, command) in self.session.commands.all() {
            let takes_input =
                command.params.first().is_some_and(|param| !param.expecting.is_text());
            let fits = !is_piped || takes_input || matches!(command.name, "where" | "with");
            let mut words = command.name.split(' ');
            if fits && before.iter().all(|word| words.next() == Some(word)) {
                found.extend(words.next().map(String::from));
            }
        }
        if before.is_empty() {
            found.extend(self.procedure_names().into_iter().map(String::from));
        }
        found
    }

    /// The arguments that may still follow the text, to be shown right after it.
    pub fn hint(&self) -> Option<String> {
        let Cursor { partial, call, head, is_in_where } = Cursor::at_end_of(self.text)?;
        let is_piped = head.is_some() && !is_in_where;
        let mut words = call?;
        if !partial.is_empty() {
            words.push(partial);
        }
        let usage = if let Some(names) = self.parameters_of(words.first()?) {
            names.get(words.len() - usize::from(!is_piped)..)?.join(" ").to_uppercase()
        } else if let Some(Awaited { command, binder }) = self.awaited(&words, is_piped) {
            match binder.open_flag().map(|flag| command.params[flag].presence) {
                Some(Presence::Flag(value) | Presence::RepeatedFlag(value)) => value.into(),
                _ => {
                    let remaining = binder.remaining().map(|param| command.params[param].usage());
                    remaining.collect::<Vec<_>>().join(" ")
                }
            }
        } else {
            self.command_words(&words, false).join("|")
        };
        let gap = if partial.is_empty() { "" } else { " " };
        (!usage.is_empty()).then(|| gap.to_owned() + &usage)
    }
}

#[cfg(test)]
mod tests {
    use crate::session::editing::empty_session;

    #[test]
    fn the_hint_is_what_may_still_follow() {
        for (typed, hint) in [
            ("inv add", Some(" ITEM [N] [--bag NAME]")),
            ("inv add \"gold coin\"", Some(" [N] [--bag NAME]")),
            ("inv add \"gold coin\" ", Some("[N] [--bag NAME]")),
            ("inv add rope 2 --bag ann ", None),
            ("inv export --counts ", Some("[FILE] [--bag NAME]")),
            ("car sell 8YY --on ", Some("DATE")),
            ("if true {\n  echo ([1] | first ", Some("[N]")),
            ("def f(a, b) { f 1 ", Some("B")),
            ("store ", Some("copy|check")),
            ("inv ad", None),
        ] {
            assert_eq!(empty_session().draft(typed).hint().as_deref(), hint, "{typed}");
        }
    }
}
