//! Some rows of a table, by column: each column's text in one string, and four bytes for each cell.

use super::header::Header;
use super::totals::{self, Label};
use crate::formats::delimited::Swallowed;
use crate::formats::row::Cursor;
use crate::formats::{Cell, CellKind, Place, SourceRow};
use crate::text;

/// Below the end of a cell's text, for the tag of `Cell::pack`.
const TAG_BITS: u32 = 3;

pub struct Batch {
    columns: Vec<Column>,
    rows: Vec<RowInfo>,
    noun: &'static str,
    pub(super) swallowed: Vec<Swallowed>,
}

#[derive(Clone, Default)]
struct Column {
    text: String,
    cells: Vec<u32>,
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
    pub(super) fn read(mut source: Cursor, header: &Header) -> Self {
        let width = header.names.len();
        let mut columns = vec![Column::default(); width];
        let mut rows = Vec::new();
        let mut swallowed = Vec::new();
        while let Some(row) = source.next() {
            let is_blank = || width > 1 && row.width() == 1 && row.cell(0).stored.is_empty();
            if row.number < header.first_row || is_blank() {
                continue;
            }
            for (column, Column { text, cells }) in columns.iter_mut().enumerate() {
                let tag = row.cell(column).pack(text);
                cells.push((text.len() as u32) << TAG_BITS | u32::from(tag));
            }
            swallowed.extend(row.record().and_then(|record| record.swallowed_row()));
            rows.push(RowInfo::of(&row, header));
        }
        Self { columns, rows, noun: header.noun, swallowed }
    }

    /// Moves it into this thread's memory, without spare room. What is later made of the batch can
    /// then reuse that, which saves a fifth of an import's memory.
    pub(super) fn settled(self) -> Self {
        Self { columns: self.columns.clone(), rows: self.rows.clone(), ..self }
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    #[inline]
    pub fn rows(&self) -> impl DoubleEndedIterator<Item = Row<'_>> {
        let rows = (0..self.len()).map(|index| Row { batch: self, index });
        rows.filter(|row| row.info().state != RowState::Skipped)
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
    #[inline]
    fn of(row: &SourceRow, header: &Header) -> Self {
        let overflows = (header.names.len()..row.width()).any(|at| !row.cell(at).stored.is_empty());
        let fits = header.widths.contains(&row.width()) && !overflows;
        let mut cells = (0..row.width()).map(|column| row.cell(column));
        let words = cells.find(|cell| cell.value.contains(char::is_alphabetic));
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
    #[inline]
    fn info(self) -> RowInfo {
        self.batch.rows[self.index]
    }

    #[inline]
    pub fn place(self) -> Place {
        Place { number: self.info().number as usize, noun: self.batch.noun }
    }

    #[inline]
    pub fn cell(self, column: usize) -> Cell<'a> {
        let (Column { text, cells }, at) = (&self.batch.columns[column], self.index);
        let start = at.checked_sub(1).map_or(0, |before| cells[before] >> TAG_BITS);
        let (end, tag) = (cells[at] >> TAG_BITS, cells[at] % (1 << TAG_BITS));
        Cell::unpack(tag as u8, &text[start as usize..end as usize])
    }

    /// As it is shown, without outer spaces.
    #[inline]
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
    #[inline]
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
