//! Any table file, whatever its kind.

use super::delimited::Delimited;
use super::grid::Grid;
use super::row::RowCursor;
use super::{disk, encoding, json, workbook};
use crate::error::{Error, Result};
use crate::{limits, text};
use std::path::Path;

/// What the user said about a file; the rest is worked out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reading {
    pub encoding: Option<String>,
    pub separator: Option<u8>,
    /// Of a workbook, or the list in JSON that has several.
    pub sheet: Option<String>,
}

pub struct Table {
    contents: Contents,
    /// What had to be assumed.
    pub note: Option<String>,
}

enum Contents {
    /// Split as it is read, so that it takes no more memory than the file's size.
    Delimited(Delimited),
    Typed(Grid),
}

impl Table {
    pub fn open(path: &Path, reading: &Reading) -> Result<Self> {
        let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
        let is_json = matches!(ending.to_str(), Some("json" | "jsonl" | "ndjson"));
        Self::new(disk::read(path, limits::FILE)?, is_json, reading).map_err(|error| {
            error.context(format!("cannot read {}", text::visible(&path.to_string_lossy())))
        })
    }

    pub fn new(bytes: Vec<u8>, is_json: bool, reading: &Reading) -> Result<Self> {
        let sheet = reading.sheet.as_deref();
        if workbook::begins(&bytes) {
            return Ok(Self {
                contents: Contents::Typed(workbook::read(&bytes, sheet)?),
                note: None,
            });
        }
        refuse_other_kinds(&bytes)?;
        let (text, note) = encoding::decode(bytes, reading.encoding.as_deref())?;
        refuse_other_kinds(text.as_bytes())?;
        let contents = if is_json || json::begins(&text) {
            Contents::Typed(json::read(&text, sheet)?)
        } else {
            Contents::Delimited(Delimited::new(text, reading.separator)?)
        };
        Ok(Self { contents, note })
    }

    /// Whether a row's cells were counted off by separators, so that a slip shifts them.
    pub fn is_delimited(&self) -> bool {
        self.delimited().is_some()
    }

    pub fn delimited(&self) -> Option<&Delimited> {
        if let Contents::Delimited(delimited) = &self.contents { Some(delimited) } else { None }
    }

    /// The size that `Row::offset` counts towards.
    pub fn extent(&self) -> usize {
        match &self.contents {
            Contents::Delimited(delimited) => delimited.text().len(),
            Contents::Typed(grid) => grid.len(),
        }
    }

    /// Roughly how many rows there are.
    pub fn likely_rows(&self) -> usize {
        match &self.contents {
            Contents::Delimited(delimited) => delimited.likely_rows(),
            Contents::Typed(grid) => grid.len().min(limits::FILE / 256),
        }
    }

    /// Every row that is not empty, from the top.
    pub fn rows(&self) -> RowCursor<'_> {
        match &self.contents {
            Contents::Delimited(delimited) => RowCursor::of_text(delimited.records()),
            Contents::Typed(grid) => RowCursor::of_grid(grid),
        }
    }

    /// `rows` for the last time. Delimited text gives its memory back as it is read, to make room
    /// for what is made of it.
    pub fn drain(&mut self) -> RowCursor<'_> {
        match &mut self.contents {
            Contents::Delimited(delimited) => RowCursor::of_text(delimited.drain()),
            Contents::Typed(grid) => RowCursor::of_grid(grid),
        }
    }
}

/// The kind of a file that people take for a table, though it is none that can be read.
pub fn other_kind(bytes: &[u8]) -> Option<&'static str> {
    const KINDS: [(&[u8], &str); 8] = [
        (b"<?xml", "XML"),
        (b"<rss ", "XML"),
        (b"<!doctype html", "a web page"),
        (b"<html", "a web page"),
        (b"<table", "a web page"),
        (b"%PDF-", "a PDF"),
        (b"{\\rtf", "rich text"),
        (b"\x1f\x8b", "packed with gzip"),
    ];
    let bytes = bytes.trim_ascii_start();
    let begins =
        |mark: &[u8]| bytes.get(..mark.len()).is_some_and(|start| start.eq_ignore_ascii_case(mark));
    let kind = KINDS.iter().find(|(mark, _)| begins(mark)).map(|(_, kind)| *kind);
    // XML may do without its declaration.
    let is_tagged = bytes.starts_with(b"<")
        && bytes.trim_ascii_end().ends_with(b">")
        && memchr::memmem::find(bytes, b"</").is_some();
    kind.or(is_tagged.then_some("XML"))
}

fn refuse_other_kinds(bytes: &[u8]) -> Result<()> {
    match other_kind(bytes) {
        Some(kind) => Err(Error::new(format!("it is {kind}, which is not read"))
            .help("get it as .csv, .xlsx or .json, or convert it to one of those")),
        None => Ok(()),
    }
}
