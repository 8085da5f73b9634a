//! How the domains' types are read from arguments, and what Tab offers for them.

use crate::dandelions::{Cell, Direction, Move};
use crate::dates::{self, Order};
use crate::domain::inventory::{Bag, Count, ItemName};
use crate::domain::lot::{Amount, Day, Label, Mileage, Money, Month, Rate, Vin, Year, YesNo};
use crate::error::{Error, Result};
use crate::formats::{ReadOptions, Source, write::FileKind};
use crate::lang::value::Value;
use crate::lang::value::inference::Conventions;
use crate::numbers::Mark;
use crate::session::parameters::{Located, Parameters, flag, rest};
use crate::session::{Argument, Choice, Completion, Expecting, Session, spelling};
use crate::state::State;
use crate::text;
use std::path::PathBuf;

macro_rules! read_from_text {
    ($($type:ty $(=> $live:expr)?),* $(,)?) => {$(
        impl Argument for $type {
            $(const COMPLETION: Completion = Completion::Live($live);)?

            fn from_value(value: &Value) -> Result<Self> {
                Ok(spelling(value)?.parse()?)
            }
        }
    )*};
}

read_from_text! {
    Year, Money, Vin, Label, Mileage, Month, Amount, Rate, Move,
    ItemName => |state, _| item_names(state),
    Bag => |state, _| state.inventory.bags().iter().map(Bag::to_string).collect(),
    Cell => |state, _| legal(state, |choice| matches!(choice, Move::Plant(_))),
    Direction => |state, _| legal(state, |choice| matches!(choice, Move::Blow(_))),
}

impl Argument for Count {
    #[inline]
    fn from_value(value: &Value) -> Result<Self> {
        Ok(if let Value::Int(int) = *value { Self::new(int)? } else { spelling(value)?.parse()? })
    }
}

/// `2026-01-13`, or another spelling that cannot be misread, such as `1/13/2026`.
impl Argument for Day {
    fn from_value(value: &Value) -> Result<Self> {
        let typed = spelling(value)?;
        let has_year = typed.split(|c: char| !c.is_ascii_digit()).any(|digits| digits.len() >= 4);
        let readings = dates::read(&typed).filter(|_| has_year);
        let [month_first, day_first] =
            [Order::MonthFirst, Order::DayFirst].map(|order| Day::new(readings?.in_order(order)?));
        match (month_first, day_first) {
            (Some(one), Some(other)) if one != other => {
                let typed = text::quoted(&typed);
                let error = Error::new(format!("{typed} may have the month or the day first"));
                Err(error.help(format!("write {one} or {other}")))
            }
            (Some(day), _) | (_, Some(day)) => Ok(day),
            (None, None) => Ok(typed.parse()?),
        }
    }
}

impl Argument for YesNo {
    const EXPECTING: Expecting = Expecting::Choice;
    const COMPLETION: Completion = Completion::Words(&["yes", "no"]);

    fn from_value(value: &Value) -> Result<Self> {
        Ok(spelling(value)?.parse()?)
    }
}

/// The two sides of `NAME=VALUE`, of which the second may be empty.
pub fn split_pair(value: &Value, form: &str, example: &str) -> Result<(String, String)> {
    let pair = spelling(value)?;
    let (name, value) = pair.split_once('=').ok_or_else(|| {
        let error = Error::new(format!("expected {form}, found {}", text::quoted(&pair)));
        error.help(format!("write it like {example}"))
    })?;
    Ok((name.parse::<Label>()?.to_string(), value.trim().into()))
}

fn item_names(state: &State) -> Vec<String> {
    state.inventory.everything().iter().map(|(_, item)| item.name.to_string()).collect()
}

fn legal(state: &State, is_wanted: fn(&Move) -> bool) -> Vec<String> {
    let moves = state.game().into_iter().flat_map(|game| game.position().legal());
    moves.filter(is_wanted).map(|choice| choice.to_string()).collect()
}

/// One value, or a list of them.
struct Several<T>(Vec<T>);

/// All the remaining arguments, whether given as words or as lists; `None` if there are none.
pub fn several<T: Argument>(
    name: &'static str,
    at_least: usize,
) -> impl Parameters<Values = Option<Vec<T>>> {
    rest::<Several<T>>(name, at_least).map(|given| {
        if given.is_empty() {
            return None;
        }
        Some(given.into_iter().flat_map(|Several(values)| values).collect())
    })
}

impl<T: Argument> Argument for Several<T> {
    const EXPECTING: Expecting = T::EXPECTING;
    const COMPLETION: Completion = T::COMPLETION;

    fn from_value(value: &Value) -> Result<Self> {
        let values =
            if let Value::List(list) = value { list.items() } else { std::slice::from_ref(value) };
        values.iter().map(T::from_value).collect::<Result<_>>().map(Self)
    }
}

/// A list, or one word with commas.
pub fn comma_list(value: &Value) -> Result<Vec<String>> {
    match value {
        Value::List(_) => Several::from_value(value).map(|several| several.0),
        word => Ok(spelling(word)?.split(',').map(|part| part.trim().into()).collect()),
    }
}

/// The names for the columns of a file.
struct Headers(Vec<String>);

impl Argument for Headers {
    fn from_value(value: &Value) -> Result<Self> {
        comma_list(value).map(Self)
    }
}

/// A value, or `""` or `nothing` for none.
pub struct Clearable<T>(pub Option<T>);

impl<T: Argument> Argument for Clearable<T> {
    const COMPLETION: Completion = T::COMPLETION;

    fn from_value(value: &Value) -> Result<Self> {
        if value.is_nothing() || matches!(spelling(value)?.as_ref(), "" | "nothing") {
            return Ok(Self(None));
        }
        Ok(Self(Some(T::from_value(value)?)))
    }
}

impl Choice for Order {
    const WORDS: &[&str] = &["dmy", "mdy"];
    const MEANINGS: &[Self] = &[Self::DayFirst, Self::MonthFirst];
}

impl Choice for Mark {
    const WORDS: &[&str] = &["point", "comma"];
    const MEANINGS: &[Self] = &[Self::Point, Self::Comma];
}

struct Separator(u8);

impl Argument for Separator {
    const EXPECTING: Expecting = Expecting::Choice;
    const COMPLETION: Completion = Completion::Words(&["comma", "semicolon", "tab", "pipe"]);

    fn from_value(value: &Value) -> Result<Self> {
        match spelling(value)?.as_ref() {
            "comma" | "," => Ok(Self(b',')),
            "semicolon" | ";" => Ok(Self(b';')),
            "tab" | "\t" => Ok(Self(b'\t')),
            "pipe" | "|" => Ok(Self(b'|')),
            _ => Err(Error::new("the separator must be comma, semicolon, tab or pipe")),
        }
    }
}

/// For a file that is about to be written.
pub fn refuse_store(oddlot: &Session, file: &Located<PathBuf>) -> Result<()> {
    if oddlot.is_stored_at(file) {
        return Err(file.blame(
            Error::new("this file is the store, or is kept with it").help("choose another name"),
        ));
    }
    Ok(())
}

/// The kind of file to write, which must not be the store.
pub fn export_kind(oddlot: &Session, file: &Located<PathBuf>) -> Result<FileKind> {
    refuse_store(oddlot, file)?;
    FileKind::of(file).map_err(|error| file.blame(error))
}

/// The flags of every command that reads a table from a file.
pub fn read_options() -> impl Parameters<Values = ReadOptions> {
    let flags = (
        flag::<Headers>("--columns", "A,B,…"),
        flag::<Order>("--dates", "dmy|mdy"),
        flag::<Mark>("--decimal", "point|comma"),
        flag::<String>("--sheet", "NAME"),
        flag::<Separator>("--separator", "S"),
        flag::<String>("--encoding", "E"),
    );
    flags.map(|(columns, dates, decimal, sheet, separator, encoding)| ReadOptions {
        columns: columns.map(|Headers(headers)| headers),
        conventions: Conventions { decimal, dates },
        sheet,
        separator: separator.map(|Separator(byte)| byte),
        encoding,
    })
}

/// What an import reads: a file, or rows that are piped in.
pub enum Input {
    File(PathBuf),
    Rows(Value),
}

impl Argument for Input {
    const EXPECTING: Expecting = Expecting::Path;

    fn from_value(value: &Value) -> Result<Self> {
        match value {
            Value::List(_) | Value::Record(_) => Ok(Self::Rows(value.clone())),
            name => PathBuf::from_value(name).map(Self::File),
        }
    }
}

impl Input {
    pub fn open(&self, options: &ReadOptions) -> Result<Source> {
        match self {
            Self::File(path) => Source::open(path, options),
            Self::Rows(rows) => Source::of_value(rows),
        }
    }
}

impl std::fmt::Display for Input {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::File(path) => path.display().fmt(f),
            Self::Rows(_) => f.write_str("the pipeline"),
        }
    }
}
