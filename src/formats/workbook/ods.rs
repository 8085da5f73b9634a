//! Reads OpenDocument spreadsheets.
//!
//! calamine's reader is not used, because it reports neither merged cells nor how a number is
//! shown. It also expands repeated cells before any limit can be applied.

use super::archive::Archive;
use super::format::NumberFormat;
use super::{SheetName, Workbook, damaged, has_password, uncalculated};
use crate::error::{Error, Result};
use crate::formats::cell::RawCell;
use crate::formats::grid::{self, Grid, GridBuilder};
use crate::limits;
use foldhash::HashSet;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use std::io::{BufRead, BufReader, Read};

/// The most characters that a spreadsheet's cell holds.
const LONGEST_CELL: usize = 32_767;

pub struct Ods<'a> {
    archive: Archive<'a>,
    /// The names of the sheets that have data. `sheets` fills this in.
    filled: HashSet<String>,
}

impl<'a> Ods<'a> {
    pub fn open(mut archive: Archive<'a>) -> Result<Self> {
        let mut manifest = String::new();
        let part = archive.zip.by_name("META-INF/manifest.xml").map_err(bad)?;
        part.take(1 << 20).read_to_string(&mut manifest).map_err(bad)?;
        if manifest.contains("encryption-data") {
            return Err(has_password());
        }
        Ok(Self { archive, filled: HashSet::default() })
    }

    fn content(&mut self) -> Result<Reader<impl BufRead>> {
        let part = self.archive.zip.by_name("content.xml").map_err(bad)?;
        let mut xml = Reader::from_reader(BufReader::new(part));
        xml.config_mut().expand_empty_elements = true;
        Ok(xml)
    }
}

impl Workbook for Ods<'_> {
    fn sheets(&mut self) -> Result<Vec<SheetName>> {
        let mut xml = self.content()?;
        let mut buffer = Vec::new();
        let mut sheets: Vec<SheetName> = Vec::new();
        let mut filled = HashSet::default();
        let mut style = String::new();
        let mut hidden_styles = HashSet::default();
        while let Some(event) = next_event(&mut xml, &mut buffer)? {
            let Event::Start(tag) = event else { continue };
            match tag.name().as_ref() {
                "style:style" => style = attribute(&tag, "style:name")?,
                "style:table-properties" if attribute(&tag, "table:display")? == "false" => {
                    hidden_styles.insert(style.clone());
                }
                "table:table" => sheets.push(SheetName {
                    name: attribute(&tag, "table:name")?,
                    is_visible: !hidden_styles.contains(&attribute(&tag, "table:style-name")?),
                }),
                "table:table-cell" => {
                    if let Some(sheet) = sheets.last().filter(|last| !filled.contains(&last.name))
                        && !Written::read(&tag, &mut xml)?.is_empty()
                    {
                        filled.insert(sheet.name.clone());
                    }
                }
                _ => {}
            }
        }
        drop(xml);
        self.filled = filled;
        Ok(sheets)
    }

    fn is_filled(&mut self, sheet: &str) -> Result<bool> {
        Ok(self.filled.contains(sheet))
    }

    fn read(&mut self, sheet: &str) -> Result<Grid> {
        let mut xml = self.content()?;
        let mut buffer = Vec::new();
        let mut builder = GridBuilder::default();
        let mut is_wanted = false;
        let (mut row, mut has_hidden_cells) = (0usize, false);
        while let Some(event) = next_event(&mut xml, &mut buffer)? {
            match event {
                Event::Start(tag) if tag.name().as_ref() == "table:table" => {
                    is_wanted = attribute(&tag, "table:name")? == sheet;
                }
                Event::Start(tag) if is_wanted && tag.name().as_ref() == "table:table-column" => {
                    has_hidden_cells |= is_hidden(&tag)?;
                }
                Event::Start(tag) if is_wanted && tag.name().as_ref() == "table:table-row" => {
                    let repeats = count(&attribute(&tag, "table:number-rows-repeated")?)?;
                    let cells = read_row(&mut xml, row)?;
                    let end = row.saturating_add(repeats);
                    if !cells.is_empty() {
                        has_hidden_cells |= is_hidden(&tag)?;
                        push_rows(&mut builder, row..end, &cells)?;
                    }
                    row = end;
                }
                Event::End(tag) if is_wanted && tag.name().as_ref() == "table:table" => {
                    return Ok(Grid { has_hidden_cells, ..builder.finish()? });
                }
                _ => {}
            }
        }
        Err(bad("it is cut short"))
    }
}

/// A cell as it is stored in the file.
#[derive(Default)]
struct Written {
    kind: String,
    value: String,
    shown: String,
    /// Whether the cell has a formula but no text for the formula's result.
    has_bare_formula: bool,
    is_error: bool,
    repeats: usize,
    rows_spanned: usize,
}

impl Written {
    /// Reads up to the end of the cell that `tag` begins.
    fn read(tag: &BytesStart, xml: &mut Reader<impl BufRead>) -> Result<Self> {
        let mut cell = Self { repeats: 1, rows_spanned: 1, ..Self::default() };
        for attribute in tag.attributes() {
            let attribute = attribute.map_err(bad)?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(bad)?;
            match attribute.key.as_ref() {
                "office:value-type" | "calcext:value-type" if value == "error" => {
                    cell.is_error = true;
                }
                "office:value-type" => cell.kind = value.into(),
                "office:value"
                | "office:date-value"
                | "office:string-value"
                | "office:boolean-value" => cell.value = value.into(),
                "table:formula" => cell.has_bare_formula = true,
                "table:number-columns-repeated" => cell.repeats = count(&value)?,
                "table:number-rows-spanned" => cell.rows_spanned = count(&value)?,
                _ => {}
            }
        }
        let paragraphs = read_paragraphs(xml, &mut cell.shown)?;
        // A formula whose result is empty text has no type, but it does have a paragraph.
        cell.has_bare_formula &= paragraphs == 0;
        Ok(cell)
    }

    fn is_empty(&self) -> bool {
        self.value.is_empty() && self.shown.trim().is_empty()
    }
}

/// Appends a cell's text to `text`, skipping comments and drawings. Returns the number of
/// paragraphs.
fn read_paragraphs(xml: &mut Reader<impl BufRead>, text: &mut String) -> Result<usize> {
    let mut buffer = Vec::new();
    let mut paragraphs = 0;
    let mut depth = 0usize;
    loop {
        match next_event(xml, &mut buffer)?.ok_or_else(|| bad("it is cut short"))? {
            Event::Start(tag) if depth == 0 && tag.name().as_ref() != "text:p" => {
                xml.read_to_end_into(tag.name(), &mut Vec::new()).map_err(bad)?;
            }
            Event::Start(tag) => {
                depth += 1;
                match tag.name().as_ref() {
                    "text:p" => {
                        if paragraphs > 0 {
                            text.push('\n');
                        }
                        paragraphs += 1;
                    }
                    "text:line-break" => text.push('\n'),
                    "text:tab" => text.push('\t'),
                    "text:s" => {
                        let room = LONGEST_CELL.saturating_sub(text.len()).max(1);
                        let spaces = count(&attribute(&tag, "text:c")?)?;
                        text.extend(std::iter::repeat_n(' ', spaces.min(room)));
                    }
                    _ => {}
                }
            }
            Event::End(_) if depth == 0 => return Ok(paragraphs),
            Event::End(_) => depth -= 1,
            Event::Text(part) if depth > 0 => *text += &part.xml10_content(),
            Event::CData(part) if depth > 0 => *text += &part.xml10_content(),
            Event::GeneralRef(name) => {
                *text += &quick_xml::escape::unescape(&format!("&{};", &*name)).map_err(bad)?;
            }
            _ => {}
        }
    }
}

/// The filled cells of a row, each with its first column.
fn read_row(xml: &mut Reader<impl BufRead>, row: usize) -> Result<Vec<(usize, Written)>> {
    let mut buffer = Vec::new();
    let mut cells = Vec::new();
    let mut column = 0usize;
    loop {
        match next_event(xml, &mut buffer)? {
            Some(Event::Start(tag)) => {
                let cell = Written::read(&tag, xml)?;
                let next = column.saturating_add(cell.repeats);
                if cell.is_empty() && cell.has_bare_formula && cell.kind.is_empty() {
                    return Err(uncalculated(row, column));
                } else if !cell.is_empty() && tag.name().as_ref() == "table:table-cell" {
                    if next > limits::COLUMNS + limits::ADDED_COLUMNS {
                        return Err(grid::too_wide(format_args!("row {}", row.saturating_add(1))));
                    }
                    cells.push((column, cell));
                }
                column = next;
            }
            Some(Event::End(_)) | None => return Ok(cells),
            Some(_) => {}
        }
    }
}

fn push_rows(
    builder: &mut GridBuilder,
    rows: std::ops::Range<usize>,
    cells: &[(usize, Written)],
) -> Result<()> {
    let mut scratch = String::new();
    for row in rows {
        for (first, cell) in cells {
            let format;
            let entry = match cell.kind.as_str() {
                _ if cell.is_error => RawCell::failure(&cell.shown),
                "float" | "currency" | "percentage" => {
                    format = NumberFormat::of_example(
                        &cell.shown,
                        cell.kind == "percentage",
                        cell.value.starts_with('-'),
                    );
                    format.entry(cell.value.parse().map_err(bad)?, &mut scratch)
                }
                "date" => RawCell::date(&cell.value),
                _ if cell.value.is_empty() => RawCell::text(&cell.shown),
                _ => RawCell::text(&cell.value),
            };
            for column in *first..first + cell.repeats {
                let last_row = row.saturating_add(cell.rows_spanned);
                builder.push_merged(row + 1, column, entry, last_row)?;
            }
        }
        if row >= limits::FILE / 8 {
            return Err(grid::too_large());
        }
    }
    Ok(())
}

fn next_event<'b>(
    xml: &mut Reader<impl BufRead>,
    buffer: &'b mut Vec<u8>,
) -> Result<Option<Event<'b>>> {
    buffer.clear();
    Ok(Some(xml.read_event_into(buffer).map_err(bad)?).filter(|event| *event != Event::Eof))
}

/// The value of the tag's attribute `name`, or an empty string if the tag has no such attribute.
pub(super) fn attribute(tag: &BytesStart, name: &str) -> Result<String> {
    match tag.try_get_attribute(name).map_err(bad)? {
        Some(found) => Ok(found.normalized_value(XmlVersion::Implicit1_0).map_err(bad)?.into()),
        None => Ok(String::new()),
    }
}

fn is_hidden(row_or_column: &BytesStart) -> Result<bool> {
    Ok(matches!(attribute(row_or_column, "table:visibility")?.as_str(), "collapse" | "filter"))
}

fn count(attribute: &str) -> Result<usize> {
    if attribute.is_empty() {
        return Ok(1);
    }
    attribute.parse().map(std::num::NonZeroUsize::get).map_err(bad)
}

fn bad(cause: impl std::fmt::Display) -> Error {
    damaged(".ods workbook", cause)
}
