//! A copy of unsaved work, kept in the user's own folder so that it outlives a kill.

use super::file::open_lock;
use super::rows::{CarRow, GameRow, ItemRow, Plain};
use super::{Receipt, VERSION, check_version};
use crate::error::{Error, Result};
use crate::files::disk;
use crate::lot::CarId;
use crate::state::Entry;
use crate::{limits, text};
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

/// Changes that the store may lack.
#[derive(Serialize, Deserialize)]
pub struct Unsaved<E> {
    version: i64,
    /// Each entry before and after.
    pub changes: Vec<(E, E)>,
    /// A save that was under way, and what it wrote.
    pub attempt: Option<(Receipt, Vec<E>)>,
}

impl<E> Unsaved<E> {
    pub fn new(changes: Vec<(E, E)>, attempt: Option<(Receipt, Vec<E>)>) -> Self {
        Self { version: VERSION, changes, attempt }
    }

    fn convert<F>(self, convert: fn(E) -> Result<F>) -> Result<Unsaved<F>> {
        let changes = self.changes.into_iter().map(|(old, new)| Ok((convert(old)?, convert(new)?)));
        let attempt = self.attempt.map(|(receipt, written)| {
            written.into_iter().map(convert).collect::<Result<_>>().map(|rows| (receipt, rows))
        });
        Ok(Unsaved::new(changes.collect::<Result<_>>()?, attempt.transpose()?))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum EntryRow {
    Item(ItemRow, i64),
    Car(Plain<CarId>, Option<Box<CarRow>>),
    Game(Option<GameRow>),
}

impl EntryRow {
    fn new(entry: Entry) -> Result<Self> {
        Ok(match entry {
            Entry::Item(item) => match *item {
                (_, Some(item)) => Self::Item(ItemRow::new(&item.name, item.count)?, item.order),
                (key, None) => Self::Item(ItemRow::new(key.as_str(), 0)?, 0),
            },
            Entry::Car(id, car) => {
                Self::Car(Plain(id), car.map(|car| CarRow::new(id, &car).into()))
            }
            Entry::Game(game) => Self::Game(game.as_deref().map(GameRow::new)),
        })
    }

    fn into_entry(self) -> Result<Entry> {
        Ok(match self {
            Self::Item(row, order) => row.into_entry(order),
            Self::Car(id, row) => Entry::car(id.0, row.map(|row| row.into_car()).transpose()?),
            Self::Game(row) => Entry::game(row.map(GameRow::into_game).transpose()?),
        })
    }
}

/// One program's file of unsaved work. While the program lives, it holds a lock beside the file.
pub struct Recovery {
    path: PathBuf,
    lock: Option<File>,
}

/// Unsaved work whose program has gone.
pub struct Orphan {
    file: Recovery,
    pub(super) work: Unsaved<Entry>,
}

impl Orphan {
    pub fn describe(&self) -> Vec<String> {
        self.work.changes.iter().map(|(before, after)| before.change_to(after)).collect()
    }

    pub fn discard(mut self) {
        self.file.remove();
    }
}

impl Recovery {
    pub fn new(folder: &Path, store: &str) -> Self {
        let name = format!("{:016x}-{}.json", text::stable_hash(store.bytes()), Receipt::new());
        Self { path: folder.join(name), lock: None }
    }

    fn take_lock(&mut self) -> std::io::Result<()> {
        if self.lock.is_none() {
            disk::create_private_folder(disk::folder_of(&self.path))?;
            let lock = open_lock(&self.path.with_extension("lock"))?;
            lock.try_lock()?;
            self.lock = Some(lock);
        }
        Ok(())
    }

    pub fn write(&mut self, work: Unsaved<Entry>) -> Result<()> {
        if work.changes.is_empty() && work.attempt.is_none() {
            self.remove();
            return Ok(());
        }
        let json = serde_json::to_vec(&work.convert(EntryRow::new)?)?;
        self.take_lock().map_err(|error| disk::cannot("write", &self.path, &error))?;
        disk::replace(&self.path, &json)
    }

    pub fn remove(&mut self) {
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
        let unheld = paths.into_iter().filter(|path| *path != self.path).filter_map(|path| {
            let mut file = Self { path, lock: None };
            (file.take_lock().is_ok() && file.path.exists()).then_some(file)
        });
        unheld.map(Self::read).collect()
    }

    fn read(self) -> Result<Orphan> {
        let read = || {
            let work: Unsaved<EntryRow> =
                serde_json::from_slice(&disk::read(&self.path, limits::STORE)?)?;
            check_version(work.version)?;
            work.convert(EntryRow::into_entry)
        };
        let work = read().map_err(|error: Error| {
            error.context(format!("cannot read the unsaved work in {}", self.path.display()))
        })?;
        Ok(Orphan { file: self, work })
    }
}
