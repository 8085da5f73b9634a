//! Reading an inventory: a list of names, lines such as `12 arrow`, or rows of a name and a count.

mod counter;
mod lines;
mod shape;

pub use counter::ItemCounts;
pub use shape::{is_count_header, looks_like_count};

use crate::error::{Error, Result};
use crate::formats::{Cell, CellKind, ReadOptions, Source, Table, Tick};
use crate::lang::value::inference::Evidence;
use crate::text;
use crate::text::numbers::Mark;
use counter::{Counter, read_count};
use lines::{ItemLine, LineStyle};
use shape::Shape;

/// How many rows are read between two ticks.
const STRIDE: usize = 4096;

pub fn read(
    source: Source,
    options: &ReadOptions,
    only_names: bool,
    tick: Tick,
) -> Result<ItemCounts> {
    let is_blank = source.rows().next().is_none();
    let is_open = !only_names && options.columns.is_none();
    let style = if is_open { lines::style(&source) } else { LineStyle::Other };
    let mut counter = Counter::default();
    match style {
        LineStyle::Printed | LineStyle::Typed => read_lines(&source, style, &mut counter, tick)?,
        LineStyle::Ambiguous(line) => {
            let problem = "the number may be a count or part of the name";
            return Err(Error::new(format!("{}: {problem}", source.place(line)))
                .help("write counts like `12 arrow` or `arrow: 12`; or use --names"));
        }
        _ if only_names => read_names(&source, None, &mut counter, tick)?,
        _ if !is_open => read_table(source, options, &mut counter, tick)?,
        _ => match shape::of(&source)? {
            Shape::Headed => read_table(source, options, &mut counter, tick)?,
            Shape::Pairs(columns) => {
                let options = ReadOptions { columns: Some(columns), ..options.clone() };
                read_table(source, &options, &mut counter, tick)?;
            }
            Shape::Names { heading } => {
                read_names(&source, heading, &mut counter, tick)?;
                if let LineStyle::Doubtful(line) = style {
                    counter.counts.warnings.push(format!(
                        "{}: the number was taken as part of the name; for counts, write \
                         every line like `12 arrow` or `arrow: 12`",
                        source.place(line)
                    ));
                }
            }
        },
    }
    if counter.counts.items.is_empty() {
        let warning = if is_blank { "the file is empty" } else { "the file lists no items" };
        counter.counts.warnings.push(warning.into());
    }
    counter.finish()
}

fn read_lines(source: &Source, style: LineStyle, counter: &mut Counter, tick: Tick) -> Result<()> {
    counter.counts.notes.extend(source.note.clone());
    let mut outcome = Ok(());
    lines::each_item(source, style, |ItemLine { number, name, count }| {
        let count = count.map_or(Ok(1), |count| read_count(count, None));
        counter.add_line(source.place(number), name, count);
        if number % STRIDE == 0 {
            outcome = tick(0, 0);
        }
        outcome.is_ok()
    });
    if style == LineStyle::Typed {
        let note = "read as a list with counts; to take each line as a name, use --names";
        counter.counts.notes.push(note.into());
    }
    outcome
}

fn read_names(
    source: &Source,
    heading: Option<usize>,
    counter: &mut Counter,
    tick: Tick,
) -> Result<()> {
    counter.counts.notes.extend(source.note.clone());
    let mut rows = source.rows();
    while let Some(row) = rows.next() {
        let place = source.place(row.number);
        if row.number % STRIDE == 0 {
            tick(0, 0)?;
        }
        if Some(row.number) == heading && row.number > 0 {
            let cell = text::quoted(row.filled().next().unwrap_or_default());
            counter.counts.notes.push(format!("{place}: skipped the heading {cell}"));
        } else if row.number > 0 {
            let cells = (0..row.width()).map(|column| row.cell(column));
            for cell in cells.filter(|cell| !cell.trimmed().is_empty()) {
                counter.add(place, name_in(cell).map(|name| (name, 1)));
            }
        }
    }
    Ok(())
}

fn read_table(
    source: Source,
    options: &ReadOptions,
    counter: &mut Counter,
    tick: Tick,
) -> Result<()> {
    let is_known = |name: &str| shape::is_name_header(name) || is_count_header(name);
    let table = Table::read(source, options, &is_known, tick)?;
    let (name, count) =
        shape::columns(table.names.iter().map(String::as_str)).ok_or_else(|| {
            Error::new("it has no columns for an item and a count")
                .help("name them as in --columns item,count")
        })?;
    let evidence = table.evidence(&Vec::from_iter(0..table.names.len()));
    let mark = evidence[count].mark(options.conventions, Evidence::conventions(&evidence));
    let is_given = options.conventions.decimal.is_some();
    // Without a header, a further cell may be the rest of a name or a count that lacks its quotes.
    let is_headless = table.header.is_none()
        && options
            .columns
            .as_ref()
            .is_some_and(|it| it.iter().filter(|name| !name.is_empty()).count() == 2);
    let mut rows = table.rows().peekable();
    while let Some(row) = rows.next() {
        let cell = row.cell(count);
        let count = match cell.kind {
            _ if (row.is_misfit() && !row.is_short())
                || (is_headless && row.filled().any(|(at, _)| at != name && at != count)) =>
            {
                Err(Error::new("it has too many cells"))
            }
            CellKind::Blank => Ok(1),
            CellKind::Number => read_count(cell.value, Some(Mark::Point)),
            _ => read_count(cell.trimmed(), mark.filter(|&mark| is_given || mark == Mark::Comma)),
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

fn name_in(cell: Cell<'_>) -> Result<&str> {
    match cell.kind {
        CellKind::Failure => Err(Error::new(format!("it has a failed formula, {}", cell.shown))),
        _ => Ok(cell.trimmed()),
    }
}
