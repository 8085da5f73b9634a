//! Reads dates as people write them: `2024-01-15`, `8/29/2023 4:25 PM`, `29.08.2023`,
//! `Mon, 15 Jan 24`.

use jiff::SignedDuration;
use jiff::civil::{Date, Time};
use jiff::tz::Offset;
use smallvec::SmallVec;

/// Whether the day or the month comes first in a date such as 01/02/2024.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Order {
    #[serde(rename = "dmy")]
    DayFirst,
    #[serde(rename = "mdy")]
    MonthFirst,
}

/// A written date, read both day first and month first. At least one reading is a valid day.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Readings {
    day_first: Option<Date>,
    month_first: Option<Date>,
    /// The time as the writer's clock showed it, with no conversion between zones.
    pub time: Option<Time>,
    pub zone: Option<Zone>,
    /// Whether the year has two digits. Such a year is stored as 2000 to 2099.
    pub has_short_year: bool,
    /// Whether points separate the numbers. Only countries that put the day first write that way.
    pub is_dotted: bool,
    /// Whether the text counts as a date only where a date is expected, like `20240115` or
    /// `10.1.12`.
    pub is_loose: bool,
}

/// The time zone that follows a written time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zone {
    Offset(Offset),
    /// Letters such as `IST`, which stand for different offsets in different countries.
    Unknown,
}

/// Chooses the century for a two-digit year. The result lies between 80 years before `today` and 20
/// years after it.
pub fn in_likely_century(day: Date, today: Date) -> Option<Date> {
    let latest = (today.year() + 20, today.month(), today.day());
    let year = latest.0 - (latest.0 - day.year()).rem_euclid(100);
    let year = if (year, day.month(), day.day()) > latest { year - 100 } else { year };
    Date::new(year, day.month(), day.day()).ok()
}

impl Readings {
    fn of(date: Option<Date>) -> Self {
        Self {
            day_first: date,
            month_first: date,
            time: None,
            zone: None,
            has_short_year: false,
            is_dotted: false,
            is_loose: false,
        }
    }

    pub fn in_order(self, order: Order, today: Date) -> Option<Date> {
        let day = if order == Order::DayFirst { self.day_first } else { self.month_first }?;
        if self.has_short_year { in_likely_century(day, today) } else { Some(day) }
    }

    pub fn offset(self) -> Option<Offset> {
        if let Zone::Offset(offset) = self.zone? { Some(offset) } else { None }
    }

    /// The order of day and month, if only one order makes this a valid date.
    pub fn shows(self) -> Option<Order> {
        match (self.day_first, self.month_first) {
            (Some(_), None) => Some(Order::DayFirst),
            (None, Some(_)) => Some(Order::MonthFirst),
            _ => None,
        }
    }

    pub fn is_ambiguous(self) -> bool {
        self.day_first.zip(self.month_first).is_some_and(|(a, b)| a != b)
    }
}

/// Whether `text` follows the pattern of `2026-01-31` for as many characters as both have. Such a
/// text sorts correctly among dates in that form.
pub fn sorts_as_date(text: &str) -> bool {
    let fits = |(byte, shape): (u8, &u8)| {
        if *shape == b'-' { byte == b'-' } else { byte.is_ascii_digit() }
    };
    text.bytes().zip(b"0000-00-00").all(fits)
}

pub fn read(text: &str) -> Option<Readings> {
    if text.len() == 10 && sorts_as_date(text) {
        return civil(&text[..4], &text[5..7], &text[8..]).map(|date| Readings::of(Some(date)));
    }
    (6..=80).contains(&text.len()).then(|| with_any_time(text.trim()))?
}

fn with_any_time(text: &str) -> Option<Readings> {
    let Some(colon) = text.find(':') else { return day(text, None) };
    let (date, rest) = text.split_at(text[..colon].rfind([' ', 'T'])?);
    let (time, zone, year) = clock(rest[1..].split('(').next()?)?;
    Some(Readings { time: Some(time), zone, ..day(date.trim_end_matches(" at"), year)? })
}

/// Reads `9:05`, `17:30:00`, `9:05 AM` or `5pm`.
pub fn time_of_day(text: &str) -> Option<Time> {
    let is_possible =
        (3..=24).contains(&text.len()) && text.starts_with(|c: char| c.is_ascii_digit());
    match clock(Some(text).filter(|_| is_possible && text.contains([':', 'm', 'M']))?)? {
        (time, None, None) => Some(time),
        _ => None,
    }
}

/// Reads a time, and any zone and year that follow it.
fn clock(text: &str) -> Option<(Time, Option<Zone>, Option<&str>)> {
    let end = text.find(|c: char| !c.is_ascii_digit() && !":.,".contains(c)).unwrap_or(text.len());
    let (hour, minutes) =
        text[..end].split_once(':').map_or((&text[..end], None), |(h, m)| (h, Some(m)));
    let is_whole = minutes.is_none_or(|it| it.len() == 2 || it.get(2..3) == Some(":"));
    let mut hour = number(hour).filter(|_| is_whole && hour.len() <= 2)?;
    let (mut zone, mut year, mut has_half) = (None, None, false);
    for word in text[end..].split_whitespace() {
        let after_name = word.trim_start_matches(|c: char| c.is_ascii_uppercase());
        match &*word.to_ascii_lowercase().replace('.', "") {
            half @ ("am" | "pm") if hour <= 12 => {
                (hour, has_half) = (hour % 12 + 12 * i16::from(half == "pm"), true)
            }
            "am" | "pm" => {}
            _ if after_name.starts_with(['+', '-']) => {
                zone = Some(Zone::Offset(offset(after_name)?))
            }
            _ if word.len() == 4 && number(word).is_some() => year = Some(word),
            // A zone's name after an offset, as in `+0100 CET`, only repeats the offset.
            name @ ("z" | "utc" | "gmt") => zone = zone.or(Some(zone_named(name))),
            // German writes this word for "o'clock".
            "uhr" => {}
            name if after_name.is_empty() && word.len() <= 4 => {
                zone = zone.or(Some(zone_named(name)))
            }
            _ => return None,
        }
    }
    let minutes = minutes.or(has_half.then_some("00"))?;
    Some((ecow::eco_format!("{hour:02}:{minutes}").parse().ok()?, zone, year))
}

/// Reads `+05:30`, `-0800` or `+2`.
pub fn offset(text: &str) -> Option<Offset> {
    let digits = text.strip_prefix(['+', '-']).filter(|digits| digits.is_ascii())?;
    let whole = digits.split_at(if digits.len() > 2 { digits.len() - 2 } else { digits.len() });
    let (hours, minutes) = digits.split_once(':').unwrap_or(whole);
    let minutes = if minutes.is_empty() { 0 } else { number(minutes).filter(|it| *it < 60)? };
    let seconds = 60 * (60 * i32::from(number(hours).filter(|it| *it < 24)?) + i32::from(minutes));
    Offset::from_seconds(if text.starts_with('-') { -seconds } else { seconds }).ok()
}

/// The offset for a zone's abbreviation, in upper or lower case. The known abbreviations are those
/// of RFC 5322, and others that are common in only one place.
pub fn offset_named(name: &str) -> Option<Offset> {
    const HOURS: [(i8, &str); 17] = [
        (-10, "hst"),
        (-9, "akst"),
        (-8, "pst akdt"),
        (-7, "mst pdt"),
        (-6, "cst mdt"),
        (-5, "est cdt"),
        (-4, "edt"),
        (0, "z ut utc gmt wet"),
        (1, "cet mez bst west"),
        (2, "cest mesz eet sast"),
        (3, "eest msk"),
        (8, "hkt sgt awst"),
        (9, "jst kst"),
        (10, "aest"),
        (11, "aedt"),
        (12, "nzst"),
        (13, "nzdt"),
    ];
    let has_it =
        |(_, names): &&(i8, &str)| names.split(' ').any(|known| known.eq_ignore_ascii_case(name));
    HOURS.iter().find(has_it).map(|&(hours, _)| jiff::tz::offset(hours))
}

fn zone_named(name: &str) -> Zone {
    offset_named(name).map_or(Zone::Unknown, Zone::Offset)
}

/// Reads a month such as `Jan-26`, `Nov 2025` or `01/2026`, and returns its first day.
pub fn month(text: &str) -> Option<Readings> {
    let (month, year) =
        text.rsplit_once([' ', '-', '/']).filter(|_| (6..=15).contains(&text.len()))?;
    let month = month.trim_end_matches(['.', ',']);
    let is_named = number(month).is_none();
    // `May 26` is more likely a day. `5 2026` and `5-2026` are more likely reference numbers.
    let is_month = match text.as_bytes()[text.len() - year.len() - 1] {
        b' ' => is_named && year.len() == 4,
        b'-' => is_named || (month.len() == 2 && year.len() == 4),
        _ => is_named || year.len() == 4,
    };
    let first =
        civil(year, month, "1").filter(|first| is_month && (1800..2200).contains(&first.year()))?;
    Some(Readings { has_short_year: year.len() == 2, ..Readings::of(Some(first)) })
}

/// Reads a date without its time. `year` is given if the year was written after the time.
fn day(text: &str, year: Option<&str>) -> Option<Readings> {
    const WEEKDAYS: [&str; 7] =
        ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
    let parts = text.split(['/', '-', '.', ' ', ',']).filter(|part| !part.is_empty());
    let parts: SmallVec<[&str; 4]> =
        parts.filter(|part| named(&WEEKDAYS, part).is_none()).chain(year).take(4).collect();
    let separator = ['/', '-', '.'].into_iter().find(|&mark| text.matches(mark).count() >= 2);
    let readings = match parts[..] {
        [packed] if packed.len() == 8 && text.len() == 8 && packed.is_ascii() => {
            let date = civil(&packed[..4], &packed[4..6], &packed[6..]);
            Readings {
                is_loose: true,
                ..Readings::of(date.filter(|it| it.year() / 200 < 11 && it.year() >= 1900))
            }
        }
        [a, b, c] if number(a).and(number(b)).is_some() && separator.is_some() => match a.len() {
            4 => Readings::of(civil(a, b, c)),
            _ => Readings {
                day_first: civil(c, b, a),
                is_dotted: separator == Some('.'),
                is_loose: c.len() == 2
                    && separator != Some('/')
                    && (separator == Some('-') || a.len() + b.len() < 4),
                ..Readings::of(civil(c, a, b))
            },
        },
        [year, month, day]
            if year.len() == 4 && number(year).is_some() && number(month).is_none() =>
        {
            Readings::of(civil(year, month, day))
        }
        [day, month, year] | [month, day, year] if month_named(month).is_some() => {
            Readings::of(civil(year, month, day))
        }
        _ => return None,
    };
    let has_short_year = parts
        .iter()
        .all(|part| part.len() < 4 || number(&part[..part.floor_char_boundary(4)]).is_none());
    readings.day_first.or(readings.month_first).map(|_| Readings { has_short_year, ..readings })
}

fn number(part: &str) -> Option<i16> {
    part.parse().ok().filter(|_| !part.starts_with(['+', '-']))
}

fn civil(year: &str, month: &str, day: &str) -> Option<Date> {
    let year = match (year.len(), number(year)?) {
        (2, year) => 2000 + year,
        (4, year) => year,
        _ => return None,
    };
    let small = |part: &str| number(part).filter(|_| part.len() <= 2).map(|number| number as i8);
    let ordinal = || ["st", "nd", "rd", "th"].iter().find_map(|end| small(day.strip_suffix(end)?));
    Date::new(year, small(month).or_else(|| month_named(month))?, small(day).or_else(ordinal)?).ok()
}

pub fn month_named(word: &str) -> Option<i8> {
    const MONTHS: [&str; 12] = [
        "january",
        "february",
        "march",
        "april",
        "may",
        "june",
        "july",
        "august",
        "september",
        "october",
        "november",
        "december",
    ];
    named(&MONTHS, word).map(|index| index as i8 + 1)
}

/// The index of the name that starts with `word`, such as `Sept`. At least three letters are
/// needed.
fn named(names: &[&str], word: &str) -> Option<usize> {
    let is_it =
        |name: &&str| name.get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word));
    names.iter().position(is_it).filter(|_| word.len() >= 3)
}

/// Reads a spreadsheet's count of days, as found in a date cell that has lost its format.
pub fn from_serial(serial: &str) -> Option<Date> {
    let days = serial.parse().ok().filter(|days| (25_000..60_000).contains(days))?;
    let days = SignedDuration::from_hours(i64::saturating_mul(24, days));
    jiff::civil::date(1899, 12, 30).checked_add(days).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_are_read_in_the_only_order_that_fits() {
        for (cell, time) in [
            ("2023-08-29", ""),
            ("2023/8/29", ""),
            ("8/29/2023", ""),
            ("29. 8. 2023", ""),
            ("29-Aug-23", ""),
            ("2023-AUG-29", ""),
            ("Tuesday, August 29th, 2023", ""),
            ("20230829", ""),
            ("8/29/23 4:25 PM", "16:25:00"),
            ("Aug 29, 2023 at 12:05am", "00:05:00"),
            ("2023-08-29T16:25:00.5Z", "16:25:00.5"),
            ("Tue Aug 29 2023 09:30:00 GMT-0500 (Eastern Time)", "09:30:00"),
            ("Tue Aug 29 09:30:00 EST 2023", "09:30:00"),
        ] {
            let readings = read(cell).expect(cell);
            let date = readings.in_order(
                readings.shows().unwrap_or(Order::DayFirst),
                jiff::civil::date(2026, 6, 1),
            );
            assert_eq!(date, Some(jiff::civil::date(2023, 8, 29)), "{cell}");
            assert_eq!(readings.time.map(|time| time.to_string()).unwrap_or_default(), time);
        }
        assert_eq!(from_serial("45167"), Some(jiff::civil::date(2023, 8, 29)));
        assert!(read("01/02/2024").unwrap().is_ambiguous());
        assert!(!read("02/02/2024").unwrap().is_ambiguous());
    }

    #[test]
    fn what_only_resembles_a_date_is_none() {
        for cell in [
            "2/30/2024",
            "01 02 03",
            "1,2,2026",
            "Sepx 1 2026",
            "Maé 1 2026",
            "12:30:00",
            "2026-01-05 25:00",
            "2026-01-05 10:00 called back",
        ] {
            assert_eq!(read(cell), None, "{cell}");
        }
        assert!(["10.1.12", "20-12-34", "20240115"].iter().all(|it| read(it).unwrap().is_loose));
    }
}
