//! `lookup`, which joins one table to another.

use super::column::{ColumnName, RowSet};
use crate::error::{Error, Result};
use crate::lang::stream::{InStream, Reach};
use crate::lang::value::comparison::{Comparand, check_sides};
use crate::lang::value::{CellRef, Column, ColumnReader, Join, Joiner, List, NO_ROW, Table, Value};
use crate::session::parameters::{Located, Parameters, flag, required, rest_located, switch};
use crate::session::{Choice, Command, Returns, Running};
use crate::text;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq)]
enum Only {
    Matched,
    Unmatched,
}

impl Choice for Only {
    const WORDS: &[&str] = &["matched", "unmatched"];
    const MEANINGS: &[Self] = &[Self::Matched, Self::Unmatched];
}

/// What to do with a row whose key matches only if letter case is ignored.
#[derive(Clone, Copy, PartialEq)]
enum OtherCase {
    Refuse,
    Match,
    Miss,
}

struct LookupOptions {
    takes_all: bool,
    only: Option<Only>,
    other_case: OtherCase,
}

pub fn command() -> Command {
    Command::new("lookup", "Add the other columns of TABLE's row with the same COLUMNs")
        .details(
            "Write `make=brand` for a column that TABLE calls by another name. Keys match as they \
             do for `==`, and a row without a match gets unknown cells. A row that matches only \
             in another letter case is an error. TABLE must not repeat a key, or share any other \
             column with ROWS.",
        )
        .explains(&[
            ("--all", "Allow repeated keys, and give a row for each match"),
            ("--only", "Keep only the rows with a match, or only those without"),
            ("--ignore-case", "Join keys that differ only in letter case"),
            ("--exact", "Leave such keys unmatched"),
        ])
        .example(
            "let prices = [{item: ruby, gold: 50}]\ninv loot rope ruby; inv show | lookup $prices \
             item | to csv",
            "item,count,gold\nrope,1,\nruby,1,50",
        )
        .example("[{a: 1}, {a: 2}] | lookup [{b: 1}] a=b --only unmatched | get a", "2")
        .returns(Returns::Derived)
        .streams(InStream::Filters, Reach::Passes)
        .in_batches(parameters(), |_, (_, lookup), _| Ok(Some(Box::new(lookup?))))
        .takes(parameters())
        .compute(|(own, lookup)| lookup?.rows(&own))
}

fn parameters() -> impl Parameters<Values = (RowSet, Result<Lookup>)> {
    let rest = (
        required::<Value>("TABLE").located(),
        rest_located::<ColumnName>("COLUMN[=THEIRS]", 1),
        (switch("--all"), flag::<Only>("--only", "matched|unmatched")),
        (switch("--ignore-case"), switch("--exact")),
    );
    let lookup = rest.map(|(given, keys, (takes_all, only), letter_case)| {
        let other_case = match letter_case {
            (false, false) => OtherCase::Refuse,
            (true, false) => OtherCase::Match,
            (false, true) => OtherCase::Miss,
            (true, true) => {
                return Err(
                    Error::new("--ignore-case and --exact contradict each other").help("keep one")
                );
            }
        };
        let other = given.to_rows().map_err(|error| {
            given.blame(error.help("for a table in a file, write `(open prices.csv)`"))
        })?;
        let options = LookupOptions { takes_all, only, other_case };
        Ok(Lookup {
            other: RowSet::new(other),
            given: given.place(),
            keys,
            options,
            exact: None,
            loose: None,
            added: None,
        })
    });
    (required::<RowSet>("ROWS"), lookup)
}

/// The table to look rows up in. Its indexes are built when first needed, and reused for later
/// batches.
struct Lookup {
    other: RowSet,
    given: Located<()>,
    keys: Vec<Located<ColumnName>>,
    options: LookupOptions,
    /// The index of the other table's keys as they are. `loose` indexes the same keys with letter
    /// case folded.
    exact: Option<Joiner>,
    loose: Option<Joiner>,
    /// The other table's columns apart from its keys. These are added to the rows.
    added: Option<Table>,
}

impl Running for Lookup {
    fn take(&mut self, rows: Rc<List>) -> Result<Value> {
        self.rows(&RowSet::new(rows))
    }
}

impl Lookup {
    fn rows(&mut self, own: &RowSet) -> Result<Value> {
        let (mut own_keys, mut their_keys, mut their_names) = (Vec::new(), Vec::new(), Vec::new());
        for key in &self.keys {
            let (ours, theirs) =
                key.0.split_once('=').filter(|_| !own.has(&key.0)).unwrap_or((&key.0, &key.0));
            own_keys.push(own.column(ours).map_err(|error| key.blame(error))?);
            if self.exact.is_none() {
                their_keys
                    .push(self.other.column(theirs).map_err(|error| self.given.blame(error))?);
            }
            let readers = [ours, theirs].map(ColumnReader::named);
            check_sides(
                &Comparand::Column(&own.list, &readers[0]),
                &Comparand::Column(&self.other.list, &readers[1]),
            )
            .map_err(|error| key.blame(error))?;
            their_names.push(theirs);
        }
        let exact = self.exact.get_or_insert_with(|| Joiner::new(their_keys));
        let join = join(&own_keys, exact, &mut self.loose, &self.options)
            .map_err(|error| self.given.blame(error))?;
        let LookupOptions { takes_all, only, .. } = self.options;
        if only == Some(Only::Unmatched) {
            return own.list.take(
                (0..own.len() as u32).filter(|&row| join.first[row as usize] == NO_ROW).collect(),
            );
        }
        let Some(table) = own.table("lookup")? else { return Ok(own.unchanged()) };
        let added = match &mut self.added {
            Some(added) => added,
            none => {
                let all = self.other.list.to_table()?;
                let columns = all
                    .iter()
                    .flat_map(|it| it.columns())
                    .filter(|(name, _)| !their_names.contains(&name.as_str()));
                none.insert(Table::new(self.other.len(), columns))
            }
        };
        if let Some(shared) = added.names().iter().find(|name| own.has(name)) {
            let error = Error::new(format!("both tables have a column {}", text::quoted(shared)));
            return Err(self
                .given
                .blame(error.help("take it out of one of them with `without`, or `rename` it")));
        }
        let (table, added) = if takes_all {
            let (ours, theirs) = join.pairs(only.is_none())?;
            (table.take(ours), added.take(theirs))
        } else if only.is_some() {
            let (ours, theirs) =
                (0..).zip(join.first).filter(|&(_, theirs)| theirs != NO_ROW).unzip();
            (table.take(ours), added.take(theirs))
        } else {
            (table.into_owned(), added.take(join.first))
        };
        Table::new(table.len(), table.columns().chain(added.columns())).value()
    }
}

/// Matches our rows to the rows of the other table. `loose` is built from the keys of `exact` when
/// it is first needed.
fn join(
    ours: &[Column],
    exact: &mut Joiner,
    loose: &mut Option<Joiner>,
    options: &LookupOptions,
) -> Result<Join> {
    let LookupOptions { takes_all, only, other_case } = *options;
    let mut join_loosely = |ours: &[Column], theirs: &[Column]| match &mut *loose {
        Some(loose) => loose.join(&folded(ours)?),
        none => none.insert(Joiner::new(folded(theirs)?)).join(&folded(ours)?),
    };
    if takes_all && other_case == OtherCase::Match {
        return join_loosely(ours, exact.keys());
    }
    let needs_one_match = !takes_all && only != Some(Only::Unmatched);
    let (mut join, theirs) = (exact.join(ours)?, exact.keys());
    let repeated = || {
        join.repeated_row().map(|row| (theirs, row)).or_else(|| Some((ours, join.ambiguous_row()?)))
    };
    if let Some((columns, row)) = needs_one_match.then(repeated).flatten() {
        return Err(Error::new(format!(
            "more than one row has {} as its key",
            key_of(columns, row as u32)
        ))
        .help(
            "for a row for each match, add --all; to make one row of them, use `group` or `uniq`",
        ));
    }
    let has_text = |&row: &u32| {
        ours.iter().any(|column| matches!(column.view().get(row as usize), CellRef::Text(_)))
    };
    let unmatched =
        (0..).zip(&join.first).filter(|(_, theirs)| **theirs == NO_ROW).map(|(row, _)| row);
    let unmatched = std::rc::Rc::new(Vec::from_iter(unmatched.filter(has_text)));
    if other_case == OtherCase::Miss || unmatched.is_empty() {
        return Ok(join);
    }
    let rest: Vec<_> = ours.iter().map(|column| column.take(&unmatched)).collect();
    let loose = join_loosely(&rest, theirs)?;
    if let Some(row) =
        (needs_one_match && other_case == OtherCase::Match).then(|| loose.ambiguous_row()).flatten()
    {
        let problem = format!(
            "{} matches more than one row, each in another letter case",
            key_of(&rest, row as u32)
        );
        return Err(Error::new(problem)
            .help("spell it as one of them does, or add --all for a row for each"));
    }
    for (&own, &other) in unmatched.iter().zip(&loose.first).filter(|(_, other)| **other != NO_ROW)
    {
        if other_case == OtherCase::Refuse {
            let (own, other) = (key_of(ours, own), key_of(theirs, other));
            return Err(Error::new(format!(
                "{own} matches {other} only if letter case or outer spaces are ignored"
            ))
            .help("add --ignore-case to join such rows, or --exact to leave them unmatched"));
        }
        join.first[own as usize] = other;
    }
    Ok(join)
}

fn key_of(columns: &[Column], row: u32) -> String {
    Vec::from_iter(columns.iter().map(|column| text::quoted(&column.get(row as usize).to_string())))
        .join(" and ")
}

/// The columns with their text in one letter case.
fn folded(columns: &[Column]) -> Result<Vec<Column>> {
    let fold = |cell| if let Value::Text(text) = &cell { text::fold(text).into() } else { cell };
    columns.iter().map(|column| column.map(fold)).collect()
}
