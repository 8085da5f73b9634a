//! The books of a period, and closing a month.

use super::names::LocationName;
use super::reports::place;
use crate::commands::types;
use crate::domain::lot::books::{Books, Closing};
use crate::domain::lot::{Label, Month, Period};
use crate::error::{Error, Result};
use crate::formats::write::{self, FileKind};
use crate::lang::value::Value;
use crate::render::export::books;
use crate::session::parameters::{Located, Parameters, flag, required, switch};
use crate::session::{Command, Session};
use crate::state::{Kind, Named};
use std::path::PathBuf;

pub fn command() -> Command {
    Command::new("car books", "Work out the stock, purchases, expenses, sales, gross and tax of a period")
        .details(
            "PERIOD is like 2026-10, 2026-Q4 or 2026. Stock is at cost plus expenses, and opening + \
             purchases + expenses - cost_of_sales = closing; a --location also has `transfers`. The \
             workbook has the cars behind each figure, and the journal. After --close, nothing can \
             change the figures up to that month's end, until --reopen.",
        )
        .example(
            "car add 1998 Ford Ka Red 8YY 900 --cost 500 --acquired 2026-01-05\ncar expense 8YY 120 \
             tyres --on 2026-01-09; car sell 8YY 850 --on 2026-02-04\ncar books 2026-02 | to csv",
            "opening,purchases,expenses,cost_of_sales,closing,revenue,gross,fees,tax,government_fees\n620,0,0,620,0,850,230,0,0,0",
        )
        .takes((
            required::<Period>("PERIOD").located(),
            flag::<LocationName>("--location", "L").located(),
            flag::<PathBuf>("--export", "FILE.xlsx").located(),
            switch("--close"),
            switch("--reopen"),
        ))
        .run(|oddlot, (period, location, file, closes, reopens)| {
            let location = place(oddlot, &location)?;
            if (closes || reopens) && (location.is_some() || closes == reopens) {
                return Err(Error::new("a month is either closed or open, at every location"));
            } else if reopens {
                return reopen(oddlot, period.first).map(Value::from);
            }
            if closes {
                close(oddlot, period.last).map_err(|error| period.blame(error))?;
            }
            figures(oddlot, *period, location, file.transpose())
        })
}

fn close(oddlot: &mut Session, month: Month) -> Result<()> {
    if month > oddlot.today().month() {
        return Err(Error::new(format!("{month} has not begun, so it cannot be closed")));
    }
    oddlot.workspace.state()?;
    oddlot.confirm(|_| format!("Closed the books up to the end of {month}."));
    let closing = Closing { month };
    oddlot.workspace.ledger.put(Kind::Closing, closing.key(), Some(closing.into()))
}

/// A later month that is closed keeps this one so too.
fn reopen(oddlot: &mut Session, month: Month) -> Result<()> {
    let closings = oddlot.workspace.state()?.closings.values();
    let keys: Vec<_> = closings.filter(|it| it.month >= month).map(Named::key).collect();
    if keys.is_empty() {
        return Err(Error::new(format!("{month} is not closed")));
    }
    keys.into_iter().try_for_each(|key| oddlot.workspace.ledger.put(Kind::Closing, key, None))?;
    oddlot.confirm(|oddlot| match oddlot.workspace.ledger.state().closed() {
        Some(closed) => format!("The books are open after {closed}."),
        None => "All months are open.".into(),
    });
    Ok(())
}

fn figures(
    oddlot: &mut Session,
    period: Period,
    location: Option<Label>,
    file: Option<Located<PathBuf>>,
) -> Result<Value> {
    if let Some(file) = &file
        && types::export_kind(oddlot, file)? != FileKind::Workbook
    {
        let error = Error::new("the books have several sheets").help("end the name in .xlsx");
        return Err(file.blame(error));
    }
    let (figures, warnings) = oddlot.with_progress("Exporting", |oddlot, tick| {
        oddlot.workspace.lot()?;
        let state = oddlot.workspace.ledger.state();
        let books = Books::of(&state.lot, period, location);
        if let Some(file) = &file {
            write::save_workbook(
                &oddlot.workspace.confidential(file),
                books::sheets(&books, state.customers()),
                tick,
            )?;
        }
        Ok::<_, Error>((books::totals(&books), books::warnings(&books)))
    })?;
    for warning in warnings {
        oddlot.warn(warning);
    }
    if let Some(file) = &file {
        oddlot.confirm(|_| format!("Exported the books to {}.", file.display()));
    }
    Value::record(figures)
}
