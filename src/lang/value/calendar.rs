//! Arithmetic, zones and patterns for dates and times of day.

use super::ops::Op;
use super::{Date, Grain, Value, equality};
use crate::error::{Error, Result};
use crate::text::{self, dates};
use jiff::civil::{self, DateTime, Time};
use jiff::fmt::strtime::{BrokenDownTime, Config, PosixCustom};
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};
use jiff::{SignedDuration, Span, Timestamp};
use rust_decimal::Decimal;

#[derive(Clone, Copy)]
pub enum Moment {
    Date(Date),
    Time(Time),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TimeUnit {
    Days,
    Months,
    Years,
    Hours,
    Minutes,
    Seconds,
}

/// Which instant to take for a time that a change of the clocks repeats or skips.
#[derive(Clone, Copy)]
pub enum Repeated {
    Earlier,
    Later,
}

impl From<Moment> for Value {
    fn from(moment: Moment) -> Self {
        match moment {
            Moment::Date(date) => date.into(),
            Moment::Time(time) => time.into(),
        }
    }
}

impl Moment {
    pub fn date(self) -> Result<Date> {
        match self {
            Self::Date(date) => Ok(date),
            Self::Time(time) => Err(Error::new(format!("the time {time} has no day"))
                .help("a time of day takes only --unit hours, minutes or seconds, and only beside another")),
        }
    }
}

impl TimeUnit {
    /// The length of the unit in seconds, or None for days, months and years.
    fn seconds(self) -> Option<i64> {
        match self {
            Self::Hours => Some(3600),
            Self::Minutes => Some(60),
            Self::Seconds => Some(1),
            Self::Days | Self::Months | Self::Years => None,
        }
    }

    /// Fails if `date` is a whole month and this unit is finer than a month, because any day of the
    /// month might be meant.
    fn check(self, date: Date) -> Result<()> {
        if date.grain() > Grain::Month || matches!(self, Self::Months | Self::Years) {
            return Ok(());
        }
        Err(Error::new(format!("{date} is a whole month, so it takes only --unit months or years"))
            .help(format!("for its first day, write {date}-01")))
    }
}

fn out_of_range() -> Error {
    Error::new("dates run from 0000-01-01 to 9999-12-31")
}

/// Moves `moment` by `count` units. Hours and minutes may have a fraction, as long as the total is
/// a whole number of seconds.
pub fn add_exactly(moment: Moment, count: Decimal, unit: TimeUnit) -> Result<Moment> {
    let (count, unit) = match unit.seconds() {
        Some(each) if !count.is_integer() => {
            (count.saturating_mul(each.into()).round_dp(9), TimeUnit::Seconds)
        }
        _ => (count, unit),
    };
    let whole = text::numbers::whole(count).ok_or_else(|| {
        Error::new("a date moves by whole days, months, years or seconds")
            .help("round the number, or use a smaller --unit")
    })?;
    add(moment, whole, unit)
}

/// Moves `moment` by `count` whole units. A time of day wraps round at midnight.
fn add(moment: Moment, count: i64, unit: TimeUnit) -> Result<Moment> {
    let seconds = unit.seconds().map(|each| SignedDuration::from_secs(count.saturating_mul(each)));
    if let (Moment::Time(time), Some(each)) = (moment, unit.seconds()) {
        return Ok(Moment::Time(
            time.wrapping_add(SignedDuration::from_secs(count % 86_400 * each)),
        ));
    }
    let date = moment.date()?;
    unit.check(date)?;
    let later = match seconds {
        // Adding a clock unit to a day gives a day with a time, even if that time is midnight.
        Some(seconds) => {
            date.clock().checked_add(seconds).ok().and_then(|clock| match date.grain() {
                Grain::Time => date.moved_to(clock),
                _ => Date::of_time(clock, None),
            })
        }
        None => on_calendar(date.clock(), count, unit).and_then(|clock| date.moved_to(clock)),
    };
    later.map(Moment::Date).ok_or_else(out_of_range)
}

fn on_calendar(clock: DateTime, count: i64, unit: TimeUnit) -> Option<DateTime> {
    let span = match unit {
        TimeUnit::Years => Span::new().try_years(count),
        TimeUnit::Months => Span::new().try_months(count),
        _ => Span::new().try_days(count),
    };
    clock.checked_add(span.ok()?).ok()
}

pub fn diff(from: Moment, to: Moment, unit: TimeUnit) -> Result<Value> {
    let in_unit = |passed: SignedDuration, each: i64| {
        let seconds = Decimal::from_i128_with_scale(passed.as_nanos(), 9).normalize();
        Op::Divide.apply(&seconds.into(), &each.into())
    };
    if let (Moment::Time(from), Moment::Time(to), Some(each)) = (from, to, unit.seconds()) {
        return in_unit(from.duration_until(to), each);
    }
    let (from, to) = (from.date()?, to.date()?);
    unit.check(from).and(unit.check(to))?;
    equality::compare_dates(from, to)?;
    if let Some(each) = unit.seconds() {
        let are_instants = from.has_offset() && to.has_offset();
        // A plain day starts at midnight on the other date's clock. Only in UTC is it certain that
        // the clock had the same offset then.
        if !are_instants && from.offset().or(to.offset()).is_some_and(|it| it != Offset::UTC) {
            let day = Value::from(Moment::Date(if from.has_offset() { to } else { from }));
            return Err(Error::new(format!(
                "the instant at which {day} began depends on the zone"
            ))
            .help(format!("say which, as in `(date zone {day} \"America/New_York\")`")));
        }
        let passed = if are_instants {
            to.since_epoch() - from.since_epoch()
        } else {
            from.clock().duration_until(to.clock())
        };
        return in_unit(passed, each);
    }
    let grain = from.grain().min(to.grain()).min(Grain::Day);
    let (from, to) = (from.at(grain).clock(), to.at(grain).clock());
    if unit == TimeUnit::Days {
        return Ok((from.duration_until(to).as_hours() / 24).into());
    }
    // Find the most whole months that `add` can move `from` without passing `to`.
    let months = 12 * i64::from(to.year() - from.year()) + i64::from(to.month() - from.month());
    let is_past = on_calendar(from, months, TimeUnit::Months)
        .is_some_and(|it| if from <= to { it > to } else { it < to });
    let months = months - i64::from(is_past) * months.signum();
    Ok(if unit == TimeUnit::Years { months / 12 } else { months }.into())
}

pub fn in_zone(date: Date, zone: &TimeZone, choice: Option<Repeated>) -> Result<Date> {
    let at = |instant: std::result::Result<Timestamp, jiff::Error>| {
        let instant = instant.map_err(|_| out_of_range())?;
        Date::of_time(zone.to_datetime(instant), Some(zone.to_offset(instant)))
            .ok_or_else(out_of_range)
    };
    if let Some(offset) = date.offset() {
        return at(offset.to_timestamp(date.clock()));
    }
    let readings = zone.to_ambiguous_timestamp(date.clock());
    let problem = match (readings.offset(), choice) {
        // The start of a day is its first instant, even where the clocks change at midnight.
        _ if date.grain() < Grain::Time => return at(readings.compatible()),
        (AmbiguousOffset::Unambiguous { .. }, _) | (_, Some(Repeated::Earlier)) => {
            return at(readings.earlier());
        }
        (_, Some(Repeated::Later)) => return at(readings.later()),
        (AmbiguousOffset::Gap { .. }, None) => "the clocks there skip it",
        (AmbiguousOffset::Fold { .. }, None) => "the clocks there show it twice",
    };
    let (earlier, later) = (at(readings.earlier())?, at(readings.later())?);
    Err(Error::new(format!(
        "{date} is not one instant in {}: {problem}",
        zone.iana_name().unwrap_or("that zone")
    ))
    .help(format!("add --ambiguous earlier for {earlier}, or --ambiguous later for {later}")))
}

pub fn format(moment: Moment, pattern: &str) -> Result<String> {
    let parts = match moment {
        Moment::Time(time) => BrokenDownTime::from(time),
        Moment::Date(date) => {
            let mut parts = BrokenDownTime::from(date.clock());
            parts.set_offset(date.offset());
            parts.set_timestamp(
                date.offset().unwrap_or(Offset::UTC).to_timestamp(date.clock()).ok(),
            );
            parts
        }
    };
    let config = Config::new().custom(PosixCustom::new());
    let text = parts.to_string_with_config(&config, pattern).map_err(|error| {
        let help = "the usual parts are %Y %m %d %H %M %S; %z needs an offset, which `date zone` gives; a date keeps no name of a zone for %Z";
        Error::new(format!("cannot write {} by this pattern: {error}", Value::from(moment))).help(help)
    })?;
    super::check_text(text.len())?;
    Ok(text)
}

/// Parses `typed` by a strftime `pattern`. The result is as precise as the pattern: a month, a day,
/// a day with a time, or a time of day. `today` gives a two-digit year its century.
pub fn parse(typed: &str, pattern: &str, today: civil::Date) -> Result<Moment> {
    let misfit = |error: jiff::Error| {
        Error::new(format!(
            "{} does not fit the pattern {}: {error}",
            text::quoted(typed),
            text::quoted(pattern)
        ))
        .help("a pattern is made of parts such as %d.%m.%Y and %H:%M:%S; if only some rows differ from it, add --default nothing")
    };
    // A final `Z` means UTC, whether the pattern ends in `%z` or in a literal `Z`.
    let (pattern, typed) = &match typed
        .strip_suffix('Z')
        .filter(|rest| rest.ends_with(|c: char| c.is_ascii_digit()))
    {
        Some(rest)
            if let Some(start) =
                ["%z", "%:z", "Z"].iter().find_map(|end| pattern.strip_suffix(end)) =>
        {
            (format!("{start}%z"), format!("{rest}+0000"))
        }
        _ => (pattern.into(), typed.into()),
    };
    if pattern == "%s" && typed.len() == 13 && typed.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(Error::new(format!("{typed} counts milliseconds, where %s takes seconds"))
            .help("divide it by 1000 and `floor` that first"));
    }
    let mut parts = BrokenDownTime::parse(pattern, typed).map_err(misfit)?;
    let has = |letters: &[char]| {
        let specifiers = pattern.replace("%%", "");
        specifiers
            .split('%')
            .skip(1)
            .any(|it| it.trim_start_matches(|c: char| !c.is_alphabetic()).starts_with(letters))
    };
    if has(&['I', 'l']) && parts.meridiem().is_none() {
        return Err(Error::new("the pattern has hours from 1 to 12, but no AM or PM")
            .help("add %p, or write %H for hours from 0 to 23"));
    } else if has(&['H', 'k', 'R', 'T'])
        && has(&['p', 'P'])
        && !has(&['I', 'l'])
        && BrokenDownTime::parse(
            pattern.replace("%H", "%I").replace("%R", "%I:%M").replace("%T", "%I:%M:%S"),
            typed,
        )
        .is_err()
    {
        return Err(Error::new(format!(
            "{} has an hour that does not go with AM or PM",
            text::quoted(typed)
        )));
    } else if let Some(instant) = parts.timestamp() {
        let fraction = SignedDuration::from_nanos(parts.subsec_nanosecond().unwrap_or(0).into());
        let instant = instant
            .checked_add(if typed.starts_with('-') { -fraction } else { fraction })
            .map_err(misfit)?;
        let offset = parts.offset().unwrap_or(Offset::UTC);
        return Date::of_time(offset.to_datetime(instant), Some(offset))
            .map(Moment::Date)
            .ok_or_else(out_of_range);
    } else if parts.hour().is_some()
        && parts.year().is_none()
        && parts.month().is_none()
        && parts.day().is_none()
        && parts.offset().is_none()
    {
        return parts.to_time().map(Moment::Time).map_err(misfit);
    }
    let is_month = parts.month().is_some() && parts.day().is_none() && parts.hour().is_none();
    if is_month {
        parts.set_day(Some(1)).map_err(misfit)?;
    }
    if let Some(year) = parts.year().filter(|_| has(&['y', 'D']) && !has(&['C'])) {
        let about = civil::Date::new(
            2000 + year % 100,
            parts.month().unwrap_or(1),
            parts.day().unwrap_or(1),
        );
        let day =
            dates::in_likely_century(about.map_err(misfit)?, today).ok_or_else(out_of_range)?;
        parts.set_year(Some(day.year())).map_err(misfit)?;
    } else if parts.year().is_some_and(|year| year < 100) && !typed.contains("00") {
        return Err(Error::new(format!(
            "the year of {} has fewer than four digits",
            text::quoted(typed)
        ))
        .help("write %y for a year of two digits"));
    }
    let day = parts.to_date().map_err(misfit)?;
    let date = match (parts.hour(), parts.offset()) {
        (None, None) => {
            Date::of_day(day).map(|date| if is_month { date.at(Grain::Month) } else { date })
        }
        (_, offset) => Date::of_time(parts.to_datetime().map_err(misfit)?, offset),
    };
    let date = date.ok_or_else(out_of_range)?;
    let Some(name) = parts.iana_time_zone() else { return Ok(Moment::Date(date)) };
    let zone = TimeZone::get(name)
        .map_err(|_| Error::new(format!("there is no time zone {}", text::quoted(name))))?;
    in_zone(date, &zone, None).map(Moment::Date).map_err(|error| {
        let cure =
            "parse it without the zone's name, and give that to `date zone` with --ambiguous";
        error.instead_help(cure.into())
    })
}
