//! Some rows of a table, by column: each column's text in one string, with a cell that repeats kept once.

use super::header::Header;
use super::totals::{self, Label};
use crate::formats::delimited::Swallowed;
use crate::formats::row::Cursor;
use crate::formats::{Cell, CellKind, Place, SourceRow};
use crate::text;
use std::hash::BuildHasher;

/// Below the end of a cell's text, for the tag of `Cell::pack`.
const TAG_BITS: u32 = 3;

pub struct Batch {
    columns: Vec<Column>,
    rows: Vec<RowInfo>,
    noun: &'static str,
    pub(super) swallowed: Vec<Swallowed>,
}

/// A column with more different cells than this is taken to have few repeats.
const MOST_SHARED: usize = 1 << 12;

#[derive(Clone, Default)]
struct Column {
    text: String,
    entries: Vec<u32>,
    /// The entry of each of the first rows. Each later row has one of its own.
    shared: Vec<u16>,
    /// How many more rows than entries there are.
    repeats: usize,
}

/// By a hash of its text, an entry that may be the same, plus one.
type Recent = [u16; 4 * MOST_SHARED];

impl Column {
    fn push(&mut self, cell: Cell, recent: Option<&mut Recent>) {
        if let Some(recent) = recent.filter(|_| self.entries.len() < MOST_SHARED) {
            let hash = foldhash::fast::FixedState::default().hash_one(cell.shown);
            let mut slot = hash as usize % recent.len();
            // A few probes find nearly every repeat, and a missed one only costs an entry.
            for _ in 0..4 {
                let Some(entry) = recent[slot].checked_sub(1) else { break };
                let (tag, known) = self.packed(entry.into());
                if cell.is_packed_as(tag, known) {
                    self.repeats += 1;
                    return self.shared.push(entry);
                }
                slot = (slot + 1) % recent.len();
            }
            recent[slot] = self.entries.len() as u16 + 1;
            self.shared.push(self.entries.len() as u16);
        }
        let tag = cell.pack(&mut self.text);
        self.entries.push((self.text.len() as u32) << TAG_BITS | u32::from(tag));
    }

    fn entry_of(&self, row: usize) -> usize {
        self.shared.get(row).map_or_else(|| row - self.repeats, |&entry| entry.into())
    }

    fn packed(&self, entry: usize) -> (u8, &str) {
        let start = entry.checked_sub(1).map_or(0, |before| self.entries[before] >> TAG_BITS);
        let (end, tag) = (self.entries[entry] >> TAG_BITS, self.entries[entry] % (1 << TAG_BITS));
        (tag as u8, &self.text[start as usize..end as usize])
    }

    fn cell(&self, entry: usize) -> Cell<'_> {
        let (tag, text) = self.packed(entry);
        Cell::unpack(tag, text)
    }
}

#[derive(Clone, Copy)]
struct RowInfo {
    number: u32,
    /// How many cells it has, if that cannot be right; else 0.
    misfit: u16,
    label: Option<Label>,
    state: RowState,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum RowState {
    Data,
    RepeatsHeader,
    Skipped,
}

impl Batch {
    pub(super) fn read(mut source: Cursor, header: &Header, is_large: bool) -> Self {
        let width = header.names.len();
        let mut columns = vec![Column::default(); width];
        // A small table has too little to gain, and a wide one too few rows in a batch.
        let mut recent =
            vec![[0; 4 * MOST_SHARED]; if is_large && width <= 100 { width } else { 0 }];
        let mut rows = Vec::new();
        let mut swallowed = Vec::new();
        while let Some(row) = source.next() {
            let is_blank = || width > 1 && row.width() == 1 && row.cell(0).stored.is_empty();
            if row.number < header.first_row || is_blank() {
                continue;
            }
            let mut words = None;
            for (at, column) in columns.iter_mut().enumerate() {
                let cell = row.cell(at);
                words = words.or_else(|| cell.value.contains(char::is_alphabetic).then_some(cell));
                column.push(cell, recent.get_mut(at));
            }
            swallowed.extend(row.record().and_then(|record| record.swallowed_row()));
            rows.push(RowInfo::of(&row, words, header));
        }
        for Column { text, entries, shared, .. } in &mut columns {
            text.shrink_to_fit();
            entries.shrink_to_fit();
            shared.shrink_to_fit();
        }
        rows.shrink_to_fit();
        Self { columns, rows, noun: header.noun, swallowed }
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn rows(&self) -> impl DoubleEndedIterator<Item = Row<'_>> {
        let rows = (0..self.len()).map(|index| Row { batch: self, index });
        rows.filter(|row| row.info().state != RowState::Skipped)
    }

    /// Gives `take` the cells of a column in the rows that fit: each different one at least once, with
    /// the number of its first row and how many rows it stands for.
    pub(super) fn tally(&self, column: usize, mut take: impl FnMut(Cell, usize, usize)) {
        let column = &self.columns[column];
        let rows = || {
            self.rows().filter(|row| !row.is_misfit()).map(|row| (column.entry_of(row.index), row))
        };
        if column.repeats == 0 {
            return rows().for_each(|(entry, row)| take(column.cell(entry), row.place().number, 1));
        }
        let mut counts = vec![0u32; column.entries.len()];
        rows().for_each(|(entry, _)| counts[entry] += 1);
        for (entry, row) in rows() {
            if let times @ 1.. = std::mem::take(&mut counts[entry]) {
                take(column.cell(entry), row.place().number, times as usize);
            }
        }
    }

    /// Whether most rows of a column repeat another.
    pub(super) fn has_repeats(&self, column: usize) -> bool {
        self.columns[column].repeats > self.len() / 2
    }

    /// Lets go of a column, and gives `take` its cells. If they may be `shared`, returns which each row has.
    pub(super) fn drain(
        &mut self,
        column: usize,
        is_shared: bool,
        take: impl FnMut(Cell),
    ) -> Vec<u32> {
        let column = std::mem::take(&mut self.columns[column]);
        let entries = self.rows().map(|row| column.entry_of(row.index));
        if !is_shared {
            entries.map(|entry| column.cell(entry)).for_each(take);
            return Vec::new();
        }
        (0..column.entries.len()).map(|entry| column.cell(entry)).for_each(take);
        let mut places = Vec::with_capacity(self.len());
        places.extend(entries.map(|entry| entry as u32));
        places
    }

    pub(super) fn forget_labels(&mut self) {
        self.rows.iter_mut().for_each(|row| row.label = None);
    }

    pub(super) fn skip(&mut self, places: &[Place]) {
        let first = self.rows.first().map_or(0, |row| row.number as usize);
        let mut places = places[places.partition_point(|it| it.number < first)..].iter().peekable();
        for row in &mut self.rows {
            if places.next_if(|place| place.number == row.number as usize).is_some() {
                row.state = RowState::Skipped;
            }
        }
    }
}

impl RowInfo {
    /// `words` is its first cell with a letter.
    fn of(row: &SourceRow, words: Option<Cell>, header: &Header) -> Self {
        let overflows = (header.names.len()..row.width()).any(|at| !row.cell(at).stored.is_empty());
        let fits = header.widths.contains(&row.width()) && !overflows;
        let words = words.filter(|cell| cell.kind == CellKind::Text);
        Self {
            number: row.number as u32,
            misfit: if fits { 0 } else { row.width().try_into().unwrap_or(u16::MAX) },
            label: words.and_then(|cell| totals::label(cell.value)),
            state: if header.is_repeated_in(row) {
                RowState::RepeatsHeader
            } else {
                RowState::Data
            },
        }
    }
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    batch: &'a Batch,
    index: usize,
}

impl<'a> Row<'a> {
    fn info(self) -> RowInfo {
        self.batch.rows[self.index]
    }

    pub fn place(self) -> Place {
        Place { number: self.info().number as usize, noun: self.batch.noun }
    }

    pub fn cell(self, column: usize) -> Cell<'a> {
        let column = &self.batch.columns[column];
        column.cell(column.entry_of(self.index))
    }

    /// As it is shown, without outer spaces.
    pub fn get(self, column: usize) -> &'a str {
        self.cell(column).trimmed()
    }

    pub fn cells(self) -> impl Iterator<Item = Cell<'a>> {
        (0..self.batch.columns.len()).map(move |column| self.cell(column))
    }

    /// The cells that are not blank, with their columns.
    pub fn filled(self) -> impl Iterator<Item = (usize, &'a str)> {
        self.cells().map(Cell::trimmed).enumerate().filter(|(_, cell)| !cell.is_empty())
    }

    /// Whether it has too many cells or too few, and so has had them shifted or was cut short.
    pub fn is_misfit(self) -> bool {
        self.info().misfit > 0
    }

    pub fn is_short(self) -> bool {
        (1..self.batch.columns.len()).contains(&self.info().misfit.into())
    }

    /// Of a misfit: `has 3 cells, where the header has 2; …`.
    pub fn misfit(self) -> String {
        let cure = if self.is_short() {
            "some are missing"
        } else {
            "a cell that holds a separator needs quotes"
        };
        let cells = text::counted(self.info().misfit, "cell");
        format!("has {cells}, where the header has {}; {cure}", self.batch.columns.len())
    }

    pub(super) fn label(self) -> Option<Label> {
        self.info().label
    }

    /// Whether it is labelled just as a total is, though the rows above do not add up to it.
    pub fn is_false_total(self) -> bool {
        self.label() == Some(Label::Total)
    }

    pub(super) fn repeats_header(self) -> bool {
        self.info().state == RowState::RepeatsHeader
    }
}
