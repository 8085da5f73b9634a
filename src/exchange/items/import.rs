//! Reading an inventory file: a list of names, or rows of a name and a count.

use super::lines::{self, ItemLine, LineStyle};
use crate::domain::inventory::{Count, InventoryError, ItemKey, ItemName};
use crate::error::{Error, Result};
use crate::exchange::Occurrences;
use crate::files::numbers::{self, Number, NumberError};
use crate::files::{Figure, Row, Table, TableCell, Tick, plain_header};
use crate::{limits, text};
use indexmap::IndexMap;

const NAME_HEADERS: [&str; 7] =
    ["item", "itemname", "name", "items", "loot", "product", "description"];
pub const COUNT_HEADERS: [&str; 7] =
    ["count", "qty", "quantity", "amount", "itemcount", "number", "n"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum ListShape {
    Names,
    Counts { name: usize, count: usize },
}

/// The items of a file, merged by name.
#[derive(Default)]
pub struct ItemCounts {
    pub items: IndexMap<ItemKey, (ItemName, Count), foldhash::fast::RandomState>,
    pub total: i64,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

impl ItemCounts {
    fn add(&mut self, name: &str, count: i64) -> Result<(), InventoryError> {
        let name: ItemName = name.parse()?;
        self.total = self.total.checked_add(count).ok_or(InventoryError::Overflow)?;
        let (_, sum) = self.items.entry(name.key().clone()).or_insert((name, Count::new(0)?));
        *sum = Count::new(sum.get() + count)?;
        Ok(())
    }
}

pub fn looks_like_count(cell: &str) -> bool {
    cell.contains(|c: char| c.is_ascii_digit())
        && cell.chars().all(|c| "0123456789+-.,' \u{a0}".contains(c))
}

pub fn is_among(headers: &[&str], cell: &str) -> bool {
    cell.len() < 20 && headers.contains(&plain_header(cell).as_str())
}

/// The shape of the file, and the line of its header if it has one.
fn shape(table: &Table) -> Result<(ListShape, Option<usize>)> {
    let mut rows = table.rows();
    let Some(first) = rows.next() else { return Ok((ListShape::Names, None)) };
    let first_line = first.line;
    let first_width = first.filled().count();
    let has_header = first.filled().next().is_some_and(|cell| is_among(&NAME_HEADERS[..3], cell));
    // One line in quotes is how an export says "these are names, whatever they look like".
    let starts_quoted = first.starts_quoted;
    let is_one_row = rows.next().is_none();
    if starts_quoted && is_one_row {
        return Ok((ListShape::Names, None));
    }
    let mut rows = table.rows();
    let mut above = 0;
    while let Some(row) = rows.next() {
        let column = |headers: &[&str]| {
            row.cells().take(limits::COLUMNS).position(|cell| is_among(headers, cell))
        };
        if let Some((name, count)) = column(&NAME_HEADERS).zip(column(&COUNT_HEADERS)) {
            return Ok((ListShape::Counts { name, count }, Some(row.line)));
        }
        if has_header && first_width > 1 && !is_one_row {
            return Err(Error::new(format!(
                "line {first_line} is a header, but names no column of counts"
            ))
            .help("call that column `count`; or use --names if every cell is a name"));
        }
        let is_count = |&column: &usize| {
            matches!(row.cell(column), TableCell::Number(_)) || looks_like_count(row.get(column))
        };
        if let Some(count) = (0..row.width()).find(is_count) {
            // One cell with an empty line below it is a title.
            let title =
                (above == 1 && first_width == 1 && row.line > first_line + 1).then(|| row.line - 1);
            let name = (0..row.width()).find(|at| !row.get(*at).is_empty() && !is_count(at));
            return match name.filter(|_| row.filled().count() == 2) {
                Some(name) => Ok((ListShape::Counts { name, count }, title)),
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
    Ok((ListShape::Names, (has_header && !is_one_row).then_some(first_line)))
}

pub fn read(table: &Table, only_names: bool, tick: Tick) -> Result<ItemCounts> {
    let mut counter = Counter::default();
    counter.counts.notes.extend(table.note.clone());
    let style = if only_names { LineStyle::Other } else { lines::style(table) };
    match style {
        LineStyle::Printed | LineStyle::Typed => counter.read_lines(table, style, tick)?,
        LineStyle::Doubtful(_) | LineStyle::Other => {
            let (shape, header) = if only_names { (ListShape::Names, None) } else { shape(table)? };
            counter.read_rows(table, shape, header, tick)?;
            if let (LineStyle::Doubtful(line), ListShape::Names) = (style, shape) {
                counter.counts.warnings.push(format!(
                    "line {line}: the number was taken as part of the name; for counts, write \
                     every line like `12 arrow` or `arrow: 12`"
                ));
            }
        }
    }
    if counter.counts.items.is_empty() {
        let is_blank = table.rows().next().is_none();
        let warning = if is_blank { "the file is empty" } else { "the file lists no items" };
        counter.counts.warnings.push(warning.into());
    }
    counter.finish()
}

/// How many rows are read between two ticks.
const STRIDE: usize = 4096;

#[derive(Default)]
struct Counter {
    counts: ItemCounts,
    bad: Occurrences,
    /// A row labelled as a total is an item unless it turns out to be the last.
    total_row: Option<TotalRow>,
}

struct TotalRow {
    line: usize,
    label: String,
    count: i64,
}

impl Counter {
    fn read_lines(&mut self, table: &Table, style: LineStyle, tick: Tick) -> Result<()> {
        let lines = table.likely_rows();
        let mut outcome = Ok(());
        lines::each_item(table, style, |ItemLine { number, name, count }| {
            self.take(number, |counter| {
                counter.add(number, name, count.map_or(Ok(1), read_count)?)
            });
            if number % STRIDE == 0 {
                outcome = tick(number.min(lines) as u64, lines as u64);
            }
            outcome.is_ok()
        });
        if style == LineStyle::Typed {
            let note = "read as a list with counts; to take each line as a name, use --names";
            self.counts.notes.push(note.into());
        }
        outcome
    }

    fn read_rows(
        &mut self,
        table: &Table,
        shape: ListShape,
        header: Option<usize>,
        tick: Tick,
    ) -> Result<()> {
        let mut rows = table.rows();
        let mut width = 2;
        let mut seen = 0;
        while let Some(row) = rows.next() {
            seen += 1;
            if seen % STRIDE == 0 {
                tick(row.offset as u64, table.extent() as u64)?;
            }
            if header.is_none_or(|header| row.line > header) {
                self.take(row.line, |counter| counter.add_row(&row, shape, width));
                continue;
            }
            width = row.filled().count().max(2);
            let notes = &mut self.counts.notes;
            if Some(row.line) != header || shape == ListShape::Names {
                let cell = text::quoted(row.filled().next().unwrap_or_default());
                notes.push(format!("line {}: skipped the heading {cell}", row.line));
            } else if width > 2 {
                notes.push("columns other than the name and the count were left out".into());
            }
        }
        Ok(())
    }

    /// Lets `add` add a line's items, and notes if it cannot.
    fn take(&mut self, line: usize, add: impl FnOnce(&mut Self) -> Result<()>) {
        let above =
            self.total_row.take().map_or(Ok(()), |row| self.counts.add(&row.label, row.count));
        if let Err(error) = above.map_err(Error::from).and_then(|()| add(self)) {
            self.bad.add(|| format!("line {line}: {}", error.message));
        }
    }

    fn add_row(&mut self, row: &Row, shape: ListShape, width: usize) -> Result<()> {
        let name_in = |column| match row.cell(column) {
            TableCell::Error(name) => Err(Error::new(format!("it has a failed formula, {name}"))),
            cell => Ok(cell.shown()),
        };
        match shape {
            ListShape::Names => {
                for column in 0..row.width() {
                    match name_in(column)? {
                        "" => {}
                        name => self.counts.add(name, 1)?,
                    }
                }
                Ok(())
            }
            ListShape::Counts { .. } if row.filled().count() > width => {
                Err(Error::new("it has too many cells"))
            }
            ListShape::Counts { name, count } => {
                let count = match row.cell(count) {
                    TableCell::Number(figure) => {
                        let number = Number::of_figure(Figure { unit: "", ..figure });
                        whole_count(figure.value, number)?
                    }
                    other => read_count(other.shown())?,
                };
                self.add(row.line, name_in(name)?, count)
            }
        }
    }

    fn add(&mut self, line: usize, name: &str, count: i64) -> Result<()> {
        if Row::is_total_label(name) {
            self.total_row = Some(TotalRow { line, label: name.into(), count });
        } else {
            self.counts.add(name, count)?;
        }
        Ok(())
    }

    fn finish(self) -> Result<ItemCounts> {
        let Self { mut counts, mut bad, total_row } = self;
        match total_row {
            Some(TotalRow { line, count, .. }) if count == counts.total => {
                counts.notes.push(format!("line {line}: skipped the totals row"))
            }
            Some(TotalRow { line, count, .. }) if bad.count == 0 => bad.add(|| {
                let sum = counts.total;
                format!("line {line}: the totals row says {count}, but the rows add up to {sum}")
            }),
            _ => {}
        }
        if bad.count == 0 {
            return Ok(counts);
        }
        Err(Error::new(format!("{}:{}", text::counted(bad.count, "bad row"), bad.list(50))).help(
            "correct the file (a header must read like `item,count`); or use --names if every \
             cell is a name",
        ))
    }
}

fn read_count(cell: &str) -> Result<i64> {
    if cell.is_empty() {
        return Err(Error::new("it has no count"));
    }
    whole_count(cell, numbers::read(cell, None))
}

fn whole_count(cell: &str, number: Result<Number, NumberError>) -> Result<i64> {
    let problem = |problem: &dyn std::fmt::Display| {
        Error::new(format!("the count {} {problem}", text::quoted(cell)))
    };
    let number = number.map_err(|error| match error {
        NumberError::Ambiguous => problem(&"is ambiguous; write it without the point"),
        other => problem(&other),
    })?;
    number
        .integer()
        .filter(|_| number.unit.is_empty())
        .ok_or_else(|| problem(&"is not a whole number that fits in 64 bits"))
}
