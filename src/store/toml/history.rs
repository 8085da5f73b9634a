//! The history, in a file of its own that only grows, so that its size costs a save nothing.
//!
//! Each save appends a line that names it and the save before, and then a line for each row. The
//! store names the latest. What cannot be reached from there, such as the rows of a save that was
//! killed, or that a restored backup does not have, is passed over.

use crate::error::Result;
use crate::files::disk::{self, Replacement};
use crate::record::Id;
use crate::state::{Event, Stamp};
use crate::store::{History, Save};
use ecow::EcoString;
use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

pub struct HistoryFile {
    pub path: PathBuf,
    pub temporary: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct SaveHeader {
    save: String,
    after: Option<String>,
    rows: usize,
}

/// When, who, the car's id and name, the field, and its old and new text.
type EventLine<T> = (T, T, Option<(T, T)>, T, Option<T>, Option<T>);

struct SaveBlock {
    header: SaveHeader,
    events: Vec<Event>,
}

impl HistoryFile {
    /// The file is as private as `store`.
    pub fn append(&self, save: &Save, after: Option<&str>, store: &Path) -> io::Result<()> {
        let permissions = |path: &Path| path.metadata().map(|file| file.permissions()).ok();
        match File::options().append(true).open(&self.path) {
            Ok(mut file) if permissions(&self.path) == permissions(store) => {
                write_block(&mut file, save, after)?;
                file.sync_all()
            }
            // It is new, or another user's in a folder that both may write.
            _ => Replacement::fill(&self.path, self.temporary.clone(), store, |file| {
                if self.path.exists() {
                    io::copy(&mut File::open(&self.path)?, file)?;
                }
                write_block(file, save, after)
            })?
            .finish(),
        }
    }

    /// Whether `save` is `latest`, or came before it.
    pub fn leads_to(&self, latest: &str, save: &str) -> Result<bool> {
        let is_before = |block: &SaveBlock| block.header.after.as_deref() == Some(save);
        Ok(latest == save || self.chain(latest, false)?.iter().any(is_before))
    }

    pub fn read(&self, latest: &str) -> Result<History> {
        let chain = self.chain(latest, true)?;
        let is_whole = chain.last().is_some_and(|first| first.header.after.is_none())
            && chain.iter().all(|block| block.events.len() == block.header.rows);
        let gap = (!is_whole).then(|| {
            format!(
                "part of the history is missing from {}; keep that file with the store",
                self.path.display()
            )
        });
        let mut events = Vec::new();
        for block in chain.into_iter().rev() {
            events.extend(block.events);
        }
        Ok(History { events, gap })
    }

    /// The saves from `latest` back, as far as they can be followed.
    fn chain(&self, latest: &str, with_rows: bool) -> Result<Vec<SaveBlock>> {
        let blocks = match File::open(&self.path).and_then(|file| read_blocks(file, with_rows)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            blocks => blocks.map_err(|error| disk::cannot("read", &self.path, &error))?,
        };
        let mut blocks: HashMap<_, _> =
            blocks.into_iter().map(|block| (block.header.save.clone(), block)).collect();
        let mut chain = Vec::new();
        let mut next = blocks.remove(latest);
        while let Some(block) = next {
            next = block.header.after.as_ref().and_then(|after| blocks.remove(after));
            chain.push(block);
        }
        Ok(chain)
    }
}

fn write_block(file: &mut File, save: &Save, after: Option<&str>) -> io::Result<()> {
    let mut output = BufWriter::with_capacity(1 << 16, file);
    let header = SaveHeader {
        save: save.receipt.to_string(),
        after: after.map(String::from),
        rows: save.events.len(),
    };
    // Each line starts with its line end, as a killed save may have left half of one.
    output.write_all(b"\n")?;
    serde_json::to_writer(&mut output, &header)?;
    for Event { stamp, car, field, old, new } in save.events {
        let id = car.as_ref().map(|(id, _)| id.to_string());
        let car = id.as_deref().zip(car.as_ref().map(|(_, name)| name.as_str()));
        let line: EventLine<&str> =
            (&stamp.when, &stamp.who, car, field, old.as_deref(), new.as_deref());
        output.write_all(b"\n")?;
        serde_json::to_writer(&mut output, &line)?;
    }
    output.flush()
}

fn read_blocks(file: File, with_rows: bool) -> io::Result<Vec<SaveBlock>> {
    let mut blocks: Vec<SaveBlock> = Vec::new();
    for line in BufReader::new(file).split(b'\n') {
        let line = line?;
        if line.starts_with(b"{") {
            let header = serde_json::from_slice(&line).ok();
            blocks.extend(header.map(|header| SaveBlock { header, events: Vec::new() }));
        } else if with_rows
            && let Some(block) = blocks.last_mut()
            && block.events.len() < block.header.rows
        {
            block.events.extend(read_event(&line));
        }
    }
    Ok(blocks)
}

fn read_event(line: &[u8]) -> Option<Event> {
    let (when, who, car, field, old, new): EventLine<EcoString> =
        serde_json::from_slice(line).ok()?;
    let car = match car {
        Some((id, name)) => Some((id.parse::<Id>().ok()?, name)),
        None => None,
    };
    Some(Event { stamp: Stamp { when, who }, car, field, old, new })
}
