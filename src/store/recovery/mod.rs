//! A copy of unsaved work, kept in the user's own folder so that it outlives a kill.

mod format;
mod format_1;
mod work;

pub(super) use work::{SaveAttempt, Update, Work};

use super::Receipt;
use super::toml::open_lock;
use crate::error::{Error, Result};
use crate::files::disk;

use crate::text;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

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
        let mut orphans = Vec::new();
        for path in self.siblings() {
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

    /// The other files for the same store, oldest first.
    fn siblings(&self) -> Vec<PathBuf> {
        let store = |path: &Path| Some(path.file_name()?.to_str()?.split_once('-')?.0.to_owned());
        let Ok(files) = fs::read_dir(disk::folder_of(&self.path)) else { return Vec::new() };
        let mut paths = Vec::new();
        for file in files.flatten() {
            let path = file.path();
            let is_alike =
                path.extension() == self.path.extension() && store(&path) == store(&self.path);
            if is_alike && path != self.path {
                paths.push(path);
            }
        }
        paths.sort_by_key(|path| path.metadata().and_then(|file| file.modified()).ok());
        paths
    }

    fn read(self) -> Result<Orphan> {
        let work = fs::read(&self.path).map_err(Error::from).and_then(|bytes| format::read(&bytes));
        let work = work.map_err(|error| {
            error.context(format!("cannot read the unsaved work in {}", self.path.display()))
        })?;
        Ok(Orphan { file: self, work })
    }
}
