//! Text that resembles numbers or dates, and must not pass for them.

use super::inference::{self, Cause, ColumnType, Conventions, Evidence, Obstacle};
use super::{Cell, ColumnView, Value};
use crate::error::{Error, Result};
use crate::text;
use crate::text::dates;
use crate::text::numbers::{Mark, Notation};
use std::cmp::Ordering;

/// A column of text whose alphabetical order is not the one that people see in it.
pub struct Resemblance {
    kind: ColumnType,
    obstacle: Option<Obstacle>,
}

impl Resemblance {
    pub fn of(column: ColumnView) -> Option<Self> {
        let Cell::Text(_) = column.iter().find(|cell| *cell != Cell::Nothing)? else { return None };
        let mut evidence = Evidence::new("row");
        let mut add = |row: usize, times: usize| match column.get(row) {
            Cell::Nothing => Some(()),
            Cell::Text(text) if !evidence.is_words() => {
                evidence.repeat(times, |evidence| evidence.add(text::trim(text), row + 1));
                Some(())
            }
            _ => None,
        };
        match column.repeats() {
            Some(repeats) => {
                let mut kinds = repeats.firsts.iter().zip(repeats.sizes());
                kinds.try_for_each(|(&row, times)| add(row as usize, times as usize))?
            }
            None => (0..column.len()).try_for_each(|row| add(row, 1))?,
        }
        // If `1,200` had been safe to read, its column would not be text.
        match evidence.judge(Conventions::default(), Conventions::default(), true) {
            (ColumnType::Text | ColumnType::Boolean, _) => None,
            (ColumnType::Date { .. }, None) if evidence.has_only_sortable_dates() => None,
            (kind, obstacle) => Some(Self { kind, obstacle }),
        }
    }

    /// What the cell is ordered by; nothing for a stray word.
    pub fn key(&self, cell: &Value) -> Value {
        let Value::Text(text) = cell else { return Value::Nothing };
        self.kind.read(text::trim(text)).unwrap_or_default()
    }

    /// Fails if the column is text for one of these causes.
    pub fn refuse(&self, causes: &[Cause], column: &str) -> Result<()> {
        match &self.obstacle {
            Some(obstacle) if causes.contains(&obstacle.cause) => Err(obstacle.error(column)),
            _ => Ok(()),
        }
    }

    /// Adds to an error about its cells why the column is text.
    pub fn explain(&self, error: Error, column: &str) -> Error {
        let Some(why) = self.obstacle.as_ref().map(|it| it.error(column)) else { return error };
        let cure = why.help.as_deref().unwrap_or_default();
        error.instead_help(format!("{}, so the column is text\n{cure}", why.message))
    }
}

/// `2026-01`, `2026-01-31` or `2026-01-31 08:00:00`.
pub(super) fn is_period(text: &str) -> bool {
    let bytes = text.as_bytes();
    matches!(
        bytes,
        [_, _, _, _, b'-', _, _]
            | [_, _, _, _, b'-', _, _, _, _, _]
            | [_, _, _, _, b'-', _, _, _, _, _, b' ' | b'T', _, _, b':', ..]
    ) && dates::sorts_as_date(text)
}

/// Two dates are compared at the coarser grain, so that any time of a day is equal to the day.
pub(super) fn compare_dates(a: &str, b: &str) -> Option<Ordering> {
    // Between the day and the time stands a space or a `T`.
    let pairs = a.bytes().zip(b.bytes()).enumerate().filter(|(at, _)| *at != 10);
    let order = || pairs.map(|(_, (a, b))| a.cmp(&b)).find(|order| order.is_ne());
    (is_period(a) && is_period(b)).then(|| order().unwrap_or(Ordering::Equal))
}

pub(super) fn is_other_date(text: &str) -> bool {
    !is_period(text) && dates::read(text).is_some_and(|readings| !readings.is_loose)
}

fn is_quantity(text: &str) -> bool {
    inference::numeral(text).is_some_and(|numeral| numeral.notation != Notation::Digits)
}

fn cannot(verb: &str, a: &str, b: &str, cure: &str) -> Error {
    let [a, b] = [a, b].map(text::quoted);
    Error::new(format!("cannot {verb} the text {a} with the text {b}")).help(cure)
}

const AS_DATE: &str = "write a date like 2026-01-15; to settle those of a file, open it with --dates mdy or --dates dmy";
const AS_NUMBER: &str = "read text as a number with `number`";

/// Refuses `<` and its like where the alphabet would give the answer, in place of the calendar or
/// of size.
pub(super) fn check_order(a: &str, b: &str) -> Result<()> {
    let has_digit = |text: &str| text.bytes().any(|byte| byte.is_ascii_digit());
    let is_mismatched = |date, other| is_period(date) && !dates::sorts_as_date(other);
    let is_alike =
        || a.len() == b.len() && [a, b].iter().all(|it| it.bytes().all(|b| b.is_ascii_digit()));
    if let Some((date, other)) = [(a, b), (b, a)].into_iter().find(|(a, b)| is_mismatched(a, b)) {
        let other = text::quoted(other);
        Err(Error::new(format!("cannot compare the date {date} with {other}")).help(AS_DATE))
    } else if !has_digit(a) || !has_digit(b) || is_alike() {
        Ok(())
    } else if is_other_date(a) && is_other_date(b) {
        Err(cannot("compare", a, b, AS_DATE))
    } else if is_quantity(a) && is_quantity(b) {
        Err(cannot("compare", a, b, AS_NUMBER))
    } else {
        Ok(())
    }
}

/// Refuses `==` on one date in two spellings.
pub(super) fn check_equality(a: &str, b: &str) -> Result<()> {
    if (is_period(a) && is_other_date(b)) || (is_period(b) && is_other_date(a)) {
        return check_order(a, b);
    }
    Ok(())
}

/// Refuses to join two cells that were more likely meant to be added.
pub(super) fn check_sum(a: &str, b: &str) -> Result<()> {
    if is_quantity(a) && is_quantity(b) {
        let cure = format!("{AS_NUMBER}, or join it as in \"$(a)$(b)\"");
        return Err(cannot("add up", a, b, &cure));
    }
    Ok(())
}

/// A number is equal to text with its spelling, as a model may be called 500. The same number in
/// another spelling is an error.
pub(super) fn is_spelling(text: &str, number: &Value) -> Result<bool> {
    if is_period(text) && text.starts_with(&format!("{number}-")) {
        let cure = format!("for that year, write `>= {number}-01` and `<= {number}-12`");
        return Err(Error::new(format!("cannot compare the date {text} with the number {number}"))
            .help(cure));
    }
    let Some(numeral) = inference::numeral(text).filter(|it| it.notation != Notation::Digits)
    else {
        return Ok(false);
    };
    if ![Mark::Point, Mark::Comma].iter().any(|&mark| numeral.with(mark) == number.as_decimal()) {
        Ok(false)
    } else if *text == number.to_string() {
        Ok(true)
    } else {
        let problem =
            format!("cannot compare the text {} with the number {number}", text::quoted(text));
        Err(Error::new(problem).help(AS_NUMBER))
    }
}
