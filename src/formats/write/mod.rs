//! Tables as CSV, JSON and workbooks. Text stays text in all of them.

mod json;
mod workbook;

pub use super::guard::guard;
pub use json::json;
pub use workbook::save_workbook;

use super::Tick;
use crate::error::{Error, Result};
use crate::lang::value::{Columns, Value};
use crate::{disk, text};
use ecow::EcoString;
use std::borrow::Cow;
use std::path::Path;

/// Rows on their way to a file, made one at a time so that a large export stays small.
pub struct Sheet<'a> {
    pub columns: Vec<EcoString>,
    pub rows: Box<dyn ExactSizeIterator<Item = Vec<Value>> + 'a>,
    /// Columns whose text is a date, for a workbook to treat as one.
    pub dates: &'a [&'a str],
}

impl<'a> Sheet<'a> {
    /// A table as it is, a record as one row, and anything else as one column without a header.
    pub fn of(value: &'a Value) -> Self {
        let (columns, rows) = columns_and_rows(value);
        let header = columns.as_deref().unwrap_or_default().to_vec();
        let cells = move |row: &Value| match &columns {
            Some(columns) => columns.iter().map(|column| row.field(column).clone()).collect(),
            None if row.items().is_empty() => vec![row.clone()],
            None => row.items().to_vec(),
        };
        Self { columns: header, rows: Box::new(rows.iter().map(cells)), dates: &[] }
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

    /// CSV, with a line end after each row.
    pub fn csv(mut self, tick: Tick) -> Result<String> {
        let mut csv = String::new();
        if !self.columns.is_empty() {
            push_record(&mut csv, self.columns.iter().map(|name| guard(name)), true);
        }
        self.each_row(tick, |_, row| {
            push_record(&mut csv, row.iter().map(csv_cell), row.len() < 2);
            Ok(())
        })?;
        Ok(csv)
    }

    pub fn save(self, path: &Path, kind: FileKind, tick: Tick) -> Result<()> {
        match kind {
            FileKind::Csv => save_csv(path, self.csv(tick)?),
            FileKind::Json => disk::replace(path, &self.json(tick)?),
            FileKind::Workbook => save_workbook(path, vec![("Sheet1", self)], tick),
        }
    }
}

pub(super) fn columns_and_rows(value: &Value) -> (Option<Columns>, &[Value]) {
    match value {
        Value::List(list) => (list.columns(), list.items()),
        Value::Record(record) => (Some(record.columns().clone()), std::slice::from_ref(value)),
        _ => (None, std::slice::from_ref(value)),
    }
}

fn csv_cell(value: &Value) -> Cow<'_, str> {
    match value {
        Value::Text(text) => guard(text),
        Value::List(_) | Value::Record(_) => json(value).into(),
        // `1.200` would be read back as text, since it may be 1200.
        Value::Decimal(exact)
            if exact.scale() == 3 && (1..1000).contains(&(exact.mantissa().abs() / 1000)) =>
        {
            exact.normalize().to_string().into()
        }
        other => other.to_string().into(),
    }
}

/// The csv crate cannot be told to quote outer spaces. Where `shows_separator`, a reader finds the
/// separator by this record, so the other ones need quotes too.
fn push_record<'a>(
    csv: &mut String,
    cells: impl ExactSizeIterator<Item = Cow<'a, str>>,
    shows_separator: bool,
) {
    let count = cells.len();
    for (column, cell) in cells.enumerate() {
        let is_special = |byte| match byte {
            b',' | b'"' | b'\r' | b'\n' => true,
            b';' | b'|' | b'\t' => shows_separator,
            _ => false,
        };
        csv.push_str(if column > 0 { "," } else { "" });
        let is_padded = text::trim(&cell).len() < cell.len();
        if is_padded || cell.bytes().any(is_special) || (count == 1 && cell.is_empty()) {
            csv.extend(["\"", &cell.replace('"', "\"\""), "\""]);
        } else {
            csv.push_str(&cell);
        }
    }
    csv.push('\n');
}

/// Excel needs a byte order mark to see accents, and other programs are better off without one.
pub fn save_csv(path: &Path, mut csv: String) -> Result<()> {
    if !csv.is_ascii() {
        csv.insert(0, '\u{feff}');
    }
    disk::replace(path, csv.as_bytes())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Csv,
    Json,
    Workbook,
}

impl FileKind {
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "csv" | "txt" | "" => Ok(Self::Csv),
            "json" => Ok(Self::Json),
            "xlsx" => Ok(Self::Workbook),
            other => Err(Error::new(format!(
                "cannot export to a file that ends in {}",
                text::quoted(other)
            ))
            .help("end the name in .csv, .xlsx or .json")),
        }
    }
}
