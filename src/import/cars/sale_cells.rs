//! Reads the cells of a row into a past sale.

use super::blanks::{is_no_day, is_no_price, is_unknown};
use super::cells::{CellReader, RowFault, check_failure};
use super::role::{ColumnRole, SalePart};
use super::sales::PastSale;
use crate::domain::lot::{Car, FeeKind, Field, Sale};
use crate::error::{Error, Result};
use crate::formats::BatchRow;
use crate::text;
use crate::text::numbers;

impl CellReader<'_> {
    /// Says what the row lacks to be a sale, if anything. A row with only an asking price and no
    /// date may well be a car in stock, unless it is marked as sold.
    pub fn lack(&self, row: BatchRow, is_said_sold: bool) -> Option<&'static str> {
        let price = self.layout.cell(row, SalePart::Price);
        let is_zero =
            numbers::read(price).and_then(|it| it.value(None)).is_some_and(|it| it.is_zero());
        let is_asking = self.layout.column(SalePart::Price) == self.layout.column(Field::Price);
        if is_zero || is_unknown(price) || is_no_price(price) {
            Some("has no price")
        } else {
            (is_asking && !is_said_sold && is_undated(self.layout.cell(row, SalePart::Day)))
                .then_some("has no date")
        }
    }

    /// Reads the sale in a row whose `car` has already been read. The sale counts as paid in full.
    pub fn sale(&mut self, row: BatchRow, car: &Car) -> Result<PastSale, RowFault> {
        let mut past = PastSale::default();
        for at in 0..self.layout.taken.len() {
            let (role, column) = self.layout.taken[at];
            let ColumnRole::Sale(part) = role else { continue };
            let mut read = self.fill_sale(&mut past, part, row, column);
            if part == SalePart::Day {
                read = read.and_then(|()| self.check_day(&past.sale, car, row.get(column)));
            }
            read.map_err(|error| {
                RowFault::of_cell(Some(role), &self.layout.header.names[column], &error)
            })?;
        }
        past.sale.down = past.sale.deal().total.money();
        Ok(past)
    }

    fn check_day(&self, Sale { on, .. }: &Sale, car: &Car, cell: &str) -> Result<()> {
        let problem = match car.acquired {
            _ if is_undated(cell) => "it has no date, which a sale needs".into(),
            _ if *on > self.options.today => format!("{on} is in the future"),
            Some(day) if day > *on => format!("{on} is before it was acquired, on {day}"),
            _ => return Ok(()),
        };
        Err(Error::new(problem))
    }

    pub fn fill_sale(
        &mut self,
        PastSale { sale, email }: &mut PastSale,
        part: SalePart,
        row: BatchRow,
        column: usize,
    ) -> Result<()> {
        let text = check_failure(row.cell(column))?.trimmed();
        match part {
            _ if text.is_empty() || text == "NULL" => {}
            SalePart::Buyer => sale.buyer = text.parse()?,
            SalePart::Salesperson => sale.salesperson = text.parse()?,
            SalePart::Status => {}
            _ if is_unknown(text) || is_no_price(text) => {}
            SalePart::Phone => sale.phone = text.parse()?,
            SalePart::Address => sale.address = text.parse()?,
            SalePart::Email => *email = text.parse()?,
            SalePart::Day if is_no_day(text) => {}
            SalePart::Day => sale.on = self.day(row, column)?,
            SalePart::Price => sale.price = self.money(row, column)?,
            SalePart::Tax => sale.tax = Some(self.money(row, column)?),
            SalePart::Fees => {
                let name = fee_name(&self.layout.header.names[column]);
                sale.set_fee(&name, Some(self.money(row, column)?), FeeKind::usual_for(&name));
            }
        }
        Ok(())
    }
}

/// Whether a cell stands for a missing date. Databases write a missing date as the first day of
/// 1970, and dates in 1899 and 1900 are treated the same way.
fn is_undated(cell: &str) -> bool {
    is_unknown(cell)
        || is_no_day(cell)
        || cell
            .split(|c: char| !c.is_ascii_digit())
            .any(|part| matches!(part, "1970" | "1900" | "1899"))
}

/// The name of the fee in a column, such as `doc` for the header `Doc Fee`.
fn fee_name(header: &str) -> String {
    let name = text::fold(header);
    let kind = name
        .trim_end_matches('s')
        .strip_suffix("fee")
        .map(|it| it.trim_end_matches([' ', '_', '-']));
    kind.filter(|kind| !matches!(*kind, "" | "total")).unwrap_or(&name).into()
}
