//! The history, in a separate append-only file, so that its size does not slow a save.
//!
//! Each save appends a block: a header line with its receipt and the previous save's, and then a
//! line for each row. The store holds the latest receipt, so the blocks form a chain back from it.
//! A block that the chain skips does not count. Such a block comes from a killed save, or from a
//! save that a restored backup lacks. Where a link is missing, the chain continues with the
//! preceding block, so that a gap hides nothing else.
//!
//! After a save has taken effect, one more line marks it as stored. That mark distinguishes a store
//! that was overwritten by an old copy from a store whose last save was killed.

use crate::error::Result;
use crate::formats::disk::access::Access;
use crate::formats::disk::{self, Replacement};
use crate::state::history::{HistoryEvent, HistoryFilter, NAMING, Stamp};
use crate::store::{Events, Receipt, Sink, in_batches};
use ecow::EcoString;
use memchr::memmem::Finder;
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::PathBuf;

pub struct HistoryFile {
    pub path: PathBuf,
    pub temporary: PathBuf,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct BlockHeader {
    save: Receipt,
    after: Option<Receipt>,
    rows: u32,
}

/// How the line that marks a save as stored begins. The receipt and `"}` follow.
const STORED: &str = "{\"stored\":\"";

/// When, who, the car's id and name, the field, and its old and new text.
type HistoryLine<T> = (T, T, Option<(crate::domain::Id, T)>, T, Option<T>, Option<T>);

struct HistoryBlock {
    /// `None` if the header line is damaged.
    header: Option<BlockHeader>,
    /// The byte range of the block's rows in the file.
    bytes: Range<u64>,
    lacks_rows: bool,
    /// Whether the chain from the latest save reaches this block with no missing link.
    is_linked: bool,
}

impl HistoryFile {
    /// Appends the rows of the save `save`, whose predecessor is `after`. The file is given the
    /// store's permissions, `access`.
    pub fn append(
        &self,
        events: Events,
        save: Receipt,
        after: Option<Receipt>,
        access: &Access,
    ) -> Result<()> {
        let cannot_write = |error| disk::cannot("write", &self.path, &error);
        let mut write = |file: &mut File| {
            let mut output = BufWriter::with_capacity(1 << 16, file);
            let mut after = after;
            in_batches(events, |events, is_last| {
                let save = if is_last { save } else { Receipt::new() };
                let header =
                    BlockHeader { save, after: after.replace(save), rows: events.len() as u32 };
                write_block(&mut output, header, events).map_err(cannot_write)
            })?;
            output.flush().map_err(cannot_write)
        };
        let has_access = Access::of(&self.path).is_some_and(|own| own.grants_as(access));
        // Windows cannot replace a file that is open.
        match File::options().append(true).open(&self.path).ok().filter(|_| has_access) {
            Some(mut file) => {
                write(&mut file)?;
                disk::sync(&file).map_err(cannot_write)
            }
            // The file is new, has other permissions, or belongs to another user in a shared
            // folder. Replace it with an extended copy.
            None => {
                let new = Replacement::new(&self.path, self.temporary.clone(), Some(access));
                let mut new = new.map_err(cannot_write)?;
                if let Some(mut old) = self.open()? {
                    io::copy(&mut old, &mut new.file).map_err(cannot_write)?;
                }
                write(&mut new.file)?;
                new.finish().map_err(cannot_write)
            }
        }
    }

    pub fn mark_stored(&self, save: Receipt) -> io::Result<()> {
        File::options()
            .append(true)
            .open(&self.path)?
            .write_all(format!("\n{STORED}{save}\"}}").as_bytes())
    }

    /// The latest save that is marked as stored. Only the `tail` of the file is searched.
    pub fn last_stored(&self) -> Result<Option<Receipt>> {
        let mut last = None;
        self.each_line(self.tail(), |line, _| {
            let receipt =
                line.strip_prefix(STORED.as_bytes()).and_then(|rest| rest.strip_suffix(b"\"}"));
            last = receipt.and_then(|receipt| str::from_utf8(receipt).ok()?.parse().ok()).or(last);
            Ok(())
        })?;
        Ok(last)
    }

    /// The offset of the last 64 KiB of the file, which hold the last few saves.
    fn tail(&self) -> u64 {
        self.path.metadata().map_or(0, |file| file.len()).saturating_sub(1 << 16)
    }

    /// Whether `save` is `latest`, or is an ancestor of it in the chain.
    pub fn leads_to(&self, latest: Receipt, save: Receipt) -> Result<bool> {
        // Search the tail first, since the save is nearly always among the last few.
        for from in [self.tail(), 0] {
            let names_it = |block: &HistoryBlock| {
                block.is_linked && block.header.is_some_and(|header| header.after == Some(save))
            };
            if latest == save || chain(self.blocks(from)?, Some(latest)).iter().any(names_it) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The receipt in the last readable block header of the file.
    pub fn last(&self) -> Result<Option<Receipt>> {
        Ok(self.blocks(0)?.iter().rev().find_map(|block| Some(block.header?.save)))
    }

    pub fn read(&self, latest: Receipt, rows: HistoryFilter, take: Sink) -> Result<Option<String>> {
        let chain = chain(self.blocks(0)?, Some(latest));
        let mut is_whole = chain.iter().all(|block| block.is_linked && !block.lacks_rows)
            && chain.first().is_some_and(|first| first.header.is_some_and(|it| it.after.is_none()));
        // Skip lines by searching for a few words, which costs far less than parsing each line.
        let words: Vec<_> = match rows {
            HistoryFilter::Naming => NAMING.map(|field| format!("\"{field}\"")).into(),
            HistoryFilter::Of(ids) if ids.len() <= 8 => {
                ids.iter().map(ToString::to_string).collect()
            }
            _ => vec![String::new()],
        };
        let words: Vec<_> = words.iter().map(Finder::new).collect();
        let mut chain = chain.iter().peekable();
        let mut damaged = None;
        let mut number = 0;
        self.each_line(0, |line, bytes| {
            number += 1;
            while chain.next_if(|block| block.bytes.end <= bytes.start).is_some() {}
            let counts = chain.peek().is_some_and(|block| block.bytes.contains(&bytes.start));
            let is_valid = line.starts_with(b"[") && line.ends_with(b"]");
            if !counts
                || line.is_empty()
                || (is_valid && !words.iter().any(|it| it.find(line).is_some()))
            {
                return Ok(());
            }
            match serde_json::from_slice::<HistoryLine<EcoString>>(line) {
                Ok((when, who, car, field, old, new)) => {
                    let event = HistoryEvent { stamp: Stamp { when, who }, car, field, old, new };
                    if rows.include(&event) { take(event) } else { Ok(()) }
                }
                Err(_) => {
                    is_whole = false;
                    damaged.get_or_insert(number);
                    Ok(())
                }
            }
        })?;
        let path = self.path.display();
        Ok((!is_whole).then(|| match damaged {
            Some(line) => {
                format!("part of the history is missing: line {line} of {path} is damaged")
            }
            None => {
                format!("part of the history is missing from {path}; keep that file with the store")
            }
        }))
    }

    fn open(&self) -> Result<Option<File>> {
        match File::open(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            file => file.map(Some).map_err(|error| disk::cannot("read", &self.path, &error)),
        }
    }

    /// Calls `take` with each line from offset `from`, without its newline, and with its byte
    /// range.
    fn each_line(
        &self,
        from: u64,
        mut take: impl FnMut(&[u8], Range<u64>) -> Result<()>,
    ) -> Result<()> {
        let cannot_read = |error| disk::cannot("read", &self.path, &error);
        let Some(mut file) = self.open()? else { return Ok(()) };
        let mut start = file.seek(SeekFrom::Start(from)).map_err(cannot_read)?;
        let mut input = BufReader::with_capacity(1 << 16, file);
        let mut line = Vec::new();
        while let length @ 1.. = input.read_until(b'\n', &mut line).map_err(cannot_read)? as u64 {
            take(line.trim_ascii_end(), start..start + length)?;
            start += length;
            line.clear();
        }
        Ok(())
    }

    fn blocks(&self, from: u64) -> Result<Vec<HistoryBlock>> {
        let mut blocks: Vec<HistoryBlock> = Vec::new();
        let mut room = 0;
        self.each_line(from, |line, bytes| {
            let header =
                line.starts_with(b"{").then(|| serde_json::from_slice::<BlockHeader>(line).ok());
            match (header.flatten(), blocks.last_mut()) {
                _ if line.is_empty() || line.starts_with(&STORED.as_bytes()[..4]) => {}
                (None, Some(block)) if room > 0 || block.header.is_none() => {
                    room -= u32::from(room > 0);
                    block.bytes.end = bytes.end;
                    block.lacks_rows = room > 0;
                }
                (header, _) => {
                    room = header.map_or(0, |header| header.rows);
                    let bytes = if header.is_some() { bytes.end..bytes.end } else { bytes };
                    blocks.push(HistoryBlock {
                        header,
                        bytes,
                        lacks_rows: room > 0,
                        is_linked: true,
                    });
                }
            }
            Ok(())
        })?;
        Ok(blocks)
    }
}

/// Follows the chain back from the save `wanted`, and returns the blocks that count, oldest first.
fn chain(mut blocks: Vec<HistoryBlock>, mut wanted: Option<Receipt>) -> Vec<HistoryBlock> {
    let mut counts = vec![false; blocks.len()];
    let mut end = blocks.len();
    let mut is_linked = true;
    while end > 0 {
        let is_wanted =
            |block: &HistoryBlock| block.header.is_some_and(|it| Some(it.save) == wanted);
        let found = wanted.and_then(|_| blocks[..end].iter().rposition(is_wanted));
        is_linked &= found.is_some();
        end = found.unwrap_or(end - 1);
        counts[end] = true;
        blocks[end].is_linked = is_linked;
        wanted = blocks[end].header.and_then(|header| header.after);
        if blocks[end].header.is_some() && wanted.is_none() {
            break;
        }
    }
    let mut counts = counts.into_iter();
    blocks.retain(|_| counts.next() == Some(true));
    blocks
}

fn write_block(
    output: &mut impl Write,
    header: BlockHeader,
    events: &[HistoryEvent],
) -> io::Result<()> {
    // Write the newline before each line, since a killed save may have left half a line.
    output.write_all(b"\n")?;
    serde_json::to_writer(&mut *output, &header)?;
    for HistoryEvent { stamp, car, field, old, new } in events {
        let car = car.as_ref().map(|(id, name)| (*id, name));
        let line: HistoryLine<&EcoString> =
            (&stamp.when, &stamp.who, car, field, old.as_ref(), new.as_ref());
        output.write_all(b"\n")?;
        serde_json::to_writer(&mut *output, &line)?;
    }
    Ok(())
}
