//! Quoting, selling, and correcting or cancelling a sale. A trade-in comes and goes with its deal.

use super::changes::{arrival, give_stock_number, lacking, put_in_stock};
use super::names::{CarName, find, named, vet_vin};
use super::offer::{Offer, offer};
use super::upkeep::warn_of_deposit;
use crate::domain::lot::{Among, Car, Money, Sale};
use crate::error::{Error, Result};
use crate::exchange::car::rows;
use crate::record::{Fields, Id};
use crate::render::{self, lot::dollars};
use crate::session::parameters::{Located, flag, required};
use crate::session::{Command, Session};
use crate::state::Entry;
use crate::text;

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
                let (_, car, sale) = find_sale(oddlot, &name)?;
                rows::deal(&car, &sale)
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

/// The car as it would be unsold, and its sale.
pub fn find_sale(oddlot: &mut Session, name: &Located<CarName>) -> Result<(Id, Car, Sale)> {
    let (id, mut car) = find(oddlot, name, Among::Sold)?;
    let sale = car.sale.take().ok_or_else(|| name.blame(Error::new("it is not sold")))?;
    Ok((id, car, *sale))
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
    let mut sale = offer.sale(oddlot, &car, price)?;
    car.check_hold(sale.buyer.as_str(), sale.on.max(oddlot.today())).map_err(|error| {
        name.blame(error)
            .help("if it goes to them, name them with --buyer; else first `car release` it")
    })?;
    if let Some(hold) = car.hold().filter(|hold| !hold.is_for(sale.buyer.as_str())) {
        warn_of_deposit(oddlot, hold);
    }
    vet_date(oddlot, &car, &sale);
    oddlot.confirm(|_| describe_sale(&car, &sale));
    take_trade_in(oddlot, &car, &mut sale).map_err(|error| offer.blame_trade(error))?;
    oddlot.workspace.ledger.put(Entry::car(id, Some(car.sold(sale))));
    Ok(())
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

fn take_trade_in(oddlot: &mut Session, sold: &Car, sale: &mut Sale) -> Result<()> {
    let Some((vin, allowance)) = sale.trade_vin.zip(sale.allowance) else { return Ok(()) };
    if sold.has_vin(&vin) {
        return Err(Error::new("a car cannot be traded in for itself"));
    }
    let mut car = arrival(vin, allowance, sale.on, sale.buyer.clone());
    car.location = sold.location.clone();
    let handle = sold.handle().unwrap_or("a car").parse()?;
    car.change_papers(|papers| papers.traded_for = handle);
    vet_vin(oddlot, None, &car)?;
    give_stock_number(oddlot, &mut car)?;
    let flags = lacking(&car);
    if !flags.is_empty() {
        let flags = flags.join(", ");
        oddlot.warn(format!(
            "the trade-in's VIN does not tell all; use `car set {vin}` with {flags}"
        ));
    }
    oddlot.confirm(|_| format!("Took {} in trade; stock number {}.", car.title(), car.stock));
    sale.trade_id.0 = Some(put_in_stock(oddlot, car));
    Ok(())
}

/// The sale's trade-in, unless it has been removed.
pub fn trade_in(oddlot: &mut Session, sale: &Sale) -> Result<Option<(Id, Car)>> {
    let Some((id, vin)) = sale.trade_id.0.zip(sale.trade_vin) else { return Ok(None) };
    // Its VIN may have been corrected since.
    if oddlot.workspace.lot_with(vin.as_str())?.get(id).is_none() {
        oddlot.workspace.lot()?;
    }
    Ok(oddlot.workspace.ledger.state().lot.get(id).map(|car| (id, car.clone())))
}

fn give_back_trade_in(oddlot: &mut Session, sale: &Sale) -> Result<()> {
    if let Some((id, car)) = trade_in(oddlot, sale)? {
        car.check_untouched()?;
        oddlot.confirm(|_| format!("The trade-in, {}, has left the stock.", car.title()));
        oddlot.workspace.ledger.put(Entry::car(id, None));
    }
    Ok(())
}

fn amend(
    oddlot: &mut Session,
    name: &Located<CarName>,
    price: Option<Money>,
    offer: &Offer,
) -> Result<()> {
    let (id, car, old) = find_sale(oddlot, name)?;
    let mut sale = Sale { price: price.unwrap_or(old.price), ..old.clone() };
    offer.amend(&mut sale)?;
    if sale.on != old.on {
        vet_date(oddlot, &car, &sale);
    }
    oddlot.confirm(|_| {
        let before = car.clone().sold(old.clone());
        let after = car.clone().sold(sale.clone());
        match before.changes_to(&after).as_str() {
            "" => format!("The sale of {} was that way already.", car.title()),
            changes => format!("Amended the sale of {}: {changes}.", car.title()),
        }
    });
    let is_same_trade =
        sale.trade_vin.zip(old.trade_vin).is_some_and(|(new, old)| new.matches(&old));
    if !is_same_trade {
        give_back_trade_in(oddlot, &old)
            .map_err(|error| offer.blame_trade(error.context("cannot change the trade")))?;
        sale.trade_id.0 = None;
        take_trade_in(oddlot, &car, &mut sale).map_err(|error| offer.blame_trade(error))?;
    } else if let Some((trade, mut traded)) = trade_in(oddlot, &old)? {
        if sale.allowance != old.allowance {
            traded.cost = sale.allowance;
        }
        if sale.on != old.on {
            traded.acquired = Some(sale.on);
        }
        if sale.buyer != old.buyer {
            traded.change_papers(|papers| papers.seller = sale.buyer.clone());
        }
        oddlot.workspace.ledger.put(Entry::car(trade, Some(traded)));
    }
    oddlot.workspace.ledger.put(Entry::car(id, Some(car.sold(sale))));
    Ok(())
}

fn unsell(oddlot: &mut Session, name: Located<CarName>) -> Result<()> {
    let (id, car, sale) = find_sale(oddlot, &name)?;
    oddlot.confirm(|_| format!("Cancelled the sale of {} on {}.", car.title(), sale.on));
    give_back_trade_in(oddlot, &sale).map_err(|error| {
        name.blame(error.context("cannot cancel the sale"))
            .help("to correct its terms, use `car amend`")
    })?;
    if let Some(vin) = car.vin {
        let lot = oddlot.workspace.lot_with(vin.as_str())?;
        lot.check_vin_is_free(Some(id), &car).map_err(|error| name.blame(error))?;
    }
    oddlot.workspace.ledger.put(Entry::car(id, Some(car)));
    Ok(())
}
