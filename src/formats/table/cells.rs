//! Reads one column of a batch: gathers evidence of its type, and turns its cells into values.

use crate::formats::batch::{Batch, BatchRow, CellSpan};
use crate::formats::{CellKind, RawCell};
use crate::lang::value::inference::{ColumnType, ParsedCell};
use crate::lang::value::{self, Cells, Evidence, Value, number};
use crate::text::numbers::{self, DecimalMark, Notation};
use std::hash::BuildHasher;

/// The most distinct cells that a column may have in a batch and still share them between rows.
const MOST_SHARED: usize = 1 << 11;

/// The values of a column. If rows share cells, `rows` holds each row's index into `cells`.
#[derive(Default)]
pub struct ColumnValues {
    pub cells: Cells,
    pub rows: Option<Vec<u32>>,
}

pub fn evidence(batch: &Batch, column: usize, noun: &'static str) -> Evidence {
    let mut evidence = Evidence::new(noun);
    read(batch, column, Some(&mut evidence), None);
    evidence
}

/// Adds the column's cells to `evidence`, if given, and makes values of them if `kind` is given. A
/// cell that does not fit `kind` becomes unknown, and the evidence then shows that `kind` was
/// wrong.
pub fn read(
    batch: &Batch,
    column: usize,
    mut evidence: Option<&mut Evidence>,
    kind: Option<ColumnType>,
) -> ColumnValues {
    let starts_with_number =
        batch.rows().next().is_some_and(|row| numbers::digits(row.raw(column).1).is_some());
    let takes_digits = matches!(kind, None | Some(ColumnType::Number(_)));
    let shared =
        if starts_with_number && takes_digits { None } else { RepeatedCells::find(batch, column) };
    let count = shared.as_ref().map_or(batch.len(), |shared| shared.firsts.len());
    let mut cells = Cells::with_capacity(if kind.is_some() { count } else { 0 });
    let mut take = |row: BatchRow, times: usize| {
        let (tag, bytes) = row.raw(column);
        // A fast path. Most numbers in a file look like `-12.50`, and most of those add no new
        // evidence about their column.
        if takes_digits
            && tag >= CellSpan::BARE
            && let Some(digits) = numbers::digits(bytes).filter(|digits| !digits.may_be_thousands)
            && evidence
                .as_mut()
                .is_none_or(|evidence| row.is_misfit() || evidence.add_familiar(digits, times))
        {
            if kind.is_some() {
                cells.push_digits(digits.digits, digits.places);
            }
            return true;
        }
        let cell = row.cell(column);
        let mut parsed = None;
        if let Some(seen) = evidence.as_mut().filter(|_| !row.is_misfit()) {
            parsed = seen.repeat(times, |seen| observe(seen, cell, row.number()));
            evidence.take_if(|seen| seen.is_words());
        }
        kind.inspect(|&kind| add(cell, parsed, kind, &mut cells));
        kind.is_some() || evidence.is_some()
    };
    match &shared {
        Some(shared) => {
            shared.firsts.iter().all(|&(row, times)| take(batch.row(row as usize), times as usize))
        }
        None => batch.rows().all(|row| take(row, 1)),
    };
    ColumnValues { cells, rows: shared.map(|shared| shared.rows) }
}

fn observe<'a>(evidence: &mut Evidence, cell: RawCell<'a>, place: usize) -> Option<ParsedCell<'a>> {
    match cell.kind {
        CellKind::Blank => {}
        CellKind::Text | CellKind::Date => {
            return Some(evidence.add(cell.value, place))
                .filter(|_| cell.value.len() == cell.shown.len() && cell.kind == CellKind::Text);
        }
        // A workbook cannot store a month or a time with an offset, so oddlot writes those as text.
        CellKind::Verbatim if Value::from_iso(cell.shown).is_some() => {
            evidence.add(cell.value, place);
        }
        CellKind::Number => evidence.add_number(cell.shown, place),
        CellKind::Verbatim | CellKind::Failure => evidence.add_word(cell.shown, place),
    }
    None
}

/// Appends the cell's value under the type `kind` to `cells`. `parsed` is the cell if it has
/// already been parsed.
fn add(cell: RawCell, parsed: Option<ParsedCell>, kind: ColumnType, cells: &mut Cells) {
    let (value, prints_as_shown) = match kind {
        _ if cell.shown.is_empty() => return cells.push(value::CellRef::Nothing),
        ColumnType::Text => return cells.push(value::CellRef::Text(cell.shown)),
        ColumnType::Number(mark) => {
            let mark = if cell.kind == CellKind::Number { Some(DecimalMark::Point) } else { mark };
            let numeral = match parsed.unwrap_or_else(|| ParsedCell::number(cell.trimmed())) {
                ParsedCell::Number(numeral) => Some(numeral),
                _ => None,
            };
            let is_plain = numeral.is_some_and(|it| {
                it.notation == Notation::Plain
                    && (mark != Some(DecimalMark::Comma) || !it.is_ambiguous())
            });
            (numeral.and_then(|it| it.value(mark)).map(number::unrounded), is_plain)
        }
        _ => {
            let value = parsed
                .and_then(|parsed| kind.date_of(parsed))
                .map(Value::Date)
                .or_else(|| kind.read(cell.value));
            let is_plain = match (&value, parsed) {
                (Some(Value::Date(date)), Some(ParsedCell::Iso(written))) => *date == written,
                (Some(Value::Date(date)), _) => date.spelt(|text| text == cell.shown),
                _ => matches!(cell.shown, "true" | "false"),
            };
            (value, is_plain)
        }
    };
    // A cell that cannot be read is taken for a mark such as `n/a`, and becomes unknown.
    cells.push(value.as_ref().and_then(value::CellRef::of).unwrap_or(value::CellRef::Nothing));
    if !prints_as_shown {
        cells.spell(cell.shown);
    }
}

/// Groups the rows that have the same cell in a column, so that each distinct cell is read only
/// once.
struct RepeatedCells {
    /// For each distinct cell, the first row that has it and the number of rows that have it.
    firsts: Vec<(u32, u32)>,
    /// For each row, the index of its cell in `firsts`.
    rows: Vec<u32>,
}

impl RepeatedCells {
    /// Returns `None` if too few cells repeat, or if the batch is too small to gain from sharing.
    fn find(batch: &Batch, column: usize) -> Option<Self> {
        if batch.len() < if cfg!(test) { 16 } else { 512 } {
            return None;
        }
        // A hash table of cells. Each slot holds an index into `firsts` plus one, or 0 if it is
        // empty.
        let mut recent = [0u16; 4 * MOST_SHARED];
        let mut known: Vec<(u8, &[u8])> = Vec::new();
        let mut shared = Self { firsts: Vec::new(), rows: Vec::with_capacity(batch.len()) };
        for (index, row) in batch.rows().enumerate() {
            let cell = row.raw(column);
            let mut slot =
                foldhash::fast::FixedState::default().hash_one(cell.1) as usize % recent.len();
            let place = loop {
                match usize::from(recent[slot]).checked_sub(1) {
                    Some(place) if known[place] == cell => break place,
                    Some(_) => slot = (slot + 1) % recent.len(),
                    None if row.is_misfit() || known.len() >= MOST_SHARED.min(batch.len() / 2) => {
                        return None;
                    }
                    None if index == 256 && known.len() > 250 => return None,
                    None => {
                        known.push(cell);
                        shared.firsts.push((index as u32, 0));
                        recent[slot] = known.len() as u16;
                    }
                }
            };
            shared.firsts[place].1 += 1;
            shared.rows.push(place as u32);
        }
        Some(shared)
    }
}
