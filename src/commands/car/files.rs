//! The commands that import cars from a file and export the stock.

use super::names::{LocationName, vet_location};
use crate::commands::tell_of_import;
use crate::commands::types::READ_FLAGS;
use crate::commands::types::{self, ImportInput};
use crate::domain::lot::{DistanceUnit, Label};
use crate::error::{Error, Result};
use crate::formats::disk::Destination;
use crate::formats::table::Expectation;
use crate::import::cars::{self, ColumnRole, FeedSettings, ImportOptions, Summary};
use crate::lang::value::Value;
use crate::render::export;
use crate::session::parameters::{Located, Parameters, flag, repeated, required, switch};
use crate::session::{Argument, Choice, Command, Session, spelling};
use crate::text;
use std::path::PathBuf;

struct Mapping(ColumnRole, String);

impl Argument for Mapping {
    fn from_value(value: &Value) -> Result<Self> {
        let mapping = spelling(value)?;
        let (field, header) = mapping.split_once('=').ok_or_else(|| {
            Error::new("expected FIELD=HEADER").help("write it like --map \"price=Retail Price\"")
        })?;
        Ok(Self(ColumnRole::named(field)?, header.trim().trim_matches(['"', '\'']).into()))
    }
}

/// One field, or several with commas.
struct Roles(Vec<ColumnRole>);

impl Argument for Roles {
    fn from_value(value: &Value) -> Result<Self> {
        let mut roles = Vec::new();
        for name in types::comma_list(value)? {
            roles.push(ColumnRole::named(&name)?);
        }
        Ok(Self(roles))
    }
}

impl Choice for DistanceUnit {
    const WORDS: &[&str] = &["mi", "km"];
    const MEANINGS: &[Self] = &[Self::Miles, Self::Kilometres];
}

pub fn commands() -> Vec<Command> {
    let file = || required::<PathBuf>("FILE").located();
    let switches = (
        switch("--dry-run"),
        switch("--skip-bad"),
        switch("--restock"),
        switch("--sales"),
        switch("--explain"),
    );
    let feed = (flag::<Label>("--feed", "NAME"), switch("--fresh"));
    vec![
        Command::new("car import", "Add and update cars from a .csv, a workbook or JSON")
            .details(
                "Columns are matched by their usual names, and the other columns are kept. A row \
                 updates the car that has its VIN, else its stock number, else the feed's own id, \
                 else an identical row. One bad row stops the whole import. A table may be piped \
                 in instead of a file.",
            )
            .explains(READ_FLAGS)
            .explains(&[
                ("--dry-run", "Say what would change, and change nothing"),
                ("--skip-bad", "Leave out the bad rows, and import the rest"),
                ("--restock", "Let sold cars come back into stock"),
                ("--sales", "Take the rows as past sales"),
                ("--explain", "Show how the file is read, and import nothing"),
                (
                    "--feed",
                    "Remember the file's options under this name, and list the cars that have \
                     left the feed",
                ),
                ("--fresh", "Forget the options that the feed remembers"),
                ("--map", "Take a field from the column with this header"),
                ("--ignore", "Take no column for this field"),
                ("--unit", "The unit of a mileage that names none"),
                ("--location", "The location of a row that names none"),
            ])
            .example(
                "[{Brand: Ford, VIN: 8YY, Ask: 900}] | export feed.csv\ncar import feed.csv --map \
                 price=Ask --location North\ncar total",
                "900",
            )
            .takes((required::<ImportInput>("FILE").located(), switches, feed, settings()))
            .run(|oddlot, (file, switches, (feed, is_fresh), settings)| {
                let (is_dry, skip_bad, restock, are_sales, explains) = switches;
                if restock && are_sales {
                    return Err(
                        Error::new("--sales puts no car in stock").help("leave out --restock")
                    );
                }
                let mut options = ImportOptions {
                    settings: settings?,
                    feed,
                    skip_bad,
                    restock,
                    are_sales,
                    ..ImportOptions::new(oddlot.today())
                };
                oddlot.workspace.lot()?;
                if let Some(location) = &mut options.settings.location {
                    *location = vet_location(oddlot, location)?;
                }
                options.recall(oddlot.workspace.ledger.state(), is_fresh)?;
                if explains {
                    let is_known = |name: &str| cars::is_known(name, &options.settings);
                    return file
                        .explain(
                            oddlot,
                            &options.settings.reading,
                            Expectation { is_known: &is_known, may_be_list: false },
                        )
                        .map_err(|error| file.blame(error));
                }
                import(oddlot, &file, &options, is_dry).map(|()| Value::Nothing)
            }),
        Command::new("car export", "Write the stock to a .csv, .xlsx or .json file")
            .details(
                "Every imported column comes back out. For sales and reports, pipe them into \
                 `export`.",
            )
            .explains(&[
                (
                    "--public",
                    "Write only what a buyer may see: the price with your own fees in it, and no \
                     cost, acquired date, days or imported columns",
                ),
                ("--with", "Add an imported column to a public export"),
            ])
            .example(
                "car add 1998 Ford Ka Red 007 900; car export lot.xlsx; car remove 007; car \
                 import lot.xlsx; car list | get vin",
                "007",
            )
            .takes((file(), switch("--public"), repeated::<String>("--with", "COLUMN")))
            .run(|oddlot, (file, is_public, named)| export(oddlot, &file, is_public, &named)),
    ]
}

/// The flags that describe how to read a file. A named feed remembers these settings.
fn settings() -> impl Parameters<Values = Result<FeedSettings>> {
    let flags = (
        repeated::<Mapping>("--map", "FIELD=HEADER"),
        repeated::<Roles>("--ignore", "FIELD"),
        flag::<DistanceUnit>("--unit", "mi|km"),
        flag::<LocationName>("--location", "L"),
        types::read_options(),
    );
    flags.map(|(map, ignore, unit, location, reading)| {
        Ok(FeedSettings {
            reading: reading?,
            map: map.into_iter().map(|Mapping(role, header)| (role, header)).collect(),
            ignore: ignore.into_iter().flat_map(|Roles(roles)| roles).collect(),
            location: location.map(|LocationName(label)| label),
            unit,
        })
    })
}

fn import(
    oddlot: &mut Session,
    input: &Located<ImportInput>,
    options: &ImportOptions,
    is_dry: bool,
) -> Result<()> {
    let source = input.open(&options.settings.reading).map_err(|error| input.blame(error))?;
    let summary = oddlot.with_progress("Importing", |oddlot, tick| {
        let ledger = &mut oddlot.workspace.ledger;
        ledger.begin();
        let summary = cars::import(source, options, ledger, tick);
        if is_dry {
            ledger.roll_back()
        } else {
            ledger.keep()
        }
        summary
    });
    let file = &input.value;
    let summary =
        summary.map_err(|error| input.blame(error.context(format!("cannot import {file}"))))?;
    let Summary { added, updated, unchanged, .. } = summary;
    let lead = if is_dry { "Dry run, nothing changed. Would import" } else { "Imported" };
    let cars = text::counted(summary.cars(), if options.are_sales { "sale" } else { "car" });
    oddlot.note(&format!(
        "{lead} {cars} from {file}: {added} added, {updated} updated, {unchanged} unchanged."
    ));
    tell_of_import(oddlot, &summary.notes, &summary.warnings);
    Ok(())
}

fn export(
    oddlot: &mut Session,
    path: &Located<PathBuf>,
    is_public: bool,
    named: &[String],
) -> Result<()> {
    if !is_public && !named.is_empty() {
        return Err(Error::new("--with needs --public")
            .help("without --public, every column is written, cost too"));
    }
    let today = oddlot.today();
    let kind = types::export_kind(oddlot, path)?;
    let file =
        if is_public { Destination::ordinary(path) } else { oddlot.workspace.confidential(path) };
    let advertised = super::listing::advertised(oddlot)?;
    let unit = super::listing::usual_unit(oddlot)?;
    let (count, warning) = oddlot.with_progress("Exporting", |oddlot, tick| {
        let cars: Vec<_> =
            oddlot.workspace.lot()?.sorted().into_iter().map(|(_, car)| car).collect();
        let sheet = if is_public {
            export::cars::public_sheet(&cars, named, &advertised)?
        } else {
            export::cars::sheet(&cars, unit, today)
        };
        let warning = export::cars::width_warning(&sheet);
        sheet.save(&file, kind, tick).map(|()| (cars.len(), warning))
    })?;
    if let Some(warning) = warning {
        oddlot.warn(warning);
    }
    oddlot.confirm(|_| format!("Exported {} to {}.", text::counted(count, "car"), path.display()));
    Ok(())
}
