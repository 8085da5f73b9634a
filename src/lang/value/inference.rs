//! The types that a file's column may have, and how a cell is read under each type. `Evidence`
//! chooses the type.

use super::{Date, Grain, Value, number};
use crate::error::Error;
use crate::text;
use crate::text::dates::{self, Order};
use crate::text::numbers::{self, DecimalMark, Notation, Numeral};
use jiff::civil;

/// The conventions of a file that a single cell may not reveal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Conventions {
    pub decimal: Option<DecimalMark>,
    pub dates: Option<Order>,
    /// The user's usual order of day and month, for a file that proves neither order.
    pub usual_dates: Option<Order>,
    /// Decides the century of a two-digit year.
    pub today: civil::Date,
}

impl Conventions {
    pub fn or(self, other: Self) -> Self {
        Self { decimal: self.decimal.or(other.decimal), dates: self.dates.or(other.dates), ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColumnType {
    Text,
    Boolean,
    /// Dates written as a spreadsheet's count of days.
    Serial,
    Number(Option<DecimalMark>),
    /// Dates. Databases write a day as its midnight, so cells without an offset are read as days
    /// unless `has_time` says that some cell has another time.
    Date {
        order: Order,
        has_time: bool,
        today: civil::Date,
    },
    /// Months, like `2026-01` or `Jan-26`.
    Month {
        today: civil::Date,
    },
    /// Times of day.
    Time,
}

impl ColumnType {
    /// The name that the `type` command gives for values of this type.
    pub fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Boolean => "boolean",
            Self::Number(_) => "number",
            Self::Serial | Self::Date { .. } | Self::Month { .. } => "date",
            Self::Time => "time",
        }
    }

    /// Reads `cell` as this type. Returns None if the cell is not of this type.
    pub fn read(self, cell: &str) -> Option<Value> {
        Some(match self {
            Self::Text => cell.into(),
            Self::Serial => Date::of_day(dates::from_serial(cell)?)?.into(),
            Self::Boolean => boolean(cell)?.into(),
            Self::Number(mark) => number::unrounded(quantity(cell)?.value(mark)?),
            Self::Month { today } => {
                let written = || {
                    Some(
                        Date::of_day(dates::month(cell)?.in_order(Order::DayFirst, today)?)?
                            .at(Grain::Month),
                    )
                };
                Date::from_iso(cell).or_else(written)?.into()
            }
            Self::Time => dates::time_of_day(cell)?.into(),
            Self::Date { .. } => self.date_of(ParsedCell::date(cell))?.into(),
        })
    }

    /// Converts a parsed cell for this column of dates. Returns None if the cell is not a date, or
    /// if this type is not `Date`.
    pub fn date_of(self, parsed: ParsedCell) -> Option<Date> {
        let Self::Date { order, has_time, today } = self else { return None };
        let date = match parsed {
            ParsedCell::Iso(date) => date,
            ParsedCell::Written(readings) => date(readings.in_order(order, today)?, readings)?,
            ParsedCell::Number(_) | ParsedCell::Other => return None,
        };
        // Give all the times without offsets one spelling. That includes a plain day in a column of
        // times, because a workbook's midnight looks like a day.
        match date.grain() {
            Grain::Day if !has_time => Some(date),
            Grain::Month => Some(date),
            _ if date.has_offset() => Some(date),
            _ if !has_time => Some(date.at(Grain::Day)),
            Grain::Time if date.has_usual_clock() => Some(date),
            _ => Date::of_time(date.clock(), None),
        }
    }
}

/// The result of parsing a cell, kept so that making its value does not parse it again.
#[derive(Clone, Copy)]
pub enum ParsedCell<'a> {
    Number(Numeral<'a>),
    Iso(Date),
    Written(dates::Readings),
    Other,
}

impl<'a> ParsedCell<'a> {
    pub fn number(cell: &'a str) -> Self {
        quantity(cell).map_or(Self::Other, Self::Number)
    }

    fn date(cell: &str) -> Self {
        Date::from_iso(cell)
            .map(Self::Iso)
            .or_else(|| dates::read(cell).map(Self::Written))
            .unwrap_or(Self::Other)
    }
}

/// Combines `day` with any time and offset in `readings`.
pub fn date(day: civil::Date, readings: dates::Readings) -> Option<Date> {
    match readings.time {
        Some(time) => Date::of_time(day.to_datetime(time), readings.offset()),
        None => Date::of_day(day),
    }
}

/// Whether a cell such as `n/a` or `-` stands for a missing number, date or boolean.
pub fn is_unknown(cell: &str) -> bool {
    const WORDS: [&str; 11] =
        ["n/a", "na", "nan", "null", "#n/a", "#nv", "\\n", "n.a.", "n.a", "n/d", "k.a."];
    cell.len() <= 9
        && !cell.ends_with(|c: char| c.is_ascii_digit())
        && (WORDS.iter().any(|word| cell.eq_ignore_ascii_case(word))
            || cell.chars().all(|c| "-–—/?._ ".contains(c)))
}

/// Reads a number, unless the cell is more likely a name, such as `12E12`.
pub fn numeral(cell: &str) -> Option<Numeral<'_>> {
    numbers::read(cell).filter(|numeral| numeral.is_number() && numeral.notation != Notation::Code)
}

/// Like `numeral`, but also accepts a unit such as `km`.
pub fn quantity(cell: &str) -> Option<Numeral<'_>> {
    numbers::read(cell)
        .filter(|numeral| numeral.is_quantity() && numeral.notation != Notation::Code)
}

/// Whether a cell spells a month, a day or a time.
pub fn is_moment(cell: &str) -> bool {
    !matches!(ParsedCell::date(cell), ParsedCell::Other)
        || dates::month(cell).is_some()
        || dates::time_of_day(cell).is_some()
}

pub fn boolean(cell: &str) -> Option<bool> {
    let is = |word: &str| cell.eq_ignore_ascii_case(word);
    (is("true") || is("false")).then(|| is("true"))
}

/// Why a column is text, though it resembles something else.
#[derive(Clone, Debug, PartialEq)]
pub struct Obstacle {
    pub cause: Cause,
    /// A description of the problem, which quotes the cell at fault.
    pub problem: String,
    /// Advice for the user. The word `COLUMN` is replaced by the column's name.
    pub cure: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// A cell such as `007` would lose its spelling as a number, though it still sorts among the
    /// numbers.
    Spelling,
    /// A cell such as `call` is not of the column's type.
    Stray,
    /// The cells cannot be read in one agreed way, so they have no definite order.
    Unsettled,
    /// The file is not written as the user said.
    Contradiction,
}

impl Obstacle {
    pub fn error(&self, column: &str) -> Error {
        let problem = format!("column {}: {}", text::quoted(column), self.problem);
        Error::new(problem).help(self.cure.replace("COLUMN", &text::quote_column(column)))
    }
}
