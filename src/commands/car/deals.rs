//! The commands that quote, make, correct and cancel a sale.
//!
//! A trade-in enters the stock with its deal, and leaves when the deal is cancelled.

use super::buyers::{self, forget_if_unused, remember};
use super::deal_flags::DEAL_FLAGS;
use super::deal_flags::{DealFlags, ProposedSale, deal_flags};
use super::names::{
    CarName, POST_LATER, REDATE, check_vin, dated, find, lacking, money, named, put_car, put_cars,
};
use super::upkeep::note_lapsed_hold;
use crate::commands::types::{Clearable, DayArgument, date};
use crate::domain::lot::{
    Among, Amount, Cancellation, Car, ChangedCars, Day, Desk, EditOrigin, LotError, Money,
    PartyRole, Sale,
};
use crate::domain::{Facts, Id};
use crate::error::{Error, Result};
use crate::render::export::rows;
use crate::render::{self};
use crate::session::parameters::{Located, flag, required};
use crate::session::{Command, Session};
use crate::text;
use std::sync::Arc;

pub fn commands() -> Vec<Command> {
    vec![
        Command::new("car sell", "Record a sale, today or --on a date")
            .details(
                "The car leaves the stock and stays in `car sold`; if it comes back, add it \
                 again. The tax and the fees are the dealer's unless you give them. A sale for 0 \
                 writes the car off.",
            )
            .explains(DEAL_FLAGS)
            .example(
                "car add 1998 Ford Ka Red 8YY 900 --cost 500; car sell 8YY 850; car sold | get \
                 gross",
                "350",
            )
            .takes((named(), required::<Money>("PRICE"), deal_flags()))
            .run(|oddlot, (name, price, offer)| sell(oddlot, &name, price, &offer)),
        Command::new("car quote", "Work out a deal without selling")
            .details(
                "The `tax` is the rate on the price less the allowance, to the cent; see `dealer \
                 set`. The `total` is the price, the fees and the tax. `paid` is the deposit and \
                 the down payment. `due` is the total less the allowance, plus the payoff, less \
                 what is paid or financed. With --apr and --months, `payment` is the monthly \
                 payment.",
            )
            .explains(DEAL_FLAGS)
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
                rows::deal(oddlot.workspace.ledger.state().lot.accounts(&car), &sale)
            }),
        Command::new(
            "car deal",
            "Show the terms of a car's latest sale: its buyer, tax and the rest",
        )
        .example(
            "car add 1998 Ford Ka Red 8YY 900; car sell 8YY 850 --tax 50; (car deal 8YY).total",
            "900",
        )
        .view(|deal, _, _| render::known_fields(deal))
        .reads()
        .takes(named())
        .run(|oddlot, name| {
            let (_, car, sale) = find_sale(oddlot, &name)?;
            rows::deal(oddlot.workspace.ledger.state().lot.accounts(&car), &sale)
        }),
        Command::new("car amend", "Correct a car's latest sale in place")
            .details(
                "A term that you leave out stays as it was, and the value \"\" clears a term. The \
                 trade-in's cost and date follow the deal's. The bill takes the present details \
                 of the dealer and the cars.",
            )
            .explains(DEAL_FLAGS)
            .explains(&[
                ("--price", "The sale price"),
                ("--on", "The day of the sale"),
                ("--tax-rate", "The rate of tax"),
                ("--commission", "The salesperson's share of the gross"),
                ("--down", "The down payment, on the bill and among the payments"),
                ("--deposit", "What the bill says was paid before the sale; no payment changes"),
                ("--posted", "Book a change to a closed month's sale on this day"),
            ])
            .example(
                "car add 1998 Ford Ka Red 8YY 900; car sell 8YY 85 --tax-rate 10\ncar amend 8YY \
                 --price 850; (car deal 8YY).total",
                "935",
            )
            .takes((
                named(),
                flag("--price", "P"),
                deal_flags(),
                flag("--deposit", "P"),
                date("--posted"),
            ))
            .run(|oddlot, (name, price, offer, deposit, posted)| {
                amend(oddlot, &name, Amendment { price, deposit, posted }, &offer)
            }),
        Command::new(
            "car unsell",
            "Reverse a car's latest sale, today or --on a date, and put it back in stock",
        )
        .details(
            "The sale stays in the books of its own month, and you owe back what was paid. \
                 The trade-in leaves the stock, so it must not be on hold. If the trade-in has \
                 been sold, you owe the buyer its allowance less its payoff.",
        )
        .explains(&[(
            "--on",
            "The day of the reversal; by default today. For a car that is back in stock, \
                     it corrects that day",
        )])
        .example(
            "car add 1998 Ford Ka Red 8YY 900; car sell 8YY 85; car unsell 8YY; car total",
            "900",
        )
        .takes((named(), date("--on")))
        .run(|oddlot, (name, on)| unsell(oddlot, &name, &on)),
    ]
}

/// Finds a sold car and its sale. Also fetches the sale's trade-in, if there is one.
pub fn find_sale(oddlot: &mut Session, name: &Located<CarName>) -> Result<(Id, Arc<Car>, Sale)> {
    let (id, car) = find(oddlot, name, Among::Sold)?;
    let sale = *car.sale.clone().ok_or_else(|| name.blame(Error::new("it is not sold")))?;
    if let Some((trade, vin)) = sale.trade_id.zip(sale.trade_vin) {
        // If the trade-in's VIN was corrected after the sale, the old VIN does not find it, so
        // fetch every car.
        if oddlot.workspace.lot_with(vin.as_str())?.get(trade).is_none() {
            oddlot.workspace.lot()?;
        }
        if let Some(trade_in) = oddlot.workspace.ledger.state().lot.shared(trade).cloned() {
            oddlot.workspace.fetch_customers_of(&trade_in)?;
        }
    }
    Ok((id, car, sale))
}

/// Drafts the sale that an offer would make. A hold for someone else only gives a warning, because
/// a held car may still be quoted to others.
pub fn quote(oddlot: &mut Session, car: &Car, price: Money, offer: &DealFlags) -> Result<Sale> {
    let sale = offer.draft(oddlot, car, price)?.sale;
    if let Err(held) = check_hold(oddlot, car, &sale) {
        oddlot.warn(&held.message);
    }
    Ok(sale)
}

/// Fails if the car is still held for someone else. Returns whether it is held for one of the
/// buyers.
fn check_hold(oddlot: &Session, car: &Car, sale: &Sale) -> Result<bool> {
    let lot = &oddlot.workspace.ledger.state().lot;
    let is_theirs = buyers::own_hold(&lot.customers, car, sale).is_some();
    if car.hold.is_some() {
        lot.accounts(car).check_hold(is_theirs, sale.on)?;
    }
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
    let advise = |error| {
        let customers = &oddlot.workspace.ledger.state().lot.customers;
        let holder =
            car.hold().and_then(|hold| customers.resolve(hold.customer)).map(|it| it.numbered());
        let holder = crate::lang::syntax::quote(&holder.unwrap_or_default());
        name.blame(error)
            .help(format!("if it goes to them, use --buyer {holder}; else first `car release` it"))
    };
    if !check_hold(oddlot, &car, &draft.sale).map_err(advise)? {
        note_lapsed_hold(oddlot, &car);
    }
    vet_date(oddlot, &car, &draft.sale);
    // The menu captures this message, and a customer may be watching the menu. So a captured
    // message leaves out the gross.
    oddlot.confirm(|oddlot| {
        describe_sale(oddlot, &car, &draft.sale, oddlot.captured_messages.is_none())
    });
    enter(oddlot, id, &car, draft, offer, None)
}

fn enter(
    oddlot: &mut Session,
    id: Id,
    car: &Car,
    ProposedSale { sale, dealer, customers }: ProposedSale,
    offer: &DealFlags,
    posted: Option<Day>,
) -> Result<()> {
    if sale.trade_vin.is_some() {
        oddlot.workspace.lot_with_highest()?;
    }
    customers.into_iter().for_each(|customer| remember(oddlot, customer));
    let trade_mileage = offer.trade_mileage(oddlot)?;
    let method = offer.method.as_ref().map(|method| method.0.clone().unwrap_or_default());
    let (state, ids) = oddlot.workspace.ledger.state_and_ids();
    let desk = Desk {
        dealer: Some(&dealer),
        trade_mileage,
        method,
        has_down: offer.down.is_some(),
        posted,
        ids,
    };
    let outcome = state.lot.sell(id, car, sale, desk).map_err(|error| offer.blame_trade(error))?;
    let if_closed = match (&car.sale, posted) {
        (None, _) => REDATE,
        (_, None) => POST_LATER,
        _ => "give --posted a day in an open month",
    };
    put_deal(oddlot, outcome, if_closed)
}

/// Changes the cost of a trade-in. That cost is a term of the deal that brought the car in, so the
/// deal is amended and its gross bears the difference. The bill keeps its details.
pub fn revalue(
    oddlot: &mut Session,
    trade_in: Id,
    acv: Option<Money>,
    posted: Option<Day>,
) -> Result<()> {
    let Some(mut car) = oddlot.workspace.ledger.state().lot.get(trade_in).cloned() else {
        return Ok(());
    };
    if oddlot
        .workspace
        .lot_with(car.traded_for().unwrap_or_default())?
        .traded_for(trade_in, &car)
        .is_none()
    {
        oddlot.workspace.lot()?;
    }
    let (state, ids) = oddlot.workspace.ledger.state_and_ids();
    let Some((id, sold)) = state.lot.traded_for(trade_in, &car) else {
        car.recost(acv, posted, ids);
        return put_cars(oddlot, [(trade_in, Some(car))], EditOrigin::Typed, POST_LATER);
    };
    acv.ok_or(LotError::Terms("a trade-in has a cost, which is its cash value in the deal"))?;
    let sale = sold.sale.as_deref().filter(|sale| sale.trade_id == Some(trade_in)).ok_or(LotError::Terms(
        "its cost is its value in a deal that was cancelled; enter any difference with `car expense`",
    ))?;
    let desk =
        Desk { dealer: None, trade_mileage: None, method: None, has_down: false, posted, ids };
    let outcome = state.lot.sell(id, sold, Sale { acv, ..sale.clone() }, desk)?;
    put_deal(oddlot, outcome, POST_LATER)
}

fn describe_sale(oddlot: &Session, car: &Car, sale: &Sale, with_gross: bool) -> String {
    let mut words = format!("Sold {} for {}", car.title(), money(oddlot, sale.price));
    if let Some(buyer) = sale.buyer.known() {
        words += &format!(" to {}", text::visible(buyer));
    }
    let deal = sale.deal();
    if let Some(lender) = sale.lender.known() {
        words += &format!("; {} funds {}", text::visible(lender), money(oddlot, deal.financed));
    } else if deal.due != Amount::ZERO && sale.customer.is_some() {
        words += &format!("; {} is due", money(oddlot, deal.due));
    } else if sale.customer.is_some() {
        words += "; nothing is due";
    } else if deal.due != sale.price.into() {
        words += &format!(
            "; it comes to {}, which counts as paid, as no buyer is named",
            money(oddlot, deal.due)
        );
    }
    if let Some(gross) = car.gross_of(sale).filter(|_| with_gross) {
        words += &format!("; gross {}", money(oddlot, gross));
    }
    words + "." + &dated(oddlot, sale.on)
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

/// Puts a deal's cars on the lot, and reports each trade-in that enters or leaves the stock.
fn put_deal(oddlot: &mut Session, outcome: ChangedCars, if_closed: &str) -> Result<()> {
    let lot = &oddlot.workspace.ledger.state().lot;
    let trade_ins: Vec<_> =
        outcome[1..].iter().map(|(id, _)| (*id, lot.shared(*id).cloned())).collect();
    put_cars(oddlot, outcome, EditOrigin::Typed, if_closed)?;
    for (id, before) in trade_ins {
        match (before, oddlot.workspace.ledger.state().lot.shared(id).cloned()) {
            (Some(car), None) => {
                oddlot.confirm(|_| format!("The trade-in, {}, has left the stock.", car.title()))
            }
            (None, Some(car)) => {
                check_vin(oddlot, &car);
                let flags = lacking(&car).join(", ");
                if !flags.is_empty() {
                    let vin = car.handle().unwrap_or_default();
                    oddlot.warn(format!(
                        "the trade-in's VIN does not tell all; use `car set {vin}` with {flags}, and then `car amend` to put that on the bill"
                    ));
                }
                oddlot.confirm(|_| {
                    format!("Took {} in trade; stock number {}.", car.title(), car.stock)
                });
            }
            _ => {}
        }
    }
    Ok(())
}

/// The arguments that `car amend` takes besides the flags of a deal.
struct Amendment {
    price: Option<Money>,
    deposit: Option<Clearable<Money>>,
    posted: Located<Option<DayArgument>>,
}

fn amend(
    oddlot: &mut Session,
    name: &Located<CarName>,
    change: Amendment,
    offer: &DealFlags,
) -> Result<()> {
    let (id, car, old) = find_sale(oddlot, name)?;
    let mut draft = offer.draft(oddlot, &car, change.price.unwrap_or(old.price))?;
    if let Some(Clearable(deposit)) = change.deposit {
        draft.sale.deposit = deposit.and_then(Money::asked);
    }
    let posted = change.posted.day(oddlot)?;
    let closed = oddlot.workspace.ledger.state().closed().filter(|&month| old.on.month() <= month);
    let has_other_trade = old.trade_vin.is_some() && draft.sale.trade_vin != old.trade_vin;
    if (posted.is_some() || closed.is_some())
        && (draft.sale.on != old.on || (has_other_trade && posted.is_some()))
    {
        let what = if draft.sale.on == old.on { "trade-in" } else { "day" };
        let reopen =
            closed.map(|_| format!(", or first use `car books {} --reopen`", old.on.month()));
        let problem = match closed {
            Some(month) => format!(
                "the books are closed up to the end of {month}, so the sale's {what} cannot change"
            ),
            None => format!("the {what} of a sale cannot be corrected with --posted"),
        };
        let cure = format!(
            "cancel the sale with `car unsell` and enter it again{}",
            reopen.unwrap_or_default()
        );
        return Err(Error::new(problem).help(cure));
    } else if draft.sale.on != old.on {
        vet_date(oddlot, &car, &draft.sale);
    }
    oddlot.confirm(|_| match Facts::of(&old).changes_to(Facts::of(&draft.sale)).as_str() {
        "" => format!(
            "The terms for {} are as they were; its bill has the present details.",
            car.title()
        ),
        changes => format!("Amended the sale of {}: {changes}.", car.title()),
    });
    note_renamed_firms(oddlot, &car, &old, &draft.sale);
    let replaced = [(old.customer, draft.sale.customer), (old.co_customer, draft.sale.co_customer)];
    enter(oddlot, id, &car, draft, offer, posted)
        .map_err(|error| error.context("cannot amend the sale"))?;
    if let Some(amended) = oddlot.workspace.ledger.state().lot.shared(id).cloned()
        && amended.sale.as_ref().is_some_and(|new| new.deal().financed != old.deal().financed)
    {
        oddlot.confirm(|oddlot| {
            let financed =
                amended.sale.as_ref().map(|sale| sale.deal().financed).unwrap_or_default();
            let [old, new] = [old.deal().financed, financed].map(|it| money(oddlot, it));
            format!(
                "The amount financed goes from {old} to {new}.{}",
                describe_balances(oddlot, &amended)
            )
        });
    }
    for (former, successor) in
        replaced.into_iter().filter(|(former, successor)| former != successor)
    {
        former.map_or(Ok(()), |former| forget_if_unused(oddlot, former, successor))?;
    }
    Ok(())
}

/// Warns when a lender or a lienholder with payments gets a new name. A new name counts as a
/// correction, so the payments move to it, which is wrong if it names another firm.
fn note_renamed_firms(oddlot: &mut Session, car: &Car, old: &Sale, new: &Sale) {
    for (role, cure) in [
        (PartyRole::Lender, "--lender \"\""),
        (PartyRole::Lienholder, "--payoff \"\" --lienholder \"\""),
    ] {
        let [was, is] = [old, new].map(|sale| sale.party(role));
        if let Some((former, present)) = was.name.known().zip(is.name.known())
            && !text::same_name(former, present)
            && car.payments().iter().any(|it| car.party_of(it) == was)
        {
            let [former, present] = [former, present].map(text::visible);
            oddlot.warn(format!(
                "the payments of {former} now count for {present}; if that is another firm, `undo` this, and first amend the deal with {cure}"
            ));
        }
    }
}

fn unsell(
    oddlot: &mut Session,
    name: &Located<CarName>,
    on: &Located<Option<DayArgument>>,
) -> Result<()> {
    let on = on.day(oddlot)?;
    if let (Some(on), Ok((id, car))) = (on, find(oddlot, name, Among::Stock))
        && let Some(latest) = car.cancellations().last()
    {
        oddlot.confirm(|_| format!("The sale of {} now counts as cancelled on {on}.", car.title()));
        let mut corrected = Car::clone(&car);
        corrected.change_papers(|papers| {
            papers.cancellations.put(Cancellation { on, ..latest.clone() })
        });
        return put_car(oddlot, id, corrected);
    }
    let (id, car, sale) = find_sale(oddlot, name)?;
    let on = on.unwrap_or(sale.on.max(oddlot.today()));
    let cannot = |error: Error| name.blame(error.context("cannot cancel the sale"));
    let (state, ids) = oddlot.workspace.ledger.state_and_ids();
    let outcome = state.lot.cancel(id, &car, on, ids).map_err(|error| {
        cannot(error.into())
            .help("first settle that on the trade-in, as with `car release` or `car pay`")
    })?;
    oddlot.confirm(|oddlot| {
        describe_cancellation(oddlot, outcome[0].1.as_ref().unwrap_or(&car), &sale)
    });
    put_deal(oddlot, outcome, REDATE).map_err(cannot)
}

/// The message for a cancelled sale. `car` must already include the cancellation.
fn describe_cancellation(oddlot: &Session, car: &Car, sale: &Sale) -> String {
    let on = car.cancellations().last().map(|it| format!(", as of {}", it.on)).unwrap_or_default();
    let mut words = format!("Cancelled the sale of {} on {}{on}.", car.title(), sale.on);
    match car.cancellations().last() {
        Some(it) if it.keeps_trade_in() => {
            words += " Its trade-in has been sold, so the buyer is owed for it."
        }
        Some(it) => {
            let paid: Amount = it.payoffs(car).map(|payment| -payment.amount).sum();
            if paid > Amount::ZERO {
                words += &format!(" The buyer must repay the payoff of {}.", money(oddlot, paid));
            }
        }
        None => {}
    }
    words + &describe_balances(oddlot, car)
}

/// Describes each open balance in a sentence. Every sentence starts with a space.
fn describe_balances(oddlot: &Session, car: &Car) -> String {
    let accounts = oddlot.workspace.ledger.state().lot.accounts(car);
    let mut words = String::new();
    for balance in accounts.balances().into_iter().filter(|it| it.amount != Amount::ZERO) {
        let who = accounts.title_of(balance.party);
        words += &match balance.amount > Amount::ZERO {
            true => format!(
                " {} owes you {}.",
                render::capitalised(&who),
                money(oddlot, balance.amount)
            ),
            false => format!(" You owe {who} {}.", money(oddlot, -balance.amount)),
        };
    }
    words
}
