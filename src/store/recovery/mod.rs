//! A copy of unsaved work, kept in the user's own folder so that it survives a crash or a kill.
//!
//! These must stay true:
//!
//! - A program holds a lock beside its copy for as long as the copy is in use. A copy whose lock is
//!   free is therefore an orphan.
//! - The copy is either replaced whole or appended to, and a last line that was cut short is
//!   ignored.
//! - A save's receipt is written to the copy before the commit, so that work which reached the
//!   store is not restored again. The save goes ahead even if that write fails.

mod format;

use super::toml::open_lock;
use super::{Holds, Receipt};
use crate::domain::lot::Lot;
use crate::error::{Error, Result};
use crate::formats::disk;
use crate::state::{Edit, Fresh, Ledger, RecordDifference, StatementEdits, UnsavedWork};
use crate::text;
use foldhash::HashSet;
use format::CopyLine;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// One program's file of unsaved work. While the program lives, it holds a lock beside the file.
pub(super) struct Recovery {
    path: PathBuf,
    lock: Option<File>,
    /// Whether the file ends with a complete line, so that more lines can be appended.
    is_open: bool,
    /// The tags whose cars have already been written to the file's `known` lists.
    tags: HashSet<u64>,
}

/// Unsaved work left by a program that is no longer running.
pub struct Orphan {
    file: Recovery,
    pub(super) work: UnsavedWork,
    replaces: Option<String>,
}

impl Orphan {
    pub fn describe(&self) -> Vec<String> {
        RecordDifference::worth_showing(&self.work.differences())
            .map(RecordDifference::summary)
            .collect()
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
        Self { path, lock: None, is_open: false, tags: HashSet::default() }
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

    /// Appends the ledger's new statements, or rewrites the file if earlier statements have
    /// changed. `attempt` is the receipt of a save in progress. `replaces` is an orphan whose work
    /// the ledger has just taken over.
    pub fn update(
        &mut self,
        ledger: &mut Ledger,
        attempt: Option<Receipt>,
        replaces: Option<&Orphan>,
    ) -> Result<()> {
        let Some(fresh) = ledger.take_fresh(!self.is_open || replaces.is_some()) else {
            return Ok(());
        };
        if fresh.is_all && fresh.sent.is_empty() && fresh.unsent.is_empty() {
            self.remove();
            return Ok(());
        }
        self.is_open = false;
        let is_all = fresh.is_all;
        let lines = self.lines(fresh, attempt)?;
        let cannot_write = |path: &Path, error| disk::cannot("write", path, &error);
        if is_all {
            self.take_lock().map_err(|error| cannot_write(&self.path, error))?;
            let heading = format::heading(replaces.and_then(Orphan::file_name))?;
            disk::replace(&self.path, &[heading, lines].concat())?;
        } else {
            let file = File::options().append(true).open(&self.path);
            let appended = file.and_then(|mut file| file.write_all(&lines).and(disk::sync(&file)));
            appended.map_err(|error| cannot_write(&self.path, error))?;
        }
        self.is_open = true;
        Ok(())
    }

    fn lines(&mut self, fresh: Fresh, attempt: Option<Receipt>) -> Result<Vec<u8>> {
        let Fresh { is_all, sent, unsent, lot } = fresh;
        if is_all {
            self.tags.clear();
        }
        let mut line = |statements: Vec<StatementEdits>, attempt| {
            let edits =
                statements.iter().flat_map(|batch| batch.edits.iter()).filter_map(Edit::as_car);
            let tags = edits.flat_map(|edit| edit.tags());
            let sharers = tags.filter(|&tag| self.tags.insert(tag)).flat_map(|tag| lot.tagged(tag));
            let known = sharers.map(|(id, _)| id).collect();
            format::to_line(&CopyLine { statements, known, attempt })
        };
        let first = if sent.is_empty() { Vec::new() } else { line(sent, attempt)? };
        Ok([first, line(unsent, None)?].concat())
    }

    pub fn remove(&mut self) {
        self.is_open = false;
        if let Some(lock) = self.lock.take() {
            // If the removal fails, the work is offered again at the next start, which is harmless.
            let _ = fs::remove_file(&self.path);
            drop(lock);
            let _ = fs::remove_file(self.path.with_extension("lock"));
        }
    }

    /// Reads the copies for the same store that no running program has locked. A copy that has
    /// nothing unsaved, or that another copy has replaced, is deleted.
    pub fn orphans(&self, holds: Holds, lot: &Lot) -> Vec<Result<Orphan>> {
        let mut orphans = Vec::new();
        for path in self.siblings() {
            let mut file = Self::at(path);
            if file.take_lock().is_ok() && file.path.exists() {
                orphans.push(file.read(holds, lot));
            }
        }
        let replaced: Vec<_> =
            orphans.iter().flatten().filter_map(|orphan| orphan.replaces.clone()).collect();
        let is_spent = |orphan: &mut Result<Orphan>| {
            orphan.as_ref().is_ok_and(|orphan| {
                replaced.iter().any(|name| Some(name.as_str()) == orphan.file_name())
                    || orphan.describe().is_empty()
            })
        };
        for orphan in orphans.extract_if(.., is_spent).flatten() {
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

    fn read(self, holds: Holds, lot: &Lot) -> Result<Orphan> {
        let work = fs::read(&self.path)
            .map_err(Error::from)
            .and_then(|bytes| format::read(&bytes, holds, lot));
        let (work, replaces) = work.map_err(|error| {
            error.context(format!("cannot read the unsaved work in {}", self.path.display()))
        })?;
        Ok(Orphan { file: self, work, replaces })
    }
}
