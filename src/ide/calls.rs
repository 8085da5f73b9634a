//! Finds the command that a half-typed call names, and the arguments that the call still expects.

use super::Draft;
use crate::lang::Presence;
use crate::lang::resolve::{Awaited, CallSite, EditorIndex, Focus};

impl Draft<'_> {
    /// The names of the procedures defined in the session, in the draft, and in the scripts that
    /// the draft runs.
    pub(super) fn procedure_names<'i>(&'i self, index: &'i EditorIndex) -> Vec<&'i str> {
        let own = index.symbols.iter().flat_map(|symbol| &symbol.header);
        self.session.procedures().chain(own).map(|header| header.name.as_str()).collect()
    }

    /// The words that can follow `group` in a command's name. If `group` is empty, returns the
    /// first words of the names.
    pub(super) fn command_words(&self, group: &str, is_piped: bool) -> Vec<String> {
        let mut found = Vec::new();
        for (_, command) in self.session.commands.all() {
            let takes_input =
                command.params.first().is_some_and(|param| !param.expecting.is_text());
            let fits = !is_piped || takes_input || matches!(command.name, "where" | "with");
            let mut words = command.name.split(' ');
            if fits && (group.is_empty() || words.next() == Some(group)) {
                found.extend(words.next().map(String::from));
            }
        }
        found
    }

    /// A hint to show right after the text, which lists the arguments that may still follow.
    pub fn hint(&self) -> Option<String> {
        let gap = if self.text.ends_with(char::is_whitespace) { "" } else { " " };
        let Focus { start, awaited, call } = self.index_at(self.text.len(), gap).focus?;
        let usage = match (awaited, call?) {
            _ if start < self.text.len() => return None,
            (Awaited::Command { group, .. }, _) => self.command_words(&group, false).join("|"),
            (_, CallSite::Procedure(remaining)) => remaining.join(" ").to_uppercase(),
            (_, CallSite::Command { id, open_flag, remaining, .. }) => {
                let params = &self.session.commands.get(id).params;
                match open_flag.map(|flag| params[flag].presence) {
                    Some(Presence::Flag(value) | Presence::RepeatedFlag(value)) => value.into(),
                    _ => remaining
                        .iter()
                        .map(|&param| params[param].usage())
                        .collect::<Vec<_>>()
                        .join(" "),
                }
            }
        };
        (!usage.is_empty()).then(|| gap.to_owned() + &usage)
    }
}

#[cfg(test)]
mod tests {
    use crate::ide::tests::empty_session;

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
            ("store ", Some("copy|check|holds")),
            ("inv ad", None),
        ] {
            assert_eq!(empty_session().draft(typed).hint().as_deref(), hint, "{typed}");
        }
    }
}
