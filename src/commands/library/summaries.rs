//! Stages that make one figure of many cells, for a whole table or for each group of its rows.

use super::column::{CellKey, ColumnName, ColumnReader, RowSet};
use crate::error::{Error, Result};
use crate::lang::value::ops::{self, Op};
use crate::lang::value::{Resemblance, TableBuilder, Value, inference::Cause};
use crate::session::parameters::{
    Located, Parameters, optional, repeated_located, required, rest_located,
};
use crate::session::{Command, Returns, Rows};
use ecow::{EcoString, eco_format};
use hashbrown::HashTable;
use indexmap::IndexSet;
use std::cmp::Ordering;
use std::hash::{BuildHasher, Hash, Hasher};

#[derive(Clone, Copy, PartialEq)]
enum Measure {
    Sum,
    Avg,
    Min,
    Max,
}

impl Measure {
    const ALL: [Self; 4] = [Self::Sum, Self::Avg, Self::Min, Self::Max];

    fn flag(self) -> &'static str {
        match self {
            Self::Sum => "--sum",
            Self::Avg => "--avg",
            Self::Min => "--min",
            Self::Max => "--max",
        }
    }

    fn word(self) -> &'static str {
        self.flag().trim_start_matches('-')
    }

    fn command(self, summary: &'static str, code: &'static str, output: &'static str) -> Command {
        Command::new(self.word(), summary)
            .example(code, output)
            .returns(Returns::Derived)
            .takes((required::<Rows>("ROWS"), optional::<ColumnName>("COLUMN").located()))
            .compute(move |(Rows(rows), column)| {
                let table = RowSet::new(rows);
                let cells = match &column.value {
                    Some(ColumnName(name)) => {
                        table.cells(name).map_err(|error| column.blame(error))?
                    }
                    None => table.items()?,
                };
                let measured = Measured::new(self, cells, &table)?;
                let mut figure = RunningFigure::new(self);
                for row in table.rows() {
                    figure.add(&measured, row)?;
                }
                figure.finish()
            })
    }
}

/// A column that is fit for a measure.
struct Measured {
    cells: ColumnReader,
    resemblance: Option<Resemblance>,
}

impl Measured {
    fn new(measure: Measure, cells: ColumnReader, table: &RowSet) -> Result<Self> {
        let resemblance = cells.resemblance(table.rows());
        if let Some(resemblance) = &resemblance {
            let refusal = resemblance.refuse(&[Cause::Stray, Cause::Unsettled], cells.name());
            refusal
                .map_err(|error| error.context(format!("cannot take the {}", measure.word())))?;
        }
        Ok(Self { cells, resemblance })
    }
}

/// A measure of the cells that have come so far.
struct RunningFigure {
    measure: Measure,
    value: Value,
    known: usize,
}

impl RunningFigure {
    fn new(measure: Measure) -> Self {
        let value = match measure {
            Measure::Sum | Measure::Avg => Value::Int(0),
            Measure::Min | Measure::Max => Value::Nothing,
        };
        Self { measure, value, known: 0 }
    }

    #[inline]
    fn add(&mut self, column: &Measured, row: &Value) -> Result<()> {
        let cell = column.cells.of(row);
        if cell.is_nothing() {
            return Ok(());
        }
        self.known += 1;
        let wanted = match self.measure {
            Measure::Min => Ordering::Less,
            Measure::Max => Ordering::Greater,
            _ if matches!(cell, Value::Int(_) | Value::Decimal(_)) => {
                self.value = Op::Add.apply(&self.value, cell)?;
                return Ok(());
            }
            _ => return Err(not_a_number(cell, column)),
        };
        let order = match &column.resemblance {
            Some(resemblance) if resemblance.key(cell).is_nothing() => return Ok(()),
            Some(resemblance) => {
                ops::compare(&resemblance.key(cell), &resemblance.key(&self.value))
            }
            None => ops::compare(cell, &self.value),
        };
        if order?.is_none_or(|order| order == wanted) {
            self.value = cell.clone();
        }
        Ok(())
    }

    fn finish(self) -> Result<Value> {
        match (self.measure, self.known) {
            (Measure::Avg, 0) => Ok(Value::Nothing),
            (Measure::Avg, known) => Op::Divide.apply(&self.value, &known.into()),
            _ => Ok(self.value),
        }
    }
}

#[cold]
fn not_a_number(cell: &Value, Measured { cells, resemblance }: &Measured) -> Error {
    let error = Error::new(format!("only numbers can be added up, not {}", cell.describe()));
    let Some(resemblance) = resemblance else { return error };
    let cure = format!("read text as numbers with `with {0} (number {0})`", cells.name());
    resemblance.explain(error.help(cure), cells.name())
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
        Measure::Min.command("The least value of a column or a list", "[3, 1, 2] | min", "1"),
        Measure::Max.command("The greatest value of a column or a list", "[3, 1, 2] | max", "3"),
        Command::new("group", "A row for each value of some columns, with its count")
            .details(
                "Each flag adds a column, and leaves out unknown cells. A sum keeps its column's \
                 name; the others are `avg_price` and so on.",
            )
            .example(
                "[{make: Ford, price: 9}, {make: Ford, price: 1}] | group make --sum price --max \
                 price | to csv",
                "make,count,price,max_price\nFord,2,10,9",
            )
            .example("[a, b, a] | group | to csv", "value,count\na,2\nb,1")
            .returns(Returns::Derived)
            .takes((
                required::<Rows>("ROWS"),
                rest_located::<ColumnName>("COLUMN", 0),
                aggregates(),
            ))
            .compute(|(Rows(rows), keys, aggregates)| {
                group(&RowSet::new(rows), &keys, &aggregates)
            }),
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

struct RowGroup<'a> {
    first_row: &'a Value,
    count: usize,
}

/// Rows with the same keys, numbered in the order in which they were first met.
struct RowGroups<'a> {
    keys: &'a [ColumnReader],
    groups: Vec<RowGroup<'a>>,
    /// Each group's hash and number. Its keys are read from its first row.
    numbers: HashTable<(u64, usize)>,
    hasher: foldhash::fast::RandomState,
}

impl<'a> RowGroups<'a> {
    fn new(keys: &'a [ColumnReader]) -> Self {
        Self { keys, groups: Vec::new(), numbers: HashTable::new(), hasher: Default::default() }
    }

    /// Gives the number of the row's group.
    #[inline]
    fn add(&mut self, row: &'a Value) -> usize {
        let mut hasher = self.hasher.build_hasher();
        for cells in self.keys {
            CellKey::of(cells.of(row)).hash(&mut hasher);
        }
        let hash = hasher.finish();
        let is_its_group = |&(known, number): &(u64, usize)| {
            let first_row = self.groups[number].first_row;
            known == hash
                && self
                    .keys
                    .iter()
                    .all(|cells| CellKey::of(cells.of(row)) == CellKey::of(cells.of(first_row)))
        };
        let entry = self.numbers.entry(hash, is_its_group, |&(hash, _)| hash);
        let (_, number) = *entry.or_insert((hash, self.groups.len())).get();
        match self.groups.get_mut(number) {
            Some(group) => group.count += 1,
            None => self.groups.push(RowGroup { first_row: row, count: 1 }),
        }
        number
    }
}

fn group(table: &RowSet, keys: &[Located<ColumnName>], aggregates: &[Aggregate]) -> Result<Value> {
    let mut measured = Vec::new();
    for aggregate in aggregates {
        let column = Measured::new(aggregate.measure, table.cells_of(&aggregate.column)?, table);
        measured.push(column.map_err(|error| aggregate.column.blame(error))?);
    }
    let mut key_cells: Vec<ColumnReader> =
        keys.iter().map(|key| table.cells_of(key)).collect::<Result<_>>()?;
    if keys.is_empty() {
        key_cells.push(table.items()?);
    }

    let mut groups = RowGroups::new(&key_cells);
    // Each group has a run of these, one for each aggregate.
    let mut figures = Vec::new();
    for row in table.rows() {
        let start = groups.add(row) * aggregates.len();
        if start == figures.len() {
            figures
                .extend(aggregates.iter().map(|aggregate| RunningFigure::new(aggregate.measure)));
        }
        for (index, column) in measured.iter().enumerate() {
            let added = figures[start + index].add(column, row);
            added.map_err(|error| aggregates[index].column.blame(error))?;
        }
    }
    drop(groups.numbers);

    let mut result = TableBuilder::new(heading(keys, aggregates).into_iter().collect());
    let mut figures = figures.into_iter();
    for RowGroup { first_row, count } in groups.groups {
        let mut row: Vec<_> = key_cells.iter().map(|cells| cells.of(first_row).clone()).collect();
        row.push(count.into());
        for figure in figures.by_ref().take(aggregates.len()) {
            row.push(figure.finish()?);
        }
        result.push(row)?;
    }
    result.finish()
}

/// The names of the result's columns, all different.
fn heading(keys: &[Located<ColumnName>], aggregates: &[Aggregate]) -> IndexSet<EcoString> {
    let is_key = |name: &str| keys.iter().any(|key| key.0 == name);
    let is_summed =
        |name: &str| aggregates.iter().any(|it| it.measure == Measure::Sum && it.column.0 == name);
    let mut wanted: Vec<EcoString> = keys.iter().map(|key| key.0.clone()).collect();
    if keys.is_empty() {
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
    crate::text::distinct(wanted)
}
