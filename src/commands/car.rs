//! Adding, changing, finding and removing cars.

use super::car_flags;
use super::types::{CarName, Location};
use crate::error::{Error, Result};
use crate::exchange::car_export::CarColumns;
use crate::interpreter::{Args, Command, Interpreter};
use crate::lot::{Car, Day, Field, Label, LotError, Money, Vin, Year};
use crate::record::Id;
use crate::state::Entry;
use crate::value::Value;
use crate::{render, text};

/// The fields that `car add` takes without a flag.
const SPELT_OUT: [Field; 6] =
    [Field::Year, Field::Make, Field::Model, Field::Color, Field::Vin, Field::Price];

pub fn commands() -> Vec<Command> {
    let add = Command::new("car add", "Put a car in stock")
        .details(
            "It counts as acquired today unless --acquired says otherwise. A price of 0 means \
             none yet.",
        )
        .required::<Year>("YEAR")
        .required::<Label>("MAKE")
        .required::<Label>("MODEL")
        .required::<Label>("COLOR")
        .required::<Vin>("VIN")
        .required::<Money>("PRICE");
    let set = Command::new("car set", "Change details of a car")
        .details(
            "Wherever a VIN is asked for, a stock number or the last three or more characters of \
             the VIN will do. \"\" clears a detail.",
        )
        .required::<CarName>("VIN");
    vec![
        car_flags::declare(add, &SPELT_OUT)
            .example("car add 1998 Ford Mustang Red 123ABC $8,990; car total", "8990")
            .example(
                "car add 2015 Škoda Octavia 'Dark Green' 007 7450.50 --location North\ncar list",
                "2015 Škoda Octavia, Dark Green (007): $7450.50\nTOTAL VALUE: $7450.50",
            )
            .run(self::add),
        car_flags::declare(set, &[])
            .example(
                "car add 1998 Ford Mustang Red 123ABC 8990; car set ABC --price 8500; car total",
                "8500",
            )
            .run(self::set),
        Command::new("car move", "Transfer a car to a location")
            .required::<CarName>("VIN")
            .required::<Location>("LOCATION")
            .example(
                "car add 1998 Ford Mustang Red 123ABC 8990; car move 123ABC North; car list | get \
                 location",
                "North",
            )
            .run(|oddlot, args| {
                let ((id, car), Location(location)) = (find(oddlot, args)?, args.get("LOCATION")?);
                oddlot.confirm(|_| {
                    format!("Moved {} to {}.", car.title(), text::visible(location.as_str()))
                });
                oddlot.workspace.ledger.put(Entry::car(id, Some(Car { location, ..car })));
                Ok(())
            }),
        Command::new("car remove", "Delete a car from the stock; only `car history` keeps it")
            .required::<CarName>("VIN")
            .example(
                "car add 1998 Ford Mustang Red 123ABC 8990; car remove 123ABC; car list",
                "TOTAL VALUE: $0",
            )
            .run(|oddlot, args| {
                let (id, car) = find(oddlot, args)?;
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
        .run(|oddlot, _| stock(oddlot, &[])),
        Command::new("car table", "Show the stock as a table, without columns that are empty")
            .example(
                "car add 1998 Ford Mustang Red 123ABC 8990; car table | select vin price | to csv",
                "vin,price\n123ABC,8990",
            )
            .columns(columns)
            .view(|rows, _, screen| render::lot::table(rows, screen))
            .run(|oddlot, _| stock(oddlot, &[])),
        Command::new("car find", "Show the cars in stock that match every word")
            .details(
                "A word may be any part of a year, make, model, color, VIN, price, stock number, \
                 location or imported column. Case and accents make no difference.",
            )
            .rest::<String>("WORD", 1)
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
            .run(|oddlot, args| stock(oddlot, &args.all("WORD")?)),
        Command::new("car show", "Show all that is known about one car")
            .required::<CarName>("VIN")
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
            .run(show),
        Command::new("car total", "The sum of the asking prices in stock")
            .example(
                "car add 1998 Ford Escort Blue 9ZZ 0.10; car add 1998 Ford Ka Red 8YY 0.20; car \
                 total",
                "0.30",
            )
            .run(|oddlot, _| {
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

fn add(oddlot: &mut Interpreter, args: &Args) -> Result<()> {
    let today = oddlot.today();
    let mut car = Car {
        year: Some(
            args.get::<Year>("YEAR")?
                .possible_on(today)
                .map_err(|error| args.blame("YEAR", error))?,
        ),
        make: args.get("MAKE")?,
        model: args.get("MODEL")?,
        color: args.get("COLOR")?,
        vin: Some(args.get("VIN")?),
        price: args.get::<Money>("PRICE")?.asked(),
        acquired: Some(today),
        ..Car::default()
    };
    car_flags::apply(&mut car, args)?;
    vet(oddlot, args, None, &car, "VIN")?;
    let id = oddlot.workspace.ledger.new_id();
    oddlot.confirm(|_| format!("Added {}.", render::lot::line(&car)));
    oddlot.workspace.ledger.put(Entry::car(id, Some(car)));
    Ok(())
}

fn set(oddlot: &mut Interpreter, args: &Args) -> Result<()> {
    if args.count() == 1 {
        return Err(Error::new("there is nothing to set").help("name a detail, as in --price 8500"));
    }
    let (id, mut car) = find(oddlot, args)?;
    car_flags::apply(&mut car, args)?;
    if let Some(year) = car.year.filter(|_| args.has("--year")) {
        year.possible_on(oddlot.today()).map_err(|error| args.blame("--year", error))?;
    }
    vet(oddlot, args, Some(id), &car, "--vin")?;
    oddlot.confirm(|_| format!("Changed {}.", render::lot::line(&car)));
    oddlot.workspace.ledger.put(Entry::car(id, Some(car)));
    Ok(())
}

/// Refuses a VIN or stock number that was just given and is in use, and warns of a doubtful VIN.
fn vet(
    oddlot: &mut Interpreter,
    args: &Args,
    id: Option<Id>,
    car: &Car,
    vin_param: &str,
) -> Result<()> {
    if let Some(vin) = car.vin.filter(|_| args.has(vin_param)) {
        let lot = oddlot.workspace.lot_with(vin.as_str())?;
        lot.check_vin_is_free(id, car).map_err(|error| args.blame(vin_param, error))?;
        if let Some(doubt) = vin.doubt(car.year) {
            oddlot.warn(format!("VIN {vin} {doubt}; check it for a slip"));
        }
    }
    if args.has("--stock") {
        let lot = oddlot.workspace.lot_with(car.stock.as_str())?;
        lot.check_stock_number(id, car).map_err(|error| args.blame("--stock", error))?;
    }
    Ok(())
}

/// The car in stock that the `VIN` argument stands for.
pub fn find(oddlot: &mut Interpreter, args: &Args) -> Result<(Id, Car)> {
    let CarName(word) = args.get("VIN")?;
    // A server is asked for all its cars only if the whole VIN or stock number finds none.
    let lot = oddlot.workspace.lot_with(&word)?;
    if lot.named(&word).is_empty() && lot.last_sale(&word).is_none() {
        oddlot.workspace.lot()?;
    }
    let lot = &oddlot.workspace.ledger.state().lot;
    lot.find(&word).map(|(id, car)| (id, car.clone())).map_err(|error| {
        let handles = lot.in_stock().filter_map(|(_, car)| car.handle());
        let guess = match error {
            LotError::NotFound(_) => text::did_you_mean(&word, handles)
                .or_else(|| Some("look for it with `car find` or `car list`".into())),
            LotError::Sold { .. } => {
                Some("to correct or cancel the sale, first `car unsell` it".into())
            }
            _ => None,
        };
        args.blame("VIN", error).maybe_help(guess)
    })
}

fn stock(oddlot: &mut Interpreter, words: &[String]) -> Result<Value> {
    let (today, words) =
        (oddlot.today(), words.iter().map(|word| text::searchable(word)).collect::<Vec<_>>());
    let lot = oddlot.workspace.lot()?;
    let columns = CarColumns::new(lot.in_stock().map(|(_, car)| car), today);
    Value::table(
        &columns.names(),
        lot.matching(&words).into_iter().map(|(_, car)| columns.cells(car)),
    )
}

fn show(oddlot: &mut Interpreter, args: &Args) -> Result<Value> {
    let (_, car) = find(oddlot, args)?;
    let columns = CarColumns::new([&car].into_iter(), oddlot.today());
    let own = columns.names().into_iter().map(ecow::EcoString::from).zip(columns.cells(&car));
    Value::record(
        own.chain(car.extra.iter().map(|(name, value)| (name.clone(), value.clone().into()))),
    )
}
