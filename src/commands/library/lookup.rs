//! `lookup`, which joins one table to another.

use super::column::{ColumnName, RowSet};
use crate::error::{Error, Result};
use crate::lang::value::cores;
use crate::lang::value::{Cell, Column, Groups, List, NO_ROW, Table, Value};
use crate::session::parameters::{Located, Parameters, flag, required, rest_located, switch};
use crate::session::{Choice, Command, Returns};
use crate::text;
use ecow::EcoString;
use foldhash::HashMap;
use smallvec::SmallVec;

#[derive(Clone, Copy, PartialEq)]
enum Only {
    Matched,
    Unmatched,
}

impl Choice for Only {
    const WORDS: &[&str] = &["matched", "unmatched"];
    const MEANINGS: &[Self] = &[Self::Matched, Self::Unmatched];
}

pub fn command() -> Command {
    Command::new("lookup", "Add the other columns of TABLE's row with the same COLUMNs")
        .details(
            "`make=brand` is for a column that TABLE calls otherwise. Text that has no exact match \
             matches in another letter case, and a row without a match gets unknown cells. TABLE \
             must not share another column with ROWS, or repeat a key unless --all asks for a row \
             for each match. --only keeps the rows with a match, or those without.",
        )
        .example(
            "let prices = [{item: ruby, gold: 50}]\ninv loot rope ruby; inv show | lookup $prices \
             item | to csv",
            "item,count,gold\nrope,1,\nruby,1,50",
        )
        .example("[{a: 1}, {a: 2}] | lookup [{b: 1}] a=b --only unmatched | get a", "2")
        .returns(Returns::Derived)
        .takes((
            required::<RowSet>("ROWS"),
            required::<Value>("TABLE").located(),
            rest_located::<ColumnName>("COLUMN[=THEIRS]", 1),
            switch("--all"),
            flag::<Only>("--only", "matched|unmatched"),
        ))
        .compute(|(own, other, keys, takes_all, only)| lookup(&own, &other, &keys, takes_all, only))
}

fn lookup(
    own: &RowSet,
    given: &Located<Value>,
    keys: &[Located<ColumnName>],
    takes_all: bool,
    only: Option<Only>,
) -> Result<Value> {
    let other = given.as_list().map_err(|error| {
        given.blame(error.help("for a table in a file, write `(open prices.csv)`"))
    })?;
    let other = RowSet::new(other.clone());
    let (mut own_keys, mut their_keys, mut their_names) = (Vec::new(), Vec::new(), Vec::new());
    for key in keys {
        let (ours, theirs) =
            key.0.split_once('=').filter(|_| !own.has(&key.0)).unwrap_or((&key.0, &key.0));
        own_keys
            .push(own.column(ours).and_then(|it| it.as_keys()).map_err(|error| key.blame(error))?);
        their_keys.push(
            other.column(theirs).and_then(|it| it.as_keys()).map_err(|error| given.blame(error))?,
        );
        their_names.push(theirs);
    }
    let may_repeat = takes_all || only == Some(Only::Unmatched);
    let matches =
        Matches::find(&own_keys, &their_keys, may_repeat).map_err(|error| given.blame(error))?;
    let is_unmatched = |row: &u32| matches.first[*row as usize] == NO_ROW;
    if only == Some(Only::Unmatched) {
        return own.list.take((0..own.len() as u32).filter(is_unmatched).collect());
    }
    let Some(table) = own.table("lookup")? else { return Ok(own.unchanged()) };
    let added = other.list.to_table()?;
    let added = added
        .iter()
        .flat_map(|it| it.columns())
        .filter(|(name, _)| !their_names.contains(&name.as_str()));
    let added = Table::new(other.len(), added);
    if let Some(shared) = added.names().iter().find(|name| own.has(name)) {
        let error = Error::new(format!("both tables have a column {}", text::quoted(shared)));
        return Err(
            given.blame(error.help("take it out of one of them with `without`, or `rename` it"))
        );
    }
    let (table, added) = if takes_all || only.is_some() {
        let (ours, theirs) = matches.pairs(only.is_none())?;
        (table.take(ours), added.take(theirs))
    } else {
        (table.into_owned(), added.take(matches.first))
    };
    Table::new(table.len(), table.columns().chain(added.columns())).value()
}

struct Matches {
    /// For each of our rows, the first of theirs.
    first: Vec<u32>,
    /// For each of theirs, the next with the same key.
    next: Vec<u32>,
}

type Key<'a> = SmallVec<[Cell<'a>; 1]>;

impl Matches {
    fn find(ours: &[Column], theirs: &[Column], may_repeat: bool) -> Result<Self> {
        let [own_views, their_views] =
            [ours, theirs].map(|it| Vec::from_iter(it.iter().map(Column::view)));
        let mut next = vec![NO_ROW; theirs[0].len()];
        let mut index =
            HashMap::<Key, u32>::with_capacity_and_hasher(next.len(), Default::default());
        for row in (0..next.len()).rev() {
            let Some(key) = key(their_views.iter().map(|column| column.get(row))) else { continue };
            next[row] = index.insert(key, row as u32).unwrap_or(NO_ROW);
        }
        if let Some(row) = next.iter().position(|&next| next != NO_ROW).filter(|_| !may_repeat) {
            let cells: Vec<_> =
                theirs.iter().map(|column| text::quoted(&column.get(row).to_string())).collect();
            return Err(Error::new(format!("more than one row has {} as its key", cells.join(" and ")))
                .help("for a row for each match, add --all; to make one row of them, use `group` or `uniq`"));
        }
        let groups = Groups::of(ours, ours[0].len())?;
        let own_key = |row: u32| key(own_views.iter().map(|column| column.get(row as usize)));
        let mut found = cores::map(&groups.firsts, |&row| {
            own_key(row).and_then(|key| index.get(&key).copied())
        });
        let mut by_any_case = None;
        for (found, &row) in
            found.iter_mut().zip(&groups.firsts).filter(|(found, _)| found.is_none())
        {
            let Some(key) =
                own_key(row).filter(|key| key.iter().any(|it| matches!(it, Cell::Text(_))))
            else {
                continue;
            };
            *found =
                match by_any_case.get_or_insert_with(|| folded_index(&index)).get(&folded(&key)) {
                    Some(None) => {
                        let wanted = text::quoted(&ours[0].get(row as usize).to_string());
                        let problem = format!(
                            "{wanted} matches more than one row, each in another letter case"
                        );
                        return Err(Error::new(problem).help("spell it as one of them does"));
                    }
                    found => found.copied().flatten(),
                };
        }
        Ok(Self {
            first: cores::map(&groups.kinds, |&kind| found[kind as usize].unwrap_or(NO_ROW)),
            next,
        })
    }

    /// Our row and theirs, for each match.
    fn pairs(&self, keeps_unmatched: bool) -> Result<(Vec<u32>, Vec<u32>)> {
        let mut pairs = (Vec::new(), Vec::new());
        for (own, &first) in
            (0..).zip(&self.first).filter(|(_, it)| keeps_unmatched || **it != NO_ROW)
        {
            let later =
                |&row: &u32| self.next.get(row as usize).copied().filter(|&next| next != NO_ROW);
            pairs.extend(std::iter::successors(Some(first), later).map(|theirs| (own, theirs)));
            List::check_length(pairs.0.len())?;
        }
        Ok(pairs)
    }
}

/// None if a cell is unknown, so that it matches nothing. A whole number matches text of the same
/// spelling, as in `where`: one stock number such as `A1` makes a file's whole column text.
fn key<'a>(cells: impl Iterator<Item = Cell<'a>>) -> Option<Key<'a>> {
    let part = |cell: Cell<'a>| match cell {
        Cell::Nothing => None,
        Cell::Text(text) => match text.parse() {
            Ok(int) if itoa::Buffer::new().format(int) == text => Some(Cell::Int(int)),
            _ => Some(cell),
        },
        other => Some(other.key()),
    };
    cells.map(part).collect()
}

type Folded<'a> = SmallVec<[(EcoString, Cell<'a>); 1]>;

fn folded<'a>(key: &Key<'a>) -> Folded<'a> {
    let part = |cell: &Cell<'a>| match cell {
        Cell::Text(text) => (text::fold(text), Cell::Nothing),
        other => (EcoString::new(), *other),
    };
    key.iter().map(part).collect()
}

/// `None` where several keys differ only in letter case.
fn folded_index<'a>(exact: &HashMap<Key<'a>, u32>) -> HashMap<Folded<'a>, Option<u32>> {
    let mut index = HashMap::default();
    for (key, &row) in exact {
        index.entry(folded(key)).and_modify(|found| *found = None).or_insert(Some(row));
    }
    index
}
