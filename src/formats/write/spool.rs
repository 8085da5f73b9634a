//! Writes rows that arrive in batches to a file.
//!
//! The rows wait in a temporary file, because their stream may still fail or start again.

use super::{Delimiting, FileKind, HeaderStyle, Sheet, needs_mark};
use crate::error::Result;
use crate::formats::disk::{self, Destination};
use crate::lang::value::Value;
use ecow::EcoString;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

/// How many bytes of the first rows are kept, to decide whether the header needs quotes.
const START: usize = 1 << 14;

pub struct Spool {
    path: PathBuf,
    kind: FileKind,
    style: Delimiting,
    file: File,
    names: Vec<EcoString>,
    start: String,
    count: usize,
    is_ascii: bool,
}

impl Spool {
    /// Returns `None` if this kind of file cannot be written in batches.
    pub fn new(path: &Path, kind: FileKind, is_raw: bool) -> Result<Option<Self>> {
        if !matches!(kind, FileKind::Csv | FileKind::Tsv | FileKind::JsonLines) {
            return Ok(None);
        }
        // Put the temporary file beside the destination. The system's temporary folder may be in
        // memory, and the destination's disk needs room for the rows anyway.
        let beside = Some(path).filter(|path| !disk::is_stream(path) && !path.starts_with("/dev"));
        let file = beside.map_or_else(tempfile::tempfile, |path| {
            tempfile::tempfile_in(disk::folder_of(&disk::follow_links(path)))
        });
        let file = file.map_err(|error| disk::cannot("write", path, &error))?;
        let style = Delimiting { heading: HeaderStyle::Left, ..Delimiting::new(kind, is_raw) };
        Ok(Some(Self {
            path: path.into(),
            kind,
            style,
            file,
            names: Vec::new(),
            start: String::new(),
            count: 0,
            is_ascii: true,
        }))
    }

    pub fn add(&mut self, rows: &Value) -> Result<()> {
        let (sheet, tick) = (Sheet::of(rows), &|_, _| Ok(()));
        self.count += sheet.rows.len();
        self.names.clone_from(&sheet.columns);
        let text = if self.kind == FileKind::JsonLines {
            sheet.json_lines("\n", tick)
        } else {
            sheet.delimited(self.style, tick)
        }?;
        self.is_ascii &= text.is_ascii();
        if self.start.len() < START {
            self.start += &text[..text.floor_char_boundary(START + 4)];
        }
        self.file
            .write_all(text.as_bytes())
            .map_err(|error| disk::cannot("write", &self.path, &error))
    }

    /// Replaces the destination's contents with the header and the rows. Returns the row count.
    pub fn finish(mut self, destination: &Destination) -> Result<usize> {
        let heading =
            if self.kind == FileKind::JsonLines { HeaderStyle::Left } else { HeaderStyle::Marked };
        let mut header = Delimiting { heading, ..self.style }.header(&self.names, &self.start);
        if self.kind == FileKind::Csv
            && !self.style.is_raw
            && needs_mark(&self.path, self.is_ascii && header.is_ascii())
        {
            header.insert(0, '\u{feff}');
        }
        destination.replace_by(|output| {
            output.write_all(header.as_bytes())?;
            self.file.rewind()?;
            io::copy(&mut io::BufReader::with_capacity(1 << 18, &self.file), output).map(drop)
        })?;
        Ok(self.count)
    }
}
