//! Inventory files: a list of names, or rows of a name and a count.

use super::Findings;
use crate::error::{Error, Result};
use crate::files::write::guard;
use crate::files::{Row, Table, Tick, numbers, plain_header};
use crate::inventory::{Count, Inventory, InventoryError, ItemKey, ItemName};
use crate::{limits, text};
use indexmap::IndexMap;

const NAME_HEADERS: [&str; 7] =
    ["item", "itemname", "name", "items", "loot", "product", "description"];
const COUNT_HEADERS: [&str; 7] = ["count", "qty", "quantity", "amount", "itemcount", "number", "n"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    Names,
    Counts { name: usize, count: usize },
}

/// The items of a file, merged by name.
#[derive(Default)]
pub struct Tally {
    pub items: IndexMap<ItemKey, (ItemName, Count), foldhash::fast::RandomState>,
    pub total: i64,
    pub notes: Vec<String>,
}

impl Tally {
    fn add(&mut self, name: &str, count: i64) -> Result<(), InventoryError> {
        let name: ItemName = name.parse()?;
        self.total = self.total.checked_add(count).ok_or(InventoryError::Overflow)?;
        let (_, sum) = self.items.entry(name.key().clone()).or_insert((name, Count::new(0)?));
        *sum = Count::new(sum.get() + count)?;
        Ok(())
    }
}

fn looks_like_count(cell: &str) -> bool {
    cell.contains(|c: char| c.is_ascii_digit())
        && cell.chars().all(|c| "0123456789+-.,' \u{a0}".contains(c))
}

fn is_among(headers: &[&str], cell: &str) -> bool {
    cell.len() < 20 && headers.contains(&plain_header(cell).as_str())
}

/// The shape of the file, and the line of its header if it has one.
fn shape(table: &Table) -> Result<(Shape, Option<usize>)> {
    let mut rows = table.rows();
    let Some(first) = rows.next() else { return Ok((Shape::Names, None)) };
    let (first_line, first_width) = (first.line, first.filled().count());
    let has_header = first.filled().next().is_some_and(|cell| is_among(&NAME_HEADERS[..3], cell));
    // One line in quotes is how an export says "these are names, whatever they look like".
    let starts_quoted = first.starts_quoted;
    let is_one_row = rows.next().is_none();
    if starts_quoted && is_one_row {
        return Ok((Shape::Names, None));
    }
    let (mut rows, mut above) = (table.rows(), 0);
    while let Some(row) = rows.next() {
        let column = |headers: &[&str]| {
            row.cells().take(limits::COLUMNS).position(|cell| is_among(headers, cell))
        };
        if let Some((name, count)) = column(&NAME_HEADERS).zip(column(&COUNT_HEADERS)) {
            return Ok((Shape::Counts { name, count }, Some(row.line)));
        }
        if has_header && first_width > 1 && !is_one_row {
            return Err(Error::new(format!(
                "line {first_line} is a header, but names no column of counts"
            ))
            .help("call that column `count`; or use --names if every cell is a name"));
        }
        if let Some(count) = row.cells().position(looks_like_count) {
            // One cell with an empty line below it is a title.
            let title =
                (above == 1 && first_width == 1 && row.line > first_line + 1).then(|| row.line - 1);
            let name = row.cells().position(|cell| !cell.is_empty() && !looks_like_count(cell));
            return match name.filter(|_| row.filled().count() == 2) {
                Some(name) => Ok((Shape::Counts { name, count }, title)),
                None => Err(Error::new(format!(
                    "line {}: {} may be a name or a count",
                    row.line,
                    text::quoted(row.get(count))
                ))
                .help(
                    "give the file the header `item,count`; or use --names if every cell is a name",
                )),
            };
        }
        above += 1;
    }
    Ok((Shape::Names, (has_header && !is_one_row).then_some(first_line)))
}

pub fn read(table: &Table, only_names: bool, tick: Tick) -> Result<Tally> {
    let (shape, header) = if only_names { (Shape::Names, None) } else { shape(table)? };
    let (mut tally, mut bad, mut rows) = (Tally::default(), Findings::default(), table.rows());
    tally.notes.extend(table.note.clone());
    // A row labelled as a total is an item unless it turns out to be the last.
    let mut total_row: Option<(usize, String, i64)> = None;
    let (mut width, mut seen) = (2, 0u64);
    while let Some(row) = rows.next() {
        seen += 1;
        if seen % 4096 == 0 {
            tick(row.offset as u64, table.bytes() as u64)?;
        }
        if header.is_some_and(|header| row.line <= header) {
            width = row.filled().count().max(2);
            if Some(row.line) != header || shape == Shape::Names {
                let cell = text::quoted(row.filled().next().unwrap_or_default());
                tally.notes.push(format!("line {}: skipped the heading {cell}", row.line));
            } else if width > 2 {
                tally.notes.push("columns other than the name and the count were left out".into());
            }
            continue;
        }
        if let Some((_, name, count)) = total_row.take() {
            tally.add(&name, count)?;
        }
        let outcome = match shape {
            Shape::Names => {
                row.filled().try_for_each(|name| tally.add(name, 1)).map_err(Error::from)
            }
            Shape::Counts { .. } if row.filled().count() > width => {
                Err(Error::new("it has too many cells"))
            }
            Shape::Counts { name, count } => read_count(row.get(count)).and_then(|count| {
                match Row::is_total_label(row.get(name)) {
                    true => total_row = Some((row.line, row.get(name).into(), count)),
                    false => tally.add(row.get(name), count)?,
                }
                Ok(())
            }),
        };
        outcome.unwrap_or_else(|error| bad.add(|| format!("line {}: {}", row.line, error.message)));
    }
    match total_row {
        Some((line, _, total)) if total == tally.total => {
            tally.notes.push(format!("line {line}: skipped the totals row"))
        }
        Some((line, _, total)) if bad.count == 0 => {
            bad.add(|| {
                format!(
                    "line {line}: the totals row says {total}, but the rows add up to {}",
                    tally.total
                )
            });
        }
        _ => {}
    }
    if bad.count > 0 {
        return Err(Error::new(format!(
            "{}:{}",
            text::counted(bad.count, "bad row"),
            bad.list(50)
        ))
        .help("correct the file (a header must read like `item,count`); or use --names if every cell is a name"));
    }
    Ok(tally)
}

fn read_count(cell: &str) -> Result<i64> {
    if cell.is_empty() {
        return Err(Error::new("it has no count"));
    }
    let problem = |problem: &dyn std::fmt::Display| {
        Error::new(format!("the count {} {problem}", text::quoted(cell)))
    };
    let number = numbers::read(cell, None).map_err(|error| match error {
        numbers::NumberError::Ambiguous => problem(&"is ambiguous; write it without the point"),
        other => problem(&other),
    })?;
    number
        .integer()
        .filter(|_| number.unit.is_empty())
        .ok_or_else(|| problem(&"is not a whole number that fits in 64 bits"))
}

/// Rows of a name and a count. If the last could pass for a totals row, a real one follows it.
pub fn counted_rows(inventory: &Inventory) -> Result<Vec<(&str, i64)>> {
    let mut rows: Vec<_> =
        inventory.items().into_iter().map(|(_, item)| (item.name.as_str(), item.count)).collect();
    if rows.last().is_some_and(|(name, _)| Row::is_total_label(name)) {
        rows.push(("Total", inventory.total()?));
    }
    Ok(rows)
}

/// One CSV line with each name repeated.
pub fn repeated_names(inventory: &Inventory) -> Result<String> {
    let items = inventory.items();
    let misleads = |name: &str| {
        looks_like_count(name)
            || text::fold(name).starts_with("sep=")
            || is_among(&COUNT_HEADERS, name)
            || name.contains(|c: char| ";|\"\u{feff}".contains(c) || c.is_control())
    };
    let style = match items.iter().any(|(_, item)| misleads(&item.name)) {
        true => csv::QuoteStyle::Always,
        false => csv::QuoteStyle::Necessary,
    };
    let size: u128 =
        items.iter().map(|(_, item)| item.count as u128 * (item.name.len() as u128 + 1)).sum();
    if size > limits::REPEATED_NAMES as u128 {
        let limit = limits::size(limits::REPEATED_NAMES);
        return Err(Error::new(format!(
            "with each name repeated, the file would be larger than {limit}"
        ))
        .help("write a row for each item instead, with `inv export --counts`"));
    }
    let names: Vec<_> =
        items.iter().map(|(_, item)| (guard(&item.name), item.count as usize)).collect();
    let mut writer = csv::WriterBuilder::new().quote_style(style).from_writer(Vec::new());
    if !names.is_empty() {
        writer.write_record(
            names.iter().flat_map(|(name, count)| std::iter::repeat_n(name.as_bytes(), *count)),
        )?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}
