//! Writes sheets as an .xlsx workbook.

use super::Sheet;
use crate::error::{Error, Result};
use crate::formats::Tick;
use crate::formats::disk::Destination;
use crate::formats::panics;
use crate::lang::value::{Grain, Value};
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
    // `rust_xlsxwriter` keeps the rows in a temporary file, and panics if it cannot write there.
    // The panic's message ends with the `Debug` form of the system's error.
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
    for (column, name) in (0..).zip(&table.columns) {
        sheet.set_column_width(column, if name == "vin" { 21 } else { 14 })?;
        sheet.write_string_with_format(0, column, name.as_str(), &Format::new().set_bold())?;
    }
    let top = u32::from(!table.columns.is_empty());
    sheet.set_freeze_panes(top, 0)?;
    let mut writer = CellWriter {
        sheet,
        text: Format::new().set_num_format("@"),
        cents: Format::new().set_num_format("0.00"),
        day: Format::new().set_num_format("yyyy-mm-dd"),
        day_and_time: Format::new().set_num_format("yyyy-mm-dd hh:mm:ss"),
        time: Format::new().set_num_format("hh:mm:ss"),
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
    text: Format,
    cents: Format,
    day: Format,
    day_and_time: Format,
    time: Format,
}

impl CellWriter<'_> {
    fn write(&mut self, row: u32, column: u16, cell: &Value) -> Result<(), XlsxError> {
        if let Some(moment) = as_moment(cell) {
            let format = match cell {
                Value::Date(date) if date.grain() == Grain::Day => &self.day,
                Value::Date(_) => {
                    // A spreadsheet shows `####` in a column that is too narrow.
                    self.sheet.set_column_width(column, 20)?;
                    &self.day_and_time
                }
                _ => &self.time,
            };
            self.sheet.write_datetime_with_format(row, column, moment, format)?;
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

/// Converts a date or a time for a spreadsheet. Returns `None` if a spreadsheet cannot hold the
/// value exactly, and the cell is then written as text. That applies to a month, an offset, a
/// fraction of a second, and a year outside 1901 to 9799. Excel's calendar is wrong in 1900.
fn as_moment(cell: &Value) -> Option<ExcelDateTime> {
    let (day, time) = match *cell {
        Value::Date(date) if date.grain() > Grain::Month && !date.has_offset() => {
            let clock = Some(date.clock()).filter(|clock| (1901..9800).contains(&clock.year()))?;
            (
                ExcelDateTime::from_ymd(
                    clock.year() as u16,
                    clock.month() as u8,
                    clock.day() as u8,
                )
                .ok()?,
                clock.time(),
            )
        }
        Value::Time(time) => (ExcelDateTime::from_hms(0, 0, 0).ok()?, time),
        _ => return None,
    };
    day.and_hms(time.hour() as u16, time.minute() as u8, time.second() as u8)
        .ok()
        .filter(|_| time.subsec_nanosecond() == 0)
}

/// Returns `None` for a number with more than the 15 digits that a spreadsheet keeps. Such a number
/// is written as text.
fn as_float(cell: &Value) -> Option<f64> {
    cell.as_decimal().filter(|number| number.mantissa().abs() < 10i128.pow(15))?.to_f64()
}
