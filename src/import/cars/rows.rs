//! Works out what each row of a feed means, on a separate thread.

use super::blanks::withholds_price;
use super::cells::{CellReader, RowFault};
use super::identity::{Identifier, ListedCar};
use super::status::StatusColumn;
use crate::domain::lot::{Car, Field};
use crate::error::Result;
use crate::formats::table::is_total_label;
use crate::formats::{Batch, BatchRow, RowPlace, Tick};
use crate::text;
use std::{sync::mpsc, thread};

/// How many rows the reading thread hands over at a time.
const HANDFUL: usize = 512;

pub enum Meaning {
    Car(ListedCar),
    Sale(ListedCar, Box<super::sales::PastSale>),
    Bad(RowFault),
    /// A row in a file of stock that marks its car as sold. It holds the car's title, and a `Car`
    /// with only the identifying fields.
    Sold(String, Car),
    /// A row in a file of sales that records no sale. It holds the reason.
    Unsold(String),
    /// A row that is labelled as a total and names no car, although the other rows do not add up to
    /// it.
    FalseTotal,
}

pub struct RowReader<'a> {
    pub cells: CellReader<'a>,
    pub identifier: Identifier,
    pub status: StatusColumn,
    /// How many cells a row should have.
    pub columns: usize,
}

impl RowReader<'_> {
    /// Passes the meanings of the rows to `take`, a handful at a time, while a second thread reads
    /// ahead.
    pub fn read_all(
        &mut self,
        batches: Vec<Batch>,
        tick: Tick,
        mut take: impl FnMut(Vec<(RowPlace, Meaning)>) -> Result<()>,
    ) -> Result<()> {
        let (sender, handfuls) = mpsc::sync_channel(8);
        let total = batches.iter().map(Batch::len).sum::<usize>() as u64;
        let read = move || {
            for batch in batches {
                let mut rows = batch.rows().peekable();
                while rows.peek().is_some() {
                    let mut handful = Vec::with_capacity(HANDFUL);
                    handful.extend(
                        rows.by_ref().take(HANDFUL).map(|row| (row.place(), self.meaning(row))),
                    );
                    sender.send(handful).ok()?;
                }
            }
            Some(())
        };
        thread::scope(|scope| {
            thread::Builder::new().spawn_scoped(scope, read)?;
            let mut done = 0;
            for handful in handfuls {
                done += handful.len() as u64;
                take(handful)?;
                tick(done, total)?;
            }
            Ok(())
        })
    }

    fn meaning(&mut self, row: BatchRow) -> Meaning {
        let layout = &self.cells.layout;
        let names =
            [Field::Vin, Field::Stock, Field::Make, Field::Model].map(|it| layout.cell(row, it));
        let is_no_name = |cell: &&str| !cell.contains(char::is_alphabetic) || is_total_label(cell);
        if row.is_false_total() && names.iter().all(is_no_name) {
            return Meaning::FalseTotal;
        }
        let has_key = self.identifier.key.is_some_and(|key| !row.get(key).is_empty());
        let is_wide = layout.header.names.len() > 3;
        let problem = if is_wide
            && row.get(1).is_empty()
            && row.get(0).contains(' ')
            && row.filled().count() == 1
        {
            Some("it has everything in its first cell".into())
        } else if is_wide
            && row.get(1).is_empty()
            && row.filled().count() == 1
            && row.filled().all(|(_, cell)| cell.chars().all(char::is_alphabetic))
        {
            Some("it has nothing but one word, so it may be a heading".into())
        } else if row.is_misfit() {
            Some(format!("it {}", row.misfit(self.columns)))
        } else if !has_key && names.iter().all(|name| name.is_empty()) {
            Some("it has no VIN, stock number, make or model".into())
        } else {
            None
        };
        if let Some(problem) = problem {
            return Meaning::Bad(RowFault::new(problem));
        }
        let title =
            || names.into_iter().filter(|name| !name.is_empty()).collect::<Vec<_>>().join(" ");
        if !self.cells.options.are_sales {
            if self.status.is_sold(row, self.cells.options.today) {
                let [vin, stock, make, model] = names;
                let [stock, make, model] =
                    [stock, make, model].map(|it| it.parse().unwrap_or_default());
                let car = Car { vin: vin.parse().ok(), stock, make, model, ..Car::default() };
                return Meaning::Sold(title(), car);
            }
            let price = layout.cell(row, Field::Price);
            return self.cells.car(row).map_or_else(Meaning::Bad, |car| {
                let has_withdrawn_price = car.price.is_none() && withholds_price(price);
                Meaning::Car(ListedCar {
                    has_withdrawn_price,
                    ..self.identifier.identify(row, car)
                })
            });
        }
        let denial = self.status.denial(row).map(|word| format!("is {}", text::quoted(word)));
        let is_sold = self.status.is_sold(row, self.cells.options.today);
        if let Some(reason) = denial.or_else(|| self.cells.lack(row, is_sold).map(String::from)) {
            return Meaning::Unsold(format!("{} {reason}", title()));
        }
        match self.cells.car(row).and_then(|car| Ok((self.cells.sale(row, &car)?, car))) {
            Ok((sale, car)) => Meaning::Sale(self.identifier.identify(row, car), Box::new(sale)),
            Err(fault) => Meaning::Bad(fault),
        }
    }
}
