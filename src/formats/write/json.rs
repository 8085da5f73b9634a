//! Writes rows as JSON.

use super::Sheet;
use crate::error::Result;
use crate::formats::Tick;
use crate::formats::json_values::json;
use crate::lang::value::{CellRef, Columns, Record, Value};

/// Turns a row of a `Sheet` back into a value.
pub(super) fn row(columns: &Columns, mut cells: Vec<Value>) -> Result<Value> {
    match cells.len() {
        _ if !columns.is_empty() => Record::new(columns.clone(), cells).map(Into::into),
        1 => Ok(cells.remove(0)),
        _ => Value::list(cells),
    }
}

impl Sheet<'_> {
    /// Writes each row as JSON, followed by `end`.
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
