//! The commands that add, buy, change, move and remove cars.

use super::deals::revalue;
use super::flags::FIELD_FLAGS;
use super::flags::{Edits, edits};
use super::names::{
    CarName, LocationName, POST_LATER, REDATE, find, lacking, money, named, put_car, put_cars,
    vet_location, vet_make, vet_vin,
};
use crate::commands::types::{DayArgument, date};
use crate::domain::Id;
use crate::domain::lot::{Among, Car, EditOrigin, Field, Label, Money, Transfer, Vin, Year};
use crate::error::{Error, Result};
use crate::session::parameters::{Located, Parameters, flag, required};
use crate::session::{Command, Session};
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
            .details("A price of 0 means that the car has no price yet.")
            .explains(FIELD_FLAGS)
            .explains(&[("--acquired", "The day on which the car came; by default today")])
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
                edits.apply(oddlot, &mut car)?;
                vet_vin(oddlot, None, &car).map_err(|error| vin.blame(error))?;
                vet_make(oddlot, &car);
                vet(oddlot, None, &car, &edits)?;
                let currency = render::lot::currency(oddlot.workspace.ledger.state());
                oddlot.confirm(|_| format!("Added {}.", render::lot::line(&car, currency)));
                put_in_stock(oddlot, car, edits.given(Field::Acquired).is_some(), &edits)
            }),
        Command::new("car buy", "Put a car in stock by its VIN, with the next stock number")
            .details(
                "The VIN gives the year, make and model; where it does not, give them as flags. \
                 The stock number follows on from the highest that any car has had.",
            )
            .explains(FIELD_FLAGS)
            .explains(&[
                ("--from", "Who sold the car to you"),
                ("--on", "The day of the purchase; by default today"),
                ("--stock", "A stock number of your own, in place of the next one"),
                ("--acquired", "The same as --on"),
            ])
            .example(
                "car buy JTDJTUD38CD514425 5100 --price 7400 --from 'City Auction'\ncar list | \
                 select year make model stock | to csv",
                "year,make,model,stock\n2012,Toyota,Yaris,1001",
            )
            .takes((
                required::<Vin>("VIN").located(),
                required::<Money>("COST"),
                flag::<Label>("--from", "SELLER"),
                date("--on"),
                edits(&[Field::Vin, Field::Cost]),
            ))
            .run(|oddlot, (vin, cost, seller, on, edits)| {
                let is_dated = on.is_some() || edits.given(Field::Acquired).is_some();
                let on = on.day_or_today(oddlot)?;
                let lot = oddlot.workspace.lot_with(vin.as_str())?;
                let mut car = lot.bought(*vin, cost, on, seller.unwrap_or_default());
                buy(oddlot, &mut car, vin.place(), &edits)?;
                put_in_stock(oddlot, car, is_dated, &edits)
            }),
        Command::new("car set", "Change details of a car, in stock or sold")
            .details(
                "CAR is a VIN, a stock number, or the last three or more characters of a VIN. The \
                 value \"\" clears a detail.",
            )
            .explains(FIELD_FLAGS)
            .explains(&[
                ("--location", "Correct where the car has been since its last move"),
                ("--posted", "Book a change to a closed month's cost on this day"),
            ])
            .example(
                "car add 1998 Ford Mustang Red 123ABC 8990; car set ABC --price 8500; car total",
                "8500",
            )
            .takes((named(), edits(&[]), date("--posted")))
            .run(|oddlot, (name, edits, posted)| set(oddlot, &name, &edits, &posted)),
        Command::new("car move", "Transfer a car to a location, today or --on a date")
            .details(
                "To correct where the car has been since its last move, use `car set --location`.",
            )
            .explains(&[(
                "--on",
                "The day of the move; by default today. For a car that is there already, it \
                     corrects the day of the last move",
            )])
            .example(
                "car add 1998 Ford Mustang Red 123ABC 8990; car move 123ABC North; car list | get \
                 location",
                "North",
            )
            .takes((named(), required::<LocationName>("LOCATION").located(), date("--on")))
            .run(|oddlot, (name, location, on)| transfer(oddlot, &name, &location, &on)),
        Command::new("car remove", "Delete a car from the stock; only `car history` keeps it")
            .example(
                "car add 1998 Ford Mustang Red 123ABC 8990; car remove 123ABC; car list",
                "TOTAL VALUE: $0",
            )
            .takes(named())
            .run(|oddlot, name| {
                let (id, car) = find(oddlot, &name, Among::Stock)?;
                let advice = car
                    .traded_for()
                    .map(|_| "use `car unsell`, or `car amend` with another --trade".into());
                let removal = put_cars(
                    oddlot,
                    [(id, None)],
                    EditOrigin::Typed,
                    "to write it off, sell it for 0",
                );
                removal.map_err(|it| name.blame(it).maybe_help(advice))?;
                let accounts = oddlot.workspace.ledger.state().lot.accounts(&car);
                accounts.check_can_be_deleted().map_err(|error| name.blame(error))?;
                if let Some(hold) = car.hold() {
                    oddlot.warn(format!("it was held for {}", hold.describe()));
                }
                if !car.expenses().is_empty() {
                    let spent = money(oddlot, car.spent());
                    oddlot.warn(format!("its expenses of {spent} leave the books with it"));
                }
                oddlot.confirm(|_| format!("Removed {}.", car.title()));
                Ok(())
            }),
    ]
}

fn put_in_stock(oddlot: &mut Session, car: Car, is_dated: bool, edits: &Edits) -> Result<()> {
    let origin = if is_dated { EditOrigin::Typed } else { EditOrigin::Undated };
    let id = oddlot.workspace.ledger.new_id();
    let if_closed =
        if edits.given(Field::Acquired).is_some() { "give it a later --acquired" } else { REDATE };
    put_cars(oddlot, [(id, Some(car))], origin, if_closed)
        .map_err(|error| edits.blame(Field::Stock, error))
}

fn transfer(
    oddlot: &mut Session,
    name: &Located<CarName>,
    typed: &Located<LocationName>,
    date: &Located<Option<DayArgument>>,
) -> Result<()> {
    let (id, old) = find(oddlot, name, Among::Stock)?;
    let location = vet_location(oddlot, &typed.0).map_err(|error| typed.blame(error))?;
    let on = date.day_or_today(oddlot)?;
    let is_there = text::same_name(old.location.as_str(), location.as_str());
    let redated = old.moves().last().filter(|_| is_there && date.is_given());
    let moved = old.moves().iter().filter(|it| Some(*it) != redated).map(|it| it.on).max();
    let cancellations = old.cancellations().iter();
    let cancelled = cancellations.filter(|it| redated.is_none_or(|last| it.id < last.id));
    let arrived = old.acquired.max(moved).max(cancelled.map(|it| it.on).max());
    if let Some(arrived) = arrived.filter(|&arrived| date.is_given() && on < arrived) {
        let error =
            Error::new(format!("it cannot move on {on}, as it came to where it is on {arrived}"));
        return Err(date.blame(error));
    } else if on > oddlot.today() {
        oddlot.warn(format!("the move on {on} is in the future"));
    }
    oddlot.confirm(|_| format!("Moved {} to {}.", old.title(), text::visible(location.as_str())));
    let mut car = Car::clone(&old);
    // Giving a new car its first location is not a move. The car has been there all along.
    let is_new = car.location.known().is_none() && car.acquired >= Some(on) && !car.has_dealings();
    if let Some(last) = redated {
        car.change_papers(|papers| papers.moves.put(Transfer { on, ..last.clone() }));
    } else if !is_new && !is_there {
        car.leave(on, &mut oddlot.workspace.ledger.ids);
    }
    put_car(oddlot, id, Car { location, ..car })
}

/// Completes and checks a car that is being bought.
fn buy(oddlot: &mut Session, car: &mut Car, vin: Located<()>, edits: &Edits) -> Result<()> {
    edits.apply(oddlot, car)?;
    vet_vin(oddlot, None, car).map_err(|error| vin.blame(error))?;
    let flags = lacking(car);
    if !flags.is_empty() {
        let names: Vec<_> = flags.iter().map(|flag| flag.trim_start_matches('-')).collect();
        let error = Error::new(format!("this VIN does not tell the car's {}", names.join(", ")));
        return Err(vin.blame(error).help(format!("check the VIN, or add {}", flags.join(", "))));
    }
    if car.stock.known().is_none() {
        car.number(oddlot.workspace.lot_with_highest()?.highest_stock_number().next());
    }
    vet(oddlot, None, car, edits)?;
    if let Some(day) = car.acquired.filter(|&day| day > oddlot.today()) {
        oddlot.warn(format!("the purchase on {day} is in the future"));
    }
    oddlot.confirm(|oddlot| {
        let cost = money(oddlot, car.cost);
        format!(
            "Bought {} for {cost}; stock number {}.",
            car.title(),
            text::visible(car.stock.as_str())
        )
    });
    Ok(())
}

fn set(
    oddlot: &mut Session,
    name: &Located<CarName>,
    edits: &Edits,
    posted: &Located<Option<DayArgument>>,
) -> Result<()> {
    if posted.is_given() && edits.given(Field::Cost).is_none() {
        return Err(
            posted.blame(Error::new("--posted is about a new cost").help("give that with --cost"))
        );
    } else if edits.is_empty() {
        return Err(Error::new("there is nothing to set").help("name a detail, as in --price 8500"));
    }
    let (id, old) = find(oddlot, name, Among::All)?;
    let mut car = Car::clone(&old);
    edits.apply(oddlot, &mut car)?;
    vet(oddlot, Some(id), &car, edits)?;
    if car.sale.is_some() && edits.given(Field::Price).is_some() {
        oddlot.warn("it is sold, and this is its asking price; `car amend` corrects the sale");
    }
    oddlot.confirm(|_| match old.changes_to(&car).as_str() {
        "" => format!("{} was that way already.", old.title()),
        changes => format!("Changed {}: {changes}.", old.title()),
    });
    let posted = posted.day(oddlot)?;
    if let Some((on, acquired)) = posted.zip(car.acquired).filter(|(on, acquired)| on < acquired) {
        return Err(Error::new(format!(
            "a cost cannot be posted on {on}, before the car was acquired on {acquired}"
        )));
    }
    let cost = std::mem::replace(&mut car.cost, old.cost);
    let is_revalued = cost != old.cost && old.traded_for().is_some();
    if !is_revalued {
        car.recost(cost, posted, &mut oddlot.workspace.ledger.ids);
    }
    let if_closed = if cost == old.cost { "" } else { POST_LATER };
    put_cars(oddlot, [(id, Some(car))], EditOrigin::Typed, if_closed)
        .map_err(|it| edits.blame(Field::Stock, it))?;
    if is_revalued { revalue(oddlot, id, cost, posted) } else { Ok(()) }
}

/// Checks the year, the VIN and the make, where flags have set them.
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
    Ok(())
}
