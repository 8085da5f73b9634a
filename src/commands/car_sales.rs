//! Selling cars, and the reports.

use super::types::CarName;
use crate::error::{Error, Result};
use crate::language::value::Value;
use crate::lot::report::{self, Group};
use crate::lot::{Car, Day, Money, Sale};
use crate::session::parameters::{Located, Parameters, flag, required};
use crate::session::{Choice, Command, Session};
use crate::state::Entry;
use crate::{render, text};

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

pub fn commands() -> Vec<Command> {
    vec![
        Command::new("car sell", "Record a sale, today or --on a date")
            .details(
                "The car leaves the stock and stays in `car sold`. If it comes back, add it again \
                 under the same VIN.",
            )
            .example(
                "car add 1998 Ford Ka Red 8YY 900 --cost 500; car sell 8YY 850; car sold | get \
                 gross",
                "350",
            )
            .takes((super::car::named(), required::<Money>("PRICE"), flag::<Day>("--on", "DATE")))
            .run(|oddlot, (name, price, on)| sell(oddlot, &name, price, on)),
        Command::new(
            "car unsell",
            "Cancel a car's latest sale, and put it back in stock as it was",
        )
        .details("Give its whole VIN or stock number. To correct a sale, cancel it and sell again.")
        .example(
            "car add 1998 Ford Ka Red 8YY 900; car sell 8YY 85; car unsell 8YY; car total",
            "900",
        )
        .takes(required::<String>("VIN").located())
        .run(unsell),
        Command::new("car sold", "List the cars sold, with gross profit and days on the lot")
            .example(
                "car add 1998 Ford Ka Red 8YY 900 --acquired 2026-01-05\ncar sell 8YY 850 --on \
                 2026-02-04\ncar sold | select vin price days | to csv",
                "vin,price,days\n8YY,850,30",
            )
            .columns(|| SOLD.into())
            .view(|rows, _, screen| render::lot::table(rows, screen))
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
        .columns(|| {
            vec![
                "location", "age", "month", "cars", "value", "unpriced", "cost", "uncosted",
                "revenue", "gross", "days",
            ]
        })
        .view(|rows, _, screen| render::lot::report(rows, screen))
        .takes(required::<Report>("value|aging|sales"))
        .run(self::report),
    ]
}

fn sell(
    oddlot: &mut Session,
    name: &Located<CarName>,
    price: Money,
    on: Option<Day>,
) -> Result<()> {
    let on = on.unwrap_or_else(|| oddlot.today());
    let (id, car) = super::car::find(oddlot, name)?;
    let car = car.sold(Sale::new(price, on));
    if on > oddlot.today() {
        oddlot.warn(format!("the sale on {on} is in the future"));
    }
    if let Some(acquired) = car.acquired.filter(|&acquired| acquired > on) {
        oddlot.warn(format!(
            "the sale on {on} is before the car was acquired on {acquired}, so its days on the lot \
             are unknown"
        ));
    }
    oddlot.confirm(|_| {
        let gross = car
            .gross()
            .map(|gross| format!("; gross {}", render::lot::dollars(gross)))
            .unwrap_or_default();
        format!("Sold {} for ${price}{gross}.", car.title())
    });
    oddlot.workspace.ledger.put(Entry::car(id, Some(car)));
    Ok(())
}

fn unsell(oddlot: &mut Session, word: Located<String>) -> Result<()> {
    let (id, car, sale) = oddlot.workspace.lot_with(&word)?.last_sale(&word).ok_or_else(|| {
        let error =
            Error::new(format!("no sold car has the VIN or stock number {}", text::quoted(&word)));
        word.blame(error.help("look for it with `car sold`"))
    })?;
    let on = sale.on;
    let car = Car { sale: None, ..car.clone() };
    if let Some(vin) = car.vin {
        let lot = oddlot.workspace.lot_with(vin.as_str())?;
        lot.check_vin_is_free(Some(id), &car).map_err(|error| word.blame(error))?;
    }
    oddlot.confirm(|_| format!("Cancelled the sale of {} on {on}.", car.title()));
    oddlot.workspace.ledger.put(Entry::car(id, Some(car)));
    Ok(())
}

fn sold(oddlot: &mut Session) -> Result<Value> {
    let rows = oddlot.workspace.lot()?.sold().into_iter().map(|(_, car, sale)| {
        vec![
            sale.on.to_string().into(),
            car.year.map(|year| i64::from(year.get())).into(),
            car.make.known().into(),
            car.model.known().into(),
            car.vin.as_ref().map(|vin| vin.as_str()).into(),
            sale.price.amount().into(),
            car.cost.map(Money::amount).into(),
            car.gross().into(),
            car.days(sale.on).into(),
            car.location.known().into(),
            car.color.known().into(),
            car.stock.known().into(),
        ]
    });
    Value::table(&SOLD, rows)
}

fn report(oddlot: &mut Session, kind: Report) -> Result<Value> {
    let today = oddlot.today();
    let lot = oddlot.workspace.lot()?;
    let stock = |group: Group| -> Vec<Value> {
        let Group { name, cars, value, cost, .. } = group;
        vec![
            name.into(),
            cars.into(),
            value.amount().into(),
            value.unknown.into(),
            cost.if_known().into(),
            cost.unknown.into(),
        ]
    };
    let stock_table = |first, groups: Vec<Group>| {
        Value::table(
            &[first, "cars", "value", "unpriced", "cost", "uncosted"],
            groups.into_iter().map(stock),
        )
    };
    let sales = |group: Group| -> Vec<Value> {
        let (days, Group { name, cars, value, gross, .. }) = (group.average_days(), group);
        vec![
            name.into(),
            cars.into(),
            value.amount().into(),
            gross.if_known().into(),
            gross.unknown.into(),
            days.into(),
        ]
    };
    match kind {
        Report::Value => stock_table("location", report::by_location(lot, today)),
        Report::Aging => stock_table("age", report::by_age(lot, today)),
        Report::Sales => Value::table(
            &["month", "cars", "revenue", "gross", "uncosted", "days"],
            report::by_month(lot).into_iter().map(sales),
        ),
    }
}
