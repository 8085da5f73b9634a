//! How the domains' types are read from arguments, and what Tab offers for them.

use crate::domain::dandelions::{Cell, Direction, Move};
use crate::domain::inventory::{Bag, Count, ItemName};
use crate::domain::lot::{
    Currency, Day, Label, Mileage, Months, Period, Rate, TypedMileage, Vin, Year, YesNo,
};
use crate::error::{Error, Result};
use crate::formats::delimited::{self, Quoting};
use crate::formats::{self, LineRange, ReadOptions, TableSource, write::FileKind};
use crate::lang::value::inference::Conventions;
use crate::lang::value::{self, Grain, Value};
use crate::session::Glossary;
use crate::session::parameters::switch;
use crate::session::parameters::{Located, Parameters, flag, rest};
use crate::session::{Argument, Choice, Completion, Expecting, Session, spelling};
use crate::state::State;
use crate::text;
use crate::text::dates::{self, Order};
use crate::text::numbers::DecimalMark;
use ecow::EcoString;
use rust_decimal::Decimal;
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
    Vin, Label, Mileage, TypedMileage, Months, Period, Move,
    Bag => |state, _| state.inventory.bags().iter().map(Bag::to_string).collect(),
    Cell => |state, _| legal(state, |choice| matches!(choice, Move::Plant(_))),
    Direction => |state, _| legal(state, |choice| matches!(choice, Move::Blow(_))),
}

impl Argument for ItemName {
    const COMPLETION: Completion = Completion::Live(|state, _| item_names(state));

    #[inline]
    fn from_value(value: &Value) -> Result<Self> {
        Ok(if let Value::Text(name) = value {
            name.try_into()?
        } else {
            spelling(value)?.parse()?
        })
    }
}

impl Argument for Year {
    fn from_value(value: &Value) -> Result<Self> {
        Ok(EcoString::from_value(value)?.parse()?)
    }
}

impl Argument for Count {
    #[inline]
    fn from_value(value: &Value) -> Result<Self> {
        Ok(if let Value::Int(int) = *value { Self::new(int)? } else { spelling(value)?.parse()? })
    }
}

/// A day as it was typed. Reading it may need the dealer's order of day and month.
#[derive(Clone)]
pub enum DayArgument {
    Plain(Day),
    Spelt(String),
}

impl Argument for DayArgument {
    fn from_value(value: &Value) -> Result<Self> {
        let typed = spelling(value)?;
        let is_iso = value::Date::from_iso(&typed).filter(|date| date.grain() == Grain::Time);
        if let Some(day) = typed.parse().ok().or_else(|| Day::new(is_iso?.clock().date())) {
            return Ok(Self::Plain(day));
        }
        let date = Self::Spelt(typed.into());
        // This only checks that the text is a date. The century makes no difference to that, so any
        // recent day can stand in for today.
        let day = |order| date.day(Some(order), Day::SOME_RECENT);
        day(Order::MonthFirst).or_else(|_| day(Order::DayFirst))?;
        Ok(date)
    }
}

impl DayArgument {
    /// Reads the day. Without an `order`, only an unambiguous spelling with a whole year is
    /// accepted, such as `1/13/2026`.
    pub fn day(&self, order: Option<Order>, today: Day) -> Result<Day> {
        const CURE: &str = "say how you write dates with `dealer set --dates mdy` or `dmy`";
        let typed = match self {
            Self::Plain(day) => return Ok(*day),
            Self::Spelt(typed) => typed,
        };
        let quoted = text::quoted(typed);
        let readings = dates::read(typed);
        let read = |order| Day::new(readings?.in_order(order, today.date())?);
        let has_century =
            typed.split(|c: char| !c.is_ascii_digit()).any(|digits| digits.len() >= 4);
        match (read(Order::MonthFirst), read(Order::DayFirst), order) {
            (None, None, _) => Ok(typed.parse()?),
            (.., Some(order)) => read(order).ok_or_else(|| {
                let first = if order == Order::DayFirst { "day" } else { "month" };
                Error::new(format!(
                    "{quoted} does not have the {first} first, as `dealer set --dates` says"
                ))
                .help("write it like 2026-01-15")
            }),
            (Some(one), Some(other), _) if one != other => {
                let error = Error::new(format!("{quoted} may have the month or the day first"));
                Err(error.help(format!("write {one} or {other}, or {CURE}")))
            }
            (Some(day), ..) | (_, Some(day), _) if has_century => Ok(day),
            _ => Err(Error::new(format!("{quoted} is not a date with its whole year"))
                .help(format!("write it like 2026-01-15, or {CURE}"))),
        }
    }
}

pub fn date(name: &'static str) -> impl Parameters<Values = Located<Option<DayArgument>>> {
    flag(name, "DATE").located()
}

impl Located<Option<DayArgument>> {
    pub fn day(&self, oddlot: &mut Session) -> Result<Option<Day>> {
        let Some(date) = &self.value else { return Ok(None) };
        let order = if let DayArgument::Plain(_) = date {
            None
        } else {
            oddlot.workspace.state()?.date_order()
        };
        let today = if let DayArgument::Plain(day) = date { *day } else { oddlot.today() };
        date.day(order, today).map(Some).map_err(|error| self.blame(error))
    }

    pub fn day_or_today(&self, oddlot: &mut Session) -> Result<Day> {
        Ok(self.day(oddlot)?.unwrap_or_else(|| oddlot.today()))
    }
}

/// A rate in percent. A rate above zero but below `TENTHS` tenths of a percent was most likely
/// meant as a fraction, so it is refused unless it is written with `%`.
#[derive(Clone, Copy)]
pub struct Percentage<const TENTHS: i64>(pub Rate);

pub type Percent = Percentage<10>;
/// A loan's annual rate. Its threshold is lower than that of `Percent`, because car makers do lend
/// at 0.9%.
pub type Apr = Percentage<4>;

impl<const TENTHS: i64> Argument for Percentage<TENTHS> {
    fn from_value(value: &Value) -> Result<Self> {
        let typed = spelling(value)?;
        let rate: Rate = typed.parse()?;
        if rate.percent().is_zero()
            || rate.percent() >= Decimal::new(TENTHS, 1)
            || typed.contains('%')
        {
            return Ok(Self(rate));
        }
        let likely = (rate.percent() * Decimal::ONE_HUNDRED).normalize();
        Err(Error::new(format!(
            "{rate} looks like a fraction, and a rate is in percent; did you mean {likely}?"
        ))
        .help(format!("if it is that small, write it with its sign, as \"{rate}%\"")))
    }
}

impl Argument for YesNo {
    const EXPECTING: Expecting = Expecting::Choice;
    const COMPLETION: Completion = Completion::Words(&["yes", "no"]);

    fn from_value(value: &Value) -> Result<Self> {
        Ok(spelling(value)?.parse()?)
    }
}

/// Splits `NAME=VALUE` into the name and the value. The value may be empty.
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

/// Takes all the remaining arguments, whether given as words or as lists. Gives `None` if there are
/// no such arguments.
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

/// Reads a list of names, given either as a list or as one word with commas.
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

/// An argument that is either a value, or `""` or `nothing` to clear the value.
pub struct Clearable<T>(pub Option<T>);

impl<T: Argument> Argument for Clearable<T> {
    const COMPLETION: Completion = T::COMPLETION;

    fn from_value(value: &Value) -> Result<Self> {
        let is_number = matches!(value, Value::Int(_));
        if value.is_nothing() || !is_number && matches!(spelling(value)?.as_ref(), "" | "nothing") {
            return Ok(Self(None));
        }
        Ok(Self(Some(T::from_value(value)?)))
    }

    fn currency(value: &Value) -> Option<Currency> {
        T::currency(value)
    }
}

impl Choice for Order {
    const WORDS: &[&str] = &["dmy", "mdy"];
    const MEANINGS: &[Self] = &[Self::DayFirst, Self::MonthFirst];
}

impl Choice for DecimalMark {
    const WORDS: &[&str] = &["point", "comma"];
    const MEANINGS: &[Self] = &[Self::Point, Self::Comma];
}

struct Separator(Option<u8>);

impl Argument for Separator {
    const EXPECTING: Expecting = Expecting::Choice;
    const COMPLETION: Completion =
        Completion::Words(&["comma", "semicolon", "tab", "pipe", "space", "none"]);

    fn from_value(value: &Value) -> Result<Self> {
        delimited::separator_named(&spelling(value)?).map(Self).ok_or_else(|| {
            Error::new("the separator must be comma, semicolon, tab, pipe, space, none, or one sign such as ':'")
        })
    }
}

impl Choice for Quoting {
    const WORDS: &[&str] = &Self::WORDS;
    const MEANINGS: &[Self] = &Self::ALL;
}

impl Argument for LineRange {
    fn from_value(value: &Value) -> Result<Self> {
        let lines = match value {
            // A computed range, as in `--rows (2..$last)`, arrives as a list of its numbers.
            Value::List(list) => match (list.get(0), list.get(list.len().saturating_sub(1))) {
                (Some(Value::Int(first)), Some(Value::Int(last)))
                    if last.abs_diff(first) as usize + 1 == list.len() =>
                {
                    Self::parse(&format!("{first}..{last}"))
                }
                _ => None,
            },
            other => Self::parse(&spelling(other)?),
        };
        lines.ok_or_else(|| {
            Error::new(format!("expected a line or a range of lines, not {}", value.describe()))
                .help("count from 1, and write 3, 3..9, or 3.. for the rest of the file")
        })
    }
}

/// Refuses to write over the store in use, even if that store's file does not exist yet. Any store
/// that does exist is also protected by `disk`, when the file is written.
pub fn refuse_store(oddlot: &Session, file: &Located<PathBuf>) -> Result<()> {
    if oddlot.is_stored_at(file) {
        return Err(file.blame(
            Error::new("this file is the store, or is kept with it").help("choose another name"),
        ));
    }
    Ok(())
}

/// The kind of file to export, judging by its name. Fails if the file is the store in use.
pub fn export_kind(oddlot: &Session, file: &Located<PathBuf>) -> Result<FileKind> {
    refuse_store(oddlot, file)?;
    FileKind::of(file).map_err(|error| file.blame(error))
}

/// The help for the flags of `read_options`.
pub const READ_FLAGS: Glossary = &[
    ("--header", "The line of the header, or its range of lines"),
    ("--no-header", "The file has no header, so name the columns column_1, column_2, …"),
    ("--columns", "Your own names for the columns"),
    ("--rows", "The lines that are data; `5..` runs to the end"),
    ("--keep-totals", "Keep the rows that look like totals"),
    ("--dates", "Whether 1/2/2026 has its day or its month first"),
    ("--decimal", "The decimal mark, which settles a number such as 1.200"),
    ("--sheet", "The sheet of a workbook, or the list in a JSON file"),
    ("--separator", "comma, semicolon, tab, pipe, space, none, or a character"),
    ("--quote", "How the cells are quoted"),
    ("--encoding", "The file's encoding, such as windows-1250"),
];

/// The flags of every command that reads a table from a file.
pub fn read_options() -> impl Parameters<Values = Result<ReadOptions>> {
    let layout = (
        flag::<LineRange>("--header", "N[..M]"),
        switch("--no-header"),
        flag::<Headers>("--columns", "A,B,…"),
        flag::<LineRange>("--rows", "N..M"),
        switch("--keep-totals"),
    );
    let cells =
        (flag::<Order>("--dates", "dmy|mdy"), flag::<DecimalMark>("--decimal", "point|comma"));
    let file = (
        flag::<String>("--sheet", "NAME"),
        flag::<Separator>("--separator", "S"),
        flag::<Quoting>("--quote", "double|backslash|single|none"),
        flag::<String>("--encoding", "E"),
    );
    (layout, cells, file).map(
        |(layout, (dates, decimal), (sheet, separator, quoting, encoding))| {
            let (header, has_no_header, columns, rows, keeps_totals) = layout;
            if header.is_some() && has_no_header {
                return Err(
                    Error::new("--header and --no-header contradict each other").help("keep one")
                );
            } else if let Some(lines) = header.filter(|lines| lines.last - lines.first >= 20) {
                return Err(Error::new(format!("--header {lines} has more than 20 lines"))
                    .help("give the lines of the body with --rows"));
            }
            Ok(ReadOptions {
                columns: columns.map(|Headers(headers)| headers),
                conventions: Conventions { decimal, dates, ..Conventions::default() },
                sheet,
                separator: separator.map(|Separator(byte)| byte),
                quoting,
                encoding,
                header: (has_no_header || header.is_some()).then_some(header),
                rows,
                keeps_totals,
            })
        },
    )
}

/// The input of an import: a file, or rows that are piped in.
pub enum ImportInput {
    File(PathBuf),
    Rows(Value),
}

impl Argument for ImportInput {
    const EXPECTING: Expecting = Expecting::Path;

    fn from_value(value: &Value) -> Result<Self> {
        match value {
            Value::List(_) | Value::Record(_) => Ok(Self::Rows(value.clone())),
            name => PathBuf::from_value(name).map(Self::File),
        }
    }
}

impl ImportInput {
    /// Describes how an importer with this `expectation` would read the table, for `--explain`.
    pub fn explain(
        &self,
        oddlot: &mut Session,
        options: &ReadOptions,
        expectation: formats::table::Expectation,
    ) -> Result<Value> {
        let source = self.open(options)?;
        let explained = oddlot.with_progress("Reading", |_, tick| {
            formats::table::TypedReader::expecting(source, options, expectation, tick)?
                .explain(tick)
        });
        explained.map_err(|error| error.context(format!("cannot read {self}")))
    }

    pub fn open(&self, options: &ReadOptions) -> Result<TableSource> {
        match self {
            Self::File(path) => {
                TableSource::new(formats::Input::open(path)?, &formats::ending(path), options)
                    .map_err(|error| {
                        error.context(format!(
                            "cannot read {}",
                            text::visible(&path.to_string_lossy())
                        ))
                    })
            }
            Self::Rows(rows) => TableSource::of_value(rows),
        }
    }
}

impl std::fmt::Display for ImportInput {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::File(path) => path.display().fmt(f),
            Self::Rows(_) => f.write_str("the pipeline"),
        }
    }
}
