//! A batch holds some rows of a table, with their cells as the file spells them.
//!
//! Every reader fills this one kind of batch. Its columns have no types yet.

use super::cell::{CellKind, RawCell};
use crate::text;
use jiff::civil::Date;
use rust_decimal::Decimal;
use std::sync::Arc;

/// The place of a row as messages name it, such as `line 12`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RowPlace {
    pub number: usize,
    /// `line`, `record` or `row`.
    pub noun: &'static str,
}

impl std::fmt::Display for RowPlace {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} {}", self.noun, self.number)
    }
}

#[derive(Clone)]
pub struct Batch {
    cells: Arc<Packed>,
    /// The rows of the batch. Empty rows are not listed.
    pub(super) entries: Vec<RowEntry>,
    noun: &'static str,
}

/// The cells of a batch, row after row. Batches that list different rows can share them.
#[derive(Clone, Default)]
pub(super) struct Packed {
    pub text: String,
    pub spans: Vec<CellSpan>,
    /// For piped rows, the value behind each span. This is empty for a file.
    pub values: Vec<Exact>,
}

/// The number or date in a piped cell. It arrived as a value, so it needs no parsing.
#[derive(Clone, Copy, Default)]
pub enum Exact {
    #[default]
    None,
    Number(Decimal),
    Day(Date),
}

/// Where a cell is in the text, and how to read it.
#[derive(Clone, Copy, Default)]
pub(super) struct CellSpan {
    pub start: u32,
    /// The low four bits are the tag, and the other bits are the length.
    length_and_tag: u32,
}

impl CellSpan {
    /// The tag of delimited text without quotes. The lower tags come from `RawCell::pack`.
    pub const BARE: u8 = 8;
    /// The tag of delimited text that was in quotes, and so keeps its outer spaces.
    pub const QUOTED: u8 = 9;

    /// The caller must keep the length below `limits::TEXT`.
    #[inline(always)]
    pub fn new(start: usize, end: usize, tag: u8) -> Self {
        Self { start: start as u32, length_and_tag: ((end - start) as u32) << 4 | u32::from(tag) }
    }

    #[inline(always)]
    pub fn tag(self) -> u8 {
        (self.length_and_tag & 15) as u8
    }

    #[inline(always)]
    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.start as usize + (self.length_and_tag >> 4) as usize
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct RowEntry {
    pub number: u32,
    /// The index of the row's first cell in `Packed::spans`.
    pub first: u32,
    pub width: u32,
    pub follows_gap: bool,
    pub flaw: Option<Flaw>,
    /// See `BatchRow::is_misfit`.
    pub is_misfit: bool,
    /// See `BatchRow::is_false_total`.
    pub is_false_total: bool,
}

/// Something odd about a row, found while delimited text was split.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Flaw {
    /// A quoted cell has several lines.
    Tall,
    /// The row is the last one and has no line end, so it may have been cut short.
    Unended,
    UnclosedQuote,
}

impl Batch {
    pub(super) fn new(cells: Packed, entries: Vec<RowEntry>, noun: &'static str) -> Self {
        Self { cells: cells.into(), entries, noun }
    }

    /// Copies the batch into memory that this thread allocates.
    ///
    /// An allocator keeps each thread's freed memory apart. If another thread allocated the batch,
    /// freeing it would make no room for the values that this thread builds from its rows.
    pub(super) fn copied(&self) -> Self {
        Self::new(Packed::clone(&self.cells), self.entries.clone(), self.noun)
    }

    /// A batch that shares this batch's cells, but lists the rows in `entries`.
    pub(super) fn with(&self, entries: Vec<RowEntry>) -> Self {
        Self { cells: self.cells.clone(), entries, noun: self.noun }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn row(&self, index: usize) -> BatchRow<'_> {
        BatchRow { batch: self, entry: &self.entries[index] }
    }

    pub fn rows(
        &self,
    ) -> impl DoubleEndedIterator<Item = BatchRow<'_>> + ExactSizeIterator + Clone {
        self.entries.iter().map(|entry| BatchRow { batch: self, entry })
    }
}

#[derive(Clone, Copy)]
pub struct BatchRow<'a> {
    batch: &'a Batch,
    pub(super) entry: &'a RowEntry,
}

impl<'a> BatchRow<'a> {
    pub fn number(self) -> usize {
        self.entry.number as usize
    }

    pub fn place(self) -> RowPlace {
        RowPlace { number: self.number(), noun: self.batch.noun }
    }

    /// How many cells the row has in the file.
    pub fn width(self) -> usize {
        self.entry.width as usize
    }

    #[inline(always)]
    fn span(self, column: usize) -> CellSpan {
        match column < self.width() {
            true => self.batch.cells.spans[self.entry.first as usize + column],
            false => CellSpan::default(),
        }
    }

    /// The tag and the bytes of a cell. Two cells with the same tag and bytes read the same.
    #[inline(always)]
    pub(super) fn raw(self, column: usize) -> (u8, &'a [u8]) {
        let span = self.span(column);
        (span.tag(), &self.batch.cells.text.as_bytes()[span.range()])
    }

    /// A cell past the end of the row is blank.
    #[inline(always)]
    pub fn cell(self, column: usize) -> RawCell<'a> {
        let span = self.span(column);
        let text = &self.batch.cells.text[span.range()];
        match span.tag() {
            CellSpan::BARE => RawCell::delimited(text::trim(text)),
            CellSpan::QUOTED => match RawCell::delimited(text) {
                RawCell { kind: CellKind::Text, shown, .. } => {
                    RawCell::spaced(CellKind::Text, shown)
                }
                other => other,
            },
            tag => RawCell::unpack(tag, text),
        }
    }

    pub fn exact(self, column: usize) -> Exact {
        let value = self.batch.cells.values.get(self.entry.first as usize + column);
        value.filter(|_| column < self.width()).copied().unwrap_or_default()
    }

    /// The cell as it is shown, without outer spaces.
    #[inline]
    pub fn get(self, column: usize) -> &'a str {
        self.cell(column).trimmed()
    }

    pub fn cells(self) -> impl Iterator<Item = RawCell<'a>> {
        (0..self.width()).map(move |column| self.cell(column))
    }

    pub fn texts(self) -> impl Iterator<Item = &'a str> {
        self.cells().map(RawCell::trimmed)
    }

    /// The cells that are not blank, with their columns.
    pub fn filled(self) -> impl Iterator<Item = (usize, &'a str)> {
        self.texts().enumerate().filter(|(_, cell)| !cell.is_empty())
    }

    pub fn has_unclosed_quote(self) -> bool {
        self.entry.flaw == Some(Flaw::UnclosedQuote)
    }

    pub fn is_quoted(self, column: usize) -> bool {
        self.span(column).tag() == CellSpan::QUOTED
    }

    /// Whether the row's cells cannot be matched with the columns, because they are shifted or cut
    /// off.
    pub fn is_misfit(self) -> bool {
        self.entry.is_misfit
    }

    /// Whether the row has a bare label such as `Total`, but was kept because the rows above do not
    /// add up to it.
    pub fn is_false_total(self) -> bool {
        self.entry.is_false_total
    }

    /// Says what is wrong with this misfit row. `columns` is the number of columns in the table.
    pub fn misfit(self, columns: usize) -> String {
        let cause = match self.width() < columns {
            true => "some are missing",
            false => "a cell that holds a separator needs quotes",
        };
        format!(
            "has {}, where the header has {columns}; {cause}",
            text::counted(self.width(), "cell")
        )
    }
}
