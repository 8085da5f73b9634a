//! The instructions of `where` and `with`, which go through the rows of a table.

use super::registers::{Registers, copy_within};
use crate::error::{Error, Result};
use crate::lang::code::{Role, Word};
use crate::lang::instruction::Instruction;
use crate::lang::operand::Slot;
use crate::lang::value::{List, Value, ops, with_column};

impl Registers<'_> {
    /// The words are checked first, so that a slip is an error even with no rows or behind `and`.
    #[inline(never)]
    pub fn start_rows(&mut self, state: Slot, stage: u32) -> Result<()> {
        let rows = self.get(state).as_list()?;
        let columns = rows.columns();
        for Word { column, span, role } in &self.code.tables.stages[stage as usize].words {
            let name = column.name();
            if *role == Role::Column {
                column.check_word(rows, columns.as_ref()).map_err(|error| error.at(*span))?;
            } else if *role == Role::Text
                && columns.as_ref().is_some_and(|columns| columns.slot(name).is_some())
            {
                let error =
                    Error::new(format!("`{name}` is a column, but in a list a bare word is text"));
                return Err(error
                    .help(format!(
                        "write `{name}` with its backticks for the cell, or \"{name}\" for the text"
                    ))
                    .at(*span));
            }
        }
        self.set(state.after(3), List::new([])?.into());
        Ok(())
    }

    #[inline(never)]
    pub fn cell(&mut self, to: Slot, word: u32, stage: u32) {
        let stage = &self.code.tables.stages[stage as usize];
        let Word { column, role, .. } = &stage.words[word as usize];
        if *role == Role::Text
            || !copy_within(
                self,
                |this| column.find(&this.values[stage.rows + 2]),
                |this| &mut this.values[to.index()],
            )
        {
            self.set(to, (*role != Role::Column).then(|| column.name().clone()).into());
        }
    }

    #[inline(never)]
    pub fn collect(&mut self, state: Slot, item: Slot) -> Result<()> {
        let item = self.take(item);
        ops::append(&mut self.values[state.index() + 3], item)
    }

    /// Empties the registers of a loop over rows, and gives the rows and what it collected.
    fn leave_rows(&mut self, state: Slot) -> (Value, Value) {
        self.spend(state.after(2));
        (self.take(state), self.take(state.after(3)))
    }

    #[inline(never)]
    pub fn end_where(&mut self, state: Slot) -> Result<()> {
        let (rows, kept) = self.leave_rows(state);
        self.set(
            state,
            if kept.items().is_empty() { rows.as_list()?.with_items([])? } else { kept },
        );
        Ok(())
    }

    #[inline(never)]
    pub fn end_with(&mut self, state: Slot, name: Slot) -> Result<()> {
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
        self.set(state, with_column(&rows, name, cells.items())?);
        Ok(())
    }

    /// If the instruction at `failed` is in a stage, says what its words may have to do with that.
    #[cold]
    pub fn explain_columns(&self, failed: usize, mut error: Error) -> Error {
        let Some(stage) =
            self.code.tables.stages.iter().rfind(|stage| stage.extent.contains(&failed))
        else {
            return error;
        };
        let rows = self.values[stage.rows].items();
        for Word { column, span, role } in &stage.words {
            let name = column.name();
            if *role == Role::Either
                && error.span == Some(*span)
                && column.find(&self.values[stage.rows + 2]).is_some()
            {
                error = error.more_help(&format!(
                    "`{name}` stands for the row's cell here; for the word itself, write \"{name}\""
                ));
            } else if let (Instruction::Binary { .. }, Role::Column) =
                (self.code.instructions[failed], role)
                && let Some(resemblance) = column.resemblance(rows)
            {
                error = resemblance.explain(error, name);
            }
        }
        error
    }
}
