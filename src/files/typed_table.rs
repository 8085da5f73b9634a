//! A table file as a value, with one type for each column.

use super::{Figure, Reading, Row, Table, TableCell, Tick, dates, numbers::Mark};
use crate::error::{Error, Result};
use crate::language::value::{Columns, TableBuilder, Value, number};
use crate::{limits, text};
use ecow::eco_format;

/// How many rows from the top may be titles.
const TOP: usize = 10;

/// What the user said about a table.
#[derive(Default)]
pub struct TableOptions {
    /// The names for a table that has no header.
    pub columns: Option<Vec<String>>,
    pub dates: Option<dates::Order>,
    pub decimal: Option<Mark>,
    pub reading: Reading,
}

impl TableOptions {
    /// Whether any was given that only a table has.
    pub(super) fn describe_table(&self) -> bool {
        self.columns.is_some()
            || self.dates.is_some()
            || self.decimal.is_some()
            || self.reading.separator.is_some()
            || self.reading.sheet.is_some()
    }
}

/// The table, and notes of what had to be assumed.
pub(super) fn read(
    table: &Table,
    options: &TableOptions,
    tick: Tick,
) -> Result<(Value, Vec<String>)> {
    let header = TableHeader::find(table, options)?;
    let mut columns = vec![ColumnGuess::default(); header.names.len()];
    // A column's first cells nearly always show its type. If a later one proves them wrong, the
    // pass goes on only to learn of any others, and the next one knows better.
    loop {
        let mut notes: Vec<_> = table.note.iter().chain(&header.notes).cloned().collect();
        let mut builder = TableBuilder::new(header.names.clone());
        let mut rows = table.rows();
        let mut count = 0_usize;
        let mut has_doubt = false;
        while let Some(row) = rows.next() {
            count += 1;
            if count <= header.rows {
                continue;
            }
            if count.is_multiple_of(4096) {
                tick(row.offset as u64, table.extent() as u64)?;
            }
            header.check_width(&row, table.is_delimited())?;
            if let Some(line) = row.check_for_swallowed_rows()?
                && !has_doubt
            {
                has_doubt = true;
                let line = text::quoted(line);
                notes.push(format!("line {}: a cell holds {line}, which may be a row", row.line));
            }
            for (index, column) in columns.iter_mut().enumerate() {
                column.add(row.cell(index), options, &mut builder);
            }
            builder.end_row()?;
        }
        if !columns.iter().any(|column| column.was_misread) {
            return Ok((builder.finish()?, notes));
        }
        for column in &mut columns {
            column.was_misread = false;
        }
    }
}

struct TableHeader {
    names: Columns,
    /// How many rows stand above the first of the table's own.
    rows: usize,
    notes: Vec<String>,
}

impl TableHeader {
    fn find(table: &Table, options: &TableOptions) -> Result<Self> {
        if let Some(names) = &options.columns {
            let names = Self::distinct(names.iter().map(String::as_str));
            return Ok(Self { names, rows: 0, notes: Vec::new() });
        }
        let notes = Self::titles(table);
        let mut rows = table.rows();
        for _ in &notes {
            rows.next();
        }
        let Some(row) = rows.next() else {
            return Ok(Self { names: Vec::new().into(), rows: 0, notes });
        };
        if row.width() > limits::COLUMNS + limits::ADDED_COLUMNS {
            return Err(super::too_wide(format_args!("line {}", row.line)));
        }
        let names = Self::distinct(row.cells().take(filled_width(&row)));
        Ok(Self { names, rows: notes.len() + 1, notes })
    }

    /// A note for each lone cell that stands above a row of several.
    fn titles(table: &Table) -> Vec<String> {
        let mut notes = Vec::new();
        let mut rows = table.rows();
        while notes.len() < TOP
            && let Some(row) = rows.next()
        {
            if filled_width(&row) > 2 {
                return notes;
            } else if filled_width(&row) > 1 {
                break;
            }
            notes.push(format!("line {}: skipped, as it stands above the table", row.line));
        }
        Vec::new()
    }

    fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Columns {
        let named = |(number, name): (usize, &str)| match name {
            "" => eco_format!("column_{number}"),
            name => name.into(),
        };
        text::distinct((1..).zip(names).map(named)).into_iter().collect()
    }

    /// A row with more or fewer cells than names has had them shifted, or was cut short.
    #[inline]
    fn check_width(&self, row: &Row, is_delimited: bool) -> Result<()> {
        let wanted = self.names.len();
        let is_short = row.width() < wanted && is_delimited;
        if is_short || (row.width() > wanted && filled_width(row) > wanted) {
            let cells = text::counted(row.width(), "cell");
            let problem = format!("line {} has {cells}, but the header has {wanted}", row.line);
            return Err(Error::new(problem).help(
                "give each column a name and each row a cell for it, with quotes around one that \
                 holds the separator",
            ));
        }
        Ok(())
    }
}

fn filled_width(row: &Row) -> usize {
    (0..row.width()).rfind(|&column| !row.get(column).is_empty()).map_or(0, |last| last + 1)
}

/// Tried in this order.
#[derive(Clone, Copy, Default)]
enum ColumnKind {
    #[default]
    Number,
    Date,
    Text,
}

#[derive(Clone, Default)]
struct ColumnGuess {
    kind: ColumnKind,
    has_values: bool,
    /// Whether a cell has shown that those before it in this pass were given the wrong kind.
    was_misread: bool,
}

impl ColumnGuess {
    #[inline]
    fn add(&mut self, cell: TableCell, options: &TableOptions, table: &mut TableBuilder) {
        if cell.shown().is_empty() {
            return table.add(Value::Nothing);
        }
        loop {
            let (value, next) = match self.kind {
                ColumnKind::Number if options.dates.is_some() => {
                    (as_number(cell, options), ColumnKind::Date)
                }
                ColumnKind::Number => (as_number(cell, options), ColumnKind::Text),
                ColumnKind::Date => (as_date(cell, options), ColumnKind::Text),
                ColumnKind::Text => return table.add_text(cell.shown()),
            };
            if let Some(value) = value {
                self.has_values = true;
                return table.add(value);
            }
            self.was_misread |= self.has_values;
            self.kind = next;
        }
    }
}

#[inline]
fn as_number(cell: TableCell, options: &TableOptions) -> Option<Value> {
    match cell {
        TableCell::Text(text) if options.decimal == Some(Mark::Comma) => {
            number::exact(&text.replace(',', ".")).filter(|_| !text.contains('.'))
        }
        TableCell::Text(text) => number::exact(text),
        // A format's zeros and words are part of what the cell says; a currency sign is not.
        TableCell::Number(Figure { shown, unit: "", .. }) => number::exact(shown),
        TableCell::Number(figure) if !figure.unit.contains(char::is_alphabetic) => {
            number::exact(figure.value)
        }
        _ => None,
    }
}

fn as_date(cell: TableCell, options: &TableOptions) -> Option<Value> {
    let text = cell.shown();
    // The importers take `45000` for a day in a column that they know to be dates; this cannot.
    if text.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    Some(dates::read(text).in_order(options.dates?)?.to_string().into())
}
