//! Telling the cars of a feed from its totals and footers, on a thread of its own.

use super::cells::{CellReader, RowFault};
use super::identity::{Identifier, Listing};
use crate::domain::lot::{Field, Sale, Vin, Year};
use crate::error::{Error, Result};
use crate::exchange::Occurrences;
use crate::files::{Row, Table, Tick, plain_header};
use crate::text;
use std::{sync::mpsc, thread};

/// Rows that the reading thread hands over at a time.
const BATCH: usize = 512;

pub enum Meaning {
    Car(Listing),
    Sold(Listing, Box<Sale>),
    Bad(RowFault),
    Totals,
    /// Some words in the first cell alone, such as `Printed 1 June`.
    Remark,
    /// Figures or words that name no car.
    Nameless,
}

impl Meaning {
    pub fn vin(&self) -> Option<&Vin> {
        if let Self::Car(listing) = self { listing.car.vin.as_ref() } else { None }
    }
}

pub const NAMELESS: &str = "it has no VIN, stock number, make or model";

pub struct RowReader<'a> {
    pub cells: CellReader<'a>,
    pub identifier: Identifier,
    pub swallowing: Occurrences,
}

/// An error's message and help, which unlike an error can leave their thread.
struct Refusal(String, Option<String>);

impl RowReader<'_> {
    /// Gives `take` the rows below the header in batches, each with its line. Meanwhile a second
    /// thread reads on.
    pub fn read_all(
        &mut self,
        table: &mut Table,
        tick: Tick,
        mut take: impl FnMut(Vec<(usize, Meaning)>) -> Result<()>,
    ) -> Result<()> {
        let (sender, batches) = mpsc::sync_channel(8);
        let extent = table.extent();
        let header = self.cells.layout.header;
        let mut rows = table.drain();
        let read = move || {
            let mut batch = Vec::new();
            while let Some(row) = rows.next() {
                if row.line < header.first_line || header.is_repeated_in(&row) {
                    continue;
                }
                if let Err(error) = self.check_quotes(&row) {
                    let refusal = Refusal(error.message.clone(), error.help.clone());
                    return sender.send(Err(refusal)).ok();
                }
                batch.push((row.line, self.meaning(&row)));
                if batch.len() == BATCH {
                    let full = std::mem::replace(&mut batch, Vec::with_capacity(BATCH));
                    sender.send(Ok((row.offset, full))).ok()?;
                }
            }
            sender.send(Ok((extent, batch))).ok()
        };
        thread::scope(|scope| {
            thread::Builder::new().spawn_scoped(scope, read)?;
            for batch in batches {
                let (offset, batch) =
                    batch.map_err(|Refusal(message, help)| Error::new(message).maybe_help(help))?;
                take(batch)?;
                tick(offset as u64, extent as u64)?;
            }
            Ok(())
        })
    }

    fn check_quotes(&mut self, row: &Row) -> Result<()> {
        if let Some(inner) = row.check_for_swallowed_rows()? {
            self.swallowing
                .add(|| format!("line {}: a cell holds {}", row.line, text::quoted(inner)));
        }
        Ok(())
    }

    fn meaning(&mut self, row: &Row) -> Meaning {
        let layout = &self.cells.layout;
        let names = [Field::Vin, Field::Stock, Field::Make, Field::Model]
            .map(|field| layout.cell(row, field));
        // A workbook's rows end with their last filled cell.
        let width = if layout.header.is_delimited { row.width() } else { layout.header.extent };
        if is_totals(row, names) {
            return Meaning::Totals;
        }
        if width > 3
            && row.get(1).is_empty()
            && row.get(0).contains(' ')
            && row.filled().count() == 1
        {
            return if is_whole_car(row.get(0)) {
                Meaning::Bad(RowFault::new("it has everything in its first cell"))
            } else {
                Meaning::Remark
            };
        }
        if names.iter().all(|name| name.is_empty()) {
            if !self.describes_car(row) {
                return Meaning::Nameless;
            } else if self.identifier.key.is_none_or(|key| row.get(key).is_empty()) {
                return Meaning::Bad(RowFault::new(NAMELESS));
            }
        }
        let car = match self.cells.car(row) {
            Ok(car) => car,
            Err(fault) => return Meaning::Bad(fault),
        };
        let Some(columns) = self.cells.layout.sale else {
            return Meaning::Car(self.identifier.identify(row, car));
        };
        match self.cells.sale(row, columns, &car) {
            Ok(sale) => Meaning::Sold(self.identifier.identify(row, car), Box::new(sale)),
            Err(fault) => Meaning::Bad(fault),
        }
    }

    /// Whether a row that names no car is about one all the same, and so is no footer.
    fn describes_car(&self, row: &Row) -> bool {
        const SUMMARIES: [&str; 12] = [
            "total",
            "grand",
            "sub",
            "sum",
            "average",
            "avg",
            "mean",
            "count",
            "page",
            "printed",
            "generated",
            "report",
        ];
        let layout = &self.cells.layout;
        let words =
            row.filled().find(|cell| cell.chars().filter(|c| c.is_alphabetic()).count() > 1);
        let is_summary = words.is_some_and(|words| {
            let first = plain_header(words.split(' ').next().unwrap_or_default());
            words.ends_with(':') || SUMMARIES.contains(&first.trim_end_matches('s'))
        });
        let figures = [Field::Price, Field::Cost, Field::Mileage, Field::Acquired]
            .map(|field| layout.cell(row, field));
        let has_figure = figures.iter().any(|cell| cell.contains(|c: char| c.is_ascii_digit()));
        let has_words = words.is_some_and(|words| !figures.contains(&words));
        let has_year = layout.cell(row, Field::Year).parse::<Year>().is_ok();
        !is_summary && (has_year || (has_words && has_figure))
    }
}

/// Such as `1999 Fiat Uno 700`, or a row with another separator than the rest.
fn is_whole_car(cell: &str) -> bool {
    let has_year = cell.split(' ').next().is_some_and(|word| word.parse::<Year>().is_ok());
    let has_cells = |separator| cell.matches(separator).count() >= 3 && !cell.contains(", ");
    has_year || [',', ';', '\t', '|'].into_iter().any(has_cells)
}

/// A label such as `Total` or `12 cars`, with nothing but figures where a car would be named.
fn is_totals(row: &Row, names: [&str; 4]) -> bool {
    fn unit(cell: &str) -> &str {
        cell.trim_start_matches(|c: char| c.is_ascii_digit() || matches!(c, ',' | '.' | ' '))
    }
    let is_count = |cell: &str| {
        cell.starts_with(|c: char| c.is_ascii_digit())
            && ["car", "cars", "vehicles", "units"]
                .iter()
                .any(|word| unit(cell).eq_ignore_ascii_case(word))
    };
    let is_figure =
        |cell: &&str| unit(cell).is_empty() || is_count(cell) || Row::is_total_label(cell);
    names.iter().all(is_figure) && (row.is_labelled_total() || names.into_iter().any(is_count))
}
