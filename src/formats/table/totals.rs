//! Totals: rows that the rows above add up to, by their label or beyond chance.

use super::labels::{self, RowLabel};
use super::shape::CellShape;
use crate::error::{Error, Result};
use crate::formats::batch::Batch;
use crate::formats::{BatchRow, CellKind, RawCell};
use crate::lang::value::inference::is_unknown;
use crate::text;
use crate::text::numbers::{self, DecimalMark};
use rust_decimal::{Decimal, prelude::ToPrimitive};

/// How many digits must match before a last row without a label is a total. Chance does that once in
/// 10,000 tables.
const BEYOND_CHANCE: f32 = 4.0;

/// A cell's worth with a decimal point, and with a decimal comma.
type Figure = [Decimal; 2];

fn figure(cell: RawCell) -> Option<Figure> {
    let numeral = numbers::read(cell.value)
        .filter(|it| it.notation != numbers::Notation::Code && it.is_quantity())?;
    let [point, comma] = [DecimalMark::Point, DecimalMark::Comma].map(|mark| numeral.with(mark));
    let comma = comma.filter(|_| cell.kind != CellKind::Number);
    Some([point.or(comma)?, comma.or(point)?])
}

/// Whether the last row of a long table stands out enough that all the rows are worth adding up.
pub fn may_end_in_total(batch: &Batch) -> bool {
    let mut rows = batch.rows().rev();
    let Some(last) = rows.next() else { return false };
    let is_lone_blank = |(column, cell): (usize, RawCell)| {
        cell.value.is_empty() && rows.clone().take(50).all(|row| !row.get(column).is_empty())
    };
    last.cells().enumerate().any(is_lone_blank) || outweighs(batch.rows().rev())
}

/// Whether the first of these rows has a figure that is as large as those of the next fifty together.
pub fn outweighs<'a>(mut rows: impl Iterator<Item = BatchRow<'a>> + Clone) -> bool {
    let Some(first) = rows.next() else { return false };
    first.cells().enumerate().any(|(column, cell)| {
        let others = rows.clone().take(50).filter_map(|row| figure(row.cell(column)));
        figure(cell).is_some_and(|[stated, _]| {
            let sum = others.map(|it| it[0].abs()).fold(Decimal::ZERO, Decimal::saturating_add);
            !sum.is_zero() && sum <= stated.abs()
        })
    })
}

/// The figures in one column of some rows.
#[derive(Clone, Copy, Default)]
struct Sum {
    count: usize,
    /// How many of them are not zero, and how many are below zero.
    signed: [usize; 2],
    sum: Figure,
}

#[derive(Clone, Default)]
struct Sums {
    rows: usize,
    columns: Vec<Sum>,
}

impl Sums {
    fn add(&mut self, figures: &[Option<Figure>]) {
        self.rows += 1;
        self.columns.resize(figures.len(), Sum::default());
        for (own, figure) in self.columns.iter_mut().zip(figures) {
            let Some(figure) = figure else { continue };
            own.count += 1;
            own.signed[0] += usize::from(!figure[0].is_zero());
            own.signed[1] += usize::from(figure[0].is_sign_negative());
            own.sum = [0, 1].map(|mark| own.sum[mark].saturating_add(figure[mark]));
        }
    }

    /// The sum of a column in these rows, without some of them.
    fn column(&self, column: usize, without: &Self) -> Sum {
        let [all, part] =
            [self, without].map(|sums| sums.columns.get(column).copied().unwrap_or_default());
        Sum {
            count: all.count - part.count,
            signed: [0, 1].map(|kind| all.signed[kind] - part.signed[kind]),
            sum: [0, 1].map(|mark| all.sum[mark].saturating_sub(part.sum[mark])),
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    #[default]
    None,
    /// It could be chance.
    Weak,
    /// It is off by no more than digits that a sheet hides.
    Strong,
    Exact,
}

/// A row that may be a total.
#[derive(Clone, Default)]
struct Candidate {
    line: usize,
    /// The label's text, and what it says.
    label: Option<(String, RowLabel)>,
    figures: Vec<Option<Figure>>,
    /// How many cells are words other than the label.
    words: usize,
    has_date: bool,
    /// Whether its first cell is its own place in the table, as in a ranking.
    is_numbered: bool,
    /// Whether its only word is one such as `Average` or `Max`.
    is_statistic: bool,
    /// Whether a word such as `All` hints at a total, or the row has no words at all.
    has_hint: bool,
    /// Whether it fills fewer cells than the first row does.
    has_blanks: bool,
    blank_columns: Vec<usize>,
}

impl Candidate {
    fn is_never_data(&self) -> bool {
        self.label.as_ref().is_some_and(|(text, _)| labels::is_never_a_name(text))
    }
}

/// A labelled row that is a total if it is the last, or one of several.
struct Match {
    line: usize,
    fit: Fit,
    /// Whether all its figures are zero, which matches far too easily to be a sign of anything.
    is_zero: bool,
}

/// Takes the rows of a body in order.
#[derive(Default)]
pub struct Totals {
    /// Every row so far, the totals among them, and the rows up to the latest total.
    all: Sums,
    totals: Sums,
    before_section: Sums,
    /// For each column, the greatest amount that all its figures are multiples of. Round prices, or those
    /// of so many of one thing, match far more easily than their digits suggest.
    steps: Vec<Decimal>,
    /// For each column, whether a row without a label leaves it blank.
    is_optional: Vec<bool>,
    first: Option<(Candidate, usize)>,
    first_has_words: bool,
    /// The latest row is held back, since the last one is judged in its own way.
    latest: Option<Candidate>,
    matches: Vec<Match>,
    labelled: usize,
    /// The labelled rows that nothing adds up to, and that leave cells blank.
    misses: Vec<Candidate>,
}

impl Totals {
    pub fn new(columns: usize) -> Self {
        Self {
            steps: vec![Decimal::ZERO; columns],
            is_optional: vec![false; columns],
            ..Self::default()
        }
    }

    pub fn add(&mut self, row: BatchRow) {
        let mut candidate = match self.latest.take() {
            Some(latest) => {
                self.judge(&latest, false);
                latest
            }
            None => Candidate::default(),
        };
        let label = labels::of_row(row);
        candidate.figures.clear();
        candidate.blank_columns.clear();
        (candidate.line, candidate.label, candidate.words) = (row.number(), None, 0);
        (candidate.has_date, candidate.has_hint) = (false, true);
        for column in 0..self.steps.len() {
            let cell = row.cell(column);
            let figure = figure(cell);
            candidate.figures.push(figure);
            if cell.value.is_empty() {
                candidate.blank_columns.push(column);
                self.is_optional[column] |= label.is_none();
            } else if figure.is_none() && !is_unknown(cell.value) {
                match label.filter(|_| {
                    candidate.label.is_none() && cell.value.contains(char::is_alphabetic)
                }) {
                    Some(label) => candidate.label = Some((cell.value.into(), label)),
                    None => {
                        candidate.has_hint = candidate.words == 0 && is_hint(cell.value);
                        candidate.words += 1;
                        candidate.has_date = candidate.has_date
                            || (cell.value.len() >= 6
                                && cell.value.ends_with(|c: char| c.is_ascii_digit())
                                && CellShape::of(cell) == CellShape::Date);
                    }
                }
            }
        }
        let place = Decimal::from(self.all.rows + 1);
        candidate.is_numbered = candidate.figures.first() == Some(&Some([place; 2]));
        let filled = self.steps.len() - candidate.blank_columns.len();
        if self.first.is_none() {
            self.first_has_words = candidate.words > 0 || label.is_some();
            self.first = Some((candidate.clone(), filled));
        }
        let is_statistic = |(_, word): (usize, &str)| {
            "average avg mean median min minimum max maximum count"
                .split(' ')
                .any(|it| it.eq_ignore_ascii_case(word.trim_end_matches(':')))
        };
        candidate.is_statistic = !self.matches.is_empty()
            && candidate.words + usize::from(label.is_some()) == 1
            && row.filled().any(is_statistic);
        candidate.has_blanks = self.first.as_ref().is_some_and(|(_, first)| filled < *first);
        self.latest = Some(candidate);
    }

    fn judge(&mut self, row: &Candidate, is_last: bool) {
        let none = Sums::default();
        let label = row.label.as_ref().map(|(_, label)| *label);
        let is_bare = is_last && label.is_none() && row.words == 0 && self.first_has_words;
        let fit = if label.is_some() || is_bare {
            self.labelled += 1;
            let is_plain = label == Some(RowLabel::Total) || (label.is_some() && row.has_blanks);
            let enough = if is_plain { Fit::Weak } else { Fit::Strong };
            let (of_all, of_data) = (self.fit(row, &none), self.fit(row, &self.totals));
            if is_last && of_all >= enough && of_all > of_data {
                // The rows that seemed to be subtotals are needed to reach this sum, so they are data.
                self.matches.clear();
                self.misses.clear();
            }
            match of_data.max(self.fit(row, &self.before_section)).max(if is_last {
                of_all
            } else {
                Fit::None
            }) {
                fit if is_last && fit >= enough => fit.max(Fit::Strong),
                fit => fit,
            }
        } else {
            Fit::None
        };
        let fit = if fit < Fit::Strong && label.is_none() && self.is_beyond_chance(row, is_last) {
            Fit::Strong
        } else {
            fit
        };
        // An average or a maximum that stands right below a total belongs to it, and shows that it is one.
        let fit = match self
            .matches
            .last_mut()
            .filter(|_| row.is_statistic && self.before_section.rows == self.all.rows)
        {
            Some(total) => {
                total.fit = total.fit.max(Fit::Strong);
                Fit::Strong
            }
            None => fit,
        };
        self.all.add(&row.figures);
        if fit > Fit::None {
            self.matches.push(Match {
                line: row.line,
                fit,
                is_zero: row.figures.iter().flatten().all(|it| it[0].is_zero()),
            });
            self.totals.add(&row.figures);
            self.before_section = self.all.clone();
            return;
        }
        for (step, figure) in self.steps.iter_mut().zip(&row.figures) {
            figure.inspect(|[figure, _]| *step = common_step(*step, figure.abs()));
        }
        // A name such as `Total Recall` has figures of the usual size, where a total has larger ones.
        let is_large = |(column, figure): (usize, &Option<Figure>)| {
            let Sum { count, sum, .. } = self.all.column(column, &self.totals);
            figure.is_some_and(|[it, _]| {
                label == Some(RowLabel::Total)
                    || it.abs().saturating_mul(count.into())
                        > sum[0].abs().saturating_mul(Decimal::new(11, 1))
            })
        };
        let has_figures = label.is_some() && row.figures.iter().enumerate().any(is_large);
        // A row with a date or other words is like the others, and its label is a name.
        if label >= Some(RowLabel::HasTotal)
            && has_figures
            && (!row.blank_columns.is_empty() || row.is_never_data())
            && row.words == 0
            && self.misses.len() < 1000
        {
            self.misses.push(row.clone());
        }
    }

    /// How well a labelled row agrees with all the rows so far, `without` some. Unless it has words besides
    /// its label, a row with blanks may also hold a count or a mean.
    fn fit(&self, row: &Candidate, without: &Sums) -> Fit {
        let label = row.label.as_ref().map(|(_, label)| *label);
        let has_blanks = (row.has_blanks || label == Some(RowLabel::Statistic))
            && row.words == 0
            && label.is_some();
        // A statement may give its total the date of its last day.
        let has_words = row.words
            > usize::from(
                row.has_date
                    && label >= Some(RowLabel::HasTotal)
                    && self.all.rows > without.rows + 1,
            );
        let rows = self.all.rows - without.rows;
        let fit = |column: usize, mark: usize| {
            let (stated, Sum { count, sum, .. }) =
                (row.figures[column]?[mark], self.all.column(column, without));
            // A sheet adds up the digits that it hides.
            let share =
                if label == Some(RowLabel::Total) && stated.scale() > 0 { 200 } else { 5000 };
            let step = Decimal::new(5, (stated.scale() + 1).min(28));
            let slack = (step * Decimal::from(count + 1)).min(stated.abs() / Decimal::from(share));
            let is_near = |other: Decimal, slack| stated.saturating_sub(other).abs() <= slack;
            let is_mean = || count > 1 && is_near(sum[mark] / Decimal::from(count), step);
            let is_round =
                || stated.abs() < self.steps[column].saturating_mul(Decimal::ONE_HUNDRED);
            let is_large = count > 1
                && !(row.is_numbered && is_round())
                && (stated.abs() >= Decimal::ONE_HUNDRED
                    || stated.normalize().mantissa().abs() >= 1000);
            if count > 0 && (is_near(sum[mark], slack) || (has_blanks && is_mean())) {
                Some(if !is_large {
                    Fit::Weak
                } else if stated == sum[mark] {
                    Fit::Exact
                } else {
                    Fit::Strong
                })
            } else {
                let is_count = stated == rows.into() && rows > 0 && (count == 0 || has_blanks);
                Some(if is_count { Fit::Weak } else { Fit::None })
            }
        };
        let fits = (0..row.figures.len()).filter_map(|column| fit(column, 0).max(fit(column, 1)));
        match fits.clone().max() {
            // Of two strong fits, the better is the one that is exact in every column that fits.
            Some(Fit::Strong | Fit::Exact) => {
                fits.filter(|fit| *fit >= Fit::Strong).min().unwrap_or(Fit::Strong)
            }
            _ => fits.min().filter(|_| !has_words).unwrap_or(Fit::None),
        }
    }

    /// Whether so many digits of a row without a label equal the sums above it that chance is ruled out.
    /// A row with a date is an event, such as the payment of the invoices above it.
    fn is_beyond_chance(&self, row: &Candidate, is_last: bool) -> bool {
        let digits_against = |without: &Sums| {
            let (mut digits, mut misses, mut matched) = (0.0, 0, Vec::new());
            for (column, stated) in row.figures.iter().enumerate() {
                let (Some(stated), own) = (stated, self.all.column(column, without)) else {
                    continue;
                };
                let is_sum = (0..2).any(|mark| stated[mark] == own.sum[mark]);
                // Columns that are in proportion, as a count and its price may be, match together.
                let steps =
                    is_sum.then(|| stated[0].abs().checked_div(self.steps[column])).flatten();
                if let Some(steps) = steps.filter(|steps| {
                    own.signed[0] > 1 && !steps.is_zero() && !matched.contains(steps)
                }) {
                    // It is rare for a row to outweigh many others together, whatever its digits.
                    let outweighs = if own.signed[1] == 0 {
                        ((own.signed[0] as f32 - 3.0) / 2.0).min(3.0)
                    } else {
                        0.0
                    };
                    digits += steps.to_f32().unwrap_or(1.0).log10() + outweighs;
                    matched.push(steps);
                } else if !is_sum && stated[0].saturating_mul(own.count.into()) != own.sum[0] {
                    misses += 1;
                }
            }
            let is_lone = matched.len() < 2;
            // A row with several words of its own, such as a VIN and a make, is a thing and no sum.
            if misses >= matched.len()
                || (row.words > 1 && !row.has_blanks)
                || (is_lone && (row.words > 1 || !(is_last || row.has_hint)))
            {
                return 0.0;
            }
            digits + if row.has_hint && self.first_has_words { 3.0 } else { 0.0 }
        };
        // Among many rows, chance has many tries.
        let needed =
            BEYOND_CHANCE + if is_last { 0.0 } else { 1.0 + (self.all.rows as f32 + 1.0).log10() };
        !row.has_date
            && [&self.totals, &self.before_section]
                .into_iter()
                .any(|without| digits_against(without) >= needed)
    }

    /// Whether any of the rows so far seems to be a total.
    pub fn has_matches(&self) -> bool {
        !self.matches.is_empty()
    }

    /// The lines of the totals, in order. `first_line` is that of the body, for the cure of an error.
    pub fn finish(mut self, first_line: usize) -> Result<Vec<usize>> {
        if let Some(last) = self.latest.take() {
            self.judge(&last, true);
        }
        if let Some((first, _)) = self.first.take().filter(|_| self.matches.is_empty()) {
            self.totals.add(&first.figures);
            let is_total = match first.label {
                Some(_) => self.fit(&first, &self.totals) >= Fit::Strong,
                None => self.is_beyond_chance(&first, true),
            };
            if is_total {
                return Ok(vec![first.line]);
            }
        }
        let is_unlike = |row: &&Candidate| {
            self.all.rows > self.labelled
                && (row.is_never_data()
                    || row.blank_columns.iter().any(|&column| !self.is_optional[column]))
        };
        if let Some(Candidate { line, label: Some((label, _)), .. }) =
            self.misses.iter().find(is_unlike)
        {
            let rows = if *line > first_line {
                format!("{first_line}..{}", line - 1)
            } else {
                format!("{}..", line + 1)
            };
            return Err(Error::new(format!("line {line} is labelled {}, but the other rows do not add up to it", text::quoted(label)))
                .help(format!("rows may be missing; to leave it out, add --rows {rows}; if it is data, add --keep-totals")));
        }
        // Small figures may match by chance, but not in most of several rows.
        let is_pattern = self.matches.iter().filter(|it| !it.is_zero).count() >= 2
            && self.matches.len() * 2 > self.labelled;
        Ok(self
            .matches
            .iter()
            .filter(|it| it.fit >= Fit::Strong || is_pattern)
            .map(|it| it.line)
            .collect())
    }
}

fn is_hint(cell: &str) -> bool {
    let first = cell.split(' ').next().unwrap_or_default();
    ["all", "overall", "combined", "together"].iter().any(|word| word.eq_ignore_ascii_case(first))
}

/// The greatest amount that both are multiples of.
fn common_step(mut step: Decimal, mut figure: Decimal) -> Decimal {
    while let Some(rest) = figure.checked_rem(step) {
        (figure, step) = (step, rest);
    }
    figure
}
