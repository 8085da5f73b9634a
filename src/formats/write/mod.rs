//! Writes values and tables as CSV, TSV, JSON, TOML, Markdown and workbooks.
//!
//! These must stay true:
//!
//! - Text stays text in every format. Unless the user asks for raw output, a cell never becomes a
//!   spreadsheet's formula or Markdown's markup.
//! - A number keeps its exact value. A workbook stores it as text if a float would lose digits.
//! - Appending rows does not change how the file's existing rows are read.

mod append;
mod delimited;
mod json;
mod markdown;
mod spool;
mod toml;
mod workbook;

pub use super::guard::guard;
use super::json_values::{json, pretty};
pub use append::Existing;
pub use delimited::push_cell;
use delimited::{Delimiting, HeaderStyle};
pub use spool::Spool;
pub use workbook::save_workbook;

use super::Tick;
use crate::error::{Error, Result};
use crate::formats::disk::{self, Destination};
use crate::lang::value::{CellRef, Column, ColumnView, Columns, Table, Value, cores};
use crate::text;
use ecow::EcoString;
use std::path::Path;

/// Rows to be written. They are made one at a time, so that a large export uses little memory.
pub struct Sheet<'a> {
    pub columns: Vec<EcoString>,
    pub rows: Box<dyn ExactSizeIterator<Item = Vec<Value>> + 'a>,
    /// The table that the rows come from, if they are stored by column.
    table: Option<&'a Table>,
}

/// A cell that is ready to be written into a delimited line.
enum Piece<'a> {
    Plain(CellRef<'a>),
    /// A list or a record, written as JSON.
    Json(String),
}

/// Calls `push` to write each row of `table`, using every core. Returns the lines in order.
fn lines_of(
    table: &Table,
    tick: Tick,
    push: impl Fn(&mut String, &[ColumnView], usize) + Sync,
) -> Result<String> {
    const STRIDE: usize = 1 << 16;
    let columns: Vec<_> = table.columns().map(|(_, column)| column).collect();
    let (columns, mut lines) = (Vec::from_iter(columns.iter().map(Column::view)), String::new());
    for first in (0..table.len()).step_by(STRIDE) {
        tick(first as u64, table.len() as u64)?;
        let blocks = cores::blocks(STRIDE.min(table.len() - first), |rows| {
            let mut block = String::with_capacity(16 * rows.len() * columns.len());
            for start in rows.clone().step_by(128) {
                let near = first + start..first + rows.end.min(start + 128);
                columns.iter().for_each(|column| column.prefetch(near.clone()));
                near.for_each(|row| push(&mut block, &columns, row));
            }
            block
        });
        lines.reserve(blocks.iter().map(String::len).sum());
        lines.extend(blocks);
    }
    Ok(lines)
}

impl<'a> Sheet<'a> {
    pub fn new(
        columns: Vec<EcoString>,
        rows: impl ExactSizeIterator<Item = Vec<Value>> + 'a,
    ) -> Self {
        Self { columns, rows: Box::new(rows), table: None }
    }

    /// The table, unless it has a list or a record in a cell. Other threads cannot read such cells.
    fn plain_table(&self) -> Option<&'a Table> {
        self.table
            .filter(|table| table.columns().all(|(_, column)| column.first_nested().is_none()))
    }

    /// Makes a sheet of any value. A table keeps its rows, and a record becomes one row. Any other
    /// list has no header and a row for each item. Any other value becomes a single cell.
    pub fn of(value: &'a Value) -> Self {
        if let Value::List(list) = value
            && let Some(table) = list.table()
        {
            let rows = Box::new((0..table.len()).map(|row| table.cells(row)));
            return Self { columns: table.names().to_vec(), rows, table: Some(table) };
        }
        let (columns, rows) = columns_and_rows(value);
        let header = columns.as_deref().unwrap_or_default().to_vec();
        let cells = move |row: Value| match &columns {
            Some(columns) => columns.iter().map(|column| row.field(column).clone()).collect(),
            None if row.items().is_empty() => vec![row],
            None => row.items().to_vec(),
        };
        Self::new(header, rows.map(cells))
    }

    fn each_row(
        &mut self,
        tick: Tick,
        mut write: impl FnMut(usize, Vec<Value>) -> Result<()>,
    ) -> Result<()> {
        let total = self.rows.len() as u64;
        for (index, row) in self.rows.by_ref().enumerate() {
            if index % 1024 == 0 {
                tick(index as u64, total)?;
            }
            write(index, row)?;
        }
        Ok(())
    }

    /// The sheet as text in the format `kind`, with a line end after each row.
    fn text(self, kind: FileKind, is_raw: bool, tick: Tick) -> Result<String> {
        match kind {
            FileKind::Csv | FileKind::Tsv => self.delimited(Delimiting::new(kind, is_raw), tick),
            FileKind::Json | FileKind::Workbook => {
                let rows = self.json_lines(",\n", tick)?;
                Ok(if rows.is_empty() {
                    "[\n]\n".into()
                } else {
                    format!("[\n{}\n]\n", rows.trim_end_matches(",\n"))
                })
            }
            FileKind::JsonLines => self.json_lines("\n", tick),
            FileKind::Markdown => Ok(markdown::table(self)),
            FileKind::Toml => {
                let columns = Columns::from(self.columns);
                let rows = self.rows.map(|cells| json::row(&columns, cells));
                toml::toml(&Value::list(rows.collect::<Result<Vec<_>>>()?)?)
            }
        }
    }

    fn delimited(mut self, style: Delimiting, tick: Tick) -> Result<String> {
        let mut rows = String::new();
        if let Some(table) = self.plain_table() {
            rows = lines_of(table, tick, |csv, columns, row| {
                style.push_row(
                    csv,
                    columns.iter().map(|column| Piece::Plain(column.get(row))),
                    false,
                    false,
                )
            })?;
        } else {
            self.each_row(tick, |_, row| {
                style.push_row(
                    &mut rows,
                    row.iter().map(|value| {
                        CellRef::of(value).map_or_else(|| Piece::Json(json(value)), Piece::Plain)
                    }),
                    false,
                    false,
                );
                Ok(())
            })?;
        }
        rows.insert_str(0, &style.header(&self.columns, &rows));
        Ok(rows)
    }

    pub fn save(self, file: &Destination, kind: FileKind, tick: Tick) -> Result<()> {
        self.save_as(file, kind, false, tick)
    }

    pub fn save_as(
        self,
        file: &Destination,
        kind: FileKind,
        is_raw: bool,
        tick: Tick,
    ) -> Result<()> {
        match kind {
            FileKind::Workbook => save_workbook(file, vec![("Sheet1", self)], tick),
            FileKind::Csv | FileKind::Tsv => {
                let text = self.delimited(
                    Delimiting { heading: HeaderStyle::Marked, ..Delimiting::new(kind, is_raw) },
                    tick,
                )?;
                if kind == FileKind::Csv && !is_raw {
                    save_csv(file, text)
                } else {
                    file.replace(text.as_bytes())
                }
            }
            _ => file.replace(self.text(kind, is_raw, tick)?.as_bytes()),
        }
    }

    /// Adds the rows to the end of a file. A CSV or TSV file gets a header only if it has no rows.
    pub fn append(self, path: &Path, kind: FileKind, is_raw: bool, tick: Tick) -> Result<()> {
        if matches!(kind, FileKind::Json | FileKind::Toml | FileKind::Workbook) {
            return Err(
                Error::new("rows cannot be added to such a file").help("use .csv, .tsv or .jsonl")
            );
        }
        let file = Existing::of(path)?;
        if !matches!(kind, FileKind::Csv | FileKind::Tsv) {
            return file.append(&self.text(kind, is_raw, tick)?);
        }
        let style = Delimiting { line_end: file.line_end(), ..Delimiting::new(kind, is_raw) };
        let Some(table) = file.table(style.separator) else {
            let style = Delimiting { heading: HeaderStyle::Marked, ..style };
            return file.append(&self.delimited(style, tick)?);
        };
        if !self.columns.is_empty() {
            file.check_table(&table, &self.columns)?;
        }
        let lines = self.delimited(Delimiting { heading: HeaderStyle::Left, ..style }, tick)?;
        append::check_cells(&table, &lines)?;
        file.append(&lines)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Style {
    /// Whether JSON is indented.
    pub is_pretty: bool,
    /// Whether to omit the guards against formulas in CSV and TSV.
    pub is_raw: bool,
}

/// A value as text in the format `kind`, without the last line end.
pub fn text(value: &Value, kind: FileKind, style: Style) -> Result<String> {
    let mut text = match kind {
        FileKind::Json if style.is_pretty => return Ok(pretty(value)),
        FileKind::Json => return Ok(json(value)),
        FileKind::Toml => toml::toml(value)?,
        _ => Sheet::of(value).text(kind, style.is_raw, &|_, _| Ok(()))?,
    };
    text.pop();
    Ok(text)
}

fn columns_and_rows(
    value: &Value,
) -> (Option<Columns>, Box<dyn ExactSizeIterator<Item = Value> + '_>) {
    let alone = Box::new(std::iter::once(value.clone()));
    match value {
        Value::List(list) => (list.columns(), Box::new(list.iter())),
        Value::Record(record) => (Some(record.columns().clone()), alone),
        _ => (None, alone),
    }
}

/// Whether a CSV file gets a byte order mark. Excel needs the mark to show accents, but other
/// programs are better off without it.
fn needs_mark(path: &Path, is_ascii: bool) -> bool {
    !is_ascii && !disk::is_stream(path) && !path.starts_with("/dev")
}

pub fn save_csv(file: &Destination, mut csv: String) -> Result<()> {
    if needs_mark(file.path, csv.is_ascii()) {
        csv.insert(0, '\u{feff}');
    }
    file.replace(csv.as_bytes())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Csv,
    Tsv,
    Json,
    JsonLines,
    Toml,
    Markdown,
    Workbook,
}

impl FileKind {
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "csv" | "txt" | "" => Ok(Self::Csv),
            "tsv" => Ok(Self::Tsv),
            "json" => Ok(Self::Json),
            "jsonl" | "ndjson" => Ok(Self::JsonLines),
            "toml" => Ok(Self::Toml),
            "md" => Ok(Self::Markdown),
            "xlsx" => Ok(Self::Workbook),
            other => Err(Error::new(format!(
                "cannot export to a file that ends in {}",
                text::quoted(other)
            ))
            .help("end the name in .csv, .tsv, .xlsx, .json, .jsonl, .toml or .md")),
        }
    }
}
