//! Stages that pick a table's rows and columns, count the rows, or show them a page at a time.

use super::column::{ColumnName, RowSet};
use crate::error::{Error, Result};
use crate::lang::stream::{InStream, Reach};
use crate::lang::value::{Grouper, List, Table, TableJoiner, Value, check_length};
use crate::session::parameters::{Located, Parameters, optional, required, rest_located};
use crate::session::{Command, Returns, Rows, Running, Session, batch_of};
use indexmap::IndexMap;
use std::collections::VecDeque;
use std::ops::Range;
use std::rc::Rc;

pub fn commands() -> Vec<Command> {
    let rows = || required::<Rows>("ROWS");
    vec![
        Command::keyword("where", "ROWS | where CONDITION", "Keep the rows that meet a condition")
            .details(
                "Bare words are columns, so text needs quotes; a name with spaces goes in backticks. \
                 `it` is the row, or the item of a plain list. An unknown cell is neither less nor greater than anything.",
            )
            .example(
                "inv loot rope ruby ruby; inv show | where count > 1 and item != 'axe' | get item",
                "ruby",
            )
            .example("1..6 | where it % 3 == 0", "3\n6"),
        Command::keyword("with", "ROWS | with NAME EXPRESSION", "Add a column, or replace one")
            .details(
                "Bare words are columns, as in `where`. What is worked out from an unknown cell is \
                 unknown.",
            )
            .example(
                "inv add rope 2; inv show | with feet (count * 50) | to csv",
                "item,count,feet\nrope,2,100",
            ),
        Command::new("select", "Keep these columns, in this order")
            .example("inv add rope 2; inv show | select count item | to csv", "count,item\n2,rope")
            .streams(InStream::Repeats, Reach::Named)
            .returns(Returns::Derived)
            .takes((rows(), rest_located::<ColumnName>("COLUMN", 1)))
            .compute(|(Rows(rows), columns)| select(&RowSet::new(rows), &columns)),
        Command::new("first", "The first N rows, or without N the first row itself")
            .example("[a, b, c] | first 2", "a\nb")
            .streams(InStream::TakesFirst, Reach::Passes)
            .in_batches((rows(), optional::<usize>("N")), |_, (_, count), _| Ok(Some(Box::new(First { count, rows: TableJoiner::default(), taken: 0 }))))
            .returns(Returns::Derived)
            .takes((rows(), optional::<usize>("N")))
            .shrink(|rows, count| keep_end(rows, count, |count, _| 0..count)),
        Command::new("last", "The last N rows, or without N the last row itself")
            .example("[a, b, c] | last", "c")
            .streams(InStream::Folds, Reach::Passes)
            .in_batches((rows(), optional::<usize>("N")), |_, (_, count), _| Ok(Some(Box::new(Last { count, batches: VecDeque::new(), length: 0 }))))
            .returns(Returns::Derived)
            .takes((rows(), optional::<usize>("N")))
            .shrink(|rows, count| keep_end(rows, count, |count, length| length - count..length)),
        Command::new("reverse", "The rows from the last to the first")
            .example("1..3 | reverse", "3\n2\n1")
            .streams(InStream::Collects, Reach::Passes)
            .returns(Returns::Derived)
            .takes(rows())
            .compute(|Rows(rows)| rows.take((0..rows.len() as u32).rev().collect())),
        Command::new("uniq", "The first of the rows that are equal in some columns, or in all")
            .example("[a, b, a] | uniq", "a\nb")
            .example("[{k: 1, n: x}, {k: 1, n: y}] | uniq k | get n", "x")
            .returns(Returns::Derived)
            .streams(InStream::Filters, Reach::PassesIfNamed)
            .in_batches(uniq(), |_, (_, uniq), _| Ok(Some(Box::new(uniq))))
            .takes(uniq())
            .compute(|(rows, mut uniq)| uniq.new_rows(&rows)),
        Command::new("count", "How many rows there are")
            .example("[a, b, c] | count", "3")
            .streams(InStream::Folds, Reach::Named)
            .in_batches(rows(), |_, _, _| Ok(Some(Box::new(RowCount(0)))))
            .returns(Returns::Derived)
            .takes(rows())
            .compute(|Rows(rows)| Ok(rows.len())),
    ]
}

fn uniq() -> impl Parameters<Values = (RowSet, Uniq)> {
    (
        required::<RowSet>("ROWS"),
        rest_located::<ColumnName>("COLUMN", 0)
            .map(|names| Uniq { names, seen: Grouper::default() }),
    )
}

struct Uniq {
    names: Vec<Located<ColumnName>>,
    seen: Grouper,
}

impl Uniq {
    fn new_rows(&mut self, rows: &RowSet) -> Result<Value> {
        let keys = match self.names.is_empty().then(|| rows.list.to_table()).transpose()? {
            Some(Some(table)) => table.columns().map(|(_, column)| column).collect(),
            Some(None) => vec![rows.items()?],
            None => rows.all_given(&self.names)?,
        };
        rows.list.take(self.seen.add(&keys, rows.len())?.firsts)
    }
}

impl Running for Uniq {
    fn take(&mut self, rows: Rc<List>) -> Result<Value> {
        self.new_rows(&RowSet::new(rows))
    }
}

struct RowCount(usize);

impl Running for RowCount {
    fn take(&mut self, rows: Rc<List>) -> Result<Value> {
        self.0 += rows.len();
        Ok(Value::Nothing)
    }

    fn finish(self: Box<Self>, _: &mut Session) -> Result<Value> {
        Ok(self.0.into())
    }
}

struct First {
    count: Option<usize>,
    rows: TableJoiner,
    taken: usize,
}

impl Running for First {
    fn take(&mut self, rows: Rc<List>) -> Result<Value> {
        let count = rows.len().min(self.count.unwrap_or(1) - self.taken);
        self.taken += count;
        self.rows.add(batch_of(&rows)?.take((0..count as u32).collect())).map(|()| Value::Nothing)
    }

    fn finish(self: Box<Self>, _: &mut Session) -> Result<Value> {
        let mut rows = self.rows.finish().value()?;
        keep_end(&mut rows, self.count, |count, _| 0..count).map(|()| rows)
    }

    fn is_full(&self) -> bool {
        self.taken == self.count.unwrap_or(1)
    }
}

struct Last {
    count: Option<usize>,
    /// The fewest of the latest batches that hold the wanted rows. `length` counts their rows.
    batches: VecDeque<Table>,
    length: usize,
}

impl Running for Last {
    fn take(&mut self, rows: Rc<List>) -> Result<Value> {
        self.length += rows.len();
        check_length(self.length.min(self.count.unwrap_or(1)))?;
        if rows.len() > 0 || self.batches.is_empty() {
            self.batches.push_back(batch_of(&rows)?.into_owned());
        }
        while self.batches.len() > 1
            && self.length - self.batches[0].len() >= self.count.unwrap_or(1)
        {
            self.length -= self.batches.pop_front().map_or(0, |batch| batch.len());
        }
        Ok(Value::Nothing)
    }

    fn finish(self: Box<Self>, _: &mut Session) -> Result<Value> {
        let mut table = TableJoiner::default();
        self.batches.into_iter().try_for_each(|batch| table.add(batch))?;
        let mut rows = table.finish().value()?;
        keep_end(&mut rows, self.count, |count, length| length - count..length).map(|()| rows)
    }
}

pub fn page() -> Command {
    Command::new("page", "Show all of a long result, at the prompt a screen at a time")
        .example("1..2 | page", "1\n2")
        .takes(required::<Value>("VALUE"))
        .run(|oddlot, value| oddlot.page(&value))
}

fn select(rows: &RowSet, given: &[Located<ColumnName>]) -> Result<Value> {
    if rows.columns.is_none() && rows.len() > 0 {
        return Err(Error::new("`select` needs a table, not a plain list"));
    }
    let columns = given.iter().map(|name| Ok((name.0.clone(), rows.given(name)?)));
    Table::new(rows.len(), columns.collect::<Result<IndexMap<_, _>>>()?).value()
}

/// Keeps `count` items at one end of a list, or without a `count` gives the item at that end. `end`
/// computes the range to keep from the number wanted and the length of the list.
fn keep_end(
    rows: &mut Value,
    count: Option<usize>,
    end: fn(usize, usize) -> Range<usize>,
) -> Result<()> {
    let length = rows.as_list()?.len();
    let range = end(count.unwrap_or(1).min(length), length);
    match rows {
        Value::List(list) if count.is_some() => list.narrow(range)?,
        _ => *rows = rows.as_list()?.get(range.start).into(),
    }
    Ok(())
}
