//! Reads the state from a TOML file.

use super::parts::{FilePart, Parts, span, take_as_spelt};
use super::{END, FileHeading};
use crate::dice;
use crate::domain::Id;
use crate::domain::lot::{self, Car, Customer, Lot};
use crate::domain::stored::{self, ViaFromStr};
use crate::error::{Error, Result};
use crate::state::{Key, RecordKind, State, StoredRecord};
use crate::store::migrate::{self, OldFields, VERSION, parties};
use crate::store::shared;
use crate::text;
use crate::text::source::{Source, Span};
use rayon::prelude::*;
use serde::Deserialize;
use std::{io::Read, sync::Arc};
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

/// The number of parts that are parsed in parallel as one batch.
const BATCH: usize = 128;

pub fn heading(name: String, input: impl Read) -> Result<FileHeading> {
    first_part(&name, &mut Parts::new(input)).map(|(_, heading)| heading)
}

fn first_part(name: &str, parts: &mut Parts<impl Read>) -> Result<(FilePart, FileHeading)> {
    let part = parts.next()?.ok_or_else(lacks_version)?;
    let heading = parse(&part.text).and_then(|mut table| take_heading(&mut table, &part.text));
    let heading = heading.map_err(|error| error.within(&part.source(name).into()))?;
    Ok((part, heading))
}

pub fn read(name: String, input: impl Read, like: &Lot) -> Result<(State, FileHeading)> {
    let mut parts = Parts::new(input);
    let (first, heading) = first_part(&name, &mut parts)?;
    let version = heading.version;
    let mut reader = StoreReader {
        name,
        version,
        state: State::default(),
        like,
        unnamed: Vec::new(),
        has_end: false,
    };
    reader.part(&first, true)?;
    let mut read_batch =
        || (0..BATCH).map_while(|_| parts.next().transpose()).collect::<Result<Vec<_>>>();
    let mut batch = read_batch()?;
    if batch.len() < BATCH {
        batch.drain(..).try_for_each(|part| reader.part(&part, false))?;
    }
    // While the other cores parse one batch, this thread adds the previous batch to the state and
    // reads the next.
    let mut parsed = Vec::new();
    while !batch.is_empty() || !parsed.is_empty() {
        let earlier = std::mem::take(&mut parsed);
        batch = rayon::in_place_scope(|scope| {
            scope.spawn(|_| {
                parsed =
                    batch.into_par_iter().map(|part| (of_the_lot(&part, version), part)).collect()
            });
            earlier.into_iter().try_for_each(|(records, part)| reader.take(records, &part))?;
            read_batch()
        })?;
    }

    let allowances = migrate::toml::allowances(version, heading.history);
    if !reader.has_end && !allowances.has_no_end {
        return Err(Error::new(format!(
            "it is damaged: it is cut short, and lacks the line `[{END}]`"
        ))
        .help(format!(
            "if you deleted that line yourself and nothing else is missing, put `[{END}]` back"
        )));
    }
    for (car, place, source) in std::mem::take(&mut reader.unnamed) {
        let key = Key::Car(reader.new_id(&car, allowances.id_seed));
        reader.add(key, StoredRecord::Car(car)).map_err(|error| error.at(place).within(&source))?;
    }
    migrate::complete(&mut reader.state, version);
    Ok((reader.state, heading))
}

fn parse(text: &str) -> Result<DeTable<'_>> {
    DeTable::parse(text).map(Spanned::into_inner).map_err(|error| {
        Error::new(format!("it is damaged: {}", error.message()))
            .at(span(error.span().unwrap_or_default()))
    })
}

fn lacks_version() -> Error {
    Error::new(format!("it is damaged: it lacks the line `version = {VERSION}`")).at(span(0..0))
}

/// Removes the heading's keys from `table` and parses them. The version is checked first, since a
/// newer format may have unknown keys.
fn take_heading<'i>(table: &mut DeTable<'i>, text: &'i str) -> Result<FileHeading> {
    let mut version = table.get("version").ok_or_else(lacks_version)?.clone();
    take_as_spelt(&mut version, text);
    let ViaFromStr(number) = typed(version.clone(), Deserialize::deserialize)?;
    migrate::check_version(number).map_err(|error| error.at(span(version.span())))?;
    let own =
        stored::keys::<FileHeading>().iter().filter_map(|&key| table.remove_entry(key)).collect();
    let mut own = Spanned::new(0..0, DeValue::Table(own));
    take_as_spelt(&mut own, text);
    typed(own, FileHeading::deserialize)
}

fn typed<'i, T>(
    value: Spanned<DeValue<'i>>,
    read: impl FnOnce(ValueDeserializer<'i>) -> Result<T, toml::de::Error>,
) -> Result<T> {
    let place = value.span();
    // A value that a migration added has an empty span, so point at the whole record instead.
    let blame =
        |error: toml::de::Error| error.span().filter(|own| !own.is_empty()).unwrap_or(place);
    read(value.into()).map_err(|error| Error::new(error.message()).at(span(blame(error))))
}

fn unknown_key(
    key: &Spanned<impl AsRef<str>>,
    known: impl IntoIterator<Item = &'static str>,
) -> Error {
    let name = key.get_ref().as_ref();
    Error::new(format!("unknown key {}", text::quoted(name)))
        .maybe_help(text::did_you_mean(name, known))
        .at(span(key.span()))
}

/// A car's id if the file gives one, the record, and its span within its part.
type PlacedRecord<R> = (Option<Id>, R, Span);

/// Calls `take` with each record of a part, and returns whether the part has the `[end]` table.
fn each_record<'i>(
    table: DeTable<'i>,
    text: &'i str,
    version: i64,
    mut take: impl FnMut(PlacedRecord<StoredRecord>) -> Result<()>,
) -> Result<bool> {
    let mut has_end = false;
    for (key, mut records) in table {
        let Some(&kind) = RecordKind::ALL.iter().find(|kind| kind.table() == key.get_ref()) else {
            let end = records.get_ref().as_table().filter(|_| key.get_ref() == END);
            let end = end.ok_or_else(|| {
                unknown_key(&key, RecordKind::ALL.iter().map(|kind| kind.table()))
            })?;
            has_end = end.keys().next().map_or(Ok(true), |key| Err(unknown_key(key, [])))?;
            continue;
        };
        take_as_spelt(&mut records, text);
        let place = records.span();
        match records.into_inner() {
            DeValue::Array(all) => {
                all.into_iter().try_for_each(|it| take(record(kind, it, version)?))?
            }
            only => take(record(kind, Spanned::new(place, only), version)?)?,
        }
    }
    Ok(has_end)
}

fn record(
    kind: RecordKind,
    mut fields: Spanned<DeValue>,
    version: i64,
) -> Result<PlacedRecord<StoredRecord>> {
    let place = span(fields.span());
    let mut id = None;
    if let DeValue::Table(table) = fields.get_mut() {
        id = (kind == RecordKind::Car).then(|| table.remove("id")).flatten();
        if version < VERSION || parties::lacks_ids(kind, &OldFields(table)) {
            parties::give_ids(kind, &mut OldFields(table));
        }
        if let Some(key) = table.keys().find(|key| !kind.has_key(key.get_ref())) {
            return Err(unknown_key(key, kind.keys()));
        }
    }
    let id = id.map(|id| typed(id, Id::deserialize)).transpose()?;
    Ok((id, typed(fields, |fields| kind.read(fields))?, place))
}

/// The kinds of record that are parsed on other threads. They are `Send`, and make up most of a
/// large store.
enum LotRecord {
    Customer(Arc<Customer>),
    Car(Arc<Car>),
}

/// Parses a part that has only cars and customers. Returns `None` if it has anything else or any
/// error, and `StoreReader::part` then parses it again on the main thread.
fn of_the_lot(part: &FilePart, version: i64) -> Option<Vec<PlacedRecord<LotRecord>>> {
    let is_lot = |kind: RecordKind| {
        part.text.strip_prefix("[[").is_some_and(|rest| rest.starts_with(kind.table()))
    };
    let table = parse(
        Some(&part.text).filter(|_| is_lot(RecordKind::Car) || is_lot(RecordKind::Customer))?,
    )
    .ok()?;
    let mut records = Vec::new();
    let has_end = each_record(table, &part.text, version, |(id, record, place)| {
        let record = match record {
            StoredRecord::Customer(customer) => LotRecord::Customer(customer),
            StoredRecord::Car(car) => LotRecord::Car(car),
            _ => return Err(Error::new("")),
        };
        records.push((id, record, place));
        Ok(())
    });
    matches!(has_end, Ok(false)).then_some(records)
}

struct StoreReader<'a> {
    name: String,
    version: i64,
    state: State,
    like: &'a Lot,
    /// Cars that were typed in without an id. They are given ids once all the other ids are known.
    unnamed: Vec<(Arc<Car>, Span, Arc<Source>)>,
    has_end: bool,
}

impl StoreReader<'_> {
    fn part(&mut self, part: &FilePart, has_heading: bool) -> Result<()> {
        let has_end = parse(&part.text).and_then(|mut table| {
            if has_heading {
                take_heading(&mut table, &part.text)?;
            }
            each_record(table, &part.text, self.version, |record| self.record(record, part))
        });
        self.has_end |= has_end.map_err(|error| error.within(&part.source(&self.name).into()))?;
        Ok(())
    }

    fn take(
        &mut self,
        records: Option<Vec<PlacedRecord<LotRecord>>>,
        part: &FilePart,
    ) -> Result<()> {
        let Some(records) = records else { return self.part(part, false) };
        let outcome = records.into_iter().try_for_each(|(id, record, place)| match record {
            LotRecord::Customer(customer) => {
                self.record((id, StoredRecord::Customer(customer), place), part)
            }
            LotRecord::Car(car) => self.record((id, StoredRecord::Car(car), place), part),
        });
        outcome.map_err(|error| error.within(&part.source(&self.name).into()))
    }

    fn record(
        &mut self,
        (id, mut record, place): PlacedRecord<StoredRecord>,
        part: &FilePart,
    ) -> Result<()> {
        match (&mut record, id) {
            (StoredRecord::Item(item), _) => item.set_order(self.state.inventory.next_order()),
            (StoredRecord::Car(car), Some(id)) => *car = shared(id, car.clone(), self.like),
            (StoredRecord::Car(car), None) => {
                let known = self
                    .unnamed
                    .last()
                    .map(|(.., source)| source)
                    .filter(|it| it.first_line == part.line);
                let source = known.cloned().unwrap_or_else(|| part.source(&self.name).into());
                self.unnamed.push((car.clone(), place, source));
            }
            _ => {}
        }
        let Some(key) = id.map(Key::Car).or_else(|| record.key()) else { return Ok(()) };
        self.add(key, record).map_err(|error| error.at(place))
    }

    fn add(&mut self, key: Key, record: StoredRecord) -> Result<()> {
        if let (&Key::Car(id), StoredRecord::Car(car)) = (&key, &record)
            && let Some(vin) = car.vin.filter(|_| car.sale.is_none())
        {
            self.state.lot.check_vin_is_free(&vin, &[id])?;
        }
        match (self.state.put(&key, Some(record)), key.kind()) {
            (None, _) => Ok(()),
            (_, RecordKind::Car) => Err(Error::new(format!("two cars have the id {key}"))
                .help("delete the `id` line of the newer one; it gets its own at the next save")),
            (_, kind) => Err(Error::new(format!("this {} is listed twice", kind.name()))
                .help("make one entry of the two")),
        }
    }

    /// Derives an id for a car that was typed in without one. Every reader of the same file must
    /// get the same id. `seed` makes it differ from the ids given in earlier versions of the file.
    fn new_id(&self, car: &Car, seed: Option<u64>) -> Id {
        let tag = car.vin.map_or_else(|| lot::tag(&car.title()), |vin| vin.tag());
        let mut id = Id::new(match seed {
            Some(seed) => 1 << 64 | u128::from(dice::scramble(tag ^ seed)),
            None => (tag & !0xFF).into(),
        });
        while self.state.lot.get(id).is_some() {
            id = id.next();
        }
        id
    }
}
