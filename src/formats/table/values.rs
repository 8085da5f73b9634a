//! A table as a value of the language, with one type for each column.

use super::Table;
use crate::error::{Error, Result};
use crate::formats::{Cell, CellKind, Tick};
use crate::lang::value::cores;
use crate::lang::value::inference::{self, Cause, ColumnType, Evidence};
use crate::lang::value::{self, Cells, Column, Doubt, List, Value, number};
use crate::text;
use crate::text::dates;
use crate::text::numbers::{self, Mark, Notation};
use ecow::{EcoString, eco_format};

impl Table {
    /// With notes of what was skipped or assumed. The columns in `as_text` stay as they are spelt,
    /// or all of them if it is empty.
    pub fn into_value(
        mut self,
        as_text: Option<&[String]>,
        tick: Tick,
    ) -> Result<(Value, Vec<String>)> {
        if let Some(row) = self.rows().find(|row| row.is_misfit()) {
            return Err(Error::new(format!("{} {}", row.place(), row.misfit())));
        }
        let last =
            self.rows().next_back().filter(|row| row.is_false_total()).map(|row| row.place());
        self.notes
            .extend(last.map(|it| format!("{it}: kept, as the rows above do not add up to it")));
        let (columns, names) = self.used_columns();
        let mut types = self.types(&columns, &names, as_text)?;
        for (&column, (kind, _)) in columns.iter().zip(&mut types) {
            if matches!(kind, ColumnType::Number(_)) && self.may_count_days(column) {
                if self.given.dates.is_some() {
                    *kind = ColumnType::Serial;
                } else {
                    let name = text::quoted(&self.names[column]);
                    self.notes.push(format!("column {name} has numbers; if they are a spreadsheet's dates, add --dates dmy"));
                }
            }
        }
        let length = self.rows().count();
        List::check_length(length)?;
        let mut typed = Vec::new();
        for (&column, (kind, doubt)) in columns.iter().zip(types) {
            let mut column = self.drain(column, kind, length);
            column.doubt = doubt.map(Into::into);
            typed.push(column);
            tick(typed.len() as u64, columns.len() as u64)?;
        }
        let table = value::Table::new(length, names.into_iter().zip(typed));
        Ok((table.value()?, [self.notes, self.warnings].concat()))
    }

    fn drain(&mut self, column: usize, kind: ColumnType, length: usize) -> Column {
        let is_shared = 2 * self.batches.iter().filter(|it| it.has_repeats(column)).count()
            > self.batches.len();
        let parts = cores::each(self.batches.iter_mut().collect(), length, |batch| {
            let mut cells = Cells::with_capacity(if is_shared { 0 } else { batch.len() });
            let places = batch.drain(column, is_shared, |cell| add(cell, kind, &mut cells));
            (cells, places)
        });
        let rows = is_shared.then(|| {
            let (mut rows, mut first) = (Vec::with_capacity(length), 0);
            for (cells, places) in &parts {
                rows.extend(places.iter().map(|place| first + place));
                first += cells.len() as u32;
            }
            rows
        });
        Column::new(Cells::concat(parts.into_iter().map(|(cells, _)| cells).collect()), rows)
    }

    /// Whether it is headed as a date, and may have lost its format.
    fn may_count_days(&self, column: usize) -> bool {
        let name = self.names[column].to_lowercase();
        let mut cells =
            self.rows().map(|row| row.get(column)).filter(|it| !inference::is_unknown(it));
        name.split(|c: char| !c.is_alphabetic())
            .any(|word| word == "date" || word.ends_with("datum"))
            && cells.all(|cell| dates::from_serial(cell).is_some())
    }

    /// All but the empty ones on either side, each with a name of its own.
    fn used_columns(&self) -> (Vec<usize>, Vec<EcoString>) {
        let is_used = |&column: &usize| {
            !self.names[column].is_empty() || self.rows().any(|row| !row.get(column).is_empty())
        };
        let all = 0..self.names.len();
        let columns: Vec<_> = match all.clone().find(is_used).zip(all.rev().find(is_used)) {
            Some((first, last)) => (first..=last).collect(),
            None => Vec::new(),
        };
        let name = |(number, &column): (usize, &usize)| match self.names[column].as_str() {
            "" => eco_format!("column_{number}"),
            name => name.into(),
        };
        let names = text::distinct((1..).zip(&columns).map(name));
        (columns, names.into_iter().collect())
    }

    /// The type of each column, and why it is text if it resembles another.
    fn types(
        &self,
        columns: &[usize],
        names: &[EcoString],
        as_text: Option<&[String]>,
    ) -> Result<Vec<(ColumnType, Option<Doubt>)>> {
        if let Some(name) =
            as_text.unwrap_or_default().iter().find(|name| !names.iter().any(|it| it == *name))
        {
            return Err(Error::new(format!("it has no column {} for --text", text::quoted(name)))
                .maybe_help(text::did_you_mean(name, names))
                .help(format!(
                    "its columns are {}",
                    text::visible(&text::some_of(names, 30, ", "))
                )));
        }
        if as_text.is_some_and(<[_]>::is_empty) {
            return Ok(vec![(ColumnType::Text, None); columns.len()]);
        }
        let evidence = self.evidence(columns);
        let file = Evidence::conventions(&evidence);
        // Semicolons are the habit of countries with a decimal comma.
        let needs_proof = self.separator == Some(';');
        let type_of = |(evidence, name): (&Evidence, &EcoString)| match evidence.judge(
            self.given,
            file,
            needs_proof,
        ) {
            _ if as_text.is_some_and(|it| it.iter().any(|it| it == name)) => {
                Ok((ColumnType::Text, None))
            }
            (kind, None) => Ok((kind, None)),
            (_, Some(obstacle)) if obstacle.cause == Cause::Contradiction => {
                Err(obstacle.error(name))
            }
            (kind, Some(obstacle)) => Ok((ColumnType::Text, Some(Doubt { kind, obstacle }))),
        };
        evidence.iter().zip(names).map(type_of).collect()
    }
}

fn add(cell: Cell, kind: ColumnType, cells: &mut Cells) {
    let (value, prints_as_shown) = match kind {
        _ if cell.shown.is_empty() => return cells.push(value::Cell::Nothing),
        ColumnType::Text => return cells.push(value::Cell::Text(cell.shown)),
        ColumnType::Number(mark) => {
            let mark = if cell.kind == CellKind::Number { Some(Mark::Point) } else { mark };
            let numeral = numbers::plain(cell.shown).or_else(|| inference::numeral(cell.shown));
            let is_plain = numeral.is_some_and(|it| {
                it.notation == Notation::Plain && (mark != Some(Mark::Comma) || !it.is_ambiguous())
            });
            (numeral.and_then(|it| it.value(mark)).map(number::unrounded), is_plain)
        }
        _ => {
            let value = kind.read(cell.value);
            let is_plain = matches!(cell.shown, "true" | "false")
                || matches!(&value, Some(Value::Date(date)) if date.spelt(|text| text == cell.shown));
            (value, is_plain)
        }
    };
    // What cannot be read is a mark for unknown.
    cells.push(value.as_ref().and_then(value::Cell::of).unwrap_or(value::Cell::Nothing));
    if !prints_as_shown {
        cells.spell(cell.shown);
    }
}
