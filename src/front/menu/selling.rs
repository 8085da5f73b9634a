//! The menu's holds and deals. A customer may be watching, so none shows a cost or a profit.

use super::asking::{Menu, MenuCommand};
use super::office::print_page;
use super::stock::is_free;
use crate::commands::{Apr, Percent};
use crate::domain::lot::{Among, Car, Dealer, Label, Mileage, Money, Months, Vin};
use crate::error::Result;
use crate::lang::value::Value;
use crate::render::{self, lot::money};
use crate::session::Argument;

pub fn sell(menu: &mut Menu) -> Result<()> {
    let picked = menu.pick_listed("sell")?;
    let mut command =
        MenuCommand::about("car sell", &picked).with(&menu.required::<Money>("Sale price")?);
    if let Some(hold) = picked.car.hold() {
        let buyer = menu.suggested::<Label>("Buyer", Some(hold.name.to_string()))?;
        command = command.flag("--buyer", Some(&buyer));
    }
    menu.commit(&command)?;
    if menu.is_typed { Ok(()) } else { menu.print("Sold.") }
}

pub fn hold(menu: &mut Menu) -> Result<()> {
    let picked = menu.pick("hold or release", Among::Stock)?;
    if let Some(hold) =
        menu.oddlot.workspace.ledger.state().lot.accounts(&picked.car).describe_hold()
    {
        menu.print(&format!("{} is held for {hold}.", picked.car.title()))?;
        if menu.agrees("Release it?")? {
            return menu.commit(&MenuCommand::about("car release", &picked));
        }
    }
    let holder = picked.car.hold().map(|hold| hold.name.to_string());
    let [deposit, no_end] =
        if holder.is_some() { ["Further deposit", "as it is"] } else { ["Deposit", "released"] };
    let mut command = MenuCommand::about("car hold", &picked)
        .with(&menu.suggested::<Label>("Hold it for", holder)?)
        .flag("--phone", menu.extra::<Label>("Their phone", "none")?.as_deref());
    let deposit = menu.optional::<Money>(deposit, "none")?;
    if deposit.is_some() {
        command = command
            .flag("--deposit", deposit.as_deref())
            .flag("--by", menu.extra::<Label>(METHOD, "not noted")?.as_deref())
            .flag("--on", menu.extra_date("Date of the deposit")?.as_deref());
    }
    let command = command.flag("--until", menu.date("Until", no_end)?.as_deref());
    menu.commit(&command)?;
    if menu.is_typed && deposit.is_some() && menu.agrees("Print a receipt?")? {
        print_page(menu, &picked, "receipt", "")?;
    }
    Ok(())
}

pub const METHOD: &str = "Paid by (cash, check, card)";

pub fn deal(menu: &mut Menu) -> Result<()> {
    let picked = menu.pick("sell", Among::Stock)?;
    menu.print(&render::lot::full_line(&picked.car, menu.currency()))?;
    let terms = terms(menu, &picked.car)?;
    let on_terms = |name| MenuCommand::about(name, &picked).and(&terms.words);
    // A typo that only the whole deal shows must not cost all the answers.
    let quote = match menu.query(&on_terms("car quote")) {
        Ok(quote) => quote,
        Err(error) => return menu.step_back(error),
    };
    menu.print(&figures(&quote, menu.currency()))?;
    if menu.agrees("Sell it on these terms?")? {
        menu.commit(&on_terms("car sell"))?;
        if menu.agrees("Print the bill of sale?")? {
            print_page(menu, &picked, "bill", "")?;
        }
    } else if menu.agrees("It is not sold. Print the quote?")? {
        print_page(menu, &picked, "quote", &terms.words)?;
    }
    Ok(())
}

/// What the customer pays, without what is zero.
pub fn figures(deal: &Value, currency: crate::domain::lot::Currency) -> String {
    const LABELS: [(&str, &str); 11] = [
        ("price", "Price"),
        ("fees", "Fees"),
        ("tax", "Sales tax"),
        ("total", "Total"),
        ("allowance", "Less the trade-in"),
        ("payoff", "Plus what is owed on it"),
        ("paid", "Less what is paid"),
        ("financed", "Less the loan"),
        ("due", "Left to pay"),
        ("payment", "Monthly payment"),
        ("finance_charge", "Finance charge"),
    ];
    let line = |(name, label): (&str, &str)| {
        let amount = deal.field(name).as_decimal().filter(|it| name == "due" || !it.is_zero())?;
        let amount = money(crate::domain::lot::Amount::rounded(amount), currency);
        Some(render::align_left(label, 24) + &render::align_right(&amount, 12))
    };
    render::lines(LABELS.into_iter().filter_map(line))
}

/// The price and the flags of a deal.
fn terms(menu: &mut Menu, car: &Car) -> Result<MenuCommand> {
    let today = menu.oddlot.today();
    let holder = car.hold().filter(|hold| hold.lasts(today)).map(|hold| hold.name.to_string());
    let people = MenuCommand::new("")
        .flag("--buyer", Some(&menu.suggested::<Label>("Buyer", holder)?))
        .flag("--address", menu.optional::<Label>("Their address", "none")?.as_deref())
        .flag("--phone", menu.optional::<Label>("Their phone", "none")?.as_deref())
        .flag("--co-buyer", menu.extra::<Label>("Co-buyer", "none")?.as_deref())
        .flag("--salesperson", menu.optional::<Label>("Salesperson", "none")?.as_deref())
        .flag("--on", menu.extra_date("Date of the sale")?.as_deref());
    let rate = Dealer::at(&menu.oddlot.workspace.state()?.dealers, &car.location).tax_rate;
    let rate = rate.map_or("none".into(), |rate| rate.to_string());
    let price = menu.suggested::<Money>("Price", car.price.map(|price| price.to_string()))?;
    let rate = menu.optional::<Percent>("Tax rate in percent", &rate)?;
    let mut terms =
        MenuCommand::new("").with(&price).and(&people.words).flag("--tax-rate", rate.as_deref());
    if rate.as_deref() == Some("0") {
        terms = terms
            .flag("--exempt", menu.extra::<Label>("Why it is exempt", "not noted")?.as_deref());
    }
    while let Some(name) = menu.optional::<Label>("Name of a further fee", "no more")? {
        let amount = menu.required::<Money>("Its amount")?;
        terms = terms.flag("--fee", Some(&format!("{name}={amount}")));
    }
    let terms = trade_in(menu, terms)?;
    financing(menu, terms)
}

fn trade_in(menu: &mut Menu, terms: MenuCommand) -> Result<MenuCommand> {
    let trade = menu.ask_until("VIN of a trade-in [none]", |oddlot, answer| match answer {
        "" => Ok(None),
        _ => is_free(oddlot, Vin::from_value(&answer.into())?).map(|()| Some(answer.to_owned())),
    })?;
    if trade.is_none() {
        return Ok(terms);
    }
    let terms = terms
        .flag("--trade", trade.as_deref())
        .flag("--trade-mileage", menu.extra::<Mileage>("Its mileage", "unknown")?.as_deref())
        .flag("--allowance", Some(&menu.required::<Money>("Allowance for it")?));
    let Some(payoff) = menu.optional::<Money>("Still owed on it", "nothing")? else {
        return Ok(terms);
    };
    Ok(terms
        .flag("--payoff", Some(&payoff))
        .flag("--lienholder", menu.extra::<Label>("Owed to", "not noted")?.as_deref()))
}

fn financing(menu: &mut Menu, mut terms: MenuCommand) -> Result<MenuCommand> {
    if let Some(down) = menu.optional::<Money>("Down payment", "none")? {
        let method = menu.extra::<Label>(METHOD, "not noted")?;
        terms = terms.flag("--down", Some(&down)).flag("--by", method.as_deref());
    }
    let Some(lender) = menu.extra::<Label>("Lender", "no loan")? else { return Ok(terms) };
    Ok(terms
        .flag("--lender", Some(&lender))
        .flag("--apr", Some(&menu.required::<Apr>("Annual rate in percent")?))
        .flag("--months", Some(&menu.required::<Months>("Number of months")?)))
}

pub fn cancel(menu: &mut Menu) -> Result<()> {
    let picked = menu.pick("take back", Among::Sold)?;
    let on = menu.extra_date("Date on which it came back")?;
    menu.commit(&MenuCommand::about("car unsell", &picked).flag("--on", on.as_deref()))
}
