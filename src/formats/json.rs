//! Reads JSON into the rows and columns of a table.

use super::cell::{CellKind, RawCell};
use super::grid::{self, Grid, GridBuilder};
use crate::error::{Error, Result};
use crate::text::numbers::{self, DecimalMark};
use crate::{limits, text};
use indexmap::{IndexMap, IndexSet};
use serde::de::{Deserialize, Deserializer as _, Error as _, SeqAccess, Visitor};
use serde_json::{Deserializer, value::RawValue};

/// How many levels of nested records are searched, both for the list of rows and for the fields of
/// a row.
pub(super) const DEEPEST: usize = 4;

type Members<'a> = IndexMap<String, &'a RawValue, foldhash::fast::RandomState>;

/// Whether the text begins like a JSON record or a list of records. This detects JSON when the
/// file's name does not show it.
pub fn begins(text: &str) -> bool {
    let inside = text.trim_start().trim_start_matches('[').trim_start();
    let name = inside.strip_prefix('{').and_then(|rest| rest.trim_start().strip_prefix('"'));
    let after = name.and_then(|name| name.split_once('"'));
    after.is_some_and(|(_, rest)| rest.trim_start().starts_with(':'))
}

/// Reads JSON as a grid, in which a row's number is its position in the list. If the document has
/// several lists, `wanted` names the one to read.
pub fn read(json: &str, wanted: Option<&str>) -> Result<Grid> {
    let mut rows = JsonRows { text: json, grid: GridBuilder::new("record"), ..JsonRows::default() };
    let mut values = Deserializer::from_str(json).into_iter::<&RawValue>();
    match (values.next().transpose().map_err(malformed)?, values.next()) {
        (None, _) => {}
        (Some(whole), None) => rows.add_document(whole, wanted)?,
        // Several values in a row are JSON Lines.
        (Some(first), Some(second)) => {
            for value in [Ok(first), second].into_iter().chain(values) {
                rows.add(value.map_err(malformed)?)?;
            }
        }
    }
    rows.finish()
}

#[derive(Default)]
struct JsonRows<'t> {
    /// The whole text, so that an error can name its line and column.
    text: &'t str,
    grid: GridBuilder,
    columns: IndexSet<String, foldhash::fast::RandomState>,
    count: usize,
    /// Whether the rows are records. This is `None` before the first row.
    are_records: Option<bool>,
}

impl JsonRows<'_> {
    fn add_document(&mut self, whole: &RawValue, wanted: Option<&str>) -> Result<()> {
        if is_list(whole) {
            return each_item(whole, |row| self.add(row));
        }
        if !is_record(whole) {
            return Err(Error::new("it is not a JSON list of records"));
        }
        if let Some(list) = wrapped_list(whole, wanted, self.text)? {
            return each_item(list, |row| self.add(row));
        }
        let members = members(whole, self.text)?;
        if members.values().all(|value| is_record(value)) {
            // Each member is a row, and its name goes into the column `key`.
            for (key, record) in members {
                let column = self.columns.insert_full("key".into()).0;
                self.count += 1;
                self.grid.push(self.count, column, RawCell::text(&key))?;
                self.add_fields(record)?;
            }
        } else if members.values().all(|value| is_number(value)) {
            self.columns.extend(["name".into(), "number".into()]);
            for (name, number) in members {
                self.count += 1;
                self.grid.push(self.count, 0, RawCell::text(&name))?;
                self.put(1, number)?;
            }
        } else {
            self.add(whole)?;
        }
        Ok(())
    }

    fn add(&mut self, row: &RawValue) -> Result<()> {
        self.count += 1;
        if *self.are_records.get_or_insert(is_record(row)) != is_record(row) {
            return Err(Error::new(format!(
                "it is not a JSON list of records: entry {} is unlike the first",
                self.count
            )));
        }
        if is_record(row) {
            self.add_fields(row)
        } else if is_list(row) {
            let mut column = 0;
            each_item(row, |value| {
                column += 1;
                self.put(column - 1, value)
            })
        } else {
            self.put(0, row)
        }
    }

    fn add_fields(&mut self, record: &RawValue) -> Result<()> {
        let mut cells = Vec::new();
        self.gather_fields(record, "", DEEPEST, &mut cells)?;
        cells.sort_unstable_by_key(|(column, _)| *column);
        if let Some(pair) = cells.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            let name = text::quoted(&self.columns[pair[0].0]);
            return Err(Error::new(format!(
                "record {} has {name} both as a field and inside another",
                self.count
            ))
            .help("rename one of them"));
        }
        for (column, value) in cells {
            self.put(column, value)?;
        }
        Ok(())
    }

    /// Collects a record's fields with their columns. The fields of an inner record become columns
    /// such as `car.make`.
    fn gather_fields<'a>(
        &mut self,
        record: &'a RawValue,
        path: &str,
        depth: usize,
        cells: &mut Vec<(usize, &'a RawValue)>,
    ) -> Result<()> {
        for (name, value) in members(record, self.text)? {
            let name = if path.is_empty() { name } else { format!("{path}.{name}") };
            if is_record(value) && depth > 0 {
                self.gather_fields(value, &name, depth - 1, cells)?;
            } else {
                cells.push((self.columns.insert_full(name).0, value));
            }
            if self.columns.len() > limits::COLUMNS + limits::ADDED_COLUMNS {
                return Err(grid::too_wide("it"));
            }
        }
        Ok(())
    }

    fn put(&mut self, column: usize, value: &RawValue) -> Result<()> {
        let spelling = value.get();
        let written: String;
        let entry = if spelling == "null" {
            return Ok(());
        } else if spelling.starts_with('"') {
            written = parse_part(spelling, self.text)?;
            RawCell::spaced(CellKind::Text, &written)
        } else if !is_number(value) {
            RawCell::text(spelling)
        } else if !spelling.contains(['e', 'E']) {
            RawCell::new(CellKind::Number, spelling)
        } else if let Some(number) =
            numbers::read(spelling).and_then(|it| it.with(DecimalMark::Point))
        {
            written = number.to_string();
            RawCell { stored: spelling, ..RawCell::new(CellKind::Number, &written) }
        } else {
            RawCell::text(spelling)
        };
        self.grid.push(self.count, column, entry)
    }

    fn finish(self) -> Result<Grid> {
        let names = Vec::from_iter(self.columns.iter().map(|name| name.trim().to_owned()));
        Ok(Grid {
            names: names.iter().any(|name| !name.is_empty()).then_some(names),
            ..self.grid.finish()?
        })
    }
}

/// Finds the list of rows inside a record such as `{"updated": "today", "vehicles": […]}`.
fn wrapped_list<'a>(
    whole: &'a RawValue,
    wanted: Option<&str>,
    text: &str,
) -> Result<Option<&'a RawValue>> {
    let mut lists = Vec::new();
    gather_lists(whole, DEEPEST, &mut lists, text)?;
    let first_mark = |list: &RawValue| list.get()[1..].trim_start().chars().next();
    if let Some(wanted) = wanted {
        if let Some((_, list)) = lists.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted)) {
            return Ok(Some(list));
        }
    } else if lists.iter().any(|(_, list)| first_mark(list) == Some('{')) {
        lists.retain(|(_, list)| first_mark(list) == Some('{'));
    } else if members(whole, text)?.len() > 1 {
        // A list of plain values beside other fields is just a field of one record. But an empty
        // list is taken for a table with no rows.
        let empty = lists.iter().find(|(_, list)| first_mark(list) == Some(']'));
        return Ok(empty.map(|(_, list)| *list));
    }
    let problem = match (&lists[..], wanted) {
        ([], _) => return Ok(None),
        ([(_, list)], None) => return Ok(Some(list)),
        (_, None) => format!("it has {} lists", lists.len()),
        (_, Some(wanted)) => format!("it has no list {}", text::quoted(wanted)),
    };
    let names: Vec<_> = lists.iter().map(|(name, _)| name).collect();
    Err(super::choose_sheet(problem, &names))
}

fn gather_lists<'a>(
    record: &'a RawValue,
    depth: usize,
    lists: &mut Vec<(String, &'a RawValue)>,
    text: &str,
) -> Result<()> {
    for (name, value) in members(record, text)? {
        if is_list(value) {
            lists.push((name, value));
        } else if is_record(value) && depth > 1 {
            gather_lists(value, depth - 1, lists, text)?;
        }
    }
    Ok(())
}

/// Calls `take` with each item of a list, without holding all the items at once.
pub(super) fn each_item<'a>(
    list: &'a RawValue,
    take: impl FnMut(&'a RawValue) -> Result<()>,
) -> Result<()> {
    struct Items<'f, F> {
        take: F,
        failure: &'f mut Option<Error>,
    }

    impl<'a, F: FnMut(&'a RawValue) -> Result<()>> Visitor<'a> for Items<'_, F> {
        type Value = ();

        fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
            formatter.write_str("a list")
        }

        fn visit_seq<A: SeqAccess<'a>>(mut self, mut items: A) -> Result<(), A::Error> {
            while let Some(item) = items.next_element()? {
                if let Err(error) = (self.take)(item) {
                    *self.failure = Some(error);
                    return Err(A::Error::custom("stopped"));
                }
            }
            Ok(())
        }
    }

    let mut failure = None;
    let outcome =
        Deserializer::from_str(list.get()).deserialize_seq(Items { take, failure: &mut failure });
    outcome.map_err(|error| failure.unwrap_or_else(|| malformed(error)))
}

pub(super) fn members<'a>(record: &'a RawValue, text: &str) -> Result<Members<'a>> {
    parse_part(record.get(), text)
}

/// Parses `part`, which is a slice of `text`. An error names its line and column in `text`.
///
/// The first parse of a text does not decode escapes, so a lone surrogate is only found here.
pub(super) fn parse_part<'a, T: Deserialize<'a>>(part: &'a str, text: &str) -> Result<T> {
    serde_json::from_str(part).map_err(|error| {
        let before = &text[..part.as_ptr().addr() - text.as_ptr().addr()];
        let (line, column) = (error.line(), error.column());
        let words = error.to_string().replace(&format!(" at line {line} column {column}"), "");
        let indent = if line > 1 { 0 } else { before.rsplit('\n').next().map_or(0, str::len) };
        let (line, column) = (line + before.matches('\n').count(), column + indent);
        malformed(serde_json::Error::custom(format!("{words} at line {line} column {column}")))
    })
}

fn is_record(value: &RawValue) -> bool {
    value.get().starts_with('{')
}

fn is_list(value: &RawValue) -> bool {
    value.get().starts_with('[')
}

fn is_number(value: &RawValue) -> bool {
    value.get().starts_with(|c: char| c == '-' || c.is_ascii_digit())
}

pub(super) fn malformed(error: serde_json::Error) -> Error {
    let help =
        if error.is_eof() { "the file is cut short; get it again" } else { "correct it there" };
    Error::new(format!("it is not valid JSON: {error}")).help(help)
}
