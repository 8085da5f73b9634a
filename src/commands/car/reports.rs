//! The cars sold, and the reports.

use crate::commands::samples::{like, rows_of, sample_table};
use crate::domain::lot::Money;
use crate::domain::lot::report::{self, Subtotal};
use crate::error::Result;
use crate::export::rows::MoreColumns;
use crate::lang::value::Value;
use crate::render;
use crate::session::parameters::required;
use crate::session::{Argument, Choice, Command, Session};

const SOLD: [&str; 12] = [
    "sold", "year", "make", "model", "vin", "price", "cost", "gross", "days", "location", "color",
    "stock",
];

#[derive(Clone, Copy)]
enum Report {
    Value,
    Aging,
    Sales,
}

impl Choice for Report {
    const WORDS: &[&str] = &["value", "aging", "sales"];
    const MEANINGS: &[Self] = &[Self::Value, Self::Aging, Self::Sales];
}

impl Report {
    fn columns(self) -> &'static [&'static str] {
        match self {
            Self::Value => &["location", "cars", "value", "unpriced", "cost", "uncosted"],
            Self::Aging => &["age", "cars", "value", "unpriced", "cost", "uncosted"],
            Self::Sales => &["month", "cars", "revenue", "gross", "uncosted", "days"],
        }
    }
}

pub fn commands() -> Vec<Command> {
    vec![
        Command::new("car sold", "List the cars sold, with gross profit and days on the lot")
            .details("--all adds the columns of expenses and deals, and the imported ones.")
            .example(
                "car add 1998 Ford Ka Red 8YY 900 --acquired 2026-01-05\ncar sell 8YY 850 --on \
                 2026-02-04\ncar sold | select vin price days | to csv",
                "vin,price,days\n8YY,850,30",
            )
            .returns(rows_of(&SOLD))
            .view(|rows, _, screen| render::lot::table(rows, screen))
            .takes(super::listing::all())
            .run(sold),
        Command::new(
            "car report",
            "Report value by location, aging by days on the lot, or sales by month",
        )
        .details("`unpriced` and `uncosted` count the cars that a sum leaves out.")
        .example(
            "car add 1998 Ford Ka Red 8YY 900 --location North --cost 500; car report value | to \
             csv",
            "location,cars,value,unpriced,cost,uncosted\nNorth,1,900,0,500,0",
        )
        .returns(like(|given| {
            let report = given.of(0).next().map_or(&Value::Nothing, |(word, _)| word);
            sample_table(Report::from_value(report)?.columns())
        }))
        .view(|rows, _, screen| render::lot::report(rows, screen))
        .takes(required::<Report>("value|aging|sales"))
        .run(self::report),
    ]
}

fn sold(oddlot: &mut Session, all: bool) -> Result<Value> {
    let sales = oddlot.workspace.lot()?.sold();
    let more = all.then(|| MoreColumns::new(&SOLD, true, sales.iter().map(|&(_, car, _)| car)));
    let rows = sales.into_iter().map(|(_, car, sale)| {
        let cells = vec![
            sale.on.to_string().into(),
            car.year.map(|year| i64::from(year.get())).into(),
            car.make.known().into(),
            car.model.known().into(),
            car.vin.as_ref().map(|vin| vin.as_str()).into(),
            sale.price.amount().into(),
            car.cost.map(Money::amount).into(),
            car.gross().map(|gross| gross.decimal()).into(),
            car.days(sale.on).into(),
            car.location.known().into(),
            car.color.known().into(),
            car.stock.known().into(),
        ];
        (car, cells)
    });
    super::listing::table(&SOLD, more, rows)
}

fn report(oddlot: &mut Session, kind: Report) -> Result<Value> {
    let today = oddlot.today();
    let lot = oddlot.workspace.lot()?;
    match kind {
        Report::Value => stock_table(kind, report::by_location(lot, today)),
        Report::Aging => stock_table(kind, report::by_age(lot, today)),
        Report::Sales => sales_table(report::by_month(lot)),
    }
}

fn stock_table(kind: Report, groups: Vec<Subtotal>) -> Result<Value> {
    let mut rows = Vec::new();
    for Subtotal { name, cars, value, cost, .. } in groups {
        rows.push(vec![
            name.into(),
            cars.into(),
            value.amount().into(),
            value.unknown.into(),
            cost.if_known().into(),
            cost.unknown.into(),
        ]);
    }
    Value::table(kind.columns(), rows)
}

fn sales_table(months: Vec<Subtotal>) -> Result<Value> {
    let mut rows = Vec::new();
    for month in months {
        let days = month.average_days();
        rows.push(vec![
            month.name.into(),
            month.cars.into(),
            month.value.amount().into(),
            month.gross.if_known().into(),
            month.gross.unknown.into(),
            days.into(),
        ]);
    }
    Value::table(Report::Sales.columns(), rows)
}
