//! The commands that list, find and show cars.

use super::names::{CarName, find, named};
use crate::commands::heading::{Heading, date, like, number, sample_table, text};
use crate::domain::lot::{Advertised, Among, Car, Dealer, DistanceUnit, Field, FieldSlot, Lot};
use crate::error::Result;
use crate::import::cars::{DAYS, MILEAGE_UNIT};
use crate::lang::value::Value;
use crate::render::export::cars::CarColumns;
use crate::render::export::rows::{EXPENSES, MoreColumns};
use crate::session::parameters::{Located, Parameters, rest, switch};
use crate::session::{Command, Session};
use crate::{render, text};
use ecow::EcoString;

/// The `--all` switch, which adds the columns that are usually left out.
pub fn all() -> impl Parameters<Values = bool> {
    switch("--all")
}

pub fn commands() -> Vec<Command> {
    vec![
        Command::new(
            "car list",
            "List the stock by year, make, model, color and VIN, with its total",
        )
        .explains(&[("--all", "Add expenses, holds, the `advertised` price and imported columns")])
        .example(
            "car add 1978 Plymouth Duster Taupe 321CBA 800; car list",
            "1978 Plymouth Duster, Taupe (321CBA): $800\nTOTAL VALUE: $800",
        )
        .returns(like(|_| sample_table(&headings())))
        .view(|rows, state, screen| match rows.count() {
            1.. if rows.has_column(EXPENSES) => render::lot::table(rows, screen),
            _ => {
                let cars = state.lot.sorted();
                let currency = render::lot::currency(state);
                render::lot::list(cars.iter().map(|(_, car)| *car), currency)
            }
        })
        .reads()
        .takes(all())
        .run(|oddlot, all| stock(oddlot, &[], all)),
        Command::new("car table", "Show the stock as a table, without columns that are empty")
            .explains(&[(
                "--all",
                "Add expenses, holds, the `advertised` price and imported columns",
            )])
            .example(
                "car add 1998 Ford Mustang Red 123ABC 8990; car table | select vin price | to csv",
                "vin,price\n123ABC,8990",
            )
            .returns(like(|_| sample_table(&headings())))
            .long_view(render::lot::print_table)
            .reads()
            .takes(all())
            .run(|oddlot, all| stock(oddlot, &[], all)),
        Command::new("car find", "Show the cars in stock that match every word")
            .details(
                "A word may be any part of a year, make, model, color, VIN, price, stock number, \
                 location or imported column. Case and accents make no difference. On a terminal, \
                 a note says which imported columns matched.",
            )
            .explains(&[(
                "--all",
                "Add expenses, holds, the `advertised` price and imported columns",
            )])
            .example(
                "car add 1998 Škoda Felicia Green 007 1200; car find skoda 1998 | get vin",
                "007",
            )
            .returns(like(|_| sample_table(&headings())))
            .view(|rows, _, screen| {
                if rows.count() == 0 {
                    "No car in stock matches.".into()
                } else {
                    render::lot::table(rows, screen)
                }
            })
            .reads()
            .takes((rest::<String>("WORD", 1), all()))
            .run(|oddlot, (words, all)| {
                let rows = stock(oddlot, &words, all)?;
                if oddlot.console.screen().width.is_some() {
                    tell_imported_matches(oddlot, &words)?;
                }
                Ok(rows)
            }),
        Command::new("car show", "Show one car, in stock or sold")
            .explains(&[("--all", "Add the car's expenses, and its hold or its deal")])
            .example(
                "car add 1998 Ford Mustang Red 123ABC 8990; echo (car show 123ABC).model",
                "Mustang",
            )
            .view(|car, _, _| render::known_fields(car))
            .reads()
            .takes((named(), all()))
            .run(|oddlot, (name, all)| show(oddlot, &name, all)),
        Command::new("car total", "The sum of the asking prices in stock")
            .example(
                "car add 1998 Ford Escort Blue 9ZZ 0.10; car add 1998 Ford Ka Red 8YY 0.20; car \
                 total",
                "0.30",
            )
            .reads()
            .run(|oddlot| {
                let total = oddlot.workspace.lot()?.total();
                if total.unknown > 0 {
                    oddlot.warn(format!(
                        "the total leaves out {}",
                        text::counted(total.unknown, "unpriced car")
                    ));
                }
                Ok(total.amount())
            }),
    ]
}

/// Every column that `CarColumns` may have.
fn headings() -> Vec<Heading> {
    let of_field = |field: &Field| match field.slot(&mut Car::default()) {
        FieldSlot::Year(_) | FieldSlot::Asking(_) | FieldSlot::Money(_) | FieldSlot::Mileage(_) => {
            number(field.name())
        }
        FieldSlot::Label(_) | FieldSlot::Vin(_) | FieldSlot::Stock(_) | FieldSlot::Location(_) => {
            text(field.name())
        }
        FieldSlot::Day(_) => date(field.name()),
    };
    Field::ALL.iter().map(of_field).chain([number(DAYS), text(MILEAGE_UNIT)]).collect()
}

pub fn advertised(oddlot: &mut Session) -> Result<Advertised> {
    Ok(Advertised::new(&oddlot.workspace.state()?.dealers))
}

pub fn usual_unit(oddlot: &mut Session) -> Result<Option<DistanceUnit>> {
    Ok(Dealer::usual_unit(&oddlot.workspace.state()?.dealers))
}

fn stock(oddlot: &mut Session, words: &[String], all: bool) -> Result<Value> {
    let today = oddlot.today();
    let words: Vec<_> = words.iter().map(|word| text::searchable(word)).collect();
    let advertised = advertised(oddlot)?;
    let unit = usual_unit(oddlot)?;
    let lot = oddlot.workspace.lot()?;
    let in_stock = || lot.in_stock().map(|(_, car)| car);
    let columns = CarColumns::new(in_stock(), unit, today);
    let more = all.then(|| MoreColumns::new(&columns.names(), Some(advertised), in_stock()));
    let rows = lot.matching(&words).into_iter().map(|(_, car)| (car, columns.cells(car)));
    table(lot, &columns.names(), more, rows)
}

/// Notes which imported columns matched the search. The usual table leaves those columns out, so a
/// car that was found through one of them would look like a mistake.
fn tell_imported_matches(oddlot: &mut Session, words: &[String]) -> Result<()> {
    let words: Vec<_> = words.iter().map(|word| text::searchable(word)).collect();
    let cars = oddlot.workspace.lot()?.matching(&words);
    let lines = render::lot::imported_matches(cars.iter().map(|(_, car)| *car), &words);
    for line in lines {
        oddlot.note(&line);
    }
    Ok(())
}

/// Builds a table of each car's `usual` cells, followed by the columns of `more`, if any.
pub fn table<'a>(
    lot: &Lot,
    usual: &[&str],
    more: Option<MoreColumns>,
    rows: impl Iterator<Item = (&'a Car, Vec<Value>)>,
) -> Result<Value> {
    let Some(more) = more else { return Value::table(usual, rows.map(|(_, cells)| cells)) };
    let names = more.names(usual);
    let names: Vec<_> = names.iter().map(EcoString::as_str).collect();
    Value::table(&names, rows.map(|(car, cells)| more.extend(cells, lot.accounts(car))))
}

fn show(oddlot: &mut Session, name: &Located<CarName>, all: bool) -> Result<Value> {
    let car = std::sync::Arc::unwrap_or_clone(find(oddlot, name, Among::All)?.1);
    let columns = CarColumns::new([&car].into_iter(), usual_unit(oddlot)?, oddlot.today());
    let mut names = columns.names();
    let mut cells = columns.cells(&car);
    if let Some(sale) = &car.sale {
        names.extend(["sold", "sold_for", "gross"]);
        cells.extend([sale.on.into(), sale.price.amount().into()]);
        cells.push(car.gross().map(|gross| gross.decimal()).into());
    }
    if all {
        let advertised = Some(advertised(oddlot)?).filter(|_| car.sale.is_none());
        let more = MoreColumns::new(&names, advertised, [&car].into_iter());
        return Value::record(
            more.names(&names)
                .into_iter()
                .zip(more.extend(cells, oddlot.workspace.ledger.state().lot.accounts(&car))),
        );
    }
    let mut fields: Vec<_> = names.iter().map(|&name| EcoString::from(name)).zip(cells).collect();
    for (name, value) in car.extra.iter() {
        if !names.contains(&name.as_str()) {
            fields.push((name.clone(), value.clone().into()));
        }
    }
    Value::record(fields)
}
