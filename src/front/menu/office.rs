//! The menu's paperwork: customers, printed pages and backups.

use super::asking::{Answer, Menu};
use super::entering::{MenuCommand, Saving};
use super::picking::Picked;
use crate::domain::lot::{Among, Customer, Label};
use crate::error::{Error, Result};
use crate::front::dialogue;
use crate::{render, text};
use std::path::{Path, PathBuf};

pub fn customer(menu: &mut Menu) -> Result<()> {
    let typed: Label = menu.required::<Label>("Name or phone")?.read()?;
    let is_match =
        |it: &&Customer| it.joined_to.is_none() && (it.answers_to(&typed) || it.resembles(&typed));
    let found = menu.oddlot.workspace.lot()?.customers.all().filter(is_match);
    let (lines, names): (Vec<_>, Vec<_>) = found.map(|it| (it.describe(), it.numbered())).unzip();
    let name = Answer::fixed(match &names[..] {
        [] => return menu.print("No customer matches."),
        [only] => only.as_str(),
        _ => &names[menu.one_of("Customer", &lines)?],
    });
    let details = menu.query(&MenuCommand::new("customer show").with(name.clone()))?;
    menu.print(&render::lot::with_table(&details, "cars", menu.oddlot.console.screen()))?;
    if !menu.agrees("Change their details?")? {
        return Ok(());
    }
    let (mut request, mut is_changed) = (MenuCommand::new("customer set").with(name), false);
    for flag in ["--name", "--phone", "--address", "--email"] {
        let field = flag.trim_start_matches('-');
        let now = Some(details.field(field)).filter(|now| !now.is_nothing());
        let now = now.map_or("none".into(), ToString::to_string);
        let new = menu.optional::<Label>(&render::capitalised(field), &now)?;
        is_changed |= new.is_some();
        request = request.flag(flag, new);
    }
    // The user must confirm the change, because a new name can join two customers and so merge
    // their money.
    if is_changed { menu.propose(request, Saving::Later) } else { Err(Error::interrupted()) }
}

pub fn back_up(menu: &mut Menu) -> Result<()> {
    if menu.oddlot.workspace.has_unsaved() && menu.agrees("Save your changes first?")? {
        menu.close_way_back();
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
    let mut pages = vec![if picked.car.sale.is_some() { "bill" } else { "sticker" }];
    pages.extend((!picked.car.payments().is_empty()).then_some("receipt"));
    let index = if pages.len() > 1 { menu.one_of("Page", &pages)? } else { 0 };
    print_page(menu, &picked, pages[index])
}

pub fn print_page(menu: &mut Menu, picked: &Picked, page: &str) -> Result<()> {
    let (request, file) = page_file(menu, picked, page)?;
    write_page(menu, &request, file)
}

/// Asks which file to write a page to. Returns the command that writes the page, and the file's
/// path.
pub fn page_file(menu: &mut Menu, picked: &Picked, page: &str) -> Result<(MenuCommand, PathBuf)> {
    let name = picked.car.short_handle().unwrap_or("car");
    let name: String = name.chars().filter(|c| c.is_alphanumeric()).collect();
    let file = new_file(menu, page, &format!("{page}-{name}"), "html")?;
    let request = MenuCommand::about("car print", picked).with(Answer::fixed(page));
    Ok((request.with(menu.answer(file.to_string_lossy().as_ref())), file))
}

pub fn write_page(menu: &mut Menu, request: &MenuCommand, file: PathBuf) -> Result<()> {
    menu.query(request)?;
    if menu.is_typed && menu.agrees("Open it now, to print it?")? {
        let file = std::path::absolute(file)?;
        open::that_detached(&file)
            .map_err(|_| Error::new(format!("no browser would start; open {}", file.display())))?;
    }
    Ok(())
}

/// Asks for the name of a file that does not exist yet. The caller writes the file next, so the
/// action can no longer go back.
pub fn new_file(menu: &mut Menu, what: &str, stem: &str, ending: &str) -> Result<PathBuf> {
    let further = (2..).map(|number| format!("{stem}-{number}.{ending}"));
    let mut names = std::iter::once(format!("{stem}.{ending}")).chain(further);
    let usual = names.find(|name| !Path::new(name).exists()).unwrap_or_default();
    let file = menu.ask_until(&format!("File for the {what}"), Some(&usual), |_, answer| {
        let file =
            crate::formats::disk::expand_home(if answer.is_empty() { &usual } else { answer });
        let file = if file.extension().is_some() { file } else { file.with_extension(ending) };
        if file.exists() {
            Err(Error::new("there is such a file already; type another name"))
        } else {
            Ok(file)
        }
    })?;
    menu.note_change();
    Ok(file)
}
