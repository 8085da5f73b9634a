//! Adding, buying, changing and removing cars.

use super::flags::{Edits, edits};
use super::names::{
    CarName, LocationName, find, named, vet_location, vet_make, vet_stock, vet_vin,
};
use crate::domain::lot::{Among, Car, Day, Field, Label, Money, Vin, Year, decode};
use crate::error::{Error, Result};
use crate::record::{Fields, Id};
use crate::session::parameters::{Located, Parameters, flag, required};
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
                let mut car = Car {
                    year: Some(year.possible_on(today).map_err(|error| year.blame(error))?),
                    make,
                    model,
                    color,
                    vin: Some(*vin),
                    price: price.asked(),
                    acquired: Some(today),
                    ..Car::default()
                };
                edits.apply(&mut car);
                vet_vin(oddlot, None, &car).map_err(|error| vin.blame(error))?;
                vet_make(oddlot, &car);
                vet(oddlot, None, &car, &edits)?;
                oddlot.confirm(|_| format!("Added {}.", render::lot::line(&car)));
                put_in_stock(oddlot, car);
                Ok(())
            }),
        Command::new("car buy", "Put a car in stock by its VIN, with the next stock number")
            .details(
                "The VIN gives the year, make and model; where it does not, give them as flags. \
                 The number follows on from the highest that any car has.",
            )
            .example(
                "car buy JTDJTUD38CD514425 5100 --price 7400 --from 'City Auction'\ncar list | \
                 select year make model stock | to csv",
                "year,make,model,stock\n2012,Toyota,Yaris,1001",
            )
            .takes((
                required::<Vin>("VIN").located(),
                required::<Money>("COST"),
                flag::<Label>("--from", "SELLER"),
                flag::<Day>("--on", "DATE"),
                edits(&[Field::Vin, Field::Cost]),
            ))
            .run(|oddlot, (vin, cost, seller, on, edits)| {
                let on = on.unwrap_or_else(|| oddlot.today());
                let car = arrival(*vin, cost, on, seller.unwrap_or_default());
                buy(oddlot, car, vin.place(), &edits)
            }),
        Command::new("car set", "Change details of a car, in stock or sold")
            .details(
                "CAR is a VIN, a stock number, or the last three or more characters of a VIN. \"\" \
                 clears a detail. --detail sets an imported or new column, such as Trim=LE.",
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
            .takes((named(), required::<LocationName>("LOCATION")))
            .run(|oddlot, (name, LocationName(location))| {
                let (id, car) = find(oddlot, &name, Among::Stock)?;
                vet_location(oddlot, &location);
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
                let (id, car) = find(oddlot, &name, Among::Stock)?;
                if let Some(hold) = car.hold() {
                    oddlot.warn(format!("it was held for {}", hold.describe()));
                }
                if !car.expenses().is_empty() {
                    let spent = render::lot::dollars(car.spent().decimal());
                    oddlot.warn(format!("its expenses of {spent} leave the books with it"));
                }
                oddlot.confirm(|_| format!("Removed {}.", car.title()));
                oddlot.workspace.ledger.put(Entry::car(id, None));
                Ok(())
            }),
    ]
}

/// A car that was just bought, with what its VIN tells.
pub fn arrival(vin: Vin, cost: Money, on: Day, seller: Label) -> Car {
    let decode::Decoded { year, make, model } = decode::decode(&vin);
    let mut car = Car {
        year,
        make,
        model,
        vin: Some(vin),
        cost: Some(cost),
        acquired: Some(on),
        ..Car::default()
    };
    car.change_papers(|papers| papers.seller = seller);
    car
}

/// The flags for what a bought car's VIN has left unknown.
pub fn lacking(car: &Car) -> Vec<&'static str> {
    let fields = [Field::Year, Field::Make, Field::Model].into_iter();
    fields.filter(|field| field.get(car).is_none()).map(Field::flag).collect()
}

pub fn give_stock_number(oddlot: &mut Session, car: &mut Car) -> Result<()> {
    car.number(oddlot.workspace.lot()?.highest_stock_number().advance());
    Ok(())
}

pub fn put_in_stock(oddlot: &mut Session, car: Car) -> Id {
    let id = oddlot.workspace.ledger.new_id();
    oddlot.workspace.ledger.put(Entry::car(id, Some(car)));
    id
}

fn buy(oddlot: &mut Session, mut car: Car, vin: Located<()>, edits: &Edits) -> Result<()> {
    edits.apply(&mut car);
    vet_vin(oddlot, None, &car).map_err(|error| vin.blame(error))?;
    let flags = lacking(&car);
    if !flags.is_empty() {
        let names: Vec<_> = flags.iter().map(|flag| flag.trim_start_matches('-')).collect();
        let error = Error::new(format!("this VIN does not tell the car's {}", names.join(", ")));
        return Err(vin.blame(error).help(format!("check the VIN, or add {}", flags.join(", "))));
    }
    if car.stock.known().is_none() {
        give_stock_number(oddlot, &mut car)?;
    }
    vet(oddlot, None, &car, edits)?;
    if let Some(day) = car.acquired.filter(|&day| day > oddlot.today()) {
        oddlot.warn(format!("the purchase on {day} is in the future"));
    }
    oddlot.confirm(|_| {
        let cost = Field::Cost.text(&car);
        format!(
            "Bought {} for ${cost}; stock number {}.",
            car.title(),
            text::visible(car.stock.as_str())
        )
    });
    put_in_stock(oddlot, car);
    Ok(())
}

fn set(oddlot: &mut Session, name: &Located<CarName>, edits: &Edits) -> Result<()> {
    if edits.is_empty() {
        return Err(Error::new("there is nothing to set").help("name a detail, as in --price 8500"));
    }
    let (id, old) = find(oddlot, name, Among::All)?;
    let mut car = old.clone();
    edits.apply(&mut car);
    vet(oddlot, Some(id), &car, edits)?;
    if car.sale.is_some() && edits.given(Field::Price).is_some() {
        oddlot.warn("it is sold, and this is its asking price; `car amend` corrects the sale");
    }
    oddlot.confirm(|_| match old.changes_to(&car).as_str() {
        "" => format!("{} was that way already.", old.title()),
        changes => format!("Changed {}: {changes}.", old.title()),
    });
    oddlot.workspace.ledger.put(Entry::car(id, Some(car)));
    Ok(())
}

/// Checks what the flags have given the car.
fn vet(oddlot: &mut Session, id: Option<Id>, car: &Car, edits: &Edits) -> Result<()> {
    if let Some((year, given)) = car.year.zip(edits.given(Field::Year)) {
        year.possible_on(oddlot.today()).map_err(|error| given.blame(error))?;
    }
    if let Some(given) = edits.given(Field::Vin) {
        vet_vin(oddlot, id, car).map_err(|error| given.blame(error))?;
    }
    if edits.given(Field::Vin).or(edits.given(Field::Make)).is_some() {
        vet_make(oddlot, car);
    }
    if let Some(given) = edits.given(Field::Stock) {
        vet_stock(oddlot, id, car).map_err(|error| given.blame(error))?;
    }
    if edits.given(Field::Location).is_some() {
        vet_location(oddlot, &car.location);
    }
    Ok(())
}
