//! JSON lines as batches of a table, read on every core.
//!
//! Reading in batches works while every line is a record with the same fields, apart from fields
//! that the pipeline does not need. At any other line this reader gives up, and the file is read as
//! a list of values instead.

use super::ahead::Ahead;
use super::delimited::{Chunks, LineStart};
use super::table::Next;
use super::{Input, Tick, encoding};
use crate::error::Result;
use crate::formats::json_values;
use crate::lang::stream::Needs;
use crate::lang::value::{CellRef, Cells, Column, Table, Value};
use crate::text::numbers;
use ecow::EcoString;
use serde::de::{DeserializeSeed, Deserializer, Error as _, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::sync::Arc;

pub struct JsonLines {
    start: Chunks,
    needs: Needs,
    fields: Arc<KnownFields>,
    pass: Option<(Chunks, Ahead<ChunkOutcome>)>,
    is_irregular: bool,
}

#[derive(Clone, Default)]
struct KnownFields {
    /// Each field's name, and whether its values are wanted.
    names: Vec<(EcoString, bool)>,
    needs: Needs,
}

enum ChunkOutcome {
    Rows(ParsedLines),
    /// The lines have new fields, which must become columns before the pass starts again.
    NewFields(Vec<EcoString>),
    Irregular,
}

#[derive(Default)]
struct ParsedLines {
    length: usize,
    /// For each field, its cells, and the spellings of the lists and records among them.
    columns: Vec<(Cells, Vec<String>)>,
    new_fields: Vec<EcoString>,
}

impl JsonLines {
    /// `offset` is the length of any byte order mark.
    pub fn new(input: Input, offset: usize) -> Self {
        let position = LineStart { offset: offset as u64, line: 1 };
        let start = Chunks { end: input.len(), input, position, quote: None, is_finished: false };
        Self {
            start,
            needs: Needs::default(),
            fields: Arc::default(),
            pass: None,
            is_irregular: false,
        }
    }

    pub fn input(&self) -> &Input {
        &self.start.input
    }

    pub fn want(&mut self, needs: &Needs) {
        self.needs = needs.clone();
        self.fields = KnownFields { names: Vec::new(), needs: needs.clone() }.into();
    }

    pub fn is_regular(&self) -> bool {
        !self.is_irregular
    }

    pub fn next(&mut self, tick: Tick) -> Result<Next<Table>> {
        let (mut chunks, mut ahead) =
            self.pass.take().unwrap_or_else(|| (self.start.clone(), Ahead::default()));
        tick(chunks.position.offset, chunks.end)?;
        // The first few lines show the fields.
        let is_first = self.fields.names.is_empty();
        while ahead.has_room()
            && let Some((_, bytes)) =
                chunks.next(if is_first { Chunks::SIZE / 32 } else { Chunks::SIZE })?
        {
            let fields = self.fields.clone();
            ahead.start(is_first, move || {
                encoding::utf8(bytes).map_or(ChunkOutcome::Irregular, |text| fields.read(&text))
            });
            if is_first {
                break;
            }
        }
        match ahead.next() {
            None => Ok(Next::End),
            Some(ChunkOutcome::Rows(rows)) if !is_first => {
                let table = self.table(rows);
                (self.is_irregular, self.pass) = (table.is_err(), Some((chunks, ahead)));
                Ok(table.map_or(Next::Again, Next::Batch))
            }
            Some(ChunkOutcome::NewFields(names))
                if self.fields.names.len() + names.len() <= crate::limits::COLUMNS =>
            {
                let wanted = names.into_iter().map(|name| (name.clone(), self.needs.has(&name)));
                Arc::make_mut(&mut self.fields).names.extend(wanted);
                Ok(Next::Again)
            }
            Some(_) => {
                self.is_irregular = true;
                Ok(Next::Again)
            }
        }
    }

    fn table(&self, rows: ParsedLines) -> Result<Table> {
        let column =
            |((name, is_wanted), (cells, nested)): (&(EcoString, bool), (Cells, Vec<String>))| {
                let nested = nested
                    .iter()
                    .map(|text| json_values::from_json_at(text, 2))
                    .collect::<Result<Vec<_>>>()?;
                Ok((
                    name.clone(),
                    if *is_wanted {
                        Column::with_nested(cells, nested)
                    } else {
                        Column::unread(rows.length)
                    },
                ))
            };
        Ok(Table::new(
            rows.length,
            self.fields.names.iter().zip(rows.columns).map(column).collect::<Result<Vec<_>>>()?,
        ))
    }
}

impl KnownFields {
    fn is_strict(&self) -> bool {
        self.needs.is_strict || self.needs.words.is_none()
    }

    fn read(&self, text: &str) -> ChunkOutcome {
        let mut rows = ParsedLines {
            columns: self.names.iter().map(|_| Default::default()).collect(),
            ..ParsedLines::default()
        };
        for line in text.lines().filter(|line| !line.trim_ascii().is_empty()) {
            let mut parser = serde_json::Deserializer::from_str(line);
            if parser
                .deserialize_map(RecordVisitor { fields: self, rows: &mut rows })
                .and_then(|()| parser.end())
                .is_err()
            {
                return ChunkOutcome::Irregular;
            }
        }
        if rows.new_fields.is_empty() {
            ChunkOutcome::Rows(rows)
        } else {
            ChunkOutcome::NewFields(rows.new_fields)
        }
    }
}

/// Adds one record to the rows.
struct RecordVisitor<'a> {
    fields: &'a KnownFields,
    rows: &'a mut ParsedLines,
}

impl<'de> Visitor<'de> for RecordVisitor<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a record")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        let (Self { fields, rows }, irregular) =
            (self, || A::Error::custom("the line is unlike the others"));
        let (is_first, is_strict, mut count) = (fields.names.is_empty(), fields.is_strict(), 0);
        while let Some(name) = members.next_key_seed(FieldNameVisitor)? {
            let place = match fields.names.get(count) {
                Some((usual, _)) if *usual == *name => Some(count),
                _ if is_strict && !is_first => return Err(irregular()),
                _ => fields.names.iter().position(|(known, _)| *known == *name),
            };
            count += 1;
            match place {
                Some(place) if fields.names[place].1 => {
                    let (cells, nested) = &mut rows.columns[place];
                    let spelling = members.next_value::<&RawValue>()?.get();
                    push(spelling, cells, nested)
                        .filter(|()| cells.len() == rows.length + 1)
                        .ok_or_else(irregular)?;
                }
                _ => {
                    members.next_value::<IgnoredAny>()?;
                    let is_new = place.is_none() && (is_first || fields.needs.has(&name));
                    if is_new
                        && rows.new_fields.len() <= crate::limits::COLUMNS
                        && !rows.new_fields.iter().any(|known| *known == *name)
                    {
                        rows.new_fields.push(name.as_ref().into());
                    }
                }
            }
        }
        rows.length += 1;
        if is_strict && !is_first && count != fields.names.len() {
            return Err(irregular());
        }
        for ((cells, _), _) in rows
            .columns
            .iter_mut()
            .zip(&fields.names)
            .filter(|((cells, _), (_, is_wanted))| *is_wanted && cells.len() < rows.length)
        {
            cells.push(CellRef::Nothing);
        }
        Ok(())
    }
}

fn push(spelling: &str, cells: &mut Cells, nested: &mut Vec<String>) -> Option<()> {
    match spelling.as_bytes() {
        [b'[' | b'{', ..] => {
            cells.push(CellRef::Nested(nested.len()));
            nested.push(spelling.into());
        }
        [b'"', inside @ .., _] if memchr::memchr(b'\\', inside).is_none() => {
            let text = &spelling[1..spelling.len() - 1];
            cells.push(
                Value::from_iso(text).as_ref().and_then(CellRef::of).unwrap_or(CellRef::Text(text)),
            );
        }
        bytes if let Some(number) = numbers::digits(bytes) => {
            cells.push_digits(number.digits, number.places)
        }
        _ => cells.push_plain(&json_values::plain_json(spelling, spelling).ok()?)?,
    }
    Some(())
}

/// Reads the name of a field without copying it, unless it has an escape.
struct FieldNameVisitor;

impl<'de> DeserializeSeed<'de> for FieldNameVisitor {
    type Value = Cow<'de, str>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl<'de> Visitor<'de> for FieldNameVisitor {
    type Value = Cow<'de, str>;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a name")
    }

    fn visit_borrowed_str<E>(self, name: &'de str) -> Result<Self::Value, E> {
        Ok(name.into())
    }

    fn visit_str<E>(self, name: &str) -> Result<Self::Value, E> {
        Ok(name.to_owned().into())
    }
}
