//! Extracts a record's fields from a table row in JSON form.

use crate::error::Result;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

/// Parses a JSON object, leaving out nulls and any key that is not in `keys`. A top-level number
/// becomes a string, so that it never passes through a float.
pub fn fields(keys: &[&str], json: &str) -> Result<Value> {
    let fields: indexmap::IndexMap<ecow::EcoString, &RawValue, foldhash::fast::RandomState> =
        serde_json::from_str(json)?;
    let mut record = Map::new();
    for (key, value) in fields {
        let value = value.get();
        if value != "null" && keys.contains(&key.as_str()) {
            let is_number = value.starts_with(|c: char| c == '-' || c.is_ascii_digit());
            let value = if is_number { value.into() } else { serde_json::from_str(value)? };
            record.insert(key.into(), value);
        }
    }
    Ok(Value::Object(record))
}
