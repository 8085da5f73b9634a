//! The instructions of `where` and `with`, which go through the rows of a table.
//!
//! If the table is stored by column, the loop goes through an excerpt that has only the columns
//! which the stage reads. A stage has five registers, starting at `state`:
//!
//! - 0: the rows that the loop goes through.
//! - 1: the index of the next row.
//! - 2: the current row.
//! - 3: the results collected so far.
//! - 4: the whole table if register 0 holds an excerpt, and otherwise `Nothing`.

use super::registers::{Registers, copy_value, put};
use crate::error::{Error, FailedRow, Result};
use crate::lang::code::{BareWord, Compared, Other, StageWords, WordRole};
use crate::lang::instruction::Instruction;
use crate::lang::operand::Slot;
use crate::lang::value::comparison::{self, Comparand, Comparison};
use crate::lang::value::{Column, Groups, List, Table, Value, ops, with_column};
use crate::text::quote_column;

/// With fewer rows than this, setting up a formula takes longer than going through the rows.
const FEW_ROWS: usize = 32;

impl StageWords {
    /// Returns a table of the columns that the stage reads, or of all columns if it needs whole
    /// rows. If a pure stage reads one column with repeated values, also returns the groups of rows
    /// that share one result.
    fn excerpt(&self, table: &Table) -> (Table, Option<Groups>) {
        let is_whole = self.words.iter().any(|word| {
            word.column.is_path() && matches!(word.role, WordRole::Column | WordRole::Either)
        });
        let is_read =
            |name: &str| is_whole || self.words.iter().any(|word| word.column.name() == name);
        let read: Vec<_> = table.columns().filter(|(name, _)| is_read(name)).collect();
        let repeats = match &read[..] {
            [(_, only)] if self.is_pure => only.view().repeats(),
            _ => None,
        };
        (Table::new(table.len(), read), repeats)
    }
}

impl Registers<'_> {
    /// Starts a stage, and returns whether to try its formula. The stage's bare words are checked
    /// first, so that a typo is an error even if there are no rows or `and` would skip the word.
    #[inline(never)]
    pub fn start_rows(&mut self, state: Slot, stage: u32) -> Result<bool> {
        let stage = &self.code.tables.stages[stage as usize];
        if let Value::Record(_) = self.get(state) {
            self.set(state, Value::List(self.get(state).to_rows()?));
        }
        let rows = self.get(state).as_list()?;
        let columns = rows.columns();
        let has = |name: &str| columns.as_ref().is_some_and(|columns| columns.slot(name).is_some());
        for BareWord { column, span, role } in &stage.words {
            let name = column.name();
            if *role == WordRole::Column {
                let explain =
                    |error| if stage.is_nested { column.suggest_outer(error) } else { error };
                column
                    .check_word(rows, columns.as_ref())
                    .map_err(|error| explain(error).at(*span))?;
            } else if match role {
                WordRole::Column | WordRole::Either => false,
                WordRole::Item if column.is_path() => {
                    rows.iter().take(FEW_ROWS).any(|row| column.find(&row).is_some())
                }
                WordRole::Item | WordRole::Argument => has(name),
                WordRole::Choice => stage
                    .words
                    .iter()
                    .all(|word| word.role != WordRole::Choice || has(word.column.name())),
            } {
                let (problem, cell) = match role {
                    WordRole::Item | WordRole::Choice => (
                        "but in a list a bare word is text",
                        format!("`{name}` with its backticks"),
                    ),
                    _ => (
                        "but in a pipeline a bare word belongs to that pipeline's own rows",
                        format!("`outer.{}`", quote_column(name)),
                    ),
                };
                let error = Error::new(format!("`{name}` is a column, {problem}"));
                return Err(error
                    .help(format!("write {cell} for the cell, or \"{name}\" for the text"))
                    .at(*span));
            }
        }
        for (column, span) in &stage.unmarked {
            if let Some(doubt) = rows.doubt(column.name()) {
                let cells = rows.iter().filter_map(|row| column.find(&row).cloned());
                doubt.check_mark(cells, column.name()).map_err(|error| error.at(*span))?;
            }
        }
        let excerpt = rows.table().filter(|_| !self.code.mode.is_plain).map(|table| {
            match stage.excerpt(table) {
                (columns, Some(repeats)) => columns.take(repeats.firsts),
                (columns, None) => columns,
            }
        });
        let is_long = excerpt.as_ref().is_some_and(|table| table.len() >= FEW_ROWS);
        let whole = match excerpt {
            Some(excerpt) => std::mem::replace(&mut self.values[state.index()], excerpt.value()?),
            None => Value::Nothing,
        };
        self.set(state.after(3), List::default().into());
        self.set(state.after(4), whole);
        Ok(is_long && stage.formula.is_some())
    }

    /// Tries to run the stage's formula on whole columns, and returns whether that worked. The
    /// result is collected as a table of one column: the new cells for `with`, or the indexes of
    /// the kept rows for `where`.
    #[inline(never)]
    pub fn by_column(&mut self, state: Slot, stage: u32) -> Result<bool> {
        let stage = &self.code.tables.stages[stage as usize];
        let work = || {
            let table = self.get(state).as_list().ok()?.table()?;
            let formula = stage.formula.as_ref()?.bind(table, &|slot| self.get(slot))?;
            match stage.is_filter {
                true => formula.filter(table.len()).map(Column::of_places),
                false => formula.column(table.len()),
            }
        };
        let Some(column) = work() else { return Ok(false) };
        self.set(state.after(3), Table::new(column.len(), [("".into(), column)]).value()?);
        Ok(true)
    }

    /// Keeps the current row in a `where`. For a row of an excerpt, only its number is collected.
    #[inline(never)]
    pub fn keep(&mut self, state: Slot) -> Result<()> {
        let item = self
            .get(state.after(if self.get(state.after(4)).is_nothing() { 2 } else { 1 }))
            .clone();
        ops::append(&mut self.values[state.index() + 3], item)
    }

    #[inline(never)]
    pub fn cell(&mut self, to: Slot, word: u32, stage: u32) {
        let stage = &self.code.tables.stages[stage as usize];
        let BareWord { column, role, .. } = &stage.words[word as usize];
        match column
            .find(&self.values[stage.rows + 2])
            .filter(|_| matches!(role, WordRole::Column | WordRole::Either))
        {
            Some(cell) => copy_value!(cell, &mut self.values[to.index()]),
            None => self.set(to, (*role != WordRole::Column).then(|| column.name().clone()).into()),
        }
    }

    /// The full rows of the stage whose registers start at `state`, even if its loop uses an
    /// excerpt.
    fn whole_rows(&self, state: usize) -> Result<&List> {
        let rows = if self.values[state + 4].is_nothing() { state } else { state + 4 };
        Ok(self.values[rows].as_list()?)
    }

    #[inline(never)]
    pub fn check_comparisons(&self, stage: u32) -> Result<()> {
        self.check_stage(&self.code.tables.stages[stage as usize])
    }

    fn check_stage(&self, stage: &StageWords) -> Result<()> {
        let rows = self.whole_rows(stage.rows)?;
        for Compared { column, op, other, span } in &stage.comparisons {
            let outcome = match *other {
                Other::Column(ref other) => comparison::check_sides(
                    &Comparand::Column(rows, column),
                    &Comparand::Column(rows, other),
                ),
                Other::Value { slot, is_literal } => {
                    Comparison { rows, column, op: *op, other: self.get(slot), is_literal }.check()
                }
            };
            outcome.map_err(|error| error.at(*span))?;
        }
        Ok(())
    }

    /// Empties the registers of a loop over rows, and returns the full rows and the collected
    /// results. The third value is Some if the loop used an excerpt. It then holds the groups of
    /// rows that shared a turn, if there were any.
    fn leave_rows(&mut self, state: Slot, stage: u32) -> (Value, Value, Option<Option<Groups>>) {
        self.spend(state.after(2));
        let [rows, collected, whole] = [0, 3, 4].map(|at| self.take(state.after(at)));
        let table = if let Value::List(list) = &whole { list.table() } else { None };
        let Some(table) = table else { return (rows, collected, None) };
        let repeats = self.code.tables.stages[stage as usize].excerpt(table).1;
        (whole, collected, Some(repeats))
    }

    #[inline(never)]
    pub fn end_where(&mut self, state: Slot, stage: u32) -> Result<()> {
        let (rows, kept, excerpt) = self.leave_rows(state, stage);
        let rows = rows.as_list()?;
        let result = match excerpt {
            None if kept.count() > 0 => kept,
            None => rows.with_items([])?,
            Some(repeats) => {
                // `keep` collected the index of the next row, so subtract one.
                let turn =
                    |next: &Value| if let Value::Int(next) = next { *next as u32 - 1 } else { 0 };
                let turns: Vec<_> = match kept.as_list()?.table().and_then(|table| table.column(""))
                {
                    Some(places) => places.places(),
                    None => kept.items().iter().map(turn).collect(),
                };
                rows.take(match repeats {
                    None => turns,
                    Some(Groups { firsts, kinds }) => {
                        let mut is_kept = vec![false; firsts.len()];
                        turns.into_iter().for_each(|turn| is_kept[turn as usize] = true);
                        (0..)
                            .zip(kinds)
                            .filter(|&(_, kind)| is_kept[kind as usize])
                            .map(|(row, _)| row)
                            .collect()
                    }
                })?
            }
        };
        self.set(state, result);
        Ok(())
    }

    #[inline(never)]
    pub fn end_with(&mut self, state: Slot, stage: u32, name: Slot) -> Result<()> {
        let (rows, cells, excerpt) = self.leave_rows(state, stage);
        let cells = cells.as_list()?;
        let mut column = match cells.table().and_then(|table| table.column("")) {
            Some(column) => column.clone(),
            None => Column::of(cells.iter())?,
        };
        if let Some(repeats) = excerpt.flatten() {
            column = column.take(&repeats.kinds.into());
        }
        let name = match self.take(name) {
            Value::Text(name) => name,
            name @ (Value::Int(_) | Value::Date(_) | Value::Time(_)) => name.to_string().into(),
            other => {
                return Err(Error::new(format!(
                    "a column's name is text, not {}",
                    other.describe()
                )));
            }
        };
        self.set(state, with_column(&rows, name, column)?);
        Ok(())
    }

    /// Adds to an error the current row of each stage that was running the instruction at `failed`.
    #[cold]
    pub fn name_rows(&self, failed: usize, error: Error) -> Error {
        let row_of = |stage: &StageWords| {
            // The loop's index has already moved on, so it counts the turns from 1.
            let &Value::Int(turn) = &self.values[stage.rows + 1] else { return None };
            let whole = self.values[stage.rows + 4].as_list().ok().and_then(|list| list.table());
            let number = match whole.and_then(|table| stage.excerpt(table).1) {
                Some(repeats) => *repeats.firsts.get(turn as usize - 1)? as usize + 1,
                None => turn as usize,
            };
            Some(FailedRow { stage: if stage.is_filter { "where" } else { "with" }, number })
        };
        let stages = self.code.tables.stages.iter().rev();
        let running = stages.filter(|stage| stage.each_row.contains(&failed));
        running.filter_map(row_of).fold(error, Error::in_row)
    }

    /// If the instruction at `failed` is in a stage, adds help about how the stage's bare words may
    /// have caused the error.
    #[cold]
    pub fn explain_columns(&self, failed: usize, mut error: Error) -> Error {
        let Some(stage) =
            self.code.tables.stages.iter().rfind(|stage| stage.extent.contains(&failed))
        else {
            return error;
        };
        let Ok(rows) = self.whole_rows(stage.rows) else { return error };
        // Prefer the error from checking the whole column, because its help can name the column.
        if let Instruction::Binary { op: ops::Op::Equal | ops::Op::NotEqual, .. } =
            self.code.instructions[failed]
            && let Err(better) = self.check_stage(stage)
            && better.span == error.span
        {
            return better;
        }
        for BareWord { column, span, role } in &stage.words {
            let name = column.name();
            if *role == WordRole::Either
                && error.span == Some(*span)
                && column.find(&self.values[stage.rows + 2]).is_some()
            {
                error = error.more_help(&format!(
                    "`{name}` stands for the row's cell here; for the word itself, write \"{name}\""
                ));
            } else if let (Instruction::Binary { .. }, WordRole::Column) =
                (self.code.instructions[failed], role)
                && let Some(doubt) = rows.doubt(name)
            {
                error = doubt.explain(error, name);
            }
        }
        error
    }
}
