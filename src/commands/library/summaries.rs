//! Stages that make one figure of many cells, for a whole table or for each group of its rows.

use super::column::{ColumnName, RowSet};
use crate::error::{Error, Result};
use crate::lang::value::cores;
use crate::lang::value::ops::{self, Op};
use crate::lang::value::{Cell, Cells, Column, ColumnView, Doubt, Groups, Table, Value, order};
use crate::session::parameters::{
    Located, Parameters, optional, repeated_located, required, rest_located,
};
use crate::session::{Command, Returns};
use crate::text;
use ecow::{EcoString, eco_format};
use indexmap::IndexSet;
use std::cmp::Ordering;

#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    Sum,
    Avg,
    Median,
    Min,
    Max,
}

impl Measure {
    const ALL: [Self; 5] = [Self::Sum, Self::Avg, Self::Median, Self::Min, Self::Max];

    fn flag(self) -> &'static str {
        match self {
            Self::Sum => "--sum",
            Self::Avg => "--avg",
            Self::Median => "--median",
            Self::Min => "--min",
            Self::Max => "--max",
        }
    }

    fn word(self) -> &'static str {
        self.flag().trim_start_matches('-')
    }

    /// For `min` or `max`, the cell if it beats the best so far. Of a day and a time in it, the day is the less.
    #[inline]
    fn better(self, cell: Value, best: &Value) -> Result<Option<Value>> {
        let wanted = if self == Self::Min { Ordering::Less } else { Ordering::Greater };
        let is_better = match order::compare(&cell, best)? {
            Some(Ordering::Equal) if !matches!(cell, Value::Int(_)) => {
                order::total(&cell, best) == wanted
            }
            Some(order) => order == wanted,
            None => best.is_nothing(),
        };
        Ok(is_better.then_some(cell))
    }

    /// For `min` or `max`, the best of some values, which may be lists.
    fn best(self, mut values: impl Iterator<Item = Value>) -> Result<Value> {
        values
            .try_fold(Value::Nothing, |best, value| Ok(self.better(value, &best)?.unwrap_or(best)))
    }

    fn command(self, summary: &'static str, code: &'static str, output: &'static str) -> Command {
        Command::new(self.word(), summary)
            .example(code, output)
            .returns(Returns::Derived)
            .takes((required::<RowSet>("ROWS"), optional::<ColumnName>("COLUMN").located()))
            .compute(move |(rows, given)| {
                let given = given.transpose();
                if matches!(self, Self::Min | Self::Max)
                    && given.is_none()
                    && rows.columns.is_none()
                {
                    return self.best(rows.list.iter());
                }
                let (name, column) = match given {
                    Some(given) => (given.0.clone(), rows.given(&given)?),
                    None => ("it".into(), rows.items()?),
                };
                if matches!(self, Self::Min | Self::Max) && column.first_nested().is_some() {
                    return self.best(column.iter());
                }
                let measured = Measured::new(self, &name, column)?;
                let (mut figure, task) = (RunningFigure::default(), measured.task());
                task.cells.iter().try_for_each(|cell| figure.add(task, cell))?;
                figure.finish(self)
            })
    }
}

/// A column that is fit for a measure.
pub struct Measured {
    measure: Measure,
    name: EcoString,
    column: Column,
}

/// The same, as another thread can have it.
#[derive(Clone, Copy)]
struct Task<'a> {
    measure: Measure,
    name: &'a str,
    cells: ColumnView<'a>,
    doubt: Option<&'a Doubt>,
}

impl Measured {
    pub fn new(measure: Measure, name: &str, column: Column) -> Result<Self> {
        if let Some(nested) = column.first_nested() {
            return Err(Error::new(format!(
                "cannot take the {}: one cell is {}",
                measure.word(),
                nested.describe()
            )));
        }
        if let Some(doubt) = column
            .doubt
            .as_ref()
            .filter(|_| column.view().iter().any(|cell| matches!(cell, Cell::Text(_))))
        {
            doubt
                .check_settled(name)
                .map_err(|error| error.context(format!("cannot take the {}", measure.word())))?;
        }
        Ok(Self { measure, name: name.into(), column })
    }

    fn task(&self) -> Task<'_> {
        let Self { measure, name, column } = self;
        Task { measure: *measure, name, cells: column.view(), doubt: column.doubt.as_deref() }
    }

    /// One for each group.
    pub fn figures(&self, groups: &Groups) -> Result<Column> {
        Ok(Column::new(self.task().figures(groups)?, None))
    }
}

impl Task<'_> {
    fn figures(self, groups: &Groups) -> Result<Cells> {
        let mut figures = vec![RunningFigure::default(); groups.firsts.len()];
        for (cell, &group) in self.cells.iter().zip(&groups.kinds) {
            figures[group as usize].add(self, cell)?;
        }
        let mut cells = Cells::with_capacity(figures.len());
        for figure in figures {
            cells.push(Cell::of(&figure.finish(self.measure)?).unwrap_or(Cell::Nothing));
        }
        Ok(cells)
    }

    #[cold]
    fn not_a_number(self, cell: &Value) -> Error {
        let what =
            if self.measure == Measure::Median { "have a median" } else { "can be added up" };
        let error = Error::new(format!("only numbers {what}, not {}", cell.describe()));
        let is_number = matches!(cell, Value::Text(text) if order::starts_with_figure(text));
        let cure = format!(
            "read text as numbers with `with {0} (number {0})`",
            text::quote_column(self.name)
        );
        self.explain(error.maybe_help(is_number.then_some(cure)))
    }

    #[cold]
    fn explain(self, error: Error) -> Error {
        match self.doubt {
            Some(doubt) => doubt.explain(error, self.name),
            None => error,
        }
    }
}

/// A measure of the cells that have come so far.
#[derive(Clone, Default)]
struct RunningFigure {
    /// For a median, the list of them.
    value: Value,
    known: usize,
}

impl RunningFigure {
    fn add(&mut self, task: Task, cell: Cell) -> Result<()> {
        if matches!(cell, Cell::Nothing) {
            return Ok(());
        }
        let cell = cell.value();
        self.known += 1;
        match task.measure {
            Measure::Min | Measure::Max => {
                if let Some(better) =
                    task.measure.better(cell, &self.value).map_err(|error| task.explain(error))?
                {
                    self.value = better;
                }
            }
            _ if !matches!(cell, Value::Int(_) | Value::Decimal(_)) => {
                return Err(task.not_a_number(&cell));
            }
            Measure::Median if self.known == 1 => self.value = Value::list([cell])?,
            Measure::Median => ops::append(&mut self.value, cell)?,
            Measure::Sum | Measure::Avg => {
                let so_far = if self.known == 1 { &Value::Int(0) } else { &self.value };
                self.value = Op::Add.apply(so_far, &cell)?;
            }
        }
        Ok(())
    }

    fn finish(self, measure: Measure) -> Result<Value> {
        match (measure, self.known) {
            (Measure::Sum, 0) => Ok(Value::Int(0)),
            (Measure::Avg, known @ 1..) => Op::Divide.apply(&self.value, &known.into()),
            (Measure::Median, known @ 1..) => {
                let mut numbers: Vec<_> = self.value.items().iter().collect();
                let (lower, &mut middle, _) =
                    numbers.select_nth_unstable_by_key(known / 2, |it| it.as_decimal());
                match lower.iter().max_by_key(|it| it.as_decimal()).filter(|_| known % 2 == 0) {
                    Some(below) => Op::Divide.apply(&Op::Add.apply(below, middle)?, &Value::Int(2)),
                    None => Ok(middle.clone()),
                }
            }
            _ => Ok(self.value),
        }
    }
}

/// What one of `group`'s flags asks for.
struct Aggregate {
    measure: Measure,
    column: Located<ColumnName>,
}

pub fn commands() -> Vec<Command> {
    vec![
        Measure::Sum.command(
            "Add up a column or a list, leaving out unknown cells",
            "inv loot rope ruby ruby; inv show | sum count",
            "3",
        ),
        Measure::Avg.command("The mean of a column or a list", "[1, 2] | avg", "1.5"),
        Measure::Median.command("The middle value of a column or a list, or the mean of the two there", "[9, 1, 2, 4] | median", "3"),
        Measure::Min.command("The least value of a column or a list", "[3, 1, 2] | min", "1"),
        Measure::Max.command("The greatest value of a column or a list", "[3, 1, 2] | max", "3"),
        Command::new("group", "A row for each value of some columns, with its count")
            .details(
                "Each flag adds a column, and leaves out unknown cells. A sum keeps its column's \
                 name; the others are `avg_price` and so on. Without a column, a whole table is one group.",
            )
            .example(
                "[{make: Ford, price: 9}, {make: Ford, price: 1}] | group make --sum price --max \
                 price | to csv",
                "make,count,price,max_price\nFord,2,10,9",
            )
            .example("[a, b, a] | group | to csv", "value,count\na,2\nb,1")
            .returns(Returns::Derived)
            .takes((
                required::<RowSet>("ROWS"),
                rest_located::<ColumnName>("COLUMN", 0),
                aggregates(),
            ))
            .compute(|(rows, keys, aggregates)| group(&rows, &keys, &aggregates)),
    ]
}

/// In the order in which they were written.
fn aggregates() -> impl Parameters<Values = Vec<Aggregate>> {
    let flags =
        Measure::ALL.map(|measure| repeated_located::<ColumnName>(measure.flag(), "COLUMN"));
    Parameters::map(Vec::from(flags), |given| {
        let mut aggregates = Vec::new();
        for (measure, columns) in Measure::ALL.into_iter().zip(given) {
            aggregates.extend(columns.into_iter().map(|column| Aggregate { measure, column }));
        }
        aggregates.sort_by_key(|aggregate| aggregate.column.offset());
        aggregates
    })
}

fn group(rows: &RowSet, keys: &[Located<ColumnName>], aggregates: &[Aggregate]) -> Result<Value> {
    let mut measured = Vec::new();
    for Aggregate { measure, column } in aggregates {
        measured.push(
            Measured::new(*measure, &column.0, rows.given(column)?)
                .map_err(|it| column.blame(it))?,
        );
    }
    let is_by_item =
        keys.is_empty() && rows.columns.is_none() && (rows.len() > 0 || aggregates.is_empty());
    let key_columns = if is_by_item { vec![rows.items()?] } else { rows.all_given(keys)? };
    let mut groups = Groups::of(&key_columns, rows.len())?;
    if key_columns.is_empty() {
        groups.firsts = vec![0];
    }
    let sizes = Column::of(groups.sizes().into_iter().map(|size| Value::Int(size.into())))?;
    let tasks = measured.iter().map(Measured::task).collect();
    let figures = cores::each(tasks, rows.len(), |task| task.figures(&groups).ok());
    let mut columns = vec![sizes];
    for ((cells, measured), aggregate) in figures.into_iter().zip(&measured).zip(aggregates) {
        // An error cannot leave its thread, so it is met again here.
        let column =
            cells.map_or_else(|| measured.figures(&groups), |cells| Ok(Column::new(cells, None)));
        columns.push(column.map_err(|error| aggregate.column.blame(error))?);
    }
    let firsts = std::rc::Rc::new(groups.firsts);
    let columns = key_columns.iter().map(|column| column.take(&firsts)).chain(columns);
    Table::new(firsts.len(), heading(keys, is_by_item, aggregates).into_iter().zip(columns)).value()
}

/// The names of the result's columns, all different.
fn heading(
    keys: &[Located<ColumnName>],
    is_by_item: bool,
    aggregates: &[Aggregate],
) -> IndexSet<EcoString> {
    let is_key = |name: &str| keys.iter().any(|key| key.0 == name);
    let is_summed =
        |name: &str| aggregates.iter().any(|it| it.measure == Measure::Sum && it.column.0 == name);
    let mut wanted: Vec<EcoString> = keys.iter().map(|key| key.0.clone()).collect();
    if is_by_item {
        wanted.push("value".into());
    }
    wanted.push(if is_key("count") || is_summed("count") { "rows" } else { "count" }.into());
    for Aggregate { measure, column } in aggregates {
        wanted.push(match measure {
            Measure::Sum if is_key(&column.0) => "sum".into(),
            Measure::Sum => column.0.clone(),
            other => eco_format!("{}_{}", other.word(), column.0),
        });
    }
    text::distinct(wanted)
}
