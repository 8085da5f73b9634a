//! Reads an inventory: a list of names, lines such as `12 arrow`, or rows of a name and a count.
//!
//! `lines` recognises lists that were typed or printed, `shape` decides how to read the other
//! files, `cells` looks for counts inside the cells of a list, and `counter` adds up the items.
//!
//! These must stay true:
//!
//! - Reading changes no state. It returns the counts, and the caller adds them to the inventory.
//! - A count is a whole number that is not negative, and the counts add up to `ItemCounts::total`.
//! - A bad row fails the whole import, unless `--skip-bad` is given.

mod cells;
mod counter;
mod lines;
mod shape;

pub use cells::hides_name;
pub use counter::ItemCounts;
pub use shape::{is_count_header, looks_like_count};

use crate::error::{Error, Result};
use crate::formats::table::{Expectation, RawRows};
use crate::formats::{CellKind, RawCell, RawTable, ReadOptions, RowPlace, TableSource, Tick};
use crate::lang::value::Evidence;
use crate::text;
use crate::text::numbers::DecimalMark;
use cells::CellMeaning;
use counter::{Counter, read_count};
use lines::{ItemLine, LineStyle};
use shape::ListShape;

/// How many rows are read between two reports of progress.
const STRIDE: usize = 4096;

const READ_WITH_COUNTS: &str =
    "read as a list with counts; to take each line as a name, use --names";

pub const EXPECTATION: Expectation = Expectation {
    is_known: &|name| shape::is_name_header(name) || is_count_header(name),
    may_be_list: true,
};

#[derive(Default)]
pub struct ItemOptions {
    pub reading: ReadOptions,
    /// Whether every cell is a name, even a number.
    pub only_names: bool,
    pub skips_bad: bool,
}

pub fn read(mut source: TableSource, options: &ItemOptions, tick: Tick) -> Result<ItemCounts> {
    let ItemOptions { reading, only_names, skips_bad } = options;
    let listing = RawRows::read(&mut source, reading, EXPECTATION)?;
    let is_blank = listing.rows().next().is_none();
    let is_described = reading.columns.is_some() || reading.header.flatten().is_some();
    let style = if *only_names || is_described { LineStyle::Other } else { lines::style(&listing) };
    let mut counter = Counter::default();
    match style {
        LineStyle::Printed | LineStyle::Typed => read_lines(&listing, style, &mut counter, tick)?,
        LineStyle::Ambiguous(line) => {
            let problem = "the number may be a count or part of the name";
            return Err(Error::new(format!("{}: {problem}", source.place(line)))
                .help("write counts like `12 arrow` or `arrow: 12`; or use --names"));
        }
        _ if *only_names => read_cells(
            &listing,
            reading.header.flatten().map(|lines| lines.last),
            CellMeaning::Literal,
            &mut counter,
            tick,
        )?,
        _ if is_described => read_table(source, reading, &mut counter, tick)?,
        _ => match shape::of(&listing, reading)? {
            ListShape::Headed => read_table(source, reading, &mut counter, tick)?,
            ListShape::Pairs(columns) => {
                read_table(
                    source,
                    &ReadOptions { columns: Some(columns), ..reading.clone() },
                    &mut counter,
                    tick,
                )?;
            }
            ListShape::Names { heading } => {
                let cells = cells::judge(&listing, heading, &mut counter.counts.warnings)?;
                read_cells(&listing, heading, cells, &mut counter, tick)?;
            }
        },
    }
    if counter.counts.items.is_empty() {
        let warning = if is_blank { "the file is empty" } else { "the file lists no items" };
        counter.counts.warnings.push(warning.into());
    }
    counter.finish(*skips_bad)
}

fn read_lines(source: &RawRows, style: LineStyle, counter: &mut Counter, tick: Tick) -> Result<()> {
    counter.counts.notes.extend(source.note.clone());
    let mut outcome = Ok(());
    let headings = if style == LineStyle::Typed { lines::headings(source) } else { Vec::new() };
    lines::each_item(source, style, |line| {
        let ItemLine { number, name, count, .. } = line;
        let is_heading = count.is_none() && lines::is_heading(name);
        if is_heading || headings.binary_search(&number).is_ok() {
            counter
                .counts
                .notes
                .push(format!("line {number}: skipped the heading {}", text::quoted(name)));
            return true;
        }
        let count = line.quantity();
        counter.add_line(
            RowPlace { number, noun: source.rows().next().map_or("line", |row| row.place().noun) },
            name,
            count,
        );
        if number % STRIDE == 0 {
            outcome = tick(0, 0);
        }
        outcome.is_ok()
    });
    if style == LineStyle::Typed {
        counter.counts.notes.push(READ_WITH_COUNTS.into());
    }
    outcome
}

/// Reads a list in which each cell is one entry. The lines up to `heading` are skipped.
fn read_cells(
    source: &RawRows,
    heading: Option<usize>,
    meaning: CellMeaning,
    counter: &mut Counter,
    tick: Tick,
) -> Result<()> {
    counter.counts.notes.extend(source.note.clone());
    for row in source.rows() {
        let place = row.place();
        if row.number() % STRIDE == 0 {
            tick(0, 0)?;
        }
        if heading.is_some_and(|line| row.number() <= line)
            || (meaning != CellMeaning::Literal && cells::is_heading(row))
        {
            let cell = text::quoted(row.filled().next().unwrap_or_default().1);
            counter.counts.notes.push(format!("{place}: skipped the heading {cell}"));
            continue;
        }
        for cell in row.cells().filter(|cell| !cell.trimmed().is_empty()) {
            let item = name_in(cell).and_then(|text| match meaning {
                CellMeaning::Counted => {
                    let line = lines::split(place.number, text);
                    Ok((line.name, line.quantity()?))
                }
                CellMeaning::Literal | CellMeaning::Name => Ok((text, 1)),
            });
            counter.add(place, item);
        }
    }
    if meaning == CellMeaning::Counted {
        counter.counts.notes.push(READ_WITH_COUNTS.into());
    }
    Ok(())
}

fn read_table(
    source: TableSource,
    options: &ReadOptions,
    counter: &mut Counter,
    tick: Tick,
) -> Result<()> {
    let table = RawTable::read(source, options, EXPECTATION, tick)?;
    let (name, count) =
        shape::columns(table.names.iter().map(String::as_str)).ok_or_else(|| {
            Error::new("it has no columns for an item and a count")
                .help("name them as in --columns item,count")
        })?;
    let evidence = table.evidence(&Vec::from_iter(0..table.names.len()));
    let mark = evidence[count].mark(options.conventions, Evidence::conventions(&evidence));
    let is_given = options.conventions.decimal.is_some();
    // Without a header, an extra cell may be the rest of an unquoted name or count that contains
    // the separator.
    let is_headless = table.header.is_none()
        && options
            .columns
            .as_ref()
            .is_some_and(|it| it.iter().filter(|name| !name.is_empty()).count() == 2);
    let mut rows = table.rows().peekable();
    while let Some(row) = rows.next() {
        let cell = row.cell(count);
        let count = match cell.kind {
            _ if (row.is_misfit() && row.width() > table.names.len())
                || (is_headless && row.filled().any(|(at, _)| at != name && at != count)) =>
            {
                Err(Error::new("it has too many cells"))
            }
            // A row with only a name is allowed. Any other short row may have had its count cut off
            // or shifted.
            _ if row.is_misfit() && row.width() > 1 => {
                Err(Error::new(format!("it {}", row.misfit(table.names.len()))))
            }
            CellKind::Blank if table.has_totals => {
                Err(Error::new("it has no count, and the totals row does not include it"))
            }
            CellKind::Blank => Ok(1),
            CellKind::Number => read_count(cell.value, Some(DecimalMark::Point)),
            _ => read_count(
                cell.trimmed(),
                mark.filter(|&mark| is_given || mark == DecimalMark::Comma),
            ),
        };
        match name_in(row.cell(name)) {
            Ok(name)
                if row.is_false_total()
                    && rows.peek().is_none()
                    && count.is_ok()
                    && table.size() > 1 =>
            {
                counter.add_line(row.place(), name, count);
            }
            name => counter.add(row.place(), name.and_then(|name| Ok((name, count?)))),
        }
    }
    let counts = &mut counter.counts;
    if table.rows().any(|row| row.filled().any(|(at, _)| at != name && at != count)) {
        counts.notes.push("columns other than the name and the count were left out".into());
    }
    counts.notes.extend(table.notes.iter().cloned());
    counts.warnings.extend(table.warnings.iter().cloned());
    Ok(())
}

fn name_in(cell: RawCell<'_>) -> Result<&str> {
    match cell.kind {
        CellKind::Failure => Err(Error::new(format!("it has a failed formula, {}", cell.shown))),
        _ => Ok(cell.trimmed()),
    }
}
