//! A table file or a pipeline, before it is known which of its rows are data.

use super::batch::{Batch, RowPlace};
use super::delimited::{self, Chunks, Dialect, LineStart};
use super::grid::Grid;
use super::input::Input;
use super::options::ReadOptions;
use super::{encoding, json, piped, workbook};
use crate::error::{Error, Result};
use crate::lang::value::Value;
use crate::limits;
use std::path::Path;

/// How many lines from the top are sampled to decide how a table is laid out.
const SAMPLE_LINES: usize = 160;
/// How many bytes at the start of a file are read to tell its kind.
const START: usize = 1 << 12;

#[derive(Clone)]
pub struct TableSource {
    pub(super) contents: SourceContents,
    pub(super) origin: SourceKind,
    /// The name of the encoding, if the source is text.
    pub(super) encoding: Option<&'static str>,
    /// A note for the user about a guessed encoding or hidden cells.
    pub note: Option<String>,
}

#[derive(Clone)]
pub(super) enum SourceContents {
    Text(Text),
    Grid(Grid),
}

/// Delimited text. A large file is assumed to be UTF-8 until a chunk shows otherwise.
#[derive(Clone)]
pub(super) struct Text {
    pub chunks: Chunks,
    /// The separator that a first line such as `sep=;` declares.
    pub declared: Option<u8>,
    /// The separator that the ending of the file's name suggests.
    pub usual: u8,
    is_decoded: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SourceKind {
    /// Delimited text, or a workbook.
    Sheet,
    /// JSON, which has no titles or footers.
    Json,
    /// Piped rows, which have no titles, footers or totals.
    Pipeline,
}

impl TableSource {
    pub fn new(input: Input, ending: &str, options: &ReadOptions) -> Result<Self> {
        let sheet = options.sheet.as_deref();
        let start = input.read(0, START)?;
        if workbook::begins(&start) {
            let grid = workbook::read(&input.whole(limits::FILE)?, sheet)?;
            let note = "the sheet has hidden rows or columns, which were read like the others";
            let note = grid.has_hidden_cells.then(|| note.into());
            return Ok(Self {
                contents: SourceContents::Grid(grid),
                origin: SourceKind::Sheet,
                encoding: None,
                note,
            });
        }
        refuse_other_kinds(&start)?;
        let usual = if ending == "tsv" { b'\t' } else { b',' };
        let is_json =
            |text: &str| matches!(ending, "json" | "jsonl" | "ndjson") || json::begins(text);
        if let Some((mark, text)) = encoding::utf8_start(&start, options.encoding.as_deref())
            && input.len() > 2 * Chunks::SIZE as u64
            && !is_json(text)
        {
            let contents =
                SourceContents::Text(Text { is_decoded: false, ..Text::new(input, mark, usual)? });
            return Ok(Self {
                contents,
                origin: SourceKind::Sheet,
                encoding: Some("UTF-8"),
                note: None,
            });
        }
        let decoded =
            encoding::data(input.whole(limits::TABLE_FILE)?, options.encoding.as_deref())?;
        refuse_other_kinds(decoded.text.as_bytes())?;
        let (contents, origin) = match is_json(&decoded.text) {
            true => (SourceContents::Grid(json::read(&decoded.text, sheet)?), SourceKind::Json),
            false => (
                SourceContents::Text(Text::new(decoded.text.into_bytes().into(), 0, usual)?),
                SourceKind::Sheet,
            ),
        };
        Ok(Self { contents, origin, encoding: Some(decoded.encoding), note: decoded.note })
    }

    /// Makes a source from a piped list, or from a single record.
    pub fn of_value(value: &Value) -> Result<Self> {
        let contents = SourceContents::Grid(piped::grid(value)?);
        Ok(Self { contents, origin: SourceKind::Pipeline, encoding: None, note: None })
    }

    /// Decodes the whole of a text that was only assumed to be UTF-8. Any other source is left
    /// unchanged.
    pub(super) fn decode(&mut self, options: &ReadOptions) -> Result<()> {
        if let SourceContents::Text(text) = &mut self.contents
            && !text.is_decoded
        {
            let bytes = text.chunks.input.clone().whole(limits::TABLE_FILE).map_err(|error| {
                error.help("only UTF-8 text may be larger, so convert it to that")
            })?;
            let decoded = encoding::data(bytes, options.encoding.as_deref())?;
            *text = Text::new(decoded.text.into_bytes().into(), 0, text.usual)?;
            (self.encoding, self.note) = (Some(decoded.encoding), decoded.note);
        }
        Ok(())
    }

    pub(super) fn text_size(&self) -> u64 {
        if let SourceContents::Text(text) = &self.contents { text.chunks.input.len() } else { 0 }
    }

    /// Fails if delimited text is larger than `limit`. This is for a caller that will hold all the
    /// rows at once.
    pub(super) fn check_size(&self, limit: usize) -> Result<()> {
        if let SourceContents::Text(text) = &self.contents {
            text.chunks.input.check_size(limit)
        } else {
            Ok(())
        }
    }

    pub(super) fn grid(&self) -> Option<&Grid> {
        if let SourceContents::Grid(grid) = &self.contents { Some(grid) } else { None }
    }

    pub fn place(&self, number: usize) -> RowPlace {
        let noun = match self.origin {
            SourceKind::Sheet => "line",
            SourceKind::Json => "record",
            SourceKind::Pipeline => "row",
        };
        RowPlace { number, noun }
    }

    /// The first rows, starting at line `from`. Delimited text is split with `dialect`.
    pub(super) fn sample(&self, from: usize, dialect: Dialect) -> Result<Vec<Batch>> {
        match &self.contents {
            SourceContents::Text(text) => {
                let (chunk, text) = text.sample(from)?;
                Ok(vec![delimited::split(text, &chunk, dialect).batch])
            }
            SourceContents::Grid(grid) => {
                let mut room = SAMPLE_LINES;
                let part = |batch: &Batch| {
                    let rest = &batch.entries
                        [batch.entries.partition_point(|row| (row.number as usize) < from)..];
                    let count = rest.len().min(room);
                    room -= count;
                    (count > 0).then(|| batch.with(rest[..count].into()))
                };
                Ok(grid.batches.iter().filter_map(part).collect())
            }
        }
    }
}

impl Text {
    /// `offset` is the length of any byte order mark.
    fn new(input: Input, offset: usize, usual: u8) -> Result<Self> {
        let tail = input.read(input.len().saturating_sub(256), 256)?;
        // DOS ends a file with this character.
        let end = input.len() - tail.iter().rev().take_while(|&&byte| byte == 0x1a).count() as u64;
        let start = input.read(offset as u64, 64)?;
        let declared = declared_separator(&start);
        let position = LineStart {
            offset: (offset + declared.map_or(0, |(length, _)| length)) as u64,
            line: 1,
        };
        let chunks = Chunks { input, position, end, quote: Some(b'"'), is_finished: false };
        Ok(Self {
            chunks,
            declared: declared.map(|(_, separator)| separator),
            usual,
            is_decoded: true,
        })
    }

    /// The first lines, starting at line `from`. Invalid UTF-8 is replaced here, and is detected
    /// later by the pass over the file.
    pub fn sample(&self, from: usize) -> Result<(delimited::Chunk, String)> {
        let mut chunks = self.chunks.clone();
        chunks.seek_line(from)?;
        let mut size = 1 << 14;
        loop {
            let mut attempt = chunks.clone();
            let Some((mut chunk, mut bytes)) = attempt.next(size)? else {
                unreachable!("no chunk has been taken")
            };
            let cut =
                delimited::line_ends(&bytes).nth(SAMPLE_LINES).filter(|&at| at + 1 < bytes.len());
            if cut.is_some() || chunk.is_last || size >= 1 << 22 {
                // A cell may have more lines than the sample, so the cut must not be inside quotes.
                if let Some(cut) = cut.filter(|&cut| {
                    memchr::memchr_iter(b'"', &bytes[..cut]).count().is_multiple_of(2)
                }) {
                    bytes.truncate(cut + 1);
                }
                // Marking the chunk as the last makes an open quote count as unclosed, so its row
                // stays in the sample.
                chunk.is_last = true;
                return Ok((chunk, String::from_utf8_lossy(&bytes).into_owned()));
            }
            size *= 4;
        }
    }
}

/// Reads a first line such as `sep=;`. Returns its length without the line end, and the separator
/// that it names.
fn declared_separator(start: &[u8]) -> Option<(usize, u8)> {
    let line = start.split(|byte| b"\r\n".contains(byte)).next()?;
    let bare = line.strip_prefix(b"\"").and_then(|rest| rest.strip_suffix(b"\""));
    let [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', separator] = *bare.unwrap_or(line) else {
        return None;
    };
    // If the line is quoted and no table follows it, the line is an item with that name.
    let is_item = bare.is_some() && start.trim_ascii_end() == line;
    (!is_item && separator != b'"').then_some((line.len(), separator))
}

pub fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Names the kind of file, if it is a kind that people mistake for a table but that cannot be read
/// as one.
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
    // XML need not start with a declaration.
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
