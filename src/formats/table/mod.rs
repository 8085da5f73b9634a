//! Reads tables, both for `open` and for the importers.
//!
//! The reader makes one `Decision` from the top of a file, by weighing the plausible dialects and
//! layouts. It then sifts each batch of rows by that decision, and looks for footers in the last
//! batch.
//!
//! These must stay true:
//!
//! - No row with data is dropped silently. Each row is kept, or is reported in a note, or causes an
//!   error that names the options to use.
//! - A pass that proves a guess wrong ends in `Next::Again`. The caller must then discard every
//!   batch of that pass.

mod cells;
mod decision;
mod dialect;
mod ending;
mod ends;
mod explain;
mod labels;
mod layout;
mod reader;
mod scan;
mod shape;
mod sift;
mod skip;
mod totals;
mod typed;

pub use ends::{LastRow, Rereading, TableEnds, TextEnds};
pub use labels::{has_label, is_total_label};
pub use layout::Expectation;
pub use reader::Next;
pub use sift::Misfits;
pub use typed::TypedReader;

use super::batch::{Batch, BatchRow, RowPlace};
use super::delimited::{self, Dialect};
use super::source::SourceContents;
use super::{ReadOptions, TableSource, Tick};
use crate::error::{Error, Result};
use crate::lang::value::{Evidence, cores};
use crate::limits;
use reader::TableReader;
use scan::{Scan, Scanned};
use std::sync::Arc;

/// Whether the reader would take exactly the first line of the delimited text `start` as its
/// header.
pub fn shows_header(start: &str, separator: u8) -> bool {
    let options = ReadOptions { separator: Some(Some(separator)), ..ReadOptions::default() };
    let decision = TableSource::new(start.as_bytes().to_vec().into(), "csv", &options)
        .and_then(|source| decision::Decision::make(&source, &options, Expectation::NONE));
    decision.is_ok_and(|decision| decision.header == [1])
}

/// The whole body of a table, with its cells as they are spelt. The importers read this form.
pub struct RawTable {
    /// The columns' names as written. A name may be empty or repeated.
    pub names: Vec<String>,
    /// How many of the names the header or `--columns` gave.
    pub named: usize,
    /// The place of the header. Its number is 0 if the names come from JSON or a pipeline.
    pub header: Option<RowPlace>,
    /// Whether a separator divides the cells, so that a typo can shift them to other columns.
    pub is_delimited: bool,
    pub has_totals: bool,
    /// Notes on the rows that the reader skipped and the assumptions that it made.
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    noun: &'static str,
    batches: Vec<Batch>,
}

impl RawTable {
    pub fn read(
        source: TableSource,
        options: &ReadOptions,
        expectation: Expectation,
        tick: Tick,
    ) -> Result<Self> {
        source.check_size(limits::FILE)?;
        let mut reader = TableReader::new(source, options, expectation, Misfits::Keep)?;
        let (mut pass, mut batches) = (reader.pass(|body| body), Vec::new());
        loop {
            match reader.next(&mut pass, tick)? {
                Next::Batch(body) if reader.source.grid().is_none() => batches.push(body.copied()),
                Next::Batch(body) => batches.push(body),
                Next::Again => (pass, batches) = (reader.pass(|body| body), Vec::new()),
                Next::End => break,
            }
            if reader.findings.rows * reader.decision().names.len() > limits::CELLS {
                return Err(Error::new(format!("it has more than {} cells", limits::CELLS))
                    .help("split it into smaller files"));
            }
        }
        let last = batches.iter().flat_map(Batch::rows).next_back().map_or(0, BatchRow::number);
        if reader.ends_in_total(last) {
            batches
                .iter_mut()
                .flat_map(|batch| &mut batch.entries)
                .for_each(|row| row.is_false_total = false);
        }
        let (decision, source) = (reader.decision(), &reader.source);
        let has_names = source.grid().is_some_and(|grid| grid.names.is_some());
        Ok(Self {
            names: decision.names.clone(),
            named: decision.named,
            header: decision
                .header
                .first()
                .copied()
                .or(has_names.then_some(0))
                .map(|line| source.place(line)),
            is_delimited: source.grid().is_none(),
            has_totals: reader.skipped().any(|skip| skip.reason == skip::SkipReason::Total),
            notes: reader.notes(),
            warnings: reader.findings.warnings.clone(),
            noun: source.place(0).noun,
            batches,
        })
    }

    pub fn rows(&self) -> impl DoubleEndedIterator<Item = BatchRow<'_>> {
        self.batches.iter().flat_map(Batch::rows)
    }

    pub fn size(&self) -> usize {
        self.batches.iter().map(Batch::len).sum()
    }

    /// Takes the rows out of the table, so that the caller can free each batch after using it.
    pub fn take_batches(&mut self) -> Vec<Batch> {
        std::mem::take(&mut self.batches)
    }

    /// Gathers the evidence about the type of each of `columns`.
    pub fn evidence(&self, columns: &[usize]) -> Vec<Evidence> {
        let of_batch = |batch: &Batch| {
            Vec::from_iter(columns.iter().map(|&column| cells::evidence(batch, column, self.noun)))
        };
        let mut all = Vec::from_iter(columns.iter().map(|_| Evidence::new(self.noun)));
        for parts in cores::each(self.batches.iter().collect(), self.size(), of_batch) {
            all.iter_mut().zip(parts).for_each(|(evidence, part)| evidence.merge(part));
        }
        all
    }
}

/// Every row of a file that may be a plain list. Headers, titles and totals are not removed.
pub struct RawRows {
    /// The columns' names, if the source is JSON or a pipeline.
    pub names: Option<Vec<String>>,
    pub note: Option<String>,
    pub text: Option<ListingText>,
    batches: Vec<Batch>,
}

/// The whole of a delimited text, for reading a list whose lines are not split into cells.
pub struct ListingText {
    text: String,
    wanted: super::LineRange,
    pub separator: Option<char>,
}

impl ListingText {
    /// Each line that is not empty, trimmed, with its number.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        let ends = delimited::line_ends(self.text.as_bytes()).chain([self.text.len()]);
        let lines = (1..).zip(
            ends.scan(0, |start, end| Some(self.text[std::mem::replace(start, end)..end].trim())),
        );
        lines.filter(|(number, line)| !line.is_empty() && self.wanted.contains(*number))
    }
}

impl RawRows {
    pub fn read(
        source: &mut TableSource,
        options: &ReadOptions,
        expectation: Expectation,
    ) -> Result<Self> {
        source.check_size(limits::FILE)?;
        source.decode(options)?;
        let dialect: Dialect = decision::dialect_of(source, options, expectation)?;
        let (mut scan, mut batches) =
            (Scan::new(source, dialect, Arc::new(|batch, _| batch)), Vec::new());
        while let Some(Scanned::Batch(mut batch) | Scanned::Backslashes(mut batch)) = scan.next()? {
            batch
                .entries
                .retain(|row| options.rows.is_none_or(|rows| rows.contains(row.number as usize)));
            if let Some(row) = batch.rows().find(|row| row.has_unclosed_quote()) {
                return Err(delimited::unclosed_quote(row.number()));
            }
            batches.push(batch);
        }
        let text = match &source.contents {
            SourceContents::Text(text) => {
                let delimited::Chunks { input, position, end, .. } = &text.chunks;
                let bytes =
                    input.read(position.offset, end.saturating_sub(position.offset) as usize)?;
                let (wanted, separator) = (
                    options.rows.unwrap_or(super::LineRange::ALL),
                    dialect.separator.map(char::from),
                );
                Some(ListingText { text: String::from_utf8(bytes)?, wanted, separator })
            }
            SourceContents::Grid(_) => None,
        };
        Ok(Self {
            names: source.grid().and_then(|grid| grid.names.clone()),
            note: source.note.clone(),
            text,
            batches,
        })
    }

    pub fn rows(&self) -> impl Iterator<Item = BatchRow<'_>> {
        self.batches.iter().flat_map(Batch::rows)
    }
}
