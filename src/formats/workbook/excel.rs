//! Reads Excel's three kinds of workbook (.xlsx, .xlsb and .xls) with the calamine crate.

use super::archive::Features;
use super::biff::{self, Formats};
use super::format::{self, NumberFormat};
use super::{SheetName, Workbook, damaged, has_password, uncalculated};
use crate::error::{Error, Result};
use crate::formats::cell::{CellKind, RawCell};
use crate::formats::grid::{Grid, GridBuilder};
use crate::limits;
use calamine::{Data, DataRef, Dimensions, ExcelDateTime, Reader, SheetType, SheetVisible};
use calamine::{Xls, XlsError, XlsOptions, Xlsb, XlsxError};
use foldhash::HashMap;
use std::fmt::Display;
use std::io::Cursor;

type Bytes<'a> = Cursor<&'a [u8]>;

pub struct Xlsx<'a> {
    book: calamine::Xlsx<Bytes<'a>>,
    features: Features,
}

impl<'a> Xlsx<'a> {
    pub fn open(bytes: &'a [u8], features: Features) -> Result<Self> {
        Ok(Self { book: Reader::new(Cursor::new(bytes)).map_err(bad_xlsx)?, features })
    }

    /// Fails if the sheet's formulas were never calculated. A program that cannot calculate either
    /// stores no results, or stores 0 for every formula and asks for a calculation on opening.
    fn check_formulas(&mut self, sheet: &str) -> Result<()> {
        let mut cells = self.book.worksheet_cells_reader(sheet).map_err(bad_xlsx)?;
        let mut first_zero = None;
        let mut has_results = !self.features.asks_for_calculation;
        while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(bad_xlsx)? {
            let never_calculated = || uncalculated(cell.pos.0 as usize, cell.pos.1 as usize);
            let number = match cell.value {
                _ if cell.formula.is_none() => continue,
                DataRef::Empty => return Err(never_calculated()),
                DataRef::Float(number) => number,
                DataRef::DateTime(moment) => moment.as_f64(),
                _ => continue,
            };
            if number == 0.0 {
                first_zero.get_or_insert_with(never_calculated);
            } else {
                has_results = true;
            }
        }
        match first_zero {
            Some(error) if !has_results => Err(error),
            _ => Ok(()),
        }
    }
}

impl Workbook for Xlsx<'_> {
    fn sheets(&mut self) -> Result<Vec<SheetName>> {
        Ok(worksheets(self.book.sheets_metadata()))
    }

    fn is_filled(&mut self, sheet: &str) -> Result<bool> {
        let mut cells = self.book.worksheet_cells_reader(sheet).map_err(bad_xlsx)?;
        while let Some(cell) = cells.next_cell().map_err(bad_xlsx)? {
            if is_filled(cell.get_value()) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn read(&mut self, sheet: &str) -> Result<Grid> {
        if self.features.formulas {
            self.check_formulas(sheet)?;
        }
        let mut grid = Collector { is_verbatim: self.features.is_own, ..Collector::default() };
        if self.features.merged_cells {
            grid.merge(self.book.merge_cells_by_sheet_name(sheet).map_err(bad_xlsx)?);
        }
        let mut cells = self.book.worksheet_cells_reader(sheet).map_err(bad_xlsx)?;
        for style in cells.styles() {
            let code = style.number_format.as_ref().map_or("", |format| &format.format_code);
            grid.formats.push(NumberFormat::of_code(code));
        }
        while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(bad_xlsx)? {
            grid.push(cell.get_position(), cell.get_value(), style)?;
        }
        Ok(Grid { has_hidden_cells: self.features.hidden_cells, ..grid.builder.finish()? })
    }
}

/// An .xls or .xlsb workbook. calamine gives no number formats for these, so `biff` reads the
/// formats from `bytes`.
pub struct Binary<'a, Book> {
    book: Book,
    bytes: &'a [u8],
}

pub fn open_xlsb(bytes: &[u8]) -> Result<Binary<'_, Xlsb<Bytes<'_>>>> {
    Ok(Binary { book: Xlsb::new(Cursor::new(bytes)).map_err(bad_xlsb)?, bytes })
}

impl Workbook for Binary<'_, Xlsb<Bytes<'_>>> {
    fn sheets(&mut self) -> Result<Vec<SheetName>> {
        Ok(worksheets(self.book.sheets_metadata()))
    }

    fn is_filled(&mut self, sheet: &str) -> Result<bool> {
        let mut cells = self.book.worksheet_cells_reader(sheet).map_err(bad_xlsb)?;
        while let Some(cell) = cells.next_cell().map_err(bad_xlsb)? {
            if is_filled(cell.get_value()) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn read(&mut self, sheet: &str) -> Result<Grid> {
        let Formats { styles, cells: styled, has_hidden_cells } =
            biff::xlsb(self.bytes, sheet).map_err(bad_xlsb)?;
        let mut grid = Collector { formats: styles, ..Collector::default() };
        grid.merge(self.book.merge_cells_by_sheet_name(sheet).map_err(bad_xlsb)?);
        let mut cells = self.book.worksheet_cells_reader(sheet).map_err(bad_xlsb)?;
        while let Some(cell) = cells.next_cell().map_err(bad_xlsb)? {
            let at = cell.get_position();
            grid.push(at, cell.get_value(), styled.get(&at).copied().unwrap_or(usize::MAX))?;
        }
        Ok(Grid { has_hidden_cells, ..grid.builder.finish()? })
    }
}

/// Opens an .xls workbook. Its size has its own limits, because calamine loads the whole workbook
/// at once, including every empty cell between the filled cells.
pub fn open_xls(bytes: &[u8]) -> Result<Binary<'_, Xls<Bytes<'_>>>> {
    let too_large = |limit: String| {
        Error::new(format!("it is larger than the limit of {limit} for an .xls workbook"))
            .help("save it as .xlsx or .csv")
    };
    if let Err(XlsxError::Password) = calamine::Xlsx::new(Cursor::new(bytes)) {
        return Err(has_password());
    }
    if bytes.len() > limits::XLS_FILE {
        return Err(too_large(limits::size(limits::XLS_FILE)));
    }
    let mut options = XlsOptions::default();
    options.max_cells = limits::XLS_CELLS;
    let book = Xls::new_with_options(Cursor::new(bytes), options).map_err(|error| match error {
        XlsError::Password => has_password(),
        XlsError::CellLimitExceeded { max, .. } => too_large(format!("{max} cells")),
        other => bad_xls(other),
    })?;
    Ok(Binary { book, bytes })
}

impl Workbook for Binary<'_, Xls<Bytes<'_>>> {
    fn sheets(&mut self) -> Result<Vec<SheetName>> {
        Ok(worksheets(self.book.sheets_metadata()))
    }

    fn is_filled(&mut self, sheet: &str) -> Result<bool> {
        let cells = self.book.worksheet_range(sheet).map_err(bad_xls)?;
        Ok(cells.used_cells().any(|(_, _, value)| is_filled(&borrowed(value))))
    }

    fn read(&mut self, sheet: &str) -> Result<Grid> {
        let place = self.book.sheet_names().iter().position(|name| name == sheet).unwrap_or(0);
        let Formats { styles, cells: styled, has_hidden_cells } =
            biff::xls(self.bytes, place).map_err(bad_xls)?;
        let mut grid = Collector { formats: styles, ..Collector::default() };
        grid.merge(self.book.merge_cells_by_sheet_name(sheet).map_err(bad_xls)?);
        let cells = self.book.worksheet_range(sheet).map_err(bad_xls)?;
        let (top, left) = cells.start().unwrap_or_default();
        for (row, column, value) in cells.used_cells() {
            let at = (top + row as u32, left + column as u32);
            grid.push(at, &borrowed(value), styled.get(&at).copied().unwrap_or(usize::MAX))?;
        }
        Ok(Grid { has_hidden_cells, ..grid.builder.finish()? })
    }
}

/// Collects calamine's cells into a grid.
#[derive(Default)]
struct Collector {
    builder: GridBuilder,
    /// The number format of each style.
    formats: Vec<NumberFormat>,
    plain: NumberFormat,
    is_verbatim: bool,
    /// The last row of each merged cell, by its first row and column.
    merged: HashMap<(u32, u32), u32>,
    scratch: String,
}

impl Collector {
    fn merge(&mut self, areas: Vec<Dimensions>) {
        self.merged.extend(areas.iter().map(|area| (area.start, area.end.0)));
    }

    fn push(&mut self, (row, column): (u32, u32), value: &DataRef, style: usize) -> Result<()> {
        let format = self.formats.get(style).unwrap_or(&self.plain);
        let scratch = &mut self.scratch;
        let text_cell = |text| match self.is_verbatim {
            true => RawCell::spaced(CellKind::Verbatim, text),
            false => RawCell::text(text),
        };
        let entry = match value {
            DataRef::Empty => return Ok(()),
            DataRef::SharedString(text) => text_cell(text),
            DataRef::String(text) | DataRef::DurationIso(text) => text_cell(text),
            DataRef::DateTimeIso(iso) => RawCell::date(iso),
            DataRef::Int(number) => format.entry(*number as f64, scratch),
            DataRef::Float(number) => format.entry(*number, scratch),
            DataRef::Bool(truth) => RawCell::text(if *truth { "true" } else { "false" }),
            DataRef::DateTime(moment) => moment_entry(moment, scratch),
            DataRef::Error(error) => {
                *scratch = error.to_string();
                RawCell::failure(scratch)
            }
        };
        let last_row = self.merged.get(&(row, column)).copied().unwrap_or(row);
        self.builder.push_merged(row as usize + 1, column as usize, entry, last_row as usize + 1)
    }
}

fn moment_entry<'a>(moment: &ExcelDateTime, scratch: &'a mut String) -> RawCell<'a> {
    let days = moment.as_f64();
    if moment.is_datetime() && (1.0..2.9e6).contains(&days) {
        *scratch = match moment.to_ymd_hms_milli() {
            (y, m, d, 0, 0, 0, _) => format!("{y:04}-{m:02}-{d:02}"),
            (y, m, d, h, min, s, _) => format!("{y:04}-{m:02}-{d:02} {h:02}:{min:02}:{s:02}"),
        };
        return RawCell::new(CellKind::Date, scratch);
    }
    *scratch = days.to_string();
    let stored = scratch.len();
    if days >= 0.0 && (days < 1.0 || moment.is_duration()) {
        let seconds = (days * 86_400.0).round() as u64;
        *scratch += &format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    } else {
        *scratch += &format::digits(days);
    }
    let (stored, shown) = scratch.split_at(stored);
    RawCell { stored, ..RawCell::text(shown) }
}

fn borrowed(value: &Data) -> DataRef<'_> {
    match value {
        Data::Empty => DataRef::Empty,
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => {
            DataRef::SharedString(text)
        }
        Data::Int(number) => DataRef::Int(*number),
        Data::Float(number) => DataRef::Float(*number),
        Data::Bool(truth) => DataRef::Bool(*truth),
        Data::DateTime(moment) => DataRef::DateTime(*moment),
        Data::Error(error) => DataRef::Error(error.clone()),
    }
}

fn is_filled(value: &DataRef) -> bool {
    match value {
        DataRef::Empty => false,
        DataRef::SharedString(text) => !text.trim().is_empty(),
        DataRef::String(text) => !text.trim().is_empty(),
        _ => true,
    }
}

fn worksheets(sheets: &[calamine::Sheet]) -> Vec<SheetName> {
    let name = |sheet: &calamine::Sheet| SheetName {
        name: sheet.name.clone(),
        is_visible: sheet.visible == SheetVisible::Visible,
    };
    sheets.iter().filter(|sheet| sheet.typ == SheetType::WorkSheet).map(name).collect()
}

fn bad_xlsx(cause: impl Display) -> Error {
    damaged(".xlsx workbook", cause)
}

fn bad_xlsb(cause: impl Display) -> Error {
    damaged(".xlsb workbook", cause)
}

fn bad_xls(cause: impl Display) -> Error {
    damaged(".xls workbook", cause)
}
