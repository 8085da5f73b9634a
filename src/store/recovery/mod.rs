//! A copy of unsaved work, kept in the user's own folder so that it outlives a kill.

mod format;
mod format_1;

use super::Receipt;
use super::file::open_lock;
use crate::error::{Error, Result};
use crate::files::disk;
use crate::state::{Entry, Key};
use crate::text;
use indexmap::IndexMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// A save that was under way, with each entry before it and as it wrote it.
#[derive(Clone)]
pub(super) struct Attempt {
    pub receipt: Receipt,
    pub changes: Vec<(Entry, Entry)>,
}

/// What one writing adds to the copy.
pub(super) struct Update<'a> {
    /// Each entry as it is stored and as it is now. With those that changed go the records that
    /// share a tag or a deal with them, to tell later what someone else has done to those.
    pub changes: Vec<(Entry, Entry)>,
    pub attempt: Option<&'a Attempt>,
}

/// Changes that the store may lack.
#[derive(Default)]
pub(super) struct Work {
    pub changes: IndexMap<Key, (Entry, Entry)>,
    /// Format 1 has only the records that changed.
    is_format_1: bool,
    pub attempt: Option<Attempt>,
    /// The file whose work this took over, in case that outlived it.
    replaces: Option<String>,
}

impl Work {
    /// Whether the program may have seen this record without noting it.
    pub fn may_know(&self, key: &Key) -> bool {
        self.is_format_1 && format_1::may_know(key)
    }
}

/// One program's file of unsaved work. While the program lives, it holds a lock beside the file.
pub(super) struct Recovery {
    path: PathBuf,
    lock: Option<File>,
    /// How many more changes may be appended before it is shorter to start again.
    room: usize,
}

/// Unsaved work whose program has gone.
pub struct Orphan {
    file: Recovery,
    pub(super) work: Work,
}

impl Orphan {
    pub fn describe(&self) -> Vec<String> {
        let changes = self.work.changes.values().filter(|(before, after)| before != after);
        changes.map(|(before, after)| before.change_to(after)).collect()
    }

    pub fn discard(mut self) {
        self.file.remove();
    }

    fn file_name(&self) -> Option<&str> {
        self.file.path.file_name()?.to_str()
    }
}

impl Recovery {
    pub fn new(folder: &Path, store: &str) -> Self {
        let name = format!("{:016x}-{}.json", text::stable_hash(store.bytes()), Receipt::new());
        Self::at(folder.join(name))
    }

    fn at(path: PathBuf) -> Self {
        Self { path, lock: None, room: 0 }
    }

    fn take_lock(&mut self) -> io::Result<()> {
        if self.lock.is_none() {
            disk::create_private_folder(disk::folder_of(&self.path))?;
            let lock = open_lock(&self.path.with_extension("lock"))?;
            lock.try_lock()?;
            self.lock = Some(lock);
        }
        Ok(())
    }

    /// Starts the file again, with all the unsaved work.
    pub fn write(&mut self, update: &Update, replaces: Option<&Orphan>) -> Result<()> {
        if update.changes.is_empty() && update.attempt.is_none() {
            self.remove();
            return Ok(());
        }
        self.room = 0;
        let mut bytes = format::heading(replaces.and_then(Orphan::file_name))?;
        bytes.extend(format::line(update)?);
        self.take_lock().map_err(|error| disk::cannot("write", &self.path, &error))?;
        disk::replace(&self.path, &bytes)?;
        self.room = update.changes.len() + 1000;
        Ok(())
    }

    pub fn has_room_for(&self, changes: usize) -> bool {
        changes <= self.room
    }

    pub fn append(&mut self, update: &Update) -> Result<()> {
        // Nothing may follow a line that was left unfinished.
        let room = std::mem::take(&mut self.room);
        let line = format::line(update)?;
        let append = || {
            let mut file = File::options().append(true).open(&self.path)?;
            file.write_all(&line)?;
            file.sync_all()
        };
        append().map_err(|error| disk::cannot("write", &self.path, &error))?;
        self.room = room.saturating_sub(update.changes.len());
        Ok(())
    }

    pub fn remove(&mut self) {
        self.room = 0;
        if let Some(lock) = self.lock.take() {
            // A file that stays is offered again, which is harmless.
            let _ = fs::remove_file(&self.path);
            drop(lock);
            let _ = fs::remove_file(self.path.with_extension("lock"));
        }
    }

    /// The files for the same store that no running program holds.
    pub fn orphans(&self) -> Vec<Result<Orphan>> {
        let store = |path: &Path| Some(path.file_name()?.to_str()?.split_once('-')?.0.to_owned());
        let files = fs::read_dir(disk::folder_of(&self.path)).into_iter().flatten().flatten();
        let mut paths: Vec<_> = files.map(|file| file.path()).collect();
        paths.retain(|path| {
            path.extension() == self.path.extension() && store(path) == store(&self.path)
        });
        paths.sort_by_key(|path| path.metadata().and_then(|file| file.modified()).ok());
        let mut orphans = Vec::new();
        for path in paths.into_iter().filter(|path| *path != self.path) {
            let mut file = Self::at(path);
            if file.take_lock().is_ok() && file.path.exists() {
                orphans.push(file.read());
            }
        }
        let replaced: Vec<_> =
            orphans.iter().flatten().filter_map(|orphan| orphan.work.replaces.clone()).collect();
        let is_replaced = |orphan: &mut Result<Orphan>| {
            let name = orphan.as_ref().ok().and_then(Orphan::file_name);
            replaced.iter().any(|replaced| Some(replaced.as_str()) == name)
        };
        for orphan in orphans.extract_if(.., is_replaced).flatten() {
            orphan.discard();
        }
        orphans
    }

    fn read(self) -> Result<Orphan> {
        let work = fs::read(&self.path).map_err(Error::from).and_then(|bytes| format::read(&bytes));
        let work = work.map_err(|error| {
            error.context(format!("cannot read the unsaved work in {}", self.path.display()))
        })?;
        Ok(Orphan { file: self, work })
    }
}
