//! The few functions on lists, text and numbers that scripts need.

use crate::error::{Error, Result};
use crate::interpreter::{Args, Command, Interpreter, Rows};
use crate::value::{Value, check_text, number, ops};
use rust_decimal::{Decimal, RoundingStrategy};
use std::rc::Rc;

pub fn commands() -> Vec<Command> {
    let on_text = |name, summary| Command::new(name, summary).required::<String>("TEXT");
    vec![
        Command::new("length", "How many characters, items or fields a value has")
            .required::<Value>("VALUE")
            .example("length Škoda", "5")
            .run(|_, args| match args.get("VALUE")? {
                Value::List(list) => Ok(list.items().len()),
                Value::Record(record) => Ok(record.columns().len()),
                _ => Ok(args.get::<String>("VALUE")?.chars().count()),
            }),
        Command::new("append", "A list with one more item")
            .required::<Value>("LIST")
            .required::<Value>("ITEM")
            .example(
                "let bag = [rope]; $bag = (append $bag ruby); echo $bag",
                r#"["rope", "ruby"]"#,
            )
            .in_place(append)
            .run(|_, args| {
                let mut list = args.get("LIST")?;
                append(&mut list, &args.get("ITEM")?).map(|()| list)
            }),
        on_text("upper", "Text in upper case")
            .example("upper épée", "ÉPÉE")
            .run(|_, args| Value::text(args.get::<String>("TEXT")?.to_uppercase())),
        on_text("lower", "Text in lower case")
            .details("To search text, use `in`.")
            .example(r#""ford" in (lower "Ford Ka")"#, "true")
            .run(|_, args| Value::text(args.get::<String>("TEXT")?.to_lowercase())),
        on_text("split", "The parts of text between a separator, or its characters")
            .optional::<String>("SEPARATOR")
            .example("split a,b ,", "a\nb")
            .example("split c3 | last", "3")
            .run(|_, args| {
                let text: String = args.get("TEXT")?;
                match args
                    .optional::<String>("SEPARATOR")?
                    .filter(|separator| !separator.is_empty())
                {
                    Some(separator) => Value::list(text.split(&separator)),
                    None => Value::list(text.chars().map(ecow::EcoString::from)),
                }
            }),
        Command::new("join", "The items of a list as one text")
            .required::<Rows>("LIST")
            .optional::<String>("SEPARATOR")
            .example(r#"[a, b] | join ", ""#, "a, b")
            .run(|_, args| {
                let (Rows(list), separator) =
                    (args.get("LIST")?, args.optional::<String>("SEPARATOR")?.unwrap_or_default());
                let mut text = String::new();
                for (index, item) in list.items().iter().enumerate() {
                    text.extend([if index == 0 { "" } else { &separator }, &item.to_string()]);
                    check_text(text.len())?;
                }
                Ok(text)
            }),
        on_text("number", "Read text as a number")
            .example("(number '$1,200.50') + 1", "1201.50")
            .run(|_, args| args.get::<Decimal>("TEXT")),
        Command::new(
            "round",
            "Round to a whole number or to some decimal places; halves go away from zero",
        )
        .required::<Decimal>("NUMBER")
        .optional::<usize>("PLACES")
        .example("round (20 / 3) 2", "6.67")
        .run(|_, args| {
            let places = args.optional::<usize>("PLACES")?.unwrap_or(0).min(28) as u32;
            let number = args.get::<Decimal>("NUMBER")?;
            Ok(number::tidy(
                number.round_dp_with_strategy(places, RoundingStrategy::MidpointAwayFromZero),
            ))
        }),
        Command::new("random", "A random item of a list, or a whole number from LOW to HIGH")
            .details("The same --seed gives the same results.")
            .required::<Value>("LIST|LOW")
            .optional::<i64>("HIGH")
            .example("(random 1 6) in 1..6", "true")
            .example("random [ruby]", "ruby")
            .run(random),
    ]
}

fn append(list: &mut Value, item: &Value) -> Result<()> {
    match list {
        Value::List(list) => Rc::make_mut(list).push(item.clone()),
        other => Err(Error::new(format!("`append` needs a list, not {}", other.describe()))),
    }
}

fn random(oddlot: &mut Interpreter, args: &Args) -> Result<Value> {
    let range = match (args.get("LIST|LOW")?, args.optional::<i64>("HIGH")?) {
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
