//! Joining the cells that `with` has worked out to their rows.

use super::registers::{ITEM, Registers};
use crate::error::{Error, Result};
use crate::language::code::Slot;
use crate::language::value::{Columns, TableBuilder, Value};
use ecow::EcoString;

impl Registers<'_> {
    #[inline(never)]
    pub fn end_column(&mut self, to: Slot, state: Slot, name: Slot) -> Result<()> {
        let [rows, _, _, cells] = [0, 1, 2, 3].map(|count| self.take(state.after(count)));
        let name = match self.take(name) {
            Value::Text(name) => name,
            Value::Int(number) => number.to_string().into(),
            other => {
                return Err(Error::new(format!(
                    "a column's name is text, not {}",
                    other.describe()
                )));
            }
        };
        let table = with_column(&rows, name, cells.items())?;
        self.set(to, table);
        Ok(())
    }
}

fn with_column(rows: &Value, name: EcoString, cells: &[Value]) -> Result<Value> {
    let old: Columns = match rows.as_list()?.columns() {
        Some(columns) => columns,
        None if cells.is_empty() => return Ok(rows.clone()),
        None if rows.items().iter().any(|row| matches!(row, Value::Record(_))) => {
            return Err(Error::new(
                "`with` cannot take a list that mixes records with other values",
            ));
        }
        None => vec![ITEM.into()].into(),
    };
    let replaced = old.slot(&name);
    let added = replaced.is_none().then_some(name);
    let mut table = TableBuilder::new(old.iter().cloned().chain(added).collect());
    for (row, cell) in rows.items().iter().zip(cells) {
        let own = |slot: usize| match row {
            _ if replaced == Some(slot) => cell.clone(),
            Value::Record(row) if *row.columns() == old => row.value(slot).clone(),
            Value::Record(row) => row.get(&old[slot]).cloned().unwrap_or_default(),
            item => item.clone(),
        };
        let last = replaced.is_none().then(|| cell.clone());
        match row {
            Value::Record(row) if replaced.is_none() && *row.columns() == old => {
                table.push_extended(row, last)?
            }
            _ => table.push((0..old.len()).map(own).chain(last))?,
        }
    }
    table.finish()
}
