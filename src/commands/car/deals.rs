//! Quoting, selling, and correcting or cancelling a sale. A trade-in comes and goes with its deal.

use super::changes::lacking;
use super::names::{CarName, doubt_vin, find, named, perform};
use super::offer::{Offer, offer};
use super::upkeep::warn_of_deposit;
use crate::domain::lot::{Among, Car, CarChange, LotError, Money, Origin, Sale, Sold};
use crate::domain::{Facts, Id};
use crate::error::{Error, Result};
use crate::export::rows;
use crate::render::{self, lot::dollars};
use crate::session::parameters::{Located, flag, required};
use crate::session::{Command, Session};
use crate::text;
use std::rc::Rc;

pub fn commands() -> Vec<Command> {
    vec![
        Command::new("car sell", "Record a sale, today or --on a date")
            .details(
                "The car leaves the stock and stays in `car sold`; if it comes back, add it again. \
                 The tax and the `doc` fee are those of `dealer set` unless you give them. A \
                 trade-in is put in stock at its allowance; --payoff is what is still owed on it.",
            )
            .example(
                "car add 1998 Ford Ka Red 8YY 900 --cost 500; car sell 8YY 850; car sold | get \
                 gross",
                "350",
            )
            .takes((named(), required::<Money>("PRICE"), offer()))
            .run(|oddlot, (name, price, offer)| sell(oddlot, &name, price, &offer)),
        Command::new("car quote", "Work out a deal without selling")
            .details(
                "Tax is the rate on the price less the allowance, to the cent; see `dealer set`. \
                 `total` is price, fees and tax; `paid` is the deposit and --down; `due` is the \
                 total less the allowance, plus the payoff, less what is paid.",
            )
            .example(
                "car add 1998 Ford Ka Red 8YY 900\n(car quote 8YY 850 --tax-rate 6.25 --fee \
                 title=20 --down 100).due",
                "823.13",
            )
            .view(|deal, _, _| render::known_fields(deal))
            .takes((named(), required::<Money>("PRICE"), offer()))
            .run(|oddlot, (name, price, offer)| {
                let (_, car) = find(oddlot, &name, Among::Stock)?;
                let sale = quote(oddlot, &car, price, &offer)?;
                rows::deal(&car, &sale)
            }),
        Command::new("car deal", "Show the terms of a car's latest sale: its buyer, tax and the rest")
            .example(
                "car add 1998 Ford Ka Red 8YY 900; car sell 8YY 850 --tax 50; (car deal 8YY).total",
                "900",
            )
            .view(|deal, _, _| render::known_fields(deal))
            .takes(named())
            .run(|oddlot, name| {
                let (_, car, sold) = find_sale(oddlot, &name)?;
                rows::deal(&car, &sold.sale)
            }),
        Command::new("car amend", "Correct a car's latest sale in place")
            .details(
                "What you leave out stays as it was, the date and the tax rate too, and \"\" clears \
                 it. A fee of 0 is removed. The trade-in's cost and date follow the deal's.",
            )
            .example(
                "car add 1998 Ford Ka Red 8YY 900; car sell 8YY 85 --tax-rate 10\ncar amend 8YY \
                 --price 850; (car deal 8YY).total",
                "935",
            )
            .takes((named(), flag::<Money>("--price", "P"), offer()))
            .run(|oddlot, (name, price, offer)| amend(oddlot, &name, price, &offer)),
        Command::new("car unsell", "Cancel a car's latest sale, and put it back in stock as it was")
            .details("Its trade-in leaves the stock, so that must not be sold, held or worked on.")
            .example(
                "car add 1998 Ford Ka Red 8YY 900; car sell 8YY 85; car unsell 8YY; car total",
                "900",
            )
            .takes(named())
            .run(unsell),
    ]
}

/// A sold car, with its sale and its trade-in.
pub fn find_sale(oddlot: &mut Session, name: &Located<CarName>) -> Result<(Id, Rc<Car>, Sold)> {
    let (id, car) = find(oddlot, name, Among::Sold)?;
    if let Some((trade, vin)) = car.sale.as_ref().and_then(|sale| sale.trade_id.zip(sale.trade_vin))
        && oddlot.workspace.lot_with(vin.as_str())?.get(trade).is_none()
    {
        // Its VIN may have been corrected since.
        oddlot.workspace.lot()?;
    }
    let sold = oddlot.workspace.ledger.state().lot.sale_of(&car);
    Ok((id, car, sold.ok_or_else(|| name.blame(Error::new("it is not sold")))?))
}

/// The sale that an offer would make. A hold does not forbid talking to others.
pub fn quote(oddlot: &mut Session, car: &Car, price: Money, offer: &Offer) -> Result<Sale> {
    let sale = offer.sale(oddlot, car, price)?;
    if let Err(held) = car.check_hold(sale.buyer.as_str(), sale.on.max(oddlot.today())) {
        oddlot.warn(held);
    }
    Ok(sale)
}

fn sell(oddlot: &mut Session, name: &Located<CarName>, price: Money, offer: &Offer) -> Result<()> {
    let (id, car) = find(oddlot, name, Among::Stock)?;
    let sale = offer.sale(oddlot, &car, price)?;
    let today = oddlot.today();
    if sale.trade_vin.is_some() {
        oddlot.workspace.lot_with_highest()?;
    }
    let (state, ids) = oddlot.workspace.ledger.state_and_ids();
    let change = state.lot.sell(&car, sale.clone(), today, ids).map_err(|error| match error {
        LotError::Held { .. } => name
            .blame(error)
            .help("if it goes to them, name them with --buyer; else first `car release` it"),
        _ => offer.blame_trade(error),
    })?;
    if let Some(hold) = car.hold().filter(|hold| !hold.is_for(sale.buyer.as_str())) {
        warn_of_deposit(oddlot, hold);
    }
    vet_date(oddlot, &car, &sale);
    oddlot.confirm(|_| describe_sale(&car, &sale));
    drop(car);
    change_sale(oddlot, id, change).map_err(|error| offer.blame_trade(error))
}

fn describe_sale(car: &Car, sale: &Sale) -> String {
    let mut words = format!("Sold {} for ${}", car.title(), sale.price);
    if let Some(buyer) = sale.buyer.known() {
        words += &format!(" to {}", text::visible(buyer));
    }
    let due = sale.deal().due;
    if due != sale.price.into() {
        words += &format!("; {} is due", dollars(due.decimal()));
    }
    if let Some(gross) = car.gross_at(sale.price) {
        words += &format!("; gross {}", dollars(gross.decimal()));
    }
    words + "."
}

fn vet_date(oddlot: &mut Session, car: &Car, sale: &Sale) {
    let on = sale.on;
    if on > oddlot.today() {
        oddlot.warn(format!("the sale on {on} is in the future"));
    }
    if let Some(acquired) = car.acquired.filter(|&acquired| acquired > on) {
        oddlot.warn(format!(
            "the sale on {on} is before the car was acquired on {acquired}, so its days on the lot \
             are unknown"
        ));
    }
}

/// Performs it, and tells of the trade-ins that go and come.
fn change_sale(oddlot: &mut Session, id: Id, change: CarChange) -> Result<()> {
    perform(oddlot, change.clone().to(id, Origin::Typed))?;
    let CarChange::Sale(deal) = change else { return Ok(()) };
    if let Some((_, car)) = deal.leaving() {
        oddlot.confirm(|_| format!("The trade-in, {}, has left the stock.", car.title()));
    }
    if let Some((_, car)) = deal.coming() {
        doubt_vin(oddlot, car);
        let flags = lacking(car).join(", ");
        if !flags.is_empty() {
            let vin = car.handle().unwrap_or_default();
            oddlot.warn(format!(
                "the trade-in's VIN does not tell all; use `car set {vin}` with {flags}"
            ));
        }
        oddlot.confirm(|_| format!("Took {} in trade; stock number {}.", car.title(), car.stock));
    }
    Ok(())
}

fn amend(
    oddlot: &mut Session,
    name: &Located<CarName>,
    price: Option<Money>,
    offer: &Offer,
) -> Result<()> {
    let (id, car, Sold { sale: old, .. }) = find_sale(oddlot, name)?;
    let mut sale = Sale { price: price.unwrap_or(old.price), ..old.clone() };
    offer.amend(&mut sale)?;
    if sale.on != old.on {
        vet_date(oddlot, &car, &sale);
    }
    oddlot.confirm(|_| match Facts::of(&old).changes_to(Facts::of(&sale)).as_str() {
        "" => format!("The sale of {} was that way already.", car.title()),
        changes => format!("Amended the sale of {}: {changes}.", car.title()),
    });
    if sale.trade_vin.is_some() {
        oddlot.workspace.lot_with_highest()?;
    }
    let (state, ids) = oddlot.workspace.ledger.state_and_ids();
    let change = state.lot.amend(&car, sale, ids).map_err(|error| offer.blame_trade(error))?;
    change_sale(oddlot, id, change)
        .map_err(|error| offer.blame_trade(error.context("cannot change the trade")))
}

fn unsell(oddlot: &mut Session, name: Located<CarName>) -> Result<()> {
    let (id, car, sold) = find_sale(oddlot, &name)?;
    oddlot.confirm(|_| format!("Cancelled the sale of {} on {}.", car.title(), sold.sale.on));
    let change = oddlot.workspace.ledger.state().lot.change_sale(&car, None);
    change_sale(oddlot, id, change).map_err(|error| {
        name.blame(error.context("cannot cancel the sale"))
            .help("to correct its terms, use `car amend`")
    })
}
