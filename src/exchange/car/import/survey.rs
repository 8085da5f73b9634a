//! A look at a feed before any car is taken: which columns to read, and how.

use super::blanks::{is_no_price, is_unknown};
use super::cells::CellReader;
use super::conventions::{self, Conventions};
use super::header::FeedHeader;
use super::layout::{Choices, Layout};
use super::options::ImportOptions;
use super::role::{self, Role};
use super::shared::Shared;
use crate::domain::lot::{Car, Field};
use crate::error::Result;
use crate::files::dates::Order;
use crate::files::numbers::Mark;
use crate::files::{Row, Table};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

/// How many rows are looked at to guess what a column holds.
pub const SAMPLE: usize = 200;

/// `'t` is shorter than `'a`, since the table is used up by what the survey sets up to read it.
pub struct Survey<'t, 'a> {
    pub table: &'t Table,
    pub header: &'a FeedHeader,
    pub options: &'a ImportOptions,
    /// What passes over the whole table have found, by column. Several layouts may ask.
    orders: Memo<usize, Result<Order>>,
    marks: Memo<Vec<usize>, Option<Mark>>,
    shared: Memo<Option<usize>, Arc<Shared>>,
}

struct Memo<K, V>(RefCell<BTreeMap<K, V>>);

impl<K: Ord, V: Clone> Memo<K, V> {
    fn new() -> Self {
        Self(RefCell::default())
    }

    fn get(&self, key: K, find: impl FnOnce(&K) -> V) -> V {
        self.0.borrow_mut().entry(key).or_insert_with_key(find).clone()
    }
}

impl<'t, 'a> Survey<'t, 'a> {
    pub fn new(table: &'t Table, header: &'a FeedHeader, options: &'a ImportOptions) -> Self {
        Self {
            table,
            header,
            options,
            orders: Memo::new(),
            marks: Memo::new(),
            shared: Memo::new(),
        }
    }

    pub fn reader(&self, layout: Layout<'a>) -> Result<CellReader<'a>> {
        let order = match (self.options.settings.dates, layout.column(Field::Acquired)) {
            (None, Some(column)) => self
                .orders
                .get(column, |_| conventions::date_order(self.table, self.header, column))?,
            (given, _) => given.unwrap_or(Order::DayFirst),
        };
        let numbers = [Field::Price, Field::Cost, Field::Mileage].map(|field| layout.column(field));
        let numbers =
            numbers.into_iter().flatten().chain(layout.sale.map(|sale| sale.price)).collect();
        let mark =
            self.marks.get(numbers, |columns| conventions::decimal_mark(self.table, columns));
        Ok(CellReader::new(layout, Conventions { order, mark }, self.options))
    }

    pub fn shared(&self, column: Option<usize>) -> Arc<Shared> {
        self.shared.get(column, |_| Arc::new(Shared::find(self.table, column)))
    }

    pub fn layout(&self) -> Result<Layout<'a>> {
        let settings = &self.options.settings;
        let mut unfit = Vec::new();
        loop {
            let layout = Layout::new(
                self.header,
                &Choices { map: &settings.map, ignore: &settings.ignore, unfit: &unfit },
            )?;
            let is_unfit = |&&(role, column): &&(Role, usize)| {
                !settings.maps(role)
                    && !self.header.is_export()
                    && self.is_unfit(&layout, role, column, &unfit)
            };
            match layout.taken.iter().find(is_unfit) {
                Some(&(_, column)) => unfit.push(column),
                None => return Ok(layout),
            }
        }
    }

    /// A column is passed over if it is empty while another for the field is not. So is one under a
    /// rare name, if it cannot be read.
    fn is_unfit(&self, layout: &Layout<'a>, role: Role, column: usize, unfit: &[usize]) -> bool {
        let is_filled = |column: usize| {
            self.any_row(usize::MAX, |row| {
                let cell = row.get(column);
                !is_unknown(cell)
                    && !is_no_price(cell)
                    && !cell.chars().all(|c| "0.,$ ".contains(c))
            })
        };
        let mut rivals = layout.candidates(role);
        rivals.retain(|rival| !unfit.contains(rival));
        if !rivals.is_empty() && !is_filled(column) && rivals.into_iter().any(is_filled) {
            return true;
        }
        let is_usual = |name: &&String| role::is_usual(name);
        if is_usual(&&self.header.names[column])
            || self.header.names.iter().filter(is_usual).count() < 2
        {
            return false;
        }
        // Only dates in no clear order keep a reader from being made.
        let Ok(mut reader) = self.reader(layout.clone()) else {
            return role == Field::Acquired.into();
        };
        self.any_row(usize::MAX, |row| {
            !row.is_labelled_total() && reader.fill(&mut Car::default(), role, row, column).is_err()
        })
    }

    /// Whether one of the first `most` rows below the header passes `test`.
    pub fn any_row(&self, most: usize, mut test: impl FnMut(&Row) -> bool) -> bool {
        let mut rows = self.table.rows();
        let mut seen = 0;
        while seen < most
            && let Some(row) = rows.next()
        {
            if row.line >= self.header.first_line && !self.header.is_repeated_in(&row) {
                seen += 1;
                if test(&row) {
                    return true;
                }
            }
        }
        false
    }

    /// The column with the feed's own number for each car. One that only counts the rows is none,
    /// since tomorrow each number is another car's.
    pub fn key(&self, layout: &Layout) -> Option<usize> {
        let ranked =
            layout.extra.iter().filter_map(|(column, name)| Some((role::key_rank(name)?, *column)));
        let mut ranked: Vec<_> = ranked.collect();
        ranked.sort_unstable();
        ranked.into_iter().map(|(_, column)| column).find(|&column| !self.counts_rows(column))
    }

    /// Whether the column runs up from 0 or 1, where it holds anything.
    fn counts_rows(&self, column: usize) -> bool {
        let mut next = None;
        let is_out_of_step = |row: &Row| {
            let cell = row.get(column);
            let Ok(number) = cell.parse::<u32>() else {
                return !cell.is_empty() && !row.is_labelled_total();
            };
            let is_in_step = next.map_or(number <= 1, |next| number == next);
            next = number.checked_add(1);
            !is_in_step
        };
        !self.any_row(SAMPLE, is_out_of_step)
    }
}
