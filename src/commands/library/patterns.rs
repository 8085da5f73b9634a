//! Matching and replacing text by regular expressions.

use super::Known;
use crate::error::{Error, Result};
use crate::lang::value::{Value, check_text, pattern};
use crate::session::parameters::required;
use crate::session::{Argument, Command, spelling};
use crate::text;
use ecow::EcoString;
use regex::Regex;
use std::rc::Rc;

struct Pattern(Rc<Regex>);

impl Argument for Pattern {
    fn from_value(value: &Value) -> Result<Self> {
        pattern::compile(&spelling(value)?).map(Self)
    }
}

pub fn command() -> Command {
    Command::new("match", "The groups of a regular expression's first match in text, or nothing")
        .details(
            "The groups are a list, or a record if they all have names. A pattern without groups \
             gives a list of the text that it matched. To test for a match, write `TEXT =~ \
             PATTERN`.",
        )
        .example(r"match F-150 '(\w+)-(\d+)'", "F\n150")
        .example(r"(match 'lot 7' '(?<number>\d+)').number", "7")
        .takes((required::<Known<EcoString>>("TEXT"), required::<Pattern>("PATTERN")))
        .compute(|(Known(text), Pattern(regex))| {
            let Some(found) = text.as_ref().and_then(|text| regex.captures(text)) else {
                return Ok(Value::Nothing);
            };
            let groups = found
                .iter()
                .skip(usize::from(found.len() > 1))
                .map(|it| Value::from(it.map(|it| it.as_str())));
            match regex
                .capture_names()
                .skip(1)
                .collect::<Option<Vec<_>>>()
                .filter(|names| !names.is_empty())
            {
                Some(names) => Value::record(names.into_iter().zip(groups)),
                None => Value::list(groups),
            }
        })
}

/// Replaces each match of the pattern `old`. In `new`, `$1` or `${name}` stands for a group, and
/// `$$` for a dollar sign.
pub fn replace(text: &str, old: &str, new: &str) -> Result<String> {
    let regex = pattern::compile(old)?;
    // The `regex` crate would read `$1st` as a group called `1st`, and would silently put nothing
    // for a missing group. So each reference is checked here, and rewritten with braces.
    let reference = pattern::compile(r"\$(?:\$|(\d+)|\{(\w+)\}|(\w+))")?;
    let mut unknown = None;
    let template = reference.replace_all(new, |found: &regex::Captures| {
        let Some(name) = found.iter().skip(1).flatten().next().map(|it| it.as_str()) else {
            return "$$".into();
        };
        let is_numbered = name.parse().is_ok_and(|number: usize| number < regex.captures_len());
        if !is_numbered && !regex.capture_names().any(|known| known == Some(name)) {
            unknown = Some(text::quoted(name));
        }
        format!("${{{name}}}")
    });
    if let Some(name) = unknown {
        return Err(Error::new(format!("the pattern has no group {name}"))
            .help("for a dollar sign, write $$"));
    }
    let (mut result, mut copied) = (String::new(), 0);
    for found in regex.captures_iter(text) {
        let whole = found.get_match();
        result += &text[copied..whole.start()];
        found.expand(&template, &mut result);
        check_text(result.len())?;
        copied = whole.end();
    }
    Ok(result + &text[copied..])
}
