use super::types::{self, several};
use crate::error::{Error, Result};
use crate::exchange::items;
use crate::files::write::{self, FileKind, Sheet};
use crate::files::{Reading, Table};
use crate::inventory::{Count, InventoryError, ItemName};
use crate::language::value::Value;
use crate::session::parameters::{Located, Parameters, optional, required, switch};
use crate::session::{Argument, Choice, Command, Session};
use crate::state::Entry;
use crate::{render, text};
use std::path::PathBuf;

const COLUMNS: [&str; 2] = ["item", "count"];

#[derive(Clone, Copy)]
enum Order {
    Descending,
    Ascending,
}

impl Choice for Order {
    const WORDS: &[&str] = &["count,desc", "count,asc"];
    const MEANINGS: &[Self] = &[Self::Descending, Self::Ascending];
}

/// The count after an item's name. A wrong one is most often the rest of the name.
struct HowMany(Count);

impl Argument for HowMany {
    #[inline]
    fn from_value(value: &Value) -> Result<Self> {
        let help = "the name comes first, in quotes if it has spaces, as in `\"gold coin\" 5`";
        Count::from_value(value).map(Self).map_err(|error| error.help(help))
    }
}

pub fn commands() -> Vec<Command> {
    let item = || required::<ItemName>("ITEM");
    let count = || optional::<HowMany>("N").map(|count| count.map_or(Count::ONE, |count| count.0));
    let file = |default: &'static str| {
        optional::<PathBuf>("FILE")
            .map(move |file| file.unwrap_or_else(|| default.into()))
            .located()
    };
    vec![
        Command::new("inv add", "Add N of an item, or one")
            .details(
                "Names that differ only in letter case, outer spaces or Unicode normalisation are \
                 one item.",
            )
            .example(r#"inv add "gold coin" 42; inv add "Gold Coin"; inv count "gold coin""#, "43")
            .takes((item(), count())).run(|oddlot, (name, count)| add(oddlot, &name, count)),
        Command::new("inv remove", "Take away N of an item, or one")
            .example("inv add arrow 12; inv remove arrow 5; inv count arrow", "7")
            .takes((item().located(), count().located())).run(|oddlot, (name, count)| remove(oddlot, &name, &count)),
        Command::new("inv loot", "Add one for each name, given as words or a list")
            .example(r#"inv loot ruby ["gold coin", ruby]; inv count ruby"#, "2")
            .takes(several::<ItemName>("ITEM", 1)).run(|oddlot, names| loot(oddlot, &names.unwrap_or_default())),
        Command::new("inv clear", "Remove every item")
            .example("inv add rope; inv clear; inv total", "0")
            .run(|oddlot| {
                let keys: Vec<_> = oddlot
                    .workspace
                    .state()?
                    .inventory
                    .items()
                    .iter()
                    .map(|(key, _)| Entry::item(key, None))
                    .collect();
                keys.into_iter().for_each(|entry| oddlot.workspace.ledger.put(entry));
                oddlot.confirm(|_| "The inventory is empty.".into());
                Ok(())
            }),
        Command::new("inv count", "How many of an item there are")
            .example("inv count rope", "0")
            .takes(item()).run(|oddlot, name| Ok(oddlot.workspace.state()?.inventory.count(name.key()))),
        Command::new("inv total", "How many items there are in all")
            .example("inv add rope; inv add torch 6; inv total", "7")
            .run(|oddlot| Ok(oddlot.workspace.state()?.inventory.total()?)),
        Command::new("inv show", "List the items in the order they were first added")
            .example(
                "inv add arrow 12; inv show",
                "Inventory:\n12 arrow\nTotal number of items: 12",
            )
            .example("inv add arrow 12; inv show | to csv", "item,count\narrow,12")
            .columns(|| COLUMNS.into())
            .view(|rows, _, _| render::inventory::list(rows))
            .run(|oddlot| rows(oddlot, None)),
        Command::new("inv table", "Show the items as a table, sorted by count,desc or count,asc")
            .example(
                "inv add rope; inv add torch 6; inv table count,desc",
                concat!(
                    "Inventory:\n",
                    "  count    item name\n",
                    "--------------------\n",
                    "      6        torch\n",
                    "      1         rope\n",
                    "--------------------\n",
                    "Total number of items: 7"
                ),
            )
            .columns(|| COLUMNS.into())
            .view(|rows, _, _| render::inventory::table(rows))
            .takes(optional::<Order>("ORDER")).run(rows),
        Command::new("inv import", "Add the items in a file, by default import_inventory.csv")
        .details(
            "The file is a list of names, or rows of a name and a count. --names takes every cell \
             as a name, even a number.",
        )
        .example("inv add rope 2; inv export loot.csv; inv import loot.csv; inv count rope", "4")
        .takes((file("import_inventory.csv"), switch("--names"), types::reading())).run(|oddlot, (file, names, reading)| import(oddlot, &file, names, &reading)),
        Command::new("inv export", "Write the items to a file, by default export_inventory.csv")
            .details(
                "A .csv file gets one line with each name repeated, or with --counts a row for \
                 each item. A .xlsx or .json file always gets rows.",
            )
            .example(
                "inv add arrow 500; inv export --counts; inv clear; inv import \
                 export_inventory.csv; inv total",
                "500",
            )
            .takes((file("export_inventory.csv"), switch("--counts"))).run(|oddlot, (file, counts)| export(oddlot, &file, counts)),
    ]
}

fn loot(oddlot: &mut Session, names: &[ItemName]) -> Result<()> {
    if let Some(name) = names.iter().find(|name| name.spelling().ends_with(',')) {
        let name = text::quoted(name.spelling());
        oddlot.warn(format!("{name} was taken as a name; separate names with spaces"));
    }
    names.iter().try_for_each(|name| add(oddlot, name, Count::ONE))
}

fn add(oddlot: &mut Session, name: &ItemName, count: Count) -> Result<()> {
    let item = oddlot.workspace.state()?.inventory.added(name, count)?;
    oddlot.workspace.ledger.put(Entry::item(name.key(), item));
    confirm(oddlot, "Added", name, count);
    Ok(())
}

fn remove(oddlot: &mut Session, name: &Located<ItemName>, count: &Located<Count>) -> Result<()> {
    let inventory = &oddlot.workspace.state()?.inventory;
    let item = inventory.removed(name, count.value).map_err(|error| match error {
        InventoryError::Missing(_) => {
            let held = inventory.items().into_iter().map(|(_, item)| &item.name);
            name.blame(error).maybe_help(text::did_you_mean(name.spelling(), held))
        }
        _ => count.blame(error),
    })?;
    oddlot.workspace.ledger.put(Entry::item(name.key(), item));
    confirm(oddlot, "Removed", name, count.value);
    Ok(())
}

fn confirm(oddlot: &mut Session, verb: &str, name: &ItemName, count: Count) {
    oddlot.confirm(|oddlot| {
        let now = oddlot.workspace.ledger.state().inventory.count(name.key());
        format!("{verb} {count} {} (now {now}).", text::visible(name.spelling()))
    });
}

fn rows(oddlot: &mut Session, order: Option<Order>) -> Result<Value> {
    let mut items = oddlot.workspace.state()?.inventory.items();
    items.sort_by_key(|(_, item)| match order {
        Some(Order::Descending) => -item.count,
        Some(Order::Ascending) => item.count,
        None => 0,
    });
    Value::table(
        &COLUMNS,
        items.iter().map(|(_, item)| vec![item.name.clone().into(), item.count.into()]),
    )
}

fn import(
    oddlot: &mut Session,
    path: &Located<PathBuf>,
    names: bool,
    reading: &Reading,
) -> Result<()> {
    let table = Table::open(path, reading).map_err(|error| path.blame(error))?;
    let tally = oddlot.with_progress("Importing", |_, tick| items::read(&table, names, tick));
    let tally = tally
        .map_err(|error| path.blame(error.context(format!("cannot import {}", path.display()))))?;
    for (key, (name, count)) in &tally.items {
        let item = oddlot.workspace.state()?.inventory.added(name, *count)?;
        oddlot.workspace.ledger.put(Entry::item(key, item));
    }
    let (total, kinds) =
        (text::counted(tally.total, "item"), text::counted(tally.items.len(), "kind"));
    oddlot.console.note(&format!("Imported {total} of {kinds} from {}.", path.display()));
    tally.notes.iter().for_each(|note| oddlot.console.note(&format!("  {note}")));
    tally.warnings.iter().for_each(|warning| oddlot.warn(warning));
    Ok(())
}

fn export(oddlot: &mut Session, path: &Located<PathBuf>, counts: bool) -> Result<()> {
    let kind = types::export_kind(oddlot, path)?;
    oddlot.with_progress("Exporting", |oddlot, tick| -> Result<(), Error> {
        let inventory = &oddlot.workspace.state()?.inventory;
        if kind == FileKind::Csv && !counts {
            return write::save_csv(path, items::repeated_names(inventory)?);
        }
        let rows = items::counted_rows(inventory)?
            .into_iter()
            .map(|(name, count)| vec![name.into(), count.into()]);
        Sheet { columns: COLUMNS.map(Into::into).into(), rows: Box::new(rows), dates: &[] }
            .save(path, kind, tick)
    })?;
    oddlot.confirm(|_| format!("Exported the inventory to {}.", path.display()));
    Ok(())
}
