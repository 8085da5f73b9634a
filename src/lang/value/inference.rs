//! The types that a column of a file may have, and how a cell is read under each. `Evidence` chooses the type.

use super::{Date, Grain, Value, number};
use crate::error::Error;
use crate::text;
use crate::text::dates::{self, Order};
use crate::text::numbers::{self, DecimalMark, Notation, Numeral};
use jiff::civil;

/// How a file writes what one cell alone does not show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Conventions {
    pub decimal: Option<DecimalMark>,
    pub dates: Option<Order>,
    /// The user's own habit, for a file that shows none.
    pub usual_dates: Option<Order>,
    /// It gives a year of two digits its century.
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
    /// A spreadsheet's count of days.
    Serial,
    Number(Option<DecimalMark>),
    /// Databases write days as midnights, so the cells are days unless one of them `has_time`.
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
    /// The word that `type` gives for its values.
    pub fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Boolean => "boolean",
            Self::Number(_) => "number",
            Self::Serial | Self::Date { .. } | Self::Month { .. } => "date",
            Self::Time => "time",
        }
    }

    /// None for a cell of another type.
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

    /// The value of a parsed cell in a column of dates.
    pub fn date_of(self, parsed: ParsedCell) -> Option<Date> {
        let Self::Date { order, has_time, today } = self else { return None };
        let date = match parsed {
            ParsedCell::Iso(date) => date,
            ParsedCell::Written(readings) => date(readings.in_order(order, today)?, readings)?,
            ParsedCell::Number(_) | ParsedCell::Other => return None,
        };
        // Times without offsets all have one spelling, and in a workbook midnight looks like a day.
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

/// What a cell was found to spell, so that it need not be parsed again to make its value.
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

/// The day, with any time and offset that were written with it.
pub fn date(day: civil::Date, readings: dates::Readings) -> Option<Date> {
    match readings.time {
        Some(time) => Date::of_time(day.to_datetime(time), readings.offset()),
        None => Date::of_day(day),
    }
}

/// Whether a cell among numbers, dates or booleans says that there is none.
pub fn is_unknown(cell: &str) -> bool {
    const WORDS: [&str; 11] =
        ["n/a", "na", "nan", "null", "#n/a", "#nv", "\\n", "n.a.", "n.a", "n/d", "k.a."];
    cell.len() <= 9
        && !cell.ends_with(|c: char| c.is_ascii_digit())
        && (WORDS.iter().any(|word| cell.eq_ignore_ascii_case(word))
            || cell.chars().all(|c| "-–—/?._ ".contains(c)))
}

/// A number, as long as it is not more likely a name.
pub fn numeral(cell: &str) -> Option<Numeral<'_>> {
    numbers::read(cell).filter(|numeral| numeral.is_number() && numeral.notation != Notation::Code)
}

/// The same, or a number with a unit such as `km`.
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
    /// Names the cell.
    pub problem: String,
    /// `COLUMN` in it stands for the column's name.
    pub cure: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// A cell such as `007`, which has its place among the numbers all the same.
    Spelling,
    /// A cell such as `call`.
    Stray,
    /// The cells have no one order.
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
