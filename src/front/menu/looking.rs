//! Listing, finding and viewing cars.

use super::asking::Menu;
use super::deal::figures;
use super::entering::MenuCommand;
use crate::domain::lot::{Among, Car, Field};
use crate::error::Result;
use crate::{render, text};

/// Lists the cars: as a table with a line for each car at a terminal, and as the plain list for
/// piped answers.
pub fn list(menu: &mut Menu) -> Result<()> {
    menu.oddlot.workspace.lot()?;
    let (currency, screen) = (menu.currency(), menu.oddlot.console.screen());
    let cars = menu.oddlot.workspace.ledger.state().lot.sorted();
    let cars = cars.iter().map(|(_, car)| *car);
    let listing = match menu.is_typed && cars.len() > 0 {
        true => render::lot::stock_table(cars, currency, screen)?,
        false => render::lot::list(cars, currency),
    };
    menu.print(&listing)
}

pub fn find(menu: &mut Menu) -> Result<()> {
    let words = menu.required::<String>("Words to find")?.value.to_string();
    let words: Vec<_> = words.split_whitespace().map(text::searchable).collect();
    let currency = render::lot::currency(menu.oddlot.workspace.state()?);
    let lot = menu.oddlot.workspace.lot()?;
    let mut cars = lot.matching(&words);
    cars.extend(lot.all().filter(|(_, car)| {
        car.has_customer(&words) && (car.sale.is_some() || !car.matches(&words))
    }));
    let lines = cars.into_iter().map(|(_, car)| render::lot::full_line(car, currency));
    let found = render::lines(lines);
    menu.print(if found.is_empty() { "No car in stock matches." } else { &found })
}

/// Shows one car. A customer may be watching, so the cost and the imported columns are shown only
/// after the user agrees.
pub fn view(menu: &mut Menu) -> Result<()> {
    let picked = menu.pick("view", Among::All)?;
    let car: &Car = &picked.car;
    menu.print(&render::lot::full_line(car, menu.currency()))?;
    if car.sale.is_some() {
        let deal = menu.query(&MenuCommand::about("car deal", &picked))?;
        menu.print(&figures(menu, &deal))?;
    }
    let entries = car.described_entries();
    let (shared, private): (Vec<_>, Vec<_>) = entries.iter().partition(|it| it.0 == "payment");
    let line = |(noun, _, words): &(_, _, String)| format!("{noun}: {}", text::visible(words));
    shared.into_iter().try_for_each(|entry| menu.print(&line(entry)))?;
    if !menu.agrees(&format!("Show its {} and all other details?", Field::Cost.name()))? {
        return Ok(());
    }
    let details = menu.query(&MenuCommand::about("car show", &picked).switch("--all"))?;
    menu.print(&render::known_fields(&details))?;
    private.into_iter().try_for_each(|entry| menu.print(&line(entry)))
}
