//! The menu's actions with a customer.

use super::asking::{Menu, MenuCommand, Picked};
use super::stock::is_free;
use crate::domain::lot::{Among, Car, Day, Dealer, Label, Money, Rate, Vin};
use crate::error::Result;
use crate::render;
use crate::session::Argument;

pub fn sell(menu: &mut Menu) -> Result<()> {
    let picked = menu.pick_listed("sell")?;
    let mut command =
        MenuCommand::about("car sell", &picked).with(&menu.required::<Money>("Sale price")?);
    if let Some(hold) = picked.car.hold() {
        let buyer = menu.suggested::<Label>("Buyer", Some(hold.name.to_string()))?;
        command = command.flag("--buyer", Some(&buyer));
    }
    menu.change(&command)?;
    if menu.is_typed { Ok(()) } else { menu.print("Sold.") }
}

pub fn hold(menu: &mut Menu) -> Result<()> {
    let picked = menu.pick("hold or release", Among::Stock)?;
    if let Some(hold) = picked.car.hold() {
        menu.print(&format!("{} is held for {}.", picked.car.title(), hold.describe()))?;
        if menu.agrees("Release it?")? {
            return menu.change(&MenuCommand::about("car release", &picked));
        }
    }
    let holder = picked.car.hold().map(|hold| hold.name.to_string());
    let no_deposit = if holder.is_some() { "as it is" } else { "none" };
    let no_end = if holder.is_some() { "as it is" } else { "released" };
    let command = MenuCommand::about("car hold", &picked)
        .with(&menu.suggested::<Label>("Hold it for", holder)?)
        .flag("--deposit", menu.optional::<Money>("Deposit", no_deposit)?.as_deref())
        .flag("--until", menu.optional::<Day>("Until", no_end)?.as_deref());
    menu.change(&command)
}

pub fn deal(menu: &mut Menu) -> Result<()> {
    let picked = menu.pick("sell", Among::Stock)?;
    menu.print(&render::lot::full_line(&picked.car))?;
    let terms = terms(menu, &picked.car)?;
    let on_terms = |mut command: MenuCommand| {
        command.words += &terms.words;
        command
    };
    let quote = menu.query(&on_terms(MenuCommand::about("car quote", &picked)))?;
    menu.print(&render::known_fields(&quote))?;
    if menu.agrees("Sell it on these terms?")? {
        menu.change(&on_terms(MenuCommand::about("car sell", &picked)))?;
        if menu.agrees("Print the bill of sale?")? {
            let command = page(menu, &picked, "bill")?;
            menu.change(&command)?;
        }
    } else if menu.agrees("It is not sold. Print the quote?")? {
        let command = page(menu, &picked, "quote")?;
        menu.change(&on_terms(command))?;
    }
    Ok(())
}

/// The price and the flags of a deal.
fn terms(menu: &mut Menu, car: &Car) -> Result<MenuCommand> {
    let today = menu.oddlot.today();
    let holder = car.hold().filter(|hold| hold.lasts(today)).map(|hold| hold.name.to_string());
    let buyer = menu.suggested::<Label>("Buyer", holder)?;
    car.check_hold(&buyer, today)?;
    let address = menu.optional::<Label>("Their address", "none")?;
    let phone = menu.optional::<Label>("Their phone", "none")?;
    let salesperson = menu.optional::<Label>("Salesperson", "none")?;
    let rate = Dealer::at(&menu.oddlot.workspace.state()?.dealers, &car.location).tax_rate;
    let rate = rate.map_or("none".into(), |rate| rate.to_string());
    let mut terms = MenuCommand::new("")
        .with(&menu.suggested::<Money>("Price", car.price.map(|price| price.to_string()))?)
        .flag("--buyer", Some(&buyer))
        .flag("--address", address.as_deref())
        .flag("--phone", phone.as_deref())
        .flag("--salesperson", salesperson.as_deref())
        .flag("--tax-rate", menu.optional::<Rate>("Tax rate in percent", &rate)?.as_deref());
    while let Some(name) = menu.optional::<Label>("Name of a further fee", "no more")? {
        let amount = menu.required::<Money>("Its amount")?;
        terms = terms.flag("--fee", Some(&format!("{name}={amount}")));
    }
    let trade = menu.ask_until("VIN of a trade-in [none]", |oddlot, answer| match answer {
        "" => Ok(None),
        _ => is_free(oddlot, Vin::from_value(&answer.into())?).map(|()| Some(answer.to_owned())),
    })?;
    if trade.is_some() {
        terms = terms
            .flag("--trade", trade.as_deref())
            .flag("--allowance", Some(&menu.required::<Money>("Allowance for it")?))
            .flag("--payoff", menu.optional::<Money>("Still owed on it", "nothing")?.as_deref());
    }
    Ok(terms.flag("--down", menu.optional::<Money>("Down payment", "none")?.as_deref()))
}

pub fn cancel(menu: &mut Menu) -> Result<()> {
    let picked = menu.pick("take back", Among::Sold)?;
    menu.change(&MenuCommand::about("car unsell", &picked))
}

pub fn print(menu: &mut Menu) -> Result<()> {
    let picked = menu.pick("print", Among::All)?;
    let command = page(menu, &picked, if picked.car.sale.is_some() { "bill" } else { "sticker" })?;
    menu.change(&command)
}

fn page(menu: &mut Menu, picked: &Picked, kind: &str) -> Result<MenuCommand> {
    let name = picked.car.stock.known().or(picked.car.handle()).unwrap_or("car");
    let name: String = name.chars().filter(|c| c.is_alphanumeric()).collect();
    let file = menu.suggested::<String>(
        &format!("File for the {kind}"),
        Some(format!("{kind}-{name}.html")),
    )?;
    Ok(MenuCommand::about("car print", picked).with(kind).with(&file))
}
