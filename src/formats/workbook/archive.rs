//! Checks the zip archive that holds a workbook, and notes which features the workbook uses.

use super::damaged;
use crate::error::{Error, Result};
use crate::formats::grid::too_large;
use crate::limits;
use std::io::{Cursor, Read};
use zip::ZipArchive;

pub struct Archive<'a> {
    pub zip: ZipArchive<Cursor<&'a [u8]>>,
    names: Vec<String>,
    pub features: Features,
}

/// The features found in an .xlsx workbook. Formulas and merged cells each cost an extra pass over
/// a sheet, so they are read only if present.
#[derive(Clone, Copy, Default)]
pub struct Features {
    pub formulas: bool,
    pub merged_cells: bool,
    /// Whether a row or a column is hidden, on any of the sheets.
    pub hidden_cells: bool,
    /// Whether the file asks to be recalculated on opening. Programs that write formulas but cannot
    /// calculate them set this flag.
    pub asks_for_calculation: bool,
    /// Whether oddlot wrote the workbook. If so, no number, date or boolean is stored as text.
    pub is_own: bool,
}

impl Features {
    fn look_at(&mut self, bytes: &[u8], is_sheet: bool) {
        let has = |mark: &str| memchr::memmem::find(bytes, mark.as_bytes()).is_some();
        self.formulas |= has("</f>") || has(":f>");
        self.is_own |= has("<dc:creator>oddlot</dc:creator><cp:lastModifiedBy>oddlot<");
        self.merged_cells |= has("mergeCell");
        self.hidden_cells |= is_sheet && (has(" hidden=\"1\"") || has(" hidden=\"true\""));
        self.asks_for_calculation |= has("CalcOnLoad=\"1") || has("CalcOnLoad=\"true");
    }
}

impl<'a> Archive<'a> {
    /// Unpacks every part to measure it and to find its features. The sizes that an archive
    /// declares may be false.
    pub fn survey(bytes: &'a [u8]) -> Result<Self> {
        const CHUNK: u64 = 1 << 16;
        /// Chunks overlap by this many bytes, so that a search cannot miss text that spans two.
        const OVERLAP: usize = 64;
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(invalid)?;
        let mut names = Vec::new();
        let mut features = Features::default();
        let mut room = limits::FILE;
        for index in 0..zip.len() {
            if let Some(Ok(name)) = zip.name_for_index(index) {
                names.push(name.to_lowercase());
            }
            let mut part = zip.by_index(index).map_err(invalid)?;
            if part.size() > room as u64 {
                return Err(too_large());
            }
            let mut window = Vec::new();
            loop {
                let size = (&mut part).take(CHUNK).read_to_end(&mut window).map_err(invalid)?;
                if size == 0 {
                    break;
                }
                room = room.checked_sub(size).ok_or_else(too_large)?;
                features.look_at(
                    &window,
                    names.last().is_some_and(|name| name.contains("worksheets/")),
                );
                window.drain(..window.len().saturating_sub(OVERLAP));
            }
        }
        Ok(Self { zip, names, features })
    }

    /// Whether any folder of the archive has a file with this name.
    pub fn has_part(&self, name: &str) -> bool {
        let is_it = |path: &String| {
            path.rsplit(['/', '\\']).next().is_some_and(|last| last.eq_ignore_ascii_case(name))
        };
        self.names.iter().any(is_it)
    }
}

fn invalid(cause: impl std::fmt::Display) -> Error {
    damaged(".xlsx, .xlsb or .ods workbook", cause)
}
