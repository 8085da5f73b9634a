//! Commands on dates and times of day.

use super::Known;
use crate::commands::DayArgument;
use crate::error::{Error, Result};
use crate::lang::value::calendar::{self, Moment, Repeated, TimeUnit};
use crate::lang::value::{CellRef, Date, Grain, Value, inference};
use crate::session::parameters::{Located, Parameters, flag, optional, required};
use crate::session::{Argument, Choice, Command, Session, spelling};
use crate::text::dates::{self, Order};
use crate::text::{self};
use ecow::EcoString;
use jiff::tz::TimeZone;

impl Choice for TimeUnit {
    const WORDS: &[&str] = &["days", "months", "years", "hours", "minutes", "seconds"];
    const MEANINGS: &[Self] =
        &[Self::Days, Self::Months, Self::Years, Self::Hours, Self::Minutes, Self::Seconds];
}

impl Choice for Repeated {
    const WORDS: &[&str] = &["earlier", "later"];
    const MEANINGS: &[Self] = &[Self::Earlier, Self::Later];
}

/// A date or a time of day as an argument. Reading a date from text may need the dealer's order of
/// day and month.
enum TypedMoment {
    Plain(Moment),
    Spelt(DayArgument, dates::Readings),
}

impl Argument for TypedMoment {
    fn from_value(value: &Value) -> Result<Self> {
        match CellRef::of(value).map(CellRef::meant) {
            Some(CellRef::Date(date)) => return Ok(Self::Plain(Moment::Date(date))),
            Some(CellRef::Time(time)) => return Ok(Self::Plain(Moment::Time(time))),
            _ => {}
        }
        let typed = spelling(value)?;
        if let Some(time) = dates::time_of_day(&typed) {
            return Ok(Self::Plain(Moment::Time(time)));
        }
        let day = DayArgument::from_value(value)?;
        Ok(Self::Spelt(day, dates::read(&typed).ok_or_else(|| not_a_date(&typed))?))
    }
}

impl Located<Known<TypedMoment>> {
    fn moment(&self, oddlot: &mut Option<&mut Session>) -> Result<Option<Moment>> {
        let (day, readings) = match &self.value.0 {
            None => return Ok(None),
            Some(TypedMoment::Plain(moment)) => return Ok(Some(*moment)),
            Some(TypedMoment::Spelt(day, readings)) => (day, readings),
        };
        let oddlot = session(oddlot)?;
        let order = oddlot.workspace.state()?.date_order();
        let day = day.day(order, oddlot.today()).map_err(|error| self.blame(error))?;
        with_known_zone(day.date(), *readings).map_err(|error| self.blame(error))
    }

    fn date(&self, oddlot: &mut Option<&mut Session>) -> Result<Option<Date>> {
        self.moment(oddlot)?.map(Moment::date).transpose().map_err(|error| self.blame(error))
    }
}

/// The number of units by which a date is moved. It may have a fraction.
struct Steps(rust_decimal::Decimal);

impl Argument for Steps {
    fn from_value(value: &Value) -> Result<Self> {
        let with_fraction =
            || crate::lang::value::number::parse(&spelling(value).ok()?)?.as_decimal();
        i64::from_value(value)
            .map(Into::into)
            .or_else(|error| with_fraction().ok_or(error))
            .map(Self)
    }
}

/// Combines the day with the time and zone that were read. Fails if the text names a zone whose
/// offset is not known.
fn with_known_zone(day: jiff::civil::Date, readings: dates::Readings) -> Result<Option<Moment>> {
    if readings.zone == Some(dates::Zone::Unknown) {
        return Err(Error::new(
            "the letters after this time name no time zone whose offset is known",
        )
        .help(
            "put the offset from UTC in their place, as in `(replace $text \"IST\" \"+05:30\")`",
        ));
    }
    Ok(inference::date(day, readings).map(Moment::Date))
}

impl Argument for TimeZone {
    fn from_value(value: &Value) -> Result<Self> {
        let name = spelling(value)?;
        // Old names such as `EST` are in the database, but as zones that never change their clocks.
        // They are therefore refused.
        let is_abbreviation = name.len() == 3 && name.to_ascii_uppercase().ends_with("ST");
        match dates::offset(name.trim_start_matches("GMT").trim_start_matches("UTC")) {
            Some(offset) => Ok(Self::fixed(offset)),
            None => Self::get(&name).ok().filter(|_| !is_abbreviation).ok_or_else(|| {
                let known: Vec<_> = jiff::tz::db().available().map(|it| it.to_string()).collect();
                let is_city = |known: &&String| {
                    known
                        .rsplit('/')
                        .next()
                        .is_some_and(|city| city.eq_ignore_ascii_case(&name.replace(' ', "_")))
                };
                let city = known
                    .iter()
                    .filter(|it| it.contains('/'))
                    .find(is_city)
                    .map(|it| format!("did you mean `{it}`?"));
                Error::new(format!("there is no time zone {}", text::quoted(&name)))
                    .maybe_help(city.or_else(|| {
                        let is_place = |known: &&String| {
                            name.len() > 4 && known.contains('/') && !known.starts_with("Etc/")
                        };
                        text::did_you_mean(&name, known.iter().filter(is_place))
                    }))
                    .help("name one like America/New_York or UTC, or give an offset like +05:30")
            }),
        }
    }
}

pub fn commands() -> Vec<Command> {
    let date = |name| required::<Known<TypedMoment>>(name).located();
    let unit = || flag::<TimeUnit>("--unit", "U").map(|unit| unit.unwrap_or(TimeUnit::Days));
    vec![
        Command::new("date today", "Today's date, or the one that --today gives")
            .example("(date today) > 2020-01-01", "true")
            .steady()
            .run(|oddlot| Ok(oddlot.today())),
        Command::new("date add", "The date some days later, or earlier if N is negative")
            .details(
                "A time keeps its time of day and its offset. If the new month lacks the day, the \
                 result is that month's last day.",
            )
            .explains(&[
                ("--unit", "days (the default), months, years, hours, minutes or seconds"),
            ])
            .example("date add 2026-01-31 30", "2026-03-02")
            .example("date add 2026-01-31T08:00:00Z 1 --unit months", "2026-02-28T08:00:00Z")
            .steady()
            .takes((date("DATE"), required::<Known<Steps>>("N").located(), unit()))
            .compute_or_run(|mut oddlot, (date, count, unit)| {
                let both = date.moment(&mut oddlot)?.zip(count.0.as_ref());
                both.map(|(moment, n)| calendar::add_exactly(moment, n.0, unit)).transpose().map_err(|error| count.blame(error))
            }),
        Command::new("date diff", "How many days TO is after FROM")
            .details(
                "Days, whole months and whole years are counted on the calendar, without the \
                 times of day. Hours, minutes and seconds are the time that passed, with any \
                 fraction.",
            )
            .explains(&[
                ("--unit", "days (the default), months, years, hours, minutes or seconds"),
            ])
            .example("date diff 2026-01-31 2026-03-02", "30")
            .example("date diff 2026-11-01T01:30:00-04:00 2026-11-01T01:00:00-05:00 --unit hours", "0.5")
            .steady()
            .takes((date("FROM"), date("TO"), unit()))
            .compute_or_run(|mut oddlot, (from, to, unit)| {
                from.moment(&mut oddlot)?.zip(to.moment(&mut oddlot)?).map(|(from, to)| calendar::diff(from, to, unit)).transpose()
            }),
        Command::new("date month", "The month that a date is in")
            .example("date month 2026-01-31", "2026-01")
            .steady()
            .takes(date("DATE"))
            .compute_or_run(|mut oddlot, date| Ok(date.date(&mut oddlot)?.map(|date| date.at(Grain::Month)))),
        Command::new("date zone", "The same instant in a time zone, such as UTC or America/New_York")
            .details(
                "A time without an offset is taken to be that zone's clock time, and a day stands \
                 for its start in that zone. When the clocks change, a clock time may come twice \
                 or not at all, which is an error.",
            )
            .explains(&[
                ("--ambiguous", "Choose the instant for a clock time that comes twice or never"),
            ])
            .example("date zone 2026-05-01T23:30:00-05:00 UTC", "2026-05-02T04:30:00Z")
            .example("date zone '2026-05-01 09:00' +02:00", "2026-05-01T09:00:00+02:00")
            .steady()
            .takes((date("DATE"), required::<TimeZone>("ZONE"), flag::<Repeated>("--ambiguous", "earlier|later")))
            .compute_or_run(|mut oddlot, (date, zone, choice)| {
                let zoned = date.date(&mut oddlot)?.map(|date| calendar::in_zone(date, &zone, choice));
                zoned.transpose().map_err(|error| date.blame(error))
            }),
        Command::new("date format", "A date or a time of day as text, by a pattern of strftime")
            .details("`%s` gives the seconds since 1970, and takes a date without an offset to be in UTC.")
            .example("date format 2026-01-31 '%a %-d %b %Y'", "Sat 31 Jan 2026")
            .steady()
            .takes((date("DATE"), required::<EcoString>("PATTERN").located()))
            .compute_or_run(|mut oddlot, (date, pattern)| {
                let text = date.moment(&mut oddlot)?.map(|moment| calendar::format(moment, &pattern));
                text.transpose().map_err(|error| pattern.blame(error))
            }),
        Command::new("date parse", "Read text as a date or a time of day, by a pattern of strftime")
            .details(
                "`%s` reads the seconds since 1970, as a time in UTC. Without a PATTERN, it reads \
                 the dates that `open` reads.",
            )
            .explains(&[
                ("--dates", "Whether 1/2/2026 has its day or its month first"),
                ("--default", "The value to give for text that does not fit"),
            ])
            .example("date parse 31.01.2026 %d.%m.%Y", "2026-01-31")
            .example("date parse 1769846400 %s", "2026-01-31T08:00:00Z")
            .steady()
            .takes((
                required::<Known<EcoString>>("TEXT").located(),
                optional::<EcoString>("PATTERN"),
                flag::<Order>("--dates", "dmy|mdy"),
                flag::<Value>("--default", "X"),
            ))
            .compute_or_run(|mut oddlot, (given, pattern, order, default)| {
                let Some(typed) = &given.0 else { return Ok(default.unwrap_or_default()) };
                let read = match pattern {
                    Some(pattern) => calendar::parse(typed.trim(), &pattern, today(&mut oddlot, pattern.contains(['y', 'D']))?),
                    None => read(&mut oddlot, typed.trim(), order).map_err(|error| given.blame(error))?.ok_or_else(|| not_a_date(typed)),
                };
                read.map(Value::from).or_else(|error| default.ok_or_else(|| given.blame(error)))
            }),
    ]
}

/// Reads a date or a time of day without a pattern. Gives `None` if the text is neither. Fails if
/// the order of day and month matters and is unknown.
fn read(
    oddlot: &mut Option<&mut Session>,
    typed: &str,
    order: Option<Order>,
) -> Result<Option<Moment>> {
    if let Some(moment) = Date::from_iso(typed)
        .map(Moment::Date)
        .or_else(|| dates::time_of_day(typed).map(Moment::Time))
    {
        return Ok(Some(moment));
    }
    let Some(readings) = dates::read(typed) else { return Ok(None) };
    let order = match order.or(readings.shows()) {
        Some(order) => order,
        None if !readings.is_ambiguous() || readings.is_dotted => Order::DayFirst,
        None => session(oddlot)?.workspace.state()?.date_order().ok_or_else(|| {
            Error::new(format!("{} may have the month or the day first", text::quoted(typed)))
                .help("say which with --dates mdy or --dates dmy")
        })?,
    };
    let day =
        readings.in_order(order, today(oddlot, readings.has_short_year)?).ok_or_else(|| {
            Error::new(format!(
                "{} has day and month in another order than --dates says",
                text::quoted(typed)
            ))
        })?;
    with_known_zone(day, readings)
}

/// The session, or an error on a worker thread, which has no session. The user never sees that
/// error, because the rows are then handled by the thread that has the session.
fn session<'s>(oddlot: &'s mut Option<&mut Session>) -> Result<&'s mut Session> {
    oddlot.as_deref_mut().ok_or_else(|| Error::new("this date needs the session"))
}

/// Today's date, which is needed only to read a year of two digits. Unless `is_needed` is set, this
/// gives a placeholder, so that no session is required.
fn today(oddlot: &mut Option<&mut Session>, is_needed: bool) -> Result<jiff::civil::Date> {
    if is_needed { Ok(session(oddlot)?.today().date()) } else { Ok(jiff::civil::Date::default()) }
}

fn not_a_date(typed: &str) -> Error {
    Error::new(format!("{} is not a date", text::quoted(typed)))
        .help("give its PATTERN, as in `date parse 31.01.26 %d.%m.%y`")
}
