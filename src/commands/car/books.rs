//! Closing a month.

use crate::commands::types;
use crate::domain::lot::{Month, books::Books};
use crate::error::{Error, Result};
use crate::export::books;
use crate::formats::write::{self, FileKind};
use crate::lang::value::Value;
use crate::session::parameters::{Located, Parameters, flag, required};
use crate::session::{Command, Session};
use std::path::PathBuf;

pub fn command() -> Command {
    Command::new("car books", "Work out a month's stock, purchases, expenses, sales, gross and tax")
        .details(
            "Stock is at cost plus expenses, and opening + purchases + expenses - cost_of_sales = \
             closing. An expense after its car's sale is a cost of sales in its own month. A \
             warning names the cars that lack a cost or a date. The workbook has the cars behind \
             each figure.",
        )
        .example(
            "car add 1998 Ford Ka Red 8YY 900 --cost 500 --acquired 2026-01-05\ncar expense 8YY 120 \
             tyres --on 2026-01-09; car sell 8YY 850 --on 2026-02-04\ncar books 2026-02 | to csv",
            "opening,purchases,expenses,cost_of_sales,closing,revenue,gross,fees,tax\n620,0,0,620,0,850,230,0,0",
        )
        .takes((required::<Month>("MONTH"), flag::<PathBuf>("--export", "FILE.xlsx").located()))
        .run(|oddlot, (month, file)| run(oddlot, month, file.transpose()))
}

fn run(oddlot: &mut Session, month: Month, file: Option<Located<PathBuf>>) -> Result<Value> {
    if let Some(file) = &file
        && types::export_kind(oddlot, file)? != FileKind::Workbook
    {
        let error = Error::new("the books have several sheets").help("end the name in .xlsx");
        return Err(file.blame(error));
    }
    let (totals, warnings) = oddlot.with_progress("Exporting", |oddlot, tick| {
        let books = Books::of(oddlot.workspace.lot()?, month);
        if let Some(file) = &file {
            write::save_workbook(file, books::sheets(&books, month), tick)?;
        }
        Ok::<_, Error>((books.totals, books::warnings(&books)))
    })?;
    for warning in warnings {
        oddlot.warn(warning);
    }
    if let Some(file) = &file {
        oddlot.confirm(|_| format!("Exported the books to {}.", file.display()));
    }
    Value::record(books::FIGURES.map(|(name, figure)| (name, figure(&totals).decimal().into())))
}
