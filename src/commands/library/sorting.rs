//! The `sort` stage, for a whole table or for just the first rows of a stream.

use super::column::{ColumnName, RowSet};
use crate::error::{Error, Result};
use crate::lang::stream::{InStream, Reach};
use crate::lang::value::equality::Variety;
use crate::lang::value::{
    CellRef, Column, ColumnView, Date, Grain, List, Table, TableJoiner, Value, cores, order,
};
use crate::session::parameters::{Located, Parameters, required, rest_located, switch};
use crate::session::{Command, Returns, Rows, Running, Session, batch_of};
use crate::text;
use ecow::EcoString;
use jiff::{SignedDuration, civil::DateTime};
use std::cmp::Ordering;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq)]
enum SortDirection {
    Ascending,
    Descending,
}

impl SortDirection {
    const WORDS: [&str; 2] = ["desc", "asc"];

    fn named(word: &str) -> Option<Self> {
        match word.to_ascii_lowercase().as_str() {
            "asc" => Some(Self::Ascending),
            "desc" => Some(Self::Descending),
            _ => None,
        }
    }
}

struct SortKey {
    name: EcoString,
    cells: Column,
    direction: Option<SortDirection>,
}

pub fn command() -> Command {
    Command::new("sort", "Sort by columns, or a plain list by its items")
        .details(
            "`desc` after a column reverses that column. Later columns settle ties, and rows that \
             still tie keep their order. Unknown cells go last. Numbers come before text, and \
             lists compare item by item.",
        )
        .explains(&[("--desc", "Reverse the order of every column")])
        .example(
            "inv loot rope ruby ruby axe; inv show | sort count desc item | get item",
            "ruby\naxe\nrope",
        )
        .example("[1, 3, 2] | sort desc", "3\n2\n1")
        .returns(Returns::Derived)
        .streams(InStream::Sorts, Reach::Passes)
        .in_batches(parameters(), |_, (_, words, is_reversed), count| {
            // The kept rows are sorted again with each batch, which pays only if they are few.
            let count = count.filter(|&count| count <= 10_000);
            Ok(count.map(|count| {
                Box::new(FirstRows { words, is_reversed, count, rows: None, varieties: Vec::new() })
                    as _
            }))
        })
        .takes(parameters())
        .compute(|(Rows(rows), words, is_reversed)| {
            let rows = RowSet::new(rows);
            rows.list.take(sorted(
                (0..rows.len() as u32).collect(),
                &keys(&rows, &words)?,
                is_reversed,
            )?)
        })
}

fn parameters() -> impl Parameters<Values = (Rows, Vec<Located<ColumnName>>, bool)> {
    (required::<Rows>("ROWS"), rest_located::<ColumnName>("COLUMN [desc]", 0), switch("--desc"))
}

fn sorted(mut rows: Vec<u32>, keys: &[SortKey], is_reversed: bool) -> Result<Vec<u32>> {
    // Each pass is stable, so sorting by the last key first leaves the first key in charge.
    for key in keys.iter().rev() {
        rows = key.sort(rows, key.is_descending(is_reversed))?;
    }
    Ok(rows)
}

/// A sort that keeps only the first `count` rows among the batches so far.
struct FirstRows {
    words: Vec<Located<ColumnName>>,
    is_reversed: bool,
    count: usize,
    rows: Option<Table>,
    /// The kinds of value seen so far in each key's column.
    varieties: Vec<Variety>,
}

impl FirstRows {
    /// The rows of a batch that may sort before the last of the kept rows.
    fn contenders(&self, key: &SortKey, length: usize) -> Vec<u32> {
        let kept = self
            .rows
            .as_ref()
            .filter(|rows| rows.len() == self.count && self.count > 0)
            .and_then(|rows| rows.column(&key.name));
        let (cells, is_descending) = (key.cells.view(), key.is_descending(self.is_reversed));
        let last = kept.map(|column| column.view().get(self.count - 1));
        let place = |cell| {
            if is_descending { !order::rough_place(cell, 0) } else { order::rough_place(cell, 0) }
        };
        let may_beat = |&row: &u32| match (cells.get(row as usize), last) {
            (
                cell @ (CellRef::Int(_) | CellRef::Decimal(_)),
                Some(last @ (CellRef::Int(_) | CellRef::Decimal(_))),
            ) => place(cell) <= place(last),
            (CellRef::Date(date), Some(CellRef::Date(last))) => {
                date.compare(last)
                    != Some(if is_descending { Ordering::Less } else { Ordering::Greater })
            }
            _ => true,
        };
        (0..length as u32).filter(may_beat).collect()
    }
}

impl Running for FirstRows {
    fn take(&mut self, rows: Rc<List>) -> Result<Value> {
        let (batch, keys) = (batch_of(&rows)?, keys(&RowSet::new(rows.clone()), &self.words)?);
        self.varieties.resize_with(keys.len(), Variety::default);
        for (key, variety) in keys.iter().zip(&mut self.varieties) {
            let enough = if key.cells.has_only_numbers() { 0 } else { batch.len() as u32 };
            key.cells.add_to_variety(variety, 0..enough);
            variety.check(variety)?;
            // A day's place among times depends on all the other rows, and lists must be checked
            // item by item. Neither can be done a batch at a time.
            if variety.grains().count() > 1 || key.cells.first_nested().is_some() {
                return Err(Error::new("these rows cannot be sorted a batch at a time"));
            }
        }
        let mut best = sorted(self.contenders(&keys[0], batch.len()), &keys, self.is_reversed)?;
        best.truncate(self.count);
        if self.rows.is_none() || !best.is_empty() {
            let mut both = TableJoiner::default();
            self.rows
                .take()
                .into_iter()
                .chain([batch.take(best)])
                .try_for_each(|rows| both.add(rows))?;
            let both = RowSet::new(both.finish().value()?.as_list()?.clone());
            let mut best = sorted(
                (0..both.len() as u32).collect(),
                &self::keys(&both, &self.words)?,
                self.is_reversed,
            )?;
            best.truncate(self.count);
            self.rows = Some(batch_of(&both.list)?.take(best));
        }
        Ok(Value::Nothing)
    }

    fn finish(self: Box<Self>, _: &mut Session) -> Result<Value> {
        self.rows.unwrap_or_else(|| Table::new(0, [])).value()
    }
}

fn keys(table: &RowSet, words: &[Located<ColumnName>]) -> Result<Vec<SortKey>> {
    let mut keys: Vec<SortKey> = Vec::new();
    for word in words {
        let undirected = keys.last_mut().filter(|key| key.direction.is_none());
        match (SortDirection::named(&word.0), undirected) {
            (Some(direction), Some(key)) => key.direction = Some(direction),
            // A plain list has no column, so there the direction stands alone.
            (Some(direction), None) if table.columns.is_none() && words.len() == 1 => {
                keys.push(SortKey {
                    name: "it".into(),
                    cells: table.items()?,
                    direction: Some(direction),
                });
            }
            (_, undirected) => {
                let typo =
                    undirected.and_then(|_| text::did_you_mean(&word.0, SortDirection::WORDS));
                let cells = table.given(word).map_err(|error| match &typo {
                    Some(typo) => error.more_help(typo),
                    None => error,
                })?;
                keys.push(SortKey { name: word.0.clone(), cells, direction: None });
            }
        }
    }
    if keys.is_empty() {
        keys.push(SortKey { name: "it".into(), cells: table.items()?, direction: None });
    }
    Ok(keys)
}

impl SortKey {
    fn is_descending(&self, is_reversed: bool) -> bool {
        self.direction.map_or(is_reversed, |it| it == SortDirection::Descending)
    }

    /// Sorts `rows` by this key. Ties keep their order, and unknown cells go last.
    fn sort(&self, mut rows: Vec<u32>, is_descending: bool) -> Result<Vec<u32>> {
        let view = self.cells.view();
        let unknown: Vec<_> = rows
            .extract_if(.., |row| matches!(view.get(*row as usize), CellRef::Nothing))
            .collect();
        let mut rows = match view.repeats() {
            _ if self.cells.first_nested().is_some() => self.by_items(rows, is_descending)?,
            None => self.by_value(&self.cells, rows, is_descending)?.0,
            Some(repeats) => {
                let kinds = self.cells.take(&repeats.firsts.into());
                let known =
                    (0..kinds.len() as u32).filter(|&kind| !kinds.get(kind as usize).is_nothing());
                let (known, keys) = self.by_value(&kinds, known.collect(), is_descending)?;
                let key = |kind: u32| keys.view().get(kind as usize);
                let mut ranks = vec![0; kinds.len()];
                for (rank, equal) in
                    (0..).zip(known.chunk_by(|&a, &b| key(a).cmp_keys(key(b)).is_eq()))
                {
                    equal.iter().for_each(|&kind| ranks[kind as usize] = rank);
                }
                by_place(&rows, false, |row| ranks[repeats.kinds[row as usize] as usize], None)
            }
        };
        rows.extend(unknown);
        Ok(rows)
    }

    fn by_items(&self, mut rows: Vec<u32>, is_descending: bool) -> Result<Vec<u32>> {
        let cells: Vec<_> = self.cells.iter().collect();
        // Lists are compared item by item, so the items at each position must be comparable.
        let mut varieties: Vec<Variety> = Vec::new();
        for cell in &cells {
            let mut place = 0;
            order::check_sortable(cell, &mut |part| {
                varieties.resize_with(varieties.len().max(place + 1), Variety::default);
                varieties[place].add(part, || part.value());
                place += 1;
            })?;
        }
        varieties.iter().try_for_each(|variety| variety.check(variety))?;
        rows.sort_by(|&a, &b| {
            let order = order::total(&cells[a as usize], &cells[b as usize]);
            if is_descending { order.reverse() } else { order }
        });
        Ok(rows)
    }

    /// Sorts rows whose `cells` are known and are not lists or records. Also returns each cell's
    /// order key.
    fn by_value(
        &self,
        cells: &Column,
        rows: Vec<u32>,
        is_descending: bool,
    ) -> Result<(Vec<u32>, Column)> {
        if !rows.is_empty() && cells.has_only_numbers() {
            return Ok((by_key(cells, &rows, is_descending)?, cells.clone()));
        }
        let keys = self.order_keys(cells)?;
        let view = keys.view();
        let mut classes = vec![Vec::new(); CellRef::Nothing.class().into()];
        rows.into_iter()
            .for_each(|row| classes[usize::from(view.get(row as usize).class())].push(row));
        // Stray words in a column of numbers or dates go last in either direction, as unknown cells
        // do.
        let mut strays = Vec::new();
        if cells.doubt.is_some() {
            strays.extend(
                classes[2]
                    .extract_if(.., |row| matches!(view.get(*row as usize), CellRef::Text(_))),
            );
        }
        if is_descending {
            classes.reverse();
        }
        classes.push(strays);
        classes.retain(|rows| !rows.is_empty());
        let sorted = classes.iter().map(|rows| by_key(&keys, rows, is_descending));
        Ok((sorted.collect::<Result<Vec<_>>>()?.concat(), keys))
    }

    /// The key by which each cell is ordered.
    fn order_keys(&self, cells: &Column) -> Result<Column> {
        let is_own_key = |cell: CellRef| match cell {
            CellRef::Text(_) => matches!(cell.order_key(), CellRef::Text(_)),
            other => !matches!(other, CellRef::Date(_)),
        };
        let has_text = || cells.view().iter().any(|cell| matches!(cell, CellRef::Text(_)));
        let read = match cells.doubt.as_ref().filter(|_| has_text()) {
            Some(doubt) => {
                doubt.check_settled(&self.name).and_then(|()| cells.map(|cell| doubt.read(cell)))?
            }
            None => self.check_not_spelt(cells.view()).map(|()| cells.clone())?,
        };
        if read.view().iter().all(is_own_key) {
            return Ok(read);
        }
        let mut variety = Variety::default();
        read.add_to_variety(&mut variety, 0..read.len() as u32);
        variety.check(&variety)?;
        let starts = if variety.grains().count() > 1 {
            DayStarts::among(read.view())
        } else {
            DayStarts::default()
        };
        read.map(|cell| match CellRef::of(&cell).map(CellRef::order_key) {
            Some(CellRef::Date(day)) if day.grain() < Grain::Time => {
                starts.of(day).unwrap_or(day).into()
            }
            key => key.map(CellRef::value).unwrap_or_default(),
        })
    }

    /// Refuses a column of text that spells dates or times, which alphabetical order would sort
    /// wrongly.
    fn check_not_spelt(&self, cells: ColumnView) -> Result<()> {
        let mut known = cells.iter().filter(|cell| !matches!(cell, CellRef::Nothing));
        let is_spelt = |cell: &CellRef| matches!(cell, CellRef::Text(text) if order::spells_date(text) || text::dates::time_of_day(text).is_some());
        let example = known
            .clone()
            .take_while(is_spelt)
            .find(|cell| matches!(cell.meant(), CellRef::Text(_)));
        let Some(example) = example.filter(|_| known.all(|cell| is_spelt(&cell))) else {
            return Ok(());
        };
        let column = text::quote_column(&self.name);
        Err(Error::new(format!(
            "cannot sort by {}, which spells a date or a time",
            example.value().describe()
        ))
        .help(format!("read it as one with `with {column} (date parse {column})`")))
    }
}

/// Places days and months among times with offsets. Each such time belongs to the day that its own
/// clock shows.
#[derive(Default)]
struct DayStarts {
    /// The times, sorted by their own clocks. Each is paired with the key of the latest instant up
    /// to that point in the list.
    times: Vec<(Date, Date)>,
}

impl DayStarts {
    fn among(cells: ColumnView) -> Self {
        let time = |cell: CellRef| {
            if let CellRef::Date(date) = cell.meant() { Some((date, date.key())) } else { None }
        };
        let mut times: Vec<_> =
            cells.iter().filter_map(time).filter(|(time, _)| time.has_offset()).collect();
        times.sort_by_key(|(time, _)| time.clock());
        for at in 1..times.len() {
            times[at].1 = std::cmp::max_by_key(times[at].1, times[at - 1].1, |key| key.rank());
        }
        Self { times }
    }

    /// The sort key for a day or a month. The key is just before the day's first midnight, in the
    /// offset of the next time. It is moved later if needed, to follow every time of an earlier
    /// day.
    fn of(&self, day: Date) -> Option<Date> {
        let later = self.times.partition_point(|(time, _)| time.clock() < day.clock());
        let (near, _) = self.times.get(later).or(self.times.last())?;
        let moved = |time: Date, clock: DateTime, nanoseconds| {
            Some(
                time.moved_to(clock.checked_add(SignedDuration::from_nanos(nanoseconds)).ok()?)?
                    .key(),
            )
        };
        // A month comes before its first day.
        let step = i64::from(day.grain() == Grain::Day);
        let after_earlier =
            self.times[..later].last().and_then(|&(_, key)| moved(key, key.clock(), 1 + step));
        moved(*near, day.clock(), step - 2)
            .into_iter()
            .chain(after_earlier)
            .max_by_key(|key| key.rank())
    }
}

/// Sorts rows whose keys are of one class.
fn by_key(keys: &Column, rows: &[u32], is_descending: bool) -> Result<Vec<u32>> {
    let cells = keys.view();
    let first = cells.get(rows[0] as usize);
    let mut shared = if let CellRef::Text(text) = first {
        text.bytes().take_while(u8::is_ascii).count()
    } else {
        0
    };
    let mut is_exact = true;
    for cell in rows.iter().map(|&row| cells.get(row as usize)) {
        match (first, cell) {
            (CellRef::Text(first), CellRef::Text(text)) => {
                shared = first
                    .bytes()
                    .zip(text.bytes())
                    .take(shared)
                    .take_while(|(a, b)| a == b)
                    .count();
                is_exact = false;
            }
            (CellRef::Int(_) | CellRef::Decimal(_), _) => {
                is_exact &= order::exact_place(cell).is_some()
            }
            (CellRef::Date(first), CellRef::Date(date)) => {
                is_exact &= date.grain() == first.grain() && date.rank().1 == 0
            }
            (CellRef::Time(_), CellRef::Time(_)) | (CellRef::Bool(_), _) => {}
            _ => {
                let as_text = |key: Value| CellRef::of(&key).map(CellRef::order_text).into();
                return by_key(&keys.map(as_text)?, rows, is_descending);
            }
        }
    }
    let place = |row: u32| order::rough_place(cells.get(row as usize), shared);
    Ok(by_place(rows, is_descending, place, (!is_exact).then_some(cells)))
}

/// Sorts rows by the number that `place` gives each row. If `cells` is given, the cells settle
/// ties.
fn by_place(
    rows: &[u32],
    is_descending: bool,
    place: impl Fn(u32) -> i64 + Sync,
    cells: Option<ColumnView>,
) -> Vec<u32> {
    let directed = |place: i64| if is_descending { !place } else { place };
    let mut entries = cores::tabulate(rows.len(), |at| (directed(place(rows[at])), at as u32));
    cores::sort(&mut entries);
    if let Some(cells) = cells {
        let cell = |entry: &(i64, u32)| cells.get(rows[entry.1 as usize] as usize);
        cores::runs(
            &mut entries,
            |a, b| a.0 == b.0,
            |run| {
                run.sort_by(|a, b| {
                    if is_descending {
                        cell(b).cmp_keys(cell(a))
                    } else {
                        cell(a).cmp_keys(cell(b))
                    }
                })
            },
        );
    }
    cores::map(&entries, |&(_, at)| rows[at as usize])
}
