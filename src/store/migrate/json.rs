//! Reads one record of an earlier format from its JSON form.

use super::fields::{as_fields, unplaced};
use crate::error::Result;
use crate::state::{RecordKind, StoredRecord};
use serde_json::Value;
use toml::Spanned;
use toml::de::{DeValue, ValueDeserializer};

/// Reads a record of format 1, 2 or 3 from its JSON form.
pub fn read_json(kind: RecordKind, json: Value) -> Result<StoredRecord> {
    let mut value = from_json(json).unwrap_or(unplaced(DeValue::Table(Default::default())));
    if let Some(mut fields) = as_fields(&mut value) {
        super::parties::give_ids(kind, &mut fields);
    }
    Ok(kind.read(ValueDeserializer::from(value))?)
}

/// Converts JSON to a TOML value in which every scalar is a string. `None` for null.
fn from_json<'i>(json: Value) -> Option<Spanned<DeValue<'i>>> {
    Some(unplaced(match json {
        Value::Null => return None,
        Value::String(text) => DeValue::String(text.into()),
        Value::Array(items) => DeValue::Array(items.into_iter().filter_map(from_json).collect()),
        Value::Object(fields) => {
            let field =
                |(key, value): (String, Value)| Some((unplaced(key.into()), from_json(value)?));
            DeValue::Table(fields.into_iter().filter_map(field).collect())
        }
        plain => DeValue::String(plain.to_string().into()),
    }))
}

pub(super) fn record(kind: RecordKind, mut fields: Value) -> Result<Option<StoredRecord>> {
    if let Some(fields) = fields.as_object_mut().filter(|_| kind == RecordKind::Car) {
        // The id is already in the car's key, and is not a field of `Car`.
        fields.remove("id");
    }
    (!fields.is_null()).then(|| read_json(kind, fields)).transpose()
}
