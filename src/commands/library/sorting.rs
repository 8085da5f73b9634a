//! `sort`.

use super::column::{ColumnName, RowSet};
use crate::error::Result;
use crate::lang::value::cores;
use crate::lang::value::{Cell, Column, ColumnView, Resemblance, Value, inference::Cause, ops};
use crate::session::parameters::{Located, required, rest_located, switch};
use crate::session::{Command, Returns, Rows};
use crate::text;
use ecow::EcoString;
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
    name: EcoString,
    cells: Column,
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
    let mut rows: Vec<_> = (0..table.len() as u32).collect();
    // Each pass keeps the order of its ties, so the first key is sorted by last.
    for key in keys(table, words)?.iter().rev() {
        let is_descending = key.direction.map_or(is_reversed, |it| it == SortDirection::Descending);
        rows = key.sort(rows, is_descending)?;
    }
    table.list.take(rows)
}

fn keys(table: &RowSet, words: &[Located<ColumnName>]) -> Result<Vec<SortKey>> {
    let mut keys: Vec<SortKey> = Vec::new();
    for word in words {
        let undirected = keys.last_mut().filter(|key| key.direction.is_none());
        match (SortDirection::named(&word.0), undirected) {
            (Some(direction), Some(key)) => key.direction = Some(direction),
            // A plain list has no column, so there the direction stands alone.
            (Some(direction), None) if table.columns.is_none() && words.len() == 1 => {
                keys.push(SortKey {
                    name: "it".into(),
                    cells: table.items()?,
                    direction: Some(direction),
                });
            }
            (_, undirected) => {
                let typo =
                    undirected.and_then(|_| text::did_you_mean(&word.0, SortDirection::WORDS));
                let cells = table.given(word).map_err(|error| match &typo {
                    Some(typo) => error.more_help(typo),
                    None => error,
                })?;
                keys.push(SortKey { name: word.0.clone(), cells, direction: None });
            }
        }
    }
    if keys.is_empty() {
        keys.push(SortKey { name: "it".into(), cells: table.items()?, direction: None });
    }
    Ok(keys)
}

impl SortKey {
    /// Text that resembles numbers or dates goes in their order, and its stray words after them.
    fn sort(&self, rows: Vec<u32>, is_descending: bool) -> Result<Vec<u32>> {
        if let Some(nested) = self.cells.first_nested() {
            ops::compare(&nested, &nested)?;
        }
        let cells = self.cells.view();
        let Some(resemblance) = Resemblance::of(cells) else {
            return sorted(cells, rows, is_descending);
        };
        resemblance.refuse(&[Cause::Unsettled], &self.name)?;
        let keys = Column::of(self.cells.iter().map(|cell| resemblance.key(&cell)))?;
        let (words, others) =
            rows.into_iter().partition(|&row| keys.view().get(row as usize) == Cell::Nothing);
        Ok([sorted(keys.view(), others, is_descending)?, sorted(cells, words, is_descending)?]
            .concat())
    }
}

/// Ties keep their order, and unknown cells go last.
fn sorted(cells: ColumnView, mut rows: Vec<u32>, is_descending: bool) -> Result<Vec<u32>> {
    let cell = |row: u32| cells.get(row as usize);
    let unknown: Vec<_> = rows.extract_if(.., |row| cell(*row) == Cell::Nothing).collect();
    let ranks = match cells.repeats() {
        Some(repeats) => {
            let known = repeats.firsts.iter().copied().filter(|&row| cell(row) != Cell::Nothing);
            let firsts = by_value(cells, known.collect(), false)?;
            let mut ranks = vec![0; repeats.firsts.len()];
            for (rank, equal) in
                (0..).zip(firsts.chunk_by(|&a, &b| order(cell(a), cell(b)).is_eq()))
            {
                equal.iter().for_each(|&row| ranks[repeats.kinds[row as usize] as usize] = rank);
            }
            Some(cores::map(&repeats.kinds, |&kind| ranks[kind as usize]))
        }
        None => None,
    };
    let mut rows = match ranks {
        Some(ranks) => by_place(&rows, is_descending, |row| ranks[row as usize], None),
        None => by_value(cells, rows, is_descending)?,
    };
    rows.extend(unknown);
    Ok(rows)
}

/// Of known cells.
fn by_value(cells: ColumnView, rows: Vec<u32>, is_descending: bool) -> Result<Vec<u32>> {
    let Some(first) = rows.first().map(|&row| cells.get(row as usize)) else { return Ok(rows) };
    let mut shared = if let Cell::Text(text) = first {
        text.bytes().take_while(u8::is_ascii).count()
    } else {
        0
    };
    let mut is_exact = true;
    for cell in rows.iter().map(|&row| cells.get(row as usize)) {
        match (first, cell) {
            (Cell::Text(first), Cell::Text(text)) => {
                shared = first
                    .bytes()
                    .zip(text.bytes())
                    .take(shared)
                    .take_while(|(a, b)| a == b)
                    .count();
                is_exact = false;
            }
            (Cell::Int(_) | Cell::Decimal(_), Cell::Int(_) | Cell::Decimal(_)) => {
                is_exact &= exact_place(cell).is_some()
            }
            _ => _ = ops::compare(&cell.value(), &first.value())?,
        }
    }
    let place = |row: u32| rough_place(cells.get(row as usize), shared);
    Ok(by_place(&rows, is_descending, place, (!is_exact).then_some(cells)))
}

/// By a number for each row. Where that is the same, any `cells` decide.
fn by_place(
    rows: &[u32],
    is_descending: bool,
    place: impl Fn(u32) -> i64 + Sync,
    cells: Option<ColumnView>,
) -> Vec<u32> {
    let directed = |place: i64| if is_descending { !place } else { place };
    let mut entries = cores::tabulate(rows.len(), |at| (directed(place(rows[at])), at as u32));
    cores::sort(&mut entries);
    if let Some(cells) = cells {
        let cell = |entry: &(i64, u32)| cells.get(rows[entry.1 as usize] as usize);
        cores::runs(
            &mut entries,
            |a, b| a.0 == b.0,
            |run| {
                run.sort_by(|a, b| {
                    if is_descending { order(cell(b), cell(a)) } else { order(cell(a), cell(b)) }
                })
            },
        );
    }
    cores::map(&entries, |&(_, at)| rows[at as usize])
}

/// As `ops::compare` orders cells that can be compared.
fn order(a: Cell, b: Cell) -> Ordering {
    match (a, b) {
        (Cell::Text(a), Cell::Text(b)) => text::alphabetical(a, b).then_with(|| a.cmp(b)),
        _ => ops::compare(&a.value(), &b.value()).ok().flatten().unwrap_or(Ordering::Equal),
    }
}

const PLACES: u32 = 4;

/// A number in ten-thousandths, if it is a whole number of them that fits.
fn exact_place(cell: Cell) -> Option<i64> {
    match cell {
        Cell::Int(int) => int.checked_mul(10_i64.pow(PLACES)),
        Cell::Decimal(decimal) => i64::try_from(decimal.mantissa())
            .ok()?
            .checked_mul(10_i64.pow(PLACES.checked_sub(decimal.scale())?)),
        _ => None,
    }
}

/// A number that is never less for a later cell, and so settles most comparisons cheaply. All text
/// starts with the same `shared` bytes.
fn rough_place(cell: Cell, shared: usize) -> i64 {
    exact_place(cell).unwrap_or_else(|| match cell {
        Cell::Int(int) => int.saturating_mul(10_i64.pow(PLACES)),
        Cell::Decimal(decimal) => {
            let parts = decimal.mantissa() * 10_i128.pow(PLACES) / 10_i128.pow(decimal.scale());
            parts.clamp(i64::MIN.into(), i64::MAX.into()) as i64
        }
        Cell::Text(text) => text::alphabetical_start(&text[shared..]).cast_signed() ^ i64::MIN,
        Cell::Bool(truth) => truth.into(),
        Cell::Nothing | Cell::Nested(_) => 0,
    })
}
