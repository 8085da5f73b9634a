//! The `car history` command, which lists who changed what, and when.

use super::names::CarName;
use crate::commands::heading::{self, Heading, rows_of, text};
use crate::commands::types::date;
use crate::domain::lot::{self, Day, Field, Vin};
use crate::domain::{Facts, Id};
use crate::error::{Error, Result};
use crate::lang::value::{TableBuilder, Value};
use crate::session::parameters::{Located, Parameters, optional};
use crate::session::{Command, Session};
use crate::state::history::{HistoryEvent, HistoryFilter};
use crate::text;
use ecow::EcoString;
use foldhash::HashSet;
use std::collections::BTreeMap;

const COLUMNS: [Heading; 6] =
    [heading::date("when"), text("who"), text("car"), text("field"), text("old"), text("new")];

pub fn command() -> Command {
    Command::new(
        "car history",
        "List who changed what and when, for the lot or one car, oldest first",
    )
    .details(
        "It has every saved change, to sold and removed cars too. The column `who` is from \
         `oddlot --user`, else ODDLOT_USER, else the login name.",
    )
    .explains(&[("--since", "List only the changes from this day on")])
    .example(
        "car add 1998 Ford Ka Red 8YY 900; save; car set 8YY --price 850; save\ncar history \
             8YY | where field == 'price' | select car old new | to csv",
        "car,old,new\n8YY,900,850",
    )
    .returns(rows_of(&COLUMNS))
    .view(|rows, _, screen| match rows.count() {
        0 => "No saved changes.".into(),
        _ => crate::render::plain(rows, screen),
    })
    .reads()
    .takes((optional::<CarName>("CAR").located(), date("--since")))
    .run(|oddlot, (name, since)| {
        let since = since.day(oddlot)?;
        run(oddlot, &name, since)
    })
}

fn run(oddlot: &mut Session, name: &Located<Option<CarName>>, since: Option<Day>) -> Result<Value> {
    let stays = name.value.as_ref().map(|CarName(word)| stays(oddlot, word));
    let stays = stays.transpose().map_err(|error| name.blame(error))?;
    let since = since.map(|since| since.to_string()).unwrap_or_default();
    let mut table = TableBuilder::new(COLUMNS.iter().map(|it| it.name.into()).collect());
    let rows = stays.as_deref().map_or(HistoryFilter::All, HistoryFilter::Of);
    let gap =
        oddlot.workspace.history(rows, &mut |HistoryEvent { stamp, car, field, old, new }| {
            if *stamp.when < *since {
                return Ok(());
            }
            let car = car.map(|(_, name)| name).into();
            table.push(vec![
                Value::from_iso(&stamp.when).unwrap_or_else(|| stamp.when.into()),
                stamp.who.into(),
                car,
                field.into(),
                old.into(),
                new.into(),
            ])
        })?;
    if let Some(gap) = gap {
        oddlot.warn(gap);
    }
    if oddlot.workspace.has_unsaved() {
        oddlot.note("note: your unsaved changes are not in the history yet");
    }
    table.finish()
}

/// The ids, in order, of the stays on the lot that `word` names. A stay matches if `word` is, or
/// once was, its whole VIN or stock number. If no stay matches, `word` must be the end of exactly
/// one VIN.
fn stays(oddlot: &mut Session, word: &str) -> Result<Vec<Id>> {
    let tag = lot::tag(word);
    let mut named: HashSet<_> =
        oddlot.workspace.lot_with(word)?.tagged(tag).map(|it| it.0).collect();
    let mut endings = HashSet::default();
    // Only the history knows the names of removed cars, and names that have since been corrected.
    oddlot.workspace.history(
        HistoryFilter::Naming,
        &mut |HistoryEvent { car, field, old, new, .. }| {
            let Some((id, name)) = car else { return Ok(()) };
            let stock = Field::Stock.name();
            let mut texts = old.iter().chain(&new);
            let bears_it = if [Field::Vin.name(), stock].contains(&field.as_str()) {
                texts.any(|text| lot::tag(text) == tag)
            } else {
                texts.any(|details| Facts::is_in_summary(details, stock, word))
            };
            named.extend((bears_it || lot::tag(&name) == tag).then_some(id));
            let vins =
                [Some(name), old.filter(|_| field == Field::Vin.name())].into_iter().flatten();
            let has_ending =
                |vin: &EcoString| vin.parse::<Vin>().is_ok_and(|vin| vin.has_ending(word));
            endings.extend(vins.filter(has_ending).map(|vin| (id, vin)));
            Ok(())
        },
    )?;
    if named.is_empty() {
        let present = oddlot.workspace.lot()?.with_vin_ending(word);
        endings.extend(present.map(|(id, car)| (id, Field::Vin.text(car))));
        named = of_one_vin(word, endings)?;
    }
    let mut stays = Vec::from_iter(named);
    stays.sort();
    Ok(stays)
}

fn of_one_vin(word: &str, stays: HashSet<(Id, EcoString)>) -> Result<HashSet<Id>> {
    let mut vins: BTreeMap<String, HashSet<Id>> = BTreeMap::new();
    for (id, vin) in stays {
        vins.entry(vin.as_str().to_uppercase()).or_default().insert(id);
    }
    let word = text::quoted(word);
    // A corrected VIN may have the same ending as before. Several VINs are therefore not ambiguous
    // if they all belong to the same stays.
    let mut candidates = vins.values();
    match candidates.next() {
        Some(stays) if candidates.all(|others| others == stays) => Ok(stays.clone()),
        Some(_) => {
            let vins = text::some_of(&Vec::from_iter(vins.keys()), 10, ", ");
            Err(Error::new(format!("{word} is ambiguous; give the whole VIN: {vins}")))
        }
        None => Err(Error::new(format!("no car has had the VIN or stock number {word}"))
            .help("`car history` alone lists every change")),
    }
}
