//! Dates as values: a month, a day, or a day with a time and perhaps an offset from UTC.
//!
//! A date remembers which ISO spelling it had, and prints in that spelling again. So a date can
//! stand for its text anywhere, and a file that is read and written keeps its dates as they were.
//! Calendar arithmetic is left to jiff.

use ecow::EcoString;
use jiff::SignedDuration;
use jiff::civil::{self, DateTime, Time};
use jiff::tz::Offset;
use std::cmp::Ordering;
use std::fmt;

/// How precise a date is, from the coarsest to the finest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Grain {
    Month,
    Day,
    Time,
}

/// The derived equality distinguishes two spellings of one date. To ignore spelling, compare the
/// results of `key`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Date {
    /// The bit fields defined below. The fields from `YEAR` to `SECOND` are the highest, so two
    /// dates with the same offset compare as numbers.
    word: u64,
    nanoseconds: u32,
}

/// A field of `Date::word`: the position of its lowest bit, and its width in bits.
#[derive(Clone, Copy)]
struct BitField(u32, u32);

const YEAR: BitField = BitField(50, 14);
const MONTH: BitField = BitField(46, 4);
const DAY: BitField = BitField(41, 5);
const HOUR: BitField = BitField(36, 5);
const MINUTE: BitField = BitField(30, 6);
const SECOND: BitField = BitField(24, 6);
/// The absolute value of the offset, in minutes.
const OFFSET: BitField = BitField(13, 11);
const IS_BEHIND_UTC: BitField = BitField(12, 1);
const OFFSET_STYLE: BitField = BitField(8, 4);
/// The number of digits in the fraction of a second, or `NO_SECONDS` if the spelling omits seconds.
const PLACES: BitField = BitField(4, 4);
/// The character between the day and the time, as an index into `SEPARATORS`.
const SEPARATOR: BitField = BitField(2, 2);
const GRAIN: BitField = BitField(0, 2);

const NO_SECONDS: u64 = 15;
const SEPARATORS: [u8; 3] = *b" Tt";

// The values of `OFFSET_STYLE`.
const NO_OFFSET: u64 = 0;
const UPPER_Z: u64 = 1;
const LOWER_Z: u64 = 2;
const WITH_COLON: u64 = 3;
const WITHOUT_COLON: u64 = 4;
const HOURS_ONLY: u64 = 5;

/// Outside these years, `1234-05` is far more likely a part number than a month.
const YEARS_OF_MONTHS: std::ops::Range<i16> = 1800..2200;

impl Date {
    /// Reads `2026-01`, `2026-01-31`, `2026-01-31 08:00` or `2026-01-31T08:00:09.5-05:00`. The
    /// result prints exactly as `text`.
    #[inline]
    pub fn from_iso(text: &str) -> Option<Self> {
        if text.as_bytes().get(4) == Some(&b'-') { Self::parse(text.as_bytes()) } else { None }
    }

    fn parse(text: &[u8]) -> Option<Self> {
        let (year, month) = (digits(text.get(..4)?)? as i16, digits(text.get(5..7)?)? as i8);
        let (day, rest) = match &text[7..] {
            [] if YEARS_OF_MONTHS.contains(&year) => {
                return Some(
                    Self::of_day(civil::Date::new(year, month, 1).ok()?)?.at(Grain::Month),
                );
            }
            [b'-', tens, units, rest @ ..] => (digits(&[*tens, *units])? as i8, rest),
            _ => return None,
        };
        let day = civil::Date::new(year, month, day).ok()?;
        let Some((separator, rest)) = rest.split_first() else { return Self::of_day(day) };
        let separator = SEPARATORS.iter().position(|known| known == separator)?;
        let (time, places, rest) = clock(rest)?;
        let date = Self::of_time(day.to_datetime(time), None)?;
        let date = date.with(SEPARATOR, separator as u64).with(PLACES, places);
        let (style, hours, minutes) = match rest {
            [] => return Some(date),
            b"Z" => return Some(date.with(OFFSET_STYLE, UPPER_Z)),
            b"z" => return Some(date.with(OFFSET_STYLE, LOWER_Z)),
            [b'+' | b'-', _, _, b':', _, _] => (WITH_COLON, &rest[1..3], &rest[4..]),
            [b'+' | b'-', _, _, _, _] => (WITHOUT_COLON, &rest[1..3], &rest[3..]),
            [b'+' | b'-', _, _] => (HOURS_ONLY, &rest[1..], &rest[3..]),
            _ => return None,
        };
        let (hours, minutes) = (digits(hours)?, digits(minutes)?);
        let date = date.with(OFFSET_STYLE, style).with(IS_BEHIND_UTC, (rest[0] == b'-').into());
        (hours < 24 && minutes < 60).then(|| date.with(OFFSET, (60 * hours + minutes).into()))
    }

    /// Returns None for a day before the year 0, which cannot be spelt with four digits.
    pub fn of_day(day: civil::Date) -> Option<Self> {
        let date = Self { word: 0, nanoseconds: 0 }.with(YEAR, day.year().try_into().ok()?);
        let date = date.with(MONTH, day.month() as u64).with(DAY, day.day() as u64);
        Some(date.with(GRAIN, Grain::Day as u64))
    }

    /// Makes a day with a time. It is spelt like `2026-01-31 08:00:00`, or like
    /// `2026-01-31T08:00:00-05:00` if it has an offset.
    pub fn of_time(clock: DateTime, offset: Option<Offset>) -> Option<Self> {
        let nanoseconds = clock.subsec_nanosecond() as u32;
        let date = Self { nanoseconds, ..Self::of_day(clock.date())? }
            .with(HOUR, clock.hour() as u64)
            .with(MINUTE, clock.minute() as u64)
            .with(SECOND, clock.second() as u64)
            .with(PLACES, places_of(nanoseconds))
            .with(GRAIN, Grain::Time as u64);
        let Some(offset) = offset else { return Some(date) };
        // Before standard time zones, an offset could include seconds. Drop them from the offset
        // and adjust the clock, so that the instant stays the same.
        let (minutes, seconds) = (offset.seconds() / 60, offset.seconds() % 60);
        let date = match seconds {
            0 => date,
            _ => Self::of_time(
                clock.checked_sub(SignedDuration::from_secs(seconds.into())).ok()?,
                None,
            )?,
        };
        let date = date.with(OFFSET_STYLE, if minutes == 0 { UPPER_Z } else { WITH_COLON });
        let date = date.with(SEPARATOR, 1).with(IS_BEHIND_UTC, (minutes < 0).into());
        (minutes.abs() < 24 * 60).then(|| date.with(OFFSET, minutes.unsigned_abs().into()))
    }

    /// Moves the date to `clock`, keeping its offset and spelling. A month or a day keeps its grain
    /// if `clock` is the start of such a period, and otherwise becomes finer.
    pub fn moved_to(self, clock: DateTime) -> Option<Self> {
        let moved = Self::of_time(clock, None)?;
        if self.grain() != Grain::Time {
            let is_start = |grain| moved.at(grain).clock() == clock;
            let grain = [self.grain(), Grain::Day].into_iter().find(|&grain| is_start(grain));
            return Some(grain.map_or(moved, |grain| moved.at(grain)));
        }
        let places = match self.get(PLACES) {
            NO_SECONDS if clock.second() == 0 && moved.nanoseconds == 0 => NO_SECONDS,
            NO_SECONDS => moved.get(PLACES),
            places => places.max(moved.get(PLACES)),
        };
        let kept = [OFFSET, IS_BEHIND_UTC, OFFSET_STYLE, SEPARATOR].into_iter();
        Some(
            kept.fold(moved, |moved, field| moved.with(field, self.get(field)))
                .with(PLACES, places),
        )
    }

    fn get(self, BitField(lowest, bits): BitField) -> u64 {
        self.word >> lowest & ((1 << bits) - 1)
    }

    fn with(self, BitField(lowest, bits): BitField, value: u64) -> Self {
        Self { word: self.word & !(((1 << bits) - 1) << lowest) | value << lowest, ..self }
    }

    pub fn grain(self) -> Grain {
        [Grain::Month, Grain::Day, Grain::Time, Grain::Time][self.get(GRAIN) as usize]
    }

    /// Truncates the date to its month or its day, by its own clock. A date that is already that
    /// coarse is unchanged.
    pub fn at(self, grain: Grain) -> Self {
        if grain >= self.grain() {
            return self;
        }
        let day = Self { word: self.word >> DAY.0 << DAY.0, nanoseconds: 0 };
        if grain == Grain::Month { day.with(DAY, 1) } else { day }.with(GRAIN, grain as u64)
    }

    /// The local date and time, ignoring any offset. For a month or a day, this is its start.
    pub fn clock(self) -> DateTime {
        let [month, day, hour, minute, second] =
            [MONTH, DAY, HOUR, MINUTE, SECOND].map(|field| self.get(field) as i8);
        let year = self.get(YEAR) as i16;
        civil::datetime(year, month, day, hour, minute, second, self.nanoseconds as i32)
    }

    pub fn has_offset(self) -> bool {
        self.get(OFFSET_STYLE) != NO_OFFSET
    }

    /// The offset from UTC, or 0 if the date has none.
    fn offset_seconds(self) -> i32 {
        let seconds = 60 * self.get(OFFSET) as i32;
        if self.get(IS_BEHIND_UTC) == 1 { -seconds } else { seconds }
    }

    pub fn offset(self) -> Option<Offset> {
        Offset::from_seconds(self.offset_seconds()).ok().filter(|_| self.has_offset())
    }

    /// The time since 1970 began in UTC. A date without an offset is taken to be in UTC.
    pub fn since_epoch(self) -> SignedDuration {
        let on_clock = civil::date(1970, 1, 1).at(0, 0, 0, 0).duration_until(self.clock());
        on_clock - SignedDuration::from_secs(self.offset_seconds().into())
    }

    /// The canonical form that all equal dates share. It has one fixed spelling, and is in UTC if
    /// the date has an offset.
    pub fn key(self) -> Self {
        let in_utc = match self.offset_seconds() {
            0 => self,
            seconds => {
                let clock = self.clock().saturating_sub(SignedDuration::from_secs(seconds.into()));
                Self::of_time(clock, None).unwrap_or(self)
            }
        };
        let bare = Self { word: in_utc.word >> SECOND.0 << SECOND.0, ..self };
        let style = if self.has_offset() { UPPER_Z } else { NO_OFFSET };
        let places = if self.grain() == Grain::Time { 9 } else { 0 };
        bare.with(GRAIN, self.get(GRAIN)).with(OFFSET_STYLE, style).with(PLACES, places)
    }

    /// Orders two dates. Times with offsets compare as instants, and a month or a day is equal to
    /// any date that it contains. Returns None if both are times and only one has an offset.
    #[inline]
    pub fn compare(self, other: Self) -> Option<Ordering> {
        let reading = |date: Self| (date.word >> SECOND.0, date.nanoseconds);
        match self.grain().min(other.grain()) {
            Grain::Time if self.has_offset() != other.has_offset() => None,
            Grain::Time if self.offset_seconds() != other.offset_seconds() => {
                Some(self.since_epoch().cmp(&other.since_epoch()))
            }
            grain => Some(reading(self.at(grain)).cmp(&reading(other.at(grain)))),
        }
    }

    /// A sort key for a date that came from `key`. Earlier dates come first. If two dates start
    /// together, the coarser comes first.
    pub fn rank(self) -> (u64, u32, Grain, bool) {
        (self.word >> SECOND.0, self.nanoseconds, self.grain(), self.has_offset())
    }

    /// The whole date as one word, or None if it has a fraction of a second.
    pub(super) fn packed(self) -> Option<u64> {
        (self.nanoseconds == 0).then_some(self.word)
    }

    pub(super) fn unpacked(word: u64) -> Self {
        Self { word, nanoseconds: 0 }
    }

    /// Whether the time is spelt like `2026-01-31 08:00:00`: after a space, with seconds, and with
    /// no trailing zeros in any fraction.
    pub fn has_usual_clock(self) -> bool {
        self.get(SEPARATOR) == 0 && self.get(PLACES) == places_of(self.nanoseconds)
    }

    /// Whether the date's spelling is valid as an unquoted TOML date.
    pub fn fits_toml(self) -> bool {
        self.grain() != Grain::Month
            && self.get(PLACES) != NO_SECONDS
            && self.get(OFFSET_STYLE) <= WITH_COLON
    }

    pub fn text(self) -> EcoString {
        self.spelt(|text| text.into())
    }

    /// Calls `take` with the date's spelling. Writing the digits directly is several times faster
    /// than `write!`.
    pub fn spelt<T>(self, take: impl FnOnce(&str) -> T) -> T {
        let (mut bytes, mut length) = ([0; "2026-01-31T08:00:00.123456789+05:00".len()], 0);
        let mut put = |before: &[u8], mut number: u64, width: usize| {
            bytes[length..][..before.len()].copy_from_slice(before);
            length += before.len() + width;
            for digit in bytes[length - width..length].iter_mut().rev() {
                (*digit, number) = (b'0' + (number % 10) as u8, number / 10);
            }
        };
        put(b"", self.get(YEAR), 4);
        put(b"-", self.get(MONTH), 2);
        if self.grain() > Grain::Month {
            put(b"-", self.get(DAY), 2);
        }
        if self.grain() == Grain::Time {
            put(&[SEPARATORS[self.get(SEPARATOR) as usize]], self.get(HOUR), 2);
            put(b":", self.get(MINUTE), 2);
            let places = self.get(PLACES);
            if places != NO_SECONDS {
                put(b":", self.get(SECOND), 2);
            }
            if (1..=9).contains(&places) {
                put(
                    b".",
                    u64::from(self.nanoseconds) / 10_u64.pow(9 - places as u32),
                    places as usize,
                );
            }
            let sign = if self.get(IS_BEHIND_UTC) == 1 { b"-" } else { b"+" };
            match self.get(OFFSET_STYLE) {
                NO_OFFSET => {}
                UPPER_Z => put(b"Z", 0, 0),
                LOWER_Z => put(b"z", 0, 0),
                style => {
                    put(sign, self.get(OFFSET) / 60, 2);
                    if style != HOURS_ONLY {
                        put(if style == WITH_COLON { b":" } else { b"" }, self.get(OFFSET) % 60, 2);
                    }
                }
            }
        }
        take(str::from_utf8(&bytes[..length]).unwrap_or_default())
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.spelt(|text| f.write_str(text))
    }
}

impl fmt::Debug for Date {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Reads a time of day that is spelt like `09:05`, `09:05:00` or `09:05:00.5`.
#[inline]
pub fn time_from_iso(text: &str) -> Option<Time> {
    text.as_bytes().get(2).filter(|&&byte| byte == b':')?;
    clock(text.as_bytes()).filter(|(.., rest)| rest.is_empty()).map(|(time, ..)| time)
}

/// Parses the time at the start of `text`. Returns the time, its value for `PLACES`, and the rest
/// of the text.
fn clock(text: &[u8]) -> Option<(Time, u64, &[u8])> {
    let [_, _, b':', _, _, rest @ ..] = text else { return None };
    let (second, places, nanoseconds, rest) = match rest {
        [b':', _, _, b'.', after @ ..] => {
            let places = after.iter().take_while(|byte| byte.is_ascii_digit()).count();
            let fraction = digits(after.get(..places).filter(|_| (1..=9).contains(&places))?)?;
            (&rest[1..3], places as u64, fraction * 10_u32.pow(9 - places as u32), &after[places..])
        }
        [b':', _, _, after @ ..] => (&rest[1..3], 0, 0, after),
        _ => (&rest[..0], NO_SECONDS, 0, rest),
    };
    let (hour, minute) = (digits(&text[..2])? as i8, digits(&text[3..5])? as i8);
    Some((Time::new(hour, minute, digits(second)? as i8, nanoseconds as i32).ok()?, places, rest))
}

fn digits(text: &[u8]) -> Option<u32> {
    text.iter().try_fold(0, |number, byte| {
        byte.is_ascii_digit().then(|| 10 * number + u32::from(byte - b'0'))
    })
}

/// The fewest digits that show this fraction of a second.
fn places_of(nanoseconds: u32) -> u64 {
    (0..9).find(|places| nanoseconds.is_multiple_of(10_u32.pow(9 - places))).unwrap_or(9).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_prints_as_it_was_spelt() {
        let mut spellings = vec!["2026-01".to_owned(), "0001-02-03".into(), "2024-02-29".into()];
        for time in [" 08:00", "T23:59:59", "t00:00:00.000", "T01:02:03.123456789"] {
            for offset in ["", "Z", "z", "+00:00", "-00:00", "-05:00", "+0545", "+23"] {
                spellings.push(format!("9999-12-30{time}{offset}"));
            }
        }
        for spelling in spellings {
            assert_eq!(Date::from_iso(&spelling).map(Date::text).as_deref(), Some(&*spelling));
        }
    }

    #[test]
    fn what_is_not_in_the_calendar_is_no_date() {
        let times = [
            "24:00",
            "8:00",
            "08:00:60",
            "08:00:00.",
            "08:00:00.1234567890",
            "08:00+24:00",
            "08:00 ",
        ];
        let times = times.map(|time| format!("2026-01-31 {time}"));
        let days =
            ["2026-13", "1234-05", "2026-02-29", "2026-1-31", "2026-01-31x", "2026-01-é", "2026-"];
        for text in days.into_iter().chain(times.iter().map(String::as_str)) {
            assert_eq!(Date::from_iso(text), None, "{text}");
        }
    }
}
