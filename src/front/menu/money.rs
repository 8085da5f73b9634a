//! Payments, bounced checks, adjustments and write-offs.

use super::asking::{Answer, Menu};
use super::entering::{MenuCommand, Saving};
use super::office::print_page;
use super::picking::Picked;
use crate::domain::lot::{Among, Amount, Balance, Entry, Label, Money, PartyRole};
use crate::error::{Error, Result};
use crate::text;

pub const METHOD: &str = "Paid by (cash, check, card)";

pub fn pay(menu: &mut Menu) -> Result<()> {
    let picked = menu.pick_unsettled("take a payment on")?;
    take_payment(menu, &picked)
}

/// Records a payment. The party's balance decides which way the money goes, so the user need not
/// remember to type a minus.
pub fn take_payment(menu: &mut Menu, picked: &Picked) -> Result<()> {
    let payer = menu.payer(picked, |_| true)?;
    let amount = if payer.owes < Amount::ZERO && !payer.is_holder {
        let owed = Some((-payer.owes).to_string());
        negated(&menu.suggested::<Money>("Amount that you pay them", owed)?)?
    } else {
        let owes = (payer.owes > Amount::ZERO).then(|| payer.owes.to_string());
        menu.suggested::<Amount>("Amount received (with a minus for a refund)", owes)?
    };
    let request = MenuCommand::about("car pay", picked)
        .with(amount)
        .flag("--from", payer.name)
        .flag("--by", menu.optional::<Label>(METHOD, "not noted")?)
        .dated("--on", menu.date("Date", "today")?);
    menu.propose(request, Saving::AtOnce)?;
    if menu.agrees("Print a receipt?")? { print_page(menu, picked, "receipt") } else { Ok(()) }
}

fn negated(amount: &Answer) -> Result<Answer> {
    Ok(amount.with_value((-Amount::from(amount.read::<Money>()?)).decimal()))
}

pub fn bounce(menu: &mut Menu) -> Result<()> {
    let picked = menu.pick("reverse a payment on", Among::All)?;
    let payments = picked.car.payments();
    let has_bounced = |id| payments.iter().any(|it| it.bounces == Some(id));
    let standing = (1usize..).zip(payments.iter());
    let standing = standing.filter(|(_, it)| it.bounces.is_none() && !has_bounced(it.id));
    let (numbers, lines): (Vec<_>, Vec<_>) = standing
        .map(|(number, it)| (number, it.describe(&picked.car).unwrap_or_default()))
        .map(|(number, line)| (number, text::visible(&line).into_owned()))
        .unzip();
    if numbers.is_empty() {
        return Err(Error::new(format!("{} has no payment to reverse", picked.car.title())));
    }
    let number = numbers[menu.one_of("Payment that the bank returned", &lines)?];
    let request = MenuCommand::about("car pay", &picked)
        .flag("--bounce", menu.answer(number))
        .dated("--on", menu.date("Date on which it came back", "today")?);
    menu.propose(request, Saving::AtOnce)?;
    if menu.agrees("Charge a fee for it?")? {
        let picked = menu.fetch(picked.id)?;
        enter_adjustment(menu, &picked, &RETURNED_CHECK)?;
    }
    Ok(())
}

/// A kind of adjustment, which changes the amount that a party owes without moving any money.
struct Occasion {
    line: &'static str,
    /// The reason that is suggested for the books.
    reason: Option<&'static str>,
    applies_to: fn(&Balance) -> bool,
    owes_more: bool,
    /// Whether the suggested amount is the party's whole balance.
    settles: bool,
}

const RETURNED_CHECK: Occasion = Occasion {
    line: "charge a fee, as for a returned check",
    reason: Some("returned check"),
    applies_to: |it| it.party.role() != PartyRole::Lienholder,
    owes_more: true,
    settles: false,
};

const OCCASIONS: [Occasion; 6] = [
    Occasion {
        line: "a lender funded less than it owed",
        reason: Some("lender's discount"),
        applies_to: |it| it.party.role() == PartyRole::Lender,
        owes_more: false,
        settles: true,
    },
    Occasion {
        line: "a debt will never be paid",
        reason: Some("bad debt"),
        applies_to: |it| it.amount > Amount::ZERO,
        owes_more: false,
        settles: true,
    },
    Occasion {
        line: "keep a deposit",
        reason: Some("deposit kept"),
        applies_to: |it| it.amount < Amount::ZERO && it.party.role() != PartyRole::Lienholder,
        owes_more: true,
        settles: true,
    },
    RETURNED_CHECK,
    Occasion {
        line: "someone owes more, for another reason",
        reason: None,
        applies_to: |_| true,
        owes_more: true,
        settles: false,
    },
    Occasion {
        line: "someone owes less, for another reason",
        reason: None,
        applies_to: |_| true,
        owes_more: false,
        settles: false,
    },
];

pub fn adjust(menu: &mut Menu) -> Result<()> {
    let lines = OCCASIONS.iter().map(|it| it.line);
    let lines: Vec<_> = lines.chain(["write off a car that is stolen or wrecked"]).collect();
    match OCCASIONS.get(menu.one_of("What happened", &lines)?) {
        Some(occasion) => {
            let picked = menu.pick_unsettled("adjust")?;
            enter_adjustment(menu, &picked, occasion)
        }
        None => write_off(menu),
    }
}

fn enter_adjustment(menu: &mut Menu, picked: &Picked, occasion: &Occasion) -> Result<()> {
    let payer = menu.payer(picked, occasion.applies_to)?;
    let balance = if occasion.owes_more { -payer.owes } else { payer.owes };
    let usual = (occasion.settles && balance > Amount::ZERO).then(|| balance.to_string());
    let amount = menu.suggested::<Money>("Amount", usual)?;
    let request = MenuCommand::about("car adjust", picked)
        .with(if occasion.owes_more { amount } else { negated(&amount)? })
        .with(menu.suggested::<Label>("Reason", occasion.reason.map(String::from))?)
        .flag("--for", payer.name)
        .dated("--on", menu.date("Date", "today")?);
    menu.propose(request, Saving::AtOnce)?;
    if payer.is_holder && menu.agrees("Release the car too?")? {
        menu.change(&MenuCommand::about("car release", picked), Saving::AtOnce)?;
    }
    Ok(())
}

fn write_off(menu: &mut Menu) -> Result<()> {
    let picked = menu.pick("write off", Among::Stock)?;
    let request = MenuCommand::about("car sell", &picked)
        .with(Answer::fixed(0i64))
        .dated("--on", menu.date("Date", "today")?);
    let loss = menu.money(Amount::from(picked.car.cost) + picked.car.spent());
    menu.print(&format!("A write-off is a sale for nothing, at a loss of {loss}."))?;
    menu.propose(request, Saving::AtOnce)
}
