//! Finds the completions that Tab offers.

use super::Draft;
use crate::formats::disk;
use crate::lang::Expecting;
use crate::lang::resolve::{Awaited, CallSite, EditorIndex, Focus};
use crate::lang::syntax::{Class, quote};
use crate::session::Completion;
use crate::text;
use crate::text::quote_column;
use ecow::EcoString;
use std::path::{Path, is_separator};

pub struct Suggestion {
    pub label: String,
    /// The text that replaces the half-typed word. It ends with a space if it finishes the word.
    pub replacement: String,
    /// The kind of word. `None` for a column, a path, or a value that a command offers for its
    /// argument.
    pub class: Option<Class>,
    /// A one-line description of the suggested command, flag or value. It may be empty.
    pub summary: String,
}

impl Suggestion {
    fn new(label: String, replacement: String, class: Option<Class>) -> Self {
        Self { label, replacement, class, summary: String::new() }
    }
}

impl Draft<'_> {
    /// Returns how many bytes before the cursor at `offset` are to be replaced, and the suggestions
    /// to replace them with.
    pub fn complete(&self, offset: usize) -> (usize, Vec<Suggestion>) {
        let mut index = self.index_at(offset, "");
        let Some(Focus { start, awaited, call }) = index.focus.take() else {
            return (0, Vec::new());
        };
        let typed = &self.text[start..offset];
        if let Some(typed) = typed.strip_prefix("$script_dir/") {
            let mut found = paths(disk::folder_of(self.path), typed);
            // Drop the paths that need quotes, because a quote cannot open in the middle of a word.
            found.retain(|path| quote(path) == *path);
            return (
                typed.len(),
                Partial::of(typed).matching(found).into_iter().map(open_folder).collect(),
            );
        }
        let partial = Partial::of(typed);
        let mut names = match (awaited, call) {
            (Awaited::Variable { mut names, is_in_def }, _) => {
                let later = index
                    .symbols
                    .iter()
                    .filter(|it| is_in_def && it.is_global && it.header.is_none());
                names.extend(later.map(|symbol| symbol.name.clone()).chain(["env".into()]));
                names.into_iter().map(|name| format!("${name}")).collect()
            }
            (Awaited::Field(names), _) => names.iter().map(|name| quote_column(name)).collect(),
            (Awaited::Environment, _) => {
                std::env::vars_os().filter_map(|(name, _)| name.into_string().ok()).collect()
            }
            (Awaited::Column(columns), _) => return (typed.len(), partial.columns(&columns)),
            (Awaited::Command { group, is_piped }, _) => {
                return (typed.len(), self.commands(&group, is_piped, &partial, &index));
            }
            (Awaited::Value, Some(call)) => {
                return (typed.len(), self.arguments(call, &partial, &index));
            }
            (Awaited::Value, None) => Vec::new(),
        };
        names.retain(|name| name.starts_with(typed) && !name.contains(text::is_control));
        names.sort_unstable();
        names.dedup();
        let sign = usize::from(typed.starts_with('$'));
        let suggest = |name: String| {
            Suggestion::new(name.clone(), name[sign..].into(), Some(Class::Variable))
        };
        (typed.len() - sign, names.into_iter().map(suggest).collect())
    }

    fn arguments(&self, call: CallSite, partial: &Partial, index: &EditorIndex) -> Vec<Suggestion> {
        let CallSite::Command { id, open_flag, remaining, previous, columns } = call else {
            return Vec::new();
        };
        let command = self.session.commands.get(id);
        let explained = |suggestion: Suggestion| Suggestion {
            summary: command.explain(&suggestion.label).unwrap_or_default().into(),
            ..suggestion
        };
        let start = &partial.start;
        let is_next = |&param: &usize| !command.params[param].is_flag() && !start.starts_with('-');
        let Some(param) = open_flag.or(remaining.first().copied().filter(is_next)) else {
            let names = remaining.iter().map(|&param| command.params[param].name);
            let flags = names.filter(|name| name.starts_with("--") && name.starts_with(start));
            let suggest =
                |flag: &str| Suggestion::new(flag.into(), format!("{flag} "), Some(Class::Flag));
            return flags.map(suggest).map(explained).collect();
        };
        let known = match (command.params[param].expecting, command.completions[param]) {
            (expecting @ (Expecting::Path | Expecting::Script), _) => {
                let found = paths(
                    if expecting == Expecting::Script {
                        disk::folder_of(self.path)
                    } else {
                        Path::new(".")
                    },
                    start,
                );
                return partial.matching(found).into_iter().map(open_folder).collect();
            }
            (Expecting::Column, _) => return partial.columns(&columns),
            (_, Completion::None) => Vec::new(),
            (_, Completion::Command) => {
                return self.commands(&previous.unwrap_or_default(), false, partial, index);
            }
            (_, Completion::Words(known)) => known.iter().map(|word| word.to_string()).collect(),
            (_, Completion::Live(read)) => {
                read(self.session.workspace.ledger.state(), &self.procedure_names(index))
            }
        };
        partial.matching(known).into_iter().map(explained).collect()
    }

    /// Suggests the words that can follow `group` in a command's name. If `group` is empty,
    /// suggests the first words of commands, and the names of procedures.
    fn commands(
        &self,
        group: &str,
        is_piped: bool,
        partial: &Partial,
        index: &EditorIndex,
    ) -> Vec<Suggestion> {
        let procedures = if group.is_empty() { self.procedure_names(index) } else { Vec::new() };
        let mut words = self.command_words(group, is_piped);
        words.extend(procedures.iter().map(|&name| name.into()));
        let mut suggestions = partial.matching(words);
        for Suggestion { label, summary, class, .. } in &mut suggestions {
            let commands = &self.session.commands;
            let command = if group.is_empty() {
                commands.find(label, None)
            } else {
                commands.find(group, Some(label))
            };
            *summary = match command {
                _ if procedures.contains(&label.as_str()) => "Your procedure".into(),
                Some(command) => command.summary.into(),
                None => match commands.all().find(|(_, keyword)| keyword.name == label) {
                    Some((_, keyword)) => keyword.summary.into(),
                    None => self.command_words(label, false).join(", "),
                },
            };
            *class = Some(Class::Command);
        }
        suggestions
    }
}

/// A half-typed word.
struct Partial {
    /// The text typed so far, without its quotes and escapes.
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
        } else if let Some(inside) = inside('\'').or(inside('`')) {
            Self { start: inside.into(), is_quoted: true }
        } else {
            Self { start: typed.into(), is_quoted: false }
        }
    }

    /// Suggests the columns that match. A name that needs quoting goes in backticks, because
    /// `where` would take a name in quotes for text.
    fn columns(&self, columns: &[EcoString]) -> Vec<Suggestion> {
        let mut suggestions = self.matching(columns.iter().map(String::from).collect());
        suggestions
            .iter_mut()
            .for_each(|column| column.replacement = quote_column(&column.label) + " ");
        suggestions
    }

    /// Suggests each of `words` that starts with the typed text. The suggestions are sorted, and
    /// quoted where necessary.
    fn matching(&self, mut words: Vec<String>) -> Vec<Suggestion> {
        // The temporary `|` keeps `searchable` from trimming a space at the end of `start`.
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

/// Removes the closing quote and the space after a folder's name, so that the user can go on typing
/// a path inside the folder.
fn open_folder(mut path: Suggestion) -> Suggestion {
    if path.label.ends_with(is_separator) {
        path.replacement.truncate(path.replacement.trim_end_matches(['"', ' ']).len());
    }
    path
}

/// Lists the folder that the half-typed path `start` has reached, relative to `base`. Hidden files
/// are listed only if the last part of `start` begins with a dot.
fn paths(base: &Path, start: &str) -> Vec<String> {
    let (folder, typed) =
        start.split_at(start.rfind(is_separator).map_or(0, |separator| separator + 1));
    let place = base.join(disk::expand_home(folder));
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
    use crate::ide::tests::empty_session;
    use crate::text::source::Source;

    #[test]
    fn each_place_offers_what_fits_there() {
        let mut oddlot = empty_session();
        let setup = r#"inv add "gold coin"; inv add Épée; car add 1998 Ford Ka Red 8YY 900 --location North
            game new c3 n d2; let cheap = (car list); def restock(n) { inv add rope $n }"#;
        oddlot.run(&std::sync::Arc::new(Source::new("", setup))).unwrap();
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
            ("open $script_dir/src/lib", &["open $script_dir/src/lib.rs "]),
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
