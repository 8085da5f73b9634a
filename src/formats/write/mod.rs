//! Values and tables in every format that is written. Text stays text in all of them.

mod json;
mod markdown;
mod toml;
mod workbook;

pub use super::guard::guard;
pub use json::{AsJson, json};
pub use workbook::save_workbook;

use super::Tick;
use crate::error::{Error, Result};
use crate::formats::disk::{self, Destination};
use crate::lang::value::{Columns, Value};
use crate::text;
use ecow::EcoString;
use std::borrow::Cow;
use std::fmt::Write;
use std::io::BufRead;
use std::path::Path;

/// Rows on their way to a file, made one at a time so that a large export stays small.
pub struct Sheet<'a> {
    pub columns: Vec<EcoString>,
    pub rows: Box<dyn ExactSizeIterator<Item = Vec<Value>> + 'a>,
}

impl<'a> Sheet<'a> {
    /// A table as it is, a record as one row, and anything else as one column without a header.
    pub fn of(value: &'a Value) -> Self {
        if let Value::List(list) = value
            && let Some(table) = list.table()
        {
            let rows = Box::new((0..table.len()).map(|row| table.cells(row)));
            return Self { columns: table.names().to_vec(), rows };
        }
        let (columns, rows) = columns_and_rows(value);
        let header = columns.as_deref().unwrap_or_default().to_vec();
        let cells = move |row: Value| match &columns {
            Some(columns) => columns.iter().map(|column| row.field(column).clone()).collect(),
            None if row.items().is_empty() => vec![row],
            None => row.items().to_vec(),
        };
        Self { columns: header, rows: Box::new(rows.map(cells)) }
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

    /// With a line end after each row.
    fn text(self, kind: FileKind, is_raw: bool, tick: Tick) -> Result<String> {
        match kind {
            FileKind::Csv => self.delimited(b',', is_raw, tick),
            FileKind::Tsv => self.delimited(b'\t', is_raw, tick),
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

    fn delimited(mut self, separator: u8, is_raw: bool, tick: Tick) -> Result<String> {
        let mut csv = String::new();
        let mut scratch = String::new();
        let mut push = |cells: &[Value], shows_separator| {
            for (column, cell) in cells.iter().enumerate() {
                csv.extend((column > 0).then_some(char::from(separator)));
                let cell = csv_cell(cell, is_raw, &mut scratch);
                push_cell(&mut csv, &cell, separator, shows_separator, cells.len() == 1);
            }
            csv.push('\n');
        };
        if !self.columns.is_empty() {
            push(&Vec::from_iter(self.columns.iter().cloned().map(Value::Text)), true);
        }
        self.each_row(tick, |_, row| {
            push(&row, row.len() < 2);
            Ok(())
        })?;
        Ok(csv)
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
            FileKind::Csv if !is_raw => save_csv(file, self.text(kind, false, tick)?),
            _ => file.replace(self.text(kind, is_raw, tick)?.as_bytes()),
        }
    }

    /// Adds its rows to a file, under the header that this has already.
    pub fn append(self, path: &Path, kind: FileKind, is_raw: bool, tick: Tick) -> Result<()> {
        if matches!(kind, FileKind::Json | FileKind::Toml | FileKind::Workbook) {
            return Err(
                Error::new("rows cannot be added to such a file").help("use .csv, .tsv or .jsonl")
            );
        }
        let text = self.text(kind, is_raw, tick)?;
        let is_delimited = matches!(kind, FileKind::Csv | FileKind::Tsv);
        let file =
            (is_delimited && path.is_file()).then(|| std::fs::File::open(path).ok()).flatten();
        let Some(Ok(header)) = file.and_then(|file| std::io::BufReader::new(file).lines().next())
        else {
            return disk::append(path, text.as_bytes());
        };
        let rows = text
            .strip_prefix(header.trim_start_matches('\u{feff}'))
            .and_then(|it| it.strip_prefix('\n'));
        let rows = rows.ok_or_else(|| {
            Error::new(format!("the file has other columns: {}", text::quoted(&header)))
        })?;
        disk::append(path, rows.as_bytes())
    }
}

#[derive(Clone, Copy, Default)]
pub struct Style {
    /// Whether JSON is indented.
    pub is_pretty: bool,
    /// Whether CSV goes without its guards.
    pub is_raw: bool,
}

/// Without the last line end.
pub fn text(value: &Value, kind: FileKind, style: Style) -> Result<String> {
    let mut text = match kind {
        FileKind::Json if style.is_pretty => return Ok(json::pretty(value)),
        FileKind::Json => return Ok(json(value)),
        FileKind::Toml => toml::toml(value)?,
        _ => Sheet::of(value).text(kind, style.is_raw, &|_, _| Ok(()))?,
    };
    text.pop();
    Ok(text)
}

pub(super) fn columns_and_rows(
    value: &Value,
) -> (Option<Columns>, Box<dyn ExactSizeIterator<Item = Value> + '_>) {
    let alone = Box::new(std::iter::once(value.clone()));
    match value {
        Value::List(list) => (list.columns(), Box::new(list.iter())),
        Value::Record(record) => (Some(record.columns().clone()), alone),
        _ => (None, alone),
    }
}

fn csv_cell<'a>(value: &'a Value, is_raw: bool, scratch: &'a mut String) -> Cow<'a, str> {
    scratch.clear();
    // Writing to a string cannot fail.
    let _ = match value {
        Value::Text(text) => return if is_raw { text.as_str().into() } else { guard(text) },
        Value::List(_) | Value::Record(_) => return json(value).into(),
        // `1.200` would be read back as text, since it may be 1200.
        Value::Decimal(exact)
            if let exact = exact.get()
                && exact.scale() == 3
                && (1..1000).contains(&(exact.mantissa().abs() / 1000)) =>
        {
            write!(scratch, "{}", exact.normalize())
        }
        other => write!(scratch, "{other}"),
    };
    scratch.as_str().into()
}

/// The csv crate cannot be told to quote outer spaces. Where `shows_separator`, a reader finds the
/// separator by this record, so the other ones need quotes too.
fn push_cell(csv: &mut String, cell: &str, separator: u8, shows_separator: bool, is_alone: bool) {
    let is_special = |byte| match byte {
        b'"' | b'\r' | b'\n' => true,
        b',' | b';' | b'|' | b'\t' => shows_separator || byte == separator,
        _ => false,
    };
    let is_padded = text::trim(cell).len() < cell.len();
    if is_padded || cell.bytes().any(is_special) || (is_alone && cell.is_empty()) {
        csv.extend(["\"", &cell.replace('"', "\"\""), "\""]);
    } else {
        csv.push_str(cell);
    }
}

/// Excel needs a byte order mark to see accents, and other programs are better off without one.
pub fn save_csv(file: &Destination, mut csv: String) -> Result<()> {
    if !csv.is_ascii() && !disk::is_stream(file.path) && !file.path.starts_with("/dev") {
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
