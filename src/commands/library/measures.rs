//! Computing sums, means, medians and extremes from the cells of a column, a batch at a time.

use crate::error::{Error, Result};
use crate::lang::value::ops::Op;
use crate::lang::value::{
    CellRef, Cells, Column, ColumnView, Doubt, Scaled, Value, check_length, cores, order,
};
use crate::text;
use ecow::EcoString;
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
    pub const ALL: [Self; 5] = [Self::Sum, Self::Avg, Self::Median, Self::Min, Self::Max];

    pub fn flag(self) -> &'static str {
        match self {
            Self::Sum => "--sum",
            Self::Avg => "--avg",
            Self::Median => "--median",
            Self::Min => "--min",
            Self::Max => "--max",
        }
    }

    pub fn word(self) -> &'static str {
        self.flag().trim_start_matches('-')
    }

    /// For `min` or `max`, returns `cell` if it beats `best`. A day counts as less than any time
    /// within that day.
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

    /// For `min` or `max`, the least or the greatest of some values. The values may be lists.
    pub fn best(self, mut values: impl Iterator<Item = Value>) -> Result<Value> {
        let mut best = [Value::Nothing, Value::Nothing];
        values.try_for_each(|value| {
            let own = &mut best[usize::from(is_instant(&value))];
            self.better(value, own)
                .map(|better| better.into_iter().for_each(|better| *own = better))
        })?;
        let [other, instant] = best;
        Ok(self.better(instant, &other)?.unwrap_or(other))
    }
}

/// Whether the value is a time with an offset.
///
/// Two such times are compared as instants, but such a time is compared with a day by its own
/// clock. So the best of these times is found separately. Otherwise the result would depend on the
/// order of the rows.
#[inline(always)]
fn is_instant(value: &Value) -> bool {
    matches!(CellRef::of(value).map(CellRef::meant), Some(CellRef::Date(date)) if date.has_offset())
}

/// A column that has been checked for use with a measure.
pub struct Measured {
    measure: Measure,
    name: EcoString,
    column: Column,
}

/// A borrowed view of a `Measured` that can be sent to another thread.
#[derive(Clone, Copy)]
struct MeasureTask<'a> {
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
            .filter(|_| column.view().iter().any(|cell| matches!(cell, CellRef::Text(_))))
        {
            doubt
                .check_settled(name)
                .map_err(|error| error.context(format!("cannot take the {}", measure.word())))?;
        }
        Ok(Self { measure, name: name.into(), column })
    }

    fn task(&self) -> MeasureTask<'_> {
        let Self { measure, name, column } = self;
        MeasureTask {
            measure: *measure,
            name,
            cells: column.view(),
            doubt: column.doubt.as_deref(),
        }
    }
}

/// The running figure of one measure for each group of rows.
#[derive(Default)]
pub struct GroupMeasures(Vec<RunningFigure>);

impl GroupMeasures {
    /// Adds each column to its own figures in `all`, in parallel. `kinds` gives each row's group,
    /// and `count` is the number of groups. An error comes with the index of the column that caused
    /// it.
    pub fn add_all(
        all: &mut [Self],
        columns: &[Measured],
        kinds: &[u32],
        count: usize,
    ) -> Result<(), (usize, Error)> {
        let tasks = all.iter_mut().zip(columns.iter().map(Measured::task)).collect();
        let outcomes =
            cores::each(tasks, kinds.len(), |(figures, task): (&mut Self, MeasureTask)| {
                figures.0.resize_with(count, RunningFigure::default);
                kinds.iter().enumerate().try_for_each(|(row, &group)| {
                    figures.0[group as usize].add(task, task.cells.value(row))
                })
            });
        outcomes
            .into_iter()
            .enumerate()
            .try_for_each(|(place, outcome)| outcome.map_err(|error| (place, error)))
    }

    pub fn finish(self, measure: Measure) -> Result<Column> {
        let rows = self.0.iter().map(|figure| figure.known).sum::<usize>()
            * usize::from(measure == Measure::Median);
        let finish = |figures: Vec<RunningFigure>| {
            let mut cells = Cells::with_capacity(figures.len());
            for figure in figures {
                cells.push_plain(&figure.finish(measure)?);
            }
            Ok(cells)
        };
        let (size, mut rest) = (self.0.len().div_ceil(16).max(1), self.0.into_iter());
        let parts = std::iter::from_fn(|| {
            Some(Vec::from_iter(rest.by_ref().take(size))).filter(|part| !part.is_empty())
        });
        Ok(Column::new(
            Cells::concat(
                cores::each(parts.collect(), rows, finish).into_iter().collect::<Result<_>>()?,
            ),
            None,
        ))
    }
}

impl MeasureTask<'_> {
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

/// The state of one measure over the cells that have been added so far.
#[derive(Default)]
pub struct RunningFigure {
    /// The sum so far, or for `min` and `max` the best cell so far.
    value: Plain,
    known: usize,
    /// For `min` or `max`, the best of the times with offsets. `is_instant` says why these are kept
    /// apart.
    instant: Option<Box<Plain>>,
    /// For a median, all the numbers.
    numbers: Option<Box<Cells>>,
}

impl RunningFigure {
    pub fn add_column(&mut self, column: &Measured) -> Result<()> {
        let task = column.task();
        (0..task.cells.len()).try_for_each(|row| self.add(task, task.cells.value(row)))
    }

    #[inline(always)]
    fn add(&mut self, task: MeasureTask, cell: Value) -> Result<()> {
        if cell.is_nothing() {
            return Ok(());
        }
        self.known += 1;
        match task.measure {
            Measure::Min | Measure::Max => {
                let best = if is_instant(&cell) {
                    self.instant.get_or_insert_default()
                } else {
                    &mut self.value
                };
                if let Some(better) =
                    task.measure.better(cell, &best.value()).map_err(|error| task.explain(error))?
                {
                    *best = Plain::of(better);
                }
            }
            _ if !matches!(cell, Value::Int(_) | Value::Decimal(_)) => {
                return Err(task.not_a_number(&cell));
            }
            Measure::Median => {
                check_length(self.known)?;
                self.numbers.get_or_insert_default().push_plain(&cell);
            }
            Measure::Sum | Measure::Avg => {
                let so_far = if self.known == 1 { Value::Int(0) } else { self.value.value() };
                self.value = Plain::of(Op::Add.apply_to_cells(&so_far, &cell)?);
            }
        }
        Ok(())
    }

    pub fn finish(self, measure: Measure) -> Result<Value> {
        match (measure, self.known, self.numbers) {
            (Measure::Sum, 0, _) => Ok(Value::Int(0)),
            (Measure::Avg, known @ 1.., _) => Op::Divide.apply(&self.value.value(), &known.into()),
            (_, known, Some(numbers)) => {
                let number = |place: u32| numbers.value(place as usize);
                let mut order: Vec<_> = (0..known as u32)
                    .map(|place| (order::rough_place(numbers.get(place as usize), 0), place))
                    .collect();
                // Of equal numbers such as `1.5` and `1.50`, the earlier comes first.
                let compare = |a: &(i64, u32), b: &(i64, u32)| {
                    a.0.cmp(&b.0)
                        .then_with(|| number(a.1).as_decimal().cmp(&number(b.1).as_decimal()))
                        .then(a.1.cmp(&b.1))
                };
                let (lower, &mut (_, middle), _) = order.select_nth_unstable_by(known / 2, compare);
                match lower.iter().max_by(|a, b| compare(a, b)).filter(|_| known % 2 == 0) {
                    Some(&(_, below)) => Op::Divide
                        .apply(&Op::Add.apply(&number(below), &number(middle))?, &Value::Int(2)),
                    None => Ok(number(middle)),
                }
            }
            _ => measure.best([self.value].iter().chain(self.instant.as_deref()).map(Plain::value)),
        }
    }
}

/// A value other than a list or a record. Unlike a `Value`, it can be sent to another thread.
#[derive(Clone, Default)]
enum Plain {
    #[default]
    Nothing,
    Int(i64),
    Decimal(Scaled),
    Text(EcoString),
    Other(CellRef<'static>),
}

impl Plain {
    #[inline(always)]
    fn of(value: Value) -> Self {
        match value {
            Value::Int(int) => Self::Int(int),
            Value::Decimal(decimal) => Self::Decimal(decimal),
            Value::Text(text) => Self::Text(text),
            Value::Bool(truth) => Self::Other(CellRef::Bool(truth)),
            Value::Date(date) => Self::Other(CellRef::Date(date)),
            Value::Time(time) => Self::Other(CellRef::Time(time)),
            Value::Nothing | Value::List(_) | Value::Record(_) => Self::Nothing,
        }
    }

    #[inline(always)]
    fn value(&self) -> Value {
        match self {
            Self::Nothing => Value::Nothing,
            Self::Int(int) => Value::Int(*int),
            Self::Decimal(decimal) => Value::Decimal(*decimal),
            Self::Text(text) => Value::Text(text.clone()),
            Self::Other(cell) => cell.value(),
        }
    }
}
