//! Finding the car that an argument names, and checking the names that a car is given.

use crate::domain::Id;
use crate::domain::lot::{Among, Car, CarOperation, Label, Lot, LotError, Vin, VinWarning, decode};
use crate::error::{Error, Result};
use crate::lang::value::Value;
use crate::session::parameters::{Located, Parameters, required};
use crate::session::{Argument, Completion, Session, spelling};
use crate::state::State;
use crate::text;
use std::rc::Rc;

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

/// The parameter for `find`.
pub fn named() -> impl Parameters<Values = Located<CarName>> {
    required::<CarName>("CAR").located()
}

pub fn find(oddlot: &mut Session, name: &Located<CarName>, among: Among) -> Result<(Id, Rc<Car>)> {
    let CarName(word) = &name.value;
    // A server is asked for all its cars only if the whole VIN or stock number finds none.
    if oddlot.workspace.lot_with(word)?.named(word, Among::All).is_empty() {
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
    // Overruling the removal of a trade-in brings back its deal.
    if let Some(sold) = car.traded_for() {
        oddlot.workspace.lot_with(sold)?;
    }
    Ok((id, car))
}

fn advice(error: &LotError, lot: &Lot, among: Among) -> Option<String> {
    match error {
        LotError::NotFound(word) => {
            let cars = lot.all().map(|(_, car)| car).filter(|car| among.includes(car));
            let guess = text::did_you_mean(word, cars.filter_map(Car::handle));
            Some(guess.unwrap_or("look for it with `car find` or `car list`".into()))
        }
        LotError::NotSold(_) => Some("look for it with `car sold`".into()),
        LotError::Sold { .. } => {
            Some("to correct the sale use `car amend`, and to cancel it `car unsell`".into())
        }
        _ => None,
    }
}

/// Performs a change that was typed. A server is first asked for the cars that its rules look at.
pub fn perform(oddlot: &mut Session, operation: CarOperation) -> Result<()> {
    for name in operation.names(&oddlot.workspace.ledger.state().lot) {
        oddlot.workspace.lot_with(&name)?;
    }
    if operation.needs_whole_lot() {
        oddlot.workspace.lot()?;
    }
    oddlot.workspace.ledger.perform(operation)
}

/// Refuses a VIN that another car in stock has, and warns of one that looks mistyped.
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
    // Old cars have short VINs, so only a near miss of the standard length is suspect.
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

/// A location as it is spelt, if it is known.
pub fn known_location(oddlot: &mut Session, typed: &Label) -> Result<Option<Label>> {
    let find = |state: &State| {
        locations(state).find(|it| text::same_name(it, typed.as_str()))?.parse().ok()
    };
    if let Some(known) = find(oddlot.workspace.state()?) {
        return Ok(Some(known));
    }
    oddlot.workspace.lot()?;
    Ok(find(oddlot.workspace.ledger.state()))
}

pub fn locations(state: &State) -> impl Iterator<Item = &str> {
    let with_settings = state.dealers.values().filter_map(|dealer| dealer.location.known());
    with_settings.chain(state.lot.locations())
}

/// The location that is meant. A new one that looks like a typo for a known one is refused.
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

/// The known location that a new one may be a typo for.
pub fn similar_location<'a>(state: &'a State, new: &Label) -> Option<&'a str> {
    let typed = text::fold(new.known()?);
    locations(state).find(|known| is_typo(&typed, &text::fold(known)))
}

/// `South` is no typo for `North`, nor `Lot 2` for `Lot 1`, nor `Lot B` for `Lot A`.
fn is_typo(typed: &str, known: &str) -> bool {
    // Comparing takes time for every pair of characters.
    const LONGEST: usize = 100;
    if stem(typed) == stem(known) || typed.len().max(known.len()) > LONGEST {
        return false;
    }
    let most = match typed.chars().count().min(known.chars().count()) {
        ..3 => 0,
        3..12 => 1,
        _ => 2,
    };
    strsim::osa_distance(typed, known) <= most
}

/// A location without the number or letter at its end.
fn stem(location: &str) -> &str {
    let location = location.trim_end_matches(|c: char| c.is_ascii_digit());
    match location.rsplit_once(' ') {
        Some((stem, last)) if last.len() <= 1 => stem,
        _ => location,
    }
}
