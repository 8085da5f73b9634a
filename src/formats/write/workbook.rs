//! Sheets as an .xlsx workbook.

use super::Sheet;
use crate::error::{Error, Result};
use crate::formats::Tick;
use crate::formats::disk::Destination;
use crate::formats::panics;
use crate::lang::value::Value;
use rust_decimal::prelude::ToPrimitive;
use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook, Worksheet, XlsxError};

const ROWS: usize = 1_048_575;
const COLUMNS: usize = 16_384;

pub fn save_workbook(file: &Destination, sheets: Vec<(&str, Sheet)>, tick: Tick) -> Result<()> {
    let assemble = || {
        let mut workbook = Workbook::new();
        workbook.set_properties(&DocProperties::new().set_author("oddlot"));
        for (name, rows) in sheets {
            let sheet = workbook.add_worksheet_with_constant_memory().map_err(no_scratch_space)?;
            fill(sheet.set_name(name)?, rows, tick)?;
        }
        Ok(workbook.save_to_buffer()?)
    };
    // The rows wait in a temporary file, and the crate panics if it cannot write to that. The
    // words of the panic end in the `Debug` form of the system's error.
    let bytes = panics::contain(assemble).unwrap_or_else(|words| {
        Err(no_scratch_space(words.rsplit('"').nth(1).unwrap_or(&words)))
    })?;
    file.replace(&bytes)
}

fn no_scratch_space(cause: impl std::fmt::Display) -> Error {
    let folder = std::env::temp_dir();
    let variable = if cfg!(windows) { "TMP" } else { "TMPDIR" };
    Error::new(format!("cannot write in the temporary folder {}: {cause}", folder.display()))
        .help(format!("make room there, name another folder in {variable}, or export as .csv"))
}

fn fill(sheet: &mut Worksheet, mut table: Sheet, tick: Tick) -> Result<()> {
    if table.rows.len() > ROWS || table.columns.len() > COLUMNS {
        let problem = format!("a sheet holds at most {ROWS} rows and {COLUMNS} columns");
        return Err(Error::new(problem).help("export as .csv"));
    }
    let mut date_columns = Vec::new();
    for (column, name) in (0..).zip(&table.columns) {
        sheet.set_column_width(column, if name == "vin" { 21 } else { 14 })?;
        sheet.write_string_with_format(0, column, name.as_str(), &Format::new().set_bold())?;
        date_columns.push(table.dates.contains(&name.as_str()));
    }
    let top = u32::from(!table.columns.is_empty());
    sheet.set_freeze_panes(top, 0)?;
    let mut writer = CellWriter {
        sheet,
        date_columns,
        text: Format::new().set_num_format("@"),
        cents: Format::new().set_num_format("0.00"),
        day: Format::new().set_num_format("yyyy-mm-dd"),
    };
    table.each_row(tick, |index, cells| {
        let row = top + index as u32;
        for (column, cell) in (0..=u16::MAX).zip(&cells) {
            writer.write(row, column, cell).map_err(|error| {
                Error::from(error).context(format!("row {}", row + 1)).help("export as .csv")
            })?;
        }
        Ok(())
    })
}

struct CellWriter<'a> {
    sheet: &'a mut Worksheet,
    /// For each column, whether its text is a date.
    date_columns: Vec<bool>,
    text: Format,
    cents: Format,
    day: Format,
}

impl CellWriter<'_> {
    fn write(&mut self, row: u32, column: u16, cell: &Value) -> Result<(), XlsxError> {
        if let Value::Text(text) = cell
            && text.len() == 10
            && self.date_columns.get(usize::from(column)) == Some(&true)
            && let Ok(date) = ExcelDateTime::parse_from_str(text)
        {
            self.sheet.write_datetime_with_format(row, column, date, &self.day)?;
        } else if let Some(number) = as_float(cell) {
            if matches!(cell, Value::Decimal(exact) if exact.get().scale() == 2) {
                self.sheet.write_number_with_format(row, column, number, &self.cents)?;
            } else {
                self.sheet.write_number(row, column, number)?;
            }
        } else if let Value::Bool(truth) = cell {
            self.sheet.write_boolean(row, column, *truth)?;
        } else if !cell.is_nothing() {
            self.sheet.write_string_with_format(row, column, cell.to_string(), &self.text)?;
        }
        Ok(())
    }
}

/// None for a number with more digits than a spreadsheet keeps, which is then written as text.
fn as_float(cell: &Value) -> Option<f64> {
    cell.as_decimal().filter(|number| number.mantissa().abs() < 10i128.pow(15))?.to_f64()
}
