//! Splits a chunk of text into rows and cells, allowing for the mistakes people make with quotes.

use super::chunks::ends_line;
use super::marks::Marks;
use super::{Chunk, Dialect, LineStart, Quoting};
use crate::formats::batch::{Batch, CellSpan, Flaw, Packed, RowEntry};

pub struct Split {
    pub batch: Batch,
    /// If the chunk ends inside a quoted cell, this is the start of that cell's row. The batch
    /// stops before that row.
    pub rest: Option<LineStart>,
    /// Whether a badly quoted cell has `\"` where it goes wrong. That suggests that the file
    /// escapes quotes with backslashes.
    pub shows_backslash: bool,
}

/// Splits `text`, which holds the bytes of `chunk`. Empty rows are left out, but a lone `""` is a
/// row.
pub fn split(mut text: String, chunk: &Chunk, dialect: Dialect) -> Split {
    let mut splitter = Splitter {
        text: &text,
        chunk,
        dialect,
        marks: Marks::new(text.as_bytes(), dialect.separator, dialect.quoting.quote()),
        spans: Vec::with_capacity(text.len() / 8),
        entries: Vec::with_capacity(text.len() / 64),
        unescaped: String::new(),
        line: chunk.start.line,
        flaw: None,
        shows_backslash: false,
    };
    let rest = splitter.rows();
    let Splitter { spans, entries, unescaped, shows_backslash, .. } = splitter;
    text.reserve_exact(unescaped.len());
    text += &unescaped;
    let batch = Batch::new(Packed { text, spans, values: Vec::new() }, entries, "line");
    Split { batch, rest, shows_backslash }
}

struct Splitter<'a> {
    text: &'a str,
    chunk: &'a Chunk,
    dialect: Dialect,
    marks: Marks<'a>,
    spans: Vec<CellSpan>,
    entries: Vec<RowEntry>,
    /// The text of the cells that had escapes, with the escapes removed. It is appended to `text`
    /// when the chunk is done.
    unescaped: String,
    line: u32,
    /// The flaw of the row that is being split.
    flaw: Option<Flaw>,
    shows_backslash: bool,
}

impl Splitter<'_> {
    /// Splits all the rows. If the chunk ends in the middle of a row, returns the start of that
    /// row.
    fn rows(&mut self) -> Option<LineStart> {
        let bytes = self.text.as_bytes();
        let (mut start, mut follows_gap) = (0, false);
        while start < bytes.len() {
            let (first, number) = (self.spans.len(), self.line);
            let Some(end) = self.row(start) else {
                return Some(LineStart {
                    offset: self.chunk.start.offset + start as u64,
                    line: number,
                });
            };
            let mut last = end;
            while last < bytes.len() && !ends_line(bytes, last) {
                last = self.marks.next();
            }
            if self.is_blank(first) {
                self.spans.truncate(first);
                follows_gap = true;
            } else {
                let flaw = self.flaw.max((end == bytes.len()).then_some(Flaw::Unended));
                let (first, width) = (first as u32, (self.spans.len() - first) as u32);
                self.entries.push(RowEntry {
                    number,
                    first,
                    width,
                    follows_gap,
                    flaw,
                    ..RowEntry::default()
                });
                follows_gap = false;
            }
            self.flaw = None;
            self.line += 1;
            start = last + 1;
        }
        None
    }

    /// Splits the row at `start`, and returns the offset of its line end. Returns `None` if the
    /// chunk ends inside a quoted cell.
    #[inline(always)]
    fn row(&mut self, mut start: usize) -> Option<usize> {
        let (bytes, separator) = (self.text.as_bytes(), self.dialect.separator);
        let quote = self.dialect.quoting.quote();
        loop {
            let mut end = self.marks.next();
            let mut mark = bytes.get(end).copied();
            if mark == quote && mark.is_some() {
                end = self.cell_with_quote(start, end)?;
                mark = bytes.get(end).copied();
            } else if end > start || separator != Some(b' ') {
                self.spans.push(CellSpan::new(start, end, CellSpan::BARE));
            }
            if mark != separator || mark.is_none() {
                return Some(end);
            }
            start = end + 1;
        }
    }

    /// Adds the cell at `start`, which has a quote at `opening`, and returns the offset of its end.
    #[inline(always)]
    fn cell_with_quote(&mut self, start: usize, opening: usize) -> Option<usize> {
        let bytes = self.text.as_bytes();
        if bytes[start..opening].iter().any(|&byte| byte != b' ') {
            return Some(self.bare_cell(start));
        }
        let (mut is_tall, mut lines, mut has_escapes) = (false, 0, false);
        let closing = loop {
            let place = self.marks.next();
            match bytes.get(place) {
                None if self.chunk.is_last => return Some(self.unclosed(start, opening)),
                None => return None,
                Some(b'\r' | b'\n') => {
                    is_tall = true;
                    lines += u32::from(ends_line(bytes, place));
                }
                Some(&mark) if mark != bytes[opening] => {}
                Some(_)
                    if self.dialect.quoting == Quoting::Backslash
                        && is_escaped(&bytes[..place]) => {}
                Some(&mark) if bytes.get(place + 1) == Some(&mark) => {
                    has_escapes = true;
                    self.marks.next();
                }
                Some(_) => break place,
            }
        };
        let end = self.cell_end();
        if end > closing + 1 && !self.text[closing + 1..end].trim().is_empty() {
            if is_tall {
                return Some(self.unclosed(start, opening));
            }
            // In a cell such as `"Lucky" mace`, the quotes are part of the text.
            self.shows_backslash |= bytes[closing - 1] == b'\\';
            self.spans.push(CellSpan::new(start, end, CellSpan::BARE));
        } else if has_escapes || self.dialect.quoting == Quoting::Backslash {
            self.unescape(opening, closing);
        } else {
            self.spans.push(CellSpan::new(opening + 1, closing, CellSpan::QUOTED));
        }
        if is_tall {
            self.flaw = self.flaw.max(Some(Flaw::Tall));
            self.line += lines;
        }
        Some(end)
    }

    /// Skips any quotes, and returns the offset of the next separator or line end.
    #[inline(always)]
    fn cell_end(&mut self) -> usize {
        loop {
            let place = self.marks.next();
            if self
                .text
                .as_bytes()
                .get(place)
                .is_none_or(|&mark| Some(mark) != self.dialect.quoting.quote())
            {
                return place;
            }
        }
    }

    fn bare_cell(&mut self, start: usize) -> usize {
        let end = self.cell_end();
        self.spans.push(CellSpan::new(start, end, CellSpan::BARE));
        end
    }

    /// Reads an unclosed quote as a plain character, and marks its row as flawed.
    #[cold]
    fn unclosed(&mut self, start: usize, opening: usize) -> usize {
        self.flaw = Some(Flaw::UnclosedQuote);
        let line = self.text[opening..].split(['\r', '\n']).next().unwrap_or_default();
        self.shows_backslash |= line.contains("\\\"");
        self.marks.seek(opening + 1);
        self.bare_cell(start)
    }

    fn unescape(&mut self, opening: usize, closing: usize) {
        let start = self.text.len() + self.unescaped.len();
        let quote = char::from(self.text.as_bytes()[opening]);
        let escape = if self.dialect.quoting == Quoting::Backslash { '\\' } else { quote };
        let mut inside = &self.text[opening + 1..closing];
        while let Some(place) = inside.find([quote, escape]) {
            let is_pair = inside[place + 1..].starts_with([quote, escape]);
            self.unescaped += &inside[..place];
            let kept = place + usize::from(is_pair);
            self.unescaped += &inside[kept..=kept];
            inside = &inside[kept + 1..];
        }
        self.unescaped += inside;
        self.spans.push(CellSpan::new(
            start,
            self.text.len() + self.unescaped.len(),
            CellSpan::QUOTED,
        ));
    }

    /// Whether the line whose cells start at `first` is empty. A line such as `"",,` is a row of
    /// unknown cells instead. `"","",""` is empty, as a program that quotes every cell writes it.
    #[inline(always)]
    fn is_blank(&self, first: usize) -> bool {
        let is_empty = |span: &CellSpan| match self.text.as_bytes().get(span.range()) {
            Some([]) => true,
            None | Some([b'!'..=b'~', ..]) => false,
            Some(_) => self.text[span.range()].trim().is_empty(),
        };
        let is_quoted = |span: &CellSpan| span.tag() == CellSpan::QUOTED;
        let cells = &self.spans[first..];
        cells.iter().all(is_empty)
            && !matches!(cells, [head, rest @ ..] if is_quoted(head) && !rest.iter().any(is_quoted))
    }
}

/// Whether the text ends in an odd number of backslashes.
fn is_escaped(before: &[u8]) -> bool {
    before.iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1
}
