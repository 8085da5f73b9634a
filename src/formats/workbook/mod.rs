//! Reads one sheet of an .xlsx, .xlsb, .xls or .ods workbook into a `Grid`.
//!
//! These must stay true:
//!
//! - A damaged workbook gives an error, even if it makes a library panic.
//! - Limits apply to the unpacked data, whatever sizes the file declares.
//! - If several visible sheets have data, the user must choose one.
//! - A number format never rounds a number.
//! - An .xlsx or .ods sheet with a formula that was never calculated is refused.

mod archive;
mod biff;
mod excel;
mod format;
mod ods;

use super::grid::Grid;
use crate::error::{Error, Result};
use crate::formats::panics;
use crate::text;
use archive::Archive;

const ZIP: &[u8] = b"PK\x03\x04";
/// The first bytes of an .xls workbook, and of any Excel workbook that has a password.
const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0";

pub fn begins(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE)
}

/// Reads the `wanted` sheet, or else the only visible sheet that has data.
pub fn read(bytes: &[u8], wanted: Option<&str>) -> Result<Grid> {
    panics::contain(|| read_sheet(open(bytes)?.as_mut(), wanted))
        .unwrap_or_else(|words| Err(damaged("workbook", words)))
}

trait Workbook {
    fn sheets(&mut self) -> Result<Vec<SheetName>>;
    fn is_filled(&mut self, sheet: &str) -> Result<bool>;
    fn read(&mut self, sheet: &str) -> Result<Grid>;
}

struct SheetName {
    name: String,
    is_visible: bool,
}

fn open(bytes: &[u8]) -> Result<Box<dyn Workbook + '_>> {
    if bytes.starts_with(COMPOUND_FILE) {
        return Ok(Box::new(excel::open_xls(bytes)?));
    }
    let archive = Archive::survey(bytes)?;
    if archive.has_part("workbook.bin") {
        Ok(Box::new(excel::open_xlsb(bytes)?))
    } else if archive.has_part("content.xml") && archive.has_part("manifest.xml") {
        Ok(Box::new(ods::Ods::open(archive)?))
    } else if archive.has_part("[Content_Types].xml") || archive.has_part("workbook.xml") {
        Ok(Box::new(excel::Xlsx::open(bytes, archive.features)?))
    } else {
        Err(Error::new("it is a zip archive, not a workbook")
            .help("unpack it, and name the file that is inside"))
    }
}

fn read_sheet(workbook: &mut dyn Workbook, wanted: Option<&str>) -> Result<Grid> {
    let sheets = workbook.sheets()?;
    if let Some(wanted) = wanted {
        let names: Vec<_> = sheets.iter().map(|sheet| &sheet.name).collect();
        let Some(name) = names.iter().find(|name| text::fold(name) == text::fold(wanted)) else {
            let problem = format!("it has no sheet {}", text::quoted(wanted));
            return Err(super::choose_sheet(problem, &names));
        };
        return workbook.read(name);
    }
    let mut filled = Vec::new();
    for sheet in &sheets {
        if sheet.is_visible && workbook.is_filled(&sheet.name)? {
            filled.push(&sheet.name);
        }
    }
    match filled[..] {
        [] => super::grid::GridBuilder::default().finish(),
        [only] => workbook.read(only),
        _ => Err(super::choose_sheet(format!("it has {} sheets with data", filled.len()), &filled)),
    }
}

fn damaged(kind: &str, cause: impl std::fmt::Display) -> Error {
    let cause = cause.to_string();
    Error::new(format!(
        "it is not a valid {kind} ({})",
        text::visible(&text::shortened(&cause, 200))
    ))
    .help("save it again as .xlsx or .csv")
}

fn has_password() -> Error {
    Error::new("it has a password").help("open it in a spreadsheet, and save it without one")
}

/// The error for a formula that has no result. `row` and `column` count from 0.
fn uncalculated(row: usize, column: usize) -> Error {
    let letters = rust_xlsxwriter::column_number_to_name(column.min(16_383) as u16);
    Error::new(format!("the formula in cell {letters}{} was never calculated", row + 1)).help(
        "open it in a spreadsheet and save it; in LibreOffice, press Ctrl-Shift-F9 before saving",
    )
}
