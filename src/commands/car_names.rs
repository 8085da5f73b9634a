//! Finding the car that an argument names, and checking the names that a car is given.

use super::types::CarName;
use crate::error::Result;
use crate::lot::{Among, Car, Label, LotError, Vin, decode};
use crate::record::Id;
use crate::session::Session;
use crate::session::parameters::{Located, Parameters, required};
use crate::text;

/// The parameter for `find`.
pub fn named() -> impl Parameters<Values = Located<CarName>> {
    required::<CarName>("CAR").located()
}

pub fn find(oddlot: &mut Session, name: &Located<CarName>, among: Among) -> Result<(Id, Car)> {
    let CarName(word) = &name.value;
    // A server is asked for all its cars only if the whole VIN or stock number finds none.
    if oddlot.workspace.lot_with(word)?.named(word, Among::All).is_empty() {
        oddlot.workspace.lot()?;
    }
    let lot = &oddlot.workspace.ledger.state().lot;
    let (id, car) = lot.find(word, among).map(|(id, car)| (id, car.clone())).map_err(|error| {
        let handles =
            lot.all().filter(|(_, car)| among.includes(car)).filter_map(|(_, car)| car.handle());
        let guess = match error {
            LotError::NotFound(_) => text::did_you_mean(word, handles)
                .or_else(|| Some("look for it with `car find` or `car list`".into())),
            LotError::NotSold(_) => Some("look for it with `car sold`".into()),
            LotError::Sold { .. } => {
                Some("to correct the sale use `car amend`, and to cancel it `car unsell`".into())
            }
            _ => None,
        };
        name.blame(error).maybe_help(guess)
    })?;
    // A change to a trade-in may have to be merged with one to its deal.
    if let Some(sold) = car.traded_for() {
        oddlot.workspace.lot_with(sold)?;
    }
    Ok((id, car))
}

/// Refuses a VIN that another car in stock has, and warns of one that looks mistyped.
pub fn vet_vin(oddlot: &mut Session, id: Option<Id>, car: &Car) -> Result<()> {
    let Some(vin) = car.vin else { return Ok(()) };
    oddlot.workspace.lot_with(vin.as_str())?.check_vin_is_free(id, car)?;
    if let Some(doubt) = vin.doubt(car.year) {
        oddlot.warn(format!("VIN {vin} {doubt}; check it for a slip"));
    } else if vin.as_str().len().abs_diff(Vin::STANDARD_LENGTH) == 1 {
        let length = vin.as_str().len();
        oddlot.warn(format!("VIN {vin} has {length} characters, not 17; check it for a slip"));
    }
    Ok(())
}

pub fn vet_make(oddlot: &mut Session, car: &Car) {
    if let Some((vin, typed)) = car.vin.zip(car.make.known())
        && let Some(make) = decode::contradicts(&vin, typed)
    {
        oddlot.warn(format!("VIN {vin} is that of a {make}, not a {}", text::visible(typed)));
    }
}

pub fn vet_stock(oddlot: &mut Session, id: Option<Id>, car: &Car) -> Result<()> {
    Ok(oddlot.workspace.lot_with(car.stock.as_str())?.check_stock_number(id, car)?)
}

/// Warns of a new location that looks like a slip for a known one.
pub fn vet_location(oddlot: &mut Session, location: &Label) {
    let Some(typed) = location.known().map(text::fold) else { return };
    let state = oddlot.workspace.ledger.state();
    let known = || {
        let with_settings = state.dealers.values().filter_map(|dealer| dealer.location.known());
        state.lot.locations().chain(with_settings)
    };
    // `South` is no slip for `North`, nor `Lot 2` for `Lot 1`, nor `Lot B` for `Lot A`.
    let stem = |name: &str| {
        let name = name.trim_end_matches(|c: char| c.is_ascii_digit());
        name.rsplit_once(' ')
            .filter(|(_, last)| last.len() <= 1)
            .map_or(name, |(stem, _)| stem)
            .to_owned()
    };
    let is_close = |other: &&str| {
        let other = text::fold(other);
        let allowed = typed.len().min(other.len()).min(100) / 4;
        let is_part = |long: &str, short: &str| short.len() >= 3 && long.starts_with(short);
        stem(&typed) != stem(&other)
            && typed.len().max(other.len()) <= 100
            && (strsim::osa_distance(&typed, &other) <= allowed.min(2)
                || is_part(&typed, &other)
                || is_part(&other, &typed))
    };
    let is_new = !known().any(|other| text::fold(other) == typed);
    let likely = known().filter(|_| is_new).find(is_close).map(text::quoted);
    if let Some(likely) = likely {
        let new = text::quoted(location.as_str());
        oddlot.warn(format!("{new} is a new location; did you mean {likely}?"));
    }
}
