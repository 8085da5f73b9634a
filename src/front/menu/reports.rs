//! The reports, the export for the accountant, and closing a month.

use super::asking::{Answer, Menu};
use super::deal::{amount_of, figure_line};
use super::entering::{MenuCommand, Saving};
use super::office::new_file;
use crate::domain::lot::Period;
use crate::domain::lot::books::Books;
use crate::error::Result;
use crate::lang::value::Value;
use crate::render::{self, export::journal};

/// A report of `car report`, as the menu offers it.
struct MenuReport {
    line: &'static str,
    word: &'static str,
    switch: Option<&'static str>,
    has_period: bool,
    /// The column that is added up under the table.
    total: Option<&'static str>,
}

const fn of_today(line: &'static str, word: &'static str) -> MenuReport {
    MenuReport { line, word, switch: None, has_period: false, total: None }
}

const fn of_period(
    line: &'static str,
    word: &'static str,
    switch: Option<&'static str>,
) -> MenuReport {
    MenuReport { line, word, switch, has_period: true, total: Some(word) }
}

const TAX_TOTALS: MenuReport =
    of_period("sales tax, by location and rate", "tax", Some("--totals"));
const COMMISSIONS: MenuReport = of_period("commissions, by salesperson", "commission", None);
const REPORTS: [MenuReport; 8] = [
    of_today("who owes whom", "owed"),
    of_today("the stock's value, by location", "value"),
    of_today("the stock's age", "aging"),
    of_today("sales by month", "sales"),
    TAX_TOTALS,
    of_period("sales tax, by deal", "tax", None),
    COMMISSIONS,
    of_period("commissions, by deal", "commission", Some("--deals")),
];

pub fn reports(menu: &mut Menu) -> Result<()> {
    let lines = REPORTS.iter().map(|it| it.line);
    let lines: Vec<_> = lines.chain(["the books, and the journal for the accountant"]).collect();
    let report = REPORTS.get(menu.one_of("Report", &lines)?);
    let month = menu.oddlot.today().month().to_string();
    let period = match report {
        Some(MenuReport { has_period: false, .. }) => None,
        _ => Some(menu.suggested::<Period>("Month, quarter (2026-Q4) or year", Some(month))?),
    };
    match (report, period) {
        (Some(report), period) => show(menu, report, period.as_ref()),
        (None, period) => period.map_or(Ok(()), |period| books(menu, &period)),
    }
}

fn show(menu: &mut Menu, report: &MenuReport, period: Option<&Answer>) -> Result<()> {
    let mut request = MenuCommand::new("car report").with(Answer::fixed(report.word));
    request = period.into_iter().fold(request, |request, period| request.with(period.clone()));
    request = report.switch.into_iter().fold(request, MenuCommand::switch);
    let rows = menu.query(&request)?;
    if rows.count() == 0 {
        return menu.print("There is nothing to report.");
    }
    menu.print(&render::lot::report(&rows, menu.oddlot.console.screen()))?;
    if let Some(column) = report.total {
        let total = rows.items().iter().map(|row| amount_of(row, column)).sum();
        menu.print(&figure_line(menu, &format!("Total {column}"), total))?;
    }
    if menu.agrees("Export it to a file?")? {
        let when = period.map_or(menu.oddlot.today().to_string(), |it| it.value.to_string());
        let file = new_file(menu, "report", &format!("{}-{when}", report.word), "csv")?;
        let file = Answer::fixed(file.to_string_lossy().as_ref());
        menu.query(&MenuCommand::new("export").with(Answer::fixed(rows)).with(file))?;
    }
    Ok(())
}

fn books(menu: &mut Menu, period: &Answer) -> Result<()> {
    let request = MenuCommand::new("car books").with(period.clone());
    let figures = menu.query(&request)?;
    menu.print(&book_figures(menu, &figures))?;
    if menu.agrees("Export the journal for the accountant?")? {
        menu.print("The name may end in .csv, .xlsx for a workbook, or .journal for hledger.")?;
        let file = new_file(menu, "journal", &format!("journal-{}", period.value), "csv")?;
        menu.query(&request.flag("--export", Answer::fixed(file.to_string_lossy().as_ref())))?;
    }
    Ok(())
}

fn book_figures(menu: &Menu, figures: &Value) -> String {
    let Value::Record(record) = figures else { return String::new() };
    render::lines(record.fields().map(|(name, _)| {
        let label = match name.as_str() {
            "opening" | "closing" => format!("{name} stock"),
            "fees" => "all fees".into(),
            _ => name.as_str().replace('_', " "),
        };
        figure_line(menu, &render::capitalised(&label), amount_of(figures, name))
    }))
}

/// Shows a month's tax, commissions and books, and then offers to close or reopen the month.
pub fn month_end(menu: &mut Menu) -> Result<()> {
    let today = menu.oddlot.today();
    let closed = menu.oddlot.workspace.state()?.closed();
    let last = today.month().first_day().after(-1).unwrap_or(today).month();
    let usual = if closed >= Some(last) { today.month() } else { last };
    let period = menu.suggested::<Period>("Month", Some(usual.to_string()))?;
    let month = period.read::<Period>()?.last;
    loop {
        let before = month_figures(menu, &period)?;
        for report in [TAX_TOTALS, COMMISSIONS] {
            menu.print(&format!("{} for {}:", render::capitalised(report.line), period.value))?;
            show(menu, &report, Some(&period))?;
        }
        menu.print(&format!("The books for {}:", period.value))?;
        books(menu, &period)?;
        let request = MenuCommand::new("car books").with(period.clone());
        let (mut request, question) = if closed >= Some(month) {
            menu.print(&format!("{month} is closed."))?;
            (request.switch("--reopen"), "Reopen it?")
        } else {
            (request.switch("--close"), "Close the month?")
        };
        let is_current = |menu: &mut Menu| Ok(month_figures(menu, &period)? == before);
        if menu.offer_while(&mut request, question, Saving::AtOnce, is_current)?.is_some() {
            return Ok(());
        }
        menu.print(
            "Someone else has just changed this month, so nothing was entered. The reports above, \
             and any files that you made of them, are out of date. Here they are again.",
        )?;
    }
}

/// All the figures that `month_end` shows or exports: the tax and commission reports by deal, and
/// the journal. Comparing them reveals whether someone else has changed the month.
fn month_figures(menu: &mut Menu, period: &Answer) -> Result<(Value, Value, String)> {
    let report =
        |word| MenuCommand::new("car report").with(Answer::fixed(word)).with(period.clone());
    let tax = menu.value_of(&report("tax"))?;
    let commissions = menu.value_of(&report("commission").switch("--deals"))?;
    let currency = menu.currency();
    let lot = menu.oddlot.workspace.lot()?;
    let books = Books::of(lot, period.read()?, None);
    Ok((tax, commissions, journal::hledger(&journal::entries(lot, &books, true), &books, currency)))
}
