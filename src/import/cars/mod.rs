//! Imports a feed of cars, or of past sales, onto the lot.
//!
//! An import has these steps:
//!
//! 1. `survey` looks over the table and chooses the `layout` of its columns.
//! 2. `rows` reads each row with `cells`, and `identity` works out how to recognise its car.
//! 3. `intake` applies each row to the lot.
//! 4. `tally` reports what happened.
//!
//! `currencies` checks the currency of each amount. `sale_cells` and `sales` handle the parts that
//! differ for a file of past sales.
//!
//! These must stay true:
//!
//! - Importing the same file again adds no cars.
//! - A bad row fails the whole import, unless `--skip-bad` is given.
//! - A blank cell never erases a field of a car that is already on the lot.
//! - A car that is missing from a feed is reported at most. It is never removed.
//! - All the amounts that are imported are in one currency, which is the lot's.

mod blanks;
mod cells;
mod currencies;
mod gaps;
mod header;
mod identity;
mod intake;
mod keys;
mod layout;
mod options;
mod role;
mod rows;
mod sale_cells;
mod sales;
mod settings;
mod shared;
mod status;
mod survey;
mod tally;

pub use header::is_known;
pub use options::ImportOptions;
pub use role::ColumnRole;
pub use settings::FeedSettings;
pub use tally::Summary;

use crate::domain::lot::{Currency, Field};
use crate::error::{Error, Result};
use crate::formats::table::Expectation;
use crate::formats::{RawTable, TableSource, Tick};
use crate::state::Ledger;
use crate::text;
use currencies::Currencies;
use gaps::Gap;
use header::FeedHeader;
use identity::Identifier;
use intake::Intake;
use layout::FeedLayout;
use role::SalePart;
use rows::RowReader;
use status::StatusColumn;
use survey::FeedSurvey;

/// The name of a column that an export adds after a car's fields. `MILEAGE_UNIT` is another.
pub const DAYS: &str = "days";
pub const MILEAGE_UNIT: &str = "mileage_unit";

pub fn is_own_column(name: &str) -> bool {
    name == DAYS || name == MILEAGE_UNIT || Field::ALL.iter().any(|field| field.name() == name)
}

/// Imports the table in `source` onto the lot. After an error, the caller must roll back the
/// changes made so far.
pub fn import(
    source: TableSource,
    options: &ImportOptions,
    lot: &mut Ledger,
    tick: Tick,
) -> Result<Summary> {
    let settings = &options.settings;
    let is_known = |name: &str| header::is_known(name, settings);
    let mut table = RawTable::read(
        source,
        &settings.reading,
        Expectation { is_known: &is_known, may_be_list: false },
        tick,
    )?;
    let header = FeedHeader::new(&table, settings)?;
    let survey = FeedSurvey::new(&table, &header, options);
    let (layout, unfit) = survey.layout()?;
    let identifier = Identifier::new(&survey, &layout, &lot.state().lot);
    let gaps = gaps::find(&survey, &layout, &unfit, identifier.key);
    if options.are_sales && !header.names.is_empty() {
        check_sales_have_terms(&layout, &gaps)?;
    }
    if identifier.key.is_none() && table.rows().next().is_some() {
        check_cars_are_named(&layout, &gaps)?;
    }
    let status = StatusColumn::new(&survey, &layout);
    let mut reader = RowReader {
        cells: survey.reader(layout.clone())?,
        identifier,
        status,
        columns: table.names.len(),
    };
    reader.cells.currencies = Some(Currencies::new(&layout, options)?);
    let mut notes = Vec::new();
    if let Some(name) = &options.feed {
        notes.push(options::remember(name, &options.settings, lot)?);
    }
    notes.extend(layout.describe());
    notes.append(&mut table.notes);
    lot.reserve(table.size());
    let mut intake = Intake::new(lot, options, &layout);
    reader.read_all(table.take_batches(), tick, |batch| intake.take(batch))?;
    let mut tally = intake.finish()?;
    if let Some(key) = reader.identifier.key.filter(|_| tally.keyed > 0) {
        let cars = text::counted(tally.keyed, "car");
        notes.push(format!(
            "{cars} with no VIN or stock number will be known by `{}`",
            header.names[key]
        ));
    }
    tally.summary.notes = notes.iter().map(|note| text::visible(note).into_owned()).collect();
    tally.summary.warnings.append(&mut table.warnings);
    let has_assumed_miles = reader.cells.assumptions.has_assumed_miles;
    let mut summary = tally.finish(options, &layout, &gaps, reader.cells.assumptions)?;
    if let Some(currency) = reader.cells.currencies.map_or(Ok(None), |all| all.settle())? {
        if has_assumed_miles {
            check_miles_are_usual(currency)?;
        }
        if options.currency != Some(currency) && summary.cars() > 0 {
            if currencies::has_shown_dollars(lot.state()) {
                currencies::check_is_dollars(currency)?;
            }
            summary.notes.push(currencies::adopt(currency, lot)?);
        }
    }
    Ok(summary)
}

fn check_miles_are_usual(currency: Currency) -> Result<()> {
    currency.implied_unit().map(drop).ok_or_else(|| {
        let problem = format!(
            "its mileage names no unit, and with amounts in {currency} it may be in km or miles"
        );
        Error::new(problem).help(
            "add --unit km or --unit mi, or give the lot's usual unit with `dealer set --unit km`",
        )
    })
}

fn check_sales_have_terms(layout: &FeedLayout, gaps: &[Gap]) -> Result<()> {
    for (part, what) in [(SalePart::Day, "date of sale"), (SalePart::Price, "sale price")] {
        let role = ColumnRole::from(part);
        if layout.column(role).is_none() {
            let advice =
                gaps.iter().find(|gap| gap.role == role).and_then(|gap| gap.advice.clone());
            let advice = advice.unwrap_or(format!("name one as in --map {}=HEADER", role.name()));
            let help = format!("{advice}; its columns are {}", layout.header.listed());
            return Err(Error::new(format!("it has no column for the {what}"))
                .help(text::visible_lines(&help)));
        }
    }
    Ok(())
}

fn check_cars_are_named(layout: &FeedLayout, gaps: &[Gap]) -> Result<()> {
    const NAMES: [Field; 4] = [Field::Vin, Field::Stock, Field::Make, Field::Model];
    if NAMES.iter().any(|&field| layout.column(field).is_some()) {
        return Ok(());
    }
    let mut help = String::new();
    for gap in gaps.iter().filter(|gap| NAMES.map(ColumnRole::Field).contains(&gap.role)) {
        if let Some(advice) = &gap.advice {
            help += &format!("for the {}: {advice}\n", gap.role.name());
        }
    }
    if help.is_empty() {
        help += "name one as in --map model=HEADER; ";
    }
    help += &format!("its columns are {}", layout.header.listed());
    Err(Error::new("it has no column for a VIN, stock number, make or model")
        .help(text::visible_lines(&help)))
}
