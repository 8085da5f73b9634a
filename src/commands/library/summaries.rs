//! Stages that make one figure of many cells, for a whole table or for each group of its rows.

use super::column::{ColumnName, RowSet};
use super::measures::{GroupMeasures, Measure, Measured, RunningFigure};
use crate::error::Result;
use crate::lang::stream::{InStream, Reach};
use crate::lang::value::{Column, Grouper, Groups, List, Table, TableJoiner, Value};
use crate::session::parameters::{
    Located, Parameters, optional, repeated_located, required, rest_located,
};
use crate::session::{Command, Returns, Running, Session};
use crate::text;
use ecow::{EcoString, eco_format};
use indexmap::IndexSet;
use std::rc::Rc;

impl Measure {
    fn command(self, summary: &'static str, code: &'static str, output: &'static str) -> Command {
        let parameters = || {
            let total =
                optional::<ColumnName>("COLUMN").located().map(move |given| SingleMeasure {
                    measure: self,
                    given: given.transpose(),
                    figure: Default::default(),
                });
            (required::<RowSet>("ROWS"), total)
        };
        Command::new(self.word(), summary)
            .example(code, output)
            .returns(Returns::Derived)
            .streams(InStream::Folds, Reach::Named)
            .in_batches(parameters(), |_, (_, total), _| Ok(Some(Box::new(total))))
            .takes(parameters())
            .compute(move |(rows, mut total)| {
                let is_extreme = matches!(self, Self::Min | Self::Max);
                if is_extreme && total.given.is_none() && rows.columns.is_none() {
                    return self.best(rows.list.iter());
                }
                let (name, column) = total.column(&rows)?;
                if is_extreme && column.first_nested().is_some() {
                    return self.best(column.iter());
                }
                total.add(&name, column).and_then(|()| total.result())
            })
    }
}

/// A measure of one column, or of a plain list.
struct SingleMeasure {
    measure: Measure,
    given: Option<Located<ColumnName>>,
    figure: RunningFigure,
}

impl SingleMeasure {
    fn column(&self, rows: &RowSet) -> Result<(EcoString, Column)> {
        match &self.given {
            Some(given) => Ok((given.0.clone(), rows.given(given)?)),
            None => Ok(("it".into(), rows.items()?)),
        }
    }

    fn add(&mut self, name: &str, column: Column) -> Result<()> {
        self.figure.add_column(&Measured::new(self.measure, name, column)?)
    }

    fn result(self) -> Result<Value> {
        self.figure.finish(self.measure)
    }
}

impl Running for SingleMeasure {
    fn take(&mut self, rows: Rc<List>) -> Result<Value> {
        let (name, column) = self.column(&RowSet::new(rows))?;
        self.add(&name, column).map(|()| Value::Nothing)
    }

    fn finish(self: Box<Self>, _: &mut Session) -> Result<Value> {
        self.result()
    }
}

/// A measure and its column, as one flag of `group` asks for them.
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
        Measure::Median.command(
            "The middle value of a column or a list, or the mean of the two there",
            "[9, 1, 2, 4] | median",
            "3",
        ),
        Measure::Min.command("The least value of a column or a list", "[3, 1, 2] | min", "1"),
        Measure::Max.command("The greatest value of a column or a list", "[3, 1, 2] | max", "3"),
        Command::new("group", "A row for each value of some columns, with its count")
            .details(
                "Each flag adds a column, and leaves out unknown cells. Without a COLUMN, the \
                 whole table is one group.",
            )
            .explains(&[
                ("--sum", "Add the sum of a column, under that column's name"),
                ("--avg", "Add the mean of a column, named like `avg_price`"),
                ("--median", "Add the median of a column, named like `median_price`"),
                ("--min", "Add the least value of a column, named like `min_price`"),
                ("--max", "Add the greatest value of a column, named like `max_price`"),
            ])
            .example(
                "[{make: Ford, price: 9}, {make: Ford, price: 1}] | group make --sum price --max \
                 price | to csv",
                "make,count,price,max_price\nFord,2,10,9",
            )
            .example("[a, b, a] | group | to csv", "value,count\na,2\nb,1")
            .returns(Returns::Derived)
            .streams(InStream::Folds, Reach::Named)
            .in_batches(grouping(), |_, (_, grouping), _| Ok(Some(Box::new(grouping))))
            .takes(grouping())
            .compute(|(rows, mut grouping)| grouping.add(&rows).and_then(|()| grouping.result())),
    ]
}

fn grouping() -> impl Parameters<Values = (RowSet, GroupsSoFar)> {
    let rest = (rest_located::<ColumnName>("COLUMN", 0), aggregates());
    (required::<RowSet>("ROWS"), rest.map(|(keys, aggregates)| GroupsSoFar::new(keys, aggregates)))
}

/// The flags of `group`, in the order in which they were written.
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

/// The groups of the rows that have come so far.
struct GroupsSoFar {
    keys: Vec<Located<ColumnName>>,
    aggregates: Vec<Aggregate>,
    grouper: Grouper,
    /// The keys of the first row of each group.
    firsts: TableJoiner,
    sizes: Vec<u64>,
    /// The running figures of each aggregate, in the order of `aggregates`.
    figures: Vec<GroupMeasures>,
    is_by_item: bool,
}

impl GroupsSoFar {
    fn new(keys: Vec<Located<ColumnName>>, aggregates: Vec<Aggregate>) -> Self {
        let (grouper, firsts, sizes) = Default::default();
        Self {
            figures: aggregates.iter().map(|_| GroupMeasures::default()).collect(),
            keys,
            aggregates,
            grouper,
            firsts,
            sizes,
            is_by_item: false,
        }
    }

    fn add(&mut self, rows: &RowSet) -> Result<()> {
        let mut measured = Vec::new();
        for Aggregate { measure, column } in &self.aggregates {
            measured.push(
                Measured::new(*measure, &column.0, rows.given(column)?)
                    .map_err(|it| column.blame(it))?,
            );
        }
        self.is_by_item = self.keys.is_empty()
            && rows.columns.is_none()
            && (rows.len() > 0 || self.aggregates.is_empty());
        let keys = if self.is_by_item { vec![rows.items()?] } else { rows.all_given(&self.keys)? };
        let Groups { firsts, kinds } = self.grouper.add(&keys, rows.len())?;
        // Without a key there is exactly one group, even if there are no rows.
        self.sizes.resize(if keys.is_empty() { 1 } else { self.sizes.len() + firsts.len() }, 0);
        kinds.iter().for_each(|&group| self.sizes[group as usize] += 1);
        GroupMeasures::add_all(&mut self.figures, &measured, &kinds, self.sizes.len())
            .map_err(|(place, error)| self.aggregates[place].column.blame(error))?;
        let keys =
            (0..).zip(keys).map(|(place, column): (usize, _)| (eco_format!("{place}"), column));
        self.firsts.add(Table::new(rows.len(), keys).take(firsts))
    }

    fn result(self) -> Result<Value> {
        let mut columns: Vec<_> =
            self.firsts.finish().columns().map(|(_, column)| column).collect();
        columns.push(Column::of(self.sizes.iter().map(|&size| Value::Int(size as i64)))?);
        for (figures, Aggregate { measure, column }) in
            self.figures.into_iter().zip(&self.aggregates)
        {
            columns.push(figures.finish(*measure).map_err(|error| column.blame(error))?);
        }
        Table::new(
            self.sizes.len(),
            heading(&self.keys, self.is_by_item, &self.aggregates).into_iter().zip(columns),
        )
        .value()
    }
}

impl Running for GroupsSoFar {
    fn take(&mut self, rows: Rc<List>) -> Result<Value> {
        self.add(&RowSet::new(rows)).map(|()| Value::Nothing)
    }

    fn finish(self: Box<Self>, _: &mut Session) -> Result<Value> {
        self.result()
    }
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
