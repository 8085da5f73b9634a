//! The errors for names that are not defined, with a guess at what was meant.

use crate::error::Error;
use crate::lang::Vocabulary;
use crate::text;

/// Words from other languages, each with what to write in oddlot instead.
const FOREIGN: [(&str, &str); 8] = [
    ("print printf puts", "echo"),
    ("head", "first"),
    ("tail", "last"),
    ("grep filter", "where"),
    ("map each", "with"),
    ("len", "length"),
    ("cat", "open"),
    ("seq range", "1..10"),
];

/// Groups of words that people use for the same thing, as a command's second word or as a flag.
/// Each group starts with the words that oddlot's commands really use.
const SYNONYMS: [&str; 12] = [
    "list show ls all print view display",
    "remove drop delete del rm take use subtract",
    "add new put create start",
    "set edit update change modify",
    "find search grep",
    "give move transfer send",
    "buyer to customer client",
    "on acquired date day when",
    "mileage miles odometer odo km",
    "location lot branch site",
    "from vendor seller supplier",
    "by method",
];

/// The word of `known` that was most likely meant: a synonym of `typed`, or else a near spelling.
pub fn likeliest<'k>(typed: &str, known: &[&'k str]) -> Option<&'k str> {
    let lines = SYNONYMS.iter().filter(|line| line.split(' ').any(|word| word == typed));
    let mut synonyms = lines.flat_map(|line| line.split(' '));
    let synonym = synonyms.find_map(|word| known.iter().find(|&&own| own == word));
    synonym.or_else(|| text::closest(typed, known)).copied()
}

#[cold]
pub fn variable(name: &str, known: Vec<&str>) -> Error {
    let guess = text::closest(name, known.into_iter().filter(|&other| other != name));
    let is_upper = name.len() > 1 && !name.contains(char::is_lowercase);
    Error::new(format!("unknown variable `${name}`"))
        .typo()
        .maybe_help((name == "env").then(|| "name the variable, as in `$env.HOME`".into()))
        .maybe_help(guess.map(|guess| format!("did you mean `${guess}`?")))
        .maybe_help(is_upper.then(|| format!("for the environment's, write `$env.{name}`")))
        .help(format!(
            "declare it first with `let {name} = …`; one declared in a block ends with that block"
        ))
}

/// The error for an unknown command named `first`. `second` is the word after it. The last argument
/// has the names of the known procedures and variables.
#[cold]
pub fn command(
    first: &str,
    second: &str,
    vocabulary: &dyn Vocabulary,
    (procedures, variables): (Vec<&str>, Vec<&str>),
) -> Error {
    let names = vocabulary.names();
    let in_group: Vec<_> =
        names.iter().filter_map(|name| name.strip_prefix(first)?.strip_prefix(' ')).collect();
    let both = format!("{first} {second}");
    if !in_group.is_empty() {
        let message = match second {
            "" => format!("`{first}` needs a second word"),
            _ => format!("unknown command {}", text::quoted(&both)),
        };
        let guess = likeliest(second, &in_group);
        return Error::new(message)
            .typo()
            .maybe_help(vocabulary.find(second, None).map(|_| format!("did you mean `{second}`?")))
            .maybe_help(guess.map(|guess| format!("did you mean `{first} {guess}`?")))
            .help(format!(
                "after `{first}` comes one of: {}\n`help {first}` says what each does",
                in_group.join(", ")
            ));
    }
    let ending_in = |last: &str| -> Vec<&str> {
        let ends = |name: &&str| name.split_once(' ').is_some_and(|(_, word)| word == last);
        names.iter().copied().filter(ends).collect()
    };
    let by_second_word = ending_in(first);
    let assigned =
        first.split_once('=').map_or((second == "=").then_some(first), |(name, _)| Some(name));
    let help = if variables.contains(&assigned.unwrap_or(first)) {
        Some(format!("for the variable, write `${}`", assigned.unwrap_or(first)))
    } else if let Some(name) = assigned {
        Some(format!("to declare a variable, write `let {name} = …`"))
    } else if let Some((_, own)) =
        FOREIGN.iter().find(|(words, _)| words.split(' ').any(|word| word == first))
    {
        Some(format!("did you mean `{own}`?"))
    } else if first == "clear" {
        // A user who wants a clean screen must not be led to `inv clear`, which empties the
        // inventory.
        Some("Ctrl-L clears the screen".into())
    } else if !by_second_word.is_empty() {
        Some(format!("did you mean `{}`?", by_second_word.join("` or `")))
    } else {
        let firsts = names.iter().filter_map(|name| name.split(' ').next());
        text::did_you_mean(&both, ending_in(second))
            .or_else(|| text::did_you_mean(first, firsts.chain(procedures)))
    };
    Error::new(format!("unknown command {}", text::quoted(first)))
        .typo()
        .maybe_help(help)
        .help("`help all` lists the commands; a `def` must come before its first call")
}
