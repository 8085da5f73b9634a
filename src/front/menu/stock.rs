//! The menu's actions on the stock.

use super::asking::{Menu, MenuCommand};
use crate::domain::lot::{Among, Amount, Car, Field, Label, Mileage, Money, Vin, Year};
use crate::error::Result;
use crate::session::Session;
use crate::{render, text};

fn year(menu: &mut Menu) -> Result<String> {
    menu.checked("Year", |oddlot, year: Year| Ok(year.possible_on(oddlot.today()).map(drop)?))
}

pub fn is_free(oddlot: &mut Session, vin: Vin) -> Result<()> {
    Ok(oddlot.workspace.lot()?.check_vin_is_free(&vin, &[])?)
}

pub fn add(menu: &mut Menu) -> Result<()> {
    let command = MenuCommand::new("car add")
        .with(&year(menu)?)
        .with(&menu.required::<Label>("Make")?)
        .with(&menu.required::<Label>("Model")?)
        .with(&menu.required::<Label>("Color")?)
        .with(&menu.checked("VIN", is_free)?)
        .with(&menu.required::<Money>("Price")?)
        .flag("--cost", menu.extra::<Money>("What it cost", "unknown")?.as_deref());
    menu.change(&command)
}

pub fn buy(menu: &mut Menu) -> Result<()> {
    let vin = menu.checked("VIN", is_free)?;
    let today = menu.oddlot.today();
    let decoded = menu.oddlot.workspace.lot()?.bought(
        vin.parse()?,
        Money::default(),
        today,
        Label::default(),
    );
    let year = match decoded.year {
        Some(year) => menu.suggested::<Year>("Year", Some(year.to_string()))?,
        None => year(menu)?,
    };
    let make = menu.suggested::<Label>("Make", decoded.make.known().map(String::from))?;
    let model = menu.suggested::<Label>("Model", decoded.model.known().map(String::from))?;
    let command = MenuCommand::new("car buy")
        .with(&vin)
        .with(&menu.required::<Money>("What it cost")?)
        .flag("--year", Some(&year))
        .flag("--make", Some(&make))
        .flag("--model", Some(&model))
        .flag(
            "--color",
            menu.optional::<Label>("Color", decoded.color.known().unwrap_or("unknown"))?.as_deref(),
        )
        .flag("--mileage", menu.optional::<Mileage>("Mileage", "unknown")?.as_deref())
        .flag("--price", menu.optional::<Money>("Asking price", "none yet")?.as_deref())
        .flag("--from", menu.optional::<Label>("Bought from", "unknown")?.as_deref())
        .flag("--location", menu.optional::<Label>("Location", "none")?.as_deref())
        .flag("--on", menu.extra_date("Date of the purchase")?.as_deref());
    menu.change(&command)
}

pub fn delete(menu: &mut Menu) -> Result<()> {
    let picked = menu.pick_listed("delete")?;
    menu.change(&MenuCommand::about("car remove", &picked))
}

pub fn list(menu: &mut Menu) -> Result<()> {
    menu.oddlot.workspace.lot()?;
    let cars = menu.oddlot.workspace.ledger.state().lot.sorted();
    let line = if menu.is_typed { render::lot::full_line } else { render::lot::line };
    let listing = render::lot::list(cars.iter().map(|(_, car)| *car), line, menu.currency());
    menu.print(&listing)
}

pub fn find(menu: &mut Menu) -> Result<()> {
    let words = menu.required::<String>("Words to find")?;
    let words: Vec<_> = words.split_whitespace().map(text::searchable).collect();
    let currency = render::lot::currency(menu.oddlot.workspace.state()?);
    let line = |car: &Car| match car.location.known() {
        _ if menu.is_typed || car.has_customer(&words) => render::lot::full_line(car, currency),
        Some(location) => {
            format!("{}, at {}", render::lot::line(car, currency), text::visible(location))
        }
        None => render::lot::line(car, currency),
    };
    let lot = menu.oddlot.workspace.lot()?;
    let mut cars = lot.matching(&words);
    cars.extend(lot.all().filter(|(_, car)| {
        car.has_customer(&words) && (car.sale.is_some() || !car.matches(&words))
    }));
    let found = render::lines(cars.into_iter().map(|(_, car)| line(car)));
    menu.print(if found.is_empty() { "No car in stock matches." } else { &found })
}

pub fn view(menu: &mut Menu) -> Result<()> {
    let picked = menu.pick("view", Among::All)?;
    let details = menu.query(&MenuCommand::about("car show", &picked).and(" --all"))?;
    menu.print(&render::known_fields(&details))?;
    for (noun, _, words) in picked.car.described_entries() {
        menu.print(&format!("{noun}: {}", text::visible(&words)))?;
    }
    Ok(())
}

pub fn transfer(menu: &mut Menu) -> Result<()> {
    let picked = menu.pick_listed("move")?;
    let command =
        MenuCommand::about("car move", &picked).with(&menu.required::<Label>("Location")?);
    menu.change(&command)?;
    if menu.is_typed { Ok(()) } else { menu.print("Moved.") }
}

pub fn reprice(menu: &mut Menu) -> Result<()> {
    let picked = menu.pick("price", Among::Stock)?;
    menu.print(&render::lot::line(&picked.car, menu.currency()))?;
    let price = menu.required::<Money>("New price")?;
    menu.change(&MenuCommand::about("car set", &picked).flag("--price", Some(&price)))
}

pub fn change(menu: &mut Menu) -> Result<()> {
    let picked = menu.pick("change", Among::All)?;
    let own = Field::ALL.iter().map(|field| field.name());
    let names: Vec<_> = own.chain(picked.car.extra.iter().map(|(name, _)| name.as_str())).collect();
    let title = picked.car.title();
    menu.print(&format!("{title} has: {}.", text::visible(&text::some_of(&names, 30, ", "))))?;
    let (field, name, now) = loop {
        let name = menu.required::<Label>("Detail to change, or a new one")?;
        let is_meant = |known: &str| text::fold(known) == text::fold(&name);
        if let Some(field) = Field::ALL.iter().find(|field| is_meant(field.name())) {
            break (Some(field), name, field.text(&picked.car));
        } else if let Some((_, now)) = picked.car.extra.iter().find(|(known, _)| is_meant(known)) {
            break (None, name, now.clone());
        } else if menu.agrees(&format!("It has no {}. Add that?", text::quoted(&name)))? {
            break (None, name, Default::default());
        }
    };
    let prompt = format!("New {} (- clears it)", text::visible(&name));
    let Some(value) = menu.optional::<String>(&prompt, &text::shortened(&now, 40))? else {
        return menu.print("Nothing was changed.");
    };
    let value = if value == "-" { "" } else { &value };
    let command = MenuCommand::about("car set", &picked);
    menu.change(&match field {
        Some(field) => command.flag(field.flag(), Some(value)),
        None => command.flag("--detail", Some(&format!("{name}={value}"))),
    })
}

pub fn expense(menu: &mut Menu) -> Result<()> {
    let picked = menu.pick("add an expense to", Among::All)?;
    let command = MenuCommand::about("car expense", &picked)
        .with(&menu.required::<Amount>("Amount (with a minus for a refund)")?)
        .with(&menu.required::<Label>("What for")?)
        .flag("--vendor", menu.optional::<Label>("Paid to", "unknown")?.as_deref())
        .flag("--on", menu.date("Date", "today")?.as_deref());
    menu.change(&command)
}
