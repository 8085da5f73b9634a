//! How a file writes its dates and numbers, where one cell alone does not show it.

use super::header::FeedHeader;
use crate::error::{Error, Result};
use crate::files::dates::{self, Order};
use crate::files::numbers::{self, Mark};
use crate::files::{Table, TableCell};
use crate::text;

#[derive(Clone, Copy)]
pub struct Conventions {
    pub order: Order,
    pub mark: Option<Mark>,
}

/// A decimal comma, if the file's other numbers show it and nothing else. A point they show
/// settles nothing: 8.990 among 8900.50 is still more likely thousands than $8.99.
pub fn decimal_mark(table: &Table, columns: &[usize]) -> Option<Mark> {
    if table.delimited().is_some_and(|file| !numbers::may_hold_thousands(file.text())) {
        return None;
    }
    let mut rows = table.rows();
    let mut shown = None;
    while let Some(row) = rows.next() {
        for &column in columns {
            let TableCell::Text(cell) = row.cell(column) else { continue };
            match numbers::read(cell, None).ok().and_then(|number| number.shows) {
                Some(Mark::Point) => return None,
                mark => shown = shown.or(mark),
            }
        }
    }
    shown
}

/// Day or month first, from the whole column.
pub fn date_order(table: &Table, header: &FeedHeader, column: usize) -> Result<Order> {
    let name = &header.names[column];
    let mut rows = table.rows();
    let mut shown: Option<(Order, String)> = None;
    let mut doubt = None;
    let undecided = |problem: String| {
        Error::new(format!("column `{name}` is ambiguous: {problem}"))
            .help("say which comes first, with --dates mdy (month) or --dates dmy (day)")
    };
    while let Some(row) = rows.next() {
        let cell = row.get(column);
        let readings = dates::read(cell);
        let place = || format!("{} on line {}", text::quoted(cell), row.line);
        match (readings.shows(), &shown) {
            _ if row.line < header.first_line => {}
            (Some(order), Some((other, first))) if order != *other => {
                return Err(undecided(format!(
                    "{first} and {} have day and month in opposite order",
                    place()
                )));
            }
            (Some(order), None) => shown = Some((order, place())),
            // Only countries that put the day first write dates with points.
            _ if readings.is_ambiguous() && !cell.contains('.') && doubt.is_none() => {
                doubt = Some(place())
            }
            _ => {}
        }
    }
    match (shown, doubt) {
        (Some((order, _)), _) => Ok(order),
        (None, Some(place)) => {
            Err(undecided(format!("{place} may have the day or the month first")))
        }
        (None, None) => Ok(Order::DayFirst),
    }
}
