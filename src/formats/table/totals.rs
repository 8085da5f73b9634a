//! Finding the rows that are totals. A total equals the sum of other rows, and either has a label
//! that says so or matches in more digits than chance could explain.

use super::labels::{self, RowLabel};
use super::shape::CellShape;
use crate::error::{Error, Result};
use crate::formats::batch::Batch;
use crate::formats::{BatchRow, CellKind, RawCell};
use crate::lang::value::inference::is_unknown;
use crate::text;
use crate::text::numbers::{self, DecimalMark};
use rust_decimal::{Decimal, prelude::ToPrimitive};

/// How many digits must match before a last row without a label is a total. So many digits match
/// by chance in one of 10,000 tables.
const BEYOND_CHANCE: f32 = 4.0;

/// A cell's value if read with a decimal point, and its value if read with a decimal comma.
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

/// Whether the first of these rows has a figure that is as large as those of the next fifty
/// together.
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
    /// How many of the figures are not zero, and how many are below zero.
    signed: [usize; 2],
    sum: Figure,
    /// The figure in the latest row that has one.
    latest: Figure,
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
            own.latest = *figure;
            own.signed[0] += usize::from(!figure[0].is_zero());
            own.signed[1] += usize::from(figure[0].is_sign_negative());
            own.sum = [0, 1].map(|mark| own.sum[mark].saturating_add(figure[mark]));
        }
    }

    /// The sum of a column in these rows, leaving out a subset of the rows.
    fn column(&self, column: usize, without: &Self) -> Sum {
        let [all, part] =
            [self, without].map(|sums| sums.columns.get(column).copied().unwrap_or_default());
        Sum {
            count: all.count - part.count,
            latest: all.latest,
            signed: [0, 1].map(|kind| all.signed[kind] - part.signed[kind]),
            sum: [0, 1].map(|mark| all.sum[mark].saturating_sub(part.sum[mark])),
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    #[default]
    None,
    /// The match could be chance.
    Weak,
    /// The difference is no more than the digits that a spreadsheet hides could explain.
    Strong,
    Exact,
}

/// A row that may be a total.
#[derive(Clone, Default)]
struct Candidate {
    line: usize,
    /// The label's text and its meaning.
    label: Option<(String, RowLabel)>,
    figures: Vec<Option<Figure>>,
    /// How many cells are words other than the label.
    words: usize,
    has_date: bool,
    /// Whether the first cell is the row's own place in the table, as in a ranking.
    is_numbered: bool,
    /// Whether the row's only word is one such as `Average` or `Max`.
    is_statistic: bool,
    /// Whether a word such as `All` hints at a total, or the row has no words at all.
    has_hint: bool,
    /// Whether the row fills fewer cells than the first row does.
    has_blanks: bool,
    blank_columns: Vec<usize>,
}

impl Candidate {
    fn label(&self) -> Option<RowLabel> {
        self.label.as_ref().map(|(_, label)| *label)
    }

    /// Whether the label is the row's only word, apart from a date.
    fn has_only_label(&self) -> bool {
        self.words == usize::from(self.has_date)
    }
}

/// How a row's figures compare with the figures of the rows of data.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Magnitude {
    /// The figures are too small for a total.
    Usual,
    /// The figures are larger than any other row's, or their size proves nothing since the rows
    /// have both signs.
    Largest,
    /// The figures are larger than those of the other rows together, as if rows were missing.
    BeyondSum,
}

/// A labelled row that the rows above do not add up to. The rest of the table decides what it is.
struct Unproven {
    row: Candidate,
    magnitude: Magnitude,
    /// Whether a later total counts this row among its parts.
    is_part: bool,
}

/// A row that agrees with the sum of the rows above it. A weak match counts only as one of several.
struct Match {
    line: usize,
    fit: Fit,
    /// Whether all the row's figures are zero. Zeros match too easily to prove anything.
    is_zero: bool,
}

/// Looks for totals among the rows of a table's body, which it must be given in order.
#[derive(Default)]
pub struct Totals {
    /// Every row so far, the totals among them, and the rows up to the latest total.
    all: Sums,
    totals: Sums,
    before_section: Sums,
    /// For each column, the greatest amount that all its figures are multiples of. Round prices,
    /// and multiples of one price, match far more easily than their digits suggest.
    steps: Vec<Decimal>,
    /// For each column, whether a row without a label leaves it blank.
    is_optional: Vec<bool>,
    first: Option<(Candidate, usize)>,
    first_has_words: bool,
    /// The latest row is held back, because a table's last row is judged by other rules.
    latest: Option<Candidate>,
    matches: Vec<Match>,
    labelled: usize,
    unproven: Vec<Unproven>,
    /// For each column, the largest size of a figure in a row of data.
    largest: Vec<Decimal>,
    /// The rows up to an opening balance in the present section, which a total may leave out.
    through_opening: Option<Sums>,
    /// Whether a row without a label has a date, so that the table is a statement of events.
    has_events: bool,
}

impl Totals {
    pub fn new(columns: usize) -> Self {
        Self {
            steps: vec![Decimal::ZERO; columns],
            is_optional: vec![false; columns],
            largest: vec![Decimal::ZERO; columns],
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
        let label = labels::find(row);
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
                match label.filter(|&(place, _)| place == column) {
                    Some((_, label)) => candidate.label = Some((cell.value.into(), label)),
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
        self.has_events |= candidate.has_date && label.is_none();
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

    /// Decides whether a row is a total of the rows above it, and adds the row to the sums.
    fn judge(&mut self, row: &Candidate, is_last: bool) {
        let label = row.label();
        let is_bare = is_last && label.is_none() && row.words == 0 && self.first_has_words;
        let mut fit = Fit::None;
        if label.is_some() || is_bare {
            self.labelled += 1;
            fit = self.best_fit(row, is_last);
        }
        if fit < Fit::Strong && label.is_none() && self.is_beyond_chance(row, is_last) {
            fit = Fit::Strong;
            self.note_parts(self.section_start(), true);
        }
        let is_outcome = label == Some(RowLabel::Outcome) && row.words == 0;
        let is_below_total = self.before_section.rows == self.all.rows;
        if let Some(total) = self.matches.last_mut() {
            // An average or a net income right below a total belongs to the total, and confirms it.
            if (row.is_statistic || is_outcome) && is_below_total {
                total.fit = total.fit.max(Fit::Strong);
                fit = Fit::Strong;
            } else if is_outcome {
                fit = fit.max(total.fit);
            }
        }
        if fit > Fit::None {
            self.all.add(&row.figures);
            self.matches.push(Match {
                line: row.line,
                fit,
                is_zero: row.figures.iter().flatten().all(|it| it[0].is_zero()),
            });
            self.totals.add(&row.figures);
            (self.before_section, self.through_opening) = (self.all.clone(), None);
            return;
        }
        let is_unproven = match label {
            None | Some(RowLabel::Statistic) => false,
            Some(label) if label.is_balance() || label == RowLabel::Outcome => true,
            // The other labels can only lead to an error, for which a few rows are enough.
            Some(_) => row.has_only_label() && (is_last || self.unproven.len() < 1000),
        };
        if is_unproven && row.figures.iter().any(Option::is_some) {
            let magnitude = self.magnitude(row);
            self.unproven.push(Unproven { row: row.clone(), magnitude, is_part: false });
        }
        self.all.add(&row.figures);
        if label == Some(RowLabel::OpeningBalance) {
            self.through_opening = Some(self.all.clone());
        }
        for (column, figure) in row.figures.iter().enumerate() {
            let Some([figure, _]) = figure else { continue };
            self.steps[column] = common_step(self.steps[column], figure.abs());
            self.largest[column] = self.largest[column].max(figure.abs());
        }
    }

    /// How well a labelled row agrees with the likeliest run of rows above it. The rows of that run
    /// are noted as data.
    fn best_fit(&mut self, row: &Candidate, is_last: bool) -> Fit {
        let label = row.label();
        let is_lone_statistic = row.label.as_ref().is_some_and(|(text, label)| {
            *label == RowLabel::Statistic && !text.contains(' ') && self.all.rows > 1
        });
        let is_plain =
            is_lone_statistic || label.is_some_and(|it| it.is_bare_total() || row.has_blanks);
        let enough = if is_plain { Fit::Weak } else { Fit::Strong };
        let of_all = if is_last { self.fit(row, &Sums::default()) } else { Fit::None };
        let (of_data, of_section) =
            (self.fit(row, &self.totals), self.fit(row, &self.before_section));
        let of_events = self.through_opening.as_ref().map_or(Fit::None, |it| self.fit(row, it));
        let best = of_all.max(of_data).max(of_section).max(of_events);
        // A balance includes the earlier balances, so it does not show that they are data.
        if best > Fit::None && !label.is_some_and(RowLabel::is_balance) {
            if of_all >= enough && of_all > of_data {
                // The rows that seemed to be subtotals are needed to reach this sum, so they are
                // data.
                self.matches.clear();
            }
            let start = if of_all.max(of_data) == best { 0 } else { self.section_start() };
            self.note_parts(start, best > of_events);
        }
        if is_last && best >= enough { best.max(Fit::Strong) } else { best }
    }

    /// The line of the latest total, below which the present section starts.
    fn section_start(&self) -> usize {
        self.matches.last().map_or(0, |total| total.line)
    }

    /// Notes that a total counts the labelled rows below line `start` among its parts.
    fn note_parts(&mut self, start: usize, counts_opening: bool) {
        for unproven in self.unproven.iter_mut().rev().take_while(|it| it.row.line > start) {
            unproven.is_part |=
                counts_opening || unproven.row.label() != Some(RowLabel::OpeningBalance);
        }
    }

    /// Compares a row's figures with the rows of data so far. At least half of the columns must
    /// agree, and a column counts only if two or more rows have a figure there.
    fn magnitude(&self, row: &Candidate) -> Magnitude {
        let of_column = |(column, figure): (usize, &Option<Figure>)| {
            let (size, own) = ((*figure)?[0].abs(), self.all.column(column, &self.totals));
            let has_both_signs = (1..own.signed[0]).contains(&own.signed[1]);
            match own.count {
                0 | 1 => None,
                _ if has_both_signs => Some(Magnitude::Largest),
                _ if size > own.sum[0].abs() => Some(Magnitude::BeyondSum),
                _ if size > self.largest[column] => Some(Magnitude::Largest),
                // A year that every row has says nothing either way.
                _ => (size < self.largest[column]).then_some(Magnitude::Usual),
            }
        };
        let mut columns = Vec::from_iter(row.figures.iter().enumerate().filter_map(of_column));
        columns.sort_unstable();
        columns.get(columns.len() / 2).copied().unwrap_or(Magnitude::Usual)
    }

    /// How well a labelled row agrees with the rows so far, leaving out those of `without`. Unless
    /// it has words besides its label, a row with blanks may also hold a count or a mean.
    fn fit(&self, row: &Candidate, without: &Sums) -> Fit {
        let label = row.label();
        let has_blanks = (row.has_blanks || label == Some(RowLabel::Statistic))
            && row.words == 0
            && label.is_some();
        // A statement may give its total the date of its last day.
        let has_words = row.words
            > usize::from(
                row.has_date
                    && label.is_some_and(|it| it.is_sum() || it.is_balance())
                    && self.all.rows > without.rows + 1,
            );
        let rows = self.all.rows - without.rows;
        let fit = |column: usize, mark: usize| {
            let (stated, Sum { count, sum, .. }) =
                (row.figures[column]?[mark], self.all.column(column, without));
            // A sheet adds up the digits that it hides.
            let share = if label.is_some_and(RowLabel::is_bare_total) && stated.scale() > 0 {
                200
            } else {
                5000
            };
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
        let fit = |column| fit(column, 0).max(fit(column, 1));
        // A total leaves a running balance as it was. A payment to `Total Wine` moves the balance.
        let is_moved = |column: usize| {
            let above = self.all.column(column, without);
            fit(column) == Some(Fit::None)
                && above.count == rows
                && row.figures[column] != Some(above.latest)
        };
        if row.has_date && label == Some(RowLabel::HasTotal) && (0..row.figures.len()).any(is_moved)
        {
            return Fit::None;
        }
        let fits = (0..row.figures.len()).filter_map(fit);
        match fits.clone().max() {
            // Of two strong fits, the better is the one that is exact in every column that fits.
            Some(Fit::Strong | Fit::Exact) => {
                fits.filter(|fit| *fit >= Fit::Strong).min().unwrap_or(Fit::Strong)
            }
            _ => fits.min().filter(|_| !has_words).unwrap_or(Fit::None),
        }
    }

    /// Whether so many digits of a row without a label equal the sums above it that chance is ruled
    /// out. A row with a date is an event, such as the payment of the invoices above it.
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
            // A row with several words of its own, such as a VIN and a make, is data and not a sum.
            if misses >= matched.len()
                || (row.words > 1 && !row.has_blanks)
                || (is_lone && (row.words > 1 || !(is_last || row.has_hint)))
            {
                return 0.0;
            }
            digits + if row.has_hint && self.first_has_words { 3.0 } else { 0.0 }
        };
        // The more rows a table has, the likelier it is that one of them matches by chance.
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

    /// Returns the lines of the totals and balances, in order. Fails if a row may as well be a
    /// wrong total as data. `first_line` is the first line of the body, which that error names.
    pub fn finish(mut self, first_line: usize, has_labelled_footer: bool) -> Result<Vec<usize>> {
        let Some(last) = self.latest.take() else { return Ok(Vec::new()) };
        self.judge(&last, true);
        if let Some((first, _)) = self.first.take().filter(|_| self.matches.is_empty()) {
            self.totals.add(&first.figures);
            let is_total = match first.label() {
                Some(label) if label.is_balance() => false,
                Some(_) => self.fit(&first, &self.totals) >= Fit::Strong,
                None => self.is_beyond_chance(&first, true),
            };
            if is_total {
                return Ok(vec![first.line]);
            }
            // No rows stand above the first row, so it is compared with the rows below.
            let magnitude = self.magnitude(&first);
            if let Some(own) = self.unproven.first_mut().filter(|it| it.row.line == first.line)
                && magnitude == Magnitude::BeyondSum
            {
                own.magnitude = magnitude;
            }
        }
        // Small figures may match by chance, but not in most of several rows.
        let is_pattern = self.matches.iter().filter(|it| !it.is_zero).count() >= 2
            && self.matches.len() * 2 > self.labelled;
        let totals = self.matches.iter().filter(|it| it.fit >= Fit::Strong || is_pattern);
        let mut lines = Vec::from_iter(totals.map(|it| it.line));
        if self.all.rows <= self.labelled {
            return Ok(lines);
        }
        let has_totals = !lines.is_empty();
        self.settle_new_balances([first_line, last.line]);
        let unproven = || self.unproven.iter().filter(|it| !it.is_part);
        let is_bare_total = |it: &&Unproven| it.row.label().is_some_and(RowLabel::is_bare_total);
        let recurs = unproven().filter(is_bare_total).count() > 1;
        let is_summary = |it: &&Unproven| self.is_balance_of_statement(&it.row);
        let is_report = has_totals || has_labelled_footer || unproven().any(|it| is_summary(&it));
        for Unproven { row, magnitude, .. } in unproven() {
            match row.label() {
                Some(RowLabel::Outcome) if is_report && row.words == 0 => lines.push(row.line),
                Some(label) if label.is_balance() && is_report => lines.push(row.line),
                Some(label) if label.is_sum() => {
                    let is_last = row.line == last.line;
                    let is_large = match magnitude {
                        // A firm called Total may well have the largest payment of a statement.
                        _ if row.has_date => is_last && *magnitude == Magnitude::BeyondSum,
                        Magnitude::Usual => false,
                        Magnitude::Largest => is_last || recurs,
                        Magnitude::BeyondSum => true,
                    };
                    if self.may_be_wrong_total(row, is_large, has_totals) {
                        return Err(wrong_total(row, first_line, last.line));
                    }
                }
                _ => {}
            }
        }
        lines.sort_unstable();
        Ok(lines)
    }

    /// Takes a `New balance` for the closing balance if it stands at one end of a statement that
    /// has an opening balance. Any other such row is a purchase.
    fn settle_new_balances(&mut self, ends: [usize; 2]) {
        let has_opening =
            self.unproven.iter().any(|it| it.row.label() == Some(RowLabel::OpeningBalance));
        for Unproven { row, .. } in &mut self.unproven {
            let is_closing = has_opening && ends.contains(&row.line);
            if let Some((text, _)) = row.label.take_if(|it| it.1 == RowLabel::NewBalance) {
                row.label = is_closing.then_some((text, RowLabel::ClosingBalance));
            }
        }
    }

    /// Whether a row leaves blank a column that every row without a label fills.
    fn lacks_cells(&self, row: &Candidate) -> bool {
        row.blank_columns.iter().any(|&column| !self.is_optional[column])
    }

    /// Whether a balance is plainly none of a statement's events. An opening balance that is filled
    /// in like the other rows may be an event, as the first entry of a ledger is.
    fn is_balance_of_statement(&self, row: &Candidate) -> bool {
        match row.label() {
            Some(RowLabel::ClosingBalance) => self.has_events || self.lacks_cells(row),
            Some(RowLabel::OpeningBalance) => self.has_events && self.lacks_cells(row),
            _ => false,
        }
    }

    /// Whether a row that is labelled as a total, and does not add up, is too unlike the other rows
    /// to pass as data. `is_large` says that the row has the size and the place of a total.
    fn may_be_wrong_total(&self, row: &Candidate, is_large: bool, has_totals: bool) -> bool {
        // A name such as `Total Recall` has figures of the usual size, and a total has larger ones.
        let is_above_mean = |(column, figure): (usize, &Option<Figure>)| {
            let Sum { count, sum, .. } = self.all.column(column, &self.totals);
            let bound = sum[0].abs().saturating_mul(Decimal::new(11, 1));
            figure.is_some_and(|[it, _]| it.abs().saturating_mul(count.into()) > bound)
        };
        let is_unlike = row.words == 0 && self.lacks_cells(row);
        // Where other rows are totals, a label is no name unless its row has a date or a rank.
        let is_among_totals = has_totals && row.words == 0 && !row.is_numbered;
        match row.label() {
            Some(RowLabel::CertainTotal) => true,
            Some(RowLabel::Total) => is_among_totals || is_unlike || (is_large && !row.is_numbered),
            _ => {
                is_among_totals || (is_unlike && row.figures.iter().enumerate().any(is_above_mean))
            }
        }
    }
}

/// The error for a row that is labelled as a total and does not add up.
fn wrong_total(row: &Candidate, first_line: usize, last_line: usize) -> Error {
    let (line, label) = (row.line, row.label.as_ref().map_or("", |(text, _)| text));
    let cure = match line {
        _ if line == first_line => format!("to leave it out, add --rows {}..", line + 1),
        _ if line == last_line => format!("to leave it out, add --rows {first_line}..{}", line - 1),
        _ => format!("to read only the rows above it, add --rows {first_line}..{}", line - 1),
    };
    let label = text::quoted(label);
    Error::new(format!("line {line} is labelled {label}, but the other rows do not add up to it"))
        .help(format!("rows may be missing; {cure}; if it is data, add --keep-totals"))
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
