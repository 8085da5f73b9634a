//! The `car books` command, which reports or exports a period's books, and closes or reopens
//! months.

use super::names::LocationName;
use super::reports::place;
use crate::commands::types;
use crate::domain::lot::books::{Books, Closing};
use crate::domain::lot::{Car, Label, Month, Period};
use crate::error::{Error, Result};
use crate::formats::write::{self, FileKind};
use crate::lang::value::Value;
use crate::render::{self, export::books, export::journal};
use crate::session::parameters::{Located, Parameters, flag, required, switch};
use crate::session::{Command, Session};
use crate::state::{Named, RecordKind};
use crate::text;
use std::path::PathBuf;

pub fn command() -> Command {
    Command::new("car books", "Work out the stock, purchases, expenses, sales, gross and tax of a period")
        .details(
            "PERIOD is like 2026-10, 2026-Q4 or 2026. Stock is valued at cost plus expenses, so \
             opening + purchases + expenses - cost_of_sales = closing.",
        )
        .explains(&[
            ("--location", "Give the books of one location, with its `transfers`"),
            (
                "--export",
                "Write the journal as .csv, as .journal for hledger, or as .xlsx with the cars \
                 behind each figure",
            ),
            ("--no-opening", "Leave the opening balances out of the export"),
            ("--close", "Let nothing change the figures up to this month's end"),
            ("--reopen", "Let a closed month be changed again"),
        ])
        .example(
            "car add 1998 Ford Ka Red 8YY 900 --cost 500 --acquired 2026-01-05\ncar expense 8YY 120 \
             tyres --on 2026-01-09; car sell 8YY 850 --on 2026-02-04\ncar books 2026-02 | to csv",
            "opening,purchases,expenses,cost_of_sales,closing,revenue,gross,fees,tax,government_fees,adjustments\n620,0,0,620,0,850,230,0,0,0,0",
        )
        .takes((
            required::<Period>("PERIOD").located(),
            flag::<LocationName>("--location", "L").located(),
            flag::<PathBuf>("--export", "FILE").located(),
            switch("--no-opening"),
            switch("--close"),
            switch("--reopen"),
        ))
        .run(|oddlot, (period, location, file, no_opening, closes, reopens)| {
            let location = place(oddlot, &location)?;
            if (closes || reopens) && (location.is_some() || closes == reopens) {
                return Err(Error::new("a month is either closed or open, at every location"));
            } else if reopens {
                return reopen(oddlot, period.first).map(Value::from);
            }
            if closes {
                close(oddlot, *period).map_err(|error| period.blame(error))?;
            }
            figures(oddlot, *period, location, file.transpose(), !no_opening)
        })
}

fn close(oddlot: &mut Session, period: Period) -> Result<()> {
    let month = period.last;
    if month > oddlot.today().month() {
        return Err(Error::new(format!("{month} has not begun, so it cannot be closed")));
    }
    let lot = oddlot.workspace.lot()?;
    let is_uncosted = |car: &&Car| {
        car.cost.is_none() && car.sale.as_ref().is_some_and(|it| period.includes(it.on))
    };
    let uncosted: Vec<_> = lot.all().map(|(_, car)| car).filter(is_uncosted).collect();
    if let Some(first) = uncosted.first().and_then(|car| car.handle()) {
        let titles: Vec<_> = uncosted.iter().map(|car| car.title()).collect();
        let (count, list) = (text::counted(titles.len(), "car"), text::some_of(&titles, 20, "\n"));
        return Err(Error::new(format!(
            "{period} cannot be closed, as its gross lacks the cost of {count}:\n{list}"
        ))
        .help(format!(
            "give each its cost with `car set --cost`, as in `car set {} --cost 5000`",
            crate::lang::syntax::quote(first)
        )));
    }
    let closing = Closing::of(lot, period);
    oddlot.confirm(|_| format!("Closed the books up to the end of {month}."));
    oddlot.workspace.ledger.put(RecordKind::Closing, closing.key(), Some(closing.into()));
    Ok(())
}

/// Reopens `month` and every later month, because a closing also covers all the months before it.
fn reopen(oddlot: &mut Session, month: Month) -> Result<()> {
    // Fetch every car. An `undo` would close the month again, and its figures would then be checked
    // against the whole lot.
    oddlot.workspace.lot()?;
    let closings = oddlot.workspace.ledger.state().closings.values();
    let keys: Vec<_> = closings.filter(|it| it.month >= month).map(Named::key).collect();
    if keys.is_empty() {
        return Err(Error::new(format!("{month} is not closed")));
    }
    keys.into_iter().for_each(|key| oddlot.workspace.ledger.put(RecordKind::Closing, key, None));
    oddlot.confirm(|oddlot| match oddlot.workspace.ledger.state().closed() {
        Some(closed) => format!("The books are open after {closed}."),
        None => "All months are open.".into(),
    });
    Ok(())
}

enum Export {
    Workbook,
    /// The journal alone, as a table.
    Rows(FileKind),
    Hledger,
}

fn export_kind(oddlot: &Session, file: &Located<PathBuf>) -> Result<Export> {
    types::refuse_store(oddlot, file)?;
    match FileKind::of(file) {
        _ if file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("journal")) => {
            Ok(Export::Hledger)
        }
        Ok(FileKind::Workbook) => Ok(Export::Workbook),
        Ok(kind @ FileKind::Csv) => Ok(Export::Rows(kind)),
        _ => Err(file.blame(
            Error::new("the books cannot be written to such a file")
                .help("end the name in .xlsx, .csv or .journal"),
        )),
    }
}

fn figures(
    oddlot: &mut Session,
    period: Period,
    location: Option<Label>,
    file: Option<Located<PathBuf>>,
    with_opening: bool,
) -> Result<Value> {
    let kind = file.as_ref().map(|file| export_kind(oddlot, file)).transpose()?;
    let (figures, warnings) = oddlot.with_progress("Exporting", |oddlot, tick| {
        oddlot.workspace.lot()?;
        let state = oddlot.workspace.ledger.state();
        let books = Books::of(&state.lot, period, location);
        if let Some((file, kind)) = file.as_ref().zip(kind) {
            let file = oddlot.workspace.confidential(file);
            let entries = journal::entries(&state.lot, &books, with_opening);
            match kind {
                Export::Workbook => {
                    write::save_workbook(&file, books::sheets(&books, entries), tick)?
                }
                Export::Rows(kind) => journal::sheet(entries).save(&file, kind, tick)?,
                Export::Hledger => file.replace(
                    journal::hledger(&entries, &books, render::lot::currency(state)).as_bytes(),
                )?,
            }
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
