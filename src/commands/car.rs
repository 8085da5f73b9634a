//! Adding, changing, finding and removing cars.

use super::car_flags::{Edits, edits};
use super::types::{CarName, Location};
use crate::error::{Error, Result};
use crate::exchange::car_export::CarColumns;
use crate::language::value::Value;
use crate::lot::{Car, Day, Field, Label, LotError, Money, Vin, Year};
use crate::record::Id;
use crate::session::parameters::{Located, Parameters, required, rest};
use crate::session::{Command, Session};
use crate::state::Entry;
use crate::{render, text};

/// The fields that `car add` takes without a flag.
const SPELT_OUT: [Field; 6] =
    [Field::Year, Field::Make, Field::Model, Field::Color, Field::Vin, Field::Price];

pub fn commands() -> Vec<Command> {
    let spelt_out = (
        required::<Year>("YEAR").located(),
        required::<Label>("MAKE"),
        required::<Label>("MODEL"),
        required::<Label>("COLOR"),
        required::<Vin>("VIN").located(),
        required::<Money>("PRICE"),
    );
    vec![
        Command::new("car add", "Put a car in stock")
            .details(
                "It counts as acquired today unless --acquired says otherwise. A price of 0 means \
                 none yet.",
            )
            .example("car add 1998 Ford Mustang Red 123ABC $8,990; car total", "8990")
            .example(
                "car add 2015 Škoda Octavia 'Dark Green' 007 7450.50 --location North\ncar list",
                "2015 Škoda Octavia, Dark Green (007): $7450.50\nTOTAL VALUE: $7450.50",
            )
            .takes((spelt_out, edits(&SPELT_OUT)))
            .run(|oddlot, ((year, make, model, color, vin, price), edits)| {
                let today = oddlot.today();
                let car = Car {
                    year: Some(year.possible_on(today).map_err(|error| year.blame(error))?),
                    make,
                    model,
                    color,
                    vin: Some(*vin),
                    price: price.asked(),
                    acquired: Some(today),
                    ..Car::default()
                };
                add(oddlot, car, vin.place(), &edits)
            }),
        Command::new("car set", "Change details of a car")
            .details(
                "Wherever a VIN is asked for, a stock number or the last three or more characters \
                 of the VIN will do. \"\" clears a detail.",
            )
            .example(
                "car add 1998 Ford Mustang Red 123ABC 8990; car set ABC --price 8500; car total",
                "8500",
            )
            .takes((named(), edits(&[])))
            .run(|oddlot, (name, edits)| set(oddlot, &name, &edits)),
        Command::new("car move", "Transfer a car to a location")
            .example(
                "car add 1998 Ford Mustang Red 123ABC 8990; car move 123ABC North; car list | get \
                 location",
                "North",
            )
            .takes((named(), required::<Location>("LOCATION")))
            .run(|oddlot, (name, Location(location))| {
                let (id, car) = find(oddlot, &name)?;
                oddlot.confirm(|_| {
                    format!("Moved {} to {}.", car.title(), text::visible(location.as_str()))
                });
                oddlot.workspace.ledger.put(Entry::car(id, Some(Car { location, ..car })));
                Ok(())
            }),
        Command::new("car remove", "Delete a car from the stock; only `car history` keeps it")
            .example(
                "car add 1998 Ford Mustang Red 123ABC 8990; car remove 123ABC; car list",
                "TOTAL VALUE: $0",
            )
            .takes(named())
            .run(|oddlot, name| {
                let (id, car) = find(oddlot, &name)?;
                oddlot.confirm(|_| format!("Removed {}.", car.title()));
                oddlot.workspace.ledger.put(Entry::car(id, None));
                Ok(())
            }),
        Command::new(
            "car list",
            "List the stock by year, make, model, color and VIN, with its total",
        )
        .example(
            "car add 1978 Plymouth Duster Taupe 321CBA 800; car list",
            "1978 Plymouth Duster, Taupe (321CBA): $800\nTOTAL VALUE: $800",
        )
        .columns(columns)
        .view(|_, state, _| render::lot::list(state.lot.sorted().iter().map(|(_, car)| *car)))
        .run(|oddlot| stock(oddlot, &[])),
        Command::new("car table", "Show the stock as a table, without columns that are empty")
            .example(
                "car add 1998 Ford Mustang Red 123ABC 8990; car table | select vin price | to csv",
                "vin,price\n123ABC,8990",
            )
            .columns(columns)
            .long_view(render::lot::print_table)
            .run(|oddlot| stock(oddlot, &[])),
        Command::new("car find", "Show the cars in stock that match every word")
            .details(
                "A word may be any part of a year, make, model, color, VIN, price, stock number, \
                 location or imported column. Case and accents make no difference.",
            )
            .example(
                "car add 1998 Škoda Felicia Green 007 1200; car find skoda 1998 | get vin",
                "007",
            )
            .columns(columns)
            .view(|rows, _, screen| {
                if rows.items().is_empty() {
                    "No car in stock matches.".into()
                } else {
                    render::lot::table(rows, screen)
                }
            })
            .takes(rest::<String>("WORD", 1))
            .run(|oddlot, words| stock(oddlot, &words)),
        Command::new("car show", "Show all that is known about one car")
            .example(
                "car add 1998 Ford Mustang Red 123ABC 8990; echo (car show 123ABC).model",
                "Mustang",
            )
            .view(|car, _, _| match car {
                Value::Record(car) => render::fields(
                    car.fields()
                        .filter(|(_, value)| !value.is_nothing())
                        .map(|(name, value)| (name.as_str(), value)),
                ),
                _ => String::new(),
            })
            .takes(named())
            .run(show),
        Command::new("car total", "The sum of the asking prices in stock")
            .example(
                "car add 1998 Ford Escort Blue 9ZZ 0.10; car add 1998 Ford Ka Red 8YY 0.20; car \
                 total",
                "0.30",
            )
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

fn columns() -> Vec<&'static str> {
    CarColumns::new([].into_iter(), Day::today()).names()
}

fn add(oddlot: &mut Session, mut car: Car, vin: Located<()>, edits: &Edits) -> Result<()> {
    edits.apply(&mut car);
    vet(oddlot, None, &car, Some(vin), edits.given(Field::Stock))?;
    let id = oddlot.workspace.ledger.new_id();
    oddlot.confirm(|_| format!("Added {}.", render::lot::line(&car)));
    oddlot.workspace.ledger.put(Entry::car(id, Some(car)));
    Ok(())
}

fn set(oddlot: &mut Session, name: &Located<CarName>, edits: &Edits) -> Result<()> {
    if edits.is_empty() {
        return Err(Error::new("there is nothing to set").help("name a detail, as in --price 8500"));
    }
    let (id, mut car) = find(oddlot, name)?;
    edits.apply(&mut car);
    if let Some((year, given)) = car.year.zip(edits.given(Field::Year)) {
        year.possible_on(oddlot.today()).map_err(|error| given.blame(error))?;
    }
    vet(oddlot, Some(id), &car, edits.given(Field::Vin), edits.given(Field::Stock))?;
    oddlot.confirm(|_| format!("Changed {}.", render::lot::line(&car)));
    oddlot.workspace.ledger.put(Entry::car(id, Some(car)));
    Ok(())
}

/// Refuses a VIN or stock number that was just given and is in use, and warns of a doubtful VIN.
fn vet(
    oddlot: &mut Session,
    id: Option<Id>,
    car: &Car,
    given_vin: Option<Located<()>>,
    given_stock: Option<Located<()>>,
) -> Result<()> {
    if let Some((vin, given)) = car.vin.zip(given_vin) {
        let lot = oddlot.workspace.lot_with(vin.as_str())?;
        lot.check_vin_is_free(id, car).map_err(|error| given.blame(error))?;
        if let Some(doubt) = vin.doubt(car.year) {
            oddlot.warn(format!("VIN {vin} {doubt}; check it for a slip"));
        }
    }
    if let Some(given) = given_stock {
        let lot = oddlot.workspace.lot_with(car.stock.as_str())?;
        lot.check_stock_number(id, car).map_err(|error| given.blame(error))?;
    }
    Ok(())
}

/// The parameter that names a car, for `find`.
pub fn named() -> impl Parameters<Values = Located<CarName>> {
    required::<CarName>("VIN").located()
}

/// The car in stock that `name` stands for.
pub fn find(oddlot: &mut Session, name: &Located<CarName>) -> Result<(Id, Car)> {
    let CarName(word) = &name.value;
    // A server is asked for all its cars only if the whole VIN or stock number finds none.
    let lot = oddlot.workspace.lot_with(word)?;
    if lot.named(word).is_empty() && lot.last_sale(word).is_none() {
        oddlot.workspace.lot()?;
    }
    let lot = &oddlot.workspace.ledger.state().lot;
    lot.find(word).map(|(id, car)| (id, car.clone())).map_err(|error| {
        let handles = lot.in_stock().filter_map(|(_, car)| car.handle());
        let guess = match error {
            LotError::NotFound(_) => text::did_you_mean(word, handles)
                .or_else(|| Some("look for it with `car find` or `car list`".into())),
            LotError::Sold { .. } => {
                Some("to correct or cancel the sale, first `car unsell` it".into())
            }
            _ => None,
        };
        name.blame(error).maybe_help(guess)
    })
}

fn stock(oddlot: &mut Session, words: &[String]) -> Result<Value> {
    let today = oddlot.today();
    let words: Vec<_> = words.iter().map(|word| text::searchable(word)).collect();
    let lot = oddlot.workspace.lot()?;
    let columns = CarColumns::new(lot.in_stock().map(|(_, car)| car), today);
    Value::table(
        &columns.names(),
        lot.matching(&words).into_iter().map(|(_, car)| columns.cells(car)),
    )
}

fn show(oddlot: &mut Session, name: Located<CarName>) -> Result<Value> {
    let (_, car) = find(oddlot, &name)?;
    let columns = CarColumns::new([&car].into_iter(), oddlot.today());
    let own = columns.names().into_iter().map(ecow::EcoString::from).zip(columns.cells(&car));
    Value::record(
        own.chain(car.extra.iter().map(|(name, value)| (name.clone(), value.clone().into()))),
    )
}
