//! Applies the decision to a batch: keeps the body's rows, and records why the others are skipped.

use super::decision::Decision;
use super::labels::{self, RowLabel};
use super::shape::Sketch;
use super::skip::{Skip, SkipReason};
use crate::error::{Error, Result};
use crate::formats::batch::{Batch, Flaw};
use crate::formats::delimited::{self, Swallowed};
use crate::formats::options::ReadOptions;
use crate::formats::source::SourceKind;
use crate::formats::{BatchRow, CellKind};
use std::sync::Arc;

/// What to do with a row that has too many cells or too few.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Misfits {
    Refuse,
    Skip,
    /// Keep the row with a flag, so that an importer can report it among its other bad rows.
    Keep,
}

/// The results of sifting one batch, or all the batches so far.
#[derive(Default)]
pub struct Findings {
    pub rows: usize,
    pub skipped: Vec<Skip>,
    pub warnings: Vec<String>,
    /// Whether a row that was kept has a label such as `Total`.
    pub has_labels: bool,
    /// Whether a row that was skipped as a footer has a label such as `Closing balance`.
    pub has_labelled_footer: bool,
}

impl Findings {
    pub fn add(&mut self, later: Self) {
        self.rows += later.rows;
        self.skipped.extend(later.skipped);
        self.warnings.extend(later.warnings.into_iter().take(10 - self.warnings.len().min(10)));
        self.has_labels |= later.has_labels;
        self.has_labelled_footer |= later.has_labelled_footer;
    }
}

#[derive(Clone)]
pub struct Sieve {
    pub decision: Arc<Decision>,
    pub options: Arc<ReadOptions>,
    pub origin: SourceKind,
    pub misfits: Misfits,
    /// The line numbers of the totals rows, in order. `None` until the reader has looked for
    /// totals.
    pub totals: Option<Arc<[usize]>>,
}

impl Sieve {
    pub fn looks_for_totals(&self) -> bool {
        self.origin != SourceKind::Pipeline && !self.options.keeps_totals
    }

    pub fn sift(&self, mut batch: Batch, is_last: bool) -> Result<(Batch, Findings)> {
        let (decision, mut findings) = (&*self.decision, Findings::default());
        let body = decision.body;
        batch
            .entries
            .truncate(batch.entries.partition_point(|row| row.number as usize <= body.last));
        batch
            .entries
            .drain(..batch.entries.partition_point(|row| (row.number as usize) < body.first));
        let finds_end = self.origin == SourceKind::Sheet && self.options.rows.is_none();
        for (place, row) in
            batch.rows().enumerate().filter(|(_, row)| row.entry.follows_gap && finds_end)
        {
            let above =
                place.checked_sub(1).map_or(row.number() - 1, |above| batch.row(above).number());
            if row.number() > decision.first_line() {
                decision.check_same_table(&batch, place, above)?;
            }
        }
        let end = batch.len() - if finds_end && is_last { decision.footers(&batch) } else { 0 };
        let totals = self.totals.as_deref().unwrap_or_default();
        let (looks_for_totals, mut kept) = (self.looks_for_totals(), Vec::with_capacity(end));
        for row in batch.rows().take(end) {
            let mut entry = *row.entry;
            if entry.flaw.is_some() {
                self.check_quotes(row, &mut findings)?;
            }
            entry.is_misfit = row.width() != decision.names.len() && !self.fits(row);
            let reason = if !self.options.keeps_totals && decision.repeats_header(row) {
                SkipReason::RepeatedHeader
            } else if totals.binary_search(&row.number()).is_ok() {
                SkipReason::Total
            } else if row.width() == 1 && decision.names.len() > 1 && row.cell(0).stored.is_empty()
            {
                continue;
            } else if entry.is_misfit && self.misfits == Misfits::Refuse {
                return Err(self.misfit(row));
            } else if entry.is_misfit && self.misfits == Misfits::Skip {
                SkipReason::Misfit
            } else {
                let label = if looks_for_totals { labels::of_row(row) } else { None };
                findings.has_labels |= label.is_some();
                entry.is_false_total = label.is_some_and(RowLabel::is_bare_total);
                kept.push(entry);
                continue;
            };
            findings.skipped.push(Skip { line: row.number(), reason });
        }
        for row in batch.rows().skip(end) {
            let label = labels::of_row(row);
            let is_total = label.is_some_and(|it| it.is_sum() || it.is_balance());
            if is_total && self.options.keeps_totals && row.width() == decision.names.len() {
                kept.push(*row.entry);
                continue;
            }
            findings.has_labelled_footer |= is_total;
            findings.skipped.push(Skip { line: row.number(), reason: SkipReason::Footer });
        }
        findings.rows = kept.len();
        Ok((batch.with(kept), findings))
    }

    #[cold]
    fn check_quotes(&self, row: BatchRow, findings: &mut Findings) -> Result<()> {
        if row.has_unclosed_quote() {
            return Err(delimited::unclosed_quote(row.number()));
        }
        let separator = self.decision.dialect.separator.filter(|_| self.options.quoting.is_none());
        match separator.and_then(|separator| Swallowed::find(row, separator.into())) {
            Some(swallowed) if swallowed.is_certain => return Err(swallowed.error()),
            Some(swallowed) if findings.warnings.len() < 10 => {
                findings.warnings.push(swallowed.warning())
            }
            _ => {}
        }
        Ok(())
    }

    /// Whether a row can be matched with the columns, although it has more or fewer cells.
    fn fits(&self, row: BatchRow) -> bool {
        let Decision { names, widths, profile, .. } = &*self.decision;
        if row.width() >= *widths.start() {
            return row.width() <= *widths.end()
                && (names.len()..row.width()).all(|column| row.cell(column).stored.is_empty());
        }
        let sketch = Sketch::of(row);
        // A last line without a line end may have been cut short, unless `--rows` vouches for it.
        (row.entry.flaw != Some(Flaw::Unended) || self.options.rows.is_some())
            && sketch.cells().all(|(column, shape)| profile.foreignness(column, shape) < 2.0)
            && !self.decision.has_whole_row(sketch.lead().2)
    }

    #[cold]
    fn misfit(&self, row: BatchRow) -> Error {
        let columns = self.decision.names.len();
        let cure = match row.entry.flaw {
            _ if row.width() > columns => {
                "if the header lacks some names, give them all with --header and --columns"
            }
            Some(Flaw::Unended) => {
                "the file may have been cut short; if it is whole, give the lines of its body with --rows"
            }
            _ => "if the table ends above it, give the lines of its body with --rows",
        };
        Error::new(format!("{} {}", row.place(), row.misfit(columns)))
            .help(format!("{cure}\nto leave out such rows, add --skip-bad; --separator and --quote say how the cells are marked off"))
    }
}

impl Decision {
    /// Whether `row` repeats the header. That happens where two files were joined, and on each page
    /// of a report.
    #[inline]
    pub fn repeats_header(&self, row: BatchRow) -> bool {
        let is_same = |(column, name): (usize, &String)| {
            let cell = row.cell(column);
            cell.value.trim_start_matches('\u{feff}') == name && cell.kind != CellKind::Verbatim
        };
        // Comparing the last byte of the second cell quickly rejects nearly every row.
        let may_be =
            |names: &[String]| row.raw(1).1.trim_ascii().last() == names[1].as_bytes().last();
        self.header_rows.iter().any(|names| may_be(names) && names.iter().enumerate().all(is_same))
    }
}
