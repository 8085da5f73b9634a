//! The state from its TOML form, in any format so far.

use super::FileHeading;
use super::parts::{Parts, datum, span};
use crate::error::{Error, Result};
use crate::record::{Datum, Flaw, Form};
use crate::source::Source;
use crate::state::{ID, Keying, PLACE, SCHEMAS, Schema, State};
use crate::store::{VERSION, check_version};
use crate::text;
use ecow::eco_format;
use std::{io::Read, ops::Range, rc::Rc};
use toml::de::{DeTable, DeValue};

pub fn heading(name: String, input: impl Read) -> Result<FileHeading> {
    let mut heading = FileHeading::default();
    Parts::new(name, input).next(|source, mut table| {
        heading = take_heading(&mut table, &source.text)?;
        Ok(())
    })?;
    Ok(heading)
}

pub fn read(name: String, input: impl Read) -> Result<(State, FileHeading)> {
    let mut parts = Parts::new(name, input);
    let mut heading = None;
    let mut reader = StateReader::default();
    let mut take = |source: &Rc<Source>, mut table: DeTable| {
        if heading.is_none() {
            heading = Some(take_heading(&mut table, &source.text)?);
        }
        reader.part(source, &table)
    };
    while parts.next(&mut take)? {}
    let heading = heading.unwrap_or_default();
    let latest = heading.history.as_deref().unwrap_or_default();
    let salt = (heading.version > 1).then(|| text::stable_hash(latest.bytes()));
    for (record, source) in std::mem::take(&mut reader.keyless) {
        reader.add(record, salt).map_err(|error| error.within(&source))?;
    }
    Ok((reader.state, heading))
}

/// A newer format may have any other keys, so the version is checked first.
fn take_heading(table: &mut DeTable, text: &str) -> Result<FileHeading> {
    let Some(version) = table.remove("version") else {
        return Err(Error::new(format!("it lacks the line `version = {VERSION}`")).at(span(0..0)));
    };
    let place = span(version.span());
    let Some(version) = datum(&version, text).integer() else {
        return Err(Error::new("the version must be a whole number").at(place));
    };
    check_version(version).map_err(|error| error.at(place))?;
    let mut receipts = |key| {
        let Some(value) = table.remove(key) else { return Ok(None) };
        let receipts = datum(&value, text).text().map(ToString::to_string);
        receipts.map(Some).map_err(|flaw| locate(flaw, value.span()))
    };
    Ok(FileHeading {
        version,
        history: receipts("history")?,
        recent_saves: receipts("recent_saves")?,
    })
}

fn locate(flaw: Flaw, fallback: Range<usize>) -> Error {
    let place = flaw.place.clone().filter(|place| !place.is_empty()).unwrap_or(fallback);
    Error::from(flaw).at(span(place))
}

struct Listed {
    schema: Schema,
    form: Form,
    place: Range<usize>,
}

#[derive(Default)]
struct StateReader {
    state: State,
    /// Records that someone typed in without an id. They get theirs once all others are known.
    keyless: Vec<(Listed, Rc<Source>)>,
    count: i64,
}

impl StateReader {
    fn part(&mut self, source: &Rc<Source>, table: &DeTable) -> Result<()> {
        for (key, value) in table {
            let Some(&schema) = SCHEMAS.iter().find(|schema| schema.table == key.get_ref()) else {
                let tables = SCHEMAS.iter().map(|schema| schema.table);
                return Err(Error::new(format!("unknown key {}", text::quoted(key.get_ref())))
                    .maybe_help(text::did_you_mean(key.get_ref(), tables))
                    .at(span(key.span())));
            };
            let is_ordered = (schema.columns)().iter().any(|column| column.name == PLACE);
            let records = match value.get_ref() {
                DeValue::Array(records) => &records[..],
                _ => std::slice::from_ref(value),
            };
            for record in records {
                let place = record.span();
                let form = datum(record, &source.text).into_table();
                let mut form = form.map_err(|flaw| locate(flaw, place.clone()))?;
                if is_ordered {
                    form.push(PLACE, Datum::Number(eco_format!("{}", self.count)));
                    self.count += 1;
                }
                if schema.keying == Keying::Id && !form.has(ID) {
                    self.keyless.push((Listed { schema, form, place }, source.clone()));
                } else {
                    self.add(Listed { schema, form, place }, None)?;
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, Listed { schema, mut form, place }: Listed, salt: Option<u64>) -> Result<()> {
        let located = |flaw| locate(flaw, place.clone());
        let entry = (schema.read)(&mut form, &self.state, salt).map_err(located)?;
        form.finish().map_err(located)?;
        let key = entry.key();
        if !self.state.put(entry).is_vacant() {
            let error = match schema.keying {
                Keying::Id => Error::new(format!("two {} have the id {key}", schema.table)).help(
                    "delete the `id` line of the newer one; it gets its own at the next save",
                ),
                _ => Error::new(format!("this {} is listed twice", schema.name))
                    .help("make one entry of the two"),
            };
            return Err(error.at(span(place)));
        }
        let broken = self.state.verify(&self.state.get(&key));
        broken.map_err(|reason| Error::new(reason).at(span(place)))
    }
}
