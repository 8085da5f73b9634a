//! Workbooks and JSON, turned into CSV so that one reader serves all.

use super::write::guard;
use crate::error::{Error, Result};
use crate::{limits, text};
use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};
use indexmap::{IndexMap, IndexSet};
use serde_json::value::RawValue;
use std::io::{self, Cursor, Read};

/// CSV text, and the number that a person knows each of its rows by.
#[derive(Default)]
pub struct Grid {
    pub text: String,
    pub row_numbers: Vec<usize>,
    column: usize,
}

impl Grid {
    /// Cells must come in reading order; the gaps between them are filled.
    fn push(&mut self, row: usize, column: usize, cell: &str) -> Result<()> {
        if cell.trim().is_empty() {
            return Ok(());
        }
        if self.row_numbers.last() != Some(&row) {
            self.row_numbers.push(row);
            self.text.push('\n');
            self.column = 0;
        } else if column <= self.column {
            return Err(Error::new(format!("the cells of row {row} are out of order")));
        }
        if cell.contains('\0') {
            return Err(Error::new(format!(
                "row {row} has a NUL character in column {}",
                column + 1
            )));
        } else if column >= limits::COLUMNS {
            return Err(Error::new(format!("row {row} has more than {} columns", limits::COLUMNS)));
        } else if self.text.len() + cell.len() > limits::FILE {
            return Err(too_large());
        }
        self.text.extend(std::iter::repeat_n(',', column - self.column));
        self.column = column;
        // The reader takes a guard off again, so that text like `'=x` comes through whole.
        self.text.extend(["\"", &guard(cell.trim()).replace('"', "\"\""), "\""]);
        Ok(())
    }
}

fn too_large() -> Error {
    Error::new(format!("it unpacks to more than the limit of {}", limits::size(limits::FILE)))
        .help("split it into smaller files")
}

fn damaged(error: impl std::fmt::Display) -> Error {
    Error::new(format!("it is not a sound .xlsx workbook ({error})"))
        .help("save it again as .xlsx or .csv")
}

pub fn from_workbook(bytes: &[u8], wanted: Option<&str>) -> Result<Grid> {
    check_unpacked_size(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    let choose = |problem: String, names: Vec<&str>| {
        Error::new(problem)
            .help(format!("choose one with --sheet NAME: {}", text::some_of(&names, 20, ", ")))
    };
    if let Some(wanted) = wanted {
        let Some(sheet) = sheets.iter().find(|sheet| text::fold(&sheet.name) == text::fold(wanted))
        else {
            let names = sheets.iter().map(|sheet| sheet.name.as_str()).collect();
            return Err(choose(format!("it has no sheet {}", text::quoted(wanted)), names));
        };
        return read_sheet(&mut workbook, &sheet.name);
    }
    let (mut names, mut filled) = (Vec::new(), Grid::default());
    for sheet in sheets.iter().filter(|sheet| sheet.visible == SheetVisible::Visible) {
        let grid = read_sheet(&mut workbook, &sheet.name)?;
        if !grid.text.is_empty() {
            names.push(sheet.name.as_str());
            filled = grid;
        }
    }
    if names.len() > 1 {
        Err(choose(format!("it has {} sheets with data", names.len()), names))
    } else {
        Ok(filled)
    }
}

/// The sizes that an archive declares may be false, so it is unpacked and counted.
fn check_unpacked_size(bytes: &[u8]) -> Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut room = limits::FILE as u64;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        if part.size() > room {
            return Err(too_large());
        }
        let size = io::copy(&mut part.take(room + 1), &mut io::sink()).map_err(damaged)?;
        room = room.checked_sub(size).ok_or_else(too_large)?;
    }
    Ok(())
}

fn read_sheet(workbook: &mut Xlsx<Cursor<&[u8]>>, name: &str) -> Result<Grid> {
    let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    let mut grid = Grid::default();
    while let Some(cell) = cells.next_cell().map_err(damaged)? {
        let text = match cell.get_value() {
            DataRef::Empty => continue,
            DataRef::SharedString(text) => (*text).to_owned(),
            DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
                text.clone()
            }
            DataRef::Int(int) => int.to_string(),
            // A spreadsheet shows 15 digits, which hides the noise of binary fractions.
            DataRef::Float(float) => {
                unambiguous(format!("{float:.14e}").parse().unwrap_or(*float).to_string())
            }
            DataRef::Bool(truth) => truth.to_string(),
            DataRef::DateTime(moment)
                if moment.is_datetime() && (1.0..2.9e6).contains(&moment.as_f64()) =>
            {
                match moment.to_ymd_hms_milli() {
                    (y, m, d, 0, 0, 0, _) => format!("{y:04}-{m:02}-{d:02}"),
                    (y, m, d, h, min, s, _) => {
                        format!("{y:04}-{m:02}-{d:02} {h:02}:{min:02}:{s:02}")
                    }
                }
            }
            DataRef::DateTime(other) => other.as_f64().to_string(),
            DataRef::Error(error) => error.to_string(),
        };
        let (row, column) = cell.get_position();
        grid.push(row as usize + 1, column as usize, &text)?;
    }
    Ok(grid)
}

/// A true number such as 8.995 gains a zero, so that it cannot be read as thousands.
fn unambiguous(number: String) -> String {
    if super::numbers::may_be_thousands(&number) { number + "0" } else { number }
}

/// A list of records. The header is row 0, so a record's number is its place in the list.
pub fn from_json(json: &str) -> Result<Grid> {
    let records: Vec<&RawValue> = serde_json::from_str(json).map_err(not_records)?;
    let fields = |record| {
        serde_json::from_str::<IndexMap<String, &RawValue>>(RawValue::get(record))
            .map_err(not_records)
    };
    let (mut grid, mut columns) = (Grid::default(), IndexSet::new());
    for record in &records {
        columns.extend(fields(record)?.into_keys());
    }
    columns.iter().enumerate().try_for_each(|(column, name)| grid.push(0, column, name))?;
    for (index, record) in records.iter().enumerate() {
        let fields = fields(record)?;
        for (column, name) in columns.iter().enumerate() {
            let cell = match fields.get(name).map(|value| value.get()) {
                None | Some("null") => continue,
                Some(text) if text.starts_with('"') => {
                    serde_json::from_str(text).map_err(not_records)?
                }
                Some(other) => unambiguous(other.into()),
            };
            grid.push(index + 1, column, &cell)?;
        }
    }
    Ok(grid)
}

fn not_records(error: serde_json::Error) -> Error {
    Error::new(format!("it is not a JSON list of records: {error}"))
}
