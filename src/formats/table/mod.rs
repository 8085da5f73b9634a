//! The one reader of tables. It finds the header, sets titles, totals and footers aside, and keeps
//! the other rows by column, each with its place in the file.

mod batch;
mod footers;
mod header;
mod totals;
mod values;

pub use batch::{Batch, Row};
pub use totals::{is_total_label, label};

use super::source::Origin;
use super::{CellKind, Place, ReadOptions, Source, Tick};
use crate::error::{Error, Result};
use crate::lang::value::Value;
use crate::lang::value::cores;
use crate::lang::value::inference::{Conventions, Evidence};
use crate::limits;
use header::Header;

/// The bytes of a file that go into one batch.
const PART: usize = 1 << 20;
/// How many batches are read between two ticks.
const GROUP: usize = 32;
/// How many skipped rows are named.
const NAMED: usize = 20;

pub struct Table {
    /// As they are written, so some may be empty or alike.
    pub names: Vec<String>,
    /// How many of them the header or `--columns` gave.
    pub named: usize,
    /// Of the header in the file, if it has one.
    pub header: Option<Place>,
    /// If its cells were counted off by one, so that a typo shifts them.
    pub separator: Option<char>,
    /// What was skipped or assumed.
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    given: Conventions,
    noun: &'static str,
    batches: Vec<Batch>,
}

impl Table {
    /// `is_known` tells the names that the caller expects, which single out the header.
    pub fn read(
        source: Source,
        options: &ReadOptions,
        is_known: &dyn Fn(&str) -> bool,
        tick: Tick,
    ) -> Result<Self> {
        let header = Header::find(&source, options.columns.as_deref(), is_known)?;
        if source.exceeds(limits::CELLS / header.names.len().max(1)) {
            let problem = format!("it has more than {} cells", limits::CELLS);
            return Err(Error::new(problem).help("split it into smaller files"));
        }
        let mut parts = source.parts(PART);
        let count = parts.len();
        let mut batches = Vec::new();
        while !parts.is_empty() {
            let group: Vec<_> = parts.drain(..GROUP.min(parts.len())).collect();
            let read = cores::each(group, if count > 1 { usize::MAX } else { 0 }, |part| {
                Batch::read(part(), &header, count > 1)
            });
            batches.extend(read);
            tick(batches.len() as u64, count as u64)?;
        }
        let swallowed = || batches.iter().flat_map(|batch| &batch.swallowed);
        if let Some(row) = swallowed().find(|row| row.is_certain) {
            return Err(row.error());
        }
        let mut table = Self {
            warnings: swallowed().take(10).map(|row| row.warning()).collect(),
            names: header.names,
            named: header.named,
            header: header.number.map(|number| source.place(number)),
            separator: source.delimited().map(|text| text.separator()),
            notes: source.note.iter().cloned().chain(header.notes).collect(),
            given: options.conventions,
            noun: header.noun,
            batches,
        };
        match source.origin() {
            Origin::Sheet => {
                let repeats =
                    table.rows().filter(|row| row.repeats_header()).map(Row::place).collect();
                table.skip(repeats, "it repeats the header");
                table.skip(Vec::from_iter(footers::units(&table)), "a row of units");
                table.skip(footers::find(&table), "a footer");
                table.skip_totals();
            }
            Origin::Json => table.skip_totals(),
            Origin::Pipeline => table.batches.iter_mut().for_each(Batch::forget_labels),
        }
        Ok(table)
    }

    fn skip_totals(&mut self) {
        let totals = totals::find(self);
        if !totals.is_empty() && totals.last().copied() == self.rows().next_back().map(Row::place) {
            // The other rows add up to it, whatever they are called.
            self.batches.iter_mut().for_each(Batch::forget_labels);
        }
        self.skip(totals, "a totals row");
    }

    /// `places` are in order.
    fn skip(&mut self, places: Vec<Place>, reason: &str) {
        if !places.is_empty() {
            self.batches.iter_mut().for_each(|batch| batch.skip(&places));
        }
        self.notes
            .extend(places.iter().take(NAMED).map(|it| format!("{it}: skipped, as {reason}")));
        if places.len() > NAMED {
            self.notes.push(format!("skipped {} more such rows", places.len() - NAMED));
        }
    }

    pub fn rows(&self) -> impl DoubleEndedIterator<Item = Row<'_>> {
        self.batches.iter().flat_map(Batch::rows)
    }

    /// With any rows that are skipped.
    pub fn size(&self) -> usize {
        self.batches.iter().map(Batch::len).sum()
    }

    /// The rows, to be let go as they are used.
    pub fn take_batches(&mut self) -> Vec<Batch> {
        std::mem::take(&mut self.batches)
    }

    /// What the cells of each of `columns` show.
    pub fn evidence(&self, columns: &[usize]) -> Vec<Evidence> {
        cores::each(columns.to_vec(), self.size(), |column| {
            let mut evidence = Evidence::new(self.noun);
            for batch in &self.batches {
                batch.tally(column, |cell, place, times| {
                    evidence.repeat(times, |evidence| match cell.kind {
                        CellKind::Blank => {}
                        CellKind::Text | CellKind::Date => evidence.add(cell.value, place),
                        // A workbook has no form for an offset or a month, so oddlot writes those as text.
                        CellKind::Verbatim if Value::from_iso(cell.shown).is_some() => {
                            evidence.add(cell.value, place)
                        }
                        CellKind::Number => evidence.add_number(cell.shown, place),
                        CellKind::Verbatim | CellKind::Failure => {
                            evidence.add_word(cell.shown, place)
                        }
                    })
                });
                if evidence.is_words() {
                    break;
                }
            }
            evidence
        })
    }
}
