//! The action that enters a whole deal, with its trade-in, fees and financing. A customer may be
//! watching, so it shows no cost and no profit.

use super::asking::{Answer, Menu};
use super::entering::{MenuCommand, Saving};
use super::money::METHOD;
use super::office::{page_file, print_page, write_page};
use super::picking::Picked;
use super::stock::is_free;
use crate::commands::{Apr, Percent};
use crate::domain::lot::{Among, Amount, Label, Mileage, Money, Months, Vin};
use crate::error::{Error, Result};
use crate::front::dialogue;
use crate::lang::value::Value;
use crate::render;
use crate::session::Argument;

/// The flags of a deal. `car quote`, `car sell` and `car print` all take the same flags.
type Terms = Vec<(&'static str, Answer)>;

struct DealForm {
    picked: Picked,
    price: Answer,
    terms: Terms,
}

impl DealForm {
    fn add(&mut self, flag: &'static str, answer: impl Into<Option<Answer>>) {
        self.terms.extend(answer.into().map(|answer| (flag, answer)));
    }

    /// Like `add`, but first removes any earlier answer for the flag.
    fn replace(&mut self, flag: &'static str, answer: impl Into<Option<Answer>>) {
        self.terms.retain(|(own, _)| *own != flag);
        self.add(flag, answer);
    }

    /// Adds the price and the terms to a request.
    fn given_to(&self, request: MenuCommand) -> MenuCommand {
        let request = request.with(self.price.clone()).dated("--on", None);
        self.terms
            .iter()
            .fold(request, |request, (flag, answer)| request.flag(flag, answer.clone()))
    }

    fn quote(&self, menu: &mut Menu) -> Result<Value> {
        Ok(menu.try_out(&mut self.given_to(MenuCommand::about("car quote", &self.picked)))?.value)
    }
}

pub fn deal(menu: &mut Menu) -> Result<()> {
    let picked = menu.pick("sell", Among::Stock)?;
    menu.print(&render::lot::full_line(&picked.car, menu.currency()))?;
    let buyer = menu.person("Buyer", &picked)?;
    let phone = menu.detail(&buyer, "Their phone", |it| &it.phone)?;
    let address = menu.detail(&buyer, "Their address", |it| &it.address)?;
    let salesperson = menu.salesperson()?;
    let price = menu.suggested::<Money>("Price", picked.car.price.map(|it| it.to_string()))?;
    let mut deal = DealForm { picked, price, terms: vec![("--buyer", buyer.name.clone())] };
    deal.add("--new-customer", buyer.is_new().then(|| Answer::fixed(true)));
    deal.add("--phone", phone);
    deal.add("--address", address);
    deal.add("--salesperson", salesperson);
    trade_in(menu, &mut deal)?;
    while other_term(menu, &mut deal)? {}
    let quote = deal.quote(menu)?;
    menu.print(&figures(menu, &quote))?;
    if financing(menu, &mut deal, amount_of(&quote, "due"))? {
        let quote = deal.quote(menu)?;
        menu.print(&figures(menu, &quote))?;
    }
    let mut sale = deal.given_to(MenuCommand::about("car sell", &deal.picked));
    if menu.offer(&mut sale, "Sell it on these terms?", Saving::AtOnce)? {
        if menu.agrees("Print the bill of sale?")? {
            print_page(menu, &deal.picked, "bill")?;
        }
    } else if menu.agrees("It is not sold. Print the quote?")? {
        let (request, file) = page_file(menu, &deal.picked, "quote")?;
        write_page(menu, &deal.given_to(request), file)?;
    }
    Ok(())
}

fn trade_in(menu: &mut Menu, deal: &mut DealForm) -> Result<()> {
    let vin = menu.ask_until("VIN of a trade-in", Some("none"), |oddlot, answer| match answer {
        "" => Ok(None),
        _ => is_free(oddlot, Vin::from_value(&answer.into())?).map(|()| Some(answer.to_owned())),
    })?;
    let Some(vin) = vin else { return Ok(()) };
    deal.add("--trade", menu.answer(vin));
    deal.add("--trade-mileage", menu.optional::<Mileage>("Its mileage", "unknown")?);
    deal.add("--allowance", menu.required::<Money>("Allowance for it")?);
    deal.add("--acv", menu.optional::<Money>("Its cash value", "the allowance")?);
    if let Some(payoff) = menu.optional::<Money>("Still owed on it", "nothing")? {
        deal.add("--payoff", payoff);
        deal.add("--lienholder", menu.optional::<Label>("Owed to", "not noted")?);
    }
    Ok(())
}

/// Offers the terms that most deals do not need, and asks for the term that the user chooses.
/// Returns false if the user chooses none.
fn other_term(menu: &mut Menu, deal: &mut DealForm) -> Result<bool> {
    const WORDS: [&str; 5] = ["date", "co-buyer", "tax", "fee", "wholesale"];
    let label = "Change the (d)ate, (c)o-buyer, (t)ax, a (f)ee, or (w)holesale";
    let word =
        menu.ask_until(label, Some("no"), |_, answer| match dialogue::meant(answer, &WORDS) {
            None if !answer.is_empty() && dialogue::meant(answer, &["no"]).is_none() => {
                Err(Error::new("type one of the letters in brackets, or nothing to go on"))
            }
            word => Ok(word),
        })?;
    match word {
        None => return Ok(false),
        Some("date") => deal.replace("--on", menu.date("Date of the sale", "today")?),
        Some("co-buyer") => {
            let name = menu.optional::<Label>("Co-buyer", "none")?;
            let person = name.map(|name| menu.identify(name)).transpose()?;
            deal.replace("--co-buyer", person.map(|person| person.name));
        }
        Some("tax") => {
            let rate = menu.optional::<Percent>("Tax rate in percent", "the usual")?;
            let is_exempt = rate.as_ref().is_some_and(|rate| rate.value.to_string() == "0");
            let reason = is_exempt.then(|| menu.optional::<Label>("Why it is exempt", "not noted"));
            deal.replace("--tax-rate", rate);
            deal.replace("--exempt", reason.transpose()?.flatten());
        }
        Some("fee") => {
            let name = menu.required::<Label>("Name of the fee")?;
            let amount = menu.required::<Money>("Its amount (0 waives it)")?;
            deal.add("--fee", amount.with_value(format!("{}={}", name.value, amount.value)));
        }
        Some(_) => {
            menu.print("A wholesale deal has no standing fees and no tax.")?;
            deal.replace("--wholesale", menu.answer(true));
        }
    }
    Ok(true)
}

/// Asks how the amount `due` will be paid. Returns whether a down payment or a loan was added,
/// either of which changes the figures.
fn financing(menu: &mut Menu, deal: &mut DealForm, due: Amount) -> Result<bool> {
    if due <= Amount::ZERO {
        return Ok(false);
    }
    let earlier = deal.terms.len();
    let down = menu.ask_until("Paid now (an amount, or all)", Some("none"), |_, answer| {
        Ok(match answer {
            "" => Amount::ZERO,
            _ if dialogue::meant(answer, &["all"]).is_some() => due,
            _ => Money::from_value(&answer.into())?.into(),
        })
    })?;
    if down > Amount::ZERO {
        deal.add("--down", menu.answer(down.decimal()));
        deal.add("--by", menu.optional::<Label>(METHOD, "not noted")?);
    }
    if down < due
        && let Some(lender) = menu.optional::<Label>("Lender", "no loan")?
    {
        deal.add("--lender", lender);
        deal.add("--apr", menu.required::<Apr>("Annual rate in percent")?);
        deal.add("--months", menu.required::<Months>("Number of months")?);
    }
    Ok(deal.terms.len() > earlier)
}

pub fn amount_of(record: &Value, field: &str) -> Amount {
    record.field(field).as_decimal().map_or(Amount::ZERO, Amount::rounded)
}

/// Lays out the amounts that the customer pays. Amounts of zero are omitted, except for the amount
/// left to pay.
pub fn figures(menu: &Menu, deal: &Value) -> String {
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
    let lines = LABELS.into_iter().map(|(name, label)| (name, label, amount_of(deal, name)));
    let lines = lines.filter(|&(name, _, amount)| name == "due" || amount != Amount::ZERO);
    render::lines(lines.map(|(_, label, amount)| figure_line(menu, label, amount)))
}

pub fn figure_line(menu: &Menu, label: &str, amount: Amount) -> String {
    render::align_left(label, 24) + &render::align_right(&menu.money(amount), 14)
}
