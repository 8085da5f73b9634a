//! The menu's paperwork: payments, corrections, customers, pages, reports and backups.

use super::asking::{Menu, MenuCommand};
use super::picking::Picked;
use super::selling::{METHOD, figures};
use crate::domain::lot::{Among, Amount, Balance, Customer, Entry, Label, Period, Sale};
use crate::error::{Error, Result};
use crate::front::dialogue;
use crate::render::{self, lot::money};
use crate::text;
use std::path::{Path, PathBuf};

pub fn pay(menu: &mut Menu) -> Result<()> {
    let picked = menu.pick("take a payment on", Among::All)?;
    let state = menu.oddlot.workspace.ledger.state();
    let accounts = state.lot.accounts(&picked.car);
    let payers = accounts.payers();
    let line = |it: &Balance| {
        let verb = if it.amount < Amount::ZERO { "has a credit of" } else { "owes" };
        format!(
            "{} {verb} {}",
            accounts.title_of(it.party),
            money(it.amount.max(-it.amount), menu.currency())
        )
    };
    let lines: Vec<_> = payers.iter().map(line).collect();
    let names: Vec<_> = payers.iter().map(|it| accounts.title_of(it.party)).collect();
    let payer = match &names[..] {
        [] => return Err(Error::new(format!("{} is neither sold nor held", picked.car.title()))),
        [_] => menu.print(&format!("{}.", lines[0])).map(|()| None)?,
        _ => Some(names[menu.one_of("Whose payment", &lines)?].as_str()),
    };
    let command = MenuCommand::about("car pay", &picked)
        .with(&menu.required::<Amount>("Amount received (with a minus if you pay it out)")?)
        .flag("--from", payer)
        .flag("--by", menu.optional::<Label>(METHOD, "not noted")?.as_deref())
        .flag("--on", menu.date("Date", "today")?.as_deref());
    menu.commit(&command)?;
    if menu.agrees("Print a receipt?")? { print_page(menu, &picked, "receipt", "") } else { Ok(()) }
}

/// What `car amend` takes besides `Sale::TERMS`, by title and flag.
const OTHER_TERMS: &[(&str, &str)] = &[
    ("price", "--price"),
    ("date", "--on"),
    ("tax rate", "--tax-rate"),
    ("fee, as in title=75", "--fee"),
    ("trade-in's VIN", "--trade"),
    ("trade-in's mileage", "--trade-mileage"),
    ("down payment", "--down"),
];

pub fn correct(menu: &mut Menu) -> Result<()> {
    let picked = menu.pick("correct", Among::All)?;
    let car = &picked.car;
    let strike =
        |name, number: usize| MenuCommand::about(name, &picked).and(&format!(" --remove {number}"));
    let mut choices = Vec::from_iter(
        car.sale.as_ref().map(|_| ("change the terms of its sale".to_owned(), None)),
    );
    for (number, payment) in (1..).zip(car.payments().iter()) {
        choices.push((
            format!("strike out the payment of {}", payment.describe(car).unwrap_or_default()),
            Some(strike("car pay", number)),
        ));
    }
    for (number, expense) in (1..).zip(car.expenses().iter()) {
        choices.push((
            format!("strike out the expense of {}", expense.describe(car).unwrap_or_default()),
            Some(strike("car expense", number)),
        ));
    }
    if choices.is_empty() {
        return Err(Error::new(format!("{} has no sale, payment or expense", car.title())));
    }
    let lines: Vec<_> = choices.iter().map(|(line, _)| text::visible(line).into_owned()).collect();
    if let Some(command) = &choices[menu.one_of("What to correct", &lines)?].1 {
        return menu.commit(command);
    }
    let mut command = MenuCommand::about("car amend", &picked);
    let mut terms = OTHER_TERMS.to_vec();
    terms.extend(Sale::TERMS.iter().map(|term| (term.title, term.flag)));
    let titles: Vec<_> = terms.iter().map(|(title, _)| title.to_string()).collect();
    loop {
        let (term, flag) = terms[menu.one_of("Term to correct", &titles)?];
        let value = menu.required::<String>(&format!("The right {term} (- clears it)"))?;
        command = command.flag(flag, Some(if value == "-" { "" } else { &value }));
        if !menu.agrees("Correct another term too?")? {
            break;
        }
    }
    menu.commit(&command)?;
    let deal = menu.query(&MenuCommand::about("car deal", &picked))?;
    menu.print(&figures(&deal, menu.currency()))?;
    if menu.agrees("Print the bill of sale again?")? {
        print_page(menu, &picked, "bill", "")
    } else {
        Ok(())
    }
}

pub fn customer(menu: &mut Menu) -> Result<()> {
    let typed = menu.required::<Label>("Name or phone")?.parse()?;
    menu.oddlot.workspace.lot()?;
    let state = menu.oddlot.workspace.ledger.state();
    let is_match =
        |it: &&Customer| it.joined_to.is_none() && (it.answers_to(&typed) || it.resembles(&typed));
    let found = state.lot.customers.all().filter(is_match);
    let (lines, accounts): (Vec<_>, Vec<_>) =
        found.map(|it| (it.describe(), it.numbered())).unzip();
    let account = match &accounts[..] {
        [] => return menu.print("No customer matches."),
        [only] => only,
        _ => &accounts[menu.one_of("Customer", &lines)?],
    };
    let details = menu.query(&MenuCommand::new("customer show").with(account))?;
    menu.print(&render::lot::with_table(&details, "cars", menu.oddlot.console.screen()))?;
    if menu.agrees("Change their details?")? {
        let mut command = MenuCommand::new("customer set").with(account);
        for (name, flag) in [
            ("name", "--name"),
            ("phone", "--phone"),
            ("address", "--address"),
            ("email", "--email"),
        ] {
            let now = Some(details.field(name)).filter(|now| !now.is_nothing());
            let now = now.map_or("none".into(), ToString::to_string);
            command = command
                .flag(flag, menu.optional::<Label>(&render::capitalised(name), &now)?.as_deref());
        }
        menu.change(&command)?;
    }
    Ok(())
}

pub fn reports(menu: &mut Menu) -> Result<()> {
    const REPORTS: [(&str, &str, bool); 7] = [
        ("who owes whom", "car report owed", false),
        ("the stock's value, by location", "car report value", false),
        ("the stock's age", "car report aging", false),
        ("sales by month", "car report sales", false),
        ("sales tax", "car report tax", true),
        ("commissions", "car report commission", true),
        ("the books", "car books", true),
    ];
    let (_, name, has_period) =
        REPORTS[menu.one_of("Report", &REPORTS.map(|it| it.0.to_owned()))?];
    let mut command = MenuCommand::new(name);
    if has_period {
        let month = menu.oddlot.today().month().to_string();
        command = command
            .with(&menu.suggested::<Period>("Month, quarter (2026-Q4) or year", Some(month))?);
    }
    let report = menu.query(&command)?;
    menu.print(&match report.as_list() {
        Ok(_) if report.items().is_empty() => "There is nothing to report.".into(),
        Ok(_) => render::lot::report(&report, menu.oddlot.console.screen()),
        Err(_) => render::known_fields(&report).replace('_', " "),
    })
}

pub fn back_up(menu: &mut Menu) -> Result<()> {
    if menu.oddlot.workspace.has_unsaved() && menu.agrees("Save your changes first?")? {
        dialogue::save(menu.oddlot)?;
    }
    let file = new_file(menu, "backup", &format!("backup-{}", menu.oddlot.today()), "toml")?;
    let survey = menu.oddlot.workspace.back_up(&file.to_string_lossy(), &menu.oddlot.cancel)?;
    survey.problems.iter().for_each(|problem| menu.oddlot.warn(problem));
    let cars = text::counted(survey.state.lot.len(), "car");
    menu.print(&format!("Copied {cars} to {0}, and their history to {0}.history.", file.display()))
}

pub fn print(menu: &mut Menu) -> Result<()> {
    let picked = menu.pick("print", Among::All)?;
    let mut pages = vec![if picked.car.sale.is_some() { "bill" } else { "sticker" }.to_owned()];
    pages.extend((menu.is_typed && !picked.car.payments().is_empty()).then(|| "receipt".into()));
    let index = if pages.len() > 1 { menu.one_of("Page", &pages)? } else { 0 };
    print_page(menu, &picked, &pages[index], "")
}

pub fn print_page(menu: &mut Menu, picked: &Picked, page: &str, terms: &str) -> Result<()> {
    let name = picked.car.stock.known().or(picked.car.handle()).unwrap_or("car");
    let name: String = name.chars().filter(|c| c.is_alphanumeric()).collect();
    let file = new_file(menu, page, &format!("{page}-{name}"), "html")?;
    let command = MenuCommand::about("car print", picked).with(page).with(&file.to_string_lossy());
    menu.change(&command.and(terms))?;
    if menu.is_typed && menu.agrees("Open it now, to print it?")? {
        let file = std::path::absolute(file)?;
        open::that_detached(&file)
            .map_err(|_| Error::new(format!("no browser would start; open {}", file.display())))?;
    }
    Ok(())
}

/// Asks for a name that no file has.
fn new_file(menu: &mut Menu, what: &str, stem: &str, ending: &str) -> Result<PathBuf> {
    let further = (2..).map(|number| format!("{stem}-{number}.{ending}"));
    let mut names = std::iter::once(format!("{stem}.{ending}")).chain(further);
    let usual = names.find(|name| !Path::new(name).exists()).unwrap_or_default();
    menu.ask_until(&format!("File for the {what} [{usual}]"), |_, answer| {
        let file =
            crate::formats::disk::expand_home(if answer.is_empty() { &usual } else { answer });
        let file = if file.extension().is_some() { file } else { file.with_extension(ending) };
        if file.exists() {
            Err(Error::new("there is such a file already; type another name"))
        } else {
            Ok(file)
        }
    })
}
