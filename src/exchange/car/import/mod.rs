//! Bringing a feed onto the lot.
//!
//! `header` and `survey` settle the `layout`. Then `rows` reads each row with `cells` and gives it
//! an `identity`, `intake` puts it on the lot, and `tally` says what happened. `sale_columns` and
//! `sales` have what differs for a file of past sales.

mod blanks;
mod cells;
mod conventions;
mod gaps;
mod header;
mod identity;
mod intake;
mod keys;
mod layout;
mod options;
mod role;
mod rows;
mod sale_columns;
mod sales;
mod settings;
mod shared;
mod survey;
mod tally;

pub use options::ImportOptions;
pub use role::Role;
pub use settings::FeedSettings;
pub use tally::Summary;

use crate::domain::lot::Field;
use crate::error::{Error, Result};
use crate::exchange::Occurrences;
use crate::files::{Table, Tick};
use crate::state::Ledger;
use crate::text;
use gaps::Gap;
use header::FeedHeader;
use identity::Identifier;
use intake::Intake;
use layout::Layout;
use rows::RowReader;
use survey::Survey;

/// After an error the caller must roll back what was put.
pub fn import(
    mut table: Table,
    options: &ImportOptions,
    lot: &mut Ledger,
    tick: Tick,
) -> Result<Summary> {
    let header = FeedHeader::find(&table, &options.settings)?;
    let survey = Survey::new(&table, &header, options);
    let mut layout = survey.layout()?;
    let mut mistaken = None;
    if !options.are_sales {
        mistaken = sale_columns::warning(&survey, &layout);
    } else if !header.names.is_empty() {
        layout.take_sales(sale_columns::find(&survey, &layout)?);
    }
    let identifier = Identifier::new(&survey, &layout, &lot.state().lot);
    let gaps = gaps::find(&survey, &layout, identifier.key);
    if identifier.key.is_none() && header.first_line != usize::MAX {
        check_cars_are_named(&layout, &gaps)?;
    }
    let cells = survey.reader(layout.clone())?;
    let mut reader = RowReader { cells, identifier, swallowing: Occurrences::default() };
    let mut notes = Vec::from_iter(table.note.clone());
    if let Some(name) = &options.feed {
        notes.push(options::remember(name, &options.settings, lot)?);
    }
    notes.extend(layout.describe());
    let mut intake = Intake::new(lot, options, &layout);
    reader.read_all(&mut table, tick, |batch| intake.take(batch))?;
    let mut tally = intake.finish()?;
    if let Some(key) = reader.identifier.key.filter(|_| tally.keyed > 0) {
        let cars = text::counted(tally.keyed, "car");
        notes.push(format!(
            "{cars} with no VIN or stock number will be known by `{}`",
            header.names[key]
        ));
    }
    tally.summary.notes = notes.iter().map(|note| text::visible(note).into_owned()).collect();
    tally.summary.warnings.extend(mistaken);
    tally.swallowing = reader.swallowing;
    // What a listing needs, such as an asking price, a past sale does not.
    let gaps = if options.are_sales { &[] } else { &gaps[..] };
    tally.finish(options, &layout, gaps, reader.cells.assumptions)
}

fn check_cars_are_named(layout: &Layout, gaps: &[Gap]) -> Result<()> {
    const NAMES: [Field; 4] = [Field::Vin, Field::Stock, Field::Make, Field::Model];
    if NAMES.iter().any(|&field| layout.column(field).is_some()) {
        return Ok(());
    }
    let mut help = String::new();
    for gap in gaps.iter().filter(|gap| NAMES.contains(&gap.field)) {
        if let Some(advice) = gap.advice() {
            help += &format!("for the {}: {advice}\n", gap.field.name());
        }
    }
    if help.is_empty() {
        help += "name one as in --map model=HEADER; ";
    }
    help += &format!("its columns are {}", layout.header.listed());
    Err(Error::new("it has no column for a VIN, stock number, make or model")
        .help(text::visible_lines(&help)))
}
