//! The `inv` commands, which keep count of items in bags.

use super::tell_of_import;
use super::types::{self, ImportInput, several};
use crate::commands::heading::{Heading, number, rows_of, text};
use crate::commands::types::READ_FLAGS;
use crate::domain::inventory::{Bag, Count, InventoryError, ItemName, Recount};
use crate::error::{Error, Result};
use crate::formats::disk::Destination;
use crate::formats::write::{self, FileKind, Sheet};
use crate::import;
use crate::import::items::ItemOptions;
use crate::lang::value::Value;
use crate::render::export::items;
use crate::session::Glossary;
use crate::session::parameters::{Located, Parameters, flag, optional, required, switch};
use crate::session::{Argument, Choice, Command, Session};
use crate::{render, text};
use std::path::PathBuf;

const COLUMNS: [Heading; 2] = [text("item"), number("count")];
const BAG_FLAG: Glossary = &[("--bag", "Use this bag in place of `main`")];
const BAGS: [Heading; 2] = [text("bag"), number("total")];

#[derive(Clone, Copy)]
enum CountOrder {
    Descending,
    Ascending,
}

impl Choice for CountOrder {
    const WORDS: &[&str] = &["count,desc", "count,asc"];
    const MEANINGS: &[Self] = &[Self::Descending, Self::Ascending];
}

/// The count after an item's name. An invalid count is most often the second word of an unquoted
/// name, so the error suggests quotes.
struct HowMany(Count);

impl Argument for HowMany {
    fn from_value(value: &Value) -> Result<Self> {
        let help = "the name comes first, in quotes if it has spaces, as in `\"gold coin\" 5`";
        Count::from_value(value).map(Self).map_err(|error| error.help(help))
    }
}

pub fn commands() -> Vec<Command> {
    let item = || required::<ItemName>("ITEM");
    let count = || optional::<HowMany>("N").map(|count| count.map_or(Count::ONE, |count| count.0));
    let named_bag = |name| flag::<Bag>(name, "NAME").map(Option::unwrap_or_default);
    let bag = || named_bag("--bag");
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
            .explains(BAG_FLAG)
            .example(r#"inv add "gold coin" 42; inv add "Gold Coin"; inv count "gold coin""#, "43")
            .takes((item(), count(), bag()))
            .run(|oddlot, (name, count, bag)| add(oddlot, &bag, &name, count)),
        Command::new("inv remove", "Take away N of an item, or one")
            .explains(BAG_FLAG)
            .example("inv add arrow 12; inv remove arrow 5; inv count arrow", "7")
            .takes((item().located(), count().located(), bag()))
            .run(|oddlot, (name, count, bag)| remove(oddlot, &bag, &name, &count)),
        Command::new("inv give", "Move N of an item, or one, from one bag to another")
            .details("If the giver has too few, none move.")
            .explains(&[
                ("--from", "The bag that gives; by default `main`"),
                ("--to", "The bag that receives; by default `main`"),
            ])
            .example("inv add gold 10; inv give gold 4 --to ann; inv count gold --bag ann", "4")
            .takes((item().located(), count().located(), named_bag("--from"), named_bag("--to")))
            .run(|oddlot, (name, count, from, to)| give(oddlot, &name, &count, &from, &to)),
        Command::new("inv loot", "Add one for each name, given as words or a list")
            .explains(BAG_FLAG)
            .example(r#"inv loot ruby ["gold coin", ruby]; inv count ruby"#, "2")
            .takes((several::<ItemName>("ITEM", 1), bag()))
            .run(|oddlot, (names, bag)| loot(oddlot, &bag, &names.unwrap_or_default())),
        Command::new("inv clear", "Remove every item of one bag")
            .explains(BAG_FLAG)
            .example("inv add rope; inv clear; inv total", "0")
            .takes(bag())
            .run(|oddlot, bag| clear(oddlot, &bag)),
        Command::new("inv count", "How many of an item there are")
            .explains(BAG_FLAG)
            .example("inv count rope", "0")
            .reads()
            .takes((item(), bag()))
            .run(|oddlot, (name, bag)| {
                Ok(oddlot.workspace.state()?.inventory.count(&name.key().within(&bag)))
            }),
        Command::new("inv total", "How many items there are in all")
            .explains(BAG_FLAG)
            .example("inv add rope; inv add torch 6; inv total", "7")
            .reads()
            .takes(bag())
            .run(|oddlot, bag| Ok(oddlot.workspace.state()?.inventory.total(&bag)?)),
        Command::new("inv bags", "List `main` and every other bag that holds something")
            .example("inv add rope 2 --bag ann; inv bags | to csv", "bag,total\nmain,0\nann,2")
            .returns(rows_of(&BAGS))
            .reads()
            .run(bags),
        Command::new("inv show", "List the items in the order they were first added")
            .explains(BAG_FLAG)
            .example(
                "inv add arrow 12; inv show",
                "Inventory:\n12 arrow\nTotal number of items: 12",
            )
            .example("inv add arrow 12; inv show | to csv", "item,count\narrow,12")
            .returns(rows_of(&COLUMNS))
            .view(|rows, _, _| render::inventory::list(rows))
            .reads()
            .takes(bag())
            .run(|oddlot, bag| rows(oddlot, &bag, None)),
        Command::new("inv table", "Show the items as a table, sorted by count,desc or count,asc")
            .explains(BAG_FLAG)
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
            .returns(rows_of(&COLUMNS))
            .view(|rows, _, screen| render::inventory::table(rows, screen))
            .takes((optional::<CountOrder>("ORDER"), bag()))
            .run(|oddlot, (order, bag)| rows(oddlot, &bag, order)),
        Command::new("inv import", "Add the items in a file, by default import_inventory.csv")
            .details(
                "The file is a list of names, or rows of a name and a count. A table or a list \
                 may be piped in instead.",
            )
            .explains(READ_FLAGS)
            .explains(BAG_FLAG)
            .explains(&[
                ("--names", "Take every cell as a name, even a number"),
                ("--skip-bad", "Leave out the rows that cannot be read, and import the rest"),
                ("--explain", "Show how the file is read, and import nothing"),
            ])
            .example(
                "inv add rope 2; inv export loot.csv; inv import loot.csv; inv count rope",
                "4",
            )
            .takes((
                optional::<ImportInput>("FILE").located(),
                (switch("--names"), switch("--skip-bad"), switch("--explain")),
                types::read_options(),
                bag(),
            ))
            .run(|oddlot, (file, (only_names, skips_bad, explains), reading, bag)| {
                let options = ItemOptions { reading: reading?, only_names, skips_bad };
                let usual = ImportInput::File("import_inventory.csv".into());
                let input = file.value.as_ref().unwrap_or(&usual);
                let outcome = match explains {
                    true => input.explain(oddlot, &options.reading, import::items::EXPECTATION),
                    false => import(oddlot, &bag, input, &options).map(|()| Value::Nothing),
                };
                outcome.map_err(|error| file.blame(error))
            }),
        Command::new("inv export", "Write the items to a file, by default export_inventory.csv")
            .details(
                "A .csv file gets one line, with each name repeated. A .xlsx or .json file gets a \
                 row for each item.",
            )
            .explains(BAG_FLAG)
            .explains(&[("--counts", "Give a .csv file a row for each item, with its count")])
            .example(
                "inv add arrow 500; inv export --counts; inv clear; inv import \
                 export_inventory.csv; inv total",
                "500",
            )
            .takes((file("export_inventory.csv"), switch("--counts"), bag()))
            .run(|oddlot, (file, counts, bag)| export(oddlot, &bag, &file, counts)),
    ]
}

fn loot(oddlot: &mut Session, bag: &Bag, names: &[ItemName]) -> Result<()> {
    if let Some(name) = names.iter().find(|name| name.spelling().ends_with(',')) {
        let name = text::quoted(name.spelling());
        return Err(Error::new(format!("{name} ends in a comma"))
            .help("separate names with spaces; `inv add` takes any name"));
    }
    for name in names {
        add(oddlot, bag, name, Count::ONE)?;
    }
    Ok(())
}

fn add(oddlot: &mut Session, bag: &Bag, name: &ItemName, count: Count) -> Result<()> {
    put_in(oddlot, bag, name, count)?;
    confirm(oddlot, "Added", bag, name, count);
    Ok(())
}

fn remove(
    oddlot: &mut Session,
    bag: &Bag,
    name: &Located<ItemName>,
    count: &Located<Count>,
) -> Result<()> {
    let removal = removal(oddlot, bag, name, count)?;
    oddlot.workspace.ledger.recount(removal)?;
    confirm(oddlot, "Removed", bag, name, count.value);
    Ok(())
}

fn give(
    oddlot: &mut Session,
    name: &Located<ItemName>,
    count: &Located<Count>,
    from: &Bag,
    to: &Bag,
) -> Result<()> {
    if from.key() == to.key() {
        let error = Error::new(format!("{} cannot give to itself", from.title()));
        return Err(error.help("name the other bag with --to or --from"));
    }
    let held = oddlot.workspace.state()?.inventory.get(&name.key().within(from));
    let spelt = held.map_or_else(|| name.value.clone(), ItemName::of);
    let taken = removal(oddlot, from, name, count)?;
    oddlot.workspace.ledger.recount(taken)?;
    put_in(oddlot, to, &spelt, count.value)?;
    oddlot.confirm(|oddlot| {
        let giver = format!("{from} (now {})", held_now(oddlot, from, name));
        let taker = format!("{to} (now {})", held_now(oddlot, to, name));
        format!("Gave {} {} from {giver} to {taker}.", count.value, text::visible(spelt.spelling()))
    });
    Ok(())
}

fn put_in(oddlot: &mut Session, bag: &Bag, name: &ItemName, count: Count) -> Result<()> {
    let addition = oddlot.workspace.state()?.inventory.add(bag, name, count)?;
    oddlot.workspace.ledger.recount(addition)
}

fn removal(
    oddlot: &mut Session,
    bag: &Bag,
    name: &Located<ItemName>,
    count: &Located<Count>,
) -> Result<Recount> {
    let inventory = &oddlot.workspace.state()?.inventory;
    inventory.remove(bag, name, count.value).map_err(|error| match error {
        InventoryError::Missing { .. } => {
            let held = inventory.items(bag);
            let guess = if held.is_empty() && !bag.is_main() {
                text::did_you_mean(&bag.to_string(), inventory.bags().iter().map(Bag::to_string))
            } else {
                text::did_you_mean(name.spelling(), held.iter().map(|(_, item)| &item.name))
            };
            name.blame(error).maybe_help(guess)
        }
        _ => count.blame(error),
    })
}

fn held_now(oddlot: &Session, bag: &Bag, name: &ItemName) -> i64 {
    oddlot.workspace.ledger.state().inventory.count(&name.key().within(bag))
}

fn confirm(oddlot: &mut Session, verb: &str, bag: &Bag, name: &ItemName, count: Count) {
    oddlot.confirm(|oddlot| {
        let now = held_now(oddlot, bag, name);
        let place = if bag.is_main() { String::new() } else { format!(" in {}", bag.title()) };
        format!("{verb} {count} {} (now {now}{place}).", text::visible(name.spelling()))
    });
}

fn clear(oddlot: &mut Session, bag: &Bag) -> Result<()> {
    for removal in oddlot.workspace.state()?.inventory.clear(bag) {
        oddlot.workspace.ledger.recount(removal)?;
    }
    oddlot.confirm(|_| {
        if bag.is_main() {
            "The inventory is empty.".into()
        } else {
            format!("Emptied {}.", bag.title())
        }
    });
    Ok(())
}

fn bags(oddlot: &mut Session) -> Result<Value> {
    let inventory = &oddlot.workspace.state()?.inventory;
    let mut rows = Vec::new();
    for bag in inventory.bags() {
        rows.push(vec![bag.to_string().into(), inventory.total(&bag)?.into()]);
    }
    Value::table(&BAGS, rows)
}

fn rows(oddlot: &mut Session, bag: &Bag, order: Option<CountOrder>) -> Result<Value> {
    let mut items = oddlot.workspace.state()?.inventory.items(bag);
    items.sort_by_key(|(_, item)| match order {
        Some(CountOrder::Descending) => -item.count,
        Some(CountOrder::Ascending) => item.count,
        None => 0,
    });
    Value::table(
        &COLUMNS,
        items.iter().map(|(_, item)| vec![item.name.clone().into(), item.count.into()]),
    )
}

fn import(
    oddlot: &mut Session,
    bag: &Bag,
    file: &ImportInput,
    options: &ItemOptions,
) -> Result<()> {
    let source = file.open(&options.reading)?;
    let counts =
        oddlot.with_progress("Importing", |_, tick| import::items::read(source, options, tick));
    let counts = counts.map_err(|error| error.context(format!("cannot import {file}")))?;
    for (name, count) in counts.items.values() {
        put_in(oddlot, bag, name, *count)?;
    }
    let total = text::counted(counts.total, "item");
    let kinds = text::counted(counts.items.len(), "kind");
    oddlot.note(&format!("Imported {total} of {kinds} from {file}."));
    tell_of_import(oddlot, &counts.notes, &counts.warnings);
    Ok(())
}

fn export(oddlot: &mut Session, bag: &Bag, path: &Located<PathBuf>, counts: bool) -> Result<()> {
    let kind = types::export_kind(oddlot, path)?;
    let file = Destination::ordinary(path);
    oddlot.with_progress("Exporting", |oddlot, tick| -> Result<(), Error> {
        let inventory = &oddlot.workspace.state()?.inventory;
        if kind == FileKind::Csv && !counts {
            return write::save_csv(&file, items::repeated_names(inventory, bag)?);
        }
        let rows = items::counted_rows(inventory, bag, kind)?
            .into_iter()
            .map(|(name, count)| vec![name.into(), count.into()]);
        Sheet::new(COLUMNS.map(|it| it.name.into()).into(), rows).save(&file, kind, tick)
    })?;
    oddlot.confirm(|_| format!("Exported {} to {}.", bag.title(), path.display()));
    Ok(())
}
