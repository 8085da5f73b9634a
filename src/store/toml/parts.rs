//! The TOML file a part at a time. The toml crate takes some 25 bytes of memory for each byte
//! that it reads at once, so a file is read in parts.

use crate::error::{Error, Result};
use crate::formats::disk;
use crate::formats::encoding;
use crate::state::Kind;
use crate::text::source::{Source, Span};
use std::io::{BufRead, BufReader, Read};
use std::ops::Range;
use std::rc::Rc;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// What is parsed from this many bytes stays in the processor's cache.
const PART: usize = 4096;

pub struct Parts<R> {
    name: String,
    input: BufReader<encoding::Stream<R>>,
    /// The first line of the next part, which has been read.
    ahead: Vec<u8>,
    line: usize,
}

impl<R: Read> Parts<R> {
    /// UTF-8, or UTF-16 with a byte order mark as PowerShell writes it.
    pub fn new(name: String, input: R) -> Self {
        Self {
            name,
            input: BufReader::with_capacity(64 * 1024, encoding::stream(input)),
            ahead: Vec::new(),
            line: 1,
        }
    }

    /// Gives `take` the next part, and returns whether there are more.
    pub fn next(
        &mut self,
        take: impl for<'i> FnOnce(&'i Rc<Source>, DeTable<'i>) -> Result<()>,
    ) -> Result<bool> {
        let mut bytes = Vec::new();
        let mut size = PART;
        loop {
            self.extend(&mut bytes, size).map_err(|error| Error::new(disk::explain(&error)))?;
            let has_more = !self.ahead.is_empty();
            let source = Rc::new(self.decode(bytes)?);
            let text = &source.text;
            match DeTable::parse(text) {
                Ok(table) => {
                    self.line += text.bytes().filter(|&byte| byte == b'\n').count();
                    take(&source, table.into_inner()).map_err(|error| error.within(&source))?;
                    return Ok(has_more);
                }
                // The cut may have fallen inside a string of several lines.
                Err(_) if has_more && (text.contains("\"\"\"") || text.contains("'''")) => {
                    size = 2 * text.len();
                    bytes = text.clone().into_bytes();
                }
                Err(error) => {
                    let place = span(error.span().unwrap_or_default());
                    return Err(Error::new(format!("it is damaged: {}", error.message()))
                        .at(place)
                        .within(&source));
                }
            }
        }
    }

    /// Reads on to the start of the first record past `size`.
    fn extend(&mut self, bytes: &mut Vec<u8>, size: usize) -> std::io::Result<()> {
        bytes.append(&mut self.ahead);
        loop {
            let start = bytes.len();
            if self.input.read_until(b'\n', bytes)? == 0 {
                return Ok(());
            } else if start >= size && starts_record(&bytes[start..]) {
                self.ahead = bytes.split_off(start);
                return Ok(());
            }
        }
    }

    fn decode(&self, bytes: Vec<u8>) -> Result<Source> {
        let text = String::from_utf8(bytes).map_err(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = self.line + valid.iter().filter(|&&byte| byte == b'\n').count();
            Error::new(format!("line {line} is not UTF-8 text")).help("save the file as UTF-8")
        })?;
        Ok(Source { first_line: self.line, ..Source::new(self.name.clone(), text) })
    }
}

fn starts_record(line: &[u8]) -> bool {
    let table = line.trim_ascii_end().strip_prefix(b"[[").and_then(|rest| rest.strip_suffix(b"]]"));
    Kind::ALL.iter().any(|kind| Some(kind.table().as_bytes()) == table)
}

pub fn span(range: Range<usize>) -> Span {
    Span::new(range.start, range.end)
}

/// A bare value keeps the spelling that it was typed in, so `1E5` and `1.10` stay as they are.
pub fn take_as_spelt<'i>(value: &mut Spanned<DeValue<'i>>, text: &'i str) {
    let place = value.span();
    match value.get_mut() {
        DeValue::String(_) => {}
        DeValue::Array(items) => items.iter_mut().for_each(|item| take_as_spelt(item, text)),
        DeValue::Table(table) => table.iter_mut().for_each(|(_, it)| take_as_spelt(it, text)),
        bare => *bare = DeValue::String(text[place].into()),
    }
}
