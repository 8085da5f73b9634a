//! The zip archive around a workbook.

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

/// What an .xlsx may hold. Each of the first two takes another pass over a sheet to read.
#[derive(Clone, Copy, Default)]
pub struct Features {
    pub formulas: bool,
    pub merged_cells: bool,
    /// Whether a row or a column is hidden, on any of the sheets.
    pub hidden_cells: bool,
    /// Set by programs that write formulas but cannot calculate them.
    pub asks_for_calculation: bool,
    /// Whether oddlot wrote it, and so stored no number, date or boolean as text.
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
    /// The sizes that an archive declares may be false, so it is unpacked and counted.
    pub fn survey(bytes: &'a [u8]) -> Result<Self> {
        const CHUNK: u64 = 1 << 16;
        /// Enough that no mark is missed where two chunks meet.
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

    /// In whichever folder.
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
