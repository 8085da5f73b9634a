//! Totals: rows that look like one, and that the other rows add up to.

use super::{Row, Table};
use crate::formats::{Cell, CellKind, Place, plain_header};
use crate::lang::value::inference::is_unknown;
use crate::text::numbers::{self, Mark};
use rust_decimal::Decimal;

/// What the first words in a row make it look like.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Label {
    /// `Total`, `Grand total:`, `12 cars`.
    Total,
    /// `North total` or `Average`, but also `Total Energies`.
    Doubtful,
}

const TOTALS: &str = "total totals totale totaal totaux totales grandtotal subtotal sum summe \
                      zwischensumme gesamt gesamtsumme insgesamt";
const COUNTED: &str =
    "value amount price cost count items numberofitems cars car vehicles units rows records";

pub fn label(cell: &str) -> Option<Label> {
    // Every row is asked, so most are turned away by their ends.
    let bytes = cell.as_bytes();
    let lower = |part: Option<&[u8; 3]>| part.map_or([0; 3], |part| part.map(|byte| byte | 0x20));
    let (start, end) = (lower(bytes.first_chunk()), lower(bytes.last_chunk()));
    let is_possible = matches!(
        &start,
        b"tot"
            | b"gra"
            | b"sub"
            | b"sum"
            | b"zwi"
            | b"ges"
            | b"ins"
            | b"ave"
            | b"avg"
            | b"mea"
            | b"cou"
    ) || matches!(
        &end,
        b"tal"
            | b"als"
            | b"al:"
            | b"mme"
            | b"ars"
            | b"car"
            | b"les"
            | b"its"
            | b"ows"
            | b"rds"
            | b"ems"
    );
    if is_possible { label_of_words(cell) } else { None }
}

fn label_of_words(cell: &str) -> Option<Label> {
    let is_among = |list: &str, word: &str| list.split(' ').any(|known| known == word);
    let plain = plain_header(cell.split(['(', ':']).next()?);
    let uncounted = plain.trim_start_matches(|c: char| c.is_ascii_digit());
    let counted =
        plain.strip_prefix("total").or((uncounted.len() < plain.len()).then_some(uncounted));
    if is_among(TOTALS, &plain) || counted.is_some_and(|noun| is_among(COUNTED, noun)) {
        return Some(Label::Total);
    }
    let mut words = cell.split(' ').map(plain_header);
    let first = words.next()?;
    let is_doubtful = is_among(TOTALS, &first)
        || is_among("grand average avg mean count", &first)
        || words.next_back().is_some_and(|last| is_among(TOTALS, &last));
    is_doubtful.then_some(Label::Doubtful)
}

pub fn is_total_label(cell: &str) -> bool {
    label(cell) == Some(Label::Total)
}

/// In the order of the rows.
pub fn find(table: &Table) -> Vec<Place> {
    let (Some(first), Some(last)) = (table.rows().next(), table.rows().next_back()) else {
        return Vec::new();
    };
    let is_last = |row: Row| row.place() == last.place();
    // Without a label, only a last row of nothing but figures, where the first one has words.
    let has_words =
        |row: Row| row.cells().any(|cell| !cell.value.is_empty() && figure(cell).is_none());
    let is_bare = !has_words(last) && has_words(first);
    let is_candidate = |row: &Row| row.label().is_some() || (is_bare && is_last(*row));
    let mut has_figures = vec![false; table.names.len()];
    for row in table.rows().filter(is_candidate) {
        row.cells().zip(&mut has_figures).for_each(|(cell, has)| *has |= figure(cell).is_some());
    }
    let columns: Vec<_> = (0..has_figures.len()).filter(|&column| has_figures[column]).collect();
    if columns.is_empty() {
        return Vec::new();
    }
    let width = first.filled().count();
    // Every row so far, those below the first, those that are no totals, and those since a total.
    let [mut all, mut below, mut data, mut section] = [(); 4].map(|()| Sums::new(&columns));
    let mut totals = Vec::new();
    let mut candidates = 0;
    for row in table.rows() {
        if is_candidate(&row) {
            candidates += 1;
            let has_blanks = row.label().is_some() && row.filled().count() < width;
            let fit = |sums: &Sums| sums.fit(row, has_blanks);
            let is_plain = row.label() == Some(Label::Total) || has_blanks;
            let enough = if is_plain { Fit::Weak } else { Fit::Strong };
            if is_last(row) && fit(&all) >= enough && fit(&all) > fit(&data) {
                return vec![row.place()];
            }
            let fit = fit(&section).max(fit(&data));
            if fit >= Fit::Weak {
                totals.push((row.place(), fit == Fit::Strong || (is_last(row) && fit >= enough)));
                section = Sums::new(&columns);
                all.add(row);
                continue;
            }
        }
        let sums = [&mut all, &mut data, &mut section, &mut below];
        sums.into_iter()
            .take(if row.place() == first.place() { 3 } else { 4 })
            .for_each(|it| it.add(row));
    }
    if totals.is_empty() && first.label().is_some() && below.fit(first, false) == Fit::Strong {
        return vec![first.place()];
    }
    // Small figures may match by chance, but not in most of several rows.
    let is_pattern = totals.len() >= 2 && totals.len() * 2 > candidates;
    totals
        .into_iter()
        .filter(|&(_, is_sure)| is_sure || is_pattern)
        .map(|(place, _)| place)
        .collect()
}

/// A cell's worth with a decimal point, and with a decimal comma.
pub(super) fn figure(cell: Cell) -> Option<[Decimal; 2]> {
    let numeral = numbers::read(cell.value).filter(|it| it.notation != numbers::Notation::Code)?;
    let [point, comma] = [Mark::Point, Mark::Comma].map(|mark| numeral.with(mark));
    let comma = comma.filter(|_| cell.kind != CellKind::Number);
    Some([point.or(comma)?, comma.or(point)?])
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    None,
    /// It could be chance.
    Weak,
    Strong,
}

struct Sums {
    rows: usize,
    /// A column, how many figures it has had, and their sum under each decimal mark.
    columns: Vec<(usize, usize, [Decimal; 2])>,
}

impl Sums {
    fn new(columns: &[usize]) -> Self {
        Self { rows: 0, columns: columns.iter().map(|&at| (at, 0, [Decimal::ZERO; 2])).collect() }
    }

    fn add(&mut self, row: Row) {
        self.rows += 1;
        for (column, count, sums) in &mut self.columns {
            if let Some(figure) = figure(row.cell(*column)) {
                *count += 1;
                *sums = [0, 1].map(|mark| sums[mark].saturating_add(figure[mark]));
            }
        }
    }

    /// Unless it has words besides its label, a row with blanks may also hold a count or a mean.
    fn fit(&self, row: Row, has_blanks: bool) -> Fit {
        let is_word = |cell: &Cell| {
            !is_unknown(cell.value) && figure(*cell).is_none() && label(cell.value).is_none()
        };
        let has_words = row.cells().any(|cell| is_word(&cell));
        let has_blanks = has_blanks && !has_words;
        let fit = |&(column, count, sums): &(usize, usize, [Decimal; 2]), mark: usize| {
            let (stated, sum) = (figure(row.cell(column))?[mark], sums[mark]);
            // A sheet adds up the digits that it hides.
            let step = Decimal::new(5, (stated.scale() + 1).min(28));
            let slack = (step * Decimal::from(count + 1)).min(stated.abs() / Decimal::from(5000));
            let is_near = |other: Decimal, slack| stated.saturating_sub(other).abs() <= slack;
            let is_mean = || count > 1 && is_near(sum / Decimal::from(count), step);
            let is_large = count > 1 && stated.abs() >= Decimal::ONE_HUNDRED;
            if count > 0 && (is_near(sum, slack) || (has_blanks && is_mean())) {
                Some(if is_large { Fit::Strong } else { Fit::Weak })
            } else {
                let is_count =
                    stated == self.rows.into() && self.rows > 0 && (count == 0 || has_blanks);
                Some(if is_count { Fit::Weak } else { Fit::None })
            }
        };
        let fits = self.columns.iter().filter_map(|column| fit(column, 0).max(fit(column, 1)));
        match fits.clone().max() {
            Some(Fit::Strong) => Fit::Strong,
            _ => fits.min().filter(|_| !has_words).unwrap_or(Fit::None),
        }
    }
}
