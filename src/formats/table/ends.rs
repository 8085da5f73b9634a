//! Answers the questions that `write --append` has about a file, from its first and last lines.
//!
//! A script may append in a loop, so the usual answer must cost the same for a file of any size.
//! The reader goes through the whole file only if the two ends leave the answer in doubt.

use super::labels::{self, RowLabel};
use super::layout::Expectation;
use super::reader::TableReader;
use super::shape::{CellShape, Profile, Sketch};
use super::sift::Misfits;
use super::{cells, totals};
use crate::error::Result;
use crate::formats::batch::{Batch, BatchRow};
use crate::formats::delimited::{self, Chunk, Dialect, LineStart, Quoting};
use crate::formats::{Input, LineRange, ReadOptions, TableSource};
use crate::lang::value::Evidence;
use crate::lang::value::inference::{ColumnType, Conventions};

/// How many rows at each end are taken as a sample of the table.
const ROWS: usize = 8;
/// How many bytes at each end are read first.
const GLANCE: usize = 1 << 9;
/// How many bytes at each end the reader gets when it looks for a footer or a second table.
const EXCERPT: usize = 1 << 16;

/// The first and the last lines of a UTF-8 text. In a short text the two overlap.
pub struct TextEnds {
    pub input: Input,
    /// The first lines, without any byte order mark.
    pub start: String,
    pub end: String,
}

impl TextEnds {
    /// Fails if either end is not UTF-8.
    pub fn of(input: Input) -> Result<Self> {
        Self::with_size(input, GLANCE)
    }

    /// Reads `least` bytes at each end, or more if that is needed to get `ROWS` rows.
    fn with_size(input: Input, least: usize) -> Result<Self> {
        let read = |is_start: bool| -> Result<String> {
            let mut size = least;
            loop {
                let rest = input.len().saturating_sub(size as u64);
                let text = input.read_utf8(if is_start { 0 } else { rest }, size)?;
                let is_all = rest == 0;
                let rows = if is_all {
                    Some(&*text)
                } else {
                    whole_rows(&text, is_start, size >= EXCERPT)
                };
                match rows {
                    Some(rows) => return Ok(rows.trim_start_matches('\u{feff}').into()),
                    None => size *= 4,
                }
            }
        };
        let start = read(true)?;
        let end = if input.len() <= least as u64 { start.clone() } else { read(false)? };
        Ok(Self { input, start, end })
    }

    /// Joins about `EXCERPT` bytes from each end into one text. A short file is returned whole.
    fn excerpt(&self) -> Result<Input> {
        let Self { input, start, end } = Self::with_size(self.input.clone(), EXCERPT)?;
        let is_all = (start.len() + end.len()) as u64 >= input.len();
        Ok(if is_all { input } else { (start + &end).into_bytes().into() })
    }
}

/// Cuts the partial row off `text`, which is the start or the end of a file. Returns `None` if
/// fewer than `ROWS` rows are left.
///
/// A line end is taken to end a row if the quotes between it and the file's edge are in pairs. A
/// stray quote spoils that count, so `takes_any_line` lets every line end serve as a last resort.
fn whole_rows(text: &str, is_start: bool, takes_any_line: bool) -> Option<&str> {
    let bytes = text.as_bytes();
    let quotes = |part: &[u8]| memchr::memchr_iter(b'"', part).count();
    let (mut count, mut counted) = (if is_start { 0 } else { quotes(bytes) }, 0);
    let has_quotes = memchr::memchr(b'"', bytes).is_some();
    let is_outside_quotes = |&end: &usize| {
        if has_quotes {
            count += quotes(&bytes[std::mem::replace(&mut counted, end)..end]);
        }
        count % 2 == 0
    };
    let mut ends = Vec::from_iter(delimited::line_ends(bytes).filter(is_outside_quotes));
    if ends.len() <= ROWS && takes_any_line {
        ends = delimited::line_ends(bytes).collect();
    }
    let (first, last) = (ends.first()?, ends.get(ROWS..)?.last()?);
    Some(if is_start { &text[..=*last] } else { &text[first + 1..] })
}

/// The kind of row that a delimited file ends with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LastRow {
    /// The header or a row of data, which more rows may follow.
    Data,
    /// A row that was cut short, has too many cells, or has an unclosed quote.
    Broken,
    /// A total or a footer, which would become data if rows followed it.
    Summary,
    /// The reader refuses the file, for example because the file has a second table.
    Unreadable,
}

/// A cell that would get another value if some rows were added to its file.
pub struct Rereading {
    pub cell: String,
    pub is_date: bool,
}

/// The two ends of a delimited file, split into cells.
pub struct TableEnds<'a> {
    text: &'a TextEnds,
    separator: u8,
    /// The first row, which is the header if the file has one, and the `ROWS` rows below it.
    top: Batch,
    bottom: Batch,
}

impl<'a> TableEnds<'a> {
    pub fn new(text: &'a TextEnds, separator: u8) -> Self {
        let [mut top, bottom] = [&text.start, &text.end].map(|lines| rows_of(lines, separator));
        top.entries.truncate(1 + ROWS);
        Self { text, separator, top, bottom }
    }

    pub fn first_rows(&self) -> impl Iterator<Item = BatchRow<'_>> {
        self.top.rows()
    }

    /// Splits lines that are to be added to the file.
    pub fn split(&self, lines: &str) -> Batch {
        rows_of(lines, self.separator)
    }

    /// The names of the columns as `open` finds them, below any title and with any separator.
    pub fn names(&self) -> Result<Vec<String>> {
        let reader = reader(self.text.excerpt()?, &ReadOptions::default())?;
        Ok(reader.decision().names.clone())
    }

    /// Tells how the file ends, given that its first row is its header.
    pub fn last_row(&self) -> LastRow {
        // Only adding up all the rows can tell whether a row is a total. Several rows are checked,
        // because an average or a maximum may stand below the total.
        let is_labelled = |row| labels::of_row(row).is_some_and(|it| it != RowLabel::Statistic);
        let last_rows = || self.bottom.rows().rev();
        let may_be_total =
            last_rows().take(ROWS / 2).any(is_labelled) || totals::outweighs(last_rows());
        if !may_be_total && self.ends_as_it_starts() {
            return LastRow::Data;
        }
        self.read_last_row(may_be_total).unwrap_or_else(|_| {
            let is_broken = self.top.rows().chain(last_rows()).any(BatchRow::has_unclosed_quote);
            if is_broken { LastRow::Broken } else { LastRow::Unreadable }
        })
    }

    /// Whether the last row is so like the first rows that it can only be data.
    fn ends_as_it_starts(&self) -> bool {
        let (Some(header), Some(last)) = (self.top.rows().next(), self.bottom.rows().next_back())
        else {
            return true;
        };
        let last = Sketch::of(last);
        let profile = Profile::of(&Vec::from_iter(self.top.rows().skip(1).map(Sketch::of)));
        last.row.width() == header.width()
            && last.filled >= header.width().min(2)
            && last.lead().1 != CellShape::Remark
            && last.label().is_none()
            && last.cells().all(|(column, shape)| profile.foreignness(column, shape) == 0.0)
            && !self.bottom.rows().any(|row| row.entry.follows_gap || row.has_unclosed_quote())
    }

    fn read_last_row(&self, adds_up: bool) -> Result<LastRow> {
        let input = if adds_up { self.text.input.clone() } else { self.text.excerpt()? };
        let line = self.top.rows().next().map_or(1, BatchRow::number);
        let header = Some(Some(LineRange { first: line, last: line }));
        let options = ReadOptions { header, keeps_totals: !adds_up, ..self.options() };
        let mut reader = reader(input, &options)?;
        let last_of = |body: Batch| body.entries.last().copied();
        let last = reader.gather(last_of, &|_, _| Ok(()))?.into_iter().flatten().next_back();
        let line = last.map_or(line, |row| row.number as usize);
        Ok(if reader.skipped().any(|skip| skip.line > line) {
            LastRow::Summary
        } else if last.is_some_and(|row| row.is_misfit) {
            LastRow::Broken
        } else {
            LastRow::Data
        })
    }

    fn options(&self) -> ReadOptions {
        ReadOptions { separator: Some(Some(self.separator)), ..ReadOptions::default() }
    }

    /// Finds a cell of the file that would get another value if the `new` rows were added.
    ///
    /// That can happen only if a new cell shows a decimal mark or an order of day and month. If
    /// either end of the file shows the same convention in that column, nothing changes. Otherwise
    /// the whole file is read.
    pub fn rereading(&self, new: &Batch) -> Option<Rereading> {
        let shown = |batch: &Batch, column| {
            let evidence = cells::evidence(batch, column, "line");
            let none = Conventions::default();
            (evidence.mark(none, none), Evidence::conventions([&evidence]).dates)
        };
        let shows_more = |column| {
            let (mark, order) = shown(new, column);
            let agrees = |batch: &Batch| {
                let own = shown(batch, column);
                (mark.or(own.0), order.or(own.1)) == own
            };
            (mark.is_some() || order.is_some()) && !agrees(&self.top) && !agrees(&self.bottom)
        };
        let width = self.top.rows().next()?.width();
        // If the reader refuses the file, its cells have no values that could change.
        (0..width).any(shows_more).then(|| self.find_rereading(new).ok())??
    }

    fn find_rereading(&self, new: &Batch) -> Result<Option<Rereading>> {
        let (mut reader, tick) =
            (reader(self.text.input.clone(), &self.options())?, &|_, _| Ok(()));
        let width = reader.decision().names.len();
        let evidence_of = move |batch: Batch| {
            Vec::from_iter((0..width).map(|column| cells::evidence(&batch, column, "line")))
        };
        let mut all = Vec::from_iter((0..width).map(|_| Evidence::new("line")));
        let mut types_with = |batches: Vec<Vec<Evidence>>| {
            for batch in batches {
                all.iter_mut().zip(batch).for_each(|(evidence, part)| evidence.merge(part));
            }
            types_of(&all)
        };
        let before = types_with(reader.gather(evidence_of, tick)?);
        let after = types_with(vec![evidence_of(new.clone())]);
        // A column that becomes text is harmless: its cells keep their spelling, and a sum fails.
        let is_changed =
            |&column: &usize| ![before[column], ColumnType::Text].contains(&after[column]);
        let changed = Vec::from_iter((0..width).filter(is_changed));
        if changed.is_empty() {
            return Ok(None);
        }
        let find = move |batch: Batch| {
            changed.iter().find_map(|&column| {
                let (before, after) = (before[column], after[column]);
                let cell = batch.rows().map(|row| row.get(column)).find(|cell| {
                    after.read(cell).is_some_and(|value| before.read(cell) != Some(value))
                })?;
                let is_date = matches!(after, ColumnType::Date { .. });
                Some(Rereading { cell: cell.into(), is_date })
            })
        };
        Ok(reader.gather(find, tick)?.into_iter().flatten().next())
    }
}

/// The type that `open` gives each column when it has no options.
fn types_of(columns: &[Evidence]) -> Vec<ColumnType> {
    // `today` only chooses the century of two-digit years, so any day serves to compare readings.
    let given = Conventions { today: jiff::civil::date(2000, 1, 1), ..Conventions::default() };
    let file = Evidence::conventions(columns);
    let type_of = |column: &Evidence| match column.judge(given, file, false) {
        (kind, None) => kind,
        (_, Some(_)) => ColumnType::Text,
    };
    columns.iter().map(type_of).collect()
}

fn reader(input: Input, options: &ReadOptions) -> Result<TableReader<'static>> {
    let source = TableSource::new(input, "csv", options)?;
    TableReader::new(source, options, Expectation::NONE, Misfits::Keep)
}

fn rows_of(lines: &str, separator: u8) -> Batch {
    let chunk = Chunk { start: LineStart { offset: 0, line: 1 }, is_last: true };
    let dialect = Dialect { separator: Some(separator), quoting: Quoting::Double };
    delimited::split(lines.into(), &chunk, dialect).batch
}
