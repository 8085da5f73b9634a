//! Cutting the TOML file into parts that can be parsed alone. The toml crate takes some 25 bytes of
//! memory for each byte that it reads at once, and separate parts can go to separate cores.

use crate::error::{Error, Result};
use crate::formats::{disk, encoding};
use crate::state::RecordKind;
use crate::text::source::{Source, Span};
use std::io::Read;
use std::ops::Range;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// The minimum size of a part. The result of parsing this many bytes fits in the processor's cache.
const PART: usize = 4096;

/// A run of whole records, and the line number at which it starts.
pub struct FilePart {
    pub text: String,
    pub line: usize,
}

pub struct Parts<R> {
    input: encoding::DecodingReader<R>,
    /// The input read so far. The bytes from `start` on are not in any part yet.
    bytes: Vec<u8>,
    start: usize,
    line: usize,
}

impl FilePart {
    pub fn source(&self, name: &str) -> Source {
        Source::from_line(self.line, name, self.text.clone())
    }
}

impl<R: Read> Parts<R> {
    /// Accepts UTF-8, or UTF-16 with a byte order mark as PowerShell writes it.
    pub fn new(input: R) -> Self {
        Self { input: encoding::stream(input), bytes: Vec::new(), start: 0, line: 1 }
    }

    /// The next part, or `None` at the end of the file.
    pub fn next(&mut self) -> Result<Option<FilePart>> {
        let mut size = PART;
        loop {
            let (length, is_last) =
                self.length_past(size).map_err(|error| Error::new(disk::explain(&error)))?;
            let bytes = &self.bytes[self.start..][..length];
            let lines = |bytes| memchr::memchr_iter(b'\n', bytes).count();
            let text = str::from_utf8(bytes).map_err(|error| {
                let line = self.line + lines(&bytes[..error.valid_up_to()]);
                Error::new(format!("line {line} is not UTF-8 text")).help("save the file as UTF-8")
            })?;
            // The cut may have fallen inside a multi-line string. If the part does not parse, try a
            // longer one.
            let has_long_string = ["\"\"\"", "'''"]
                .iter()
                .any(|it| memchr::memmem::find(bytes, it.as_bytes()).is_some());
            if !is_last && has_long_string && DeTable::parse(text).is_err() {
                size = 2 * length;
                continue;
            }
            let part = (length > 0).then(|| FilePart { text: text.into(), line: self.line });
            self.line += lines(bytes);
            self.start += length;
            return Ok(part);
        }
    }

    /// Returns the number of bytes before the first record that starts after `size`, and false. If
    /// the file ends first, returns the number of bytes left, and true.
    fn length_past(&mut self, size: usize) -> std::io::Result<(usize, bool)> {
        let mut from = size;
        loop {
            let rest = &self.bytes[self.start..];
            let mut line_ends = memchr::memchr_iter(b'\n', rest.get(from..).unwrap_or_default())
                .map(|it| from + it);
            let mut line_start = line_ends.next().map(|end| end + 1);
            for end in line_ends {
                if let Some(start) =
                    line_start.replace(end + 1).filter(|&start| starts_record(&rest[start..end]))
                {
                    return Ok((start, false));
                }
            }
            from = line_start.map_or(from.max(rest.len()), |start| start - 1);
            self.bytes.drain(..std::mem::take(&mut self.start));
            if (&mut self.input).take(1 << 16).read_to_end(&mut self.bytes)? == 0 {
                return Ok((self.bytes.len(), true));
            }
        }
    }
}

fn starts_record(line: &[u8]) -> bool {
    let table = line.strip_prefix(b"[[").and_then(|rest| rest.trim_ascii_end().strip_suffix(b"]]"));
    table.is_some_and(|table| RecordKind::ALL.iter().any(|kind| kind.table().as_bytes() == table))
}

pub fn span(range: Range<usize>) -> Span {
    Span::new(range.start, range.end)
}

/// Replaces each unquoted value with a string of its source text, so that `1E5` and `1.10` keep
/// their spelling.
pub fn take_as_spelt<'i>(value: &mut Spanned<DeValue<'i>>, text: &'i str) {
    let place = value.span();
    match value.get_mut() {
        DeValue::String(_) => {}
        DeValue::Array(items) => items.iter_mut().for_each(|item| take_as_spelt(item, text)),
        DeValue::Table(table) => table.iter_mut().for_each(|(_, it)| take_as_spelt(it, text)),
        bare => *bare = DeValue::String(text[place].into()),
    }
}
