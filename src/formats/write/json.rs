//! Values as JSON.

use super::Sheet;
use crate::error::Result;
use crate::formats::Tick;
use crate::lang::value::{Columns, Record, Value};
use ecow::eco_format;
use serde::ser::{Error as _, Serialize, Serializer};
use serde_json::value::RawValue;

/// One line of JSON, with numbers exactly as they are.
pub fn json(value: &Value) -> String {
    serde_json::to_string(&AsJson(value)).expect("every value has a form in JSON")
}

struct AsJson<'a>(&'a Value);

impl Serialize for AsJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Nothing => serializer.serialize_none(),
            Value::Bool(truth) => serializer.serialize_bool(*truth),
            Value::Int(int) => serializer.serialize_i64(*int),
            // Serde's only fractions are floats, which would change the digits.
            Value::Decimal(decimal) => {
                let digits = eco_format!("{decimal}");
                let number: &RawValue = serde_json::from_str(&digits).map_err(S::Error::custom)?;
                number.serialize(serializer)
            }
            Value::Text(text) => serializer.serialize_str(text),
            Value::List(list) => serializer.collect_seq(list.items().iter().map(AsJson)),
            Value::Record(record) => {
                serializer.collect_map(record.fields().map(|(name, field)| (name, AsJson(field))))
            }
        }
    }
}

impl Sheet<'_> {
    /// A list, with each row on a line of its own.
    pub(super) fn json(mut self, tick: Tick) -> Result<Vec<u8>> {
        let columns = Columns::from(self.columns.clone());
        let mut json = b"[".to_vec();
        self.each_row(tick, |index, mut cells| {
            if index > 0 {
                json.push(b',');
            }
            json.push(b'\n');
            let row = if !columns.is_empty() {
                Record::new(columns.clone(), cells)?.into()
            } else if cells.len() == 1 {
                cells.remove(0)
            } else {
                Value::list(cells)?
            };
            Ok(serde_json::to_writer(&mut json, &AsJson(&row))?)
        })?;
        json.extend(b"\n]\n");
        Ok(json)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rust_decimal::Decimal;

    #[test]
    fn a_decimal_keeps_its_digits() {
        for digits in
            ["900.50", "-0.10", "0.0000000000000000000000000001", "79228162514264337593543950335"]
        {
            let decimal: Decimal = digits.parse().unwrap();
            assert_eq!(json(&Value::Decimal(decimal)), digits);
        }
    }
}
