//! Tables as CSV, JSON and workbooks. Text stays text in all of them.

mod json;
mod workbook;

pub use super::guard::guard;
pub use json::json;
pub use workbook::save_workbook;

use super::{Tick, disk};
use crate::error::{Error, Result};
use crate::language::value::Value;
use crate::text;
use ecow::EcoString;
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
        let (columns, rows) = match value {
            Value::List(list) => (list.columns(), list.items()),
            Value::Record(record) => (Some(record.columns().clone()), std::slice::from_ref(value)),
            _ => (None, std::slice::from_ref(value)),
        };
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
        let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
        if !self.columns.is_empty() {
            writer.write_record(self.columns.iter().map(|name| guard(name).into_owned()))?;
        }
        let cell = |value: &Value| match value {
            Value::Text(text) => guard(text).into_owned(),
            Value::List(_) | Value::Record(_) => json(value),
            other => other.to_string(),
        };
        self.each_row(tick, |_, row| Ok(writer.write_record(row.iter().map(cell))?))?;
        Ok(String::from_utf8(writer.into_inner()?)?)
    }

    pub fn save(self, path: &Path, kind: FileKind, tick: Tick) -> Result<()> {
        match kind {
            FileKind::Csv => save_csv(path, self.csv(tick)?),
            FileKind::Json => disk::replace(path, &self.json(tick)?),
            FileKind::Workbook => save_workbook(path, vec![("Sheet1", self)], tick),
        }
    }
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
