//! Cuts a text into chunks of whole lines, which can be split into cells in parallel.

use crate::error::{Error, Result};
use crate::formats::input::Input;
use crate::limits;

/// Whether the line feed or carriage return at `place` is the last byte of a line. A line may end
/// in LF, CRLF, a lone CR, or the `\r\r\n` of a file that was converted twice.
#[inline(always)]
pub fn ends_line(bytes: &[u8], place: usize) -> bool {
    !matches!(bytes[place..], [b'\r', b'\n', ..] | [b'\r', b'\r', b'\n', ..])
}

pub fn line_ends(bytes: &[u8]) -> impl Iterator<Item = usize> {
    memchr::memchr2_iter(b'\r', b'\n', bytes).filter(|&place| ends_line(bytes, place))
}

/// The start of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineStart {
    pub offset: u64,
    pub line: u32,
}

#[derive(Clone, Copy)]
pub struct Chunk {
    pub start: LineStart,
    pub is_last: bool,
}

#[derive(Clone)]
pub struct Chunks {
    pub input: Input,
    /// Where the next chunk starts.
    pub position: LineStart,
    /// The offset where the text ends. The input may have more bytes after it.
    pub end: u64,
    /// The quote character, if any. A line end between quotes is part of a cell.
    pub quote: Option<u8>,
    pub is_finished: bool,
}

impl Chunks {
    /// The usual size of a chunk. Tests make it small, to have many chunks in a short text.
    pub const SIZE: usize = if cfg!(test) { 1 << 11 } else { 1 << 19 };

    /// Returns the next chunk, of about `size` bytes. A short remainder joins the chunk before it,
    /// so the last chunk has at least half of `size` and shows how the table ends.
    ///
    /// A chunk should end where a row ends, but only splitting the chunk can confirm that. If
    /// `split` finds an unfinished row, the caller must `resume` at the start of that row.
    pub fn next(&mut self, mut size: usize) -> Result<Option<(Chunk, Vec<u8>)>> {
        if self.is_finished {
            return Ok(None);
        }
        let start = self.position;
        let left = self.end.saturating_sub(start.offset);
        let bytes = loop {
            self.is_finished = left <= (size + size / 2) as u64;
            let count = if self.is_finished { left as usize } else { size };
            if count >= limits::TEXT {
                let (line, limit) = (start.line, limits::size(limits::TEXT / 2));
                return Err(Error::new(format!(
                    "the row at line {line} is longer than the limit of {limit}"
                ))
                .help("if it has an unclosed quote, close that"));
            }
            let mut bytes = self.input.read(start.offset, count)?;
            if let Some(length) = if self.is_finished { Some(count) } else { self.cut(&bytes) } {
                bytes.truncate(length);
                break bytes;
            }
            size *= 2;
        };
        let lines = (memchr::memchr_iter(b'\n', &bytes).count()
            + memchr::memchr_iter(b'\r', &bytes).filter(|&place| ends_line(&bytes, place)).count())
            as u32;
        let too_many = || Error::new(format!("it has more than {} lines", u32::MAX - 1));
        let line = start.line.checked_add(lines).ok_or_else(too_many)?;
        self.position = LineStart { offset: start.offset + bytes.len() as u64, line };
        Ok(Some((Chunk { start, is_last: self.is_finished }, bytes)))
    }

    pub fn resume(&mut self, position: LineStart) {
        (self.position, self.is_finished) = (position, false);
    }

    /// Moves forward to the start of `line`, or to the end of the text if it has fewer lines.
    pub fn seek_line(&mut self, line: usize) -> Result<()> {
        while (self.position.line as usize) < line
            && let Some((Chunk { start, .. }, bytes)) = self.next(Self::SIZE)?
        {
            if let Some(end) = line_ends(&bytes).nth(line - 1 - start.line as usize) {
                self.position =
                    LineStart { offset: start.offset + end as u64 + 1, line: line as u32 };
            }
        }
        self.is_finished = false;
        Ok(())
    }

    /// Chooses the length of a chunk. The chunk ends at a late line end that has an even number of
    /// quotes before it, or failing that at the last line end.
    ///
    /// An empty line goes into the same chunk as the row after it, because the reader needs to know
    /// that the row follows a gap.
    fn cut(&self, bytes: &[u8]) -> Option<usize> {
        let quotes =
            |bytes| self.quote.map_or(0, |quote| memchr::memchr_iter(quote, bytes).count());
        let line_end = if memchr::memchr(b'\n', bytes).is_some() { b'\n' } else { b'\r' };
        // Ignore carriage returns at the end, since a line feed may follow them in the next chunk.
        let bytes = &bytes[..bytes.iter().rposition(|&byte| byte != b'\r')? + 1];
        let last = memchr::memrchr(line_end, bytes)?;
        let (mut end, mut count) = (last, quotes(&bytes[..last]));
        for before in memchr::memrchr_iter(line_end, &bytes[..last]).take(1000) {
            let line = &bytes[before..end];
            if count % 2 == 0 && line.iter().any(|byte| !b" \t\r\n,;|".contains(byte)) {
                return Some(end + 1);
            }
            (end, count) = (before, count - quotes(line));
        }
        Some(last + 1)
    }
}
