//! The `car sold` and `car report` commands.

use super::names::{LocationName, known_location, locations};
use crate::commands::heading::{Heading, date, like, number, rows_of, sample_table, text};
use crate::domain::lot::books::ReportScope;
use crate::domain::lot::report::{self, DealLine, Subtotal, TaxLine, TaxTotal};
use crate::domain::lot::{Amount, Day, Label, Money, Period, Rate, Total};
use crate::error::{Error, Result};
use crate::lang::value::Value;
use crate::render::export::rows::MoreColumns;
use crate::session::parameters::{Located, Parameters, flag, optional, required, switch};
use crate::session::{Argument, Choice, Command, Session};
use crate::state::State;
use crate::{render, text};

const SOLD: [Heading; 12] = [
    date("sold"),
    number("year"),
    text("make"),
    text("model"),
    text("vin"),
    number("price"),
    number("cost"),
    number("gross"),
    number("days"),
    text("location"),
    text("color"),
    text("stock"),
];

#[derive(Clone, Copy)]
enum Report {
    Value,
    Aging,
    Sales,
    Owed,
    Tax,
    Commission,
    TaxTotals,
    Deals,
}

impl Choice for Report {
    const WORDS: &[&str] = &["value", "aging", "sales", "owed", "tax", "commission"];
    const MEANINGS: &[Self] =
        &[Self::Value, Self::Aging, Self::Sales, Self::Owed, Self::Tax, Self::Commission];
}

impl Report {
    /// The variant of this report that `--totals` or `--deals` selects.
    fn varied(self, has_totals: bool, has_deals: bool) -> Result<Self> {
        match (self, has_totals, has_deals) {
            (_, false, false) => Ok(self),
            (Self::Tax, true, false) => Ok(Self::TaxTotals),
            (Self::Commission, false, true) => Ok(Self::Deals),
            _ => Err(Error::new("--totals is for the `tax` report, and --deals for `commission`")),
        }
    }
    fn columns(self) -> &'static [Heading] {
        match self {
            Self::Value => {
                const {
                    &[
                        text("location"),
                        number("cars"),
                        number("value"),
                        number("unpriced"),
                        number("cost"),
                        number("uncosted"),
                    ]
                }
            }
            Self::Aging => {
                const {
                    &[
                        text("age"),
                        number("cars"),
                        number("value"),
                        number("unpriced"),
                        number("cost"),
                        number("uncosted"),
                    ]
                }
            }
            Self::Sales => {
                const {
                    &[
                        date("month"),
                        number("cars"),
                        number("revenue"),
                        number("gross"),
                        number("uncosted"),
                        number("days"),
                    ]
                }
            }
            Self::Owed => const { &[text("who"), text("car"), number("amount"), date("since")] },
            Self::Tax => {
                const {
                    &[
                        date("date"),
                        text("car"),
                        text("buyer"),
                        text("location"),
                        number("rate"),
                        number("taxable"),
                        number("tax"),
                        text("exempt"),
                    ]
                }
            }
            Self::Commission => {
                const {
                    &[
                        text("salesperson"),
                        number("deals"),
                        number("gross"),
                        number("commission"),
                        number("uncosted"),
                    ]
                }
            }
            Self::TaxTotals => {
                const { &[text("location"), number("rate"), number("taxable"), number("tax")] }
            }
            Self::Deals => {
                const {
                    &[
                        text("salesperson"),
                        date("date"),
                        text("car"),
                        text("buyer"),
                        number("deals"),
                        number("gross"),
                        number("commission"),
                    ]
                }
            }
        }
    }
}

pub fn commands() -> Vec<Command> {
    vec![
        Command::new("car sold", "List the cars sold, with gross profit and days on the lot")
            .explains(&[
                ("--all", "Add expenses, the terms of deals and imported columns"),
            ])
            .example(
                "car add 1998 Ford Ka Red 8YY 900 --acquired 2026-01-05\ncar sell 8YY 850 --on \
                 2026-02-04\ncar sold | select vin price days | to csv",
                "vin,price,days\n8YY,850,30",
            )
            .returns(rows_of(&SOLD))
            .view(|rows, _, screen| render::lot::table(rows, screen))
            .reads()
            .takes(super::listing::all())
            .run(sold),
        Command::new(
            "car report",
            "Report value, aging, sales, who owes whom, tax or commission",
        )
        .details(
            "A PERIOD is like 2026-10, 2026-Q4 or 2026. The columns `unpriced` and `uncosted` \
             count the cars that a sum leaves out.",
        )
        .explains(&[
            ("value", "The asking prices and costs of the stock, by location"),
            ("aging", "The stock by how long it has been on the lot"),
            ("sales", "The revenue and gross by month, in all or for a PERIOD"),
            ("owed", "Who owes you; an amount below zero is one that you owe"),
            ("tax", "The tax on each sale of a PERIOD"),
            ("commission", "What each salesperson has earned in a PERIOD"),
            ("--location", "Report on one location"),
            ("--totals", "Give the tax by location and rate"),
            ("--deals", "Give the commission on each deal"),
        ])
        .example(
            "car add 1998 Ford Ka Red 8YY 900 --location North --cost 500; car report value | to \
             csv",
            "location,cars,value,unpriced,cost,uncosted\nNorth,1,900,0,500,0",
        )
        .returns(like(|given| {
            let report = given.of(0).next().map_or(&Value::Nothing, |(word, _)| word);
            let [has_totals, has_deals] = [3, 4].map(|switch| given.of(switch).next().is_some());
            sample_table(Report::from_value(report)?.varied(has_totals, has_deals)?.columns())
        }))
        .view(|rows, _, screen| render::lot::report(rows, screen))
            .reads()
        .takes((
            required::<Report>("value|aging|sales|owed|tax|commission"),
            optional::<Period>("PERIOD").located(),
            flag::<LocationName>("--location", "L").located(),
            switch("--totals"),
            switch("--deals"),
        ))
        .run(|oddlot, (kind, period, location, has_totals, has_deals)| {
            match (kind, period.is_given()) {
                (Report::Tax | Report::Commission, false) => {
                    return Err(Error::new("this report needs a period").help("add one, such as 2026-10, 2026-Q4 or 2026"));
                }
                (Report::Value | Report::Aging | Report::Owed, true) => {
                    return Err(period.blame(Error::new("this report is of the present, and takes no period")));
                }
                _ => {}
            }
            let kind = kind.varied(has_totals, has_deals)?;
            let scope = ReportScope { period: *period, location: place(oddlot, &location)? };
            let today = oddlot.today();
            oddlot.workspace.lot()?;
            Value::table(kind.columns(), rows(oddlot.workspace.ledger.state(), kind, &scope, today))
        }),
    ]
}

fn sold(oddlot: &mut Session, all: bool) -> Result<Value> {
    let lot = oddlot.workspace.lot()?;
    let sales = lot.sold();
    let more = all.then(|| {
        MoreColumns::new(&SOLD.map(|it| it.name), None, sales.iter().map(|&(_, car, _)| car))
    });
    let rows = sales.into_iter().map(|(_, car, sale)| {
        let cells = vec![
            sale.on.into(),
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
    super::listing::table(lot, &SOLD.map(|it| it.name), more, rows)
}

/// The location that a report is about. A location that is not known, and that no car has ever
/// left, is refused as a typo.
pub fn place(oddlot: &mut Session, given: &Located<Option<LocationName>>) -> Result<Option<Label>> {
    let Some(LocationName(typed)) = &given.value else { return Ok(None) };
    if let Some(known) = known_location(oddlot, typed)? {
        return Ok(Some(known));
    }
    let state = oddlot.workspace.ledger.state();
    let mut former = state.lot.all().flat_map(|(_, car)| car.moves().iter()).map(|it| &it.from);
    former.find(|it| text::same_name(it.as_str(), typed.as_str())).cloned().map(Some).ok_or_else(
        || {
            let error =
                Error::new(format!("there is no location {}", text::quoted(typed.as_str())));
            given.blame(error.maybe_help(text::did_you_mean(typed.as_str(), locations(state))))
        },
    )
}

fn rows(state: &State, kind: Report, scope: &ReportScope, today: Day) -> Vec<Vec<Value>> {
    let lot = &state.lot;
    let money = |amount: Amount| Value::from(amount.decimal());
    let total = |total: Total| Value::from(total.if_known());
    let stock = |it: Subtotal| {
        let Subtotal { name, cars, asking, cost, uncosted, .. } = it;
        vec![
            name.into(),
            cars.into(),
            asking.amount().into(),
            asking.unknown.into(),
            total(cost),
            uncosted.into(),
        ]
    };
    let month = |it: Subtotal| {
        let days = it.average_days().into();
        vec![
            it.name.as_deref().and_then(Value::from_iso).into(),
            it.cars.into(),
            money(it.revenue),
            total(it.gross),
            it.uncosted.into(),
            days,
        ]
    };
    let salesperson = |it: Subtotal| {
        vec![
            it.name.into(),
            it.cars.into(),
            total(it.gross),
            total(it.commission),
            it.uncosted.into(),
        ]
    };
    let tax = |TaxLine { on, car, sale, location, taxable, tax }| {
        vec![
            on.into(),
            car.handle().into(),
            sale.buyer.known().into(),
            location.known().into(),
            sale.tax_rate.map(Rate::percent).into(),
            money(taxable),
            money(tax),
            sale.exempt.known().into(),
        ]
    };
    match kind {
        Report::Value => report::by_location(lot, scope).into_iter().map(stock).collect(),
        Report::Aging => report::by_age(lot, scope, today).into_iter().map(stock).collect(),
        Report::Sales => report::by_month(lot, scope).into_iter().map(month).collect(),
        Report::Commission => {
            report::by_salesperson(lot, scope).into_iter().map(salesperson).collect()
        }
        Report::Tax => report::tax(lot, scope).into_iter().map(tax).collect(),
        Report::TaxTotals => {
            let row = |TaxTotal { location, rate, taxable, tax }| {
                vec![
                    location.known().into(),
                    rate.map(Rate::percent).into(),
                    money(taxable),
                    money(tax),
                ]
            };
            report::tax_totals(lot, scope).into_iter().map(row).collect()
        }
        Report::Deals => {
            let row = |DealLine { on, car, sale, sums }| {
                let who = [
                    sale.salesperson.known().into(),
                    on.into(),
                    car.handle().into(),
                    sale.buyer.known().into(),
                ];
                who.into_iter()
                    .chain([sums.cars.into(), total(sums.gross), total(sums.commission)])
                    .collect()
            };
            report::by_deal(lot, scope).into_iter().map(row).collect()
        }
        Report::Owed => {
            let rows = report::owed(lot, scope).into_iter().map(|(car, balance, since)| {
                let since = since.known();
                let who = lot.accounts(car).name_of(balance.party).unwrap_or(balance.party.title());
                vec![who.into(), car.handle().into(), money(balance.amount), since.into()]
            });
            rows.collect()
        }
    }
}
