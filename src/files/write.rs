//! Tables as CSV, JSON and workbooks. Text stays text in all of them.

use super::{Cell, Tick, disk, panics};
use crate::error::{Error, Result};
use crate::language::value::Value;
use crate::text;
use ecow::EcoString;
use rust_decimal::prelude::ToPrimitive;
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook, Worksheet};
use std::{borrow::Cow, fmt::Write, path::Path};

/// Whether a spreadsheet would take the text for a formula, or for one that failed, once any
/// guards are taken off.
fn is_formula(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    text.starts_with(['=', '+', '-', '@', '\t', '\r']) || Cell::of_failure(text).is_some()
}

/// Puts an apostrophe before a would-be formula. Text that already looks guarded gets another,
/// so that `unguard` always gives the original back.
pub fn guard(text: &str) -> Cow<'_, str> {
    if is_formula(text) { format!("'{text}").into() } else { text.into() }
}

#[inline]
pub fn unguard(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| is_formula(text)).unwrap_or(cell)
}

/// One line of JSON, with numbers exactly as they are.
pub fn json(value: &Value) -> String {
    let mut json = String::new();
    push_json(value, &mut json);
    json
}

fn push_json(value: &Value, json: &mut String) {
    let string = |text: &str| serde_json::Value::from(text);
    let comma = |index| if index == 0 { "" } else { "," };
    // Writing to a string cannot fail.
    let _ = match value {
        Value::Nothing => json.write_str("null"),
        Value::Text(text) => write!(json, "{}", string(text)),
        Value::List(list) => {
            json.push('[');
            for (index, item) in list.items().iter().enumerate() {
                *json += comma(index);
                push_json(item, json);
            }
            json.write_str("]")
        }
        Value::Record(record) => {
            json.push('{');
            for (index, (name, field)) in record.fields().enumerate() {
                let _ = write!(json, "{}{}:", comma(index), string(name));
                push_json(field, json);
            }
            json.write_str("}")
        }
        _ => write!(json, "{value}"),
    };
}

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
        self.rows.by_ref().enumerate().try_for_each(|(index, row)| {
            if index % 1024 == 0 {
                tick(index as u64, total)?;
            }
            write(index, row)
        })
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

    fn json(mut self, tick: Tick) -> Result<String> {
        let (columns, mut text): (crate::language::value::Columns, _) =
            (self.columns.clone().into(), String::from("["));
        self.each_row(tick, |index, mut row| {
            text += if index == 0 { "\n" } else { ",\n" };
            let row = match row.len() {
                _ if !columns.is_empty() => {
                    crate::language::value::Record::new(columns.clone(), row)?.into()
                }
                1 => row.remove(0),
                _ => Value::list(row)?,
            };
            push_json(&row, &mut text);
            Ok(())
        })?;
        Ok(text + "\n]\n")
    }

    fn fill(mut self, sheet: &mut Worksheet, tick: Tick) -> Result<()> {
        const ROWS: usize = 1_048_575;
        const COLUMNS: usize = 16_384;
        if self.rows.len() > ROWS || self.columns.len() > COLUMNS {
            let problem = format!("a sheet holds at most {ROWS} rows and {COLUMNS} columns");
            return Err(Error::new(problem).help("export as .csv"));
        }
        let [text, cents, day] =
            ["@", "0.00", "yyyy-mm-dd"].map(|code| Format::new().set_num_format(code));
        for (column, name) in (0..).zip(&self.columns) {
            sheet.set_column_width(column, if name == "vin" { 21 } else { 14 })?;
            sheet.write_string_with_format(0, column, name.as_str(), &Format::new().set_bold())?;
        }
        let top = u32::from(!self.columns.is_empty());
        sheet.set_freeze_panes(top, 0)?;
        let is_date: Vec<_> =
            self.columns.iter().map(|name| self.dates.contains(&name.as_str())).collect();
        self.each_row(tick, |index, cells| {
            let row = top + index as u32;
            for (column, cell) in (0..=u16::MAX).zip(&cells) {
                let date = is_date.get(usize::from(column)).filter(|&&is_date| is_date);
                let date = date.and_then(|_| ExcelDateTime::parse_from_str(&cell.to_string()).ok());
                let number =
                    cell.as_decimal().filter(|number| number.mantissa().abs() < 10i128.pow(15));
                match (cell, number.and_then(|number| number.to_f64()), date) {
                    (Value::Nothing, ..) => continue,
                    (Value::Text(_), _, Some(date)) => {
                        sheet.write_datetime_with_format(row, column, date, &day)
                    }
                    (Value::Decimal(exact), Some(number), _) if exact.scale() == 2 => {
                        sheet.write_number_with_format(row, column, number, &cents)
                    }
                    (_, Some(number), _) => sheet.write_number(row, column, number),
                    (Value::Bool(truth), ..) => sheet.write_boolean(row, column, *truth),
                    // This includes numbers with more digits than a spreadsheet keeps.
                    _ => sheet.write_string_with_format(row, column, cell.to_string(), &text),
                }
                .map_err(|error| {
                    Error::from(error).context(format!("row {}", row + 1)).help("export as .csv")
                })?;
            }
            Ok(())
        })
    }

    pub fn save(self, path: &Path, kind: FileKind, tick: Tick) -> Result<()> {
        match kind {
            FileKind::Csv => save_csv(path, self.csv(tick)?),
            FileKind::Json => disk::replace(path, self.json(tick)?.as_bytes()),
            FileKind::Workbook => save_workbook(path, vec![("Sheet1", self)], tick),
        }
    }
}

pub fn save_workbook(path: &Path, sheets: Vec<(&str, Sheet)>, tick: Tick) -> Result<()> {
    let assemble = || {
        let mut workbook = Workbook::new();
        for (name, rows) in sheets {
            let sheet = workbook.add_worksheet_with_constant_memory().map_err(no_scratch_space)?;
            rows.fill(sheet.set_name(name)?, tick)?;
        }
        Ok(workbook.save_to_buffer()?)
    };
    // The rows wait in a temporary file, and the crate panics if it cannot write to that. The
    // words of the panic end in the `Debug` form of the system's error.
    let bytes = panics::contain(assemble).unwrap_or_else(|words| {
        Err(no_scratch_space(words.rsplit('"').nth(1).unwrap_or(&words)))
    })?;
    disk::replace(path, &bytes)
}

fn no_scratch_space(cause: impl std::fmt::Display) -> Error {
    let folder = std::env::temp_dir();
    let variable = if cfg!(windows) { "TMP" } else { "TMPDIR" };
    Error::new(format!("cannot write in the temporary folder {}: {cause}", folder.display()))
        .help(format!("make room there, name another folder in {variable}, or export as .csv"))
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
