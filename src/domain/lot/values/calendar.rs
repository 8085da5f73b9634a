//! Years, months and days.

use super::BadValue;
use jiff::civil::Date;
use std::{fmt, num::NonZeroI16, str::FromStr};

/// A model year.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Year(NonZeroI16);

impl Year {
    /// The year of the first car.
    pub const FIRST: i16 = 1886;

    pub fn get(self) -> i16 {
        self.0.get()
    }

    /// Refuses a model year more than two years after `today`. Stored years are never checked this
    /// way, since the computer that opens the store may have a wrong clock.
    pub fn possible_on(self, today: Day) -> Result<Self, BadValue> {
        let latest = today.0.year() + 2;
        if self.get() > latest {
            Err(BadValue::FutureYear { year: self.get(), latest })
        } else {
            Ok(self)
        }
    }
}

impl FromStr for Year {
    type Err = BadValue;

    fn from_str(text: &str) -> Result<Self, BadValue> {
        let year = text.trim().parse().ok().map(Self);
        let year = year.filter(|year| (Self::FIRST..=9999).contains(&year.get()));
        year.ok_or_else(|| BadValue::NotAYear { typed: text.into(), first: Self::FIRST })
    }
}

impl fmt::Display for Year {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A calendar day from 1900 on, which is where spreadsheets start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Day(Date);

impl Default for Day {
    fn default() -> Self {
        Self::FIRST
    }
}

impl Day {
    pub const FIRST: Self = Self(jiff::civil::date(1900, 1, 1));
    pub const LAST: Self = Self(Date::MAX);
    /// A stand-in for today, for code that only checks how a date is spelt.
    pub const SOME_RECENT: Self = Self(jiff::civil::date(2020, 1, 1));

    pub fn new(date: Date) -> Option<Self> {
        Some(Self(date)).filter(|&day| day >= Self::FIRST)
    }

    /// Today, by this computer's clock and time zone.
    pub fn today() -> Self {
        Self(jiff::ZonedDateTime::now().date())
    }

    pub fn date(self) -> Date {
        self.0
    }

    pub fn days_until(self, later: Self) -> i64 {
        self.0.duration_until(later.0).as_hours() / 24
    }

    /// The day that is `days` later, or earlier if `days` is negative. `None` if it is out of
    /// range.
    pub fn after(self, days: i64) -> Option<Self> {
        let duration = jiff::SignedDuration::from_secs(days.checked_mul(24 * 60 * 60)?);
        Self::new(self.0.checked_add(duration).ok()?)
    }

    /// `June 1, 2026`.
    pub fn in_words(self) -> String {
        self.0.strftime("%B %-d, %Y").to_string()
    }

    /// `None` for `FIRST`, which the books use for an unknown day.
    pub fn known(self) -> Option<Self> {
        (self > Self::FIRST).then_some(self)
    }

    pub fn month(self) -> Month {
        Month { year: self.0.year(), month: self.0.month() }
    }
}

impl FromStr for Day {
    type Err = BadValue;

    fn from_str(text: &str) -> Result<Self, BadValue> {
        let trimmed = text.trim();
        // jiff would also take a time of day, or a date without hyphens.
        let date = if trimmed.len() == "2026-01-15".len() { trimmed.parse().ok() } else { None };
        date.and_then(Self::new).ok_or_else(|| BadValue::NotADate(text.into()))
    }
}

impl fmt::Display for Day {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A calendar month, written `2026-01`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Month {
    year: i16,
    month: i8,
}

impl Month {
    pub fn first_day(self) -> Day {
        Day(jiff::civil::date(self.year, self.month, 1))
    }
}

impl FromStr for Month {
    type Err = BadValue;

    fn from_str(text: &str) -> Result<Self, BadValue> {
        let first = format!("{}-01", text.trim()).parse::<Day>();
        first.map(Day::month).map_err(|_| BadValue::NotAMonth(text.into()))
    }
}

impl fmt::Display for Month {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}-{:02}", self.year, self.month)
    }
}

/// A month, a quarter or a year.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    pub first: Month,
    pub last: Month,
}

impl Period {
    pub fn includes(self, day: Day) -> bool {
        (self.first..=self.last).contains(&day.month())
    }
}

impl FromStr for Period {
    type Err = BadValue;

    fn from_str(text: &str) -> Result<Self, BadValue> {
        let (year, part) = text.trim().split_once('-').unwrap_or((text.trim(), "year"));
        let (first, more) = match (part, part.strip_prefix(['Q', 'q']).map(str::parse::<i8>)) {
            ("year", _) => ("01".into(), 11),
            (_, Some(Ok(quarter @ 1..=4))) => (format!("{:02}", 3 * quarter - 2), 2),
            (month, _) => (month.to_owned(), 0),
        };
        let first: Month =
            format!("{year}-{first}").parse().map_err(|_| BadValue::NotAPeriod(text.into()))?;
        Ok(Self { first, last: Month { month: first.month + more, ..first } })
    }
}

impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Month { year, month } = self.last;
        match month - self.first.month {
            0 => self.last.fmt(f),
            2 => write!(f, "{year}-Q{}", month / 3),
            _ => year.fmt(f),
        }
    }
}
