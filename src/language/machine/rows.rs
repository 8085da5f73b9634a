//! The instructions of `where` and `with`, which go through the rows of a table.

use super::registers::Registers;
use crate::error::{Error, Result};
use crate::language::instruction::Instruction;
use crate::language::operand::{OperandRange, Slot};
use crate::language::value::{Columns, List, Record, Resemblance, TableBuilder, Value};
use ecow::EcoString;

/// What `where` calls the item of a list that is not a table.
const ITEM: &str = "it";

impl Registers<'_> {
    /// The columns are checked first, so that a slip is an error even with no rows or behind `and`.
    #[inline(never)]
    pub fn start_rows(&mut self, state: Slot, named: OperandRange) -> Result<()> {
        let rows = self.get(state).as_list()?;
        let plain = || (!rows.items().is_empty()).then(|| vec![ITEM.into()].into());
        if let Some(columns) = rows.columns().or_else(plain) {
            for column in self.code.operands(named) {
                let name = self.get(column.slot).to_string();
                if columns.slot(&name).is_none() {
                    let help = format!(
                        "in `where` and `with`, a bare word is a column; for text, write \"{name}\""
                    );
                    return Err(Record::unknown("column", &name, &columns)
                        .at(column.span)
                        .more_help(&help));
                }
            }
        }
        self.set(state.after(3), List::new([])?.into());
        Ok(())
    }

    /// If the instruction at `failed` is in a loop over rows, says which of the columns that the
    /// loop names are text though they resemble numbers or dates.
    #[cold]
    pub fn explain_columns(&self, failed: usize, mut error: Error) -> Error {
        let mut ended = 0;
        let around = self.code.instructions[..failed].iter().rev().find_map(|it| match *it {
            Instruction::RowsStart { state, columns } if ended == 0 => Some((state, columns)),
            Instruction::RowsStart { .. } => {
                ended -= 1;
                None
            }
            Instruction::RowsEnd { .. } | Instruction::ColumnEnd { .. } => {
                ended += 1;
                None
            }
            _ => None,
        });
        let Some((state, named)) = around else { return error };
        for column in self.code.operands(named) {
            let name = self.get(column.slot).to_string();
            let cells = self.get(state).items().iter().map(|row| row.field(&name));
            if let Some(resemblance) = Resemblance::of(cells) {
                error = resemblance.explain(error, &name);
            }
        }
        error
    }

    #[inline(never)]
    pub fn end_rows(&mut self, to: Slot, state: Slot) -> Result<()> {
        let (rows, mut kept) = self.leave_rows(state);
        if kept.items().is_empty() {
            kept = rows.as_list()?.with_items([])?;
        }
        self.set(to, kept);
        Ok(())
    }

    #[inline(never)]
    pub fn cell(&mut self, is_optional: bool, to: Slot, row: Slot, field: u32) {
        let field = &self.code.tables.fields[field as usize];
        let cell = match self.get(row) {
            Value::Record(row) => row.get_by_hint(&field.name, &field.hint),
            item => (field.name == ITEM).then_some(item),
        };
        if cell.is_some() || !is_optional {
            self.set(to, cell.cloned().unwrap_or_default());
        }
    }

    /// Empties the registers of a loop over rows, and gives the rows and what it collected.
    fn leave_rows(&mut self, state: Slot) -> (Value, Value) {
        self.spend(state.after(1));
        self.spend(state.after(2));
        (self.take(state), self.take(state.after(3)))
    }

    #[inline(never)]
    pub fn end_column(&mut self, to: Slot, state: Slot, name: Slot) -> Result<()> {
        let (rows, cells) = self.leave_rows(state);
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
        let last = replaced.is_none().then(|| cell.clone());
        match row {
            Value::Record(row) if replaced.is_none() && *row.columns() == old => {
                table.push_extended(row, last)?;
                continue;
            }
            Value::Record(row) => {
                let is_alike = *row.columns() == old;
                for (slot, name) in old.iter().enumerate() {
                    if replaced == Some(slot) {
                        table.add(cell.clone());
                    } else {
                        table.add_cell(
                            row,
                            if is_alike { Some(slot) } else { row.columns().slot(name) },
                        );
                    }
                }
            }
            item => table.add(if replaced.is_some() { cell.clone() } else { item.clone() }),
        }
        table.push(last)?;
    }
    table.finish()
}
