//! The rows of any table file or pipeline, before it is known which of them are data.

use super::cell::{Cell, CellKind};
use super::delimited::Delimited;
use super::grid::{Grid, GridBuilder};
use super::row::{Cursor, Place};
use super::{encoding, json, workbook, write};
use crate::error::{Error, Result};
use crate::formats::disk;
use crate::lang::value::{Value, inference::Conventions};
use crate::text::numbers::{self, Numeral};
use crate::{limits, text};
use std::path::Path;

/// What the user said about a file; the rest is worked out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ReadOptions {
    /// Stands in for a header.
    pub columns: Option<Vec<String>>,
    pub conventions: Conventions,
    /// Of a workbook, or the list in JSON that has several.
    pub sheet: Option<String>,
    pub separator: Option<u8>,
    pub encoding: Option<String>,
}

pub struct Source {
    contents: Contents,
    /// What had to be assumed.
    pub note: Option<String>,
}

enum Contents {
    Delimited(Delimited),
    Grid(Grid, Origin),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    /// Delimited text, or a workbook.
    Sheet,
    /// It has no titles or footers, and any header is row 0.
    Json,
    /// Like JSON, and with no totals either.
    Pipeline,
}

impl Source {
    pub fn open(path: &Path, options: &ReadOptions) -> Result<Self> {
        Self::new(disk::read(path, limits::FILE)?, &ending(path), options)
            .map_err(|error| cannot_read(path, error))
    }

    pub fn new(bytes: Vec<u8>, ending: &str, options: &ReadOptions) -> Result<Self> {
        let sheet = options.sheet.as_deref();
        if workbook::begins(&bytes) {
            let contents = Contents::Grid(workbook::read(&bytes, sheet)?, Origin::Sheet);
            return Ok(Self { contents, note: None });
        }
        refuse_other_kinds(&bytes)?;
        let (text, note) = encoding::data(bytes, options.encoding.as_deref())?;
        refuse_other_kinds(text.as_bytes())?;
        let contents = if matches!(ending, "json" | "jsonl" | "ndjson") || json::begins(&text) {
            Contents::Grid(json::read(&text, sheet)?, Origin::Json)
        } else {
            let usual = if ending == "tsv" { b'\t' } else { b',' };
            Contents::Delimited(Delimited::new(text, options.separator, usual)?)
        };
        Ok(Self { contents, note })
    }

    /// A list, or one record. A cell that came from a file is shown as that spelt it.
    pub fn of_value(value: &Value) -> Result<Self> {
        let (columns, rows) = write::columns_and_rows(value);
        let mut grid = GridBuilder::default();
        for (column, name) in columns.iter().flat_map(|names| names.iter()).enumerate() {
            grid.push(0, column, Cell::text(name))?;
        }
        for (number, row) in (1..).zip(rows) {
            let mut push =
                |column, value, spelling| push_value(&mut grid, number, column, value, spelling);
            match (&columns, &row) {
                (Some(columns), Value::Record(record)) => {
                    for (column, name) in columns.iter().enumerate() {
                        if let Some(slot) = record.columns().slot(name) {
                            push(column, record.value(slot), record.spelling(slot))?;
                        }
                    }
                }
                (_, Value::List(cells)) => {
                    (0..).zip(cells.items()).try_for_each(|(at, cell)| push(at, cell, None))?;
                }
                _ => push(0, &row, None)?,
            }
        }
        Ok(Self { contents: Contents::Grid(grid.finish()?, Origin::Pipeline), note: None })
    }

    pub fn delimited(&self) -> Option<&Delimited> {
        if let Contents::Delimited(delimited) = &self.contents { Some(delimited) } else { None }
    }

    pub(super) fn origin(&self) -> Origin {
        if let Contents::Grid(_, origin) = self.contents { origin } else { Origin::Sheet }
    }

    /// Of its widest row, if the cells have places of their own and are not counted off.
    pub(super) fn width(&self) -> Option<usize> {
        match &self.contents {
            Contents::Delimited(_) => None,
            Contents::Grid(grid, _) => Some(grid.width()),
        }
    }

    pub fn place(&self, number: usize) -> Place {
        let noun = match self.origin() {
            Origin::Sheet => "line",
            Origin::Json => "record",
            Origin::Pipeline => "row",
        };
        Place { number, noun }
    }

    /// Whether it may have more rows than `count`.
    pub(super) fn exceeds(&self, count: usize) -> bool {
        match &self.contents {
            Contents::Delimited(delimited) => delimited.exceeds(count),
            Contents::Grid(grid, _) => grid.len() > count,
        }
    }

    pub fn rows(&self) -> Cursor<'_> {
        self.parts(usize::MAX).swap_remove(0)()
    }

    /// One or more runs of rows, each of about `size` bytes, that can be read side by side.
    pub(super) fn parts(&self, size: usize) -> Vec<Part<'_>> {
        match &self.contents {
            Contents::Delimited(delimited) => {
                let parts = delimited.parts(size).into_iter();
                parts
                    .map(|part| Box::new(move || Cursor::Text(part.records().into())) as _)
                    .collect()
            }
            Contents::Grid(grid, _) => {
                let step = size / 8 / grid.width().max(1) + 1;
                let part = |first: usize| {
                    let rows = first..grid.len().min(first + step);
                    Box::new(move || Cursor::Grid { grid, rows, cells: Vec::new() }) as _
                };
                (0..=grid.len()).step_by(step).map(part).collect()
            }
        }
    }
}

pub(super) type Part<'a> = Box<dyn FnOnce() -> Cursor<'a> + Send + 'a>;

fn push_value(
    grid: &mut GridBuilder,
    row: usize,
    column: usize,
    value: &Value,
    spelling: Option<&str>,
) -> Result<()> {
    let printed;
    let cell = match value {
        Value::Date(_) | Value::Time(_) => {
            printed = value.to_string();
            Cell::new(
                if let Value::Date(_) = value { CellKind::Date } else { CellKind::Text },
                &printed,
            )
        }
        Value::Text(text) => Cell::spaced(CellKind::Text, text),
        Value::Nothing => Cell::text(spelling.unwrap_or_default()),
        other => {
            printed = write::json(other);
            // A bare `8.995` may have come from a file that meant thousands.
            let is_sure = |it: Numeral| spelling.is_some() || !it.is_ambiguous();
            let is_number =
                other.as_decimal().is_some() && numbers::read(&printed).is_some_and(is_sure);
            Cell::new(if is_number { CellKind::Number } else { CellKind::Text }, &printed)
        }
    };
    let spelt = spelling.map(|shown| Cell { shown, stored: shown.trim(), ..cell });
    grid.push(row, column, spelt.unwrap_or(cell))
}

pub fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn cannot_read(path: &Path, error: Error) -> Error {
    error.context(format!("cannot read {}", text::visible(&path.to_string_lossy())))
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
