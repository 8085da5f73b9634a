//! Makes one pass over a source. All cores split and process its batches, which come back in order.

use crate::error::Result;
use crate::formats::ahead::Ahead;
use crate::formats::batch::Batch;
use crate::formats::delimited::{self, Chunks, Dialect, LineStart};
use crate::formats::source::{SourceContents, TableSource};
use std::sync::Arc;

/// The work to do on each batch. The second argument is true for the last batch.
pub type BatchWork<T> = Arc<dyn Fn(Batch, bool) -> T + Send + Sync>;

pub enum Scanned<T> {
    Batch(T),
    /// The text is not UTF-8, or has a NUL character.
    Undecoded,
    /// A batch whose text shows that quotes are escaped with backslashes.
    Backslashes(T),
}

pub struct Scan<T> {
    rest: Rest,
    dialect: Dialect,
    work: BatchWork<T>,
    ahead: Ahead<(Scanned<T>, Option<LineStart>)>,
    /// The size of the next chunk.
    size: usize,
    /// The start of the latest row that ran past its chunk, and the chunk size last tried for it.
    unfinished: Option<(LineStart, usize)>,
    is_first: bool,
}

enum Rest {
    Text(Chunks),
    Grid(std::vec::IntoIter<Batch>, usize),
}

impl<T: Send + 'static> Scan<T> {
    pub fn new(source: &TableSource, dialect: Dialect, work: BatchWork<T>) -> Self {
        let rest = match &source.contents {
            SourceContents::Text(text) => {
                Rest::Text(Chunks { quote: dialect.quoting.quote(), ..text.chunks.clone() })
            }
            SourceContents::Grid(grid) => {
                Rest::Grid(grid.batches.clone().into_iter(), grid.batches.len())
            }
        };
        Self {
            rest,
            dialect,
            work,
            ahead: Ahead::default(),
            size: Chunks::SIZE,
            unfinished: None,
            is_first: true,
        }
    }

    /// The amount read so far and the total, in bytes for a text and in batches for a grid.
    pub fn progress(&self) -> (u64, u64) {
        match &self.rest {
            Rest::Text(chunks) => (chunks.position.offset, chunks.end),
            Rest::Grid(rest, count) => ((count - rest.len()) as u64, *count as u64),
        }
    }

    pub fn next(&mut self) -> Result<Option<Scanned<T>>> {
        while (self.is_first || self.ahead.has_room()) && self.start_job()? {}
        let Some((scanned, unfinished)) = self.ahead.next() else { return Ok(None) };
        if let (Some(position), Rest::Text(chunks)) = (unfinished, &mut self.rest) {
            // The later chunks started inside a quoted cell, so their results are wrong.
            self.ahead.clear();
            chunks.resume(position);
            let tried = self.unfinished.filter(|(latest, _)| *latest == position);
            self.size = tried.map_or(Chunks::SIZE, |(_, size)| 2 * size);
            self.unfinished = Some((position, self.size));
        }
        Ok(Some(scanned))
    }

    /// Starts work on the next batch. Returns false if no batch remains to be started after it.
    fn start_job(&mut self) -> Result<bool> {
        let (work, dialect, is_first) =
            (self.work.clone(), self.dialect, std::mem::take(&mut self.is_first));
        let is_last = match &mut self.rest {
            Rest::Grid(rest, _) => {
                let Some(batch) = rest.next() else { return Ok(false) };
                let is_last = rest.len() == 0;
                self.ahead.start(is_first && is_last, move || {
                    (Scanned::Batch(work(batch, is_last)), None)
                });
                is_last
            }
            Rest::Text(chunks) => {
                let Some((chunk, bytes)) =
                    chunks.next(std::mem::replace(&mut self.size, Chunks::SIZE))?
                else {
                    return Ok(false);
                };
                self.ahead.start(is_first && chunk.is_last, move || {
                    let Some(text) = crate::formats::encoding::utf8(bytes) else {
                        return (Scanned::Undecoded, None);
                    };
                    let split = delimited::split(text, &chunk, dialect);
                    let result = work(split.batch, chunk.is_last);
                    (
                        if split.shows_backslash {
                            Scanned::Backslashes(result)
                        } else {
                            Scanned::Batch(result)
                        },
                        split.rest,
                    )
                });
                chunk.is_last
            }
        };
        Ok(!is_last)
    }
}
