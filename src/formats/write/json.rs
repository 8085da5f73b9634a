//! Values as JSON.

use super::Sheet;
use crate::error::Result;
use crate::formats::Tick;
use crate::lang::value::{CellRef, Columns, Record, Value};
use ecow::eco_format;
use serde::ser::{Error as _, Serialize, SerializeSeq, Serializer};
use serde_json::value::RawValue;

/// One line of JSON, with numbers exactly as they are.
pub fn json(value: &Value) -> String {
    serde_json::to_string(&AsJson(value)).expect("every value has a form in JSON")
}

pub fn pretty(value: &Value) -> String {
    serde_json::to_string_pretty(&AsJson(value)).expect("every value has a form in JSON")
}

/// A value as serde_json writes it.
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

/// A row of a `Sheet` as a value again.
pub(super) fn row(columns: &Columns, mut cells: Vec<Value>) -> Result<Value> {
    match cells.len() {
        _ if !columns.is_empty() => Record::new(columns.clone(), cells).map(Into::into),
        1 => Ok(cells.remove(0)),
        _ => Value::list(cells),
    }
}

impl Sheet<'_> {
    /// Each row, with `end` after it.
    pub(super) fn json_lines(mut self, end: &str, tick: Tick) -> Result<String> {
        let quoted = |text: &str| serde_json::Value::from(text).to_string();
        if let Some(table) = self.plain_table().filter(|_| !self.columns.is_empty()) {
            let starts = self.columns.iter().enumerate().map(|(place, name)| {
                format!("{}{}:", if place == 0 { '{' } else { ',' }, quoted(name))
            });
            let starts: Vec<_> = starts.collect();
            return super::lines_of(table, tick, |line, columns, row| {
                for (start, column) in starts.iter().zip(columns) {
                    *line += start;
                    match column.get(row) {
                        CellRef::Nothing => *line += "null",
                        CellRef::Text(text)
                            if text.bytes().fold(false, |has, byte| {
                                has | matches!(byte, ..b' ' | b'"' | b'\\')
                            }) =>
                        {
                            *line += &quoted(text)
                        }
                        cell @ (CellRef::Text(_) | CellRef::Date(_) | CellRef::Time(_)) => {
                            line.push('"');
                            cell.write_to(line);
                            line.push('"');
                        }
                        cell => cell.write_to(line),
                    }
                }
                line.extend(["}", end]);
            });
        }
        let columns = Columns::from(self.columns.clone());
        let mut lines = String::new();
        self.each_row(tick, |_, cells| {
            lines.extend([&json(&row(&columns, cells)?), end]);
            Ok(())
        })?;
        Ok(lines)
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
            assert_eq!(json(&Value::decimal(decimal)), digits);
        }
    }
}
