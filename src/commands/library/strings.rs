//! Commands on text.

use super::Known;
use crate::error::{Error, Result};
use crate::lang::value::{Value, check_text};
use crate::render;
use crate::session::parameters::{Parameters, optional, required, switch};
use crate::session::{Command, Rows};
use ecow::EcoString;
use std::sync::LazyLock;

/// A ready-made string for each ASCII character. Copying such a string is several times faster than
/// making it.
static ASCII: LazyLock<[EcoString; 128]> =
    LazyLock::new(|| std::array::from_fn(|code| char::from(code as u8).into()));

pub fn commands() -> Vec<Command> {
    let text = || required::<EcoString>("TEXT");
    let known_text = || required::<Known<EcoString>>("TEXT");
    let separator = || optional::<EcoString>("SEPARATOR").map(Option::unwrap_or_default);
    vec![
        Command::new("upper", "Text in upper case")
            .example("upper épée", "ÉPÉE")
            .takes(text())
            .compute(|text| Value::text(text.as_str().to_uppercase())),
        Command::new("lower", "Text in lower case")
            .details("To search text, use `in`.")
            .example(r#""ford" in (lower "Ford Ka")"#, "true")
            .takes(text())
            .compute(|text| Value::text(text.as_str().to_lowercase())),
        Command::new("trim", "Text without the spaces and line ends around it")
            .example(r#"trim "  Ford Ka\n""#, "Ford Ka")
            .takes(known_text())
            .compute(|Known(text)| Ok(text.map(|text| Value::from(text.trim())))),
        Command::new("replace", "Text with NEW in place of each OLD")
            .explains(&[
                (
                    "--regex",
                    "OLD is a regular expression, and `$1` or `${name}` in NEW stands for one of \
                     its groups",
                ),
            ])
            .example(r#"replace "F 150 XL" " " "-""#, "F-150-XL")
            .details("With --regex, OLD is a regular expression, and `$1` or `${name}` in NEW one of its groups.")
            .example(r"replace 'Lee, Ann' '(\w+), (\w+)' '$2 $1' --regex", "Ann Lee")
            .takes((
                known_text(),
                required::<EcoString>("OLD").located(),
                required::<EcoString>("NEW"),
                switch("--regex"),
            ))
            .compute(|(Known(text), old, new, is_regex)| {
                let replace = if is_regex { super::patterns::replace } else { replace };
                if old.is_empty() {
                    return Err(old.blame(Error::new("the text to replace is empty")));
                }
                text.map(|text| replace(&text, &old, &new)).transpose()
            }),
        Command::new("split", "The parts of text between a separator, or its characters")
            .example("split a,b ,", "a\nb")
            .example("split c3 | last", "3")
            .takes((text(), separator()))
            .compute(|(text, separator)| match separator.as_str() {
                "" if text.is_ascii() => Value::list(text.bytes().map(|byte| ASCII[usize::from(byte)].clone())),
                "" => Value::list(text.chars().map(EcoString::from)),
                separator => Value::list(text.split(separator)),
            }),
        Command::new("join", "The items of a list as one text")
            .example(r#"[a, b] | join ", ""#, "a, b")
            .takes((required::<Rows>("LIST"), separator()))
            .compute(|(Rows(list), separator)| joined(list.items(), &separator)),
        Command::new("pad", "Text with spaces before it, to fill WIDTH columns on screen")
            .details(
                "Longer text is not cut.",
            )
            .explains(&[
                ("--left", "Keep the text on the left, with the spaces after it"),
            ])
            .example(r#"echo "$(pad rope 6 --left)$(pad 12 4)""#, "rope    12")
            .takes((
                required::<Known<EcoString>>("VALUE"),
                required::<usize>("WIDTH").located(),
                switch("--left"),
            ))
            .compute(|(Known(text), width, is_left)| {
                check_text(*width).map_err(|error| width.blame(error))?;
                let align = if is_left { render::align_left } else { render::align_right };
                Value::text(align(&text.unwrap_or_default(), *width))
            }),
    ]
}

fn replace(text: &str, old: &str, new: &str) -> Result<String> {
    if new.len() > old.len() {
        let growth = text.matches(old).count().saturating_mul(new.len() - old.len());
        check_text(growth.saturating_add(text.len()))?;
    }
    Ok(text.replace(old, new))
}

pub fn joined<'a>(values: impl IntoIterator<Item = &'a Value>, separator: &str) -> Result<Value> {
    let mut text = String::new();
    for (index, value) in values.into_iter().enumerate() {
        if index > 0 {
            text += separator;
        }
        value.write_to(&mut text)?;
    }
    Ok(text.into())
}
