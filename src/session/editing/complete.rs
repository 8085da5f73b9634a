//! What Tab offers.

use super::calls::Awaited;
use super::{Draft, Symbol};
use crate::language::Expecting;
use crate::language::syntax::{Class, Cursor, quote};
use crate::language::value::Value;
use crate::session::{Argument, Completion};
use crate::text;
use std::path::{Path, PathBuf, is_separator};

pub struct Suggestion {
    pub label: String,
    /// What takes the place of the half-typed word. It ends with a space if that makes it whole.
    pub replacement: String,
    /// `None` for a command's own choices, a column or a path.
    pub class: Option<Class>,
    /// Of the command whose name it completes.
    pub summary: Option<&'static str>,
}

impl Suggestion {
    fn new(label: String, replacement: String, class: Option<Class>) -> Self {
        Self { label, replacement, class, summary: None }
    }
}

impl Draft<'_> {
    /// The suggestions for a cursor at `offset`, and how many bytes before it they replace.
    pub fn complete(&self, offset: usize) -> (usize, Vec<Suggestion>) {
        let Some(cursor) = Cursor::at_end_of(&self.text[..offset]) else { return (0, Vec::new()) };
        if let Some(typed) = cursor.partial.strip_prefix("$script_dir/") {
            let mut found = paths(self.folder, typed);
            // Quotes cannot open in the middle of a word.
            found.retain(|path| quote(path) == *path);
            let suggestions = Partial::of(typed).matching(found).into_iter().map(open_folder);
            return (typed.len(), suggestions.collect());
        }
        let Some(typed) = cursor.partial.strip_prefix('$') else {
            return (cursor.partial.len(), self.words(&cursor));
        };
        let mut names = self.variable_names(typed, offset);
        names.retain(|name| name.starts_with(typed));
        let suggest = |name| Suggestion::new(format!("${name}"), name, Some(Class::Variable));
        (typed.len(), names.into_iter().map(suggest).collect())
    }

    fn words(&self, cursor: &Cursor) -> Vec<Suggestion> {
        let partial = Partial::of(cursor.partial);
        let is_piped = cursor.head.is_some();
        let words = match &cursor.call {
            _ if cursor.is_in_where => return partial.matching(self.columns(cursor)),
            Some(words) => words,
            None => return Vec::new(),
        };
        let Some(Awaited { command, binder }) = self.awaited(words, is_piped) else {
            return self.commands(words, is_piped, &partial);
        };
        let start = &partial.start;
        let is_next = |&param: &usize| !command.params[param].is_flag() && !start.starts_with('-');
        let Some(param) = binder.open_flag().or_else(|| binder.remaining().next().filter(is_next))
        else {
            let names = binder.remaining().map(|param| command.params[param].name);
            let flags = names.filter(|name| name.starts_with("--") && name.starts_with(start));
            let suggest =
                |flag: &str| Suggestion::new(flag.into(), format!("{flag} "), Some(Class::Flag));
            return flags.map(suggest).collect();
        };
        let known = match command.completions[param] {
            Completion::None => Vec::new(),
            Completion::Path => {
                let is_script = command.params[param].expecting == Expecting::Script;
                let found = paths(if is_script { self.folder } else { Path::new(".") }, start);
                return partial.matching(found).into_iter().map(open_folder).collect();
            }
            Completion::Column => self.columns(cursor),
            Completion::Command => return self.commands(&words[1..], false, &partial),
            Completion::Words(known) => known.iter().map(|word| word.to_string()).collect(),
            Completion::Live(read) => {
                read(self.session.workspace.ledger.state(), &self.procedure_names())
            }
        };
        partial.matching(known)
    }

    /// The words that can follow `before` in the name of a command or procedure.
    fn commands(&self, before: &[&str], is_piped: bool, partial: &Partial) -> Vec<Suggestion> {
        let mut suggestions = partial.matching(self.command_words(before, is_piped));
        for suggestion in &mut suggestions {
            let name = [before, &[&suggestion.label]].concat();
            suggestion.summary = self.called(&name).map(|command| command.summary);
            suggestion.class = Some(Class::Command);
        }
        suggestions
    }

    /// The variables, or after a dot the fields of one.
    fn variable_names(&self, typed: &str, offset: usize) -> Vec<String> {
        let Some((path, _)) = typed.rsplit_once('.') else {
            let mut names = vec!["env"];
            names.extend(self.session.machine.variables().map(|(name, _)| name));
            names.extend(self.variables_at(offset).into_iter().map(Symbol::name));
            names.sort_unstable();
            names.dedup();
            return names.into_iter().map(String::from).collect();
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
        let (_, mut value) = self.session.machine.variables().find(|(known, _)| *known == name)?;
        for step in steps {
            value = match step.parse::<usize>() {
                Ok(index) => value.items().get(index)?,
                Err(_) => value.field(step),
            };
        }
        Some(value)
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

/// A half-typed word.
struct Partial {
    /// What it says so far.
    start: String,
    is_quoted: bool,
}

impl Partial {
    fn of(typed: &str) -> Self {
        let inside =
            |quote| typed.strip_prefix(quote).map(|rest| rest.strip_suffix(quote).unwrap_or(rest));
        if let Some(inside) = inside('"') {
            let start = inside.replace("\\\"", "\"").replace("\\$", "$").replace("\\\\", "\\");
            Self { start, is_quoted: true }
        } else if let Some(inside) = inside('\'') {
            Self { start: inside.into(), is_quoted: true }
        } else {
            Self { start: typed.into(), is_quoted: false }
        }
    }

    /// Those of `words` that it could become, in order, as they must be typed.
    fn matching(&self, mut words: Vec<String>) -> Vec<Suggestion> {
        // The guard keeps a space at the end of `start` from being trimmed away.
        let mut folded = text::searchable(&format!("{}|", self.start));
        folded.pop();
        words.retain(|word| text::searchable(word).starts_with(folded.as_str()));
        words.sort();
        words.dedup();
        let mut suggestions = Vec::new();
        for word in words {
            let mut replacement = quote(&word);
            if self.is_quoted && !replacement.starts_with('"') {
                replacement = format!("\"{}\"", word.replace('\\', "\\\\").replace('"', "\\\""));
            }
            suggestions.push(Suggestion::new(text::visible(&word).into(), replacement + " ", None));
        }
        suggestions
    }
}

/// A folder's name is left open, to go on inside it.
fn open_folder(mut path: Suggestion) -> Suggestion {
    if path.label.ends_with(is_separator) {
        path.replacement.truncate(path.replacement.trim_end_matches(['"', ' ']).len());
    }
    path
}

/// What is in the folder that `start`, a path from `base`, has got as far as.
fn paths(base: &Path, start: &str) -> Vec<String> {
    let (folder, typed) =
        start.split_at(start.rfind(is_separator).map_or(0, |separator| separator + 1));
    let place = base.join(PathBuf::from_value(&folder.into()).unwrap_or_default());
    let Ok(entries) = place.read_dir() else { return Vec::new() };
    let mut paths = Vec::new();
    for entry in entries.flatten() {
        if let Ok(name) = entry.file_name().into_string()
            && (!name.starts_with('.') || typed.starts_with('.'))
        {
            let separator = if entry.path().is_dir() { "/" } else { "" };
            paths.push(format!("{folder}{name}{separator}"));
        }
    }
    paths
}

#[cfg(test)]
mod tests {
    use crate::session::editing::empty_session;
    use crate::source::Source;
    use std::rc::Rc;

    #[test]
    fn each_place_offers_what_fits_there() {
        let mut oddlot = empty_session();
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
            ("open $script_dir/src/li", &["open $script_dir/src/lib.rs "]),
            ("run Cargo.t", &["run Cargo.toml "]),
            ("def f(item) { inv add $it", &["def f(item) { inv add $item"]),
            ("for item in [] { }; echo $it", &[]),
            ("let item = $it", &[]),
            ("def twice(n) { twi", &["def twice(n) { twice "]),
            ("# in", &[]),
            ("inv show | where (co", &["inv show | where (count "]),
            ("inv show | where 'x' in (lower it", &["inv show | where 'x' in (lower item "]),
            ("echo \"$(inv to", &["echo \"$(inv total "]),
            ("echo '$ch", &[]),
            ("echo )\ninv to", &["echo )\ninv total "]),
        ] {
            let (replaced, pairs) = oddlot.draft(typed).complete(typed.len());
            let lines: Vec<_> = pairs
                .iter()
                .map(|pair| typed[..typed.len() - replaced].to_owned() + &pair.replacement)
                .collect();
            assert_eq!(lines, expected, "{typed}");
        }
    }
}
