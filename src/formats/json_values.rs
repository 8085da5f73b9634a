//! Converts JSON text to values, and values to JSON text.

use super::{Tick, json};
use crate::error::{Error, Result};
use crate::lang::value::{Columns, List, Record, Value, number};
use crate::limits;
use crate::text::numbers::{self, DecimalMark, Notation};
use ecow::eco_format;
use serde::ser::{Error as _, Serialize, SerializeSeq, Serializer};
use serde_json::Deserializer;
use serde_json::value::RawValue;

pub fn from_json(text: &str) -> Result<Value> {
    from_json_at(text, 0)
}

/// Reads a value that lies `depth` levels inside other lists or records.
pub(super) fn from_json_at(text: &str, depth: usize) -> Result<Value> {
    JsonReader::new(text, &|_, _| Ok(())).document(depth)
}

/// Reads a whole JSON document, and reports its progress to `tick`.
pub(super) fn read(text: &str, tick: Tick) -> Result<Value> {
    JsonReader::new(text, tick).document(0)
}

/// Reads JSON lines as a list, and reports its progress to `tick`.
pub(super) fn read_lines(text: &str, tick: Tick) -> Result<Value> {
    JsonReader::new(text, tick).lines(text)
}

/// Reads valid JSON that is neither a list nor a record. `spelling` must be a slice of `text`.
pub(super) fn plain_json(spelling: &str, text: &str) -> Result<Value> {
    match spelling.bytes().next() {
        Some(b'"') => match &spelling[1..spelling.len() - 1] {
            inside if inside.contains('\\') => {
                Value::text(json::parse_part::<String>(spelling, text)?)
            }
            inside => Value::from_iso(inside).map_or_else(|| Value::text(inside), Ok),
        },
        Some(b'n') => Ok(Value::Nothing),
        Some(b't' | b'f') => Ok((spelling == "true").into()),
        _ => Ok(number_or_text(spelling)),
    }
}

/// A number that cannot be held exactly stays text, so that no digit is lost.
pub(super) fn number_or_text(spelling: &str) -> Value {
    if let Ok(int) = spelling.parse() {
        return Value::Int(int);
    }
    let number = numbers::read(spelling)
        .filter(|it| it.notation != Notation::Digits)
        .and_then(|it| it.with(DecimalMark::Point));
    number.map_or_else(|| spelling.into(), number::unrounded)
}

/// Builds values from raw JSON text, because serde would turn every fraction into a float.
struct JsonReader<'a> {
    /// The columns of the latest record at each depth. The next record shares them if it has the
    /// same names.
    latest: Vec<Option<Columns>>,
    extent: &'a str,
    tick: Tick<'a>,
    values_read: usize,
}

impl<'a> JsonReader<'a> {
    fn new(text: &'a str, tick: Tick<'a>) -> Self {
        Self { latest: Vec::new(), extent: text, tick, values_read: 0 }
    }

    fn document(mut self, depth: usize) -> Result<Value> {
        self.value(serde_json::from_str(self.extent).map_err(json::malformed)?, depth)
    }

    fn lines(&mut self, text: &str) -> Result<Value> {
        let mut list = List::new([])?;
        for line in Deserializer::from_str(text).into_iter() {
            list.push(self.value(line.map_err(json::malformed)?, 1)?)?;
        }
        Ok(list.into())
    }

    fn value(&mut self, raw: &RawValue, depth: usize) -> Result<Value> {
        let spelling = raw.get();
        self.values_read += 1;
        if self.values_read.is_multiple_of(4096) {
            let offset = spelling.as_ptr().addr() - self.extent.as_ptr().addr();
            (self.tick)(offset as u64, self.extent.len() as u64)?;
        }
        match spelling.bytes().next() {
            Some(b'[' | b'{') if depth >= limits::NESTING => Err(Error::new(format!(
                "lists and records cannot nest more than {} deep",
                limits::NESTING
            ))),
            Some(b'[') => {
                let mut list = List::new([])?;
                json::each_item(raw, |item| list.push(self.value(item, depth + 1)?))?;
                Ok(list.into())
            }
            Some(b'{') => self.record(raw, depth),
            _ => plain_json(spelling, self.extent),
        }
    }

    fn record(&mut self, raw: &RawValue, depth: usize) -> Result<Value> {
        let members = json::members(raw, self.extent)?;
        let mut values = Vec::with_capacity(members.len());
        for member in members.values() {
            values.push(self.value(member, depth + 1)?);
        }
        if self.latest.len() <= depth {
            self.latest.resize(depth + 1, None);
        }
        let names = || members.keys().map(String::as_str);
        let columns = match self.latest[depth].take() {
            Some(latest) if latest.iter().map(|name| name.as_str()).eq(names()) => latest,
            _ => names().map(Into::into).collect(),
        };
        self.latest[depth] = Some(columns.clone());
        Ok(Record::new(columns, values)?.into())
    }
}

/// Writes a value as one line of JSON. Numbers keep their exact digits.
pub fn json(value: &Value) -> String {
    serde_json::to_string(&AsJson(value)).expect("every value has a form in JSON")
}

pub fn pretty(value: &Value) -> String {
    serde_json::to_string_pretty(&AsJson(value)).expect("every value has a form in JSON")
}

/// Wraps a value so that serde_json can write it.
pub struct AsJson<'a>(pub &'a Value);

impl Serialize for AsJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Nothing => serializer.serialize_none(),
            Value::Bool(truth) => serializer.serialize_bool(*truth),
            Value::Int(int) => serializer.serialize_i64(*int),
            // Serde's only fractions are floats, which would change the digits.
            Value::Decimal(decimal) => {
                let digits = eco_format!("{}", decimal.get());
                let number: &RawValue = serde_json::from_str(&digits).map_err(S::Error::custom)?;
                number.serialize(serializer)
            }
            Value::Date(date) => date.spelt(|text| serializer.serialize_str(text)),
            Value::Time(time) => serializer.collect_str(time),
            Value::Text(text) => serializer.serialize_str(text),
            Value::List(list) => {
                let mut items = serializer.serialize_seq(Some(list.len()))?;
                list.iter().try_for_each(|item| items.serialize_element(&AsJson(&item)))?;
                items.end()
            }
            Value::Record(record) => {
                serializer.collect_map(record.fields().map(|(name, field)| (name, AsJson(field))))
            }
        }
    }
}
