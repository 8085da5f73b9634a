//! Reads a table as batches of values, with one type for each column.
//!
//! The types are guessed from the first rows, and every cell is checked against its column's type
//! as it is read. If a column turns out to have another type, the pass ends in `Next::Again`.
//!
//! Only the wanted columns are examined, unless a wanted column needs the other columns to settle
//! its decimal mark or its order of day and month.

use super::cells::{self, ColumnValues};
use super::layout::Expectation;
use super::reader::{Next, Pass, TableReader};
use super::sift::Misfits;
use crate::error::{Error, Result};
use crate::formats::batch::Batch;
use crate::formats::{ReadOptions, TableSource, Tick};
use crate::lang::stream::Needs;
use crate::lang::value::inference::{self, Cause, ColumnType};
use crate::lang::value::{self, Column, Doubt, Evidence};
use crate::text::{self, dates};
use ecow::{EcoString, eco_format};
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub struct TypedReader {
    pub(super) reader: TableReader<'static>,
    /// The columns to keep as text, exactly as they are spelt. An empty list means every column.
    as_text: Option<Vec<String>>,
    /// The columns whose values the caller wants.
    needs: Needs,
    /// Whether the current pass may stop making values.
    is_skimming: Arc<AtomicBool>,
    /// The range of columns in use. It excludes empty, unnamed columns on either side.
    used: Range<usize>,
    /// A guess for each column in `used`.
    pub(super) columns: Vec<Guess>,
    /// Whether to gather evidence from every column, because a wanted column depends on the others
    /// or because any column could contradict `--decimal` or `--dates`.
    watches_all: bool,
    pass: Option<Pass<TypedBatch>>,
}

/// The type that the current pass assumes for a column, and the evidence that the pass has
/// gathered.
pub(super) struct Guess {
    pub name: EcoString,
    pub kind: ColumnType,
    doubt: Option<Rc<Doubt>>,
    pub evidence: Evidence,
    /// Whether the column is named as a date, and every cell so far could be a spreadsheet's count
    /// of days.
    counts_days: bool,
    /// Set once the column clearly holds words, so that later batches need not gather evidence.
    is_words: Arc<AtomicBool>,
}

/// The work that a pass does on one column of each batch.
struct ColumnTask {
    column: usize,
    /// The type to read the cells as. `None` if the column's values are not wanted.
    kind: Option<ColumnType>,
    is_watched: bool,
    counts_days: bool,
    is_words: Arc<AtomicBool>,
}

struct TypedBatch {
    length: usize,
    /// For each task, the values, the evidence, and whether all the cells count days.
    columns: Vec<(Option<ColumnValues>, Option<Evidence>, bool)>,
    /// The range of used columns, widened to include any column that has a cell in this batch.
    used: Range<usize>,
}

impl TypedReader {
    pub fn new(
        source: TableSource,
        options: &ReadOptions,
        as_text: Option<Vec<String>>,
        misfits: Misfits,
    ) -> Result<Self> {
        let reader = TableReader::new(source, options, Expectation::NONE, misfits)?;
        Self::of(reader, as_text)
    }

    pub(super) fn of(reader: TableReader<'static>, as_text: Option<Vec<String>>) -> Result<Self> {
        let (needs, is_skimming, columns) = Default::default();
        let mut typed = Self {
            reader,
            as_text,
            needs,
            is_skimming,
            used: 0..0,
            columns,
            watches_all: false,
            pass: None,
        };
        typed.guess();
        let names = Vec::from_iter(typed.columns.iter().map(|column| &column.name));
        if let Some(name) =
            typed.as_text.iter().flatten().find(|name| !names.iter().any(|it| it == name))
        {
            return Err(Error::new(format!("it has no column {} for --text", text::quoted(name)))
                .maybe_help(text::did_you_mean(name, &names))
                .help(format!(
                    "its columns are {}",
                    text::visible(&text::some_of(&names, 30, ", "))
                )));
        }
        Ok(typed)
    }

    /// From the next pass on, only the columns in `needs` get values. The other columns stay
    /// unread.
    pub fn want(&mut self, needs: Needs) {
        self.needs = needs;
    }

    /// Stops making values for the rest of this pass. Evidence is still gathered.
    pub fn skim(&mut self) {
        if self.pass.is_none() {
            self.pass = Some(self.start());
        }
        self.is_skimming.store(true, Ordering::Relaxed);
    }

    /// The source's length in bytes if it is delimited text, and otherwise 0.
    pub fn size(&self) -> u64 {
        self.reader.source.text_size()
    }

    /// Guesses the columns and their types from the first rows.
    fn guess(&mut self) {
        let sieve = super::sift::Sieve { misfits: Misfits::Skip, ..self.reader.sieve.clone() };
        let decision = &*sieve.decision;
        let is_all = decision.sample.iter().map(Batch::len).sum::<usize>() < 100;
        let sample = Vec::from_iter(
            decision
                .sample
                .iter()
                .filter_map(|batch| Some(sieve.sift(batch.clone(), is_all).ok()?.0)),
        );
        let named = |column: &usize| !decision.names[*column].is_empty();
        let all = 0..decision.names.len();
        let named = all
            .clone()
            .find(named)
            .zip(all.rev().find(named))
            .map_or(0..0, |(first, last)| first..last + 1);
        let used = if self.used.is_empty() { named } else { self.used.clone() };
        self.used =
            sample.iter().fold(used, |used, batch| widened(used, batch, decision.names.len()));
        let name = |(number, column): (usize, usize)| match decision.names[column].as_str() {
            "" => eco_format!("column_{number}"),
            name => name.into(),
        };
        let noun = self.reader.source.place(0).noun;
        let guess = |(name, column): (EcoString, usize)| {
            let mut evidence = Evidence::new(noun);
            sample.iter().for_each(|batch| evidence.merge(cells::evidence(batch, column, noun)));
            let counts_days =
                is_date_name(&name) && sample.iter().all(|batch| counts_days(batch, column));
            Guess {
                name,
                kind: ColumnType::Text,
                doubt: None,
                evidence,
                counts_days,
                is_words: Arc::default(),
            }
        };
        self.columns = text::distinct((1..).zip(self.used.clone()).map(name))
            .into_iter()
            .zip(self.used.clone())
            .map(guess)
            .collect();
        // Ignore a contradiction in the first rows here. The end of the pass reports it.
        drop(self.judge(true));
    }

    fn is_text(&self, name: &str) -> bool {
        self.as_text
            .as_ref()
            .is_some_and(|names| names.is_empty() || names.iter().any(|it| it == name))
    }

    fn is_watched(&self, column: &Guess) -> bool {
        self.watches_all
            || column.counts_days
            || (self.needs.has(&column.name) && !self.is_text(&column.name))
    }

    fn start(&mut self) -> Pass<TypedBatch> {
        let given = self.reader.sieve.options.conventions;
        let depends = |column: &Guess| self.is_watched(column) && column.evidence.depends_on_file();
        // Any column may contradict --decimal or --dates.
        self.watches_all |=
            given.decimal.is_some() || given.dates.is_some() || self.columns.iter().any(depends);
        let noun = self.reader.source.place(0).noun;
        let task = |(column, guess): (usize, &Guess)| ColumnTask {
            column,
            kind: self.needs.has(&guess.name).then_some(guess.kind),
            is_watched: self.is_watched(guess),
            counts_days: guess.counts_days,
            is_words: Arc::default(),
        };
        let tasks: Vec<_> = self.used.clone().zip(&self.columns).map(task).collect();
        for (guess, task) in self.columns.iter_mut().zip(&tasks) {
            (guess.evidence, guess.is_words) = (Evidence::new(noun), task.is_words.clone());
        }
        let (used, width) = (self.used.clone(), self.reader.decision().names.len());
        self.is_skimming = Arc::default();
        let is_skimming = self.is_skimming.clone();
        self.reader.pass(move |batch| {
            let perform = |task: &ColumnTask| {
                let mut evidence = (task.is_watched && !task.is_words.load(Ordering::Relaxed))
                    .then(|| Evidence::new(noun));
                let kind = task.kind.filter(|_| !is_skimming.load(Ordering::Relaxed));
                let values = (evidence.is_some() || kind.is_some())
                    .then(|| cells::read(&batch, task.column, evidence.as_mut(), kind));
                (
                    values.filter(|_| kind.is_some()),
                    evidence,
                    task.counts_days && counts_days(&batch, task.column),
                )
            };
            TypedBatch {
                length: batch.len(),
                columns: tasks.iter().map(perform).collect(),
                used: widened(used.clone(), &batch, width),
            }
        })
    }

    /// After `Next::Again` or `Next::End`, the next call starts another pass.
    pub fn next(&mut self, tick: Tick) -> Result<Next<value::Table>> {
        let mut pass = self.pass.take().unwrap_or_else(|| self.start());
        let typed = match self.reader.next(&mut pass, tick)? {
            Next::Batch(typed) if typed.used == self.used => typed,
            Next::Batch(TypedBatch { used, .. }) => {
                self.used = used;
                self.guess();
                return Ok(Next::Again);
            }
            Next::Again => {
                self.used = 0..0;
                self.guess();
                return Ok(Next::Again);
            }
            Next::End => return Ok(if self.judge(false)? { Next::End } else { Next::Again }),
        };
        self.pass = Some(pass);
        let column = |(guess, (values, evidence, counts_days)): (
            &mut Guess,
            (Option<ColumnValues>, Option<Evidence>, bool),
        )| {
            guess.evidence.merge(evidence.unwrap_or_default());
            guess.is_words.store(guess.evidence.is_words(), Ordering::Relaxed);
            guess.counts_days &= counts_days;
            let mut column = values
                .map_or(Column::unread(typed.length), |ColumnValues { cells, rows }| {
                    Column::new(cells, rows)
                });
            column.doubt = guess.doubt.clone();
            (guess.name.clone(), column)
        };
        Ok(Next::Batch(value::Table::new(
            typed.length,
            self.columns.iter_mut().zip(typed.columns).map(column),
        )))
    }

    /// Gives each watched column the type that its evidence shows. Returns whether the values that
    /// were made with the previous types are still correct.
    fn judge(&mut self, is_sample: bool) -> Result<bool> {
        let given = self.reader.sieve.options.conventions;
        let mut holds = true;
        if !is_sample
            && !self.watches_all
            && self.columns.iter().any(|it| self.is_watched(it) && it.evidence.depends_on_file())
        {
            (self.watches_all, holds) = (true, false);
        }
        let file = Evidence::conventions(self.columns.iter().map(|column| &column.evidence));
        // Semicolons suggest a country with a decimal comma, so a decimal point cannot be assumed.
        let needs_proof = self.reader.decision().dialect.separator == Some(b';');
        for place in 0..self.columns.len() {
            let column = &self.columns[place];
            if self.is_text(&column.name) || !(is_sample || self.is_watched(column)) {
                continue;
            }
            let (kind, doubt) = match column.evidence.judge(given, file, needs_proof) {
                (ColumnType::Number(_), None) if column.counts_days && given.dates.is_some() => {
                    (ColumnType::Serial, None)
                }
                (kind, None) => (kind, None),
                (_, Some(obstacle)) if obstacle.cause == Cause::Contradiction => {
                    return Err(obstacle.error(&column.name));
                }
                (kind, Some(obstacle)) => (ColumnType::Text, Some(Doubt { kind, obstacle })),
            };
            let is_same = column.evidence.reads_alike(kind, column.kind)
                && doubt.as_ref() == column.doubt.as_deref();
            holds &= is_same || !self.needs.has(&column.name);
            (self.columns[place].kind, self.columns[place].doubt) = (kind, doubt.map(Rc::new));
        }
        Ok(holds)
    }

    /// Notes on the rows that the finished pass skipped and the assumptions that it made.
    pub fn notes(&self) -> Vec<String> {
        let may_be_dates = self
            .columns
            .iter()
            .filter(|it| it.counts_days && matches!(it.kind, ColumnType::Number(_)));
        let advice = may_be_dates.map(|column| {
            format!(
                "column {} has numbers; if they are a spreadsheet's dates, add --dates dmy",
                text::quoted(&column.name)
            )
        });
        let reader = &self.reader;
        reader
            .notes()
            .into_iter()
            .chain(reader.false_total_note())
            .chain(advice)
            .chain(reader.findings.warnings.clone())
            .collect()
    }
}

/// Widens the range `used` to include every column that has a cell in the batch.
fn widened(used: Range<usize>, batch: &Batch, width: usize) -> Range<usize> {
    let is_filled = |&column: &usize| batch.rows().any(|row| !row.get(column).is_empty());
    let first = (0..if used.is_empty() { width } else { used.start }).find(is_filled);
    let last = (used.end..width).rev().find(is_filled);
    first.unwrap_or(used.start)..last.map_or(used.end, |last| last + 1)
}

fn is_date_name(name: &str) -> bool {
    name.to_lowercase()
        .split(|c: char| !c.is_alphabetic())
        .any(|word| word == "date" || word.ends_with("datum"))
}

fn counts_days(batch: &Batch, column: usize) -> bool {
    batch
        .rows()
        .map(|row| row.get(column))
        .all(|cell| inference::is_unknown(cell) || dates::from_serial(cell).is_some())
}
