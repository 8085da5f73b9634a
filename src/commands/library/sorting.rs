//! `sort`.

use super::column::{ColumnName, ColumnReader, RowSet};
use crate::error::Result;
use crate::lang::value::{Resemblance, Value, inference::Cause, ops};
use crate::session::parameters::{Located, required, rest_located, switch};
use crate::session::{Command, Returns, Rows};
use crate::text;
use std::cmp::Ordering;

#[derive(Clone, Copy, PartialEq)]
enum SortDirection {
    Ascending,
    Descending,
}

impl SortDirection {
    const WORDS: [&str; 2] = ["desc", "asc"];

    fn named(word: &str) -> Option<Self> {
        match word.to_ascii_lowercase().as_str() {
            "asc" => Some(Self::Ascending),
            "desc" => Some(Self::Descending),
            _ => None,
        }
    }
}

struct SortKey {
    cells: ColumnReader,
    direction: Option<SortDirection>,
}

pub fn command() -> Command {
    Command::new("sort", "Sort by columns, or a plain list by its items")
        .details(
            "`desc` after a column reverses that one, and --desc all. Later columns settle ties; rows that still \
             tie keep their order, and unknown cells go last.",
        )
        .example(
            "inv loot rope ruby ruby axe; inv show | sort count desc item | get item",
            "ruby\naxe\nrope",
        )
        .example("[1, 3, 2] | sort desc", "3\n2\n1")
        .returns(Returns::Derived)
        .takes((required::<Rows>("ROWS"), rest_located::<ColumnName>("COLUMN [desc]", 0), switch("--desc")))
        .compute(|(Rows(rows), words, is_reversed)| sort(&RowSet::new(rows), &words, is_reversed))
}

fn sort(table: &RowSet, words: &[Located<ColumnName>], is_reversed: bool) -> Result<Value> {
    let mut rows: Vec<&Value> = table.rows().iter().collect();
    // Each pass keeps the order of its ties, so the first key is sorted by last.
    for key in keys(table, words)?.iter_mut().rev() {
        key.direction = key.direction.or(is_reversed.then_some(SortDirection::Descending));
        let resemblance = key.cells.resemblance(table.rows());
        rows = sorted_by(key, resemblance, rows)?;
    }
    table.list.with_items(rows.into_iter().cloned())
}

fn keys(table: &RowSet, words: &[Located<ColumnName>]) -> Result<Vec<SortKey>> {
    let mut keys: Vec<SortKey> = Vec::new();
    for word in words {
        let undirected = keys.last_mut().filter(|key| key.direction.is_none());
        match (SortDirection::named(&word.0), undirected) {
            (Some(direction), Some(key)) => key.direction = Some(direction),
            // A plain list has no column, so there the direction stands alone.
            (Some(direction), None) if table.columns.is_none() && words.len() == 1 => {
                keys.push(SortKey { cells: table.items()?, direction: Some(direction) });
            }
            (_, undirected) => {
                let slip =
                    undirected.and_then(|_| text::did_you_mean(&word.0, SortDirection::WORDS));
                let cells = table.cells_of(word).map_err(|error| match &slip {
                    Some(slip) => error.more_help(slip),
                    None => error,
                })?;
                keys.push(SortKey { cells, direction: None });
            }
        }
    }
    if keys.is_empty() {
        keys.push(SortKey { cells: table.items()?, direction: None });
    }
    Ok(keys)
}

/// Text that resembles numbers or dates goes in their order, and its stray words after them.
fn sorted_by<'a>(
    key: &SortKey,
    resemblance: Option<Resemblance>,
    rows: Vec<&'a Value>,
) -> Result<Vec<&'a Value>> {
    if let Some(resemblance) = &resemblance {
        resemblance.refuse(&[Cause::Unsettled], key.cells.name())?;
    }
    let mut known: Vec<SortedRow> = Vec::with_capacity(rows.len());
    let mut words = Vec::new();
    let mut unknown = Vec::new();
    for row in rows {
        let own = key.cells.of(row);
        let cell = resemblance.as_ref().map_or_else(|| own.clone(), |it| it.key(own));
        if own.is_nothing() {
            unknown.push(row);
        } else if cell.is_nothing() {
            words.push(row);
        } else {
            // If every cell can be compared with the first, they can all be with each other.
            ops::compare(&cell, known.first().map_or(&cell, |first| &first.cell))?;
            known.push(SortedRow { rough: rough_place(&cell), cell, row });
        }
    }
    if !words.is_empty() {
        words = sorted_by(key, None, words)?;
    }
    match key.direction {
        Some(SortDirection::Descending) => known.sort_by(|a, b| b.order(a)),
        _ => known.sort_by(SortedRow::order),
    }
    Ok(known.into_iter().map(|entry| entry.row).chain(words).chain(unknown).collect())
}

struct SortedRow<'a> {
    rough: i64,
    cell: Value,
    row: &'a Value,
}

impl SortedRow<'_> {
    #[inline]
    fn order(&self, other: &Self) -> Ordering {
        if self.rough != other.rough {
            self.rough.cmp(&other.rough)
        } else if self.cell == other.cell {
            Ordering::Equal
        } else {
            ops::compare(&self.cell, &other.cell).ok().flatten().unwrap_or(Ordering::Equal)
        }
    }
}

/// A number that is never less for a later cell, and so settles most comparisons cheaply.
fn rough_place(cell: &Value) -> i64 {
    const PARTS: i64 = 10_000;
    match cell {
        Value::Int(int) => int.saturating_mul(PARTS),
        Value::Decimal(decimal) => {
            let parts = decimal.mantissa() * i128::from(PARTS) / 10_i128.pow(decimal.scale());
            parts.clamp(i64::MIN.into(), i64::MAX.into()) as i64
        }
        Value::Text(words) => (text::alphabetical_start(words) >> 1) as i64,
        _ => 0,
    }
}
