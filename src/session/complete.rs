//! What Tab offers.

use super::place::Awaited;
use super::{Argument, Completion, Session};
use crate::language::syntax::{Cursor, quote};
use crate::language::value::Value;
use crate::text;
use std::path::{PathBuf, is_separator};

pub struct Candidate {
    pub label: String,
    /// What takes the place of the end of the text.
    pub replacement: String,
}

impl Session {
    /// The candidates for the end of `typed`, and how many of its bytes they replace.
    pub fn complete(&self, typed: &str) -> (usize, Vec<Candidate>) {
        let Some(cursor) = Cursor::at_end_of(typed) else { return (0, Vec::new()) };
        let Some(name) = cursor.partial.strip_prefix('$') else {
            return (cursor.partial.len(), self.candidates(&cursor));
        };
        let names = self.variable_names(name).into_iter().filter(|known| known.starts_with(name));
        let candidate = |name| Candidate { label: format!("${name}"), replacement: name };
        (name.len(), names.map(candidate).collect())
    }

    fn candidates(&self, cursor: &Cursor) -> Vec<Candidate> {
        let (start, is_quoted) = unquoted(cursor.partial);
        let is_piped = cursor.head.is_some();
        let words = match &cursor.call {
            _ if cursor.is_in_where => return matching(self.columns(cursor), &start, is_quoted),
            Some(words) => words,
            None => return Vec::new(),
        };
        let Some(Awaited { command, binder }) = self.awaited(words, is_piped) else {
            return matching(self.command_words(words, is_piped), &start, is_quoted);
        };
        let is_next = |&param: &usize| !command.params[param].is_flag() && !start.starts_with('-');
        let Some(param) = binder.open_flag().or_else(|| binder.remaining().next().filter(is_next))
        else {
            let names = binder.remaining().map(|param| command.params[param].name);
            let flags = names.filter(|name| name.starts_with("--") && name.starts_with(&start));
            return flags
                .map(|flag| Candidate { label: flag.into(), replacement: format!("{flag} ") })
                .collect();
        };
        let known = match command.completions[param] {
            Completion::None => Vec::new(),
            Completion::Path => {
                return matching(paths(&start), &start, is_quoted)
                    .into_iter()
                    .map(open_folder)
                    .collect();
            }
            Completion::Column => self.columns(cursor),
            Completion::Command => self.command_words(&words[1..], false),
            Completion::Words(known) => known.iter().map(|word| word.to_string()).collect(),
            Completion::Live(read) => {
                let procedures: Vec<_> = self.procedures().map(|(name, _)| name).collect();
                read(self.workspace.ledger.state(), &procedures)
            }
        };
        matching(known, &start, is_quoted)
    }

    /// The words that can follow `before` in the name of a command.
    pub(super) fn command_words(&self, before: &[&str], is_piped: bool) -> Vec<String> {
        let mut found = Vec::new();
        for (_, command) in self.commands.all() {
            let takes_input =
                command.params.first().is_some_and(|param| !param.expecting.is_text());
            let mut words = command.name.split(' ');
            if (!is_piped || takes_input || matches!(command.name, "where" | "with"))
                && before.iter().all(|word| words.next() == Some(word))
            {
                found.extend(words.next().map(String::from));
            }
        }
        if before.is_empty() {
            found.extend(self.procedures().map(|(name, _)| name.into()));
        }
        found
    }

    /// The variables, or after a dot the fields of one.
    fn variable_names(&self, typed: &str) -> Vec<String> {
        let Some((path, _)) = typed.rsplit_once('.') else {
            return self
                .machine
                .variables()
                .map(|(name, _)| name)
                .chain(["env"])
                .map(String::from)
                .collect();
        };
        let fields: Vec<String> = match self.value_at(path) {
            Some(Value::Record(record)) => record.columns().iter().map(String::from).collect(),
            None if path == "env" => {
                std::env::vars_os().filter_map(|(name, _)| name.into_string().ok()).collect()
            }
            _ => Vec::new(),
        };
        fields.iter().map(|field| format!("{path}.{}", text::visible(field))).collect()
    }

    fn value_at(&self, path: &str) -> Option<&Value> {
        let mut steps = path.split('.');
        let name = steps.next()?;
        let (_, value) = self.machine.variables().find(|(known, _)| *known == name)?;
        steps.try_fold(value, |value, step| {
            step.parse().map_or(Some(value.field(step)), |index: usize| value.items().get(index))
        })
    }

    /// The columns of what the pipeline starts with.
    fn columns(&self, cursor: &Cursor) -> Vec<String> {
        let head = cursor.head.as_deref().unwrap_or_default();
        if let Some(columns) = self.called(head).and_then(|command| command.columns) {
            return columns().into_iter().map(String::from).collect();
        }
        match head.last().and_then(|word| self.value_at(word.strip_prefix('$')?)) {
            Some(Value::List(rows)) => {
                rows.columns().iter().flat_map(|columns| columns.iter()).map(String::from).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// Those of `words` that begin with `start`, in order, as they must be typed.
fn matching(mut words: Vec<String>, start: &str, is_quoted: bool) -> Vec<Candidate> {
    // The guard keeps a space at the end of `start` from being trimmed away.
    let mut folded = text::searchable(&format!("{start}|"));
    folded.pop();
    words.retain(|word| text::searchable(word).starts_with(folded.as_str()));
    words.sort();
    words.dedup();
    let candidate = |word: String| {
        let mut replacement = quote(&word);
        if is_quoted && !replacement.starts_with('"') {
            replacement = format!("\"{}\"", word.replace('\\', "\\\\").replace('"', "\\\""));
        }
        Candidate { label: text::visible(&word).into(), replacement: replacement + " " }
    };
    words.into_iter().map(candidate).collect()
}

/// A folder's name is left open, to go on inside it.
fn open_folder(mut path: Candidate) -> Candidate {
    if path.label.ends_with(is_separator) {
        path.replacement.truncate(path.replacement.trim_end_matches(['"', ' ']).len());
    }
    path
}

/// What a half-typed word says, and whether it is in quotes.
fn unquoted(partial: &str) -> (String, bool) {
    let inside =
        |quote| partial.strip_prefix(quote).map(|rest| rest.strip_suffix(quote).unwrap_or(rest));
    match (inside('"'), inside('\'')) {
        (Some(inside), _) => {
            (inside.replace("\\\"", "\"").replace("\\$", "$").replace("\\\\", "\\"), true)
        }
        (_, Some(inside)) => (inside.into(), true),
        _ => (partial.into(), false),
    }
}

/// What is in the folder that `start` has got as far as.
fn paths(start: &str) -> Vec<String> {
    let (folder, name) =
        start.split_at(start.rfind(is_separator).map_or(0, |separator| separator + 1));
    let place = PathBuf::from_value(&if folder.is_empty() { "." } else { folder }.into())
        .unwrap_or_default();
    let entries = place.read_dir().into_iter().flatten().flatten();
    let shown = entries.filter_map(|entry| {
        let own = entry
            .file_name()
            .into_string()
            .ok()
            .filter(|own| !own.starts_with('.') || name.starts_with('.'))?;
        Some(format!("{folder}{own}{}", if entry.path().is_dir() { "/" } else { "" }))
    });
    shown.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;
    use std::rc::Rc;

    #[test]
    fn each_place_offers_what_fits_there() {
        let mut oddlot =
            Session::new(crate::commands::all(), Default::default(), Box::new(std::io::sink()));
        let setup = r#"inv add "gold coin"; inv add Épée; car add 1998 Ford Ka Red 8YY 900 --location North
            game new c3 n d2; let cheap = (car list); def restock(n) { inv add rope $n }"#;
        oddlot.run(&Rc::new(Source::new("", setup))).unwrap();
        for (typed, expected) in [
            ("in", &["inv "][..]),
            ("rest", &["restock "]),
            ("inv re", &["inv remove "]),
            ("echo (inv to", &["echo (inv total "]),
            ("if true { inv remove go", &["if true { inv remove \"gold coin\" "]),
            ("inv remove \"gold c", &["inv remove \"gold coin\" "]),
            ("inv loot [ep", &["inv loot [Épée "]),
            ("inv export --c", &["inv export --counts "]),
            ("inv table count,d", &["inv table count,desc "]),
            ("car move 8", &["car move 8YY "]),
            ("car set 8YY --location ", &["car set 8YY --location North "]),
            ("game blow n", &["game blow ne ", "game blow nw "]),
            ("game new --wind p", &["game new --wind perfect "]),
            ("echo \"a $ch", &["echo \"a $cheap"]),
            ("echo $cheap.0.v", &["echo $cheap.0.vin"]),
            ("car list | wh", &["car list | where "]),
            ("car list | where year > 1 and pr", &["car list | where year > 1 and price "]),
            ("$cheap | first 2 | sort mi", &["$cheap | first 2 | sort mileage "]),
            ("help car se", &["help car sell ", "help car set "]),
            ("run sr", &["run src/"]),
            ("run Cargo.t", &["run Cargo.toml "]),
            ("# in", &[]),
            ("inv show | where (co", &["inv show | where (count "]),
            ("inv show | where 'x' in (lower it", &["inv show | where 'x' in (lower item "]),
            ("echo \"$(inv to", &["echo \"$(inv total "]),
            ("echo '$ch", &[]),
            ("echo )\ninv to", &["echo )\ninv total "]),
        ] {
            let (replaced, pairs) = oddlot.complete(typed);
            let lines: Vec<_> = pairs
                .iter()
                .map(|pair| typed[..typed.len() - replaced].to_owned() + &pair.replacement)
                .collect();
            assert_eq!(lines, expected, "{typed}");
        }
    }
}
