//! Dates as they are written in files: `2024-01-15`, `8/29/2023`, `29.08.2023`, `15-Jan-24`.

use ecow::eco_format;
use jiff::SignedDuration;
use jiff::civil::Date;

/// Which comes first in a date such as 01/02/2024.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    DayFirst,
    MonthFirst,
}

/// A cell read in each order; `None` where that gives no date.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Readings {
    day_first: Option<Date>,
    month_first: Option<Date>,
}

impl Readings {
    pub fn in_order(self, order: Order) -> Option<Date> {
        if order == Order::DayFirst { self.day_first } else { self.month_first }
    }

    /// The only order that makes this a date.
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

/// Any time of day after the date is ignored.
pub fn read(cell: &str) -> Readings {
    let before_time = cell.find(':').and_then(|colon| cell[..colon].rfind([' ', 'T']));
    let date = &cell[..before_time.unwrap_or(cell.len())];
    let parts: Vec<_> =
        date.split(['/', '-', '.', ' ', ',']).filter(|part| !part.is_empty()).take(4).collect();
    let either = |date| Readings { day_first: date, month_first: date };
    match parts[..] {
        [year, month, day] if year.len() == 4 && number(year).is_some() => {
            either(civil(year, month, day))
        }
        [a, b, year] if number(a).and(number(b)).is_some() => {
            Readings { day_first: civil(year, b, a), month_first: civil(year, a, b) }
        }
        [a, b, year] => {
            either(if number(a).is_some() { civil(year, b, a) } else { civil(year, a, b) })
        }
        [packed] if packed.len() == 8 && packed.is_ascii() => {
            either(civil(&packed[..4], &packed[4..6], &packed[6..]))
        }
        [serial] if serial.len() == 5 => either(from_serial(serial)),
        _ => Readings::default(),
    }
}

fn number(part: &str) -> Option<i16> {
    part.parse().ok().filter(|_| !part.starts_with('+'))
}

fn civil(year: &str, month: &str, day: &str) -> Option<Date> {
    let year = match (year.len(), number(year)?) {
        (2, year @ ..70) => 2000 + year,
        (2, year) => 1900 + year,
        (4, year) => year,
        _ => return None,
    };
    let month = match number(month) {
        Some(month) => month.try_into().ok()?,
        None => month_named(month)?,
    };
    Date::new(year, month, number(day)?.try_into().ok()?).ok()
}

/// From the first three or more letters of its English name, as in `Sept`.
fn month_named(word: &str) -> Option<i8> {
    let month = jiff::fmt::strtime::parse("%b", word.get(..3)?).ok()?.month()?;
    let name = eco_format!("{}", Date::new(2000, month, 1).ok()?.strftime("%B"));
    name.get(..word.len())?.eq_ignore_ascii_case(word).then_some(month)
}

/// A spreadsheet's count of days, from a cell that lost its format.
fn from_serial(serial: &str) -> Option<Date> {
    let days: i64 = serial.parse().ok()?;
    if !(25_000..60_000).contains(&days) {
        return None;
    }
    jiff::civil::date(1899, 12, 30).checked_add(SignedDuration::from_hours(24 * days)).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_are_read_in_the_only_order_that_fits() {
        for cell in [
            "2023-08-29",
            "2023/8/29",
            "8/29/2023",
            "8/29/23 4:25 PM",
            "29.08.2023",
            "29-Aug-23",
            "August 29, 2023",
            "2023-08-29T16:25:00Z",
            "20230829",
            "45167",
        ] {
            let readings = read(cell);
            let date = readings.in_order(readings.shows().unwrap_or(Order::DayFirst));
            assert_eq!(date, Some(jiff::civil::date(2023, 8, 29)), "{cell}");
        }
        assert!(read("01/02/2024").is_ambiguous());
        assert!(!read("02/02/2024").is_ambiguous());
        assert_eq!(read("2/30/2024"), Readings::default());
    }

    #[test]
    fn a_month_is_named_by_any_start_of_three_letters_or_more() {
        for word in ["sep", "Sept", "SEPTEM", "September"] {
            assert_eq!(month_named(word), Some(9), "{word}");
        }
        for word in ["se", "Sepx", "Septembers", "März", "Maé", ""] {
            assert_eq!(month_named(word), None, "{word}");
        }
    }
}
