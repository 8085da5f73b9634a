//! The menu's changes to the stock.

use super::asking::{Answer, Menu};
use super::entering::{MenuCommand, Saving};
use crate::domain::lot::{Among, Amount, Field, Label, Mileage, Money, Vin, Year};
use crate::error::Result;
use crate::session::Session;
use crate::{render, text};

fn year(menu: &mut Menu) -> Result<Answer> {
    menu.checked("Year", |oddlot, year: Year| Ok(year.possible_on(oddlot.today()).map(drop)?))
}

pub fn is_free(oddlot: &mut Session, vin: Vin) -> Result<()> {
    Ok(oddlot.workspace.lot()?.check_vin_is_free(&vin, &[])?)
}

/// Adds a car. Piped answers give only the six required details of `car add`. A person at a
/// terminal is also asked for the cost.
pub fn add(menu: &mut Menu) -> Result<()> {
    let request = MenuCommand::new("car add")
        .with(year(menu)?)
        .with(menu.required::<Label>("Make")?)
        .with(menu.required::<Label>("Model")?)
        .with(menu.required::<Label>("Color")?)
        .with(menu.checked("VIN", is_free)?)
        .with(menu.required::<Money>("Price")?);
    let cost =
        if menu.is_typed { menu.optional::<Money>("What it cost", "unknown")? } else { None };
    match cost {
        Some(cost) => {
            menu.propose(request.flag("--cost", cost).dated("--acquired", None), Saving::Later)
        }
        None => menu.change(&request, Saving::Later),
    }
}

pub fn buy(menu: &mut Menu) -> Result<()> {
    let vin = menu.checked("VIN", is_free)?;
    let today = menu.oddlot.today();
    let lot = menu.oddlot.workspace.lot()?;
    let decoded = lot.bought(vin.read()?, Money::default(), today, Label::default());
    let year = match decoded.year {
        Some(year) => menu.suggested::<Year>("Year", Some(year.to_string()))?,
        None => year(menu)?,
    };
    let make = menu.suggested::<Label>("Make", decoded.make.known().map(String::from))?;
    let model = menu.suggested::<Label>("Model", decoded.model.known().map(String::from))?;
    let color = decoded.color.known().unwrap_or("unknown");
    let request = MenuCommand::new("car buy")
        .with(vin)
        .with(menu.required::<Money>("What it cost")?)
        .flag("--year", year)
        .flag("--make", make)
        .flag("--model", model)
        .flag("--color", menu.optional::<Label>("Color", color)?)
        .flag("--mileage", menu.optional::<Mileage>("Mileage", "unknown")?)
        .flag("--price", menu.optional::<Money>("Asking price", "none yet")?)
        .flag("--from", menu.optional::<Label>("Bought from", "unknown")?)
        .flag("--location", menu.optional::<Label>("Location", "none")?)
        .dated("--on", menu.date("Date of the purchase", "today")?);
    menu.propose(request, Saving::Later)
}

pub fn delete(menu: &mut Menu) -> Result<()> {
    let picked = menu.pick_listed("delete")?;
    let request = MenuCommand::about("car remove", &picked);
    if !menu.is_typed {
        return menu.change(&request, Saving::Later);
    }
    menu.print("Delete only a car that was entered by mistake; (j) writes one off.")?;
    menu.propose(request, Saving::Later)
}

pub fn transfer(menu: &mut Menu) -> Result<()> {
    let picked = menu.pick_listed("move")?;
    let request = MenuCommand::about("car move", &picked).with(menu.required::<Label>("Location")?);
    if !menu.is_typed {
        menu.change(&request, Saving::Later)?;
        return menu.print("Moved.");
    }
    let request = request.dated("--on", menu.date("Date of the move", "today")?);
    menu.propose(request, Saving::Later)
}

pub fn reprice(menu: &mut Menu) -> Result<()> {
    let picked = menu.pick("price", Among::Stock)?;
    menu.print(&render::lot::line(&picked.car, menu.currency()))?;
    let price = menu.required::<Money>("New price")?;
    menu.change(&MenuCommand::about("car set", &picked).flag("--price", price), Saving::Later)
}

pub fn change(menu: &mut Menu) -> Result<()> {
    let picked = menu.pick("change", Among::All)?;
    let own = Field::ALL.iter().map(|field| field.name());
    let names: Vec<_> = own.chain(picked.car.extra.iter().map(|(name, _)| name.as_str())).collect();
    let title = picked.car.title();
    menu.print(&format!("{title} has: {}.", text::visible(&text::some_of(&names, 30, ", "))))?;
    let (field, name, now) = loop {
        let name = menu.required::<Label>("Detail to change, or a new one")?.value.to_string();
        let is_meant = |known: &str| text::fold(known) == text::fold(&name);
        if let Some(field) = Field::ALL.iter().find(|field| is_meant(field.name())) {
            break (Some(*field), name, field.text(&picked.car));
        } else if let Some((_, now)) = picked.car.extra.iter().find(|(known, _)| is_meant(known)) {
            break (None, name, now.clone());
        } else if menu.agrees(&format!("It has no {}. Add that?", text::quoted(&name)))? {
            break (None, name, Default::default());
        }
    };
    let label = format!("New {name} (- clears it)");
    let Some(typed) = menu.optional::<String>(&label, &text::shortened(&now, 40))? else {
        return menu.print("Nothing was changed.");
    };
    let value = Some(typed.value.to_string()).filter(|it| it != "-").unwrap_or_default();
    let request = MenuCommand::about("car set", &picked);
    let mut request = match field {
        Some(field) => request.flag(field.flag(), typed.with_value(value)),
        None => request.flag("--detail", typed.with_value(format!("{name}={value}"))),
    };
    match field {
        Some(Field::Cost) => menu.propose(request.dated("--posted", None), Saving::Later),
        // These two fields need confirming too, because they move the car's cost to another month
        // or location.
        Some(Field::Acquired | Field::Location) => menu.propose(request, Saving::Later),
        _ => {
            menu.try_out(&mut request)?;
            menu.change(&request, Saving::Later)
        }
    }
}

pub fn expense(menu: &mut Menu) -> Result<()> {
    let picked = menu.pick("add an expense to", Among::All)?;
    let request = MenuCommand::about("car expense", &picked)
        .with(menu.required::<Amount>("Amount (with a minus for a refund)")?)
        .with(menu.required::<Label>("What for")?)
        .flag("--vendor", menu.optional::<Label>("Paid to", "unknown")?)
        .dated("--on", menu.date("Date", "today")?);
    menu.propose(request, Saving::Later)
}
