//! Reads the cells' number formats in .xls and .xlsb workbooks, following [MS-XLS] and [MS-XLSB].

use super::format::NumberFormat;
use foldhash::HashMap;
use quick_xml::events::Event;
use std::io::{self, Cursor, Read};

#[derive(Default)]
pub struct Formats {
    pub styles: Vec<NumberFormat>,
    /// The index into `styles` for each numeric cell that has a format, by row and column.
    pub cells: HashMap<(u32, u32), usize>,
    pub has_hidden_cells: bool,
}

#[derive(Default)]
struct Styles {
    codes: HashMap<u32, String>,
    /// For each style, the number of its format.
    formats: Vec<u32>,
    has_hidden_cells: bool,
    cells: HashMap<(u32, u32), usize>,
}

impl Styles {
    fn note_cell(&mut self, row: u32, column: u32, style: u32) {
        if self.formats.get(style as usize).is_some_and(|&format| format != 0) {
            self.cells.insert((row, column), style as usize);
        }
    }

    fn finish(self) -> Formats {
        let code = |format| match (self.codes.get(format), format) {
            (Some(code), _) => code,
            (_, 2 | 4) => "0.00",
            (_, 9) => "0%",
            (_, 10) => "0.00%",
            _ => "",
        };
        let styles = self.formats.iter().map(code).map(NumberFormat::of_code).collect();
        Formats { styles, cells: self.cells, has_hidden_cells: self.has_hidden_cells }
    }
}

/// Reads a little-endian integer. A record that is too short gives 0; calamine refuses such a
/// record anyway.
fn integer(record: &[u8], at: usize, length: usize) -> u32 {
    let bytes = record.get(at..at + length).unwrap_or_default();
    bytes.iter().rfold(0, |sum, &byte| sum << 8 | u32::from(byte))
}

fn characters(bytes: Option<&[u8]>, count: u32, is_wide: bool) -> String {
    let size = 1 + usize::from(is_wide);
    let units = bytes.unwrap_or_default().chunks_exact(size).take(count as usize);
    String::from_utf16_lossy(&units.map(|unit| integer(unit, 0, size) as u16).collect::<Vec<_>>())
}

/// Reads the formats of one sheet of an .xls workbook. `sheet` counts from 0.
pub fn xls(bytes: &[u8], sheet: usize) -> io::Result<Formats> {
    const FORMULA: u32 = 0x06;
    const EOF: u32 = 0x0A;
    const COLUMN: u32 = 0x7D;
    const ROW: u32 = 0x208;
    const BOUND_SHEET: u32 = 0x85;
    const MUL_RK: u32 = 0xBD;
    const XF: u32 = 0xE0;
    const NUMBER: u32 = 0x203;
    const RK: u32 = 0x27E;
    const FORMAT: u32 = 0x41E;
    let mut file = cfb::CompoundFile::open(Cursor::new(bytes))?;
    // Excel 95 named the stream `Book`, and wrote text without a flag for wide characters.
    let is_old = !file.exists("Workbook");
    let mut stream = Vec::new();
    file.open_stream(if is_old { "Book" } else { "Workbook" })?.read_to_end(&mut stream)?;
    let records = |mut at: usize| {
        let stream = &stream;
        std::iter::from_fn(move || {
            let kind = integer(stream, at, 2);
            let record = stream.get(at + 4..at + 4 + integer(stream, at + 2, 2) as usize)?;
            at += 4 + record.len();
            (kind != EOF).then_some((kind, record))
        })
    };
    let mut styles = Styles::default();
    let mut starts = Vec::new();
    for (kind, record) in records(0) {
        match kind {
            FORMAT => {
                let code = match is_old {
                    true => characters(record.get(3..), integer(record, 2, 1), false),
                    false => characters(
                        record.get(5..),
                        integer(record, 2, 2),
                        integer(record, 4, 1) & 1 == 1,
                    ),
                };
                styles.codes.insert(integer(record, 0, 2), code);
            }
            XF => styles.formats.push(integer(record, 2, 2)),
            BOUND_SHEET => starts.push(integer(record, 0, 4) as usize),
            _ => {}
        }
    }
    for (kind, record) in starts.get(sheet).copied().into_iter().flat_map(records) {
        styles.has_hidden_cells |= (kind == ROW && integer(record, 12, 1) & 0x20 != 0)
            || (kind == COLUMN && integer(record, 8, 1) & 1 != 0);
        let cells = match kind {
            NUMBER | RK | FORMULA => 1,
            MUL_RK => record.len().saturating_sub(6) / 6,
            _ => 0,
        };
        for cell in 0..cells {
            let column = integer(record, 2, 2) + cell as u32;
            styles.note_cell(integer(record, 0, 2), column, integer(record, 4 + 6 * cell, 2));
        }
    }
    Ok(styles.finish())
}

pub fn xlsb(bytes: &[u8], sheet: &str) -> io::Result<Formats> {
    const ROW: u32 = 0;
    const CELL_RK: u32 = 2;
    const CELL_REAL: u32 = 5;
    const FORMULA_NUMBER: u32 = 9;
    const FORMAT: u32 = 44;
    const XF: u32 = 47;
    const COLUMN: u32 = 60;
    const BUNDLE_SHEET: u32 = 156;
    const BEGIN_CELL_XFS: u32 = 617;
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes))?;
    let mut part = |name: &str| {
        let mut bytes = Vec::new();
        zip.by_name(name).map_or(Ok(0), |mut part| part.read_to_end(&mut bytes)).map(|_| bytes)
    };
    let text = |record: &[u8], at| characters(record.get(at + 4..), integer(record, at, 4), true);
    let mut styles = Styles::default();
    for (kind, record) in xlsb_records(&part("xl/styles.bin")?) {
        match kind {
            FORMAT => drop(styles.codes.insert(integer(record, 0, 2), text(record, 2))),
            // The XF records before this marker belong to named styles, not to cells.
            BEGIN_CELL_XFS => styles.formats.clear(),
            XF => styles.formats.push(integer(record, 2, 2)),
            _ => {}
        }
    }
    let id = xlsb_records(&part("xl/workbook.bin")?).find_map(|(kind, record)| {
        let id = (kind == BUNDLE_SHEET).then(|| text(record, 8))?;
        (text(record, 12 + 2 * id.len()) == sheet).then_some(id)
    });
    let relations = part("xl/_rels/workbook.bin.rels")?;
    let target = id.and_then(|id| target(&relations, &id)).unwrap_or_default();
    let mut row = 0;
    for (kind, record) in xlsb_records(&part(&format!("xl/{target}"))?) {
        styles.has_hidden_cells |= (kind == ROW && integer(record, 11, 1) & 0x10 != 0)
            || (kind == COLUMN && integer(record, 16, 1) & 1 != 0);
        match kind {
            ROW => row = integer(record, 0, 4),
            CELL_RK | CELL_REAL | FORMULA_NUMBER => {
                styles.note_cell(row, integer(record, 0, 4), integer(record, 4, 3));
            }
            _ => {}
        }
    }
    Ok(styles.finish())
}

/// Splits an .xlsb part into records. Each record starts with its kind and its length, both stored
/// with seven bits to a byte.
fn xlsb_records(mut rest: &[u8]) -> impl Iterator<Item = (u32, &[u8])> {
    std::iter::from_fn(move || {
        let mut varint = || {
            let length = 1 + rest.iter().take(4).position(|&byte| byte < 0x80)?;
            let bytes = rest.split_off(..length)?;
            Some(bytes.iter().rfold(0, |sum, &byte| sum << 7 | u32::from(byte & 0x7f)))
        };
        let (kind, length) = (varint()?, varint()?);
        Some((kind, rest.split_off(..length as usize)?))
    })
}

fn target(relations: &[u8], id: &str) -> Option<String> {
    let mut xml = quick_xml::Reader::from_reader(relations);
    loop {
        match xml.read_event().ok()? {
            Event::Start(tag) | Event::Empty(tag)
                if super::ods::attribute(&tag, "Id").ok()? == id =>
            {
                return super::ods::attribute(&tag, "Target").ok();
            }
            Event::Eof => return None,
            _ => {}
        }
    }
}
