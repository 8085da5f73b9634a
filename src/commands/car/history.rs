//! Who changed what, and when.

use super::names::CarName;
use crate::domain::lot::{self, Day, Field, Lot, Vin};
use crate::error::{Error, Result};
use crate::language::value::Value;
use crate::record::{Facts, Id};
use crate::session::parameters::{Located, Parameters, flag, optional};
use crate::session::{Command, Session};
use crate::state::Event;
use crate::text;
use foldhash::HashSet;
use std::collections::BTreeMap;

const COLUMNS: [&str; 6] = ["when", "who", "car", "field", "old", "new"];

pub fn command() -> Command {
    Command::new(
        "car history",
        "List who changed what and when, for the lot or one car, oldest first",
    )
    .details(
        "It has every saved change, to sold and removed cars too. `who` is --user, else \
             ODDLOT_USER, else the login name.",
    )
    .example(
        "car add 1998 Ford Ka Red 8YY 900; save; car set 8YY --price 850; save\ncar history \
             8YY | where field == 'price' | select car old new | to csv",
        "car,old,new\n8YY,900,850",
    )
    .columns(|| COLUMNS.into())
    .view(|rows, _, screen| match rows.items() {
        [] => "No saved changes.".into(),
        _ => crate::render::plain(rows, screen),
    })
    .takes((optional::<CarName>("CAR").located(), flag::<Day>("--since", "DATE")))
    .run(|oddlot, (name, since)| run(oddlot, &name, since))
}

fn run(oddlot: &mut Session, name: &Located<Option<CarName>>, since: Option<Day>) -> Result<Value> {
    let mut history = oddlot.workspace.history()?;
    if let Some(gap) = &history.gap {
        oddlot.warn(gap);
    }
    if let Some(CarName(word)) = &name.value {
        let mut stays = named(word, oddlot.workspace.lot_with(word)?, &history.events);
        if stays.is_empty() {
            let found = ending_in(word, oddlot.workspace.lot()?, &history.events);
            stays = found.map_err(|error| name.blame(error))?;
        }
        history.events.retain(|event| event.car.as_ref().is_some_and(|(id, _)| stays.contains(id)));
    }
    if let Some(since) = since {
        let since = since.to_string();
        history.events.retain(|event| *event.stamp.when >= *since);
    }
    if oddlot.workspace.has_unsaved() {
        oddlot.console.note("note: your unsaved changes are not in the history yet");
    }
    let row = |Event { stamp, car, field, old, new }| {
        let car = car.map(|(_, name)| name);
        vec![stamp.when.into(), stamp.who.into(), car.into(), field.into(), old.into(), new.into()]
    };
    Value::table(&COLUMNS, history.events.into_iter().map(row))
}

/// The stays that have, or once had, this whole VIN or stock number.
fn named(word: &str, lot: &Lot, events: &[Event]) -> HashSet<Id> {
    let tag = lot::tag(word);
    let mut stays: HashSet<_> = lot.tagged(tag).map(|(id, _)| id).collect();
    let stock = Field::Stock.name();
    for Event { car, field, old, new, .. } in events {
        let Some((id, name)) = car else { continue };
        let mut texts = old.iter().chain(new);
        let bears_it = if [Field::Vin.name(), stock].contains(&field.as_str()) {
            texts.any(|text| lot::tag(text) == tag)
        } else {
            texts.any(|details| Facts::is_in_summary(details, stock, word))
        };
        if bears_it || lot::tag(name) == tag {
            stays.insert(*id);
        }
    }
    stays
}

/// The stays of the one VIN that ends in `word`.
fn ending_in(word: &str, lot: &Lot, events: &[Event]) -> Result<HashSet<Id>> {
    let present = lot.with_vin_ending(word).filter_map(|(id, car)| Some((id, car.vin?)));
    let mut stays: Vec<_> = present.collect();
    // Only the history knows the VINs of removed cars, and those since corrected.
    for (id, name) in events.iter().filter_map(|event| event.car.as_ref()) {
        if let Ok(vin) = name.parse::<Vin>()
            && vin.has_ending(word)
        {
            stays.push((*id, vin));
        }
    }
    let mut vins: BTreeMap<String, HashSet<Id>> = BTreeMap::new();
    for (id, vin) in stays {
        vins.entry(vin.as_str().to_uppercase()).or_default().insert(id);
    }
    let word = text::quoted(word);
    // A VIN that was corrected may end as it did before.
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
