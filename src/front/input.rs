//! Reads standard input line by line. Piped statements and the answers to questions share this
//! reader.
//!
//! All the whole lines that have arrived become one `Source`, called a chunk, so a single line
//! needs no allocation and no copy. The reader waits for more input only after it has returned
//! every line of the chunk.

use crate::error::Error;
use crate::formats::encoding;
use crate::limits;
use crate::text::source::{Source, line_ends};
use std::io::{self, BufRead, BufReader};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub const NAME: &str = "<stdin>";

/// A callback that flushes the output before the reader waits, so that the sender of the input has
/// seen all the output so far.
pub type Flush<'a> = &'a mut dyn FnMut() -> io::Result<()>;

pub struct LineReader {
    /// `None` until the first line is requested.
    reader: Option<BufReader<io::Stdin>>,
    /// The current chunk of whole lines. Only the last line of the input can lack its line end.
    chunk: Arc<Source>,
    /// The offset in `chunk` of the next line.
    next: usize,
    /// How many lines have been returned.
    count: usize,
    /// The error for a line that is not UTF-8. Such a line is a chunk by itself, with replacement
    /// characters for its invalid bytes.
    pub misencoded: Option<Error>,
    /// Whether `chunk` ends with a carriage return whose line feed may be yet to come.
    is_after_return: bool,
    /// Set while the reader waits for input.
    is_waiting: Arc<AtomicBool>,
}

impl LineReader {
    pub fn new(is_waiting: Arc<AtomicBool>) -> Self {
        let (reader, chunk, next, count, misencoded, is_after_return) = Default::default();
        Self { reader, chunk, next, count, misencoded, is_after_return, is_waiting }
    }

    pub fn is_begun(&self) -> bool {
        self.reader.is_some()
    }

    /// The chunk that contains the latest line.
    pub fn chunk(&self) -> &Arc<Source> {
        &self.chunk
    }

    /// The number of the next line, counting from 1.
    pub fn number(&self) -> usize {
        self.count + 1
    }

    /// Moves to the next line, and returns its range in `chunk`, including the line end. The range
    /// is empty at the end of the input.
    #[inline]
    pub fn next(&mut self, flush: Flush) -> io::Result<Range<usize>> {
        if self.next == self.chunk.text.len() {
            self.take_chunk(flush)?;
        }
        let (start, rest) = (self.next, &self.chunk.text.as_bytes()[self.next..]);
        self.next += match memchr::memchr2(b'\n', b'\r', rest) {
            Some(end) => end + 1 + usize::from(rest[end..].starts_with(b"\r\n")),
            None => rest.len(),
        };
        self.count += 1;
        Ok(start..self.next)
    }

    #[cold]
    fn take_chunk(&mut self, flush: Flush) -> io::Result<()> {
        let bytes = self.whole_lines(flush)?;
        self.is_after_return = bytes.ends_with(b"\r");
        let (text, error) = match String::from_utf8(bytes) {
            Ok(text) => (text, None),
            Err(error) => {
                let text = String::from_utf8_lossy(error.as_bytes()).into_owned();
                (text, encoding::lines(NAME.into(), error.into_bytes(), self.number()).err())
            }
        };
        self.chunk = Arc::new(Source::from_line(self.number(), NAME, text));
        (self.next, self.misencoded) = (0, error);
        Ok(())
    }

    /// Takes the whole lines of valid UTF-8 at the start of the buffer. If there is no such line,
    /// takes a single line, and waits for its end if necessary.
    fn whole_lines(&mut self, flush: Flush) -> io::Result<Vec<u8>> {
        let reader =
            self.reader.get_or_insert_with(|| BufReader::with_capacity(1 << 16, io::stdin()));
        let mut bytes = Vec::new();
        loop {
            if !wait_for(reader, &self.is_waiting, flush)? {
                return Ok(bytes);
            }
            let buffer = reader.buffer();
            if std::mem::take(&mut self.is_after_return) && buffer[0] == b'\n' {
                reader.consume(1);
                continue;
            }
            let valid =
                if bytes.is_empty() { encoding_rs::Encoding::utf8_valid_up_to(buffer) } else { 0 };
            let last = memchr::memrchr2(b'\n', b'\r', &buffer[..valid]).map(|at| at + 1);
            let end = last.or_else(|| line_ends(buffer).next());
            let taken = &buffer[..end.unwrap_or(buffer.len())];
            let line_end =
                taken.iter().rev().take(2).take_while(|byte| matches!(byte, b'\n' | b'\r'));
            if bytes.len() + taken.len() - line_end.count() > limits::LINE {
                let limit = limits::size(limits::LINE);
                return Err(io::Error::other(format!("a line is longer than {limit}")));
            }
            bytes.extend_from_slice(taken);
            let length = taken.len();
            reader.consume(length);
            if end.is_some() {
                return Ok(bytes);
            }
        }
    }
}

/// Waits until the reader's buffer is not empty. Returns false at the end of the input.
pub fn wait_for(
    reader: &mut BufReader<io::Stdin>,
    is_waiting: &AtomicBool,
    flush: Flush,
) -> io::Result<bool> {
    while reader.buffer().is_empty() {
        flush()?;
        is_waiting.store(true, Ordering::Relaxed);
        let is_at_end = reader.fill_buf().map(<[u8]>::is_empty);
        is_waiting.store(false, Ordering::Relaxed);
        match is_at_end {
            Ok(true) => return Ok(false),
            Err(error) if error.kind() != io::ErrorKind::Interrupted => return Err(error),
            _ => {}
        }
    }
    Ok(true)
}
