//! Quoting, selling, and correcting or cancelling a sale. A trade-in comes and goes with its deal.

use super::changes::lacking;
use super::customers::{forget_if_unused, remember};
use super::deal_flags::{DealFlags, ProposedSale, deal_flags};
use super::names::{CarName, check_vin, find, named, perform};
use super::upkeep::note_lapsed_hold;
use crate::commands::types::{Date, date};
use crate::domain::lot::{
    Among, Amount, Cancellation, Car, CarChange, Desk, Field, Money, Origin, Role, Sale, Sold,
};
use crate::domain::{Facts, Id, NameKey};
use crate::error::{Error, Result};
use crate::render::export::rows;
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
                 The tax and the fees are the dealer's unless you give them. A trade-in is put in \
                 stock at its --acv, or else its allowance; --payoff is what is still owed on it. A \
                 --lender funds what the buyer has not paid.",
            )
            .example(
                "car add 1998 Ford Ka Red 8YY 900 --cost 500; car sell 8YY 850; car sold | get \
                 gross",
                "350",
            )
            .takes((named(), required::<Money>("PRICE"), deal_flags()))
            .run(|oddlot, (name, price, offer)| sell(oddlot, &name, price, &offer)),
        Command::new("car quote", "Work out a deal without selling")
            .details(
                "Tax is the rate on the price less the allowance, to the cent; see `dealer set`. \
                 `total` is price, fees and tax; `paid` is the deposit and --down; `due` is the \
                 total less the allowance, plus the payoff, less what is paid or financed. --apr and \
                 --months give the monthly `payment`.",
            )
            .example(
                "car add 1998 Ford Ka Red 8YY 900\n(car quote 8YY 850 --tax-rate 6.25 --fee \
                 title=20 --down 100).due",
                "823.13",
            )
            .view(|deal, _, _| render::known_fields(deal))
            .takes((named(), required::<Money>("PRICE"), deal_flags()))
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
                 it. A fee of 0 is removed. The trade-in's cost and date follow the deal's, and \
                 the bill takes the present details of the dealer and the cars.",
            )
            .example(
                "car add 1998 Ford Ka Red 8YY 900; car sell 8YY 85 --tax-rate 10\ncar amend 8YY \
                 --price 850; (car deal 8YY).total",
                "935",
            )
            .takes((named(), flag::<Money>("--price", "P"), deal_flags()))
            .run(|oddlot, (name, price, offer)| amend(oddlot, &name, price, &offer)),
        Command::new("car unsell", "Reverse a car's latest sale, today or --on a date, and put it back in stock")
            .details(
                "The sale stays in the books of its own month, and what was paid is owed back. Its \
                 trade-in leaves the stock, so must not be sold or held. For a car that is back in \
                 stock, --on corrects the day of the reversal.",
            )
            .example(
                "car add 1998 Ford Ka Red 8YY 900; car sell 8YY 85; car unsell 8YY; car total",
                "900",
            )
            .takes((named(), date("--on")))
            .run(|oddlot, (name, on)| unsell(oddlot, &name, &on)),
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
pub fn quote(oddlot: &mut Session, car: &Car, price: Money, offer: &DealFlags) -> Result<Sale> {
    let sale = offer.draft(oddlot, car, price)?.sale;
    if let Err(held) = check_hold(oddlot, car, &sale) {
        oddlot.warn(&held.message);
    }
    Ok(sale)
}

/// Returns whether the hold is the buyers' own.
fn check_hold(oddlot: &Session, car: &Car, sale: &Sale) -> Result<bool> {
    let is_theirs = oddlot.workspace.ledger.state().customers().buyers_hold(car, sale).is_some();
    car.check_hold(is_theirs, sale.on.max(oddlot.today()))?;
    Ok(is_theirs)
}

fn sell(
    oddlot: &mut Session,
    name: &Located<CarName>,
    price: Money,
    offer: &DealFlags,
) -> Result<()> {
    let (id, car) = find(oddlot, name, Among::Stock)?;
    let draft = offer.draft(oddlot, &car, price)?;
    let advice = "if it goes to them, name them with --buyer; else first `car release` it";
    if !check_hold(oddlot, &car, &draft.sale).map_err(|error| name.blame(error).help(advice))? {
        note_lapsed_hold(oddlot, &car);
    }
    vet_date(oddlot, &car, &draft.sale);
    // A customer may be watching the menu.
    oddlot.confirm(|oddlot| describe_sale(&car, &draft.sale, oddlot.captured_messages.is_none()));
    enter(oddlot, id, &car, draft, offer)
}

fn enter(
    oddlot: &mut Session,
    id: Id,
    car: &Car,
    draft: ProposedSale,
    offer: &DealFlags,
) -> Result<()> {
    let ProposedSale { sale, dealer, buyer, transfers } = draft;
    if sale.trade_vin.is_some() {
        oddlot.workspace.lot_with_highest()?;
    }
    transfers.into_iter().try_for_each(|it| perform(oddlot, it.to(id, Origin::Typed)))?;
    let trade_mileage = offer.trade_mileage(oddlot)?;
    let (state, ids) = oddlot.workspace.ledger.state_and_ids();
    let desk = Desk { dealer: &dealer, trade_mileage, ids };
    let change = state.lot.sell(car, sale, desk).map_err(|error| offer.blame_trade(error))?;
    change_sale(oddlot, id, change)?;
    remember(oddlot, buyer)
}

/// Changes a term of a car's sale, and leaves the details on its bill as they are.
pub fn correct_sale(oddlot: &mut Session, id: Id, correct: impl Fn(&Sale) -> Sale) -> Result<()> {
    let lot = oddlot.workspace.lot()?;
    let Some(car) = lot.get(id) else { return Ok(()) };
    let change =
        lot.change_sale(car, lot.sale_of(car).map(|sold| sold.on_terms(correct(&sold.sale))));
    change_sale(oddlot, id, change)
}

fn describe_sale(car: &Car, sale: &Sale, with_gross: bool) -> String {
    let mut words = format!("Sold {} for ${}", car.title(), sale.price);
    if let Some(buyer) = sale.buyer.known() {
        words += &format!(" to {}", text::visible(buyer));
    }
    let deal = sale.deal();
    if let Some(lender) = sale.lender.known() {
        words += &format!("; {} funds {}", text::visible(lender), dollars(deal.financed.decimal()));
    } else if deal.due != sale.price.into() {
        words += &format!("; {} is due", dollars(deal.due.decimal()));
    }
    if let Some(gross) = car.gross_of(sale).filter(|_| with_gross) {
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
        check_vin(oddlot, car);
        let flags = lacking(car).join(", ");
        if !flags.is_empty() {
            let vin = car.handle().unwrap_or_default();
            oddlot.warn(format!(
                "the trade-in's VIN does not tell all; use `car set {vin}` with {flags}, and then `car amend` to put that on the bill"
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
    offer: &DealFlags,
) -> Result<()> {
    let (id, car, old) = find_sale(oddlot, name)?;
    let draft = offer.draft(oddlot, &car, price.unwrap_or(old.sale.price))?;
    if draft.sale.on != old.sale.on {
        vet_date(oddlot, &car, &draft.sale);
    }
    if let Some(((trade, car), mileage)) = old.trade().zip(offer.trade_mileage(oddlot)?) {
        let change = CarChange::set(car, Field::Mileage, Some(mileage.to_string().into()));
        perform(oddlot, change.to(trade, Origin::Typed))?;
    }
    oddlot.confirm(|_| match Facts::of(&old.sale).changes_to(Facts::of(&draft.sale)).as_str() {
        "" => format!(
            "The terms for {} are as they were; its bill has the present details.",
            car.title()
        ),
        changes => format!("Amended the sale of {}: {changes}.", car.title()),
    });
    let [former, buyer] =
        [&old.sale, &draft.sale].map(|it| NameKey::new(it.party(Role::Customer).account.as_str()));
    enter(oddlot, id, &car, draft, offer)
        .map_err(|error| error.context("cannot amend the sale"))?;
    if former == buyer { Ok(()) } else { forget_if_unused(oddlot, former) }
}

fn unsell(oddlot: &mut Session, name: &Located<CarName>, on: &Located<Option<Date>>) -> Result<()> {
    let on = on.day(oddlot)?;
    if let (Some(on), Ok((id, car))) = (on, find(oddlot, name, Among::Stock))
        && let Some(latest) = car.cancellations().last()
    {
        oddlot.confirm(|_| format!("The sale of {} now counts as cancelled on {on}.", car.title()));
        let corrected = Cancellation { on, ..latest.clone() };
        return perform(oddlot, CarChange::enter(&car, corrected).to(id, Origin::Typed));
    }
    let (id, car, Sold { sale, .. }) = find_sale(oddlot, name)?;
    let on = on.unwrap_or(sale.on.max(oddlot.today()));
    oddlot.confirm(|_| {
        let mut words = format!("Cancelled the sale of {} on {}.", car.title(), sale.on);
        for party in [Role::Customer, Role::Lender].map(|role| sale.party(role)) {
            let paid = car.paid(party);
            if paid > Amount::ZERO {
                words += &format!(
                    " You owe {} {}.",
                    text::visible(party.name()),
                    dollars(paid.decimal())
                );
            }
        }
        words
    });
    let (state, ids) = oddlot.workspace.ledger.state_and_ids();
    let change = state.lot.cancel(&car, on, ids);
    change_sale(oddlot, id, change).map_err(|error| {
        name.blame(error.context("cannot cancel the sale"))
            .help("to correct its terms, use `car amend`")
    })
}
