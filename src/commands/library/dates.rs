//! Commands on dates, which are text such as `2026-01-31`.

use super::Known;
use crate::commands::Date;
use crate::domain::lot::Day;
use crate::error::Error;
use crate::session::Command;
use crate::session::parameters::{Parameters, required};

pub fn commands() -> Vec<Command> {
    let date = |name| required::<Known<Date>>(name).map(|Known(date)| date).located();
    vec![
        Command::new("date today", "Today's date, or the one that --today gives")
            .example("(date today) > 2020-01-01", "true")
            .steady()
            .run(|oddlot| Ok(oddlot.today().to_string())),
        Command::new("date add", "The date some days later, or earlier if DAYS is negative")
            .example("date add 2026-01-31 30", "2026-03-02")
            .steady()
            .takes((date("DATE"), required::<Known<i64>>("DAYS").located()))
            .run(|oddlot, (date, days)| {
                let Some((day, count)) = date.day(oddlot)?.zip(days.0) else { return Ok(None) };
                let later = day.after(count).ok_or_else(|| {
                    let problem = format!("dates run from {} to {}", Day::FIRST, Day::LAST);
                    days.blame(Error::new(problem))
                })?;
                Ok(Some(later.to_string()))
            }),
        Command::new("date diff", "How many days TO is after FROM")
            .example("date diff 2026-01-31 2026-03-02", "30")
            .steady()
            .takes((date("FROM"), date("TO")))
            .run(|oddlot, (from, to)| {
                Ok(from.day(oddlot)?.zip(to.day(oddlot)?).map(|(from, to)| from.days_until(to)))
            }),
        Command::new("date month", "The month that a date is in")
            .example("date month 2026-01-31", "2026-01")
            .steady()
            .takes(date("DATE"))
            .run(|oddlot, date| Ok(date.day(oddlot)?.map(|day| day.month().to_string()))),
    ]
}
