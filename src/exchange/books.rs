//! A month's books as a record, and as sheets with the cars behind each figure.

use super::car_export::{DATES, cell};
use crate::files::write::Sheet;
use crate::language::value::Value;
use crate::lot::books::{Books, Figures, Line};
use crate::lot::{Amount, Car, Field, Month};
use crate::text;

type Figure = (&'static str, fn(&Figures) -> Amount);

pub const FIGURES: [Figure; 9] = [
    ("opening", |figures| figures.opening),
    ("purchases", |figures| figures.purchases),
    ("expenses", |figures| figures.expenses),
    ("cost_of_sales", |figures| figures.cost_of_sales),
    ("closing", |figures| figures.closing),
    ("revenue", |figures| figures.revenue),
    ("gross", Figures::gross),
    ("fees", |figures| figures.fees),
    ("tax", |figures| figures.tax),
];

const CAR: [Field; 7] = [
    Field::Stock,
    Field::Vin,
    Field::Year,
    Field::Make,
    Field::Model,
    Field::Location,
    Field::Acquired,
];

/// What a car may lack, and what the books make of that.
type Gap = (&'static str, &'static str, fn(&Car) -> bool);

const GAPS: [Gap; 2] = [
    ("cost", "counted at 0", |car| car.cost.is_none()),
    ("acquired", "counted as in stock from the start", |car| car.acquired.is_none()),
];

pub fn warnings(books: &Books) -> Vec<String> {
    let mut warnings = Vec::new();
    for (field, treatment, lacks) in GAPS {
        let lines = books.lines.iter().filter(|line| lacks(line.car));
        let mut titles: Vec<_> = lines.map(|line| line.car.title()).collect();
        titles.sort_unstable();
        if !titles.is_empty() {
            let cars = text::counted(titles.len(), "car");
            let what = if field == "cost" { "cost" } else { "date of purchase" };
            let list = text::some_of(&titles, 20, "\n  ");
            warnings.push(format!(
                "{cars} with no {what}, {treatment}; use `car set CAR --{field}`:\n  {list}"
            ));
        }
    }
    warnings
}

pub fn sheets<'a>(books: &'a Books, month: Month) -> Vec<(&'static str, Sheet<'a>)> {
    let mut lines: Vec<_> = books.lines.iter().collect();
    lines.sort_by(|a, b| a.car.order(b.car));
    let by_car = |names: &[&'static str], is_in: fn(&Line) -> bool| {
        let figures: Vec<_> =
            FIGURES.into_iter().filter(|(name, _)| names.contains(name)).collect();
        let columns: Vec<_> =
            ["sold"].into_iter().chain(figures.iter().map(|(name, _)| *name)).collect();
        let row = |line: &&Line<'a>| {
            let sold = line.car.sale.as_ref().map(|sale| sale.on.to_string());
            let amounts = figures.iter().map(|(_, figure)| figure(&line.figures).decimal().into());
            (line.car, [sold.into()].into_iter().chain(amounts).collect())
        };
        sheet(&columns, lines.iter().filter(|line| is_in(line)).map(row).collect())
    };
    let mut expenses = Vec::new();
    let mut gaps = Vec::new();
    for &&Line { car, .. } in &lines {
        for expense in car.expenses().iter().filter(|expense| expense.on.month() == month) {
            let words = [&expense.what, &expense.vendor].map(|label| label.known().into());
            let cells = [expense.on.to_string().into(), expense.amount.decimal().into()];
            expenses.push((car, cells.into_iter().chain(words).collect()));
        }
        for (field, treatment, _) in GAPS.into_iter().filter(|(.., lacks)| lacks(car)) {
            gaps.push((car, vec![field.into(), treatment.into()]));
        }
    }
    let totals =
        FIGURES.map(|(name, figure)| vec![name.into(), figure(&books.totals).decimal().into()]);
    let summary = Sheet {
        columns: vec!["figure".into(), month.to_string().into()],
        rows: Box::new(totals.into_iter()),
        dates: &[],
    };
    let sales = ["cost_of_sales", "revenue", "gross", "fees", "tax"];
    vec![
        ("Summary", summary),
        ("Opening", by_car(&["opening"], |line| line.is_opening)),
        ("Purchases", by_car(&["purchases"], |line| line.is_bought)),
        ("Expenses", sheet(&["date", "amount", "what", "vendor"], expenses)),
        ("Sales", by_car(&sales, |line| !line.is_closing)),
        ("Closing", by_car(&["closing"], |line| line.is_closing)),
        ("Incomplete", sheet(&["lacks", "is"], gaps)),
    ]
}

/// Rows that start with their car.
fn sheet<'a>(columns: &[&str], rows: Vec<(&'a Car, Vec<Value>)>) -> Sheet<'a> {
    let columns = CAR.iter().map(|field| field.name()).chain(columns.iter().copied());
    let row = |(car, cells): (&Car, Vec<Value>)| {
        CAR.iter().map(|&field| cell(field, car)).chain(cells).collect()
    };
    Sheet {
        columns: columns.map(Into::into).collect(),
        rows: Box::new(rows.into_iter().map(row)),
        dates: DATES,
    }
}
