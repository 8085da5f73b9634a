//! Quick sales, holds and cancellations. A customer may be watching, so none of these actions shows
//! a cost or a profit.

use super::asking::Menu;
use super::deal::{amount_of, figures};
use super::entering::{MenuCommand, Saving};
use super::money::{METHOD, take_payment};
use super::office::print_page;
use super::picking::Picked;
use crate::domain::lot::{Among, Amount, Label, Money};
use crate::error::{Error, Result};

/// Sells a car on the usual terms. Piped answers give only the car and the price, and also the
/// buyer if the car is held.
pub fn sell(menu: &mut Menu) -> Result<()> {
    let picked = menu.pick_listed("sell")?;
    let sale = MenuCommand::about("car sell", &picked).with(menu.required::<Money>("Sale price")?);
    if !menu.is_typed {
        let holder = picked.car.hold().map(|hold| hold.name.to_string());
        let buyer = holder.map(|name| menu.suggested::<Label>("Buyer", Some(name))).transpose()?;
        menu.change(&sale.flag("--buyer", buyer), Saving::AtOnce)?;
        return menu.print("Sold.");
    }
    let buyer = menu.person("Buyer", &picked)?;
    let mut sale = buyer.marked_in(sale.flag("--buyer", buyer.name.clone())).dated("--on", None);
    let quote = menu.try_out(&mut sale.clone().renamed("car quote"))?.value;
    menu.print(&figures(menu, &quote))?;
    menu.print("For a trade-in, a loan or a salesperson, answer no, and d(o) a deal.")?;
    if !menu.offer(&mut sale, "Sell it on these terms?", Saving::AtOnce)? {
        return Err(Error::interrupted());
    }
    if amount_of(&quote, "due") > Amount::ZERO && menu.agrees("Take a payment now?")? {
        let picked = menu.fetch(picked.id)?;
        take_payment(menu, &picked)?;
    }
    Ok(())
}

pub fn hold(menu: &mut Menu) -> Result<()> {
    let picked = menu.pick("hold or release", Among::Stock)?;
    let hold = menu.oddlot.workspace.ledger.state().lot.accounts(&picked.car).describe_hold();
    if let Some(hold) = hold {
        menu.print(&format!("{} is held for {hold}.", picked.car.title()))?;
        if menu.agrees("Release it?")? {
            return release(menu, &picked);
        }
    }
    let [deposit, no_end] = match picked.car.hold() {
        Some(_) => ["Further deposit", "as it is"],
        None => ["Deposit", "released"],
    };
    let holder = menu.person("Hold it for", &picked)?;
    let mut request = holder
        .marked_in(MenuCommand::about("car hold", &picked).with(holder.name.clone()))
        .flag("--phone", menu.detail(&holder, "Their phone", |it| &it.phone)?);
    let deposit = menu.optional::<Money>(deposit, "none")?;
    if deposit.is_some() {
        request = request
            .flag("--deposit", deposit.clone())
            .flag("--by", menu.optional::<Label>(METHOD, "not noted")?)
            .dated("--on", menu.date("Date of the deposit", "today")?);
    }
    let request = request.flag("--until", menu.date("Until", no_end)?);
    menu.propose(request, Saving::AtOnce)?;
    if deposit.is_some() && menu.agrees("Print a receipt?")? {
        print_page(menu, &picked, "receipt")?;
    }
    Ok(())
}

fn release(menu: &mut Menu, picked: &Picked) -> Result<()> {
    let deposit = menu.oddlot.workspace.ledger.state().lot.accounts(&picked.car).deposit();
    menu.change(&MenuCommand::about("car release", picked), Saving::AtOnce)?;
    if deposit > Amount::ZERO {
        let deposit = menu.money(deposit);
        menu.print(&format!("You owe them {deposit}. Pay it back with (y), or keep it with (j)."))?;
    }
    Ok(())
}

pub fn cancel(menu: &mut Menu) -> Result<()> {
    let picked = menu.pick("take back", Among::Sold)?;
    let on = menu.date("Date on which it came back", "today")?;
    menu.propose(MenuCommand::about("car unsell", &picked).dated("--on", on), Saving::AtOnce)
}
