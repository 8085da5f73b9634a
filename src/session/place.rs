//! What an editor shows as a statement is typed: its colours, and the arguments that may follow.

use super::{Command, Session};
use crate::language::syntax::{Class, Cursor, Outline};
use crate::language::{Binder, Presence};
use std::ops::Range;

/// The command that the cursor is in, and how far its arguments have got.
pub(super) struct Awaited<'a> {
    pub command: &'a Command,
    pub binder: Binder<'a>,
}

impl Session {
    /// Binds the `words` of a call as running it would, but goes on past mistakes.
    pub(super) fn awaited(&self, words: &[&str], is_piped: bool) -> Option<Awaited<'_>> {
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

    pub(super) fn called(&self, words: &[&str]) -> Option<&Command> {
        let first = words.first()?;
        let is_hidden = self.procedures().any(|(name, _)| name == *first);
        self.commands.find(first, words.get(1).copied()).filter(|_| !is_hidden)
    }

    /// The arguments that may still follow `typed`, to be shown right after it.
    pub fn hint(&self, typed: &str) -> Option<String> {
        let Cursor { partial, call, head, is_in_where } = Cursor::at_end_of(typed)?;
        let is_piped = head.is_some() && !is_in_where;
        let mut words = call?;
        words.extend(Some(partial).filter(|partial| !partial.is_empty()));
        let first = *words.first()?;
        let usage = if let Some((_, names)) = self.procedures().find(|(name, _)| *name == first) {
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

    /// The stretches of `text` that an editor colours, in order.
    pub fn colours(&self, text: &str) -> Vec<(Range<usize>, Class)> {
        let Outline { mut classes, calls, .. } = Outline::of(text);
        for (first, second) in calls {
            let mut before = Vec::new();
            for span in [first].into_iter().chain(second) {
                let word = &text[span.range()];
                if self.command_words(&before, false).iter().any(|known| known == word) {
                    classes[span.range()].fill(Some(Class::Command));
                }
                before.push(word);
            }
        }
        let mut stretches = Vec::new();
        let mut start = 0;
        for run in classes.chunk_by(PartialEq::eq) {
            stretches.extend(run[0].map(|class| (start..start + run.len(), class)));
            start += run.len();
        }
        stretches
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn session() -> Session {
        Session::new(crate::commands::all(), Default::default(), Box::new(std::io::sink()))
    }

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
            ("store ", Some("copy")),
            ("inv ad", None),
        ] {
            assert_eq!(session().hint(typed).as_deref(), hint, "{typed}");
        }
    }

    #[test]
    fn colours_follow_the_grammar_even_past_a_mistake() {
        let text = "echo ) in\nif $a.b in [1] { inv add if 2 --x \"a $(inv total)\" } # é\necho 'b";
        let coloured = session().colours(text).into_iter();
        let coloured: Vec<_> =
            coloured.map(|(range, class)| format!("{class:?} {}", &text[range])).collect();
        let expected = "Command echo|Keyword if|Variable $a.b|Keyword in|Number 1|Command inv|Command add|\
            Number 2|Flag --x|Quoted \"a $(|Command inv|Quoted  |Command total|Quoted )\"|Comment # é|\
            Command echo|Quoted 'b";
        assert_eq!(coloured.join("|"), expected);
    }
}
