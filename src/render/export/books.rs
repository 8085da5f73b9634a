//! A period's books as a record, and as sheets with the cars and postings behind each figure.

use super::cars::cell;
use super::journal::{self, JournalEntry};
use crate::domain::lot::books::{Books, CarLine, FIGURES};
use crate::domain::lot::journal::{Account, JournalEvent};
use crate::domain::lot::{Amount, Car, Field};
use crate::formats::write::Sheet;
use crate::lang::value::Value;
use crate::text;

/// The period's figures by name. `transfers` is included only in the books of a single location.
pub fn totals(books: &Books) -> Vec<(&'static str, Value)> {
    let figures =
        FIGURES.iter().filter(|(name, _)| *name != "transfers" || books.location.is_some());
    figures.map(|(name, figure)| (*name, figure(&books.totals).decimal().into())).collect()
}

const CAR: [Field; 7] = [
    Field::Stock,
    Field::Vin,
    Field::Year,
    Field::Make,
    Field::Model,
    Field::Location,
    Field::Acquired,
];

/// A field that a car may lack, and how the books count a car without that field.
struct Lack {
    field: Field,
    noun: &'static str,
    treatment: &'static str,
}

const LACKS: [Lack; 2] = [
    Lack { field: Field::Cost, noun: "cost", treatment: "counted at 0" },
    Lack {
        field: Field::Acquired,
        noun: "date of purchase",
        treatment: "counted as in stock from the start",
    },
];

pub fn warnings(books: &Books) -> Vec<String> {
    let mut warnings = Vec::new();
    for Lack { field, noun, treatment } in LACKS {
        let lines =
            books.lines.iter().filter(|line| line.is_counted() && field.get(line.car).is_none());
        let mut titles: Vec<_> = lines.map(|line| line.car.title()).collect();
        titles.sort_unstable();
        if !titles.is_empty() {
            let cars = text::counted(titles.len(), "car");
            let flag = field.flag();
            let list = text::some_of(&titles, 20, "\n  ");
            warnings.push(format!(
                "{cars} with no {noun}, {treatment}; use `car set CAR {flag}`:\n  {list}"
            ));
        }
    }
    warnings
}

pub fn sheets<'a>(
    books: &'a Books,
    entries: Vec<JournalEntry<'a>>,
) -> Vec<(&'static str, Sheet<'a>)> {
    let mut lines: Vec<_> = books.lines.iter().collect();
    lines.sort_by(|a, b| a.car.order(b.car));
    let sales = ["cost_of_sales", "revenue", "gross", "fees", "tax", "government_fees"];
    let is_bought = |line: &CarLine| {
        line.has(|it| {
            matches!(
                it.event,
                JournalEvent::Purchase | JournalEvent::Return | JournalEvent::Recost(_)
            )
        })
    };
    let is_moved = |line: &CarLine| line.has(|it| matches!(it.event, JournalEvent::Move(_)));
    let mut sheets = vec![
        ("Summary", summary(books)),
        ("Opening", by_car(&lines, &["opening"], |line| line.is_opening)),
        ("Purchases", by_car(&lines, &["purchases"], is_bought)),
        ("Expenses", expenses(&lines)),
        (
            "Sales",
            by_car(&lines, &sales, |line| {
                line.has(|it| it.sale.is_some() || it.gross() != Amount::ZERO)
            }),
        ),
        ("Closing", by_car(&lines, &["closing"], |line| line.is_closing)),
        ("Incomplete", incomplete(&lines)),
        ("Journal", journal::sheet(entries)),
    ];
    sheets.extend(
        books.location.as_ref().map(|_| ("Transfers", by_car(&lines, &["transfers"], is_moved))),
    );
    sheets
}

fn summary<'a>(books: &Books) -> Sheet<'a> {
    let rows = totals(books).into_iter().map(|(name, figure)| vec![name.into(), figure]);
    Sheet::new(vec!["figure".into(), books.period.to_string().into()], rows)
}

/// A sheet of the figures called `names`, with a row for each car that `is_in` accepts.
fn by_car<'a>(lines: &[&CarLine<'a>], names: &[&str], is_in: fn(&CarLine) -> bool) -> Sheet<'a> {
    let figures: Vec<_> = FIGURES.into_iter().filter(|(name, _)| names.contains(name)).collect();
    let mut columns = vec!["sold"];
    columns.extend(figures.iter().map(|(name, _)| name));
    let mut rows = Vec::new();
    for line in lines.iter().filter(|line| is_in(line)) {
        let mut cells = Vec::with_capacity(columns.len());
        cells.push(line.car.sale.as_ref().map(|sale| sale.on).into());
        for (_, figure) in &figures {
            cells.push(figure(&line.figures).decimal().into());
        }
        rows.push((line.car, cells));
    }
    sheet(&columns, rows)
}

fn expenses<'a>(lines: &[&CarLine<'a>]) -> Sheet<'a> {
    let mut rows = Vec::new();
    for line in lines {
        for posting in line.postings.iter().filter(|it| it.credit == Account::Vendors) {
            let JournalEvent::Expense(expense) = posting.event else { continue };
            let cells = vec![
                expense.on.into(),
                expense.amount.decimal().into(),
                expense.what.known().into(),
                expense.vendor.known().into(),
            ];
            rows.push((line.car, cells));
        }
    }
    sheet(&["date", "amount", "what", "vendor"], rows)
}

fn incomplete<'a>(lines: &[&CarLine<'a>]) -> Sheet<'a> {
    let mut rows = Vec::new();
    for line in lines {
        for Lack { field, treatment, .. } in LACKS {
            if line.is_counted() && field.get(line.car).is_none() {
                rows.push((line.car, vec![field.name().into(), treatment.into()]));
            }
        }
    }
    sheet(&["lacks", "is"], rows)
}

/// Builds a sheet in which each row starts with the `CAR` fields of its car.
fn sheet<'a>(columns: &[&str], rows: Vec<(&'a Car, Vec<Value>)>) -> Sheet<'a> {
    let columns = CAR.iter().map(|field| field.name()).chain(columns.iter().copied());
    let row = |(car, cells): (&Car, Vec<Value>)| {
        CAR.iter().map(|&field| cell(field, car)).chain(cells).collect()
    };
    Sheet::new(columns.map(Into::into).collect(), rows.into_iter().map(row))
}
