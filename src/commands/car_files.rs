//! Importing and exporting the lot.

use super::types::{self, Location};
use crate::error::{Error, Result};
use crate::exchange::car_import::{self, Options};
use crate::exchange::{car_export, car_tally::Summary, fields::Role};
use crate::files::{Table, dates::Order, numbers::Mark};
use crate::interpreter::{Args, Argument, Command, Interpreter, Presence, spelling};
use crate::text;
use crate::value::Value;
use std::path::PathBuf;

struct Mapping(Role, String);

impl Argument for Mapping {
    fn from_value(value: &Value) -> Result<Self> {
        let mapping = spelling(value)?;
        let (field, header) = mapping.split_once('=').ok_or_else(|| {
            Error::new("expected FIELD=HEADER").help("write it like --map \"price=Retail Price\"")
        })?;
        Ok(Self(Role::named(field)?, header.trim().trim_matches(['"', '\'']).into()))
    }
}

struct Headers(Vec<String>);

impl Argument for Headers {
    fn from_value(value: &Value) -> Result<Self> {
        types::comma_list(value).map(Self)
    }
}

pub fn commands() -> Vec<Command> {
    let import = Command::new("car import", "Add and update cars from a .csv, .xlsx or .json file")
        .details(
            "Columns are matched by their usual names, and the others are kept. A car is updated \
             by its VIN, else its stock number, else an identical row. One bad row stops it all, \
             unless --skip-bad. --map names a field's column, --columns stands in for a missing \
             header, --location is for rows without one, and --restock lets sold cars come back.",
        )
        .required::<PathBuf>("FILE")
        .switch("--dry-run")
        .switch("--skip-bad")
        .param::<Mapping>("--map", Presence::RepeatedFlag("FIELD=HEADER"))
        .flag::<Headers>("--columns", "A,B,…")
        .flag::<Location>("--location", "L")
        .switch("--restock")
        .flag::<Order>("--dates", "dmy|mdy")
        .flag::<Mark>("--decimal", "point|comma");
    vec![
        types::with_reading_flags(import)
            .example(
                "[{Brand: Ford, VIN: 8YY, Ask: 900}] | export feed.csv\ncar import feed.csv --map \
                 price=Ask --location North\ncar total",
                "900",
            )
            .run(self::import),
        Command::new("car export", "Write the stock to a .csv, .xlsx or .json file")
            .details(
                "Every imported column comes back out. For sales and reports, pipe them into \
                 `export`.",
            )
            .required::<PathBuf>("FILE")
            .example(
                "car add 1998 Ford Ka Red 007 900; car export lot.xlsx; car remove 007; car \
                 import lot.xlsx; car list | get vin",
                "007",
            )
            .run(export),
    ]
}

fn import(oddlot: &mut Interpreter, args: &Args) -> Result<()> {
    let (path, is_dry) = (args.get::<PathBuf>("FILE")?, args.has("--dry-run"));
    let options = Options {
        map: args.all("--map")?.into_iter().map(|Mapping(field, header)| (field, header)).collect(),
        columns: args.optional("--columns")?.map(|Headers(headers)| headers),
        location: args.optional("--location")?.map(|Location(label)| label).unwrap_or_default(),
        skip_bad: args.has("--skip-bad"),
        restock: args.has("--restock"),
        dates: args.optional("--dates")?,
        decimal: args.optional("--decimal")?,
        today: oddlot.today(),
    };
    let table =
        Table::open(&path, &types::reading(args)?).map_err(|error| args.blame("FILE", error))?;
    oddlot.workspace.lot()?;
    let summary = oddlot.with_progress("Importing", |oddlot, tick| {
        let ledger = &mut oddlot.workspace.ledger;
        ledger.begin();
        let summary =
            ledger.bulk(table.likely_rows(), |lot| car_import::import(&table, &options, lot, tick));
        if is_dry {
            ledger.roll_back()
        } else {
            ledger.keep()
        }
        summary
    });
    let file = path.display();
    let summary = summary
        .map_err(|error| args.blame("FILE", error.context(format!("cannot import {file}"))))?;
    let Summary { added, updated, unchanged, .. } = summary;
    let lead = if is_dry { "Dry run, nothing changed. Would import" } else { "Imported" };
    let cars = text::counted(added + updated + unchanged, "car");
    oddlot.console.note(&format!(
        "{lead} {cars} from {file}: {added} added, {updated} updated, {unchanged} unchanged."
    ));
    summary.notes.iter().for_each(|note| oddlot.console.note(&format!("  {note}")));
    summary.warnings.iter().for_each(|warning| oddlot.warn(warning));
    Ok(())
}

fn export(oddlot: &mut Interpreter, args: &Args) -> Result<()> {
    let (path, today) = (args.get::<PathBuf>("FILE")?, oddlot.today());
    let kind = types::export_kind(oddlot, args, &path)?;
    let count = oddlot.with_progress("Exporting", |oddlot, tick| {
        let cars: Vec<_> =
            oddlot.workspace.lot()?.sorted().into_iter().map(|(_, car)| car).collect();
        car_export::sheet(&cars, today).save(&path, kind, tick).map(|()| cars.len())
    })?;
    oddlot.confirm(|_| format!("Exported {} to {}.", text::counted(count, "car"), path.display()));
    Ok(())
}
