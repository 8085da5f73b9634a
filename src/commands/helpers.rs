//! The few functions on lists, text and numbers that scripts need.

use crate::error::{Error, Result};
use crate::language::Shortcut;
use crate::language::value::{Value, number, ops};
use crate::session::parameters::{Parameters, optional, required};
use crate::session::{Command, Rows, Session, spelling};
use ecow::EcoString;
use rust_decimal::{Decimal, RoundingStrategy};

pub fn commands() -> Vec<Command> {
    let text = || required::<EcoString>("TEXT");
    let separator = || optional::<EcoString>("SEPARATOR").map(Option::unwrap_or_default);
    vec![
        Command::new("length", "How many characters, items or fields a value has")
            .example("length Škoda", "5")
            .shortcut(Shortcut::Length)
            .takes(required::<Value>("VALUE").located())
            .compute(|given| match &given.value {
                Value::List(list) => Ok(list.items().len()),
                Value::Record(record) => Ok(record.columns().len()),
                other => Ok(spelling(other).map_err(|error| given.blame(error))?.chars().count()),
            }),
        Command::new("append", "A list with one more item")
            .example(
                "let bag = [rope]; $bag = (append $bag ruby); echo $bag",
                r#"["rope", "ruby"]"#,
            )
            .shortcut(Shortcut::Append)
            .takes((required::<Value>("LIST"), required::<Value>("ITEM")))
            .change(ops::append),
        Command::new("upper", "Text in upper case")
            .example("upper épée", "ÉPÉE")
            .takes(text())
            .compute(|text| Value::text(text.as_str().to_uppercase())),
        Command::new("lower", "Text in lower case")
            .details("To search text, use `in`.")
            .example(r#""ford" in (lower "Ford Ka")"#, "true")
            .takes(text())
            .compute(|text| Value::text(text.as_str().to_lowercase())),
        Command::new("split", "The parts of text between a separator, or its characters")
            .example("split a,b ,", "a\nb")
            .example("split c3 | last", "3")
            .takes((text(), separator()))
            .compute(|(text, separator)| match separator.as_str() {
                "" => Value::list(text.chars().map(EcoString::from)),
                separator => Value::list(text.split(separator)),
            }),
        Command::new("join", "The items of a list as one text")
            .example(r#"[a, b] | join ", ""#, "a, b")
            .takes((required::<Rows>("LIST"), separator()))
            .compute(|(Rows(list), separator)| joined(list.items(), &separator)),
        Command::new("number", "Read text as a number")
            .example("(number '$1,200.50') + 1", "1201.50")
            .takes(required::<Decimal>("TEXT"))
            .compute(Ok),
        Command::new(
            "round",
            "Round to a whole number or to some decimal places; halves go away from zero",
        )
        .example("round (20 / 3) 2", "6.67")
        .takes((required::<Decimal>("NUMBER"), optional::<usize>("PLACES")))
        .compute(|(number, places)| {
            let places = places.unwrap_or(0).min(28) as u32;
            Ok(number::tidy(
                number.round_dp_with_strategy(places, RoundingStrategy::MidpointAwayFromZero),
            ))
        }),
        Command::new("random", "A random item of a list, or a whole number from LOW to HIGH")
            .details("The same --seed gives the same results.")
            .example("(random 1 6) in 1..6", "true")
            .example("random [ruby]", "ruby")
            .takes((required::<Value>("LIST|LOW"), optional::<i64>("HIGH")))
            .run(random),
    ]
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

fn random(oddlot: &mut Session, choices: (Value, Option<i64>)) -> Result<Value> {
    let range = match choices {
        (Value::List(list), None) => {
            let picked = list.items().get(oddlot.dice.below(list.items().len() as u64) as usize);
            return picked.cloned().ok_or_else(|| Error::new("cannot pick from an empty list"));
        }
        (_, None) => {
            return Err(Error::new("`random` needs a list, or two numbers")
                .help("write `random 1 6` or `random [a, b]`"));
        }
        (low, Some(high)) => ops::range(&low, &high.into())?,
    };
    if range.is_empty() {
        return Err(Error::new("LOW is greater than HIGH"));
    }
    let offset = match range.end().abs_diff(*range.start()).checked_add(1) {
        Some(size) => oddlot.dice.below(size),
        None => oddlot.dice.roll(),
    };
    Ok(range.start().wrapping_add_unsigned(offset).into())
}
