//! Correcting a sale, and striking out an entry that was mistyped.

use super::asking::Menu;
use super::deal::figures;
use super::entering::{MenuCommand, Saving};
use super::office::print_page;
use super::picking::Picked;
use crate::domain::Entries;
use crate::domain::lot::{Among, Entry, Sale};
use crate::error::{Error, Result};
use crate::text;

/// The title and flag of each term that `car amend` takes besides `Sale::TERMS`.
const OTHER_TERMS: &[(&str, &str)] = &[
    ("price", "--price"),
    ("date", "--on"),
    ("tax rate", "--tax-rate"),
    ("fee, as in title=75", "--fee"),
    ("trade-in's VIN", "--trade"),
    ("trade-in's mileage", "--trade-mileage"),
    ("down payment", "--down"),
];

/// A line in the list of things to correct, with the command that strikes out its entry. The line
/// for the sale itself has no command.
type CorrectableLine = (String, Option<MenuCommand>);

pub fn correct(menu: &mut Menu) -> Result<()> {
    let picked = menu.pick("correct", Among::All)?;
    let car = &picked.car;
    let sale = car.sale.as_ref().map(|_| ("change the terms of its sale".to_owned(), None));
    let mut choices = Vec::from_iter(sale);
    choices.extend(strikings(&picked, "car pay", car.payments()));
    choices.extend(strikings(&picked, "car adjust", car.adjustments()));
    choices.extend(strikings(&picked, "car expense", car.expenses()));
    if choices.is_empty() {
        return Err(Error::new(format!("{} has no sale, payment or expense", car.title())));
    }
    let lines: Vec<_> = choices.iter().map(|(line, _)| text::visible(line)).collect();
    match choices[menu.one_of("What to correct", &lines)?].1.clone() {
        Some(request) => menu.propose(request, Saving::AtOnce),
        None => amend(menu, &picked),
    }
}

fn strikings<E: Entry>(
    picked: &Picked,
    command: &'static str,
    all: &Entries<E>,
) -> Vec<CorrectableLine> {
    let striking = |(number, entry): (usize, &E)| {
        let words = entry.describe(&picked.car).unwrap_or_default();
        let number = super::asking::Answer::fixed(number);
        let request = MenuCommand::about(command, picked).flag("--remove", number);
        (format!("strike out the {} of {words}", E::NOUN), Some(request))
    };
    (1..).zip(all.iter()).map(striking).collect()
}

fn amend(menu: &mut Menu, picked: &Picked) -> Result<()> {
    let mut request = MenuCommand::about("car amend", picked).dated("--posted", None);
    let mut terms = OTHER_TERMS.to_vec();
    terms.extend(Sale::TERMS.iter().map(|term| (term.title, term.flag)));
    loop {
        let titles: Vec<_> = terms.iter().map(|(title, _)| *title).collect();
        let index = menu.one_of("Term to correct", &titles)?;
        let (term, flag) =
            if terms[index].1 == "--fee" { terms[index] } else { terms.remove(index) };
        let value = menu.required::<String>(&format!("The right {term} (- clears it)"))?;
        request = match flag {
            _ if value.value.to_string() == "-" => request.flag(flag, value.with_value("")),
            "--salesperson" => request.flag(flag, menu.vet_salesperson(value)?),
            "--buyer" => {
                let buyer = menu.identify(value)?;
                buyer.marked_in(request.flag(flag, buyer.name.clone()))
            }
            "--co-buyer" => request.flag(flag, menu.identify(value)?.name),
            _ => request.flag(flag, value),
        };
        if !menu.agrees("Correct another term too?")? {
            break;
        }
    }
    menu.propose(request, Saving::AtOnce)?;
    let deal = menu.query(&MenuCommand::about("car deal", picked))?;
    menu.print(&figures(menu, &deal))?;
    if menu.agrees("Print the bill of sale again?")? {
        print_page(menu, picked, "bill")
    } else {
        Ok(())
    }
}
