//! Adding lines to the end of a file without damaging what it has.

use crate::error::{Error, Result};
use crate::formats::delimited::{self, Chunk, Dialect, LineStart, Quoting};
use crate::formats::table::{self, Expectation};
use crate::formats::{Batch, BatchRow, Input, RawTable, ReadOptions, TableSource, disk};
use crate::text;
use crate::text::numbers::{self, DecimalMark};
use std::path::Path;

/// How many bytes are looked at on each end of the file.
const END: usize = 1 << 16;

const REWRITE: &str = "`open` it, add the rows, and `write` it all as a new file";

/// The two ends of a file that is UTF-8 text there.
pub struct Existing<'a> {
    path: &'a Path,
    input: Input,
    start: String,
    end: String,
}

impl<'a> Existing<'a> {
    /// A file that is missing, a device and a pipe all count as empty.
    pub fn of(path: &'a Path) -> Result<Self> {
        let is_file = path.is_file() && !disk::is_stream(path);
        // A file that may only be written, such as a shared log, cannot be checked.
        let input = is_file.then(|| Input::open(path).ok()).flatten().unwrap_or(Vec::new().into());
        let start = text_at(&input, 0, END)?.trim_start_matches('\u{feff}').into();
        let end = text_at(&input, input.len().saturating_sub(END as u64), END)?;
        Ok(Self { path, input, start, end })
    }

    /// Whether it already has these `names` as its header. It is an error if it has another.
    pub fn has_header(&self, names: &[impl AsRef<str>], separator: u8) -> Result<bool> {
        // Any quote may be unclosed. Without one, the first lines are enough, and a loop of appends stays quick.
        let top = rows_of(
            if self.start.contains('"') { &self.start } else { self.first_lines() },
            separator,
        );
        let Some(header) = top.rows().next() else { return Ok(false) };
        if !header.texts().eq(names.iter().map(|name| name.as_ref().trim())) {
            let is_header =
                |row: BatchRow| row.texts().eq(names.iter().map(|name| name.as_ref().trim()));
            if b",;\t|"
                .iter()
                .any(|&separator| rows_of(&self.start, separator).rows().take(20).any(is_header))
            {
                return Err(Error::new("the file has a title or another separator, so these rows would not match its own").help(REWRITE));
            }
            let line = text::quoted(self.start.trim_start().lines().next().unwrap_or_default());
            return Err(Error::new(format!("the file has other columns: {line}"))
                .help("give the rows those columns with `select`, or `open` the file, add the rows and write it all"));
        }
        let last = self.end.rsplit(['\r', '\n']).next().unwrap_or_default();
        let is_short = || rows_of(last, separator).rows().any(|row| row.width() < names.len());
        let has_quote_open = top.rows().any(|row| row.has_unclosed_quote());
        if has_quote_open || (!last.contains('"') && is_short()) {
            return Err(Error::new(
                "the file's last row is unfinished, or one of its quotes is unclosed",
            )
            .help("mend the file first; `open` tells where"));
        }
        self.check_ending(&top, separator).map(|()| true)
    }

    /// Refuses a file whose total or footer would become a row of data once other rows followed it.
    fn check_ending(&self, top: &Batch, separator: u8) -> Result<()> {
        let last = self.end.trim_end_matches(['\r', '\n']).rsplit(['\r', '\n']).next();
        let last = rows_of(last.unwrap_or_default(), separator);
        let has_ending = if self.input.len() < END as u64 / 2 {
            // The reader is asked only about an odd last row, so that a loop of appends stays quick.
            let width = top.rows().next().map_or(0, BatchRow::width);
            let is_odd = |row: BatchRow| {
                row.width() != width
                    || row.filled().count() < width.min(2)
                    || row.texts().any(table::has_label)
            };
            let read = || {
                let (options, ending) =
                    (ReadOptions::default(), if separator == b',' { "csv" } else { "tsv" });
                let source = TableSource::new(self.input.clone(), ending, &options)?;
                RawTable::read(source, &options, Expectation::NONE, &|_, _| Ok(()))
            };
            let first = top.rows().next().map(BatchRow::number);
            let is_one_table = |table: RawTable| {
                !table.has_ending && table.header.is_none_or(|it| Some(it.number) == first)
            };
            last.rows().any(is_odd) && !read().is_ok_and(is_one_table)
        } else {
            last.rows().any(|row| table::is_total_label(row.get(0)))
        };
        if has_ending {
            return Err(Error::new("the file ends in a total, a footer or another table, so these rows would not join its own").help(REWRITE));
        }
        Ok(())
    }

    /// Refuses new `lines` whose numbers would be misread beside the file's own, which have a decimal comma or a unit.
    pub fn check_numbers(&self, lines: &str, separator: u8) -> Result<()> {
        let (top, new) = (
            rows_of(self.first_lines(), separator),
            std::cell::LazyCell::new(|| rows_of(lines, separator)),
        );
        for (column, cell) in top.rows().skip(1).flat_map(|row| row.filled()) {
            let Some(own) = numbers::read(cell).filter(|it| {
                let is_unsettled = it.is_ambiguous() && !it.unit.is_empty();
                it.is_quantity()
                    && (it.shows() == Some(DecimalMark::Comma) || is_unsettled || !it.is_money())
            }) else {
                continue;
            };
            let clashes = |cell: &str| {
                numbers::plain(cell).is_some() && (cell.contains('.') || !own.is_money())
            };
            if new.rows().any(|row| clashes(row.get(column))) {
                return Err(Error::new(format!(
                    "the file writes its numbers like {}, and these rows would not",
                    text::quoted(cell)
                ))
                .help(REWRITE));
            }
        }
        Ok(())
    }

    /// Enough of its start to show its header and how it writes numbers.
    fn first_lines(&self) -> &str {
        let text = self.start.trim_start();
        let end = memchr::memchr_iter(b'\n', text.as_bytes()).nth(12).unwrap_or(text.len());
        &self.start[..self.start.len() - text.len() + end]
    }

    /// The line end that the file uses.
    pub fn line_end(&self) -> &'static str {
        match self.start.split_once('\n') {
            Some((first, _)) if first.ends_with('\r') => "\r\n",
            None if self.start.contains('\r') => "\r",
            _ => "\n",
        }
    }

    /// Starts a new line first, if the file's last line has no end.
    pub fn append(&self, lines: &str) -> Result<()> {
        // Only ASCII is the same in all the encodings that the middle of the file could be in.
        if !lines.is_ascii() {
            for offset in (0..self.input.len()).step_by(16 * END) {
                text_at(&self.input, offset, 16 * END + 4)?;
            }
        }
        let is_open =
            !self.start.is_empty() && !lines.is_empty() && !self.end.ends_with(['\r', '\n']);
        disk::append(
            self.path,
            [if is_open { self.line_end() } else { "" }, lines].concat().as_bytes(),
        )
    }
}

/// A part of the file, without any character that the ends of the part cut through.
fn text_at(input: &Input, offset: u64, count: usize) -> Result<String> {
    let bytes = input.read(offset, count)?;
    let cut = bytes.iter().take(3).take_while(|&&byte| offset > 0 && byte & 0xC0 == 0x80).count();
    let is_cut_short = offset + (bytes.len() as u64) < input.len();
    let valid = match std::str::from_utf8(&bytes[cut..]) {
        Err(error) if error.error_len().is_none() && is_cut_short => {
            std::str::from_utf8(&bytes[cut..][..error.valid_up_to()])
        }
        other => other,
    };
    valid.ok().filter(|text| !text.contains('\0')).map(String::from).ok_or_else(|| {
        Error::new("the file is not UTF-8 text, so it would end up with two encodings")
            .help(REWRITE)
    })
}

fn rows_of(text: &str, separator: u8) -> Batch {
    // The start of a long file may stop inside a quoted cell.
    let is_last = text.len() < END - 8;
    let chunk = Chunk { start: LineStart { offset: 0, line: 1 }, is_last };
    delimited::split(
        text.into(),
        &chunk,
        Dialect { separator: Some(separator), quoting: Quoting::Double },
    )
    .batch
}
