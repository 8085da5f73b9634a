//! Finding the car that an argument names, and checking the names that a car is given.

use crate::domain::Id;
use crate::domain::lot::{
    Among, Amount, Car, Day, EditOrigin, Field, Label, Lot, LotError, Vin, VinWarning, decode,
};
use crate::error::{Error, Result};
use crate::lang::value::Value;
use crate::session::parameters::{Located, Parameters, required};
use crate::session::{Argument, Completion, Session, spelling};
use crate::state::State;
use crate::{render, text};
use std::sync::Arc;

/// A VIN, a stock number, or the end of a VIN.
pub struct CarName(pub String);

impl Argument for CarName {
    const COMPLETION: Completion = Completion::Live(|state, _| {
        state.lot.in_stock().filter_map(|(_, car)| car.handle().map(String::from)).collect()
    });

    fn from_value(value: &Value) -> Result<Self> {
        Ok(Self(spelling(value)?.trim().into()))
    }
}

pub struct LocationName(pub Label);

impl Argument for LocationName {
    const COMPLETION: Completion =
        Completion::Live(|state, _| locations(state).map(String::from).collect());

    fn from_value(value: &Value) -> Result<Self> {
        Label::from_value(value).map(Self)
    }
}

/// The `CAR` parameter, whose value is passed to `find`.
pub fn named() -> impl Parameters<Values = Located<CarName>> {
    required::<CarName>("CAR").located()
}

pub fn find(oddlot: &mut Session, name: &Located<CarName>, among: Among) -> Result<(Id, Arc<Car>)> {
    let CarName(word) = &name.value;
    // Fetch every car from a server only if no car has `word` as its whole VIN or stock number.
    oddlot.workspace.state()?;
    if oddlot.workspace.is_partial()
        && oddlot.workspace.lot_with(word)?.named(word, Among::All).is_empty()
    {
        oddlot.workspace.lot()?;
    }
    let lot = &oddlot.workspace.ledger.state().lot;
    let (id, car) = match lot.find(word, among) {
        Ok((id, _)) => (id, lot.shared(id).cloned().unwrap_or_default()),
        Err(error) => {
            let advice = advice(&error, lot, among);
            return Err(name.blame(error).maybe_help(advice));
        }
    };
    oddlot.workspace.fetch_customers_of(&car)?;
    Ok((id, car))
}

fn advice(error: &LotError, lot: &Lot, among: Among) -> Option<String> {
    match error {
        LotError::NotFound(word) => {
            let cars = || lot.all().map(|(_, car)| car).filter(|car| among.includes(car));
            let words: Vec<_> = word.split_whitespace().map(text::searchable).collect();
            let matching = cars().filter(|car| !words.is_empty() && car.matches(&words));
            let titles: Vec<_> = matching.map(Car::title).collect();
            if !titles.is_empty() {
                let list = text::some_of(&titles, 8, "\n  ");
                return Some(format!(
                    "name a car by its stock number or VIN; these match:\n  {list}"
                ));
            }
            let guess = text::did_you_mean(word, cars().filter_map(Car::handle));
            Some(guess.unwrap_or("look for it with `car find` or `car list`".into()))
        }
        LotError::NotSold(_) => Some("look for it with `car sold`".into()),
        LotError::Sold { .. } => {
            Some("to correct the sale use `car amend`, and to cancel it `car unsell`".into())
        }
        _ => None,
    }
}

/// Records a change that the user made to one car.
pub fn put_car(oddlot: &mut Session, id: Id, car: Car) -> Result<()> {
    put_cars(oddlot, [(id, Some(car))], EditOrigin::Typed, REDATE)
}

/// The usual advice for a change that would fall in a closed month.
pub const REDATE: &str = "give it a later date with --on";

/// Records a change that the user made to some cars. The other cars that the lot's rules look at
/// are first fetched from a server. `if_closed` is the advice to give if the change falls in a
/// closed month.
pub fn put_cars(
    oddlot: &mut Session,
    cars: impl AsRef<[(Id, Option<Car>)]> + IntoIterator<Item = (Id, Option<Car>)>,
    origin: EditOrigin,
    if_closed: &str,
) -> Result<()> {
    if oddlot.workspace.is_partial() {
        for (id, car) in cars.as_ref() {
            let seen = oddlot.workspace.ledger.state().lot.get(*id);
            // Removing a trade-in by itself needs the sale that it came with. Only a search of
            // every car finds that sale.
            if car.is_none()
                && cars.as_ref().len() == 1
                && seen.is_some_and(|it| it.traded_for().is_some())
            {
                oddlot.workspace.lot()?;
            }
            let names =
                car.iter().flat_map(|car| [Field::Vin, Field::Stock].map(|it| it.text(car)));
            for name in names.filter(|name| !name.is_empty()) {
                oddlot.workspace.lot_with(&name)?;
            }
        }
    }
    oddlot.workspace.ledger.put_cars(cars, origin).map_err(|error| match error {
        LotError::Corrected(_) => {
            Error::from(error).help(format!("add `--posted {}`, or another day", oddlot.today()))
        }
        LotError::Closed(month) => {
            let reopen = format!("first use `car books {month} --reopen`");
            Error::from(error).help(if if_closed.is_empty() {
                reopen
            } else {
                format!("{if_closed}, or {reopen}")
            })
        }
        other => other.into(),
    })
}

/// Formats an amount in the lot's currency.
pub fn money(oddlot: &Session, amount: impl Into<Amount>) -> String {
    render::lot::money(amount, render::lot::currency(oddlot.workspace.ledger.state()))
}

/// A sentence that gives the day of an entry, starting with a space. It is empty if that day is
/// today.
pub fn dated(oddlot: &Session, on: Day) -> String {
    if on == oddlot.today() { String::new() } else { format!(" It is dated {on}.") }
}

/// Refuses a VIN that another car in stock has, and warns about a VIN that looks mistyped.
pub fn vet_vin(oddlot: &mut Session, id: Option<Id>, car: &Car) -> Result<()> {
    let Some(vin) = car.vin else { return Ok(()) };
    let lot = oddlot.workspace.lot_with(vin.as_str())?;
    if car.sale.is_none() {
        lot.check_vin_is_free(&vin, id.as_slice())?;
    }
    check_vin(oddlot, car);
    Ok(())
}

pub fn check_vin(oddlot: &mut Session, car: &Car) {
    let Some(vin) = car.vin else { return };
    // Old cars have short VINs, so a length is suspect only if it misses the standard by one.
    let is_near_miss = vin.as_str().len().abs_diff(Vin::STANDARD_LENGTH) == 1;
    let warning = if is_near_miss { vin.length_warning() } else { vin.warning(car.year) };
    if let Some(warning) = warning {
        warn_of_typo(oddlot, vin, warning);
    }
}

pub fn warn_of_typo(oddlot: &mut Session, vin: Vin, warning: VinWarning) {
    oddlot.warn(format!("VIN {vin} {warning}; check it for a typo"));
}

pub fn vet_make(oddlot: &mut Session, car: &Car) {
    if let Some((vin, typed)) = car.vin.zip(car.make.known())
        && let Some(make) = decode::contradicts(&vin, typed)
    {
        oddlot.warn(format!("VIN {vin} is that of a {make}, not a {}", text::visible(typed)));
    }
}

/// The stored spelling of a location, or `None` if the location is unknown.
pub fn known_location(oddlot: &mut Session, typed: &Label) -> Result<Option<Label>> {
    let find = |state: &State| {
        let name = typed.as_str();
        state.branches.spelling(name).or_else(|| state.lot.locations().spelling(name))?.parse().ok()
    };
    if let Some(known) = find(oddlot.workspace.state()?) {
        return Ok(Some(known));
    }
    oddlot.workspace.lot()?;
    Ok(find(oddlot.workspace.ledger.state()))
}

pub fn locations(state: &State) -> impl Iterator<Item = &str> {
    state.branches.all().chain(state.lot.locations().all())
}

/// Returns a known location in its stored spelling, or a new location as it was typed. A new
/// location that looks like a typo for a known location is refused.
pub fn vet_location(oddlot: &mut Session, location: &Label) -> Result<Label> {
    if location.known().is_none() {
        return Ok(Label::default());
    } else if let Some(known) = known_location(oddlot, location)? {
        return Ok(known);
    }
    let Some(likely) = similar_location(oddlot.workspace.ledger.state(), location) else {
        return Ok(location.clone());
    };
    let [new, likely] = [location.as_str(), likely].map(text::quoted);
    Err(Error::new(format!("there is no location {new}; did you mean {likely}?"))
        .help("if it is a new one, first make it with `dealer set --location NAME`"))
}

/// The known location for which `new` may be a typo.
pub fn similar_location<'a>(state: &'a State, new: &Label) -> Option<&'a str> {
    let typed = new.known()?;
    state.branches.near_miss(typed).or_else(|| state.lot.locations().near_miss(typed))
}

/// The advice for a correction that would change a closed month.
pub const POST_LATER: &str =
    "add --posted with a later day, on which the books will show the difference";

/// The flags for whichever of the year, make and model the car still lacks.
pub fn lacking(car: &Car) -> Vec<&'static str> {
    let fields = [Field::Year, Field::Make, Field::Model].into_iter();
    fields.filter(|field| field.get(car).is_none()).map(Field::flag).collect()
}
