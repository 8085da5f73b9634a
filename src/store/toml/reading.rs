//! The state from its TOML form.

use super::parts::{Parts, span, take_as_spelt};
use super::{END, FileHeading};
use crate::dice;
use crate::domain::Id;
use crate::domain::lot::{self, Car, Lot};
use crate::domain::stored::Parsed;
use crate::error::{Error, Result};
use crate::state::{Key, Kind, Record, State};
use crate::store::migrate::{self, VERSION};
use crate::store::shared;
use crate::text;
use crate::text::source::{Source, Span};
use serde::Deserialize;
use std::{io::Read, rc::Rc};
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

pub fn heading(name: String, input: impl Read) -> Result<FileHeading> {
    let mut heading = FileHeading::default();
    Parts::new(name, input).next(|source, mut table| {
        heading = take_heading(&mut table, &source.text)?;
        Ok(())
    })?;
    Ok(heading)
}

pub fn read(name: String, input: impl Read, like: &Lot) -> Result<(State, FileHeading)> {
    let mut parts = Parts::new(name, input);
    let mut heading = None;
    let mut reader = Reader { state: State::default(), like, unnamed: Vec::new(), has_end: false };
    while parts.next(|source, mut table| {
        if heading.is_none() {
            heading = Some(take_heading(&mut table, &source.text)?);
        }
        reader.part(source, table)
    })? {}
    let heading = heading.unwrap_or_default();
    let allowances = migrate::toml::allowances(heading.version, heading.history);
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
        reader.add(key, Record::Car(car)).map_err(|error| error.at(place).within(&source))?;
    }
    Ok((reader.state, heading))
}

/// A newer format may have any other keys, so the version is checked first.
fn take_heading<'i>(table: &mut DeTable<'i>, text: &'i str) -> Result<FileHeading> {
    let Some(version) = table.get("version") else {
        return Err(Error::new(format!("it is damaged: it lacks the line `version = {VERSION}`"))
            .at(span(0..0)));
    };
    let Parsed(number) = value(version.clone(), text, Deserialize::deserialize)?;
    migrate::check_version(number).map_err(|error| error.at(span(version.span())))?;
    let keys = crate::domain::stored::keys::<FileHeading>().iter();
    let own = keys.filter_map(|&key| table.remove_entry(key)).collect();
    value(Spanned::new(0..0, DeValue::Table(own)), text, FileHeading::deserialize)
}

fn value<'i, T>(
    mut value: Spanned<DeValue<'i>>,
    text: &'i str,
    read: impl FnOnce(ValueDeserializer<'i>) -> Result<T, toml::de::Error>,
) -> Result<T> {
    take_as_spelt(&mut value, text);
    let place = value.span();
    read(value.into())
        .map_err(|error| Error::new(error.message()).at(span(error.span().unwrap_or(place))))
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

struct Reader<'a> {
    state: State,
    like: &'a Lot,
    /// Cars that someone typed in without an id. They get theirs once all others are known.
    unnamed: Vec<(Rc<Car>, Span, Rc<Source>)>,
    has_end: bool,
}

impl Reader<'_> {
    fn part<'i>(&mut self, source: &'i Rc<Source>, table: DeTable<'i>) -> Result<()> {
        for (key, records) in table {
            let Some(&kind) = Kind::ALL.iter().find(|kind| kind.table() == key.get_ref()) else {
                self.has_end = match records.get_ref().as_table().filter(|_| key.get_ref() == END) {
                    Some(end) => {
                        end.keys().next().map_or(Ok(true), |key| Err(unknown_key(key, [])))?
                    }
                    None => {
                        return Err(unknown_key(&key, Kind::ALL.iter().map(|kind| kind.table())));
                    }
                };
                continue;
            };
            let keys = kind.keys();
            let place = records.span();
            match records.into_inner() {
                DeValue::Array(all) => {
                    all.into_iter().try_for_each(|it| self.record(kind, &keys, it, source))?
                }
                only => self.record(kind, &keys, Spanned::new(place, only), source)?,
            }
        }
        Ok(())
    }

    fn record<'i>(
        &mut self,
        kind: Kind,
        keys: &[&'static str],
        mut fields: Spanned<DeValue<'i>>,
        source: &'i Rc<Source>,
    ) -> Result<()> {
        let place = span(fields.span());
        let mut id = None;
        if let DeValue::Table(table) = fields.get_mut() {
            id = (kind == Kind::Car).then(|| table.remove("id")).flatten();
            if let Some(key) = table.keys().find(|key| !keys.contains(&key.get_ref().as_ref())) {
                return Err(unknown_key(key, keys.iter().copied()));
            }
        }
        let id = id.map(|id| value(id, &source.text, Id::deserialize)).transpose()?;
        let mut record = value(fields, &source.text, |fields| kind.read(fields))?;
        match (&mut record, id) {
            (Record::Item(item), _) => item.order = self.state.inventory.next_order(),
            (Record::Car(car), Some(id)) => *car = shared(id, car.clone(), self.like),
            (Record::Car(car), None) => self.unnamed.push((car.clone(), place, source.clone())),
            _ => {}
        }
        let Some(key) = id.map(Key::Car).or_else(|| record.key()) else { return Ok(()) };
        self.add(key, record).map_err(|error| error.at(place))
    }

    fn add(&mut self, key: Key, record: Record) -> Result<()> {
        if let (&Key::Car(id), Record::Car(car)) = (&key, &record)
            && let Some(vin) = car.vin.filter(|_| car.sale.is_none())
        {
            self.state.lot.check_vin_is_free(&vin, &[id])?;
        }
        match (self.state.put(&key, Some(record)), key.kind()) {
            (None, _) => Ok(()),
            (_, Kind::Car) => Err(Error::new(format!("two cars have the id {key}"))
                .help("delete the `id` line of the newer one; it gets its own at the next save")),
            (_, kind) => Err(Error::new(format!("this {} is listed twice", kind.name()))
                .help("make one entry of the two")),
        }
    }

    /// All who read one file must agree on it, while `seed` tells that file from earlier ones.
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
