//! What Tab offers.

use super::place::{Place, called};
use crate::interpreter::{Argument, Completion, Expecting, Interpreter};
use crate::syntax::quote;
use crate::text;
use crate::value::Value;
use rustyline::completion::Pair;
use std::path::{PathBuf, is_separator};

/// The candidates for the end of `typed`, and how many of its bytes they replace.
pub fn complete(oddlot: &Interpreter, typed: &str) -> (usize, Vec<Pair>) {
    let Some(place) = Place::at_end_of(typed) else { return (0, Vec::new()) };
    let is_name = |name: &str| name.chars().all(|c| c.is_alphanumeric() || "_.".contains(c));
    if let Some((_, name)) = place
        .partial
        .rsplit_once('$')
        .filter(|(before, name)| is_name(name) && !before.ends_with('\\'))
    {
        let names = variables(oddlot, name).into_iter().filter(|known| known.starts_with(name));
        return (
            name.len(),
            names.map(|name| Pair { display: format!("${name}"), replacement: name }).collect(),
        );
    }
    let (start, is_quoted) = unquoted(place.partial);
    let (mut words, mut is_path) = (Vec::new(), false);
    match place.awaited(&oddlot.commands) {
        _ if place.words.first() == Some(&"where") => words = columns(oddlot, &place),
        None => words = command_words(oddlot, &place.words, place.head.is_some()),
        Some((_, params)) => match params
            .first()
            .filter(|param| place.follows(param) || !(param.is_flag() || start.starts_with('-')))
        {
            None => {
                let flags = params
                    .iter()
                    .map(|param| param.name)
                    .filter(|name| name.starts_with("--") && name.starts_with(&start));
                return (
                    place.partial.len(),
                    flags
                        .map(|flag| Pair { display: flag.into(), replacement: format!("{flag} ") })
                        .collect(),
                );
            }
            Some(param) => match param.completion {
                Completion::None => {}
                Completion::Path => (words, is_path) = (paths(&start), true),
                Completion::Column => words = columns(oddlot, &place),
                Completion::Command => words = command_words(oddlot, &place.words[1..], false),
                Completion::Words(known) => words.extend(known.iter().map(|word| word.to_string())),
                Completion::Live(read) => {
                    let procedures: Vec<_> = oddlot.procedures().map(|(name, _)| name).collect();
                    words = read(oddlot.workspace.ledger.state(), &procedures);
                }
            },
        },
    }
    // The guard keeps a space at the end of `start` from being trimmed away.
    let mut folded = text::searchable(&format!("{start}|"));
    folded.pop();
    words.retain(|word| text::searchable(word).starts_with(folded.as_str()));
    words.sort();
    words.dedup();
    let pair = |word: String| {
        let mut replacement = quote(&word);
        if is_quoted && !replacement.starts_with('"') {
            replacement = format!("\"{}\"", word.replace('\\', "\\\\").replace('"', "\\\""));
        }
        // A folder's name is left open, to go on inside it.
        match is_path && word.ends_with(is_separator) {
            true => replacement.truncate(replacement.trim_end_matches('"').len()),
            false => replacement.push(' '),
        }
        Pair { display: text::visible(&word).into(), replacement }
    };
    (place.partial.len(), words.into_iter().map(pair).collect())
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

/// The words that can follow `before` in the name of a command.
pub fn command_words(oddlot: &Interpreter, before: &[&str], is_piped: bool) -> Vec<String> {
    let commands = oddlot.commands.all().map(|(_, command)| command);
    let fitting = commands.filter(|command| {
        !is_piped
            || command.params.first().is_some_and(|param| param.expecting != Expecting::Text)
            || command.name == "where"
    });
    let next = fitting.filter_map(|command| {
        let mut words = command.name.split(' ');
        before.iter().all(|word| words.next() == Some(word)).then(|| words.next())?
    });
    let procedures = oddlot.procedures().map(|(name, _)| name).filter(|_| before.is_empty());
    next.map(|word| -> &str { word }).chain(procedures).map(String::from).collect()
}

/// The variables, or after a dot the fields of one.
fn variables(oddlot: &Interpreter, typed: &str) -> Vec<String> {
    let Some((path, _)) = typed.rsplit_once('.') else {
        return oddlot.variables().map(|(name, _)| name).chain(["env"]).map(String::from).collect();
    };
    let fields: Vec<String> = match value_at(oddlot, path) {
        Some(Value::Record(record)) => record.columns().iter().map(String::from).collect(),
        None if path == "env" => {
            std::env::vars_os().filter_map(|(name, _)| name.into_string().ok()).collect()
        }
        _ => Vec::new(),
    };
    fields.iter().map(|field| format!("{path}.{}", text::visible(field))).collect()
}

fn value_at<'a>(oddlot: &'a Interpreter, path: &str) -> Option<&'a Value> {
    let mut steps = path.split('.');
    let name = steps.next()?;
    let (_, value) = oddlot.variables().find(|(known, _)| *known == name)?;
    steps.try_fold(value, |value, step| {
        step.parse().map_or(Some(value.field(step)), |index: usize| value.items().get(index))
    })
}

/// The columns of what the pipeline starts with.
fn columns(oddlot: &Interpreter, place: &Place) -> Vec<String> {
    let head = place.head.as_deref().unwrap_or_default();
    if let Some(columns) = called(head, &oddlot.commands).and_then(|command| command.columns) {
        return columns().into_iter().map(String::from).collect();
    }
    match head.last().and_then(|word| value_at(oddlot, word.strip_prefix('$')?)) {
        Some(Value::List(rows)) => {
            rows.columns().iter().flat_map(|columns| columns.iter()).map(String::from).collect()
        }
        _ => Vec::new(),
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
            Interpreter::new(crate::commands::all(), Default::default(), Box::new(std::io::sink()));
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
        ] {
            let (replaced, pairs) = complete(&oddlot, typed);
            let lines: Vec<_> = pairs
                .iter()
                .map(|pair| typed[..typed.len() - replaced].to_owned() + &pair.replacement)
                .collect();
            assert_eq!(lines, expected, "{typed}");
        }
    }
}
