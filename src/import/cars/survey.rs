//! Looks over a feed before any car is imported, to decide which columns to read and how.

use super::blanks::{is_no_price, is_unknown};
use super::cells::CellReader;
use super::header::FeedHeader;
use super::layout::{FeedLayout, Unfit};
use super::options::ImportOptions;
use super::role::{self, ColumnRole, SalePart};
use super::shared::RepeatedValues;
use crate::domain::lot::Car;
use crate::error::Result;
use crate::formats::{BatchRow, RawTable};
use crate::lang::value::Evidence;
use crate::text::dates::Order;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

/// How many rows are looked at to guess what a column holds.
pub const SAMPLE: usize = 200;

/// The table has its own, shorter lifetime `'t`. The readers that the survey makes live for `'a`,
/// and go on to consume the table.
pub struct FeedSurvey<'t, 'a> {
    pub table: &'t RawTable,
    pub header: &'a FeedHeader,
    pub options: &'a ImportOptions,
    /// How each column spells numbers and dates. This and `shared` are cached by column, because
    /// finding them takes a pass over the whole table.
    evidence: RefCell<BTreeMap<usize, Evidence>>,
    shared: RefCell<BTreeMap<Option<usize>, Arc<RepeatedValues>>>,
}

impl<'t, 'a> FeedSurvey<'t, 'a> {
    pub fn new(table: &'t RawTable, header: &'a FeedHeader, options: &'a ImportOptions) -> Self {
        Self { table, header, options, evidence: RefCell::default(), shared: RefCell::default() }
    }

    /// The rows that have the right number of cells and are not labelled as totals.
    pub fn rows(&self) -> impl Iterator<Item = BatchRow<'t>> + use<'t> {
        self.table.rows().filter(|row| !row.is_misfit() && !row.is_false_total())
    }

    /// Makes a reader for the cells of `layout`. Fails if a column of dates may have either the day
    /// or the month first.
    pub fn reader(&self, layout: FeedLayout<'a>) -> Result<CellReader<'a>> {
        let given = self.options.settings.reading.conventions;
        let taken = layout.taken.iter().filter(|(role, _)| role.is_figure() || role.is_day());
        let mut evidence = self.evidence.borrow_mut();
        let gather = |evidence: &mut BTreeMap<usize, Evidence>, mut columns: Vec<usize>| {
            columns.retain(|column| !evidence.contains_key(column));
            evidence.extend(columns.iter().copied().zip(self.table.evidence(&columns)));
        };
        gather(&mut evidence, taken.clone().map(|&(_, column)| column).collect());
        // Look at the other columns only if the chosen ones leave the decimal mark or the order of
        // dates in doubt.
        let shown = Evidence::conventions(evidence.values());
        if evidence.values().any(|column| column.is_unsettled(given, shown)) {
            gather(&mut evidence, (0..self.header.names.len()).collect());
        }
        let file = shown.or(Evidence::conventions(evidence.values()));
        let mut reader = CellReader::new(layout.clone(), self.options);
        for &(role, column) in taken {
            let own = &evidence[&column];
            let order = if role.is_day() { own.order(given, file) } else { Ok(Order::DayFirst) };
            let order = order.map_err(|obstacle| obstacle.error(&self.header.names[column]))?;
            reader.spellings[column] = (own.mark(given, file), order);
        }
        Ok(reader)
    }

    pub fn shared(&self, column: Option<usize>) -> Arc<RepeatedValues> {
        let find = || Arc::new(RepeatedValues::find(self.table, column));
        self.shared.borrow_mut().entry(column).or_insert_with(find).clone()
    }

    pub fn layout(&self) -> Result<(FeedLayout<'a>, Vec<Unfit>)> {
        let mut unfit = Vec::new();
        loop {
            let layout = FeedLayout::new(self.header, self.options, &unfit)?;
            let is_chosen = |role| self.options.settings.maps(role) || self.header.is_export;
            let mut open = layout.taken.iter().filter(|(role, _)| !is_chosen(*role));
            match open.find_map(|&(role, column)| self.unfit(&layout, role, column, &unfit)) {
                Some(column) => unfit.push(column),
                None => return Ok((layout, unfit)),
            }
        }
    }

    /// Decides whether to pass over a column whose name fits `role`. A column is passed over if:
    ///
    /// - it is empty or in a foreign currency, while another column for the role is neither;
    /// - it is called `Lot` and holds numbers; or
    /// - it has one of the role's rare names, and its cells cannot be read.
    fn unfit(
        &self,
        layout: &FeedLayout<'a>,
        role: ColumnRole,
        column: usize,
        unfit: &[Unfit],
    ) -> Option<Unfit> {
        let is_filled = |column: usize| {
            self.rows().map(|row| row.get(column)).any(|cell| {
                !is_unknown(cell)
                    && !is_no_price(cell)
                    && !cell.chars().all(|c| "0.,$ ".contains(c))
            })
        };
        let mut rivals = layout.candidates(role);
        rivals.retain(|&rival| unfit.iter().all(|it| it.column != rival));
        let name = &self.header.names[column];
        // At an auction, `Lot` is a lot number and not a location.
        let is_number = |row: BatchRow| row.get(column).starts_with(|c: char| c.is_ascii_digit());
        let is_foreign = |column: usize| {
            let own = role::split_currency(&self.header.names[column]).filter(|_| role.is_money());
            own.zip(self.options.currency).is_some_and(|((_, own), lot)| !own.fits(lot))
        };
        rivals.retain(|&rival| !is_foreign(rival));
        if (!rivals.is_empty()
            && (is_foreign(column) || !is_filled(column))
            && rivals.into_iter().any(is_filled))
            || (role::unaccented(name) == "lot" && self.rows().any(is_number))
        {
            return Some(Unfit { role, column, reason: None });
        }
        let usual = self.header.names.iter().filter(|name| role::is_usual(name)).count();
        if role::is_usual(name) || (usual < 2 && matches!(role, ColumnRole::Field(_))) {
            return None;
        }
        let mut alone = layout.clone();
        alone.taken.retain(|&(_, taken)| taken == column);
        let reason = match self.reader(alone) {
            // Every sale needs a date, so keep the column. The import will then report the
            // ambiguous dates as an error.
            Err(_) if role == SalePart::Day.into() => return None,
            Err(_) => {
                "its dates may have the day or the month first; say which with --dates".into()
            }
            Ok(mut reader) => self.rows().find_map(|row| {
                let read = match role {
                    ColumnRole::Sale(part) => {
                        reader.fill_sale(&mut Default::default(), part, row, column)
                    }
                    _ => reader.fill(&mut Car::default(), role, row, column),
                };
                Some(format!("in {}, {}", row.place(), read.err()?.message))
            })?,
        };
        Some(Unfit { role, column, reason: Some(reason) })
    }

    /// Finds the column with the feed's own number for each car. A column that only counts the rows
    /// is no use, because in the next feed each number will belong to another car.
    pub fn key(&self, layout: &FeedLayout) -> Option<usize> {
        let ranked =
            layout.extra.iter().filter_map(|(column, name)| Some((role::key_rank(name)?, *column)));
        let mut ranked: Vec<_> = ranked.collect();
        ranked.sort_unstable();
        ranked.into_iter().map(|(_, column)| column).find(|&column| !self.counts_rows(column))
    }

    /// Whether the column's first cells count up from 0 or 1. Blank cells are ignored.
    pub fn counts_rows(&self, column: usize) -> bool {
        let mut next = None;
        let cells = self.table.rows().filter(|row| !row.is_false_total()).take(SAMPLE);
        cells.map(|row| row.get(column)).filter(|cell| !cell.is_empty()).all(|cell| {
            let Ok(number) = cell.parse::<u32>() else { return false };
            let is_in_step = next.map_or(number <= 1, |next| number == next);
            next = number.checked_add(1);
            is_in_step
        })
    }
}
