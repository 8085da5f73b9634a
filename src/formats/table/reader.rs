//! Reads the body of a table, in as many passes as it takes to confirm the reader's guesses.
//!
//! A pass assumes that the text is UTF-8, that its quoting matches its first lines, and that it has
//! no totals. A pass that proves a guess wrong corrects the guess and ends in `Next::Again`. The
//! caller then discards every batch of that pass, so no result depends on a wrong guess.

use super::decision::Decision;
use super::layout::Expectation;
use super::scan::{Scan, Scanned};
use super::sift::{Findings, Misfits, Sieve};
use super::skip::{Skip, SkipReason};
use super::totals::{self, Totals};
use crate::error::Result;
use crate::formats::Tick;
use crate::formats::batch::Batch;
use crate::formats::delimited::Quoting;
use crate::formats::options::ReadOptions;
use crate::formats::source::TableSource;
use crate::text;
use std::sync::Arc;

/// The most skipped rows that the notes list for each reason.
const NAMED: usize = 20;

pub enum Next<T> {
    Batch(T),
    /// The batches of this pass are invalid. The caller must discard them and start another pass.
    Again,
    End,
}

pub struct TableReader<'a> {
    pub(super) source: TableSource,
    expectation: Expectation<'a>,
    pub(super) sieve: Sieve,
    /// The findings of the latest pass.
    pub(super) findings: Findings,
    /// The line number of the body's last row, if that row is labelled as a total but was kept.
    false_total: Option<usize>,
}

/// The outcome of sifting a batch and running the caller's work on it.
struct Sifted<T> {
    result: T,
    findings: Findings,
    /// The batch's body rows, if the table's body ends in this batch.
    ending: Option<Batch>,
}

pub struct Pass<T> {
    scan: Scan<Result<Sifted<T>>>,
    ending: Option<Batch>,
}

impl<'a> TableReader<'a> {
    pub fn new(
        source: TableSource,
        options: &ReadOptions,
        expectation: Expectation<'a>,
        misfits: Misfits,
    ) -> Result<Self> {
        let decision = Decision::make(&source, options, expectation)?.into();
        let sieve = Sieve {
            decision,
            options: options.clone().into(),
            origin: source.origin,
            misfits,
            totals: None,
        };
        Ok(Self { source, expectation, sieve, findings: Findings::default(), false_total: None })
    }

    /// Reads the whole table. The decision is then final, so the expectation can be dropped.
    pub(super) fn settled(mut self, tick: Tick) -> Result<TableReader<'static>> {
        self.gather(drop, tick)?;
        let Self { source, sieve, findings, false_total, .. } = self;
        Ok(TableReader { source, expectation: Expectation::NONE, sieve, findings, false_total })
    }

    /// Repeats passes until one reaches `Next::End`. Returns the result of `work` for each batch of
    /// that pass.
    pub(super) fn gather<T: Send + 'static>(
        &mut self,
        work: impl Fn(Batch) -> T + Clone + Send + Sync + 'static,
        tick: Tick,
    ) -> Result<Vec<T>> {
        let (mut pass, mut results) = (self.pass(work.clone()), Vec::new());
        loop {
            match self.next(&mut pass, tick)? {
                Next::Batch(result) => results.push(result),
                Next::Again => (pass, results) = (self.pass(work.clone()), Vec::new()),
                Next::End => return Ok(results),
            }
        }
    }

    pub(super) fn decision(&self) -> &Decision {
        &self.sieve.decision
    }

    /// Starts a pass. `work` runs on the body rows of each batch, possibly on another thread.
    pub fn pass<T: Send + 'static>(
        &mut self,
        work: impl Fn(Batch) -> T + Send + Sync + 'static,
    ) -> Pass<T> {
        self.findings = Findings::default();
        let sieve = self.sieve.clone();
        let job = move |batch: Batch, is_last: bool| {
            let is_last_of_body = is_last
                || batch
                    .rows()
                    .next_back()
                    .is_some_and(|row| row.number() >= sieve.decision.body.last);
            let (body, findings) = sieve.sift(batch, is_last)?;
            let ending = (is_last_of_body && body.len() > 0).then(|| body.clone());
            Ok(Sifted { result: work(body), findings, ending })
        };
        Pass { scan: Scan::new(&self.source, self.decision().dialect, Arc::new(job)), ending: None }
    }

    pub fn next<T: Send + 'static>(&mut self, pass: &mut Pass<T>, tick: Tick) -> Result<Next<T>> {
        let (done, total) = pass.scan.progress();
        tick(done, total)?;
        let sifted = match pass.scan.next()? {
            None => return self.conclude(pass.ending.take(), tick),
            Some(Scanned::Undecoded) => {
                self.source.decode(&self.sieve.options)?;
                return self.decide_again();
            }
            Some(Scanned::Backslashes(_)) if self.has_untried_backslashes() => {
                Arc::make_mut(&mut self.sieve.options).quoting = Some(Quoting::Backslash);
                return self.decide_again();
            }
            Some(Scanned::Batch(sifted) | Scanned::Backslashes(sifted)) => sifted?,
        };
        self.findings.add(sifted.findings);
        pass.ending = sifted.ending.or(pass.ending.take());
        Ok(Next::Batch(sifted.result))
    }

    /// Whether backslash quoting has not been considered yet, because the first lines had no `\"`.
    fn has_untried_backslashes(&self) -> bool {
        let has_one = |batch: &Batch| {
            batch
                .rows()
                .any(|row| row.texts().any(|cell| cell.contains("\\\"") || cell.ends_with('\\')))
        };
        self.sieve.options.quoting.is_none()
            && self.decision().dialect.quoting == Quoting::Double
            && !self.decision().sample.iter().any(has_one)
    }

    fn decide_again<T>(&mut self) -> Result<Next<T>> {
        self.sieve.decision =
            Decision::make(&self.source, &self.sieve.options, self.expectation)?.into();
        Ok(Next::Again)
    }

    /// Ends a pass. If the body's first rows, last rows or labels suggest totals, the rows are
    /// added up to find those totals.
    fn conclude<T>(&mut self, ending: Option<Batch>, tick: Tick) -> Result<Next<T>> {
        let last = ending.as_ref().and_then(|batch| batch.rows().next_back());
        self.false_total = last.filter(|row| row.is_false_total()).map(|row| row.number());
        if self.sieve.totals.is_some() || !self.sieve.looks_for_totals() {
            return Ok(Next::End);
        }
        let columns = self.decision().names.len();
        let starts_with_total = || {
            let mut totals = Totals::new(columns);
            self.decision().sample.iter().flat_map(Batch::rows).for_each(|row| totals.add(row));
            totals.has_matches()
        };
        let is_whole = |batch: &&Batch| batch.len() == self.findings.rows && batch.len() <= 200;
        let mut totals = Totals::new(columns);
        let mut add = |batch: &Batch| {
            batch.rows().filter(|row| !row.is_misfit()).for_each(|row| totals.add(row))
        };
        if let Some(whole) = ending.as_ref().filter(is_whole) {
            add(whole);
        } else if self.findings.has_labels
            || ending.as_ref().is_some_and(totals::may_end_in_total)
            || totals::outweighs(self.decision().sample.iter().flat_map(Batch::rows))
            || starts_with_total()
        {
            // Setting `totals` stops the inner pass from looking for totals again when it ends.
            self.sieve.totals = Some([].into());
            let mut pass = self.pass(|body| body);
            while let Next::Batch(body) = self.next(&mut pass, tick)? {
                add(&body);
            }
        }
        let lines =
            totals.finish(self.decision().first_line(), self.findings.has_labelled_footer)?;
        let has_totals = !lines.is_empty();
        self.sieve.totals = Some(lines.into());
        Ok(if has_totals { Next::Again } else { Next::End })
    }

    /// Whether a total was found below the line `last_kept`. The kept rows add up to that total, so
    /// they are data whatever their labels say.
    pub(super) fn ends_in_total(&self, last_kept: usize) -> bool {
        self.sieve
            .totals
            .as_ref()
            .and_then(|lines| lines.last())
            .is_some_and(|&line| line > last_kept)
    }

    /// The rows that the finished pass left out, in order.
    pub fn skipped(&self) -> impl Iterator<Item = Skip> {
        self.decision().titles.iter().chain(&self.findings.skipped).copied()
    }

    /// Notes on the rows that the finished pass skipped and the assumptions that it made.
    pub fn notes(&self) -> Vec<String> {
        let mut notes =
            Vec::from_iter(self.source.note.iter().chain(&self.decision().notes).cloned());
        let mut skipped: Vec<_> = self.skipped().collect();
        skipped.sort_by_key(|skip| skip.reason);
        for alike in skipped.chunk_by(|a, b| a.reason == b.reason) {
            let reason = alike[0].reason;
            notes.extend(alike.iter().take(NAMED).map(|skip| {
                format!("{}: skipped, as {}", self.source.place(skip.line), reason.words())
            }));
            if let Some(last) = notes.last_mut().filter(|_| reason == SkipReason::Total) {
                *last += "; if it is data, add --keep-totals";
            }
            if reason == SkipReason::Misfit {
                notes.push(format!("left out {}", text::counted(alike.len(), "bad row")));
            } else if alike.len() > NAMED {
                notes.push(format!("skipped {} more such rows", alike.len() - NAMED));
            }
        }
        notes
    }

    pub(super) fn false_total_note(&self) -> Option<String> {
        self.false_total.map(|line| {
            format!("{}: kept, as the rows above do not add up to it", self.source.place(line))
        })
    }
}
